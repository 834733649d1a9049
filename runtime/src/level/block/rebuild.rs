//! Keeping the models of a level's blocks in step with the rooms and cuts around them.
//!
//! Each block remembers the [`Recipe`] and the [`Wardrobe`] that its model was made from, and is
//! carved or dressed again only if those have changed.

use std::collections::BTreeSet;
use std::num::NonZero;
use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3};

use super::carve::{Operand, Recipe, Standing, face_of};
use super::cutters::{Cutters, is_in_any, takes_part};
use super::dress::{Outfit, Wardrobe};
use super::polyhedron::{Label, Side};
use super::{Block, Purpose};
use crate::file::FileError;
use crate::level::{Level, Object, ObjectId, Surface, Tag, limits};
use crate::math::TOLERANCE;

/// Looking for the blocks near an edit pays only up to this many boxes. Past it, all are looked at.
const MAX_REGIONS: usize = 32;
/// A thread is started only for at least this many blocks.
const BLOCKS_PER_THREAD: usize = 2;
/// A neighbour's place is rounded to this many steps in a metre. Otherwise rounding would change it
/// whenever the two move together.
const PLACE_STEPS: f64 = 1e4;
/// The same for each number of its rotation, in steps of 1. That makes a rotation of none exact.
const TURN_STEPS: f64 = 1e6;

/// What a block's model was made from.
#[derive(Debug)]
pub(crate) struct Built {
    /// There is none for a block that is simply its shape.
    recipe: Option<Recipe>,
    standing: Arc<Standing>,
    wardrobe: Wardrobe,
}

/// What a block's model should be made from.
struct Order {
    recipe: Option<Recipe>,
    wardrobe: Wardrobe,
}

/// A room or a cut that overlaps a block.
struct Neighbour<'a> {
    id: ObjectId,
    object: &'a Object,
    block: &'a Block,
}

impl Level {
    /// Brings each block's model up to date with the rooms and cuts that overlap it, and with its
    /// place, which its paint is projected from.
    ///
    /// Opening a level does this. Call it after changing [`Level::objects`] in a level that has
    /// rooms, cuts or paint. It returns the blocks whose models have changed. If too many blocks
    /// overlap, none is changed.
    pub fn rebuild_blocks(&mut self) -> Result<Vec<ObjectId>, FileError> {
        self.cutters = Cutters::of(&self.objects);
        let all: Vec<ObjectId> = self.objects.keys().copied().collect();
        self.rebuild(&all)
    }

    /// The same, if only some objects have changed since the blocks were last rebuilt.
    #[doc(hidden)]
    pub fn rebuild_blocks_near(
        &mut self,
        changed: &[ObjectId],
    ) -> Result<Vec<ObjectId>, FileError> {
        let regions = self.cutters.update(&self.objects, changed);
        let mut near: BTreeSet<ObjectId> = changed.iter().copied().collect();
        if regions.len() > MAX_REGIONS {
            near.extend(self.objects.keys());
        } else if !regions.is_empty() {
            for (id, object) in &self.objects {
                let block = object.as_block();
                if block.is_some_and(|block| is_in_any(object, block, &regions)) {
                    near.insert(*id);
                }
            }
        }
        self.rebuild(&Vec::from_iter(near))
    }

    /// Refuses a level in which too many blocks overlap.
    pub(in crate::level) fn check_overlaps(&self) -> Result<(), FileError> {
        let all: Vec<ObjectId> = self.objects.keys().copied().collect();
        self.neighbourhoods(&Cutters::of(&self.objects), &all)?;
        Ok(())
    }

    fn rebuild(&mut self, ids: &[ObjectId]) -> Result<Vec<ObjectId>, FileError> {
        let _span = tracing::info_span!("rebuild blocks").entered();
        let mut stale = Vec::new();
        for (id, neighbours) in self.neighbourhoods(&self.cutters, ids)? {
            let object = &self.objects[&id];
            if neighbours.is_empty() && object.is_simply_built() {
                continue;
            }
            if let Some(order) = object.order(&neighbours)
                && !object
                    .built
                    .as_ref()
                    .is_some_and(|built| built.fills(&order))
            {
                stale.push((id, order));
            }
        }
        let standings = in_parallel(&stale, |(id, order)| self.objects[id].standing(order));
        let mut rebuilt = Vec::new();
        for ((id, order), standing) in stale.into_iter().zip(standings) {
            let object = self.objects.get_mut(&id);
            if object.is_some_and(|object| object.finish(order, standing)) {
                rebuilt.push(id);
            }
        }
        Ok(rebuilt)
    }

    /// Each block among some objects, with the rooms and cuts that may take something out of it.
    fn neighbourhoods(
        &self,
        cutters: &Cutters,
        ids: &[ObjectId],
    ) -> Result<Vec<(ObjectId, Vec<Neighbour<'_>>)>, FileError> {
        let mut neighbourhoods = Vec::new();
        let mut overlaps = 0;
        for &id in ids {
            let Some(object) = self.objects.get(&id) else {
                continue;
            };
            let Some(block) = object.as_block() else {
                continue;
            };
            let neighbours = self.neighbours(cutters, id, object, block);
            overlaps += neighbours.len();
            let cause = if neighbours.len() > limits::OVERLAPS_OF_BLOCK {
                let most = limits::OVERLAPS_OF_BLOCK;
                format!("more than {most} rooms and cuts overlap it")
            } else if overlaps > limits::OVERLAPS {
                let most = limits::OVERLAPS;
                format!("with it rooms and cuts overlap blocks more than {most} times")
            } else {
                neighbourhoods.push((id, neighbours));
                continue;
            };
            return Err(FileError::new("the level", cause).at(format_args!("{:?}", object.name)));
        }
        Ok(neighbourhoods)
    }

    fn neighbours(
        &self,
        cutters: &Cutters,
        own_id: ObjectId,
        own: &Object,
        own_block: &Block,
    ) -> Vec<Neighbour<'_>> {
        if own_block.uncut || own_block.is_cut() || !takes_part(own) {
            return Vec::new();
        }
        let mut neighbours = Vec::new();
        for id in cutters.overlapping(own, own_block) {
            if let Some(object) = self.objects.get(&id)
                && let Some(block) = object.as_block()
                && id != own_id
                && (block.is_cut() || own_block.room().is_some())
            {
                neighbours.push(Neighbour { id, object, block });
            }
        }
        neighbours
    }
}

impl Built {
    fn fills(&self, order: &Order) -> bool {
        self.recipe == order.recipe && self.wardrobe == order.wardrobe
    }

    /// If only their cuts differ: a box in the block's space around each cut that the other lacks.
    /// Away from those, and the other's, the two have one surface, though not the same triangles.
    pub fn recut_regions(&self, other: &Self) -> Option<Vec<[Vec3; 2]>> {
        let recipe = self.recipe.as_ref()?;
        let other_recipe = other.recipe.as_ref()?;
        let first_cut = 1 + recipe.rooms().len();
        let [outfits, other_outfits] = [self, other].map(|built| built.wardrobe.outfits());
        if !recipe.has_same_rooms(other_recipe)
            || outfits[..first_cut] != other_outfits[..first_cut]
        {
            return None;
        }
        let cuts = recipe.neighbours.iter().zip(&outfits[1..]);
        let other_cuts = Vec::from_iter(other_recipe.neighbours.iter().zip(&other_outfits[1..]));
        let mut regions = Vec::new();
        // Both lists are in one order, so a cut is looked for after the last that was found.
        let mut unmatched = other_cuts.as_slice();
        for cut in cuts {
            match unmatched.iter().position(|other| *other == cut) {
                Some(found) => unmatched = &unmatched[found + 1..],
                None => regions.push(recipe.reach_of(cut.0)),
            }
        }
        Some(regions)
    }
}

impl Object {
    /// Makes its model again as if it stood alone, if it is a block.
    pub(in crate::level) fn build_block(&mut self) {
        let Some(order) = self.order(&[]) else {
            return;
        };
        let standing = self.standing(&order);
        self.finish(order, standing);
    }

    /// A block with the model that it would have if no face were painted, if any is.
    pub(in crate::level) fn without_paint(&self) -> Option<Self> {
        let built = self.built.as_ref()?;
        let wardrobe = built.wardrobe.without_paint()?;
        Some(Self {
            model: Arc::new(wardrobe.model(&built.standing.triangles)),
            ..self.clone()
        })
    }

    /// Whether it is a room, or a block that is clipped or has a cut near it.
    #[doc(hidden)]
    pub fn is_carved(&self) -> bool {
        let built = self.built.as_ref();
        built.is_some_and(|built| built.recipe.is_some())
    }

    /// The rooms and cuts that were near enough to take something out of a block when it was last
    /// rebuilt.
    #[doc(hidden)]
    pub fn cutters(&self) -> impl Iterator<Item = ObjectId> {
        self.built.iter().flat_map(|built| built.wardrobe.owners())
    }

    /// The other room or the cut that one of a block's faces takes its material or tags from.
    #[doc(hidden)]
    pub fn owner_of(&self, face: &super::BlockFace) -> Option<ObjectId> {
        self.built.as_ref()?.wardrobe.owner_of(face)
    }

    /// Whether clips, cuts or other rooms leave nothing of a block.
    #[doc(hidden)]
    pub fn is_cut_away(&self) -> bool {
        let built = self.built.as_ref();
        built.is_some_and(|built| built.standing.is_cut_away)
    }

    /// Whether its model follows from its own numbers with no boolean, wherever it is.
    pub(in crate::level) fn is_simple_block(&self) -> bool {
        let is_solid = self
            .as_block()
            .is_some_and(|block| block.purpose == Purpose::Solid);
        is_solid && self.form.clips.is_empty() && self.paints.is_empty()
    }

    fn is_simply_built(&self) -> bool {
        self.built.is_none() && self.is_simple_block()
    }

    fn order(&self, neighbours: &[Neighbour]) -> Option<Order> {
        let block = self.as_block()?;
        let mut operands = Vec::new();
        for neighbour in neighbours {
            let shares_walls = self.can_share_walls() && neighbour.object.can_share_walls();
            let owns_them = shares_walls && neighbour.object.outranks(self);
            let transform = self.frame_from(neighbour.object);
            let operand = Operand::new(
                neighbour.block,
                &neighbour.object.form,
                transform,
                owns_them,
            );
            let outfit = Outfit::of_neighbour(
                neighbour.id,
                neighbour.object,
                neighbour.block,
                shares_walls,
            );
            operands.push((operand, outfit));
        }
        operands.sort_by_cached_key(|(operand, outfit)| (operand.sort_key(), outfit.sort_key()));
        let (neighbours, outfits): (Vec<Operand>, Vec<Outfit>) = operands.into_iter().unzip();

        let needs_booleans =
            block.room().is_some() || !self.form.clips.is_empty() || !neighbours.is_empty();
        // Far from the origin, a place can't be given as exactly as the usual tolerance.
        let coarseness = 2.0 * f32::EPSILON * self.placement.at.abs().max_element();
        let recipe = (needs_booleans && !block.is_cut()).then(|| Recipe {
            target: self.as_target(block),
            neighbours,
            tolerance: f64::from(TOLERANCE.max(coarseness)),
        });
        Some(Order {
            recipe,
            wardrobe: Wardrobe::new(self, block, outfits),
        })
    }

    /// Carves it, unless it already has what an order needs.
    fn standing(&self, order: &Order) -> Arc<Standing> {
        let block = self.as_block().filter(|block| !block.is_cut());
        let Some(block) = block.filter(|_| self.shape_fault().is_none()) else {
            return Arc::default();
        };
        let Some(recipe) = &order.recipe else {
            return Arc::new(self.whole_shape(block));
        };
        let earlier = self
            .built
            .as_ref()
            .and_then(|built| Some((built.recipe.as_ref()?, &built.standing)));
        match earlier {
            Some((earlier, standing)) if earlier == recipe => standing.clone(),
            _ => Arc::new(recipe.carve(earlier.map(|(recipe, standing)| (recipe, &**standing)))),
        }
    }

    fn whole_shape(&self, block: &Block) -> Standing {
        let mut standing = Standing::default();
        for triangle in (block.shape.info().triangles)(block, self.points()) {
            let label = Label {
                block: 0,
                side: Side::Outside,
                face: face_of(block, self.points(), &triangle),
            };
            standing.triangles.push((triangle, label));
        }
        standing
    }

    /// Returns whether that changes its model. It doesn't if a cut has only moved about in the air.
    fn finish(&mut self, order: Order, standing: Arc<Standing>) -> bool {
        let is_as_it_was = self.built.as_ref().is_some_and(|built| {
            let is_shared = Arc::ptr_eq(&built.standing, &standing);
            built.wardrobe.looks_like(&order.wardrobe)
                && (is_shared || built.standing.triangles == standing.triangles)
        });
        if !is_as_it_was {
            self.model = Arc::new(order.wardrobe.model(&standing.triangles));
        }
        let is_simple = order.recipe.is_none() && self.is_simple_block();
        self.built = (!is_simple).then(|| {
            Arc::new(Built {
                recipe: order.recipe,
                standing,
                wardrobe: order.wardrobe,
            })
        });
        !is_as_it_was
    }

    /// A block is carved in its own space times its scale, where tolerances are in metres.
    fn own_frame(&self) -> DAffine3 {
        let scale = self.placement.scale.abs().as_dvec3();
        DAffine3::from_scale(scale.max(DVec3::splat(f64::from(*limits::SCALE.start()))))
    }

    fn as_target(&self, block: &Block) -> Operand {
        Operand::new(block, &self.form, self.own_frame(), false)
    }

    /// From another object's space to the frame that this one is carved in.
    fn frame_from(&self, other: &Self) -> DAffine3 {
        let own = self.placement.transform().as_daffine3();
        let exact = self.own_frame() * own.inverse() * other.placement.transform().as_daffine3();
        // Adding zero turns −0 into 0.
        let round = |vector: DVec3, steps: f64| (vector * steps).round() / steps + 0.0;
        let turn_steps = TURN_STEPS / f64::from(other.placement.scale.abs().min_element());
        DAffine3::from_cols(
            round(exact.x_axis, turn_steps),
            round(exact.y_axis, turn_steps),
            round(exact.z_axis, turn_steps),
            round(exact.translation, PLACE_STEPS),
        )
    }

    /// Whether it is an ordinary room, all of which is both seen and felt.
    fn can_share_walls(&self) -> bool {
        let is_ordinary = |surface: &Surface| {
            let tags = Surface::default().then(*surface).tags.tags();
            !tags.has(Tag::NoCollision) && !tags.has(Tag::CollisionOnly)
        };
        let block = self.as_block();
        block.is_some_and(|block| block.room().is_some() && !block.uncut)
            && is_ordinary(&self.surface)
            && self.parts.values().all(is_ordinary)
    }

    /// Whether it keeps the walls that it shares with another room. The larger does, so that a room
    /// stays whole where a corridor joins it. Of two that are just alike, both do.
    fn outranks(&self, other: &Self) -> bool {
        let rank = |object: &Self| {
            let size = object
                .as_block()
                .map(|block| block.size)
                .unwrap_or_default();
            let has_path = object.as_block().is_some_and(|block| {
                let points = block.shape.info().points.as_ref();
                points.is_some_and(|points| !points.is_outline)
            });
            let placement = object.placement;
            let place = [placement.at.to_array(), placement.turn.to_array()];
            (!has_path, size.element_product(), place)
        };
        rank(self) > rank(other)
    }
}

/// Maps some items on as many threads as there are cores, and keeps their order.
fn in_parallel<T: Sync, U: Send>(items: &[T], map: impl Fn(&T) -> U + Sync) -> Vec<U> {
    if items.len() < 2 * BLOCKS_PER_THREAD {
        return items.iter().map(map).collect();
    }
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    let mut shares = items.chunks(items.len().div_ceil(cores).max(BLOCKS_PER_THREAD));
    let map_share = |share: &[T]| -> Vec<U> { share.iter().map(&map).collect() };
    std::thread::scope(|scope| {
        let own_share = shares.next().unwrap_or_default();
        let threads: Vec<_> = shares
            .map(|share| scope.spawn(|| map_share(share)))
            .collect();
        let mut mapped = map_share(own_share);
        for thread in threads {
            mapped.extend(
                thread
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            );
        }
        mapped
    })
}
