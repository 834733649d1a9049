//! The cost of a whole tick, beside avian3d's `move_and_slide` and one ground cast along the same
//! path.
//!
//! `./dev bench tick [LEVEL[@SCALE]]...`

mod arguments;
mod random_play;

use std::collections::BTreeMap;
use std::hint::black_box;
use std::time::{Duration, Instant};

use arguments::levels_from_arguments;
use avian3d::prelude::*;
use bevy::ecs::system::SystemState;
use bevy::prelude::{App, AssetPlugin, Dir3, MinimalPlugins, Quat, TransformPlugin};
use bevy::time::TimeUpdateStrategy;
use parapet_runtime::level::Level;
use parapet_runtime::movement::{TICK_RATE, step};
use parapet_runtime::plugin::{ActiveLevel, ParapetPlugin};
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;
use random_play::{Played, Soak};

const TICKS: usize = 100_000;

/// The totals of some ticks.
#[derive(Default)]
struct Row {
    ticks: u32,
    ours: Duration,
    avian: Duration,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let profile = Profile::default();
    for (name, level) in levels_from_arguments()? {
        let world = World::new(&level, &profile);
        let played: Vec<Played> = Soak::new(&level, &profile, &world, 1)
            .take(TICKS)
            .filter(|tick| !tick.relocated)
            .collect();
        // No wall of a new world has been worked out yet, as when a game has just loaded its level.
        let first_visit = time_steps(&played, &World::new(&level, &profile), &profile);
        let ours = time_steps(&played, &world, &profile);
        let avian = time_avian(&played, level, &profile)?;

        let mut by_mode = BTreeMap::<&str, Row>::new();
        let mut all = Row::default();
        for (index, tick) in played.iter().enumerate() {
            for row in [by_mode.entry(tick.after.mode.name()).or_default(), &mut all] {
                row.ticks += 1;
                row.ours += ours[index];
                row.avian += avian[index];
            }
        }
        println!(
            "{name}\n{:<10}{:>8}{:>12}{:>12}{:>8}",
            "mode", "ticks", "step µs", "avian3d µs", "ratio"
        );
        for (mode, row) in by_mode.into_iter().chain([("all", all)]) {
            let ticks = row.ticks;
            let ours = microseconds(row.ours) / f64::from(ticks);
            let avian = microseconds(row.avian) / f64::from(ticks);
            println!(
                "{mode:<10}{ticks:>8}{ours:>12.1}{avian:>12.1}{:>8.2}",
                ours / avian
            );
        }
        let mean = microseconds(first_visit.iter().sum()) / played.len() as f64;
        let slowest = microseconds(first_visit.into_iter().max().unwrap_or_default()) / 1e3;
        println!("on a first visit: {mean:.1} µs a step, and {slowest:.1} ms at the slowest");
    }
    Ok(())
}

fn microseconds(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1e6
}

fn time_each(played: &[Played], mut work: impl FnMut(&Played)) -> Vec<Duration> {
    let mut times = Vec::with_capacity(played.len());
    for tick in played {
        let started = Instant::now();
        work(tick);
        times.push(started.elapsed());
    }
    times
}

fn time_steps(played: &[Played], world: &World, profile: &Profile) -> Vec<Duration> {
    time_each(played, |tick| {
        black_box(step(&tick.before, &tick.input, profile, world));
    })
}

fn time_avian(
    played: &[Played],
    level: Level,
    profile: &Profile,
) -> Result<Vec<Duration>, Box<dyn std::error::Error>> {
    let tick_length = Duration::from_secs(1) / TICK_RATE;
    let mut app = app_with_colliders(level, tick_length);
    let mut access = SystemState::<MoveAndSlide>::new(app.world_mut());
    let mover = access.get_mut(app.world_mut())?;

    let body = &profile.body;
    let standing = Collider::capsule(body.radius, body.height - 2.0 * body.radius);
    let crouched = Collider::capsule(body.radius, body.crouch_height - 2.0 * body.radius);
    let config = MoveAndSlideConfig::default();
    let filter = SpatialQueryFilter::default();
    let one_step = ShapeCastConfig::from_max_distance(body.step_height);
    let mut has_met_ground = false;
    let times = time_each(played, |Played { before, after, .. }| {
        let capsule = if before.crouched {
            &crouched
        } else {
            &standing
        };
        let velocity = (after.position - before.position) / tick_length.as_secs_f32();
        let moved = mover.move_and_slide(
            capsule,
            before.center(profile),
            Quat::IDENTITY,
            velocity,
            tick_length,
            &config,
            &filter,
            |_| MoveAndSlideHitResponse::Accept,
        );
        let ground = mover.spatial_query.cast_shape(
            capsule,
            moved.position,
            Quat::IDENTITY,
            Dir3::NEG_Y,
            &one_step,
            &filter,
        );
        has_met_ground |= ground.is_some();
    });
    assert!(has_met_ground, "avian3d never saw the level");
    Ok(times)
}

/// An app that has run for long enough to give avian3d the level.
fn app_with_colliders(level: Level, tick_length: Duration) -> App {
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins,
        TransformPlugin,
        AssetPlugin::default(),
        bevy::input::InputPlugin,
        PhysicsPlugins::default(),
        ParapetPlugin,
    ));
    app.insert_resource(ActiveLevel(level))
        .insert_resource(TimeUpdateStrategy::ManualDuration(tick_length));
    app.finish();
    for _ in 0..10 {
        app.update();
    }
    app
}
