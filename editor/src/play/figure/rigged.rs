//! A profile's own model in the editor: its looks in the viewport's shadings, and its faults.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use bevy::asset::AssetPath;
use bevy::prelude::*;
use parapet_runtime::plugin::FigureFailed;
use parapet_runtime::profile;

use super::body::Figure;
use crate::document::Document;
use crate::play::Play;
use crate::viewport::Look;

/// Gives each mesh of a model a [`Look`], in place of the material that it was loaded with.
pub(super) fn dress(
    mut commands: Commands,
    meshes: Query<(Entity, &MeshMaterial3d<StandardMaterial>)>,
    parents: Query<&ChildOf>,
    figures: Query<&Figure>,
    materials: Res<Assets<StandardMaterial>>,
) {
    for (mesh, material) in &meshes {
        let Some(figure) = figures.iter_many(parents.iter_ancestors(mesh)).next() else {
            continue;
        };
        let own = materials.get(material).cloned().map(Look::of_model);
        if let Some(look) = figure.model_look().or(own) {
            let mut mesh = commands.entity(mesh);
            mesh.try_remove::<MeshMaterial3d<StandardMaterial>>();
            mesh.try_insert(look);
        }
    }
}

/// Keeps the faults of the profile's figure for as long as it has that figure.
pub(super) fn note_faults(
    mut failures: MessageReader<FigureFailed>,
    document: Res<Document>,
    mut play: ResMut<Play>,
    mut known: Local<Option<Arc<profile::Figure>>>,
) {
    let figure = &document.profile().figure;
    let is_alike = |old: &profile::Figure, new: &profile::Figure| {
        old.path() == new.path() && old.clips == new.clips
    };
    let both = known.as_deref().zip(figure.as_deref());
    if !both.is_some_and(|(old, new)| is_alike(old, new)) && !play.figure_faults.is_empty() {
        play.figure_faults.clear();
    }
    known.clone_from(figure);
    for failure in failures.read() {
        play.figure_faults.push(failure.error.to_string());
    }
}

/// Reads the model again at the start of a play, if its file has changed since the last.
pub(super) fn reload_for_play(
    mut play: ResMut<Play>,
    document: Res<Document>,
    server: Res<AssetServer>,
    mut last_play: Local<Option<u64>>,
    mut known: Local<Option<(PathBuf, Option<SystemTime>)>>,
) {
    let Some(path) = document.profile().figure.as_ref().map(|it| it.path()) else {
        return;
    };
    let is_known = known.as_ref().is_some_and(|(known, _)| *known == path);
    if last_play.replace(play.number) == Some(play.number) && is_known {
        return;
    }
    let modified = path.metadata().and_then(|it| it.modified()).ok();
    let before = known.replace((path.clone(), modified));
    if is_known && before != *known {
        play.figure_faults.clear();
        server.reload(AssetPath::from_path_buf(path));
    }
}
