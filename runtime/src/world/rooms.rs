//! Decides which closed shells are rooms after all: a scaled-up cube, a sky dome.

use glam::{DVec3, Vec3};

use super::Bounds;
use super::instance::{Instance, Interior};
use crate::level::Tag;
use crate::profile::Body;

/// With no start, only this many of the largest shells are asked whether they hold the level.
const LARGEST_TRIED: usize = 8;
/// A start may be sunk this far into its floor, in metres.
const SINK: f32 = 0.05;

/// A shell: the index of its instance, and its own within that.
type ShellId = (usize, u32);

/// Marks the shells that hold the body at `start` or, with no start, most of the level's other area.
pub(super) fn mark(instances: &mut [Instance], start: Option<Vec3>, body: &Body) {
    let rooms = match start {
        Some(feet) => holding_body(instances, feet, body),
        None => holding_most_area(instances, body),
    };
    for (instance, shell) in rooms {
        instances[instance].rooms.push(shell);
    }
}

fn could_be_room(instance: &Instance, shell: u32) -> bool {
    let shell = &instance.shape.shells[shell as usize];
    instance.plain_interior(shell) == Interior::Solid && !instance.is_tagged(shell, Tag::Solid)
}

fn holds(instance: &Instance, shell: u32, point: Vec3) -> bool {
    instance.shape.shells_holding(instance.local_point(point)).any(|holder| holder == shell)
}

fn holding_body(instances: &[Instance], feet: Vec3, body: &Body) -> Vec<ShellId> {
    let center = feet + Vec3::Y * body.height / 2.0;
    let (up, out) = (body.height / 2.0 - SINK, body.radius - SINK);
    let extremes = [Vec3::Y * up, Vec3::X * out, Vec3::Z * out];
    let mut rooms = Vec::new();
    for (index, instance) in instances.iter().enumerate().filter(|(_, instance)| instance.bounds.contains(center)) {
        for shell in instance.shape.shells_holding(instance.local_point(center)) {
            let whole = extremes
                .iter()
                .all(|&out| holds(instance, shell, center + out) && holds(instance, shell, center - out));
            if whole && could_be_room(instance, shell) {
                rooms.push((index, shell));
            }
        }
    }
    rooms
}

fn holding_most_area(instances: &[Instance], body: &Body) -> Vec<ShellId> {
    let mut candidates: Vec<(ShellId, Bounds)> = Vec::new();
    let mut samples: Vec<(ShellId, Vec3, f64)> = Vec::new();
    for (index, instance) in instances.iter().enumerate() {
        for (number, shell) in (0..).zip(&instance.shape.shells) {
            if could_be_room(instance, number) {
                candidates.push(((index, number), shell.bounds.transformed(&instance.to_world)));
            }
            for &(face, multiple) in &shell.samples {
                let face = &instance.shape.faces[face as usize];
                let corners @ [a, b, c] = instance.world_corners(face);
                let area = (b - a).cross(c - a).length() * f64::from(multiple);
                if instance.collides(face.primitive) {
                    samples.push(((index, number), (corners.iter().sum::<DVec3>() / 3.0).as_vec3(), area));
                }
            }
        }
    }
    let volume = |(instance, shell): ShellId| instances[instance].volume(shell);
    candidates.retain(|(_, bounds)| bounds.size().y >= body.height && bounds.size().min_element() >= 2.0 * body.radius);
    candidates.sort_by(|a, b| volume(b.0).total_cmp(&volume(a.0)));
    candidates.truncate(LARGEST_TRIED);

    // Largest first, so that a sky dome's own area doesn't outweigh what a room inside it holds.
    let mut rooms: Vec<ShellId> = Vec::new();
    for (id, bounds) in candidates {
        let area_where = |test: &dyn Fn(Vec3) -> bool| -> f64 {
            let others = samples.iter().filter(|(owner, ..)| *owner != id && !rooms.contains(owner));
            others.filter(|(_, point, _)| test(*point)).map(|(.., area)| area).sum()
        };
        let half = area_where(&|_| true) / 2.0;
        let inside = |point: Vec3| bounds.contains(point) && holds(&instances[id.0], id.1, point);
        if area_where(&|point| bounds.contains(point)) > half && area_where(&inside) > half {
            rooms.push(id);
        }
    }
    rooms
}
