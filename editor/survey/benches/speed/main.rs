//! How quick the survey is, each figure beside a peer or a baseline from the same run. See docs/speed.md.
//!
//! `./dev bench speed [LEVEL[@SCALE]]... [whole] [threads] [crate] [reach] [density] [dome] [check] [extent] [city]`

#[path = "../../tests/survey/art.rs"]
mod art;
mod city;
mod density;
mod edits;
mod navmesh;
mod reach;

use std::path::Path;
use std::time::Instant;

use parapet_runtime::level::Level;
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;
use parapet_survey::{Survey, Watch, problems};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

const PARTS: [&str; 9] = [
    "whole", "threads", "crate", "reach", "density", "dome", "check", "extent", "city",
];
/// A time is the least of this many runs.
const RUNS: usize = 5;
/// The peer needs a cell for each 0.1 m of ground, so it is not run on levels wider than this many metres.
const PEER_EXTENT: f32 = 1000.0;

struct Subject {
    name: String,
    level: Level,
    /// What reading its file takes, in milliseconds.
    import: f64,
}

fn main() -> Outcome {
    if let Some(outcome) = density::serve() {
        return outcome;
    }
    let arguments = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with("--"));
    let (parts, files): (Vec<String>, Vec<String>) =
        arguments.partition(|it| PARTS.contains(&it.as_str()));
    let subjects = subjects(&files)?;
    for part in PARTS
        .into_iter()
        .filter(|part| parts.is_empty() || parts.iter().any(|wanted| wanted == part))
    {
        match part {
            "whole" => against_navmesh(&subjects)?,
            "threads" => subjects.iter().try_for_each(threads)?,
            "crate" => subjects.iter().try_for_each(drag_each_kind)?,
            "reach" => subjects
                .iter()
                .try_for_each(|subject| reach::measure(&subject.name, &subject.level))?,
            "density" => density::measure()?,
            "dome" => println!(
                "a sky dome of 1 km: {:.0} ms",
                whole(&art::sky_dome(1000.0), 1, 1)?.0
            ),
            "check" => check(&subjects),
            "extent" => extent()?,
            _ => cities()?,
        }
    }
    Ok(())
}

/// The levels that the command line names, or else generated ones.
fn subjects(files: &[String]) -> Outcome<Vec<Subject>> {
    if files.is_empty() {
        let generated = [
            ("a city block", city::city(1)),
            ("a furnished flat", art::furnished_flat(180_000)),
        ];
        return Ok(generated
            .map(|(name, level)| Subject {
                name: name.into(),
                level,
                import: 0.0,
            })
            .into());
    }
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut subjects = Vec::new();
    for argument in files {
        let (file, scale) = argument.rsplit_once('@').unwrap_or((argument, "1"));
        let scale: f32 = scale.parse()?;
        let file = workspace.join(file);
        let (import, loaded) = timed(RUNS, || Level::open(&file, scale));
        let name = file.file_name().unwrap_or_default().display().to_string();
        subjects.push(Subject {
            name,
            level: loaded?.level,
            import,
        });
    }
    Ok(subjects)
}

fn threads(subject: &Subject) -> Outcome {
    let (one, single) = whole(&subject.level, 1, RUNS)?;
    let (two, double) = whole(&subject.level, 2, RUNS)?;
    let same = single.tints().eq(double.tints());
    println!(
        "{}: two threads {two:.0} ms, {:.2} times as quick as one; the same tints: {same}",
        subject.name,
        one / two
    );
    Ok(())
}

fn drag_each_kind(subject: &Subject) -> Outcome {
    print!(
        "{}: median and 95th percentile of a move, in ms:",
        subject.name
    );
    for object in edits::objects() {
        let name = object.name.clone();
        let (_, survey) = whole(&subject.level, 2, 1)?;
        let latency = edits::drag(object, subject.level.clone(), survey)?;
        print!(
            "  {name} {:.1} {:.1}",
            latency.median, latency.percentile_95
        );
    }
    println!();
    Ok(())
}

/// All that `parapet check` does, beside the survey alone.
fn check(subjects: &[Subject]) {
    let grid = city::grid_of_blocks(50);
    let named = subjects
        .iter()
        .map(|subject| (subject.name.as_str(), &subject.level));
    for (name, level) in named.chain([("2,500 blocks", &grid)]) {
        let profile = Profile::default();
        let watch = Watch::default();
        let (surveying, survey) = timed(1, || Survey::new(&World::new(level, &profile), &profile));
        let (searching, _) = timed(1, || {
            problems::find(level, &survey, survey.reach(level, &watch).as_ref(), &watch)
        });
        let time = surveying + searching;
        println!(
            "{name}: check {:.1} s, {:.1} times its survey",
            time / 1e3,
            time / surveying
        );
    }
}

fn extent() -> Outcome {
    let time = |length: f32, ground: f32| {
        whole(&city::wall(length, ground), 1, RUNS).map(|(time, _)| time)
    };
    let plain = time(100.0, 120.0)?;
    let wide = time(100.0, 2000.0)? / plain;
    let long = time(1000.0, 2000.0)? / plain;
    println!(
        "a 100 m wall: {plain:.1} ms; on a 2 km ground {wide:.2} times that; a 1 km wall {long:.1} times"
    );
    Ok(())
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

fn against_navmesh(subjects: &[Subject]) -> Outcome {
    let profile = Profile::default();
    let mut logarithms = Vec::new();
    for subject in subjects {
        let world = World::new(&subject.level, &profile);
        let input =
            (world.bounds().size().max_element() <= PEER_EXTENT).then(|| navmesh::input(&world));
        let mut ours = f64::INFINITY;
        let mut theirs = f64::INFINITY;
        // In turns, so that a slow spell of the machine falls on both.
        for _ in 0..RUNS {
            ours = ours.min(subject.import + whole(&subject.level, 1, 1)?.0);
            if let Some(input) = &input {
                let (time, polygons) = timed(1, || navmesh::build(input.clone(), &profile));
                polygons?;
                theirs = theirs.min(time);
            }
        }
        print!(
            "{}: {} triangles, one thread {ours:.0} ms",
            subject.name,
            world.measure().triangles
        );
        if input.is_some() {
            print!("; rerecast {theirs:.0} ms; ratio {:.2}", ours / theirs);
            logarithms.push((ours / theirs).ln());
        }
        println!();
    }
    let mean = logarithms.iter().sum::<f64>() / logarithms.len() as f64;
    println!("geometric mean of the ratios: {:.2}", mean.exp());
    Ok(())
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
        let slow = edits::drag(edits::crate_block(), level, survey)?.percentile_95;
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
