//! The shapes in which a wall's classes are kept. All are in the wall's frame.

use glam::Vec3;
use smallvec::{SmallVec, smallvec};

use super::WallClass;
use crate::rules::{Polygon, Span, WallPlane};

/// A point is in a region if it is within this many metres of it, so that none falls between two
/// that meet.
pub const SEAM: f32 = 1e-4;
/// A band or a trapezoid that is thinner than this, in metres, is a rounding error.
pub const HAIRLINE: f32 = 0.002;

/// A part of a column that has a class.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Band {
    /// The class.
    pub class: WallClass,
    /// The heights that have it.
    pub heights: Span,
    /// For cover, the height of the floor that the body stands on. Otherwise 0.
    pub floor: f32,
    /// For cover, how far along the wall from the column the body stands. Otherwise 0.
    pub(super) shift: f32,
}

/// A band that changes linearly along the wall.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Trapezoid {
    /// From where to where.
    pub along: Span,
    /// The band at its left end.
    pub left: Band,
    /// The band at its right end.
    pub right: Band,
}

/// A convex part of the space around a wall's plane. Each facet of the wall has the class where it
/// is in this.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Region {
    /// Its outline, seen from the front.
    pub trapezoid: Trapezoid,
    /// The heights that it is cut down to.
    pub heights: Span,
    /// How far in front of and behind the plane it reaches.
    pub(crate) depths: Span,
    /// Whether it is cover that is also another wall's, and is counted there.
    pub is_borrowed: bool,
}

impl Band {
    /// A band of a class that needs no floor.
    pub(super) fn new(class: WallClass, heights: Span) -> Self {
        Self {
            class,
            heights,
            floor: 0.0,
            shift: 0.0,
        }
    }

    /// The same band, higher up by some metres.
    pub(crate) fn raised(self, by: f32) -> Self {
        Self {
            heights: self.heights.moved(by),
            floor: self.floor + by,
            ..self
        }
    }

    /// The band that is a share of the way to another.
    pub(super) fn lerp(self, other: Self, share: f32) -> Self {
        let mix = |from: f32, to: f32| from + (to - from) * share;
        Self {
            class: self.class,
            heights: Span::new(
                mix(self.heights.low, other.heights.low),
                mix(self.heights.high, other.heights.high),
            ),
            floor: mix(self.floor, other.floor),
            shift: mix(self.shift, other.shift),
        }
    }

    /// Whether they have the same class, at heights that are within some metres of each other.
    pub(super) fn is_near(self, other: Self, within: f32) -> bool {
        self.class == other.class
            && (self.heights.low - other.heights.low).abs() <= within
            && (self.heights.high - other.heights.high).abs() <= within
            && (self.floor - other.floor).abs() <= within
    }
}

impl Trapezoid {
    /// Its class.
    pub fn class(&self) -> WallClass {
        self.left.class
    }

    /// The band at a place along the wall, which may be beyond the ends.
    pub fn at(&self, along: f32) -> Band {
        let share = (along - self.along.low) / self.along.length();
        self.left.lerp(self.right, share)
    }

    /// The part between two places.
    #[must_use]
    pub fn part(&self, along: Span) -> Self {
        Self {
            along,
            left: self.at(along.low),
            right: self.at(along.high),
        }
    }

    /// From its lowest corner to its highest.
    pub fn heights(&self) -> Span {
        self.left.heights.union(self.right.heights)
    }

    /// The places at which it holds this height.
    pub(crate) fn places_at(&self, height: f32) -> Span {
        let left = self.left.heights;
        let right = self.right.heights;
        let below = Span::new(f32::NEG_INFINITY, height);
        let above = Span::new(height, f32::INFINITY);
        let over_the_bottom = self.along.where_within(left.low, right.low, below);
        let under_the_top = self.along.where_within(left.high, right.high, above);
        over_the_bottom.within(under_the_top)
    }

    /// Brings its top or its bottom within some heights, if all of that edge is beyond them.
    pub(crate) fn cut_to(mut self, heights: Span) -> Self {
        if self.left.heights.low.max(self.right.heights.low) < heights.low {
            self.left.heights.low = heights.low;
            self.right.heights.low = heights.low;
        }
        if self.left.heights.high.min(self.right.heights.high) > heights.high {
            self.left.heights.high = heights.high;
            self.right.heights.high = heights.high;
        }
        self
    }

    /// Whether their boxes share more than a border.
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.along.within(other.along).length() > SEAM
            && self.heights().within(other.heights()).length() > SEAM
    }

    /// The parts to the left and right of a hole, and below and above it. Where their edges cross,
    /// a sliver is lost.
    pub(crate) fn without(self, hole: &Self) -> SmallVec<[Self; 4]> {
        if !self.overlaps(hole) {
            return smallvec![self];
        }
        let shared = self.along.within(hole.along);
        let hole = hole.part(shared);
        let mut below = self.part(shared);
        let mut above = below;
        below.left.heights.high = below.left.heights.high.min(hole.left.heights.low);
        below.right.heights.high = below.right.heights.high.min(hole.right.heights.low);
        above.left.heights.low = above.left.heights.low.max(hole.left.heights.high);
        above.right.heights.low = above.right.heights.low.max(hole.right.heights.high);
        let left = self.part(Span::new(self.along.low, shared.low));
        let right = self.part(Span::new(shared.high, self.along.high));
        [left, right, below, above]
            .into_iter()
            .filter(Self::has_area)
            .collect()
    }

    fn has_area(&self) -> bool {
        self.along.length() > HAIRLINE
            && self.left.heights.length().max(self.right.heights.length()) > HAIRLINE
    }
}

impl Region {
    /// All of a trapezoid, at any depth.
    pub(crate) fn whole(trapezoid: Trapezoid) -> Self {
        Self {
            trapezoid,
            heights: Span::ALL,
            depths: Span::ALL,
            is_borrowed: false,
        }
    }

    /// Whether it holds a point.
    pub fn contains(&self, point: Vec3, plane: &WallPlane) -> bool {
        if !self.trapezoid.along.grown(SEAM).contains(point.x) {
            return false;
        }
        let heights = self.trapezoid.at(point.x).heights.within(self.heights);
        heights.grown(SEAM).contains(point.y) && self.depths.contains(plane.depth_of(point))
    }

    /// Keeps the part of a polygon that it holds.
    pub fn clip(&self, polygon: &mut Polygon, plane: &WallPlane) {
        let trapezoid = &self.trapezoid;
        polygon.clip_to(trapezoid.along, |corner| corner.x);
        polygon.clip(|corner| corner.y - trapezoid.at(corner.x).heights.low);
        polygon.clip(|corner| trapezoid.at(corner.x).heights.high - corner.y);
        polygon.clip_to(self.heights, |corner| corner.y);
        polygon.clip_to(self.depths, |corner| plane.depth_of(corner));
    }
}
