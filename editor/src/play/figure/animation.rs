//! Makes the figures of the character and of other players follow them.

use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use parapet_runtime::movement::Posture;
use parapet_runtime::net::RemotePlayer;
use parapet_runtime::plugin::{Character, FollowCamera, RiggedFigure, Simulation};

use super::body::Figure;
use super::skeleton::MODEL_HEIGHT;
use crate::play::Combat;
use crate::viewport::Look;

/// Other players' hues start here and span this many degrees, which leaves out the player's orange.
const FIRST_HUE: f32 = 90.0;
const HUE_RANGE: f32 = 250.0;
/// From one player's hue to the next, in degrees. It shares no factor with the range.
const HUE_STEP: f32 = 97.0;
/// The height of the shoulders, as a share of the body's.
const SHOULDER_SHARE: f32 = 0.8;

/// In metres, for a figure of the model's height.
const SHADOW_RADIUS: f32 = 0.34;
/// The shadow falls on ground up to this many metres below.
const SHADOW_RANGE: f32 = 20.0;
/// The shadow floats this many metres above the ground, so that the two don't z-fight.
const SHADOW_LIFT: f32 = 0.015;
/// With no ground below, the shadow shrinks out of sight. A scale of 0 would have no inverse.
const VANISHED_SCALE: f32 = 1e-4;

/// A dark disc on the ground under the character, which shows its height when nothing casts
/// shadows.
#[derive(Component)]
pub(super) struct BlobShadow;

pub(in crate::play) fn visible_if(is_shown: bool) -> Visibility {
    if is_shown {
        Visibility::Inherited
    } else {
        Visibility::Hidden
    }
}

/// Gives each player who joins a figure, in another hue.
pub(super) fn dress_remote_player(
    added: On<Add, RemotePlayer>,
    mut commands: Commands,
    mut count: Local<u16>,
) {
    *count = count.wrapping_add(1);
    let hue = FIRST_HUE + f32::from(*count) * HUE_STEP % HUE_RANGE;
    let figure = Figure::in_suit(Color::hsl(hue, 0.7, 0.55));
    commands.entity(added.entity).insert(figure);
}

pub(super) fn animate_player(
    time: Res<Time>,
    fixed_time: Res<Time<Fixed>>,
    camera: Single<&FollowCamera>,
    combat: Res<Combat>,
    player: Single<(&Character, &mut Figure, &mut Visibility)>,
    rigged: Option<Single<&mut RiggedFigure, With<Character>>>,
) {
    let (character, mut figure, mut visibility) = player.into_inner();
    let mut posture = Posture::from(&character.state_shown(&fixed_time));
    posture.is_aiming = combat.duel.as_ref().is_some_and(|it| it.is_player_firing());
    if let Some(mut rigged) = rigged {
        rigged.posture.is_aiming = posture.is_aiming;
    }
    let aim = Some(character.input.look());
    figure.follow(
        &posture,
        aim,
        character.profile.body.height,
        time.delta_secs(),
    );
    let has_camera_inside = camera.rig.is_inside_figure(&character.profile);
    visibility.set_if_neq(visible_if(!has_camera_inside));
}

pub(super) fn animate_remote_players(
    time: Res<Time>,
    camera: Single<&Transform, With<FollowCamera>>,
    player: Single<&Character>,
    mut others: Query<(&RemotePlayer, &mut Figure, &mut Visibility)>,
) {
    // Everyone on a server has the same profile.
    let height = player.profile.body.height;
    for (other, mut figure, mut visibility) in &mut others {
        figure.follow(&other.posture, None, height, time.delta_secs());
        let shoulders = other.posture.position + Vec3::Y * height * SHOULDER_SHARE;
        let is_blocking_view = camera.translation.distance(shoulders) < height / 2.0;
        visibility.set_if_neq(visible_if(!is_blocking_view));
    }
}

pub(super) fn add_blob_shadow(
    added: On<Add, Figure>,
    mut commands: Commands,
    characters: Query<(), With<Character>>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    if !characters.contains(added.entity) {
        return;
    }
    let upright_disc = Circle::new(SHADOW_RADIUS).mesh().build();
    let disc = upright_disc.rotated_by(Quat::from_rotation_arc(Vec3::Z, Vec3::Y));
    commands.spawn((
        ChildOf(added.entity),
        BlobShadow,
        Mesh3d(meshes.add(disc)),
        Look::plain(Color::BLACK.with_alpha(0.4)),
        NotShadowCaster,
    ));
}

pub(super) fn place_blob_shadow(
    simulation: Res<Simulation>,
    player: Single<(&Character, &Transform)>,
    mut shadow: Single<&mut Transform, (With<BlobShadow>, Without<Character>)>,
) {
    let (character, feet) = *player;
    let body = &character.profile.body;
    // From the centre of the capsule's lower end, which is above the ground on any slope.
    let origin = feet.translation + Vec3::Y * body.radius;
    let Some(ground) = simulation.world().ray(origin, Vec3::NEG_Y, SHADOW_RANGE) else {
        **shadow = Transform::from_scale(Vec3::splat(VANISHED_SCALE));
        return;
    };
    // The shadow is a child of the character, so all this is in the character's space.
    let normal = feet.rotation.inverse() * ground.normal;
    **shadow = Transform {
        translation: Vec3::Y * (ground.point.y - feet.translation.y + SHADOW_LIFT),
        rotation: Quat::from_rotation_arc(Vec3::Y, normal),
        scale: Vec3::splat(body.height / MODEL_HEIGHT),
    };
}
