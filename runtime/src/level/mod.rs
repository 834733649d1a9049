//! A level as plain data with stable ids. Entities and the collision world are views of it.

mod block;
mod files;
mod fingerprint;
mod gltf;
mod imports;
#[doc(hidden)]
pub mod limits;
mod marker;
mod model;
mod motion;
mod object;
mod placed;
pub(crate) mod placement;
mod surface;
mod tags;
mod text;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

pub use block::{Block, Shape};
pub(crate) use files::Files;
use glam::{Affine3A, Vec3};
#[doc(hidden)]
pub use gltf::REVIEW_NAME;
pub use imports::Import;
pub use marker::Marker;
#[doc(hidden)]
pub use marker::Volume;
pub use model::{Alpha, EncodedImage, Material, Mesh, Model, Node, Primitive, Texture, Wrap};
pub use motion::{Motion, Shuttle};
pub use object::{Kind, NodeOverride, Object};
pub use placed::PlacedNode;
pub use placement::Placement;
pub use surface::{Preset, Surface};
pub use tags::{Tag, TagSwitches, Tags};

use crate::file::{FileError, MAX_TEXT_BYTES, decode_text};
use crate::math::yaw_of;

/// No geometry lies farther from the origin than this, in metres. Beyond it, `f32` is coarser than 4 mm.
pub const MAX_COORDINATE: f32 = 50_000.0;

/// Everything that a designer has placed. A clone shares all geometry.
#[derive(Debug, Clone, Default, PartialEq)]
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

/// One node of one object.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId {
    /// The object.
    pub object: ObjectId,
    /// The node's index in the object's model.
    pub node: usize,
}

/// Where a character stands and which way it faces.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "net", derive(serde::Serialize, serde::Deserialize))]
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

impl Start {
    /// At the origin of a transform, facing its −Z.
    pub(crate) fn of(transform: Affine3A) -> Self {
        Self { position: transform.translation.into(), yaw: yaw_of(transform.transform_vector3(Vec3::NEG_Z)) }
    }
}

impl Level {
    /// Opens a `.glb`, a `.gltf` or a `.level.toml`, with all its lengths multiplied by `scale`.
    ///
    /// A glTF that was exported from Parapet gets its markers, platforms and props back.
    pub fn open(path: impl AsRef<Path>, scale: f32) -> Result<Loaded, FileError> {
        Self::open_from(&files::Disk, path.as_ref(), scale)
    }

    pub(crate) fn open_from(files: &dyn Files, path: &Path, scale: f32) -> Result<Loaded, FileError> {
        let name = path.display().to_string();
        let mut loaded = Loaded { level: Self::default(), warnings: Vec::new() };
        if Self::is_level_file(path) {
            let text = files.read(path, MAX_TEXT_BYTES).and_then(|bytes| decode_text(&bytes));
            loaded = Self::read_from(files, &name, &text.map_err(|cause| FileError::new(&name, cause))?)?;
        } else {
            let id = loaded.level.add(Object::import(path, Arc::new(gltf::import(files, path, &mut loaded.warnings)?)));
            loaded.warnings.extend(loaded.level.unpack_notes(id, &name));
        }
        loaded.level.check_size(&name)?;
        loaded.level.scale(scale);
        let ids: Vec<ObjectId> = loaded.level.objects.keys().copied().collect();
        for (id, error) in
            ids.into_iter().filter_map(|id| Some((id, loaded.level.check_extent(id, &name).err()?))).collect::<Vec<_>>()
        {
            let object = loaded
                .level
                .objects
                .get_mut(&id)
                .filter(|it| Self::is_level_file(path) && it.placement.at.abs().max_element() <= MAX_COORDINATE);
            // A re-export in another unit must not lock the designer out of the level that could mend it.
            let Some((Kind::Import(import), object)) = object.map(|object| (object.kind.clone(), object)) else {
                return Err(error);
            };
            object.relink(import.path, Arc::default());
            loaded.warnings.push(error);
        }
        Ok(loaded)
    }

    /// Whether [`Level::open`] reads a file as a level of Parapet's own, and not as glTF.
    pub fn is_level_file(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
    }

    /// Multiplies every length in the level by `factor`.
    pub fn scale(&mut self, factor: f32) {
        for object in self.objects.values_mut() {
            object.placement.at *= factor;
            object.placement.scale *= factor;
            if let Motion::Shuttle(shuttle) = &mut object.motion {
                shuttle.by *= factor;
            }
        }
    }

    /// Adds an object and returns its id.
    pub fn add(&mut self, object: Object) -> ObjectId {
        let id = ObjectId(self.objects.last_key_value().map_or(1, |(last, _)| last.0 + 1));
        self.objects.insert(id, object);
        id
    }

    /// The markers that are not hidden, each with the transform from its own space to the world.
    pub fn markers(&self) -> impl Iterator<Item = (ObjectId, Marker, Affine3A)> {
        self.objects.iter().filter_map(|(&id, object)| match object.kind {
            Kind::Marker(marker) if !object.hidden => Some((id, marker, object.placement.transform())),
            _ => None,
        })
    }

    /// The start that the level names, if any: a marker, or else a node of an import.
    pub fn start(&self) -> Option<Start> {
        let marker = self.markers().find(|(_, marker, _)| *marker == Marker::Start).map(|(.., transform)| transform);
        marker.map(Start::of).or_else(|| self.objects.keys().find_map(|id| self.start_in(*id)))
    }

    /// The start that a node of an object gives.
    pub(crate) fn start_in(&self, id: ObjectId) -> Option<Start> {
        self.objects.get(&id)?.model.nodes.iter().find(|node| node.is_start)?;
        self.placed_nodes_of(id)
            .into_iter()
            .find(|placed| placed.node.is_start)
            .map(|placed| Start::of(placed.transform))
    }

    /// Refuses a level of `file` that shows too many triangles in all.
    fn check_size(&self, file: &str) -> Result<(), FileError> {
        let mut triangles = 0;
        for (id, object) in &self.objects {
            let meshes = self.placed_nodes_of(*id).into_iter().flat_map(|placed| &placed.node.mesh);
            triangles += meshes.flat_map(|mesh| &mesh.primitives).map(|part| part.triangles.len()).sum::<usize>();
            if triangles > limits::TRIANGLES {
                let cause = format!("with it the level passes the limit of {} triangles", limits::TRIANGLES);
                return Err(FileError::new(file, cause).at(format_args!("{:?}", object.name)));
            }
        }
        Ok(())
    }

    /// Refuses an object of `file` that lies out of bounds.
    fn check_extent(&self, id: ObjectId, file: &str) -> Result<(), FileError> {
        let is_outside = |point: Vec3| !point.abs().cmple(Vec3::splat(MAX_COORDINATE)).all();
        let strays = |placed: &PlacedNode| {
            let vertices = placed.node.mesh.iter().flat_map(|mesh| &mesh.primitives).flat_map(|part| &part.positions);
            vertices
                .chain(placed.node.is_start.then_some(&Vec3::ZERO))
                .any(|point| is_outside(placed.transform.transform_point3(*point)))
        };
        let whole =
            self.objects.get(&id).filter(|object| is_outside(object.placement.at)).map(|object| object.name.as_str());
        let Some(name) = self.placed_nodes_of(id).into_iter().find(strays).map(|placed| placed.name()).or(whole) else {
            return Ok(());
        };
        let cause = format!(
            "it reaches more than {} km from the origin; if the file is not in metres, give a scale",
            MAX_COORDINATE / 1000.0
        );
        Err(FileError::new(file, cause).at(format_args!("node {name:?}")))
    }
}

/// The name that a table gives to the variant of an enum that `value` is, whatever its fields.
fn name_of_variant<T>(table: &[(&'static str, T)], value: &T) -> &'static str {
    let found = table.iter().find(|(_, known)| std::mem::discriminant(known) == std::mem::discriminant(value));
    found.map_or("", |(name, _)| name)
}

#[cfg(feature = "plugin")]
impl NodeId {
    /// Stands for geometry that belongs to no level.
    pub(crate) const NONE: Self = Self { object: ObjectId(u32::MAX), node: 0 };
}
