//! A level as plain data with stable ids. Entities and the collision world are views of it.

mod block;
mod checks;
mod files;
mod fingerprint;
mod game;
mod gate;
mod gltf;
mod groups;
mod ids;
mod image_size;
mod imports;
mod kinds;
#[doc(hidden)]
pub mod limits;
mod marker;
mod material;
mod model;
mod motion;
mod named_profile;
mod node_names;
mod notes;
mod object;
mod open;
mod placed;
pub(crate) mod placement;
mod prefab;
mod quake;
mod sketch;
mod solidity;
mod surface;
mod tags;
mod target;
mod text;
mod volume;

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use block::Built;
pub use block::{Block, Clip, Paint, PaintSource, Purpose, Room, Shape};
#[doc(hidden)]
pub use block::{BlockFace, PointsInfo, ShapeInfo, ShapeRole, Side, edges_between_faces};
pub(crate) use files::Files;
pub use game::FieldValue;
#[doc(hidden)]
pub use game::{Class, Definitions, EntityFault, FaultKind, Field, FieldType, Link, NamedGame};
#[doc(hidden)]
pub use gate::Gate;
use glam::{Affine3A, Vec3};
#[doc(hidden)]
pub use gltf::REVIEW_NAME;
#[doc(hidden)]
pub use ids::IdMark;
pub use imports::Import;
#[doc(hidden)]
pub use kinds::{Parameter, ParameterValue};
pub use marker::Marker;
#[doc(hidden)]
pub use marker::{Lamp, MarkerDrawing, MarkerInfo};
pub use material::{Alpha, EncodedImage, Material, Texture, Wrap};
pub use model::{Mesh, Model, Node, Primitive};
pub use motion::{Motion, Shuttle};
#[doc(hidden)]
pub use named_profile::NamedProfile;
pub use object::{Kind, NodeOverride, Object, stem_of};
pub use open::Loaded;
pub use placed::PlacedNode;
pub use placement::Placement;
#[doc(hidden)]
pub use prefab::{DeepChange, Member, MemberOverride, Prefab, Unpacked};
pub use surface::{Preset, Surface};
pub use tags::{Tag, TagSwitches, Tags};
#[doc(hidden)]
pub use volume::Volume;

use crate::math::yaw_of;

/// No geometry lies farther from the origin than this, in metres. There, `f32` has steps of 4 mm.
pub const MAX_COORDINATE: f32 = 50_000.0;

/// Everything that a designer has placed. A clone shares all geometry.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Level {
    /// The objects, by an id that never changes. Those in its prefabs are among them: see
    /// [`Object::copy`].
    pub objects: BTreeMap<ObjectId, Object>,
    /// Whether only walls tagged [`Tag::WallRunnable`] can be run on.
    pub wall_run_opt_in: bool,
    /// The names of the checks whose problems the designer has dismissed, all at once.
    pub dismissed_checks: BTreeSet<String>,
    profile: Option<NamedProfile>,
    game: Option<NamedGame>,
    member_ids: prefab::MemberIds,
    id_mark: IdMark,
    solidity: solidity::Solidity,
    cutters: block::Cutters,
}

/// Names an [`Object`] in its level, also across saves. The id of a removed object is never given
/// to another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(u32);

impl ObjectId {
    /// The object's `id` in a level file and in exports. One that is in a prefab has a large number,
    /// which follows from its id there and from that of its copy.
    pub fn number(self) -> u32 {
        self.0
    }
}

/// One node of one object.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId {
    /// The object.
    pub object: ObjectId,
    /// The node's index in the object's model.
    pub node: usize,
}

/// Where a character stands and which way it faces.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Start {
    /// The feet, in metres.
    pub position: Vec3,
    /// In degrees: 0 faces −Z and 90 faces −X.
    pub yaw: f32,
}

impl Start {
    /// At the origin of a transform, facing its −Z.
    pub(crate) fn of(transform: Affine3A) -> Self {
        Self {
            position: transform.translation.into(),
            yaw: yaw_of(transform.transform_vector3(Vec3::NEG_Z)),
        }
    }

    /// The turn from facing −Z to facing its way.
    pub(crate) fn rotation(self) -> glam::Quat {
        glam::Quat::from_rotation_y(self.yaw.to_radians())
    }
}

impl Level {
    /// Multiplies every length in the level by `factor`.
    pub fn scale(&mut self, factor: f32) {
        for object in self.objects.values_mut() {
            object.placement.at *= factor;
            object.placement.scale *= factor;
            object.carry_target(Affine3A::from_scale(Vec3::splat(factor)));
            if let Motion::Shuttle(shuttle) = &mut object.motion {
                shuttle.by *= factor;
            }
        }
        self.expand_prefabs();
        // A level that is past the limits on overlaps was so before, and stays as it is.
        let _ = self.rebuild_blocks();
    }

    /// The markers that are not hidden, each with the transform from its own space to the world.
    pub fn markers(&self) -> impl Iterator<Item = (ObjectId, Marker, Affine3A)> {
        self.objects.iter().filter_map(|(&id, object)| {
            let (marker, transform) = object.shown_marker()?;
            Some((id, marker, transform))
        })
    }

    /// The first of the [`starts`](Self::starts), where play begins.
    pub fn start(&self) -> Option<Start> {
        self.starts().next()
    }

    /// The starts that the level names: its markers or, if it has none, the nodes of its imports.
    pub fn starts(&self) -> impl Iterator<Item = Start> {
        let mut from_markers = self
            .markers()
            .filter(|(_, marker, _)| *marker == Marker::Start)
            .map(|(_, _, transform)| Start::of(transform))
            .peekable();
        let has_no_marker = from_markers.peek().is_none();
        let from_nodes = self
            .objects
            .keys()
            .take_while(move |_| has_no_marker)
            .flat_map(|id| self.starts_in(*id));
        from_markers.chain(from_nodes)
    }

    /// The starts that the nodes of an object give.
    pub(crate) fn starts_in(&self, id: ObjectId) -> Vec<Start> {
        let Some(object) = self.objects.get(&id) else {
            return Vec::new();
        };
        if object.member.is_some() {
            return Vec::new();
        }
        // Placing every node is skipped if none is a start. But an object that shows only a few
        // nodes of a large model is quicker to place than its model is to search.
        let is_limited = object.limited_to().is_some();
        if !is_limited && !object.model.nodes.iter().any(|node| node.is_start) {
            return Vec::new();
        }
        self.placed_nodes_of(id)
            .into_iter()
            .filter(|placed| placed.node.is_start)
            .map(|placed| Start::of(placed.transform))
            .collect()
    }
}

#[cfg(feature = "plugin")]
impl ObjectId {
    /// An id that no level gives out, for geometry that a game adds in play.
    pub(crate) fn outside_level(index: u32) -> Self {
        Self((ids::MAX_MEMBER_ID + 1).saturating_add(index))
    }
}

#[cfg(feature = "plugin")]
impl Level {
    /// Takes the settings that hold for all of another level. Returns whether the collision world
    /// depends on any that differed.
    pub(crate) fn take_rules_of(&mut self, other: &Self) -> bool {
        let differs = self.wall_run_opt_in != other.wall_run_opt_in
            || self.solidity.are_blocks_solid != other.solidity.are_blocks_solid;
        self.wall_run_opt_in = other.wall_run_opt_in;
        self.solidity = other.solidity;
        self.profile.clone_from(&other.profile);
        differs
    }
}

#[cfg(feature = "plugin")]
impl NodeId {
    /// Stands for geometry that belongs to no level.
    pub(crate) const NONE: Self = Self {
        object: ObjectId(u32::MAX),
        node: 0,
    };
}
