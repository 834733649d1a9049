//! Finds the one mesh that each `UCX_` hull collides in place of.

use std::collections::HashMap;

use glam::Vec3;

use super::hints::{hull_subject, level_of_detail, split_number};
use crate::level::Node;

/// Of many meshes with one name, none of which is at a hull's very place, only this many are
/// compared. So a file with thousands of them doesn't take quadratic time.
const MAX_COMPARED: usize = 256;

/// The nodes that show a mesh, by their names in lower case.
pub(super) struct Meshes<'a> {
    nodes: &'a [Node],
    /// Of each node's origin, in the file's space.
    places: &'a [Vec3],
    by_name: HashMap<String, Namesakes>,
    /// By their names without Blender's `.001`.
    by_stem: HashMap<String, Namesakes>,
}

/// The nodes that have one name.
#[derive(Default)]
struct Namesakes {
    /// In order.
    all: Vec<usize>,
    /// By the bits of their places.
    at: HashMap<[u32; 3], usize>,
}

fn bits(place: Vec3) -> [u32; 3] {
    place.to_array().map(f32::to_bits)
}

impl<'a> Meshes<'a> {
    pub fn new(nodes: &'a [Node], places: &'a [Vec3], shown: impl Iterator<Item = usize>) -> Self {
        let mut by_name: HashMap<String, Namesakes> = HashMap::new();
        let mut by_stem: HashMap<String, Namesakes> = HashMap::new();
        for node in shown {
            let name = nodes[node].name.trim().to_lowercase();
            let (stem, copy) = split_number(&name, ".");
            // A hull is named after the thing, and not after its level of detail.
            let thing = level_of_detail(stem).map(|(thing, _)| thing);
            for stem in [Some(stem), thing.as_deref()].into_iter().flatten() {
                let named = by_name.entry(format!("{stem}{copy}")).or_default();
                named.add(node, places[node]);
                let stemmed = by_stem.entry(stem.into()).or_default();
                stemmed.add(node, places[node]);
            }
        }
        Self {
            nodes,
            places,
            by_name,
            by_stem,
        }
    }

    /// The node that a hull collides in place of.
    pub fn replaced_by(&self, hull: usize) -> Option<usize> {
        let name = self.nodes[hull].name.trim().to_lowercase();
        let subject = hull_subject(&name)?;
        // A thing may have several hulls, `_01`, `_02` and so on, and Blender numbers a copy of
        // each after that.
        let (stem, copy) = split_number(subject, ".");
        let (thing, _) = split_number(stem, "_");
        // From the most exact name to the loosest.
        let namesakes = self
            .by_name
            .get(subject)
            .or_else(|| self.by_name.get(&format!("{thing}{copy}")))
            .or_else(|| self.by_stem.get(stem))
            .or_else(|| self.by_stem.get(thing))?;
        self.nearest(namesakes, hull)
    }

    /// The hull's parent, or else the one that is nearest to it.
    fn nearest(&self, namesakes: &Namesakes, hull: usize) -> Option<usize> {
        if let Some(parent) = self.nodes[hull].parent
            && namesakes.all.binary_search(&parent).is_ok()
        {
            return Some(parent);
        }
        let place = self.places[hull];
        if let Some(coincident) = namesakes.at.get(&bits(place)) {
            return Some(*coincident);
        }
        // Those that are next to it in the file are the likeliest.
        let after = namesakes.all.partition_point(|node| *node < hull);
        let first = after.saturating_sub(MAX_COMPARED / 2);
        let compared = namesakes.all[first..].iter().take(MAX_COMPARED).copied();
        let distance = |node: &usize| self.places[*node].distance_squared(place);
        compared.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}

impl Namesakes {
    fn add(&mut self, node: usize, place: Vec3) {
        self.all.push(node);
        self.at.entry(bits(place)).or_insert(node);
    }
}
