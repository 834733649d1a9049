//! The triangles of each shape of block.

use glam::{Vec2, Vec3};

use super::{Block, Shape};
use crate::math::sin_cos;

/// The most that one facet of a round block turns, in degrees.
const FACET_TURN: f32 = 10.0;
/// The rise that stairs aim for, in metres.
const STAIR_RISE: f32 = 0.2;
/// This many metres of wall always stay beside and above an opening.
const LEAST_FRAME: f32 = 0.05;

/// The triangles of a block: closed, and facing outward.
pub(super) fn triangles(block: &Block) -> Vec<[Vec3; 3]> {
    let (mut solid, size) = (Vec::new(), block.size);
    let (x, y, z) = (size.x / 2.0, size.y, size.z / 2.0);
    // Each block is a band between two outlines, pushed along a third axis.
    let side_view = |z: f32, y: f32| Vec3::new(-x, y, z);
    let plan_view = |at: Vec2| Vec3::new(at.x, 0.0, at.y);
    let across = Vec3::X * size.x;
    match block.shape {
        Shape::Box => extrude(
            &mut solid,
            &[z, -z].map(|z| [side_view(z, 0.0), side_view(z, y)]),
            across,
        ),
        Shape::Ramp => extrude(
            &mut solid,
            &[
                [side_view(z, 0.0); 2],
                [side_view(-z, 0.0), side_view(-z, y)],
            ],
            across,
        ),
        Shape::Wedge => {
            let [near, far] = [[-x, -x], [-x, x]].map(|ends| ends.map(|x| Vec3::X * x));
            extrude(
                &mut solid,
                &[
                    near.map(|end| end + Vec3::Z * z),
                    far.map(|end| end - Vec3::Z * z),
                ],
                Vec3::Y * y,
            );
        }
        Shape::Doorway(opening) => pierced(&mut solid, size, opening, 0.0),
        Shape::Window(opening, sill) => pierced(&mut solid, size, opening, sill),
        Shape::Stairs => {
            let steps = (y / STAIR_RISE).round().clamp(1.0, 500.0);
            let corner = |run: u32, rise: u32| {
                side_view(z - size.z * run as f32 / steps, y * rise as f32 / steps)
            };
            let back = corner(steps as u32, 0);
            let outline =
                (0..steps as u32).flat_map(|step| [corner(step, step), corner(step, step + 1)]);
            let rungs: Vec<_> = outline
                .chain([corner(steps as u32, steps as u32)])
                .map(|at| [back, at])
                .collect();
            extrude(&mut solid, &rungs, across);
        }
        Shape::Cylinder => {
            let facets = (180.0 / FACET_TURN) as u32;
            let rung = |facet: u32| {
                let (sin, cos) = sin_cos(facet as f32 * FACET_TURN);
                let sin = if facet.is_multiple_of(facets) {
                    0.0
                } else {
                    sin
                };
                [sin, -sin].map(|sin| plan_view(Vec2::new(x * cos, z * sin)))
            };
            extrude(
                &mut solid,
                &(0..=facets).map(rung).collect::<Vec<_>>(),
                Vec3::Y * y,
            );
        }
        Shape::CurvedWall(turn) => {
            let radius = block.radius(turn);
            let facets = (2.0 * turn / FACET_TURN).ceil();
            let rung = |facet: u32| {
                let (sin, cos) = sin_cos(turn * (0.5 - facet as f32 / facets));
                [radius - z, radius + z]
                    .map(|reach| plan_view(Vec2::new(reach * sin, radius - reach * cos)))
            };
            extrude(
                &mut solid,
                &(0..=facets as u32).map(rung).collect::<Vec<_>>(),
                Vec3::Y * y,
            );
        }
    }
    solid
}

/// A wall as three by three cells, with the middle one left out. An opening that is too large shrinks to fit.
fn pierced(solid: &mut Vec<[Vec3; 3]>, size: Vec3, opening: Vec2, sill: f32) {
    let room = size.truncate()
        - (size.truncate() / 4.0).min(Vec2::splat(LEAST_FRAME)) * Vec2::new(2.0, 1.0);
    let (half, sill) = (opening.x.min(room.x) / 2.0, sill.min(room.y * 0.9));
    let xs = [-size.x / 2.0, -half, half, size.x / 2.0];
    let ys = [0.0, sill, (sill + opening.y).min(room.y), size.y];
    let filled = |column: usize, row: usize| {
        column < 3 && row < 3 && (column, row) != (1, 1) && ys[row] < ys[row + 1]
    };
    let depth = Vec3::Z * size.z;
    for (column, row) in (0..9)
        .map(|cell| (cell % 3, cell / 3))
        .filter(|&(column, row)| filled(column, row))
    {
        let corners = [(0, 0), (1, 0), (1, 1), (0, 1)];
        let front @ [a, b, c, d] =
            corners.map(|(right, up)| Vec3::new(xs[column + right], ys[row + up], size.z / 2.0));
        quad(solid, front);
        quad(solid, [d, c, b, a].map(|corner| corner - depth));
        let beyond = [
            (column, row.wrapping_sub(1)),
            (column + 1, row),
            (column, row + 1),
            (column.wrapping_sub(1), row),
        ];
        for (edge, _) in beyond
            .into_iter()
            .enumerate()
            .filter(|&(_, (column, row))| !filled(column, row))
        {
            let (from, to) = (front[edge], front[(edge + 1) % 4]);
            quad(solid, [to, from, from - depth, to - depth]);
        }
    }
}

/// Fills the band between successive `rungs`, pushes it along `by`, and closes the sides.
fn extrude(solid: &mut Vec<[Vec3; 3]>, rungs: &[[Vec3; 2]], by: Vec3) {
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
    if solid
        .iter()
        .map(|[a, b, c]| a.dot(b.cross(*c)))
        .sum::<f32>()
        < 0.0
    {
        solid.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
}

/// Adds a flat quad, leaving out a half that has collapsed to a line.
fn quad(solid: &mut Vec<[Vec3; 3]>, [a, b, c, d]: [Vec3; 4]) {
    solid.extend(
        [[a, b, c], [a, c, d]]
            .into_iter()
            .filter(|[a, b, c]| a != b && b != c && c != a),
    );
}

#[cfg(test)]
mod tests {
    use std::f32::consts::PI;

    use super::*;

    #[test]
    fn every_shape_encloses_its_volume() {
        let shapes = [
            (Shape::Box, 8.0),
            (Shape::Wedge, 4.0),
            (Shape::Ramp, 4.0),
            (Shape::Stairs, 4.4),
            (Shape::Cylinder, 2.0 * PI),
            (Shape::CurvedWall(90.0), 8.0),
            (Shape::Doorway(Vec2::new(1.0, 1.5)), 6.5),
            (Shape::Window(Vec2::new(2.0, 0.5), 1.0), 7.0),
            (Shape::Window(Vec2::splat(9.0), 0.95), 8.0 - 3.9),
        ];
        for (shape, expected) in shapes {
            let solid = triangles(&Block::new(shape, Vec3::new(4.0, 2.0, 1.0)));
            // Measured from off-centre, so that a hole would change the sum.
            let moved = solid
                .iter()
                .map(|corners| corners.map(|corner| corner + Vec3::new(3.0, 5.0, 7.0)));
            let volume: f32 = moved.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
            assert!(
                (volume / expected - 1.0).abs() < 0.01,
                "{shape:?} holds {volume}"
            );
        }
    }
}
