//! Guards that walk from waypoint to waypoint, and send back a thief whom they see.

use bevy::prelude::*;
use parapet_runtime::prelude::*;

use crate::player::Hideout;
use crate::{Progress, figure};

const UNIFORM: Color = Color::srgb(0.75, 0.2, 0.15);
/// In metres.
const EYE_HEIGHT: f32 = 1.6;
/// A guard sees what is within this cosine of straight ahead, which is 45°.
const FIELD_OF_VIEW: f32 = 0.7;

#[derive(Component, Reflect)]
#[reflect(@About("Walks its patrol, and catches a thief whom it sees."))]
#[reflect(@ShownAs::Model("art/guard.glb"))]
struct Guard {
    #[reflect(@0.0..=6.0, @About("In metres a second."))]
    speed: f32,
    #[reflect(@1.0..=30.0, @About("How far it sees, in metres."))]
    sight: f32,
    #[reflect(@LinkTo("waypoint"), @About("Where it goes first."))]
    patrol: Option<Entity>,
}

impl Default for Guard {
    fn default() -> Self {
        Self {
            speed: 1.5,
            sight: 4.0,
            patrol: None,
        }
    }
}

#[derive(Component, Reflect, Default)]
#[reflect(@About("A corner of a guard's patrol."))]
#[reflect(@ShownAs::Box(vec3(0.3, 0.1, 0.3), Color::srgb(0.3, 0.75, 0.95)))]
struct Waypoint {
    #[reflect(@LinkTo("waypoint"))]
    next: Option<Entity>,
}

pub fn plugin(app: &mut App) {
    app.register_level_class::<Guard>("guard")
        .register_level_class::<Waypoint>("waypoint")
        .add_observer(dress)
        .add_systems(Update, (patrol, catch_thief));
}

fn dress(added: On<Add, Guard>, mut commands: Commands, assets: Res<AssetServer>) {
    let visor = (
        Mesh3d(assets.add(Cuboid::new(0.5, 0.12, 0.3).into())),
        MeshMaterial3d(assets.add(StandardMaterial::from(Color::BLACK))),
        Transform::from_xyz(0.0, 1.5, -0.22),
        ChildOf(added.entity),
    );
    commands.spawn(visor);
    commands.spawn((figure(UNIFORM, &assets), ChildOf(added.entity)));
}

fn patrol(
    time: Res<Time>,
    mut guards: Query<(&mut Guard, &mut Transform)>,
    waypoints: Query<(&Waypoint, &Transform), Without<Guard>>,
) {
    for (mut guard, mut transform) in &mut guards {
        let Some((waypoint, goal)) = guard.patrol.and_then(|it| waypoints.get(it).ok()) else {
            continue;
        };
        let goal = goal.translation;
        if transform.translation == goal {
            guard.patrol = waypoint.next;
            continue;
        }
        let step = guard.speed * time.delta_secs();
        transform.look_at(goal, Vec3::Y);
        transform.translation = transform.translation.move_towards(goal, step);
    }
}

fn catch_thief(
    guards: Query<(&Guard, &Transform)>,
    thief: Single<(&mut Character, &Hideout)>,
    simulation: Res<Simulation>,
    mut progress: ResMut<Progress>,
) {
    let (mut character, hideout) = thief.into_inner();
    let body = &character.profile.body;
    // Crouching behind half cover hides the thief.
    let height = body.height_when(character.state.crouched);
    let head = character.state.position + Vec3::Y * (height - body.radius);
    let is_seen = guards.iter().any(|(guard, transform)| {
        let eye = transform.translation + Vec3::Y * EYE_HEIGHT;
        let (direction, distance) = (head - eye).normalize_and_length();
        distance < guard.sight
            && direction.dot(*transform.forward()) > FIELD_OF_VIEW
            && simulation.world().ray(eye, direction, distance).is_none()
    });
    if is_seen {
        progress.times_caught += 1;
        character.teleport(hideout.0.position, hideout.0.yaw);
    }
}
