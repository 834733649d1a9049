//! A read-only view of the running game, for the editor's viewport and the player's window alike.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui::Painter;
use parapet_runtime::course::Course;
use parapet_runtime::net::{Client, Networked, RemotePlayer};
use parapet_runtime::plugin::{ActiveLevel, Character, Simulation};
use serde_json::{Value, json};

use super::combat::Combat;
use super::hud::{self, Hud};
use super::keys::KeyNames;
use super::record::Record;
use super::state::Play;
use crate::settings::Preferences;
use crate::viewport::{Canvas, ViewCamera, ViewportCamera};

#[derive(SystemParam)]
pub(crate) struct PlayView<'w, 's> {
    simulation: Res<'w, Simulation>,
    level: Res<'w, ActiveLevel>,
    time: Res<'w, Time<Fixed>>,
    cameras: Query<'w, 's, (&'static Transform, &'static Projection), With<ViewportCamera>>,
    players: Query<'w, 's, (&'static Character, Option<&'static Networked>)>,
    combat: Res<'w, Combat>,
    others: Query<'w, 's, &'static RemotePlayer>,
}

impl PlayView<'_, '_> {
    /// The view of play's camera, in a rectangle of the window.
    pub fn camera(&self, rect: Rect) -> Option<ViewCamera> {
        let (&eye, projection) = self.cameras.single().ok()?;
        let Projection::Perspective(perspective) = projection else {
            return None;
        };
        Some(ViewCamera {
            eye,
            field_of_view: perspective.fov,
            rect,
            orthographic_height: None,
            ceiling: None,
            storey: None,
            is_cutaway: false,
        })
    }

    /// The player's connection, in a networked play.
    pub fn client(&self) -> Option<&Client> {
        let (_, networked) = self.players.single().ok()?;
        Some(&networked?.0)
    }

    /// Paints the HUD over the picture, which fills `rect`.
    pub fn paint(&self, painter: Painter, rect: Rect, play: &Play, preferences: &Preferences) {
        let Some(camera) = self.camera(rect) else {
            return;
        };
        let Ok((character, _)) = self.players.single() else {
            return;
        };
        let hud = Hud {
            canvas: Canvas { painter, camera },
            play,
            combat: &self.combat,
            character,
            state: character.state_shown(&self.time),
            world: self.simulation.world(),
            keys: KeyNames {
                preferences,
                on_pad: play.on_pad,
            },
        };
        hud::draw(&hud, &self.level.0, self.others.iter(), self.client());
    }

    /// The state of play, for tests to wait on. It is null if there is no character.
    pub fn report(&self, play: &Play) -> Value {
        let Ok((character, _)) = self.players.single() else {
            return Value::Null;
        };
        let state = &character.state;
        let client = self.client();
        let on_server = client.and_then(|client| client.confirmed());
        json!({
            "mode": state.mode.name(),
            "at": state.position,
            "speed": state.velocity.length(),
            "pitch": character.input.pitch,
            "crouched": state.crouched,
            "modes": play.modes_used,
            "finished": play.course().map(Course::is_finished),
            "best": play.stopwatch.best.as_ref().map(Record::seconds),
            "server": on_server.map(|state| state.position),
            "corrections": client.map(|client| client.corrections()),
            "others": self.others.iter().len(),
        })
    }
}
