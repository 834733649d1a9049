//! Decides which closed shells are rooms although they are wound as solids: a scaled-up cube, a sky
//! dome.
//!
//! A shell is a room if it holds the body at the level's start. With no start, it is one if it
//! holds most of the level's other area.

use std::collections::BTreeSet;

use glam::{DVec3, Vec3};

use super::instance::{Instance, Interior};
use super::{Bounds, World};
use crate::level::{NodeId, Tag};
use crate::profile::Body;

/// With no start, only this many of the largest shells are tested for holding the level.
const MAX_CANDIDATES: usize = 8;
/// The body at a start may be sunk this far into a floor or a wall, in metres.
const SINK: f32 = 0.05;

/// Which shells are rooms, and how that was decided, which tells what edits can't change it.
#[derive(Clone, Default)]
pub(super) struct Rooms {
    /// Each by its node, and its index in that node's shape.
    shells: BTreeSet<(NodeId, u32)>,
    body_height: f32,
    body_radius: f32,
    /// The body's feet, at the start.
    start: Option<Vec3>,
    /// With no start: the volume that a shell needed to be a candidate, in cubic metres.
    min_volume: f64,
    /// With no start: the least change of area that might decide a candidate the other way.
    area_margin: f64,
}

/// A shell among a list of instances.
#[derive(Clone, Copy, PartialEq)]
struct ShellId {
    instance: usize,
    shell: u32,
}

/// A shell that is large enough to be a room.
struct Candidate {
    id: ShellId,
    bounds: Bounds,
    volume: f64,
}

/// A point of the world that stands for a part of a shell's area.
struct AreaSample {
    shell: u32,
    point: Vec3,
    /// Twice the true area. These are only compared with each other.
    area: f64,
}

impl Rooms {
    /// Decides which shells of some instances are rooms, and marks them in the instances.
    pub fn mark(instances: &mut [Instance], start: Option<Vec3>, body: &Body) -> Self {
        let mut rooms = Self {
            body_height: body.height,
            body_radius: body.radius,
            start,
            area_margin: f64::MAX,
            ..Self::default()
        };
        let found = match start {
            Some(feet) => all_holding_body(instances, feet, body),
            None => rooms.holding_most_area(instances, body),
        };
        for id in found {
            let instance = &mut instances[id.instance];
            instance.rooms.push(id.shell);
            rooms.shells.insert((instance.node, id.shell));
        }
        rooms
    }

    /// Where the feet were, if a start decided.
    pub fn start(&self) -> Option<Vec3> {
        self.start
    }

    /// The rooms of an edited world with this start, if they are surely the same as these.
    pub fn confirmed_in(&self, world: &World, start: Option<Vec3>, body: &Body) -> Option<Self> {
        if self.body_height != body.height || self.body_radius != body.radius {
            return None;
        }
        let are_same = match start {
            Some(feet) => self.shells == rooms_around(world, feet, body),
            None => self.are_unaffected_by(world.edited_instances(), body),
        };
        are_same.then(|| Self {
            start,
            ..self.clone()
        })
    }

    /// With no start: whether these instances are too small to matter, as they come or go.
    fn are_unaffected_by<'a>(
        &self,
        instances: impl Iterator<Item = &'a Instance>,
        body: &Body,
    ) -> bool {
        let mut area = 0.0;
        for instance in instances {
            area += samples_of(instance).map(|sample| sample.area).sum::<f64>();
            if area >= self.area_margin {
                return false;
            }
            let mut shells = room_sized_shells(instance, body);
            if shells.any(|(shell, _)| instance.volume(shell) >= self.min_volume) {
                return false;
            }
        }
        true
    }

    /// The shells that hold over half of the other shells' area. Records how close that was.
    fn holding_most_area(&mut self, instances: &[Instance], body: &Body) -> Vec<ShellId> {
        let candidates = largest_candidates(instances, body);
        if let Some(last) = candidates.get(MAX_CANDIDATES - 1) {
            self.min_volume = last.volume;
        }
        let mut samples: Vec<(ShellId, AreaSample)> = Vec::new();
        for (index, instance) in instances.iter().enumerate() {
            for sample in samples_of(instance) {
                samples.push((ShellId::new(index, sample.shell), sample));
            }
        }

        // Largest first, so that a sky dome's own area doesn't outweigh what a room in it holds.
        let mut rooms: Vec<ShellId> = Vec::new();
        for Candidate { id, bounds, .. } in candidates {
            let others = samples
                .iter()
                .filter(|(owner, _)| *owner != id && !rooms.contains(owner))
                .map(|(_, sample)| sample);
            let half = total_area(others.clone()) / 2.0;
            let in_box = others.filter(|sample| bounds.contains(sample.point));
            let mut held = total_area(in_box.clone());
            // The exact test is slow, and needless unless the box holds enough.
            if held > half {
                let instance = &instances[id.instance];
                held = total_area(in_box.filter(|sample| holds(instance, id.shell, sample.point)));
            }
            self.area_margin = self.area_margin.min((held - half).abs());
            if held > half {
                rooms.push(id);
            }
        }
        rooms
    }
}

impl ShellId {
    fn new(instance: usize, shell: u32) -> Self {
        Self { instance, shell }
    }
}

fn could_be_room(instance: &Instance, shell: u32) -> bool {
    let shell = &instance.shape.shells[shell as usize];
    instance.may_be_room
        && instance.declared_interior(shell) == Interior::Solid
        && !instance.is_tagged(shell, Tag::Solid)
}

fn holds(instance: &Instance, shell: u32, point: Vec3) -> bool {
    instance.shells_holding(point).any(|holder| holder == shell)
}

fn all_holding_body(instances: &[Instance], feet: Vec3, body: &Body) -> Vec<ShellId> {
    let mut rooms = Vec::new();
    for (index, instance) in instances.iter().enumerate() {
        for shell in holding_body(instance, feet, body) {
            rooms.push(ShellId::new(index, shell));
        }
    }
    rooms
}

/// Like [`all_holding_body`], for a world that has a tree to search.
fn rooms_around(world: &World, feet: Vec3, body: &Body) -> BTreeSet<(NodeId, u32)> {
    let mut rooms = BTreeSet::new();
    let axis = Bounds::around([feet, feet + Vec3::Y * body.height]);
    for instance in world.instances_in(axis) {
        for shell in holding_body(instance, feet, body) {
            rooms.insert((instance.node, shell));
        }
    }
    rooms
}

/// The shells that could be rooms and hold a standing body: its centre, and its extremes along each
/// axis.
fn holding_body(instance: &Instance, feet: Vec3, body: &Body) -> Vec<u32> {
    let center = feet + Vec3::Y * body.height / 2.0;
    if !instance.bounds.contains(center) {
        return Vec::new();
    }
    let half_height = body.height / 2.0 - SINK;
    let radius = body.radius - SINK;
    let mut shells: Vec<u32> = instance.shells_holding(center).collect();
    shells.retain(|&shell| could_be_room(instance, shell));
    for offset in [Vec3::Y * half_height, Vec3::X * radius, Vec3::Z * radius] {
        shells.retain(|&shell| holds(instance, shell, center + offset));
        shells.retain(|&shell| holds(instance, shell, center - offset));
    }
    shells
}

/// The shells that could be rooms and are large enough for a standing body, with their boxes.
fn room_sized_shells(instance: &Instance, body: &Body) -> impl Iterator<Item = (u32, Bounds)> {
    let shells = (0..).zip(&instance.shape.shells);
    shells.filter_map(|(index, shell)| {
        if !could_be_room(instance, index) {
            return None;
        }
        let bounds = shell.bounds.transformed(&instance.to_world);
        let size = bounds.size();
        let fits_body = size.y >= body.height && size.min_element() >= 2.0 * body.radius;
        fits_body.then_some((index, bounds))
    })
}

/// The largest first.
fn largest_candidates(instances: &[Instance], body: &Body) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for (index, instance) in instances.iter().enumerate() {
        for (shell, bounds) in room_sized_shells(instance, body) {
            candidates.push(Candidate {
                id: ShellId::new(index, shell),
                bounds,
                volume: instance.volume(shell),
            });
        }
    }
    candidates.sort_by(|a, b| b.volume.total_cmp(&a.volume));
    candidates.truncate(MAX_CANDIDATES);
    candidates
}

/// Points that stand for an instance's colliding area.
fn samples_of(instance: &Instance) -> impl Iterator<Item = AreaSample> {
    let shells = instance.shape.shells.iter();
    shells
        .flat_map(|shell| &shell.samples)
        .filter_map(|sample| {
            let face = instance.face(sample.face);
            if !instance.collides(face.primitive) {
                return None;
            }
            let corners = instance.world_corners(face);
            let [a, b, c] = corners;
            Some(AreaSample {
                shell: face.shell,
                point: (corners.iter().sum::<DVec3>() / 3.0).as_vec3(),
                area: (b - a).cross(c - a).length() * f64::from(sample.weight),
            })
        })
}

fn total_area<'a>(samples: impl Iterator<Item = &'a AreaSample>) -> f64 {
    samples.map(|sample| sample.area).sum()
}
