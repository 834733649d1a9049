//! Bringing a model into the level.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::*;
use parapet_runtime::level::{Kind, MAX_COORDINATE, Model, Object, ObjectId};
use parapet_survey::problems::likely_units;

use super::scale_offer::{PendingScaleOffer, ScaleOffer};
use crate::document::{Document, ImportWatcher, Loading, MAX_PIECE_SIZE};
use crate::notices::Notices;
use crate::settings::Settings;
use crate::tools::{self, Cursor, Stamp, SurfacePoint, Toolbox};
use crate::viewport::{Orbit, Viewport};

/// What a model has been asked for.
pub(crate) enum Intent {
    /// To be put down with each click.
    Hold,
    /// To be put down once, where the mouse is.
    Put,
    /// To stand in for this file.
    Relink(PathBuf),
    /// To replace the models of these imports, in the level of this generation.
    Swap(Vec<ObjectId>, u64),
    /// To be shown for the entities of a class.
    ShowClass,
}

#[derive(Resource, Default)]
pub(crate) struct ImportRequests {
    /// The file that the open dialog is to find a stand-in for.
    pub relinking: Option<PathBuf>,
    /// What each model that is being read is wanted for, in order.
    pub(super) intents: VecDeque<Intent>,
}

/// A model that has been read and is wanted.
pub(super) struct WantedModel {
    pub path: PathBuf,
    pub model: Arc<Model>,
    pub intent: Intent,
}

/// Uses a model as the level has it already, or else reads it in the background.
pub(crate) fn import(
    (In(path), In(intent)): (In<PathBuf>, In<Intent>),
    mut commands: Commands,
    document: Res<Document>,
    mut imports: ResMut<ImportWatcher>,
    mut requests: ResMut<ImportRequests>,
) {
    let known = document
        .imports()
        .find(|(_, used, model)| *used == path && !model.is_empty());
    let known = known.map(|(_, _, model)| model);
    let known = known.or_else(|| document.known_prefabs().get(path.as_path()).copied());
    if let Some(model) = known.cloned() {
        WantedModel {
            path,
            model,
            intent,
        }
        .deliver(&mut commands);
    } else {
        imports.ask(&path);
        requests.intents.push_back(intent);
    }
}

impl WantedModel {
    pub fn deliver(self, commands: &mut Commands) {
        match self.intent {
            Intent::Relink(old) => {
                commands.run_system_cached_with(relink, (old, self.path, self.model));
            }
            Intent::Swap(..) => commands.run_system_cached_with(swap, self),
            Intent::ShowClass => {}
            Intent::Hold | Intent::Put => commands.run_system_cached_with(add_to_level, self),
        }
    }
}

fn relink(
    (In(old), In(new), In(model)): (In<PathBuf>, In<PathBuf>, In<Arc<Model>>),
    mut document: ResMut<Document>,
    mut loading: ResMut<Loading>,
) {
    forget_warnings(&mut loading, &old);
    document.relink(&old, &new, &model);
    loading.warnings.extend(document.lost_changes(&new));
}

/// Gives the selected imports the model of a file, once that has been read.
pub(crate) fn swap_selected(
    In(path): In<PathBuf>,
    mut commands: Commands,
    document: Res<Document>,
) {
    let intent = Intent::Swap(document.swappable().collect(), document.generation());
    commands.run_system_cached_with(import, (path, intent));
}

fn swap(In(wanted): In<WantedModel>, mut document: ResMut<Document>) {
    if let Intent::Swap(ids, generation) = &wanted.intent
        && *generation == document.generation()
    {
        document.swap_models(ids, &wanted.path, &wanted.model);
    }
}

/// Drops the warnings that are about a file, or that name it.
pub(super) fn forget_warnings(loading: &mut Loading, path: &Path) {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    loading
        .warnings
        .retain(|warning| !warning.file.ends_with(&*name) && !warning.cause.contains(&*name));
}

/// A piece is taken up for placing. A whole level, or a model of a doubtful size, is put at once.
fn add_to_level(
    In(wanted): In<WantedModel>,
    mut commands: Commands,
    cursor: Res<Cursor>,
    settings: Res<Settings>,
    viewport: Res<Viewport>,
    mut document: ResMut<Document>,
    mut orbit: ResMut<Orbit>,
    mut toolbox: ResMut<Toolbox>,
    mut offer: ResMut<PendingScaleOffer>,
) {
    let mut object = Object::import(&wanted.path, wanted.model);
    let is_prefab = object.prefab().is_some();
    let chosen_scale = scale_of_other_copy(&document, &wanted.path).filter(|_| !is_prefab);
    object.placement.scale = Vec3::splat(chosen_scale.unwrap_or(1.0));
    let size = Stamp::of(object.clone(), &document).size();
    let units = match chosen_scale {
        _ if is_prefab => Vec::new(),
        Some(_) => Vec::new(),
        None => likely_units(&object, size),
    };
    let is_the_level =
        !is_prefab && has_only_markers(&document) && size.max_element() > MAX_PIECE_SIZE;
    if matches!(wanted.intent, Intent::Hold) && units.is_empty() && !is_the_level {
        commands.run_system_cached_with(tools::hold, object);
        return;
    }

    // As it is, the level would refuse it before the user could answer the offer.
    if let Some(unit) = units.last().filter(|_| size.max_element() > MAX_COORDINATE) {
        object.placement.scale *= unit.scale;
    }
    let below_focus = SurfacePoint::on_floor(orbit.focus.with_y(0.0));
    let pointed = cursor.point_or_middle(&document);
    // A whole level keeps the places that it has in the tool that made it.
    let surface = (!is_the_level).then_some(pointed.unwrap_or(below_focus));
    let revision = document.revision();
    Stamp::of(object, &document).put(&mut document, surface, settings.snap);
    toolbox.put_down();
    if is_the_level {
        orbit.frame_level(document.world(), viewport.aspect());
    }

    let was_put = document.revision() > revision && document.refusal.is_none();
    let placed = document.selected().filter(|_| was_put);
    offer.0 = placed.and_then(|target| ScaleOffer::new(target.object, size, units));
}

/// Another copy of a file gets the scale that was chosen for the first.
fn scale_of_other_copy(document: &Document, path: &Path) -> Option<f32> {
    let (id, _, _) = document.imports().find(|(_, used, _)| *used == path)?;
    let object = document.level().objects.get(&id)?;
    Some(object.placement.scale.y.abs())
}

fn has_only_markers(document: &Document) -> bool {
    let mut objects = document.level().objects.values();
    objects.all(|object| matches!(object.kind(), Kind::Marker(_)))
}

/// Saves the selection as a prefab, and puts a copy of that in its place.
pub(super) fn make_prefab(
    In(path): In<PathBuf>,
    imports: Res<ImportWatcher>,
    mut document: ResMut<Document>,
    mut notices: ResMut<Notices>,
) {
    match document.make_prefab(&path) {
        Ok(()) => {
            imports.watch_too(&document.copied());
            notices.show_remark(format!("Made {}", path.display()));
        }
        Err(error) => notices.show_error(error),
    }
}
