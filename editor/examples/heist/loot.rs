//! Gems to take, a door that opens for enough of them, and the way out.

use bevy::prelude::*;
use parapet_runtime::prelude::*;

use crate::{Progress, Screen};

/// How near a thief's feet must come to a gem, in metres.
const REACH: f32 = 1.2;
/// In metres a second.
const DOOR_SPEED: f32 = 2.0;
const GOLD: Color = Color::srgb(1.0, 0.75, 0.1);

#[derive(Component, Reflect)]
#[reflect(@About("Adds to the loot."), @ShownAs::Box(Vec3::splat(0.4), GOLD))]
struct Gem {
    #[reflect(@1..=100)]
    value: u32,
    color: Color,
}

impl Default for Gem {
    fn default() -> Self {
        Self {
            value: 1,
            color: GOLD,
        }
    }
}

#[derive(Component, Reflect, Default)]
#[reflect(@About("Give this to a block. It slides open when a trigger tells it to."))]
struct Door {
    #[reflect(@About("How far it slides, in metres."))]
    slides_by: Vec3,
}

#[derive(Component, Reflect, Default)]
#[reflect(@About("Opens a door for a thief with enough loot."))]
#[reflect(@ShownAs::Volume(vec3(3.0, 2.0, 3.0), Color::srgb(0.95, 0.5, 0.85)))]
struct Trigger {
    #[reflect(@LinkTo("door"))]
    opens: Option<Entity>,
    #[reflect(@0..=1000)]
    needs_loot: u32,
}

#[derive(Component, Reflect, Default)]
#[reflect(@About("Ends the heist."))]
#[reflect(@ShownAs::Volume(vec3(3.0, 2.0, 3.0), Color::srgb(0.4, 0.9, 0.6)))]
struct Exit;

/// Where a door that has been opened is going.
#[derive(Component)]
struct SlidingTo(Vec3);

pub fn plugin(app: &mut App) {
    app.register_level_class::<Gem>("gem")
        .register_level_class::<Door>("door")
        .register_level_class::<Trigger>("trigger")
        .register_level_class::<Exit>("exit")
        .add_observer(show_gem)
        .add_systems(Update, (take_gems, open_doors, slide_doors, leave));
}

/// On `Insert`, so that a colour which is changed in the editor shows.
fn show_gem(
    inserted: On<Insert, Gem>,
    mut commands: Commands,
    gems: Query<&Gem>,
    assets: Res<AssetServer>,
) {
    let Ok(gem) = gems.get(inserted.entity) else {
        return;
    };
    let tilted = Quat::from_euler(EulerRot::XYZ, 0.6, 0.0, 0.8);
    let look = (
        Mesh3d(assets.add(Cuboid::from_length(0.35).into())),
        MeshMaterial3d(assets.add(StandardMaterial::from(gem.color))),
        Transform::from_xyz(0.0, 0.6, 0.0).with_rotation(tilted),
    );
    let mut entity = commands.entity(inserted.entity);
    entity.despawn_children().with_child(look);
}

fn take_gems(
    mut commands: Commands,
    thief: Single<&Character>,
    gems: Query<(Entity, &Gem, &Transform)>,
    mut progress: ResMut<Progress>,
) {
    for (entity, gem, transform) in &gems {
        if transform.translation.distance(thief.state.position) < REACH {
            progress.loot += gem.value;
            commands.entity(entity).despawn();
        }
    }
}

fn open_doors(
    mut commands: Commands,
    thief: Single<&Character>,
    triggers: Query<(&Trigger, &LevelVolume, &Transform)>,
    shut_doors: Query<(&Door, &Transform), Without<SlidingTo>>,
    progress: Res<Progress>,
) {
    for (trigger, volume, transform) in &triggers {
        if progress.loot >= trigger.needs_loot
            && volume.contains(transform, waist_of(&thief))
            && let Some(entity) = trigger.opens
            && let Ok((door, shut)) = shut_doors.get(entity)
        {
            let open = shut.translation + door.slides_by;
            commands.entity(entity).insert(SlidingTo(open));
        }
    }
}

fn slide_doors(time: Res<Time>, mut doors: Query<(&SlidingTo, &mut Transform)>) {
    for (open, mut transform) in &mut doors {
        if transform.translation != open.0 {
            let step = DOOR_SPEED * time.delta_secs();
            transform.translation = transform.translation.move_towards(open.0, step);
        }
    }
}

fn leave(
    thief: Single<&Character>,
    exits: Query<(&LevelVolume, &Transform), With<Exit>>,
    mut progress: ResMut<Progress>,
    mut screen: ResMut<NextState<Screen>>,
) {
    let waist = waist_of(&thief);
    if exits.iter().any(|(volume, at)| volume.contains(at, waist)) {
        progress.outcome = Some(format!("You got away with loot worth {}.", progress.loot));
        screen.set(Screen::Menu);
    }
}

/// The feet would be just on the edge of a volume that stands on the floor.
fn waist_of(thief: &Character) -> Vec3 {
    thief.state.position + Vec3::Y * thief.profile.body.crouch_height / 2.0
}
