//! What a level file says to no effect, and slips in typing one.

use parapet_runtime::level::{Level, Loaded};
use parapet_runtime::{FileError, printable};

const KIT: &str = r#"{"asset": {"version": "2.0"}, "materials": [{"name": "Brick"}],
    "buffers": [{"byteLength": 36,
        "uri": "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
    "nodes": [{"name": "Wall", "mesh": 0}]}"#;

/// Opens a level file that lies beside a kit, whose name has its accent as a letter of its own, as
/// a Mac writes it.
fn open(text: &str) -> Result<Loaded, FileError> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("cafe\u{301}.gltf"), KIT).unwrap();
    let path = folder.path().join("a.level.toml");
    std::fs::write(&path, text).unwrap();
    Level::open(path, 1.0)
}

const IMPORT: &str = "[[import]]\nfile = 'caf\u{e9}.gltf'\n";

#[test]
fn a_path_is_found_however_its_accents_are_written() {
    assert_eq!(open(IMPORT).unwrap().warnings, []);
}

fn assert_warns(text: &str, words: &str) {
    let warnings = open(text).unwrap().warnings;
    let is_found = warnings.iter().any(|warning| warning.cause.contains(words));
    assert!(is_found, "{text}: {warnings:?}");
}

#[test]
fn whatever_has_no_effect_gets_a_warning() {
    let node = "[[import.node]]\npath = ['Wall']\nhidden = true\n";
    let misspelled = "material.Brik.tags = ['NoCover']";
    assert_warns(&format!("{IMPORT}{misspelled}"), "the nearest is \"Brick\"");
    assert_warns(&format!("{IMPORT}{node}{node}"), "two tables");
    let lost = node.replace("Wall", "Door");
    assert_warns(&format!("{IMPORT}{lost}"), "no node \"Door\"");
    let ramp = "[[block]]\nsize = [1, 1, 1]\nshape = 'ramp'\n";
    let faces = "face.back.preset = 'hazard'\nface.Back.preset = 'grapple'";
    assert_warns(&format!("{ramp}{faces}"), "two tables");
}

#[test]
fn a_backslash_and_a_merge_conflict_are_named() {
    let error = |text: &str| open(text).unwrap_err().to_string();
    assert!(error("[[import]]\nfile = \"art\\kit.glb\"").contains("backslash"));
    let conflict = "version = 1\n<<<<<<< HEAD\na = 1\n=======\na = 2\n>>>>>>> theirs\n";
    assert!(error(conflict).contains("line 2 starts a merge conflict"));
}

#[test]
fn a_message_gives_a_terminal_no_orders() {
    let message = open("[[marker]]\nkind = \"\\u001b[2J\"")
        .unwrap_err()
        .to_string();
    assert!(!message.contains(char::is_control), "{message:?}");
    assert_eq!(printable("é\u{202e}\n"), "é\\u{202e}\\n");
}
