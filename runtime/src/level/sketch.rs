//! A picture to trace: a [`Marker::Image`], whose file the object holds.

use glam::Vec2;

use super::{Kind, Marker, Object, Paint, limits};

/// The key of a sketch's picture among its object's paints.
const PICTURE: &str = "";

impl Object {
    /// Lays a picture flat at the origin, this many metres wide and in its own proportions.
    #[doc(hidden)]
    pub fn sketch(name: impl Into<String>, picture: Paint, width: f32) -> Self {
        let size = size_of(Some(&picture), width);
        let mut object = Self::marker(name, Marker::Image { size });
        object.set_sketch_picture(picture);
        object
    }

    /// Whether it is a [`Marker::Image`].
    #[doc(hidden)]
    pub fn is_sketch(&self) -> bool {
        matches!(self.kind, Kind::Marker(Marker::Image { .. }))
    }

    /// Its picture, if it is a sketch that has one.
    #[doc(hidden)]
    pub fn sketch_picture(&self) -> Option<&Paint> {
        self.paints.get(PICTURE).filter(|_| self.is_sketch())
    }

    /// Replaces that, if it is a sketch.
    #[doc(hidden)]
    pub fn set_sketch_picture(&mut self, picture: Paint) {
        if self.is_sketch() {
            let picture = picture.with_size(Paint::DEFAULT_SIZE);
            self.paints.insert(PICTURE, picture);
        }
    }
}

/// The width and depth of a sketch of this width, in metres. One with no picture is square.
pub(super) fn size_of(picture: Option<&Paint>, width: f32) -> Vec2 {
    let depth = width / picture.map_or(1.0, Paint::aspect);
    let (least, most) = limits::SIZE.into_inner();
    Vec2::new(width, depth).map(|side| side.clamp(least, most))
}
