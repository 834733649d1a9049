//! Starts and threats, drawn as the bodies that they stand for.

use bevy::prelude::*;
use parapet_runtime::level::{Kind, Marker, Object, ObjectId};
use parapet_runtime::movement::{Posture, State};
use parapet_runtime::plugin::RiggedFigure;

use crate::document::Document;
use crate::play::Figure;
use crate::viewport::Viewport;

/// Each is some fifteen meshes, so any more than this keep only their badges.
const MOST: usize = 64;

#[derive(Component)]
pub(super) struct MarkerFigure {
    marker: ObjectId,
    suit: [u8; 3],
}

pub(super) fn is_figure(object: &Object) -> bool {
    matches!(object.kind(), Kind::Marker(Marker::Start | Marker::Threat))
}

pub(super) fn sync(
    mut commands: Commands,
    document: Res<Document>,
    viewport: Res<Viewport>,
    mut figures: Query<(Entity, &MarkerFigure, &mut Figure, &mut Transform)>,
    mut shown: Local<Option<u64>>,
) {
    let revision = (!viewport.playing).then(|| document.revision());
    if std::mem::replace(&mut *shown, revision) == revision {
        return;
    }
    let level = document.level();
    let objects = level
        .objects
        .iter()
        .filter(|(_, it)| is_figure(it) && !it.hidden);
    let bodies = objects.map(|(id, object)| (*id, document.pin_color(object)));
    let most = if viewport.playing { 0 } else { MOST };
    let mut missing: Vec<(ObjectId, [u8; 3])> = bodies.take(most).collect();
    let height = document.profile().body.height;

    for (entity, drawn, mut figure, mut transform) in &mut figures {
        let Some(index) = missing
            .iter()
            .position(|it| *it == (drawn.marker, drawn.suit))
        else {
            commands.entity(entity).despawn();
            continue;
        };
        missing.swap_remove(index);
        figure.height = height;
        *transform = standing_at(&level.objects[&drawn.marker]);
    }
    for (marker, suit) in missing {
        let mut figure = Figure::in_suit(Color::srgb_u8(suit[0], suit[1], suit[2]));
        figure.height = height;
        let transform = standing_at(&level.objects[&marker]);
        commands.spawn((
            Name::new("Figure"),
            MarkerFigure { marker, suit },
            figure,
            transform,
        ));
    }
}

/// The start where play begins shows the profile's own model, if it has one.
pub(super) fn sync_model(
    mut commands: Commands,
    document: Res<Document>,
    mut figures: Query<(Entity, &MarkerFigure, &Transform, Option<&mut RiggedFigure>)>,
) {
    let first_start = document.starts().first().map(|start| start.position);
    for (entity, drawn, transform, mut rigged) in &mut figures {
        let marker = document
            .level()
            .objects
            .get(&drawn.marker)
            .map(Object::kind);
        let is_first = Some(transform.translation) == first_start;
        if is_first && marker == Some(&Kind::Marker(Marker::Start)) {
            let mut standing = Posture::from(&State::default());
            standing.grounded = true;
            let entity = commands.entity(entity);
            RiggedFigure::follow(entity, rigged.as_deref_mut(), document.profile(), standing);
        } else if rigged.is_some() {
            commands.entity(entity).try_remove::<RiggedFigure>();
        }
    }
}

/// Upright, however the marker is tipped or scaled.
fn standing_at(marker: &Object) -> Transform {
    let ahead = marker.placement.transform().transform_vector3(Vec3::NEG_Z);
    Transform::from_translation(marker.placement.at).looking_to(ahead.with_y(0.0), Vec3::Y)
}
