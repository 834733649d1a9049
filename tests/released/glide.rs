//! A game's own movement mode: hold jump while falling to glide.
//!
//! It needs no window: two characters driven by code leave a tower, and it prints how far they get.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use parapet_runtime::FileError;
use parapet_runtime::level::Level;
use parapet_runtime::movement::{Button, CustomMode, Event, Input, Mode, Tick};
use parapet_runtime::plugin::{ActiveLevel, Character, CharacterEvent, ParapetPlugin, Simulation};

/// Metres a second forward and down.
const GLIDE: Vec2 = Vec2::new(8.0, 1.5);
/// How quickly the velocity comes round to that, in metres a second squared.
const LIFT: f32 = 20.0;
const TOWER: &str = "block = [{ size = [200, 1, 200], at = [0, -1, 0] }, { size = [8, 10, 4] }]";

struct Glide;

impl CustomMode for Glide {
    fn name(&self) -> &'static str {
        "glide"
    }

    fn enter(&self, tick: &mut Tick) -> Option<[f32; 8]> {
        let falling = tick.state.mode == Mode::Fall && tick.state.velocity.y < -GLIDE.y;
        (falling && tick.held(Button::Jump)).then(default)
    }

    fn update(&self, tick: &mut Tick, _: &mut [f32; 8]) -> bool {
        let forward = tick.input.look().with_y(0.0).normalize_or_zero();
        tick.state.velocity =
            tick.state.velocity.move_towards(forward * GLIDE.x - Vec3::Y * GLIDE.y, LIFT * tick.seconds);
        tick.face(forward);
        let hit = tick.slide(tick.state.velocity * tick.seconds);
        hit.is_none() && tick.held(Button::Jump)
    }
}

fn main() -> Result<(), FileError> {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, bevy::input::InputPlugin, ParapetPlugin))
        .insert_resource(ActiveLevel(Level::from_toml("tower", TOWER)?))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(50)))
        .add_systems(Update, report);
    app.world_mut().resource_mut::<Simulation>().add_mode(Glide);
    for (name, x, held) in [("Faller", -2.0, None), ("Glider", 2.0, Some(Button::Jump))] {
        let mut character = Character::default();
        character.input = Input::new(Vec2::Y, 0.0, held);
        app.world_mut().spawn((Name::new(name), character, Transform::from_xyz(x, 10.0, 0.0)));
    }
    app.finish();
    (0..240).for_each(|_| app.update());
    Ok(())
}

fn report(mut events: MessageReader<CharacterEvent>, characters: Query<(&Name, &Character)>) {
    for message in events.read() {
        if let (Event::ModeChanged { from, to, .. }, Ok((name, character))) =
            (message.event, characters.get(message.character))
        {
            println!("{name}: {from} to {to}, {:.1} m out", -character.state.position.z);
        }
    }
}
