//! The edges at which the character can step off a level, with nothing below or beyond.

use glam::Vec3;
use rayon::prelude::*;

use super::Reach;
use super::map::Map;
use super::rims::SEGMENT_SIZE;

/// The void is looked for this many metres beyond a rim, which is clear of any trim.
const BEYOND_RIM: f32 = 1.5;
/// Hazards are looked for down to this many metres below the level.
const HAZARD_DEPTH: f32 = 20.0;
/// A floor is walled in if less than this share of a square of its area is open at the sides.
const MAX_OPEN_SHARE: f32 = 0.1;

/// A place on a reached floor from which the character can walk out of the level.
pub(crate) struct Exit {
    pub feet: Vec3,
    /// Exits that are joined by walking have the same one.
    pub island: usize,
}

impl Reach {
    /// The exits of a level that is walled in. One whose first floor lies open, as on a course in
    /// the air, is meant to be fallen off, and has none.
    pub(crate) fn exits(&self) -> Vec<Exit> {
        let map = self.graph().map();
        let segments = self.graph().rims().segments.par_iter();
        let exits: Vec<Exit> = segments
            .filter(|segment| self.is_reached(segment.patches[0]))
            // Floor from which there is no way back is reported as a trap.
            .filter(|segment| !self.is_trap(segment.patches[0]))
            .filter_map(|segment| {
                let mut patches = segment.patches.iter();
                let feet = patches.find_map(|patch| exit_from(map, *patch))?;
                let island = segment.island;
                Some(Exit { feet, island })
            })
            .collect();

        let first_floor = (0..map.patches.len()).filter(|it| map.island[*it] == self.start_island);
        let area: f32 = first_floor.map(|patch| map.patches[patch].area()).sum();
        let from_first_floor = exits.iter().filter(|it| it.island == self.start_island);
        let open_length = from_first_floor.count() as f32 * SEGMENT_SIZE;
        if open_length > MAX_OPEN_SHARE * 4.0 * area.sqrt() {
            return Vec::new();
        }
        exits
    }
}

/// The middle of a patch, if the level ends on one of its sides.
fn exit_from(map: &Map, patch: usize) -> Option<Vec3> {
    let patch = &map.patches[patch];
    let body = &map.profile.body;
    let waist = patch.at + Vec3::Y * body.crouch_height / 2.0;
    let ends_toward = |direction: Vec3| {
        let beyond = waist + direction * (patch.half + BEYOND_RIM);
        map.world.ray(beyond, Vec3::NEG_Y, f32::MAX).is_none()
            && map.world.ray(waist, direction, f32::MAX).is_none()
            && !falls_into_hazard(map, beyond)
    };
    let mut directions = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].into_iter();
    directions.any(ends_toward).then_some(patch.at)
}

/// A hazard below an edge shows that the fall was thought of.
fn falls_into_hazard(map: &Map, from: Vec3) -> bool {
    let body = &map.profile.body;
    let depth = from.y - map.world.bounds().min.y + HAZARD_DEPTH;
    let mut steps = 0..(depth / body.height) as u32;
    steps.any(|step| {
        let feet = from - Vec3::Y * body.height * step as f32;
        map.world.is_in_hazard(feet, body)
    })
}
