//! What it costs a game to move one door on every frame, beside a frame in which nothing moves.
//!
//! `./dev bench door`

use std::fmt::Write;
use std::time::{Duration, Instant};

use avian3d::PhysicsPlugins;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use parapet_runtime::movement::TICK_RATE;
use parapet_runtime::prelude::*;

const FRAMES: usize = 300;
const BLOCKS_IN_A_ROW: usize = 100;
/// How far the door rises on each frame, in metres.
const RISE: f32 = 0.01;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!(
        "{:>8}  {:<14}{:>10}{:>12}",
        "blocks", "door", "median ms", "over still"
    );
    for blocks in [2_000, 20_000] {
        let level = level_of(blocks)?;
        let door = *level.objects.keys().next_back().ok_or("no door")?;
        let still = median_frame(&level, |_| {});
        let by_transform = median_frame(&level, |world| move_entity(world, door));
        let by_level = median_frame(&level, |world| edit_level(world, door));
        for (way, frame) in [
            ("still", still),
            ("Transform", by_transform),
            ("ActiveLevel", by_level),
        ] {
            let milliseconds = frame.as_secs_f64() * 1e3;
            let ratio = frame.div_duration_f64(still);
            println!("{blocks:>8}  {way:<14}{milliseconds:>10.2}{ratio:>12.2}");
        }
    }
    Ok(())
}

fn level_of(blocks: usize) -> Result<Level, Box<dyn std::error::Error>> {
    let mut text = "version = 2\n[[block]]\nsize = [2000, 1, 2000]\nat = [0, -1, 0]\n".to_owned();
    for index in 0..blocks {
        let x = 3 * (index % BLOCKS_IN_A_ROW + 1);
        let z = 3 * (index / BLOCKS_IN_A_ROW);
        writeln!(text, "[[block]]\nsize = [1, 2, 1]\nat = [{x}, 0, {z}]")?;
    }
    Ok(Level::from_toml("blocks", &text)?)
}

fn move_entity(world: &mut World, door: ObjectId) {
    if let Some(entity) = world.resource::<LevelObjects>().entity(door)
        && let Some(mut transform) = world.get_mut::<Transform>(entity)
    {
        transform.translation.y += RISE;
    }
}

fn edit_level(world: &mut World, door: ObjectId) {
    if let Some(object) = world.resource_mut::<ActiveLevel>().0.objects.get_mut(&door) {
        object.placement.at.y += RISE;
    }
}

/// A whole frame of one tick, with avian3d and one character, and without a renderer.
fn median_frame(level: &Level, change: impl Fn(&mut World)) -> Duration {
    let tick_length = Duration::from_secs(1) / TICK_RATE + Duration::from_nanos(1);
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins,
        TransformPlugin,
        AssetPlugin::default(),
        bevy::input::InputPlugin,
        PhysicsPlugins::default(),
        ParapetPlugin,
    ));
    app.insert_resource(ActiveLevel(level.clone()))
        .insert_resource(TimeUpdateStrategy::ManualDuration(tick_length));
    app.finish();
    app.world_mut().spawn(Character::default());

    let mut frames = Vec::new();
    for _ in 0..FRAMES {
        let began = Instant::now();
        change(app.world_mut());
        app.update();
        frames.push(began.elapsed());
    }
    frames.sort();
    frames[FRAMES / 2]
}
