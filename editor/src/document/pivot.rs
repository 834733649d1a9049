//! The point that the selection is turned, scaled and mirrored about.

use bevy::math::Vec3;

use super::Document;

impl Document {
    /// The middle of the selection, unless the pivot has been moved.
    pub fn pivot(&self) -> Option<Vec3> {
        let frame = self.frame?;
        Some(self.pivot.unwrap_or(frame.center()))
    }

    /// Where the pivot has been moved to, if it has.
    pub fn moved_pivot(&self) -> Option<Vec3> {
        self.pivot
    }

    /// Moves the pivot as an undo step. `None` puts it back in the middle.
    pub fn move_pivot(&mut self, to: Option<Vec3>) {
        if self.frame.is_some() {
            self.apply("moving the pivot", |edit| edit.set_pivot(to));
        }
    }
}
