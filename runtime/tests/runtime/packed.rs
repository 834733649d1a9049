//! Files that other programs have compressed.

use parapet_runtime::glam::Vec3;
use parapet_runtime::level::Level;
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;

fn world(name: &str) -> World {
    let loaded = Level::open(
        format!("{}/tests/packed/{name}", env!("CARGO_MANIFEST_DIR")),
        1.0,
    )
    .unwrap();
    assert!(loaded.warnings.is_empty(), "{:?}", loaded.warnings);
    World::new(&loaded.level, &Profile::default())
}

#[test]
fn draco_and_meshopt_files_have_the_geometry_of_their_source() {
    let area = world("source.level.toml").measure().area;
    for name in ["draco.glb", "meshopt.glb"] {
        let packed = world(name);
        assert!((packed.measure().area / area - 1.0).abs() < 1e-3, "{name}");
        let top = packed
            .ray(Vec3::new(1.0, 5.0, -2.0), Vec3::NEG_Y, 9.0)
            .unwrap();
        assert!(
            (top.point.y - 1.1).abs() < 2e-3 && top.normal.y > 0.99,
            "{name}"
        );
    }
}
