//! Cover: a stance beside the wall, the obstacle's height above that floor, and its width.

use glam::Vec2;
use smallvec::SmallVec;

use super::elevation::Elevation;
use super::site::{FACE_DEPTH, WALL_GAP};
use super::stance::Stance;
use super::{Refusal, Site, Span, Spans};
use crate::math::TOLERANCE;

/// How well an obstacle hides the body.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "net", derive(serde::Serialize, serde::Deserialize))]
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
    pub(super) height: f32,
    pub(super) stance: Stance,
    /// The unbroken stretch of wall, as far as the site sees.
    pub(super) stretch: Span,
}

impl Site<'_> {
    /// The cover of one column, a band for each floor. Where bands overlap, the first counts.
    pub fn cover_bands(&self, along: f32) -> SmallVec<[CoverBand; 2]> {
        let obstacle = self.wall.heights_at(along);
        let mut bands: SmallVec<[CoverBand; 2]> = self
            .stances(along, &obstacle)
            .into_iter()
            .map(|stance| self.judge(along, stance, &obstacle))
            .collect();
        bands.sort_by_key(|band| band.class.is_err());
        bands
    }

    /// Why a point that no band speaks for is no cover.
    pub(super) fn why_no_cover(&self, along: f32, height: f32) -> Refusal {
        let body = &self.rules.profile.body;
        let everywhere = Spans::from_iter([Span::ALL]);
        let below = Span::new(height - body.height, height);
        match self
            .stances(along, &everywhere)
            .iter()
            .find(|stance| below.contains(stance.floor))
        {
            Some(stance) => self
                .judge(along, *stance, &self.wall.heights_at(along))
                .class
                .err()
                .unwrap_or(Refusal::OpenBelow),
            None if self
                .possible_floors(along, &everywhere)
                .iter()
                .any(|floor| floor.touches(below)) =>
            {
                Refusal::NoRoomToCrouch
            }
            None => Refusal::NoFloor {
                within: body.height,
            },
        }
    }

    /// How far above `floor` the obstacle goes on. A gap under step height at its foot is no opening.
    pub(super) fn obstacle_height(&self, floor: f32, obstacle: &Spans) -> f32 {
        let foot = floor + self.rules.profile.body.step_height + TOLERANCE;
        obstacle
            .iter()
            .rfind(|span| span.low <= foot)
            .map_or(0.0, |span| (span.high - floor).max(0.0))
    }

    fn judge(&self, along: f32, stance: Stance, obstacle: &Spans) -> CoverBand {
        let (body, cover) = (&self.rules.profile.body, &self.rules.profile.cover);
        let mut height = self.obstacle_height(stance.floor, obstacle);
        if stance.can_stand
            && (cover.half_height..cover.full_height).contains(&(height + TOLERANCE))
        {
            height = self
                .height_behind(along, stance.floor)
                .filter(|behind| behind + TOLERANCE >= cover.full_height)
                .unwrap_or(height);
        }
        let class = match height + TOLERANCE {
            height if height >= cover.full_height && stance.can_stand => CoverClass::Full,
            height if height >= cover.half_height => CoverClass::Half,
            _ => CoverClass::Low,
        };
        let heights = Span::new(stance.floor, stance.floor + height.min(body.height));
        let band = |class, stretch| CoverBand {
            heights,
            class,
            height,
            stance,
            stretch,
        };
        if class == CoverClass::Low && height > TOLERANCE {
            let rise = height.min(self.last_rise(along, heights));
            if rise <= body.step_height + TOLERANCE {
                return band(Err(Refusal::Step { rise }), Span::EMPTY);
            }
        } else if class == CoverClass::Low {
            return band(Err(Refusal::OpenBelow), Span::EMPTY);
        }
        let needed = if class == CoverClass::Low {
            body.step_height + 2.0 * TOLERANCE
        } else {
            cover.half_height - TOLERANCE
        };
        let mut stretch = self.stretch(along, stance.floor, needed, 0.0);
        if stretch.length() < 2.0 * self.rules.cover_reach()
            && let Some(slope) = self.floor_slope(stance)
        {
            let on_slope = self.stretch(along, stance.floor, needed, slope);
            stretch = stretch.including(on_slope.low).including(on_slope.high);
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

    /// The height of the wall that the body leans on, if this face is only a plinth or a cornice before that.
    fn height_behind(&self, along: f32, floor: f32) -> Option<f32> {
        let (wall, chest) = (
            &self.rules.profile.wall,
            floor + self.rules.profile.cover.probe_height,
        );
        let from = self
            .plane
            .to_world(self.plane.in_front(along, chest, wall.set_back));
        let recess = self
            .rules
            .world
            .ray(from, -self.plane.out, 2.0 * wall.set_back)?
            .distance
            - wall.set_back;
        (recess > WALL_GAP).then(|| {
            let (places, depths) = (
                Span::around(along, wall.slit),
                Span::around(-recess, wall.set_back),
            );
            let near = self
                .triangles
                .iter()
                .filter(|(it, _)| places.touches(Span::new(it.min.x, it.max.x)));
            let behind = Elevation::new(
                near.map(|(_, it)| it),
                &self.plane,
                places,
                depths,
                wall.slit,
            );
            self.obstacle_height(floor, &behind.heights_at(along))
        })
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

    /// The places around `along` where the obstacle is at least `needed` high.
    fn stretch(&self, along: f32, floor: f32, needed: f32, slope: f32) -> Span {
        let (step, slit) = (
            self.rules.profile.body.step_height,
            self.rules.profile.wall.slit,
        );
        let count = ((needed - step) / slit - TOLERANCE).ceil().max(1.0);
        let regular =
            (0..=count as u32).map(|index| needed + (step - needed) * index as f32 / count);
        // An opening of little more than a slit, as between the rails of a fence, may lie unseen between two of those.
        let spacing = self.rules.profile.cover.min_width / 2.0;
        let beside = [0.0, 1.0].map(|next| {
            self.wall
                .heights_at(((along / spacing).floor() + next) * spacing)
        });
        let tops = beside
            .iter()
            .flat_map(Spans::iter)
            .map(|span| span.high - floor + TOLERANCE / 2.0);
        let levels = regular.chain(tops.filter(|top| slope == 0.0 && (step..needed).contains(top)));
        levels.fold(
            Span::around(along, self.rules.cover_reach()),
            |stretch, level| {
                let places = self.wall.places_at(
                    Span::new(floor + level, floor + level + slit - 2.0 * TOLERANCE),
                    along,
                    slope,
                    self.rules.cover_reach(),
                );
                let here = places
                    .iter()
                    .find(|place| place.grown(slit / 2.0).contains(along));
                stretch.within(here.map_or(Span::around(along, 0.0), |here| here.including(along)))
            },
        )
    }

    /// The rise of the floor for each metre along the wall, unless it is level.
    fn floor_slope(&self, stance: Stance) -> Option<f32> {
        let body = &self.rules.profile.body;
        let reach = self.rules.profile.cover.min_width;
        let slopes = [-reach, reach].into_iter().filter_map(|run| {
            let place = Vec2::new(stance.feet.x + run, stance.feet.z);
            let (floor, _) =
                self.surface_under(place, stance.floor + reach + body.step_height / 2.0)?;
            Some((floor - stance.floor) / run).filter(|slope| (0.02..=1.2).contains(&slope.abs()))
        });
        slopes.max_by(|a, b| a.abs().total_cmp(&b.abs()))
    }
}
