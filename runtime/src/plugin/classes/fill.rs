//! Giving the level's entities the components of their classes.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy::reflect::ReflectMut;

use super::{LevelClasses, schema};
use crate::level::{Class, FieldType, FieldValue, Level, Object, ObjectId};
use crate::plugin::spawning::SpawnedLevel;
use crate::plugin::{ActiveLevel, LevelObjects};

/// What an entity's component was filled in from. While that stays the same, the component is left
/// as the game has made it.
#[derive(Component)]
pub(in crate::plugin) struct Filled {
    /// An index into the [`LevelClasses`].
    class: usize,
    fields: BTreeMap<String, FieldValue>,
    /// One for each field of the class.
    links: Vec<Option<Entity>>,
}

impl Filled {
    /// A link whose target the game has despawned is no reason to begin again.
    fn serves_for(&self, wanted: &Self) -> bool {
        let mut links = self.links.iter().zip(&wanted.links);
        self.class == wanted.class
            && self.fields == wanted.fields
            && links.all(|(old, new)| new.is_none() || old == new)
    }
}

/// Runs after the level's entities have been spawned, so that links find theirs.
pub(in crate::plugin) fn fill_components(
    mut commands: Commands,
    active: Res<ActiveLevel>,
    mut spawned: ResMut<SpawnedLevel>,
    classes: Res<LevelClasses>,
    entities: Res<LevelObjects>,
    filled: Query<&Filled>,
) {
    if !std::mem::take(&mut spawned.has_unfilled_classes) || classes.0.is_empty() {
        return;
    }
    let level = &active.0;
    for (&id, object) in &level.objects {
        let Some(entity) = entities.entity(id) else {
            continue;
        };
        let old = filled.get(entity).ok();
        let class = object.class.as_ref().and_then(|it| classes.index_of(it));
        if let Some(old) = old.filter(|old| Some(old.class) != class) {
            (classes.0[old.class].remove)(commands.entity(entity).try_remove::<Filled>());
        }
        let Some(class) = class else {
            continue;
        };
        let registered = &classes.0[class];
        let wanted = Filled {
            class,
            fields: object.fields.clone(),
            links: links(level, id, &registered.class, &entities),
        };
        if old.is_some_and(|old| old.serves_for(&wanted)) {
            continue;
        }
        let mut entity = commands.entity(entity);
        (registered.insert)(&mut entity, &|component| {
            fill(component, &registered.class, object, &wanted.links);
        });
        entity.try_insert(wanted);
    }
}

fn links(
    level: &Level,
    id: ObjectId,
    class: &Class,
    entities: &LevelObjects,
) -> Vec<Option<Entity>> {
    let mut links = Vec::new();
    for field in &class.fields {
        let is_link = matches!(field.field_type, FieldType::Link(_));
        let target = is_link.then(|| level.linked(id, &field.name)).flatten();
        links.push(target.and_then(|target| entities.entity(target)));
    }
    links
}

fn fill(
    component: &mut dyn PartialReflect,
    class: &Class,
    object: &Object,
    links: &[Option<Entity>],
) {
    let ReflectMut::Struct(component) = component.reflect_mut() else {
        return;
    };
    for (field, link) in class.fields.iter().zip(links) {
        let given = object.field(&field.name);
        let (Some(value), Some(target)) = (given, component.field_mut(&field.name)) else {
            continue;
        };
        match (field.field_type.accept(value), link) {
            (Err(cause), _) => warn!("{:?} has a bad `{}`: {cause}.", object.name, field.name),
            (Ok(_), Some(entity)) => schema::set_link(target, *entity),
            (Ok(value), None) => schema::set_value(target, &value),
        }
    }
}
