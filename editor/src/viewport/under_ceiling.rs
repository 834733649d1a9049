//! A perspective that draws nothing above a level plane, for an eye that is below the plane.
//!
//! Depth is reversed, so the hardware drops what has a depth below 0. An ordinary perspective gives
//! a point the depth `near / distance`. This one multiplies that by how far the point is below the
//! plane, as a share of how far the eye is. Along any line of sight the depth still falls with the
//! distance, and it reaches 0 at the plane. So the cut costs the shaders nothing.

use bevy::camera::{CameraProjection, SubCameraView};
use bevy::prelude::*;

#[derive(Debug, Clone)]
pub(super) struct UnderCeiling {
    pub perspective: PerspectiveProjection,
    /// In view space: the downward normal, and how many metres the eye is below the plane.
    pub ceiling: Vec4,
}

impl UnderCeiling {
    fn with_depth_replaced(&self, clip_from_view: Mat4) -> Mat4 {
        let mut rows = clip_from_view.transpose();
        rows.z_axis = self.ceiling * self.perspective.near / self.ceiling.w;
        rows.transpose()
    }
}

impl CameraProjection for UnderCeiling {
    fn get_clip_from_view(&self) -> Mat4 {
        self.with_depth_replaced(self.perspective.get_clip_from_view())
    }

    fn get_clip_from_view_for_sub(&self, sub_view: &SubCameraView) -> Mat4 {
        self.with_depth_replaced(self.perspective.get_clip_from_view_for_sub(sub_view))
    }

    fn update(&mut self, width: f32, height: f32) {
        self.perspective.update(width, height);
    }

    fn far(&self) -> f32 {
        self.perspective.far()
    }

    fn get_frustum_corners(&self, z_near: f32, z_far: f32) -> [Vec3A; 8] {
        self.perspective.get_frustum_corners(z_near, z_far)
    }
}

#[cfg(test)]
mod tests {
    use super::super::Orbit;
    use super::*;

    #[test]
    fn what_is_above_a_section_is_not_drawn_from_either_side_and_nearer_things_hide_farther() {
        let section = 2.0;
        for eye_height in [0.5, 1.7, 2.5, 9.0] {
            let eye = Vec3::new(1.0, eye_height, 12.0);
            let mut orbit = Orbit::looking(eye, Vec3::Y);
            orbit.section = Some(Vec3::Y * section);
            let camera = orbit.camera(Rect::new(0.0, 0.0, 100.0, 100.0));
            let clip_from_view = camera.projection().get_clip_from_view();
            let clip_from_world = clip_from_view * camera.eye.to_matrix().inverse();
            let depth = |point: Vec3| clip_from_world.project_point3(point).z;

            for height in [-1.0, 1.0, 1.9, 2.1, 4.0] {
                let point = Vec3::new(0.5, height, -1.0);
                let is_drawn = (0.0..=1.0).contains(&depth(point));
                assert_eq!(is_drawn, height < section, "{height} from {eye_height}");
                assert_eq!(camera.is_cut_off(point), !is_drawn);
                assert!(depth(point) > depth(eye.lerp(point, 1.01)));
            }
        }
    }
}
