//! Sorts a tile's steep triangles into walls: pieces of surface that are flat at the body's scale.
//!
//! The rules are then worked out once for each wall, however many triangles it is drawn with.
//!
//! 1. `flats` joins triangles that lie in one plane and touch.
//! 2. `growth` takes the largest flat that is left as the seed of a wall. That claims the trim,
//!    bevels and bumps near its plane.
//! 3. What comes out too small for the body is given to a wall that it stands on, or dropped.

mod flats;
mod growth;

use std::ops::Range;

use glam::{Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use self::flats::{Flats, Piece};
use self::growth::Group;
use super::polygon::span_within;
use super::{Criteria, Polygon, Reach, Span, Spans, TileKey, WallPlane};
use crate::level::Tags;
use crate::world::{Bounds, FaceId, World};

/// A rough or curved wall that turns by less than this many radians from end to end is straight.
const LEAST_BEND: f32 = 0.2;
/// No part of a wall is turned farther from its plane than the angle with this sine.
const MOST_BEND: f32 = 0.7;

/// The part of a wall that is in one tile. All its coordinates are in its plane's frame.
#[derive(Debug, PartialEq)]
pub struct WallShape {
    /// The plane that stands for it.
    pub plane: WallPlane,
    /// The tags, which all its facets share.
    pub tags: Tags,
    pub(super) along: Span,
    pub(super) heights: Span,
    /// Around its facets, in the world.
    pub(super) bounds: Bounds,
    bend: Option<Bend>,
    facets: Vec<StoredFacet>,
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
    corners: Range<u32>,
    heights: Span,
    normal: Vec3,
    error: f32,
}

/// How a curved wall turns from its plane: the sine of that angle is `at_origin + per_metre * along`.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Bend {
    at_origin: f32,
    per_metre: f32,
}

/// The walls of one tile.
pub(super) struct Found {
    pub shapes: Vec<WallShape>,
    /// For each side of a triangle that is part of a wall, the index of that.
    pub owners: FxHashMap<FaceId, u32>,
}

/// How far beyond a tile, in metres, geometry has a say in its walls. A sliver at the border needs that context.
pub(super) fn margin(criteria: &Criteria) -> f32 {
    criteria.body.radius
}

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
        let mut outline = Polygon::new(&piece.outline.0);
        TileKey::clip(&mut outline, 0.0);
        if outline.is_empty() {
            return false;
        }
        self.bounds = self
            .bounds
            .union(Bounds::around(outline.0.iter().copied()).moved(key.origin()));
        let first = self.corners.len();
        let tile_origin = key.origin() - self.plane.origin;
        self.corners.extend(
            outline
                .0
                .iter()
                .map(|corner| self.plane.to_frame(*corner + tile_origin)),
        );
        let corners = &self.corners[first..];
        let heights = Span::over(corners.iter().map(|corner| corner.y));
        self.along = self
            .along
            .union(Span::over(corners.iter().map(|corner| corner.x)));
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

    /// The places along the wall that have a facet within some heights. Gaps narrower than `gap` are closed.
    pub(super) fn places_at(&self, heights: Span, gap: f32) -> Spans {
        let crossing = self
            .facets
            .iter()
            .filter(|facet| facet.heights.touches(heights));
        let places = crossing
            .map(|facet| span_within(self.corners_of(facet), heights, |at| at.y, |at| at.x));
        Spans::closing(gap, places)
    }

    /// Whether it curves, seen from above.
    pub(super) fn is_bent(&self) -> bool {
        self.bend.is_some()
    }

    /// The horizontal unit direction out of the wall at a place along it, in the world.
    pub(super) fn out_at(&self, along: f32) -> Vec3 {
        let Some(bend) = self.bend else {
            return self.plane.out;
        };
        let sine = (bend.at_origin + bend.per_metre * along).clamp(-MOST_BEND, MOST_BEND);
        self.plane
            .turn_to_world(Vec3::new(sine, 0.0, (1.0 - sine * sine).sqrt()))
    }

    /// The heights for which its columns are read: a little more than its own, to see whether a band goes on.
    pub(super) fn read_heights(&self, criteria: &Criteria) -> Span {
        self.heights.grown(criteria.wall.slit)
    }

    pub(super) fn reach(&self, criteria: &Criteria) -> Reach {
        Reach::new(
            criteria,
            self.plane,
            self.along,
            self.read_heights(criteria),
        )
    }
}

impl Bend {
    /// The straight line that best fits which way the flats face, by least squares and weighted by area.
    fn fit(group: &Group, flats: &Flats) -> Option<Self> {
        if group.is_flat {
            return None;
        }
        let members = group.flats.iter().map(|index| &flats.all[*index as usize]);
        let along = group.plane.along().xz();
        let samples = members.map(|flat| {
            let place = along.dot((flat.center - group.plane.origin).xz());
            let sine = along.dot(flat.normal.xz().normalize());
            (flat.area, place, sine)
        });
        let mut area = 0.0;
        let mut mean_place = 0.0;
        let mut mean_sine = 0.0;
        for (weight, place, sine) in samples.clone() {
            area += weight;
            mean_place += weight * place;
            mean_sine += weight * sine;
        }
        mean_place /= area;
        mean_sine /= area;
        let mut variance = 0.0;
        let mut covariance = 0.0;
        for (weight, place, sine) in samples {
            variance += weight * (place - mean_place) * (place - mean_place);
            covariance += weight * (place - mean_place) * (sine - mean_sine);
        }
        if variance <= area * super::FLUSH * super::FLUSH {
            return None;
        }
        let per_metre = covariance / variance;
        let bend = Self {
            at_origin: mean_sine - per_metre * mean_place,
            per_metre,
        };
        (per_metre.abs() * group.along.length() >= LEAST_BEND).then_some(bend)
    }
}
