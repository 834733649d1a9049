//! A level's life as an asset: loading, failing, reloading, beginning again and going away.

use std::sync::Arc;

use bevy::asset::{AssetLoadError, LoadState};
use bevy::prelude::*;

use super::asset::LevelLoader;
use super::{ActiveLevel, LevelAsset, ParapetSystems, Simulation};
use crate::file::FileError;
use crate::level::{Level, Start};
use crate::movement::default_start;

/// Makes an asset the [`ActiveLevel`] when it has loaded, and again when it changes. Until then,
/// characters wait.
///
/// Inserting it always begins its level afresh, and removing it empties the active level.
#[derive(Resource, Debug, Clone)]
pub struct LevelSource(pub Handle<LevelAsset>);

/// The [`LevelSource`] has become the active level, or has begun again. Its entities and its
/// collision world are there.
#[derive(Message, Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct LevelReady {
    /// Where the editor would begin play. A level with no start and no floor has none.
    pub start: Option<Start>,
    /// Whether only its files have changed, so that play goes on.
    pub is_reload: bool,
}

/// The [`LevelSource`] could not be loaded. If it had loaded before, that version stays.
#[derive(Message, Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct LevelFailed {
    /// The file, the place in it and the cause.
    pub error: FileError,
}

/// How far the source has come.
#[derive(Resource, Default)]
struct Applied {
    /// The asset that is the active level.
    asset: Option<AssetId<LevelAsset>>,
    /// Whether it has changed since the last [`LevelReady`].
    is_reloaded: bool,
    /// What the [`Simulation`] had counted by then.
    restarts: u64,
    /// What the last [`LevelFailed`] was about.
    failure: Option<Arc<AssetLoadError>>,
}

pub(super) fn plugin(app: &mut App) {
    let before_spawning = (apply, report_failure).chain();
    app.init_asset::<LevelAsset>()
        .register_asset_loader(LevelLoader)
        .init_resource::<Applied>()
        .add_observer(unload)
        .configure_sets(FixedUpdate, ParapetSystems::Step.run_if(is_loaded))
        .add_systems(
            PreUpdate,
            (
                before_spawning.before(ParapetSystems::SpawnLevel),
                announce.after(ParapetSystems::SpawnLevel),
            )
                .run_if(resource_exists::<LevelSource>),
        );
}

/// False while a [`LevelSource`] is still loading, or has failed to.
fn is_loaded(source: Option<Res<LevelSource>>, applied: Res<Applied>) -> bool {
    source.is_none_or(|source| applied.asset == Some(source.0.id()))
}

fn apply(
    source: Res<LevelSource>,
    assets: Res<Assets<LevelAsset>>,
    mut applied: ResMut<Applied>,
    mut active: ResMut<ActiveLevel>,
    mut simulation: ResMut<Simulation>,
    mut events: MessageReader<AssetEvent<LevelAsset>>,
) {
    if source.is_changed() {
        applied.asset = None;
        applied.failure = None;
    }
    let id = source.0.id();
    // Every event is read, so that none is left for the next frame.
    let is_modified = events.read().filter(|it| it.is_modified(id)).count() > 0;
    let Some(asset) = assets.get(id) else {
        return;
    };
    if applied.asset != Some(id) {
        applied.asset = Some(id);
        active.0 = asset.level.clone();
        simulation.restart();
    } else if is_modified {
        applied.is_reloaded = true;
        active.0 = asset.level.clone();
    }
}

fn report_failure(
    source: Res<LevelSource>,
    server: Res<AssetServer>,
    mut applied: ResMut<Applied>,
    mut failures: MessageWriter<LevelFailed>,
) {
    let LoadState::Failed(failure) = server.load_state(&source.0) else {
        return;
    };
    let known = applied.failure.as_ref();
    if known.is_some_and(|known| Arc::ptr_eq(known, &failure)) {
        return;
    }
    let own_error = match &*failure {
        AssetLoadError::AssetLoaderError(wrapped) => wrapped.error().downcast_ref::<FileError>(),
        _ => None,
    };
    let file = source.0.path().map(ToString::to_string).unwrap_or_default();
    let error = own_error
        .cloned()
        .unwrap_or_else(|| FileError::new(file, &failure));
    failures.write(LevelFailed { error });
    applied.failure = Some(failure);
}

fn announce(
    mut applied: ResMut<Applied>,
    level: Res<ActiveLevel>,
    simulation: Res<Simulation>,
    mut ready: MessageWriter<LevelReady>,
) {
    let has_begun = applied.restarts != simulation.restarts;
    if applied.asset.is_none() || !(has_begun || applied.is_reloaded) {
        return;
    }
    applied.restarts = simulation.restarts;
    applied.is_reloaded = false;
    let profile = level.0.profile().unwrap_or_default();
    ready.write(LevelReady {
        start: default_start(&level.0, &profile, simulation.world()),
        is_reload: !has_begun,
    });
}

fn unload(_: On<Remove, LevelSource>, mut active: ResMut<ActiveLevel>) {
    active.0 = Level::default();
}
