//! Generated levels: a city of any size, and long plain walls.

use glam::{Vec2, Vec3};
use parapet_runtime::level::{Block, Level, Marker, Object, Shape};

/// The side of one block of the city, with its street, in metres.
const PITCH: f32 = 36.0;
/// Where the start is within the first block.
const START: Vec3 = Vec3::new(0.0, 0.0, 12.0);

fn piece(shape: Shape, size: [f32; 3]) -> Object {
    Object::block(shape.name(), Block::new(shape, size.into()))
}

fn put(level: &mut Level, piece: &Object, at: Vec3, yaw: f32) {
    let mut object = piece.clone();
    (object.placement.at, object.placement.turn.y) = (at, yaw);
    level.add(object);
}

/// A square of blocks, each a house of three storeys with a colonnade and clutter. Each is different, from shared pieces.
pub fn city(blocks: u32) -> Level {
    let (ground, slab) = (
        piece(Shape::Box, [PITCH, 1.0, PITCH]),
        piece(Shape::Box, [16.0, 0.25, 16.0]),
    );
    let window = piece(Shape::Window(Vec2::new(1.6, 1.15), 1.15), [4.0, 3.0, 0.4]);
    let (door, column) = (
        piece(Shape::Doorway(Vec2::new(1.4, 2.3)), [4.0, 3.0, 0.4]),
        piece(Shape::Cylinder, [0.8, 3.0, 0.8]),
    );
    let clutter = [
        piece(Shape::Box, [1.15; 3]),
        piece(Shape::Cylinder, [0.7, 1.0, 0.7]),
        piece(Shape::CurvedWall(90.0), [4.0, 1.15, 0.3]),
        piece(Shape::Stairs, [2.0, 2.0, 3.0]),
    ];
    let (mut level, side) = (Level::default(), (blocks as f32).sqrt().ceil() as u32);
    put(
        &mut level,
        &Object::marker("Start", Marker::Start),
        START,
        0.0,
    );
    for block in 0..blocks {
        let (middle, mut random) = (
            Vec3::new((block % side) as f32, 0.0, (block / side) as f32) * PITCH,
            fastrand::Rng::with_seed(block.into()),
        );
        put(&mut level, &ground, middle - Vec3::Y, 0.0);
        (0..3).for_each(|storey| {
            put(
                &mut level,
                &slab,
                middle + Vec3::Y * (3.0 + 3.25 * storey as f32),
                0.0,
            )
        });
        for (yaw, bay) in [0.0f32, 90.0, 180.0, 270.0]
            .into_iter()
            .flat_map(|yaw| (0..4).map(move |bay| (yaw, bay)))
        {
            let at = |x: f32, y: f32, z: f32| {
                middle
                    + (glam::Quat::from_rotation_y(yaw.to_radians()) * Vec3::new(x, y, z) * 1e3)
                        .round()
                        / 1e3
            };
            let along = 4.0 * bay as f32 - 6.0;
            for storey in 0..3 {
                let wall = if storey == 0 && random.u8(..4) == 0 {
                    &door
                } else {
                    &window
                };
                put(&mut level, wall, at(along, 3.25 * storey as f32, 7.8), yaw);
            }
            put(&mut level, &column, at(along + 2.0, 0.0, 10.0), 0.0);
            for _ in 0..2 {
                let spot = at(
                    along * 2.0 + random.f32() * 4.0,
                    0.0,
                    11.0 + random.f32() * 5.0,
                );
                put(
                    &mut level,
                    &clutter[random.usize(..clutter.len())],
                    spot,
                    random.f32() * 360.0,
                );
            }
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
    put(
        &mut level,
        &piece(Shape::Box, [length, 3.0, 0.5]),
        Vec3::ZERO,
        30.0,
    );
    level
}

/// A floor with `side` × `side` separate blocks of many sizes, 4 m apart.
pub fn grid_of_blocks(side: u32) -> Level {
    const SPACING: f32 = 4.0;
    let mut level = Level::default();
    let width = (side + 2) as f32 * SPACING;
    put(
        &mut level,
        &piece(Shape::Box, [width, 1.0, width]),
        Vec3::NEG_Y,
        0.0,
    );
    put(
        &mut level,
        &Object::marker("Start", Marker::Start),
        Vec3::ZERO,
        0.0,
    );
    let mut random = fastrand::Rng::with_seed(1);
    for index in 0..side * side {
        let cell =
            Vec2::new((index % side) as f32, (index / side) as f32) - (side - 1) as f32 / 2.0;
        let size = [
            1.0 + 1.5 * random.f32(),
            0.5 + 2.5 * random.f32(),
            1.0 + 1.5 * random.f32(),
        ];
        put(
            &mut level,
            &piece(Shape::Box, size),
            Vec3::new(cell.x, 0.0, cell.y) * SPACING,
            0.0,
        );
    }
    level
}
