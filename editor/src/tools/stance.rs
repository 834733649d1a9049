//! A ghost of the body, in the stance that the hovered surface offers.

use bevy::prelude::*;
use parapet_runtime::profile::Body;
use parapet_runtime::rules::{Assessment, CoverClass};
use parapet_survey::Overlay;

use super::cursor::Cursor;
use crate::document::Document;
use crate::play::{Figure, Pose};
use crate::settings::{Overlays, Settings};

const OPACITY: f32 = 0.6;

#[derive(Component)]
pub(super) struct StanceGhost;

struct Stance {
    feet: Vec3,
    facing: Vec3,
    pose: Pose,
}

pub(super) fn show(
    mut commands: Commands,
    cursor: Res<Cursor>,
    document: Res<Document>,
    settings: Res<Settings>,
    ghost: Option<Single<(&mut Figure, &mut Transform, &mut Visibility), With<StanceGhost>>>,
) {
    let Some(ghost) = ghost else {
        commands.spawn((
            Name::new("Ghost"),
            StanceGhost,
            Figure::ghost(OPACITY),
            Visibility::Hidden,
        ));
        return;
    };
    let (mut figure, mut transform, mut visibility) = ghost.into_inner();
    let body = &document.profile().body;
    let hover = cursor.hover.as_ref();
    let stance = hover.and_then(|hover| stance_at(&hover.assessment, &settings.overlays, body));
    let Some(stance) = stance else {
        visibility.set_if_neq(Visibility::Hidden);
        return;
    };
    visibility.set_if_neq(Visibility::Inherited);
    *transform = Transform::from_translation(stance.feet).looking_to(stance.facing, Vec3::Y);
    figure.pose = stance.pose;
    figure.height = body.height;
}

/// Hanging, or else in cover, or else on a run, among the tints that are shown.
fn stance_at(assessment: &Assessment, overlays: &Overlays, body: &Body) -> Option<Stance> {
    if let Ok(ledge) = &assessment.ledge
        && overlays.shows(Overlay::Ledge)
        && ledge.drop.is_none_or(|drop| drop > body.hand_height())
    {
        return Some(Stance {
            feet: ledge.front - Vec3::Y * body.hand_height(),
            facing: -ledge.out,
            pose: Pose::hanging(),
        });
    }
    if let Ok(cover) = &assessment.cover
        && overlays.shows(Overlay::Cover)
        && cover.class.hides()
    {
        return Some(Stance {
            feet: cover.stance,
            facing: -cover.out,
            pose: Pose::in_cover(cover.class == CoverClass::Half),
        });
    }
    if let Ok(run) = &assessment.wall_run
        && overlays.shows(Overlay::WallRun)
    {
        return Some(Stance {
            feet: run.stance,
            facing: Vec3::Y.cross(run.out),
            pose: Pose::running_on_wall(),
        });
    }
    None
}
