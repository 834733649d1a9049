use std::sync::Arc;

use bevy::prelude::{Rect, Transform, Vec2, Vec3};
use parapet_runtime::level::{Level, Mesh, Model, Node, Object, Primitive};
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;

use super::{Magnet, SnappedPoint, SnappedTo};
use crate::viewport::ViewCamera;

const GRID: f32 = 0.25;
/// A floor, and on it a box that is off the grid.
const YARD: &str = "block = [
    { size = [40, 1, 40], at = [0, -1, 0] },
    { size = [2, 2, 2], at = [0.13, 0, 0.07] },
]";

fn magnet_in(level: &Level) -> Magnet {
    Magnet {
        world: World::new(level, &Profile::default()),
        ..Magnet::default()
    }
}

fn yard() -> Magnet {
    magnet_in(&Level::from_toml("", YARD).unwrap())
}

fn camera() -> ViewCamera {
    ViewCamera {
        eye: Transform::from_xyz(4.0, 5.0, 7.0).looking_at(Vec3::Y, Vec3::Y),
        field_of_view: 1.0,
        rect: Rect::new(0.0, 0.0, 1000.0, 700.0),
        orthographic_height: None,
        ceiling: None,
        storey: None,
        is_cutaway: false,
    }
}

/// With the mouse a few points beside where a point is seen.
fn snap_near(magnet: &Magnet, point: Vec3) -> SnappedPoint {
    let pixel = camera().project(point).unwrap() + Vec2::new(3.0, -2.0);
    magnet.snap(&camera(), pixel, GRID, |_| true).unwrap()
}

#[track_caller]
fn assert_at(snapped: SnappedPoint, expected: Vec3) {
    assert!(snapped.position.abs_diff_eq(expected, 1e-5), "{snapped:?}");
}

#[test]
fn a_vertex_wins_over_an_edge_and_an_edge_over_a_face() {
    let magnet = yard();
    for corner in [Vec3::new(1.13, 2.0, 1.07), Vec3::new(1.13, 0.0, -0.93)] {
        let snapped = snap_near(&magnet, corner);
        assert_eq!(snapped.to, SnappedTo::Vertex);
        assert_at(snapped, corner);
    }

    let on_edge = snap_near(&magnet, Vec3::new(0.2, 2.0, 1.07));
    assert!(matches!(on_edge.to, SnappedTo::Edge(_)));
    assert_at(on_edge, Vec3::new(0.25, 2.0, 1.07));

    // Both diagonals of the face pass through here.
    let on_face = snap_near(&magnet, Vec3::new(0.13, 1.0, 1.07));
    assert_eq!(on_face.to, SnappedTo::Face);
    assert_at(on_face, Vec3::new(0.25, 1.0, 1.07));
}

#[test]
fn what_is_hidden_or_left_out_does_not_attract() {
    let magnet = yard();
    let far_foot = Vec3::new(-0.87, 0.0, -0.93);
    assert_eq!(snap_near(&magnet, far_foot).to, SnappedTo::Face);

    let pixel = camera().project(Vec3::new(1.13, 2.0, 1.07)).unwrap();
    let on_floor = magnet.snap(&camera(), pixel, GRID, |node| node.object.number() == 1);
    assert_eq!(on_floor.unwrap().to, SnappedTo::Face);
    assert!(on_floor.unwrap().position.y.abs() < 1e-5);
}

#[test]
fn a_vertex_that_collision_simplifies_away_is_still_snapped_to() {
    const SIDE: u32 = 40;
    const CELL: f32 = 0.05;
    let stud = Vec3::new(1.0, 0.004, 1.0);
    let mut primitive = Primitive::default();
    for z in 0..=SIDE {
        for x in 0..=SIDE {
            let here = primitive.positions.len() as u32;
            let flat = Vec3::new(x as f32, 0.0, z as f32) * CELL;
            let is_stud = x == SIDE / 2 && z == SIDE / 2;
            primitive.positions.push(if is_stud { stud } else { flat });
            if x < SIDE && z < SIDE {
                let beyond = here + SIDE + 1;
                primitive.triangles.push([here, beyond, here + 1]);
                primitive.triangles.push([here + 1, beyond, beyond + 1]);
            }
        }
    }
    let mut mesh = Mesh::default();
    mesh.primitives.push(primitive);
    let mut node = Node::default();
    node.mesh = Some(Arc::new(mesh));
    let mut model = Model::default();
    model.nodes.push(node);
    let mut level = Level::default();
    level.add(Object::new("Sheet", Arc::new(model)));

    let magnet = magnet_in(&level);
    let collided = magnet.world.ray(stud + Vec3::Y, Vec3::NEG_Y, 2.0).unwrap();
    assert!(collided.point.y < stud.y * 0.9, "{collided:?}");
    let pixel = camera().project(stud).unwrap();
    let snapped = magnet.snap(&camera(), pixel, GRID, |_| true).unwrap();
    assert_eq!(snapped.position, stud);
}
