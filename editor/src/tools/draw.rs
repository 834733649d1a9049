//! Drawing a block: drag its base on a surface, then move the mouse to give it depth, and click.

use bevy::math::Affine3A;
use bevy::prelude::*;
use bevy_egui::egui::{Color32, Key, Stroke};
use parapet_runtime::level::{Block, Object, Placement, Shape, limits};
use parapet_runtime::profile::Profile;
use parapet_runtime::world::Bounds;

use super::hand::{GRIP, Gesture, Hand};
use super::pull::show_size;
use super::recommended_heights;
use crate::document::{arc, tidy};
use crate::palette::sentence;

/// In metres: a floor that is drawn on the grid, a wall, and what is drawn on a wall.
const FLOOR_THICKNESS: f32 = 0.5;
const WALL_HEIGHT: f32 = 3.0;
const THINNEST_WALL: f32 = 0.1;
const JUT: f32 = 1.0;
const FLOOR_COLOR: [u8; 3] = [0x6f, 0x74, 0x7e];
/// A surface is drawn on as a wall if its normal rises less than this.
const STEEP: f32 = 0.5;

/// A level or upright plane to draw on, and the space whose axes it is square to.
#[derive(Clone, Copy)]
struct Sheet {
    yaw: f32,
    /// In that space.
    normal: Vec3,
}

pub(super) struct Draw {
    shape: Shape,
    sheet: Sheet,
    /// Opposite corners of the base, in the sheet's space.
    from: Vec3,
    to: Vec3,
    /// Along the normal.
    depth: f32,
    /// Once the base is done: the depth that the mouse would give if it pointed at the base's last corner.
    offset: Option<f32>,
    shown: Option<Bounds>,
}

impl Sheet {
    fn on(normal: Vec3) -> Self {
        match normal.y.abs() < STEEP {
            true => Self {
                yaw: (normal.x.atan2(normal.z).to_degrees() * 1e3).round() / 1e3,
                normal: Vec3::Z,
            },
            false => Self {
                yaw: 0.0,
                normal: Vec3::Y * normal.y.signum(),
            },
        }
    }

    fn space(&self) -> Affine3A {
        Placement {
            turn: Vec3::Y * self.yaw,
            ..default()
        }
        .transform()
    }

    /// A point of the world in the sheet's space, on the grid but still on the sheet.
    fn snapped(&self, point: Vec3, hand: &Hand) -> Vec3 {
        let local = self.space().inverse().transform_point3(point);
        Vec3::select(
            self.normal.cmpeq(Vec3::ZERO),
            hand.snap.vector(local),
            (local * 1e3).round() / 1e3,
        )
    }
}

/// A drag from the very foot of a wall is meant for the floor, as when one wall goes on from another.
fn meant(hand: &Hand, (point, normal): (Vec3, Vec3)) -> (Vec3, Vec3) {
    let (reach, is_wall) = (
        GRIP * hand.canvas.lens.scale_at(point),
        normal.y.abs() < STEEP && hand.canvas.lens.flat.is_none(),
    );
    let floor = hand
        .document
        .world()
        .ray(point + normal * 0.01, Vec3::NEG_Y, reach)
        .filter(|hit| is_wall && hit.normal.y >= STEEP);
    floor.map_or((point, normal), |floor| (floor.point, floor.normal))
}

/// Marks where a drag from here would begin.
pub(super) fn show_start(hand: &Hand, spot: (Vec3, Vec3)) {
    let (point, normal) = meant(hand, spot);
    let sheet = Sheet::on(normal);
    let (at, space) = (sheet.snapped(point, hand), sheet.space());
    for arm in [Vec3::X, Vec3::X.cross(sheet.normal)]
        .map(|arm| arm * 12.0 * hand.canvas.lens.scale_at(point))
    {
        hand.canvas.line(
            space.transform_point3(at - arm),
            space.transform_point3(at + arm),
            Stroke::new(1.5, Color32::WHITE),
        );
    }
}

/// How many metres thick a new wall is: enough for its top to be a ledge.
fn wall_thickness(profile: &Profile) -> f32 {
    profile.ledge.min_depth.max(THINNEST_WALL)
}

/// The block that fills a box. `way` is the direction of the drag, which decides how the block faces.
fn fitted(shape: Shape, bounds: Bounds, way: Vec3, profile: &Profile) -> (Block, Placement) {
    let (span, signs) = (bounds.size(), way.signum());
    let (long, short) = if span.x >= span.z {
        (Vec3::X, Vec3::Z)
    } else {
        (Vec3::Z, Vec3::X)
    };
    let forward = match shape {
        Shape::Ramp | Shape::Stairs => long * signs,
        Shape::CurvedWall(_) | Shape::Doorway(_) | Shape::Window(..) => short * signs,
        // Its right angle is where the drag began.
        Shape::Wedge => -signs * if signs.x == signs.z { Vec3::Z } else { Vec3::X },
        _ => Vec3::NEG_Z,
    };
    let mut block = Block::new(shape, if forward.x == 0.0 { span } else { span.zyx() });
    let yaw = (-forward.x + 0.0).atan2(-forward.z).to_degrees().round();
    let mut place = Placement {
        turn: Vec3::Y * yaw,
        ..Placement::at(bounds.center().with_y(bounds.min.y))
    };
    if matches!(shape, Shape::CurvedWall(_)) {
        // Through the near corners and the middle of the far side.
        let (shape, length) = arc(Vec2::new(
            block.size.x,
            block.size.z.min(block.size.x / 2.0),
        ));
        place.at += forward * block.size.z / 2.0;
        (block.shape, block.size) = (shape, Vec3::new(length, span.y, wall_thickness(profile)));
    }
    block.size =
        tidy(block.size).map(|side| side.clamp(*limits::SIZE.start(), *limits::SIZE.end()));
    (block, place)
}

impl Draw {
    pub fn begin(hand: &Hand, at: Vec2, shape: Shape) -> Option<Self> {
        let (point, normal) = meant(hand, hand.spot(at)?);
        let (sheet, on_grid) = (Sheet::on(normal), hand.pick(at).is_none());
        let depth = match shape {
            _ if sheet.normal.y <= 0.0 => JUT,
            Shape::CurvedWall(_) | Shape::Doorway(_) | Shape::Window(..) => WALL_HEIGHT,
            Shape::Box | Shape::Wedge | Shape::Cylinder if on_grid => -FLOOR_THICKNESS,
            _ => recommended_heights(hand.document.profile())[0].1,
        };
        let from = sheet.snapped(point, hand);
        Some(Self {
            shape,
            sheet,
            from,
            to: from,
            depth,
            offset: None,
            shown: None,
        })
    }

    fn bounds(&self, hand: &Hand) -> Bounds {
        // A drag along a line makes a wall.
        let is_line = (self.to - self.from)
            .abs()
            .cmplt(Vec3::splat(hand.snap.least() / 2.0))
            & self.sheet.normal.cmpeq(Vec3::ZERO);
        Bounds::around([
            self.from,
            Vec3::select(
                is_line,
                self.from + wall_thickness(hand.document.profile()),
                self.to,
            ) + self.sheet.normal * self.depth,
        ])
    }

    fn object(&self, bounds: Bounds, profile: &Profile) -> Object {
        let (mut block, mut place) = fitted(self.shape, bounds, self.to - self.from, profile);
        if self.shape == Shape::Cylinder && self.sheet.normal == Vec3::Z {
            // On a wall it is a pipe.
            (block.size, place.at, place.turn.x) =
                (block.size.xzy(), bounds.center().with_z(bounds.min.z), 90.0);
        }
        let is_floor = self.sheet.normal == Vec3::Y && self.depth < 0.0;
        block.color = if is_floor { FLOOR_COLOR } else { block.color };
        let mut object = Object::block(
            if is_floor {
                "Floor".into()
            } else {
                sentence(self.shape.name())
            },
            block,
        );
        let yaw = 180.0 - (180.0 - self.sheet.yaw - place.turn.y).rem_euclid(360.0);
        object.placement = Placement {
            at: tidy(self.sheet.space().transform_point3(place.at)),
            turn: tidy(place.turn.with_y(yaw)),
            ..place
        };
        object
    }
}

impl Gesture for Draw {
    fn go_on(&mut self, hand: &mut Hand) -> bool {
        // Something else has made an edit, and with that has kept the block as it was.
        if self.shown.is_some() && !hand.document.is_previewing() {
            return false;
        }
        let space = self.sheet.space();
        let (corner, normal) = (
            space.transform_point3(self.to),
            space.transform_vector3(self.sheet.normal),
        );
        let mut done = hand.pressed(Key::Enter);
        if let Some(offset) = self.offset {
            let dragged = hand
                .along(hand.mouse, corner, normal)
                .map(|along| offset + along);
            let snapped = dragged.map(|depth| match hand.snap.length(depth) {
                on_grid if normal.y > 0.0 => hand.snap.height(depth, on_grid),
                on_grid => on_grid,
            });
            self.depth = hand
                .typed
                .or(snapped)
                .filter(|depth| depth.abs() >= *limits::SIZE.start())
                .unwrap_or(self.depth);
            done |= hand.released;
        } else {
            self.to = hand
                .on_plane(hand.mouse, corner, normal)
                .map_or(self.to, |point| self.sheet.snapped(point, hand));
            if !hand.holding {
                // Seen end-on, as from the top, the mouse can give no depth.
                let corner = space.transform_point3(self.to);
                self.offset = hand
                    .along(hand.mouse, corner, normal)
                    .filter(|_| !hand.is_end_on(corner, normal))
                    .map(|it| self.depth - it);
                done |= self.offset.is_none();
            }
        }
        let bounds = self.bounds(hand);
        if self.shown.replace(bounds) != Some(bounds) {
            let object = self.object(bounds, hand.document.profile());
            hand.document
                .preview("drawing", |edit| edit.insert_selected(object));
        }
        if done {
            hand.document.commit();
        }
        !done
    }

    fn show(&self, hand: &Hand) {
        show_size(
            hand,
            crate::document::Frame {
                space: self.sheet.space(),
                bounds: self.bounds(hand),
            },
        );
    }

    fn hint(&self) -> &'static str {
        match self.offset {
            None => "Let go to set the base  ·  Ctrl ignores the snap  ·  Esc cancels",
            Some(_) => {
                "Move the mouse for the height and click, or type it and Enter  ·  Esc cancels"
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use parapet_runtime::level::Level;
    use parapet_runtime::world::World;
    use parapet_survey::Survey;

    use super::*;

    #[test]
    fn a_wall_that_is_drawn_as_a_line_has_a_ledge_with_every_built_in_profile() {
        for name in Profile::built_in_names() {
            let profile = Profile::load(name).unwrap();
            let mut level = Level::default();
            let mut floor = Object::block("", Block::new(Shape::Box, Vec3::new(20.0, 1.0, 20.0)));
            floor.placement.at.y = -1.0;
            level.add(floor);
            let size = Vec3::new(4.0, 1.5, wall_thickness(&profile));
            level.add(Object::block("", Block::new(Shape::Box, size)));
            let world = World::new(&level, &profile);
            let survey = Survey::new(&world, &profile);
            let hit = world
                .ray(Vec3::new(0.0, 1.45, 2.0), Vec3::NEG_Z, 3.0)
                .unwrap();
            assert_eq!(survey.read(&hit).ledge, profile.ledge.enabled, "{name}");
        }
    }

    fn corners(shape: Shape, from: Vec3, to: Vec3) -> Vec<Vec3> {
        let (block, place) = fitted(
            shape,
            Bounds::around([from, to]),
            to - from,
            &Profile::default(),
        );
        let mesh = Object::block("", block).model().nodes[0]
            .mesh
            .clone()
            .unwrap();
        mesh.primitives[0]
            .positions
            .iter()
            .map(|corner| place.transform().transform_point3(*corner))
            .collect()
    }

    #[test]
    fn each_shape_fills_what_was_dragged_and_faces_the_way_of_the_drag() {
        let from = Vec3::new(3.0, 1.0, -2.0);
        for (x, z) in [
            (6.0, 2.0),
            (-6.0, 2.0),
            (6.0, -2.0),
            (-6.0, -2.0),
            (2.0, 6.0),
            (-2.0, 6.0),
            (2.0, -6.0),
            (-2.0, -6.0),
        ] {
            let to = from + Vec3::new(x, 3.0, z);
            for (name, shape) in Shape::KINDS {
                let (found, wanted) = (
                    Bounds::around(corners(shape, from, to)),
                    Bounds::around([from, to]),
                );
                let slack = if name == "curved-wall" {
                    wall_thickness(&Profile::default())
                } else {
                    1e-4
                };
                assert!(
                    found.min.abs_diff_eq(wanted.min, slack)
                        && found.max.abs_diff_eq(wanted.max, slack),
                    "{name} to {to}"
                );
            }
            let has = |shape: Shape, point: Vec3| {
                corners(shape, from, to)
                    .iter()
                    .any(|corner| corner.abs_diff_eq(point, 1e-4))
            };
            assert!(
                has(Shape::Wedge, from) && !has(Shape::Wedge, to),
                "a wedge to {to}"
            );
            assert!(
                has(Shape::Ramp, to) && !has(Shape::Ramp, from.with_y(to.y)),
                "a ramp to {to}"
            );
        }
    }
}
