//! What authoring tools mean by custom properties.

use gltf::json::Extras;
use serde_json::Value;

use crate::file::same_name;
use crate::level::{Tag, TagSwitches};

/// Reads tags from `extras`. Properties that name no tag belong to someone else, and are left alone.
pub(super) fn tags_in(extras: &Extras) -> TagSwitches {
    let mut switches = TagSwitches::default();
    let Some(Ok(Value::Object(properties))) =
        extras.as_ref().map(|raw| serde_json::from_str(raw.get()))
    else {
        return switches;
    };
    for (key, value) in &properties {
        if let Ok(tag) = Tag::parse(key) {
            switches.set(tag, is_on(value));
        } else if same_name(key, "tags") {
            let lists = value
                .as_array()
                .map_or(std::slice::from_ref(value), Vec::as_slice);
            let names = lists
                .iter()
                .filter_map(Value::as_str)
                .flat_map(|list| list.split([',', ';']));
            names
                .filter_map(|name| Tag::parse(name).ok())
                .for_each(|tag| switches.set(tag, true));
        }
    }
    switches
}

fn is_on(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Bool(on) => *on,
        Value::Number(number) => number.as_f64() != Some(0.0),
        Value::String(text) => !["false", "0", "0.0", "no", "off"]
            .iter()
            .any(|off| same_name(text, off)),
        Value::Array(_) | Value::Object(_) => true,
    }
}
