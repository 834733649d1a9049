//! Generated levels: a city of any size, and long plain walls.

use fastrand::Rng;
use glam::{Quat, Vec2, Vec3};
use parapet_runtime::level::{Block, Level, Marker, Object, Shape};

/// The side of one block of the city, with its street, in metres.
const PITCH: f32 = 36.0;
/// Where the start is within the first block.
const START: Vec3 = Vec3::new(0.0, 0.0, 12.0);
const STOREYS: u32 = 3;
/// From floor to floor, in metres.
const STOREY_HEIGHT: f32 = 3.25;

fn piece(shape: Shape, size: [f32; 3]) -> Object {
    Object::block(shape.name(), Block::new(shape, size.into()))
}

fn put(level: &mut Level, piece: &Object, at: Vec3, yaw: f32) {
    let mut object = piece.clone();
    object.placement.at = at;
    object.placement.turn.y = yaw;
    level.add(object);
}

fn put_start(level: &mut Level, at: Vec3) {
    put(level, &Object::marker("Start", Marker::Start), at, 0.0);
}

/// The pieces that all blocks of the city share.
struct Kit {
    ground: Object,
    slab: Object,
    window: Object,
    door: Object,
    column: Object,
    clutter: [Object; 4],
}

impl Kit {
    fn new() -> Self {
        Self {
            ground: piece(Shape::Box, [PITCH, 1.0, PITCH]),
            slab: piece(Shape::Box, [16.0, 0.25, 16.0]),
            window: piece(Shape::Window(Vec2::new(1.6, 1.15), 1.15), [4.0, 3.0, 0.4]),
            door: piece(Shape::Doorway(Vec2::new(1.4, 2.3)), [4.0, 3.0, 0.4]),
            column: piece(Shape::Cylinder, [0.8, 3.0, 0.8]),
            clutter: [
                piece(Shape::Box, [1.15; 3]),
                piece(Shape::Cylinder, [0.7, 1.0, 0.7]),
                piece(Shape::CurvedWall(90.0), [4.0, 1.15, 0.3]),
                piece(Shape::Stairs, [2.0, 2.0, 3.0]),
            ],
        }
    }

    /// Adds one side of a house, with the colonnade and the clutter in front of it.
    fn put_front(&self, level: &mut Level, middle: Vec3, yaw: f32, random: &mut Rng) {
        let rotation = Quat::from_rotation_y(yaw.to_radians());
        // To the millimetre, so that pieces meet exactly, as a designer's do.
        let at = |x, y, z| middle + (rotation * Vec3::new(x, y, z) * 1e3).round() / 1e3;
        for bay in 0..4 {
            let along = 4.0 * bay as f32 - 6.0;
            for storey in 0..STOREYS {
                let is_door = storey == 0 && random.u8(..4) == 0;
                let wall = if is_door { &self.door } else { &self.window };
                put(
                    level,
                    wall,
                    at(along, STOREY_HEIGHT * storey as f32, 7.8),
                    yaw,
                );
            }
            put(level, &self.column, at(along + 2.0, 0.0, 10.0), 0.0);
            for _ in 0..2 {
                let x = along * 2.0 + random.f32() * 4.0;
                let z = 11.0 + random.f32() * 5.0;
                let clutter = &self.clutter[random.usize(..self.clutter.len())];
                put(level, clutter, at(x, 0.0, z), random.f32() * 360.0);
            }
        }
    }
}

/// A square of blocks, each a house of three storeys with a colonnade and clutter. Each is
/// different, from shared pieces.
pub fn city(blocks: u32) -> Level {
    let kit = Kit::new();
    let side = (blocks as f32).sqrt().ceil() as u32;
    let mut level = Level::default();
    put_start(&mut level, START);
    for block in 0..blocks {
        let middle = Vec3::new((block % side) as f32, 0.0, (block / side) as f32) * PITCH;
        put(&mut level, &kit.ground, middle - Vec3::Y, 0.0);
        for storey in 0..STOREYS {
            let ceiling = 3.0 + STOREY_HEIGHT * storey as f32;
            put(&mut level, &kit.slab, middle + Vec3::Y * ceiling, 0.0);
        }
        let mut random = Rng::with_seed(block.into());
        for yaw in [0.0, 90.0, 180.0, 270.0] {
            kit.put_front(&mut level, middle, yaw, &mut random);
        }
    }
    level
}

/// One wall of this length, on a square ground of that side.
pub fn wall(length: f32, ground: f32) -> Level {
    let mut level = Level::default();
    let mut floor = piece(Shape::Box, [ground, 0.01, ground]);
    // A sheet, as terrain is, with no sides of its own to tint.
    floor.placement.scale.y = 1e-6;
    put(&mut level, &floor, Vec3::ZERO, 0.0);
    let wall = piece(Shape::Box, [length, 3.0, 0.5]);
    put(&mut level, &wall, Vec3::ZERO, 30.0);
    level
}

/// A floor with `side` × `side` separate blocks of many sizes, 4 m apart.
pub fn grid_of_blocks(side: u32) -> Level {
    const SPACING: f32 = 4.0;
    let mut level = Level::default();
    let width = (side + 2) as f32 * SPACING;
    let floor = piece(Shape::Box, [width, 1.0, width]);
    put(&mut level, &floor, Vec3::NEG_Y, 0.0);
    put_start(&mut level, Vec3::ZERO);
    let mut random = Rng::with_seed(1);
    let middle = (side - 1) as f32 / 2.0;
    for index in 0..side * side {
        let cell = Vec2::new((index % side) as f32, (index / side) as f32) - middle;
        let at = Vec3::new(cell.x, 0.0, cell.y) * SPACING;
        let size = [
            1.0 + 1.5 * random.f32(),
            0.5 + 2.5 * random.f32(),
            1.0 + 1.5 * random.f32(),
        ];
        put(&mut level, &piece(Shape::Box, size), at, 0.0);
    }
    level
}
