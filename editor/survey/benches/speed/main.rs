//! How quick the survey is, each figure beside a peer or a baseline from the same run. See docs/speed.md.
//!
//! `./dev bench speed [LEVEL]... [whole] [threads] [crate] [reach] [extent] [city]`

mod city;
mod navmesh;
mod reach;

use std::path::Path;
use std::time::Instant;

use glam::{Quat, Vec3};
use parapet_runtime::level::{Block, Level, Object, Shape};
use parapet_runtime::movement::default_start;
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;
use parapet_survey::Survey;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

const PARTS: [&str; 6] = ["whole", "threads", "crate", "reach", "extent", "city"];
/// A time is the least of this many runs.
const RUNS: usize = 3;
/// The crate circles the start at this many metres, in this many moves.
const CIRCLE: (f32, usize) = (4.0, 200);
/// The peer needs a cell for each 0.1 m of ground, so it is not run on levels wider than this many metres.
const PEER_EXTENT: f32 = 1000.0;

fn main() -> Outcome {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let (parts, files): (Vec<String>, Vec<String>) = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with("--"))
        .partition(|it| PARTS.contains(&it.as_str()));
    let mut levels = Vec::new();
    for file in files.iter().map(|file| workspace.join(file)) {
        levels.push((
            file.file_name().unwrap_or_default().display().to_string(),
            Level::open(file, 1.0)?.level,
        ));
    }
    levels.extend(
        files
            .is_empty()
            .then(|| ("a city block".into(), city::city(1))),
    );
    let wanted = |part: &str| parts.is_empty() || parts.iter().any(|it| it == part);
    if wanted("whole") {
        against_navmesh(&levels)?;
    }
    for (name, level) in levels.iter().filter(|_| wanted("threads")) {
        let [(one, single), (two, double)] = [whole(level, 1, RUNS)?, whole(level, 2, RUNS)?];
        let same = single.tints().eq(double.tints());
        println!(
            "{name}: two threads {two:.0} ms, {:.2} times as quick as one; the same tints: {same}",
            one / two
        );
    }
    for (name, level) in levels.iter().filter(|_| wanted("crate")) {
        let [median, slow] = move_crate(level.clone(), whole(level, 2, 1)?.1)?;
        println!("{name}: moving a crate {median:.1} ms; 95th percentile {slow:.1} ms");
    }
    levels
        .iter()
        .filter(|_| wanted("reach"))
        .try_for_each(|(name, level)| reach::measure(name, level))?;
    if wanted("extent") {
        let time = |length: f32, ground: f32| {
            whole(&city::wall(length, ground), 1, RUNS).map(|(time, _)| time)
        };
        let (plain, wide, long) = (
            time(100.0, 120.0)?,
            time(100.0, 2000.0)?,
            time(1000.0, 2000.0)?,
        );
        println!(
            "a 100 m wall: {plain:.1} ms; on a 2 km ground {:.2} times that; a 1 km wall {:.1} times",
            wide / plain,
            long / plain
        );
    }
    if wanted("city") { cities() } else { Ok(()) }
}

/// The least time in milliseconds, and the last result.
fn timed<T>(runs: usize, mut work: impl FnMut() -> T) -> (f64, T) {
    let started = Instant::now();
    let result = work();
    let time = started.elapsed().as_secs_f64() * 1e3;
    if runs > 1 {
        (time.min(timed(runs - 1, work).0), result)
    } else {
        (time, result)
    }
}

/// Builds the world and surveys it.
fn whole(level: &Level, threads: usize, runs: usize) -> Outcome<(f64, Survey)> {
    let (profile, pool) = (
        Profile::default(),
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()?,
    );
    Ok(pool.install(|| timed(runs, || Survey::new(&World::new(level, &profile), &profile))))
}

fn against_navmesh(levels: &[(String, Level)]) -> Outcome {
    let mut logarithms = Vec::new();
    for (name, level) in levels {
        let (ours, survey) = whole(level, 1, RUNS)?;
        let (world, profile) = (survey.rules().world, survey.rules().profile);
        print!(
            "{name}: {} triangles, one thread {ours:.0} ms",
            world.measure().triangles
        );
        if world.bounds().size().max_element() <= PEER_EXTENT {
            let input = navmesh::input(world);
            let (theirs, polygons) = timed(RUNS, || navmesh::build(input.clone(), profile));
            print!(
                "; rerecast {theirs:.0} ms for {} polygons; ratio {:.2}",
                polygons?,
                ours / theirs
            );
            logarithms.push((ours / theirs).ln());
        }
        println!();
    }
    println!(
        "geometric mean of the ratios: {:.2}",
        (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp()
    );
    Ok(())
}

/// The median and the 95th percentile, in milliseconds, from an edit until the meshes of the changed tiles are ready.
fn move_crate(mut level: Level, mut survey: Survey) -> Outcome<[f64; 2]> {
    let (profile, mut world) = (Profile::default(), survey.rules().world.clone());
    let center = default_start(&level, &profile, &world)
        .ok_or("the level has no floor")?
        .position;
    let id = level.add(Object::block("Crate", Block::new(Shape::Box, Vec3::ONE)));
    let time_move = |step: usize| {
        let at = center
            + Quat::from_rotation_y(std::f32::consts::TAU * step as f32 / CIRCLE.1 as f32)
                * Vec3::X
                * CIRCLE.0;
        level
            .objects
            .entry(id)
            .and_modify(|object| object.placement.at = at);
        let retint = || {
            world = world.edited(&level, &profile, &[id]);
            survey.retarget(&world, &profile);
            std::hint::black_box(survey.refresh(at, usize::MAX).meshes());
        };
        timed(1, retint).0
    };
    let mut times: Vec<f64> = (0..CIRCLE.1).map(time_move).collect();
    times.sort_by(f64::total_cmp);
    Ok([times[CIRCLE.1 / 2], times[CIRCLE.1 * 95 / 100]])
}

/// The most memory that the process has had, in megabytes, where the system tells.
fn peak_memory() -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kilobytes = status.lines().find_map(|line| {
        line.strip_prefix("VmHWM:")?
            .trim()
            .trim_end_matches(" kB")
            .parse()
            .ok()
    });
    kilobytes.unwrap_or(f64::NAN) / 1e3
}

fn cities() -> Outcome {
    let each = World::new(&city::city(16), &Profile::default())
        .measure()
        .triangles as f32
        / 16.0;
    let mut rows: Vec<[f64; 3]> = Vec::new();
    for blocks in [1.0, 1e6 / each, 1e7 / each].map(|blocks| blocks.ceil() as u32) {
        let level = city::city(blocks);
        let (time, survey) = whole(&level, 2, 1)?;
        let (triangles, memory) = (survey.rules().world.measure().triangles, peak_memory());
        let [_, slow] = move_crate(level, survey)?;
        print!(
            "a city of {triangles} triangles: {:.1} s, {memory:.0} MB; a crate's 95th percentile {slow:.1} ms",
            time / 1e3
        );
        rows.first()
            .into_iter()
            .for_each(|[.., first]| print!(", {:.2} times one block's", slow / first));
        rows.get(1).into_iter().for_each(|[then, had, _]| {
            print!(
                "; time {:.1} and memory {:.1} times the last",
                time / then,
                memory / had
            )
        });
        println!();
        rows.push([time, memory, slow]);
    }
    Ok(())
}
