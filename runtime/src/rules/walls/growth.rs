//! Growing walls from seeds, the largest first.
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
/// A panel or a frame may be as deep as a wall's face, if the cosine between them is above this.
const ALIKE: f32 = 0.985;
/// A broad flat with this many square body radii of area is no trim on another wall.
const OWN_PLANE_AREA: f32 = 10.0;
/// A flat is part of a wall only if, seen from above, the cosine between them is above this.
/// That takes in a 45° chamfer.
const FACING: f32 = 0.69;
/// A flat whose normal has more of an upward or downward part than this is no seed.
const FLATTEST_SEED: f32 = 0.55;
/// A wall grows across gaps of this many slits.
const GROWTH_GAP: f32 = 2.0;
/// Flats to claim are looked up this many metres ahead, so that a wall needs few lookups.
const LOOK_AHEAD: f32 = 0.25;
/// A rough wall that leans less than this, in metres for each metre up, is upright. That is 3°, and within its noise.
const LEAST_LEAN: f32 = 0.05;
/// A wall that is too narrow to hide behind has at least this many square body radii of area.
const LEAST_AREA: f32 = 0.7;
/// A scrap goes to a wall whose plane is within this share of the set-back.
const ADOPTION_DEPTH: f32 = 0.8;

/// A wall while it is growing. Its plane is relative to the tile.
pub(super) struct Group {
    pub plane: WallPlane,
    pub tags: Tags,
    /// Whether its seed is a face, whose plane it then has exactly.
    pub is_flat: bool,
    pub flats: Vec<u32>,
    pub along: Span,
    heights: Span,
    area: f32,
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
    tree: Bvh,
    is_claimed: Vec<bool>,
    /// Flats that are known to be part of a surface that leans too much. They may be claimed, but are no seeds.
    is_on_a_slope: Vec<bool>,
}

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
    // A skirting board under a broad bevel is on a slope at the body's scale, yet may be all there is to lean on.
    groups.extend(grower.grow_all(Grower::own_plane));
    groups
}

impl Group {
    fn is_large_enough(&self, criteria: &Criteria) -> bool {
        let radius = criteria.body.radius;
        let width = self.along.length() + TOLERANCE;
        let has_area = self.area >= LEAST_AREA * radius * radius;
        // The edge of a thin platform has next to no area, and is a ledge all the same.
        width >= criteria.cover.min_width || (has_area && width >= STRIP_WIDTH * radius)
    }

    fn is_faced_like(&self, flat: &Flat) -> bool {
        let facing = flat.normal.xz();
        flat.tags == self.tags && facing.dot(self.plane.out.xz()) > FACING * facing.length()
    }

    fn is_beside(&self, placement: &Placement, gap: f32) -> bool {
        self.along.grown(gap).touches(placement.along)
            && self.heights.grown(gap).touches(placement.heights)
    }

    fn add(&mut self, placement: Placement, flats: &Flats) {
        self.flats.push(placement.flat);
        self.along = self.along.union(placement.along);
        self.heights = self.heights.union(placement.heights);
        self.area += flats.all[placement.flat as usize].area;
    }
}

fn is_parallel(flat: &Flat, group: &Group) -> bool {
    flat.normal.dot(group.plane.normal()) > PARALLEL
}

impl Grower<'_> {
    /// Grows a wall from each free flat that has a plane. The flats of those that stay too small are free again.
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
        let seed = &self.flats.all[index as usize];
        self.criteria.check_upright(seed.normal.y).ok()?;
        let is_long = seed.bounds.size().xz().length() >= self.criteria.least_patch();
        let plane = WallPlane::through(seed.center, seed.normal);
        // Beside a leaning wall, the lines that are tried for the body count from the origin. So that is at its foot.
        let foot = plane.to_world(plane.in_front(0.0, seed.bottom - seed.center.y, 0.0));
        (is_long || seed.is_face).then_some(WallPlane {
            origin: foot,
            ..plane
        })
    }

    /// The plane of the surface around a flat, if that is upright enough for a wall.
    fn plane_around(&mut self, index: u32) -> Option<WallPlane> {
        let seed = &self.flats.all[index as usize];
        if seed.is_face {
            return self.own_plane(index);
        }
        if seed.normal.y.abs() > FLATTEST_SEED || self.is_on_a_slope[index as usize] {
            return None;
        }
        let alike = self.alike_around(seed);
        let normal = self.mean_normal(seed, &alike);
        if self.criteria.check_upright(normal.y).is_err() {
            // Their answer would be much the same, and a rounded top has thousands of them.
            for other in alike {
                let other_normal = self.flats.all[other as usize].normal;
                self.is_on_a_slope[other as usize] |=
                    other_normal.y * normal.y.signum() >= seed.normal.y * normal.y.signum();
            }
            return None;
        }
        let mut plane = WallPlane::through(seed.center, normal);
        if plane.lean.abs() < LEAST_LEAN && normal != seed.normal {
            plane.lean = 0.0;
        }
        Some(plane)
    }

    /// The small flats within a body's radius of one that are part of the same surface.
    fn alike_around(&self, seed: &Flat) -> Vec<u32> {
        let radius = self.criteria.body.radius;
        let around = Bounds::around([seed.center]).grown(Vec3::splat(radius));
        let mut alike = Vec::new();
        self.for_each_in(
            seed.normal,
            seed.center,
            radius / 2.0,
            around,
            |index, flat| {
                // A face is a wall of its own, and says nothing about what stands on it.
                if !flat.is_face && flat.normal.dot(seed.normal) > FACING {
                    alike.push(index);
                }
            },
        );
        alike
    }

    /// Which way some flats around a seed face, by area.
    fn mean_normal(&self, seed: &Flat, alike: &[u32]) -> Vec3 {
        let diameter = 2.0 * self.criteria.body.radius;
        let mut sum = Vec3::ZERO;
        for flat in alike.iter().map(|index| &self.flats.all[*index as usize]) {
            // A long strip counts for as much of it as is near.
            sum += flat.normal * flat.area * (diameter / flat.bounds.size().max_element()).min(1.0);
        }
        let mean = sum.normalize_or(seed.normal);
        if mean.dot(seed.normal) > PARALLEL {
            seed.normal
        } else {
            mean
        }
    }

    /// Visits the flats whose boxes touch a region and come within `depth` of a plane.
    fn for_each_in(
        &self,
        normal: Vec3,
        through: Vec3,
        depth: f32,
        region: Bounds,
        mut visit: impl FnMut(u32, &Flat),
    ) {
        let normal = Vec3A::from(normal);
        let offset = normal.dot(through.into());
        let region_min = Vec3A::from(region.min);
        let region_max = Vec3A::from(region.max);
        self.tree.traverse(|node| {
            let min = Vec3A::from(node.mins());
            let max = Vec3A::from(node.maxs());
            let touches = (min.cmple(region_max) & max.cmpge(region_min)).all();
            if !touches
                || (normal.dot(min + max) / 2.0 - offset).abs()
                    > normal.abs().dot(max - min) / 2.0 + depth
            {
                return TraversalAction::Prune;
            }
            if let Some(index) = node.leaf_data() {
                visit(index, &self.flats.all[index as usize]);
            }
            TraversalAction::Continue
        });
    }

    fn grow(&mut self, seed: u32, plane: WallPlane) -> Group {
        let flat = &self.flats.all[seed as usize];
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
            if along.encloses(group.along.grown(gap)) && heights.encloses(group.heights.grown(gap))
            {
                return group;
            }
            look_ahead *= 2.0;
        }
    }

    /// Claims what stands on a wall, or at its foot: skirting, pipes, radiators.
    ///
    /// The body leans on the wall behind, so as walls of their own these might have a class that it doesn't get.
    /// What reaches the wall's top is left, since that may be a ledge.
    fn claim_fittings(&mut self, group: &mut Group) {
        let step = self.criteria.body.step_height;
        let along = group.along.grown(self.criteria.wall.slit);
        let heights = Span::new(group.heights.low - step, group.heights.high - step);
        if group.area < self.own_plane_area() || heights.length() < step {
            return;
        }
        let depth = ADOPTION_DEPTH * self.criteria.wall.set_back;
        for placement in self.unclaimed_near(group, along, heights, depth) {
            let flat = &self.flats.all[placement.flat as usize];
            let is_before = (flat.center - group.plane.origin).dot(group.plane.normal()) > 0.0;
            let is_within = along.touches(placement.along) && heights.encloses(placement.heights);
            if is_before
                && is_within
                && !self.has_own_plane(flat)
                && (!flat.is_face || is_parallel(flat, group))
            {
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
        let flat = &self.flats.all[flat as usize];
        if self.has_own_plane(flat) && is_parallel(flat, group) {
            // Unless it is as good as in this one.
            WALL_GAP
        } else if flat.is_face {
            // Which of a column's faces went together would depend on how it is turned.
            if is_parallel(flat, group) {
                FACE_DEPTH
            } else {
                0.0
            }
        } else if flat.normal.dot(group.plane.normal()) > ALIKE {
            FACE_DEPTH
        } else {
            RELIEF
        }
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

    /// Gives each small flat that has no wall to the one that it stands nearest to, within the set-back.
    ///
    /// A handle or a pipe is then tinted with the wall that it is on, and leaves no speck.
    fn adopt_scraps(&mut self, groups: &mut [Group]) {
        let depth = ADOPTION_DEPTH * self.criteria.wall.set_back;
        let slit = self.criteria.wall.slit;
        let mut best: Vec<Option<(usize, Placement)>> = vec![None; self.flats.all.len()];
        for (index, group) in groups.iter().enumerate() {
            let along = group.along.grown(slit);
            let heights = group.heights.grown(self.criteria.body.step_height);
            for placement in self.unclaimed_near(group, along, heights, depth) {
                let best = &mut best[placement.flat as usize];
                if along.touches(placement.along)
                    && heights.touches(placement.heights)
                    && best.is_none_or(|(_, other)| placement.depth < other.depth)
                {
                    *best = Some((index, placement));
                }
            }
        }
        for (index, placement) in best.into_iter().flatten() {
            self.claim(&mut groups[index], placement);
        }
    }

    /// At least the free flats in a part of a wall's plane that face its way and lie wholly within `depth` of it.
    fn unclaimed_near(
        &self,
        group: &Group,
        along: Span,
        heights: Span,
        depth: f32,
    ) -> Vec<Placement> {
        let plane = &group.plane;
        let ends = [
            plane.in_front(along.low, heights.low, 0.0),
            plane.in_front(along.low, heights.high, 0.0),
            plane.in_front(along.high, heights.low, 0.0),
            plane.in_front(along.high, heights.high, 0.0),
        ];
        let region = Bounds::around(ends.map(|end| plane.to_world(end))).grown(Vec3::splat(depth));
        let mut found = Vec::new();
        self.for_each_in(
            plane.normal(),
            plane.origin,
            depth,
            region,
            |index, flat| {
                if !self.is_claimed[index as usize] && group.is_faced_like(flat) {
                    let placement = self.place(index, plane);
                    if placement.depth <= depth {
                        found.push(placement);
                    }
                }
            },
        );
        found
    }

    fn place(&self, flat: u32, plane: &WallPlane) -> Placement {
        let mut placement = Placement {
            flat,
            along: Span::EMPTY,
            heights: Span::EMPTY,
            depth: 0.0,
        };
        for corner in self
            .flats
            .pieces_of(flat)
            .flat_map(|piece| &piece.outline.0)
        {
            let corner = plane.to_frame(*corner - plane.origin);
            placement.along = placement.along.including(corner.x);
            placement.heights = placement.heights.including(corner.y);
            placement.depth = placement.depth.max(plane.depth_of(corner).abs());
        }
        placement
    }
}
