//! The editor's own point of view, and the sums between the world and the picture.

use bevy::prelude::*;
use parapet_runtime::world::{Bounds, World};

/// Vertical, in degrees.
pub(super) const FIELD_OF_VIEW: f32 = 50.0;
/// The view stops this many radians short of straight up and down.
const POLE: f32 = 0.001;
/// The least and greatest distance from the eye to the focus, in metres.
const DISTANCES: (f32, f32) = (0.2, 200_000.0);

/// An eye that looks at a focus. Orbiting keeps the focus, and flying keeps the eye.
#[derive(Resource, Debug, Clone, Copy, PartialEq)]
pub(crate) struct Orbit {
    pub focus: Vec3,
    pub distance: f32,
    /// In radians.
    yaw: f32,
    pitch: f32,
}

impl Default for Orbit {
    fn default() -> Self {
        Self { focus: Vec3::ZERO, distance: 20.0, yaw: 0.42, pitch: -0.56 }
    }
}

impl Orbit {
    pub fn looking(eye: Vec3, focus: Vec3) -> Self {
        let (back, distance) = (eye - focus).normalize_and_length();
        let mut orbit = Self { focus, distance, yaw: back.x.atan2(back.z), pitch: 0.0 };
        orbit.orbit(Vec2::new(0.0, back.y.clamp(-1.0, 1.0).asin()));
        orbit
    }

    fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0)
    }

    pub fn transform(&self) -> Transform {
        Transform::from_translation(self.focus + self.rotation() * Vec3::Z * self.distance)
            .with_rotation(self.rotation())
    }

    /// Swings the eye round the focus, by radians right and down.
    pub fn orbit(&mut self, turn: Vec2) {
        let most = std::f32::consts::FRAC_PI_2 - POLE;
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
        self.distance = (point - eye.translation).dot(*eye.forward()).clamp(DISTANCES.0, DISTANCES.1);
        self.focus = eye.translation + eye.forward() * self.distance;
    }

    /// Comes just near enough to see all the points in a picture of this width for a height of 1.
    pub fn frame(&mut self, points: &[Vec3], aspect: f32) {
        let slopes = Vec2::new(aspect, 1.0) * (FIELD_OF_VIEW / 2.0).to_radians().tan() * 0.94;
        let seen = || points.iter().map(|point| self.rotation().inverse() * *point);
        // Each side of the view is a plane that rests on one point, and opposite sides meet at the eye.
        let high = seen().map(|point| point.xy() + slopes * point.z).fold(Vec2::MIN, Vec2::max);
        let low = seen().map(|point| point.xy() - slopes * point.z).fold(Vec2::MAX, Vec2::min);
        let (eye_depth, depth) = (((high - low) / (2.0 * slopes)).max_element(), Bounds::around(seen()).center().z);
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
        world.for_each_triangle(Vec3::ZERO, whole, |triangle| points.extend(triangle.corners));
        if points.is_empty() {
            points.extend(Lens::corners(whole));
        }
        let (mut detail, outliers) = (whole, points.len() / 20);
        for axis in 0..3 {
            let last = points.len() - 1;
            let mut nth =
                |index: usize| points.select_nth_unstable_by(index, |a, b| a[axis].total_cmp(&b[axis])).1[axis];
            (detail.min[axis], detail.max[axis]) = (nth(outliers), nth(last - outliers));
        }
        let around_detail = detail.grown(Vec3::splat(detail.size().max_element() / 3.0));
        points.retain(|point| around_detail.contains(*point));
        self.frame(&points, aspect);
    }
}

/// A camera and the rectangle that its picture fills.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Lens {
    pub eye: Transform,
    /// Vertical, in radians.
    pub field_of_view: f32,
    pub rect: Rect,
}

impl Lens {
    /// The corners of a box. Two are joined by an edge if their indices differ in one bit.
    pub fn corners(bounds: Bounds) -> [Vec3; 8] {
        std::array::from_fn(|index| {
            Vec3::select(BVec3::new(index & 1 != 0, index & 2 != 0, index & 4 != 0), bounds.max, bounds.min)
        })
    }

    /// The picture's length of one metre that is a metre away.
    fn focal_length(&self) -> f32 {
        self.rect.height() / 2.0 / (self.field_of_view / 2.0).tan()
    }

    fn seen(&self, point: Vec3) -> Vec3 {
        self.eye.rotation.inverse() * (point - self.eye.translation)
    }

    /// Where a point is in the picture, unless it is behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let seen = self.seen(point);
        (seen.z < -super::NEAR / 2.0)
            .then(|| self.rect.center() + Vec2::new(seen.x, -seen.y) * self.focal_length() / -seen.z)
    }

    /// The part of a line that is in front of the camera, in the picture.
    pub fn project_line(&self, from: Vec3, to: Vec3) -> Option<[Vec2; 2]> {
        let [a, b] = [from, to].map(|end| -self.seen(end).z - super::NEAR);
        let cut = from.lerp(to, a / (a - b));
        (a > 0.0 || b > 0.0).then_some(())?;
        Some([self.project(if a > 0.0 { from } else { cut })?, self.project(if b > 0.0 { to } else { cut })?])
    }

    /// The line of sight through a point of the picture.
    pub fn ray(&self, at: Vec2) -> Ray3d {
        let offset = (at - self.rect.center()) / self.focal_length();
        Ray3d::new(
            self.eye.translation,
            Dir3::new(self.eye.rotation * Vec3::new(offset.x, -offset.y, -1.0)).unwrap_or(Dir3::NEG_Z),
        )
    }

    /// How many metres one unit of the picture is at a point.
    pub fn scale_at(&self, point: Vec3) -> f32 {
        self.seen(point).z.abs() / self.focal_length()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lens(orbit: &Orbit) -> Lens {
        Lens {
            eye: orbit.transform(),
            field_of_view: FIELD_OF_VIEW.to_radians(),
            rect: Rect::new(100.0, 50.0, 900.0, 450.0),
        }
    }

    #[test]
    fn framing_shows_every_corner_and_zooming_keeps_the_point_under_the_cursor() {
        let (mut orbit, bounds) =
            (Orbit::default(), Bounds::around([Vec3::new(-30.0, 0.0, 5.0), Vec3::new(10.0, 8.0, 9.0)]));
        orbit.frame(&Lens::corners(bounds), 2.0);
        assert!(
            Lens::corners(bounds)
                .iter()
                .all(|corner| lens(&orbit).rect.contains(lens(&orbit).project(*corner).unwrap()))
        );
        let before = lens(&orbit).project(bounds.max).unwrap();
        assert!(
            lens(&orbit).ray(before).direction.dot((bounds.max - orbit.transform().translation).normalize()) > 0.99999
        );
        orbit.zoom(0.5, bounds.max);
        assert!(lens(&orbit).project(bounds.max).unwrap().distance(before) < 0.1);
    }

    #[test]
    fn a_view_from_an_eye_is_at_that_eye_even_straight_down() {
        for eye in [Vec3::new(3.0, 2.0, -5.0), Vec3::Y * 9.0] {
            assert!(Orbit::looking(eye, Vec3::ZERO).transform().translation.distance(eye) < 0.02);
        }
    }
}
