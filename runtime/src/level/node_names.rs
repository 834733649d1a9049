//! Naming a node by the names above it, which a re-export keeps although it renumbers the nodes.

use std::collections::HashMap;
use std::sync::OnceLock;

use super::Model;

/// Names a node whatever its index.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct NodeName {
    /// The names from the top of the model down to the node.
    pub path: Vec<String>,
    /// Which of the nodes with that path it is, counted from 1.
    pub number: usize,
}

impl NodeName {
    /// The path as messages show it.
    pub fn joined(&self) -> String {
        self.path.join(" / ")
    }
}

/// A model's paths, worked out when they are first needed.
#[derive(Debug, Default)]
pub(crate) struct KnownNames(OnceLock<Paths>);

/// The different paths of a model, numbered. Each is a step from a shorter one, so depth costs no
/// memory.
#[derive(Debug, Default)]
struct Paths {
    /// Each path's number, by the number of the path above it and its last name.
    steps: HashMap<(Option<usize>, String), usize>,
    /// For each path, its nodes in order.
    nodes: Vec<Vec<usize>>,
    /// For each node, where it is in `nodes`.
    of_node: Vec<Place>,
}

#[derive(Debug, Clone, Copy)]
struct Place {
    path: usize,
    /// Among the nodes of that path, counted from 0.
    rank: usize,
}

impl Clone for KnownNames {
    /// A copy of a model is made in order to change it, so it starts afresh.
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Paths {
    fn of(model: &Model) -> Self {
        let mut paths = Self::default();
        for (index, node) in model.nodes.iter().enumerate() {
            let parent = node.parent.and_then(|parent| paths.of_node.get(parent));
            let step = (parent.map(|parent| parent.path), node.name.clone());
            let path = *paths.steps.entry(step).or_insert(paths.nodes.len());
            if path == paths.nodes.len() {
                paths.nodes.push(Vec::new());
            }
            let rank = paths.nodes[path].len();
            paths.nodes[path].push(index);
            paths.of_node.push(Place { path, rank });
        }
        paths
    }

    fn step(&self, above: Option<usize>, name: &str) -> Option<usize> {
        self.steps.get(&(above, name.into())).copied()
    }
}

impl Model {
    /// For each of this model's nodes, the one that has its name in another export of the file.
    #[doc(hidden)]
    pub fn counterparts(&self, other: &Self) -> Vec<Option<usize>> {
        let theirs = other.paths();
        let mut their_paths: Vec<Option<usize>> = Vec::new();
        for node in &self.nodes {
            let path = match node.parent.and_then(|parent| their_paths.get(parent)) {
                None => theirs.step(None, &node.name),
                Some(above) => above.and_then(|above| theirs.step(Some(above), &node.name)),
            };
            their_paths.push(path);
        }
        let own_places = &self.paths().of_node;
        their_paths
            .into_iter()
            .zip(own_places)
            .map(|(path, own)| theirs.nodes[path?].get(own.rank).copied())
            .collect()
    }

    pub(super) fn name_of(&self, node: usize) -> Option<NodeName> {
        let number = self.paths().of_node.get(node)?.rank + 1;
        let lineage = self.lineage(node);
        let mut path: Vec<String> = lineage.map(|node| self.nodes[node].name.clone()).collect();
        path.reverse();
        Some(NodeName { path, number })
    }

    pub(super) fn node_named(&self, name: &NodeName) -> Option<usize> {
        let paths = self.paths();
        let mut path = None;
        for step in &name.path {
            path = Some(paths.step(path, step)?);
        }
        let rank = name.number.checked_sub(1)?;
        paths.nodes[path?].get(rank).copied()
    }

    fn paths(&self) -> &Paths {
        self.names.0.get_or_init(|| Paths::of(self))
    }
}
