//! Stairs that the character can't walk up.
//!
//! A block says where its flight is. In art, a flight is several like steps in a row, of which the
//! first is tinted as too low for cover. Either way the character is walked up it.

use glam::{Vec2, Vec3};
use parapet_runtime::level::{Kind, NodeId, Object, ObjectId, Shape, Tag};
use parapet_runtime::math::{TOLERANCE, flat, yaw_of};
use parapet_runtime::movement::{Input, State, TICK_SECONDS, step};
use parapet_runtime::rules::Rules;
use rayon::prelude::*;

use super::{Check, Finder, Problem, Scene, Severity, Topic};
use crate::classes::Class;
use crate::tints::Strip;

pub(super) const FINDER: Finder = Finder {
    checks: &[UNWALKABLE],
    needs_routes: false,
    find,
};

const UNWALKABLE: Check = Check {
    name: "unwalkable-stairs",
    title: "Stairs that can't be walked up",
    severity: Severity::Warning,
    topic: Topic::Limits,
    is_shown_by_reach: false,
};

/// Art counts as stairs from this many steps in a row.
const MIN_STEPS: usize = 3;
/// A tread is at most this many metres deep. Deeper ones are terraces.
const MAX_TREAD: f32 = 0.8;
/// It is at least this many metres deep. Narrower ones are samples of a slope.
const MIN_TREAD: f32 = 0.12;
/// It is level to within this many metres from one sample to the next.
const MAX_UNEVENNESS: f32 = 0.01;
/// A riser is at least this share of the first. Lower ones are kerbs and trim.
const MIN_RISE_SHARE: f32 = 0.6;
/// A riser is at most this many times the character's step. Higher ones are crates.
const MAX_RISER: f32 = 1.6;
/// Above this many degrees, the capsule meets several steps at once.
const LADDER_SLOPE: f32 = 70.0;
/// Treads are sampled this often, in metres.
const SAMPLE_SPACING: f32 = 0.05;
/// A flight in art is followed for this many metres.
const SAMPLED_LENGTH: f32 = 4.0;
/// The walk may take this many times as long as on the level.
const TIME_ALLOWANCE: f32 = 4.0;
/// A block is tried in the middle and at these shares of its width, in case something stands on it.
const LANES: [f32; 3] = [0.0, -0.25, 0.25];

/// One way up some stairs.
struct Flight {
    node: NodeId,
    /// The foot of its first riser.
    foot: Vec3,
    /// The back of its last tread.
    head: Vec3,
}

fn find(scene: &Scene) -> Vec<Problem> {
    let blocks = scene.level.objects.par_iter().filter_map(|(id, object)| {
        let lanes = lanes_of_block(*id, object)?;
        let problems = lanes.iter().map(|flight| problem_of(scene, flight));
        problems
            .collect::<Option<Vec<Problem>>>()?
            .into_iter()
            .next()
    });
    let in_art = scene.strips.par_iter().filter_map(|strip| {
        let flight = flight_from(scene, strip)?;
        problem_of(scene, &flight)
    });
    blocks.chain(in_art).collect()
}

fn is_stairs(object: &Object) -> bool {
    matches!(object.kind(), Kind::Block(block) if block.shape == Shape::Stairs)
}

fn collides(object: &Object) -> bool {
    let nodes = object.nodes_in_place();
    let mut surfaces = nodes.iter().flat_map(|node| node.surfaces());
    !object.hidden && surfaces.any(|(tags, _)| !tags.has(Tag::NoCollision))
}

/// Stairs rise toward their own −Z. Those that are tipped over are ornaments.
fn lanes_of_block(id: ObjectId, object: &Object) -> Option<[Flight; 3]> {
    let Kind::Block(block) = object.kind() else {
        return None;
    };
    let to_world = object.placement.transform();
    let is_upright = to_world.transform_vector3(Vec3::Y).normalize().y > 1.0 - TOLERANCE;
    if !is_stairs(object) || !is_upright || block.is_cut() || !collides(object) {
        return None;
    }
    Some(LANES.map(|x| Flight {
        node: NodeId {
            object: id,
            node: 0,
        },
        foot: to_world.transform_point3(Vec3::new(x, 0.0, 0.5) * block.size),
        head: to_world.transform_point3(Vec3::new(x, 1.0, -0.5) * block.size),
    }))
}

/// The steps that go on up from a strip, if there are enough to be stairs.
fn flight_from(scene: &Scene, strip: &Strip) -> Option<Flight> {
    let body = &scene.rules.profile.body;
    if strip.class != Class::LowCover || strip.length() < 2.0 * body.radius {
        return None;
    }
    let node = scene.wall_of(strip, 0.5)?.node;
    if is_stairs(&scene.level.objects[&node.object]) {
        return None;
    }
    let foot = strip.at(0.5).bottom;
    let mut head = foot;
    let mut last_riser = foot;
    let mut first_rise = None;
    let mut steps = 0;
    for tread in treads(scene.rules, foot, -strip.out, SAMPLED_LENGTH) {
        let rise = tread.y - head.y;
        let depth = flat(tread - last_riser).length();
        if depth > MAX_TREAD {
            break;
        }
        if rise.abs() > MAX_UNEVENNESS {
            let is_like_first = rise >= MIN_RISE_SHARE * *first_rise.get_or_insert(rise);
            if !is_like_first || (steps > 0 && depth < MIN_TREAD) {
                break;
            }
            steps += 1;
            last_riser = tread;
        }
        head = tread;
    }
    (steps >= MIN_STEPS).then_some(Flight { node, foot, head })
}

/// Points on the floor along a line, until it ends or rises by more than any riser.
fn treads(rules: Rules, from: Vec3, direction: Vec3, length: f32) -> impl Iterator<Item = Vec3> {
    let highest_riser = MAX_RISER * rules.profile.body.step_height;
    let ahead = direction * SAMPLE_SPACING;
    let on_floor = std::iter::successors(Some(from - ahead / 2.0), move |last| {
        let above = *last + Vec3::Y * highest_riser;
        if rules.world.ray(above, direction, SAMPLE_SPACING).is_some() {
            return None;
        }
        let tread = rules
            .world
            .ray(above + ahead, Vec3::NEG_Y, 2.0 * highest_riser);
        Some(tread?.point)
    });
    on_floor.skip(1).take((length / SAMPLE_SPACING) as usize)
}

fn problem_of(scene: &Scene, flight: &Flight) -> Option<Problem> {
    let stuck_at = walk_up(scene.rules, flight)?;
    let cause = cause(scene.rules, flight, stuck_at);
    let reason = format!("can't be walked up: {cause}.");
    Some(scene.node_problem(UNWALKABLE, flight.node, stuck_at, &reason))
}

/// Where the feet stop, if that is short of the top. A flight with no floor at its foot is entered
/// some other way, and is not judged.
fn walk_up(rules: Rules, flight: &Flight) -> Option<Vec3> {
    let body = &rules.profile.body;
    let (direction, length) = flat(flight.head - flight.foot).normalize_and_length();
    let in_front = flight.foot - direction * 1.5 * body.radius + Vec3::Y * body.step_height;
    let floor = rules.world.ray(in_front, Vec3::NEG_Y, body.height)?;
    if !rules
        .world
        .has_room(floor.point + Vec3::Y * SAMPLE_SPACING, body, false)
    {
        return None;
    }
    // A wall at the top keeps the capsule this far from the end.
    let goal = length - 2.0 * body.radius;
    let input = Input::new(Vec2::Y, yaw_of(direction), []);
    let mut state = State::new(floor.point, input.yaw);
    let seconds = 1.0 + TIME_ALLOWANCE * length / rules.profile.walk.speed;
    for _ in 0..(seconds / TICK_SECONDS) as u32 {
        (state, _) = step(&state, &input, rules.profile, rules.world);
        let feet = state.position;
        let is_there = (feet - flight.foot).dot(direction) >= goal && feet.y > flight.foot.y;
        if is_there || feet.y >= flight.head.y - body.step_height {
            return None;
        }
    }
    Some(state.position)
}

fn cause(rules: Rules, flight: &Flight, stuck_at: Vec3) -> String {
    let body = &rules.profile.body;
    let (direction, length) = flat(flight.head - flight.foot).normalize_and_length();
    let above_next = stuck_at + direction * (body.radius + SAMPLE_SPACING) + Vec3::Y * body.height;
    let next = rules.world.ray(above_next, Vec3::NEG_Y, body.height);
    let riser = next.map_or(0.0, |tread| tread.point.y - stuck_at.y);
    let slope = (flight.head.y - flight.foot.y).atan2(length).to_degrees();
    let is_step = next.is_some_and(|tread| tread.node == flight.node);
    let chest = stuck_at + direction * body.radius + Vec3::Y * body.crouch_height;
    let ceiling = rules.world.ray(chest, Vec3::Y, body.height);
    if is_step && riser > body.step_height && slope <= LADDER_SLOPE {
        let most = body.step_height;
        format!("a step is {riser:.2} m high, and the character takes up to {most:.2} m")
    } else if ceiling.is_some() {
        let needs = body.height;
        format!("what is overhead leaves less than the {needs:.2} m that the character needs")
    } else if slope > body.max_slope {
        format!("at {slope:.0}°, its treads are too short to stand on")
    } else {
        "something stands in the way".into()
    }
}
