//! Levels through Bevy's asset system, so they load from wherever a game keeps its assets, and
//! reload with them.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::path::{Component, Path, PathBuf};

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, AssetPath, LoadContext};
use bevy::prelude::*;

use super::{ActiveLevel, ParapetSystems, Simulation};
use crate::file::FileError;
use crate::level::{Files, Level, Start};
use crate::movement::default_start;
use crate::profile::Profile;

/// A `.level.toml` with its imports. A `.glb`, a `.gltf` or a Quake `.map` loads as one too, if
/// this type is asked for.
#[derive(Asset, TypePath, Debug, Clone)]
#[non_exhaustive]
pub struct LevelAsset {
    /// The level.
    pub level: Level,
}

/// Makes an asset the [`ActiveLevel`] when it has loaded, and again when it changes. Until then,
/// characters wait.
#[derive(Resource, Debug, Clone)]
pub struct LevelSource(pub Handle<LevelAsset>);

/// The [`LevelSource`] has become the active level.
#[derive(Message, Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct LevelReady {
    /// Where the editor would begin play. A level with no start and no floor has none.
    pub start: Option<Start>,
}

/// Which asset is the active level.
#[derive(Resource, Default)]
struct Applied {
    asset: Option<AssetId<LevelAsset>>,
    /// Whether its [`LevelReady`] has been sent.
    is_announced: bool,
}

pub(super) fn plugin(app: &mut App) {
    app.init_asset::<LevelAsset>()
        .register_asset_loader(LevelLoader)
        .init_resource::<Applied>()
        .configure_sets(FixedUpdate, ParapetSystems::Step.run_if(is_loaded))
        .add_systems(PreUpdate, apply.run_if(resource_exists::<LevelSource>))
        .add_systems(
            FixedUpdate,
            announce
                .after(ParapetSystems::BuildWorld)
                .before(ParapetSystems::Step),
        );
}

/// False while a [`LevelSource`] is still loading.
fn is_loaded(source: Option<Res<LevelSource>>, applied: Res<Applied>) -> bool {
    source.is_none_or(|source| applied.asset == Some(source.0.id()))
}

/// Makes the source the active level once it has loaded, and again when it changes.
fn apply(
    source: Res<LevelSource>,
    assets: Res<Assets<LevelAsset>>,
    mut applied: ResMut<Applied>,
    mut active: ResMut<ActiveLevel>,
    mut events: MessageReader<AssetEvent<LevelAsset>>,
) {
    let id = source.0.id();
    let mut is_new = applied.asset != Some(id);
    // Every event is read, so that none is left for the next frame.
    for event in events.read() {
        is_new |= event.is_modified(id);
    }
    if is_new && let Some(asset) = assets.get(id) {
        active.0 = asset.level.clone();
        applied.asset = Some(id);
        applied.is_announced = false;
    }
}

/// Sends [`LevelReady`] once the world of a new level is built.
fn announce(
    mut applied: ResMut<Applied>,
    level: Res<ActiveLevel>,
    simulation: Res<Simulation>,
    mut ready: MessageWriter<LevelReady>,
) {
    if applied.asset.is_none() || applied.is_announced {
        return;
    }
    applied.is_announced = true;
    let start = default_start(&level.0, &Profile::default(), simulation.world());
    ready.write(LevelReady { start });
}

#[derive(TypePath)]
struct LevelLoader;

impl AssetLoader for LevelLoader {
    type Asset = LevelAsset;
    type Settings = ();
    type Error = FileError;

    /// The reader can't wait for a file, so it runs again with those that it asked for until it
    /// asks for no more.
    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<LevelAsset, FileError> {
        let own = context.path().clone();
        let mut bytes = Vec::new();
        let read = reader.read_to_end(&mut bytes).await;
        read.map_err(|error| FileError::new(&own, error))?;
        let mut files = Fetched::default();
        files.known.insert(normalized(own.path()), Some(bytes));
        let loaded = loop {
            let outcome = Level::open_from(&files, own.path(), 1.0);
            let wanted = files.wanted.take();
            if wanted.is_empty() {
                break outcome?;
            }
            for path in wanted {
                let asset =
                    AssetPath::from_path_buf(path.clone()).with_source(own.source().clone_owned());
                let bytes = context.read_asset_bytes(asset).await.ok();
                files.known.insert(path, bytes);
            }
        };
        for warning in &loaded.warnings {
            warn!("{warning}");
        }
        Ok(LevelAsset {
            level: loaded.level,
        })
    }

    fn extensions(&self) -> &[&str] {
        &["level.toml"]
    }
}

/// The assets that a level's reader has asked for.
#[derive(Default)]
struct Fetched {
    /// Each file that has been tried, with its contents if it is there.
    known: HashMap<PathBuf, Option<Vec<u8>>>,
    /// Those that have not been tried yet.
    wanted: RefCell<BTreeSet<PathBuf>>,
}

impl Fetched {
    fn get(&self, path: &Path) -> Option<&Vec<u8>> {
        let path = normalized(path);
        let Some(known) = self.known.get(&path) else {
            self.wanted.borrow_mut().insert(path);
            return None;
        };
        known.as_ref()
    }
}

impl Files for Fetched {
    fn read(&self, path: &Path, _: u64) -> Result<Vec<u8>, String> {
        self.get(path)
            .cloned()
            .ok_or_else(|| "no such asset".into())
    }

    fn find(&self, folder: &Path, relative: &str) -> Option<PathBuf> {
        let path = folder.join(relative);
        self.get(&path).is_some().then_some(path)
    }
}

/// Packed and embedded assets know nothing of `..`.
fn normalized(path: &Path) -> PathBuf {
    let mut normalized = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normalized.file_name().is_some() => {
                normalized.pop();
            }
            other => normalized.push(other),
        }
    }
    normalized
}
