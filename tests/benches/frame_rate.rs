//! The editor's frame rate in Solid shading beside Lit, in a 1280×720 window with all tints on.
//!
//! `./dev bench frame_rate [LEVEL] [--eye x,y,z --target x,y,z]`

use std::time::{Duration, Instant};

use parapet_tests::Editor;

const SPAN: Duration = Duration::from_secs(10);

fn main() {
    let given = parapet_tests::bench_arguments();
    let [solid, lit] = ["solid", "lit"].map(|shading| {
        let arguments: Vec<&str> = given
            .iter()
            .map(String::as_str)
            .chain(["--shading", shading])
            .collect();
        let mut editor = Editor::start(&arguments);
        let frame = |editor: &mut Editor| editor.frames(1)["frame"].as_f64().unwrap_or_default();
        let (first, started) = (frame(&mut editor), Instant::now());
        std::thread::sleep(SPAN);
        (frame(&mut editor) - first) / started.elapsed().as_secs_f64()
    });
    println!(
        "Solid {solid:.1} and Lit {lit:.1} frames a second: {:.1} times as many",
        solid / lit
    );
}
