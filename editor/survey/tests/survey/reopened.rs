//! A level of rooms and cuts gets the same tints when its export is opened.

use parapet_runtime::level::Level;
use serde_json::Value;

const GROUND: &str = "{ size = [30, 1, 30], at = [0, -1, 0] }";
const ROOM: &str = "{ size = [8, 3, 6], walls = 0.25, material = 'brick', group = 'House' }";

fn with_start(blocks: &[&str]) -> Level {
    let blocks = blocks.join(", ");
    let text = format!("version = 2\nmarker = [{{ kind = 'start' }}]\nblock = [{blocks}]");
    Level::from_toml("", &text).unwrap()
}

fn exported(level: &Level) -> Level {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.glb");
    std::fs::write(&path, level.to_glb(&path).unwrap()).unwrap();
    Level::open(path, 1.0).unwrap().level
}

/// Where each cover, wall-run and ledge is, in no particular order.
fn tints(level: &Level) -> Vec<String> {
    let json: Value = serde_json::from_str(&crate::exported(level, &Default::default())).unwrap();
    let mut tints = Vec::new();
    for list in ["cover", "wall_run", "ledges"] {
        for item in json[list].as_array().unwrap() {
            let keys = ["class", "from", "to", "bottom", "top", "normal"];
            tints.push(format!(
                "{list} {:?}",
                keys.map(|key| item[key].to_string())
            ));
        }
    }
    tints.sort();
    tints
}

fn assert_same_when_reopened(level: &Level) {
    let once = exported(level);
    let expected = tints(level);
    assert!(!expected.is_empty());
    for reopened in [exported(&once), once] {
        assert_eq!(tints(&reopened), expected);
    }
}

#[test]
fn a_sealed_room_round_the_start_keeps_its_inside_and_its_outside() {
    assert_same_when_reopened(&with_start(&[GROUND, ROOM]));
}

#[test]
fn a_block_round_the_start_stays_solid() {
    assert_same_when_reopened(&with_start(&[GROUND, "{ size = [8, 3, 6] }"]));
}

#[test]
fn the_faces_that_a_cut_makes_keep_its_tags() {
    let cut = "{ size = [3, 2.5, 5], at = [10, 0, 1], cut = true";
    let bunker = "{ size = [6, 3, 6], at = [10, 0, 0] }";
    let tagged = format!("{cut}, tags = ['NoCover', 'NoWallRun'], material = 'planks' }}");
    let level = with_start(&[GROUND, ROOM, bunker, &tagged]);
    let untagged = with_start(&[GROUND, ROOM, bunker, &format!("{cut} }}")]);
    assert_ne!(tints(&level), tints(&untagged));
    assert_same_when_reopened(&level);
}
