//! Where play begins in a level that doesn't say, and the floor that is nearest to a point.

use std::sync::Arc;

use parapet_runtime::glam::Vec3;
use parapet_runtime::level::{Level, Object};
use parapet_runtime::movement::{default_start, nearest_floor};
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;

use crate::scene::{Scene, YAWS};

/// The same shapes as imports, without the faces that look down.
fn without_bottoms(level: &Level) -> Level {
    let mut opened = Level::default();
    for object in level.objects.values() {
        let mut model = (**object.model()).clone();
        for part in &mut Arc::make_mut(model.nodes[0].mesh.as_mut().unwrap()).primitives {
            let is_raised = |corner: &u32| part.positions[*corner as usize].y > 0.0;
            part.triangles
                .retain(|corners| corners.iter().any(is_raised));
        }
        let mut import = Object::import("art.glb", Arc::new(model));
        import.placement = object.placement;
        opened.add(import);
    }
    opened
}

#[test]
fn the_automatic_start_is_not_sealed_in_a_building_that_has_no_bottom_face() {
    let ground = Scene::default().solid([-12.0, -1.0, -12.0], [12.0, 0.0, 12.0]);
    let scene = ground.solid([-7.0, 0.0, -7.0], [7.0, 6.0, 7.0]);
    let profile = Profile::default();
    let level = without_bottoms(&scene.level());
    let start = default_start(&level, &profile, &World::new(&level, &profile)).unwrap();
    let feet = start.position;
    assert!(
        feet.x.abs().max(feet.z.abs()) > 7.0 && feet.y < 0.1,
        "{feet}"
    );
}

#[test]
fn the_automatic_start_is_under_a_bare_roof_however_large_that_is() {
    let profile = Profile::default();
    let ground = Scene::default().solid([-8.0, -1.0, -8.0], [8.0, 0.0, 8.0]);
    let level = ground.solid([-12.0, 5.0, -12.0], [12.0, 5.5, 12.0]).level();
    let start = default_start(&level, &profile, &World::new(&level, &profile)).unwrap();
    assert!(start.position.y < 0.1, "{}", start.position);
}

#[test]
fn the_nearest_floor_to_a_point_in_a_wall_is_beside_it_and_not_on_top() {
    let profile = Profile::default();
    for yaw in YAWS {
        let scene = Scene::floor().solid([-4.0, 0.0, -0.5], [4.0, 1.5, 0.5]);
        let world = World::new(&scene.turned(yaw).level(), &profile);
        let feet = nearest_floor(Vec3::ZERO, &profile, &world).unwrap();
        assert!(
            feet.y.abs() < 1e-3 && (0.85..1.3).contains(&feet.length()),
            "{feet}"
        );
    }
}
