//! Who sees what: cover by whether it hides the body from the threats, and floors by how exposed
//! they are.

use std::collections::BTreeMap;

use glam::Vec3;
use parapet_runtime::level::{Level, Marker};
use parapet_runtime::movement::State;
use parapet_runtime::rules::Rules;
use parapet_runtime::tactics::Sight;
use rayon::prelude::*;

use crate::classes::{Class, Overlay};
use crate::floor_overlay::{FloorOverlay, Shade};
use crate::routes::{CELL, Graph};
use crate::slices::{cells, slices};
use crate::spatial_grid::SpatialGrid;
use crate::tints::{PaintedWall, Survey, TileKey, Tint};

/// Cover is looked for within this many metres of a floor.
pub const FAR_FROM_COVER: f32 = 10.0;
/// A threat sees this many metres.
const SIGHT_RANGE: f32 = 60.0;
/// Cover is shaded in columns that are this many metres wide.
const COLUMN_WIDTH: f32 = 0.25;

/// A level's threat markers.
struct Threats<'a> {
    rules: Rules<'a>,
    eyes: Vec<Vec3>,
}

/// The cover within sight of the threats.
#[derive(Default)]
struct ShadedCover {
    mesh: FloorOverlay,
    /// Stances that hide the body from every threat. One is kept for each cell of the floor grid.
    safe_stances: BTreeMap<[i32; 3], Vec3>,
}

impl Survey {
    /// The cover and the floors within sight of a level's threat markers, shaded. With no threats
    /// it is empty.
    pub fn exposure(&self, level: &Level, graph: &Graph) -> FloorOverlay {
        let threats = Threats::new(level, self.rules());
        let mut cover = ShadedCover::default();
        for (key, tile) in &self.tiles {
            for wall in tile.walls() {
                for tint in wall.tints.iter().filter(|tint| tint.offers(Overlay::Cover)) {
                    cover.add(&threats, *key, wall, tint);
                }
            }
        }
        let safe_stances: Vec<Vec3> = cover.safe_stances.into_values().collect();
        let floors = shade_floors(graph, &threats, &safe_stances);
        floors.joined(cover.mesh).with_exterior_apart(&self.world)
    }
}

impl<'a> Threats<'a> {
    fn new(level: &Level, rules: Rules<'a>) -> Self {
        let mut eyes = Vec::new();
        for (_, marker, transform) in level.markers() {
            if marker == Marker::Threat {
                let standing = State::new(transform.translation.into(), 0.0);
                eyes.push(standing.eye(rules.profile));
            }
        }
        Self { rules, eyes }
    }

    fn are_in_range_of(&self, point: Vec3) -> bool {
        self.eyes
            .iter()
            .any(|eye| eye.distance(point) <= SIGHT_RANGE)
    }

    /// The share of them that see a body, from 0 to 1.
    fn share_seeing(&self, feet: Vec3, crouched: bool) -> f32 {
        let seeing = self.eyes.iter().filter(|eye| {
            eye.distance(feet) <= SIGHT_RANGE
                && Sight::new(**eye, self.rules).sees_body(feet, crouched)
        });
        seeing.count() as f32 / self.eyes.len() as f32
    }
}

impl ShadedCover {
    /// Shades a tint of cover in columns, each by who sees a body that takes cover there.
    fn add(&mut self, threats: &Threats, key: TileKey, wall: &PaintedWall, tint: &Tint) {
        let outline = tint.outline_in_world(key);
        if !threats.are_in_range_of(outline.center()) {
            return;
        }
        let Some(strip) = wall.nearest_strip(tint.class, outline.center()) else {
            return;
        };
        let crouched = tint.class == Class::HalfCover;
        for column in slices(&outline, strip.rightward(), COLUMN_WIDTH, 0.0) {
            let foot = strip.nearest(column.center()).bottom;
            let stance = foot + strip.out * threats.rules.profile.body.radius;
            let seen = threats.share_seeing(stance, crouched);
            if seen == 0.0 {
                let cell = (stance / CELL).floor().as_ivec3();
                self.safe_stances.insert(cell.to_array(), stance);
            }
            let corners = column
                .corners
                .iter()
                .map(|corner| (*corner, Shade::Cover(seen)));
            self.mesh.add(tint.normal, corners);
        }
    }
}

/// Cuts the floors into the cells of their grid, and shades each corner of those.
fn shade_floors(graph: &Graph, threats: &Threats, safe_stances: &[Vec3]) -> FloorOverlay {
    let map = graph.map();
    let lookup = SpatialGrid::new(FAR_FROM_COVER, safe_stances.iter().copied().enumerate());
    let tiles = map.tiles.par_iter().map(|(key, (first_patch, tile))| {
        let mut mesh = FloorOverlay::default();
        for (patch, piece) in map.pieces(*first_patch, tile) {
            if !threats.are_in_range_of(piece.center()) {
                continue;
            }
            let patch = map.patches[patch];
            let near = lookup.near(piece.center());
            let stances: Vec<Vec3> = near.map(|index| safe_stances[index]).collect();
            let shade = |corner: Vec3| {
                // The capsule doesn't fit right by a wall, so the nearest place that fits counts.
                let feet = patch.nearest(corner);
                let seen = threats.share_seeing(feet, !patch.can_stand);
                let distances = stances.iter().map(|stance| stance.distance(feet));
                let to_cover = distances.fold(FAR_FROM_COVER, f32::min);
                Shade::Floor { seen, to_cover }
            };
            for cell in cells(piece, CELL, key.origin()) {
                let corners = cell.corners.iter().map(|corner| (*corner, shade(*corner)));
                mesh.add(Vec3::Y, corners);
            }
        }
        mesh
    });
    tiles.reduce(FloorOverlay::default, FloorOverlay::joined)
}
