//! Guessing a spawn point for a level that has none: floors are sampled, and each is given a score.

use glam::Vec3;

use super::compass;
use super::enclosure::{is_sealed, is_under_a_floor};
use crate::level::{Start, Tag};
use crate::math::{facing, flat, yaw_of};
use crate::profile::Profile;
use crate::world::{Bounds, World};

/// How many places, spread evenly over the level's floor, are compared.
const CANDIDATES: usize = 400;
/// A place is judged by looking in this many directions.
const DIRECTIONS: usize = 8;
/// It is judged by what is within this many metres.
const VIEW_RANGE: f32 = 15.0;
/// It is fully roomy with this many metres free all round.
const ROOMY: f32 = 3.0;
/// It is fully among walls if this many of the directions meet one.
const ENOUGH_WALLS: usize = 5;
/// It should have level floor this many metres away, all round.
const FLOOR_AROUND: f32 = 2.0;
/// The steps of the R2 low-discrepancy sequence, which spreads points evenly over a square.
const R2_STEPS: [f32; 2] = [0.754_877_7, 0.569_840_3];
/// Where that sequence starts, so that its first point is not a triangle's corner.
const R2_START: f32 = 0.3;

struct FloorTriangle {
    corners: [Vec3; 3],
    /// Its area up to a limit, so that a huge outer ground doesn't get all the samples.
    weight: f32,
}

pub(super) fn likely_start(profile: &Profile, world: &World) -> Option<Start> {
    let floors = candidates(profile, world);
    let center = Vec3::from_array([0, 1, 2].map(|axis| median(&floors, axis)));
    let distances = floors.iter().map(|feet| feet.distance(center));
    let spread = distances.fold(1.0, f32::max);
    let scored = floors.iter().map(|&feet| {
        let remoteness = feet.distance(center) / spread;
        (score(feet, &floors, profile, world) - remoteness, feet)
    });
    let (_, position) = scored.max_by(|(a, _), (b, _)| a.total_cmp(b))?;
    let yaw = longest_view(position, profile, world).unwrap_or(yaw_of(center - position));
    Some(Start { position, yaw })
}

/// Places on floors with room to stand.
fn candidates(profile: &Profile, world: &World) -> Vec<Vec3> {
    let body = &profile.body;
    let mut floors = sample(&floor_triangles(profile, world));
    floors.retain(|feet| world.has_room(*feet + Vec3::Y * body.radius / 2.0, body, false));
    let mut open = floors.clone();
    open.retain(|&feet| {
        !is_sealed(feet, profile, world) && !is_under_a_floor(feet, profile, world)
    });
    // A level that is inside out all over still needs a start.
    if open.is_empty() { floors } else { open }
}

fn median(points: &[Vec3], axis: usize) -> f32 {
    let mut values: Vec<f32> = points.iter().map(|point| point[axis]).collect();
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or_default()
}

/// How good a spawn point one of the floors would make, up to 5.
fn score(feet: Vec3, floors: &[Vec3], profile: &Profile, world: &World) -> f32 {
    let views: Vec<f32> = compass(DIRECTIONS)
        .map(|yaw| view_length(feet, yaw, profile, world))
        .collect();
    let roominess = views.iter().copied().fold(ROOMY, f32::min) / ROOMY;
    let walls = views.iter().filter(|view| **view < VIEW_RANGE).count();
    let among_walls = walls.min(ENOUGH_WALLS) as f32 / ENOUGH_WALLS as f32;

    let is_level = |other: Vec3| (other.y - feet.y).abs() <= profile.body.step_height;
    let around = compass(DIRECTIONS).filter_map(|yaw| {
        // From a metre above the feet to a metre below them.
        world.ray(
            feet + facing(yaw) * FLOOR_AROUND + Vec3::Y,
            Vec3::NEG_Y,
            2.0,
        )
    });
    let flatness = around.filter(|hit| is_level(hit.point)).count() as f32 / DIRECTIONS as f32;

    // The height that most floor is at is the ground, and not a roof or a prop.
    let level_floors = floors.iter().filter(|other| is_level(**other)).count();
    let share_of_floor = level_floors as f32 / floors.len() as f32;
    let is_bare_roof = walls == 0 && is_over_another(feet, floors, profile);
    let usual_height = if is_bare_roof {
        0.0
    } else {
        share_of_floor.sqrt()
    };
    roominess + among_walls + flatness + 2.0 * usual_height
}

/// Whether a storey lies under a floor. A building's roof has as much area as its ground has, or
/// more.
fn is_over_another(feet: Vec3, floors: &[Vec3], profile: &Profile) -> bool {
    floors.iter().any(|other| {
        flat(*other - feet).length() < VIEW_RANGE && feet.y - other.y > profile.body.height
    })
}

/// The yaw of the longest view that still has something at its end.
fn longest_view(feet: Vec3, profile: &Profile, world: &World) -> Option<f32> {
    let (_, yaw) = compass(DIRECTIONS)
        .map(|yaw| (view_length(feet, yaw, profile, world), yaw))
        .filter(|(length, _)| *length < VIEW_RANGE)
        .max_by(|(a, _), (b, _)| a.total_cmp(b))?;
    Some(yaw)
}

fn view_length(feet: Vec3, yaw: f32, profile: &Profile, world: &World) -> f32 {
    let chest = feet + Vec3::Y * profile.cover.probe_height;
    let hit = world.ray(chest, facing(yaw), VIEW_RANGE);
    hit.map_or(VIEW_RANGE, |hit| hit.distance)
}

fn floor_triangles(profile: &Profile, world: &World) -> Vec<FloorTriangle> {
    let mut floors = Vec::new();
    if world.bounds() == Bounds::EMPTY {
        return floors;
    }
    world.for_each_triangle(Vec3::ZERO, world.bounds(), |triangle| {
        let is_floor = triangle
            .sides()
            .any(|side| profile.body.is_floor(side.normal.y));
        if is_floor && !triangle.tags.has(Tag::Hazard) {
            let [a, b, c] = triangle.corners;
            let area = (b - a).cross(c - a).length() / 2.0;
            floors.push(FloorTriangle {
                corners: triangle.corners,
                weight: area.min(VIEW_RANGE * VIEW_RANGE),
            });
        }
    });
    floors
}

/// Points on the triangles, each of which gets its share by weight.
fn sample(floors: &[FloorTriangle]) -> Vec<Vec3> {
    let total_weight: f32 = floors.iter().map(|floor| floor.weight).sum();
    let weight_per_sample = total_weight / CANDIDATES as f32;
    let mut samples = Vec::new();
    let mut unsampled_weight = 0.0;
    for floor in floors {
        unsampled_weight += floor.weight;
        while unsampled_weight >= weight_per_sample && weight_per_sample > 0.0 {
            samples.push(point_in(floor.corners, samples.len()));
            unsampled_weight -= weight_per_sample;
        }
    }
    samples
}

/// The point of the R2 sequence with this index, in a triangle.
fn point_in([a, b, c]: [Vec3; 3], index: usize) -> Vec3 {
    let [mut u, mut v] = R2_STEPS.map(|step| (R2_START + step * index as f32).fract());
    // Fold the half of the square that is outside the triangle onto it.
    if u + v > 1.0 {
        u = 1.0 - u;
        v = 1.0 - v;
    }
    a + (b - a) * u + (c - a) * v
}
