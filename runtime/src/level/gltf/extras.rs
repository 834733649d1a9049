//! `extras`, which hold the custom properties of authoring tools: our tags, and the rest.

use std::sync::Arc;

use gltf::json::Extras;
use serde_json::{Map, Value};

use super::hints::{NEVER_ROOM, PLAIN_NAME};
use super::notes::{KEY, SKEIN_KEY};
use crate::file::same_name;
use crate::level::model::ForeignExtras;
use crate::level::{Tag, TagSwitches};

/// A property whose text is one of these switches its tag off.
const OFF_WORDS: [&str; 5] = ["false", "0", "0.0", "no", "off"];
/// The same for on.
const ON_WORDS: [&str; 5] = ["true", "1", "1.0", "yes", "on"];

const TAG_SEPARATORS: [char; 2] = [',', ';'];

/// The custom properties in `extras`, if it is a JSON object.
pub(super) fn properties(extras: &Extras) -> Option<Map<String, Value>> {
    serde_json::from_str(extras.as_ref()?.get()).ok()
}

/// The tag that a property switches. `ladder` is a common word, which art also uses for a name or
/// a number of its own.
fn tag_of(key: &str, value: &Value) -> Option<Tag> {
    let tag = Tag::parse(key).ok()?;
    let text = value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_lowercase);
    let is_switch = !is_on(value) || ON_WORDS.contains(&text.trim());
    (tag != Tag::Ladder || is_switch).then_some(tag)
}

/// Reads tags from `extras`. Properties that name no tag belong to someone else, and are left
/// alone.
pub(super) fn tags_in(extras: &Extras) -> TagSwitches {
    let mut switches = TagSwitches::default();
    for (key, value) in &properties(extras).unwrap_or_default() {
        if let Some(tag) = tag_of(key, value) {
            switches.set(tag, is_on(value));
        } else if same_name(key, "tags") {
            for tag in listed_tags(value) {
                switches.set(tag, true);
            }
        }
    }
    switches
}

/// The properties that belong to someone else. Ours are left out, since an export writes them as
/// the designer has left them.
pub(super) fn foreign(extras: &Extras) -> ForeignExtras {
    let mut properties = properties(extras)?;
    let has_class = properties
        .get(KEY)
        .is_some_and(|it| it["class"].is_string());
    properties.retain(|key, value| {
        if same_name(key, "tags") && listed_tags(value).next().is_some() {
            return remove_listed_tags(value);
        }
        let is_ours = [KEY, PLAIN_NAME, NEVER_ROOM].contains(&key.as_str())
            || tag_of(key, value).is_some()
            || (has_class && key == SKEIN_KEY);
        !is_ours
    });
    (!properties.is_empty()).then(|| Arc::new(properties))
}

/// Adds those to the JSON of an exported item. What it has already stays.
pub(super) fn write_foreign(extras: &ForeignExtras, json: &mut Value) {
    for (key, value) in extras.iter().flat_map(|properties| properties.iter()) {
        if json["extras"].get(key).is_none() {
            json["extras"][key] = value.clone();
        }
    }
}

/// Takes our tags out of one text or a list of texts. Returns whether anything is left.
fn remove_listed_tags(value: &mut Value) -> bool {
    match value {
        Value::Array(items) => {
            items.retain_mut(remove_listed_tags);
            !items.is_empty()
        }
        Value::String(text) => {
            let names = text.split(TAG_SEPARATORS);
            let others = Vec::from_iter(names.filter(|name| Tag::parse(name).is_err()));
            *text = others.join(",").trim().into();
            !text.is_empty()
        }
        _ => true,
    }
}

/// The tags in one text or in a list of texts. A text may name several, with `,` or `;` between.
fn listed_tags(value: &Value) -> impl Iterator<Item = Tag> {
    let texts = match value {
        Value::Array(items) => items.as_slice(),
        single => std::slice::from_ref(single),
    };
    texts
        .iter()
        .filter_map(Value::as_str)
        .flat_map(|text| text.split(TAG_SEPARATORS))
        .filter_map(|name| Tag::parse(name).ok())
}

fn is_on(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Bool(on) => *on,
        Value::Number(number) => number.as_f64() != Some(0.0),
        Value::String(text) => !OFF_WORDS.iter().any(|off| same_name(text, off)),
        Value::Array(_) | Value::Object(_) => true,
    }
}
