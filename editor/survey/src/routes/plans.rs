//! Which leaps might get from one place to another.
//!
//! A leap's *effort* is the share of a plan's range that it takes, so above 1 it should fail.

use glam::{IVec3, Vec3};
use parapet_runtime::level::Tag;
use parapet_runtime::math::flat;
use parapet_runtime::movement::{CustomMode, Stepper};
use parapet_runtime::profile::Profile;
use parapet_runtime::rules::Rules;
use smallvec::SmallVec;

use super::ballistics::{Flight, climb_height};
use super::rides::Ride;
use crate::tints::jump_height;

/// The two ends of a leap lie back from its edges by about this many metres together.
const INSET: f32 = 0.8;
/// Up to this effort a plan should do, and no help is looked for.
const COMFORTABLE: f32 = 0.8;
/// Up to this effort a plan is worth a try.
pub(super) const WORTH_TRYING: f32 = 1.05;
/// Two rims are paired up to this effort. Their ends are only roughly known by then.
const CONCEIVABLE: f32 = 2.0;
/// A leap up to this many metres long may be over something, and is also tried as high as it goes.
const HOP: f32 = 4.0;
/// With the help of a wall or a hook, a goal may be this many metres higher than without.
const AIDED_RISE: f32 = 6.0;
/// How far a swing goes depends much on when the hook is thrown, so each of these leads is tried.
const HOOK_LEADS: [Option<u8>; 5] = [None, Some(10), Some(20), Some(30), Some(40)];

/// A wall to run on is looked for these many metres along the way, in this order.
const WALL_STATIONS: [f32; 5] = [5.0, 8.0, 3.0, 11.0, 1.5];
/// It is not looked for within this many metres of the goal.
const WALL_END_MARGIN: f32 = 1.0;
/// It is looked for up to this many metres aside.
const WALL_REACH: f32 = 5.0;
/// It must run along the way to within this cosine, which is about 45°.
const WALL_ALONG_COSINE: f32 = 0.7;
/// The pilot aims this many body radii from it.
const WALL_CLEARANCE: f32 = 1.2;
/// The approach is shallower than the least that starts a run, by this much in its cosine.
const APPROACH_MARGIN: f32 = 0.04;
/// An approach of this cosine, which is 8°, is always shallow enough.
const SHALLOWEST_APPROACH: f32 = 0.99;

pub(super) type Plans = SmallVec<[Plan; 4]>;

/// The moves that a leap may use.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Plan {
    pub jump: bool,
    pub double_jump: bool,
    pub dash: bool,
    /// Whether it counts on catching a ledge.
    pub climb: bool,
    /// Whether each move is made as early as it helps: jumping from the spot, leaving a wall while
    /// high, reeling in, starting a game's own mode while still rising.
    pub eager: bool,
    pub aid: Aid,
}

/// What carries a leap farther than jumping does.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) enum Aid {
    #[default]
    None,
    /// Heads for a place beside a runnable wall.
    Wall { aim: Centimetres },
    /// Jumps `lead` ticks before the hook is in reach, and throws it at once. With no lead it jumps
    /// late, and throws when falling.
    Hook { lead: Option<u8> },
    /// Uses the stepper's own mode with this index.
    Custom { mode: usize },
    /// Something of the level takes the character all the way.
    Ride(Ride),
}

/// A vector in whole centimetres, so that it can be hashed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Centimetres(IVec3);

impl From<Vec3> for Centimetres {
    fn from(metres: Vec3) -> Self {
        Self((metres * 100.0).as_ivec3())
    }
}

impl Centimetres {
    pub fn metres(self) -> Vec3 {
        self.0.as_vec3() / 100.0
    }
}

impl Aid {
    pub fn is_hook(self) -> bool {
        matches!(self, Self::Hook { .. })
    }
}

impl Plan {
    /// With every move that the profile has.
    pub fn utmost(profile: &Profile) -> Self {
        Self {
            jump: profile.jump.enabled,
            double_jump: profile.jump.enabled && profile.jump.double_jump,
            dash: profile.dash.enabled,
            climb: profile.ledge.enabled,
            ..Self::default()
        }
    }

    /// Where the run-up heads for, on a leap to `goal`.
    pub fn first_aim(self, goal: Vec3) -> Vec3 {
        match self.aid {
            Aid::Wall { aim } => aim.metres(),
            _ => goal,
        }
    }

    /// The share of its range that a leap takes. It is infinite if the goal is too high.
    pub fn effort(self, profile: &Profile, distance: f32, rise: f32) -> f32 {
        self.range(profile, rise)
            .map_or(f32::INFINITY, |range| distance / range)
    }

    /// How many metres it covers from a sprint, without its aid, to a goal `rise` metres higher.
    pub fn range(self, profile: &Profile, rise: f32) -> Option<f32> {
        let speed = profile.walk.sprint_speed;
        let mut takeoff_speed = 0.0;
        let mut past_the_edge = 0.0;
        if self.jump {
            takeoff_speed = profile.jump.speed_for(profile.jump.apex);
            past_the_edge = speed * profile.jump.coyote_time;
        }
        let mut reach_up = 0.0;
        let mut reach_forward = 0.0;
        if self.climb {
            reach_up = climb_height(profile);
            reach_forward = profile.ledge.reach_forward + profile.body.radius;
        }
        let flight = Flight {
            rise: takeoff_speed,
            speed,
            above: reach_up - rise + profile.ledge.band,
            double_jump: self.double_jump,
            dash: self.dash,
        };
        let in_flight = flight.range(profile);
        (in_flight != 0.0).then_some(in_flight + past_the_edge + reach_forward + INSET)
    }
}

/// How many metres a game's own mode may carry a leap that begins with jumps, to a goal `rise`
/// metres higher. `None` if the mode is no help there.
pub(super) fn custom_range(mode: &dyn CustomMode, profile: &Profile, rise: f32) -> Option<f32> {
    let jumps = Plan::utmost(profile);
    let carried = mode.route_range(profile, jump_height(profile) - rise);
    (carried > 0.0).then(|| carried + jumps.range(profile, 0.0).unwrap_or_default())
}

/// The indices of the game's own modes that might carry a leap.
fn custom_modes_for(
    stepper: &Stepper,
    profile: &Profile,
    distance: f32,
    rise: f32,
) -> impl Iterator<Item = usize> {
    let modes = stepper.modes().enumerate();
    modes.filter_map(move |(index, mode)| {
        let range = custom_range(mode, profile, rise)?;
        (distance <= WORTH_TRYING * range).then_some(index)
    })
}

/// Whether a leap is worth thinking about at all.
pub(super) fn is_conceivable(
    profile: &Profile,
    stepper: &Stepper,
    distance: f32,
    rise: f32,
) -> bool {
    let utmost = Plan::utmost(profile);
    let with_built_in_moves = if profile.grapple.enabled && profile.grapple.zip {
        utmost
            .range(profile, rise - profile.grapple.zip_reach)
            .is_some()
    } else if profile.grapple.enabled || profile.wall_run.enabled {
        utmost.range(profile, rise - AIDED_RISE).is_some()
    } else {
        utmost.effort(profile, distance, rise) < CONCEIVABLE
    };
    with_built_in_moves
        || custom_modes_for(stepper, profile, distance, rise)
            .next()
            .is_some()
}

/// The plans to try, the plainest first.
pub(super) fn choose(
    rules: Rules,
    stepper: &Stepper,
    hooks: &[Vec3],
    from: Vec3,
    to: Vec3,
) -> Plans {
    let profile = rules.profile;
    let distance = flat(to - from).length();
    let rise = to.y - from.y;
    let utmost = Plan::utmost(profile);
    let effort = utmost.effort(profile, distance, rise);

    let needs_help = effort > COMFORTABLE;
    let may_jump = effort <= WORTH_TRYING;
    let may_hook = needs_help
        && profile.grapple.enabled
        && hooks
            .iter()
            .any(|hook| is_on_the_way(profile, *hook, from, to));
    let may_wall_run =
        needs_help && profile.wall_run.enabled && distance > 2.0 * profile.wall_run.min_length;
    let mut custom_modes = custom_modes_for(stepper, profile, distance, rise).peekable();
    let may_be_carried = needs_help && custom_modes.peek().is_some();
    // The raycasts come last, since they cost the most.
    if !(may_jump || may_hook || may_wall_run || may_be_carried) || !is_open(rules, from, to) {
        return Plans::new();
    }

    let utmost = Plan {
        climb: utmost.climb && !is_tagged_no_climb(rules, to),
        ..utmost
    };
    let mut plans = Plans::new();
    if may_jump {
        add_unaided(&mut plans, utmost, profile, distance, rise);
    }
    if may_hook {
        // When a zip is thrown makes no difference.
        let lead_count = if profile.grapple.zip {
            1
        } else {
            HOOK_LEADS.len()
        };
        for &lead in &HOOK_LEADS[..lead_count] {
            add_aided(&mut plans, utmost, Aid::Hook { lead });
        }
    }
    if may_wall_run && let Some(aim) = wall_beside(rules, from, to) {
        add_aided(&mut plans, utmost, Aid::Wall { aim: aim.into() });
    }
    if may_be_carried {
        for mode in custom_modes {
            add_aided(&mut plans, utmost, Aid::Custom { mode });
        }
    }
    plans
}

/// A leap that counted on the lip of such a floor would come in too low.
fn is_tagged_no_climb(rules: Rules, feet: Vec3) -> bool {
    let step = rules.profile.body.step_height;
    let floor = rules
        .world
        .ray(feet + Vec3::Y * step, Vec3::NEG_Y, 2.0 * step);
    floor.is_some_and(|floor| floor.tags.has(Tag::NoClimb))
}

/// Adds the plainest plan that should do, and then those with every move.
fn add_unaided(plans: &mut Plans, utmost: Plan, profile: &Profile, distance: f32, rise: f32) {
    let no_dash = Plan {
        dash: false,
        ..utmost
    };
    let jump_and_climb = Plan {
        double_jump: false,
        ..no_dash
    };
    let jump = Plan {
        climb: false,
        ..jump_and_climb
    };
    let run_off = Plan::default();
    let is_a_drop = rise < -profile.body.step_height;
    if profile.hurdle.enabled && distance < HOP && rise.abs() <= profile.body.step_height {
        // Whatever lies between may be half cover, which takes only a sprint.
        plans.push(run_off);
    }
    let plainest = [run_off, jump, jump_and_climb, no_dash]
        .into_iter()
        .filter(|plan| plan.jump || is_a_drop)
        .find(|plan| plan.effort(profile, distance, rise) <= COMFORTABLE);
    if let Some(plan) = plainest
        && plan != utmost
    {
        plans.push(plan);
    }
    plans.push(utmost);
    if distance < HOP {
        plans.push(Plan {
            eager: true,
            ..no_dash
        });
    }
}

fn add_aided(plans: &mut Plans, moves: Plan, aid: Aid) {
    for eager in [false, true] {
        plans.push(Plan {
            aid,
            eager,
            ..moves
        });
    }
}

/// Whether a hook is overhead, near the line of a leap, and not far beyond its goal.
pub(super) fn is_on_the_way(profile: &Profile, hook: Vec3, from: Vec3, to: Vec3) -> bool {
    let range = profile.grapple.range();
    let (direction, distance) = flat(to - from).normalize_and_length();
    let along = (hook - from).dot(direction);
    let aside = flat(hook - from - direction * along).length();
    let is_overhead = hook.y > from.y.min(to.y) + profile.body.height;
    (0.0..distance + range / 3.0).contains(&along) && aside < range / 2.0 && is_overhead
}

/// Whether some line is free for the head: straight, or up, across and down. It rules out sealed
/// rooms.
pub(super) fn is_open(rules: Rules, from: Vec3, to: Vec3) -> bool {
    /// The line is at this share of the crouched height.
    const HEAD: f32 = 0.8;

    let body = &rules.profile.body;
    let jump = &rules.profile.jump;
    let from = from + Vec3::Y * HEAD * body.crouch_height;
    let to = to + Vec3::Y * HEAD * body.crouch_height;
    let upper_end = from.y.max(to.y);
    if is_free(rules, from, to) || is_free_over(rules, from, to, upper_end) {
        return true;
    }
    let highest = from.y + jump.apex + jump.double_jump_apex + body.height;
    highest > upper_end
        && [0.5, 1.0]
            .into_iter()
            .any(|share| is_free_over(rules, from, to, upper_end + (highest - upper_end) * share))
}

fn is_free(rules: Rules, from: Vec3, to: Vec3) -> bool {
    let Some(direction) = (to - from).try_normalize() else {
        return true;
    };
    rules
        .world
        .ray(from, direction, from.distance(to))
        .is_none()
}

/// Whether the way up to a height, across, and down again is free.
fn is_free_over(rules: Rules, from: Vec3, to: Vec3, height: f32) -> bool {
    is_free(rules, from.with_y(height), to.with_y(height))
        && is_free(rules, from, from.with_y(height))
        && is_free(rules, to.with_y(height), to)
}

/// A place beside a runnable wall that can be met at a shallow angle on the way.
fn wall_beside(rules: Rules, from: Vec3, to: Vec3) -> Option<Vec3> {
    let profile = rules.profile;
    let (direction, distance) = flat(to - from).normalize_and_length();
    // The capsule's centre, halfway up a jump.
    let center = from + Vec3::Y * (profile.body.height / 2.0 + profile.jump.apex / 2.0);
    let steepest_approach = profile.wall_run.min_speed / profile.walk.sprint_speed;
    let approach_cosine = (steepest_approach + APPROACH_MARGIN).min(SHALLOWEST_APPROACH);
    for along in WALL_STATIONS {
        if along >= distance - WALL_END_MARGIN {
            continue;
        }
        for side in [1.0, -1.0] {
            let sideways = direction.cross(Vec3::Y) * side;
            let Some(hit) = rules
                .world
                .ray(center + direction * along, sideways, WALL_REACH)
            else {
                continue;
            };
            let aim = hit.point + flat(hit.normal) * WALL_CLEARANCE * profile.body.radius;
            let tangent = Vec3::Y.cross(hit.normal);
            let (approach, length) = (aim - center).normalize_and_length();
            if approach.dot(tangent).abs() >= approach_cosine
                && direction.dot(tangent).abs() > WALL_ALONG_COSINE
                && rules.world.ray(center, approach, length).is_none()
                && rules.find_wall_run(&hit).is_some()
            {
                return Some(aim);
            }
        }
    }
    None
}
