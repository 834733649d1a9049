//! The bars and the panels look as they do in `tests/snapshots/`.

use std::path::PathBuf;

use parapet_tests::{Editor, snapshot_mismatch};

const LEVEL: &str = r#"
version = 2
marker = [
    { kind = "start", name = "Red start", at = [0, 0, 5], team = "red" },
    { kind = "threat", name = "Gunner", at = [0, 0, -5], hidden = true },
]
block = [
    { name = "Floor", size = [14, 1, 14], at = [0, -1, 0], locked = true },
    { name = "Wall", size = [4, 1.45, 1], material = "brick" },
    { name = "Stairs", shape = "stairs", size = [2, 3, 0.6], at = [5, 0, 0], group = "Tower" },
]
"#;

/// A part of the window in the default layout: its left, top, width and height.
type Area = [u32; 4];

const TOOLBAR: Area = [0, 0, 1280, 62];
const UPPER_LEFT: Area = [0, 62, 217, 263];
const LOWER_LEFT: Area = [0, 328, 217, 364];
const RIGHT: Area = [1022, 62, 258, 630];

struct Session {
    editor: Editor,
    mismatches: Vec<PathBuf>,
}

impl Session {
    fn click(&mut self, x: u32, y: u32) {
        self.editor.send(&format!("mousemove {x} {y}"));
        self.editor.send("click 1");
    }

    fn compare(&mut self, name: &str, [left, top, width, height]: Area) {
        self.editor.send("mousemove 1100 15");
        self.editor.settle();
        self.editor
            .wait_for("the thumbnails", |it| it["thumbnails"] == true);
        self.editor.frames(10);
        let screen = self.editor.screenshot();
        let part = image::imageops::crop_imm(&screen, left, top, width, height);
        self.mismatches
            .extend(snapshot_mismatch(name, &part.to_image()));
    }
}

#[test]
fn each_panel_is_like_its_snapshot() {
    // The panels list what is beside the level, so it has a folder of its own.
    let folder = tempfile::tempdir().unwrap();
    let level = folder.path().join("yard.level.toml");
    std::fs::write(&level, LEVEL).unwrap();
    let mut session = Session {
        editor: Editor::start(&[level.to_str().unwrap(), "--shading", "solid"]),
        mismatches: Vec::new(),
    };
    session.compare("toolbar", TOOLBAR);
    session.compare("add", LOWER_LEFT);
    session.editor.point_at([0.0, 0.7, 0.5]);
    session.editor.send("click 1");
    session.compare("outliner", UPPER_LEFT);
    session.compare("inspector", RIGHT);
    for (name, x, y, area) in [
        ("materials", 128, 340, LOWER_LEFT),
        ("profile", 1118, 74, RIGHT),
        ("problems", 1182, 74, RIGHT),
    ] {
        session.click(x, y);
        session.compare(name, area);
    }
    session.editor.command("start screen");
    session.compare("start-screen", [190, 135, 900, 55]);
    assert_eq!(session.mismatches, Vec::<PathBuf>::new());
}
