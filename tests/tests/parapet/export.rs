//! `parapet export`, and shell completions.

use parapet_tests::parapet;
use serde_json::Value;

use crate::commands::{lines, refusal};
use crate::yard;

#[test]
fn an_exported_level_surveys_like_its_source_with_or_without_its_tints() {
    let (folder, level) = yard();
    let survey = |file: &str| {
        let mut report = lines(parapet().args(["survey", file, "--json"])).remove(0);
        report["ms"].take();
        report
    };
    let sizes = [&[][..], &["--tints"]].map(|flags| {
        let out = folder.path().join("out.glb");
        lines(
            parapet()
                .args(["export", &level, "--out"])
                .arg(&out)
                .args(flags),
        );
        assert_eq!(survey(out.to_str().unwrap()), survey(&level));
        out.metadata().unwrap().len()
    });
    assert!(sizes[1] > sizes[0]);
}

#[test]
fn the_ending_chooses_the_format_and_a_source_is_never_written_over() {
    let (folder, level) = yard();
    let export = |from: &str, to: &str| {
        let mut command = parapet();
        command
            .current_dir(&folder)
            .args(["export", from, "--out", to]);
        command
    };
    lines(&mut export(&level, "ai.JSON"));
    let json: Value =
        serde_json::from_slice(&std::fs::read(folder.path().join("ai.JSON")).unwrap()).unwrap();
    let segments = json["cover"].as_array().unwrap().iter();
    assert_eq!(segments.filter(|it| it["class"] == "half").count(), 4);
    assert!(refusal(&mut export(&level, "a.fbx")).contains("a.fbx: its name must end in .glb"));
    lines(&mut export(&level, "a.glb"));
    assert!(refusal(&mut export("a.glb", "./a.glb")).contains("the level is made from this file"));
}

#[test]
fn shells_get_completions() {
    let output = parapet().args(["completions", "fish"]).output().unwrap();
    let script = String::from_utf8(output.stdout).unwrap();
    assert!(script.contains("export") && script.contains("-l tints"));
}
