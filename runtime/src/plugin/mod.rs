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
//! With the `render` feature, `LevelMeshesPlugin` draws the level.
//!
//! With avian3d's plugins in the app too, characters also collide with the game's own colliders and
//! push its dynamic bodies, and those collide with the level and the characters. The level's own
//! props become such bodies.

mod asset;
mod bodies;
mod character;
mod controls;
mod follow;
mod markers;
#[cfg(feature = "render")]
#[doc(hidden)]
pub mod meshes;
mod mirror;
mod place;
mod props;

pub use asset::{LevelAsset, LevelReady, LevelSource};
use avian3d::schedule::PhysicsSchedulePlugin;
use bevy::prelude::*;
use bevy::transform::TransformSystems;
pub use character::{Character, CharacterEvent};
#[cfg(feature = "net")]
pub(crate) use character::{SteppedElsewhere, step as step_characters};
pub use controls::{
    ButtonAction, LookAction, MoveAction, PlayerControls, TurnAction, default_bindings,
};
pub use follow::FollowCamera;
pub use markers::LevelMarker;
#[cfg(feature = "render")]
#[doc(inline)]
pub use meshes::{LevelMeshesPlugin, LevelVisual};
pub use mirror::SurfaceTags;
pub use props::LevelProp;

use crate::level::Level;
use crate::movement::{CustomMode, Stepper, TICK_RATE};

/// Steps every [`Character`] in `FixedUpdate`, which it sets to [`TICK_RATE`].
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
    /// In `FixedUpdate`: every character takes a step. Code that drives one sets its input before
    /// this.
    Step,
    /// In `PostUpdate`: characters and cameras get their transforms for this frame.
    Present,
}

/// The level that characters move in. Without one they have only the game's own colliders.
#[derive(Resource, Debug, Clone, Default)]
pub struct ActiveLevel(pub Level);

/// Keeps rooms, cuts and paint true after a game has changed the level.
fn rebuild_blocks(mut level: ResMut<ActiveLevel>) {
    match level.bypass_change_detection().0.rebuild_blocks() {
        Ok(rebuilt) if rebuilt.is_empty() => {}
        Ok(_) => level.set_changed(),
        Err(error) => error!("{error}"),
    }
}

/// What all characters share.
#[derive(Resource, Default)]
#[non_exhaustive]
pub struct Simulation {
    /// How many ticks have been played. Moving platforms go by it.
    pub tick: u64,
    world: crate::world::World,
    stepper: Stepper,
}

impl Simulation {
    /// The collision world of the latest tick.
    pub fn world(&self) -> &crate::world::World {
        &self.world
    }

    /// Gives every character a mode of the game's own.
    pub fn add_mode(&mut self, mode: impl CustomMode) {
        self.stepper.add_mode(mode);
    }

    /// What steps the characters, with the modes that the game has added.
    pub fn stepper(&self) -> &Stepper {
        &self.stepper
    }

    /// Gives every character this stepper's modes, in place of any that were added before.
    pub fn set_stepper(&mut self, stepper: Stepper) {
        self.stepper = stepper;
    }

    /// The seconds of play at which this frame is drawn, between the last two ticks.
    pub fn seconds_shown(&self, time: &Time<Fixed>) -> f64 {
        let ticks = self.tick as f64 - 1.0 + time.overstep_fraction_f64();
        ticks.max(0.0) / f64::from(TICK_RATE)
    }
}

impl Plugin for ParapetPlugin {
    fn build(&self, app: &mut App) {
        app.insert_resource(Time::<Fixed>::from_hz(TICK_RATE.into()))
            .init_resource::<Simulation>()
            .init_resource::<ActiveLevel>()
            .init_resource::<mirror::Mirror>()
            .add_message::<CharacterEvent>()
            .add_message::<LevelReady>();

        let each_tick = (ParapetSystems::BuildWorld, ParapetSystems::Step).chain();
        let respawn_markers = markers::spawn.run_if(resource_changed::<ActiveLevel>);
        let rebuild_blocks = rebuild_blocks.run_if(resource_changed::<ActiveLevel>);
        let build_world = (rebuild_blocks, mirror::build_world, respawn_markers)
            .chain()
            .in_set(ParapetSystems::BuildWorld);
        app.configure_sets(FixedUpdate, each_tick)
            .add_systems(FixedUpdate, build_world)
            .add_systems(FixedUpdate, character::step.in_set(ParapetSystems::Step));

        let each_frame = ParapetSystems::Present
            .before(TransformSystems::Propagate)
            .before(bevy_camera::CameraUpdateSystems);
        let present = (character::interpolate, follow::follow).chain();
        app.configure_sets(PostUpdate, each_frame)
            .add_systems(PostUpdate, present.in_set(ParapetSystems::Present));

        app.add_observer(character::place)
            .add_plugins(controls::plugin);
    }

    /// What depends on other plugins waits until now, so that a game may add those in any order.
    fn finish(&self, app: &mut App) {
        if app.is_plugin_added::<AssetPlugin>() {
            asset::plugin(app);
        }
        if app.is_plugin_added::<PhysicsSchedulePlugin>() {
            app.world_mut().resource_mut::<mirror::Mirror>().has_physics = true;
            bodies::plugin(app);
            props::plugin(app);
        }
    }
}
