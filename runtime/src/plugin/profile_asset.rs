//! Profiles through Bevy's asset system, so that a running game follows the editor's.

use std::sync::Arc;

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use bevy::prelude::*;

use super::Character;
use super::asset::read_all;
use super::character::SteppedElsewhere;
use crate::file::FileError;
use crate::profile::Profile;

/// A profile file. One whose name doesn't end in `.profile.toml` loads if this type is asked for.
#[derive(Asset, TypePath, Debug, Clone)]
#[non_exhaustive]
pub struct ProfileAsset {
    /// The profile.
    pub profile: Arc<Profile>,
}

/// Keeps this entity's [`Character`] at the profile of an asset, from when that has loaded.
#[derive(Component, Reflect, Debug, Clone)]
#[reflect(Component)]
#[require(Character)]
pub struct ProfileSource(pub Handle<ProfileAsset>);

pub(super) fn plugin(app: &mut App) {
    app.init_asset::<ProfileAsset>()
        .register_asset_loader(ProfileLoader)
        .add_systems(PreUpdate, apply);
}

/// A networked character must keep the profile that its server has.
fn apply(
    assets: Res<Assets<ProfileAsset>>,
    mut characters: Query<(&ProfileSource, &mut Character), Without<SteppedElsewhere>>,
) {
    for (source, mut character) in &mut characters {
        if let Some(asset) = assets.get(&source.0)
            && !Arc::ptr_eq(&asset.profile, &character.profile)
        {
            character.profile = asset.profile.clone();
        }
    }
}

#[derive(TypePath)]
struct ProfileLoader;

impl AssetLoader for ProfileLoader {
    type Asset = ProfileAsset;
    type Settings = ();
    type Error = FileError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<ProfileAsset, FileError> {
        let bytes = read_all(reader, context.path()).await?;
        let profile = Arc::new(Profile::from_bytes(&context.path().to_string(), &bytes)?);
        Ok(ProfileAsset { profile })
    }

    fn extensions(&self) -> &[&str] {
        &["profile.toml"]
    }
}
