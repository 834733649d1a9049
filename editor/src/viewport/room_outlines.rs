//! The lines that keep a room's hidden walls and their openings readable in the cutaway.
//!
//! They are meshes rather than painted, so that what is drawn hides them and a section cuts them.

use std::collections::{BTreeSet, HashMap};

use bevy::asset::{RenderAssetUsages, embedded_asset};
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;
use parapet_runtime::level::{self, Level, ObjectId, Purpose, Side};

use super::cutaway::InCutaway;
use crate::document::Document;

const SHADER: &str = "embedded://parapet_editor/viewport/shaders/room_outline.wgsl";
/// Two faces whose normals agree within this cosine, about 20°, have no line between them. So a
/// round room is not ruled at each facet.
const SMOOTH_COSINE: f32 = 0.94;

#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub(super) struct OutlineMaterial {}

/// What is in the picture.
#[derive(Default)]
pub(super) struct Drawn {
    generation: u64,
    revision: u64,
    material: Option<Handle<OutlineMaterial>>,
    rooms: HashMap<ObjectId, Entity>,
}

/// What is on one side of an edge.
#[derive(Clone, Copy)]
struct Wing {
    normal: Vec3,
    side: Side,
}

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "shaders/room_outline.wgsl");
    app.add_plugins(MaterialPlugin::<OutlineMaterial>::default());
}

pub(super) fn sync(
    mut commands: Commands,
    document: Res<Document>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<OutlineMaterial>>,
    mut drawn: Local<Drawn>,
) {
    let stale = drawn.take_stale(&document);
    let material = drawn
        .material
        .get_or_insert_with(|| materials.add(OutlineMaterial {}))
        .clone();
    for id in stale {
        if let Some(old) = drawn.rooms.remove(&id) {
            commands.entity(old).despawn();
        }
        let ends = outline_of(document.level(), id);
        if ends.is_empty() {
            continue;
        }
        let mesh = Mesh::new(PrimitiveTopology::LineList, RenderAssetUsages::default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, ends);
        let entity = commands.spawn((
            Name::new("Room outline"),
            Mesh3d(meshes.add(mesh)),
            MeshMaterial3d(material.clone()),
            InCutaway::Only,
        ));
        drawn.rooms.insert(id, entity.id());
    }
}

impl Drawn {
    /// The objects that may have changed since the last call.
    fn take_stale(&mut self, document: &Document) -> BTreeSet<ObjectId> {
        let edited = document.changed_since(self.revision);
        let is_same_level = self.generation == document.generation();
        self.generation = document.generation();
        self.revision = document.revision();
        edited.filter(|_| is_same_level).unwrap_or_else(|| {
            let all = document.level().objects.keys().chain(self.rooms.keys());
            all.copied().collect()
        })
    }
}

/// Both ends of each line, in the world. Only a room has any.
fn outline_of(level: &Level, id: ObjectId) -> Vec<Vec3> {
    let mut ends = Vec::new();
    for placed in level.placed_nodes_of(id) {
        if let Some(mesh) = &placed.node.mesh
            && placed.object.is_room()
        {
            let creases = inner_creases(mesh).into_iter().flatten();
            ends.extend(creases.map(|end| placed.transform.transform_point3(end)));
        }
    }
    ends
}

/// The edges where the inside of a room turns a corner, or meets an opening.
fn inner_creases(mesh: &level::Mesh) -> Vec<[Vec3; 2]> {
    let bits = |point: Vec3| point.to_array().map(f32::to_bits);
    // The mesh is closed, so each edge is met again, the other way round.
    let mut unpaired = HashMap::new();
    let mut creases = Vec::new();
    for primitive in &mesh.primitives {
        let Some(face) = primitive.face() else {
            continue;
        };
        for corners in &primitive.triangles {
            let [a, b, c] = corners.map(|index| primitive.positions[index as usize]);
            let wing = Wing {
                normal: (b - a).cross(c - a).normalize_or_zero(),
                side: face.side,
            };
            for [from, to] in [[a, b], [b, c], [c, a]] {
                match unpaired.remove(&(bits(to), bits(from))) {
                    Some(other) if wing.is_outlined_with(other) => creases.push([from, to]),
                    Some(_) => {}
                    None => _ = unpaired.insert((bits(from), bits(to)), wing),
                }
            }
        }
    }
    creases
}

impl Wing {
    /// Where the inside meets the exterior, another room's shell usually carries the surface on.
    fn is_outlined_with(self, other: Self) -> bool {
        let sides = [self.side, other.side];
        sides.contains(&Side::Inside)
            && !sides.contains(&Side::Outside)
            && self.normal.dot(other.normal) < SMOOTH_COSINE
    }
}

impl Material for OutlineMaterial {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Blend
    }

    fn enable_prepass() -> bool {
        false
    }

    fn enable_shadows() -> bool {
        false
    }
}
