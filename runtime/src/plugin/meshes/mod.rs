//! The active level as meshes and lamps, in Bevy's own materials.

pub mod convert;
pub mod moving;
pub mod pictures;

use std::collections::HashMap;
use std::sync::Arc;

use bevy::prelude::*;
use convert::MeshKey;
use moving::Moving;
use pictures::{ImageKey, Pictures};

use super::{ActiveLevel, ParapetSystems};
use crate::level::{Lamp, Material, Motion, Preset, Primitive, Tag, Texture};

/// Draws the [`ActiveLevel`]: all but what only collides, with its lamps, and with platforms and
/// props in motion.
#[derive(Debug, Clone, Copy, Default)]
pub struct LevelMeshesPlugin;

/// On each mesh and lamp of the level.
#[derive(Component, Debug, Clone, Copy)]
#[non_exhaustive]
pub struct LevelVisual;

impl Plugin for LevelMeshesPlugin {
    fn build(&self, app: &mut App) {
        app.add_systems(Update, spawn.run_if(resource_changed::<ActiveLevel>))
            .add_systems(PostUpdate, moving::follow.in_set(ParapetSystems::Present));
    }
}

/// Replaces all the meshes and lamps.
fn spawn(
    mut commands: Commands,
    level: Res<ActiveLevel>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut images: ResMut<Assets<Image>>,
    old: Query<Entity, With<LevelVisual>>,
) {
    for entity in &old {
        commands.entity(entity).despawn();
    }
    let models = level.0.objects.values().map(|object| object.model());
    let mut assets = SharedAssets {
        pictures: Pictures::decode(models, |_| {}, |image, cause| warn!("{image}: {cause}")),
        meshes: &mut meshes,
        materials: &mut materials,
        images: &mut images,
        known_meshes: HashMap::new(),
        known_materials: HashMap::new(),
        known_images: HashMap::new(),
    };
    for placed in level.0.placed_nodes() {
        let (transform, baked) = convert::split(placed.transform);
        let motion = placed.object.motion;
        for (part, (tags, preset)) in placed.primitives().iter().zip(placed.surfaces()) {
            if tags.has(Tag::CollisionOnly) {
                continue;
            }
            let mut entity = commands.spawn((
                LevelVisual,
                Name::new(placed.name().to_owned()),
                Mesh3d(assets.mesh(part, baked)),
                MeshMaterial3d(assets.material(part, preset)),
                transform,
            ));
            if motion != Motion::Fixed {
                entity.insert(Moving {
                    object: placed.id.object,
                    motion,
                    home: transform,
                });
            }
        }
    }
    for (_, marker, transform) in level.0.markers() {
        if let Some(Lamp {
            color,
            lumens,
            range,
        }) = marker.lamp()
        {
            commands.spawn((LevelVisual, convert::lamp(color, lumens, range, transform)));
        }
    }
}

#[derive(PartialEq, Eq, Hash)]
struct MaterialKey {
    material: *const Material,
    preset: Option<Preset>,
    is_in_front: bool,
}

/// Makes each of a level's assets once, however many nodes use it.
struct SharedAssets<'a> {
    pictures: Pictures,
    meshes: &'a mut Assets<Mesh>,
    materials: &'a mut Assets<StandardMaterial>,
    images: &'a mut Assets<Image>,
    known_meshes: HashMap<MeshKey, Handle<Mesh>>,
    known_materials: HashMap<MaterialKey, Handle<StandardMaterial>>,
    known_images: HashMap<ImageKey, Option<Handle<Image>>>,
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
        let handle = known.or_insert_with(|| {
            let image = self.pictures.image(texture, srgb)?;
            Some(self.images.add(image))
        });
        handle.clone()
    }
}
