//! Choosing where play begins.

use glam::Vec3;

use crate::level::{Level, Start, Tag};
use crate::math::{facing, flat, yaw_of};
use crate::profile::Profile;
use crate::world::{Bounds, World};

/// How many places, spread evenly over the level's floor, are compared.
const CANDIDATES: usize = 400;
/// A start is judged by what is within this many metres of it.
const OUTLOOK: f32 = 15.0;

/// The level's own start or, if it has none, a floor that is roomy, central, at the usual height and among walls.
pub fn default_start(level: &Level, profile: &Profile, world: &World) -> Option<Start> {
    level.start().or_else(|| {
        let mut floors = floor_samples(profile, world);
        floors.retain(|feet| {
            world.has_room(
                *feet + Vec3::Y * profile.body.radius / 2.0,
                &profile.body,
                false,
            )
        });
        let middle = |axis: usize| {
            let mut values: Vec<f32> = floors.iter().map(|feet| feet[axis]).collect();
            values.sort_by(f32::total_cmp);
            values.get(values.len() / 2).copied().unwrap_or_default()
        };
        let center = Vec3::new(middle(0), middle(1), middle(2));
        let spread = floors
            .iter()
            .map(|feet| feet.distance(center))
            .fold(1.0, f32::max);
        let judged = floors.iter().map(|feet| {
            let views: Vec<f32> = (0..8)
                .map(|turn| view(*feet, facing(turn as f32 * 45.0), profile, world))
                .collect();
            let elbow_room = views.iter().copied().fold(3.0, f32::min) / 3.0;
            let among_walls =
                views.iter().filter(|view| **view < OUTLOOK).count().min(5) as f32 / 5.0;
            let level_with = |other: &Vec3| (other.y - feet.y).abs() <= profile.body.step_height;
            let around = (0..8).filter_map(|turn| {
                world.ray(
                    *feet + facing(turn as f32 * 45.0) * 2.0 + Vec3::Y,
                    Vec3::NEG_Y,
                    2.0,
                )
            });
            let firm = around.filter(|hit| level_with(&hit.point)).count() as f32 / 8.0;
            // The height that most floor is at is the ground, and not a roof or a prop.
            let usual = (floors.iter().filter(|other| level_with(other)).count() as f32
                / floors.len() as f32)
                .sqrt();
            (
                elbow_room + among_walls + firm + 2.0 * usual - feet.distance(center) / spread,
                *feet,
            )
        });
        let (_, position) = judged.max_by(|a, b| a.0.total_cmp(&b.0))?;
        // Down the longest view that still has something at its end, else toward the middle.
        let yaws = (0..8)
            .map(|turn| turn as f32 * 45.0)
            .map(|yaw| (view(position, facing(yaw), profile, world), yaw));
        let longest = yaws
            .filter(|(view, _)| *view < OUTLOOK)
            .max_by(|a, b| a.0.total_cmp(&b.0));
        Some(Start {
            position,
            yaw: longest.map_or(yaw_of(center - position), |(_, yaw)| yaw),
        })
    })
}

/// Where to stand for a point that was picked on a surface with this normal: on it, or on the floor below it.
pub fn start_near(point: Vec3, normal: Vec3, profile: &Profile, world: &World) -> Option<Vec3> {
    let body = &profile.body;
    let clear = if body.is_floor(normal.y) {
        point
    } else {
        point + flat(normal).normalize_or_zero() * 1.5 * body.radius
    };
    let from = clear + Vec3::Y * body.step_height * normal.y.signum();
    world
        .ray(from, Vec3::NEG_Y, f32::MAX)
        .map(|floor| floor.point)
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
