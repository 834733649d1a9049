//! A ghost that acts out recorded states, the best run or the server's word, and the trails that states leave.

use bevy::prelude::*;
use bevy_egui::egui::{Color32, Stroke};
use parapet_runtime::movement::{Posture, State};
use parapet_runtime::net::Networked;
use parapet_runtime::plugin::Character;

use super::hud::mode_color;
use super::{Figure, Network, Play, Pose};
use crate::document::Document;
use crate::settings::Settings;
use crate::viewport::Canvas;

/// In play, a ghost within this many metres of the character would only blur it.
const APART: f32 = 0.25;
/// It is faint, since in play it may be between the camera and the character.
const OPACITY: f32 = 0.33;
/// A trail has at most about this many pieces.
const PIECES: usize = 1500;
/// A ghost's legs go round by this many radians a tick.
const CADENCE: f32 = 0.25;

/// The state that the ghost is in on this frame, if it shows.
#[derive(Resource, Default)]
pub(crate) struct Phantom(pub Option<State>);

#[derive(Component)]
pub(super) struct Actor;

pub(super) fn show(
    mut commands: Commands,
    (mut phantom, document): (ResMut<Phantom>, Res<Document>),
    (play, network, settings): (Res<Play>, Res<Network>, Res<Settings>),
    (time, fixed): (Res<Time>, Res<Time<Fixed>>),
    player: Query<(&Character, Option<&Networked>)>,
    actor: Option<Single<(&mut Figure, &mut Transform, &mut Visibility), With<Actor>>>,
) {
    let Some((mut figure, mut transform, mut visibility)) = actor.map(Single::into_inner) else {
        commands.spawn((Name::new("Phantom"), Actor, Figure::ghost(OPACITY), Visibility::Hidden));
        return;
    };
    let in_play = player.single().ok().and_then(|(character, client)| {
        let on_server = client.filter(|_| network.is_hosting()).map(|client| client.confirmed().map(Posture::from));
        let best = || play.stopwatch.ghost(play.course().filter(|_| settings.play.ghost)?, fixed.overstep_fraction());
        on_server.unwrap_or_else(best).filter(|ghost| ghost.position.distance(character.state.position) > APART)
    });
    let (recorded, height) = (phantom.0.take(), document.profile().body.height);
    let shown = in_play.or(recorded.as_ref().map(Posture::from));
    visibility.set_if_neq(if shown.is_some() { Visibility::Inherited } else { Visibility::Hidden });
    if let Some(posture) = shown {
        *transform = Transform::from_translation(posture.position)
            .with_rotation(Quat::from_rotation_y(posture.facing.to_radians()));
        match recorded {
            Some(state) => (figure.pose, figure.height) = (Pose::of(&posture, state.tick as f32 * CADENCE), height),
            None => figure.follow(&posture, height, time.delta_secs()),
        }
    }
}

/// The way of the feet, coloured by mode.
pub(crate) fn trail(canvas: &Canvas, states: &[State], width: f32) {
    let points = Vec::from_iter(states.iter().step_by(states.len() / PIECES + 1).chain(states.last()));
    for is_backing in [true, false] {
        for pair in points.windows(2).filter(|pair| pair[0].position != pair[1].position) {
            let stroke = if is_backing {
                Stroke::new(width + 2.0, Color32::from_black_alpha(150))
            } else {
                Stroke::new(width, mode_color(pair[1].mode.name()))
            };
            canvas.line(pair[0].position, pair[1].position, stroke);
        }
    }
}
