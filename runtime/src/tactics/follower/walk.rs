//! Walking one path, as straight as the floor allows.

use glam::Vec3;

use super::{Senses, steering};
use crate::math::flat;
use crate::movement::{Button, Input, TICK_RATE, TICK_SECONDS};
use crate::tactics::path::{Ban, Waypoint};
use crate::tactics::{Path, REST_SPEED};

/// A farther waypoint to run at is looked for once in this many ticks.
const LOOK_EVERY: u64 = 6;
/// It is up to this many metres away. A path that avoids threats must be kept to more closely.
const LOOK_AHEAD: f32 = 7.0;
const WARY_LOOK_AHEAD: f32 = 3.5;
/// The sweep toward it is this share of the body's radius, so that a wall alongside doesn't stop it.
const SWEPT_RADIUS: f32 = 0.9;
/// A waypoint is passed within this many metres.
const PASSED: f32 = 0.15;
/// Where it takes care, that is this many, by when it has nearly stopped.
const PASSED_WITH_CARE: f32 = 0.03;
/// A leap starts, and a path ends, within this many metres of its place.
const LINED_UP: f32 = 0.01;
/// Where something keeps the character from getting so near, this many metres will do.
const NEAR_ENOUGH: f32 = 0.3;
/// It has stalled after this many ticks in which it got no more than `HEADWAY` metres nearer.
const STALL_TICKS: u64 = TICK_RATE as u64 / 3;
const HEADWAY: f32 = 0.02;
/// In the air that is this many ticks, since it may be falling.
const AIR_STALL_TICKS: u64 = 2 * TICK_RATE as u64;
/// It has strayed this many metres farther from its waypoint than it was, or below it.
const STRAYED: f32 = 2.0;

/// What came of a tick of walking.
pub(super) enum Stride {
    Going(Input),
    /// The character is at rest on the start of this leap.
    Leap(u32),
    AtEnd,
    /// It was pushed, or fell.
    Strayed,
    /// It can't go on. The move is to blame if it was made just as it was baked.
    Failed(Option<Ban>),
}

#[derive(Debug, Clone)]
pub(super) struct Walk {
    path: Path,
    /// The index of the waypoint that it runs at.
    aim: usize,
    /// Whether it came to that from the one before, and not by cutting a corner.
    is_on_link: bool,
    /// Whether it has just played the leap that starts there.
    has_leapt: bool,
    next_look: u64,
    /// How near it has been to that waypoint, and on which tick.
    nearest: f32,
    nearest_on: u64,
    /// The height of the feet as it set off for it.
    set_off_at: f32,
    /// Where it last gave up getting any nearer to a waypoint.
    stalled_at: Vec3,
}

impl Walk {
    pub fn new(path: Path) -> Self {
        Self {
            path,
            aim: 0,
            is_on_link: false,
            has_leapt: false,
            next_look: 0,
            nearest: f32::INFINITY,
            nearest_on: 0,
            set_off_at: f32::NEG_INFINITY,
            stalled_at: Vec3::INFINITY,
        }
    }

    pub fn ahead(&self) -> &[Waypoint] {
        &self.path.waypoints[self.aim..]
    }

    fn waypoint(&self) -> Waypoint {
        self.path.waypoints[self.aim]
    }

    /// Whether the character has to come to rest on a waypoint.
    fn is_stop(&self, index: usize) -> bool {
        index + 1 == self.path.waypoints.len() || self.path.waypoints[index].leap.is_some()
    }

    pub fn stride(&mut self, senses: Senses, is_careful: bool) -> Stride {
        let state = senses.state;
        if let Some(ban) = self.finish_leap(senses) {
            return Stride::Failed(Some(ban));
        }
        if let Some(input) = steering::letting_go(state) {
            self.nearest_on = state.tick;
            return Stride::Going(input);
        }
        let step_height = senses.rules.profile.body.step_height;
        let floor = senses.network.floor_under(state.position, step_height);
        if state.is_grounded() && !is_careful {
            self.pass_waypoints(senses);
            if let Some(floor) = floor.filter(|_| state.tick >= self.next_look) {
                self.look_ahead(senses, floor);
            }
        }

        let waypoint = self.waypoint();
        let (mut direction, distance) = flat(waypoint.at - state.position).normalize_and_length();
        if let Some(ending) = self.ending(senses, distance, is_careful) {
            return ending;
        }
        if let Some(floor) = floor.filter(|_| !is_careful) {
            direction = steering::round_others(senses, floor, direction, distance);
        }
        let is_low = |floor: u32| !senses.network.floor(floor).can_stand;
        let may_duck = state.crouched || floor.is_some_and(is_low) || is_low(waypoint.floor);
        let mut input = steering::running(senses, direction, distance, may_duck);
        // On the rim of a bed under a low ceiling, the gait's look ahead misses the bed's top.
        if is_careful && is_low(waypoint.floor) {
            input.held.set(Button::Crouch, true);
        }
        Stride::Going(input)
    }

    /// Goes on from a leap that has just been played. Returns its floors if it fell short.
    fn finish_leap(&mut self, senses: Senses) -> Option<Ban> {
        if !std::mem::take(&mut self.has_leapt) {
            return None;
        }
        let leap = senses.network.leap(self.waypoint().leap?);
        if !leap.has_ended_well(senses.state, &senses.rules.profile.body) {
            return Some([leap.from, leap.to]);
        }
        self.aim_at(self.aim + 1, senses, false);
        None
    }

    fn aim_at(&mut self, index: usize, senses: Senses, is_on_link: bool) {
        self.aim = index;
        self.is_on_link = is_on_link;
        self.nearest = f32::INFINITY;
        self.set_off_at = senses.state.position.y;
    }

    fn is_within(&self, metres: f32, senses: Senses) -> bool {
        let offset = self.waypoint().at - senses.state.position;
        flat(offset).length() <= metres
            && offset.y.abs() <= senses.rules.profile.body.step_height
            && senses.state.is_grounded()
    }

    fn pass_waypoints(&mut self, senses: Senses) {
        let stride = flat(senses.state.velocity).length() * TICK_SECONDS;
        while !self.is_stop(self.aim) && self.is_within(PASSED.max(stride), senses) {
            self.aim_at(self.aim + 1, senses, true);
            self.next_look = 0;
        }
    }

    /// Aims at a farther waypoint that is in a straight line, trying the farthest first.
    fn look_ahead(&mut self, senses: Senses, floor: u32) {
        self.next_look = senses.state.tick + LOOK_EVERY;
        let range = if self.path.query.avoid.is_empty() {
            LOOK_AHEAD
        } else {
            WARY_LOOK_AHEAD
        };
        let waypoints = &self.path.waypoints;
        let mut length = senses.state.position.distance(self.waypoint().at);
        let mut farthest = self.aim;
        while !self.is_stop(farthest) {
            length += waypoints[farthest].at.distance(waypoints[farthest + 1].at);
            // The next is always tried, so that a large floor's middle needn't be visited.
            if length > range && (farthest > self.aim || length > LOOK_AHEAD) {
                break;
            }
            farthest += 1;
        }
        let mut skip = farthest - self.aim;
        while skip > 0 {
            if is_straight_to(waypoints[self.aim + skip], floor, senses) {
                self.aim_at(self.aim + skip, senses, false);
                return;
            }
            skip /= 2;
        }
    }

    /// Why the walk to the waypoint ends on this tick, if it does.
    fn ending(&mut self, senses: Senses, distance: f32, is_careful: bool) -> Option<Stride> {
        let state = senses.state;
        if distance < self.nearest - HEADWAY {
            self.nearest = distance;
            self.nearest_on = state.tick;
        }
        let patience = if state.is_grounded() {
            STALL_TICKS
        } else {
            AIR_STALL_TICKS
        };
        let has_stalled = state.tick > self.nearest_on + patience;
        // Skipping one waypoint after another from the same place would only put off a new path.
        let has_stalled_here = self.stalled_at.distance(state.position) <= HEADWAY;
        let is_stop = self.is_stop(self.aim);
        let slack = if has_stalled && (is_stop || !has_stalled_here) {
            NEAR_ENOUGH
        } else if is_stop {
            LINED_UP
        } else {
            PASSED_WITH_CARE
        };
        if has_stalled {
            self.stalled_at = state.position;
        }
        if self.is_within(slack, senses) {
            if !is_stop {
                self.aim_at(self.aim + 1, senses, true);
                return None;
            }
            return (has_stalled || state.velocity.length() < REST_SPEED)
                .then(|| self.stop(senses));
        }
        let lowest = self.set_off_at.min(self.waypoint().at.y) - STRAYED;
        let has_strayed = distance > self.nearest + STRAYED || state.position.y < lowest;
        if !has_strayed && !has_stalled {
            return None;
        }
        let ban = self.link().filter(|_| is_careful);
        if has_strayed && ban.is_none() {
            return Some(Stride::Strayed);
        }
        Some(Stride::Failed(ban))
    }

    /// What follows from being at rest on a stop.
    fn stop(&mut self, senses: Senses) -> Stride {
        let Some(leap) = self.waypoint().leap else {
            return Stride::AtEnd;
        };
        // The leap was baked with every move ready.
        if senses.state.dash_cooldown > 0.0 {
            return Stride::Going(steering::standing_still(senses.state));
        }
        let baked = senses.network.leap(leap);
        if !baked.works_from(*senses.state, senses.stepper, senses.rules) {
            return Stride::Failed(Some([baked.from, baked.to]));
        }
        self.has_leapt = true;
        Stride::Leap(leap)
    }

    /// The floors of the baked move that it is making, if it is making one.
    fn link(&self) -> Option<Ban> {
        let before = self.path.waypoints[self.aim.checked_sub(1)?].floor;
        let Waypoint { floor, leap, .. } = self.waypoint();
        if leap.is_some()
            && let Some(after) = self.path.waypoints.get(self.aim + 1)
        {
            return Some([floor, after.floor]);
        }
        (self.is_on_link && before != floor).then_some([before, floor])
    }
}

/// Whether there is floor all the way to a waypoint, with nothing higher than a step in the way.
fn is_straight_to(waypoint: Waypoint, floor: u32, senses: Senses) -> bool {
    let feet = senses.state.position;
    if senses.network.trace(floor, feet, waypoint.at) != Some(waypoint.floor) {
        return false;
    }
    let mut body = senses.rules.profile.body.clone();
    let lift = Vec3::Y * body.step_height;
    body.radius *= SWEPT_RADIUS;
    body.height = (body.height - lift.y).max(2.0 * body.radius);
    let world = senses.rules.world;
    world.is_path_clear(feet + lift, waypoint.at + lift, &body)
}
