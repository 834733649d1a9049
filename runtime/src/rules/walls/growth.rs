//! Region growing: the largest free flat is the seed of a wall, which claims the flats near its
//! plane. A *scrap* is a flat whose wall came out too small for the body.
//!
//! ```text
//!   from above:      _     bump                     a round pillar is a few walls,
//!            _______/ \_____..--..___                       .-''-.
//!   - - - - - - - - - - - - - - - - - - plane              /      \   each within RELIEF
//!            |<--- all one wall --->|                      \      /   of its own plane
//!                                                           '-..-'
//! ```

use glam::{Vec3, Vec3A, Vec3Swizzles};
use parry3d::partitioning::{Bvh, TraversalAction};

use super::flats::{Flat, Flats, STRIP_WIDTH};
use crate::level::Tags;
use crate::math::TOLERANCE;
use crate::rules::{Criteria, FACE_DEPTH, PARALLEL, Span, WALL_GAP, WallPlane};
use crate::world::{Bounds, tree_over};

/// Trim, bevels and bumps this near a wall's plane, in metres, are part of it.
const RELIEF: f32 = 0.07;
/// A panel or a frame may stand out by [`FACE_DEPTH`] if the cosine between it and the wall is
/// above this, which is 10°.
const PANEL_COSINE: f32 = 0.985;
/// A broad flat with this many square body radii of area is a wall of its own, and not trim.
const OWN_PLANE_AREA: f32 = 10.0;
/// A flat is part of a wall only if, seen from above, the cosine between them is above this.
/// That takes in a 45° chamfer.
const FACING_COSINE: f32 = 0.69;
/// A flat whose normal has more of an upward or downward part than this is no seed.
const FLATTEST_SEED: f32 = 0.55;
/// A wall grows across gaps of this many slits.
const GROWTH_GAP: f32 = 2.0;
/// Flats to claim are looked up this many metres ahead, so that a wall needs few lookups.
const LOOK_AHEAD: f32 = 0.25;
/// A rough wall that leans less than this, in metres for each metre up, is upright. That is 3°, and
/// within its noise.
const MIN_LEAN: f32 = 0.05;
/// A wall that is too narrow to hide behind has at least this many square body radii of area.
const MIN_AREA: f32 = 0.7;
/// A scrap goes to a wall whose plane is within this share of the set-back.
const ADOPTION_DEPTH: f32 = 0.8;

/// A wall while it is growing. Its plane is relative to the tile.
pub(super) struct Group {
    pub plane: WallPlane,
    pub tags: Tags,
    /// Whether its seed [`is_face`](Flat::is_face), whose plane it then has exactly.
    pub is_flat: bool,
    pub flats: Vec<u32>,
    pub along: Span,
    heights: Span,
    area: f32,
}

/// The part of a box that is near a plane.
struct Slab {
    region: Bounds,
    /// The plane's unit normal, and a point on it.
    normal: Vec3,
    through: Vec3,
    /// How far it reaches to each side of the plane.
    depth: f32,
}

/// Where a flat lies in a wall's frame.
#[derive(Clone, Copy)]
struct Placement {
    flat: u32,
    along: Span,
    heights: Span,
    /// How far its farthest corner is before or behind the plane.
    depth: f32,
}

struct Grower<'a> {
    criteria: &'a Criteria,
    flats: &'a Flats,
    /// Over the boxes of the flats.
    tree: Bvh,
    is_claimed: Vec<bool>,
    /// Flats that are known to be part of a surface that leans too much. They may be claimed, but
    /// are no seeds.
    is_on_a_slope: Vec<bool>,
}

/// Sorts a tile's flats into walls. Some may be left in none.
pub(super) fn groups(criteria: &Criteria, flats: &Flats) -> Vec<Group> {
    let mut grower = Grower {
        criteria,
        flats,
        tree: tree_over(flats.all.iter().map(|flat| flat.bounds).enumerate()),
        is_claimed: vec![false; flats.all.len()],
        is_on_a_slope: vec![false; flats.all.len()],
    };
    let mut groups = grower.grow_all(Grower::plane_around);
    grower.adopt_scraps(&mut groups);
    // A skirting board under a broad bevel is on a slope at the body's scale, yet may be all there
    // is to lean on.
    groups.extend(grower.grow_all(Grower::own_plane));
    groups
}

impl Group {
    fn is_large_enough(&self, criteria: &Criteria) -> bool {
        let radius = criteria.body.radius;
        let width = self.along.length() + TOLERANCE;
        let has_area = self.area >= MIN_AREA * radius * radius;
        // The edge of a thin platform has next to no area, and is a ledge all the same.
        width >= criteria.cover.min_width || (has_area && width >= STRIP_WIDTH * radius)
    }

    /// Whether a flat has the wall's tags and faces its way.
    fn matches(&self, flat: &Flat) -> bool {
        let facing = flat.normal.xz();
        flat.tags == self.tags && facing.dot(self.plane.out.xz()) > FACING_COSINE * facing.length()
    }

    fn is_beside(&self, placement: &Placement, gap: f32) -> bool {
        self.along.grown(gap).touches(placement.along)
            && self.heights.grown(gap).touches(placement.heights)
    }

    fn add(&mut self, placement: Placement, flats: &Flats) {
        self.flats.push(placement.flat);
        self.along = self.along.union(placement.along);
        self.heights = self.heights.union(placement.heights);
        self.area += flats.get(placement.flat).area;
    }
}

fn is_parallel(flat: &Flat, group: &Group) -> bool {
    flat.normal.dot(group.plane.normal()) > PARALLEL
}

impl Grower<'_> {
    /// Grows a wall from each free flat that `plane_of` gives a plane. The scraps are free again
    /// afterward.
    fn grow_all(&mut self, plane_of: fn(&mut Self, u32) -> Option<WallPlane>) -> Vec<Group> {
        let mut groups: Vec<Group> = Vec::new();
        let mut scraps: Vec<u32> = Vec::new();
        for seed in 0..self.flats.all.len() as u32 {
            if self.is_claimed[seed as usize] {
                continue;
            }
            let Some(plane) = plane_of(self, seed) else {
                continue;
            };
            let mut group = self.grow(seed, plane);
            if group.is_large_enough(self.criteria) {
                self.claim_fittings(&mut group);
                groups.push(group);
            } else {
                scraps.extend(group.flats);
            }
        }
        for flat in scraps {
            self.is_claimed[flat as usize] = false;
        }
        groups
    }

    /// A flat's own plane, if it is upright enough for a wall and no mere speck.
    fn own_plane(&mut self, index: u32) -> Option<WallPlane> {
        let seed = self.flats.get(index);
        self.criteria.check_upright(seed.normal.y).ok()?;
        let is_long = seed.bounds.size().xz().length() >= self.criteria.min_patch_width();
        if !is_long && !seed.is_face {
            return None;
        }
        // Beside a leaning wall, the lines that are tried for the body count from the plane's
        // origin. So that is put at the wall's foot.
        let mut plane = WallPlane::through(seed.center, seed.normal);
        let foot = plane.in_front(0.0, seed.bottom - seed.center.y, 0.0);
        plane.origin = plane.to_world(foot);
        Some(plane)
    }

    /// The plane of the surface around a flat, if that is upright enough for a wall.
    fn plane_around(&mut self, index: u32) -> Option<WallPlane> {
        let seed = self.flats.get(index);
        if seed.is_face {
            return self.own_plane(index);
        }
        if seed.normal.y.abs() > FLATTEST_SEED || self.is_on_a_slope[index as usize] {
            return None;
        }
        let alike = self.alike_around(seed);
        let normal = self.mean_normal(seed, &alike);
        if self.criteria.check_upright(normal.y).is_err() {
            // Those that lean at least as far would get much the same answer, and a rounded top has
            // thousands of them.
            let way = normal.y.signum();
            for other in alike {
                let leans_as_far = self.flats.get(other).normal.y * way >= seed.normal.y * way;
                self.is_on_a_slope[other as usize] |= leans_as_far;
            }
            return None;
        }
        let mut plane = WallPlane::through(seed.center, normal);
        let is_rough = normal != seed.normal;
        if is_rough && plane.lean.abs() < MIN_LEAN {
            plane.lean = 0.0;
        }
        Some(plane)
    }

    /// The small flats within a body's radius of one that are part of the same surface.
    fn alike_around(&self, seed: &Flat) -> Vec<u32> {
        let radius = self.criteria.body.radius;
        let around = Slab {
            region: Bounds::at(seed.center).grown(Vec3::splat(radius)),
            normal: seed.normal,
            through: seed.center,
            depth: radius / 2.0,
        };
        let mut alike = Vec::new();
        self.for_each_in(&around, |index, flat| {
            // A face is a wall of its own, and says nothing about what stands on it.
            if !flat.is_face && flat.normal.dot(seed.normal) > FACING_COSINE {
                alike.push(index);
            }
        });
        alike
    }

    /// Which way some flats around a seed face, by area.
    fn mean_normal(&self, seed: &Flat, alike: &[u32]) -> Vec3 {
        let diameter = 2.0 * self.criteria.body.radius;
        let mut sum = Vec3::ZERO;
        for &index in alike {
            let flat = self.flats.get(index);
            // A long strip counts for as much of it as is near.
            let near_share = (diameter / flat.bounds.size().max_element()).min(1.0);
            sum += flat.normal * flat.area * near_share;
        }
        let mean = sum.normalize_or(seed.normal);
        if mean.dot(seed.normal) > PARALLEL {
            seed.normal
        } else {
            mean
        }
    }

    /// Visits the flats whose boxes touch a slab, with their indices.
    fn for_each_in(&self, slab: &Slab, mut visit: impl FnMut(u32, &Flat)) {
        let normal = Vec3A::from(slab.normal);
        let offset = normal.dot(slab.through.into());
        let region_min = Vec3A::from(slab.region.min);
        let region_max = Vec3A::from(slab.region.max);
        self.tree.traverse(|node| {
            let min = Vec3A::from(node.mins());
            let max = Vec3A::from(node.maxs());
            if !(min.cmple(region_max) & max.cmpge(region_min)).all() {
                return TraversalAction::Prune;
            }
            let center_to_plane = (normal.dot(min + max) / 2.0 - offset).abs();
            let half_thickness = normal.abs().dot(max - min) / 2.0;
            if center_to_plane > half_thickness + slab.depth {
                return TraversalAction::Prune;
            }
            if let Some(index) = node.leaf_data() {
                visit(index, self.flats.get(index));
            }
            TraversalAction::Continue
        });
    }

    /// Grows one wall until nothing more beside it can be claimed.
    fn grow(&mut self, seed: u32, plane: WallPlane) -> Group {
        let flat = self.flats.get(seed);
        let mut group = Group {
            plane,
            tags: flat.tags,
            is_flat: flat.is_face,
            flats: Vec::new(),
            along: Span::EMPTY,
            heights: Span::EMPTY,
            area: 0.0,
        };
        self.claim(&mut group, self.place(seed, &plane));
        let gap = GROWTH_GAP * self.criteria.wall.slit;
        let mut look_ahead = LOOK_AHEAD;
        loop {
            let along = group.along.grown(gap + look_ahead);
            let heights = group.heights.grown(gap + look_ahead);
            let mut candidates = self.unclaimed_near(&group, along, heights, FACE_DEPTH);
            candidates
                .retain(|placement| placement.depth < self.allowed_depth(&group, placement.flat));
            self.claim_connected(&mut group, candidates, gap);
            let has_seen_all = along.encloses(group.along.grown(gap))
                && heights.encloses(group.heights.grown(gap));
            if has_seen_all {
                return group;
            }
            look_ahead *= 2.0;
        }
    }

    /// Claims what stands on a wall, or at its foot: skirting, pipes, radiators.
    ///
    /// The body leans on the wall behind them. As walls of their own they might be tinted with a
    /// class that the character doesn't get. What reaches the wall's top is left, since that may be
    /// a ledge.
    fn claim_fittings(&mut self, group: &mut Group) {
        let step = self.criteria.body.step_height;
        let along = group.along.grown(self.criteria.wall.slit);
        let heights = Span::new(group.heights.low - step, group.heights.high - step);
        if group.area < self.own_plane_area() || heights.length() < step {
            return;
        }
        let depth = ADOPTION_DEPTH * self.criteria.wall.set_back;
        for placement in self.unclaimed_near(group, along, heights, depth) {
            let flat = self.flats.get(placement.flat);
            let is_in_front = (flat.center - group.plane.origin).dot(group.plane.normal()) > 0.0;
            let is_within = along.touches(placement.along) && heights.encloses(placement.heights);
            let is_own_wall =
                self.has_own_plane(flat) || (flat.is_face && !is_parallel(flat, group));
            if is_in_front && is_within && !is_own_wall {
                self.claim(group, placement);
            }
        }
    }

    fn own_plane_area(&self) -> f32 {
        OWN_PLANE_AREA * self.criteria.body.radius * self.criteria.body.radius
    }

    fn has_own_plane(&self, flat: &Flat) -> bool {
        flat.is_broad && flat.area >= self.own_plane_area()
    }

    /// How far from a wall's plane, in metres, a flat may lie and be part of it.
    fn allowed_depth(&self, group: &Group, flat: u32) -> f32 {
        let flat = self.flats.get(flat);
        if self.has_own_plane(flat) && is_parallel(flat, group) {
            // It is a wall of its own, unless it is all but in this one's plane.
            return WALL_GAP;
        }
        if flat.is_face && !is_parallel(flat, group) {
            // Otherwise, which sides of a pillar went together would depend on its rotation.
            return 0.0;
        }
        let is_panel = flat.normal.dot(group.plane.normal()) > PANEL_COSINE;
        if is_panel { FACE_DEPTH } else { RELIEF }
    }

    /// Claims the candidates that are beside the wall, until that brings no more of them beside it.
    fn claim_connected(&mut self, group: &mut Group, mut candidates: Vec<Placement>, gap: f32) {
        loop {
            let before = candidates.len();
            candidates.retain(|placement| {
                let is_beside = group.is_beside(placement, gap);
                if is_beside {
                    self.claim(group, *placement);
                }
                !is_beside
            });
            if candidates.len() == before {
                return;
            }
        }
    }

    fn claim(&mut self, group: &mut Group, placement: Placement) {
        self.is_claimed[placement.flat as usize] = true;
        group.add(placement, self.flats);
    }

    /// Gives each small flat that has no wall to the one that it stands nearest to, within the
    /// set-back.
    ///
    /// A handle or a pipe is then tinted with the wall that it is on, and leaves no speck.
    fn adopt_scraps(&mut self, groups: &mut [Group]) {
        let depth = ADOPTION_DEPTH * self.criteria.wall.set_back;
        let slit = self.criteria.wall.slit;
        // For each flat: the index of the nearest wall so far, and where it lies in that.
        let mut best: Vec<Option<(usize, Placement)>> = vec![None; self.flats.all.len()];
        for (index, group) in groups.iter().enumerate() {
            let along = group.along.grown(slit);
            let heights = group.heights.grown(self.criteria.body.step_height);
            for placement in self.unclaimed_near(group, along, heights, depth) {
                let best = &mut best[placement.flat as usize];
                let is_on_wall =
                    along.touches(placement.along) && heights.touches(placement.heights);
                let is_nearest = best.is_none_or(|(_, other)| placement.depth < other.depth);
                if is_on_wall && is_nearest {
                    *best = Some((index, placement));
                }
            }
        }
        for (index, placement) in best.into_iter().flatten() {
            self.claim(&mut groups[index], placement);
        }
    }

    /// At least the free flats in a part of a wall's plane that face its way and lie wholly within
    /// `depth` of it.
    fn unclaimed_near(
        &self,
        group: &Group,
        along: Span,
        heights: Span,
        depth: f32,
    ) -> Vec<Placement> {
        let plane = &group.plane;
        let corners = [
            plane.in_front(along.low, heights.low, 0.0),
            plane.in_front(along.low, heights.high, 0.0),
            plane.in_front(along.high, heights.low, 0.0),
            plane.in_front(along.high, heights.high, 0.0),
        ];
        let part = Bounds::around(corners.map(|corner| plane.to_world(corner)));
        let slab = Slab {
            region: part.grown(Vec3::splat(depth)),
            normal: plane.normal(),
            through: plane.origin,
            depth,
        };
        let mut found = Vec::new();
        self.for_each_in(&slab, |index, flat| {
            if self.is_claimed[index as usize] || !group.matches(flat) {
                return;
            }
            let placement = self.place(index, plane);
            if placement.depth <= depth {
                found.push(placement);
            }
        });
        found
    }

    fn place(&self, flat: u32, plane: &WallPlane) -> Placement {
        let mut placement = Placement {
            flat,
            along: Span::EMPTY,
            heights: Span::EMPTY,
            depth: 0.0,
        };
        let pieces = self.flats.pieces_of(flat);
        for corner in pieces.flat_map(|piece| &piece.outline.corners) {
            let corner = plane.to_frame(*corner - plane.origin);
            placement.along = placement.along.including(corner.x);
            placement.heights = placement.heights.including(corner.y);
            placement.depth = placement.depth.max(plane.depth_of(corner).abs());
        }
        placement
    }
}
