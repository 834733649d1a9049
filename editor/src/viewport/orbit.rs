//! The editor's own point of view.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use parapet_runtime::world::{Bounds, World};

use super::view_camera::{NEAR, ViewCamera};
use crate::background::Storey;

/// Vertical, in degrees.
const FIELD_OF_VIEW: f32 = 50.0;
/// In radians. The view stops just short of straight up and down, where yaw and roll are one.
const MOST_PITCH: f32 = FRAC_PI_2 - 0.001;
/// The limits of the distance from the eye to the focus, in metres.
const LEAST_DISTANCE: f32 = 0.2;
const MOST_DISTANCE: f32 = 200_000.0;
/// Framing comes no nearer than this many metres, so that a small thing is seen in its place.
const LEAST_FRAMING_DISTANCE: f32 = 3.0;
/// What is framed fills this share of the picture's width or height.
const FRAMING_FILL: f32 = 0.94;
/// In framing a level, one vertex in this many at each end of each axis counts as an outlier.
const VERTICES_PER_OUTLIER: usize = 20;

/// An eye under a section is at least this many metres under it. Nearer, the projection fails, so
/// the cut gives way.
const LEAST_HEADROOM: f32 = 4.0 * NEAR;

/// An orthographic view sees this many metres before and beyond its focus.
pub(super) const FLAT_REACH: f32 = 2000.0;

/// Where an orthographic view looks from.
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
    /// From the eye to the focus, in metres.
    pub distance: f32,
    /// In radians.
    pub(super) yaw: f32,
    pitch: f32,
    /// An orthographic view from one side. The yaw and pitch are kept for when it ends.
    pub side: Option<Side>,
    /// A point of the section plane. What is above that, or from a side before it, is cut away.
    pub section: Option<Vec3>,
    /// The storey that is worked on. Unless there is a section, all above it is cut away.
    pub storey: Option<Storey>,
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
            storey: None,
        }
    }
}

impl Orbit {
    /// A view in perspective from one point toward another.
    pub fn looking(eye: Vec3, focus: Vec3) -> Self {
        let (back, distance) = (eye - focus).normalize_and_length();
        let mut orbit = Self {
            focus,
            distance,
            yaw: back.x.atan2(back.z),
            pitch: 0.0,
            ..default()
        };
        let elevation = back.y.clamp(-1.0, 1.0).asin();
        orbit.orbit(Vec2::new(0.0, elevation));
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

    /// The place and the rotation of the eye.
    pub fn transform(&self) -> Transform {
        let rotation = self.rotation();
        let eye = self.focus + rotation * Vec3::Z * self.distance;
        Transform::from_translation(eye).with_rotation(rotation)
    }

    /// Looks from a side or, if it does already, goes back to perspective.
    pub fn look_from(&mut self, side: Side) {
        self.side = if self.side == Some(side) {
            None
        } else {
            Some(side)
        };
    }

    /// The index of the axis that is normal to the section plane: the view's own from a side, and
    /// else the vertical.
    pub fn section_axis(&self) -> usize {
        match self.side {
            Some(Side::Right) => 0,
            Some(Side::Top) | None => 1,
            Some(Side::Front) => 2,
        }
    }

    /// Works on a storey or, with `None`, on the whole level. Its cut replaces any section.
    pub fn choose_storey(&mut self, storey: Option<Storey>) {
        self.storey = storey;
        self.section = None;
    }

    /// Whether a section or a storey cuts anything away.
    pub fn is_cut(&self) -> bool {
        self.cut_at().is_some()
    }

    /// Where the cut is along the [`Orbit::section_axis`].
    fn cut_at(&self) -> Option<f32> {
        if let Some(section) = self.section {
            return Some(section[self.section_axis()]);
        }
        match self.side {
            None => self.storey?.top,
            Some(Side::Top) => Some(self.storey?.plan_cut),
            // From a side, no storey hides another.
            Some(Side::Front | Side::Right) => None,
        }
    }

    /// The view, for a picture that fills `rect`.
    pub fn camera(&self, rect: Rect) -> ViewCamera {
        let mut camera = ViewCamera {
            eye: self.transform(),
            field_of_view: FIELD_OF_VIEW.to_radians(),
            rect,
            orthographic_height: None,
            ceiling: None,
            storey: self.storey,
            is_cutaway: false,
        };
        if self.side.is_some() {
            // As much shows as would at the focus in perspective.
            camera.orthographic_height =
                Some(2.0 * self.distance * (camera.field_of_view / 2.0).tan());
            // An orthographic eye can move along its view freely, so it cuts a section by being on
            // it.
            let axis = self.section_axis();
            let uncut = self.focus[axis] + FLAT_REACH;
            camera.eye.translation[axis] = self.cut_at().unwrap_or(uncut);
        } else if let Some(cut) = self.cut_at() {
            let eye_height = camera.eye.translation.y;
            camera.ceiling = Some(if eye_height > cut + NEAR {
                cut
            } else {
                cut.max(eye_height + LEAST_HEADROOM)
            });
        }
        camera
    }

    /// Swings the eye round the focus, by radians right and down. This ends a view from a side.
    pub fn orbit(&mut self, turn: Vec2) {
        if self.side.is_some() {
            let (yaw, pitch, _) = self.rotation().to_euler(EulerRot::YXZ);
            self.yaw = yaw;
            self.pitch = pitch;
            self.side = None;
        }
        self.yaw -= turn.x;
        self.pitch = (self.pitch - turn.y).clamp(-MOST_PITCH, MOST_PITCH);
    }

    /// Swings the eye round to lie in a unit direction from the focus, in perspective.
    pub fn swing_to(&mut self, direction: Vec3) {
        self.side = None;
        self.yaw = direction.x.atan2(direction.z);
        self.pitch = (-direction.y.asin()).clamp(-MOST_PITCH, MOST_PITCH);
    }

    /// Turns the view where it stands, by radians right and down.
    pub fn look(&mut self, turn: Vec2) {
        let eye = self.transform().translation;
        self.orbit(turn);
        self.focus += eye - self.transform().translation;
    }

    /// Moves by metres right, up and back, as the view has them.
    pub fn pan(&mut self, by: Vec3) {
        self.focus += self.rotation() * by;
    }

    /// Multiplies the distance to a point by `factor`. The point stays where it is in the picture.
    pub fn zoom(&mut self, factor: f32, toward: Vec3) {
        let distance = (self.distance * factor).clamp(LEAST_DISTANCE, MOST_DISTANCE);
        self.focus = toward.lerp(self.focus, distance / self.distance);
        self.distance = distance;
    }

    /// Puts the focus at the depth of a point without changing the picture, so that later moves are
    /// scaled to what is seen.
    pub fn focus_on_depth_of(&mut self, point: Vec3) {
        let eye = self.transform();
        let forward = *eye.forward();
        if self.side.is_some() {
            self.focus += (point - self.focus).project_onto(forward);
        } else {
            let depth = (point - eye.translation).dot(forward);
            self.distance = depth.clamp(LEAST_DISTANCE, MOST_DISTANCE);
            self.focus = eye.translation + forward * self.distance;
        }
    }

    /// Comes just near enough to see all the points. `aspect` is the picture's width over its
    /// height.
    ///
    /// Each side of the view is a plane of known slope. It is pushed in until it rests on a point,
    /// and the eye goes where opposite sides meet. From above, with z toward the eye:
    ///
    /// ```text
    ///    low           high
    ///  ---\-------------/---  z = 0
    ///      *    *      /
    ///       \         /       * a point
    ///        \   *   *
    ///         \     /
    ///           eye
    /// ```
    pub fn frame(&mut self, points: &[Vec3], aspect: f32) {
        if points.is_empty() {
            return;
        }
        let half_height = (FIELD_OF_VIEW / 2.0).to_radians().tan();
        let slopes = Vec2::new(aspect, 1.0) * half_height * FRAMING_FILL;
        let to_view = self.rotation().inverse();
        let in_view = points.iter().map(|point| to_view * *point);

        let [low, high] = sides_of_view(in_view.clone(), slopes);
        let least_eye_z = (high - low) / (2.0 * slopes);
        // The width or the height, whichever needs the eye further back.
        let eye_z = least_eye_z.max_element();
        let focus_z = Bounds::around(in_view.clone()).center().z;
        // The other has room to spare, and is centred by sides that are narrowed to fit it.
        let filled = (least_eye_z - focus_z) / (eye_z - focus_z).max(f32::EPSILON);
        let [low, high] = sides_of_view(in_view, slopes * filled);
        self.focus = self.rotation() * low.midpoint(high).extend(focus_z);
        self.distance = (eye_z - focus_z).clamp(LEAST_FRAMING_DISTANCE, MOST_DISTANCE);
    }

    pub fn frame_level(&mut self, world: &World, aspect: f32) {
        self.frame(&detail_of(world), aspect);
    }
}

/// The vertices where a level's detail is. A vast ground or a sky dome would shrink it to a dot.
pub(super) fn detail_of(world: &World) -> Vec<Vec3> {
    let whole = world.bounds();
    if whole.is_empty() {
        return Vec::new();
    }
    let mut points = Vec::new();
    world.for_each_triangle(Vec3::ZERO, whole, |triangle| {
        points.extend(triangle.corners);
    });
    if points.is_empty() {
        points.extend(whole.corners());
    }
    let detail = bounds_without_outliers(&mut points);
    // The margin takes back those outliers that are only the rim of the level.
    let margin = detail.size().max_element() / 3.0;
    let framed = detail.grown(Vec3::splat(margin));
    points.retain(|point| framed.contains(*point));
    points
}

/// Where the sides of a view with these slopes cross z = 0, if they just take in all the points.
fn sides_of_view(points: impl Iterator<Item = Vec3>, slopes: Vec2) -> [Vec2; 2] {
    let mut low = Vec2::MAX;
    let mut high = Vec2::MIN;
    for point in points {
        low = low.min(point.xy() - slopes * point.z);
        high = high.max(point.xy() + slopes * point.z);
    }
    [low, high]
}

/// The box around most of the points, of which there must be some. It reorders them.
fn bounds_without_outliers(points: &mut [Vec3]) -> Bounds {
    let lowest_rank = points.len() / VERTICES_PER_OUTLIER;
    let highest_rank = points.len() - 1 - lowest_rank;
    let mut min = Vec3::ZERO;
    let mut max = Vec3::ZERO;
    for axis in 0..3 {
        min[axis] = coordinate_of_rank(points, axis, lowest_rank);
        max[axis] = coordinate_of_rank(points, axis, highest_rank);
    }
    Bounds::around([min, max])
}

/// The coordinate that would come at index `rank` if the points were sorted along an axis.
fn coordinate_of_rank(points: &mut [Vec3], axis: usize, rank: usize) -> f32 {
    let (_, point, _) = points.select_nth_unstable_by(rank, |a, b| a[axis].total_cmp(&b[axis]));
    point[axis]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lens_of(orbit: &Orbit) -> ViewCamera {
        orbit.camera(Rect::new(100.0, 50.0, 900.0, 450.0))
    }

    #[test]
    fn a_line_of_sight_starts_at_the_section_and_meets_what_is_drawn_there_in_every_view() {
        let point = Vec3::new(1.0, 0.5, -2.0);
        for side in [None, Some(Side::Top), Some(Side::Front), Some(Side::Right)] {
            let mut orbit = Orbit {
                section: Some(Vec3::splat(1.5)),
                ..Orbit::default()
            };
            if let Some(side) = side {
                orbit.look_from(side);
            }
            let camera = lens_of(&orbit);
            let ray = camera.ray(camera.project(point).unwrap());
            let miss = (point - ray.origin).reject_from(*ray.direction).length();
            assert!(miss < 1e-3, "{side:?}");
            let from_section = ray.origin[orbit.section_axis()] - 1.5;
            assert!(from_section.abs() < 1e-3, "{side:?}");
        }
    }

    #[test]
    fn framing_shows_every_corner_and_zooming_keeps_the_point_under_the_cursor() {
        let bounds = Bounds::around([Vec3::new(-30.0, 0.0, 5.0), Vec3::new(10.0, 8.0, 9.0)]);
        let mut orbit = Orbit::default();
        orbit.frame(&bounds.corners(), 2.0);
        let camera = lens_of(&orbit);
        for corner in bounds.corners() {
            assert!(camera.rect.contains(camera.project(corner).unwrap()));
        }

        let cursor = camera.project(bounds.max).unwrap();
        let toward_corner = (bounds.max - orbit.transform().translation).normalize();
        assert!(camera.ray(cursor).direction.dot(toward_corner) > 0.99999);

        orbit.zoom(0.5, bounds.max);
        let after_zoom = lens_of(&orbit).project(bounds.max).unwrap();
        assert!(after_zoom.distance(cursor) < 0.1);
    }

    #[test]
    fn a_view_from_an_eye_is_at_that_eye_even_straight_down() {
        for eye in [Vec3::new(3.0, 2.0, -5.0), Vec3::Y * 9.0] {
            let orbit = Orbit::looking(eye, Vec3::ZERO);
            assert!(orbit.transform().translation.distance(eye) < 0.02);
        }
    }
}
