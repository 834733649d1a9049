//! Which leaps might get from one place to another.

use glam::{IVec3, Vec3};
use parapet_runtime::math::flat;
use parapet_runtime::profile::Profile;
use parapet_runtime::rules::Rules;
use smallvec::SmallVec;

use super::ballistics::{Flight, hands};

/// The two ends of a leap lie back from its edges by about this many metres together.
const INSET: f32 = 0.8;
/// Moves are enough if the leap takes at most this share of their range, and are worth a try up to that one.
const COMFORTABLE: f32 = 0.8;
pub(super) const WORTH_TRYING: f32 = 1.05;
/// A leap up to this many metres long may be over something, and is also tried as high as it goes.
const HOP: f32 = 4.0;
/// A wall to run on is looked for this many metres along the way, and up to that many aside.
const WALL_SEARCH: ([f32; 5], f32) = ([5.0, 8.0, 3.0, 11.0, 1.5], 5.0);
/// How far a swing goes depends much on when the hook is thrown, so each of these is tried.
const THROWS: [Option<u8>; 5] = [None, Some(10), Some(20), Some(30), Some(40)];
/// With the help of a wall or a hook, a goal may be this many metres higher than without.
const AIDED_RISE: f32 = 6.0;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Plan {
    pub jump: bool,
    pub double_jump: bool,
    pub dash: bool,
    /// Whether it counts on catching a ledge.
    pub climb: bool,
    /// Whether each move is made as early as it helps: jumping from the spot, leaving a wall while high, reeling in.
    pub eager: bool,
    pub aid: Aid,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) enum Aid {
    #[default]
    None,
    /// Heads for this place beside a runnable wall, in centimetres.
    Wall(IVec3),
    /// Jumps this many ticks before the hook is in reach, and throws it at once. With none, jumps late and throws when falling.
    Hook(Option<u8>),
}

impl Aid {
    pub fn is_hook(self) -> bool {
        matches!(self, Self::Hook(_))
    }
}

impl Plan {
    /// With every move that the profile has.
    pub fn utmost(profile: &Profile) -> Self {
        let (jump, dash, climb) = (
            profile.jump.enabled,
            profile.dash.enabled,
            profile.ledge.enabled,
        );
        Self {
            jump,
            double_jump: jump && profile.jump.double_jump,
            dash,
            climb,
            ..Self::default()
        }
    }

    /// The share of its range that a leap takes.
    pub fn effort(self, profile: &Profile, distance: f32, rise: f32) -> f32 {
        let (speed, up) = (
            profile.walk.sprint_speed,
            if self.jump {
                profile.jump.speed_for(profile.jump.apex)
            } else {
                0.0
            },
        );
        let (hands, arms) = if self.climb {
            (
                hands(profile),
                profile.ledge.reach_forward + profile.body.radius,
            )
        } else {
            (0.0, 0.0)
        };
        let flight = Flight {
            rise: up,
            speed,
            above: hands - rise + profile.ledge.band,
            double_jump: self.double_jump,
            dash: self.dash,
        };
        let late = if self.jump {
            speed * profile.jump.coyote_time
        } else {
            0.0
        };
        match flight.range(profile) {
            0.0 => f32::INFINITY,
            range => distance / (range + late + arms + INSET),
        }
    }
}

/// Whether a leap is worth thinking about at all.
pub(super) fn is_conceivable(profile: &Profile, distance: f32, rise: f32) -> bool {
    let (utmost, is_aided) = (
        Plan::utmost(profile),
        profile.wall_run.enabled || profile.grapple.enabled,
    );
    let help = if profile.grapple.enabled && profile.grapple.zip {
        profile.grapple.zip_reach
    } else {
        AIDED_RISE
    };
    if is_aided {
        utmost.effort(profile, distance, rise - help).is_finite()
    } else {
        utmost.effort(profile, distance, rise) < 2.0
    }
}

/// The plans to try, the plainest first.
pub(super) fn choose(rules: Rules, hooks: &[Vec3], from: Vec3, to: Vec3) -> SmallVec<[Plan; 4]> {
    let (profile, distance, rise) = (rules.profile, flat(to - from).length(), to.y - from.y);
    let (utmost, mut plans) = (Plan::utmost(profile), SmallVec::new());
    let effort = utmost.effort(profile, distance, rise);
    let has_hook = effort > COMFORTABLE
        && profile.grapple.enabled
        && hooks
            .iter()
            .any(|hook| is_on_the_way(profile, *hook, from, to));
    let (aim, is_plain) = (
        std::cell::LazyCell::new(|| wall_beside(rules, from, to)),
        effort <= WORTH_TRYING,
    );
    let may_run = effort > COMFORTABLE
        && profile.wall_run.enabled
        && distance > 2.0 * profile.wall_run.min_length;
    if !(is_plain || has_hook || may_run) || !is_open(rules, from, to) {
        return plans;
    }
    if is_plain {
        let single = Plan {
            double_jump: false,
            dash: false,
            ..utmost
        };
        let ladder = [
            Plan::default(),
            Plan {
                climb: false,
                ..single
            },
            single,
            Plan {
                dash: false,
                ..utmost
            },
        ];
        let enough = |plan: &Plan| {
            plan.effort(profile, distance, rise) <= COMFORTABLE
                && (plan.jump || rise < -profile.body.step_height)
        };
        plans.extend(
            ladder
                .into_iter()
                .find(enough)
                .filter(|plan| *plan != utmost),
        );
        plans.push(utmost);
        plans.extend((distance < HOP).then_some(Plan {
            eager: true,
            dash: false,
            ..utmost
        }));
    }
    let wall = may_run
        .then(|| *aim)
        .flatten()
        .map(|aim| Aid::Wall((aim * 100.0).as_ivec3()));
    let aids = THROWS
        .into_iter()
        .filter(|_| has_hook)
        .take(if profile.grapple.zip { 1 } else { THROWS.len() })
        .map(Aid::Hook)
        .chain(wall);
    plans.extend(aids.flat_map(|aid| {
        [false, true].map(|eager| Plan {
            aid,
            eager,
            ..utmost
        })
    }));
    plans
}

pub(super) fn is_on_the_way(profile: &Profile, hook: Vec3, from: Vec3, to: Vec3) -> bool {
    let (way, distance) = flat(to - from).normalize_and_length();
    let along = (hook - from).dot(way);
    let aside = flat(hook - from - way * along).length();
    let is_high = hook.y > from.y.min(to.y) + profile.body.height;
    (0.0..distance + profile.grapple.range() / 3.0).contains(&along)
        && aside < profile.grapple.range() / 2.0
        && is_high
}

/// Whether some line is free for the head: straight, or up and over, or out and down. It rules out sealed rooms.
pub(super) fn is_open(rules: Rules, from: Vec3, to: Vec3) -> bool {
    let (body, jump) = (&rules.profile.body, &rules.profile.jump);
    let [from, to] = [from, to].map(|feet| feet + Vec3::Y * 0.8 * body.crouch_height);
    let is_free = |a: Vec3, b: Vec3| {
        (b - a)
            .try_normalize()
            .is_none_or(|way| rules.world.ray(a, way, a.distance(b)).is_none())
    };
    let (upper, highest) = (
        from.y.max(to.y),
        from.y + jump.apex + jump.double_jump_apex + body.height,
    );
    let over = |height: f32| {
        is_free(from.with_y(height), to.with_y(height))
            && is_free(from, from.with_y(height))
            && is_free(to.with_y(height), to)
    };
    is_free(from, to)
        || over(upper)
        || [0.5, 1.0]
            .into_iter()
            .any(|share| highest > upper && over(upper + (highest - upper) * share))
}

/// A place beside a runnable wall that can be met at a shallow angle on the way.
fn wall_beside(rules: Rules, from: Vec3, to: Vec3) -> Option<Vec3> {
    let (profile, (way, distance)) = (rules.profile, flat(to - from).normalize_and_length());
    let chest = from + Vec3::Y * (profile.body.height / 2.0 + profile.jump.apex / 2.0);
    let shallow = (profile.wall_run.min_speed / profile.walk.sprint_speed + 0.04).min(0.99);
    let stations = WALL_SEARCH
        .0
        .into_iter()
        .filter(|along| *along < distance - 1.0);
    stations
        .flat_map(|along| [1.0, -1.0].map(|side| (along, side)))
        .find_map(|(along, side)| {
            let hit = rules.world.ray(
                chest + way * along,
                way.cross(Vec3::Y) * side,
                WALL_SEARCH.1,
            )?;
            let (aim, tangent) = (
                hit.point + flat(hit.normal) * 1.2 * profile.body.radius,
                Vec3::Y.cross(hit.normal),
            );
            let (approach, length) = (aim - chest).normalize_and_length();
            let is_met = approach.dot(tangent).abs() >= shallow && way.dot(tangent).abs() > 0.7;
            (is_met
                && rules.world.ray(chest, approach, length).is_none()
                && rules.find_wall_run(&hit).is_some())
            .then_some(aim)
        })
}
