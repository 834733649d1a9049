//! What a jump pad and a zipline look like, as plain boxes.

use bevy::math::Affine3A;
use bevy::prelude::*;

use crate::level::Marker;
use crate::math::flat;

const STEEL: [u8; 3] = [52, 56, 64];
/// A pad's bright plate covers this share of its base, and stands this many metres proud of it.
const PLATE_SHARE: f32 = 0.8;
const PLATE_LIFT: f32 = 0.01;
/// Each arm of the arrow on it is this share of its shorter side long, and this share wide.
const ARROW_ARM: Vec2 = Vec2::new(0.42, 0.1);
/// In metres.
const CABLE_WIDTH: f32 = 0.04;
const CABLE_END: f32 = 0.2;

/// One box of a marker.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Piece {
    /// Places a unit cube in the world.
    pub transform: Transform,
    /// In sRGB.
    pub color: [u8; 3],
}

/// The boxes that show a marker in play. Most kinds have none.
pub fn pieces_of(marker: Marker, transform: Affine3A) -> Vec<Piece> {
    match marker {
        Marker::JumpPad { to, size, .. } => jump_pad(transform, size, to, marker.color()),
        Marker::Zipline { to } => zipline(transform.translation.into(), to, marker.color()),
        _ => Vec::new(),
    }
}

fn jump_pad(transform: Affine3A, size: Vec3, to: Vec3, color: [u8; 3]) -> Vec<Piece> {
    let base = Transform::from_matrix(Mat4::from(
        transform * Affine3A::from_scale(size) * Affine3A::from_translation(Vec3::Y / 2.0),
    ));
    let size = base.scale.abs();
    let plate = base.with_scale((size * PLATE_SHARE).with_y(size.y + 2.0 * PLATE_LIFT));
    let mut pieces = vec![Piece::new(base, STEEL), Piece::new(plate, color)];

    let side = size.x.min(size.z);
    let onward = flat(to - base.translation).normalize_or(Vec3::NEG_Z);
    let tip = base.translation + onward * side * ARROW_ARM.x / 2.0;
    for outward in [onward.cross(Vec3::Y), Vec3::Y.cross(onward)] {
        let along = (outward - onward).normalize();
        let middle = tip + along * side * (ARROW_ARM.x - ARROW_ARM.y) / 2.0;
        let arm = Vec3::new(
            side * ARROW_ARM.y,
            size.y + 4.0 * PLATE_LIFT,
            side * ARROW_ARM.x,
        );
        let place = Transform::from_translation(middle).looking_to(along, Vec3::Y);
        pieces.push(Piece::new(place.with_scale(arm), STEEL));
    }
    pieces
}

fn zipline(from: Vec3, to: Vec3, color: [u8; 3]) -> Vec<Piece> {
    let at = |point: Vec3| Transform::from_translation(point).looking_to(to - from, Vec3::Y);
    let cable = Vec3::new(CABLE_WIDTH, CABLE_WIDTH, from.distance(to).max(CABLE_WIDTH));
    let end = Vec3::splat(CABLE_END);
    vec![
        Piece::new(at(from.midpoint(to)).with_scale(cable), color),
        Piece::new(at(from).with_scale(end), STEEL),
        Piece::new(at(to).with_scale(end), STEEL),
    ]
}

impl Piece {
    fn new(transform: Transform, color: [u8; 3]) -> Self {
        Self { transform, color }
    }
}
