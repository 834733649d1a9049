//! All that play paints over the picture, for the editor's viewport and the player's window alike.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui::{Align2, Color32, Painter, Stroke, vec2};
use parapet_runtime::movement::Act;
use parapet_runtime::net::{Client, Networked, RemotePlayer, Status};
use parapet_runtime::plugin::{ActiveLevel, Character, Simulation};

use super::keys::Keys;
use super::{Play, debug, hud, notes};
use crate::settings::Preferences;
use crate::viewport::{Canvas, Lens, ViewportCamera};

/// Another player's name shows within this many metres.
const NAMED: f32 = 25.0;

#[derive(SystemParam)]
pub(crate) struct Stage<'w, 's> {
    simulation: Res<'w, Simulation>,
    level: Res<'w, ActiveLevel>,
    time: Res<'w, Time<Fixed>>,
    cameras: Query<'w, 's, (&'static Transform, &'static Projection), With<ViewportCamera>>,
    players: Query<'w, 's, (&'static Character, Option<&'static Networked>)>,
    others: Query<'w, 's, &'static RemotePlayer>,
}

impl Stage<'_, '_> {
    /// The view of play's camera, in a rectangle of the window.
    pub fn lens(&self, rect: Rect) -> Option<Lens> {
        let (&eye, Projection::Perspective(perspective)) = self.cameras.single().ok()? else {
            return None;
        };
        Some(Lens {
            eye,
            field_of_view: perspective.fov,
            rect,
            flat: None,
            ceiling: None,
        })
    }

    /// The player's connection, in a networked play.
    pub fn client(&self) -> Option<&Client> {
        self.players.single().ok()?.1.map(|client| &client.0)
    }

    pub fn paint(&self, painter: Painter, rect: Rect, play: &Play, preferences: &Preferences) {
        let (Some(lens), Ok((character, client))) = (self.lens(rect), self.players.single()) else {
            return;
        };
        let (canvas, keys) = (
            Canvas { painter, lens },
            Keys {
                preferences,
                on_pad: play.on_pad,
            },
        );
        let (state, world, body) = (
            character.state_shown(&self.time),
            self.simulation.world(),
            &character.profile.body,
        );
        if play.debug {
            debug::draw(&canvas, play, character);
        }
        for RemotePlayer { id, posture, .. } in &self.others {
            let (head, eye) = (
                posture.position + Vec3::Y * body.height * 1.05,
                lens.eye.translation,
            );

            if let Act::Grapple { anchor, .. } = posture.act {
                canvas.line(head, anchor, Stroke::new(1.5, Color32::WHITE));
            } else if eye.distance(head) < NAMED && lens.sees(world, head) {
                canvas.label(head, vec2(0.0, -12.0), &id.to_string());
            }
        }
        notes::draw(&canvas, &self.level.0, world, &state, body, keys);
        hud::draw(&canvas, play, character, &state, world, keys);
        client
            .into_iter()
            .for_each(|client| connection(&canvas, client));
    }

    /// What tests wait for.
    pub fn report(&self, play: &Play) -> serde_json::Value {
        let describe = |(Character { state, input, .. }, client): (
            &Character,
            Option<&Networked>,
        )| {
            serde_json::json!({
                "mode": state.mode.name(), "at": state.position, "speed": state.velocity.length(), "pitch": input.pitch,
                "crouched": state.crouched, "modes": play.modes_used(),
                "finished": play.course().map(|course| course.is_finished()),
                "best": play.stopwatch.best.as_ref().map(|best| best.seconds()),
                "server": client.and_then(|client| client.confirmed()).map(|state| state.position),
                "corrections": client.map(|client| client.corrections()), "others": self.others.iter().len(),
            })
        };
        self.players.single().map(describe).unwrap_or_default()
    }
}

fn connection(canvas: &Canvas, client: &Client) {
    let (text, size) = match client.status() {
        Status::Playing => (
            format!(
                "Round trip {:.0} ms    Corrections {}",
                client.round_trip(),
                client.corrections()
            ),
            13.0,
        ),
        Status::Connecting => ("Connecting…".into(), 18.0),
        _ => (
            "The server is silent. Trying for half a minute…".into(),
            18.0,
        ),
    };
    let at = canvas.painter.clip_rect().center_top() + vec2(0.0, hud::MARGIN);
    canvas.plate(at, Align2::CENTER_TOP, &text, size, Color32::WHITE);
}
