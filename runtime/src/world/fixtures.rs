//! What a level has for the character to ride or climb: jump pads, ziplines, ladders and platforms.

use glam::Vec3;

use super::instance::Instance;
use super::{Bounds, World};
use crate::level::{ObjectId, Shuttle, Tag, Volume};
use crate::profile::Body;

/// A jump pad in the world.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct JumpPad {
    /// Its marker.
    pub object: ObjectId,
    /// The middle of its base.
    pub at: Vec3,
    /// What throws the character who touches it.
    pub volume: Volume,
    /// Where the feet come down.
    pub to: Vec3,
    /// How many metres the top of the arc is above its higher end, at least.
    pub rise: f32,
}

/// The cable of a zipline.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Cable {
    /// Its marker.
    pub object: ObjectId,
    /// The higher end. Of a level cable, the marker's own.
    pub top: Vec3,
    /// The other end.
    pub bottom: Vec3,
}

/// An object that moves on a path.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Platform {
    /// The object.
    pub object: ObjectId,
    /// A box around it, where it is placed.
    pub bounds: Bounds,
    /// Its path.
    pub shuttle: Shuttle,
}

/// Fixed geometry of which some is tagged as a ladder.
#[derive(Debug, Clone, Copy)]
pub(super) struct LadderBox {
    pub object: ObjectId,
    pub bounds: Bounds,
}

impl JumpPad {
    /// Whether a standing body with its feet at a point touches it.
    pub(crate) fn is_touched(&self, feet: Vec3, body: &Body) -> bool {
        self.volume.is_touched([feet; 2], body, false)
    }

    pub(super) fn bounds(&self) -> Bounds {
        Bounds::around(self.volume.extremes())
    }
}

impl Cable {
    pub(super) fn between(object: ObjectId, from: Vec3, to: Vec3) -> Self {
        let [top, bottom] = if to.y > from.y {
            [to, from]
        } else {
            [from, to]
        };
        Self {
            object,
            top,
            bottom,
        }
    }

    /// A box around it.
    pub fn bounds(&self) -> Bounds {
        Bounds::around([self.top, self.bottom])
    }

    /// Its point that is nearest to another.
    pub fn nearest(&self, point: Vec3) -> Vec3 {
        let (direction, length) = (self.bottom - self.top).normalize_and_length();
        self.top + direction * (point - self.top).dot(direction).clamp(0.0, length)
    }
}

impl LadderBox {
    pub(super) fn of(instance: &Instance) -> Option<Self> {
        let is_tagged = instance.tags.iter().any(|tags| tags.has(Tag::Ladder));
        (is_tagged && !instance.moves).then_some(Self {
            object: instance.node.object,
            bounds: instance.bounds,
        })
    }
}

#[doc(hidden)]
impl World {
    /// The jump pads, in the order of their markers.
    pub fn jump_pads(&self) -> &[JumpPad] {
        &self.jump_pads
    }

    /// Whether a body with its feet at a point touches a jump pad.
    pub fn is_on_jump_pad(&self, feet: Vec3, body: &Body) -> bool {
        self.jump_pads.iter().any(|pad| pad.is_touched(feet, body))
    }

    /// The cables of the ziplines, in the order of their markers.
    pub fn cables(&self) -> &[Cable] {
        &self.cables
    }

    /// Boxes that together hold all that is tagged as a ladder.
    pub fn ladder_boxes(&self) -> impl Iterator<Item = Bounds> {
        self.ladders.iter().map(|ladder| ladder.bounds)
    }

    /// The objects that move on a path.
    pub fn platforms(&self) -> Vec<Platform> {
        let mut platforms: Vec<Platform> = Vec::new();
        for mover in self.movers.iter() {
            let Some(shuttle) = mover.shuttle else {
                continue;
            };
            let object = mover.instance.node.object;
            let bounds = mover.instance.bounds;
            match platforms.last_mut() {
                Some(last) if last.object == object => last.bounds = last.bounds.union(bounds),
                _ => platforms.push(Platform {
                    object,
                    bounds,
                    shuttle,
                }),
            }
        }
        platforms
    }
}
