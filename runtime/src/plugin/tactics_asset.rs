//! Baked tactics through Bevy's asset system.

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use bevy::prelude::*;

use super::asset::read_all;
use crate::file::FileError;
use crate::level::Level;
use crate::profile::Profile;
use crate::tactics::Tactics;

/// A `.tactics` file. One that is damaged fails to load.
#[derive(Asset, TypePath, Debug, Clone)]
pub struct TacticsAsset {
    file: String,
    tactics: Tactics,
}

impl TacticsAsset {
    /// Its tactics, unless they were baked for another level or profile. This hashes the whole level,
    /// so keep what it gives.
    pub fn for_level(&self, level: &Level, profile: &Profile) -> Result<Tactics, FileError> {
        self.tactics.check_fresh(&self.file, level, profile)?;
        Ok(self.tactics.clone())
    }
}

pub(super) fn plugin(app: &mut App) {
    app.init_asset::<TacticsAsset>()
        .register_asset_loader(TacticsLoader);
}

#[derive(TypePath)]
struct TacticsLoader;

impl AssetLoader for TacticsLoader {
    type Asset = TacticsAsset;
    type Settings = ();
    type Error = FileError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<TacticsAsset, FileError> {
        let bytes = read_all(reader, context.path()).await?;
        let file = context.path().to_string();
        let tactics = Tactics::read(&file, &bytes)?;
        Ok(TacticsAsset { file, tactics })
    }

    fn extensions(&self) -> &[&str] {
        &["tactics"]
    }
}
