//! The active level as meshes and lamps, in Bevy's own materials.

pub mod convert;
pub mod fixtures;
pub mod pictures;

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use bevy::math::Affine3A;
use bevy::prelude::*;
use convert::MeshKey;
use pictures::{ImageKey, Pictures};

use super::objects::LocalObject;
use crate::level::{EncodedImage, Lamp, Material, Preset, Primitive, Tag, Texture};

/// Draws the [`ActiveLevel`](super::ActiveLevel): all but what only collides, with its lamps, jump
/// pads and ziplines, and with platforms and props in motion.
#[derive(Debug, Clone, Copy, Default)]
pub struct LevelMeshesPlugin;

/// On each mesh and lamp of the level. Those are children of their
/// [`LevelObject`](super::LevelObject).
#[derive(Component, Reflect, Debug, Clone, Copy)]
#[reflect(Component)]
#[non_exhaustive]
pub struct LevelVisual;

impl Plugin for LevelMeshesPlugin {
    fn build(&self, app: &mut App) {
        app.add_systems(Update, spawn);
    }
}

/// Replaces the meshes and the lamp of each object that is new or has changed.
fn spawn(
    mut commands: Commands,
    changed: Query<(Entity, &LocalObject, &Transform, Option<&Children>), Changed<LocalObject>>,
    visuals: Query<Entity, With<LevelVisual>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut images: ResMut<Assets<Image>>,
    mut known_images: Local<HashMap<ImageKey, KnownImage>>,
) {
    known_images.retain(|_, known| known.source.strong_count() > 0);
    if changed.is_empty() {
        return;
    }
    let mut assets = SharedAssets {
        meshes: &mut meshes,
        materials: &mut materials,
        images: &mut images,
        known_meshes: HashMap::new(),
        known_materials: HashMap::new(),
        known_images: &mut known_images,
    };
    for (entity, shape, transform, children) in &changed {
        for old in visuals.iter_many(children.into_iter().flatten()) {
            commands.entity(old).try_despawn();
        }
        let mut shape_parts = parts_of(shape, &mut assets);
        shape_parts.extend(parts_of_marker(shape, transform, &mut assets));
        let lamp = lamp_of(shape);
        // The game may despawn the object on this very frame.
        commands
            .entity(entity)
            .queue_silenced(move |mut object: EntityWorldMut| {
                for part in shape_parts {
                    object.with_child(part);
                }
                if let Some(lamp) = lamp {
                    object.with_child((LevelVisual, lamp));
                }
            });
    }
}

#[derive(Bundle)]
struct Part {
    visual: LevelVisual,
    name: Name,
    mesh: Mesh3d,
    material: MeshMaterial3d<StandardMaterial>,
    transform: Transform,
}

fn parts_of(shape: &LocalObject, assets: &mut SharedAssets) -> Vec<Part> {
    let mut parts = Vec::new();
    for placed in shape.nodes() {
        let (transform, baked) = convert::split(placed.transform);
        for (primitive, (tags, preset)) in placed.primitives().iter().zip(placed.surfaces()) {
            if tags.has(Tag::CollisionOnly) {
                continue;
            }
            parts.push(Part {
                visual: LevelVisual,
                name: Name::new(placed.name().to_owned()),
                mesh: Mesh3d(assets.mesh(primitive, baked)),
                material: MeshMaterial3d(assets.material(primitive, preset)),
                transform,
            });
        }
    }
    parts
}

fn parts_of_marker(shape: &LocalObject, place: &Transform, assets: &mut SharedAssets) -> Vec<Part> {
    let Some((marker, _)) = shape.object.shown_marker() else {
        return Vec::new();
    };
    let parent = GlobalTransform::from(*place);
    let pieces = fixtures::pieces_of(marker, parent.affine()).into_iter();
    let parts = pieces.map(|piece| {
        let [red, green, blue] = piece.color;
        Part {
            visual: LevelVisual,
            name: Name::new(marker.name()),
            mesh: Mesh3d(assets.meshes.add(Cuboid::default())),
            material: MeshMaterial3d(assets.materials.add(Color::srgb_u8(red, green, blue))),
            transform: GlobalTransform::from(piece.transform).reparented_to(&parent),
        }
    });
    parts.collect()
}

fn lamp_of(shape: &LocalObject) -> Option<(PointLight, Transform)> {
    let (marker, _) = shape.object.shown_marker()?;
    let Lamp {
        color,
        lumens,
        range,
    } = marker.lamp()?;
    Some(convert::lamp(color, lumens, range, Affine3A::IDENTITY))
}

/// Images are slow to decode, so each is kept for as long as any level has its source.
struct KnownImage {
    /// This also keeps the address in its key from being used again.
    source: Weak<EncodedImage>,
    /// `None` if it could not be decoded.
    handle: Option<Handle<Image>>,
}

#[derive(PartialEq, Eq, Hash)]
struct MaterialKey {
    material: *const Material,
    preset: Option<Preset>,
    is_in_front: bool,
}

/// Makes each of a level's assets once, however many nodes use it.
struct SharedAssets<'a> {
    meshes: &'a mut Assets<Mesh>,
    materials: &'a mut Assets<StandardMaterial>,
    images: &'a mut Assets<Image>,
    known_meshes: HashMap<MeshKey, Handle<Mesh>>,
    known_materials: HashMap<MaterialKey, Handle<StandardMaterial>>,
    known_images: &'a mut HashMap<ImageKey, KnownImage>,
}

impl SharedAssets<'_> {
    fn mesh(&mut self, part: &Primitive, baked: Option<Mat3>) -> Handle<Mesh> {
        let known = self.known_meshes.entry(convert::mesh_key(part, baked));
        known
            .or_insert_with(|| self.meshes.add(convert::mesh(part, baked)))
            .clone()
    }

    fn material(&mut self, part: &Primitive, preset: Option<Preset>) -> Handle<StandardMaterial> {
        let material = &part.material;
        let key = MaterialKey {
            material: Arc::as_ptr(material),
            preset,
            is_in_front: convert::is_in_front(part),
        };
        if let Some(handle) = self.known_materials.get(&key) {
            return handle.clone();
        }
        let dressed = preset.map(|preset| preset.dress(material));
        let shown = dressed.as_ref().unwrap_or(material);
        let mut standard =
            convert::standard(shown, |texture, srgb| self.image(texture.as_ref()?, srgb));
        if key.is_in_front {
            standard.depth_bias = convert::IN_FRONT_DEPTH_BIAS as f32;
        }
        let handle = self.materials.add(standard);
        self.known_materials.insert(key, handle.clone());
        handle
    }

    /// `None` if the texture's picture could not be decoded.
    fn image(&mut self, texture: &Texture, srgb: bool) -> Option<Handle<Image>> {
        let known = self.known_images.entry(pictures::key(texture, srgb));
        let known = known.or_insert_with(|| {
            let warn = |image: &str, cause| warn!("{image}: {cause}");
            let pictures = Pictures::decode_images(vec![&texture.image], |_| {}, warn);
            let image = pictures.image(texture, srgb);
            KnownImage {
                source: Arc::downgrade(&texture.image),
                handle: image.map(|image| self.images.add(image)),
            }
        });
        known.handle.clone()
    }
}
