//! Who sees what: cover by whether it hides the body from the threats, and floors by how exposed
//! they are.

use std::collections::BTreeMap;

use glam::Vec3;
use parapet_runtime::level::{Level, Marker};
use parapet_runtime::movement::State;
use parapet_runtime::rules::Rules;
use parapet_runtime::rules::bulk::{Polygon, Span};
use rayon::prelude::*;

use crate::classes::{Class, Overlay};
use crate::floor_overlay::{FloorOverlay, Shade};
use crate::raycast;
use crate::routes::{CELL, Graph};
use crate::spatial_grid::SpatialGrid;
use crate::tints::{PaintedWall, Survey, TileKey, Tint};

/// Cover is looked for within this many metres of a floor.
pub const FAR_FROM_COVER: f32 = 10.0;
/// A threat sees this many metres.
const SIGHT_RANGE: f32 = 60.0;
/// The body is seen if its head or its middle is. These are their shares of its height.
const BODY_POINTS: [f32; 2] = [0.88, 0.55];
/// Cover is shaded in columns that are this many metres wide.
const COLUMN_WIDTH: f32 = 0.25;
/// A slice with no more area than this, in square metres, is a rounding error of the cut.
const MIN_SLICE_AREA: f32 = 1e-5;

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
        let height = self.rules.profile.body.height_when(crouched);
        let targets = BODY_POINTS.map(|share| feet + Vec3::Y * share * height);
        let seeing = self
            .eyes
            .iter()
            .filter(|eye| self.sees_any(**eye, &targets));
        seeing.count() as f32 / self.eyes.len() as f32
    }

    fn sees_any(&self, eye: Vec3, targets: &[Vec3]) -> bool {
        targets
            .iter()
            .any(|target| raycast::is_in_sight(self.rules.world, eye, *target, SIGHT_RANGE))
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
            add_cells(&mut mesh, piece, key.origin(), |corner| {
                // The capsule doesn't fit right by a wall, so the nearest place that fits counts.
                let feet = patch.nearest(corner);
                let seen = threats.share_seeing(feet, !patch.can_stand);
                let distances = stances.iter().map(|stance| stance.distance(feet));
                let to_cover = distances.fold(FAR_FROM_COVER, f32::min);
                Shade::Floor { seen, to_cover }
            });
        }
        mesh
    });
    tiles.reduce(FloorOverlay::default, FloorOverlay::joined)
}

/// Adds a piece of floor to a mesh, cut along a grid that starts at `grid_origin`.
fn add_cells(
    mesh: &mut FloorOverlay,
    piece: &Polygon,
    grid_origin: Vec3,
    shade: impl Fn(Vec3) -> Shade,
) {
    for row in slices(piece, Vec3::X, CELL, grid_origin.x) {
        for cell in slices(&row, Vec3::Z, CELL, grid_origin.z) {
            let corners = cell.corners.iter().map(|corner| (*corner, shade(*corner)));
            mesh.add(Vec3::Y, corners);
        }
    }
}

/// Cuts a polygon every `width` metres along a unit direction, counted from `start`.
fn slices(polygon: &Polygon, along: Vec3, width: f32, start: f32) -> impl Iterator<Item = Polygon> {
    let distance = move |corner: Vec3| corner.dot(along) - start;
    let span = polygon.span(distance);
    let first = (span.low / width).floor() as i32;
    let end = (span.high / width).ceil() as i32;
    (first..end).filter_map(move |index| {
        let between_cuts = Span::new(index as f32 * width, (index + 1) as f32 * width);
        let mut slice = polygon.clone();
        slice.clip_to(between_cuts, distance);
        (slice.area() > MIN_SLICE_AREA).then_some(slice)
    })
}
