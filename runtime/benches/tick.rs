//! The cost of a whole tick, beside avian3d's `move_and_slide` and one ground cast along the same path.
//!
//! `./dev bench tick [LEVEL[@SCALE]]...`

mod arguments;
#[expect(
    dead_code,
    reason = "this benchmark plays the soak's input, but makes none of its checks"
)]
mod random_play;

use std::collections::BTreeMap;
use std::hint::black_box;
use std::time::{Duration, Instant};

use arguments::levels_from_arguments;
use avian3d::prelude::*;
use bevy::ecs::system::SystemState;
use bevy::prelude::{App, AssetPlugin, Dir3, MinimalPlugins, Quat, TransformPlugin};
use bevy::time::TimeUpdateStrategy;
use parapet_runtime::movement::{TICK_RATE, step};
use parapet_runtime::plugin::{ActiveLevel, ParapetPlugin};
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;
use random_play::{Played, Soak};

const TICKS: usize = 100_000;

/// The ticks, and the seconds that they took here and in avian3d.
type Row = (u32, [f64; 2]);

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (profile, tick) = (Profile::default(), Duration::from_secs(1) / TICK_RATE);
    for (name, level) in levels_from_arguments()? {
        let world = World::new(&level, &profile);
        let played: Vec<Played> = Soak::new(&level, &profile, &world, 1)
            .take(TICKS)
            .filter(|tick| !tick.relocated)
            .collect();
        let first_visit = first_visit(&played, &World::new(&level, &profile), &profile);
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
            .insert_resource(TimeUpdateStrategy::ManualDuration(tick));
        app.finish();
        (0..10).for_each(|_| app.update());
        let mut access = SystemState::<MoveAndSlide>::new(app.world_mut());
        let peer = access.get_mut(app.world_mut())?;

        let body = &profile.body;
        let capsules = [false, true].map(|crouched| {
            Collider::capsule(body.radius, body.height_when(crouched) - 2.0 * body.radius)
        });
        let (config, filter, down) = (
            MoveAndSlideConfig::default(),
            SpatialQueryFilter::default(),
            ShapeCastConfig::from_max_distance(body.step_height),
        );
        let (mut rows, mut grounded) = (BTreeMap::<&str, Row>::new(), 0);
        let mut time = |side: usize, work: &mut dyn FnMut(&Played)| {
            for played in &played {
                let started = Instant::now();
                work(played);
                let seconds = started.elapsed().as_secs_f64();
                for row in [played.after.mode.name(), "~ all"] {
                    let (ticks, sums) = rows.entry(row).or_default();
                    (*ticks, sums[side]) = (*ticks + u32::from(side == 0), sums[side] + seconds);
                }
            }
        };
        time(0, &mut |played| {
            _ = black_box(step(&played.before, &played.input, &profile, &world))
        });
        time(1, &mut |Played { before, after, .. }| {
            let (capsule, velocity) = (
                &capsules[usize::from(before.crouched)],
                (after.position - before.position) / tick.as_secs_f32(),
            );
            let moved = peer.move_and_slide(
                capsule,
                before.center(&profile),
                Quat::IDENTITY,
                velocity,
                tick,
                &config,
                &filter,
                |_| MoveAndSlideHitResponse::Accept,
            );
            grounded += usize::from(
                peer.spatial_query
                    .cast_shape(
                        capsule,
                        moved.position,
                        Quat::IDENTITY,
                        Dir3::NEG_Y,
                        &down,
                        &filter,
                    )
                    .is_some(),
            );
        });
        assert!(grounded > 0, "avian3d never saw the level");
        println!(
            "{name}\n{:<10}{:>8}{:>12}{:>12}{:>8}",
            "mode", "ticks", "step µs", "avian3d µs", "ratio"
        );
        for (mode, (ticks, sums)) in rows {
            let [ours, theirs] = sums.map(|seconds| seconds * 1e6 / f64::from(ticks));
            println!(
                "{:<10}{ticks:>8}{ours:>12.1}{theirs:>12.1}{:>8.2}",
                mode.trim_start_matches("~ "),
                ours / theirs
            );
        }
        println!("{first_visit}");
    }
    Ok(())
}

/// The same ticks in a world whose walls have not been worked out yet, as when a game has just loaded its level.
fn first_visit(played: &[Played], world: &World, profile: &Profile) -> String {
    let mut times: Vec<f64> = Vec::new();
    for tick in played {
        let started = Instant::now();
        black_box(step(&tick.before, &tick.input, profile, world));
        times.push(started.elapsed().as_secs_f64() * 1e6);
    }
    let mean = times.iter().sum::<f64>() / times.len() as f64;
    let slowest = times.into_iter().fold(0.0, f64::max);
    format!(
        "on a first visit: {mean:.1} µs a step, and {:.1} ms at the slowest",
        slowest / 1e3
    )
}
