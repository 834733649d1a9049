//! Making a world from a level, and making the next one after an edit.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use glam::Mat3A;

use super::instance::{Instance, is_flattening};
use super::layer::Layer;
use super::shape::Shape;
use super::{Anchor, Bounds, World, movers, rooms};
use crate::level::{Kind, Level, Marker, Mesh, Motion, Object, ObjectId, PlacedNode, Volume};
use crate::profile::Profile;

/// When more instances than this differ from the settled ones, all are settled anew.
const MOST_RECENT: usize = 512;

/// Prepared meshes, by their address.
struct Shapes(HashMap<*const Mesh, Arc<Shape>>);

impl Shapes {
    fn of<'a>(instances: impl Iterator<Item = &'a Instance>) -> Self {
        let reusable = instances.filter(|instance| !is_flattening(&instance.placement));
        Self(
            reusable
                .map(|instance| (Arc::as_ptr(&instance.shape.mesh), instance.shape.clone()))
                .collect(),
        )
    }

    /// `known` has shapes that this may lack.
    fn place(&mut self, placed: &PlacedNode, known: &Self) -> Option<Instance> {
        let mesh = placed
            .node
            .mesh
            .as_ref()
            .filter(|_| placed.transform.is_finite())?;
        let build = || {
            known
                .0
                .get(&Arc::as_ptr(mesh))
                .cloned()
                .unwrap_or_else(|| Arc::new(Shape::new(mesh.clone(), Mat3A::IDENTITY)))
        };
        let shared = || {
            self.0
                .entry(Arc::as_ptr(mesh))
                .or_insert_with(build)
                .clone()
        };
        let mut instance = Instance::new(
            placed.id,
            placed.name(),
            mesh,
            placed.transform,
            placed.primitive_tags().collect(),
            shared,
        );
        instance.moves = placed.object.motion != Motion::Fixed;
        instance.bounds.size().is_finite().then_some(instance)
    }
}

/// Whether an object has a say in more than its own instances.
fn is_special(object: &Object) -> bool {
    matches!(
        object.kind(),
        Kind::Marker(Marker::Start | Marker::Hazard { .. })
    ) || object.motion != Motion::Fixed
}

impl World {
    /// Builds the world of a level. The body's size decides which closed shells are rooms.
    pub fn new(level: &Level, profile: &Profile) -> Self {
        Self::default().updated(level, profile)
    }

    /// The same as [`World::new`], but no mesh that this world has is prepared again.
    #[must_use]
    pub fn updated(&self, level: &Level, profile: &Profile) -> Self {
        let (mut shapes, none) = (Shapes::of(self.instances()), Shapes(HashMap::new()));
        let mut instances: Vec<Instance> = level
            .placed_nodes()
            .iter()
            .filter_map(|placed| shapes.place(placed, &none))
            .collect();
        let start = level.start();
        let rooms = rooms::mark(
            &mut instances,
            start.map(|start| start.position),
            &profile.body,
        );
        let hazard = |(_, marker, transform)| match marker {
            Marker::Hazard { size } => Some(Volume::new(transform, size)),
            _ => None,
        };
        Self {
            movers: movers::platforms(&instances, level),
            anchors: instances.iter().filter_map(Anchor::of).collect(),
            hazards: level.markers().filter_map(hazard).collect(),
            special: Arc::new(
                level
                    .objects
                    .iter()
                    .filter(|(_, object)| is_special(object))
                    .map(|(id, _)| *id)
                    .collect(),
            ),
            starts: Arc::new(
                level
                    .objects
                    .keys()
                    .filter_map(|&id| Some((id, level.start_in(id)?)))
                    .collect(),
            ),
            settled: Arc::new(Layer::new(instances)),
            recent: Arc::default(),
            replaced: Arc::default(),
            rooms: Arc::new(rooms),
            wall_run_opt_in: level.wall_run_opt_in,
        }
    }

    /// The same as [`World::updated`], for a level that differs from this world's only in some objects.
    ///
    /// Its cost usually follows those objects, and not the size of the level.
    #[doc(hidden)]
    #[must_use]
    pub fn edited(&self, level: &Level, profile: &Profile, objects: &[ObjectId]) -> Self {
        self.patched(level, profile, &objects.iter().copied().collect())
            .unwrap_or_else(|| self.updated(level, profile))
    }

    fn patched(
        &self,
        level: &Level,
        profile: &Profile,
        objects: &BTreeSet<ObjectId>,
    ) -> Option<Self> {
        let matters = |id: &ObjectId| {
            self.special.contains(id)
                || level.objects.get(id).is_some_and(is_special)
                || self.starts.get(id).copied() != level.start_in(*id)
        };
        if level.wall_run_opt_in != self.wall_run_opt_in
            || objects.len() > MOST_RECENT
            || objects.iter().any(matters)
        {
            return None;
        }
        let (settled, is_edited) = (&self.settled.instances, |instance: &Instance| {
            objects.contains(&instance.node.object)
        });
        let mut recent: Vec<Instance> = self
            .recent
            .instances
            .iter()
            .filter(|it| !is_edited(it))
            .cloned()
            .collect();
        let mut replaced: BTreeSet<usize> = (*self.replaced).clone();
        let (mut shapes, known) = (
            Shapes::of(
                objects
                    .iter()
                    .flat_map(|id| &settled[self.settled.range_of(*id)]),
            ),
            Shapes::of(self.recent.instances.iter()),
        );
        for &id in objects {
            let mut gone = vec![true; self.settled.range_of(id).len()];
            let first = self.settled.range_of(id).start;
            for mut instance in level
                .placed_nodes_of(id)
                .iter()
                .filter_map(|placed| shapes.place(placed, &known))
            {
                let twin = self.settled.index_of(instance.node);
                twin.into_iter()
                    .for_each(|twin| instance.rooms = settled[twin].rooms.clone());
                match twin.filter(|twin| {
                    settled[*twin].same_as(&instance) && settled[*twin].name == instance.name
                }) {
                    Some(twin) => gone[twin - first] = false,
                    None => recent.push(instance),
                }
            }
            (first..).zip(gone).for_each(|(index, gone)| {
                _ = if gone {
                    replaced.insert(index)
                } else {
                    replaced.remove(&index)
                }
            });
        }
        let differing = replaced.iter().map(|index| &settled[*index]).chain(&recent);
        if replaced.len() + recent.len() > MOST_RECENT
            || differing.clone().any(|it| Anchor::of(it).is_some())
            || !self.rooms.stand_despite(differing, &profile.body)
        {
            return None;
        }
        recent.sort_by_key(|instance| instance.node);
        Some(Self {
            recent: Arc::new(Layer::new(recent)),
            replaced: Arc::new(replaced),
            ..self.clone()
        })
    }

    /// Boxes that together hold everything that differs between two worlds.
    #[doc(hidden)]
    pub fn differences(&self, other: &Self) -> Vec<Bounds> {
        let missing_from = |ours: &Self, theirs: &Self| -> Vec<Bounds> {
            let is_kept = |instance: &Instance| {
                ours.wall_run_opt_in == theirs.wall_run_opt_in
                    && theirs
                        .instance_of(instance.node)
                        .is_some_and(|twin| twin.same_as(instance))
            };
            let lost = |instance: &Instance| (!is_kept(instance)).then_some(instance.bounds);
            if !Arc::ptr_eq(&ours.settled, &theirs.settled) {
                return ours.instances().filter_map(lost).collect();
            }
            let settled = theirs
                .replaced
                .difference(&ours.replaced)
                .map(|index| &ours.settled.instances[*index]);
            settled
                .chain(&ours.recent.instances)
                .filter_map(lost)
                .collect()
        };
        [missing_from(self, other), missing_from(other, self)].concat()
    }
}
