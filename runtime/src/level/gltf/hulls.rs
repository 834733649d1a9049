//! Finds the one mesh that each `UCX_` hull collides in place of.

use std::collections::HashMap;

use glam::Vec3;

use super::hints::{hull_subject, level_of_detail, split_number};
use crate::level::Node;

/// Of many meshes with one name, none of which is at a hull's very place, only this many are compared.
const MOST_COMPARED: usize = 256;

/// The nodes that show a mesh, by their names in lower case.
pub(super) struct Meshes<'a> {
    nodes: &'a [Node],
    /// Of each node's origin, in the file's space.
    places: &'a [Vec3],
    by_name: HashMap<String, Namesakes>,
    /// By their names without Blender's `.001`.
    by_stem: HashMap<String, Namesakes>,
}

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
                by_stem
                    .entry(stem.into())
                    .or_default()
                    .add(node, places[node]);
            }
        }
        Self {
            nodes,
            places,
            by_name,
            by_stem,
        }
    }

    pub fn replaced_by(&self, hull: usize) -> Option<usize> {
        let name = self.nodes[hull].name.trim().to_lowercase();
        let subject = hull_subject(&name)?;
        // A thing may have several hulls, `_01`, `_02` and so on, and Blender numbers a copy of each after that.
        let (stem, copy) = split_number(subject, ".");
        let thing = split_number(stem, "_").0;
        let exact = [subject, &format!("{thing}{copy}")].map(|name| self.by_name.get(name));
        let loose = [stem, thing].map(|stem| self.by_stem.get(stem));
        let namesakes = exact.into_iter().chain(loose).flatten().next()?;
        self.nearest(namesakes, hull)
    }

    /// The hull's parent, or else the one that is nearest to it.
    fn nearest(&self, namesakes: &Namesakes, hull: usize) -> Option<usize> {
        let place = self.places[hull];
        let distance = |node: &usize| self.places[*node].distance_squared(place);
        let is_namesake = |node: &usize| namesakes.all.binary_search(node).is_ok();
        let parent = self.nodes[hull].parent.filter(is_namesake);
        let coincident = namesakes.at.get(&bits(place)).copied();
        parent.or(coincident).or_else(|| {
            // Those that are next to it in the file are the likeliest.
            let after = namesakes.all.partition_point(|node| *node < hull);
            let around = namesakes.all[after.saturating_sub(MOST_COMPARED / 2)..].iter();
            let compared = around.take(MOST_COMPARED).copied();
            compared.min_by(|a, b| distance(a).total_cmp(&distance(b)))
        })
    }
}

impl Namesakes {
    fn add(&mut self, node: usize, place: Vec3) {
        self.all.push(node);
        self.at.entry(bits(place)).or_insert(node);
    }
}
