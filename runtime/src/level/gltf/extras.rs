//! Tags in `extras`, which hold the custom properties of authoring tools.

use gltf::json::Extras;
use serde_json::{Map, Value};

use crate::file::same_name;
use crate::level::{Tag, TagSwitches};

/// A property whose text is one of these switches its tag off.
const OFF_WORDS: [&str; 5] = ["false", "0", "0.0", "no", "off"];

/// The custom properties in `extras`, if it is a JSON object.
pub(super) fn properties(extras: &Extras) -> Option<Map<String, Value>> {
    serde_json::from_str(extras.as_ref()?.get()).ok()
}

/// Reads tags from `extras`. Properties that name no tag belong to someone else, and are left
/// alone.
pub(super) fn tags_in(extras: &Extras) -> TagSwitches {
    let mut switches = TagSwitches::default();
    for (key, value) in &properties(extras).unwrap_or_default() {
        if let Ok(tag) = Tag::parse(key) {
            switches.set(tag, is_on(value));
        } else if same_name(key, "tags") {
            for tag in listed_tags(value) {
                switches.set(tag, true);
            }
        }
    }
    switches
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
        .flat_map(|text| text.split([',', ';']))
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
