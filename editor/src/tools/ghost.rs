//! A ghost of the body, in the stance that the hovered surface offers.

use bevy::prelude::*;
use parapet_runtime::rules::CoverClass;

use super::Tools;
use crate::document::Document;
use crate::play::{Figure, Pose};
use crate::settings::{Overlay, Settings};

#[derive(Component)]
pub(super) struct Ghost;

pub(super) fn show(
    mut commands: Commands,
    (tools, document, settings): (Res<Tools>, Res<Document>, Res<Settings>),
    ghost: Option<Single<(&mut Figure, &mut Transform, &mut Visibility), With<Ghost>>>,
) {
    let Some((mut figure, mut transform, mut visibility)) = ghost.map(Single::into_inner) else {
        commands.spawn((
            Name::new("Ghost"),
            Ghost,
            Figure::ghost(0.6),
            Visibility::Hidden,
        ));
        return;
    };
    let (body, shows) = (&document.profile().body, |overlay| {
        settings.overlays.shows(overlay)
    });
    let stance = tools.hover.as_ref().and_then(|hover| {
        let answers = &hover.assessment;
        let ledge = answers.ledge.as_ref().ok().filter(|spot| {
            shows(Overlay::Ledge) && spot.drop.is_none_or(|drop| drop > body.height)
        });
        let cover = answers
            .cover
            .as_ref()
            .ok()
            .filter(|spot| shows(Overlay::Cover) && spot.class.hides());
        let run = answers
            .wall_run
            .as_ref()
            .ok()
            .filter(|_| shows(Overlay::WallRun));
        let hanging = ledge.map(|spot| {
            (
                spot.front - Vec3::Y * body.height,
                -spot.out,
                Pose::hanging(),
            )
        });
        let hiding = cover.map(|spot| {
            (
                spot.stance,
                -spot.out,
                Pose::in_cover(spot.class == CoverClass::Half, 0.0),
            )
        });
        hanging.or(hiding).or(run.map(|spot| {
            (
                spot.stance,
                Vec3::Y.cross(spot.out),
                Pose::on_wall(1.0, true),
            )
        }))
    });
    visibility.set_if_neq(if stance.is_some() {
        Visibility::Inherited
    } else {
        Visibility::Hidden
    });
    if let Some((feet, facing, pose)) = stance {
        *transform = Transform::from_translation(feet).looking_to(facing, Vec3::Y);
        (figure.pose, figure.height) = (pose, body.height);
    }
}
