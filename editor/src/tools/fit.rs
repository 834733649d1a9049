//! The block that fills a box that has been dragged out.

use bevy::prelude::*;
use parapet_runtime::level::{Block, Placement, Shape, ShapeRole, limits};
use parapet_runtime::profile::Profile;
use parapet_runtime::world::Bounds;

use crate::document::{curved_wall_spanning, round_off};

/// In metres, for a profile whose ledges need less.
const THINNEST_WALL: f32 = 0.1;

/// How many metres thick a new wall is: enough for its top to be a ledge.
pub(crate) fn wall_thickness(profile: &Profile) -> f32 {
    profile.ledge.min_depth.max(THINNEST_WALL)
}

/// `drag` is from the first corner of the base to the last, which decides how the block faces.
pub(super) fn fit_block(
    shape: Shape,
    bounds: Bounds,
    drag: Vec3,
    profile: &Profile,
) -> (Block, Placement) {
    let span = bounds.size();
    let forward = forward_of(shape.info().role, span, drag.signum());
    let size = if forward.x == 0.0 { span } else { span.zyx() };
    let mut block = Block::new(shape, size);
    // Adding zero turns -0 into 0, so that a half turn is 180° and not -180°.
    let yaw = (-forward.x + 0.0).atan2(-forward.z).to_degrees().round();
    let mut placement = Placement::at(bounds.center().with_y(bounds.min.y));
    placement.turn = Vec3::Y * yaw;

    if matches!(shape, Shape::CurvedWall(_)) {
        // It passes through the near corners and the middle of the far side, up to a half circle.
        let bulge = size.z.min(size.x / 2.0);
        let (bent, length) = curved_wall_spanning(Vec2::new(size.x, bulge));
        placement.at += forward * size.z / 2.0;
        block.shape = bent;
        block.size = Vec3::new(length, size.y, wall_thickness(profile));
    }
    let shortest = Vec3::splat(*limits::SIZE.start());
    let longest = Vec3::splat(*limits::SIZE.end());
    block.size = round_off(block.size).clamp(shortest, longest);
    (block, placement)
}

/// Where the block's own −Z points. `signs` are those of the drag.
fn forward_of(role: ShapeRole, span: Vec3, signs: Vec3) -> Vec3 {
    let long_axis = if span.x >= span.z { Vec3::X } else { Vec3::Z };
    let short_axis = long_axis.zyx();
    match role {
        ShapeRole::Solid => Vec3::NEG_Z,
        ShapeRole::Slope => long_axis * signs,
        ShapeRole::Wall => short_axis * signs,
        // Its right angle is where the drag began.
        ShapeRole::Corner if signs.x == signs.z => -signs * Vec3::Z,
        ShapeRole::Corner => -signs * Vec3::X,
    }
}

#[cfg(test)]
mod tests {
    use parapet_runtime::level::{Level, Object};
    use parapet_runtime::world::World;
    use parapet_survey::{Class, Survey};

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
            let is_ledge = survey.read(&hit).has(Class::Ledge);
            assert_eq!(is_ledge, profile.ledge.enabled, "{name}");
        }
    }

    fn corners(shape: Shape, from: Vec3, to: Vec3) -> Vec<Vec3> {
        let bounds = Bounds::around([from, to]);
        let (block, placement) = fit_block(shape, bounds, to - from, &Profile::default());
        let object = Object::block("", block);
        let mesh = object.model().nodes[0].mesh.as_ref().unwrap();
        let corners = mesh.primitives[0].positions.iter();
        corners
            .map(|corner| placement.transform().transform_point3(*corner))
            .collect()
    }

    fn has_corner(shape: Shape, from: Vec3, to: Vec3, point: Vec3) -> bool {
        let corners = corners(shape, from, to);
        corners.iter().any(|corner| corner.abs_diff_eq(point, 1e-4))
    }

    #[test]
    fn each_shape_fills_what_was_dragged_and_faces_the_way_of_the_drag() {
        let from = Vec3::new(3.0, 1.0, -2.0);
        let mut drags = Vec::new();
        for size in [Vec3::new(6.0, 3.0, 2.0), Vec3::new(2.0, 3.0, 6.0)] {
            for (x, z) in [(1.0, 1.0), (-1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)] {
                drags.push(size * Vec3::new(x, 1.0, z));
            }
        }
        for drag in drags {
            let to = from + drag;
            let wanted = Bounds::around([from, to]);
            for (name, shape) in Shape::KINDS {
                if shape.info().points.is_some() {
                    continue;
                }
                let found = Bounds::around(corners(shape, from, to));
                let slack = if name == "curved-wall" {
                    wall_thickness(&Profile::default())
                } else {
                    1e-4
                };
                assert!(found.min.abs_diff_eq(wanted.min, slack), "{name} to {to}");
                assert!(found.max.abs_diff_eq(wanted.max, slack), "{name} to {to}");
            }
            assert!(has_corner(Shape::Wedge, from, to, from), "{to}");
            assert!(!has_corner(Shape::Wedge, from, to, to), "{to}");
            assert!(has_corner(Shape::Ramp, from, to, to), "{to}");
            assert!(
                !has_corner(Shape::Ramp, from, to, from.with_y(to.y)),
                "{to}"
            );
        }
    }
}
