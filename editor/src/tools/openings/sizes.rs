//! The openings that suit a profile.

use parapet_runtime::level::Shape;
use parapet_runtime::math::TOLERANCE;
use parapet_runtime::profile::Profile;

use super::fit::{Sill, Wanted};
use crate::tools::snap::recommended_heights;

/// A door is this many bodies wide, so that one who runs at it need not aim.
const DOOR_WIDTH: f32 = 2.0;
/// It is this many bodies high, which leaves room for a camera over the shoulder.
const DOOR_HEIGHT: f32 = 1.25;
/// An arch is this many doors wide.
const ARCH_WIDTH: f32 = 4.0 / 3.0;
/// Its crown is over a door's head by this share of its width, so its curve clears the body.
const ARCH_CROWN: f32 = 0.25;
/// Sizes are rounded up to this many metres, which is the usual grid.
const MODULE: f32 = 0.25;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum OpeningKind {
    Door,
    Window,
    Arch,
}

impl OpeningKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Door => "Door",
            Self::Window => "Window",
            Self::Arch => "Arch",
        }
    }

    pub fn shape(self) -> Shape {
        match self {
            Self::Door | Self::Window => Shape::Box,
            Self::Arch => Shape::Arch,
        }
    }

    /// A window's sill is half cover. Its head is level with a door's, unless that would leave too
    /// little to crouch through.
    pub fn wanted(self, profile: &Profile) -> Wanted {
        let body = &profile.body;
        let door = Wanted {
            width: in_modules(DOOR_WIDTH * 2.0 * body.radius),
            height: in_modules(DOOR_HEIGHT * body.height),
            sill: Sill::AboveFloor(0.0),
            is_new: true,
        };
        match self {
            Self::Door => door,
            Self::Window => {
                let sill = recommended_heights(profile).half;
                Wanted {
                    height: (door.height - sill).max(body.crouch_height),
                    sill: Sill::AboveFloor(sill),
                    ..door
                }
            }
            Self::Arch => {
                let width = in_modules(ARCH_WIDTH * door.width);
                Wanted {
                    width,
                    height: in_modules(door.height + ARCH_CROWN * width),
                    ..door
                }
            }
        }
    }
}

fn in_modules(metres: f32) -> f32 {
    ((metres - TOLERANCE) / MODULE).ceil() * MODULE
}
