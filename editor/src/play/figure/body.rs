//! The component that shows a figure, and the capsules that are its children.

use bevy::prelude::*;
use parapet_runtime::movement::Posture;
use parapet_runtime::plugin::RiggedFigure;

use super::animation::visible_if;
use super::motion::Motion;
use super::pose::Pose;
use super::poses::Subject;
use super::skeleton::{self, MODEL_HEIGHT, Paint};
use crate::viewport::Look;

/// Shows a figure with its feet at its entity's origin. It makes way for a [`RiggedFigure`] there.
#[derive(Component)]
#[require(Transform, Visibility)]
pub(crate) struct Figure {
    pub pose: Pose,
    /// When standing, in metres.
    pub height: f32,
    suit: Look,
    limbs: Look,
    trim: Look,
    /// Whether a rigged model takes the suit's look too, and not its own.
    paints_model: bool,
    motion: Motion,
}

/// One capsule of its parent's figure.
#[derive(Component)]
pub(super) struct BoneMesh {
    /// Its place in [`skeleton::bones`].
    index: usize,
}

impl Figure {
    /// A translucent figure.
    pub fn ghost(opacity: f32) -> Self {
        let suit = Color::srgba(1.0, 0.62, 0.3, opacity);
        let limbs = Color::srgba(0.3, 0.35, 0.45, opacity);
        let trim = Color::srgba(1.0, 1.0, 1.0, opacity);
        Self::painted(suit, limbs, trim)
    }

    /// The player's own figure, in orange.
    pub(in crate::play) fn player() -> Self {
        Self::in_suit(Color::srgb_u8(255, 122, 40))
    }

    pub fn in_suit(suit: Color) -> Self {
        let limbs = Color::srgb_u8(52, 60, 78);
        let trim = Color::srgb_u8(245, 245, 240);
        Self::painted(suit, limbs, trim)
    }

    fn painted(suit: Color, limbs: Color, trim: Color) -> Self {
        Self {
            pose: Pose::default(),
            height: MODEL_HEIGHT,
            suit: Look::plain(suit),
            limbs: Look::plain(limbs),
            trim: Look::plain(trim),
            paints_model: suit.alpha() < 1.0,
            motion: Motion::default(),
        }
    }

    /// Moves on toward a posture, over `seconds`. `aim` is the unit direction of its view.
    pub(in crate::play) fn follow(
        &mut self,
        posture: &Posture,
        aim: Option<Vec3>,
        height: f32,
        seconds: f32,
    ) {
        let subject = Subject {
            posture,
            height,
            aim,
            phase: self.motion.phase,
        };
        self.pose = self.motion.next_pose(self.pose, subject, seconds);
        self.height = height;
    }

    /// This changes with each footfall.
    pub(in crate::play) fn is_left_foot_leading(&self) -> bool {
        self.motion.phase < 0.5
    }

    /// The look that replaces a rigged model's own, if any does.
    pub(super) fn model_look(&self) -> Option<Look> {
        self.paints_model.then(|| self.suit.clone())
    }

    fn look(&self, paint: Paint) -> Look {
        match paint {
            Paint::Suit => self.suit.clone(),
            Paint::Limb => self.limbs.clone(),
            Paint::Trim => self.trim.clone(),
        }
    }
}

pub(super) fn spawn_bones(
    added: On<Add, Figure>,
    mut commands: Commands,
    figures: Query<&Figure>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    let Ok(figure) = figures.get(added.entity) else {
        return;
    };
    for (index, bone) in skeleton::bones(&figure.pose).into_iter().enumerate() {
        let capsule = Capsule3d::new(bone.shape.radius, bone.shape.length);
        let mesh = capsule.mesh().longitudes(14).latitudes(8);
        commands.spawn((
            ChildOf(added.entity),
            BoneMesh { index },
            Mesh3d(meshes.add(mesh)),
            figure.look(bone.shape.paint),
        ));
    }
}

/// Moves each figure's capsules into its pose.
pub(super) fn place_bones(
    figures: Query<(Ref<Figure>, Option<&RiggedFigure>, &Children)>,
    mut meshes: Query<(&BoneMesh, &mut Transform, &mut Visibility)>,
) {
    for (figure, rigged, children) in &figures {
        let has_model = rigged.is_some_and(|rigged| rigged.casting().is_some());
        let mut own_meshes = meshes.iter_many_mut(children);
        while let Some((_, _, mut visibility)) = own_meshes.fetch_next() {
            visibility.set_if_neq(visible_if(!has_model));
        }
        if !figure.is_changed() {
            continue;
        }
        let bones = skeleton::bones(&figure.pose);
        let scale = figure.height / MODEL_HEIGHT;
        let mut own_meshes = meshes.iter_many_mut(children);
        while let Some((mesh, mut transform, _)) = own_meshes.fetch_next() {
            let bone = &bones[mesh.index];
            let direction = (bone.to - bone.from).normalize_or(Vec3::Y);
            *transform = Transform {
                translation: bone.from.midpoint(bone.to) * scale,
                rotation: Quat::from_rotation_arc(Vec3::Y, direction),
                scale: Vec3::splat(scale),
            };
        }
    }
}
