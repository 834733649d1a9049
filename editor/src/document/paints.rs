//! Painting blocks and their faces, and taking in pictures that have changed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use bevy::math::Vec3;
use parapet_runtime::level::{Block, DeepChange, Level, NodeId, Object, ObjectId, Paint, Side};
use parapet_runtime::world::Hit;

use super::{Document, Edit};

/// What one click paints.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PaintTarget {
    pub block: ObjectId,
    /// One of [`Block::FACES`]. `None` is the whole block.
    pub face: Option<&'static str>,
}

/// A point on a primitive of the level, with the surface's normal there. Both are in the world.
#[derive(Clone, Copy)]
pub(crate) struct PointOnPrimitive {
    pub node: NodeId,
    pub primitive: usize,
    pub point: Vec3,
    pub normal: Vec3,
}

impl From<Hit> for PointOnPrimitive {
    fn from(hit: Hit) -> Self {
        Self {
            node: hit.node,
            primitive: hit.primitive,
            point: hit.point,
            normal: hit.normal,
        }
    }
}

impl PaintTarget {
    pub fn whole(block: ObjectId) -> Self {
        Self { block, face: None }
    }
}

impl Edit<'_> {
    /// Paints a face, or a block with all its faces. With `None` the paint comes off: a face's own
    /// or, if it has none, its block's. A locked block is left alone.
    pub fn paint(&mut self, target: PaintTarget, paint: Option<&Paint>) {
        let object = self.object(target.block);
        let Some(object) = object.filter(|object| !object.locked) else {
            return;
        };
        let Some(face) = target.face else {
            for face in Block::FACES {
                set_paint(object, Some(face), None);
            }
            set_paint(object, None, paint);
            return;
        };
        if paint.is_none() && object.paint(Some(face)).is_none() {
            set_paint(object, None, None);
        } else {
            // A face that is like its block needs no paint of its own.
            let own = paint.filter(|paint| object.paint(None) != Some(paint));
            set_paint(object, Some(face), own);
        }
    }
}

/// Each change builds the block again, so one that changes nothing is skipped.
fn set_paint(object: &mut Object, face: Option<&str>, paint: Option<&Paint>) {
    if object.paint(face) != paint {
        object.set_paint(face, paint.cloned());
    }
}

impl Document {
    /// What painting at a point would paint, if that is on a block. The faces that a cut has made
    /// are painted together, as that cut.
    pub fn paint_target_at(&self, at: PointOnPrimitive) -> Option<PaintTarget> {
        let made = self.block_face(at.node, at.primitive)?;
        if made.side == Side::Reveal {
            let owner = self.level.objects.get(&at.node.object)?.owner_of(made);
            let cut = owner.or_else(|| self.cut_around(at.point));
            return Some(PaintTarget::whole(cut.unwrap_or(at.node.object)));
        }
        let level = &self.level;
        let (block, face) = level.block_face_at(at.node, at.primitive, at.point, at.normal)?;
        Some(PaintTarget { block, face })
    }

    /// The paint that shows at a point, if any does.
    pub fn paint_at(&self, at: PointOnPrimitive) -> Option<&Paint> {
        let target = self.paint_target_at(at)?;
        let block = self.level.objects.get(&target.block)?;
        let own = block.paint(target.face).or(block.paint(None));
        if block.as_block()?.is_cut() {
            return own.or(self.level.objects.get(&at.node.object)?.paint(None));
        }
        own
    }

    /// The selected blocks that can be painted.
    pub fn paintable_selection(&self) -> impl Iterator<Item = ObjectId> {
        self.selection.iter().filter_map(|target| {
            let object = target.object_in(&self.level)?;
            (object.as_block().is_some() && !object.locked).then_some(target.object)
        })
    }

    /// Paints those wholly, as an undo step.
    pub fn paint_selection(&mut self, paint: Option<&Paint>) {
        let blocks: Vec<ObjectId> = self.paintable_selection().collect();
        self.apply("painting", |edit| {
            for block in blocks {
                edit.paint(PaintTarget::whole(block), paint);
            }
        });
    }

    /// The picture of a file as the level has it, if that could be read.
    pub fn picture_of(&self, file: &Path) -> Option<&Paint> {
        let mut paints = self.level.objects.values().flat_map(Object::paints);
        paints.find(|paint| paint.file() == Some(file) && !paint.is_missing())
    }

    /// Gives every use of a file its new picture, in the history too, and returns whether the level
    /// has any. This is no undo step, since nothing in the level's own file changes.
    pub fn reload_picture(&mut self, fresh: &Paint) -> bool {
        let mut reload = DeepChange::new(|object: &mut Object| object.reload_paint(fresh));
        for step in self.history.steps_mut() {
            for object in step.objects.values_mut().flatten() {
                reload.apply(object);
            }
        }
        let mut changed = Vec::new();
        for (id, object) in &mut self.level.objects {
            if reload.apply(object) {
                changed.push(*id);
            }
        }
        let is_used = !changed.is_empty();
        if is_used {
            self.expand(&changed);
            self.begin_revision(changed);
        }
        is_used
    }
}

/// The files of a level's materials and sketches.
pub(super) fn picture_files(level: &Level) -> BTreeSet<PathBuf> {
    let paints = level.objects.values().flat_map(Object::paints);
    let files: BTreeSet<&Path> = paints.filter_map(Paint::file).collect();
    files.into_iter().map(Path::to_owned).collect()
}
