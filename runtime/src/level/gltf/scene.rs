//! The node tree of the file's scene.

use std::sync::Arc;

use glam::{Affine3A, Mat4, Quat, Vec3};
use gltf::json::{self, Index};

use super::{MAX_TRIANGLES, Source, container, conventions, item, material, mesh};
use crate::file::FileError;
use crate::level::{Mesh, Model, Node};

/// The most nodes that a file may place, counting each GPU instance.
const MAX_NODES: usize = 1_000_000;

pub(super) fn read(source: &Source, warnings: &mut Vec<FileError>) -> Result<Model, FileError> {
    let root = &source.root;
    let whole = |cause: String| FileError::new(source.path.display(), cause);
    let materials = material::read_all(source, warnings);
    let mut meshes: Vec<Option<Arc<Mesh>>> = vec![None; root.meshes.len()];
    let mut nodes: Vec<Node> = Vec::new();
    let mut triangles = 0;
    let mut seen = vec![false; root.nodes.len()];
    // An explicit stack, so that no depth of nesting overflows the real one.
    let mut pending: Vec<_> = top_nodes(source).map_err(whole)?.into_iter().rev().map(|index| (index, None)).collect();
    while let Some((index, parent)) = pending.pop() {
        let json = item(&root.nodes, index, "node").map_err(whole)?;
        let fail = |cause: String| source.error("node", index.value(), json.name.as_deref(), cause);
        if std::mem::replace(&mut seen[index.value()], true) {
            return Err(fail("it is its own ancestor, or has two parents".into()));
        }
        let mesh_json = json.mesh.map(|mesh| item(&root.meshes, mesh, "mesh")).transpose().map_err(fail)?;
        let name = json.name.clone().or_else(|| mesh_json?.name.clone()).unwrap_or_else(|| format!("Node {index}"));
        if conventions::is_left_out(&name) || extension(json, "KHR_node_visibility")["visible"] == false {
            continue;
        }
        let mut mesh = None;
        if let Some((index, mesh_json)) = json.mesh.map(|index| index.value()).zip(mesh_json) {
            if meshes[index].is_none() {
                let read = mesh::read(source, mesh_json, &materials);
                meshes[index] = Some(Arc::new(
                    read.map_err(|cause| source.error("mesh", index, mesh_json.name.as_deref(), cause))?,
                ));
            }
            mesh = meshes[index].clone().filter(|mesh| !mesh.primitives.is_empty());
        }
        let transform = local_transform(json);
        let instances = gpu_instances(source, json).map_err(fail)?;
        if !instances.iter().chain([&transform]).all(Affine3A::is_finite) {
            return Err(fail("its transform is not a number".into()));
        }
        let each: usize = mesh.iter().flat_map(|mesh| &mesh.primitives).map(|part| part.triangles.len()).sum();
        triangles += each * instances.len().max(1);
        if triangles > MAX_TRIANGLES || nodes.len() + instances.len() >= MAX_NODES {
            return Err(fail(format!("the file passes the limit of {MAX_TRIANGLES} triangles or {MAX_NODES} nodes")));
        }
        let own = Some(nodes.len());
        let tags = conventions::tags_in(&json.extras);
        let own_mesh = mesh.clone().filter(|_| instances.is_empty());
        nodes.push(Node { name: name.clone(), parent, transform, mesh: own_mesh, tags, ..Node::default() });
        for (number, transform) in instances.into_iter().enumerate() {
            let name = format!("{name}.{number:03}");
            nodes.push(Node { name, parent: own, transform, mesh: mesh.clone(), ..Node::default() });
        }
        pending.extend(json.children.iter().flatten().rev().map(|&child| (child, own)));
    }
    conventions::apply_names(&mut nodes);
    let uris = root.buffers.iter().map(|buffer| &buffer.uri).chain(root.images.iter().map(|image| &image.uri));
    Ok(Model {
        nodes,
        files: uris.flatten().filter_map(|uri| container::file_named(source.path, uri)).collect(),
        ..Model::default()
    })
}

/// The nodes of the named scene, else of the first, else all that have no parent.
fn top_nodes(source: &Source) -> Result<Vec<Index<json::Node>>, String> {
    let root = &source.root;
    let named = root.scene.map(|scene| item(&root.scenes, scene, "scene")).transpose()?;
    if let Some(scene) = named.or(root.scenes.first()) {
        return Ok(scene.nodes.clone());
    }
    let children: std::collections::HashSet<usize> =
        root.nodes.iter().flat_map(|node| node.children.iter().flatten()).map(Index::value).collect();
    Ok((0..root.nodes.len()).filter(|index| !children.contains(index)).map(|index| Index::new(index as u32)).collect())
}

fn extension<'a>(node: &'a json::Node, name: &str) -> &'a serde_json::Value {
    node.extensions.as_ref().and_then(|all| all.others.get(name)).unwrap_or(&serde_json::Value::Null)
}

fn local_transform(node: &json::Node) -> Affine3A {
    match node.matrix {
        Some(matrix) => Affine3A::from_mat4(Mat4::from_cols_array(&matrix)),
        None => compose(node.translation, node.rotation.map(|rotation| rotation.0), node.scale),
    }
}

fn compose(translation: Option<[f32; 3]>, rotation: Option<[f32; 4]>, scale: Option<[f32; 3]>) -> Affine3A {
    let rotation = rotation.and_then(|parts| glam::Vec4::from(parts).try_normalize());
    Affine3A::from_scale_rotation_translation(
        scale.map_or(Vec3::ONE, Vec3::from),
        rotation.map_or(Quat::IDENTITY, Quat::from_vec4),
        translation.map_or(Vec3::ZERO, Vec3::from),
    )
}

fn gpu_instances(source: &Source, node: &json::Node) -> Result<Vec<Affine3A>, String> {
    fn column<const N: usize>(source: &Source, index: &serde_json::Value) -> Result<Vec<[f32; N]>, String> {
        let index = index.as_u64().map(|index| Index::new(u32::try_from(index).unwrap_or(u32::MAX)));
        index.map_or(Ok(Vec::new()), |index| source.floats(index))
    }
    let attributes = &extension(node, "EXT_mesh_gpu_instancing")["attributes"];
    let translations = column(source, &attributes["TRANSLATION"])?;
    let rotations = column(source, &attributes["ROTATION"])?;
    let scales = column(source, &attributes["SCALE"])?;
    let count = translations.len().max(rotations.len()).max(scales.len()).min(MAX_NODES);
    Ok((0..count)
        .map(|at| compose(translations.get(at).copied(), rotations.get(at).copied(), scales.get(at).copied()))
        .collect())
}
