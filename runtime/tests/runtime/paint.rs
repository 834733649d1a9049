//! Materials and sketches: their keys, their pictures, and what an export makes of them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parapet_runtime::glam::{Vec2, Vec3};
use parapet_runtime::level::{Block, Level, Loaded, Object, Paint, PaintSource, Primitive, Shape};
use serde_json::Value;
use tempfile::TempDir;

const ROOMS: &str = "version = 2
    [[block]]
    name = 'Hall'
    size = [8, 3, 6]
    walls = 0.25
    HALL
    [[block]]
    name = 'Closet'
    size = [3, 3, 3]
    at = [5.75, 0, 0]
    walls = 0.25
    CLOSET
    [[block]]
    name = 'Door'
    size = [1, 2, 1]
    at = [4, 0, 0]
    cut = true
    DOOR";

/// A folder with `art/wide.png`, which is twice as wide as it is high.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        std::fs::create_dir(folder.path("art")).unwrap();
        std::fs::write(folder.path("art/wide.png"), png(4, 2)).unwrap();
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn level_path(&self) -> PathBuf {
        self.path("a.level.toml")
    }

    fn load(&self, text: &str) -> Loaded {
        Level::read(self.level_path().to_str().unwrap(), text).unwrap()
    }

    fn level(&self, text: &str) -> Level {
        let loaded = self.load(text);
        assert_eq!(loaded.warnings, []);
        loaded.level
    }

    fn exported(&self, level: &Level) -> Level {
        let path = self.path("out.glb");
        std::fs::write(&path, level.to_glb(&path).unwrap()).unwrap();
        Level::open(path, 1.0).unwrap().level
    }
}

pub fn png(width: u32, height: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    let encoder = png::Encoder::new(&mut bytes, width, height);
    let mut writer = encoder.write_header().unwrap();
    let pixels = vec![128; (width * height) as usize];
    writer.write_image_data(&pixels).unwrap();
    writer.finish().unwrap();
    bytes
}

fn block(keys: &str) -> String {
    format!("version = 2\n[[block]]\nname = 'Wall'\nsize = [4, 3, 1]\n{keys}\n")
}

fn rooms(hall: &str, closet: &str, door: &str) -> String {
    let text = ROOMS.replace("HALL", hall).replace("CLOSET", closet);
    text.replace("DOOR", door)
}

fn first(level: &Level) -> &Object {
    level.objects.values().next().unwrap()
}

fn json_of(level: &Level) -> Value {
    let bytes = level.to_glb(Path::new("a.glb")).unwrap();
    let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
    serde_json::from_slice(&bytes[20..20 + length]).unwrap()
}

fn names(list: &Value) -> Vec<&str> {
    let items = list.as_array().unwrap().iter();
    items.map(|item| item["name"].as_str().unwrap()).collect()
}

/// The corners of each triangle in the world, with their texture coordinates.
fn mapped_triangles(level: &Level) -> Vec<[(Vec3, Vec2); 3]> {
    let mut triangles = Vec::new();
    for placed in level.placed_nodes() {
        for part in placed.primitives() {
            for corners in &part.triangles {
                triangles.push(corners.map(|index| {
                    let position = part.positions[index as usize];
                    let uv = part.uvs[0][index as usize];
                    (placed.transform.transform_point3(position), uv)
                }));
            }
        }
    }
    triangles
}

#[test]
fn a_face_inherits_what_it_leaves_out_and_all_is_saved_relative_to_the_level() {
    let folder = Folder::new();
    let level = folder.level(&block(
        r"material = 'Art\WIDE.png'
        material_size = 3
        face.top.material = 'Brick'
        face.left = { material = 'tiles', material_size = 2 }
        face.back.material_size = 0.5",
    ));
    let paint = |face| {
        let paint = first(&level).paint(face)?;
        Some((paint.source.clone(), paint.size))
    };
    let file = PaintSource::File(folder.path("art/wide.png"));
    let built_in = PaintSource::BuiltIn;
    assert_eq!(paint(None), Some((file.clone(), 3.0)));
    assert_eq!(paint(Some("top")), Some((built_in("brick"), 3.0)));
    assert_eq!(paint(Some("left")), Some((built_in("tiles"), 2.0)));
    assert_eq!(paint(Some("back")), Some((file, 0.5)));
    assert_eq!(paint(Some("front")), None);

    let elsewhere = folder.path("levels/b.level.toml");
    std::fs::create_dir(folder.path("levels")).unwrap();
    let saved = level.to_toml(&elsewhere).unwrap();
    assert!(saved.contains("material = \"../art/wide.png\""), "{saved}");
    let reopened = Level::from_toml(elsewhere.to_str().unwrap(), &saved);
    assert_eq!(reopened.unwrap(), level);
}

#[test]
fn any_change_of_paint_keeps_the_comments_of_a_hand_written_file() {
    let folder = Folder::new();
    let written = [
        "",
        "material = 'brick'",
        "material_size = 4\nface.top.material = 'tiles'",
        "Material = 'brick'\nmaterial-size = 2\nface.top.material_size = 2.0",
        "material = 'brick'\nmaterial_size = 4\n[block.face.Top]\nmaterial = 'art/wide.png'",
        "material = 'brick'\nface = { top = { material_size = 4, tags = ['NoClimb'] } }",
    ];
    let mut paints = vec![None, Paint::open(folder.path("art/wide.png")).ok()];
    for size in [0.3, 2.0, 4.0] {
        paints.push(Paint::built_in("brick").map(|paint| paint.with_size(size)));
    }
    for keys in written {
        let text = block(&format!("# Kept.\nyaw = 10\n{keys}"));
        for (own, top) in paints
            .iter()
            .flat_map(|a| paints.iter().map(move |b| (a, b)))
        {
            let mut level = folder.level(&text);
            let object = level.objects.values_mut().next().unwrap();
            object.set_paint(None, own.clone());
            object.set_paint(Some("top"), top.clone());
            let saved = level.to_toml_over(&text, &folder.level_path()).unwrap();
            assert!(saved.contains("# Kept."), "{text}\nbecame\n{saved}");
            assert!(folder.level(&saved) == level, "{saved}");
        }
    }
}

#[test]
fn a_picture_is_read_once_and_exported_once() {
    let folder = Folder::new();
    let mut level = folder.level(&rooms(
        "material = 'art/wide.png'",
        "face.top.material = 'art/../art/wide.png'",
        "",
    ));
    let paints: Vec<&Paint> = level.objects.values().flat_map(Object::paints).collect();
    assert!(Arc::ptr_eq(paints[0].material(), paints[1].material()));

    let mut pasted = Object::block("Pasted", Block::new(Shape::Box, Vec3::ONE));
    pasted.set_paint(None, Paint::open(folder.path("art/wide.png")).ok());
    level.add(pasted);
    assert_eq!(names(&json_of(&level)["images"]), ["wide.png"]);
}

#[test]
fn a_picture_that_cannot_be_read_is_named_kept_and_refused_in_an_export() {
    let folder = Folder::new();
    let whole = png(64, 64);
    std::fs::write(folder.path("short.png"), &whole[..whole.len() - 20]).unwrap();
    std::fs::write(folder.path("text.png"), "no picture").unwrap();
    let cases = [
        ("gone.png", "gone.png"),
        ("short.png", "cut short"),
        ("text.png", "not a PNG"),
        ("brik", "the nearest is `brick`"),
        ("./brick", "brick"),
    ];
    for (name, cause) in cases {
        let Loaded {
            level, warnings, ..
        } = folder.load(&block(&format!("face.top.material = '{name}'")));
        let warning = warnings[0].to_string();
        assert!(warning.contains("line 5: \"Wall\""), "{warning}");
        assert!(warning.contains(cause), "{warning}");
        assert!(first(&level).paint(Some("top")).unwrap().is_missing());
        let saved = level.to_toml(&folder.level_path()).unwrap();
        assert!(saved.contains(&format!("material = \"{name}\"")), "{saved}");
        let refusal = level.to_glb(Path::new("a.glb")).unwrap_err();
        assert!(refusal.cause.starts_with("\"Wall\" needs"), "{refusal}");
    }
}

#[test]
fn bad_material_keys_are_refused_or_remarked_on_at_their_line() {
    for keys in ["material = 3", "material = ''", "material_size = 0"] {
        let refusal = Level::read("a", &block(keys)).unwrap_err().to_string();
        assert!(refusal.contains("line 5"), "{refusal}");
    }
    let idle = Level::read("a", &block("material_size = 1")).unwrap();
    assert!(idle.warnings[0].cause.contains("with no `material`"));
}

#[test]
fn paint_and_sketches_leave_the_fingerprint_alone() {
    let folder = Folder::new();
    let plain = folder.level(&rooms("", "", ""));
    let painted = folder.level(&rooms(
        "material = 'brick'\nface.bottom.material = 'tiles'",
        "face.left.material = 'plaster'",
        "material = 'planks'\n[[marker]]\nkind = 'image'\nfile = 'art/wide.png'",
    ));
    assert_eq!(painted.fingerprint(), plain.fingerprint());
    let painted_box = folder.level(&block("face.top.material = 'brick'"));
    assert_eq!(
        painted_box.fingerprint(),
        folder.level(&block("")).fingerprint()
    );
}

#[test]
fn texture_coordinates_come_from_the_world_however_a_block_is_placed() {
    let folder = Folder::new();
    let cases = [
        ("", Vec2::splat(Paint::DEFAULT_SIZE)),
        ("material = 'brick'\nmaterial_size = 3", Vec2::splat(3.0)),
        ("material = 'art/wide.png'", Vec2::new(2.0, 1.0)),
    ];
    for (keys, repeat) in cases {
        for place in ["at = [7, 1, -3]", "yaw = 90\nscale = [-2, 1, 3]"] {
            let level = folder.exported(&folder.level(&block(&format!("{keys}\n{place}"))));
            let mut checked = 0;
            for corners in mapped_triangles(&level) {
                let nearest = corners.map(|(point, _)| point.z);
                let is_along_x = nearest.iter().all(|z| (z - nearest[0]).abs() < 1e-4);
                for (point, uv) in corners.into_iter().filter(|_| is_along_x) {
                    let metres = uv * repeat;
                    assert!((metres.x.abs() - point.x.abs()).abs() < 1e-4, "{keys}");
                    assert!((metres.y + point.y).abs() < 1e-4, "{keys}");
                    checked += 1;
                }
            }
            assert_eq!(checked, 12);
        }
    }
}

#[test]
fn an_exported_block_is_flat_shaded_except_where_it_is_round() {
    let folder = Folder::new();
    let exported = |keys: &str| -> Primitive {
        let level = folder.exported(&folder.level(&format!("[[block]]\n{keys}")));
        let nodes = level.placed_nodes();
        nodes.last().unwrap().primitives()[0].clone()
    };
    let cube = exported("size = [2, 2, 2]");
    assert_eq!(cube.normals.len(), 24);
    for (position, normal) in cube.positions.iter().zip(&cube.normals) {
        assert_eq!(normal.abs().max_element(), 1.0);
        assert_eq!(normal.dot(*position - Vec3::Y), 1.0);
    }
    let cylinder = exported("size = [2, 2, 2]\nshape = 'cylinder'");
    for (position, normal) in cylinder.positions.iter().zip(&cylinder.normals) {
        let is_radial = normal.abs_diff_eq(position.with_y(0.0), 1e-4);
        assert!(is_radial || normal.y.abs() == 1.0, "{normal} at {position}");
    }
}

#[test]
fn an_export_has_named_materials_and_groups_and_no_cuts_or_sketches() {
    let level = Folder::new().level(&rooms(
        "material = 'brick'\nface.top.preset = 'no-wall-run'\ngroup = 'House'",
        "group = ['House', 'Wing']\nface.top.preset = 'hazard'",
        "group = 'Cuts'\n[[marker]]\nkind = 'image'\nfile = 'art/wide.png'",
    ));
    let json = json_of(&level);
    assert_eq!(names(&json["nodes"]), ["House", "Hall", "Wing", "Closet"]);
    assert_eq!(json["nodes"][2]["children"], serde_json::json!([3]));
    assert_eq!(json["nodes"][0]["children"], serde_json::json!([1, 2]));
    assert_eq!(names(&json["images"]), ["brick.png"]);
    let mut materials = names(&json["materials"]);
    materials.sort_unstable();
    materials.dedup();
    assert_eq!(materials, ["Plain", "brick", "hazard"]);
}

#[test]
fn a_sketch_takes_its_size_in_any_form_and_keeps_its_file() {
    let folder = Folder::new();
    let sizes = [
        ("", [20.0, 10.0]),
        ("size = 8", [8.0, 4.0]),
        ("size = [8, 5]", [8.0, 5.0]),
        ("size = [8, 0.1, 5]", [8.0, 5.0]),
        ("size = [8, 5, 0]", [8.0, 5.0]),
    ];
    for (key, [width, depth]) in sizes {
        let text = format!("version = 2\n[[marker]]\nkind = 'image'\nfile = 'art/wide.png'\n{key}");
        let level = folder.level(&text);
        let (_, marker, _) = level.markers().next().unwrap();
        assert_eq!(marker.size(), Some(Vec3::new(width, 0.0, depth)));
        let path = folder.level_path();
        assert_eq!(level.to_toml_over(&text, &path).unwrap(), text);
        assert_eq!(folder.level(&level.to_toml(&path).unwrap()), level);
    }
    let lost = folder.load("[[marker]]\nkind = 'image'\nfile = 'gone.png'");
    assert_eq!(lost.warnings.len(), 1);
    assert!(lost.level.to_glb(Path::new("a.glb")).is_ok());
}
