//! Decides which closed shells are rooms after all: a scaled-up cube, a sky dome.

use std::collections::BTreeSet;

use glam::{DVec3, Vec3};

use super::instance::{Instance, Interior};
use super::{Bounds, World};
use crate::level::{NodeId, Tag};
use crate::profile::Body;

/// With no start, only this many of the largest shells are asked whether they hold the level.
const LARGEST_TRIED: usize = 8;
/// A start may be sunk this far into its floor, in metres.
const SINK: f32 = 0.05;

/// A shell: the index of its instance, and its own within that.
type ShellId = (usize, u32);

/// How the rooms were decided, which tells what edits can't change them.
#[derive(Clone, Default)]
pub(super) struct Verdict {
    /// The body's height and radius.
    body: (f32, f32),
    /// Its feet, at the start.
    start: Option<Vec3>,
    /// The shells that are rooms, each by its node and its index in that.
    rooms: BTreeSet<(NodeId, u32)>,
    /// With no start: the least volume of the shells that were asked, and by how much area the closest call went.
    least_volume: f64,
    margin: f64,
}

/// Marks the shells that hold the body at `start` or, with no start, most of the level's other area.
pub(super) fn mark(instances: &mut [Instance], start: Option<Vec3>, body: &Body) -> Verdict {
    let mut verdict = Verdict {
        body: (body.height, body.radius),
        start,
        margin: f64::MAX,
        ..Verdict::default()
    };
    let mut rooms: Vec<ShellId> = Vec::new();
    if let Some(feet) = start {
        for (index, instance) in instances.iter().enumerate() {
            rooms.extend(holding_body(instance, feet, body).map(|shell| (index, shell)));
        }
    } else {
        rooms = holding_most_area(instances, body, &mut verdict);
    }
    for (index, shell) in rooms {
        instances[index].rooms.push(shell);
        verdict.rooms.insert((instances[index].node, shell));
    }
    verdict
}

impl Verdict {
    /// Where the feet were, if a start decided.
    pub fn start(&self) -> Option<Vec3> {
        self.start
    }

    /// The verdict for an edited world with this start, if its rooms are surely the same.
    pub fn confirmed_in(&self, world: &World, start: Option<Vec3>, body: &Body) -> Option<Self> {
        let stands = match start {
            Some(feet) => self.rooms == rooms_around(world, feet, body),
            None => self.stands_despite(world.edited_instances(), body),
        };
        let is_same_body = self.body == (body.height, body.radius);
        (stands && is_same_body).then(|| Self {
            start,
            ..self.clone()
        })
    }

    /// With no start: whether these instances are too small to matter, as they come or go.
    fn stands_despite<'a>(
        &self,
        instances: impl Iterator<Item = &'a Instance>,
        body: &Body,
    ) -> bool {
        let mut area = 0.0;
        for instance in instances {
            area += samples_of(instance).map(|(.., area)| area).sum::<f64>();
            let mut candidates = candidates_of(instance, body);
            if area >= self.margin
                || candidates.any(|(shell, _)| instance.volume(shell) >= self.least_volume)
            {
                return false;
            }
        }
        true
    }
}

fn rooms_around(world: &World, feet: Vec3, body: &Body) -> BTreeSet<(NodeId, u32)> {
    let mut rooms = BTreeSet::new();
    for instance in world.instances_in(Bounds::around([feet, feet + Vec3::Y * body.height])) {
        rooms.extend(holding_body(instance, feet, body).map(|shell| (instance.node, shell)));
    }
    rooms
}

fn could_be_room(instance: &Instance, shell: u32) -> bool {
    let shell = &instance.shape.shells[shell as usize];
    instance.plain_interior(shell) == Interior::Solid && !instance.is_tagged(shell, Tag::Solid)
}

fn holds(instance: &Instance, shell: u32, point: Vec3) -> bool {
    instance
        .shape
        .shells_holding(instance.local_point(point))
        .any(|holder| holder == shell)
}

fn holding_body(instance: &Instance, feet: Vec3, body: &Body) -> impl Iterator<Item = u32> {
    let center = feet + Vec3::Y * body.height / 2.0;
    let (up, out) = (body.height / 2.0 - SINK, body.radius - SINK);
    let extremes = [Vec3::Y * up, Vec3::X * out, Vec3::Z * out];
    let holders = instance
        .bounds
        .contains(center)
        .then(|| instance.shape.shells_holding(instance.local_point(center)));
    holders.into_iter().flatten().filter(move |&shell| {
        could_be_room(instance, shell)
            && extremes.iter().all(|&out| {
                holds(instance, shell, center + out) && holds(instance, shell, center - out)
            })
    })
}

/// The shells that are large enough to be rooms, with their boxes.
fn candidates_of(instance: &Instance, body: &Body) -> impl Iterator<Item = (u32, Bounds)> {
    let closed = (0..)
        .zip(&instance.shape.shells)
        .filter(|(number, _)| could_be_room(instance, *number));
    let boxes =
        closed.map(|(number, shell)| (number, shell.bounds.transformed(&instance.to_world)));
    boxes.filter(|(_, bounds)| {
        bounds.size().y >= body.height && bounds.size().min_element() >= 2.0 * body.radius
    })
}

/// Points that stand for an instance's area: each with its shell, and its share.
fn samples_of(instance: &Instance) -> impl Iterator<Item = (u32, Vec3, f64)> {
    let samples = instance
        .shape
        .shells
        .iter()
        .flat_map(|shell| &shell.samples);
    samples.filter_map(|&(face, multiple)| {
        let face = Some(&instance.shape.faces.all[face as usize])
            .filter(|face| instance.collides(face.primitive))?;
        let corners @ [a, b, c] = instance.world_corners(face);
        Some((
            face.shell,
            (corners.iter().sum::<DVec3>() / 3.0).as_vec3(),
            (b - a).cross(c - a).length() * f64::from(multiple),
        ))
    })
}

fn holding_most_area(instances: &[Instance], body: &Body, verdict: &mut Verdict) -> Vec<ShellId> {
    let mut candidates: Vec<(ShellId, Bounds)> = Vec::new();
    let mut samples: Vec<(ShellId, Vec3, f64)> = Vec::new();
    for (index, instance) in instances.iter().enumerate() {
        candidates
            .extend(candidates_of(instance, body).map(|(shell, bounds)| ((index, shell), bounds)));
        samples
            .extend(samples_of(instance).map(|(shell, point, area)| ((index, shell), point, area)));
    }
    let volume = |(instance, shell): ShellId| instances[instance].volume(shell);
    candidates.sort_by(|a, b| volume(b.0).total_cmp(&volume(a.0)));
    candidates.truncate(LARGEST_TRIED);
    verdict.least_volume = candidates
        .get(LARGEST_TRIED - 1)
        .map_or(0.0, |(id, _)| volume(*id));

    // Largest first, so that a sky dome's own area doesn't outweigh what a room inside it holds.
    let mut rooms: Vec<ShellId> = Vec::new();
    for (id, bounds) in candidates {
        let area_where = |test: &dyn Fn(Vec3) -> bool| -> f64 {
            let others = samples
                .iter()
                .filter(|(owner, ..)| *owner != id && !rooms.contains(owner));
            others
                .filter(|(_, point, _)| test(*point))
                .map(|(.., area)| area)
                .sum()
        };
        let half = area_where(&|_| true) / 2.0;
        let inside = |point: Vec3| bounds.contains(point) && holds(&instances[id.0], id.1, point);
        let within_box = area_where(&|point| bounds.contains(point));
        let held = if within_box > half {
            area_where(&inside)
        } else {
            within_box
        };
        verdict.margin = verdict.margin.min((held - half).abs());
        if held > half {
            rooms.push(id);
        }
    }
    rooms
}
