//! A ghost that acts out recorded states, and the trails that those leave.

use bevy::prelude::*;
use bevy_egui::egui::{Color32, Stroke};
use parapet_runtime::movement::State;

use super::hud::mode_color;
use super::{Figure, Pose};
use crate::document::Document;
use crate::viewport::Canvas;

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
    actor: Option<Single<(&mut Figure, &mut Transform, &mut Visibility), With<Actor>>>,
) {
    let Some((mut figure, mut transform, mut visibility)) = actor.map(Single::into_inner) else {
        commands.spawn((Name::new("Phantom"), Actor, Figure::ghost(), Visibility::Hidden));
        return;
    };
    visibility.set_if_neq(if phantom.0.is_some() { Visibility::Inherited } else { Visibility::Hidden });
    if let Some(state) = phantom.0.take() {
        *transform =
            Transform::from_translation(state.position).with_rotation(Quat::from_rotation_y(state.facing.to_radians()));
        (figure.pose, figure.height) = (Pose::of(&state, state.tick as f32 * CADENCE), document.profile().body.height);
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
