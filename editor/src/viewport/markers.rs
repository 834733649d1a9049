//! What markers and volumes show in the picture: translucent boxes, and lamps.

use bevy::light::NotShadowCaster;
use bevy::math::Affine3A;
use bevy::prelude::*;
use parapet_runtime::level::{Marker, MarkerDrawing};
use parapet_runtime::plugin::meshes::convert::lamp;

use super::looks::Look;
use crate::document::Document;

const BOX_OPACITY: f32 = 0.07;

/// The box or the lamp of a marker.
#[derive(Component)]
pub(super) struct MarkerVisual;

#[derive(Clone, Copy, PartialEq)]
enum Visual {
    Marker(Marker),
    /// The size and the colour of an entity that is a volume.
    Volume(Vec3, [u8; 3]),
}

#[derive(PartialEq)]
struct PlacedMarker {
    visual: Visual,
    transform: Affine3A,
}

/// What is in the picture.
#[derive(Default)]
pub(super) struct Drawn {
    revision: u64,
    markers: Vec<PlacedMarker>,
    /// The mesh that all boxes share.
    cube: Option<Handle<Mesh>>,
}

/// Makes all the visuals again whenever any marker has changed.
pub(super) fn sync(
    mut commands: Commands,
    document: Res<Document>,
    mut meshes: ResMut<Assets<Mesh>>,
    old: Query<Entity, With<MarkerVisual>>,
    mut drawn: Local<Drawn>,
) {
    if drawn.revision == document.revision() {
        return;
    }
    drawn.revision = document.revision();
    let mut markers: Vec<PlacedMarker> = document
        .level()
        .markers()
        .map(|(_, marker, transform)| PlacedMarker {
            visual: Visual::Marker(marker),
            transform,
        })
        .collect();
    for object in document.level().objects.values().filter(|it| !it.hidden) {
        markers.extend(object.volume().map(|size| PlacedMarker {
            visual: Visual::Volume(size, document.class_color(object)),
            transform: object.placement.transform(),
        }));
    }
    if drawn.markers == markers {
        return;
    }

    for entity in &old {
        commands.entity(entity).despawn();
    }
    let cube = drawn
        .cube
        .get_or_insert_with(|| meshes.add(Cuboid::default()));
    for placed in &markers {
        spawn_visual(&mut commands, placed, cube);
    }
    drawn.markers = markers;
}

fn spawn_visual(commands: &mut Commands, placed: &PlacedMarker, cube: &Handle<Mesh>) {
    let PlacedMarker { visual, transform } = *placed;
    let (name, size, color) = match visual {
        Visual::Volume(size, color) => ("volume", Some(size), color),
        Visual::Marker(marker) => {
            if let Some(light) = marker.lamp() {
                let lamp = lamp(light.color, light.lumens, light.range, transform);
                commands.spawn((MarkerVisual, Name::new(marker.name()), lamp));
            }
            let is_filled = marker.info().drawing == MarkerDrawing::FilledBox;
            (
                marker.name(),
                marker.size().filter(|_| is_filled),
                marker.color(),
            )
        }
    };
    if let Some(size) = size {
        let [red, green, blue] = color;
        let color = Color::srgb_u8(red, green, blue).with_alpha(BOX_OPACITY);
        commands.spawn((
            MarkerVisual,
            Name::new(name),
            Mesh3d(cube.clone()),
            Look::glowing(color),
            NotShadowCaster,
            box_transform(transform, size),
        ));
    }
}

/// Places a unit cube as a marker's box, which stands on the marker's origin.
fn box_transform(marker: Affine3A, size: Vec3) -> Transform {
    let (scale, rotation, _) = marker.to_scale_rotation_translation();
    Transform {
        translation: marker.transform_point3(Vec3::Y * size / 2.0),
        rotation,
        scale: scale.abs() * size,
    }
}
