//! The model of a file's scene.

use std::path::PathBuf;
use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::hints::Hint;
use super::material::{self, MaterialWithUvs};
use super::mesh::{self, Pose};
use super::walk::{Origin, Walk};
use super::{Source, extensions, hulls, notes, pose};
use crate::file::FileError;
use crate::level::{Mesh, Model, Node};

pub(super) fn read(source: &Source, warnings: &mut Vec<FileError>) -> Result<Model, FileError> {
    let root = &source.root;
    let world = pose::world_transforms(source)?;
    // The nodes are listed and counted first, so that a file past the limits costs no memory.
    let Walk {
        mut nodes, origins, ..
    } = Walk::through(source)?;

    extensions::warn_of_unread(source, warnings);
    let mut meshes = MeshReader {
        source,
        world: &world,
        materials: material::read_all(source, warnings),
        shared: vec![None; root.meshes.len()],
        is_checked: vec![false; root.meshes.len()],
    };
    for (node, origin) in nodes.iter_mut().zip(&origins) {
        if origin.shows_mesh {
            let mesh = meshes.of_node(origin.index, warnings)?;
            node.mesh = mesh.filter(|mesh| !mesh.primitives.is_empty());
        }
    }
    mark_passable(&mut nodes, &origins, &world);

    let scene_extras = root.scenes.iter().map(|scene| &scene.extras);
    let node_extras = origins
        .iter()
        .enumerate()
        .filter(|(_, origin)| !origin.is_instance)
        .map(|(node, origin)| (node, &root.nodes[origin.index].extras));
    let scene = super::walk::chosen_scene(root).ok().flatten();
    let mut model = Model {
        nodes,
        files: companion_files(source),
        extras: scene.and_then(|scene| super::extras::foreign(&scene.extras)),
        ..Model::default()
    };
    model.notes = notes::read(&model, scene_extras, node_extras);
    warnings.extend(model.note_warnings(&source.location.path.to_string_lossy(), true));
    Ok(model)
}

/// The files of its buffers and images.
fn companion_files(source: &Source) -> Vec<PathBuf> {
    let uris = source
        .root
        .images
        .iter()
        .filter_map(|image| image.uri.as_ref());
    let mut files = source.buffer_files.clone();
    files.extend(uris.filter_map(|uri| source.location.file_named(uri)));
    files
}

/// Reads each of the file's meshes once, and again for each node that poses it in a way of its own.
struct MeshReader<'a> {
    source: &'a Source<'a>,
    /// The transform of each of the file's nodes.
    world: &'a [Affine3A],
    materials: Vec<MaterialWithUvs>,
    shared: Vec<Option<Arc<Mesh>>>,
    /// Whether each mesh has had its warnings.
    is_checked: Vec<bool>,
}

impl MeshReader<'_> {
    /// The mesh of one of the file's nodes, if it has one.
    fn of_node(
        &mut self,
        node: usize,
        warnings: &mut Vec<FileError>,
    ) -> Result<Option<Arc<Mesh>>, FileError> {
        let source = self.source;
        let Some(index) = source.root.nodes[node].mesh.map(|mesh| mesh.value()) else {
            return Ok(None);
        };
        let json = &source.root.meshes[index];
        let fail = |cause| source.mesh_error(index, cause);
        if !self.is_checked[index] {
            self.is_checked[index] = true;
            warnings.extend(mesh::flaws(source, json).into_iter().map(fail));
        }

        let joints = pose::joints(source, node, self.world).map_err(fail)?;
        let own_weights = source.root.nodes[node].weights.as_deref();
        let is_shared = joints.is_empty() && own_weights.is_none();
        if is_shared && let Some(mesh) = &self.shared[index] {
            return Ok(Some(mesh.clone()));
        }
        let pose = Pose {
            joints: &joints,
            morph_weights: own_weights.or(json.weights.as_deref()).unwrap_or_default(),
        };
        let mesh = Arc::new(mesh::read(source, json, &self.materials, &pose).map_err(fail)?);
        if is_shared {
            self.shared[index] = Some(mesh.clone());
        }
        Ok(Some(mesh))
    }
}

/// Marks the meshes that a hull stands in for, and a stand-in figure on a start, which would trap
/// the character.
fn mark_passable(nodes: &mut [Node], origins: &[Origin], world: &[Affine3A]) {
    let is_replaced = replaced_by_hulls(nodes, origins, world);
    let mut is_on_a_start = vec![false; nodes.len()];
    for (index, node) in nodes.iter_mut().enumerate() {
        is_on_a_start[index] =
            node.is_start || node.parent.is_some_and(|parent| is_on_a_start[parent]);
        node.passable = is_on_a_start[index] || is_replaced[origins[index].named_by];
    }
}

/// For each node, whether a hull collides in its place.
fn replaced_by_hulls(nodes: &[Node], origins: &[Origin], world: &[Affine3A]) -> Vec<bool> {
    let mut is_replaced = vec![false; nodes.len()];
    let hulls: Vec<usize> = (0..nodes.len())
        .filter(|node| origins[*node].hint == Some(Hint::Hull))
        .collect();
    if hulls.is_empty() {
        return is_replaced;
    }
    let places: Vec<Vec3> = origins
        .iter()
        .map(|origin| world[origin.index].translation.into())
        .collect();
    let with_meshes = (0..nodes.len()).filter(|node| nodes[*node].mesh.is_some());
    let mut shown: Vec<usize> = with_meshes.map(|node| origins[node].named_by).collect();
    shown.sort_unstable();
    shown.dedup();
    let meshes = hulls::Meshes::new(nodes, &places, shown.into_iter());
    for hull in hulls {
        if let Some(replaced) = meshes.replaced_by(hull) {
            is_replaced[replaced] = true;
        }
    }
    is_replaced
}
