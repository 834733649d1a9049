//! Objects that are ready to be put down, and where they come to rest.

use std::path::Path;
use std::sync::Arc;

use bevy::math::Affine3A;
use bevy::prelude::*;
use parapet_runtime::level::{Kind, Level, Marker, Model, Object, Placement};
use parapet_runtime::math::TOLERANCE;
use parapet_runtime::movement::start_near;

use super::cursor::SurfacePoint;
use super::magnet::Magnet;
use super::openings::pasted_into_wall;
use super::snap::round_to_step;
use crate::document::{Document, Frame};

/// An origin this many metres outside a box still counts as under it, as that of a kit's corner
/// does.
const ORIGIN_SLACK: f32 = 0.01;

pub(crate) struct Stamp {
    level: Level,
    /// The box around the objects as they are.
    frame: Frame,
    quarter_turns: u8,
}

/// The move that rests a box on a surface.
///
/// The box's origin lands on the grid if it is under the box, and otherwise its middle does.
pub(super) fn rest_on(frame: Frame, surface: SurfacePoint, grid: f32) -> Vec3 {
    let bounds = frame.aabb();
    let center = bounds.center();
    let origin = Vec3::from(frame.space.translation);
    let footprint = bounds.grown(Vec3::splat(ORIGIN_SLACK));
    let is_origin_under = footprint.contains(origin.with_y(center.y));
    let handle = if is_origin_under { origin } else { center };
    rest_by(handle, frame, surface, grid)
}

/// The same, so that the point of the box's bottom that is under `handle` lands on the grid.
fn rest_by(handle: Vec3, frame: Frame, surface: SurfacePoint, grid: f32) -> Vec3 {
    let on_grid = surface.position.map(|part| round_to_step(part, grid));
    let offset = on_grid - handle.with_y(frame.aabb().min.y);

    // A ray from far away, as in a view without perspective, ends a little off the surface.
    let is_on_grid = (surface.position - on_grid)
        .abs()
        .cmplt(Vec3::splat(TOLERANCE));
    let position = Vec3::select(is_on_grid, on_grid, surface.position);

    // Then it moves along the normal until its deepest corner just touches.
    let normal = surface.squared_normal();
    let corners = frame.corners().into_iter();
    let clearances = corners.map(|corner| (corner + offset - position).dot(normal));
    offset - normal * clearances.fold(f32::MAX, f32::min)
}

impl Stamp {
    pub fn new(mut level: Level, document: &Document) -> Self {
        level.expand_prefabs();
        Self {
            frame: document.frame_around(&level),
            level,
            quarter_turns: 0,
        }
    }

    /// A stamp of one object.
    pub fn of(object: Object, document: &Document) -> Self {
        let mut level = Level::default();
        level.add(object);
        Self::new(level, document)
    }

    pub fn size(&self) -> Vec3 {
        self.frame.bounds.size()
    }

    /// The name of its first object.
    pub fn name(&self) -> &str {
        let first = self.level.objects.values().next();
        first.map_or("", |object| &object.name)
    }

    /// Its object, if it has just one.
    pub fn object(&self) -> Option<&Object> {
        let mut objects = self.level.own_objects();
        let (_, first) = objects.next()?;
        objects.next().is_none().then_some(first)
    }

    fn marker(&self) -> Option<Marker> {
        match self.object()?.kind() {
            Kind::Marker(marker) => Some(*marker),
            _ => None,
        }
    }

    pub(super) fn is_start(&self) -> bool {
        self.marker() == Some(Marker::Start)
    }

    pub fn is_import_of(&self, file: &Path) -> bool {
        let import = self.object().and_then(Object::as_import);
        import.is_some_and(|import| import.path == file)
    }

    pub fn turn_by_a_quarter(&mut self) {
        self.quarter_turns = (self.quarter_turns + 1) % 4;
    }

    /// Takes in a new export of a file, if it holds that.
    pub fn reload(&mut self, path: &Path, model: &Arc<Model>, document: &Document) {
        if !self.is_import_of(path) {
            return;
        }
        self.level.objects.retain(|_, it| it.copy().is_none());
        for object in self.level.objects.values_mut() {
            object.relink(path, model.clone());
        }
        self.frame = document.frame_around(&self.level);
    }

    /// Adds the objects to the level: on a surface, or else where they are.
    pub fn put(&self, document: &mut Document, surface: Option<SurfacePoint>, grid: f32) {
        if let (Some(object), Some(surface)) = (self.object(), surface)
            && let Some(mut cut) = pasted_into_wall(document, object, surface, grid)
        {
            cut.group = None;
            document.apply("placing", |edit| edit.insert_selected(cut));
            return;
        }
        let transform = match surface {
            Some(surface) => self.transform(surface, grid, document),
            None => Affine3A::IDENTITY,
        };
        self.put_by(transform, document);
    }

    /// Adds the objects to the level, transformed from where they are.
    pub(super) fn put_by(&self, transform: Affine3A, document: &mut Document) {
        document.apply("placing", |edit| {
            edit.paste(&self.level);
            edit.transform(transform);
        });
    }

    /// The box that the objects have after a transform.
    pub(super) fn transformed_frame(&self, transform: Affine3A) -> Frame {
        Frame {
            space: transform * self.frame.space,
            ..self.frame
        }
    }

    /// From where the objects are to where they are put.
    pub(super) fn transform(
        &self,
        surface: SurfacePoint,
        grid: f32,
        document: &Document,
    ) -> Affine3A {
        let SurfacePoint { position, normal } = surface;
        let profile = document.profile();
        // No one stands on a wall's face, and the grid could snap the start back into it.
        if self.is_start()
            && !profile.body.is_floor(normal.y)
            && let Some(floor) = start_near(position, normal, profile, document.world())
        {
            return self.resting(SurfacePoint::on_floor(floor), 0.0);
        }
        self.resting(surface, grid)
    }

    /// The transform that takes one of the bottom corners to a point, so that the objects stand on
    /// the side of it that `toward` points to. What has no corners goes there by its origin.
    pub(super) fn cornered(&self, point: Vec3, toward: Vec3, magnet: &Magnet) -> Affine3A {
        let turn = self.turn();
        let frame = self.transformed_frame(turn);
        let bounds = frame.aabb();
        let is_toward_low = toward.with_y(0.0).cmplt(Vec3::ZERO);
        let box_corner = Vec3::select(is_toward_low, bounds.max, bounds.min);
        let nodes = self.level.placed_nodes();
        let meshes = nodes
            .iter()
            .filter_map(|placed| Some((placed.node.mesh.as_ref()?, turn * placed.transform)));
        let corner = magnet.nearest_corner(meshes, box_corner);
        let handle = corner.unwrap_or(frame.space.translation.into());
        Affine3A::from_translation(point - handle) * turn
    }

    fn turn(&self) -> Affine3A {
        let turned = Placement {
            turn: Vec3::Y * 90.0 * f32::from(self.quarter_turns),
            ..default()
        };
        turned.transform()
    }

    fn resting(&self, mut surface: SurfacePoint, grid: f32) -> Affine3A {
        let turn = self.turn();
        surface.position += surface.normal * self.gap_from(surface);
        let frame = self.transformed_frame(turn);
        let mut objects = self.level.objects.values();
        let offset = if objects.any(|object| object.as_block().is_some()) {
            // It is their sides that were drawn on the grid, so blocks move by whole steps.
            let near_middle = frame.center().map(|part| round_to_step(part, grid));
            rest_by(near_middle, frame, surface, grid)
        } else {
            rest_on(frame, surface, grid)
        };
        Affine3A::from_translation(offset) * turn
    }

    /// How many metres off a surface it is put.
    fn gap_from(&self, surface: SurfacePoint) -> f32 {
        let Some(marker) = self.marker() else {
            return 0.0;
        };
        if surface.squared_normal() == Vec3::Y {
            marker.info().floor_gap
        } else {
            marker.info().wall_gap
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sides_of_pasted_blocks_stay_on_the_grid() {
        let room = "{ size = [7.75, 3, 5.25], at = [-3.125, 0, 5.375], walls = 0.3 }";
        let door = "{ size = [1.5, 2.25, 0.3], at = [-5, 0, 2.6], cut = true }";
        for blocks in [room.to_owned(), format!("{room}, {door}")] {
            let copied = Level::from_toml("", &format!("block = [{blocks}]")).unwrap();
            let mut document = Document::default();
            let goal = Vec3::new(20.1, 0.0, 9.3);
            let stamp = Stamp::new(copied, &document);
            stamp.put(&mut document, Some(SurfacePoint::on_floor(goal)), 0.25);

            let pasted = document.level().objects.values().next().unwrap();
            let at = pasted.placement.at;
            let corner = at - Vec3::new(3.875, 0.0, 2.625);
            assert_eq!(corner % 0.25, Vec3::ZERO, "{corner}");
            assert!(at.distance(goal) < 0.5, "{at}");
        }
    }

    #[test]
    fn a_start_that_is_put_on_a_walls_face_lands_on_the_floor_beside_it() {
        let text = "block = [{ size = [20, 1, 20], at = [0, -1, 0] }, { size = [4, 3, 0.6] }]";
        let mut document = Document::default();
        document.open("".into(), Level::from_toml("", text).unwrap(), default());
        let start = Stamp::of(Object::marker("Start", Marker::Start), &document);
        let on_the_face = SurfacePoint {
            position: Vec3::new(0.2, 2.0, 0.3),
            normal: Vec3::Z,
        };
        start.put(&mut document, Some(on_the_face), 1.0);

        let feet = document.starts()[0].position;
        let gap = feet.z - 0.3 - document.profile().body.radius;
        assert!(feet.y.abs() < 1e-3 && (0.0..0.5).contains(&gap), "{feet}");
    }
}
