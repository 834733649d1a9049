//! `hurdle`: over half cover at a sprint, with no button and no loss of speed.
//!
//! ```text
//!             .-o--------o   The feet rise while the body closes in on the cover,
//!           /     .---.      cross it level, and fall from beyond its far side.
//!   start o       |   |
//! ```

use std::ops::RangeInclusive;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::{Mode, climb, cover};
use crate::level::Tag;
use crate::math::{flat, sin_cos, yaw_of};
use crate::movement::{Button, Input, State, TICK_RATE, Tick, step};
use crate::rules::{CoverClass, CoverSpot, Rules, WALL_GAP};

/// A run is a sprint from this share of the way from walking speed to sprinting speed.
const SPRINT_SHARE: f32 = 0.25;
/// A hurdle has gone wrong if the feet are this many metres from where they should be.
const OFF_COURSE: f32 = 0.1;
/// A dry run goes in strides of this many body radii.
const DRY_RUN_STRIDE: f32 = 0.5;
/// The fall behind the cover begins at this many metres a second, so that the run soon goes on.
const DROP_SPEED: f32 = 2.0;
/// A dry run of that fall goes in steps of this many seconds, and at most this many.
const FALL_STEP: f32 = 0.05;
const MAX_FALL_STEPS: u32 = 200;
/// A hurdle is promised only if a sprint from rest takes it, from one of these many decimetres.
const RUN_UPS: RangeInclusive<u8> = 5..=23;
/// It must come out with this share of its speed, which allows for a graze.
const SPEED_KEPT: f32 = 0.95;

/// The state of a hurdle.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hurdle {
    /// The near edge of the cover's top, where the run crosses it.
    pub lip: Vec3,
    /// The level unit direction of the run.
    pub direction: Vec3,
    /// In metres a second.
    pub speed: f32,
    start: Vec3,
    /// How many metres along the run the feet are at their highest, beyond the cover, and now.
    rise_length: f32,
    length: f32,
    travelled: f32,
}

/// Why some half cover is not hurdled.
#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
pub enum NoHurdle {
    /// The profile has no hurdle, or no vault.
    #[error("switched off in the profile")]
    SwitchedOff,
    /// A vault would end on top.
    #[error("over {0:.2} m deep")]
    Deep(f32),
    /// The character would fall far, or into a hazard.
    #[error("no safe floor within {0:.1} m below where it would come down")]
    NoLanding(f32),
    /// Something is in the way, above it or behind it.
    #[error("no room to pass over it")]
    NoRoom,
    /// There is too little floor in front of it to get up to a sprint.
    #[error("no room for a run-up")]
    NoRunUp,
}

impl Hurdle {
    /// How much of it is done, from 0 to 1.
    pub fn progress(&self) -> f32 {
        (self.travelled / self.length).min(1.0)
    }

    fn feet_at(&self, travelled: f32) -> Vec3 {
        let to_go = 1.0 - (travelled / self.rise_length).min(1.0);
        let top = self.lip.y + WALL_GAP;
        let height = top - (top - self.start.y) * to_go * to_go;
        (self.start + self.direction * travelled).with_y(height)
    }
}

pub(super) fn try_start(tick: &mut Tick) -> bool {
    let profile = tick.profile;
    if !profile.hurdle.enabled || !tick.held(Button::Sprint) || tick.state.crouched {
        return false;
    }
    let walk = &profile.walk;
    let least_speed = walk.speed + SPRINT_SHARE * (walk.sprint_speed - walk.speed);
    let (direction, speed) = flat(tick.state.velocity).normalize_and_length();
    let (_, square_cosine) = sin_cos(profile.hurdle.max_angle);
    let is_meant = tick.input.wish().dot(direction) > square_cosine;
    let is_sprinting = speed > 0.0 && speed >= least_speed * tick.state.speed_multiplier();
    if !is_sprinting || !is_meant {
        return false;
    }
    let reach = profile.body.radius + speed * profile.hurdle.lead_time;
    let Some(wall) = cover::find(tick, tick.state.position, direction, reach) else {
        return false;
    };
    if wall.spot.class != CoverClass::Half || -wall.spot.out.dot(direction) < square_cosine {
        return false;
    }
    let Ok(hurdle) = plan(tick, wall.hit.point, &wall.spot, direction * speed) else {
        return false;
    };
    tick.leave_ground();
    tick.state.crouched = true;
    tick.state.coyote = 0.0;
    tick.switch(Mode::Hurdle(hurdle));
    true
}

/// Checks that a sprint which is square to some half cover hurdles it at the point `wall`.
pub fn check_hurdle(wall: Vec3, cover: &CoverSpot, rules: Rules) -> Result<(), NoHurdle> {
    let mut tick = Tick::asking(State::new(cover.stance, 0.0), rules);
    let velocity = -cover.out * rules.profile.walk.sprint_speed;
    let reason = match plan(&mut tick, wall, cover, velocity) {
        Ok(_) => NoHurdle::NoRunUp,
        // A hurdle that leaves the ground farther out may still have room.
        Err(NoHurdle::NoRoom) => NoHurdle::NoRoom,
        Err(reason) => return Err(reason),
    };
    let mut run_ups = RUN_UPS.map(|decimetres| f32::from(decimetres) / 10.0);
    if !run_ups.any(|run_up| is_taken_from_rest(run_up, wall, cover, rules)) {
        return Err(reason);
    }
    Ok(())
}

fn is_taken_from_rest(run_up: f32, wall: Vec3, cover: &CoverSpot, rules: Rules) -> bool {
    let profile = rules.profile;
    let body = &profile.body;
    let above = cover.stance + cover.out * run_up + Vec3::Y * body.step_height;
    let feet = rules.world.settle(above, body, profile.cover.full_height);
    let Some(feet) = feet.filter(|feet| rules.world.has_room(*feet, body, false)) else {
        return false;
    };
    let sprint = Input::new(Vec2::Y, yaw_of(-cover.out), [Button::Sprint]);
    let mut state = State::new(feet, sprint.yaw);
    let mut taken: Option<Hurdle> = None;
    for _ in 0..2 * TICK_RATE {
        (state, _) = step(&state, &sprint, profile, rules.world);
        if let Mode::Hurdle(hurdle) = state.mode {
            taken = Some(hurdle);
        } else if let Some(hurdle) = taken {
            let is_here = flat(hurdle.lip - wall).length() <= body.radius;
            return is_here && flat(state.velocity).length() >= SPEED_KEPT * hurdle.speed;
        }
    }
    false
}

/// The way over some cover from where the character is, if a dry run gets to its end.
fn plan(
    tick: &mut Tick,
    wall: Vec3,
    cover: &CoverSpot,
    velocity: Vec3,
) -> Result<Hurdle, NoHurdle> {
    let profile = tick.profile;
    if !profile.hurdle.enabled || !profile.cover.vault {
        return Err(NoHurdle::SwitchedOff);
    }
    let front_height = cover.stance.y + cover.height.ok_or(NoHurdle::NoRoom)?;
    let top = climb::sample_top(tick, wall, cover.out, front_height);
    let depth = top
        .far_side
        .ok_or(NoHurdle::Deep(profile.cover.vault_depth))?;

    let start = tick.state.position;
    let (direction, speed) = velocity.normalize_and_length();
    let cosine = -cover.out.dot(direction);
    let to_face = (start - wall).dot(cover.out);
    let radius = profile.body.radius;
    let hurdle = Hurdle {
        lip: wall.with_y(top.height),
        direction,
        speed,
        start,
        rise_length: (to_face - radius).max(WALL_GAP) / cosine,
        length: (to_face + depth + radius) / cosine,
        travelled: 0.0,
    };
    tick.dry_run(|tick| {
        if !gets_across(tick, hurdle) {
            return Err(NoHurdle::NoRoom);
        }
        if !lands_safely(tick, &hurdle) {
            return Err(NoHurdle::NoLanding(profile.hurdle.max_drop));
        }
        Ok(hurdle)
    })
}

fn gets_across(tick: &mut Tick, mut hurdle: Hurdle) -> bool {
    tick.state.crouched = true;
    let stride = DRY_RUN_STRIDE * tick.profile.body.radius;
    while hurdle.travelled < hurdle.length {
        let length = stride.min(hurdle.length - hurdle.travelled + WALL_GAP);
        if !advance(tick, &mut hurdle, length) {
            return false;
        }
    }
    true
}

/// Goes on from beyond the cover, since a move that takes no button must not throw the player off a
/// roof.
fn lands_safely(tick: &mut Tick, hurdle: &Hurdle) -> bool {
    let profile = tick.profile;
    let lowest = hurdle.start.y - profile.hurdle.max_drop;
    let mut velocity = (hurdle.direction * hurdle.speed).with_y(-DROP_SPEED);
    for _ in 0..MAX_FALL_STEPS {
        velocity.y -= profile.jump.gravity * FALL_STEP;
        let hit = tick.sweep(tick.capsule(), velocity * FALL_STEP);
        let contact = hit.map(|hit| hit.contact);
        tick.slide(velocity * FALL_STEP);
        let feet = tick.state.position;
        let is_deadly = contact.is_some_and(|it| it.tags.has(Tag::Hazard))
            || tick.world.is_in_hazard(feet, &profile.body);
        if is_deadly || feet.y < lowest {
            return false;
        }
        match contact {
            Some(floor) if tick.is_floor(floor.normal) => return true,
            Some(_) => velocity = Vec3::Y * velocity.y,
            None => {}
        }
    }
    false
}

/// Goes `length` metres on. Returns whether the feet are still on their course.
fn advance(tick: &mut Tick, hurdle: &mut Hurdle, length: f32) -> bool {
    hurdle.travelled += length;
    let goal = hurdle.feet_at(hurdle.travelled);
    // Up first, since cutting the corner would catch on the lip.
    tick.slide(Vec3::Y * (goal.y - tick.state.position.y));
    tick.slide(goal - tick.state.position);
    tick.state.position.distance(goal) <= OFF_COURSE
}

pub(super) fn update(tick: &mut Tick, mut hurdle: Hurdle) {
    let start = tick.state.position;
    let length = hurdle.speed * tick.seconds;
    let is_on_course = advance(tick, &mut hurdle, length);
    tick.state.velocity = (tick.state.position - start) / tick.seconds;
    tick.face(hurdle.direction);
    tick.state.mode = Mode::Hurdle(hurdle);
    if !is_on_course || hurdle.travelled >= hurdle.length {
        tick.state.velocity.y = -DROP_SPEED;
        tick.switch(Mode::Fall);
    }
}
