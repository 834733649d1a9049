//! Choosing the clip for a posture, fading to it, and pacing it to the feet.

use bevy::prelude::*;

use super::models::Model;
use super::rig::Clip;
use super::{Cast, MOST_AIM_TURN, RiggedFigure, turn_to_aim};
use crate::math::{flat, turn_between, yaw_of};
use crate::movement::{Act, Posture};
use crate::profile::ClipRole;

/// One clip gives way to the next in this many seconds.
const FADE_SECONDS: f32 = 0.16;
/// A gait is kept until another suits the speed better by this much, in the logarithm of the pace.
const GAIT_LOYALTY: f32 = 0.1;
/// No clip plays more than this many times as fast as it was made.
const MAX_PACE: f32 = 4.0;
/// A clip whose feet go slower than this many metres a second is taken to be unmeasurable.
const LEAST_GAIT_SPEED: f32 = 0.2;
/// A landing shows for this many seconds.
const LANDING_SECONDS: f32 = 0.5;
/// It takes a fall of this many metres a second to show one.
const LANDING_SPEED: f32 = 4.0;
/// The model closes in on its turn and its tilt at this rate, in 1/s.
const TURN_RATE: f32 = 14.0;
/// It tilts by this many degrees in a full lean, and in a wall-run that has no clip of its own.
const TILT: f32 = 16.0;

/// What one model is playing.
#[derive(Component, Default)]
pub(super) struct Playback {
    /// The clip that is fading in or is in full, and then those that are fading out.
    layers: Vec<Layer>,
    /// What the first layer is there for.
    pub role: Option<ClipRole>,
    seconds_in_role: f32,
    /// Where in a stride it is, from 0 to 1. All gaits share this, so a foot stays a foot.
    stride: f32,
    /// How fast it was falling on the last frame, in metres a second.
    fall_speed: f32,
    /// Degrees to the left and to the right.
    turn: f32,
    tilt: f32,
}

struct Layer {
    clip: usize,
    weight: f32,
    /// How much of the clip has been played, from 0 to 1.
    share: f32,
}

/// A model at its size in the game.
struct Actor<'a> {
    model: &'a Model,
    posture: &'a Posture,
    scale: f32,
}

/// The metres a second of a gait whose clip can't be measured, or `None` for what is no gait.
fn usual_speed(role: ClipRole) -> Option<f32> {
    match role {
        ClipRole::Walk | ClipRole::CrouchWalk | ClipRole::Ladder => Some(1.4),
        ClipRole::Run => Some(4.0),
        ClipRole::Sprint | ClipRole::WallRun => Some(8.0),
        _ => None,
    }
}

impl Actor<'_> {
    fn clip(&self, cast: Cast) -> &Clip {
        &self.model.rig.clips[cast.clip]
    }

    /// In metres a second. On a ladder it is negative on the way down.
    fn speed(&self) -> f32 {
        match self.posture.act {
            Act::Ladder => self.posture.velocity.y + flat(self.posture.velocity).length(),
            _ => flat(self.posture.velocity).length(),
        }
    }

    /// How many times as fast as it was made a gait must play for its feet not to slip.
    fn pace(&self, cast: Cast) -> Option<f32> {
        let usual = usual_speed(cast.shows)?;
        let measured = self.clip(cast).travel.speed * self.scale;
        let is_on_ground = !matches!(cast.shows, ClipRole::Ladder | ClipRole::WallRun);
        let made_for = if is_on_ground && measured > LEAST_GAIT_SPEED {
            measured
        } else {
            usual
        };
        Some((self.speed() / made_for).clamp(-MAX_PACE, MAX_PACE))
    }

    /// The gait that has to change its pace least.
    fn gait(&self, current: Option<ClipRole>) -> ClipRole {
        let casting = &self.model.casting;
        let strain = |role: ClipRole| {
            let pace = self.pace(casting.of(role).filter(|_| casting.has(role))?)?;
            let loyalty = if current == Some(role) {
                GAIT_LOYALTY
            } else {
                0.0
            };
            Some((role, libm::logf(pace).abs() - loyalty))
        };
        let gaits = [ClipRole::Walk, ClipRole::Run, ClipRole::Sprint].into_iter();
        let best = gaits
            .filter_map(strain)
            .min_by(|(_, a), (_, b)| a.total_cmp(b));
        best.map_or(ClipRole::Walk, |(role, _)| role)
    }

    fn role(&self, playback: &Playback) -> ClipRole {
        let posture = self.posture;
        let is_moving = !posture.is_at_rest();
        match posture.act {
            Act::Slide => ClipRole::Slide,
            Act::Dash => ClipRole::Dash,
            Act::WallRun { .. } => ClipRole::WallRun,
            Act::Climb { .. } => ClipRole::Climb,
            Act::Vault | Act::Hurdle { .. } => ClipRole::Vault,
            Act::Ladder => ClipRole::Ladder,
            Act::Zipline => ClipRole::Zipline,
            Act::Hang => ClipRole::Hang,
            Act::Grapple { .. } if !posture.grounded => ClipRole::Swing,
            Act::Cover { peeking: true, .. } if !posture.crouched => ClipRole::Aim,
            Act::Cover { .. } if !is_moving && posture.crouched => ClipRole::CoverCrouch,
            Act::Cover { .. } if !is_moving => ClipRole::Cover,
            _ if posture.crouched && is_moving && posture.grounded => ClipRole::CrouchWalk,
            _ if posture.crouched && posture.grounded => ClipRole::Crouch,
            _ if !posture.grounded && posture.velocity.y > 0.0 => ClipRole::Jump,
            _ if !posture.grounded => ClipRole::Fall,
            _ if is_moving => self.gait(playback.role),
            _ if posture.aims_on_foot() => ClipRole::Aim,
            _ if playback.is_landing() => ClipRole::Land,
            _ => ClipRole::Idle,
        }
    }

    /// Degrees to the left of the character's own facing.
    fn turn(&self, aim: Option<Vec3>) -> f32 {
        match (self.posture.act, aim) {
            (Act::Cover { peeking: true, .. }, Some(aim)) => {
                turn_between(self.posture.facing, yaw_of(aim)).clamp(-MOST_AIM_TURN, MOST_AIM_TURN)
            }
            (_, Some(aim)) if self.posture.aims_on_foot() => turn_to_aim(self.posture, aim),
            _ => self.posture.figure_turn(),
        }
    }

    /// Degrees to the right, about the feet.
    fn tilt(&self) -> f32 {
        match self.posture.act {
            Act::Cover { lean, .. } => lean * TILT,
            Act::WallRun { .. } if self.model.casting.has(ClipRole::WallRun) => 0.0,
            Act::WallRun { wall_on_left: true } => TILT,
            Act::WallRun { .. } => -TILT,
            _ => 0.0,
        }
    }
}

impl Playback {
    fn is_landing(&self) -> bool {
        let goes_on = self.role == Some(ClipRole::Land) && self.seconds_in_role < LANDING_SECONDS;
        goes_on || self.fall_speed > LANDING_SPEED
    }

    fn advance(&mut self, actor: &Actor, seconds: f32) {
        let role = actor.role(self);
        if self.role.replace(role) != Some(role) {
            self.seconds_in_role = 0.0;
        }
        self.seconds_in_role += seconds;
        self.fall_speed = -actor.posture.velocity.y;
        let Some(cast) = actor.model.casting.of(role) else {
            self.layers.clear();
            return;
        };

        let length = actor.clip(cast).seconds.max(f32::EPSILON);
        let played = self.seconds_in_role / length;
        let share = match (cast.shows, actor.posture.act, actor.pace(cast)) {
            (_, _, Some(pace)) => {
                self.stride = (self.stride + pace * seconds / length).rem_euclid(1.0);
                self.stride
            }
            (ClipRole::Climb | ClipRole::Vault, Act::Climb { progress }, _) => progress,
            (ClipRole::Climb | ClipRole::Vault, Act::Hurdle { progress }, _) => progress,
            (ClipRole::Jump | ClipRole::Land | ClipRole::Vault | ClipRole::Climb, ..) => {
                played.min(1.0)
            }
            _ => played.fract(),
        };
        self.fade_to(cast.clip, share, seconds);
    }

    /// Brings a clip to the front, and takes weight from the others.
    fn fade_to(&mut self, clip: usize, share: f32, seconds: f32) {
        let known = self.layers.iter().position(|layer| layer.clip == clip);
        let before = known.map_or(0.0, |index| self.layers.remove(index).weight);
        let others: f32 = self.layers.iter().map(|layer| layer.weight).sum();
        let weight = if others > 0.0 {
            (before + seconds / FADE_SECONDS).min(1.0)
        } else {
            1.0
        };
        for layer in &mut self.layers {
            layer.weight *= (1.0 - weight) / others;
        }
        self.layers.retain(|layer| layer.weight > 0.0);
        self.layers.insert(
            0,
            Layer {
                clip,
                weight,
                share,
            },
        );
    }

    /// Bevy only blends the layers. Their time is kept here.
    fn apply(&self, clips: &[Clip], player: &mut AnimationPlayer) {
        player.stop_all();
        for layer in &self.layers {
            let clip = &clips[layer.clip];
            let animation = player.start(clip.node).pause();
            animation
                .set_weight(layer.weight)
                .set_seek_time(layer.share * clip.seconds);
        }
    }

    /// How far root motion has taken the model from its origin, in its own units.
    fn drift(&self, clips: &[Clip]) -> Vec3 {
        let of_layer = |layer: &Layer| clips[layer.clip].travel.drift * layer.share * layer.weight;
        self.layers.iter().map(of_layer).sum()
    }
}

pub(super) fn play(
    time: Res<Time>,
    figures: Query<&RiggedFigure>,
    mut models: Query<(&Model, &mut Playback, &mut Transform, &ChildOf)>,
    mut players: Query<&mut AnimationPlayer>,
) {
    for (model, mut playback, mut transform, parent) in &mut models {
        let Ok(rigged) = figures.get(parent.parent()) else {
            continue;
        };
        let actor = Actor {
            model,
            posture: &rigged.posture,
            scale: rigged
                .figure
                .scale
                .unwrap_or(rigged.height / model.rig.height),
        };
        let mut seconds = time.delta_secs();
        if let Some(frozen_at) = rigged.frozen_at {
            *playback = Playback::default();
            seconds = frozen_at;
        }
        let easing = match playback.role {
            Some(_) => 1.0 - libm::expf(-TURN_RATE * seconds),
            None => 1.0,
        };
        playback.advance(&actor, seconds);
        playback.turn += turn_between(playback.turn, actor.turn(rigged.aim)) * easing;
        playback.tilt = playback.tilt.lerp(actor.tilt(), easing);

        // A glTF faces +Z, and a character −Z.
        let yaw = playback.turn + 180.0 + rigged.figure.yaw;
        let rotation = Quat::from_rotation_z(-playback.tilt.to_radians())
            * Quat::from_rotation_y(yaw.to_radians());
        *transform = Transform {
            translation: rotation * -playback.drift(&model.rig.clips) * actor.scale,
            rotation,
            scale: Vec3::splat(actor.scale),
        };
        let mut own_players = players.iter_many_mut(&model.players);
        while let Some(mut player) = own_players.fetch_next() {
            playback.apply(&model.rig.clips, &mut player);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn weights(playback: &Playback) -> Vec<(usize, u32)> {
        let percent = |layer: &Layer| (layer.clip, (layer.weight * 100.0).round() as u32);
        playback.layers.iter().map(percent).collect()
    }

    #[test]
    fn a_fade_that_is_interrupted_goes_on_from_where_it_was() {
        let mut playback = Playback::default();
        playback.fade_to(1, 0.0, 0.0);
        assert_eq!(weights(&playback), [(1, 100)]);
        playback.fade_to(2, 0.0, FADE_SECONDS / 2.0);
        assert_eq!(weights(&playback), [(2, 50), (1, 50)]);
        playback.fade_to(3, 0.0, FADE_SECONDS / 2.0);
        assert_eq!(weights(&playback), [(3, 50), (2, 25), (1, 25)]);
        playback.fade_to(1, 0.0, FADE_SECONDS);
        assert_eq!(weights(&playback), [(1, 100)]);
    }
}
