//! The part of a profile that decides what a surface is.
//!
//! The rules see nothing else of the profile, and their answers are kept for as long as this stays
//! the same. So a rule can't read a number whose change would leave the tints stale.

use glam::Vec2;

use super::{Refusal, Span};
use crate::math::tan;
use crate::profile::{self, Profile};

/// The space that the body keeps from a wall when it can, in metres.
pub(crate) const WALL_GAP: f32 = 0.02;
/// A wall's own face, with its trim and bevels, reaches this deep, in metres. What lies farther
/// back is another step.
pub(crate) const FACE_DEPTH: f32 = 0.12;
/// A patch of cover or ledge is too small for the body if it is narrower than this many body radii.
const MIN_PATCH: f32 = 0.8;

/// All that the rules know of a character. Each field means what it does in [`Profile`].
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Criteria {
    pub body: profile::Body,
    pub wall: profile::Wall,
    pub cover: CoverCriteria,
    pub wall_run: RunCriteria,
    pub ledge: LedgeCriteria,
    pub has_hook: bool,
    pub climbs_ladders: bool,
    /// Follows from `body`. It is worked out once, since it is asked of every triangle.
    min_floor_normal_y: f32,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct CoverCriteria {
    pub enabled: bool,
    pub full_height: f32,
    pub half_height: f32,
    pub min_width: f32,
    pub probe_height: f32,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct RunCriteria {
    pub enabled: bool,
    pub min_height: f32,
    pub min_length: f32,
    pub floor_clearance: f32,
    pub max_turn: f32,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct LedgeCriteria {
    pub enabled: bool,
    pub min_drop: f32,
    pub min_depth: f32,
    pub band: f32,
}

impl Criteria {
    pub fn of(profile: &Profile) -> Self {
        Self::with_floor_normal(profile, profile.body.min_floor_normal_y())
    }

    /// Whether they are a profile's. Every lookup of a wall asks this, so it only compares numbers.
    pub fn are_of(&self, profile: &Profile) -> bool {
        // If the bodies are equal then so is what follows from them, which is the one costly part.
        *self == Self::with_floor_normal(profile, self.min_floor_normal_y)
    }

    #[inline(always)]
    fn with_floor_normal(profile: &Profile, min_floor_normal_y: f32) -> Self {
        Self {
            body: profile.body.clone(),
            wall: profile.wall.clone(),
            cover: CoverCriteria {
                enabled: profile.cover.enabled,
                full_height: profile.cover.full_height,
                half_height: profile.cover.half_height,
                min_width: profile.cover.min_width,
                probe_height: profile.cover.probe_height,
            },
            wall_run: RunCriteria {
                enabled: profile.wall_run.enabled,
                min_height: profile.wall_run.min_height,
                min_length: profile.wall_run.min_length,
                floor_clearance: profile.wall_run.floor_clearance,
                max_turn: profile.wall_run.max_turn,
            },
            ledge: LedgeCriteria {
                enabled: profile.ledge.enabled,
                min_drop: profile.ledge.min_drop,
                min_depth: profile.ledge.min_depth,
                band: profile.ledge.band,
            },
            has_hook: profile.grapple.enabled,
            climbs_ladders: profile.ladder.enabled,
            min_floor_normal_y,
        }
    }

    /// Whether ground whose unit normal has this upward part is a floor.
    pub fn is_floor(&self, normal_y: f32) -> bool {
        normal_y >= self.min_floor_normal_y
    }

    /// Checks that a plane whose unit normal has this upward part is upright enough for a wall.
    pub fn check_upright(&self, normal_y: f32) -> Result<(), Refusal> {
        if self.wall.is_upright(normal_y) {
            return Ok(());
        }
        let most = self.wall.max_tilt;
        let tilt = libm::asinf(normal_y.abs().min(1.0)).to_degrees();
        Err(Refusal::Tilted { tilt, most })
    }

    /// The least width of a patch of cover or ledge, in metres.
    pub fn min_patch_width(&self) -> f32 {
        MIN_PATCH * self.body.radius
    }

    /// How far above and below a point, in metres, geometry can change what is measured for it.
    pub fn vertical_reach(&self) -> f32 {
        let needs = [
            self.body.height,
            self.cover.full_height,
            self.wall_run.min_height,
            self.body.height / 2.0 + self.wall_run.floor_clearance,
            self.ledge.min_drop,
            self.ledge.band + self.body.crouch_height,
        ];
        needs.into_iter().fold(0.0, f32::max) + self.body.step_height + self.wall.slit
    }

    /// How far along a wall cover looks, in metres.
    pub fn cover_reach(&self) -> f32 {
        (2.0 * self.body.radius).max(self.cover.min_width) + self.wall.slit
    }

    /// The depths in front of and behind a wall's plane, in metres, that can change its class.
    pub fn depth_reach(&self) -> Span {
        let diameter = 2.0 * self.body.radius;
        let behind = diameter.max(self.wall.set_back).max(self.ledge.min_depth);
        Span::new(-behind, diameter + self.wall.set_back).grown(WALL_GAP)
    }

    /// How far from a point horizontally, in metres, geometry can change what is measured for it.
    pub fn horizontal_reach(&self) -> f32 {
        let depths = self.depth_reach();
        let leaning = tan(self.wall.max_tilt) * self.vertical_reach();
        let out = depths.high.max(-depths.low) + leaning;
        let own_wall = Vec2::new(self.cover_reach(), out).length();
        // A run is followed onto other walls.
        own_wall + self.wall_run.min_length + self.wall.slit
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn criteria_are_of_each_profile_that_differs_only_in_what_the_rules_ignore() {
        let mut profile = Profile::default();
        let criteria = Criteria::of(&profile);
        profile.walk.speed += 1.0;
        assert!(criteria.are_of(&profile));
        profile.body.max_slope += 1.0;
        assert!(!criteria.are_of(&profile));
    }
}
