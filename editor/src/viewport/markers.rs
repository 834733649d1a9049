//! What markers show in the picture: translucent boxes, and lamps.

use bevy::prelude::*;
use parapet_runtime::level::Marker;

use super::Look;
use crate::document::Document;
use crate::palette::marker_color;

const OPACITY: f32 = 0.07;

#[derive(Component)]
pub(super) struct Shown;

#[derive(Default)]
pub(super) struct Drawn {
    revision: u64,
    markers: Vec<(Marker, bevy::math::Affine3A)>,
    cube: Option<Handle<Mesh>>,
}

pub(super) fn sync(
    mut commands: Commands,
    document: Res<Document>,
    mut meshes: ResMut<Assets<Mesh>>,
    old: Query<Entity, With<Shown>>,
    mut drawn: Local<Drawn>,
) {
    if std::mem::replace(&mut drawn.revision, document.revision()) == document.revision() {
        return;
    }
    let markers: Vec<_> = document
        .level()
        .markers()
        .map(|(_, marker, transform)| (marker, transform))
        .collect();
    if std::mem::replace(&mut drawn.markers, markers.clone()) == markers {
        return;
    }
    old.iter()
        .for_each(|entity| commands.entity(entity).despawn());
    let cube = drawn
        .cube
        .get_or_insert_with(|| meshes.add(Cuboid::default()));
    for (marker, transform) in markers {
        let ([red, green, blue], own) = (marker_color(marker), (Shown, Name::new(marker.name())));
        let color = Color::srgb_u8(red, green, blue);
        if let Marker::Light {
            color,
            lumens,
            range,
            ..
        } = marker
        {
            commands.spawn((
                own,
                parapet_runtime::plugin::meshes::convert::lamp(color, lumens, range, transform),
            ));
        } else if let Some(size) = marker
            .size()
            .filter(|_| !matches!(marker, Marker::Hint { .. }))
        {
            let (scale, rotation, _) = transform.to_scale_rotation_translation();
            let translation = transform.transform_point3(Vec3::Y * size / 2.0);
            let place = Transform {
                translation,
                rotation,
                scale: scale.abs() * size,
            };
            commands.spawn((
                own,
                Mesh3d(cube.clone()),
                Look::glowing(color.with_alpha(OPACITY)),
                bevy::light::NotShadowCaster,
                place,
            ));
        }
    }
}
