//! Whether a block around the start is solid, or is taken for a room.
//!
//! The world takes a closed mesh that holds the start for a room, since that is what a scaled-up cube
//! in a glTF is. In version 1 of the level file, and in a level that is made in code, that goes for
//! blocks too. From version 2 a block is solid unless it says otherwise.

use glam::Vec3;

use super::{Level, Object, ObjectId, Tag};

/// No body is narrower or lower than this, in metres.
const SMALLEST_BODY: f32 = 0.1;
/// With no start, the world tries the eight largest closed meshes. Their boxes rank a little
/// differently.
const LARGEST_TRIED: usize = 16;
/// It asks that one hold half of the others' area, but judges by samples.
const HELD_SHARE: f64 = 0.35;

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

    /// The blocks that [`Level::make_blocks_solid`] would change.
    pub(super) fn blocks_that_may_be_rooms(&self) -> Vec<ObjectId> {
        if self.solidity.are_blocks_solid {
            return Vec::new();
        }
        self.blocks_like_rooms()
    }

    /// Whether the rule of version 1 might give the level another meaning.
    pub(super) fn has_block_like_a_room(&self) -> bool {
        !self.blocks_like_rooms().is_empty()
    }

    /// At least the blocks that the world would take for rooms, with any body.
    fn blocks_like_rooms(&self) -> Vec<ObjectId> {
        let mut candidates = Vec::new();
        for (&id, object) in &self.objects {
            let is_undecided = object.surface.tags.get(Tag::Solid).is_none();
            if is_undecided
                && object
                    .as_block()
                    .is_some_and(|block| block.room().is_none())
            {
                candidates.push((id, self.extent_of(id)));
            }
        }
        candidates.retain(|(_, extent)| extent.size().min_element() >= SMALLEST_BODY);
        if let Some(start) = self.start() {
            // Feet may be sunk into the floor of their room, or stand on top of a block.
            let shin = start.position + Vec3::Y * SMALLEST_BODY;
            candidates.retain(|(_, extent)| extent.holds(shin));
        } else {
            let volume = |extent: &Extent| extent.size().element_product();
            candidates.sort_by(|(_, one), (_, other)| volume(other).total_cmp(&volume(one)));
            candidates.truncate(LARGEST_TRIED);
            candidates.retain(|(id, extent)| self.holds_much_of_the_rest(*id, extent));
        }
        candidates.into_iter().map(|(id, _)| id).collect()
    }

    fn holds_much_of_the_rest(&self, holder: ObjectId, extent: &Extent) -> bool {
        let mut held = 0.0;
        let mut total = 0.0;
        for &id in self.objects.keys().filter(|id| **id != holder) {
            let mut area = 0.0;
            let mut other = Extent::EMPTY;
            self.for_each_triangle_of(id, |[a, b, c]| {
                let triangle_area = f64::from((b - a).cross(c - a).length());
                area += triangle_area;
                other.add([a, b, c]);
                if extent.holds((a + b + c) / 3.0) {
                    held += triangle_area;
                }
            });
            // What is around the block may be a larger room, such as a sky, which doesn't count.
            if !other.holds(extent.min) || !other.holds(extent.max) {
                total += area;
            }
        }
        held > total * HELD_SHARE
    }

    fn extent_of(&self, id: ObjectId) -> Extent {
        let mut extent = Extent::EMPTY;
        self.for_each_triangle_of(id, |corners| extent.add(corners));
        extent
    }

    fn for_each_triangle_of(&self, id: ObjectId, mut visit: impl FnMut([Vec3; 3])) {
        for placed in self.placed_nodes_of(id) {
            for (primitive, _) in placed.colliding() {
                for triangle in &primitive.triangles {
                    let corners = triangle.map(|index| primitive.positions.get(index as usize));
                    let corners = corners.map(|corner| corner.copied().unwrap_or_default());
                    visit(corners.map(|corner| placed.transform.transform_point3(corner)));
                }
            }
        }
    }
}

impl Extent {
    const EMPTY: Self = Self {
        min: Vec3::INFINITY,
        max: Vec3::NEG_INFINITY,
    };

    fn add(&mut self, corners: [Vec3; 3]) {
        for corner in corners {
            self.min = self.min.min(corner);
            self.max = self.max.max(corner);
        }
    }

    fn size(&self) -> Vec3 {
        self.max - self.min
    }

    fn holds(&self, point: Vec3) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }
}
