//! A ghost that acts out recorded states, the best run or the server's word.

use bevy::prelude::*;
use parapet_runtime::movement::{Posture, State};
use parapet_runtime::net::Networked;
use parapet_runtime::plugin::Character;

use super::{Figure, Network, Play, Pose};
use crate::document::Document;
use crate::settings::Settings;

/// In play, a ghost within this many metres of the character would only blur it.
const APART: f32 = 0.25;
/// It is faint, since in play it may be between the camera and the character.
const OPACITY: f32 = 0.33;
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
        commands.spawn((
            Name::new("Phantom"),
            Actor,
            Figure::ghost(OPACITY),
            Visibility::Hidden,
        ));
        return;
    };
    let in_play = player.single().ok().and_then(|(character, client)| {
        let on_server = client
            .filter(|_| network.is_hosting())
            .map(|client| client.confirmed().map(Posture::from));
        let best = || {
            play.stopwatch.ghost(
                play.course().filter(|_| settings.play.ghost)?,
                fixed.overstep_fraction(),
            )
        };
        on_server
            .unwrap_or_else(best)
            .filter(|ghost| ghost.position.distance(character.state.position) > APART)
    });
    let (recorded, height) = (phantom.0.take(), document.profile().body.height);
    let shown = in_play.or(recorded.as_ref().map(Posture::from));
    visibility.set_if_neq(if shown.is_some() {
        Visibility::Inherited
    } else {
        Visibility::Hidden
    });
    if let Some(posture) = shown {
        *transform = posture.into();
        match recorded {
            Some(state) => {
                (figure.pose, figure.height) =
                    (Pose::of(&posture, state.tick as f32 * CADENCE), height)
            }
            None => figure.follow(&posture, height, time.delta_secs()),
        }
    }
}
