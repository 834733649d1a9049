//! Lists the nodes of a file's scene without reading their meshes, and counts them toward the
//! limits.

use glam::Affine3A;
use gltf::json::{self, Index};
use serde_json::Value;

use super::extensions::{GPU_INSTANCING, NODE_VISIBILITY};
use super::hints::{Hint, Hints, NEVER_ROOM, asks_for_collision, has_property};
use super::{Source, extras, item, mesh, pose};
use crate::file::FileError;
use crate::level::limits::{NODES, TRIANGLES};
use crate::level::{Node, Tag, TagSwitches};

/// Where a node of the model comes from.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    /// The index of the file's node.
    pub index: usize,
    pub shows_mesh: bool,
    /// Whether it is one of that node's GPU instances.
    pub is_instance: bool,
    /// The node of the model whose name counts for it: itself, unless it only holds its parent's
    /// mesh.
    pub named_by: usize,
    /// What that name says.
    pub hint: Option<Hint>,
    /// Whether it or an ancestor has its visibility switched off.
    is_invisible: bool,
    /// Whether it or an ancestor is a hull, or is tagged `CollisionOnly`.
    is_in_collider: bool,
}

/// A depth-first walk through the scene.
pub(super) struct Walk<'a> {
    pub nodes: Vec<Node>,
    /// One for each node.
    pub origins: Vec<Origin>,
    source: &'a Source<'a>,
    hints: Hints,
    scene_tags: TagSwitches,
    /// So far, counting each instance.
    triangles: usize,
    /// For each of the file's meshes, once it has been counted.
    mesh_triangles: Vec<Option<usize>>,
}

impl<'a> Walk<'a> {
    pub fn through(source: &'a Source<'a>) -> Result<Self, FileError> {
        let root = &source.root;
        let scene = chosen_scene(root).map_err(|cause| source.file_error(cause))?;
        let scene_tags = scene.map(|scene| extras::tags_in(&scene.extras));
        let mut walk = Self {
            nodes: Vec::new(),
            origins: Vec::new(),
            source,
            hints: Hints::new(&root.nodes, source.is_ours()),
            scene_tags: scene_tags.unwrap_or_default(),
            triangles: 0,
            mesh_triangles: vec![None; root.meshes.len()],
        };
        let tops = match scene {
            Some(scene) => scene.nodes.clone(),
            None => {
                let roots = pose::roots(&root.nodes).into_iter();
                roots.map(|index| Index::new(index as u32)).collect()
            }
        };
        let mut is_seen = vec![false; root.nodes.len()];
        // Each of the file's nodes that is yet to be added, with its parent in the model.
        let mut stack: Vec<_> = tops.into_iter().rev().map(|top| (top, None)).collect();
        while let Some((index, parent)) = stack.pop() {
            let json =
                item(&root.nodes, index, "node").map_err(|cause| source.file_error(cause))?;
            let index = index.value();
            if is_seen[index] {
                return Err(source.node_error(index, "it is its own ancestor, or has two parents"));
            }
            is_seen[index] = true;
            if let Some(added) = walk.add(index, parent)? {
                let children = json.children.iter().flatten().rev();
                stack.extend(children.map(|child| (*child, Some(added))));
            }
        }
        Ok(walk)
    }

    /// Adds one of the file's nodes with its GPU instances, and gives its index in the model unless
    /// it is left out.
    fn add(&mut self, index: usize, parent: Option<usize>) -> Result<Option<usize>, FileError> {
        let source = self.source;
        let fail = |cause| source.node_error(index, cause);
        let json = &source.root.nodes[index];
        let added = self.nodes.len();

        let name = name_of(&source.root, index).map_err(fail)?;
        let own_hint = self.hints.of(&name, json, added == 0);
        if own_hint == Some(Hint::LeftOut) {
            return Ok(None);
        }
        let (named_by, hint) = match parent {
            Some(parent) if own_hint.is_none() && self.holds_mesh_of(json, parent) => {
                (parent, self.origins[parent].hint)
            }
            _ => (added, own_hint),
        };

        let transform = pose::local_transform(json);
        let instances = gpu_instances(source, json).map_err(fail)?;
        if !transform.is_finite() || !instances.iter().all(Affine3A::is_finite) {
            return Err(source.node_error(index, "its transform is not a number"));
        }
        // Visibility takes away no collision that the author asked for. Any other mesh collides
        // only because it is seen, and a hidden variant must not become an invisible wall.
        let own_tags = extras::tags_in(&json.extras);
        let above = parent.map(|parent| self.origins[parent]);
        let is_invisible = extension(json, NODE_VISIBILITY)["visible"] == false
            || above.is_some_and(|above| above.is_invisible);
        let is_in_collider = hint == Some(Hint::Hull)
            || own_tags.get(Tag::CollisionOnly) == Some(true)
            || above.is_some_and(|above| above.is_in_collider);
        let counted_name = self.nodes.get(named_by).map_or(&name, |node| &node.name);
        let is_meant_to_collide =
            is_in_collider || hint == Some(Hint::CollisionOnly) || asks_for_collision(counted_name);
        let keeps_mesh = hint != Some(Hint::NoMesh) && (!is_invisible || is_meant_to_collide);
        if keeps_mesh && let Some(mesh) = json.mesh {
            self.count_triangles(mesh.value(), instances.len().max(1))?;
        }
        self.check_limits(index, instances.len())?;

        let mut tags = match parent {
            Some(_) => TagSwitches::default(),
            None => self.scene_tags,
        };
        if is_invisible || hint == Some(Hint::Hull) {
            tags.set(Tag::CollisionOnly, true);
        }
        // Custom properties overrule names.
        let is_unseen =
            hint == Some(Hint::CollisionOnly) && own_tags.get(Tag::CollisionOnly).is_none();
        let origin = Origin {
            index,
            shows_mesh: keeps_mesh && instances.is_empty(),
            is_instance: false,
            named_by,
            hint,
            is_invisible,
            is_in_collider,
        };
        self.origins.push(origin);
        self.nodes.push(Node {
            name: name.clone(),
            parent,
            transform,
            tags: tags.then(own_tags),
            is_unseen,
            is_start: own_hint == Some(Hint::Start),
            is_never_room: has_property(json, NEVER_ROOM),
            extras: extras::foreign(&json.extras),
            ..Node::default()
        });

        // Instances become children, which show the mesh in the node's place.
        for (number, transform) in instances.into_iter().enumerate() {
            self.origins.push(Origin {
                shows_mesh: keeps_mesh,
                is_instance: true,
                hint: None,
                ..origin
            });
            self.nodes.push(Node {
                name: format!("{name}.{number:03}"),
                parent: Some(added),
                transform,
                is_unseen,
                ..Node::default()
            });
        }
        Ok(Some(added))
    }

    /// An optimiser such as gltfpack moves a node's mesh into a child with no name.
    fn holds_mesh_of(&self, child: &json::Node, parent: usize) -> bool {
        let parent = &self.source.root.nodes[self.origins[parent].index];
        child.name.is_none() && child.mesh.is_some() && parent.mesh.is_none()
    }

    /// Counts the triangles of some copies of one of the file's meshes.
    fn count_triangles(&mut self, mesh: usize, copies: usize) -> Result<(), FileError> {
        let source = self.source;
        let each = match self.mesh_triangles[mesh] {
            Some(known) => known,
            None => mesh::count_triangles(source, &source.root.meshes[mesh])
                .map_err(|cause| source.mesh_error(mesh, cause))?,
        };
        self.mesh_triangles[mesh] = Some(each);
        self.triangles = self.triangles.saturating_add(each.saturating_mul(copies));
        Ok(())
    }

    /// Refuses one of the file's nodes if adding it and its instances would pass a limit.
    fn check_limits(&self, node: usize, instances: usize) -> Result<(), FileError> {
        let limit = if self.triangles > TRIANGLES {
            format!("{TRIANGLES} triangles, counting each instance")
        } else if self.nodes.len() + instances >= NODES {
            format!("{NODES} nodes")
        } else {
            return Ok(());
        };
        let cause = format!("with it the file passes the limit of {limit}");
        Err(self.source.node_error(node, cause))
    }
}

/// The scene that the file names, or else its first.
pub(super) fn chosen_scene(root: &json::Root) -> Result<Option<&json::Scene>, String> {
    match root.scene {
        Some(scene) if !root.scenes.is_empty() => item(&root.scenes, scene, "scene").map(Some),
        _ => Ok(root.scenes.first()),
    }
}

/// A node's own name, or else its mesh's, or else its number. Refuses a mesh that doesn't exist.
fn name_of(root: &json::Root, index: usize) -> Result<String, String> {
    let node = &root.nodes[index];
    let mesh_name = match node.mesh {
        Some(mesh) => item(&root.meshes, mesh, "mesh")?.name.as_ref(),
        None => None,
    };
    match node.name.as_ref().or(mesh_name) {
        Some(name) => Ok(name.clone()),
        None => Ok(format!("Node {index}")),
    }
}

/// Null if the node lacks it.
fn extension<'a>(node: &'a json::Node, name: &str) -> &'a Value {
    let extensions = node.extensions.as_ref();
    extensions
        .and_then(|all| all.others.get(name))
        .unwrap_or(&Value::Null)
}

/// The transform of each GPU instance of a node, relative to it.
fn gpu_instances(source: &Source, node: &json::Node) -> Result<Vec<Affine3A>, String> {
    let attributes = &extension(node, GPU_INSTANCING)["attributes"];
    let translations = instance_attribute(source, &attributes["TRANSLATION"])?;
    let rotations = instance_attribute(source, &attributes["ROTATION"])?;
    let scales = instance_attribute(source, &attributes["SCALE"])?;
    let count = translations.len().max(rotations.len()).max(scales.len());
    let mut instances = Vec::new();
    // That many are refused anyway, so more need not be made.
    for at in 0..count.min(NODES) {
        let translation = translations.get(at).copied();
        let rotation = rotations.get(at).copied();
        let scale = scales.get(at).copied();
        instances.push(pose::compose(translation, rotation, scale));
    }
    Ok(instances)
}

/// Empty if `accessor` is not an index.
fn instance_attribute<const N: usize>(
    source: &Source,
    accessor: &Value,
) -> Result<Vec<[f32; N]>, String> {
    let Some(index) = accessor.as_u64() else {
        return Ok(Vec::new());
    };
    let index = u32::try_from(index).unwrap_or(u32::MAX);
    source.floats(Index::new(index), None)
}
