//! Finding storeys: gather the floors, let the largest found a storey each, and give the rest to
//! the nearest.

use std::collections::BTreeMap;

use bevy::prelude::*;
use parapet_runtime::level::Level;
use parapet_runtime::profile::Profile;
use parapet_runtime::world::{Triangle, World};

use super::Storey;
use crate::document::round_off;

/// A section is this share of the body's height above the floor, so that it passes through doors
/// and full cover.
pub(crate) const SECTION_SHARE: f32 = 1.05;
/// Storeys are at least this many body heights apart. A floor that is nearer is a step or a dais.
const LEAST_SPACING: f32 = 1.25;
/// A triangle is a floor if the y of its normal is more than this: a slope of about 10°.
const LEVEL_NORMAL_Y: f32 = 0.985;
/// Floors within one band of this many metres are counted together.
const BAND: f32 = 0.25;
/// The room above a floor is measured at most once in this many square metres.
const SAMPLE_AREA: f32 = 1.0;
/// Where a triangle is sampled, as the weights of its corners. A small one gets only the first.
const SAMPLES: [Vec3; 4] = [
    Vec3::splat(1.0 / 3.0),
    Vec3::new(0.7, 0.15, 0.15),
    Vec3::new(0.15, 0.7, 0.15),
    Vec3::new(0.15, 0.15, 0.7),
];
/// A floor that is not a room's needs this many square metres, so that no crate is a storey.
const LEAST_AREA: f32 = 12.0;
/// It also needs this share of the second largest. The largest may be a vast ground.
const LEAST_SHARE: f32 = 0.15;
/// Hilly ground has floor at every height, so only this many of the largest such floors count.
const MOST_MEASURED: usize = 12;
/// A cut is kept this many metres clear of a floor or a ceiling, which would flicker in it.
const CLEARANCE: f32 = 0.05;
/// In metres: how thick the floor of the storey above is taken to be.
const SLAB: f32 = 0.25;
/// In metres from floor to floor, for a new storey above one that has no ceiling.
const USUAL_HEIGHT: f32 = 3.0 + SLAB;
/// Anything more than this many metres overhead is not the floor's ceiling.
const HIGHEST_CEILING: f32 = 12.0;

/// A room's floor, or all the level ground at about one height. Heights are in the world.
#[derive(Debug, Clone, Copy)]
pub(super) struct Floor {
    height: f32,
    /// In square metres.
    area: f32,
    ceiling: Option<f32>,
    /// The top of what covers it, where a storey above would have its floor. Only a room has one.
    roof: Option<f32>,
}

/// The level ground in one band of heights that can be stood on.
#[derive(Default)]
struct Band {
    area: f32,
    /// The height and the area of its largest triangle.
    height: f32,
    largest: f32,
    /// What is above each sample: the height of a ceiling, or infinity for the sky.
    overhead: Vec<f32>,
    /// Square metres that have been passed since the last sample.
    unsampled: f32,
}

pub(super) fn rooms_of(level: &Level) -> Vec<Floor> {
    let mut floors = Vec::new();
    for object in level.objects.values().filter(|object| !object.hidden) {
        let Some(block) = object.as_block() else {
            continue;
        };
        let Some(room) = block.room() else {
            continue;
        };
        let size = block.size * object.placement.scale.abs();
        let floor = object.placement.at.y;
        let ceiling = floor + size.y;
        floors.push(Floor {
            height: floor,
            area: size.x * size.z,
            ceiling: Some(ceiling),
            roof: Some(ceiling + room.walls * object.placement.scale.y.abs()),
        });
    }
    floors
}

/// From the lowest up, with a new one above the last. A level with no floor has none.
pub(super) fn storeys(rooms: &[Floor], world: &World, profile: &Profile) -> Vec<Storey> {
    let body_height = profile.body.height;
    let mut floors = largest_first(rooms);
    floors.extend(measured_floors(world, body_height));
    let groups = group(floors, LEAST_SPACING * body_height);
    let Some(highest) = groups.last() else {
        return Vec::new();
    };

    let new_floor = floor_above(highest);
    let mut storeys = Vec::new();
    for (index, floors) in groups.iter().enumerate() {
        let floor = floors[0].height;
        let plan_cut = floor + SECTION_SHARE * body_height;
        let under_next = groups.get(index + 1).map(|next| next[0].height - SLAB);
        let limits = [ceiling_of(floors), under_next].into_iter().flatten();
        let top = limits.reduce(f32::min);
        let lowest = floors.iter().map(|it| it.height).fold(floor, f32::min);
        storeys.push(Storey {
            floor,
            bottom: (index > 0).then_some(lowest - CLEARANCE),
            plan_cut,
            top: top.map(|top| plan_cut.max(top - CLEARANCE)),
        });
    }
    storeys.push(Storey {
        floor: new_floor,
        bottom: Some(new_floor - CLEARANCE),
        plan_cut: new_floor + SECTION_SHARE * body_height,
        top: None,
    });
    storeys
}

/// Rooms in the order of how much floor there is at their height, in all rooms together.
fn largest_first(rooms: &[Floor]) -> Vec<Floor> {
    let mut areas: BTreeMap<i32, f32> = BTreeMap::new();
    for room in rooms {
        *areas.entry(band_of(room.height)).or_default() += room.area;
    }
    let area_at = |room: &Floor| areas[&band_of(room.height)];
    let mut sorted = rooms.to_vec();
    sorted.sort_by(|a, b| area_at(b).total_cmp(&area_at(a)));
    sorted
}

fn band_of(height: f32) -> i32 {
    (height / BAND).round() as i32
}

/// The heights that have a lot of floor, the largest first.
fn measured_floors(world: &World, body_height: f32) -> Vec<Floor> {
    let mut bands: BTreeMap<i32, Band> = BTreeMap::new();
    if !world.bounds().is_empty() {
        world.for_each_triangle(Vec3::ZERO, world.bounds(), |triangle| {
            if triangle.normal.y > LEVEL_NORMAL_Y {
                let band = bands.entry(band_of(triangle.corners[0].y)).or_default();
                band.add(&triangle, world, body_height);
            }
        });
    }
    let mut floors: Vec<Floor> = bands.into_values().map(Band::into_floor).collect();
    floors.sort_by(|a, b| b.area.total_cmp(&a.area));
    let second_largest = floors.get(1).map_or(0.0, |floor| floor.area);
    let least_area = LEAST_AREA.max(LEAST_SHARE * second_largest);
    floors.retain(|floor| floor.area >= least_area);
    floors.truncate(MOST_MEASURED);
    floors
}

impl Band {
    fn add(&mut self, triangle: &Triangle, world: &World, body_height: f32) {
        let [a, b, c] = triangle.corners;
        let shape = Triangle3d::new(a, b, c);
        self.unsampled += shape.area();
        if self.unsampled < SAMPLE_AREA {
            return;
        }
        let area = std::mem::take(&mut self.unsampled);
        let count = ((area / SAMPLE_AREA) as usize).min(SAMPLES.len());
        for weights in &SAMPLES[..count] {
            let point = Mat3::from_cols(a, b, c) * *weights;
            let above = world.ray(point + Vec3::Y * CLEARANCE, Vec3::Y, HIGHEST_CEILING);
            let is_cramped = above.is_some_and(|hit| hit.distance < body_height);
            // A room's roof is no storey until something is built on it.
            if is_cramped || world.is_cut_away(point, Vec3::Y) {
                continue;
            }
            self.area += area / count as f32;
            let ceiling = above.map_or(f32::INFINITY, |hit| hit.point.y);
            self.overhead.push(ceiling);
            if shape.area() > self.largest {
                self.largest = shape.area();
                self.height = round_off(a).y;
            }
        }
    }

    fn into_floor(mut self) -> Floor {
        self.overhead.sort_by(f32::total_cmp);
        let median = self.overhead.get(self.overhead.len() / 2).copied();
        Floor {
            height: self.height,
            area: self.area,
            ceiling: median.filter(|height| height.is_finite()),
            roof: None,
        }
    }
}

/// The floors of each storey, from the lowest storey up. Each floor joins the nearest storey that
/// is within `spacing`, or else founds one. So a storey's first floor is its main one.
fn group(floors: Vec<Floor>, spacing: f32) -> Vec<Vec<Floor>> {
    let mut groups: Vec<Vec<Floor>> = Vec::new();
    for floor in floors {
        let distance = |group: &[Floor]| (group[0].height - floor.height).abs();
        let near = groups.iter_mut().filter(|group| distance(group) < spacing);
        match near.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            Some(group) => group.push(floor),
            None => groups.push(vec![floor]),
        }
    }
    groups.sort_by(|a, b| a[0].height.total_cmp(&b[0].height));
    groups
}

/// The highest ceiling of a storey's rooms or, if it has none, that of its main floor.
fn ceiling_of(floors: &[Floor]) -> Option<f32> {
    let rooms = floors.iter().filter(|floor| floor.roof.is_some());
    let highest = rooms.filter_map(|room| room.ceiling).reduce(f32::max);
    highest.or(floors[0].ceiling)
}

/// Where a storey on top of one would have its floor: on the roof of its largest room.
fn floor_above(floors: &[Floor]) -> f32 {
    let rooms = floors.iter().filter(|floor| floor.roof.is_some());
    let largest = rooms.max_by(|a, b| a.area.total_cmp(&b.area));
    let roof = largest.and_then(|room| room.roof);
    roof.unwrap_or(floors[0].height + USUAL_HEIGHT)
}
