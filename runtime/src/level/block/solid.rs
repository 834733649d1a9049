//! Building the closed solids that shapes are made of.

use glam::Vec3;

/// Corners, counter-clockwise from outside.
pub(super) type Triangle = [Vec3; 3];

/// The most that one facet of a round block turns, in degrees.
pub(in crate::level) const FACET_DEGREES: f32 = 10.0;

/// Extrudes a flat outline along `by`, into a closed solid that faces outward.
///
/// The outline is given as a ladder, with a quad between each rung and the next. So a concave one
/// needs no triangulation. The two ends of a rung may be one point.
///
/// ```text
/// rung[1]  +----+----+
///          |    |    |
/// rung[0]  +----+----+
///          0    1    2
/// ```
pub(super) fn extrude(rungs: &[[Vec3; 2]], by: Vec3) -> Vec<Triangle> {
    let mut solid = Vec::new();

    // The two caps.
    for pair in rungs.windows(2) {
        let [a, b] = pair[0];
        let [d, c] = pair[1];
        add_quad(&mut solid, [d, c, b, a]);
        add_quad(&mut solid, [a, b, c, d].map(|corner| corner + by));
    }

    // The sides, along one rail of the ladder and back along the other.
    let mut outline: Vec<Vec3> = rungs.iter().map(|rung| rung[1]).collect();
    outline.extend(rungs.iter().rev().map(|rung| rung[0]));
    for (index, &from) in outline.iter().enumerate() {
        let to = outline[(index + 1) % outline.len()];
        add_quad(&mut solid, [from, to, to + by, from + by]);
    }

    // The rungs may run either way. A solid that is inside out has a negative signed volume.
    let signed_volume: f32 = solid.iter().map(|[a, b, c]| a.dot(b.cross(*c))).sum();
    if signed_volume < 0.0 {
        for triangle in &mut solid {
            triangle.swap(1, 2);
        }
    }
    solid
}

/// Adds a flat quad, leaving out a half that has collapsed to a line.
pub(super) fn add_quad(solid: &mut Vec<Triangle>, [a, b, c, d]: [Vec3; 4]) {
    for [a, b, c] in [[a, b, c], [a, c, d]] {
        if a != b && b != c && c != a {
            solid.push([a, b, c]);
        }
    }
}
