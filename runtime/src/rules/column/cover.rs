//! Cover: a stance beside the wall, the obstacle's height above that floor, and its width.

use glam::{Vec2, Vec3};
use smallvec::SmallVec;

use super::elevation::Elevation;
use super::floors::LEVEL;
use super::stance::Stance;
use super::{Refusal, Site, Span, Spans, WallPlane};
use crate::math::TOLERANCE;
use crate::rules::{FACE_DEPTH, WALL_GAP};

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
    /// The heights that it speaks for, from the floor up.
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
    /// The cover of one column, a band for each floor that gives any. Where bands overlap, the first counts.
    pub fn cover_bands(&self, along: f32) -> SmallVec<[CoverBand; 2]> {
        let obstacle = self.wall.heights_at(along);
        let bands = self.judge_floors(along, &obstacle);
        bands.filter(|band| band.class.is_ok()).collect()
    }

    /// Checks that the column makes a point cover, of any class.
    pub fn check_cover(&self, along: f32, height: f32) -> Result<CoverClass, Refusal> {
        let obstacle = self.wall.heights_at(along);
        let bands = self.judge_floors(along, &obstacle);
        let holding = bands.filter(|band| band.heights.grown(TOLERANCE).contains(height));
        match holding.min_by_key(|band| band.class.is_err()) {
            Some(band) => band.class,
            None => Err(self.why_no_cover(along, height, &obstacle)),
        }
    }

    /// A band for each floor that has a stance beside the column, whether or not it is cover.
    fn judge_floors(&self, along: f32, obstacle: &Spans) -> impl Iterator<Item = CoverBand> {
        let stances = self.stances(along, obstacle, self.faced_floors(along, obstacle));
        stances
            .into_iter()
            .map(move |stance| self.judge(along, stance, obstacle))
    }

    /// Why a point that no band speaks for is no cover.
    fn why_no_cover(&self, along: f32, height: f32, obstacle: &Spans) -> Refusal {
        let within = self.criteria.body.height;
        let floors = self.possible_floors(along, Span::new(height - within, height));
        if floors.is_empty() {
            return Refusal::NoFloor { within };
        }
        match self.stances(along, obstacle, floors).first() {
            Some(stance) => self
                .judge(along, *stance, obstacle)
                .class
                .err()
                .unwrap_or(Refusal::OpenBelow),
            None => Refusal::NoRoomToCrouch,
        }
    }

    /// The heights of whatever might be a floor from which the obstacle rises into the site's heights.
    fn faced_floors(&self, along: f32, obstacle: &Spans) -> Spans {
        let step = self.criteria.body.step_height + TOLERANCE;
        let own = Span::new(self.heights.low, self.heights.high + step);
        // Below these the obstacle starts too high, and above them it is no more than a step.
        let faced: Spans = obstacle
            .iter()
            .filter(|span| span.touches(own))
            .map(|span| span.moved(-step))
            .collect();
        self.hopeful_floors(Span::around(along, self.criteria.body.radius), None, &faced)
    }

    /// How high an obstacle must be all across its width, for the class that it has at this height.
    fn height_to_keep(&self, height: f32) -> f32 {
        let half = self.criteria.cover.half_height - TOLERANCE;
        if height >= half {
            half
        } else {
            self.criteria.body.step_height + 2.0 * TOLERANCE
        }
    }

    /// How far above `floor` the obstacle goes on. A gap under step height at its foot is no opening.
    pub(super) fn obstacle_height(&self, floor: f32, obstacle: &Spans) -> f32 {
        let foot = floor + self.criteria.body.step_height + TOLERANCE;
        obstacle
            .iter()
            .rfind(|span| span.low <= foot)
            .map_or(0.0, |span| (span.high - floor).max(0.0))
    }

    fn judge(&self, along: f32, stance: Stance, obstacle: &Spans) -> CoverBand {
        let (body, cover) = (&self.criteria.body, &self.criteria.cover);
        let mut height = self.obstacle_height(stance.floor, obstacle);
        if stance.can_stand
            && (cover.half_height..cover.full_height).contains(&(height + TOLERANCE))
        {
            height = self
                .height_leaned_on(along, stance.floor)
                .filter(|behind| behind + TOLERANCE >= cover.full_height)
                .unwrap_or(height);
        }
        let class = match height + TOLERANCE {
            height if height >= cover.full_height && stance.can_stand => CoverClass::Full,
            height if height >= cover.half_height => CoverClass::Half,
            _ => CoverClass::Low,
        };
        // On a slope or a stair the feet are above the floor, and what is below them hides nothing.
        let top = (stance.floor + height).min(stance.feet.y + body.height);
        let heights = Span::new(stance.floor.max(stance.feet.y - UNDERFOOT).min(top), top);
        let band = |class, stretch| CoverBand {
            heights,
            class,
            height,
            stance,
            stretch,
        };
        if class == CoverClass::Low && height > TOLERANCE {
            let rise = height.min(self.last_rise(along, Span::new(stance.floor, top)));
            if rise <= body.step_height + TOLERANCE {
                return band(Err(Refusal::Step { rise }), Span::EMPTY);
            }
        } else if class == CoverClass::Low {
            return band(Err(Refusal::OpenBelow), Span::EMPTY);
        }
        let needed = self.height_to_keep(height);
        let mut stretch = self.stretch(along, stance.floor, needed, 0.0);
        if stretch.length() < 2.0 * self.criteria.cover_reach() - TOLERANCE
            && self.has_uneven_floor(along, stance.floor)
            && let Some(slope) = self.floor_slope(stance)
        {
            let on_slope = self.stretch(along, stance.floor, needed, slope);
            stretch = stretch.union(on_slope);
        }
        match stretch.length() {
            width if width < cover.min_width - TOLERANCE => band(
                Err(Refusal::Narrow {
                    width,
                    needs: cover.min_width,
                }),
                stretch,
            ),
            _ => band(Ok(class), stretch),
        }
    }

    /// The height of the wall that the body leans on, if that is not this face but a little before or behind it.
    ///
    /// A plinth or a niche then has the class that the character gets there.
    fn height_leaned_on(&self, along: f32, floor: f32) -> Option<f32> {
        let settings = &self.criteria.wall;
        let chest = floor + self.criteria.cover.probe_height;
        let from = self.plane.in_front(along, chest, settings.set_back);
        let hit = self.world.ray(
            self.plane.to_world(from),
            -self.plane.out,
            2.0 * settings.set_back,
        )?;
        let mut leaned_on = self.plane;
        if self.criteria.check_upright(hit.normal.y).is_ok() {
            leaned_on.lean = WallPlane::through(hit.point, hit.normal).lean;
        }
        let is_this_face = (hit.distance - settings.set_back).abs() <= WALL_GAP
            && (leaned_on.lean - self.plane.lean).abs() <= WALL_GAP;
        if is_this_face {
            return None;
        }
        let depth = leaned_on.depth_of(from - Vec3::Z * hit.distance);
        let places = Span::around(along, settings.slit);
        let near = self
            .triangles
            .iter()
            .filter(|(bounds, _)| places.touches(Span::new(bounds.min.x, bounds.max.x)));
        let near = near.map(|(_, triangle)| triangle);
        let wall = Elevation::new(
            near,
            &leaned_on,
            Span::around(depth, settings.set_back),
            settings.slit,
        );
        Some(self.obstacle_height(floor, &wall.heights_at(along)))
    }

    /// How far the wall's face rises over the ground right at its foot: on stairs, one riser.
    fn last_rise(&self, along: f32, heights: Span) -> f32 {
        let Some(face) = self
            .face_heights(along)
            .iter()
            .rfind(|face| face.touches(heights))
        else {
            return f32::INFINITY;
        };
        let foot = self.plane.in_front(along, face.high, FACE_DEPTH);
        let tread = self.surface_under(Vec2::new(foot.x, foot.z), face.high - TOLERANCE);
        tread.map_or(f32::INFINITY, |(tread, _)| face.high - tread)
    }

    /// The places around `along` where the obstacle is at least `needed` high, over a floor with this slope.
    fn stretch(&self, along: f32, floor: f32, needed: f32, slope: f32) -> Span {
        let step = self.criteria.body.step_height;
        let slit = self.criteria.wall.slit;
        let in_sight = Span::around(along, self.criteria.cover_reach());
        let unbroken_at = |level: f32| {
            let places = if slope == 0.0 {
                self.wall.level_course(floor + level)
            } else {
                self.wall
                    .course(in_sight.grown(slit), Vec2::new(along, floor + level), slope)
            };
            let here = places
                .iter()
                .find(|place| place.grown(slit / 2.0).contains(along));
            here.unwrap_or(Span::EMPTY).including(along)
        };
        let mut stretch = in_sight;
        // A course for each slit's height, from the top down to a step.
        for level in Span::new(step, needed).evenly(slit + TOLERANCE).rev() {
            stretch = stretch.within(unbroken_at(level));
        }
        if slope != 0.0 || stretch.length() < self.criteria.cover.min_width - TOLERANCE {
            return stretch;
        }
        // An opening of little more than a slit, as between the rails of a fence, may lie unseen between two of those.
        for rail in self.wall.columns_around(along).iter().flat_map(Spans::iter) {
            let level = rail.high - floor + TOLERANCE / 2.0;
            if (step..needed).contains(&level) {
                stretch = stretch.within(unbroken_at(level));
            }
        }
        stretch
    }

    fn has_uneven_floor(&self, along: f32, floor: f32) -> bool {
        let near = self.possible_floors(along, Span::around(floor, self.criteria.body.step_height));
        near.iter().fold(Span::EMPTY, Span::union).length() > LEVEL
    }

    /// The rise of the floor for each metre along the wall, unless it is level.
    fn floor_slope(&self, stance: Stance) -> Option<f32> {
        let body = &self.criteria.body;
        let reach = self.criteria.cover.min_width;
        let slopes = [-reach, reach].into_iter().filter_map(|run| {
            let place = Vec2::new(stance.feet.x + run, stance.feet.z);
            let (floor, _) =
                self.surface_under(place, stance.floor + reach + body.step_height / 2.0)?;
            Some((floor - stance.floor) / run).filter(|slope| (0.02..=1.2).contains(&slope.abs()))
        });
        slopes.max_by(|a, b| a.abs().total_cmp(&b.abs()))
    }
}
