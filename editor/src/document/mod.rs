//! The open level, what is selected in it, and the undo history. It knows nothing of the UI.

mod arrange;
mod loading;
mod saving;
mod tints;

use std::sync::Arc;

use bevy::ecs::schedule::IntoScheduleConfigs;
use bevy::math::Affine3A;
use bevy::prelude::{App, Resource, SystemSet, Update, Vec3};
pub(crate) use loading::{Loading, Opened};
use parapet_runtime::level::{Level, MAX_COORDINATE, NodeId, ObjectId, PlacedNode, Start, Tag};
use parapet_runtime::profile::Profile;
use parapet_runtime::rules::Rules;
use parapet_runtime::world::{Bounds, World};
use saving::LevelFile;
pub(crate) use saving::level_path;
pub(crate) use tints::Tints;

/// How many edits can be undone.
const HISTORY: usize = 500;

/// Takes in a level that has finished loading, and the latest tints.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct DocumentSystems;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Loading>()
        .init_resource::<Tints>()
        .add_systems(Update, (loading::finish, tints::keep_current).chain().in_set(DocumentSystems));
}

/// An object, or one node inside an import.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Target {
    pub object: ObjectId,
    pub node: Option<usize>,
}

#[derive(Resource, Default)]
pub(crate) struct Document {
    /// What to call the level: its file's name.
    pub name: String,
    pub selection: Option<Target>,
    level: Level,
    world: World,
    start: Option<Start>,
    profile: Arc<Profile>,
    /// Counts changes to the level or the profile, so that views can tell when they are behind.
    revision: u64,
    /// Counts the levels that have been opened.
    generation: u64,
    file: Option<LevelFile>,
    /// Names the level as it is now, and as it was last opened or saved. Undo brings a name back.
    state: u64,
    saved_state: u64,
    undone: Vec<Snapshot>,
    done: Vec<Snapshot>,
    /// Whether further edits belong to the latest step of the history, as they do during a drag.
    in_gesture: bool,
}

struct Snapshot {
    state: u64,
    level: Level,
    selection: Option<Target>,
}

impl Document {
    pub fn new(profile: Profile) -> Self {
        Self { profile: Arc::new(profile), ..Self::default() }
    }

    pub fn level(&self) -> &Level {
        &self.level
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn start(&self) -> Option<Start> {
        self.start
    }

    pub fn profile(&self) -> &Arc<Profile> {
        &self.profile
    }

    pub fn rules(&self) -> Rules<'_> {
        Rules::new(&self.world, &self.profile)
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// Replaces the level, and forgets the history. `world` need only share its meshes.
    pub fn open(&mut self, name: String, level: Level, world: World) {
        let (revision, generation, profile) = (self.revision, self.generation + 1, self.profile.clone());
        *self = Self { name, level, world, profile, revision, generation, ..Self::default() };
        self.changed();
    }

    pub fn set_profile(&mut self, profile: Profile) {
        if *self.profile != profile {
            self.profile = Arc::new(profile);
            self.changed();
        }
    }

    fn changed(&mut self) {
        self.world = self.world.updated(&self.level, &self.profile);
        self.start = self.level.start();
        self.revision += 1;
    }

    /// Changes the level. Edits are one step of the history until [`Self::end_gesture`].
    fn edit(&mut self, change: impl FnOnce(&mut Level) -> Option<()>) {
        let before = Snapshot { state: self.state, level: self.level.clone(), selection: self.selection };
        if change(&mut self.level).is_none() {
            return;
        }
        if !std::mem::replace(&mut self.in_gesture, true) {
            self.done.drain(..self.done.len().saturating_sub(HISTORY - 1));
            self.done.push(before);
            self.undone.clear();
        }
        self.changed();
        self.state = self.revision;
    }

    pub fn end_gesture(&mut self) {
        self.in_gesture = false;
    }

    pub fn can_undo(&self) -> bool {
        !self.done.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    pub fn undo(&mut self) {
        let now = self.done.pop().map(|then| self.restore(then));
        self.undone.extend(now);
    }

    pub fn redo(&mut self) {
        let now = self.undone.pop().map(|then| self.restore(then));
        self.done.extend(now);
    }

    fn restore(&mut self, Snapshot { state, level, selection }: Snapshot) -> Snapshot {
        let now = Snapshot {
            state: std::mem::replace(&mut self.state, state),
            level: std::mem::replace(&mut self.level, level),
            selection: std::mem::replace(&mut self.selection, selection),
        };
        self.end_gesture();
        self.changed();
        now
    }

    /// What a click on a node means: the node if it is one of many in an import, and else its object.
    pub fn target_of(&self, id: NodeId) -> Target {
        let several = self.level.objects.get(&id.object).is_some_and(|object| object.model.nodes.len() > 1);
        Target { object: id.object, node: several.then_some(id.node) }
    }

    pub fn parent_of(&self, target: Target) -> Option<Target> {
        Some(Target { node: self.level.objects.get(&target.object)?.model.nodes.get(target.node?)?.parent, ..target })
    }

    /// Whether `target` is `ancestor`, or somewhere inside it.
    pub fn is_within(&self, target: Target, ancestor: Target) -> bool {
        std::iter::successors(Some(target), |target| self.parent_of(*target)).any(|it| it == ancestor)
    }

    pub fn name_of(&self, target: Target) -> &str {
        let object = self.level.objects.get(&target.object);
        object.map_or("", |object| {
            target.node.and_then(|node| object.model.nodes.get(node)).map_or(&object.name, |node| &node.name)
        })
    }

    /// A target's node and all below it, placed in the world.
    pub fn nodes_of(&self, target: Target) -> Vec<PlacedNode<'_>> {
        let placed = self.level.placed_nodes_of(target.object);
        let Some(root) = target.node else {
            return placed;
        };
        // Nodes are depth first, so a subtree ends at the first node whose parent is before its root.
        let below = |node: &PlacedNode| node.id.node == root || node.node.parent.is_some_and(|parent| parent >= root);
        placed.into_iter().skip(root).take_while(below).collect()
    }

    /// Where a target's origin is in the world.
    pub fn position_of(&self, target: Target) -> Option<Vec3> {
        let transform = match target.node {
            Some(_) => self.nodes_of(target).first()?.transform,
            None => self.level.objects.get(&target.object)?.transform,
        };
        Some(transform.translation.into())
    }

    /// The box around a target's geometry or, if it has none, its origin.
    pub fn bounds_of(&self, target: Target) -> Bounds {
        let boxes = self.nodes_of(target).into_iter().filter_map(|placed| self.world.bounds_of(placed.id));
        boxes.reduce(Bounds::union).unwrap_or_else(|| Bounds::around(self.position_of(target)))
    }

    /// Moves a target by a distance in the world. It stays within the limit of coordinates.
    pub fn translate(&mut self, target: Target, by: Vec3) {
        let limit = Bounds::around([Vec3::splat(-MAX_COORDINATE), Vec3::splat(MAX_COORDINATE)]);
        if by == Vec3::ZERO || !by.is_finite() || !limit.encloses(self.bounds_of(target).moved(by)) {
            return;
        }
        let frame = self.parent_of(target).and_then(|parent| match parent.node {
            Some(_) => Some(self.nodes_of(parent).first()?.transform),
            None => Some(self.level.objects.get(&parent.object)?.transform),
        });
        let local = frame.unwrap_or_default().inverse().transform_vector3(by);
        self.edit(|level| {
            let (object, shift) = (
                level.objects.get_mut(&target.object).filter(|_| local.is_finite())?,
                Affine3A::from_translation(local),
            );
            match target.node {
                Some(node) => {
                    object.overrides.entry(node).or_default().transform = Some(shift * object.node_transform(node)?)
                }
                None => object.transform = shift * object.transform,
            }
            Some(())
        });
    }

    /// Whether a tag holds for all of a target's geometry, for some, or for none.
    pub fn has_tag(&self, target: Target, tag: Tag) -> Option<bool> {
        let nodes = self.nodes_of(target);
        let mut tagged = nodes.iter().flat_map(|placed| placed.primitive_tags()).map(|tags| tags.has(tag));
        let first = tagged.next().unwrap_or(nodes.first().is_some_and(|placed| placed.tags().has(tag)));
        tagged.all(|other| other == first).then_some(first)
    }
}

#[cfg(test)]
mod tests;
