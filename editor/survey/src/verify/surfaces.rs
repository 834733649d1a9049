//! Triangles to draw points from, evenly by area.

use glam::Vec3;

/// A point with its surface's unit normal.
#[derive(Debug, Clone, Copy)]
pub(super) struct Place {
    pub point: Vec3,
    pub normal: Vec3,
}

#[derive(Default)]
pub(super) struct Surfaces(Vec<Entry>);

struct Entry {
    corners: [Vec3; 3],
    normal: Vec3,
    /// Twice the area of this triangle and of all before it.
    area_so_far: f64,
}

impl Surfaces {
    pub fn add(&mut self, corners: [Vec3; 3], normal: Vec3) {
        let [a, b, c] = corners;
        let before = self.0.last().map_or(0.0, |entry| entry.area_so_far);
        let area_so_far = before + f64::from((b - a).cross(c - a).length());
        self.0.push(Entry {
            corners,
            normal,
            area_so_far,
        });
    }

    pub fn draw(&self, random: &mut fastrand::Rng) -> Option<Place> {
        let area = random.f64() * self.0.last()?.area_so_far;
        let entry = self
            .0
            .get(self.0.partition_point(|entry| entry.area_so_far < area))?;
        let [a, b, c] = entry.corners;
        let from_apex = random.f32().sqrt();
        let across = random.f32();
        Some(Place {
            point: a + (b.lerp(c, across) - a) * from_apex,
            normal: entry.normal,
        })
    }
}
