//! What stands of a block: its shape, less its clips, less the rooms and cuts that overlap it.
//!
//! A [`Recipe`] has all that the result depends on, in the block's own frame and in a fixed order.
//! So the result depends neither on ids nor on the order of edits, and blocks that move together
//! need not be carved again.

use std::sync::Arc;

use glam::{DAffine3, DMat3, DVec3, Vec2, Vec3, Vec3Swizzles};
use manifold_rust::manifold::Manifold;

use super::flush::{Flush, NUDGE};
use super::polyhedron::{Label, Polyhedron, Side, subtract};
use super::shapes::Shape;
use super::solid::Triangle;
use super::{Block, Clip, Form, Room, face_toward, slivers};

/// Vertices are rounded to this many steps in a metre, which takes the nudges out again.
const STEPS_PER_METRE: f64 = 1e5;
/// Where two solids that are subtracted have flush faces, the one that is nudged farther makes the
/// result's face. So a room keeps its own floor where a door or a corridor reaches into it.
const OTHER_ROOM_NUDGE: f64 = 2.0 * NUDGE;
const OWN_ROOM_NUDGE: f64 = 3.0 * NUDGE;
/// A clipped shape goes on to other booleans, whose nudges must outweigh its own.
const CLIP_NUDGE: f64 = NUDGE / 100.0;

/// The geometry of one block, in the frame of the block that is carved. That frame is in metres.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Operand {
    block: Block,
    form: Form,
    transform: DAffine3,
    /// Whether the carved room leaves it the walls that the two would share.
    owns_shared_walls: bool,
}

/// All that decides what stands of a block.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Recipe {
    pub target: Operand,
    /// In the order of [`Operand::sort_key`].
    pub neighbours: Vec<Operand>,
    /// How far apart faces may be and still count as flush, in metres.
    pub tolerance: f64,
}

/// What stands of a block, in its own space.
#[derive(Debug, Default)]
pub(super) struct Standing {
    pub triangles: Vec<(Triangle, Label)>,
    /// Whether nothing is left of it, not even walls that it shares with another room.
    pub is_cut_away: bool,
    /// Kept for a room, since its neighbours are most of the work, and a dragged door leaves them be.
    uncut: Option<Arc<Uncut>>,
}

/// A block before its cuts.
struct Uncut {
    solid: Manifold,
    flush: Flush,
}

impl std::fmt::Debug for Uncut {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Uncut").finish_non_exhaustive()
    }
}

impl Operand {
    pub fn new(block: &Block, form: &Form, transform: DAffine3, owns_shared_walls: bool) -> Self {
        Self {
            // Neither of these changes its geometry.
            block: Block {
                color: [0; 3],
                uncut: false,
                ..*block
            },
            form: form.clone(),
            transform,
            owns_shared_walls,
        }
    }

    /// Orders operands by their geometry alone: rooms before cuts, and then along the axes.
    pub fn sort_key(&self) -> impl Ord + use<> {
        let place = self.transform.translation * STEPS_PER_METRE;
        let place = place.as_i64vec3().to_array();
        (self.block.is_cut(), place, format!("{self:?}"))
    }

    /// Its shape less its clips. Of a room, that is the inside.
    pub fn shape(&self, index: usize, side: Side) -> Polyhedron {
        let triangles = (self.block.shape.info().triangles)(&self.block, &self.form.points);
        self.clipped(&triangles, 0.0, index, side)
    }

    /// A room's shape with its walls, as if it were solid.
    fn grown(&self, room: Room, index: usize) -> Polyhedron {
        let Some(plan) = self.block.shape.info().plan else {
            return Polyhedron::default();
        };
        let is_open = |point: Vec2, normal: Vec2| {
            let [point, normal] = [point, normal].map(|it| it.extend(0.0).xzy());
            room.open[self.block.face_index(&self.form.points, point, normal)]
        };
        let thickness_toward = |direction: Vec3| {
            let is_open = room.open[face_toward(direction)];
            if is_open { 0.0 } else { room.walls }
        };
        let bottom = -thickness_toward(Vec3::NEG_Y);
        let top = self.block.size.y + thickness_toward(Vec3::Y);
        let plan = plan(&self.block, &self.form.points).walled(room.walls, is_open);
        self.clipped(&plan.extrude(bottom, top), room.walls, index, Side::Outside)
    }

    /// Some triangles of its own space, less its clips, each moved `margin` metres forward.
    fn clipped(&self, triangles: &[Triangle], margin: f32, index: usize, side: Side) -> Polyhedron {
        let label = |face: usize| Label {
            block: index,
            side,
            face,
        };
        let mut solid = Polyhedron::welded(triangles, |triangle| {
            label(face_of(&self.block, &self.form.points, triangle))
        });
        if !self.form.clips.is_empty() {
            let mut flush = Flush::new(&solid, f64::from(crate::math::TOLERANCE));
            let mut remaining = solid.to_manifold();
            for clip in &self.form.clips {
                let front = in_front(clip, margin, &solid, label(face_toward(clip.normal)));
                let front = flush.settled(front, CLIP_NUDGE);
                remaining = remaining.difference(&front.to_manifold());
            }
            solid = Polyhedron::from_manifold(&remaining);
            slivers::remove(&mut solid);
        }
        solid.transform(&self.transform);
        solid
    }
}

/// The index in [`Block::FACES`] of the face that a triangle of a block's shape lies in.
pub(super) fn face_of(block: &Block, points: &[Vec2], [a, b, c]: &Triangle) -> usize {
    let center = (a + b + c) / 3.0;
    block.face_index(points, center, (b - a).cross(c - a))
}

/// A box that holds all of a solid that is over `margin` metres in front of a plane.
fn in_front(clip: &Clip, margin: f32, solid: &Polyhedron, label: Label) -> Polyhedron {
    let [min, max] = solid.bounds();
    let center = min.midpoint(max);
    let reach = min.distance(max);
    let normal = clip.normal.as_dvec3().normalize_or(DVec3::Y);
    let distance = (clip.at.as_dvec3() - center).dot(normal) + f64::from(margin);
    // A plane that misses the solid is brought nearer, so the box is never huge.
    let base = center + normal * distance.clamp(-reach, reach);
    let (across, along) = normal.any_orthonormal_pair();
    let axes = DMat3::from_cols(along, normal, across) * 4.0 * reach;

    let cube = Block::new(Shape::Box, Vec3::ONE);
    let mut front = Polyhedron::welded(&(cube.shape.info().triangles)(&cube, &[]), |_| label);
    front.transform(&DAffine3::from_mat3_translation(axes, base));
    front
}

impl Recipe {
    /// `earlier` is what another recipe of the same block gave, which may save work.
    pub fn carve(&self, earlier: Option<(&Self, &Standing)>) -> Standing {
        let _span = tracing::debug_span!("carve block").entered();
        let reusable = earlier.filter(|(recipe, _)| recipe.has_same_rooms(self));
        let uncut = reusable.and_then(|(_, standing)| standing.uncut.clone());
        let uncut = uncut.unwrap_or_else(|| Arc::new(self.uncut(true)));
        let solid = self.with_cuts(&uncut);
        // A small room may have left all its walls to larger ones.
        let is_cut_away = solid.is_empty() && self.with_cuts(&self.uncut(false)).is_empty();
        Standing {
            triangles: self.in_own_space(Polyhedron::from_manifold(&solid)),
            is_cut_away,
            uncut: self.target.block.room().map(|_| uncut),
        }
    }

    pub fn rooms(&self) -> &[Operand] {
        let count = self.neighbours.partition_point(|it| !it.block.is_cut());
        &self.neighbours[..count]
    }

    pub fn has_same_rooms(&self, other: &Self) -> bool {
        self.target == other.target
            && self.tolerance == other.tolerance
            && self.rooms() == other.rooms()
    }

    /// Two rooms that both kept a wall between them would have faces in the same place, and those
    /// flicker. So with `shares_walls` a room also loses what another has the better claim to.
    fn uncut(&self, shares_walls: bool) -> Uncut {
        let Some(room) = self.target.block.room() else {
            let whole = self.target.shape(0, Side::Outside);
            return Uncut {
                solid: whole.to_manifold(),
                flush: Flush::new(&whole, self.tolerance),
            };
        };
        let whole = self.target.grown(room, 0);
        let mut flush = Flush::new(&whole, self.tolerance);
        let mut spaces = vec![flush.settled(self.target.shape(0, Side::Inside), OWN_ROOM_NUDGE)];
        for (index, neighbour) in (1..).zip(self.rooms()) {
            let owns_walls = shares_walls && neighbour.owns_shared_walls;
            let (space, nudge) = match neighbour.block.room() {
                Some(room) if owns_walls => (neighbour.grown(room, 0), NUDGE),
                _ => (neighbour.shape(index, Side::Inside), OTHER_ROOM_NUDGE),
            };
            if whole.may_share_a_face_with(&space, self.tolerance) {
                spaces.push(flush.settled(space, nudge));
            }
        }
        Uncut {
            solid: subtract(&whole.to_manifold(), spaces),
            flush,
        }
    }

    fn with_cuts(&self, uncut: &Uncut) -> Manifold {
        let mut flush = uncut.flush.clone();
        let mut cuts = Vec::new();
        for (index, cut) in (1..).zip(&self.neighbours).skip(self.rooms().len()) {
            cuts.push(flush.settled(cut.shape(index, Side::Reveal), NUDGE));
        }
        subtract(&uncut.solid, cuts)
    }

    /// The corners of a box in the target's own space that holds all that a cut can change.
    pub fn reach_of(&self, cut: &Operand) -> [Vec3; 2] {
        let [min, max] = cut.shape(0, Side::Reveal).bounds();
        let margin = 2.0 * self.tolerance;
        let to_own = self.target.transform.inverse();
        [min - margin, max + margin].map(|corner| to_own.transform_point3(corner).as_vec3())
    }

    fn in_own_space(&self, mut solid: Polyhedron) -> Vec<(Triangle, Label)> {
        for vertex in &mut solid.vertices {
            *vertex = (*vertex * STEPS_PER_METRE).round() / STEPS_PER_METRE;
        }
        slivers::remove(&mut solid);
        solid.transform(&self.target.transform.inverse());
        solid.rounded().collect()
    }
}
