//! Cover: a stance beside the wall, the obstacle's height above that floor, and its width.

use glam::{Vec2, Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::elevation::Elevation;
use super::layers::LEVEL;
use super::stance::Stance;
use super::{Refusal, Site, Span, Spans, WallPlane};
use crate::math::{TOLERANCE, tan};
use crate::rules::{FACE_DEPTH, WALL_GAP};

/// A floor that rises less than this for each metre along the wall, about 1°, is taken as level.
const MIN_FLOOR_SLOPE: f32 = 0.02;
/// A rise of over this many times the steepest floor's is a step to another floor. It is more than
/// one, since a rough slope is steeper in places than on the whole.
const STEP_OVER_SLOPE: f32 = 1.2;
/// The surface at chest height is this face if their leans differ by no more than this, about 1°.
const SAME_LEAN: f32 = 0.02;
/// Cover begins at most this many metres below the feet.
const UNDERFOOT: f32 = 0.04;

/// How well an obstacle hides the body.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
)]
pub enum CoverClass {
    /// Too low to hide behind, and too high to walk up.
    Low,
    /// Hides a crouched body.
    Half,
    /// Hides a standing body.
    Full,
}

impl CoverClass {
    /// Whether the body can take cover there.
    pub fn hides(self) -> bool {
        self >= Self::Half
    }

    /// Its name in files and output: `low`, `half` or `full`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Low => "low",
            Self::Half => "half",
            Self::Full => "full",
        }
    }
}

/// What one floor makes of one column of a wall.
#[derive(Debug, Clone)]
pub struct CoverBand {
    /// The heights that it applies to, from the floor up.
    pub heights: Span,
    /// The class, or the first rule that fails.
    pub class: Result<CoverClass, Refusal>,
    /// How far above the floor the obstacle goes on.
    pub height: f32,
    pub stance: Stance,
    /// The unbroken stretch of wall, as far as the site sees.
    pub stretch: Span,
}

impl Site<'_> {
    /// The cover of one column, a band for each floor that gives any. Where bands overlap, the
    /// first counts.
    pub fn cover_bands(&self, along: f32) -> SmallVec<[CoverBand; 2]> {
        let obstacle = self.wall.heights_at(along);
        let bands = self.judge_floors(along, &obstacle);
        bands.filter(|band| band.class.is_ok()).collect()
    }

    /// Checks that the column makes a point cover, of any class.
    pub fn check_cover(&self, along: f32, height: f32) -> Result<(), Refusal> {
        let obstacle = self.wall.heights_at(along);
        let mut first_refusal = None;
        for band in self.judge_floors(along, &obstacle) {
            if !band.heights.grown(TOLERANCE).contains(height) {
                continue;
            }
            match band.class {
                Ok(_) => return Ok(()),
                Err(refusal) => first_refusal = first_refusal.or(Some(refusal)),
            }
        }
        Err(first_refusal.unwrap_or_else(|| self.why_no_band(along, height, &obstacle)))
    }

    /// A band for each floor that has a stance beside the column, whether or not it is cover.
    fn judge_floors(&self, along: f32, obstacle: &Spans) -> impl Iterator<Item = CoverBand> {
        let floors = self.floors_facing(along, obstacle);
        let stances = self.stances(along, obstacle, floors);
        stances
            .into_iter()
            .map(move |stance| self.judge(along, stance, obstacle))
    }

    /// Why a point is in no band at all.
    fn why_no_band(&self, along: f32, height: f32, obstacle: &Spans) -> Refusal {
        let within = self.criteria.body.height;
        let floors = self.possible_floors(along, Span::new(height - within, height));
        if floors.is_empty() {
            return Refusal::NoFloor { within };
        }
        let Some(&stance) = self.stances(along, obstacle, floors).first() else {
            return Refusal::NoRoomToCrouch;
        };
        match self.judge(along, stance, obstacle).class {
            Err(refusal) => refusal,
            // That floor's cover ends below the point.
            Ok(_) => Refusal::OpenBelow,
        }
    }

    /// The heights of whatever might be a floor from which the obstacle rises into the site's
    /// heights.
    fn floors_facing(&self, along: f32, obstacle: &Spans) -> Spans {
        let step = self.criteria.body.step_height + TOLERANCE;
        let own = Span::new(self.heights.low, self.heights.high + step);
        let mut floors = Spans::default();
        for span in obstacle.iter() {
            if span.touches(own) {
                // From below these the obstacle starts too high, and from above it is only a step.
                floors.add(span.moved(-step), 0.0);
            }
        }
        self.candidate_floors(along, &floors)
    }

    /// Applies the rules of cover to a column, from one stance.
    fn judge(&self, along: f32, stance: Stance, obstacle: &Spans) -> CoverBand {
        let height = self.cover_height(along, stance, obstacle);
        let class = self.class_for(height, stance);
        let top = (stance.floor + height).min(stance.feet.y + self.criteria.body.height);
        // On a slope or a stair the feet are above the floor, and what is below them hides nothing.
        let bottom = stance.floor.max(stance.feet.y - UNDERFOOT).min(top);
        let mut band = CoverBand {
            heights: Span::new(bottom, top),
            class: Ok(class),
            height,
            stance,
            stretch: Span::EMPTY,
        };
        if class == CoverClass::Low
            && let Err(refusal) =
                self.check_over_a_step(along, Span::new(stance.floor, top), height)
        {
            band.class = Err(refusal);
            return band;
        }
        band.stretch = self.stretch_of(along, stance, height);
        let width = band.stretch.length();
        let needs = self.criteria.cover.min_width;
        if width < needs - TOLERANCE {
            band.class = Err(Refusal::Narrow { width, needs });
        }
        band
    }

    /// The obstacle's height above a stance's floor. Where it is only half cover, but the wall that
    /// the body leans on is full cover, it is the height of that.
    fn cover_height(&self, along: f32, stance: Stance, obstacle: &Spans) -> f32 {
        let cover = &self.criteria.cover;
        let height = self.obstacle_height(stance.floor, obstacle);
        let is_half = (cover.half_height..cover.full_height).contains(&(height + TOLERANCE));
        if is_half
            && stance.can_stand
            && let Some(leaned_on) = self.height_leaned_on(along, stance.floor)
            && leaned_on + TOLERANCE >= cover.full_height
        {
            return leaned_on;
        }
        height
    }

    fn class_for(&self, height: f32, stance: Stance) -> CoverClass {
        let cover = &self.criteria.cover;
        let height = height + TOLERANCE;
        if height >= cover.full_height && stance.can_stand {
            CoverClass::Full
        } else if height >= cover.half_height {
            CoverClass::Half
        } else {
            CoverClass::Low
        }
    }

    /// Checks that a low obstacle is there at all, and is no kerb or stair that the body walks up.
    fn check_over_a_step(&self, along: f32, heights: Span, height: f32) -> Result<(), Refusal> {
        if height <= TOLERANCE {
            return Err(Refusal::OpenBelow);
        }
        let rise = height.min(self.last_rise(along, heights));
        if rise <= self.criteria.body.step_height + TOLERANCE {
            return Err(Refusal::Step { rise });
        }
        Ok(())
    }

    /// The height of the wall that the body leans on, if that is not this face but a little in
    /// front of it or behind it.
    ///
    /// A plinth or a niche then has the class that the character gets there.
    fn height_leaned_on(&self, along: f32, floor: f32) -> Option<f32> {
        let settings = &self.criteria.wall;
        let chest = floor + self.criteria.cover.probe_height;
        let from = self.plane.in_front(along, chest, settings.set_back);
        let origin = self.plane.to_world(from);
        let hit = self
            .world
            .ray(origin, -self.plane.out, 2.0 * settings.set_back)?;
        let mut leaned_on = self.plane;
        if self.criteria.check_upright(hit.normal.y).is_ok() {
            leaned_on.lean = WallPlane::through(hit.point, hit.normal).lean;
        }
        let is_as_deep = (hit.distance - settings.set_back).abs() <= WALL_GAP;
        let leans_alike = (leaned_on.lean - self.plane.lean).abs() <= SAME_LEAN;
        if is_as_deep && leans_alike {
            return None;
        }

        let depth = leaned_on.depth_of(from - Vec3::Z * hit.distance);
        let depths = Span::around(depth, settings.set_back);
        let places = Span::around(along, settings.slit);
        let near = self
            .triangles
            .iter()
            .filter(|boxed| places.touches(boxed.along()))
            .map(|boxed| &boxed.triangle);
        let wall = Elevation::new(near, &leaned_on, depths, settings.slit);
        Some(self.obstacle_height(floor, &wall.heights_at(along)))
    }

    /// How far the wall's face rises over the ground right at its foot: on stairs, one riser.
    fn last_rise(&self, along: f32, heights: Span) -> f32 {
        let faces = self.face_heights(along);
        let Some(face) = faces.iter().rfind(|face| face.touches(heights)) else {
            return f32::INFINITY;
        };
        let foot = self.plane.in_front(along, face.high, FACE_DEPTH);
        let tread = self.surface_under(foot.xz(), face.high - TOLERANCE);
        tread.map_or(f32::INFINITY, |tread| face.high - tread.height)
    }

    /// The places around a column where the obstacle keeps its class, which it has for this height.
    /// Full and half cover count together.
    fn stretch_of(&self, along: f32, stance: Stance, height: f32) -> Span {
        let half_height = self.criteria.cover.half_height - TOLERANCE;
        let needed = if height >= half_height {
            half_height
        } else {
            self.over_a_step()
        };
        let on_level = self.stretch(along, stance.floor, needed, 0.0);
        // A wall that follows a ramp or a stair keeps its height only when measured along that.
        let ends_in_sight = on_level.length() < 2.0 * self.criteria.cover_reach() - TOLERANCE;
        if ends_in_sight
            && self.has_uneven_floor(along, stance.floor)
            && let Some(slope) = self.floor_slope(stance)
        {
            return on_level.union(self.stretch(along, stance.floor, needed, slope));
        }
        on_level
    }

    /// The places around `along` where the obstacle is at least `needed` high, over a floor with
    /// this slope.
    fn stretch(&self, along: f32, floor: f32, needed: f32, slope: f32) -> Span {
        let step = self.criteria.body.step_height;
        let slit = self.criteria.wall.slit;
        let mut stretch = Span::around(along, self.criteria.cover_reach());
        // A course for each slit's height, from the top down to a step.
        for level in Span::new(step, needed).evenly(slit + TOLERANCE).rev() {
            stretch = stretch.within(self.unbroken_course(along, floor + level, slope));
        }
        if slope != 0.0 || stretch.length() < self.criteria.cover.min_width - TOLERANCE {
            return stretch;
        }
        // An opening of little more than a slit, as between the rails of a fence, may lie unseen
        // between two of those. So there is also a course just above each rail beside the column.
        let beside = self.wall.columns_around(along);
        for rail in beside.iter().flat_map(Spans::iter) {
            let level = rail.high - floor + TOLERANCE / 2.0;
            if (step..needed).contains(&level) {
                stretch = stretch.within(self.unbroken_course(along, floor + level, slope));
            }
        }
        stretch
    }

    /// How far the wall goes on to both sides of a column, in the course that starts at `bottom`.
    fn unbroken_course(&self, along: f32, bottom: f32, slope: f32) -> Span {
        let slit = self.criteria.wall.slit;
        let places = if slope == 0.0 {
            self.wall.level_course(bottom)
        } else {
            let in_sight = Span::around(along, self.criteria.cover_reach()).grown(slit);
            self.wall.course(in_sight, Vec2::new(along, bottom), slope)
        };
        let here = places
            .iter()
            .find(|place| place.grown(slit / 2.0).contains(along));
        here.unwrap_or(Span::EMPTY).including(along)
    }

    fn has_uneven_floor(&self, along: f32, floor: f32) -> bool {
        let within_a_step = Span::around(floor, self.criteria.body.step_height);
        self.possible_floors(along, within_a_step).hull().length() > LEVEL
    }

    /// The rise of the floor for each metre along the wall, to the side where it is steeper. `None`
    /// if it slopes to neither side.
    fn floor_slope(&self, stance: Stance) -> Option<f32> {
        let reach = self.criteria.cover.min_width;
        let ceiling = stance.floor + reach + self.criteria.body.step_height / 2.0;
        let mut steepest: Option<f32> = None;
        for run in [-reach, reach] {
            let place = Vec2::new(stance.feet.x + run, stance.feet.z);
            let Some(floor) = self.surface_under(place, ceiling) else {
                continue;
            };
            let slope = (floor.height - stance.floor) / run;
            let max_slope = STEP_OVER_SLOPE * tan(self.criteria.body.max_slope);
            let is_slope = (MIN_FLOOR_SLOPE..=max_slope).contains(&slope.abs());
            if is_slope && steepest.is_none_or(|other| slope.abs() >= other.abs()) {
                steepest = Some(slope);
            }
        }
        steepest
    }
}
