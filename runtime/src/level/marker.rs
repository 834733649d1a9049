//! Markers: things with a place and a meaning, but no geometry.

use glam::{Affine3A, Vec3};

use crate::profile::Body;

/// A marker. The origin of one with a `size`, in metres, is the middle of its base.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Marker {
    /// Where play begins, facing −Z. It overrules a `PlayerStart` in an import.
    Start,
    /// A box to pass through. The character then respawns at its origin, facing −Z.
    #[non_exhaustive]
    Checkpoint {
        /// Checkpoints count in this order. Of several with one number, any will do.
        order: u32,
        /// The box.
        size: Vec3,
    },
    /// The box that ends a course, once all checkpoints are passed.
    Finish {
        /// The box.
        size: Vec3,
    },
    /// A box that respawns the character.
    Hazard {
        /// The box.
        size: Vec3,
    },
    /// A lamp that shines in all directions.
    #[non_exhaustive]
    Light {
        /// In sRGB.
        color: [u8; 3],
        /// Its brightness.
        lumens: f32,
        /// How far it reaches, in metres.
        range: f32,
    },
    /// Where an enemy stands. The editor shows what it sees; it does nothing in play.
    Threat,
    /// A box in which play shows the object's name as advice. `{jump}` in it stands for that button's key.
    Hint {
        /// The box.
        size: Vec3,
    },
    /// Shows the object's name at its place, to anyone near who can see it.
    Sign,
}

const GATE: Vec3 = Vec3::new(3.0, 3.0, 1.0);

impl Marker {
    /// One of each kind with its name in files, as it is unless the designer changes it.
    #[doc(hidden)]
    pub const KINDS: [(&str, Self); 8] = [
        ("start", Self::Start),
        (
            "checkpoint",
            Self::Checkpoint {
                order: 1,
                size: GATE,
            },
        ),
        ("finish", Self::Finish { size: GATE }),
        (
            "hazard",
            Self::Hazard {
                size: Vec3::new(4.0, 0.5, 4.0),
            },
        ),
        (
            "light",
            Self::Light {
                color: [0xff, 0xd9, 0xa8],
                lumens: 200_000.0,
                range: 12.0,
            },
        ),
        ("threat", Self::Threat),
        (
            "hint",
            Self::Hint {
                size: Vec3::splat(4.0),
            },
        ),
        ("sign", Self::Sign),
    ];

    /// A [`Marker::Checkpoint`].
    pub const fn checkpoint(order: u32, size: Vec3) -> Self {
        Self::Checkpoint { order, size }
    }

    /// A [`Marker::Light`].
    pub const fn light(color: [u8; 3], lumens: f32, range: f32) -> Self {
        Self::Light {
            color,
            lumens,
            range,
        }
    }

    /// Its kind's name in files.
    pub fn name(&self) -> &'static str {
        super::name_of_variant(&Self::KINDS, self)
    }

    /// The size of its box, if it has one.
    pub fn size(mut self) -> Option<Vec3> {
        self.size_mut().copied()
    }

    /// The same, to change.
    #[doc(hidden)]
    pub fn size_mut(&mut self) -> Option<&mut Vec3> {
        match self {
            Self::Checkpoint { size, .. }
            | Self::Finish { size }
            | Self::Hazard { size }
            | Self::Hint { size } => Some(size),
            Self::Start | Self::Sign | Self::Threat | Self::Light { .. } => None,
        }
    }
}

/// A marker's box in the world.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Volume {
    center: Vec3,
    axes: [Vec3; 3],
    half: Vec3,
}

impl Volume {
    /// The box of a marker that has this transform and size.
    pub fn new(transform: Affine3A, size: Vec3) -> Self {
        let sides = Vec3::AXES.map(|axis| transform.transform_vector3(axis * size));
        Self {
            center: transform.transform_point3(Vec3::Y * size / 2.0),
            axes: sides.map(Vec3::normalize_or_zero),
            half: Vec3::from(sides.map(Vec3::length)) / 2.0,
        }
    }

    /// Its middle.
    pub fn center(&self) -> Vec3 {
        self.center
    }

    /// The lowest and the highest corner of an upright box around it.
    pub fn extremes(&self) -> [Vec3; 2] {
        let half: Vec3 = (0..3)
            .map(|axis| self.axes[axis].abs() * self.half[axis])
            .sum();
        [self.center - half, self.center + half]
    }

    /// Whether a body touches the box while its feet go from one place to another, however quickly.
    pub fn is_touched(&self, [from, to]: [Vec3; 2], body: &Body, crouched: bool) -> bool {
        let (radius, height) = (body.radius, body.height_when(crouched));
        let gap = |point: Vec3| {
            let local = Vec3::from(self.axes.map(|axis| axis.dot(point - self.center)));
            (local.abs() - self.half).max(Vec3::ZERO).length()
        };
        let along = |from: Vec3, to: Vec3| {
            let steps = (from.distance(to) / (radius / 2.0)).ceil().max(1.0) as u32;
            (0..=steps).map(move |step| from.lerp(to, step as f32 / steps as f32))
        };
        let axis = |feet: Vec3| along(feet + Vec3::Y * radius, feet + Vec3::Y * (height - radius));
        gap(to) <= height + from.distance(to)
            && along(from, to)
                .flat_map(axis)
                .any(|point| gap(point) < radius)
    }
}
