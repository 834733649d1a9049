//! Bringing models into the level, and taking in those that have changed on disk.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::Vec3;
use parapet_runtime::FileError;
use parapet_runtime::level::{self, Kind, MAX_COORDINATE, Object, ObjectId};
use parapet_survey::problems::scale::{Unit, likely_units};

use super::Model;
use crate::document::{Arrival, PIECE, is_pivot};
use crate::tools::Tool;

const STILL_SHOWN: &str = "What was last read of it is still shown.";

/// What a model has been asked for.
pub(crate) enum Intent {
    /// To be put down with each click.
    Hold,
    /// To be put down once, where the mouse is.
    Put,
    /// To stand in for this file.
    Relink(PathBuf),
}

/// An import whose size looks wrong.
pub(crate) struct ScaleOffer {
    pub object: ObjectId,
    /// In the file's own units.
    pub size: Vec3,
    pub units: Vec<Unit>,
}

impl Model<'_> {
    /// The file of the selected import.
    pub fn selected_file(&self) -> Option<PathBuf> {
        Some(
            self.document
                .level()
                .objects
                .get(&self.document.selected()?.object)?
                .as_import()?
                .path
                .clone(),
        )
    }

    /// Uses a model as the level has it already, or else reads it in the background.
    pub fn import(&mut self, path: &Path, intent: Intent) {
        let known = self
            .document
            .imports()
            .find(|(_, known, model)| *known == path && !model.nodes.is_empty());
        match known.map(|(.., model)| model.clone()) {
            Some(model) => self.use_model(path, model, intent),
            None => {
                self.imports.ask(path);
                self.session.intents.push_back(intent);
            }
        }
    }

    pub fn take_arrivals(&mut self) {
        if let Some(failure) = self.imports.failure() {
            self.session.error = Some(failure.to_string());
        }
        while let Some(Arrival {
            path,
            asked,
            outcome,
            warnings,
        }) = self.imports.take()
        {
            let (intent, file) = (
                asked.then(|| self.session.intents.pop_front()).flatten(),
                path.display().to_string(),
            );
            let is_used = self.document.imports().any(|(_, used, _)| used == path);
            self.forget_warnings(&path);
            self.loading.warnings.extend(warnings);
            match (outcome, intent) {
                (Ok((model, pictures)), intent) => {
                    self.pictures.extend(pictures);
                    let old = self
                        .document
                        .imports()
                        .find(|(_, used, _)| *used == path)
                        .map(|(.., old)| old.clone());
                    self.document.reload(&path, &model);
                    let refusal = self
                        .document
                        .imports()
                        .filter(|(_, used, _)| *used == path)
                        .find_map(|(id, ..)| self.document.beyond_limits(id))
                        .or_else(|| self.document.too_large());
                    if let Some((old, refusal)) = old.zip(refusal) {
                        self.document.reload(&path, &old);
                        self.loading.warnings.push(FileError::new(
                            file,
                            format_args!("{refusal} {STILL_SHOWN}"),
                        ));
                        continue;
                    }
                    self.loading
                        .warnings
                        .extend(self.document.lost_changes(&path));
                    self.tools
                        .stamp
                        .iter_mut()
                        .for_each(|stamp| stamp.reload(&path, &model, &self.document));
                    self.session.copied = None;
                    match intent {
                        Some(intent) => self.use_model(&path, model, intent),
                        None if is_used => self.session.notice = format!("Reloaded {file}"),
                        None => {}
                    }
                }
                (Err(error), Some(_)) => self.session.error = Some(error.to_string()),
                (Err(mut error), None) if is_used => {
                    error.cause += &format!(". {STILL_SHOWN}");
                    self.loading.warnings.push(error);
                }
                (Err(_), None) => {}
            }
        }
    }

    fn forget_warnings(&mut self, path: &Path) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        self.loading
            .warnings
            .retain(|warning| !warning.file.ends_with(&*name) && !warning.cause.contains(&*name));
    }

    fn use_model(&mut self, path: &Path, model: Arc<level::Model>, intent: Intent) {
        if let Intent::Relink(old) = intent {
            self.forget_warnings(&old);
            self.document.relink(&old, path, &model);
            return self
                .loading
                .warnings
                .extend(self.document.lost_changes(path));
        }
        let mut object = Object::import(path, model);
        // Another copy of a file gets the scale that was chosen for the first.
        let twin = self
            .document
            .imports()
            .find(|(_, known, _)| *known == path)
            .map(|(id, ..)| id);
        object.placement.scale = Vec3::splat(twin.map_or(1.0, |id| {
            self.document.level().objects[&id].placement.scale.y.abs()
        }));
        let size = self.stamp(object.clone()).size();
        let units = likely_units(&object, size);
        let guess = units
            .last()
            .filter(|_| twin.is_none())
            .map(|unit| unit.scale);
        // It is the level, and keeps the places that it has in the tool that made it.
        let is_bare = self
            .document
            .level()
            .objects
            .values()
            .all(|it| matches!(it.kind(), Kind::Marker(_)));
        let is_first_scenery = is_bare && size.max_element() > PIECE;
        if matches!(intent, Intent::Hold) && guess.is_none() && !is_first_scenery {
            return self.hold(object);
        }
        object.placement.scale *= guess
            .filter(|_| size.max_element() > MAX_COORDINATE)
            .unwrap_or(1.0);
        let ahead = self.document.world().pick(
            self.orbit.transform().translation,
            *self.orbit.transform().forward(),
        );
        let spot = self
            .tools
            .spot
            .or(ahead.map(|hit| (hit.point, hit.normal)))
            .unwrap_or((self.orbit.focus.with_y(0.0), Vec3::Y));
        let before = self.document.revision();
        self.stamp(object).put(
            &mut self.document,
            Some(spot).filter(|_| !is_first_scenery),
            self.settings.snap,
        );
        self.tools.tool = Tool::Move;
        if is_first_scenery {
            self.orbit
                .frame_level(self.document.world(), self.viewport.aspect());
        }
        let placed = self
            .document
            .selected()
            .filter(|_| self.document.revision() > before && self.document.refusal.is_none());
        self.session.scale_offer = guess.and(placed).map(|target| ScaleOffer {
            object: target.object,
            size,
            units,
        });
    }

    /// Offers a scale for a model that has just been opened as a level, if it seems to need one.
    pub fn check_scale(&mut self) {
        let is_model = self.loading.source.is_some() && self.document.path().is_none();
        let whole = self
            .document
            .level()
            .objects
            .iter()
            .next()
            .filter(|(_, it)| is_model && it.placement.scale == Vec3::ONE);
        let offer = whole.map(|(&id, object)| {
            let size = self.document.bounds_of(id.into()).size();
            ScaleOffer {
                object: id,
                size,
                units: likely_units(object, size),
            }
        });
        self.session.scale_offer = offer.filter(|offer| !offer.units.is_empty());
    }

    /// Gives the import of the offer a scale, about its origin unless that lies outside it.
    pub fn accept_scale(&mut self, ScaleOffer { object, .. }: ScaleOffer, scale: f32) {
        let (bounds, level) = (
            self.document.bounds_of(object.into()),
            self.document.level(),
        );
        let Some(old) = level.objects.get(&object).map(|object| object.placement) else {
            return;
        };
        let is_alone = level.objects.len() == 1;
        let fixed = if is_alone || is_pivot(old.at, bounds) {
            old.at
        } else {
            bounds.center().with_y(bounds.min.y)
        };
        let (at, scale) = (
            crate::document::tidy(fixed.lerp(old.at, scale / old.scale.y)),
            Vec3::splat(scale),
        );
        self.document.apply("scaling", |edit| {
            edit.object(object)
                .into_iter()
                .for_each(|it| it.placement = level::Placement { at, scale, ..old })
        });
        if is_alone {
            self.orbit
                .frame_level(self.document.world(), self.viewport.aspect());
        }
    }
}
