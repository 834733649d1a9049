//! Keeps one entity for each primitive of the level, and touches only those that an edit changed.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use parapet_runtime::level::{self, Motion, NodeId, ObjectId, PlacedNode, Preset, Primitive, Tag};
use parapet_runtime::plugin::meshes::convert::{self, MeshKey};

use super::cache::Cache;
use super::cutaway::InCutaway;
use super::looks::{LevelPart, Look};
use super::moving::Moving;
use super::picture::Viewport;
use crate::document::{Document, Scope};

/// Pruning the caches costs as much as the level is large, so a drag does it only once in this many
/// revisions.
const PRUNE_INTERVAL: u64 = 64;

/// The share of its light that the level keeps while a prefab is being edited.
const DIMMED: f32 = 0.2;

/// The state of the document that the picture shows.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Version {
    scope: Scope,
    generation: u64,
    revision: u64,
    is_playing: bool,
}

/// Which primitive of an object a part is.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct PartKey {
    node: usize,
    primitive: usize,
}

/// The entity for one primitive.
struct Part {
    entity: Entity,
    recipe: Recipe,
    transform: Transform,
    motion: Motion,
}

type ObjectParts = HashMap<PartKey, Part>;

/// What a part's mesh and look are made from. While this stays the same, so does its entity.
#[derive(Clone, Copy, PartialEq)]
struct Recipe {
    mesh: PrimitiveKey,
    look: LookKey,
    /// Whether it only collides.
    is_proxy: bool,
    keeps_color: bool,
}

/// A primitive's own address is not enough. It is freed with its mesh, and the next preview of a
/// drag may get the same one. The cache keeps that of the mesh from being used again.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct PrimitiveKey {
    mesh_address: usize,
    primitive: MeshKey,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct LookKey {
    material: MaterialKey,
    preset: Option<Preset>,
    is_in_front: bool,
    is_dimmed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum MaterialKey {
    /// Blocks of one colour share a look. These are the colour's bits.
    BlockColor([u32; 4]),
    /// Any other material goes by its address.
    Address(usize),
}

/// How all of one object is drawn.
#[derive(Clone, Copy)]
struct Showing {
    is_playing: bool,
    is_dimmed: bool,
    /// Whether it is the model that stands for an entity.
    is_stand_in: bool,
}

/// One primitive of the level, as it is to be drawn.
struct Piece<'a> {
    name: &'a str,
    mesh: &'a Arc<level::Mesh>,
    primitive: &'a Primitive,
    /// The shear or mirroring that a `Transform` can't hold, and which goes into the vertices.
    baked: Option<Mat3>,
    preset: Option<Preset>,
    /// Whether it is outside the prefab that is being edited.
    is_dimmed: bool,
    is_proxy: bool,
    /// Whether it is an entity's model, or a plain block that doesn't collide, such as a line.
    keeps_color: bool,
    in_cutaway: Option<InCutaway>,
}

/// The level's entities, and the assets that they share.
#[derive(SystemParam)]
pub(super) struct Drawn<'w, 's> {
    commands: Commands<'w, 's>,
    mesh_assets: ResMut<'w, Assets<Mesh>>,
    objects: Local<'s, HashMap<ObjectId, ObjectParts>>,
    meshes: Local<'s, Cache<PrimitiveKey, level::Mesh, Handle<Mesh>>>,
    looks: Local<'s, Looks>,
}

#[derive(Default)]
struct Looks {
    made: Cache<LookKey, level::Material, Look>,
}

pub(super) fn sync(
    document: Res<Document>,
    viewport: Res<Viewport>,
    mut drawn: Drawn,
    mut shown: Local<Version>,
) {
    let wanted = Version {
        generation: document.generation(),
        revision: document.revision(),
        is_playing: viewport.playing,
        scope: document.scope().clone(),
    };
    let before = std::mem::replace(&mut *shown, wanted.clone());
    if before == wanted {
        return;
    }

    let is_only_edited = before.generation == wanted.generation
        && before.is_playing == wanted.is_playing
        && before.scope == wanted.scope;
    let stale = match document.changed_since(before.revision) {
        Some(edited) if is_only_edited => edited,
        _ => drawn.all_objects(document.level()),
    };
    for id in stale {
        drawn.update_object(&document, id, wanted.is_playing);
    }

    if !document.is_previewing() || wanted.revision.is_multiple_of(PRUNE_INTERVAL) {
        drawn.meshes.prune();
        drawn.looks.prune();
    }
}

impl Drawn<'_, '_> {
    /// Those in the level, and those in the picture that may have left it.
    fn all_objects(&self, level: &level::Level) -> BTreeSet<ObjectId> {
        let ids = level.objects.keys().chain(self.objects.keys());
        ids.copied().collect()
    }

    fn update_object(&mut self, document: &Document, id: ObjectId, is_playing: bool) {
        let level = document.level();
        let object = level.objects.get(&id);
        let stand_in = object.and_then(|object| document.stand_in_for(object));
        let shown = stand_in.as_ref().or(object);
        let showing = Showing {
            is_playing,
            is_dimmed: !is_playing && !document.scope().contains(level, id),
            is_stand_in: stand_in.is_some(),
        };
        let mut old_parts = self.objects.remove(&id).unwrap_or_default();
        for placed in shown.into_iter().flat_map(level::Object::nodes_in_place) {
            if placed.transform.is_finite() {
                self.update_node(id, &placed, showing, &mut old_parts);
            }
        }
        for unused in old_parts.into_values() {
            self.commands.entity(unused.entity).despawn();
        }
    }

    /// Draws a node's primitives. Each part that can be used again is taken out of `old_parts`.
    fn update_node(
        &mut self,
        id: ObjectId,
        placed: &PlacedNode,
        showing: Showing,
        old_parts: &mut ObjectParts,
    ) {
        let Some(mesh) = &placed.node.mesh else {
            return;
        };
        let (transform, baked) = convert::split(placed.transform);
        let motion = placed.object.motion;
        let primitives = mesh.primitives.iter().zip(placed.surfaces());
        for (index, (primitive, (tags, preset))) in primitives.enumerate() {
            let is_marking = tags.has(Tag::NoCollision) && primitive.material.metre_grid;
            let piece = Piece {
                name: placed.name(),
                mesh,
                primitive,
                baked,
                preset,
                is_dimmed: showing.is_dimmed,
                is_proxy: tags.has(Tag::CollisionOnly),
                keeps_color: is_marking || showing.is_stand_in,
                in_cutaway: InCutaway::of(placed.object, primitive),
            };
            if piece.is_proxy && showing.is_playing {
                continue;
            }
            let key = PartKey {
                node: placed.id.node,
                primitive: index,
            };
            let recipe = piece.recipe();
            let old = take_if_made_from(old_parts, key, recipe);
            let node = NodeId {
                object: id,
                node: placed.id.node,
            };
            let entity = match &old {
                Some(old) => old.entity,
                None => self.spawn(node, &piece),
            };
            let part = Part {
                entity,
                recipe,
                transform,
                motion,
            };
            self.place(id, &part, old.as_ref());
            self.objects.entry(id).or_default().insert(key, part);
        }
    }

    fn spawn(&mut self, node: NodeId, piece: &Piece) -> Entity {
        let mesh = self
            .meshes
            .get_or_make(piece.recipe().mesh, piece.mesh, || {
                let mesh = convert::mesh(piece.primitive, piece.baked);
                self.mesh_assets.add(mesh)
            });
        // A blocker only collides too, but its preset has a look of its own.
        let look = if piece.is_proxy && piece.preset != Some(Preset::Blocker) {
            Look::proxy()
        } else {
            self.looks
                .get(piece.primitive, piece.preset, piece.is_dimmed)
        };
        let name = Name::new(piece.name.to_owned());
        let part = LevelPart {
            node,
            has_telling_color: piece.preset.is_some() || piece.keeps_color,
        };
        let mut entity = self.commands.spawn((name, part, Mesh3d(mesh), look));
        if let Some(effect) = piece.in_cutaway {
            entity.insert(effect);
        }
        entity.id()
    }

    /// `old` is the part as it was before, if its entity is being used again.
    fn place(&mut self, object: ObjectId, part: &Part, old: Option<&Part>) {
        let is_unchanged =
            old.is_some_and(|old| old.transform == part.transform && old.motion == part.motion);
        let mut entity = self.commands.entity(part.entity);
        if part.motion != Motion::Fixed {
            // Even if it is unchanged, since play may have left it somewhere else.
            let moving = Moving {
                object,
                motion: part.motion,
                home: part.transform,
            };
            entity.insert((part.transform, moving));
        } else if !is_unchanged {
            entity.insert(part.transform).remove::<Moving>();
        }
    }
}

fn take_if_made_from(parts: &mut ObjectParts, key: PartKey, recipe: Recipe) -> Option<Part> {
    if parts.get(&key)?.recipe != recipe {
        return None;
    }
    parts.remove(&key)
}

impl Piece<'_> {
    fn recipe(&self) -> Recipe {
        Recipe {
            mesh: PrimitiveKey::new(self.mesh, self.primitive, self.baked),
            look: LookKey::new(self.primitive, self.preset, self.is_dimmed),
            is_proxy: self.is_proxy,
            keeps_color: self.keeps_color,
        }
    }
}

impl PrimitiveKey {
    fn new(mesh: &Arc<level::Mesh>, primitive: &Primitive, baked: Option<Mat3>) -> Self {
        Self {
            mesh_address: Arc::as_ptr(mesh) as usize,
            primitive: convert::mesh_key(primitive, baked),
        }
    }
}

impl LookKey {
    fn new(primitive: &Primitive, preset: Option<Preset>, is_dimmed: bool) -> Self {
        let material = &primitive.material;
        // Only blocks have the metre grid.
        let material = if material.metre_grid {
            MaterialKey::BlockColor(material.color.map(f32::to_bits))
        } else {
            MaterialKey::Address(Arc::as_ptr(material) as usize)
        };
        Self {
            material,
            preset,
            is_dimmed,
            is_in_front: convert::is_in_front(primitive),
        }
    }
}

impl Looks {
    fn get(&mut self, primitive: &Primitive, preset: Option<Preset>, is_dimmed: bool) -> Look {
        let key = LookKey::new(primitive, preset, is_dimmed);
        let material = &primitive.material;
        self.made.get_or_make(key, material, || {
            let mut dressed = match preset {
                Some(preset) => preset.dress(material),
                None => level::Material::clone(material),
            };
            if is_dimmed {
                for channel in dressed
                    .color
                    .iter_mut()
                    .take(3)
                    .chain(&mut dressed.emissive)
                {
                    *channel *= DIMMED;
                }
            }
            let look = Look::new(dressed);
            if key.is_in_front {
                look.in_front()
            } else {
                look
            }
        })
    }

    /// Blocks of one colour share a look, so it may still be worn after its source has gone.
    fn prune(&mut self) {
        self.made.prune_except(Look::is_shared);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn block_primitive() -> Primitive {
        let mut material = level::Material::default();
        material.metre_grid = true;
        let mut primitive = Primitive::default();
        primitive.material = Arc::new(material);
        primitive
    }

    #[test]
    fn a_preview_is_never_drawn_with_the_mesh_of_an_earlier_one() {
        let mut cache = Cache::default();
        for preview in 0..32 {
            let block = level::Block::new(level::Shape::Box, Vec3::ONE);
            let object = level::Object::block("", block);
            let mesh = object.model().nodes[0].mesh.as_ref().unwrap();
            let key = PrimitiveKey::new(mesh, &mesh.primitives[0], None);
            assert_eq!(cache.get_or_make(key, mesh, || preview), preview);
        }
    }

    #[test]
    fn the_look_of_a_colour_is_kept_only_while_a_block_wears_it() {
        let key = LookKey::new(&block_primitive(), None, false);
        let mut looks = Looks::default();
        let worn = looks.get(&block_primitive(), None, false);
        looks.prune();
        assert!(looks.made.get(&key).is_some());

        drop(worn);
        looks.prune();
        assert!(looks.made.get(&key).is_none());
    }
}
