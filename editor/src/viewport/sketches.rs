//! The pictures of sketches, which only the editor shows.

use std::sync::Arc;

use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use parapet_runtime::level::{self, Alpha, Kind, Object, Wrap};

use super::cache::Cache;
use super::looks::Look;
use super::picture::Viewport;
use crate::document::Document;

const OPACITY: f32 = 0.3;
/// A sketch is drawn this many metres above its place, so that the floors there don't hide it.
const LIFT: f32 = 0.005;

#[derive(Component)]
pub(super) struct SketchVisual;

/// What is in the picture.
#[derive(Default)]
pub(super) struct Drawn {
    revision: u64,
    is_playing: bool,
    /// A square of one metre, which all sketches share.
    square: Option<Handle<Mesh>>,
    /// By the address of the picture's material.
    looks: Cache<usize, level::Material, Look>,
}

/// A level has few sketches, so all are placed again after each edit.
pub(super) fn sync(
    mut commands: Commands,
    document: Res<Document>,
    viewport: Res<Viewport>,
    mut meshes: ResMut<Assets<Mesh>>,
    old: Query<Entity, With<SketchVisual>>,
    mut drawn: Local<Drawn>,
) {
    if drawn.revision == document.revision() && drawn.is_playing == viewport.playing {
        return;
    }
    drawn.revision = document.revision();
    drawn.is_playing = viewport.playing;
    drawn.looks.prune();
    for entity in &old {
        commands.entity(entity).despawn();
    }
    if viewport.playing {
        return;
    }

    for object in document.level().objects.values() {
        let Some(picture) = object.sketch_picture().filter(|_| !object.hidden) else {
            continue;
        };
        let material = picture.material();
        let address = Arc::as_ptr(material) as usize;
        let look = drawn
            .looks
            .get_or_make(address, material, || see_through(material));
        let square = drawn
            .square
            .get_or_insert_with(|| meshes.add(Plane3d::default()));
        commands.spawn((
            SketchVisual,
            Name::new(object.name.clone()),
            Mesh3d(square.clone()),
            look,
            NotShadowCaster,
            transform_of(object),
        ));
    }
}

fn see_through(picture: &level::Material) -> Look {
    let mut material = picture.clone();
    material.color = [1.0, 1.0, 1.0, OPACITY];
    material.alpha = Alpha::Blend;
    material.unlit = true;
    material.two_sided = true;
    if let Some(texture) = &mut material.color_texture {
        texture.wrap = [Wrap::Clamp; 2];
    }
    Look::new(material).in_front()
}

fn transform_of(sketch: &Object) -> Transform {
    let size = match sketch.kind() {
        Kind::Marker(marker) => marker.size().unwrap_or_default(),
        _ => Vec3::ZERO,
    };
    let mut transform = Transform::from_matrix(sketch.placement.transform().into());
    transform.translation += transform.up() * LIFT;
    transform.scale *= size.with_y(1.0);
    transform
}
