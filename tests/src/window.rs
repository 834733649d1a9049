//! The editor in a real window, driven by what it reports of itself.

use std::time::{Duration, Instant};

use glam::{Quat, Vec2, Vec3};
use serde_json::{Value, from_value};

use crate::process::Owned;
use crate::screen::Screen;

/// Only a hang takes this long, even on a busy machine with no graphics card.
const PATIENCE: Duration = Duration::from_secs(90);
/// Input has reached the screen after this many frames.
const LATENCY: u64 = 5;
const REPORT: &str = "report.json";

/// A running editor. Its methods panic when something goes wrong, as a test should.
pub struct Editor {
    editor: Owned,
    screen: Screen,
}

fn launch(arguments: &[&str], screen: &Screen) -> Owned {
    let mut editor = screen.parapet();
    editor
        .args(arguments)
        .arg("--report")
        .arg(screen.file(REPORT));
    Owned(editor.spawn().expect("the editor starts"))
}

impl Editor {
    /// Starts the editor at 1280×720 with fresh settings, and waits until its level is tinted.
    pub fn start(arguments: &[&str]) -> Self {
        let screen = Screen::start();
        let mut editor = Self {
            editor: launch(arguments, &screen),
            screen,
        };
        editor.take_focus();
        editor
    }

    /// Kills the editor as a crash would, and starts another for the same user.
    pub fn kill_and_restart(&mut self, arguments: &[&str]) -> Value {
        self.editor.0.kill().expect("the editor is running");
        self.editor.0.wait().expect("the editor ends");
        std::fs::remove_file(self.screen.file(REPORT)).expect("it has reported");
        self.editor = launch(arguments, &self.screen);
        self.take_focus()
    }

    fn take_focus(&mut self) -> Value {
        self.settle();
        self.screen.focus_window();
        self.frames(LATENCY)
    }

    /// What the editor says of itself, as of its latest frame.
    pub fn report(&self) -> Value {
        let text = std::fs::read_to_string(self.screen.file(REPORT)).unwrap_or_default();
        serde_json::from_str(&text).unwrap_or_default()
    }

    /// Waits for a report that satisfies `test`, and returns it.
    pub fn wait_for(&mut self, what: &str, test: impl Fn(&Value) -> bool) -> Value {
        let started = Instant::now();
        loop {
            let report = self.report();
            if test(&report) {
                return report;
            }
            assert!(
                matches!(self.editor.0.try_wait(), Ok(None)),
                "the editor ended before {what}"
            );
            assert!(
                started.elapsed() < PATIENCE,
                "still waiting for {what}: {report}"
            );
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    /// Waits for this many more frames.
    pub fn frames(&mut self, count: u64) -> Value {
        let goal = self.report()["frame"].as_u64().unwrap_or_default() + count;
        self.wait_for("a frame", |report| report["frame"].as_u64() >= Some(goal))
    }

    /// Waits until nothing is loading or being tinted, and the screen shows that.
    pub fn settle(&mut self) -> Value {
        self.wait_for("the tints", |report| report["settled"] == true);
        self.frames(LATENCY)
    }

    /// Runs `xdotool` with these words, and waits until the screen shows their effect.
    pub fn send(&mut self, words: &str) -> Value {
        self.xdotool(words.split(' '))
    }

    /// Types some text.
    pub fn type_text(&mut self, text: &str) -> Value {
        self.xdotool(["type", text])
    }

    fn xdotool<'a>(&mut self, words: impl IntoIterator<Item = &'a str>) -> Value {
        self.screen.xdotool(words);
        self.frames(LATENCY)
    }

    /// Where a point of the level is on the screen.
    pub fn pixel_of(&self, point: [f32; 3]) -> [u32; 2] {
        self.pixel_in("camera", point)
    }

    /// The same in one pane: the main one's `camera`, or the split view's `plan`.
    pub fn pixel_in(&self, pane: &str, point: [f32; 3]) -> [u32; 2] {
        let camera = self.report()[pane].take();
        let eye: Vec3 = from_value(camera["eye"].clone()).expect("a position");
        let rotation: Quat = from_value(camera["rotation"].clone()).expect("a rotation");
        let field_of_view: f32 = from_value(camera["field_of_view"].clone()).expect("an angle");
        let [min, max]: [Vec2; 2] = from_value(camera["rect"].clone()).expect("a rectangle");

        // The camera looks along its own −Z, and the screen's Y goes down.
        let in_view = rotation.inverse() * (Vec3::from(point) - eye);
        let metres_high = match camera["orthographic_height"].as_f64() {
            Some(height) => height as f32,
            None => 2.0 * -in_view.z * (field_of_view / 2.0).tan(),
        };
        let from_middle = Vec2::new(in_view.x, -in_view.y) * (max.y - min.y) / metres_high;
        (min.midpoint(max) + from_middle).as_uvec2().into()
    }

    /// Puts the mouse on a point of the level.
    pub fn point_at(&mut self, point: [f32; 3]) -> Value {
        let [x, y] = self.pixel_of(point);
        self.send(&format!("mousemove {x} {y}"))
    }

    /// Drags with the left button from one point of the level to another.
    pub fn drag(&mut self, from: [f32; 3], to: [f32; 3]) -> Value {
        self.point_at(from);
        self.send("mousedown 1");
        self.point_at(to);
        self.send("mouseup 1")
    }

    /// Takes an action through the command palette.
    pub fn command(&mut self, name: &str) -> Value {
        self.send("key ctrl+p");
        self.type_text(name);
        self.send("key Return")
    }

    /// Presses a key that asks for a file, and types its path.
    pub fn choose_file(&mut self, key: &str, path: &str) -> Value {
        self.send(&format!("key {key}"));
        self.wait_for("a place to type", |report| report["typing"] == true);
        self.frames(3);
        self.type_text(path);
        self.send("key Return");
        self.settle()
    }

    /// Whether a report says that the character has been in a mode.
    pub fn has_used(report: &Value, mode: &str) -> bool {
        report["play"]["modes"]
            .as_array()
            .is_some_and(|modes| modes.contains(&mode.into()))
    }

    /// The screen, from the X server's own memory, which is in the XWD format.
    pub fn screenshot(&self) -> image::RgbImage {
        let dump = std::fs::read(self.screen.file("Xvfb_screen0")).expect("Xvfb's screen");
        // The header is big-endian words. A table of colours, of 12 bytes each, follows it.
        let word = |index: usize| u32::from_be_bytes(dump.as_chunks().0[index]);
        let header_size = word(0);
        let width = word(4);
        let height = word(5);
        let stride = word(12);
        let color_count = word(19);
        let pixels = header_size + 12 * color_count;
        image::RgbImage::from_fn(width, height, |x, y| {
            let at = (pixels + y * stride + 4 * x) as usize;
            image::Rgb([dump[at + 2], dump[at + 1], dump[at]])
        })
    }
}
