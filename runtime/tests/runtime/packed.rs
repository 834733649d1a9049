//! Files that other programs have compressed.

use parapet_runtime::glam::Vec3;
use parapet_runtime::level::{Level, Loaded};
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;
use serde_json::{Value, json};

fn packed_file(name: &str) -> String {
    format!("{}/tests/packed/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn world(name: &str) -> World {
    let loaded = Level::open(packed_file(name), 1.0).unwrap();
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

/// A packed file with a change to its JSON.
fn changed(name: &str, change: impl FnOnce(&mut Value)) -> Loaded {
    let bytes = std::fs::read(packed_file(name)).unwrap();
    let mut glb = gltf::Glb::from_slice(&bytes).unwrap();
    let mut json: Value = serde_json::from_slice(&glb.json).unwrap();
    change(&mut json);
    glb.json = json.to_string().into_bytes().into();
    let file = tempfile::Builder::new().suffix(".glb").tempfile().unwrap();
    std::fs::write(&file, glb.to_vec().unwrap()).unwrap();
    Level::open(file.path(), 1.0).unwrap()
}

#[test]
fn a_packed_file_may_have_whatever_a_plain_one_may() {
    for name in ["draco.glb", "meshopt.glb"] {
        let loaded = changed(name, |json| {
            json["extensionsUsed"]
                .as_array_mut()
                .unwrap()
                .push("ACME_survey".into());
            json["nodes"][0]["extensions"]["ACME_survey"] = json!({"station": 7});
            let without_a_view = json!({"componentType": 5126, "count": 3, "type": "VEC3"});
            let mut sparse = without_a_view.clone();
            sparse["sparse"] = json!({
                "count": 1,
                "indices": {"bufferView": 0, "componentType": 5121},
                "values": {"bufferView": 0},
            });
            json["accessors"]
                .as_array_mut()
                .unwrap()
                .extend([without_a_view, sparse]);
        });
        let area = World::new(&loaded.level, &Profile::default())
            .measure()
            .area;
        assert_eq!(area, world(name).measure().area, "{name}");
    }
}
