//! Ledges: the top of a wall that the body can hang in front of and climb onto.
//!
//! ```text
//!   from the side:        front        landing
//!                           o  . . . .  o
//!                           :     lip ______________  the top, probed at three depths
//!                           :        |  ^   ^   ^
//!                      drop :        | near    far
//!                     ______:________|
//! ```

use glam::{Vec2, Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::room::{PERCHED, Surface};
use super::{Refusal, Site, Span, Spans};
use crate::math::{TOLERANCE, bisect, tan};
use crate::rules::{FACE_DEPTH, WALL_GAP};

/// A top may be this uneven, in metres, beyond what its slope explains.
const BUMP: f32 = 0.03;
/// A top is one plane if its middle probe is within this many metres of the line through the
/// others.
const STRAIGHT_TOP: f32 = BUMP / 3.0;
/// A top may rise this much more for each metre than the steepest floor, so that one of just that
/// slope passes despite rounding.
const SLOPE_TOLERANCE: f32 = 0.01;
/// This many of the three probes of a top must be walkable. The other may be on a bevel or a bump.
const MIN_WALKABLE_PROBES: usize = 2;
/// The depth of a shallow top is found to within this many metres. It is shown in centimetres.
const DEPTH_PRECISION: f32 = 0.005;

/// One top of one column of a wall.
#[derive(Debug, Clone)]
pub struct LedgeBand {
    /// The heights that it applies to, up to the lip.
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

/// The vertical line on which the body rises to a lip.
struct Approach {
    depth: f32,
    drop: f32,
}

impl Site<'_> {
    /// Each top of one column that might be a ledge, with whether it is one.
    pub fn ledge_bands(&self, along: f32) -> SmallVec<[LedgeBand; 2]> {
        let tops = self.tops.get_or_init(|| self.find_tops());
        if tops.holding(along).is_none() {
            return SmallVec::new();
        }
        self.judge_tops(along, |top| self.has_space_before(along, top))
    }

    /// Checks that the column makes a point a ledge.
    pub fn check_ledge(&self, along: f32, height: f32) -> Result<(), Refusal> {
        let mut bands = self.judge_tops(along, |_| true).into_iter();
        let Some(band) = bands.find(|band| band.heights.grown(TOLERANCE).contains(height)) else {
            return Err(Refusal::BelowTop {
                band: self.criteria.ledge.band,
            });
        };
        match band.climb {
            Ok(_) => Ok(()),
            // The depth is measured only now, since that is slow and only a person wants it.
            Err(Refusal::ShallowTop { needs, .. }) => {
                let has_top = |depth| self.top_at(along, band.heights.high, depth).is_some();
                let depth = bisect(0.0, needs, DEPTH_PRECISION, has_top);
                Err(Refusal::ShallowTop { depth, needs })
            }
            Err(refusal) => Err(refusal),
        }
    }

    /// The most that a floor rises over a horizontal distance.
    fn max_rise(&self, run: f32) -> f32 {
        run * tan(self.criteria.body.max_slope)
    }

    /// Whether some line has the drop below a top, and room for the body above it. That rules out
    /// most tops cheaply.
    fn has_space_before(&self, along: f32, top: f32) -> bool {
        let body = &self.criteria.body;
        // The lip may be lower than the top by a slope's rise within the face.
        let rise = self.max_rise(FACE_DEPTH);
        let highest_floor = top - self.criteria.ledge.min_drop + TOLERANCE;
        let lowest_head = top - rise + body.crouch_height - TOLERANCE;
        let clear = Span::new(highest_floor + body.step_height, lowest_head);
        self.axis_depths(body.height).any(|axis| {
            let valid_tops = axis.valid_centers.grown(body.height / 2.0 + rise);
            let place = Vec2::new(along, axis.depth);
            valid_tops.contains(top) && self.fits(place, clear.length(), clear)
        })
    }

    /// The heights of the tops whose bands reach into the site's heights.
    fn wanted_tops(&self) -> Span {
        let highest = self.heights.high + self.criteria.ledge.band + FACE_DEPTH;
        Span::new(self.heights.low, highest)
    }

    /// The places along the wall that have something walkable where a ledge's top would be. Most
    /// walls have none.
    fn find_tops(&self) -> Spans {
        let min_depth = self.criteria.ledge.min_depth;
        let half_slit = self.criteria.wall.slit / 2.0;
        let heights = self.wanted_tops().grown(self.max_rise(min_depth) + BUMP);
        let face = self.plane.depths_over(heights);
        // Two of the three depths that `lip` probes must be walkable, so one in the farther half
        // is.
        let farther_half = Span::new(face.low - min_depth, face.high - min_depth / 2.0);
        let depths = farther_half.grown(half_slit);
        let mut tops = Spans::default();
        for boxed in &self.triangles {
            if self.criteria.is_floor(boxed.triangle.normal.y.abs())
                && heights.touches(boxed.heights())
                && depths.touches(boxed.depths())
            {
                tops.add(boxed.along().grown(half_slit), 0.0);
            }
        }
        tops
    }

    /// A band for each top of the column's face that `is_candidate` accepts.
    fn judge_tops(
        &self,
        along: f32,
        is_candidate: impl Fn(f32) -> bool,
    ) -> SmallVec<[LedgeBand; 2]> {
        let wanted = self.wanted_tops();
        let faces = self.face_heights(along);
        let mut bands = SmallVec::new();
        for face in faces.iter() {
            let top = face.high;
            if !wanted.contains(top) || !is_candidate(top) {
                continue;
            }
            // More of the face just above, as over a shelf or a lower rail, bars the way in.
            let headroom = top + self.criteria.body.crouch_height - FACE_DEPTH;
            let is_barred = faces
                .iter()
                .any(|other| other.low > top && other.low < headroom);
            let lip = if is_barred {
                Err(Refusal::NoRoomOnTop)
            } else {
                self.lip(along, top)
            };
            let height = lip.as_ref().copied().unwrap_or(top);
            bands.push(LedgeBand {
                heights: Span::new(height - self.criteria.ledge.band, height),
                climb: lip.and_then(|lip| self.climb(along, lip)),
            });
        }
        bands
    }

    /// The surface `depth` behind the face, if it continues the top.
    fn top_at(&self, along: f32, top: f32, depth: f32) -> Option<Surface> {
        let heights = Span::around(top, self.max_rise(depth) + BUMP);
        let place = self.plane.in_front(along, top, -depth).xz();
        if let Some(surface) = self.surface_within(place, heights) {
            return Some(surface);
        }
        // The probe may have gone into a slit, as between planks. That has top to both its sides.
        for axis in [Vec2::X, Vec2::Y] {
            let aside = axis * (self.criteria.wall.slit / 2.0);
            if self.surface_within(place + aside, heights).is_some()
                && let Some(surface) = self.surface_within(place - aside, heights)
            {
                return Some(surface);
            }
        }
        None
    }

    fn surface_within(&self, place: Vec2, heights: Span) -> Option<Surface> {
        self.surface_under(place, heights.high)
            .filter(|surface| surface.height >= heights.low)
    }

    /// The height of the lip, if the top behind it is walkable and deep enough.
    fn lip(&self, along: f32, top: f32) -> Result<f32, Refusal> {
        let needs = self.criteria.ledge.min_depth;
        let near_depth = FACE_DEPTH.min(needs / 2.0);
        let far_depth = needs - TOLERANCE;
        let depths = [near_depth, near_depth.midpoint(far_depth), far_depth];
        let probes = depths.map(|depth| self.top_at(along, top, depth));
        let [Some(near), Some(middle), Some(far)] = probes else {
            // `check_ledge` fills in the depth.
            return Err(Refusal::ShallowTop { depth: 0.0, needs });
        };
        let slope = (far.height - near.height) / (far_depth - near_depth);
        let is_steep = slope.abs() > tan(self.criteria.body.max_slope) + SLOPE_TOLERANCE;
        let walkable = [near, middle, far]
            .into_iter()
            .filter(|probe| self.criteria.is_floor(probe.normal_y));
        if is_steep || walkable.count() < MIN_WALKABLE_PROBES {
            return Err(Refusal::SteepTop);
        }
        // A top that slopes up from the lip has already risen within the face's depth, and that is
        // the height which was taken for the top.
        let is_straight = (middle.height - near.height.midpoint(far.height)).abs() < STRAIGHT_TOP;
        if is_straight && slope > 0.0 && near.height >= top - BUMP {
            return Ok(top - slope * near_depth);
        }
        Ok(top)
    }

    /// The way over a lip, if the body has room all along it.
    fn climb(&self, along: f32, lip: f32) -> Result<Climb, Refusal> {
        let approach = self.approach(along, lip)?;
        let landing = self.landing(along, lip).ok_or(Refusal::NoRoomOnTop)?;
        if !self.is_clear_over_lip(approach.depth, lip, landing) {
            return Err(Refusal::NoRoomOnTop);
        }
        Ok(Climb {
            front: approach.depth,
            landing,
            drop: approach.drop,
        })
    }

    /// The nearest line in front of a lip that has the drop, and room for the body. If there is
    /// none, the reason is that of the farthest line that gave one.
    fn approach(&self, along: f32, lip: f32) -> Result<Approach, Refusal> {
        let body = &self.criteria.body;
        let needs = self.criteria.ledge.min_drop;
        let reach = body.height.max(needs + body.step_height) + 2.0 * TOLERANCE;
        let mut refusal = Refusal::NoRoomInFront;
        for axis in self.axis_depths(body.height) {
            if !axis.valid_centers.grown(body.height / 2.0).contains(lip) {
                continue;
            }
            // The drop straight under the axis is the cheaper test.
            let place = Vec2::new(along, axis.depth);
            let below = self.surface_under(place, lip);
            let mut drop = below.map_or(f32::INFINITY, |floor| lip - floor.height);
            if drop < needs - TOLERANCE {
                refusal = Refusal::ShortDrop { drop, needs };
                continue;
            }
            let gaps = self.gaps(place, body.height, Span::around(lip, reach));
            let past_lip = Span::new(lip + TOLERANCE, lip + body.radius);
            let Some(gap) = gaps.iter().find(|gap| gap.room.encloses(past_lip)) else {
                continue;
            };
            // The body is wider than its axis, and may come to rest on something higher.
            if gap.rest_normal_y > 0.0 {
                drop = lip - self.floor_of(gap).unwrap_or(gap.room.low);
            }
            if drop < needs - TOLERANCE {
                let drop = drop.max(0.0);
                refusal = Refusal::ShortDrop { drop, needs };
            } else if gap.room.high < lip + body.crouch_height - TOLERANCE {
                refusal = Refusal::NoRoomOnTop;
            } else if self.is_open(gap, lip) {
                let depth = axis.depth;
                return Ok(Approach { depth, drop });
            }
        }
        Err(refusal)
    }

    /// Where the feet go on top: a radius in if there is room, or else nearer to the lip.
    fn landing(&self, along: f32, lip: f32) -> Option<Vec3> {
        let depths = [
            self.criteria.body.radius,
            self.criteria.ledge.min_depth / 2.0,
            WALL_GAP,
        ];
        depths
            .into_iter()
            .find_map(|depth| self.landing_at(along, lip, depth))
    }

    /// Where the feet of a crouched body are `depth` behind a lip, if it fits there.
    fn landing_at(&self, along: f32, lip: f32, depth: f32) -> Option<Vec3> {
        let body = &self.criteria.body;
        let place = self.plane.in_front(along, lip, -depth).xz();
        let feet_heights = Span::around(lip, self.max_rise(depth) + body.radius / 2.0);
        let within = Span::new(feet_heights.low, feet_heights.high + body.crouch_height);
        let gaps = self.gaps(place, body.crouch_height, within);
        let gap = gaps
            .iter()
            .find(|gap| feet_heights.contains(gap.room.low) && self.floor_of(gap).is_some())?;
        let feet = Vec3::new(place.x, gap.room.low, place.y);
        self.is_open(gap, feet.y + body.radius).then_some(feet)
    }

    /// Whether the crouched body fits half way from in front of the lip to its landing. A mullion
    /// or a rail may be just there.
    fn is_clear_over_lip(&self, front: f32, lip: f32, landing: Vec3) -> bool {
        let body = &self.criteria.body;
        let feet = lip.max(landing.y);
        let head = feet + PERCHED * body.step_height + body.crouch_height + WALL_GAP;
        let half_way = Vec2::new(landing.x, front.midpoint(landing.z));
        self.fits(half_way, body.crouch_height, Span::new(feet, head))
    }
}
