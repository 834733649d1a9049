//! A level that is exported as `.glb` and opened again.

use std::path::Path;

use parapet_runtime::glam::Vec3;
use parapet_runtime::level::{Level, Marker, Motion, Object, ParameterValue, Tag, Tags};

/// One triangle in a sheared, mirrored and instanced hierarchy, with a texture and names that
/// conventions would act on.
const KIT: &str = r#"{"asset": {"version": "2.0"},
    "buffers": [{"byteLength": 36,
        "uri": "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
    "images": [{"uri": "data:;base64,iVBORw0KGgo="}], "textures": [{"source": 0}],
    "materials": [{"name": "Stone", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}},
        "emissiveFactor": [1, 0, 0]}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
    "nodes": [{"name": "Shed", "mesh": 0, "children": [1], "extras": {"NoCover": 1},
        "matrix": [1,0,0,0, 1,1,0,0, 0,0,1,0, 5,0,0,1]},
        {"name": "Door", "mesh": 0, "scale": [-1, 2, 1], "extras": {"NoCover": 0}},
        {"name": "Wall", "mesh": 0}, {"name": "UCX_Wall", "mesh": 0},
        {"name": "PlayerStart", "translation": [9, 9, 9]}]}"#;

const LEVEL: &str = r#"wall_run = "opt-in"
    marker = [{ kind = "start", at = [1, 0, 2], yaw = 45 },
        { kind = "checkpoint", order = 3, size = [1, 2, 3], at = [4, 0, 0] },
        { kind = "light", color = '#102030', lumens = 500, range = 4 }]
    block = [{ name = "Wall", size = [4, 2, 1], yaw = 30, face.top.preset = "hazard" },
        { name = "Sign-noimp", size = [1, 1, 1] },
        { size = [1, 1, 1], at = [7, 0, 0], moves = { by = [0, 3, 0], seconds = 2, wait = 1 } },
        { size = [9, 9, 9], hidden = true }]
    import = [{ file = "Art/KIT.gltf", yaw = 90, scale = [1, 2, -1], tags = ["NoClimb"] }]"#;

/// A triangle, rounded so that it compares equal after an export.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Triangle {
    place: [i32; 3],
    normal: [i32; 3],
    tags: Tags,
    motion: String,
}

/// To about a thousandth. The odd factor keeps round numbers from landing halfway between two.
fn rounded(vector: Vec3) -> [i32; 3] {
    (vector * 997.0).round().as_ivec3().to_array()
}

/// In order.
fn triangles(level: &Level) -> Vec<Triangle> {
    let mut all = Vec::new();
    for placed in level.placed_nodes() {
        let transform = placed.transform;
        let handedness = transform.matrix3.determinant().signum();
        for (part, tags) in placed.primitives().iter().zip(placed.primitive_tags()) {
            for corners in &part.triangles {
                let [a, b, c] =
                    corners.map(|index| transform.transform_point3(part.positions[index as usize]));
                all.push(Triangle {
                    place: rounded((a + b + c) * 1.01),
                    normal: rounded((b - a).cross(c - a).normalize() * handedness),
                    tags,
                    motion: format!("{:?}", placed.object.motion),
                });
            }
        }
    }
    all.sort();
    all
}

/// Each marker but the starts, with its place.
fn markers(level: &Level) -> Vec<(Marker, Vec3)> {
    let others = level
        .markers()
        .filter(|(_, marker, _)| *marker != Marker::Start);
    others
        .map(|(_, marker, transform)| (marker, transform.translation.into()))
        .collect()
}

/// Exports a level and opens the export.
fn again(level: &Level, folder: &Path) -> Level {
    let path = folder.join("out.glb");
    std::fs::write(&path, level.to_glb(&path).unwrap()).unwrap();
    let loaded = Level::open(path, 1.0).unwrap();
    assert_eq!(loaded.warnings, []);
    loaded.level
}

#[test]
fn geometry_tags_textures_markers_and_motion_come_back_however_often_it_is_exported() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("art")).unwrap();
    std::fs::write(folder.path().join("art/kit.gltf"), KIT).unwrap();
    let first =
        Level::from_toml(folder.path().join("a.level.toml").to_str().unwrap(), LEVEL).unwrap();
    assert!(
        triangles(&first)
            .iter()
            .any(|triangle| triangle.tags.has(Tag::NoCollision))
    );
    assert!(
        first
            .objects
            .values()
            .any(|object| object.motion != Motion::Fixed)
    );
    let second = again(&first, folder.path());
    for level in [again(&second, folder.path()), second] {
        assert_eq!(triangles(&level), triangles(&first));
        assert_eq!(markers(&level), markers(&first));
        assert!(level.wall_run_opt_in);
        let start = level.start().unwrap();
        assert!(start.position == Vec3::new(1.0, 0.0, 2.0) && (start.yaw - 45.0).abs() < 1e-3);
        let door = level
            .placed_nodes()
            .into_iter()
            .find(|placed| placed.name() == "Door")
            .unwrap();
        let stone = &door.primitives()[0].material;
        assert_eq!(stone.color_texture.as_ref().unwrap().image.bytes.len(), 8);
        assert_eq!(stone.emissive, [1.0, 0.0, 0.0]);
    }
}

#[test]
fn an_empty_level_is_a_file_that_opens() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(triangles(&again(&Level::default(), folder.path())), []);
}

/// A marker of the same kind, with every parameter changed.
fn changed(mut marker: Marker) -> Marker {
    for (parameter, value) in marker.parameters() {
        let most = *parameter.range.end();
        match value {
            ParameterValue::Number(number) => *number = most,
            ParameterValue::Whole(whole) => *whole = most as u32,
            ParameterValue::Pair(pair) => *pair = [most / 2.0, most].into(),
            ParameterValue::Vector(vector) => *vector = Vec3::new(1.0, 2.0, 7.0),
            ParameterValue::Switch(is_on) => *is_on = !*is_on,
            ParameterValue::Color(color) => *color = [1, 2, 3],
        }
    }
    marker
}

fn named_markers(level: &Level) -> Vec<(&str, Marker)> {
    let markers = level.markers();
    markers
        .map(|(id, marker, _)| (level.objects[&id].name.as_str(), marker))
        .collect()
}

#[test]
fn every_kind_of_marker_comes_back_with_its_parameters_and_its_words() {
    let mut level = Level::default();
    for (name, marker) in Marker::KINDS {
        if !matches!(marker, Marker::Start | Marker::Image { .. }) {
            let words = format!("A {name}:\n{{jump}} \"é\"");
            level.add(Object::marker(words, changed(marker)));
        }
    }
    let exported = again(&level, tempfile::tempdir().unwrap().path());
    assert_eq!(named_markers(&exported), named_markers(&level));
    let saved = Level::from_toml("a", &level.to_toml("a".as_ref()).unwrap()).unwrap();
    assert_eq!(saved, level);
}
