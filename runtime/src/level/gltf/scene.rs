//! The node tree of the file's scene. It is walked and counted first, so that a file past the limits costs no memory.

use std::sync::Arc;

use glam::Affine3A;
use gltf::json::{self, Index};

use super::{Source, conventions, item, material, mesh, notes, pose};
use crate::file::FileError;
use crate::level::limits::{NODES, TRIANGLES};
use crate::level::{Mesh, Model, Node};

pub(super) fn read(source: &Source, warnings: &mut Vec<FileError>) -> Result<Model, FileError> {
    let (root, world) = (&source.root, pose::world_transforms(source)?);
    let (mut nodes, origins) = walk(source)?;
    let materials = material::read_all(source, warnings);
    let mut meshes: Vec<Option<Arc<Mesh>>> = vec![None; root.meshes.len()];
    for (node, origin) in nodes.iter_mut().zip(&origins) {
        let Some(index) = root.nodes[origin.index]
            .mesh
            .filter(|_| origin.shows_mesh)
            .map(|mesh| mesh.value())
        else {
            continue;
        };
        let fail = |cause| source.error("mesh", index, root.meshes[index].name.as_deref(), cause);
        let joints = pose::joints(source, origin.index, &world).map_err(fail)?;
        let read = || {
            mesh::read(source, &root.meshes[index], &materials, &joints)
                .map(Arc::new)
                .map_err(fail)
        };
        let mesh = match &mut meshes[index] {
            _ if !joints.is_empty() => read()?,
            Some(known) => known.clone(),
            unknown => unknown.insert(read()?).clone(),
        };
        node.mesh = Some(mesh).filter(|mesh| !mesh.primitives.is_empty());
    }
    conventions::apply_names(&mut nodes, source.is_ours());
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

/// Which of the file's nodes a node of the model comes from.
struct Origin {
    index: usize,
    shows_mesh: bool,
    is_instance: bool,
}

/// The nodes without their meshes, depth first.
fn walk(source: &Source) -> Result<(Vec<Node>, Vec<Origin>), FileError> {
    let (root, whole) = (&source.root, |cause: String| {
        FileError::new(source.home.path.display(), cause)
    });
    let (mut nodes, mut origins, mut seen) =
        (Vec::new(), Vec::new(), vec![false; root.nodes.len()]);
    let (mut triangles, mut sizes) = (0usize, vec![None; root.meshes.len()]);
    let mut pending: Vec<_> = top_nodes(source)
        .map_err(whole)?
        .into_iter()
        .rev()
        .map(|index| (index, None))
        .collect();
    while let Some((index, parent)) = pending.pop() {
        let (json, index) = (
            item(&root.nodes, index, "node").map_err(whole)?,
            index.value(),
        );
        let fail = |cause: String| source.error("node", index, json.name.as_deref(), cause);
        if std::mem::replace(&mut seen[index], true) {
            return Err(fail("it is its own ancestor, or has two parents".into()));
        }
        let mesh = json
            .mesh
            .map(|mesh| item(&root.meshes, mesh, "mesh").map(|it| (mesh.value(), it)))
            .transpose()
            .map_err(fail)?;
        let name = json
            .name
            .clone()
            .or_else(|| mesh?.1.name.clone())
            .unwrap_or_else(|| format!("Node {index}"));
        if conventions::is_left_out(&name, source.is_ours())
            || extension(json, "KHR_node_visibility")["visible"] == false
        {
            continue;
        }
        let (transform, instances) = (
            pose::local_transform(json),
            gpu_instances(source, json).map_err(fail)?,
        );
        if !instances
            .iter()
            .chain([&transform])
            .all(Affine3A::is_finite)
        {
            return Err(fail("its transform is not a number".into()));
        }
        if let Some((at, mesh)) = mesh {
            let count = || {
                mesh::count_triangles(source, mesh)
                    .map_err(|cause| source.error("mesh", at, mesh.name.as_deref(), cause))
            };
            let each = sizes[at].map_or_else(count, Ok)?;
            (sizes[at], triangles) = (
                Some(each),
                triangles.saturating_add(each.saturating_mul(instances.len().max(1))),
            );
        }
        if triangles > TRIANGLES {
            return Err(fail(format!(
                "with it the file passes the limit of {TRIANGLES} triangles, counting each instance"
            )));
        }
        if nodes.len() + instances.len() >= NODES {
            return Err(fail(format!(
                "with it the file passes the limit of {NODES} nodes"
            )));
        }
        let own = Some(nodes.len());
        nodes.push(Node {
            name: name.clone(),
            parent,
            transform,
            tags: conventions::tags_in(&json.extras),
            ..Node::default()
        });
        origins.push(Origin {
            index,
            shows_mesh: instances.is_empty(),
            is_instance: false,
        });
        for (number, transform) in instances.into_iter().enumerate() {
            nodes.push(Node {
                name: format!("{name}.{number:03}"),
                parent: own,
                transform,
                ..Node::default()
            });
            origins.push(Origin {
                index,
                shows_mesh: true,
                is_instance: true,
            });
        }
        pending.extend(
            json.children
                .iter()
                .flatten()
                .rev()
                .map(|&child| (child, own)),
        );
    }
    Ok((nodes, origins))
}

/// The nodes of the named scene, else of the first, else all that have no parent.
fn top_nodes(source: &Source) -> Result<Vec<Index<json::Node>>, String> {
    let root = &source.root;
    let named = root
        .scene
        .filter(|_| !root.scenes.is_empty())
        .map(|scene| item(&root.scenes, scene, "scene"))
        .transpose()?;
    Ok(match named.or(root.scenes.first()) {
        Some(scene) => scene.nodes.clone(),
        None => pose::roots(&root.nodes)
            .into_iter()
            .map(|index| Index::new(index as u32))
            .collect(),
    })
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
