//! How long moving a crate takes to retint, beside surveying the whole level.
//!
//! `./dev bench retint [LEVEL]...`

use std::path::Path;
use std::time::Instant;

use glam::{Affine3A, Vec3};
use parapet_runtime::level::Level;
use parapet_runtime::movement::default_start;
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;
use parapet_survey::Survey;

const MOVES: usize = 60;
/// The crate circles the start at this many metres.
const CIRCLE: f32 = 4.0;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let files: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    for file in &files {
        measure(file, Level::open(workspace.join(file), 1.0)?.level)?;
    }
    if files.is_empty() { measure("the sample", Level::sample()?) } else { Ok(()) }
}

fn measure(name: &str, mut level: Level) -> Result<(), Box<dyn std::error::Error>> {
    let (profile, started) = (Profile::default(), Instant::now());
    let mut world = World::new(&level, &profile);
    let mut survey = Survey::new(&world, &profile);
    let whole = started.elapsed().as_secs_f64() * 1e3;
    let center = default_start(&level, &profile, &world).ok_or("the level has no floor")?.position;
    let block = Level::from_toml("crate", "block = [{ size = [1, 1, 1] }]")?.objects.into_values().next();
    let id = level.add(block.ok_or("no crate")?);
    let mut times = Vec::new();
    for step in 0..MOVES {
        let turn = Affine3A::from_rotation_y(std::f32::consts::TAU * step as f32 / MOVES as f32);
        let place = Affine3A::from_translation(center + turn.transform_vector3(Vec3::X * CIRCLE));
        level
            .objects
            .entry(id)
            .and_modify(|object| object.placement = parapet_runtime::level::Placement::from_transform(place));
        let started = Instant::now();
        world = world.updated(&level, &profile);
        survey.retarget(&world, &profile);
        survey.refresh(center, usize::MAX);
        times.push(started.elapsed().as_secs_f64() * 1e3);
    }
    times.sort_by(f64::total_cmp);
    let (median, slow) = (times[MOVES / 2], times[MOVES * 95 / 100]);
    println!(
        "{name}: whole {whole:.0} ms; a move {median:.0} ms, or {:.1} %; 95th percentile {slow:.0} ms",
        100.0 * median / whole
    );
    Ok(())
}
