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
        is_root
            .get_mut(child.value())
            .into_iter()
            .for_each(|is_root| *is_root = false);
    }
    (0..nodes.len()).filter(|index| is_root[*index]).collect()
}

/// Each of the file's nodes in the file's own space. Cycles and too deep a nesting are refused.
pub(super) fn world_transforms(source: &Source) -> Result<Vec<Affine3A>, FileError> {
    let nodes = &source.root.nodes;
    let fail = |index: usize, cause: &str| {
        source.error("node", index, nodes[index].name.as_deref(), cause)
    };
    let mut placed = vec![None; nodes.len()];
    let mut pending: Vec<_> = roots(nodes)
        .into_iter()
        .map(|index| (index, Affine3A::IDENTITY, 1))
        .collect();
    while let Some((index, parent, depth)) = pending.pop() {
        if depth > NESTING {
            return Err(fail(
                index,
                &format!("it is nested deeper than the limit of {NESTING}"),
            ));
        }
        if let Some(slot @ None) = placed.get_mut(index) {
            let own = *slot.insert(parent * local_transform(&nodes[index]));
            let children = nodes[index]
                .children
                .iter()
                .flatten()
                .filter(|child| child.value() < nodes.len());
            pending.extend(children.map(|child| (child.value(), own, depth + 1)));
        }
    }
    let reached = |(index, own): (usize, Option<Affine3A>)| {
        own.ok_or_else(|| fail(index, "it is in a cycle: a node is its own ancestor"))
    };
    placed.into_iter().enumerate().map(reached).collect()
}

/// What each joint of a node's skin does to a vertex, in the node's own space. A node with no skin has none.
pub(super) fn joints(
    source: &Source,
    node: usize,
    world: &[Affine3A],
) -> Result<Vec<Mat4>, String> {
    let (skin, to_own) = (source.root.nodes[node].skin, world[node].inverse());
    let Some(skin) = skin
        .and_then(|skin| source.root.skins.get(skin.value()))
        .filter(|_| to_own.is_finite())
    else {
        return Ok(Vec::new());
    };
    let unbinds: Vec<[f32; 16]> = skin
        .inverse_bind_matrices
        .map_or(Ok(Vec::new()), |all| source.floats(all, None))?;
    let joint = |(index, joint): (usize, &json::Index<json::Node>)| {
        item(&source.root.nodes, *joint, "node")?;
        Ok(Mat4::from(to_own * world[joint.value()])
            * unbinds
                .get(index)
                .map_or(Mat4::IDENTITY, Mat4::from_cols_array))
    };
    skin.joints.iter().enumerate().map(joint).collect()
}

/// Moves each vertex by the joints that it names, in the shares that its weights give.
pub(super) fn skin(
    part: &mut Primitive,
    joints: &[Mat4],
    named: &[[f32; 4]],
    weights: &[[f32; 4]],
) {
    for (vertex, (named, weights)) in named.iter().zip(weights).enumerate() {
        let pulls = || {
            named
                .iter()
                .zip(weights)
                .filter_map(|(joint, weight)| Some((joints.get(*joint as usize)?, *weight)))
        };
        let total: f32 = pulls().map(|(_, weight)| weight).sum();
        if total > 0.0 {
            let blend: Mat4 = pulls()
                .map(|(joint, weight)| *joint * (weight / total))
                .sum();
            part.positions[vertex] =
                blend.transform_vector3(part.positions[vertex]) + blend.w_axis.truncate();
            part.normals
                .get_mut(vertex)
                .into_iter()
                .for_each(|it| *it = blend.transform_vector3(*it).normalize_or(*it));
        }
    }
}
