//! Levels through Bevy's asset system, so they load from wherever a game keeps its assets, and
//! reload with them.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::path::{Component, Path, PathBuf};

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, AssetPath, LoadContext};
use bevy::prelude::*;

use crate::file::FileError;
use crate::level::{Files, Level};

/// A `.level.toml` with its imports. A `.glb`, a `.gltf` or a Quake `.map` loads as one too, if
/// this type is asked for.
///
/// A level with an import that can't be read fails to load, since it would have holes in it.
#[derive(Asset, TypePath, Debug, Clone)]
#[non_exhaustive]
pub struct LevelAsset {
    /// The level.
    pub level: Level,
    /// What was wrong with its files but did not stop it from loading. Each is logged too.
    pub warnings: Vec<FileError>,
}

#[derive(TypePath)]
pub(super) struct LevelLoader;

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
        let bytes = read_all(reader, &own).await?;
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
        let advice = "That must be among the assets, with the same letter case, and be readable.";
        loaded.level.check_imports_present(&own, advice)?;
        Ok(LevelAsset {
            level: loaded.level,
            warnings: loaded.warnings,
        })
    }

    fn extensions(&self) -> &[&str] {
        &["level.toml"]
    }
}

/// The contents of the asset at `path`.
pub(super) async fn read_all(
    reader: &mut dyn Reader,
    path: &AssetPath<'_>,
) -> Result<Vec<u8>, FileError> {
    let mut bytes = Vec::new();
    let read = reader.read_to_end(&mut bytes).await;
    read.map_err(|error| FileError::new(path, error))?;
    Ok(bytes)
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
