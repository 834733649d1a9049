//! Choosing where play begins.

use glam::Vec3;

use crate::level::{Level, Start, Tag};
use crate::math::{facing, yaw_of};
use crate::profile::Profile;
use crate::world::{Bounds, World};

/// How many places, spread evenly over the level's floor, are compared.
const CANDIDATES: usize = 400;
/// A start is judged by what is within this many metres of it.
const OUTLOOK: f32 = 15.0;

/// Whether a place is shut in is told by this many level rays.
const FEELERS: usize = 16;
/// A floor beside a point is looked for in rings that are this many body radii apart, up to this many metres away.
const RING_SPACING: f32 = 0.5;
const FARTHEST_RING: f32 = 12.0;
const PLACES_IN_A_RING: usize = 16;

/// The level's own start or, if it has none, a floor that is roomy, central, at the usual height and among walls.
pub fn default_start(level: &Level, profile: &Profile, world: &World) -> Option<Start> {
    level.start().or_else(|| likely_start(profile, world))
}

fn likely_start(profile: &Profile, world: &World) -> Option<Start> {
    let body = &profile.body;
    let mut floors = floor_samples(profile, world);
    floors.retain(|feet| world.has_room(*feet + Vec3::Y * body.radius / 2.0, body, false));
    let mut open = floors.clone();
    open.retain(|feet| {
        !is_sealed(*feet, profile, world) && !is_under_a_floor(*feet, profile, world)
    });
    // A level that is inside out all over still needs a start.
    if !open.is_empty() {
        floors = open;
    }
    let median = |axis: usize| {
        let mut values: Vec<f32> = floors.iter().map(|feet| feet[axis]).collect();
        values.sort_by(f32::total_cmp);
        values.get(values.len() / 2).copied().unwrap_or_default()
    };
    let center = Vec3::new(median(0), median(1), median(2));
    let distances = floors.iter().map(|feet| feet.distance(center));
    let spread = distances.fold(1.0, f32::max);
    let judged = floors.iter().map(|feet| {
        let remoteness = feet.distance(center) / spread;
        (merit(*feet, &floors, profile, world) - remoteness, *feet)
    });
    let (_, position) = judged.max_by(|a, b| a.0.total_cmp(&b.0))?;

    // Down the longest view that still has something at its end, else toward the middle.
    let views = compass(8).map(|yaw| (view(position, facing(yaw), profile, world), yaw));
    let longest = views
        .filter(|(view, _)| *view < OUTLOOK)
        .max_by(|a, b| a.0.total_cmp(&b.0));
    Some(Start {
        position,
        yaw: longest.map_or(yaw_of(center - position), |(_, yaw)| yaw),
    })
}

/// So many yaws, evenly round.
fn compass(count: usize) -> impl Iterator<Item = f32> {
    (0..count).map(move |turn| turn as f32 * 360.0 / count as f32)
}

/// How good a start one of the floors would make, from 0 to 5.
fn merit(feet: Vec3, floors: &[Vec3], profile: &Profile, world: &World) -> f32 {
    let views = compass(8).map(|yaw| view(feet, facing(yaw), profile, world));
    let views: Vec<f32> = views.collect();
    let elbow_room = views.iter().copied().fold(3.0, f32::min) / 3.0;
    let among_walls = views.iter().filter(|view| **view < OUTLOOK).count().min(5) as f32 / 5.0;
    let is_level = |other: &Vec3| (other.y - feet.y).abs() <= profile.body.step_height;
    let around = compass(8)
        .filter_map(|yaw| world.ray(feet + facing(yaw) * 2.0 + Vec3::Y, Vec3::NEG_Y, 2.0));
    let firm = around.filter(|hit| is_level(&hit.point)).count() as f32 / 8.0;
    // The height that most floor is at is the ground, and not a roof or a prop.
    let share = floors.iter().filter(|other| is_level(other)).count() as f32 / floors.len() as f32;
    elbow_room + among_walls + firm + 2.0 * share.sqrt()
}

/// Whether a place is within something that is only modelled from outside, such as a building with no bottom face.
///
/// That is no closed solid, so the body has room there. But there is no way out, and most walls are seen from behind.
fn is_sealed(feet: Vec3, profile: &Profile, world: &World) -> bool {
    let chest = feet + Vec3::Y * profile.cover.probe_height;
    let mut backs = 0;
    for yaw in compass(FEELERS) {
        let Some(hit) = world.ray(chest, facing(yaw), f32::MAX) else {
            return false;
        };
        backs += usize::from(hit.is_from_behind());
    }
    backs > FEELERS / 2
}

/// Whether a place is under a floor or a roof that is only modelled from above.
fn is_under_a_floor(feet: Vec3, profile: &Profile, world: &World) -> bool {
    let chest = feet + Vec3::Y * profile.cover.probe_height;
    let overhead = world.ray(chest, Vec3::Y, f32::MAX);
    overhead.is_some_and(|hit| hit.is_from_behind() && !hit.is_front)
}

/// Where to stand for a point that was picked on a surface with this normal: on it, or on the floor below it.
pub fn start_near(point: Vec3, normal: Vec3, profile: &Profile, world: &World) -> Option<Vec3> {
    let body = &profile.body;
    let from = if body.is_floor(normal.y) {
        point + Vec3::Y * body.step_height
    } else {
        point + normal * 1.5 * body.radius
    };
    let floor = world.ray(from, Vec3::NEG_Y, f32::MAX)?.point;
    if body.is_floor(normal.y) || has_room_on(floor, profile, world) {
        return Some(floor);
    }
    // In a corner, or over clutter at the wall's foot.
    nearest_floor(floor, profile, world).or(Some(floor))
}

fn has_room_on(floor: Vec3, profile: &Profile, world: &World) -> bool {
    let body = &profile.body;
    world.has_room(floor + Vec3::Y * body.step_height / 2.0, body, true)
}

/// The nearest safe floor with room for the body. One that is level with the point or below it comes first.
#[doc(hidden)]
pub fn nearest_floor(point: Vec3, profile: &Profile, world: &World) -> Option<Vec3> {
    let body = &profile.body;
    let spacing = RING_SPACING * body.radius;
    let floor_under = |from: Vec3| {
        let hit = world.ray(from, Vec3::NEG_Y, FARTHEST_RING)?;
        let is_safe = !hit.tags.has(Tag::Hazard) && !world.is_in_hazard(hit.point, body);
        (is_safe && body.is_floor(hit.normal.y)).then_some(hit.point)
    };
    let is_fit = |feet: &Vec3| {
        let lifted = *feet + Vec3::Y * body.step_height;
        let is_firm = |yaw: f32| {
            floor_under(lifted + facing(yaw) * body.radius)
                .is_some_and(|beside| feet.y - beside.y <= body.step_height)
        };
        has_room_on(*feet, profile, world)
            && compass(4).all(is_firm)
            && !is_sealed(*feet, profile, world)
    };
    [body.step_height, body.height]
        .into_iter()
        .find_map(|lift| {
            let radii = (0..=(FARTHEST_RING / spacing) as usize).map(|ring| ring as f32 * spacing);
            let offsets = radii
                .flat_map(|radius| compass(PLACES_IN_A_RING).map(move |yaw| facing(yaw) * radius));
            let mut floors =
                offsets.filter_map(|offset| floor_under(point + offset + Vec3::Y * lift));
            floors.find(is_fit)
        })
}

fn view(feet: Vec3, direction: Vec3, profile: &Profile, world: &World) -> f32 {
    world
        .ray(
            feet + Vec3::Y * profile.cover.probe_height,
            direction,
            OUTLOOK,
        )
        .map_or(OUTLOOK, |hit| hit.distance)
}

/// Points on floors. Each triangle counts by its area, up to a limit, so that a huge outer ground doesn't win.
fn floor_samples(profile: &Profile, world: &World) -> Vec<Vec3> {
    let mut floors: Vec<([Vec3; 3], f32)> = Vec::new();
    let everywhere = world.bounds();
    if everywhere == Bounds::EMPTY {
        return Vec::new();
    }
    world.for_each_triangle(Vec3::ZERO, everywhere, |triangle| {
        if !triangle.tags.has(Tag::Hazard)
            && triangle
                .sides()
                .any(|side| profile.body.is_floor(side.normal.y))
        {
            let [a, b, c] = triangle.corners;
            floors.push((
                triangle.corners,
                ((b - a).cross(c - a).length() / 2.0).min(OUTLOOK * OUTLOOK),
            ));
        }
    });
    let share = floors.iter().map(|(_, weight)| weight).sum::<f32>() / CANDIDATES as f32;
    let (mut samples, mut owed) = (Vec::new(), 0.0);
    for ([a, b, c], weight) in floors {
        owed += weight;
        while owed >= share && share > 0.0 {
            // A low-discrepancy sequence spreads the points of one triangle evenly.
            let [u, v] = [0.754_877_7, 0.569_840_3]
                .map(|step: f32| (0.3 + step * samples.len() as f32).fract());
            let (u, v) = if u + v > 1.0 {
                (1.0 - u, 1.0 - v)
            } else {
                (u, v)
            };
            samples.push(a + (b - a) * u + (c - a) * v);
            owed -= share;
        }
    }
    samples
}
