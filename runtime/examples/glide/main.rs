//! A game's own movement mode, in `mode.rs`, played in a Bevy game and on a server.
//!
//! It needs no window: characters driven by code leave a tower, and it prints how far they get.

mod mode;

use std::error::Error;
use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use mode::Glide;
use parapet_runtime::level::Level;
use parapet_runtime::movement::{Button, Event, Input, Stepper, TICK_RATE};
use parapet_runtime::net::{Arena, Client, Conditions, Server};
use parapet_runtime::plugin::{ActiveLevel, Character, CharacterEvent, ParapetPlugin, Simulation};
use parapet_runtime::profile::Profile;

const TOWER: &str = "
marker = [{ kind = 'start', at = [0, 10, 0] }]
block = [{ size = [200, 1, 200], at = [0, -1, 0] }, { size = [8, 10, 4] }]";
const SECONDS: u32 = 12;

fn main() -> Result<(), Box<dyn Error>> {
    let level = Level::from_toml("tower", TOWER)?;
    // This one value carries the game's modes to all that plays the character.
    let stepper = Stepper::default().with_mode(Glide);
    play_in_bevy(&level, &stepper);
    play_on_a_server(&level, &stepper)
}

fn play_in_bevy(level: &Level, stepper: &Stepper) {
    let tick = Duration::from_secs(1) / TICK_RATE;
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, bevy::input::InputPlugin, ParapetPlugin))
        .insert_resource(ActiveLevel(level.clone()))
        .insert_resource(TimeUpdateStrategy::ManualDuration(tick))
        .add_systems(Update, report);
    let mut simulation = app.world_mut().resource_mut::<Simulation>();
    simulation.set_stepper(stepper.clone());

    for (name, x, held) in [("Faller", -2.0, None), ("Glider", 2.0, Some(Button::Jump))] {
        let mut character = Character::default();
        character.input = Input::new(Vec2::Y, 0.0, held);
        let on_tower = Transform::from_xyz(x, 10.0, 0.0);
        app.world_mut()
            .spawn((Name::new(name), character, on_tower));
    }
    app.finish();
    for _ in 0..SECONDS * TICK_RATE {
        app.update();
    }
}

fn report(mut events: MessageReader<CharacterEvent>, characters: Query<(&Name, &Character)>) {
    for message in events.read() {
        if let Event::ModeChanged { from, to, .. } = message.event
            && let Ok((name, character)) = characters.get(message.character)
        {
            let distance = -character.state.position.z;
            println!("{name}: {from} to {to}, {distance:.1} m out");
        }
    }
}

/// Both ends are in this process, with 150 ms of lag and one packet in twenty lost between them.
fn play_on_a_server(level: &Level, stepper: &Stepper) -> Result<(), Box<dyn Error>> {
    let arena = Arena::new(level, Profile::default())?.with_stepper(stepper.clone());
    let mut server = Server::bind("127.0.0.1:0".parse()?, arena.clone(), "")?;
    let mut client = Client::connect(server.address(), arena, "")?;
    client.set_conditions(Conditions::new(150.0, 10.0, 0.05));

    let glide = Input::new(Vec2::Y, 0.0, [Button::Jump]);
    for _ in 0..SECONDS * TICK_RATE {
        for event in client.tick(&glide) {
            if let Event::ModeChanged { from, to, .. } = event
                && let Some(state) = client.state()
            {
                println!("Online: {from} to {to}, {:.1} m out", -state.position.z);
            }
        }
        server.tick();
    }
    println!("Online: {} corrections", client.corrections());
    Ok(())
}
