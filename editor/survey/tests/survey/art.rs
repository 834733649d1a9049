//! Generated art of any density, which is what an artist exports and a blockout is not. The
//! benchmark uses it too.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::{Vec2, Vec3};
use parapet_runtime::level::{Block, Level, Marker, Mesh, Model, Node, Object, Primitive, Shape};

/// A sheet of about so many triangles. `point` maps the unit square onto it, and it faces the side
/// from which that square is not mirrored.
fn sheet(triangles: usize, aspect: f32, mut point: impl FnMut(Vec2) -> Vec3) -> Object {
    let rows = (triangles as f32 / 2.0 / aspect).sqrt().round() as u32;
    let columns = (rows as f32 * aspect).round() as u32;
    let mut primitive = Primitive::default();
    for row in 0..=rows {
        for column in 0..=columns {
            primitive.positions.push(point(Vec2::new(
                column as f32 / columns as f32,
                row as f32 / rows as f32,
            )));
            if row < rows && column < columns {
                let here = row * (columns + 1) + column;
                let above = here + columns + 1;
                primitive
                    .triangles
                    .extend([[here, here + 1, above + 1], [here, above + 1, above]]);
            }
        }
    }
    object_of("Art", primitive)
}

/// An object that is one primitive.
pub fn object_of(name: &str, primitive: Primitive) -> Object {
    let mut mesh = Mesh::default();
    mesh.primitives.push(primitive);
    let mut node = Node::default();
    node.mesh = Some(Arc::new(mesh));
    let mut model = Model::default();
    model.nodes.push(node);
    Object::new(name, Arc::new(model))
}

/// A point of the unit sphere. The seam and the poles are exact, so that the shell is closed.
fn on_sphere(place: Vec2) -> Vec3 {
    let longitude = TAU * place.x.fract();
    let latitude = PI * (place.y - 0.5);
    let ring = if place.y == 0.0 || place.y == 1.0 {
        0.0
    } else {
        latitude.cos()
    };
    Vec3::new(
        ring * longitude.sin(),
        latitude.sin(),
        ring * longitude.cos(),
    )
}

/// A closed block with rounded edges, standing on its origin. The higher `squareness`, the tighter
/// they are.
fn rounded(size: Vec3, squareness: f32, triangles: usize) -> Object {
    sheet(triangles, 2.0, |place| {
        let direction = on_sphere(place);
        let length = direction
            .abs()
            .powf(squareness)
            .element_sum()
            .powf(squareness.recip());
        (direction / length + Vec3::Y) * size / 2.0
    })
}

fn put(level: &mut Level, mut object: Object, at: Vec3, yaw: f32) {
    object.placement.at = at;
    object.placement.turn.y = yaw;
    level.add(object);
}

fn slab(size: Vec3) -> Object {
    Object::block("Slab", Block::new(Shape::Box, size))
}

/// A square floor at height 0, with a start near one side.
fn yard(side: f32) -> Level {
    let mut level = Level::default();
    let floor = slab(Vec3::new(side, 0.3, side));
    put(&mut level, floor, Vec3::NEG_Y * 0.3, 0.0);
    let start = Object::marker("Start", Marker::Start);
    put(&mut level, start, Vec3::Z * side / 4.0, 0.0);
    level
}

/// One rounded block of 2.2 × 1.2 × 1 m, around the origin.
pub fn sofa(triangles: usize) -> Level {
    let mut level = yard(12.0);
    let sofa = rounded(Vec3::new(2.2, 1.2, 1.0), 8.0, triangles);
    put(&mut level, sofa, Vec3::ZERO, 0.0);
    level
}

/// A wall of 10 × 3 m that faces +Z, each of whose vertices is up to 1 cm out of its plane.
pub fn noisy_wall(triangles: usize) -> Level {
    let mut level = yard(14.0);
    let mut random = fastrand::Rng::with_seed(1);
    let point = |place: Vec2| {
        Vec3::new(
            10.0 * place.x - 5.0,
            3.0 * place.y,
            0.02 * random.f32() - 0.01,
        )
    };
    level.add(sheet(triangles, 10.0 / 3.0, point));
    level
}

/// A yard with a wall of half cover at the origin, under an untagged sphere with this radius.
pub fn sky_dome(radius: f32) -> Level {
    let mut level = yard(20.0);
    put(&mut level, slab(Vec3::new(3.0, 1.2, 0.5)), Vec3::ZERO, 0.0);
    level.add(sheet(1000, 2.0, |place| on_sphere(place) * radius));
    level
}

/// A room of 12 m with sofas, cupboards, tables and vases, which share about so many triangles.
pub fn furnished_flat(triangles: usize) -> Level {
    const PIECES: usize = 16;
    let mut level = yard(12.0);
    for yaw in [0.0f32, 90.0, 180.0, 270.0] {
        let at = glam::Quat::from_rotation_y(yaw.to_radians()) * Vec3::Z * 5.9;
        put(&mut level, slab(Vec3::new(12.0, 2.8, 0.2)), at, yaw);
    }
    let mut random = fastrand::Rng::with_seed(1);
    let each = triangles / PIECES;
    for index in 0..PIECES {
        let at = Vec3::new(
            (index % 4) as f32 * 2.8 - 4.2,
            0.0,
            (index / 4) as f32 * 2.8 - 4.2,
        );
        let yaw = 360.0 * random.f32();
        match random.u8(..3) {
            0 => {
                let sofa = rounded(Vec3::new(1.9, 1.0, 0.8), 6.0, each);
                put(&mut level, sofa, at, yaw);
            }
            1 => {
                let cupboard = rounded(Vec3::new(1.2, 2.0, 0.6), 20.0, each);
                put(&mut level, cupboard, at, yaw);
            }
            _ => {
                let leg = rounded(Vec3::new(0.2, 0.7, 0.2), 4.0, each / 4);
                let table_top = rounded(Vec3::new(1.2, 0.06, 0.8), 10.0, each / 2);
                let vase = rounded(Vec3::new(0.2, 0.35, 0.2), 2.0, each / 4);
                put(&mut level, leg, at, yaw);
                put(&mut level, table_top, at + Vec3::Y * 0.7, yaw);
                put(&mut level, vase, at + Vec3::Y * 0.76, yaw);
            }
        }
    }
    level
}
