//! The one weapon: a ray with some spread.

use glam::{Vec2, Vec3, Vec3Swizzles};
use parapet_runtime::math::flat;
use parapet_runtime::movement::{Mode, State};
use parapet_runtime::profile::Profile;
use parapet_runtime::rules::Rules;

use super::Fighter;

/// At a walk or faster the spread is this many times as wide.
const MOVING_SPREAD: f32 = 2.0;
/// A head that leans out of the capsule is a ball of this many body radii.
const HEAD_RADIUS: f32 = 0.5;

/// One shot.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Shot {
    /// The index of the fighter who fired it.
    pub shooter: usize,
    /// Their eye.
    pub from: Vec3,
    /// Where it ended.
    pub to: Vec3,
    /// What it ended on.
    pub struck: Struck,
}

/// What a shot ended on.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Struck {
    /// The fighter with this index.
    Fighter(usize),
    /// A surface with this normal, behind which it would have hit someone.
    Cover(Vec3),
    /// Any other surface, with its normal.
    Level(Vec3),
    /// Nothing, within its range.
    Nothing,
}

/// Whether a character has its hands free, and is not hiding.
pub(super) fn can_fire(state: &State) -> bool {
    match state.mode {
        Mode::Cover(cover) => cover.peek.is_some(),
        Mode::Climb(_) | Mode::Hang(_) | Mode::Ladder(_) | Mode::Hurdle(_) => false,
        _ => true,
    }
}

/// Fires at a point. A shot passes through the shooter's own team.
pub(super) fn fire(
    shooter: usize,
    aim: Vec3,
    fighters: &[Fighter],
    rules: Rules,
    random: &mut fastrand::Rng,
) -> Shot {
    let state = &fighters[shooter].state;
    let line = aim - state.eye(rules.profile);
    let direction = scattered(line, spread_of(state, rules.profile), random);
    trace(shooter, direction, fighters, rules)
}

/// A shot in just this unit direction.
pub(super) fn trace(shooter: usize, direction: Vec3, fighters: &[Fighter], rules: Rules) -> Shot {
    let profile = rules.profile;
    let own = &fighters[shooter];
    let from = own.state.eye(profile);
    let wall = rules.world.sightline(from, direction, profile.rifle.range);
    let reach = wall.map_or(profile.rifle.range, |wall| wall.distance);

    let enemies = (0..fighters.len()).filter(|it| fighters[*it].is_enemy_of(own));
    let bodies = enemies.filter_map(|index| {
        let distance = distance_to_body(from, direction, &fighters[index].state, profile)?;
        (distance <= profile.rifle.range).then_some((index, distance))
    });
    let (struck, distance) = match (bodies.min_by(|a, b| a.1.total_cmp(&b.1)), wall) {
        (Some((index, distance)), _) if distance <= reach => (Struck::Fighter(index), distance),
        (Some(_), Some(wall)) => (Struck::Cover(wall.normal), reach),
        (None, Some(wall)) => (Struck::Level(wall.normal), reach),
        (_, None) => (Struck::Nothing, reach),
    };
    Shot {
        shooter,
        from,
        to: from + direction * distance,
        struck,
    }
}

/// In degrees.
fn spread_of(state: &State, profile: &Profile) -> f32 {
    let pace = (flat(state.velocity).length() / profile.walk.speed).min(1.0);
    profile.rifle.spread * (1.0 + (MOVING_SPREAD - 1.0) * pace)
}

/// A unit direction that is evenly anywhere within `degrees` of another.
fn scattered(line: Vec3, degrees: f32, random: &mut fastrand::Rng) -> Vec3 {
    let direction = line.normalize_or(Vec3::NEG_Z);
    let (across, up) = direction.any_orthonormal_pair();
    let radius = degrees.to_radians().tan() * random.f32().sqrt();
    let offset = Vec2::from_angle(std::f32::consts::TAU * random.f32()) * radius;
    (direction + across * offset.x + up * offset.y).normalize()
}

/// How far a ray goes before it is in a character's capsule or its head, if it ever is.
fn distance_to_body(from: Vec3, direction: Vec3, body: &State, profile: &Profile) -> Option<f32> {
    let radius = profile.body.radius;
    let height = profile.body.height_when(body.crouched);
    // The capsule counts as its ball at the height where the ray passes nearest to its axis.
    let level = direction.xz();
    let along = (body.position - from).xz().dot(level) / level.length_squared().max(f32::EPSILON);
    let passing = from.y + direction.y * along - body.position.y;
    let center = body.position + Vec3::Y * passing.min(height - radius).max(radius);

    let balls = [(center, radius), (body.eye(profile), HEAD_RADIUS * radius)];
    let entries = balls.into_iter().filter_map(|(center, radius)| {
        let along = (center - from).dot(direction);
        let depth_squared = radius * radius - (from + direction * along).distance_squared(center);
        (along > 0.0 && depth_squared >= 0.0).then(|| (along - depth_squared.sqrt()).max(0.0))
    });
    entries.min_by(f32::total_cmp)
}
