//! The editor's frame rate in Solid shading beside Lit, in a 1280×720 window with all tints on.
//!
//! `./dev bench frame_rate [LEVEL] [--eye x,y,z --target x,y,z]`

use std::time::{Duration, Instant};

use parapet_tests::Editor;

const SPAN: Duration = Duration::from_secs(10);

fn main() {
    let given = parapet_tests::bench_arguments();
    let solid = frames_a_second(&given, "solid");
    let lit = frames_a_second(&given, "lit");
    println!(
        "Solid {solid:.1} and Lit {lit:.1} frames a second: {:.1} times as many",
        solid / lit
    );
}

fn frames_a_second(given: &[String], shading: &str) -> f64 {
    let mut arguments: Vec<&str> = given.iter().map(String::as_str).collect();
    arguments.extend(["--shading", shading]);
    let mut editor = Editor::start(&arguments);
    let first = next_frame_number(&mut editor);
    let started = Instant::now();
    std::thread::sleep(SPAN);
    (next_frame_number(&mut editor) - first) / started.elapsed().as_secs_f64()
}

fn next_frame_number(editor: &mut Editor) -> f64 {
    editor.frames(1)["frame"].as_f64().unwrap_or_default()
}
