//! Ledges: the top of a wall that the body can hang before and climb onto.

use glam::{Vec2, Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::room::PERCHED;
use super::{Refusal, Site, Span, Spans};
use crate::math::{TOLERANCE, bisect, tan};
use crate::rules::{FACE_DEPTH, WALL_GAP};

/// A top may be this uneven, in metres, beyond what its slope explains.
const BUMP: f32 = 0.03;

/// One top of one column of a wall.
#[derive(Debug, Clone)]
pub struct LedgeBand {
    /// The heights that it speaks for, up to the lip.
    pub heights: Span,
    /// The way up, or the first rule that fails.
    pub climb: Result<Climb, Refusal>,
}

/// The way onto a ledge, in the wall's frame.
#[derive(Debug, Clone, Copy)]
pub struct Climb {
    /// The depth of the body's axis as it rises.
    pub front: f32,
    /// Its feet on top.
    pub landing: Vec3,
    /// From the lip to whatever is below.
    pub drop: f32,
}

impl Site<'_> {
    /// Each top of one column that might be a ledge, with whether it is a ledge.
    pub fn ledge_bands(&self, along: f32) -> SmallVec<[LedgeBand; 2]> {
        if self
            .tops
            .get_or_init(|| self.find_tops())
            .holding(along)
            .is_none()
        {
            return SmallVec::new();
        }
        self.judge_tops(along, |top| self.has_space_before(along, top))
    }

    /// Whether some line has the drop below a top, and room for the body above it. That rules out most tops cheaply.
    fn has_space_before(&self, along: f32, top: f32) -> bool {
        let body = &self.criteria.body;
        // The lip may be lower than the top by a slope's rise within the face.
        let rise = FACE_DEPTH * tan(body.max_slope);
        let lowest = top - self.criteria.ledge.min_drop + TOLERANCE;
        let clear = Span::new(
            lowest + body.step_height,
            top - rise + body.crouch_height - TOLERANCE,
        );
        let mut lines = self
            .axis_depths(body.height)
            .filter(|(_, valid)| valid.grown(body.height / 2.0 + rise).contains(top));
        lines.any(|(depth, _)| {
            !self
                .gaps(Vec2::new(along, depth), clear.length(), clear)
                .is_empty()
        })
    }

    /// The heights of the tops whose bands reach into the site's.
    fn wanted_tops(&self) -> Span {
        Span::new(
            self.heights.low,
            self.heights.high + self.criteria.ledge.band + FACE_DEPTH,
        )
    }

    /// The places along the wall that have something walkable where a ledge's top would be. Most walls have none.
    fn find_tops(&self) -> Spans {
        let needs = self.criteria.ledge.min_depth;
        let slit = self.criteria.wall.slit;
        let heights = self
            .wanted_tops()
            .grown(needs * tan(self.criteria.body.max_slope) + BUMP);
        let face = self.plane.depths_over(heights);
        // Two of the three depths that `lip` tries must be walkable, so one in the farther half is.
        let depths = Span::new(face.low - needs, face.high - needs / 2.0).grown(slit / 2.0);
        let tops = self.triangles.iter().filter(|(bounds, triangle)| {
            self.criteria.is_floor(triangle.normal.y.abs())
                && heights.touches(Span::new(bounds.min.y, bounds.max.y))
                && depths.touches(Span::new(bounds.min.z, bounds.max.z))
        });
        tops.map(|(bounds, _)| Span::new(bounds.min.x, bounds.max.x).grown(slit / 2.0))
            .collect()
    }

    fn judge_tops(&self, along: f32, is_hopeful: impl Fn(f32) -> bool) -> SmallVec<[LedgeBand; 2]> {
        let band = self.criteria.ledge.band;
        let wanted = self.wanted_tops();
        let faces = self.face_heights(along);
        let tops = faces
            .iter()
            .map(|face| face.high)
            .filter(|top| wanted.contains(*top) && is_hopeful(*top));
        tops.map(|top| {
            // More of the face just above, as over a shelf or a lower rail, bars the way in.
            let is_barred = faces.iter().any(|face| {
                face.low > top && face.low < top + self.criteria.body.crouch_height - FACE_DEPTH
            });
            let lip = if is_barred {
                Err(Refusal::NoRoomOnTop)
            } else {
                self.lip(along, top)
            };
            let height = *lip.as_ref().unwrap_or(&top);
            LedgeBand {
                heights: Span::new(height - band, height),
                climb: lip.and_then(|lip| self.climb(along, lip)),
            }
        })
        .collect()
    }

    /// Checks that the column makes a point a ledge.
    pub fn check_ledge(&self, along: f32, height: f32) -> Result<Climb, Refusal> {
        let mut bands = self.judge_tops(along, |_| true).into_iter();
        let Some(band) = bands.find(|band| band.heights.grown(TOLERANCE).contains(height)) else {
            return Err(Refusal::BelowTop {
                band: self.criteria.ledge.band,
            });
        };
        band.climb
            .map_err(|refusal| self.explain(refusal, along, band.heights.high))
    }

    /// The surface `depth` behind the face, if it continues the top: its height, and how upward it faces.
    fn top_at(&self, along: f32, top: f32, depth: f32) -> Option<(f32, f32)> {
        let slack = depth * tan(self.criteria.body.max_slope) + BUMP;
        let probe = |aside: Vec2| {
            let place = self.plane.in_front(along, top, -depth).xz() + aside;
            self.surface_under(place, top + slack)
                .filter(|(height, _)| *height >= top - slack)
        };
        let half_slit = self.criteria.wall.slit / 2.0;
        let bridged = |aside: Vec2| probe(aside).and(probe(-aside));
        probe(Vec2::ZERO)
            .or_else(|| bridged(Vec2::X * half_slit))
            .or_else(|| bridged(Vec2::Y * half_slit))
    }

    /// The height of the lip, if the top behind it is walkable and deep enough.
    fn lip(&self, along: f32, top: f32) -> Result<f32, Refusal> {
        let (body, needs) = (&self.criteria.body, self.criteria.ledge.min_depth);
        let (near, far) = (FACE_DEPTH.min(needs / 2.0), needs - TOLERANCE);
        let depths = [near, near.midpoint(far), far];
        let [Some(first), Some(middle), Some(last)] =
            depths.map(|depth| self.top_at(along, top, depth))
        else {
            return Err(Refusal::ShallowTop { depth: 0.0, needs });
        };
        let slope = (last.0 - first.0) / (far - near);
        let walkable = [first, middle, last]
            .iter()
            .filter(|(_, normal_y)| self.criteria.is_floor(*normal_y))
            .count();
        if walkable < 2 || slope.abs() > tan(body.max_slope) + 0.01 {
            return Err(Refusal::SteepTop);
        }
        // A top that rises from the lip has already risen within the face's depth.
        let steady = (middle.0 - first.0.midpoint(last.0)).abs() < BUMP / 3.0;
        Ok(if steady && slope > 0.0 && first.0 >= top - BUMP {
            top - slope * near
        } else {
            top
        })
    }

    /// Fills in what a refusal has left out, since only a person wants to know it.
    fn explain(&self, refusal: Refusal, along: f32, top: f32) -> Refusal {
        let Refusal::ShallowTop { needs, .. } = refusal else {
            return refusal;
        };
        Refusal::ShallowTop {
            depth: bisect(0.0, needs, 0.005, |depth| {
                self.top_at(along, top, depth).is_some()
            }),
            needs,
        }
    }

    fn climb(&self, along: f32, lip: f32) -> Result<Climb, Refusal> {
        let (body, ledge) = (&self.criteria.body, &self.criteria.ledge);
        let mut refusal = Refusal::NoRoomInFront;
        let mut front = None;
        for (depth, _) in self
            .axis_depths(body.height)
            .filter(|(_, valid)| valid.grown(body.height / 2.0).contains(lip))
        {
            let below = self
                .surface_under(Vec2::new(along, depth), lip)
                .map(|(floor, _)| lip - floor);
            if let Some(drop) = below.filter(|drop| *drop < ledge.min_drop - TOLERANCE) {
                refusal = Refusal::ShortDrop {
                    drop,
                    needs: ledge.min_drop,
                };
                continue;
            }
            let gaps = self.gaps(
                Vec2::new(along, depth),
                body.height,
                Span::around(
                    lip,
                    body.height.max(ledge.min_drop + body.step_height) + 2.0 * TOLERANCE,
                ),
            );
            let Some(gap) = gaps
                .iter()
                .find(|gap| gap.room.low <= lip + TOLERANCE && gap.room.high >= lip + body.radius)
            else {
                continue;
            };
            let open_below = below.unwrap_or(f32::INFINITY);
            let drop = if gap.rest_normal_y > 0.0 {
                lip - self.floor_of(gap).unwrap_or(gap.room.low)
            } else {
                open_below
            };
            if drop < ledge.min_drop - TOLERANCE {
                refusal = Refusal::ShortDrop {
                    drop: drop.max(0.0),
                    needs: ledge.min_drop,
                };
            } else if gap.room.high < lip + body.crouch_height - TOLERANCE {
                refusal = Refusal::NoRoomOnTop;
            } else if self.is_open(gap, lip) {
                front = Some((depth, drop));
                break;
            }
        }
        let (front, drop) = front.ok_or(refusal)?;
        let landing = [body.radius, ledge.min_depth / 2.0, WALL_GAP]
            .into_iter()
            .find_map(|depth| {
                let place = self.plane.in_front(along, lip, -depth).xz();
                let near_lip = Span::around(lip, depth * tan(body.max_slope) + body.radius / 2.0);
                let gaps = self.gaps(
                    place,
                    body.crouch_height,
                    Span::new(near_lip.low, near_lip.high + body.crouch_height),
                );
                let gap = gaps
                    .iter()
                    .find(|gap| near_lip.contains(gap.room.low) && self.floor_of(gap).is_some())?;
                self.is_open(gap, gap.room.low + body.radius)
                    .then_some(Vec3::new(place.x, gap.room.low, place.y))
            });
        let landing = landing.filter(|landing| self.is_clear_over_lip(front, lip, *landing));
        Ok(Climb {
            front,
            landing: landing.ok_or(Refusal::NoRoomOnTop)?,
            drop,
        })
    }

    /// Whether the crouched body fits half way from before the lip to its landing. A mullion or a rail may be just there.
    fn is_clear_over_lip(&self, front: f32, lip: f32, landing: Vec3) -> bool {
        let body = &self.criteria.body;
        let feet = lip.max(landing.y);
        let room = Span::new(
            feet,
            feet + PERCHED * body.step_height + body.crouch_height + WALL_GAP,
        );
        !self
            .gaps(
                Vec2::new(landing.x, front.midpoint(landing.z)),
                body.crouch_height,
                room,
            )
            .is_empty()
    }
}
