//! Sorts a tile's steep triangles into walls: pieces of surface that are flat at the body's scale.
//!
//! The rules are then worked out once for each wall, however many triangles it is drawn with.
//!
//! 1. `flats` joins triangles that lie in one plane and touch. Each such set is a *flat*.
//! 2. `growth` takes the largest flat that is left as the seed of a wall. That claims the trim,
//!    bevels and bumps near its plane.
//! 3. What comes out too small for the body is given to a wall that it stands on, or dropped.

mod bend;
mod flats;
mod growth;

use std::ops::Range;

use glam::Vec3;
use rustc_hash::FxHashMap;

use self::bend::Bend;
use self::flats::{Flats, Piece};
use self::growth::Group;
use super::polygon::span_within;
use super::{Criteria, Polygon, Reach, Span, Spans, TileKey, WallPlane};
use crate::level::Tags;
use crate::world::{Bounds, FaceId, World};

/// The part of a wall that is in one tile. All its coordinates are in its plane's frame.
#[derive(Debug, PartialEq)]
pub struct WallShape {
    /// The plane that stands for it.
    pub plane: WallPlane,
    /// The tags, which all its facets share.
    pub tags: Tags,
    /// The extent of its facets.
    pub(super) along: Span,
    pub(super) heights: Span,
    /// Around its facets, in the world.
    pub(super) bounds: Bounds,
    bend: Option<Bend>,
    facets: Vec<StoredFacet>,
    /// Of all its facets.
    corners: Vec<Vec3>,
}

/// One side of a triangle, or the part of it that is in a tile.
#[derive(Debug, Clone, Copy)]
pub struct Facet<'a> {
    /// Counter-clockwise about the normal.
    pub corners: &'a [Vec3],
    /// The unit normal.
    pub normal: Vec3,
    /// How far it may be from the mesh that is drawn, in metres.
    pub error: f32,
}

#[derive(Debug, PartialEq)]
struct StoredFacet {
    /// Its range of the wall's corners.
    corners: Range<u32>,
    heights: Span,
    normal: Vec3,
    error: f32,
}

/// The walls of one tile.
pub(super) struct Found {
    pub shapes: Vec<WallShape>,
    /// For each side of a triangle that is part of a wall, the index of that wall.
    pub owners: FxHashMap<FaceId, u32>,
}

/// How far beyond a tile, in metres, geometry affects how its walls are found. A sliver at the
/// border says too little by itself.
pub(super) fn margin(criteria: &Criteria) -> f32 {
    criteria.body.radius
}

/// Finds the walls of a tile.
pub(super) fn find(world: &World, criteria: &Criteria, key: TileKey) -> Found {
    let _span = tracing::debug_span!("find walls").entered();
    let flats = Flats::gather(world, criteria, key);
    let mut found = Found {
        shapes: Vec::new(),
        owners: FxHashMap::default(),
    };
    found.owners.reserve(flats.pieces.len());
    for group in growth::groups(criteria, &flats) {
        let mut shape = WallShape::empty(&group, &flats, key);
        for piece in group.flats.iter().flat_map(|flat| flats.pieces_of(*flat)) {
            if shape.add(piece, key) {
                found.owners.insert(piece.face, found.shapes.len() as u32);
            }
        }
        if !shape.facets.is_empty() {
            shape.facets.shrink_to_fit();
            shape.corners.shrink_to_fit();
            found.shapes.push(shape);
        }
    }
    found
}

impl WallShape {
    fn empty(group: &Group, flats: &Flats, key: TileKey) -> Self {
        Self {
            plane: WallPlane {
                origin: group.plane.origin + key.origin(),
                ..group.plane
            },
            tags: group.tags,
            along: Span::EMPTY,
            heights: Span::EMPTY,
            bounds: Bounds::EMPTY,
            bend: Bend::fit(group, flats),
            facets: Vec::new(),
            corners: Vec::new(),
        }
    }

    /// Adds what of a piece is in the tile. Returns whether there is any.
    fn add(&mut self, piece: &Piece, key: TileKey) -> bool {
        let mut outline = Polygon::new(&piece.outline.corners);
        TileKey::clip(&mut outline, 0.0);
        if outline.is_empty() {
            return false;
        }
        let in_tile = Bounds::around(outline.corners.iter().copied());
        self.bounds = self.bounds.union(in_tile.moved(key.origin()));
        let first = self.corners.len();
        let tile_origin = key.origin() - self.plane.origin;
        for corner in &outline.corners {
            self.corners
                .push(self.plane.to_frame(*corner + tile_origin));
        }
        let corners = &self.corners[first..];
        let along = Span::over(corners.iter().map(|corner| corner.x));
        let heights = Span::over(corners.iter().map(|corner| corner.y));
        self.along = self.along.union(along);
        self.heights = self.heights.union(heights);
        self.facets.push(StoredFacet {
            corners: first as u32..self.corners.len() as u32,
            heights,
            normal: self.plane.to_frame(piece.normal),
            error: piece.error,
        });
        true
    }

    fn corners_of(&self, facet: &StoredFacet) -> &[Vec3] {
        &self.corners[facet.corners.start as usize..facet.corners.end as usize]
    }

    /// The pieces of the world's triangles that it is made of.
    pub fn facets(&self) -> impl Iterator<Item = Facet<'_>> {
        self.facets.iter().map(|facet| Facet {
            corners: self.corners_of(facet),
            normal: facet.normal,
            error: facet.error,
        })
    }

    /// The places along the wall that have a facet within some heights. Gaps narrower than `gap`
    /// are closed.
    pub(super) fn places_at(&self, heights: Span, gap: f32) -> Spans {
        let mut places = Spans::default();
        for facet in &self.facets {
            if facet.heights.touches(heights) {
                let corners = self.corners_of(facet);
                places.add(span_within(corners, heights, |at| at.y, |at| at.x), gap);
            }
        }
        places
    }

    /// Whether it curves, seen from above.
    pub(super) fn is_bent(&self) -> bool {
        self.bend.is_some()
    }

    /// The horizontal unit direction out of the wall at a place along it, in the world.
    pub(super) fn out_at(&self, along: f32) -> Vec3 {
        match self.bend {
            Some(bend) => self.plane.rotate_to_world(bend.out_at(along)),
            None => self.plane.out,
        }
    }

    /// The heights for which its columns are read: a little more than its own, to see whether a
    /// band goes on.
    pub(super) fn read_heights(&self, criteria: &Criteria) -> Span {
        self.heights.grown(criteria.wall.slit)
    }

    /// The surroundings that its own classes depend on.
    pub(super) fn reach(&self, criteria: &Criteria) -> Reach {
        let heights = self.read_heights(criteria);
        Reach::new(criteria, self.plane, self.along, heights)
    }
}
