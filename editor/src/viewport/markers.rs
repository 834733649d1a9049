//! What markers and volumes show in the picture: translucent boxes, flags, lamps, pads and cables.

use bevy::light::NotShadowCaster;
use bevy::math::Affine3A;
use bevy::prelude::*;
use parapet_runtime::level::{Marker, MarkerDrawing};
use parapet_runtime::plugin::meshes::convert::lamp;
use parapet_runtime::plugin::meshes::fixtures::pieces_of;

use super::looks::Look;
use crate::document::Document;

const BOX_OPACITY: f32 = 0.07;
/// Sizes are in metres.
const BULB: Vec3 = Vec3::splat(0.18);
const POLE_WIDTH: f32 = 0.06;
/// One square of a flag, and how many there are across it and down it.
const FLAG_SQUARE: Vec3 = Vec3::new(0.22, 0.22, 0.02);
const FLAG_SQUARES: UVec2 = UVec2::new(4, 3);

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
    let (size, color) = match visual {
        Visual::Volume(size, color) => (Some(size), color),
        Visual::Marker(marker) => {
            if let Some(light) = marker.lamp() {
                let lamp = lamp(light.color, light.lumens, light.range, transform);
                commands.spawn((MarkerVisual, Name::new(marker.name()), lamp));
                let bulb = Transform::from_translation(transform.translation.into());
                spawn_piece(commands, cube, &glowing(light.color), bulb.with_scale(BULB));
            }
            for piece in pieces_of(marker, transform) {
                let [red, green, blue] = piece.color;
                let look = Look::plain(Color::srgb_u8(red, green, blue));
                spawn_piece(commands, cube, &look, piece.transform);
            }
            match marker {
                Marker::Checkpoint { size, .. } => {
                    spawn_flag(commands, cube, transform, size, [marker.color(); 2]);
                }
                Marker::Finish { size } => {
                    spawn_flag(commands, cube, transform, size, [[245; 3], [20; 3]]);
                }
                _ => {}
            }
            let is_filled = marker.info().drawing == MarkerDrawing::FilledBox;
            (marker.size().filter(|_| is_filled), marker.color())
        }
    };
    if let Some(size) = size {
        let [red, green, blue] = color;
        let color = Color::srgb_u8(red, green, blue).with_alpha(BOX_OPACITY);
        let filling = box_transform(transform, size);
        spawn_piece(commands, cube, &Look::glowing(color), filling);
    }
}

fn glowing([red, green, blue]: [u8; 3]) -> Look {
    Look::glowing(Color::srgb_u8(red, green, blue))
}

fn spawn_piece(commands: &mut Commands, cube: &Handle<Mesh>, look: &Look, place: Transform) {
    let drawn = (Mesh3d(cube.clone()), look.clone(), NotShadowCaster, place);
    commands.spawn((MarkerVisual, Name::new("Marker"), drawn));
}

/// A pole at one side of a gate's box, with a flag in squares of two colours at its top.
fn spawn_flag(
    commands: &mut Commands,
    cube: &Handle<Mesh>,
    gate: Affine3A,
    size: Vec3,
    colors: [[u8; 3]; 2],
) {
    let whole = box_transform(gate, size);
    let piece = |from_top: Vec3, scale| Transform {
        translation: whole.transform_point(Vec3::new(-0.5, 0.5, 0.0)) + whole.rotation * from_top,
        rotation: whole.rotation,
        scale,
    };
    let pole = Vec3::splat(POLE_WIDTH).with_y(whole.scale.y);
    let middle = Vec3::NEG_Y * pole / 2.0;
    spawn_piece(commands, cube, &glowing([200; 3]), piece(middle, pole));
    let looks = colors.map(glowing);
    for x in 0..FLAG_SQUARES.x {
        for y in 0..FLAG_SQUARES.y {
            let place = Vec3::new(x as f32 + 0.5, -(y as f32) - 0.5, 0.0) * FLAG_SQUARE;
            let look = &looks[(x + y) as usize % 2];
            spawn_piece(commands, cube, look, piece(place, FLAG_SQUARE));
        }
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
