//! How long the editor works on each frame, rendering aside: while it surveys, drags and idles.
//! See docs/speed.md.
//!
//! `./dev bench main_thread [LEVEL]`

use std::collections::BTreeMap;

use parapet_tests::Editor;

/// Each activity is timed for this many frames.
const FRAMES: usize = 200;

fn main() {
    let level = parapet_tests::bench_arguments()
        .pop()
        .unwrap_or("arena".into());
    // One survey thread leaves a core for the frame, as any machine with a graphics card has.
    // The middle of the view, which is dragged, is the origin.
    let mut editor = Editor::start(&[
        &level,
        "--shading",
        "solid",
        "--threads",
        "1",
        "--eye",
        "3,9,9",
        "--target",
        "0,0,0",
    ]);
    let idle = time(&mut editor, "idle", None, |_, _| {});
    editor.send("mousemove 610 385 click 1 mousedown 1");
    time(&mut editor, "dragging", Some(idle), |editor, turn| {
        editor.send(&format!("mousemove {} 385", 530 + 16 * (turn % 10)));
    });
    editor.send("mouseup 1 key ctrl+z key Escape");
    time(&mut editor, "surveying", Some(idle), |editor, _| {
        if editor.report()["settled"] == true {
            editor.command("wall-running is opt-in");
        }
    });
}

/// Prints the median and the 99th percentile of an activity's frames, and returns the first.
fn time(
    editor: &mut Editor,
    name: &str,
    idle: Option<f64>,
    mut act: impl FnMut(&mut Editor, usize),
) -> f64 {
    let first = editor.frames(1)["frame"].as_u64().unwrap_or_default();
    let mut frames = BTreeMap::new();
    for turn in 0.. {
        act(editor, turn);
        let report = editor.frames(1);
        let latest = report["frame"].as_u64().unwrap_or_default();
        // A report has the times of the last few frames, the latest first.
        let recent = report["work_ms"].as_array().into_iter().flatten();
        let times = recent.filter_map(|time| time.as_f64());
        frames.extend((first..=latest).rev().zip(times));
        if frames.len() >= FRAMES {
            break;
        }
    }
    let mut times: Vec<f64> = frames.into_values().collect();
    times.sort_by(f64::total_cmp);
    let median = times[times.len() / 2];
    let slow = times[times.len() * 99 / 100];
    println!(
        "{name}: {median:.1} ms, {:.2} times idle; 99th percentile {slow:.1} ms",
        median / idle.unwrap_or(median)
    );
    median
}
