//! Ledges: the top of a wall that the body can hang before and climb onto.

use glam::{Vec2, Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::site::{FACE_DEPTH, WALL_GAP};
use super::{Refusal, Site, Span};
use crate::math::{TOLERANCE, bisect, tan};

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
    pub(super) front: f32,
    /// Its feet on top.
    pub(super) landing: Vec3,
    /// From the lip to whatever is below.
    pub(super) drop: f32,
}

impl Site<'_> {
    /// Each top of one column, with whether it is a ledge.
    pub fn ledge_bands(&self, along: f32) -> SmallVec<[LedgeBand; 2]> {
        let band = self.rules.profile.ledge.band;
        let wanted = Span::new(self.heights.low, self.heights.high + band + FACE_DEPTH);
        let faces = self.face_heights(along);
        let tops = faces
            .iter()
            .map(|face| face.high)
            .filter(|top| wanted.contains(*top));
        tops.map(|top| {
            // More of the face just above, as over a shelf or a lower rail, bars the way in.
            let is_barred = faces.iter().any(|face| {
                face.low > top
                    && face.low < top + self.rules.profile.body.crouch_height - FACE_DEPTH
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

    /// The surface `depth` behind the face, if it continues the top: its height, and how upward it faces.
    fn top_at(&self, along: f32, top: f32, depth: f32) -> Option<(f32, f32)> {
        let slack = depth * tan(self.rules.profile.body.max_slope) + BUMP;
        let probe = |aside: Vec2| {
            let place = self.plane.in_front(along, top, -depth).xz() + aside;
            self.surface_under(place, top + slack)
                .filter(|(height, _)| *height >= top - slack)
        };
        let half_slit = self.rules.profile.wall.slit / 2.0;
        let bridged = |aside: Vec2| probe(aside).and(probe(-aside));
        probe(Vec2::ZERO)
            .or_else(|| bridged(Vec2::X * half_slit))
            .or_else(|| bridged(Vec2::Y * half_slit))
    }

    /// The height of the lip, if the top behind it is walkable and deep enough.
    fn lip(&self, along: f32, top: f32) -> Result<f32, Refusal> {
        let (body, needs) = (&self.rules.profile.body, self.rules.profile.ledge.min_depth);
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
            .filter(|(_, normal_y)| body.is_floor(*normal_y))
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
    pub(super) fn explain(&self, refusal: Refusal, along: f32, top: f32) -> Refusal {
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
        let (body, ledge) = (&self.rules.profile.body, &self.rules.profile.ledge);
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
        Ok(Climb {
            front,
            landing: landing.ok_or(Refusal::NoRoomOnTop)?,
            drop,
        })
    }
}
