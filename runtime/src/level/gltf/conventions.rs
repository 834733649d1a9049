//! What authoring tools mean by custom properties and by node names.

use std::collections::HashSet;

use gltf::json::Extras;
use serde_json::Value;

use crate::file::same_name;
use crate::level::{Node, Tag, TagSwitches};

/// An object of this name is exported for people to look at, and is left out when that file is opened.
#[doc(hidden)]
pub const REVIEW_NAME: &str = "Tints-noimp";
pub(super) const START: &str = "PlayerStart";

const GODOT_COLLISION_ONLY: [&str; 2] = ["-colonly", "-convcolonly"];
const GODOT_LEFT_OUT: [&str; 2] = ["-noimp", "-navmesh"];
const UNREAL_PROXY: [&str; 4] = ["ucx_", "ubx_", "usp_", "ucp_"];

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

/// A name in lower case, without the `.001` that Blender gives copies.
fn stem(name: &str) -> String {
    without_number(name.trim(), '.').to_lowercase()
}

fn without_number(name: &str, separator: char) -> &str {
    match name.rsplit_once(separator) {
        Some((stem, number))
            if !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit()) =>
        {
            stem
        }
        _ => name,
    }
}

/// Whether a node of this name is left out, with its children.
pub(super) fn is_left_out(name: &str, is_ours: bool) -> bool {
    if is_ours {
        name == REVIEW_NAME
    } else {
        GODOT_LEFT_OUT
            .iter()
            .any(|suffix| stem(name).ends_with(suffix))
    }
}

/// Marks the start, collision-only nodes, and the meshes that a proxy stands in for.
///
/// In a file that was exported from here every tag is spelled out, and other names are only names.
pub(super) fn apply_names(nodes: &mut [Node], is_ours: bool) {
    if is_ours {
        return nodes
            .iter_mut()
            .take(1)
            .for_each(|first| first.is_start = first.name == START && first.mesh.is_none());
    }
    let stems: Vec<String> = nodes.iter().map(|node| stem(&node.name)).collect();
    let proxied = |stem: &'_ str| {
        UNREAL_PROXY
            .iter()
            .find_map(|prefix| stem.strip_prefix(prefix))
            .map(str::to_owned)
    };
    // `UCX_Wall_01` is the proxy of `Wall_01` if there is one, and else the first proxy of `Wall`.
    let known: HashSet<&str> = stems.iter().map(String::as_str).collect();
    let replaced: HashSet<String> = stems
        .iter()
        .filter_map(|stem| proxied(stem))
        .map(|name| {
            if known.contains(name.as_str()) {
                name
            } else {
                without_number(&name, '_').to_owned()
            }
        })
        .collect();
    for (node, stem) in nodes.iter_mut().zip(&stems) {
        let mut named = TagSwitches::default();
        if proxied(stem).is_some()
            || GODOT_COLLISION_ONLY
                .iter()
                .any(|suffix| stem.ends_with(suffix))
        {
            named.set(Tag::CollisionOnly, true);
        } else if replaced.contains(stem) {
            node.passable = true;
        }
        node.tags = named.then(node.tags);
        node.is_start = same_name(stem, START);
        // A stand-in figure on the start would otherwise trap the character.
        node.passable |= node.is_start;
    }
}
