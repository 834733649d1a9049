//! A level as plain data with stable ids. Entities and the collision world are views of it.

mod block;
mod file;
mod gltf;
mod imports;
mod model;
mod save;
mod shuttle;
mod tags;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use glam::{Affine3A, Vec3};
pub use model::{Alpha, EncodedImage, Material, Mesh, Model, Node, Primitive, Texture, Wrap};
pub use shuttle::Shuttle;
pub use tags::{Tag, TagSwitches, Tags};

use crate::file::FileError;
use crate::math::yaw_of;

/// No geometry lies farther from the origin than this, in metres. Beyond it, `f32` is coarser than 4 mm.
pub const MAX_COORDINATE: f32 = 50_000.0;

/// Everything that a designer has placed. Cloning is cheap, since geometry is shared.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Level {
    /// The objects, by an id that never changes.
    pub objects: BTreeMap<ObjectId, Object>,
    /// Whether only walls tagged [`Tag::WallRunnable`] can be run on.
    pub wall_run_opt_in: bool,
}

/// The lasting name of an [`Object`] in its level.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(u32);

/// A model placed in a level: an import, a block or a marker.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Object {
    /// What the designer calls it.
    pub name: String,
    /// Its place in the world.
    pub transform: Affine3A,
    /// Tags for all of it. They overrule the model's own.
    pub tags: TagSwitches,
    /// Its geometry.
    pub model: Arc<Model>,
    /// The designer's changes to single nodes of the model, by index.
    pub overrides: BTreeMap<usize, NodeOverride>,
    /// How it moves in play, if it is a moving platform. Those collide and carry, but have no classes.
    pub shuttle: Option<Shuttle>,
    pub(crate) source: Source,
}

/// What a level file says in order to make an object again.
#[derive(Debug, Clone)]
#[expect(private_interfaces, reason = "other modules carry a source along, and never look inside")]
pub(crate) enum Source {
    Code,
    Start,
    Block {
        shape: block::Shape,
        size: Vec3,
        color: [u8; 3],
    },
    Import {
        path: std::path::PathBuf,
        /// Changes to nodes that the file doesn't have at present.
        unmatched: Vec<imports::NamedOverride>,
    },
}

/// A designer's change to one node of an import, which itself stays as it is.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct NodeOverride {
    /// Replaces the node's place relative to its parent.
    pub transform: Option<Affine3A>,
    /// Tags for the node and its children. They overrule the model's own.
    pub tags: TagSwitches,
}

/// One node of one object.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId {
    /// The object.
    pub object: ObjectId,
    /// The node's index in the object's model.
    pub node: usize,
}

/// A node where it ends up in the world, with everything inherited.
#[derive(Debug, Clone)]
pub struct PlacedNode<'a> {
    /// Which node this is.
    pub id: NodeId,
    /// The node as its model has it.
    pub node: &'a Node,
    /// From the node's space to the world.
    pub transform: Affine3A,
    file_tags: TagSwitches,
    designer_tags: TagSwitches,
}

impl PlacedNode<'_> {
    /// The tags that hold for the whole node, before its materials have their say.
    pub fn tags(&self) -> Tags {
        let own = self.node.mesh.as_ref().map(|mesh| mesh.tags).unwrap_or_default();
        self.file_tags.then(own).then(self.designer_tags).tags()
    }

    /// The tags of each primitive of the node's mesh.
    pub fn primitive_tags(&self) -> impl Iterator<Item = Tags> {
        self.node.mesh.iter().flat_map(move |mesh| {
            let mut inherited = self.file_tags.then(mesh.tags);
            if self.node.passable {
                inherited.set(Tag::NoCollision, true);
            }
            mesh.primitives.iter().map(move |part| inherited.then(part.material.tags).then(self.designer_tags).tags())
        })
    }
}

/// Where a character stands and which way it faces.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Start {
    /// The feet, in metres.
    pub position: Vec3,
    /// In degrees: 0 faces −Z and 90 faces −X.
    pub yaw: f32,
}

/// A level fresh from a file.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Loaded {
    /// The level.
    pub level: Level,
    /// What was wrong with the file but did not stop it from opening.
    pub warnings: Vec<FileError>,
}

impl Object {
    /// Places a model at the origin.
    pub fn new(name: impl Into<String>, model: Arc<Model>) -> Self {
        let (transform, tags, overrides) = Default::default();
        Self { name: name.into(), transform, tags, model, overrides, shuttle: None, source: Source::Code }
    }

    /// The place of a node relative to its parent, as the designer left it.
    pub fn node_transform(&self, node: usize) -> Option<Affine3A> {
        let moved = self.overrides.get(&node).and_then(|change| change.transform);
        moved.or_else(|| Some(self.model.nodes.get(node)?.transform))
    }
}

impl Level {
    /// Opens a `.glb`, a `.gltf` or a `.level.toml`, with all its lengths multiplied by `scale`.
    pub fn open(path: impl AsRef<Path>, scale: f32) -> Result<Loaded, FileError> {
        let path = path.as_ref();
        let name = path.display().to_string();
        let mut warnings = Vec::new();
        let mut level = if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
            Self::read(&name, &crate::file::read_text(path)?, &mut warnings)?
        } else {
            let model = gltf::import(path, &mut warnings)?;
            let mut level = Self::default();
            let source = Source::Import {
                path: std::path::absolute(path).unwrap_or_else(|_| path.into()),
                unmatched: Vec::new(),
            };
            level.add(Object {
                source,
                ..Object::new(path.file_stem().unwrap_or_default().to_string_lossy(), Arc::new(model))
            });
            level
        };
        level.scale(scale);
        level.check_extent().map_err(|(node, cause)| FileError::new(name, cause).at(format_args!("node {node:?}")))?;
        Ok(Loaded { level, warnings })
    }

    /// Multiplies every length in the level by `factor`.
    pub fn scale(&mut self, factor: f32) {
        for object in self.objects.values_mut() {
            object.transform = Affine3A::from_scale(Vec3::splat(factor)) * object.transform;
            object.shuttle.iter_mut().for_each(|shuttle| shuttle.by *= factor);
        }
    }

    /// Adds an object and returns its id.
    pub fn add(&mut self, object: Object) -> ObjectId {
        let id = ObjectId(self.objects.last_key_value().map_or(0, |(last, _)| last.0 + 1));
        self.objects.insert(id, object);
        id
    }

    /// Every node of every object, placed in the world, in the order of their ids.
    pub fn placed_nodes(&self) -> Vec<PlacedNode<'_>> {
        self.objects.keys().flat_map(|&id| self.placed_nodes_of(id)).collect()
    }

    /// The nodes of one object, placed in the world, in the order of its model.
    pub fn placed_nodes_of(&self, id: ObjectId) -> Vec<PlacedNode<'_>> {
        let Some(object) = self.objects.get(&id) else {
            return Vec::new();
        };
        let mut placed: Vec<PlacedNode> = Vec::with_capacity(object.model.nodes.len());
        for (index, node) in object.model.nodes.iter().enumerate() {
            let (transform, file_tags, designer_tags) = match node.parent.and_then(|parent| placed.get(parent)) {
                Some(parent) => (parent.transform, parent.file_tags, parent.designer_tags),
                None => (object.transform, TagSwitches::default(), object.tags),
            };
            let change = object.overrides.get(&index).cloned().unwrap_or_default();
            placed.push(PlacedNode {
                id: NodeId { object: id, node: index },
                node,
                transform: transform * change.transform.unwrap_or(node.transform),
                file_tags: file_tags.then(node.tags),
                designer_tags: designer_tags.then(change.tags),
            });
        }
        placed
    }

    /// The start that the level names, if any.
    pub fn start(&self) -> Option<Start> {
        let marker = self.placed_nodes().into_iter().find(|placed| placed.node.is_start)?.transform;
        Some(Start { position: marker.translation.into(), yaw: yaw_of(marker.transform_vector3(Vec3::NEG_Z)) })
    }

    /// Finds a node that lies out of bounds, and returns its name with the cause.
    fn check_extent(&self) -> Result<(), (String, String)> {
        for placed in self.placed_nodes() {
            let vertices = placed.node.mesh.iter().flat_map(|mesh| &mesh.primitives).flat_map(|part| &part.positions);
            let mut points = vertices.chain(placed.node.is_start.then_some(&Vec3::ZERO));
            let inside =
                |point: &Vec3| placed.transform.transform_point3(*point).abs().cmple(Vec3::splat(MAX_COORDINATE));
            if !points.all(|point| inside(point).all()) {
                let cause = format!(
                    "it reaches more than {} km from the origin; if the file is not in metres, give a scale",
                    MAX_COORDINATE / 1000.0
                );
                return Err((placed.node.name.clone(), cause));
            }
        }
        Ok(())
    }
}

#[cfg(feature = "plugin")]
impl NodeId {
    /// Stands for geometry that belongs to no level.
    pub(crate) const NONE: Self = Self { object: ObjectId(u32::MAX), node: 0 };
}
