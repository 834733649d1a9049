//! How high and how thick a new room or outline is.

use std::collections::HashMap;

use bevy::prelude::*;
use parapet_runtime::level::{Block, Purpose, Room, Shape};
use parapet_runtime::profile::Profile;

use crate::document::Document;
use crate::tools::draw::WALL_HEIGHT;
use crate::tools::fit::wall_thickness;
use crate::tools::snap::recommended_heights;

/// A room is at least this many body heights high, which leaves room for a camera behind the body.
const ROOM_HEIGHTS: f32 = 1.6;
/// A corridor is at least this many body heights high.
const CORRIDOR_HEIGHTS: f32 = 1.35;
/// It is at least this many bodies wide, so that two pass each other easily.
const CORRIDOR_WIDTHS: f32 = 2.75;
/// Sizes that come from the body are rounded up to a multiple of this many metres.
const ROUND_SIZE: f32 = 0.25;

/// What is drawn.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    #[default]
    Corridor,
    Room,
    Wall,
    Prism,
}

/// In metres.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Sizes {
    /// A solid with a negative one goes down from where it is drawn.
    pub height: f32,
    /// Of a corridor or a wall.
    pub width: f32,
    /// Round a room or a corridor.
    pub walls: f32,
}

/// The sizes of the block of each kind that was last selected, which the next one gets.
#[derive(Resource, Default)]
pub(super) struct LastSizes(HashMap<Kind, Sizes>);

impl Kind {
    pub fn of(block: &Block) -> Option<Self> {
        match block.shape {
            _ if block.is_cut() => None,
            _ if block.is_corridor() => Some(Self::Corridor),
            _ if block.room().is_some() => Some(Self::Room),
            Shape::Wall { .. } => Some(Self::Wall),
            Shape::Prism => Some(Self::Prism),
            _ => None,
        }
    }

    /// Whether its shape is the space inside it.
    pub fn is_hollow(self) -> bool {
        matches!(self, Self::Corridor | Self::Room)
    }

    /// Whether its points go along its middle, rather than round it.
    pub fn is_path(self) -> bool {
        matches!(self, Self::Corridor | Self::Wall)
    }

    pub fn purpose(self, sizes: Sizes) -> Purpose {
        if self.is_hollow() {
            Purpose::Room(Room::new(sizes.walls))
        } else {
            Purpose::Solid
        }
    }
}

impl Sizes {
    pub fn suiting(kind: Kind, profile: &Profile) -> Self {
        let body = &profile.body;
        let walls = wall_thickness(profile);
        let height = match kind {
            Kind::Room => round_up(body.height * ROOM_HEIGHTS).max(WALL_HEIGHT),
            Kind::Corridor => round_up(body.height * CORRIDOR_HEIGHTS),
            Kind::Wall => WALL_HEIGHT,
            Kind::Prism => recommended_heights(profile).half,
        };
        let width = match kind {
            Kind::Corridor => round_up(2.0 * body.radius * CORRIDOR_WIDTHS),
            _ => walls,
        };
        Self {
            height,
            width,
            walls,
        }
    }

    pub fn of(block: &Block) -> Self {
        let width = match block.shape {
            Shape::Wall { thickness, .. } => thickness,
            _ => 0.0,
        };
        Self {
            height: block.size.y,
            width,
            walls: block.room().map_or(0.0, |room| room.walls),
        }
    }
}

impl LastSizes {
    pub fn for_new(&self, kind: Kind, profile: &Profile) -> Sizes {
        let last = self.0.get(&kind).copied();
        last.unwrap_or_else(|| Sizes::suiting(kind, profile))
    }
}

/// A block that has just been drawn is selected, so this sees that too.
pub(super) fn remember_selected(document: Res<Document>, mut last: ResMut<LastSizes>) {
    if !document.is_previewing()
        && let Some(target) = document.selected()
        && let Some(object) = document.level().objects.get(&target.object)
        && let Some(block) = object.as_block()
        && let Some(kind) = Kind::of(block)
    {
        last.0.insert(kind, Sizes::of(block));
    }
}

fn round_up(metres: f32) -> f32 {
    (metres / ROUND_SIZE).ceil() * ROUND_SIZE
}
