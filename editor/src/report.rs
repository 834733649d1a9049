//! The program's state as a file, so that tests and benchmarks can wait for states instead of times.

use std::collections::VecDeque;
use std::io::Write;
use std::path::PathBuf;
use std::time::Instant;

use bevy::diagnostic::FrameCount;
use bevy::prelude::*;
use serde_json::{Value, json};

/// The work of this many frames is reported, so that a reader who looks only now and then misses none.
const FRAMES: usize = 32;

#[derive(Resource)]
struct ReportFile {
    path: PathBuf,
    frame_began: Instant,
    /// How many milliseconds each frame took, rendering aside. The latest is first.
    work: VecDeque<f32>,
}

/// Keeps what `describe` says in a file, and draws without pause.
pub(crate) fn keep<M>(app: &mut App, path: PathBuf, describe: impl IntoSystem<(), Value, M>) {
    app.insert_resource(ReportFile {
        path,
        frame_began: Instant::now(),
        work: VecDeque::new(),
    })
    .insert_resource(bevy::winit::WinitSettings::continuous())
    .add_systems(First, |mut file: ResMut<ReportFile>| {
        file.frame_began = Instant::now()
    })
    .add_systems(Last, describe.pipe(write));
}

fn write(In(mut report): In<Value>, mut file: ResMut<ReportFile>, frame: Res<FrameCount>) {
    let took = file.frame_began.elapsed().as_secs_f32() * 1e3;
    file.work.push_front(took);
    file.work.truncate(FRAMES);
    (report["frame"], report["work_ms"]) = (json!(frame.0), json!(file.work));
    if let Err(error) = crate::disk::replace(&file.path, |draft| {
        draft.write_all(report.to_string().as_bytes())
    }) {
        error!("{error}");
    }
}
