//! What authoring tools mean by the names of nodes: Godot's import hints, Unreal's hulls, levels of
//! detail, the start.

use std::collections::HashMap;

use gltf::json;

use super::extras::properties;
use crate::file::same_name;

/// An object of this name is exported for people to look at, and is left out when that file is
/// opened.
#[doc(hidden)]
pub const REVIEW_NAME: &str = "Tints-noimp";
pub(super) const START: &str = "PlayerStart";
/// A node with this custom property has a name that only looks like a hint.
pub(super) const PLAIN_NAME: &str = "parapet_plain_name";
/// A node with this custom property was a block, which is never taken for a room because it holds
/// the start. The tag `Solid` would say more than that: it would fill a room's inside too.
pub(super) const NEVER_ROOM: &str = "parapet_never_room";

/// Unreal's prefixes for a convex hull, a box, a sphere and a capsule.
const HULL_PREFIXES: [&str; 4] = ["ucx_", "ubx_", "usp_", "ucp_"];

/// What a node's name says about it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Hint {
    /// It is left out with its children.
    LeftOut,
    /// Its own mesh is a navmesh or an occluder, and no part of the level.
    NoMesh,
    /// Its own mesh collides and is not drawn.
    CollisionOnly,
    /// It and its children collide in place of another mesh.
    Hull,
    /// Play begins here.
    Start,
}

/// Reads the names of one file.
pub(super) struct Hints {
    /// In a file that was exported from here every tag is spelled out, and most names are only
    /// names.
    is_ours: bool,
    /// For each thing that has levels of detail, the lowest that the file has.
    finest: HashMap<String, u32>,
}

impl Hints {
    pub fn new(nodes: &[json::Node], is_ours: bool) -> Self {
        let mut finest = HashMap::new();
        let names = nodes.iter().filter_map(|node| node.name.as_deref());
        for (thing, level) in names.filter_map(level_of_detail) {
            let known = finest.entry(thing).or_insert(level);
            *known = level.min(*known);
        }
        Self { is_ours, finest }
    }

    /// `is_first` says whether the node is the scene's first.
    pub fn of(&self, name: &str, node: &json::Node, is_first: bool) -> Option<Hint> {
        if has_property(node, PLAIN_NAME) {
            return None;
        }
        if self.is_ours {
            return match name {
                REVIEW_NAME => Some(Hint::LeftOut),
                START if is_first && node.mesh.is_none() => Some(Hint::Start),
                _ => None,
            };
        }
        if let Some((thing, level)) = level_of_detail(name)
            && self
                .finest
                .get(&thing)
                .is_some_and(|finest| level > *finest)
        {
            return Some(Hint::LeftOut);
        }
        hint_in_name(name)
    }
}

/// Whether a name could be taken for a hint in a file that another program has saved again.
pub(super) fn looks_like_a_hint(name: &str) -> bool {
    hint_in_name(name).is_some() || level_of_detail(name).is_some()
}

pub(super) fn has_property(node: &json::Node, name: &str) -> bool {
    properties(&node.extras).is_some_and(|properties| properties.contains_key(name))
}

/// The hints that depend on no other node.
fn hint_in_name(name: &str) -> Option<Hint> {
    let name = name.trim().to_lowercase();
    let has_any = |hints: &[&str]| hints.iter().any(|hint| has_godot_hint(&name, hint));
    if has_any(&["noimp"]) {
        Some(Hint::LeftOut)
    } else if has_any(&["colonly", "convcolonly"]) {
        Some(Hint::CollisionOnly)
    } else if has_any(&["navmesh", "occonly"]) {
        Some(Hint::NoMesh)
    } else if hull_subject(&name).is_some() {
        Some(Hint::Hull)
    } else if same_name(without_copy_number(&name), START) {
        Some(Hint::Start)
    } else {
        None
    }
}

/// Whether a name asks Godot for collision on a mesh that is drawn too. Here every visible mesh has
/// that anyway.
pub(super) fn asks_for_collision(name: &str) -> bool {
    let name = name.trim().to_lowercase();
    has_godot_hint(&name, "col") || has_godot_hint(&name, "convcol")
}

/// Godot takes a hint after `$` anywhere, or after `-` or `_` at the end, where numbers may follow.
fn has_godot_hint(name: &str, hint: &str) -> bool {
    let is_numbering = |letter: char| letter.is_ascii_digit() || "._ ".contains(letter);
    let before = name.trim_end_matches(is_numbering).strip_suffix(hint);
    before.is_some_and(|before| before.ends_with(['-', '_']))
        || name.split('$').skip(1).any(|after| after.starts_with(hint))
}

/// What follows the prefix of a hull's name, which is in lower case.
pub(super) fn hull_subject(name: &str) -> Option<&str> {
    let mut prefixes = HULL_PREFIXES.iter();
    prefixes.find_map(|prefix| name.strip_prefix(prefix))
}

/// `wall` and 1 for `Wall_LOD1`, and for its copy `Wall_LOD1.001`.
pub(super) fn level_of_detail(name: &str) -> Option<(String, u32)> {
    let name = name.trim().to_lowercase();
    let (thing, level) = split_number(without_copy_number(&name), "_lod");
    let level = level.strip_prefix("_lod")?.parse().ok()?;
    Some((thing.into(), level))
}

/// A name without the `.001` that Blender gives to a copy.
fn without_copy_number(name: &str) -> &str {
    let (stem, _) = split_number(name, ".");
    stem
}

/// Splits a separator and a number off the end of a name. If it has none, the second part is empty.
pub(super) fn split_number<'a>(name: &'a str, separator: &str) -> (&'a str, &'a str) {
    let before_digits = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    match before_digits.strip_suffix(separator) {
        Some(stem) if before_digits.len() < name.len() => name.split_at(stem.len()),
        _ => (name, ""),
    }
}
