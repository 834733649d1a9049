//! The open level, what is selected in it, and the undo history. It knows nothing of the UI.

mod arrange;
mod copies;
mod history;
mod imports;
mod loading;
mod profiles;
mod recovery;
mod saving;
mod selection;
mod surfaces;
mod target;
mod transform;
mod watcher;

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use bevy::ecs::schedule::IntoScheduleConfigs;
use bevy::math::Affine3A;
use bevy::prelude::{App, Resource, SystemSet, Update};
pub(crate) use history::Edit;
use history::History;
pub(crate) use loading::{Loading, Opened, Opening};
use parapet_runtime::level::{Level, ObjectId, Start};
use parapet_runtime::profile::Profile;
use parapet_runtime::rules::Rules;
use parapet_runtime::world::World;
use profiles::NamedProfile;
pub(crate) use recovery::Recovery;
use saving::LevelFile;
pub(crate) use saving::level_path;
pub(crate) use selection::{Frame, PIECE, Selection, is_pivot};
pub(crate) use surfaces::Surfaces;
pub(crate) use target::Target;
pub(crate) use transform::{arc, tidy};
pub(crate) use watcher::{Arrival, Imports};

/// Views that are at most this many revisions behind are told which objects changed.
const REMEMBERED: usize = 64;

/// No state of a level has this name, so as the saved one it means that the disk has none of them.
const NEVER_SAVED: u64 = u64::MAX;

/// Takes in a level that has finished loading, and keeps unsaved work.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct DocumentSystems;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (loading::finish, recovery::keep_current)
            .chain()
            .in_set(DocumentSystems),
    );
}

#[derive(Resource, Default)]
pub(crate) struct Document {
    /// What to call the level: its file's name.
    pub name: String,
    /// Why the last edit was refused, until someone has told the user.
    pub refusal: Option<String>,
    level: Level,
    selection: Selection,
    profile: Arc<Profile>,
    /// Each profile that has been opened or saved. The latest is last.
    named_profiles: Vec<NamedProfile>,
    world: World,
    starts: Vec<Start>,
    /// The box around the selection.
    frame: Option<Frame>,
    /// Counts changes to the level or the profile, so that views can tell when they are behind.
    revision: u64,
    /// The objects that each of the latest revisions changed.
    changes: VecDeque<Vec<ObjectId>>,
    /// Counts the levels that have been opened.
    generation: u64,
    file: Option<LevelFile>,
    /// Whether that file was missing when it was last looked for.
    is_file_gone: bool,
    /// Names the level as it is now, and as it was last opened or saved. Undo brings a name back.
    state: u64,
    saved_state: u64,
    history: History,
    /// From the things that were last duplicated to where their copies are now, while those are selected.
    repeat: Option<Affine3A>,
}

impl Document {
    pub fn new(profile: Profile) -> Self {
        Self {
            profile: Arc::new(profile),
            ..Self::default()
        }
    }

    pub fn level(&self) -> &Level {
        &self.level
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    /// The starts that the level names. Play begins at the first.
    pub fn starts(&self) -> &[Start] {
        &self.starts
    }

    /// The start that is selected, if one is.
    pub fn selected_start(&self) -> Option<Start> {
        self.copied()
            .start()
            .filter(|start| self.starts.contains(start) && self.selected().is_some())
    }

    /// The level's start or, if it has none, a likely floor.
    pub fn start_or_guess(&self) -> Option<Start> {
        parapet_runtime::movement::default_start(&self.level, &self.profile, &self.world)
    }

    pub fn profile(&self) -> &Arc<Profile> {
        &self.profile
    }

    pub fn rules(&self) -> Rules<'_> {
        Rules::new(&self.world, &self.profile)
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The objects that have changed since a revision of this level, or `None` if any may have.
    pub fn changed_since(&self, revision: u64) -> Option<BTreeSet<ObjectId>> {
        let skipped = self
            .changes
            .len()
            .checked_sub((self.revision - revision) as usize)?;
        Some(
            self.changes
                .iter()
                .skip(skipped)
                .flatten()
                .copied()
                .collect(),
        )
    }

    /// Replaces the level, and forgets the history. `world` need only share its meshes.
    pub fn open(&mut self, name: String, level: Level, world: World) {
        *self = Self {
            name,
            world: world.updated(&level, &self.profile),
            starts: level.starts().collect(),
            level,
            profile: self.profile.clone(),
            named_profiles: std::mem::take(&mut self.named_profiles),
            revision: self.revision + 1,
            generation: self.generation + 1,
            ..Self::default()
        };
    }

    /// Brings all that is derived from the level up to date.
    fn changed(&mut self, objects: Vec<ObjectId>) {
        self.world = self.world.edited(&self.level, &self.profile, &objects);
        self.starts = self.level.starts().collect();
        self.revision += 1;
        self.changes
            .drain(..self.changes.len().saturating_sub(REMEMBERED - 1));
        self.changes.push_back(objects);
    }
}

#[cfg(test)]
pub(crate) mod tests;
