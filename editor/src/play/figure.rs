//! A jointed figure made of capsules, for the character and for the editor's ghost.

use std::f32::consts::TAU;

use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use parapet_runtime::movement::Posture;
use parapet_runtime::net::RemotePlayer;
use parapet_runtime::plugin::{Character, FollowCamera, ParapetSystems, Simulation};

use super::Pose;
use crate::viewport::{Look, ViewportSystems};

/// The height that the lengths below add up to, in metres.
const MODEL_HEIGHT: f32 = 1.8;
const LEG: f32 = 0.43;
const ARM: f32 = 0.28;
const ANKLE: f32 = 0.06;
/// The distance of one whole stride, left and right.
const STRIDE: f32 = 3.0;
/// How quickly the pose follows the mode, in e-foldings a second.
const EASE: f32 = 20.0;

#[derive(Clone, Copy)]
enum Paint {
    Suit,
    Limb,
    Trim,
}

/// Each bone's radius, length and paint, in the order of [`bones`].
const BONES: [(f32, f32, Paint); 17] = {
    use Paint::{Limb, Suit, Trim};
    let [thigh, shin, foot] = [(0.085, LEG, Limb), (0.062, LEG, Limb), (ANKLE, 0.13, Trim)];
    let [upper, fore] = [(0.056, ARM, Suit), (0.046, ARM, Limb)];
    let [hips, belly, chest, shoulders] = [
        (0.115, 0.13, Limb),
        (0.125, 0.2, Suit),
        (0.155, 0.1, Suit),
        (0.085, 0.3, Suit),
    ];
    let [head, visor, pack] = [(0.112, 0.04, Trim), (0.048, 0.1, Limb), (0.095, 0.16, Trim)];
    [
        hips, belly, chest, shoulders, head, visor, pack, thigh, shin, foot, upper, fore, thigh,
        shin, foot, upper, fore,
    ]
};

/// Shows a figure with its feet at its entity's origin.
#[derive(Component)]
#[require(Transform, Visibility)]
pub(crate) struct Figure {
    pub pose: Pose,
    /// Standing, in metres.
    pub height: f32,
    paints: [Look; 3],
    /// Where in a stride it is, in radians.
    pub(super) phase: f32,
}

#[derive(Component)]
struct Bone(usize);

/// A soft spot on the ground under the character, which tells its height where there are no shadows.
#[derive(Component)]
struct Spot;

impl Figure {
    fn painted(colors: [Color; 3]) -> Self {
        Self {
            pose: Pose::default(),
            height: MODEL_HEIGHT,
            paints: colors.map(Look::plain),
            phase: 0.0,
        }
    }

    pub(super) fn player() -> Self {
        Self::suited(Color::srgb_u8(255, 122, 40))
    }

    fn suited(suit: Color) -> Self {
        Self::painted([
            suit,
            Color::srgb_u8(52, 60, 78),
            Color::srgb_u8(245, 245, 240),
        ])
    }

    /// Strides on and eases toward a posture, for `seconds`.
    pub(super) fn follow(&mut self, posture: &Posture, height: f32, seconds: f32) {
        let speed = posture.velocity.xz().length() * MODEL_HEIGHT / height;
        // Short steps at low speed, long ones at a sprint.
        self.phase = (self.phase + TAU * speed * seconds / (STRIDE * (0.4 + speed / 10.0))) % TAU;
        // A single step passes no time, and still should show its pose.
        let share = if seconds > 0.0 {
            1.0 - (-EASE * seconds).exp()
        } else {
            0.5
        };
        (self.pose, self.height) = (
            self.pose.toward(Pose::of(posture, self.phase), share),
            height,
        );
    }

    pub fn ghost(opacity: f32) -> Self {
        Self::painted([
            Color::srgba(1.0, 0.62, 0.3, opacity),
            Color::srgba(0.3, 0.35, 0.45, opacity),
            Color::srgba(1.0, 1.0, 1.0, opacity),
        ])
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_observer(build)
        .add_observer(dress_other)
        .add_systems(
            PostUpdate,
            (animate, arrange)
                .chain()
                .after(ParapetSystems::Present)
                .before(ViewportSystems),
        );
}

/// Each newcomer gets another hue, away from the player's own orange.
fn dress_other(added: On<Add, RemotePlayer>, mut commands: Commands, mut count: Local<u16>) {
    *count = count.wrapping_add(1);
    commands
        .entity(added.entity)
        .insert(Figure::suited(Color::hsl(
            90.0 + f32::from(*count) * 97.0 % 250.0,
            0.7,
            0.55,
        )));
}

fn build(
    added: On<Add, Figure>,
    mut commands: Commands,
    figures: Query<(&Figure, Has<Character>)>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    let Ok((figure, is_character)) = figures.get(added.entity) else {
        return;
    };
    for (index, (radius, length, paint)) in BONES.into_iter().enumerate() {
        let mesh = meshes.add(
            Capsule3d::new(radius, length)
                .mesh()
                .longitudes(14)
                .latitudes(8),
        );
        commands.spawn((
            ChildOf(added.entity),
            Bone(index),
            Mesh3d(mesh),
            figure.paints[paint as usize].clone(),
        ));
    }
    if is_character {
        let disc = meshes.add(
            Circle::new(0.34)
                .mesh()
                .build()
                .rotated_by(Quat::from_rotation_arc(Vec3::Z, Vec3::Y)),
        );
        commands.spawn((
            ChildOf(added.entity),
            Spot,
            Mesh3d(disc),
            Look::plain(Color::BLACK.with_alpha(0.4)),
            NotShadowCaster,
        ));
    }
}

fn animate(
    (time, simulation): (Res<Time>, Res<Simulation>),
    camera: Single<(&FollowCamera, &Transform), Without<Spot>>,
    mut others: Query<(&RemotePlayer, &mut Figure, &mut Visibility), Without<Character>>,
    player: Single<(&Character, &Transform, &mut Figure, &mut Visibility)>,
    mut spot: Single<&mut Transform, (With<Spot>, Without<Character>)>,
) {
    let ((character, place, mut figure, mut visibility), (camera, eye)) =
        (player.into_inner(), *camera);
    let height = character.profile.body.height;
    figure.follow(&Posture::from(&character.state), height, time.delta_secs());
    for (other, mut figure, mut visibility) in &mut others {
        figure.follow(&other.posture, height, time.delta_secs());
        let is_in_the_way = eye
            .translation
            .distance(other.posture.position + Vec3::Y * height * 0.8)
            < height / 2.0;
        visibility.set_if_neq(if is_in_the_way {
            Visibility::Hidden
        } else {
            Visibility::Inherited
        });
    }
    visibility.set_if_neq(if camera.rig.is_inside_figure(&character.profile) {
        Visibility::Hidden
    } else {
        Visibility::Inherited
    });
    let ground = simulation.world().ray(
        place.translation + Vec3::Y * character.profile.body.radius,
        Vec3::NEG_Y,
        20.0,
    );
    **spot = ground.map_or(Transform::from_scale(Vec3::splat(1e-4)), |ground| {
        Transform {
            translation: Vec3::Y * (ground.point.y - place.translation.y + 0.015),
            rotation: Quat::from_rotation_arc(Vec3::Y, place.rotation.inverse() * ground.normal),
            scale: Vec3::splat(height / MODEL_HEIGHT),
        }
    });
}

fn arrange(
    figures: Query<(&Figure, &Children), Changed<Figure>>,
    mut parts: Query<(&Bone, &mut Transform)>,
) {
    for (figure, children) in &figures {
        let (ends, scale) = (bones(&figure.pose), figure.height / MODEL_HEIGHT);
        let mut parts = parts.iter_many_mut(children);
        while let Some((Bone(index), mut transform)) = parts.fetch_next() {
            let [from, to] = ends[*index];
            let rotation = Quat::from_rotation_arc(Vec3::Y, (to - from).normalize_or(Vec3::Y));
            *transform = Transform {
                translation: from.midpoint(to) * scale,
                rotation,
                scale: Vec3::splat(scale),
            };
        }
    }
}

/// The two ends of each of [`BONES`], with the lower foot on the ground.
fn bones(pose: &Pose) -> Vec<[Vec3; 2]> {
    let forward = |degrees: f32| Quat::from_rotation_x(degrees.to_radians());
    let rightward = |degrees: f32| Quat::from_rotation_z(-degrees.to_radians());
    let torso = rightward(pose.lean.y) * forward(-pose.lean.x);
    let (up, across) = (
        |height: f32| torso * Vec3::Y * height,
        |at: Vec3, half: f32| [at - torso * Vec3::X * half, at + torso * Vec3::X * half],
    );
    // The head stays nearly level, however the torso leans.
    let head = up(0.56) + Quat::IDENTITY.slerp(torso, 0.5) * Vec3::Y * 0.17;
    let mut bones = vec![
        [Vec3::NEG_X * 0.065, Vec3::X * 0.065],
        [up(0.1), up(0.3)],
        [up(0.32), up(0.42)],
        across(up(0.49), 0.15),
        [head - Vec3::Y * 0.02, head + Vec3::Y * 0.02],
        across(head + Vec3::new(0.0, 0.015, -0.075), 0.05),
        [0.27, 0.43].map(|height| up(height) + torso * Vec3::Z * 0.12),
    ];
    let mut lowest = 0.0f32;
    for ((side, leg), arm) in [-1.0, 1.0].into_iter().zip(pose.legs).zip(pose.arms) {
        let hip = Vec3::X * 0.1 * side;
        let knee = hip + forward(leg.x) * Vec3::NEG_Y * LEG;
        let ankle = knee + forward(leg.x - leg.y) * Vec3::NEG_Y * LEG;
        let toe = ankle + forward((leg.x - leg.y) / 4.0) * Vec3::NEG_Z * 0.13;
        let (shoulder, spread) = (
            up(0.49) + torso * Vec3::X * 0.21 * side,
            rightward(-arm.y * side),
        );
        let elbow = shoulder + spread * forward(arm.x) * Vec3::NEG_Y * ARM;
        let hand = elbow + spread * forward(arm.x + arm.z) * Vec3::NEG_Y * ARM;
        bones.extend([
            [hip, knee],
            [knee, ankle],
            [ankle, toe],
            [shoulder, elbow],
            [elbow, hand],
        ]);
        lowest = lowest.min(ankle.y).min(knee.y);
    }
    // The body is centred over its feet's place, and so stays within its capsule.
    let hips = Vec3::new(0.0, ANKLE - lowest, -up(0.3).z);
    bones
        .into_iter()
        .map(|ends| {
            ends.map(|end| hips + rightward(pose.tilt) * end + Vec3::X * pose.lean.y * 0.004)
        })
        .collect()
}
