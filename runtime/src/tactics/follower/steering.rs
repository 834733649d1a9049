//! The input for going one way on foot, round whoever is in it.

use glam::{Vec2, Vec3};

use super::Senses;
use crate::math::{flat, yaw_of};
use crate::movement::{Button, Input, Mode, State, TICK_SECONDS};
use crate::tactics::Gait;

/// The last of a walk closes this share of what is left on each tick, and so settles on its goal.
const CLOSING_SHARE: f32 = 0.3;
/// Others are given this many body radii of room, from axis to axis.
const ROOM: f32 = 3.0;
/// They are swerved round from this many seconds away.
const NOTICE_SECONDS: f32 = 0.5;
/// A swerve needs floor for this many metres.
const SWERVE_LENGTH: f32 = 1.2;

pub(super) fn standing_still(state: &State) -> Input {
    Input::new(Vec2::ZERO, state.facing, [])
}

/// Taps the button that ends a mode in which the character doesn't walk, if it is in one.
pub(super) fn letting_go(state: &State) -> Option<Input> {
    let button = match state.mode {
        Mode::Cover(_) => Button::Cover,
        Mode::Ladder(_) | Mode::Hang(_) => Button::Crouch,
        _ => return None,
    };
    let mut input = standing_still(state);
    input.held.set(button, !state.is_holding(button));
    Some(input)
}

/// Goes in a direction, and jumps if that gets it nowhere.
pub(super) fn hopping(direction: Vec3, state: &State) -> Input {
    let is_wedged = !state.is_grounded() && state.velocity.y <= 0.0;
    let jumps = is_wedged && !state.is_holding(Button::Jump);
    Input::new(Vec2::Y, yaw_of(direction), jumps.then_some(Button::Jump))
}

/// Runs in a level unit direction, no faster than lets it stop within `distance` metres.
pub(super) fn running(senses: Senses, direction: Vec3, distance: f32, may_duck: bool) -> Input {
    let Senses { state, rules, .. } = senses;
    let profile = rules.profile;
    let gait = Gait {
        ducks: may_duck,
        stops: true,
    };
    let pace = gait.pace(state, direction, distance, rules);
    // A sprint would hurdle any half cover just beyond the goal.
    let hurdle_reach = profile.body.radius + profile.walk.sprint_speed * profile.hurdle.lead_time;
    let sprints = !profile.hurdle.enabled || distance > hurdle_reach;
    let top_speed = if pace.ducks || state.crouched {
        profile.walk.crouch_speed
    } else if sprints {
        profile.walk.sprint_speed
    } else {
        profile.walk.speed
    };
    let speed = pace.speed.min(CLOSING_SHARE * distance / TICK_SECONDS);
    let effort = speed / (top_speed * state.speed_multiplier());
    let mut input = Input::new(Vec2::Y * effort.min(1.0), yaw_of(direction), []);
    input.held.set(Button::Sprint, sprints);
    input.held.set(Button::Crouch, pace.ducks);
    input
}

/// A direction that passes the others who are within `distance` metres, where there is floor for it.
pub(super) fn round_others(senses: Senses, floor: u32, direction: Vec3, distance: f32) -> Vec3 {
    let body = &senses.rules.profile.body;
    let feet = senses.state.position;
    let room = ROOM * body.radius;
    let notice = room + flat(senses.state.velocity).length() * NOTICE_SECONDS;
    let right = direction.cross(Vec3::Y);
    let mut swerve = 0.0;
    for other in senses.others {
        let offset = *other - feet;
        let ahead = offset.dot(direction);
        let aside = offset.dot(right);
        let is_in_way = ahead > -body.radius
            && ahead < notice.min(distance)
            && aside.abs() < room
            && offset.y.abs() < body.height
            && offset != Vec3::ZERO;
        if is_in_way {
            // Two who meet head on both keep right.
            let side = if aside > body.radius / 4.0 { -1.0 } else { 1.0 };
            swerve += (side * room + aside) / ahead.max(room);
        }
    }
    if swerve == 0.0 {
        return direction;
    }
    let swerved = (direction + right * f32::clamp(swerve, -1.0, 1.0)).normalize();
    let end = senses
        .network
        .trace(floor, feet, feet + swerved * SWERVE_LENGTH);
    if end.is_some_and(|end| senses.network.floor(end).is_whole) {
        swerved
    } else {
        direction
    }
}
