//! The node tree of the file's scene. It is walked and counted first, so that a file past the limits costs no memory.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use gltf::json::{self, Index};

use super::hints::{Hint, Hints};
use super::{Source, extras, hulls, item, material, mesh, notes, pose};
use crate::file::FileError;
use crate::level::limits::{NODES, TRIANGLES};
use crate::level::{Mesh, Model, Node, Tag, TagSwitches};

/// Which of the file's nodes a node of the model comes from.
#[derive(Clone, Copy)]
struct Origin {
    index: usize,
    shows_mesh: bool,
    is_instance: bool,
    /// The node of the model whose name speaks for it. That is itself, unless it only holds its parent's mesh.
    owner: usize,
    /// What that name says.
    hint: Option<Hint>,
}

/// Lists the nodes without their meshes, depth first.
struct Walk<'a> {
    source: &'a Source<'a>,
    hints: Hints,
    scene_tags: TagSwitches,
    nodes: Vec<Node>,
    origins: Vec<Origin>,
    /// So far, counting each instance.
    triangles: usize,
    /// For each of the file's meshes, once it has been counted.
    mesh_triangles: Vec<Option<usize>>,
}

pub(super) fn read(source: &Source, warnings: &mut Vec<FileError>) -> Result<Model, FileError> {
    let root = &source.root;
    let world = pose::world_transforms(source)?;
    let Walk {
        mut nodes, origins, ..
    } = Walk::through(source)?;
    let materials = material::read_all(source, warnings);
    let mut meshes: Vec<Option<Arc<Mesh>>> = vec![None; root.meshes.len()];
    let mut is_checked = vec![false; root.meshes.len()];
    for (node, origin) in nodes.iter_mut().zip(&origins) {
        let json = &root.nodes[origin.index];
        let Some(index) = json.mesh.filter(|_| origin.shows_mesh) else {
            continue;
        };
        let index = index.value();
        let fail = |cause| source.error("mesh", index, root.meshes[index].name.as_deref(), cause);
        if !std::mem::replace(&mut is_checked[index], true) {
            let flaws = mesh::flaws(source, &root.meshes[index]);
            warnings.extend(flaws.into_iter().map(fail));
        }
        let joints = pose::joints(source, origin.index, &world).map_err(fail)?;
        let weights = json.weights.as_deref();
        let read = || {
            mesh::read(source, &root.meshes[index], &materials, &joints, weights)
                .map(Arc::new)
                .map_err(fail)
        };
        let has_own_pose = !joints.is_empty() || weights.is_some();
        let mesh = match &mut meshes[index] {
            _ if has_own_pose => read()?,
            Some(known) => known.clone(),
            unknown => unknown.insert(read()?).clone(),
        };
        node.mesh = Some(mesh).filter(|mesh| !mesh.primitives.is_empty());
    }
    mark_passable(&mut nodes, &origins, &world);
    let images = root
        .images
        .iter()
        .filter_map(|image| source.home.file_named(image.uri.as_ref()?));
    let noted = origins
        .iter()
        .enumerate()
        .filter(|(_, origin)| !origin.is_instance);
    Ok(Model {
        nodes,
        files: source.buffer_files.iter().cloned().chain(images).collect(),
        notes: notes::read(
            root.scenes.iter().map(|it| &it.extras),
            noted.map(|(at, it)| (at, &root.nodes[it.index].extras)),
        ),
        ..Model::default()
    })
}

/// Marks the meshes that a hull stands in for, and a stand-in figure on a start, which would trap the character.
fn mark_passable(nodes: &mut [Node], origins: &[Origin], world: &[Affine3A]) {
    let places: Vec<Vec3> = origins
        .iter()
        .map(|origin| world[origin.index].translation.into())
        .collect();
    let is_hull = |node: &usize| origins[*node].hint == Some(Hint::Hull);
    let mut is_replaced = vec![false; nodes.len()];
    if (0..nodes.len()).any(|node| is_hull(&node)) {
        let with_meshes = (0..nodes.len()).filter(|node| nodes[*node].mesh.is_some());
        let mut shown: Vec<usize> = with_meshes.map(|node| origins[node].owner).collect();
        shown.sort_unstable();
        shown.dedup();
        let meshes = hulls::Meshes::new(nodes, &places, shown.into_iter());
        let hulls = (0..nodes.len()).filter(is_hull);
        for replaced in hulls.filter_map(|hull| meshes.replaced_by(hull)) {
            is_replaced[replaced] = true;
        }
    }
    let mut is_on_a_start = vec![false; nodes.len()];
    for (index, node) in nodes.iter_mut().enumerate() {
        is_on_a_start[index] =
            node.is_start || node.parent.is_some_and(|parent| is_on_a_start[parent]);
        node.passable = is_on_a_start[index] || is_replaced[origins[index].owner];
    }
}

impl<'a> Walk<'a> {
    fn through(source: &'a Source<'a>) -> Result<Self, FileError> {
        let root = &source.root;
        let in_file = |cause: String| FileError::new(source.home.path.display(), cause);
        let scene = chosen_scene(root).map_err(in_file)?;
        let mut walk = Self {
            source,
            hints: Hints::new(&root.nodes, source.is_ours()),
            scene_tags: scene
                .map_or_else(TagSwitches::default, |scene| extras::tags_in(&scene.extras)),
            nodes: Vec::new(),
            origins: Vec::new(),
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
        let mut pending: Vec<_> = tops.into_iter().rev().map(|top| (top, None)).collect();
        while let Some((index, parent)) = pending.pop() {
            let json = item(&root.nodes, index, "node").map_err(in_file)?;
            if std::mem::replace(&mut is_seen[index.value()], true) {
                return Err(walk.error(index.value(), "it is its own ancestor, or has two parents"));
            }
            if let Some(own) = walk.add(index.value(), parent)? {
                let children = json.children.iter().flatten().rev();
                pending.extend(children.map(|child| (*child, Some(own))));
            }
        }
        Ok(walk)
    }

    fn error(&self, index: usize, cause: impl std::fmt::Display) -> FileError {
        let name = self.source.root.nodes[index].name.as_deref();
        self.source.error("node", index, name, cause)
    }

    /// Adds one of the file's nodes with its GPU instances, and gives its index in the model unless it is left out.
    fn add(&mut self, index: usize, parent: Option<usize>) -> Result<Option<usize>, FileError> {
        let root = &self.source.root;
        let json = &root.nodes[index];
        let mesh = json.mesh.map(|mesh| item(&root.meshes, mesh, "mesh"));
        let mesh = mesh.transpose().map_err(|cause| self.error(index, cause))?;
        let name = json.name.clone().or_else(|| mesh?.name.clone());
        let name = name.unwrap_or_else(|| format!("Node {index}"));

        // An optimiser such as gltfpack moves a node's mesh into a child with no name.
        let own = self.nodes.len();
        let only_holds_a_mesh = json.name.is_none() && mesh.is_some();
        let holder = parent.filter(|parent| {
            only_holds_a_mesh && root.nodes[self.origins[*parent].index].mesh.is_none()
        });
        let inherited = holder.and_then(|holder| self.origins[holder].hint);
        let own_hint = self.hints.of(&name, json, own == 0);
        if own_hint == Some(Hint::LeftOut) {
            return Ok(None);
        }
        let hint = own_hint.or(inherited);

        let transform = pose::local_transform(json);
        let instances =
            gpu_instances(self.source, json).map_err(|cause| self.error(index, cause))?;
        if !transform.is_finite() || !instances.iter().all(Affine3A::is_finite) {
            return Err(self.error(index, "its transform is not a number"));
        }
        let has_mesh = hint != Some(Hint::NoMesh);
        self.count(index, json.mesh.filter(|_| has_mesh), instances.len())?;

        let mut tags = match parent {
            Some(_) => TagSwitches::default(),
            None => self.scene_tags,
        };
        let is_invisible = extension(json, "KHR_node_visibility")["visible"] == false;
        if is_invisible || hint == Some(Hint::Hull) {
            tags.set(Tag::CollisionOnly, true);
        }
        let properties = extras::tags_in(&json.extras);
        let is_unseen =
            hint == Some(Hint::CollisionOnly) && properties.get(Tag::CollisionOnly).is_none();
        let origin = Origin {
            index,
            shows_mesh: has_mesh && instances.is_empty(),
            is_instance: false,
            owner: holder.filter(|_| own_hint.is_none()).unwrap_or(own),
            hint,
        };
        self.origins.push(origin);
        self.nodes.push(Node {
            name: name.clone(),
            parent,
            transform,
            tags: tags.then(properties),
            is_unseen,
            is_start: own_hint == Some(Hint::Start),
            ..Node::default()
        });
        for (number, transform) in instances.into_iter().enumerate() {
            self.origins.push(Origin {
                shows_mesh: has_mesh,
                is_instance: true,
                hint: None,
                ..origin
            });
            self.nodes.push(Node {
                name: format!("{name}.{number:03}"),
                parent: Some(own),
                transform,
                is_unseen,
                ..Node::default()
            });
        }
        Ok(Some(own))
    }

    /// Counts a node toward the limits.
    fn count(
        &mut self,
        node: usize,
        mesh: Option<Index<json::Mesh>>,
        instances: usize,
    ) -> Result<(), FileError> {
        if let Some(index) = mesh.map(|mesh| mesh.value()) {
            let mesh = &self.source.root.meshes[index];
            let each = match self.mesh_triangles[index] {
                Some(known) => known,
                None => mesh::count_triangles(self.source, mesh).map_err(|cause| {
                    self.source
                        .error("mesh", index, mesh.name.as_deref(), cause)
                })?,
            };
            self.mesh_triangles[index] = Some(each);
            let all = each.saturating_mul(instances.max(1));
            self.triangles = self.triangles.saturating_add(all);
        }
        let passed = if self.triangles > TRIANGLES {
            format!("{TRIANGLES} triangles, counting each instance")
        } else if self.nodes.len() + instances >= NODES {
            format!("{NODES} nodes")
        } else {
            return Ok(());
        };
        Err(self.error(
            node,
            format_args!("with it the file passes the limit of {passed}"),
        ))
    }
}

/// The scene that the file names, or else its first.
fn chosen_scene(root: &json::Root) -> Result<Option<&json::Scene>, String> {
    match root.scene {
        Some(scene) if !root.scenes.is_empty() => item(&root.scenes, scene, "scene").map(Some),
        _ => Ok(root.scenes.first()),
    }
}

fn extension<'a>(node: &'a json::Node, name: &str) -> &'a serde_json::Value {
    node.extensions
        .as_ref()
        .and_then(|all| all.others.get(name))
        .unwrap_or(&serde_json::Value::Null)
}

fn gpu_instances(source: &Source, node: &json::Node) -> Result<Vec<Affine3A>, String> {
    fn column<const N: usize>(
        source: &Source,
        index: &serde_json::Value,
    ) -> Result<Vec<[f32; N]>, String> {
        let index = index
            .as_u64()
            .map(|index| Index::new(u32::try_from(index).unwrap_or(u32::MAX)));
        index.map_or(Ok(Vec::new()), |index| source.floats(index, None))
    }
    let attributes = &extension(node, "EXT_mesh_gpu_instancing")["attributes"];
    let translations = column(source, &attributes["TRANSLATION"])?;
    let rotations = column(source, &attributes["ROTATION"])?;
    let scales = column(source, &attributes["SCALE"])?;
    let count = translations
        .len()
        .max(rotations.len())
        .max(scales.len())
        .min(NODES);
    Ok((0..count)
        .map(|at| {
            pose::compose(
                translations.get(at).copied(),
                rotations.get(at).copied(),
                scales.get(at).copied(),
            )
        })
        .collect())
}
