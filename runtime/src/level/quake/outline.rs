//! Sorts a map's entities into TrenchBroom's layers and groups.
//!
//! The file is flat. A layer or a group is an entity with a `_tb_type` and a `_tb_id`, and what is
//! in it names that id as its `_tb_layer` or `_tb_group`. All else is in the default layer, whose
//! settings are those of `worldspawn`.

use std::collections::HashMap;

use super::Fault;
use super::parse::Entity;
use crate::level::limits::NESTING;

const LAYER: &str = "_tb_layer";
const GROUP: &str = "_tb_group";
/// The class of the start where a single player begins.
pub(super) const MAIN_START: &str = "info_player_start";

/// One entity in the outline.
pub(super) struct Item<'a> {
    pub entity: &'a Entity<'a>,
    /// The index of the item that holds it.
    pub parent: Option<usize>,
}

/// An entity that is yet to be listed.
struct Pending {
    entity: usize,
    parent_item: Option<usize>,
    depth: usize,
    is_omitted: bool,
}

/// The entities depth first, without those in layers that are omitted from export.
pub(super) fn of<'a>(entities: &'a [Entity<'a>]) -> Result<Vec<Item<'a>>, Fault> {
    let parents = parents(entities);
    let mut tops = Vec::new();
    let mut children = vec![Vec::new(); entities.len()];
    for (entity, parent) in parents.iter().enumerate() {
        match parent {
            Some(parent) => children[*parent].push(entity),
            None => tops.push(entity),
        }
    }

    let world = entities.iter().find(|it| it.class() == "worldspawn");
    let omits_default_layer = world.is_some_and(is_omitted_layer);
    let mut stack = Vec::new();
    for &entity in tops.iter().rev() {
        stack.push(Pending {
            entity,
            parent_item: None,
            depth: 0,
            is_omitted: omits_default_layer && !is_layer(&entities[entity]),
        });
    }

    let mut items = Vec::new();
    let mut is_reached = vec![false; entities.len()];
    while let Some(pending) = stack.pop() {
        let entity = &entities[pending.entity];
        if pending.depth >= NESTING {
            let cause = format!("its groups pass the limit of {NESTING} within one another");
            return Err(entity.place.fault(cause));
        }
        is_reached[pending.entity] = true;
        let is_omitted = pending.is_omitted || is_omitted_layer(entity);
        for &child in children[pending.entity].iter().rev() {
            stack.push(Pending {
                entity: child,
                parent_item: Some(items.len()),
                depth: pending.depth + 1,
                is_omitted,
            });
        }
        if !is_omitted {
            let parent = pending.parent_item;
            items.push(Item { entity, parent });
        }
    }
    if let Some(lost) = is_reached.iter().position(|is_reached| !is_reached) {
        let cause = "its `_tb_group` leads to a group that is inside itself";
        return Err(entities[lost].place.fault(cause));
    }
    Ok(with_main_start_first(items))
}

/// What an entity's node is called. Its number is no part of that, since editors renumber entities.
pub(super) fn name_of(entity: &Entity) -> String {
    let given = entity.get("_tb_name").unwrap_or("Unnamed");
    if is_layer(entity) {
        return given.into();
    }
    // Copies of a group share its name, but each keeps an id of its own.
    if let Some(id) = container_id(entity) {
        return format!("{given} #{id}");
    }
    let class = entity.get("classname").unwrap_or("entity");
    match entity.get("targetname") {
        Some(name) => format!("{class} {name}"),
        None => class.into(),
    }
}

fn is_layer(entity: &Entity) -> bool {
    entity.get("_tb_type") == Some(LAYER)
}

fn is_omitted_layer(entity: &Entity) -> bool {
    entity.get("_tb_layer_omit_from_export") == Some("1")
}

/// The id of a layer or a group.
fn container_id<'a>(entity: &Entity<'a>) -> Option<&'a str> {
    let is_container = matches!(entity.get("_tb_type"), Some(LAYER | GROUP));
    entity.get("_tb_id").filter(|_| is_container)
}

/// For each entity, the group or layer that it names, if the map has that.
fn parents(entities: &[Entity]) -> Vec<Option<usize>> {
    // By type too, since older versions of TrenchBroom count layers and groups separately.
    let mut containers = HashMap::new();
    for (index, entity) in entities.iter().enumerate() {
        if let Some(id) = container_id(entity) {
            let kind = if is_layer(entity) { LAYER } else { GROUP };
            containers.entry((kind, id)).or_insert(index);
        }
    }
    let mut parents = Vec::new();
    for entity in entities {
        let named = |kind| containers.get(&(kind, entity.get(kind)?)).copied();
        parents.push(named(GROUP).or_else(|| named(LAYER)));
    }
    parents
}

/// Play begins at a model's first start. So if the first [`MAIN_START`] is there, it and the groups
/// around it are moved to the front, ahead of any start for a deathmatch.
fn with_main_start_first(items: Vec<Item>) -> Vec<Item> {
    let start = items.iter().position(|it| it.entity.class() == MAIN_START);
    let lineage: Vec<usize> = std::iter::successors(start, |item| items[*item].parent).collect();

    // The order stays depth first if the lineage comes first, from the top down, and is followed
    // by the rest of each of its subtrees, from the innermost out.
    let mut order: Vec<usize> = lineage.iter().rev().copied().collect();
    let mut listed = start.map_or(0..0, |start| start..start + 1);
    for &ancestor in &lineage {
        let later = items[listed.end..].iter();
        let end = listed.end + later.take_while(|it| it.parent >= Some(ancestor)).count();
        order.extend(ancestor + 1..listed.start);
        order.extend(listed.end..end);
        listed = ancestor..end;
    }
    order.extend(0..listed.start);
    order.extend(listed.end..items.len());

    let mut new_indices = vec![0; items.len()];
    for (new, &old) in order.iter().enumerate() {
        new_indices[old] = new;
    }
    let moved = order.iter().map(|&old| Item {
        entity: items[old].entity,
        parent: items[old].parent.map(|parent| new_indices[parent]),
    });
    moved.collect()
}
