//! Triangles to draw random points from, evenly by area.

use glam::{Vec2, Vec3};

/// A point with its surface's unit normal.
#[derive(Debug, Clone, Copy)]
pub(super) struct SurfacePoint {
    pub point: Vec3,
    pub normal: Vec3,
}

#[derive(Default)]
pub(super) struct Surfaces {
    triangles: Vec<WeightedTriangle>,
}

struct WeightedTriangle {
    corners: [Vec3; 3],
    normal: Vec3,
    /// Twice the area of this triangle and of all before it.
    area_so_far: f64,
}

impl SurfacePoint {
    /// The point that is `by.x` metres to the right along its wall, and `by.y` metres up.
    pub fn moved(self, by: Vec2) -> Vec3 {
        let right = Vec3::Y.cross(self.normal).normalize();
        self.point + right * by.x + Vec3::Y * by.y
    }
}

impl Surfaces {
    pub fn add(&mut self, corners: [Vec3; 3], normal: Vec3) {
        let [a, b, c] = corners;
        let area_before = self.triangles.last().map_or(0.0, |last| last.area_so_far);
        let area = f64::from((b - a).cross(c - a).length());
        self.triangles.push(WeightedTriangle {
            corners,
            normal,
            area_so_far: area_before + area,
        });
    }

    /// Gives `None` if there are no triangles.
    pub fn draw(&self, random: &mut fastrand::Rng) -> Option<SurfacePoint> {
        let area = random.f64() * self.triangles.last()?.area_so_far;
        let index = self.triangles.partition_point(|it| it.area_so_far < area);
        let triangle = self.triangles.get(index)?;
        let [a, b, c] = triangle.corners;
        // A triangle widens steadily from its apex, which the square root makes up for.
        let from_apex = random.f32().sqrt();
        let across = random.f32();
        Some(SurfacePoint {
            point: a + (b.lerp(c, across) - a) * from_apex,
            normal: triangle.normal,
        })
    }
}
