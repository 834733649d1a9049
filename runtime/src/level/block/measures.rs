//! What the editor calls a block, and how large it takes it to be.

use glam::Vec3;

use super::{Block, Shape};
use crate::level::Object;

impl Block {
    /// What a block like this is called until the designer names it.
    #[doc(hidden)]
    pub fn label(&self) -> &'static str {
        if self.is_cut() {
            "Cut"
        } else if self.is_corridor() {
            "Corridor"
        } else if self.room().is_some() {
            "Room"
        } else {
            self.shape.info().label
        }
    }

    /// Whether it is a room along a path.
    #[doc(hidden)]
    pub fn is_corridor(&self) -> bool {
        self.room().is_some() && matches!(self.shape, Shape::Wall { .. })
    }
}

impl Object {
    /// The lowest and the highest corner of the box around a block's shape, in its own space. For a
    /// room that is the inside. Clips and cuts don't make it smaller.
    #[doc(hidden)]
    pub fn shape_bounds(&self) -> Option<[Vec3; 2]> {
        let block = self.as_block()?;
        let triangles = (block.shape.info().triangles)(block, self.points());
        let corners = triangles.iter().flatten().copied();
        Some([
            corners.clone().reduce(Vec3::min)?,
            corners.reduce(Vec3::max)?,
        ])
    }
}
