//! A map's entities as classes and fields.

use std::collections::HashMap;

use glam::Vec3;

use super::parse::Entity;
use crate::level::notes::{Note, Notes};
use crate::level::{FieldValue, Kind, Link, Model, Object};

/// These keys give the place of an entity without brushes, so they are no fields of that.
const PLACING_KEYS: [&str; 3] = ["origin", "angle", "angles"];
/// Starts the keys that are TrenchBroom's own.
const EDITOR_PREFIX: &str = "_tb_";
/// The name that other entities know one by.
const NAME_KEY: &str = "targetname";
/// The keys that hold such a name.
const LINK_KEYS: [&str; 2] = ["target", "killtarget"];

/// The notes for some entities, each with its node.
pub(super) fn notes(model: &Model, entities: &[(usize, &Entity)]) -> Notes {
    let mut notes = Notes::default();
    let mut ids_by_name: HashMap<&str, Vec<u32>> = HashMap::new();
    for &(node, entity) in entities {
        if is_scenery(&entity.class()) || model.nodes[node].is_start {
            continue;
        }
        let name = &model.nodes[node].name;
        let note = Note {
            described: Ok(described(entity, name)),
            pivot: middle_of_base(model, node),
            is_brought: true,
        };
        // Editors renumber entities, so the id comes from what is less likely to change.
        let identity = format!("{name} {}", entity.get("origin").unwrap_or_default());
        let id = notes.add(node, None, &identity, note);
        if let Some(name) = entity.get(NAME_KEY) {
            ids_by_name.entry(name).or_default().push(id);
        }
    }
    for object in notes.described_mut() {
        link_by_name(object, &ids_by_name);
    }
    notes
}

/// Whether a class is only a way to sort brushes, which no game ever sees.
fn is_scenery(class: &str) -> bool {
    matches!(class, "" | "worldspawn" | "func_group") || class.starts_with("func_detail")
}

fn described(entity: &Entity, name: &str) -> Object {
    let mut object = Object::entity(name, entity.class());
    let has_brushes = !entity.brushes.is_empty();
    if has_brushes {
        object.kind = Kind::Code;
    }
    for property in &entity.properties {
        let key = property.key.to_ascii_lowercase();
        // On a door, `angle` is the way that it opens.
        let is_placing = PLACING_KEYS.contains(&key.as_str()) && !has_brushes;
        if is_placing || key == "classname" || key.starts_with(EDITOR_PREFIX) {
            continue;
        }
        let is_name = key == NAME_KEY || LINK_KEYS.contains(&key.as_str());
        let text = property.value.trim();
        let number = numeric(text).filter(|_| !is_name);
        let value = number.unwrap_or_else(|| FieldValue::Text(text.into()));
        object.fields.insert(key, value);
    }
    object
}

/// A map's values are all text. Those that spell one number or three become those.
fn numeric(text: &str) -> Option<FieldValue> {
    let numbers = text.split_whitespace().map(|word| match word.parse() {
        Ok(whole) => Some(FieldValue::Int(whole)),
        Err(_) => {
            let number = word.parse().ok().filter(|it: &f64| it.is_finite());
            number.map(FieldValue::Float)
        }
    });
    let mut numbers: Vec<FieldValue> = numbers.collect::<Option<_>>()?;
    match numbers.len() {
        1 => numbers.pop(),
        3 => Some(FieldValue::List(numbers)),
        _ => None,
    }
}

/// A link has one target, so a name that several entities share stays text.
fn link_by_name(object: &mut Object, ids_by_name: &HashMap<&str, Vec<u32>>) {
    for key in LINK_KEYS {
        let name = object.fields.get(key).and_then(FieldValue::as_text);
        let targets = name.and_then(|name| ids_by_name.get(name));
        if let Some(ids) = targets.filter(|ids| ids.len() == 1) {
            object.fields.insert(key.into(), Link(ids.clone()).into());
            object.imported_links.push(key.into());
        }
    }
}

fn middle_of_base(model: &Model, node: usize) -> Vec3 {
    let nodes = model.nodes[model.subtree(node)].iter();
    let meshes = nodes.filter_map(|node| node.mesh.as_ref());
    let primitives = meshes.flat_map(|mesh| &mesh.primitives);
    let points = primitives.flat_map(|it| &it.positions).copied();
    let min = points.clone().reduce(Vec3::min).unwrap_or_default();
    let max = points.reduce(Vec3::max).unwrap_or_default();
    min.midpoint(max).with_y(min.y)
}
