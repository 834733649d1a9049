//! Keeping the entities in step with the active level. An edit costs only the objects that it
//! changes.

use std::mem::discriminant;
use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::live::LiveLevel;
use super::objects::{LocalObject, Platform, transform_of};
use super::track::Track;
use super::{LevelMarker, LevelObject, LevelObjects, LevelVolume, Simulation};
use crate::level::{Kind, Level, Motion, Object, ObjectId};

/// The level that characters move in. Without one they have only the game's own colliders.
///
/// It says how each object begins. Moving or despawning a [`LevelObject`] doesn't change it.
#[derive(Resource, Debug, Clone, Default)]
pub struct ActiveLevel(pub Level);

/// The active level as the entities were last made from it.
#[derive(Resource, Default)]
pub(super) struct SpawnedLevel {
    level: Level,
    /// What the [`Simulation`] had counted by then.
    restarts: u64,
    /// Whether the components of classes have yet to follow its latest change.
    pub has_unfilled_classes: bool,
}

#[derive(SystemParam)]
pub(super) struct Spawner<'w, 's> {
    commands: Commands<'w, 's>,
    entities: ResMut<'w, LevelObjects>,
    live: ResMut<'w, LiveLevel>,
    shapes: Query<'w, 's, &'static LocalObject>,
}

pub(super) fn follow_level(
    mut active: ResMut<ActiveLevel>,
    mut spawned: ResMut<SpawnedLevel>,
    simulation: Res<Simulation>,
    mut spawner: Spawner,
) {
    let has_restarted = spawned.restarts != simulation.restarts;
    if !has_restarted && !active.is_changed() {
        return;
    }
    spawned.restarts = simulation.restarts;
    spawned.has_unfilled_classes = true;
    // Carving the blocks again only follows from a change that the game has seen already.
    let active = &mut active.bypass_change_detection().0;
    if has_restarted || spawned.level.objects.is_empty() {
        active.expand_new_copies();
        if let Err(error) = active.rebuild_blocks() {
            error!("{error}");
        }
        spawned.level = active.clone();
        spawner.begin(active);
    } else {
        follow_edits(active, &mut spawned.level, &mut spawner);
    }
}

fn follow_edits(active: &mut Level, spawned: &mut Level, spawner: &mut Spawner) {
    spawner.live.take_rules_of(active);
    let mut changed = changed_objects(spawned, active);
    if !active.expand_copies(&changed).is_empty() {
        changed = changed_objects(spawned, active);
    }
    let mut earlier = Vec::new();
    for &id in &changed {
        earlier.push(match active.objects.get(&id) {
            Some(object) => spawned.objects.insert(id, object.clone()),
            None => spawned.objects.remove(&id),
        });
    }
    let carved = match spawned.rebuild_blocks_near(&changed) {
        Ok(carved) => carved,
        Err(error) => {
            error!("{error}");
            Vec::new()
        }
    };
    for (&id, before) in changed.iter().zip(&earlier) {
        spawner.update(id, before.as_ref(), spawned.objects.get(&id));
    }
    for id in carved {
        let object = &spawned.objects[&id];
        active.objects.insert(id, object.clone());
        if changed.binary_search(&id).is_err() {
            spawner.update(id, Some(object), Some(object));
        }
    }
}

/// The objects that have come, gone or changed, in order.
fn changed_objects(before: &Level, after: &Level) -> Vec<ObjectId> {
    let mut changed = Vec::new();
    for (id, object) in &after.objects {
        let old = before.objects.get(id);
        if !old.is_some_and(|old| old == object && has_same_pictures(old, object)) {
            changed.push(*id);
        }
    }
    let old_ids = before.objects.keys();
    changed.extend(old_ids.filter(|id| !after.objects.contains_key(id)));
    changed.sort_unstable();
    changed
}

/// Paints are equal by name, but a picture that has been read again may have changed.
fn has_same_pictures(a: &Object, b: &Object) -> bool {
    let mut pairs = a.paints().zip(b.paints());
    pairs.all(|(a, b)| a.file().is_none() || Arc::ptr_eq(a.material(), b.material()))
}

/// Whether an object's entity, with all that the game has put on it, can outlast a change. A prop
/// that is changed is dropped anew.
fn keeps_entity(before: &Object, after: &Object) -> bool {
    after.is_in_play()
        && discriminant(before.kind()) == discriminant(after.kind())
        && discriminant(&before.motion) == discriminant(&after.motion)
        && !matches!(after.motion, Motion::Prop(_))
}

impl Spawner<'_, '_> {
    fn begin(&mut self, level: &Level) {
        for entity in std::mem::take(&mut self.entities.0).into_values() {
            self.commands.entity(entity).try_despawn();
        }
        self.live.begin(level);
        for (&id, object) in &level.objects {
            self.spawn(id, object);
        }
    }

    fn update(&mut self, id: ObjectId, before: Option<&Object>, after: Option<&Object>) {
        let entity = self.entities.entity(id);
        if let (Some(before), Some(after)) = (before, after) {
            match entity {
                Some(entity) if keeps_entity(before, after) => {
                    self.change_in_place(entity, id, before, after);
                    return;
                }
                // The game has despawned it, and only its neighbours or its pictures have changed.
                None if before == after => return,
                _ => {}
            }
        }
        if let Some(entity) = self.entities.0.remove(&id) {
            self.commands.entity(entity).try_despawn();
        }
        self.live.remove(id);
        if let Some(object) = after {
            self.live.insert(id, object.clone());
            self.spawn(id, object);
        }
    }

    fn spawn(&mut self, id: ObjectId, object: &Object) {
        if !object.is_in_play() {
            return;
        }
        let transform = transform_of(object);
        let mut entity = self.commands.spawn((transform, Track::at_rest(transform)));
        describe(&mut entity, id, object);
        entity.insert(LocalObject::new(id, object));
        // Last, so that a game's observer finds all the rest, and may replace any of it.
        entity.insert(LevelObject { id });
        self.entities.0.insert(id, entity.id());
    }

    fn change_in_place(&mut self, entity: Entity, id: ObjectId, before: &Object, after: &Object) {
        let mut commands = self.commands.entity(entity);
        let mut live_object = after.clone();
        if before.placement != after.placement {
            let transform = transform_of(after);
            commands.insert((transform, Track::at_rest(transform)));
        } else if after.motion == Motion::Fixed
            && let Some(in_play) = self.live.level().objects.get(&id)
        {
            // It stays wherever the game has taken it.
            live_object.placement = in_play.placement;
            live_object.motion = in_play.motion;
        }
        self.live.insert(id, live_object);

        describe(&mut commands, id, after);
        let shape = LocalObject::new(id, after);
        let old_shape = self.shapes.get(entity);
        if !old_shape.is_ok_and(|old| old.is_same_as(&shape)) {
            commands.insert(shape);
        }
    }
}

/// Inserts the components that say what an object is.
fn describe(entity: &mut EntityCommands, id: ObjectId, object: &Object) {
    entity.insert(Name::new(object.name.clone()));
    if let Kind::Marker(marker) = *object.kind() {
        entity.insert(LevelMarker { object: id, marker });
    }
    if let Some(size) = object.volume() {
        entity.insert(LevelVolume { size });
    } else if matches!(object.kind(), Kind::Entity { .. }) {
        entity.remove::<LevelVolume>();
    }
    if let Some(shuttle) = object.motion.shuttle() {
        let home = object.placement.at;
        entity.insert(Platform { home, shuttle });
    }
}

/// Takes an object out of play when the game despawns its entity.
pub(super) fn forget_despawned(
    removed: On<Remove, LevelObject>,
    objects: Query<&LevelObject>,
    mut entities: ResMut<LevelObjects>,
    mut live: ResMut<LiveLevel>,
) {
    // An entity that the level itself has dropped is no longer listed.
    if let Ok(object) = objects.get(removed.entity)
        && entities.entity(object.id) == Some(removed.entity)
    {
        entities.0.remove(&object.id);
        live.remove(object.id);
    }
}
