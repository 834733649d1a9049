//! Finds the corners of a brush, which the file gives only as planes.
//!
//! A huge cube is cut by each plane in turn. Polygons share their corners by index, and each cut is
//! capped along exactly the edges that it leaves open. So the solid is closed however the numbers
//! round, also where many planes meet in one corner.
//!
//! ```text
//!   +--------+          +-----o  .         o  new corners, one on each edge that the plane crosses
//!   |        |    ->    |      \           \  the cap
//!   |        |          |       o
//!   +--------+          +-------+
//! ```

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec3;

use super::parse::Face;

/// Half the side of the first cube, in map units. It is 131 km, well past any level's bounds.
pub(super) const REACH: f64 = (1 << 22) as f64;
/// A corner this near to a plane is on it, in map units: 0.3 mm. Editors round a plane's points, so
/// planes that should meet in one corner miss it by a little.
const ON_PLANE: f64 = 0.01;
/// A coordinate this near to a whole number is that number, in map units. So brushes that meet on
/// the grid get the very same corners.
const ON_GRID: f64 = 0.001;

/// A closed convex solid, in map units.
pub(super) struct Solid {
    /// Some have been cut off, and belong to no polygon.
    corners: Vec<DVec3>,
    polygons: Vec<Polygon>,
}

struct Polygon {
    /// The index of the brush's face that it lies in. A side of the first cube has none.
    face: Option<usize>,
    /// Counter-clockwise from outside.
    corners: Vec<usize>,
}

pub(super) struct Triangle {
    /// The index of the brush's face that it lies in.
    pub face: usize,
    /// Counter-clockwise from outside.
    pub corners: [DVec3; 3],
}

/// Why a brush is no solid.
#[derive(Debug, PartialEq, thiserror::Error)]
pub(super) enum Flaw {
    #[error("the three points of its face on line {line} give no plane")]
    NoPlane { line: usize },
    #[error("its faces enclose nothing")]
    Empty,
    #[error("its faces leave it open on one side, or it is far too large")]
    Open,
}

#[derive(Clone, Copy)]
struct Plane {
    /// Of unit length, and outward.
    normal: DVec3,
    point: DVec3,
}

impl Plane {
    fn of(face: &Face) -> Result<Self, Flaw> {
        let [a, b, c] = face.points;
        match (a - b).cross(c - b).try_normalize() {
            Some(normal) => Ok(Self { normal, point: b }),
            None => Err(Flaw::NoPlane { line: face.line }),
        }
    }

    /// How far a point is outside. It is exactly 0 for one that counts as on the plane.
    fn height_of(self, point: DVec3) -> f64 {
        let height = self.normal.dot(point - self.point);
        if height.abs() <= ON_PLANE {
            0.0
        } else {
            height
        }
    }
}

impl Solid {
    pub fn behind(faces: &[Face]) -> Result<Self, Flaw> {
        let mut solid = Self::huge_cube();
        for (index, face) in faces.iter().enumerate() {
            solid.cut(Plane::of(face)?, index)?;
        }
        if solid.polygons.iter().any(|polygon| polygon.face.is_none()) {
            return Err(Flaw::Open);
        }
        for corner in &mut solid.corners {
            *corner = corner.map(snapped);
        }
        Ok(solid)
    }

    /// A fan for each polygon.
    pub fn triangles(&self) -> Vec<Triangle> {
        let mut triangles = Vec::new();
        for polygon in &self.polygons {
            if let Some(face) = polygon.face
                && let Some((&hub, rim)) = polygon.corners.split_first()
            {
                for pair in rim.windows(2) {
                    let corners = [hub, pair[0], pair[1]].map(|corner| self.corners[corner]);
                    triangles.push(Triangle { face, corners });
                }
            }
        }
        triangles
    }

    fn huge_cube() -> Self {
        // Bits 0, 1 and 2 of a corner's index say whether its x, y and z are positive.
        const SIDES: [[usize; 4]; 6] = [
            [0, 4, 6, 2],
            [1, 3, 7, 5],
            [0, 1, 5, 4],
            [2, 6, 7, 3],
            [0, 2, 3, 1],
            [4, 5, 7, 6],
        ];
        let mut corners = Vec::new();
        for z in [-REACH, REACH] {
            for y in [-REACH, REACH] {
                for x in [-REACH, REACH] {
                    corners.push(DVec3::new(x, y, z));
                }
            }
        }
        let sides = SIDES.iter().map(|side| Polygon {
            face: None,
            corners: side.to_vec(),
        });
        Self {
            corners,
            polygons: sides.collect(),
        }
    }

    /// Cuts off what is outside a face's plane. A face that cuts off nothing gets no polygon.
    fn cut(&mut self, plane: Plane, face: usize) -> Result<(), Flaw> {
        let mut cut = Cut {
            plane,
            corners: &mut self.corners,
            crossings: BTreeMap::new(),
            rim: BTreeSet::new(),
        };
        let mut keeps_something = false;
        for polygon in &mut self.polygons {
            let mut is_partly_outside = false;
            for &corner in &polygon.corners {
                let height = cut.height_of(corner);
                keeps_something |= height < 0.0;
                is_partly_outside |= height > 0.0;
            }
            if is_partly_outside {
                polygon.corners = cut.trim(&polygon.corners);
            }
        }
        if !keeps_something {
            return Err(Flaw::Empty);
        }
        self.polygons.retain(|polygon| !polygon.corners.is_empty());
        while let Some(corners) = cut.take_cap() {
            let face = Some(face);
            self.polygons.push(Polygon { face, corners });
        }
        Ok(())
    }
}

/// One plane's cut through a solid.
struct Cut<'a> {
    plane: Plane,
    corners: &'a mut Vec<DVec3>,
    /// The new corner on each edge that the plane crosses, by that edge's inner and outer corner.
    crossings: BTreeMap<(usize, usize), usize>,
    /// The edges that the cap needs in order to close the solid, each from a corner to a corner.
    rim: BTreeSet<(usize, usize)>,
}

impl Cut<'_> {
    fn height_of(&self, corner: usize) -> f64 {
        self.plane.height_of(self.corners[corner])
    }

    /// What is left of a polygon, which may be nothing.
    fn trim(&mut self, polygon: &[usize]) -> Vec<usize> {
        // First the edges that cross the plane are split, which leaves the solid closed.
        let mut whole = Vec::new();
        for (from, to) in edges(polygon) {
            whole.push(from);
            let from_height = self.height_of(from);
            let to_height = self.height_of(to);
            if from_height < 0.0 && to_height > 0.0 {
                whole.push(self.crossing(from, to));
            } else if from_height > 0.0 && to_height < 0.0 {
                whole.push(self.crossing(to, from));
            }
        }
        let mut kept = whole.clone();
        kept.retain(|&corner| self.height_of(corner) <= 0.0);
        if kept.len() < 3 {
            kept.clear();
        }
        // The cap takes over the edges that the polygon has lost, and mirrors those it has gained.
        for (from, to) in edges(&whole) {
            self.add_to_rim(from, to);
        }
        for (from, to) in edges(&kept) {
            self.add_to_rim(to, from);
        }
        kept
    }

    fn crossing(&mut self, inner: usize, outer: usize) -> usize {
        if let Some(known) = self.crossings.get(&(inner, outer)) {
            return *known;
        }
        let depth = -self.height_of(inner);
        let share = depth / (depth + self.height_of(outer));
        let start = self.corners[inner];
        let point = start + (self.corners[outer] - start) * share;
        let index = self.corners.len();
        self.corners.push(point);
        self.crossings.insert((inner, outer), index);
        index
    }

    /// An edge and its reverse cancel out.
    fn add_to_rim(&mut self, from: usize, to: usize) {
        if !self.rim.remove(&(to, from)) {
            self.rim.insert((from, to));
        }
    }

    /// Takes one loop out of the rim. A plane that only grazes the solid may leave several.
    fn take_cap(&mut self) -> Option<Vec<usize>> {
        let (first, mut last) = self.rim.pop_first()?;
        let mut cap = vec![first];
        while last != first {
            cap.push(last);
            let edge = *self.rim.range((last, 0)..=(last, usize::MAX)).next()?;
            self.rim.remove(&edge);
            (_, last) = edge;
        }
        Some(cap)
    }
}

/// Each corner of a polygon with the next.
fn edges(polygon: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    let next = polygon.iter().cycle().skip(1);
    polygon.iter().copied().zip(next.copied())
}

fn snapped(coordinate: f64) -> f64 {
    let whole = coordinate.round();
    if (coordinate - whole).abs() <= ON_GRID {
        whole
    } else {
        coordinate
    }
}
