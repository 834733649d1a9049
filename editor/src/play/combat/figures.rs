//! A figure in its team's suit for each bot.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use parapet_runtime::movement::{Mode, Posture};

use super::Combat;
use super::bout::Bout;
use crate::play::figure::Figure;

/// A bot that is shot topples over in this many seconds.
const TOPPLE_SECONDS: f32 = 0.4;
/// It then lies this share of its height above the floor, which is half its thickness.
const LYING_HEIGHT: f32 = 0.08;
/// A figure turns at this rate, per second.
const TURN_RATE: f32 = 14.0;

#[derive(Component)]
pub(super) struct BotFigure {
    fighter: usize,
    suit: [u8; 3],
    /// The time of the fight when it was last posed, in seconds.
    posed_at: f32,
}

pub(super) fn sync(
    mut commands: Commands,
    combat: Res<Combat>,
    mut figures: Query<(Entity, &mut BotFigure, &mut Figure, &mut Transform)>,
) {
    let bout = combat.bout();
    let mut missing = bout.map(|bout| bout.suits.clone()).unwrap_or_default();
    for (entity, mut bot, mut figure, mut transform) in &mut figures {
        let wanted = missing.get_mut(bot.fighter);
        match bout.zip(wanted.and_then(|suit| suit.take_if(|it| *it == bot.suit))) {
            Some((bout, _)) => pose(bout, &mut bot, &mut figure, &mut transform),
            None => commands.entity(entity).despawn(),
        }
    }
    for (fighter, suit) in missing.into_iter().enumerate() {
        if let Some((bout, suit)) = bout.zip(suit) {
            let [red, green, blue] = suit;
            commands.spawn((
                Name::new("Bot"),
                BotFigure {
                    fighter,
                    suit,
                    posed_at: 0.0,
                },
                Figure::in_suit(Color::srgb_u8(red, green, blue)),
                Transform::from(Posture::from(&bout.state_shown(fighter))),
            ));
        }
    }
}

fn pose(bout: &Bout, bot: &mut BotFigure, figure: &mut Figure, transform: &mut Transform) {
    let now = bout.seconds_since(0);
    let seconds = (now - std::mem::replace(&mut bot.posed_at, now)).abs();
    let profile = bout.fight.field().rules().profile;
    let height = profile.body.height;
    let mut state = bout.state_shown(bot.fighter);
    let down = bout.seconds_down(bot.fighter);
    if down.is_some() {
        state.mode = Mode::Walk;
        state.velocity = Vec3::ZERO;
        state.crouched = false;
    }
    let brain = bout.fight.brain(bot.fighter);
    let target = brain.and_then(|it| it.follower().look_at);
    let aim = target.and_then(|target| (target - state.eye(profile)).try_normalize());
    let mut posture = Posture::from(&state);
    posture.is_aiming = down.is_none() && brain.is_some_and(|it| it.target().is_some());
    posture.grounded |= down.is_some() || state.velocity == Vec3::ZERO;
    figure.follow(&posture, aim, height, seconds);

    let mut wanted = Transform::from(posture);
    if let Some(down) = down {
        let share = (down / TOPPLE_SECONDS).min(1.0).powi(2);
        wanted.rotate_local_x(FRAC_PI_2 * share);
        wanted.translation.y += LYING_HEIGHT * height * share;
    }
    transform.translation = wanted.translation;
    transform
        .rotation
        .smooth_nudge(&wanted.rotation, TURN_RATE, seconds);
}
