//! Putting down markers, models and ready-made blocks, each with one click.

use std::path::Path;
use std::sync::Arc;

use bevy::math::Affine3A;
use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Stroke};
use parapet_runtime::level::{Kind, Level, Marker, Model, Placement};
use parapet_runtime::movement::start_near;

use super::hand::Hand;
use crate::document::{Document, Frame};

/// A light hangs this many metres above a floor, or that many from a wall or a ceiling.
const LIGHT_GAPS: (f32, f32) = (2.5, 0.5);

/// Some objects that are ready to be put down.
pub(crate) struct Stamp {
    level: Level,
    /// The box around them as they are.
    frame: Frame,
    /// How many quarter turns they are given.
    pub quarters: u8,
}

/// The move that rests a box on a surface, with its origin on the grid if that is under it, and else its middle.
pub(super) fn rest_on(frame: Frame, (point, normal): (Vec3, Vec3), grid: f32) -> Vec3 {
    let (bounds, origin) = (frame.upright(), Vec3::from(frame.space.translation));
    let is_under = bounds
        .grown(Vec3::splat(0.01))
        .contains(origin.with_y(bounds.center().y));
    let handle = if is_under { origin } else { bounds.center() }.with_y(bounds.min.y);
    let by = if grid > 0.0 {
        (point / grid).round() * grid
    } else {
        point
    } - handle;
    let normal = if normal.y.abs() > 0.5 {
        Vec3::Y * normal.y.signum()
    } else {
        normal.with_y(0.0).normalize_or(Vec3::Y)
    };
    let deepest = frame
        .corners()
        .map(|corner| (corner + by - point).dot(normal))
        .into_iter()
        .fold(f32::MAX, f32::min);
    by - normal * deepest
}

impl Stamp {
    pub fn new(level: Level, document: &Document) -> Self {
        Self {
            frame: document.frame_around(&level),
            level,
            quarters: 0,
        }
    }

    pub fn size(&self) -> Vec3 {
        self.frame.bounds.size()
    }

    pub(super) fn is_start(&self) -> bool {
        self.kind() == Some(&Kind::Marker(Marker::Start))
    }

    pub fn holds(&self, file: &Path) -> bool {
        matches!(self.kind(), Some(Kind::Import(import)) if import.path == file)
    }

    /// Takes in a new export of a file, if it holds that.
    pub fn reload(&mut self, path: &Path, model: &Arc<Model>, document: &Document) {
        if self.holds(path) {
            self.level
                .objects
                .values_mut()
                .for_each(|object| object.relink(path, model.clone()));
            self.frame = document.frame_around(&self.level);
        }
    }

    pub fn name(&self) -> &str {
        self.level
            .objects
            .values()
            .next()
            .map_or("", |object| &object.name)
    }

    fn kind(&self) -> Option<&Kind> {
        self.level
            .objects
            .values()
            .next()
            .filter(|_| self.level.objects.len() == 1)
            .map(|object| object.kind())
    }

    /// From where the objects are to where they rest on a spot.
    fn transform(&self, spot: (Vec3, Vec3), grid: f32, document: &Document) -> Affine3A {
        let (point, normal) = spot;
        let body = &document.profile().body;
        if self.is_start() && !body.is_floor(normal.y) {
            // No one stands on a wall's face, and the grid could snap the start back into it.
            if let Some(floor) = start_near(point, normal, document.profile(), document.world()) {
                return self.resting((floor, Vec3::Y), 0.0);
            }
        }
        self.resting(spot, grid)
    }

    fn resting(&self, (point, normal): (Vec3, Vec3), grid: f32) -> Affine3A {
        let turn = Placement {
            turn: Vec3::Y * 90.0 * f32::from(self.quarters % 4),
            ..default()
        }
        .transform();
        let gap = match self.kind() {
            Some(Kind::Marker(Marker::Light { .. })) => {
                if normal.y > 0.5 {
                    LIGHT_GAPS.0
                } else {
                    LIGHT_GAPS.1
                }
            }
            _ => 0.0,
        };
        let turned = Frame {
            space: turn * self.frame.space,
            ..self.frame
        };
        Affine3A::from_translation(rest_on(turned, (point + normal * gap, normal), grid)) * turn
    }

    /// Adds the objects to the level: on a spot, or else where they are.
    pub fn put(&self, document: &mut Document, spot: Option<(Vec3, Vec3)>, grid: f32) {
        let by = spot.map_or(Affine3A::IDENTITY, |spot| {
            self.transform(spot, grid, document)
        });
        document.apply("placing", |edit| {
            edit.paste(&self.level);
            edit.transform(by);
        });
    }
}

/// Shows where the stamp would go, and puts it there on a click. Returns whether there is such a place.
pub(super) fn update(hand: &mut Hand, stamp: &Stamp, spot: Option<(Vec3, Vec3)>) -> bool {
    let Some(spot) = spot.filter(|_| hand.is_over) else {
        return false;
    };
    let frame = Frame {
        space: stamp.transform(spot, hand.snap.grid, hand.document) * stamp.frame.space,
        ..stamp.frame
    };
    let (origin, stroke) = (
        Vec3::from(frame.space.translation),
        Stroke::new(1.5, Color32::WHITE),
    );
    hand.canvas.outline(frame.corners(), stroke);
    hand.canvas
        .line(spot.0, origin, Stroke::new(1.0, Color32::GRAY));
    hand.canvas.arrow(
        origin,
        frame
            .space
            .transform_point3(Vec3::NEG_Z * 45.0 * hand.canvas.lens.scale_at(origin)),
        stroke,
    );
    // One that has just been put here may have a label of its own.
    if hand
        .document
        .frame()
        .is_none_or(|placed| placed.center().distance(frame.center()) > 0.01)
    {
        hand.canvas.label(
            spot.0,
            egui::vec2(0.0, 34.0),
            &format!("Click to place: {}", stamp.name()),
        );
    }
    if hand.released {
        stamp.put(hand.document, Some(spot), hand.snap.grid);
    }
    true
}

#[cfg(test)]
mod tests {
    use parapet_runtime::level::Object;

    use super::*;

    #[test]
    fn a_start_that_is_put_on_a_walls_face_lands_on_the_floor_beside_it() {
        let text = "block = [{ size = [20, 1, 20], at = [0, -1, 0] }, { size = [4, 3, 0.6] }]";
        let mut document = Document::default();
        document.open("".into(), Level::from_toml("", text).unwrap(), default());
        let mut held = Level::default();
        held.add(Object::marker("Start", Marker::Start));
        let on_the_face = (Vec3::new(0.2, 2.0, 0.3), Vec3::Z);
        Stamp::new(held, &document).put(&mut document, Some(on_the_face), 1.0);

        let feet = document.starts()[0].position;
        let gap = feet.z - 0.3 - document.profile().body.radius;
        assert!(feet.y.abs() < 1e-3 && (0.0..0.5).contains(&gap), "{feet}");
    }
}
