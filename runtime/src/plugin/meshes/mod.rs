//! The active level as meshes and lamps, in Bevy's own materials.

pub mod convert;
pub mod moving;
pub mod pictures;

use std::collections::HashMap;

use bevy::prelude::*;
use moving::Moving;
use pictures::Pictures;

use super::{ActiveLevel, ParapetSystems};
use crate::level::{Marker, Motion, Tag, Texture};

/// Draws the [`ActiveLevel`]: all but what only collides, with its lamps, and with platforms and props in motion.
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

fn spawn(
    mut commands: Commands,
    level: Res<ActiveLevel>,
    (mut meshes, mut materials, mut images): (
        ResMut<Assets<Mesh>>,
        ResMut<Assets<StandardMaterial>>,
        ResMut<Assets<Image>>,
    ),
    old: Query<Entity, With<LevelVisual>>,
) {
    old.iter()
        .for_each(|entity| commands.entity(entity).despawn());
    let models = level.0.objects.values().map(|object| object.model());
    let pictures = Pictures::decode(models, |_| {}, |image, cause| warn!("{image}: {cause}"));
    let (mut known_meshes, mut known_materials, mut known_images) =
        (HashMap::new(), HashMap::new(), HashMap::new());
    let mut image = |texture: &Option<Texture>, srgb: bool| {
        let texture = texture.as_ref()?;
        let make = || pictures.image(texture, srgb).map(|image| images.add(image));
        known_images
            .entry(pictures::key(texture, srgb))
            .or_insert_with(make)
            .clone()
    };
    for placed in level.0.placed_nodes() {
        let ((transform, baked), motion) = (convert::split(placed.transform), placed.object.motion);
        let parts = placed.primitives().iter().zip(placed.surfaces());
        for (part, (_, preset)) in parts.filter(|(_, (tags, _))| !tags.has(Tag::CollisionOnly)) {
            let mesh = known_meshes
                .entry(convert::mesh_key(part, baked))
                .or_insert_with(|| meshes.add(convert::mesh(part, baked)));
            let material = known_materials
                .entry((std::sync::Arc::as_ptr(&part.material), preset))
                .or_insert_with(|| {
                    let dressed = preset.map(|preset| preset.dress(&part.material));
                    materials.add(convert::standard(
                        dressed.as_ref().unwrap_or(&part.material),
                        &mut image,
                    ))
                });
            let looks = (Mesh3d(mesh.clone()), MeshMaterial3d(material.clone()));
            let mut entity = commands.spawn((
                LevelVisual,
                Name::new(placed.name().to_owned()),
                looks,
                transform,
            ));
            entity.insert_if(
                Moving {
                    object: placed.id.object,
                    motion,
                    home: transform,
                },
                || motion != Motion::Fixed,
            );
        }
    }
    for (_, marker, transform) in level.0.markers() {
        if let Marker::Light {
            color,
            lumens,
            range,
        } = marker
        {
            commands.spawn((LevelVisual, convert::lamp(color, lumens, range, transform)));
        }
    }
}
