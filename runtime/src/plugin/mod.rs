//! The movement modes in a Bevy game: add [`ParapetPlugin`], and put a [`Character`] on an entity.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use parapet_runtime::plugin::{
//!     CharacterEvent, FollowCamera, LevelSource, ParapetPlugin, PlayerControls,
//! };
//!
//! App::new()
//!     .add_plugins((DefaultPlugins, ParapetPlugin))
//!     .add_systems(Startup, |mut commands: Commands, assets: Res<AssetServer>| {
//!         commands.insert_resource(LevelSource(assets.load("arena.level.toml")));
//!         let player = commands.spawn(PlayerControls::default()).id();
//!         commands.spawn(FollowCamera::new(player));
//!     })
//!     .add_systems(Update, |mut events: MessageReader<CharacterEvent>| {
//!         for message in events.read() {
//!             info!("{:?}", message.event);
//!         }
//!     })
//!     .run();
//! ```
//!
//! With the `render` feature, `LevelMeshesPlugin` draws the level, and `FiguresPlugin` the model
//! that a character's profile names.
//!
//! With avian3d's plugins in the app too, characters also collide with the game's own colliders and
//! push its dynamic bodies, and those collide with the level and the characters. The level's own
//! props become such bodies.

mod asset;
mod bodies;
mod character;
mod character_body;
mod classes;
mod controls;
mod driving;
#[cfg(feature = "render")]
#[doc(hidden)]
pub mod figures;
mod follow;
mod live;
#[cfg(feature = "render")]
#[doc(hidden)]
pub mod meshes;
mod mirror;
mod objects;
mod owners;
mod pace;
mod place;
mod profile_asset;
mod props;
mod reflection;
mod simulation;
mod source;
mod spawning;
mod tactics_asset;
mod track;
mod worlds;

pub use asset::LevelAsset;
use avian3d::schedule::PhysicsSchedulePlugin;
use bevy::prelude::*;
use bevy::transform::TransformSystems;
#[cfg(feature = "net")]
pub(crate) use character::{Actor, SteppedElsewhere, step as step_characters};
pub use character::{Character, CharacterEvent};
pub use character_body::{BodyOf, CharacterBody};
pub use classes::{About, LevelClassApp, LevelClasses, LevelVolume, LinkTo, ShownAs};
pub use controls::{
    ButtonAction, LookAction, MoveAction, PlayerControls, TurnAction, default_bindings,
};
#[cfg(feature = "render")]
#[doc(inline)]
pub use figures::{FigureFailed, FiguresPlugin, RiggedFigure};
pub use follow::FollowCamera;
#[cfg(feature = "render")]
#[doc(inline)]
pub use meshes::{LevelMeshesPlugin, LevelVisual};
pub use mirror::SurfaceTags;
pub use objects::{LevelMarker, LevelObject, LevelObjects};
pub use owners::ColliderOwners;
pub use profile_asset::{ProfileAsset, ProfileSource};
pub use props::LevelProp;
pub use simulation::Simulation;
pub use source::{LevelFailed, LevelReady, LevelSource};
pub use spawning::ActiveLevel;
pub use tactics_asset::TacticsAsset;

/// Steps every [`Character`] in `FixedUpdate`, [`TICK_RATE`](crate::movement::TICK_RATE) times a
/// second whatever the rate of that schedule.
///
/// If `Time<Fixed>` still has Bevy's default rate when the plugin is added, it is given that one.
#[derive(Debug, Clone, Copy, Default)]
pub struct ParapetPlugin;

/// When the plugin's work is done, for ordering a game's own systems.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ParapetSystems {
    /// In `PreUpdate`: devices become each player's input.
    ReadInput,
    /// In `FixedUpdate`: the level and the game's colliders become the collision world.
    BuildWorld,
    /// In `FixedUpdate`: every character plays the ticks that are due, which at the plugin's own
    /// rate is always one. Code that drives one sets its input before this.
    Step,
    /// In `PostUpdate`: characters, platforms and cameras get their transforms for this frame.
    Present,
    /// In `PreUpdate`: a level that is new or has changed gets its entities, even during a pause.
    SpawnLevel,
}

impl Plugin for ParapetPlugin {
    fn build(&self, app: &mut App) {
        let mut time = app.world_mut().get_resource_or_init::<Time<Fixed>>();
        if time.timestep() == Time::<Fixed>::default().timestep() {
            time.set_timestep(pace::tick_length());
        }
        app.init_resource::<Simulation>()
            .init_resource::<ActiveLevel>()
            .init_resource::<LevelObjects>()
            .init_resource::<LevelClasses>()
            .init_resource::<spawning::SpawnedLevel>()
            .init_resource::<live::LiveLevel>()
            .init_resource::<mirror::Mirror>()
            .init_resource::<worlds::Worlds>()
            .add_message::<CharacterEvent>()
            .add_message::<LevelReady>()
            .add_message::<LevelFailed>()
            .add_observer(character::place)
            .add_observer(spawning::forget_despawned)
            .add_plugins(controls::plugin);
        schedule(app);
        // At once if it can be, so that a later plugin may load a level as it is built.
        add_assets(app);
    }

    /// What depends on other plugins waits until now, so that a game may add those in any order.
    fn finish(&self, app: &mut App) {
        add_assets(app);
        if app.is_plugin_added::<PhysicsSchedulePlugin>() {
            app.world_mut().resource_mut::<mirror::Mirror>().has_physics = true;
            app.add_observer(props::give_body);
            bodies::plugin(app);
            character_body::plugin(app);
        }
    }
}

fn schedule(app: &mut App) {
    let spawn_level = (
        spawning::follow_level,
        classes::fill_components,
        worlds::build.run_if(live::has_changes),
    );
    app.add_systems(
        PreUpdate,
        spawn_level.chain().in_set(ParapetSystems::SpawnLevel),
    );

    let follow_game = (
        driving::follow_transforms,
        driving::follow_layers,
        mirror::follow_colliders,
        worlds::build,
    );
    let build_world = (
        simulation::count_ticks,
        spawning::follow_level,
        classes::fill_components,
        follow_game.chain().run_if(simulation::is_tick_due),
    );
    let step = (
        character::follow_writes,
        character::begin_timestep,
        character::step,
    );
    let each_timestep = (ParapetSystems::BuildWorld, ParapetSystems::Step).chain();
    app.configure_sets(FixedUpdate, each_timestep)
        .add_systems(
            FixedUpdate,
            build_world.chain().in_set(ParapetSystems::BuildWorld),
        )
        .add_systems(FixedUpdate, step.chain().in_set(ParapetSystems::Step));

    let each_frame = ParapetSystems::Present
        .before(TransformSystems::Propagate)
        .before(bevy_camera::CameraUpdateSystems);
    let present = (
        objects::place_platforms,
        character::follow_writes,
        character::interpolate,
        follow::follow,
    );
    app.configure_sets(PostUpdate, each_frame)
        .add_systems(PostUpdate, present.chain().in_set(ParapetSystems::Present));
}

/// Does nothing without Bevy's asset system, or if it has been done.
fn add_assets(app: &mut App) {
    let is_done = app.world().contains_resource::<Assets<LevelAsset>>();
    if app.is_plugin_added::<AssetPlugin>() && !is_done {
        source::plugin(app);
        profile_asset::plugin(app);
        tactics_asset::plugin(app);
    }
}
