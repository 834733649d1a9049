//! The colliding geometry as the level has it, before it is simplified. Reports count this.

use glam::DVec3;

use super::welded::finite_corners;
use super::{Bounds, World};

/// How much colliding geometry a world has.
#[derive(Debug, Clone, Copy, PartialEq)]
#[doc(hidden)]
pub struct Measures {
    /// The number of triangles, counting each instance.
    pub triangles: usize,
    /// Their area, in square metres.
    pub area: f64,
    /// The box around them, if there are any.
    pub bounds: Option<Bounds>,
}

impl World {
    /// Counts and measures the colliding triangles, as the level has them.
    #[doc(hidden)]
    pub fn measure(&self) -> Measures {
        let mut triangles = 0;
        let mut area = 0.0;
        let mut bounds = Bounds::EMPTY;
        self.for_each_source_triangle(|corners| {
            let [a, b, c] = corners;
            triangles += 1;
            area += (b - a).cross(c - a).length() / 2.0;
            bounds = bounds.union(Bounds::around(corners.map(|corner| corner.as_vec3())));
        });
        Measures {
            triangles,
            area,
            bounds: (triangles > 0).then_some(bounds),
        }
    }

    /// Visits the corners of each colliding triangle as the level has it, in the world.
    #[doc(hidden)]
    pub fn for_each_source_triangle(&self, mut visit: impl FnMut([DVec3; 3])) {
        for instance in self.instances() {
            let to_world = instance.placement.as_daffine3();
            for (index, primitive) in (0..).zip(&instance.shape.mesh.primitives) {
                if !instance.collides(index) {
                    continue;
                }
                for indices in &primitive.triangles {
                    if let Some(corners) = finite_corners(&primitive.positions, *indices) {
                        visit(corners.map(|corner| to_world.transform_point3(corner.as_dvec3())));
                    }
                }
            }
        }
    }
}
