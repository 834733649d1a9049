//! The editor's own point of view.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use parapet_runtime::world::{Bounds, World};

use super::Lens;

/// Vertical, in degrees.
const FIELD_OF_VIEW: f32 = 50.0;
/// The view stops this many radians short of straight up and down.
const POLE: f32 = 0.001;
/// The least and greatest distance from the eye to the focus, in metres.
const DISTANCES: (f32, f32) = (0.2, 200_000.0);

/// A view without perspective sees this many metres before and beyond its focus.
pub(super) const FLAT_REACH: f32 = 2000.0;

/// Where a view without perspective looks from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Right,
    Top,
    Front,
}

/// An eye that looks at a focus. Orbiting keeps the focus, and flying keeps the eye.
#[derive(Resource, Debug, Clone, Copy, PartialEq)]
pub(crate) struct Orbit {
    pub focus: Vec3,
    pub distance: f32,
    /// In radians.
    yaw: f32,
    pitch: f32,
    /// A view from one side, without perspective. The angles are kept for when it ends.
    pub side: Option<Side>,
    /// A point of the section plane. What is between that and the eye is cut away.
    pub section: Option<Vec3>,
}

impl Default for Orbit {
    fn default() -> Self {
        Self {
            focus: Vec3::ZERO,
            distance: 24.0,
            yaw: 0.42,
            pitch: -0.56,
            side: None,
            section: None,
        }
    }
}

impl Orbit {
    pub fn looking(eye: Vec3, focus: Vec3) -> Self {
        let (back, distance) = (eye - focus).normalize_and_length();
        let mut orbit = Self {
            focus,
            distance,
            yaw: back.x.atan2(back.z),
            pitch: 0.0,
            ..default()
        };
        orbit.orbit(Vec2::new(0.0, back.y.clamp(-1.0, 1.0).asin()));
        orbit
    }

    fn rotation(&self) -> Quat {
        let (yaw, pitch) = match self.side {
            None => (self.yaw, self.pitch),
            Some(Side::Right) => (FRAC_PI_2, 0.0),
            Some(Side::Top) => (0.0, -FRAC_PI_2),
            Some(Side::Front) => (0.0, 0.0),
        };
        Quat::from_euler(EulerRot::YXZ, yaw, pitch, 0.0)
    }

    /// Looks from a side or, if it does already, goes back to perspective.
    pub fn look_from(&mut self, side: Side) {
        self.side = (self.side != Some(side)).then_some(side);
    }

    /// The axis that the section plane is square to: the view's own from a side, and else the vertical.
    pub fn section_axis(&self) -> usize {
        self.side.unwrap_or(Side::Top) as usize
    }

    pub fn lens(&self, rect: Rect) -> Lens {
        let (mut eye, field_of_view, axis) = (
            self.transform(),
            FIELD_OF_VIEW.to_radians(),
            self.section_axis(),
        );
        let flat = self
            .side
            .map(|_| 2.0 * self.distance * (field_of_view / 2.0).tan());
        if flat.is_some() {
            eye.translation[axis] = self
                .section
                .map_or(self.focus[axis] + FLAT_REACH, |section| section[axis]);
        }
        let ceiling = self
            .section
            .map(|section| section.y)
            .filter(|y| flat.is_none() && *y < eye.translation.y - super::NEAR);
        Lens {
            eye,
            field_of_view,
            rect,
            flat,
            ceiling,
        }
    }

    pub fn transform(&self) -> Transform {
        Transform::from_translation(self.focus + self.rotation() * Vec3::Z * self.distance)
            .with_rotation(self.rotation())
    }

    /// Swings the eye round the focus, by radians right and down.
    pub fn orbit(&mut self, turn: Vec2) {
        let most = FRAC_PI_2 - POLE;
        if self.side.is_some() {
            let (yaw, pitch, _) = self.rotation().to_euler(EulerRot::YXZ);
            (self.yaw, self.pitch, self.side) = (yaw, pitch, None);
        }
        (self.yaw, self.pitch) = (self.yaw - turn.x, (self.pitch - turn.y).clamp(-most, most));
    }

    /// Turns the view where it stands.
    pub fn look(&mut self, turn: Vec2) {
        let eye = self.transform().translation;
        self.orbit(turn);
        self.focus += eye - self.transform().translation;
    }

    /// Moves by metres right, up and back, as the view has them.
    pub fn shift(&mut self, by: Vec3) {
        self.focus += self.rotation() * by;
    }

    /// Multiplies the distance to a point by `factor`, which keeps that point where it is in the picture.
    pub fn zoom(&mut self, factor: f32, toward: Vec3) {
        let distance = (self.distance * factor).clamp(DISTANCES.0, DISTANCES.1);
        self.focus = toward.lerp(self.focus, distance / self.distance);
        self.distance = distance;
    }

    /// Puts the focus at the depth of a point without changing the picture, so that moves are scaled to what is seen.
    pub fn focus_on_depth_of(&mut self, point: Vec3) {
        let eye = self.transform();
        if self.side.is_some() {
            return self.focus += (point - self.focus).project_onto(*eye.forward());
        }
        self.distance = (point - eye.translation)
            .dot(*eye.forward())
            .clamp(DISTANCES.0, DISTANCES.1);
        self.focus = eye.translation + eye.forward() * self.distance;
    }

    /// Comes just near enough to see all the points in a picture of this width for a height of 1.
    pub fn frame(&mut self, points: &[Vec3], aspect: f32) {
        let slopes = Vec2::new(aspect, 1.0) * (FIELD_OF_VIEW / 2.0).to_radians().tan() * 0.94;
        let seen = || {
            points
                .iter()
                .map(|point| self.rotation().inverse() * *point)
        };
        // Each side of the view is a plane that rests on one point, and opposite sides meet at the eye.
        let high = seen()
            .map(|point| point.xy() + slopes * point.z)
            .fold(Vec2::MIN, Vec2::max);
        let low = seen()
            .map(|point| point.xy() - slopes * point.z)
            .fold(Vec2::MAX, Vec2::min);
        let (eye_depth, depth) = (
            ((high - low) / (2.0 * slopes)).max_element(),
            Bounds::around(seen()).center().z,
        );
        if !points.is_empty() {
            self.focus = self.rotation() * low.midpoint(high).extend(depth);
            self.distance = (eye_depth - depth).clamp(3.0, DISTANCES.1);
        }
    }

    /// Frames where a level's detail is, so that a vast ground or a sky dome doesn't shrink it to a dot.
    pub fn frame_level(&mut self, world: &World, aspect: f32) {
        let (whole, mut points) = (world.bounds(), Vec::new());
        if whole.is_empty() {
            return;
        }
        world.for_each_triangle(Vec3::ZERO, whole, |triangle| {
            points.extend(triangle.corners)
        });
        if points.is_empty() {
            points.extend(whole.corners());
        }
        let (mut detail, outliers) = (whole, points.len() / 20);
        for axis in 0..3 {
            let last = points.len() - 1;
            let mut nth = |index: usize| {
                points
                    .select_nth_unstable_by(index, |a, b| a[axis].total_cmp(&b[axis]))
                    .1[axis]
            };
            (detail.min[axis], detail.max[axis]) = (nth(outliers), nth(last - outliers));
        }
        let around_detail = detail.grown(Vec3::splat(detail.size().max_element() / 3.0));
        points.retain(|point| around_detail.contains(*point));
        self.frame(&points, aspect);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lens(orbit: &Orbit) -> Lens {
        orbit.lens(Rect::new(100.0, 50.0, 900.0, 450.0))
    }

    #[test]
    fn a_line_of_sight_starts_at_the_section_and_meets_what_is_drawn_there_in_every_view() {
        let point = Vec3::new(1.0, 0.5, -2.0);
        for side in [None, Some(Side::Top), Some(Side::Front), Some(Side::Right)] {
            let mut orbit = Orbit {
                section: Some(Vec3::splat(1.5)),
                ..Orbit::default()
            };
            side.into_iter().for_each(|side| orbit.look_from(side));
            let ray = lens(&orbit).ray(lens(&orbit).project(point).unwrap());
            assert!(
                (point - ray.origin).reject_from(*ray.direction).length() < 1e-3,
                "{side:?}"
            );
            assert!(
                (ray.origin[orbit.section_axis()] - 1.5).abs() < 1e-3,
                "{side:?}"
            );
        }
    }

    #[test]
    fn framing_shows_every_corner_and_zooming_keeps_the_point_under_the_cursor() {
        let (mut orbit, bounds) = (
            Orbit::default(),
            Bounds::around([Vec3::new(-30.0, 0.0, 5.0), Vec3::new(10.0, 8.0, 9.0)]),
        );
        orbit.frame(&bounds.corners(), 2.0);
        assert!(bounds.corners().iter().all(|corner| {
            lens(&orbit)
                .rect
                .contains(lens(&orbit).project(*corner).unwrap())
        }));
        let before = lens(&orbit).project(bounds.max).unwrap();
        assert!(
            lens(&orbit)
                .ray(before)
                .direction
                .dot((bounds.max - orbit.transform().translation).normalize())
                > 0.99999
        );
        orbit.zoom(0.5, bounds.max);
        assert!(lens(&orbit).project(bounds.max).unwrap().distance(before) < 0.1);
    }

    #[test]
    fn a_view_from_an_eye_is_at_that_eye_even_straight_down() {
        for eye in [Vec3::new(3.0, 2.0, -5.0), Vec3::Y * 9.0] {
            assert!(
                Orbit::looking(eye, Vec3::ZERO)
                    .transform()
                    .translation
                    .distance(eye)
                    < 0.02
            );
        }
    }
}
