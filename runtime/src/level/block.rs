//! Blocks: simple solids that are described by a few numbers.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::{Material, Mesh, Primitive};
use crate::math::sin_cos;

/// The most that one facet of a round block turns, in degrees.
const FACET_TURN: f32 = 10.0;
/// The rise that stairs aim for, in metres.
const STAIR_RISE: f32 = 0.2;

/// The form of a block. Its origin is the middle of its base.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Shape {
    Box,
    /// Rises toward −Z.
    Ramp,
    /// Rise toward −Z.
    Stairs,
    Cylinder,
    /// A wall along X, `size.x` long, that bends toward +Z through this many degrees.
    CurvedWall(f32),
}

/// Builds a closed, outward-facing mesh of `size` metres.
pub(super) fn mesh(shape: Shape, size: Vec3, material: Arc<Material>) -> Mesh {
    let mut solid = Primitive { material, ..Primitive::default() };
    let (x, y, z) = (size.x / 2.0, size.y, size.z / 2.0);
    // Each block is a band between two outlines, pushed along a third axis.
    let side_view = |z: f32, y: f32| Vec3::new(-x, y, z);
    let plan_view = |at: Vec2| Vec3::new(at.x, 0.0, at.y);
    let across = Vec3::X * size.x;
    match shape {
        Shape::Box => extrude(&mut solid, &[z, -z].map(|z| [side_view(z, 0.0), side_view(z, y)]), across),
        Shape::Ramp => extrude(&mut solid, &[[side_view(z, 0.0); 2], [side_view(-z, 0.0), side_view(-z, y)]], across),
        Shape::Stairs => {
            let steps = (y / STAIR_RISE).round().clamp(1.0, 500.0);
            let corner = |run: u32, rise: u32| side_view(z - size.z * run as f32 / steps, y * rise as f32 / steps);
            let back = corner(steps as u32, 0);
            let outline = (0..steps as u32).flat_map(|step| [corner(step, step), corner(step, step + 1)]);
            let rungs: Vec<_> = outline.chain([corner(steps as u32, steps as u32)]).map(|at| [back, at]).collect();
            extrude(&mut solid, &rungs, across);
        }
        Shape::Cylinder => {
            let facets = (180.0 / FACET_TURN) as u32;
            let rung = |facet: u32| {
                let (sin, cos) = sin_cos(facet as f32 * FACET_TURN);
                let sin = if facet.is_multiple_of(facets) { 0.0 } else { sin };
                [sin, -sin].map(|sin| plan_view(Vec2::new(x * cos, z * sin)))
            };
            extrude(&mut solid, &(0..=facets).map(rung).collect::<Vec<_>>(), Vec3::Y * y);
        }
        Shape::CurvedWall(turn) => {
            let radius = (size.x / turn.to_radians()).max(z * 1.01);
            let facets = (2.0 * turn / FACET_TURN).ceil();
            let rung = |facet: u32| {
                let (sin, cos) = sin_cos(turn * (0.5 - facet as f32 / facets));
                [radius - z, radius + z].map(|reach| plan_view(Vec2::new(reach * sin, radius - reach * cos)))
            };
            extrude(&mut solid, &(0..=facets as u32).map(rung).collect::<Vec<_>>(), Vec3::Y * y);
        }
    }
    Mesh { primitives: vec![solid], ..Mesh::default() }
}

/// Fills the band between successive `rungs`, pushes it along `by`, and closes the sides.
fn extrude(solid: &mut Primitive, rungs: &[[Vec3; 2]], by: Vec3) {
    for pair in rungs.windows(2) {
        let ([a, b], [d, c]) = (pair[0], pair[1]);
        quad(solid, [d, c, b, a]);
        quad(solid, [a, b, c, d].map(|corner| corner + by));
    }
    let mut outline: Vec<Vec3> = rungs.iter().map(|rung| rung[1]).collect();
    outline.extend(rungs.iter().rev().map(|rung| rung[0]));
    for (index, &a) in outline.iter().enumerate() {
        let b = outline[(index + 1) % outline.len()];
        quad(solid, [a, b, b + by, a + by]);
    }
    let corners = |triangle: &[u32; 3]| triangle.map(|index| solid.positions[index as usize]);
    let volume: f32 = solid.triangles.iter().map(corners).map(|[a, b, c]| a.dot(b.cross(c))).sum();
    if volume < 0.0 {
        solid.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
}

/// Adds a flat quad, leaving out a half that has collapsed to a line.
fn quad(solid: &mut Primitive, [a, b, c, d]: [Vec3; 4]) {
    for corners @ [a, b, c] in [[a, b, c], [a, c, d]] {
        if a != b && b != c && c != a {
            let first = solid.positions.len() as u32;
            solid.positions.extend(corners);
            solid.triangles.push([first, first + 1, first + 2]);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::PI;

    use super::*;

    #[test]
    fn every_shape_encloses_its_volume() {
        let size = Vec3::new(4.0, 2.0, 1.0);
        let shapes = [
            (Shape::Box, 8.0),
            (Shape::Ramp, 4.0),
            (Shape::Stairs, 4.4),
            (Shape::Cylinder, 2.0 * PI),
            (Shape::CurvedWall(90.0), 8.0),
        ];
        for (shape, expected) in shapes {
            let solid = &mesh(shape, size, Arc::default()).primitives[0];
            // Measured from off-centre, so that a hole would change the sum.
            let corners = |t: &[u32; 3]| t.map(|i| solid.positions[i as usize] + Vec3::new(3.0, 5.0, 7.0));
            let volume: f32 = solid.triangles.iter().map(corners).map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
            assert!((volume / expected - 1.0).abs() < 0.01, "{shape:?} holds {volume}");
        }
    }
}
