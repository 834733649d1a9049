//! The rest pose: where every node is, and skinned meshes as their joints hold them.

use glam::{Affine3A, Mat4, Quat, Vec3};
use gltf::json;

use super::{Source, item};
use crate::file::FileError;
use crate::level::Primitive;
use crate::level::limits::NESTING;

pub(super) fn local_transform(node: &json::Node) -> Affine3A {
    match node.matrix {
        Some(matrix) => Affine3A::from_mat4(Mat4::from_cols_array(&matrix)),
        None => compose(
            node.translation,
            node.rotation.map(|rotation| rotation.0),
            node.scale,
        ),
    }
}

pub(super) fn compose(
    translation: Option<[f32; 3]>,
    rotation: Option<[f32; 4]>,
    scale: Option<[f32; 3]>,
) -> Affine3A {
    Affine3A::from_scale_rotation_translation(
        scale.map_or(Vec3::ONE, Vec3::from),
        rotation.and_then(normalized).unwrap_or(Quat::IDENTITY),
        translation.map_or(Vec3::ZERO, Vec3::from),
    )
}

/// glam sums four squares in another order on ARM, and a level must have the same bits everywhere.
fn normalized([x, y, z, w]: [f32; 4]) -> Option<Quat> {
    let factor = ((x * x + z * z) + (y * y + w * w)).sqrt().recip();
    let is_usable = factor.is_finite() && factor > 0.0;
    is_usable.then(|| Quat::from_array([x, y, z, w].map(|part| part * factor)))
}

/// The nodes that are no other node's child.
pub(super) fn roots(nodes: &[json::Node]) -> Vec<usize> {
    let mut is_root = vec![true; nodes.len()];
    for child in nodes.iter().flat_map(|node| node.children.iter().flatten()) {
        if let Some(is_root) = is_root.get_mut(child.value()) {
            *is_root = false;
        }
    }
    (0..nodes.len()).filter(|index| is_root[*index]).collect()
}

/// A node that [`world_transforms`] has yet to place.
struct Pending {
    index: usize,
    parent_transform: Affine3A,
    /// 1 for a root.
    depth: usize,
}

/// Each of the file's nodes in the file's own space. Cycles and too deep a nesting are refused.
pub(super) fn world_transforms(source: &Source) -> Result<Vec<Affine3A>, FileError> {
    let nodes = &source.root.nodes;
    let mut placed = vec![None; nodes.len()];
    let mut stack = Vec::new();
    for index in roots(nodes) {
        stack.push(Pending {
            index,
            parent_transform: Affine3A::IDENTITY,
            depth: 1,
        });
    }
    while let Some(Pending {
        index,
        parent_transform,
        depth,
    }) = stack.pop()
    {
        if depth > NESTING {
            let cause = format!("it is nested deeper than the limit of {NESTING}");
            return Err(source.node_error(index, cause));
        }
        // A second parent, or a child that doesn't exist, is refused later if the scene has it.
        if placed[index].is_some() {
            continue;
        }
        let transform = parent_transform * local_transform(&nodes[index]);
        placed[index] = Some(transform);
        for child in nodes[index].children.iter().flatten() {
            if child.value() < nodes.len() {
                stack.push(Pending {
                    index: child.value(),
                    parent_transform: transform,
                    depth: depth + 1,
                });
            }
        }
    }
    // Only a cycle keeps a node from being reached from a root.
    if let Some(index) = placed.iter().position(Option::is_none) {
        return Err(source.node_error(index, "it is in a cycle: a node is its own ancestor"));
    }
    Ok(placed.into_iter().flatten().collect())
}

/// What each joint of a node's skin does to a vertex, in the node's own space. A node with no skin
/// has none.
pub(super) fn joints(
    source: &Source,
    node: usize,
    world: &[Affine3A],
) -> Result<Vec<Mat4>, String> {
    let root = &source.root;
    let Some(skin) = root.nodes[node]
        .skin
        .and_then(|skin| root.skins.get(skin.value()))
    else {
        return Ok(Vec::new());
    };
    let world_to_node = world[node].inverse();
    if !world_to_node.is_finite() {
        return Ok(Vec::new());
    }
    let inverse_binds: Vec<[f32; 16]> = match skin.inverse_bind_matrices {
        Some(accessor) => source.floats(accessor, None)?,
        None => Vec::new(),
    };
    let mut matrices = Vec::new();
    for (index, joint) in skin.joints.iter().enumerate() {
        item(&root.nodes, *joint, "node")?;
        let joint_to_node = Mat4::from(world_to_node * world[joint.value()]);
        let inverse_bind = inverse_binds
            .get(index)
            .map_or(Mat4::IDENTITY, Mat4::from_cols_array);
        matrices.push(joint_to_node * inverse_bind);
    }
    Ok(matrices)
}

/// Linear blend skinning: moves each vertex by its four joints, in the shares that its weights
/// give.
pub(super) fn skin(
    part: &mut Primitive,
    joints: &[Mat4],
    joint_indices: &[[f32; 4]],
    weights: &[[f32; 4]],
) {
    for (vertex, (indices, weights)) in joint_indices.iter().zip(weights).enumerate() {
        let influences = indices
            .iter()
            .zip(weights)
            .filter_map(|(index, weight)| Some((*joints.get(*index as usize)?, *weight)));
        let total: f32 = influences.clone().map(|(_, weight)| weight).sum();
        if total > 0.0 {
            let blend: Mat4 = influences
                .map(|(joint, weight)| joint * (weight / total))
                .sum();
            let position = &mut part.positions[vertex];
            *position = blend.transform_vector3(*position) + blend.w_axis.truncate();
            if let Some(normal) = part.normals.get_mut(vertex) {
                *normal = blend.transform_vector3(*normal).normalize_or(*normal);
            }
        }
    }
}
