//! What the survey yields.

use glam::Vec3;
use parapet_runtime::rules::CoverClass;
use parapet_runtime::rules::bulk::{Polygon, WallClass};
use smallvec::SmallVec;

/// What a tint says about its surface.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Class {
    /// Cover, or too low to be.
    Cover(CoverClass),
    /// The body's centre can run past here.
    WallRun,
    /// The top of a wall that can be climbed.
    Ledge,
    /// The grappling hook holds here.
    Grapple,
}

impl Class {
    /// Every class, in the order in which they are drawn over each other.
    pub const ALL: [Self; 6] = [
        Self::Cover(CoverClass::Full),
        Self::Cover(CoverClass::Half),
        Self::Cover(CoverClass::Low),
        Self::WallRun,
        Self::Ledge,
        Self::Grapple,
    ];
}

impl From<WallClass> for Class {
    fn from(class: WallClass) -> Self {
        match class {
            WallClass::Cover(cover) => Self::Cover(cover),
            WallClass::WallRun => Self::WallRun,
            WallClass::Ledge => Self::Ledge,
        }
    }
}

/// A convex piece of one triangle that has a class.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Tint {
    /// The class.
    pub class: Class,
    /// Whether the geometry has the class, but a tag rules it out.
    pub barred: bool,
    /// The unit normal of the side that is tinted.
    pub normal: Vec3,
    /// How far it may be under the mesh that is drawn, in metres, since it lies on the simplified one.
    pub error: f32,
    pub(crate) corners: SmallVec<[(Vec3, f32); 4]>,
}

impl Tint {
    /// The corners, counter-clockwise and relative to the tile's origin.
    ///
    /// Each comes with its height above the floor below, in metres, which is infinite over a void and 0 for cover.
    pub fn corners(&self) -> impl ExactSizeIterator<Item = (Vec3, f32)> {
        self.corners.iter().copied()
    }

    pub(crate) fn outline(&self) -> Polygon {
        Polygon(self.corners().map(|(corner, _)| corner).collect())
    }
}

/// How much of each class a level has. What tags rule out is not counted.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Totals {
    /// Metres of full cover along the floor.
    pub full_cover: f64,
    /// Metres of half cover.
    pub half_cover: f64,
    /// Metres of wall that is too low.
    pub low_cover: f64,
    /// Square metres of runnable wall.
    pub wall_run: f64,
    /// Metres of ledge.
    pub ledge: f64,
}

impl Totals {
    pub(crate) fn add(&mut self, class: Class, amount: f32) {
        let total = match class {
            Class::Cover(CoverClass::Full) => &mut self.full_cover,
            Class::Cover(CoverClass::Half) => &mut self.half_cover,
            Class::Cover(CoverClass::Low) => &mut self.low_cover,
            Class::WallRun => &mut self.wall_run,
            Class::Ledge => &mut self.ledge,
            Class::Grapple => return,
        };
        *total += f64::from(amount);
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        Self {
            full_cover: self.full_cover + other.full_cover,
            half_cover: self.half_cover + other.half_cover,
            low_cover: self.low_cover + other.low_cover,
            wall_run: self.wall_run + other.wall_run,
            ledge: self.ledge + other.ledge,
        }
    }
}
