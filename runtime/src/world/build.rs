//! Making a world from a level, and making the next one after an edit.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::fixtures::{Cable, JumpPad, LadderBox};
use super::instance::{Instance, is_singular};
use super::layer::Layer;
use super::rooms::Rooms;
use super::shape::{Detail, Shape};
use super::{Anchor, World, movers};
use crate::level::{Level, Marker, Mesh, Motion, ObjectId, PlacedNode, Start, Volume};
use crate::profile::Profile;

/// When more instances than this differ from the settled ones, the world is built in full, since
/// each edit copies those that do.
const MAX_RECENT: usize = 512;

/// Prepared meshes, by their address and how finely they were prepared.
#[derive(Default)]
struct ShapeCache {
    shapes: FxHashMap<(*const Mesh, Detail), Arc<Shape>>,
}

/// What one object gives a world besides its geometry.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Role {
    Start(Start),
    Hazard(Volume),
    JumpPad(JumpPad),
    Zipline(Cable),
}

impl ShapeCache {
    /// The shapes of some instances, other than those that have their transform baked in.
    fn of<'a>(instances: impl Iterator<Item = &'a Instance>) -> Self {
        let mut shapes = FxHashMap::default();
        for instance in instances {
            if !is_singular(&instance.placement) {
                let shape = &instance.shape;
                shapes.insert((Arc::as_ptr(&shape.mesh), shape.detail), shape.clone());
            }
        }
        Self { shapes }
    }

    fn get_or_prepare(&mut self, mesh: &Arc<Mesh>, detail: Detail) -> Arc<Shape> {
        let entry = self.shapes.entry((Arc::as_ptr(mesh), detail));
        let shape = entry.or_insert_with(|| Arc::new(Shape::new(mesh.clone(), detail)));
        shape.clone()
    }

    /// The instance for a node, unless it has no mesh or no finite place.
    fn place(&mut self, level: &Level, placed: &PlacedNode) -> Option<Instance> {
        let mesh = placed.node.mesh.as_ref()?;
        if !placed.transform.is_finite() {
            return None;
        }
        let detail = Detail::for_placement(placed.transform.matrix3);
        let tags = placed.primitive_tags().collect();
        let mut instance = Instance::new(
            placed.id,
            placed.name(),
            mesh,
            placed.transform,
            tags,
            || self.get_or_prepare(mesh, detail),
        );
        instance.moves = placed.object.motion != Motion::Fixed;
        instance.may_be_room =
            level.may_be_taken_for_room(placed.object) && !placed.node.is_never_room;
        instance.built = placed.object.built.clone();
        instance.bounds.size().is_finite().then_some(instance)
    }
}

impl Role {
    fn of(level: &Level, id: ObjectId) -> Option<Self> {
        match level.objects.get(&id)?.shown_marker() {
            Some((Marker::Start, transform)) => Some(Self::Start(Start::of(transform))),
            Some((Marker::Hazard { size }, transform)) => {
                Some(Self::Hazard(Volume::new(transform, size)))
            }
            Some((Marker::JumpPad { to, rise, size }, transform)) => Some(Self::JumpPad(JumpPad {
                object: id,
                at: transform.translation.into(),
                volume: Volume::new(transform, size),
                to,
                rise,
            })),
            Some((Marker::Zipline { to }, transform)) => Some(Self::Zipline(Cable::between(
                id,
                transform.translation.into(),
                to,
            ))),
            _ => level.starts_in(id).first().copied().map(Self::Start),
        }
    }

    fn is_start(&self) -> bool {
        matches!(self, Self::Start(_))
    }
}

impl World {
    /// Builds the world of a level. The body's size decides which closed shells are rooms.
    pub fn new(level: &Level, profile: &Profile) -> Self {
        Self::default().updated(level, profile)
    }

    /// The same as [`World::new`], but no mesh that this world has is prepared again.
    #[must_use]
    pub fn updated(&self, level: &Level, profile: &Profile) -> Self {
        let _span = tracing::info_span!("build world").entered();
        let mut shapes = ShapeCache::of(self.instances());
        let mut instances: Vec<Instance> = level
            .placed_nodes()
            .iter()
            .filter_map(|placed| shapes.place(level, placed))
            .collect();
        let start = level.start().map(|start| start.position);
        let rooms = Rooms::mark(&mut instances, start, &profile.body);
        let roles: BTreeMap<ObjectId, Role> = level
            .objects
            .keys()
            .filter_map(|&id| Some((id, Role::of(level, id)?)))
            .collect();
        let mut world = Self {
            movers: movers::platforms(instances.iter(), level),
            anchors: instances.iter().filter_map(Anchor::of).collect(),
            ladders: instances.iter().filter_map(LadderBox::of).collect(),
            roles: Arc::new(roles),
            settled: Arc::new(Layer::new(instances)),
            rooms: Arc::new(rooms),
            wall_run_opt_in: level.wall_run_opt_in,
            ..Self::default()
        };
        world.list_roles();
        world
    }

    /// The same as [`World::updated`], for a level that differs from this world's only in some
    /// objects.
    ///
    /// Its cost usually follows those objects, and not the size of the level.
    #[doc(hidden)]
    #[must_use]
    pub fn edited(&self, level: &Level, profile: &Profile, objects: &[ObjectId]) -> Self {
        let _span = tracing::info_span!("edit world").entered();
        let objects: BTreeSet<ObjectId> = objects.iter().copied().collect();
        self.patched(level, profile, &objects)
            .unwrap_or_else(|| self.updated(level, profile))
    }

    /// Gives `None` if the edit is large, or changes something about all of the level.
    fn patched(
        &self,
        level: &Level,
        profile: &Profile,
        objects: &BTreeSet<ObjectId>,
    ) -> Option<Self> {
        if level.wall_run_opt_in != self.wall_run_opt_in || objects.len() > MAX_RECENT {
            return None;
        }
        let mut world = self.with_instances_of(level, objects)?;
        world.update_lists_of_instances(level, objects);
        let start_has_changed = world.update_roles(level, objects);
        let start = if start_has_changed {
            Some(level.start()?.position)
        } else {
            self.rooms.start()
        };
        let rooms = self.rooms.confirmed_in(&world, start, &profile.body)?;
        world.rooms = Arc::new(rooms);
        Some(world)
    }

    /// This world with some objects' instances placed anew in the recent layer, if they fit there.
    fn with_instances_of(&self, level: &Level, objects: &BTreeSet<ObjectId>) -> Option<Self> {
        let settled = &self.settled.instances;
        let earlier = objects
            .iter()
            .flat_map(|id| &settled[self.settled.range_of(*id)]);
        let mut shapes = ShapeCache::of(earlier.chain(&self.recent.instances));
        let mut recent: Vec<Instance> = self.recent.instances.clone();
        recent.retain(|instance| !objects.contains(&instance.node.object));
        let mut replaced: BTreeSet<usize> = (*self.replaced).clone();
        for &id in objects {
            replaced.extend(self.settled.range_of(id));
            for placed in level.placed_nodes_of(id) {
                let Some(mut instance) = shapes.place(level, &placed) else {
                    continue;
                };
                if let Some(index) = self.settled.index_of(instance.node) {
                    let original = &settled[index];
                    instance.rooms = original.rooms.clone();
                    // An undo may have put it back as it was.
                    if original.same_as(&instance) && original.name == instance.name {
                        replaced.remove(&index);
                        continue;
                    }
                }
                recent.push(instance);
            }
        }
        if replaced.len() + recent.len() > MAX_RECENT {
            return None;
        }
        recent.sort_by_key(|instance| instance.node);
        Some(Self {
            recent: Arc::new(Layer::new(recent)),
            replaced: Arc::new(replaced),
            memo: Arc::default(),
            ..self.clone()
        })
    }

    fn update_lists_of_instances(&mut self, level: &Level, objects: &BTreeSet<ObjectId>) {
        let edited: Vec<&Instance> = objects
            .iter()
            .flat_map(|id| self.instances_of(*id))
            .collect();

        let others = self.movers.iter().map(|mover| &mover.instance);
        let others = others.filter(|instance| !objects.contains(&instance.node.object));
        let movers = movers::platforms(others.chain(edited.iter().copied()), level);

        let mut anchors: Vec<Anchor> = self.anchors.to_vec();
        anchors.retain(|anchor| !objects.contains(&anchor.node.object));
        anchors.extend(edited.iter().copied().filter_map(Anchor::of));
        anchors.sort_by_key(|anchor| anchor.node);

        let mut ladders: Vec<LadderBox> = self.ladders.to_vec();
        ladders.retain(|ladder| !objects.contains(&ladder.object));
        ladders.extend(edited.into_iter().filter_map(LadderBox::of));
        ladders.sort_by_key(|ladder| ladder.object);

        self.ladders = ladders.into();
        self.movers = movers;
        self.anchors = anchors.into();
    }

    /// Returns whether a start has come, gone or moved.
    fn update_roles(&mut self, level: &Level, objects: &BTreeSet<ObjectId>) -> bool {
        let mut start_has_changed = false;
        for &id in objects {
            let old = self.roles.get(&id).copied();
            let new = Role::of(level, id);
            if old == new {
                continue;
            }
            start_has_changed |= old.iter().chain(&new).any(Role::is_start);
            let roles = Arc::make_mut(&mut self.roles);
            roles.remove(&id);
            roles.extend(new.map(|role| (id, role)));
        }
        self.list_roles();
        start_has_changed
    }

    /// Sorts the roles into the lists that a step goes through.
    fn list_roles(&mut self) {
        let mut hazards = Vec::new();
        let mut jump_pads = Vec::new();
        let mut cables = Vec::new();
        for role in self.roles.values() {
            match *role {
                Role::Hazard(volume) => hazards.push(volume),
                Role::JumpPad(pad) => jump_pads.push(pad),
                Role::Zipline(cable) => cables.push(cable),
                Role::Start(_) => {}
            }
        }
        self.hazards = hazards.into();
        self.jump_pads = jump_pads.into();
        self.cables = cables.into();
    }
}
