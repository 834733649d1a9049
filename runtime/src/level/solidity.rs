//! Whether a block around the start is solid, or is taken for a room.
//!
//! The world takes a closed mesh that holds the start for a room, since that is what a scaled-up cube
//! in a glTF is. In version 1 of the level file, and in a level that is made in code, that goes for
//! blocks too. From version 2 a block is solid unless it says otherwise.

use glam::Vec3;

use super::{Level, Object, ObjectId, Tag};

/// Which of those rules a level follows. Equal objects make equal levels under either.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Solidity {
    pub are_blocks_solid: bool,
}

impl PartialEq for Solidity {
    fn eq(&self, _other: &Self) -> bool {
        true
    }
}

/// The box around an object's geometry.
#[derive(Clone, Copy)]
struct Extent {
    min: Vec3,
    max: Vec3,
}

impl Level {
    /// Whether an object may be taken for a room if it holds the start.
    pub(crate) fn may_be_taken_for_room(&self, object: &Object) -> bool {
        let Some(block) = object.as_block() else {
            return true;
        };
        let says_so = object.surface.tags.get(Tag::Solid) == Some(false);
        block.room().is_none() && (says_so || !self.solidity.are_blocks_solid)
    }

    /// Moves the level to the rule of version 2, and keeps its meaning: a block that might have been
    /// taken for a room gets `not_tags = ["Solid"]`.
    #[doc(hidden)]
    pub fn make_blocks_solid(&mut self) {
        for id in self.blocks_that_may_be_rooms() {
            if let Some(object) = self.objects.get_mut(&id) {
                object.surface.tags.set(Tag::Solid, false);
            }
        }
        self.solidity.are_blocks_solid = true;
    }

    /// The blocks that [`Level::make_blocks_solid`] would change. The world decides which of them
    /// are rooms, by the size of the body.
    pub(super) fn blocks_that_may_be_rooms(&self) -> Vec<ObjectId> {
        if self.solidity.are_blocks_solid {
            return Vec::new();
        }
        let mut candidates = Vec::new();
        let mut all = Vec::new();
        for (&id, object) in &self.objects {
            let Some(extent) = self.extent_of(id) else {
                continue;
            };
            all.push(extent);
            let is_undecided = object.surface.tags.get(Tag::Solid).is_none();
            if object.as_block().is_some() && is_undecided && self.may_be_taken_for_room(object) {
                candidates.push((id, extent));
            }
        }
        match self.start() {
            Some(start) => candidates.retain(|(_, extent)| extent.may_hold_body(start.position)),
            None => retain_largest_holders(&mut candidates, &all),
        }
        candidates.into_iter().map(|(id, _)| id).collect()
    }

    fn extent_of(&self, id: ObjectId) -> Option<Extent> {
        let mut extent = Extent {
            min: Vec3::MAX,
            max: Vec3::MIN,
        };
        for placed in self.placed_nodes_of(id) {
            for position in placed.primitives().iter().flat_map(|it| &it.positions) {
                let position = placed.transform.transform_point3(*position);
                extent.min = extent.min.min(position);
                extent.max = extent.max.max(position);
            }
        }
        extent.min.cmple(extent.max).all().then_some(extent)
    }
}

/// With no start, a room is one of the largest closed meshes, and holds most of the others' area.
fn retain_largest_holders(candidates: &mut Vec<(ObjectId, Extent)>, all: &[Extent]) {
    /// The world tries fewer, but ranks them by their true volumes.
    const TRIED: usize = 64;
    candidates.retain(|(_, extent)| extent.size().min_element() >= Extent::SMALLEST_BODY);
    let volume = |extent: &Extent| extent.size().element_product();
    candidates.sort_by(|(_, one), (_, other)| volume(other).total_cmp(&volume(one)));
    candidates.truncate(TRIED);
    candidates.retain(|(_, extent)| {
        let held = all.iter().filter(|other| extent.overlaps(other));
        // One of them is the block itself.
        held.count() > 1
    });
}

impl Extent {
    /// No body is narrower or lower than this, in metres.
    const SMALLEST_BODY: f32 = 0.1;

    fn size(&self) -> Vec3 {
        self.max - self.min
    }

    fn overlaps(&self, other: &Self) -> bool {
        let shared = self.max.min(other.max) - self.min.max(other.min);
        // A flat mesh shares no depth with the box that it is in.
        let needed = other.size().min(Vec3::splat(Self::SMALLEST_BODY));
        shared.cmpge(needed).all()
    }

    /// A body that is inside has its feet inside too, give or take how far they may sink.
    fn may_hold_body(&self, feet: Vec3) -> bool {
        let shin = feet + Vec3::Y * Self::SMALLEST_BODY;
        shin.cmpgt(self.min).all() && shin.cmplt(self.max).all()
    }
}
