//! How quick the survey is, each figure beside a peer or a baseline from the same run. See
//! docs/speed.md.
//!
//! `./dev bench speed [LEVEL[@SCALE]]... [PART]...`, where a part is one of `whole`, `threads`,
//! `crate`, `reach`, `density`, `dome`, `check`, `extent`, `city`, `rooms` and `tactics`.

#[path = "../../tests/survey/art.rs"]
mod art;
mod city;
mod density;
mod edits;
mod interior;
mod navmesh;
#[cfg(feature = "landmass")]
mod peer_paths;
mod reach;
mod tactics;

use std::path::Path;
use std::time::Instant;

use parapet_runtime::level::Level;
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;
use parapet_survey::{ProgressMonitor, Survey, problems};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// One benchmark, which the command line can ask for by name.
struct Part {
    name: &'static str,
    run: fn(&[Subject]) -> Outcome,
}

const PARTS: [Part; 11] = [
    Part {
        name: "whole",
        run: against_navmesh,
    },
    Part {
        name: "threads",
        run: |subjects| subjects.iter().try_for_each(threads),
    },
    Part {
        name: "crate",
        run: |subjects| subjects.iter().try_for_each(drag_each_kind),
    },
    Part {
        name: "reach",
        run: |subjects| subjects.iter().try_for_each(reach::measure),
    },
    Part {
        name: "density",
        run: |_| density::measure(),
    },
    Part {
        name: "dome",
        run: |_| sky_dome(),
    },
    Part {
        name: "check",
        run: check,
    },
    Part {
        name: "extent",
        run: |_| extent(),
    },
    Part {
        name: "city",
        run: |_| cities(),
    },
    Part {
        name: "rooms",
        run: |_| interior::measure(),
    },
    Part {
        name: "tactics",
        run: |subjects| subjects.iter().try_for_each(tactics::measure),
    },
];
/// A time is the least of this many runs.
const RUNS: usize = 5;
/// The peer needs a cell for each 0.1 m of ground, so it is not run on levels wider than this many
/// metres.
const PEER_EXTENT: f32 = 1000.0;

struct Subject {
    name: String,
    level: Level,
    /// What reading its file takes, in milliseconds.
    import: f64,
}

/// What some work gave, and how long it took.
struct Timed<T> {
    milliseconds: f64,
    result: T,
}

/// What a city of one size costs.
struct CityCost {
    milliseconds: f64,
    megabytes: f64,
    /// The 95th percentile of dragging a crate, in milliseconds.
    drag: f64,
}

fn main() -> Outcome {
    if let Some(outcome) = density::serve() {
        return outcome;
    }
    let arguments = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with("--"));
    let is_part = |argument: &String| PARTS.iter().any(|part| part.name == argument);
    let (wanted, files): (Vec<String>, Vec<String>) = arguments.partition(is_part);
    let subjects = if files.is_empty() {
        generated_subjects()
    } else {
        files
            .iter()
            .map(|file| open(file))
            .collect::<Outcome<_>>()?
    };
    for part in PARTS {
        if wanted.is_empty() || wanted.iter().any(|name| name == part.name) {
            (part.run)(&subjects)?;
        }
    }
    Ok(())
}

fn generated_subjects() -> Vec<Subject> {
    vec![
        Subject {
            name: "a city block".into(),
            level: city::city(1),
            import: 0.0,
        },
        Subject {
            name: "a furnished flat".into(),
            level: art::furnished_flat(180_000),
            import: 0.0,
        },
    ]
}

/// Opens `LEVEL[@SCALE]`, whose path is from the workspace.
fn open(argument: &str) -> Outcome<Subject> {
    let (file, scale) = argument.rsplit_once('@').unwrap_or((argument, "1"));
    let scale: f32 = scale.parse()?;
    let file = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .join(file);
    let opened = timed(RUNS, || Level::open(&file, scale));
    Ok(Subject {
        name: file.file_name().unwrap_or_default().display().to_string(),
        level: opened.result?.level,
        import: opened.milliseconds,
    })
}

/// The least time of some runs, with the result of the first.
fn timed<T>(runs: usize, mut work: impl FnMut() -> T) -> Timed<T> {
    let started = Instant::now();
    let result = work();
    let mut least = started.elapsed();
    for _ in 1..runs {
        let started = Instant::now();
        // Dropping this is no part of the work.
        let _again = work();
        least = least.min(started.elapsed());
    }
    Timed {
        milliseconds: least.as_secs_f64() * 1e3,
        result,
    }
}

/// Builds the world and surveys it.
fn whole(level: &Level, threads: usize, runs: usize) -> Outcome<Timed<Survey>> {
    let profile = Profile::default();
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()?;
    let survey = || Survey::new(&World::new(level, &profile), &profile);
    Ok(pool.install(|| timed(runs, survey)))
}

fn against_navmesh(subjects: &[Subject]) -> Outcome {
    let profile = Profile::default();
    let mut logarithms = Vec::new();
    for subject in subjects {
        let world = World::new(&subject.level, &profile);
        let fits_the_peer = world.bounds().size().max_element() <= PEER_EXTENT;
        let input = fits_the_peer.then(|| navmesh::input(&world));
        let mut ours = f64::INFINITY;
        let mut theirs = f64::INFINITY;
        // In turns, so that a slow spell of the machine falls on both.
        for _ in 0..RUNS {
            ours = ours.min(subject.import + whole(&subject.level, 1, 1)?.milliseconds);
            if let Some(input) = &input {
                let built = timed(1, || navmesh::build(input.clone(), &profile));
                built.result?;
                theirs = theirs.min(built.milliseconds);
            }
        }
        let triangles = world.measure().triangles;
        print!(
            "{}: {triangles} triangles, one thread {ours:.0} ms",
            subject.name
        );
        if fits_the_peer {
            print!("; rerecast {theirs:.0} ms; ratio {:.2}", ours / theirs);
            logarithms.push((ours / theirs).ln());
        }
        println!();
    }
    let mean = logarithms.iter().sum::<f64>() / logarithms.len() as f64;
    println!("geometric mean of the ratios: {:.2}", mean.exp());
    Ok(())
}

fn threads(subject: &Subject) -> Outcome {
    let one = whole(&subject.level, 1, RUNS)?;
    let two = whole(&subject.level, 2, RUNS)?;
    let same = one.result.tints().eq(two.result.tints());
    println!(
        "{}: two threads {:.0} ms, {:.2} times as quick as one; the same tints: {same}",
        subject.name,
        two.milliseconds,
        one.milliseconds / two.milliseconds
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
        let survey = whole(&subject.level, 2, 1)?.result;
        let latency = edits::drag(object, subject.level.clone(), survey)?;
        print!(
            "  {name} {:.1} {:.1}",
            latency.median, latency.percentile_95
        );
    }
    println!();
    Ok(())
}

fn sky_dome() -> Outcome {
    let time = whole(&art::sky_dome(1000.0), 1, 1)?.milliseconds;
    println!("a sky dome of 1 km: {time:.0} ms");
    Ok(())
}

/// All that `parapet check` does, beside the survey alone.
fn check(subjects: &[Subject]) -> Outcome {
    for subject in subjects {
        check_level(&subject.name, &subject.level);
    }
    check_level("2,500 blocks", &city::grid_of_blocks(50));
    Ok(())
}

fn check_level(name: &str, level: &Level) {
    let profile = Profile::default();
    let monitor = ProgressMonitor::default();
    let surveyed = timed(1, || Survey::new(&World::new(level, &profile), &profile));
    let survey = &surveyed.result;
    let searched = timed(1, || {
        let reach = survey.reach(level, &monitor);
        problems::find(level, survey, reach.as_ref(), &monitor)
    });
    let time = surveyed.milliseconds + searched.milliseconds;
    println!(
        "{name}: check {:.1} s, {:.1} times its survey",
        time / 1e3,
        time / surveyed.milliseconds
    );
}

fn extent() -> Outcome {
    let plain = whole(&city::wall(100.0, 120.0), 1, RUNS)?.milliseconds;
    let wide = whole(&city::wall(100.0, 2000.0), 1, RUNS)?.milliseconds / plain;
    let long = whole(&city::wall(1000.0, 2000.0), 1, RUNS)?.milliseconds / plain;
    println!(
        "a 100 m wall: {plain:.1} ms; on a 2 km ground {wide:.2} times that; \
         a 1 km wall {long:.1} times"
    );
    Ok(())
}

/// The most memory that the process has had, in megabytes, where the system tells.
fn peak_memory() -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let Some(peak) = status.lines().find_map(|line| line.strip_prefix("VmHWM:")) else {
        return f64::NAN;
    };
    let kilobytes = peak.trim().trim_end_matches(" kB");
    kilobytes.parse().unwrap_or(f64::NAN) / 1e3
}

/// One block, a million triangles, and ten million.
fn cities() -> Outcome {
    let sample = World::new(&city::city(16), &Profile::default());
    let triangles_a_block = sample.measure().triangles as f32 / 16.0;
    drop(sample);
    let blocks_for = |triangles: f32| (triangles / triangles_a_block).ceil() as u32;

    let one_block = measure_city(1)?;
    println!();
    let large = measure_city(blocks_for(1e6))?;
    println!(", {:.2} times one block's", large.drag / one_block.drag);
    let huge = measure_city(blocks_for(1e7))?;
    println!(
        ", {:.2} times one block's; time {:.1} and memory {:.1} times the last",
        huge.drag / one_block.drag,
        huge.milliseconds / large.milliseconds,
        huge.megabytes / large.megabytes
    );
    Ok(())
}

/// Prints its figures too, and leaves the line open.
fn measure_city(blocks: u32) -> Outcome<CityCost> {
    let level = city::city(blocks);
    let surveyed = whole(&level, 2, 1)?;
    let triangles = surveyed.result.rules().world.measure().triangles;
    let megabytes = peak_memory();
    let drag = edits::drag(edits::crate_block(), level, surveyed.result)?.percentile_95;
    print!(
        "a city of {triangles} triangles: {:.1} s, {megabytes:.0} MB; \
         a crate's 95th percentile {drag:.1} ms",
        surveyed.milliseconds / 1e3
    );
    Ok(CityCost {
        milliseconds: surveyed.milliseconds,
        megabytes,
        drag,
    })
}
