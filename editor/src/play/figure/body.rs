//! The component that shows a figure, and the capsules that are its children.

use std::f32::consts::TAU;

use bevy::prelude::*;
use parapet_runtime::movement::Posture;

use super::pose::Pose;
use super::skeleton::{self, MODEL_HEIGHT, Paint};
use crate::viewport::Look;

/// The length of a left and a right step together at 6 m/s, in metres.
const STRIDE_LENGTH: f32 = 3.0;
/// The rate at which the pose closes in on the one that is wanted, per second.
const EASE_RATE: f32 = 20.0;
/// How far the pose closes in on a frame with no time. A single step should still show its pose.
const EASE_WHEN_PAUSED: f32 = 0.5;

/// Shows a figure with its feet at its entity's origin.
#[derive(Component)]
#[require(Transform, Visibility)]
pub(crate) struct Figure {
    pub pose: Pose,
    /// When standing, in metres.
    pub height: f32,
    suit: Look,
    limbs: Look,
    trim: Look,
    /// Where in a stride it is, in radians.
    phase: f32,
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
            phase: 0.0,
        }
    }

    /// Advances the stride and eases toward a posture, over `seconds`.
    pub(in crate::play) fn follow(&mut self, posture: &Posture, height: f32, seconds: f32) {
        // In the model's own scale, so that a small character takes more steps.
        let speed = posture.velocity.xz().length() * MODEL_HEIGHT / height;
        // Short steps at low speed, and long ones at a sprint.
        let stride = STRIDE_LENGTH * (0.4 + speed / 10.0);
        self.phase = (self.phase + TAU * speed * seconds / stride) % TAU;

        let share = if seconds > 0.0 {
            1.0 - (-EASE_RATE * seconds).exp()
        } else {
            EASE_WHEN_PAUSED
        };
        self.pose = self.pose.toward(Pose::of(posture, self.phase), share);
        self.height = height;
    }

    /// This changes with each footfall.
    pub(in crate::play) fn is_left_foot_leading(&self) -> bool {
        self.phase < TAU / 2.0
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
    figures: Query<(&Figure, &Children), Changed<Figure>>,
    mut meshes: Query<(&BoneMesh, &mut Transform)>,
) {
    for (figure, children) in &figures {
        let bones = skeleton::bones(&figure.pose);
        let scale = figure.height / MODEL_HEIGHT;
        let mut own_meshes = meshes.iter_many_mut(children);
        while let Some((mesh, mut transform)) = own_meshes.fetch_next() {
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
