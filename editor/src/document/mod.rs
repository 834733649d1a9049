//! The open level, what is selected in it, and the undo history. It knows nothing of the UI.
//!
//! Every change goes through [`Document::apply`] or [`Document::preview`]. They lend out an
//! [`Edit`], record what it changed for undo, and update the collision world. Most of the other
//! files add one family of operations to [`Document`].

mod align;
mod arrange;
mod clipping;
mod copies;
mod curved_wall;
mod cuts;
mod dropping;
mod edit;
mod entities;
mod faces;
mod frame;
mod groups;
mod history;
mod import_worker;
mod imports;
mod limits;
mod loading;
mod members;
mod names;
mod opening;
mod own_cuts;
mod paints;
mod picking;
mod picture_watch;
mod pivot;
mod prefab_files;
mod prefabs;
mod profiles;
mod recovery;
mod room_plan;
mod rounding;
mod saving;
mod scope;
mod selection;
mod slot;
mod stretched_wall;
mod surfaces;
mod target;
mod transform;
mod watched_files;
mod watcher;

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use bevy::ecs::schedule::IntoScheduleConfigs;
use bevy::math::{Affine3A, Vec3};
use bevy::prelude::{App, Resource, SystemSet, Update};
use parapet_runtime::level::{Level, ObjectId, Start};
use parapet_runtime::movement::Stepper;
use parapet_runtime::movement::default_start;
use parapet_runtime::profile::Profile;
use parapet_runtime::rules::Rules;
use parapet_runtime::world::World;
use parapet_survey::tactics::Team;

pub(crate) use self::align::Side;
pub(crate) use self::clipping::{ClipPlane, Reach};
pub(crate) use self::curved_wall::curved_wall_spanning;
use self::cuts::CutShapes;
pub(crate) use self::cuts::{BlockShape, replace_block};
pub(crate) use self::edit::Edit;
use self::entities::StandIns;
pub(crate) use self::faces::{block_triangles, triangles_in_world};
pub(crate) use self::frame::{Frame, is_pivot};
pub(crate) use self::groups::{GroupPath, path_of};
use self::history::History;
pub(crate) use self::import_worker::ImportedFile;
pub(crate) use self::loading::Loading;
pub(crate) use self::opening::{Opened, Opening};
pub(crate) use self::paints::{PaintTarget, PointOnPrimitive};
pub(crate) use self::picking::MAX_PIECE_SIZE;
pub(crate) use self::picture_watch::{PictureUse, ReadPicture};
pub(crate) use self::prefab_files::PrefabNews;
use self::prefab_files::PrefabTexts;
use self::profiles::KnownProfile;
pub(crate) use self::profiles::{DEFAULT_PROFILE, ProfileChoice};
pub(crate) use self::recovery::Recovery;
pub(crate) use self::room_plan::{BOTTOM_FACE, RoomPlan, RoomSide, at_height};
pub(crate) use self::rounding::round_off;
use self::saving::LevelFile;
pub(crate) use self::saving::level_path;
pub(crate) use self::scope::Scope;
pub(crate) use self::surfaces::Surfaces;
pub(crate) use self::target::{Selection, Target};
pub(crate) use self::watcher::{ImportWatcher, as_imported};

/// Views that are at most this many revisions behind are told which objects changed.
const REMEMBERED_REVISIONS: usize = 64;

/// Takes in a level that has finished loading, and autosaves.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct DocumentSystems;

pub(crate) fn plugin(app: &mut App) {
    let systems = (loading::finish, recovery::keep_current).chain();
    app.add_systems(Update, systems.in_set(DocumentSystems));
}

/// The open level with its profile, selection and history.
#[derive(Resource, Default)]
pub(crate) struct Document {
    /// What to call the level: its file's name.
    pub name: String,
    /// Why the last edit was refused, until someone has told the user.
    pub refusal: Option<String>,

    // What edits change.
    level: Level,
    selection: Selection,
    /// Where the pivot has been moved to. It goes with the selection, and lasts as long.
    pivot: Option<Vec3>,
    profile: Arc<Profile>,
    /// The movement modes that the editor was built with.
    stepper: Stepper,
    history: History,
    scope: Scope,
    /// The field that was last set. The preview of another must not replace that.
    previewed_field: String,
    /// The transform from the things that were last duplicated to where their copies are now. It
    /// lasts while the copies are selected.
    repeat: Option<Affine3A>,

    // What is derived from that.
    world: World,
    starts: Vec<Start>,
    teams: Vec<Team>,
    cut_shapes: CutShapes,
    stand_ins: StandIns,
    /// The members that have come, gone or changed since the last revision began.
    changed_members: Vec<ObjectId>,
    /// Why the blocks could not be rebuilt after the latest edit, which is then refused.
    overlap_fault: Option<String>,
    /// The box around the selection.
    frame: Option<Frame>,

    // How views tell that they are out of date.
    /// Counts changes to the level or the profile. An undo counts as one more.
    revision: u64,
    /// The objects that each of the latest revisions changed. The latest is last.
    changes: VecDeque<Vec<ObjectId>>,
    /// Counts the levels that have been opened.
    generation: u64,

    // What is on disk.
    file: Option<LevelFile>,
    prefab_texts: PrefabTexts,
    /// Whether the level's file was missing when it was last looked for.
    is_file_gone: bool,
    /// Identifies the level's contents. Unlike `revision`, it gets its old value back on undo.
    content_id: u64,
    /// The `content_id` when the level was last opened or saved.
    saved_content_id: u64,
    /// Each profile that has been opened or saved. The latest is last.
    named_profiles: Vec<KnownProfile>,
    /// Whether the profile overrules those that levels name.
    is_profile_forced: bool,
}

impl Document {
    /// An empty level.
    pub fn new(profile: Profile) -> Self {
        let mut level = Level::default();
        level.make_blocks_solid();
        Self {
            level,
            profile: Arc::new(profile),
            ..Self::default()
        }
    }

    /// Gives the character a game's own modes too.
    #[must_use]
    pub fn with_stepper(self, stepper: Stepper) -> Self {
        Self { stepper, ..self }
    }

    pub fn stepper(&self) -> &Stepper {
        &self.stepper
    }

    pub fn level(&self) -> &Level {
        &self.level
    }

    /// The level's collision geometry.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The level's spawn points. Play begins at the first.
    pub fn starts(&self) -> &[Start] {
        &self.starts
    }

    /// The spawn point that is selected, if it alone is.
    pub fn selected_start(&self) -> Option<Start> {
        self.selected()?;
        let start = self.copied().start()?;
        self.starts.contains(&start).then_some(start)
    }

    /// The level's first spawn point or, if it has none, a likely floor.
    pub fn start_or_guess(&self) -> Option<Start> {
        default_start(&self.level, &self.profile, &self.world)
    }

    pub fn profile(&self) -> &Arc<Profile> {
        &self.profile
    }

    pub fn rules(&self) -> Rules<'_> {
        Rules::new(&self.world, &self.profile)
    }

    /// Grows with each change to the level or the profile.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Grows with each level that is opened.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The objects that have changed since a revision of this level, or `None` if any may have.
    pub fn changed_since(&self, revision: u64) -> Option<BTreeSet<ObjectId>> {
        let missed = (self.revision - revision) as usize;
        let first_missed = self.changes.len().checked_sub(missed)?;
        let changes = self.changes.range(first_missed..);
        Some(changes.flatten().copied().collect())
    }

    /// Replaces the level, and forgets the history. `world` serves only as a cache of meshes, so it
    /// may be any world.
    pub fn open(&mut self, name: String, mut level: Level, world: World) {
        level.make_blocks_solid();
        // A level that is past the limits on overlaps is refused when it is read.
        let _ = level.rebuild_blocks();
        *self = Self {
            name,
            world: world.updated(&level, &self.profile),
            starts: level.starts().collect(),
            teams: Team::all(&level),
            cut_shapes: CutShapes::of(&level),
            level,
            profile: self.profile.clone(),
            stepper: self.stepper.clone(),
            named_profiles: std::mem::take(&mut self.named_profiles),
            is_profile_forced: self.is_profile_forced,
            revision: self.revision + 1,
            generation: self.generation + 1,
            ..Self::default()
        };
        self.make_stand_ins();
    }

    /// Brings the members of some objects up to date, unless they would pass the limits.
    fn expand(&mut self, ids: &[ObjectId]) {
        let mut objects = ids.iter().filter_map(|id| self.level.objects.get(id));
        if objects.any(|it| it.as_import().is_some()) && self.too_many_members().is_some() {
            return;
        }
        self.changed_members.extend(self.level.expand_copies(ids));
    }

    /// Updates the blocks, the world and the spawn points after these objects, or the profile, have
    /// changed.
    fn begin_revision(&mut self, mut changed: Vec<ObjectId>) {
        changed.append(&mut self.changed_members);
        changed.sort_unstable();
        changed.dedup();
        self.leave_lost_prefabs();
        self.cut_shapes.update(&self.level, &changed);
        let rebuilt = self.level.rebuild_blocks_near(&changed);
        self.overlap_fault = rebuilt.as_ref().err().map(ToString::to_string);
        changed.extend(rebuilt.unwrap_or_default());
        self.world = self.world.edited(&self.level, &self.profile, &changed);
        self.starts = self.level.starts().collect();
        self.teams = Team::all(&self.level);
        self.revision += 1;
        if self.changes.len() == REMEMBERED_REVISIONS {
            self.changes.pop_front();
        }
        self.changes.push_back(changed);
    }
}

#[cfg(test)]
pub(crate) mod tests;
