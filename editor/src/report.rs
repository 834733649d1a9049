//! The program's state as a JSON file, so that tests and benchmarks can wait for a state instead of
//! sleeping.

use std::collections::VecDeque;
use std::io::Write;
use std::path::PathBuf;
use std::time::Instant;

use bevy::diagnostic::FrameCount;
use bevy::prelude::*;
use bevy::winit::WinitSettings;
use serde_json::{Value, json};

use crate::disk;

/// This many frames' times are reported, so that a reader who looks only now and then misses none.
const REPORTED_FRAMES: usize = 32;

#[derive(Resource)]
struct ReportFile {
    path: PathBuf,
    frame_began: Instant,
    /// How many milliseconds each frame took, rendering aside. The latest is first.
    work_ms: VecDeque<f32>,
}

/// Writes what `describe` returns to a file after each frame, and keeps the app from sleeping.
pub(crate) fn write_each_frame<M>(
    app: &mut App,
    path: PathBuf,
    describe: impl IntoSystem<(), Value, M>,
) {
    app.insert_resource(ReportFile {
        path,
        frame_began: Instant::now(),
        work_ms: VecDeque::new(),
    });
    app.insert_resource(WinitSettings::continuous());
    app.add_systems(First, begin_frame);
    app.add_systems(Last, describe.pipe(write));
}

fn begin_frame(mut file: ResMut<ReportFile>) {
    file.frame_began = Instant::now();
}

fn write(In(mut report): In<Value>, mut file: ResMut<ReportFile>, frame: Res<FrameCount>) {
    let milliseconds = file.frame_began.elapsed().as_secs_f32() * 1e3;
    file.work_ms.push_front(milliseconds);
    file.work_ms.truncate(REPORTED_FRAMES);
    report["frame"] = json!(frame.0);
    report["work_ms"] = json!(file.work_ms);

    let text = report.to_string();
    if let Err(error) = disk::replace(&file.path, |draft| draft.write_all(text.as_bytes())) {
        error!("{error}");
    }
}
