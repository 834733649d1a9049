//! A ghost that acts out a recorded state, the best run, or the server's idea of the character.

use bevy::prelude::*;
use parapet_runtime::movement::{Posture, State, seconds_at};
use parapet_runtime::net::Networked;
use parapet_runtime::plugin::{Character, RiggedFigure};

use super::figure::{Figure, Pose, visible_if};
use super::network::Network;
use super::state::Play;
use crate::document::Document;
use crate::settings::Settings;

/// In play, a ghost within this many metres of the character is hidden, as it would only blur it.
const LEAST_DISTANCE: f32 = 0.25;
/// It is faint, since in play it may be between the camera and the character.
const OPACITY: f32 = 0.33;

/// Asks for the ghost to be shown outside play.
#[derive(Resource, Default)]
pub(crate) struct PlaybackGhost {
    /// The state to show it in. This is taken on each frame, so it must be set on each frame.
    pub state: Option<State>,
}

#[derive(Component)]
pub(super) struct PlaybackFigure;

pub(super) fn spawn(mut commands: Commands) {
    commands.spawn((
        Name::new("Playback ghost"),
        PlaybackFigure,
        Figure::ghost(OPACITY),
        Visibility::Hidden,
    ));
}

pub(super) fn show(
    mut commands: Commands,
    mut playback: ResMut<PlaybackGhost>,
    document: Res<Document>,
    play: Res<Play>,
    network: Res<Network>,
    settings: Res<Settings>,
    time: Res<Time>,
    fixed_time: Res<Time<Fixed>>,
    player: Query<(&Character, Option<&Networked>)>,
    ghost: Single<(Entity, &mut Figure, &mut Transform, &mut Visibility), With<PlaybackFigure>>,
    mut rigged: Query<&mut RiggedFigure, With<PlaybackFigure>>,
) {
    let mut in_play = None;
    if let Ok((character, client)) = player.single() {
        let posture = match client {
            Some(client) if network.is_hosting() => client.confirmed().map(Posture::from),
            _ if settings.play.ghost => best_run(&play, &fixed_time),
            _ => None,
        };
        let feet = character.state.position;
        in_play = posture.filter(|posture| posture.position.distance(feet) > LEAST_DISTANCE);
    }
    let recorded = playback.state.take();
    let shown = in_play.or(recorded.as_ref().map(Posture::from));

    let (entity, mut figure, mut transform, mut visibility) = ghost.into_inner();
    visibility.set_if_neq(visible_if(shown.is_some()));
    let Some(posture) = shown else {
        return;
    };
    *transform = posture.into();
    let height = document.profile().body.height;
    if let Some(state) = recorded {
        figure.pose = Pose::recorded(&state, height);
        figure.height = height;
    } else {
        figure.follow(&posture, None, height, time.delta_secs());
    }
    let mut rigged = rigged.get_mut(entity).ok();
    if let Some(rigged) = &mut rigged {
        rigged.frozen_at = recorded.map(|state| seconds_at(state.tick) as f32);
    }
    let entity = commands.entity(entity);
    RiggedFigure::follow(entity, rigged.as_deref_mut(), document.profile(), posture);
}

/// The best run's character, at the time that the clock shows.
fn best_run(play: &Play, fixed_time: &Time<Fixed>) -> Option<Posture> {
    let course = play.course()?;
    play.stopwatch.ghost(course, fixed_time.overstep_fraction())
}
