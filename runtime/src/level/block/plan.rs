//! Floor plans: regions of a block's base, in its own x and z. Clipper2 does the offsetting.

use clipper2_rust::{
    EndType, FillRule, JoinType, PathD, PathsD, PointD, inflate_paths_d, union_subjects_d,
};
use glam::{Vec2, Vec3};
use manifold_rust::{linalg, polygon};

use super::solid::{Triangle, add_quad};

/// Clipper works in whole numbers, and keeps this many decimals of a metre.
const DECIMALS: i32 = 6;
/// A mitre that would reach farther than this many times the offset is squared off. That happens at
/// corners sharper than 29°.
pub(super) const MITRE_LIMIT: f64 = 4.0;
/// Asks the triangulation to choose its own tolerance.
const AUTOMATIC: f64 = -1.0;

/// A region, which may have holes and several parts.
#[derive(Debug, Clone, Default)]
pub(super) struct Plan {
    /// Each has the region on its left.
    rings: PathsD,
}

impl Plan {
    /// What lies within an outline of either winding.
    pub fn inside(outline: &[Vec2]) -> Self {
        Self::filling(&vec![to_path(outline)])
    }

    /// A band of a width along a path, with square ends unless it is closed.
    pub fn along(path: &[Vec2], width: f32, is_closed: bool) -> Self {
        // Two points enclose nothing, and Clipper would lengthen them.
        let ends = if is_closed && path.len() > 2 {
            EndType::Joined
        } else {
            EndType::Butt
        };
        Self {
            rings: offset(&vec![to_path(path)], width / 2.0, ends),
        }
    }

    /// The region with a wall of this thickness outside each edge, other than those that are open.
    ///
    /// `is_open` is given the middle of an edge and its outward normal.
    pub fn walled(&self, thickness: f32, is_open: impl Fn(Vec2, Vec2) -> bool) -> Self {
        let mut whole_rings = PathsD::new();
        let mut stretches = PathsD::new();
        for ring in &self.rings {
            let openings: Vec<bool> = edges(ring)
                .map(|[from, to]| {
                    is_open(from.midpoint(to), (from - to).perp().normalize_or_zero())
                })
                .collect();
            match openings.iter().position(|is_open| *is_open) {
                None => whole_rings.push(ring.clone()),
                Some(first) => stretches.extend(walled_stretches(ring, &openings, first)),
            }
        }
        if whole_rings.len() == self.rings.len() {
            return Self {
                rings: offset(&self.rings, thickness, EndType::Polygon),
            };
        }
        // An offset path spreads both ways. Its inner half is lost in the region itself.
        let mut parts = self.rings.clone();
        parts.extend(offset(&whole_rings, thickness, EndType::Joined));
        parts.extend(offset(&stretches, thickness, EndType::Butt));
        Self::filling(&parts)
    }

    /// The closed solid over the region, between two heights.
    pub fn extrude(&self, bottom: f32, top: f32) -> Vec<Triangle> {
        let at = |point: Vec2, height: f32| Vec3::new(point.x, height, point.y);
        let mut solid = Vec::new();
        for [a, b, c] in self.triangles() {
            solid.push([a, b, c].map(|corner| at(corner, bottom)));
            solid.push([c, b, a].map(|corner| at(corner, top)));
        }
        for [from, to] in self.rings.iter().flat_map(edges) {
            let side = [at(to, bottom), at(from, bottom), at(from, top), at(to, top)];
            add_quad(&mut solid, side);
        }
        solid
    }

    fn filling(paths: &PathsD) -> Self {
        Self {
            rings: union_subjects_d(paths, FillRule::NonZero, DECIMALS),
        }
    }

    fn triangles(&self) -> Vec<[Vec2; 3]> {
        let convert = |point: &PointD| linalg::Vec2::new(point.x, point.y);
        let rings = self.rings.iter();
        let polygons = rings.map(|ring| ring.iter().map(convert).collect());
        let corners: Vec<Vec2> = self.rings.iter().flatten().map(to_vector).collect();
        polygon::triangulate(&polygons.collect(), AUTOMATIC, true)
            .into_iter()
            .map(|indices| [indices.x, indices.y, indices.z].map(|index| corners[index as usize]))
            // Single precision may join corners that Clipper has apart.
            .filter(|[a, b, c]| a != b && b != c && c != a)
            .collect()
    }
}

/// The runs of a ring's edges that are not open, as paths. `first_open` is an edge that is.
fn walled_stretches(ring: &PathD, openings: &[bool], first_open: usize) -> PathsD {
    let mut stretches = PathsD::new();
    let mut stretch = PathD::new();
    for step in 1..=ring.len() {
        let edge = (first_open + step) % ring.len();
        stretch.push(ring[edge]);
        if openings[edge] {
            stretches.push(std::mem::take(&mut stretch));
        }
    }
    stretches.retain(|stretch| stretch.len() > 1);
    stretches
}

fn offset(paths: &PathsD, by: f32, ends: EndType) -> PathsD {
    let by = f64::from(by);
    inflate_paths_d(paths, by, JoinType::Miter, ends, MITRE_LIMIT, DECIMALS, 0.0)
}

fn edges(ring: &PathD) -> impl Iterator<Item = [Vec2; 2]> {
    let next = ring.iter().cycle().skip(1);
    let pairs = ring.iter().zip(next);
    pairs.map(|(from, to)| [to_vector(from), to_vector(to)])
}

fn to_path(points: &[Vec2]) -> PathD {
    let convert = |point: &Vec2| PointD::new(point.x.into(), point.y.into());
    points.iter().map(convert).collect()
}

fn to_vector(point: &PointD) -> Vec2 {
    Vec2::new(point.x as f32, point.y as f32)
}
