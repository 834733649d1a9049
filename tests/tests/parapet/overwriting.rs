//! No command writes over what it has read, or passes off a level with holes as whole.

use std::fs;
use std::process::Command;

use parapet_runtime::level::Paint;
use parapet_tests::parapet;
use tempfile::TempDir;

use crate::commands::refusal;
use crate::yard;

fn command(folder: &TempDir, words: &str) -> Command {
    let mut command = parapet();
    command.current_dir(folder).args(words.split(' '));
    command
}

/// The yard as the import of a level file, with a texture and a profile beside it.
fn project() -> TempDir {
    let (folder, model) = yard();
    let mut json: serde_json::Value = serde_json::from_slice(&fs::read(&model).unwrap()).unwrap();
    json["images"] = serde_json::json!([{"uri": "brick.png"}]);
    fs::write(&model, json.to_string()).unwrap();
    image::RgbImage::new(2, 2)
        .save(folder.path().join("brick.png"))
        .unwrap();
    fs::write(
        folder.path().join("a.level.toml"),
        "[[import]]\nfile = 'yard.gltf'",
    )
    .unwrap();
    fs::write(folder.path().join("profile.json"), "version = 1").unwrap();
    folder
}

#[test]
fn no_output_replaces_the_level_an_import_a_texture_or_the_profile() {
    let folder = project();
    for (words, out) in [
        ("render", "brick.png"),
        ("export", "profile.json"),
        ("route", "a.level.toml"),
        ("route", "yard.gltf"),
        ("route", "./brick.png"),
        ("route", "profile.json"),
    ] {
        let before = fs::read(folder.path().join(out)).unwrap();
        let words = format!("{words} a.level.toml --profile profile.json --out {out}");
        let message = refusal(&mut command(&folder, &words));
        assert!(message.contains("give another name"), "{words}: {message}");
        assert_eq!(fs::read(folder.path().join(out)).unwrap(), before);
    }
}

#[test]
fn a_level_that_lacks_an_import_is_neither_exported_nor_verified() {
    let folder = project();
    fs::write(folder.path().join("yard.gltf"), "{").unwrap();
    fs::write(folder.path().join("old.glb"), "old").unwrap();
    for words in ["export a.level.toml --out old.glb", "verify a.level.toml"] {
        let message = refusal(&mut command(&folder, words));
        let error = message.lines().last().unwrap();
        assert!(
            error.starts_with("error") && error.contains("yard.gltf"),
            "{message}"
        );
    }
    assert_eq!(fs::read(folder.path().join("old.glb")).unwrap(), b"old");
}

#[test]
fn a_picture_of_any_format_is_exported_and_never_replaced_and_is_needed_whole() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["wall.png", "wall.jpg", "wall.webp"] {
        let picture = folder.path().join(name);
        image::RgbImage::new(40, 10).save(&picture).unwrap();
        assert_eq!(Paint::open(&picture).unwrap().aspect(), 4.0, "{name}");
        let text = format!("[[block]]\nname = 'Wall'\nsize = [1, 1, 1]\nmaterial = '{name}'");
        fs::write(folder.path().join("a.level.toml"), text).unwrap();
        let mut export = command(&folder, "export a.level.toml --out a.glb");
        assert!(export.status().unwrap().success());
        let render = format!("render a.level.toml --out {name}");
        assert!(refusal(&mut command(&folder, &render)).contains("give another name"));

        let whole = fs::read(&picture).unwrap();
        for length in 0..whole.len() {
            fs::write(&picture, &whole[..length]).unwrap();
            assert!(Paint::open(&picture).is_err(), "{length} bytes of {name}");
        }
        assert!(refusal(&mut export).contains("\"Wall\" needs"));
    }
}

#[test]
#[cfg(unix)]
fn a_pipe_is_written_to_and_stays_a_pipe() {
    let folder = project();
    let pipe = folder.path().join("pipe.json");
    assert!(
        Command::new("mkfifo")
            .arg(&pipe)
            .status()
            .unwrap()
            .success()
    );
    let mut export = command(&folder, "export a.level.toml --out pipe.json")
        .spawn()
        .unwrap();
    assert!(fs::read_to_string(&pipe).unwrap().contains("\"cover\""));
    assert!(export.wait().unwrap().success());
    assert!(pipe.exists() && !pipe.is_file());
}

#[test]
fn a_scale_takes_no_built_in_level_past_the_limits() {
    let folder = tempfile::tempdir().unwrap();
    let message = refusal(&mut command(
        &folder,
        "export sample --scale 100000 --out a.glb",
    ));
    assert!(message.contains(" km"), "{message}");
}
