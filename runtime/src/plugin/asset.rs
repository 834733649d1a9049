//! Levels through Bevy's asset system, so they load from wherever a game keeps its assets, and reload with them.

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

/// A `.level.toml` with its imports. A `.glb` or a `.gltf` loads as one too, if this type is asked for.
#[derive(Asset, TypePath, Debug, Clone)]
#[non_exhaustive]
pub struct LevelAsset {
    /// The level.
    pub level: Level,
}

/// Makes an asset the [`ActiveLevel`] when it has loaded, and again when it changes. Until then, characters wait.
#[derive(Resource, Debug, Clone)]
pub struct LevelSource(pub Handle<LevelAsset>);

/// The [`LevelSource`] has become the active level.
#[derive(Message, Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct LevelReady {
    /// Where the editor would begin play. A level with no start and no floor has none.
    pub start: Option<Start>,
}

/// Which asset is the active level, and whether that has been announced.
#[derive(Resource, Default)]
struct Applied(Option<AssetId<LevelAsset>>, bool);

pub(super) fn plugin(app: &mut App) {
    let is_loaded = |source: Option<Res<LevelSource>>, applied: Res<Applied>| {
        source.is_none_or(|it| applied.0 == Some(it.0.id()))
    };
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

fn apply(
    (source, assets): (Res<LevelSource>, Res<Assets<LevelAsset>>),
    (mut applied, mut active): (ResMut<Applied>, ResMut<ActiveLevel>),
    mut events: MessageReader<AssetEvent<LevelAsset>>,
) {
    let is_new = events
        .read()
        .filter(|event| event.is_modified(&source.0))
        .count()
        > 0
        || applied.0 != Some(source.0.id());
    if let Some(asset) = assets.get(&source.0).filter(|_| is_new) {
        (active.0, *applied) = (asset.level.clone(), Applied(Some(source.0.id()), false));
    }
}

fn announce(
    mut applied: ResMut<Applied>,
    level: Res<ActiveLevel>,
    simulation: Res<Simulation>,
    mut ready: MessageWriter<LevelReady>,
) {
    if applied.0.is_some() && !std::mem::replace(&mut applied.1, true) {
        ready.write(LevelReady {
            start: default_start(&level.0, &Profile::default(), simulation.world()),
        });
    }
}

#[derive(TypePath)]
struct LevelLoader;

impl AssetLoader for LevelLoader {
    type Asset = LevelAsset;
    type Settings = ();
    type Error = FileError;

    /// The reader can't wait for a file, so it runs again with those that it asked for until it asks for no more.
    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<LevelAsset, FileError> {
        let (own, mut bytes, mut files) = (context.path().clone(), Vec::new(), Fetched::default());
        reader
            .read_to_end(&mut bytes)
            .await
            .map_err(|error| FileError::new(&own, error))?;
        files.known.insert(normalized(own.path()), Some(bytes));
        let loaded = loop {
            let (outcome, wanted) = (
                Level::open_from(&files, own.path(), 1.0),
                files.wanted.take(),
            );
            if wanted.is_empty() {
                break outcome?;
            }
            for path in wanted {
                let asset =
                    AssetPath::from_path_buf(path.clone()).with_source(own.source().clone_owned());
                files
                    .known
                    .insert(path, context.read_asset_bytes(asset).await.ok());
            }
        };
        loaded
            .warnings
            .iter()
            .for_each(|warning| warn!("{warning}"));
        Ok(LevelAsset {
            level: loaded.level,
        })
    }

    fn extensions(&self) -> &[&str] {
        &["level.toml"]
    }
}

#[derive(Default)]
struct Fetched {
    /// Each file that has been tried, with its contents if it is there.
    known: HashMap<PathBuf, Option<Vec<u8>>>,
    wanted: RefCell<BTreeSet<PathBuf>>,
}

impl Fetched {
    fn get(&self, path: &Path) -> Option<&Vec<u8>> {
        let known = self.known.get(&normalized(path));
        self.wanted
            .borrow_mut()
            .extend(known.is_none().then(|| normalized(path)));
        known?.as_ref()
    }
}

impl Files for Fetched {
    fn read(&self, path: &Path, _: u64) -> Result<Vec<u8>, String> {
        self.get(path)
            .cloned()
            .ok_or_else(|| "no such asset".into())
    }

    fn find(&self, folder: &Path, relative: &str) -> Option<PathBuf> {
        Some(folder.join(relative)).filter(|path| self.get(path).is_some())
    }
}

/// Packed and embedded assets know nothing of `..`.
fn normalized(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut path, step| {
        match step {
            Component::CurDir => {}
            Component::ParentDir if path.file_name().is_some() => _ = path.pop(),
            step => path.push(step),
        }
        path
    })
}
