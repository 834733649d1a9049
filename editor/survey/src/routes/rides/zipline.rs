//! Jumping to a zipline, and riding it to its end or to a floor that it passes over.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};
use parapet_runtime::math::flat;
use parapet_runtime::movement::{Button, Input, Mode, State};

use super::{Candidate, MAX_TICKS, MOST_ISLANDS, Ride, floors_near, get_to, ride_out};
use crate::routes::ballistics::Flight;
use crate::routes::map::{Map, PatchPoint};
use crate::routes::plans::Centimetres;
use crate::routes::run::{Gait, Run};
use crate::tints::jump_height;

/// The floor under a cable is looked at this often, in metres, or at this many places at most.
const SPACING: f32 = 1.0;
const MOST_PLACES: f32 = 200.0;
/// A cable is let go over floors up to this many metres below it.
const LONGEST_DROP: f32 = 15.0;
/// Its start is tried from floors within this many metres.
const START_RANGE: f32 = 5.0;
/// A cable that falls by less than this for each metre may go either way.
const NEARLY_LEVEL: f32 = 0.05;
/// The jump to a cable heads this many metres along it, which chooses the way on a level one.
const LEAD: f32 = 0.6;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::routes) struct Descent {
    /// Where the feet are to be when the hands catch.
    catch: Centimetres,
    lets_go_early: bool,
}

/// A floor under a cable.
#[derive(Clone, Copy)]
struct Below {
    floor: PatchPoint,
    /// Where the feet hang over it.
    hanging: Vec3,
}

pub(super) fn candidates(map: &Map) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for cable in map
        .world
        .cables()
        .iter()
        .filter(|_| map.profile.zipline.enabled)
    {
        candidates.extend(along(map, cable.top, cable.bottom));
        let fall = (cable.top - cable.bottom).normalize_or_zero().y;
        if fall < NEARLY_LEVEL {
            candidates.extend(along(map, cable.bottom, cable.top));
        }
    }
    candidates
}

/// The rides from one end of a cable toward the other.
fn along(map: &Map, start: Vec3, end: Vec3) -> Vec<Candidate> {
    let profile = &map.profile;
    let to_feet = Vec3::NEG_Y * profile.body.hand_height();
    let lead = (end - start).normalize_or_zero() * LEAD;
    let by_island = floors_below(map, start, end);

    let first_catch = start + to_feet + lead;
    let near_start = floors_near(map, first_catch, START_RANGE, |_| true).into_iter();
    let mut boardings: Vec<(usize, Vec3)> = near_start.map(|it| (it, first_catch)).collect();
    let reach = jump_height(profile) + profile.zipline.reach;
    for floors in &by_island {
        let in_reach = floors
            .iter()
            .find(|it| it.hanging.y - it.floor.feet.y <= reach);
        boardings.extend(in_reach.map(|it| (it.floor.patch, it.hanging + lead)));
    }

    let drops = by_island
        .iter()
        .map(|floors| (floors[floors.len() / 2].floor.feet, true));
    let goals: Vec<(Vec3, bool)> = drops.chain([(end + to_feet, false)]).collect();
    let mut candidates = Vec::new();
    for (from, catch) in boardings {
        for &(goal, lets_go_early) in goals.iter().filter(|(it, _)| (*it - catch).dot(lead) > 0.0) {
            let catch = catch.into();
            let ride = Ride::Zipline(Descent {
                catch,
                lets_go_early,
            });
            candidates.push(Candidate { from, goal, ride });
        }
    }
    candidates
}

/// The floors under a cable, in its order, for the few islands that have the most.
fn floors_below(map: &Map, start: Vec3, end: Vec3) -> Vec<Vec<Below>> {
    let mut by_island: BTreeMap<usize, Vec<Below>> = BTreeMap::new();
    let places = (start.distance(end) / SPACING).ceil().min(MOST_PLACES);
    for index in 0..places as u32 {
        let on_cable = start.lerp(end, (index as f32 + 0.5) / places);
        let hit = map.world.ray(on_cable, Vec3::NEG_Y, LONGEST_DROP);
        if let Some(feet) = hit.map(|hit| hit.point)
            && let Some(patch) = map.patch_at(feet)
        {
            by_island.entry(map.island[patch]).or_default().push(Below {
                floor: PatchPoint { patch, feet },
                hanging: on_cable - Vec3::Y * map.profile.body.hand_height(),
            });
        }
    }
    let mut islands: Vec<Vec<Below>> = by_island.into_values().collect();
    islands.sort_by_key(|floors| std::cmp::Reverse(floors.len()));
    islands.truncate(MOST_ISLANDS);
    islands
}

fn is_riding(state: &State) -> bool {
    matches!(state.mode, Mode::Zipline(_))
}

impl Descent {
    pub(super) fn take(self, map: &Map, run: &mut Run, goal: Vec3) -> Option<()> {
        let feet = run.state.position;
        let catch = self.catch.metres();
        let under = catch - flat(goal - catch).normalize_or_zero() * LEAD;
        run.attempt(|run| run.walk_to(under.with_y(feet.y), Gait::CAREFUL));
        // A cable that hangs low takes a jump all the same.
        let catch = catch.with_y(catch.y.max(feet.y + map.profile.body.step_height));
        get_to(map, run, [catch; 2], is_riding)?;

        for _ in 0..MAX_TICKS {
            if !self.lets_go_early || !is_riding(&run.state) {
                break;
            }
            let state = run.state;
            let falling = Flight {
                rise: state.velocity.y,
                speed: flat(state.velocity).length(),
                above: state.position.y - goal.y,
                double_jump: false,
                dash: false,
            };
            let is_due = falling.range(&map.profile) >= flat(goal - state.position).length();
            let button = is_due.then_some(Button::Crouch);
            run.tick(Input::new(Vec2::ZERO, state.facing.round(), button))?;
        }
        ride_out(map, run)
    }
}
