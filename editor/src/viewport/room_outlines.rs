//! The lines that keep a room's hidden walls and their openings readable in the cutaway.
//!
//! They are meshes rather than painted, so that what is drawn hides them and a section cuts them.

use std::collections::{BTreeSet, HashMap};

use bevy::asset::{RenderAssetUsages, embedded_asset};
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;
use parapet_runtime::level::{Level, ObjectId, Side};
use parapet_runtime::world::World;

use super::cutaway::InCutaway;
use crate::document::{Document, block_triangles};

const SHADER: &str = "embedded://parapet_editor/viewport/shaders/room_outline.wgsl";
/// Two faces whose normals agree within this cosine, about 20°, have no line between them. So a
/// round room is not ruled at each facet.
const SMOOTH_COSINE: f32 = 0.94;
/// The surface beyond an edge is looked for this many metres away, which is less than any wall is
/// thick.
const PROBE: f32 = 0.02;

#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub(super) struct OutlineMaterial {
    #[uniform(0)]
    color: LinearRgba,
    /// A line lies in a corner between two faces, so it is brought this many pixels toward the eye.
    #[uniform(0)]
    nudge: f32,
}

impl OutlineMaterial {
    const ROOM: Self = Self {
        color: LinearRgba::new(0.85, 0.9, 1.0, 0.5),
        nudge: 2.0,
    };

    /// For lines that win over a room's where the two coincide.
    pub fn over_rooms(color: Color) -> Self {
        Self {
            color: color.into(),
            nudge: 2.0 * Self::ROOM.nudge,
        }
    }
}

/// What is in the picture.
#[derive(Default)]
pub(super) struct Drawn {
    generation: u64,
    revision: u64,
    material: Option<Handle<OutlineMaterial>>,
    rooms: HashMap<ObjectId, Entity>,
}

/// An edge of a triangle, counter-clockwise about the triangle's unit normal.
#[derive(Clone, Copy)]
struct Edge {
    from: Vec3,
    to: Vec3,
    normal: Vec3,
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
        .get_or_insert_with(|| materials.add(OutlineMaterial::ROOM))
        .clone();
    for id in stale {
        if let Some(old) = drawn.rooms.remove(&id) {
            commands.entity(old).despawn();
        }
        let ends = outline_of(document.level(), document.world(), id);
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

/// Both ends of each line, in the world: wherever the inside of a room turns a corner or ends.
fn outline_of(level: &Level, world: &World, id: ObjectId) -> Vec<Vec3> {
    let mut ends = Vec::new();
    let Some(object) = level.objects.get(&id).filter(|object| !object.hidden) else {
        return ends;
    };
    for edge in face_edges(&block_triangles(object, |side| side == Side::Inside)) {
        if !edge.is_continued(world) {
            ends.extend([edge.from, edge.to]);
        }
    }
    ends
}

/// Each edge once, except those across which the triangles are smooth.
fn face_edges(triangles: &[[Vec3; 3]]) -> Vec<Edge> {
    let bits = |point: Vec3| point.to_array().map(f32::to_bits);
    let mut edges: HashMap<_, Edge> = HashMap::new();
    for &[a, b, c] in triangles {
        let normal = (b - a).cross(c - a).normalize_or_zero();
        for [from, to] in [[a, b], [b, c], [c, a]] {
            let twin = edges.remove(&(bits(to), bits(from)));
            if twin.is_none_or(|twin| twin.normal.dot(normal) < SMOOTH_COSINE) {
                edges.insert((bits(from), bits(to)), Edge { from, to, normal });
            }
        }
    }
    edges.into_values().collect()
}

impl Edge {
    /// Whether the surface goes on flat beyond it, as a floor does from one room's walls to another's.
    fn is_continued(&self, world: &World) -> bool {
        let outward = (self.to - self.from).cross(self.normal).normalize_or_zero();
        let beyond = self.from.midpoint(self.to) + outward * PROBE;
        world.is_drawn_in_cutaway(beyond, self.normal)
    }
}

impl Material for OutlineMaterial {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn enable_prepass() -> bool {
        false
    }

    fn enable_shadows() -> bool {
        false
    }
}

#[cfg(test)]
mod tests {
    use parapet_runtime::profile::Profile;

    use super::*;

    /// How many metres of line lie on the floor, at height 0.
    fn length_on_floor(blocks: &str) -> f32 {
        let level = Level::from_toml("test", &format!("version = 2\n{blocks}")).unwrap();
        let world = World::new(&level, &Profile::default());
        let mut length = 0.0;
        for id in level.objects.keys() {
            for [from, to] in outline_of(&level, &world, *id).as_chunks().0 {
                if from.y.abs().max(to.y.abs()) < 1e-3 {
                    length += from.distance(*to);
                }
            }
        }
        length
    }

    #[test]
    fn lines_go_round_the_floor_of_joined_rooms_and_not_across_it_or_round_a_solid() {
        let hall = "[[block]]\nsize = [8, 3, 6]\nwalls = 0.25\n";
        let corridor = "[[block]]\nsize = [6, 3, 2]\nat = [6, 0, 0]\nwalls = 0.25\n";
        let solid = "[[block]]\nsize = [1, 1, 1]\n";
        assert!((length_on_floor(&[hall, solid].concat()) - 28.0).abs() < 0.01);
        let joined = length_on_floor(&[hall, corridor].concat());
        assert!((joined - 38.0).abs() < 0.01, "{joined}");
    }
}
