//! Prefabs: level files that are placed in other levels.
//!
//! A *copy* is an import whose model holds a [`Prefab`]. Each object of that becomes a *member*: an
//! ordinary object of the level, which follows from its copy and is never saved. So collision, cuts,
//! tints and exports need know nothing of prefabs. The markers and entities of an imported export
//! or map are members too.

mod deep;
mod edit;
mod members;
mod overrides;
mod reading;
#[cfg(test)]
mod tests;
mod unpack;

use std::path::Path;
use std::sync::{Arc, OnceLock};

pub use deep::DeepChange;
pub use members::Member;
pub(super) use members::MemberIds;
pub use overrides::MemberOverride;
pub(super) use overrides::{MemberOverrides, path_key, read_path_key};
pub(super) use reading::Reading;
pub use unpack::Unpacked;

use super::{Level, Model, Object, limits};
use crate::file::FileError;

/// A level file as its copies share it.
#[derive(Debug, Clone)]
pub struct Prefab {
    /// Its own objects. Any members that it has may be stale.
    own: Level,
    /// The same with its members, and with its blocks built. That waits until a level has passed
    /// the limits, so that one which doesn't is refused quickly.
    built: OnceLock<Level>,
    /// What its file held when that was read.
    text: Arc<str>,
    /// Whether it differs from that text.
    is_edited: bool,
    /// Counts its objects and their members.
    size: usize,
    /// 1 if it holds no prefab.
    depth: usize,
}

impl Prefab {
    /// `text` is what `own` has been read from, or saved as.
    pub fn new(mut own: Level, text: Arc<str>) -> Self {
        own.make_blocks_solid();
        let nested = own.own_objects().filter_map(|(_, it)| it.prefab());
        Self {
            size: own.own_objects().count() + own.member_count(),
            depth: 1 + nested.map(|prefab| prefab.depth).max().unwrap_or(0),
            own,
            built: OnceLock::new(),
            text,
            is_edited: false,
        }
    }

    /// Its objects with their members, in its own space.
    pub fn level(&self) -> &Level {
        self.built.get_or_init(|| {
            let mut level = self.own.clone();
            level.expand_prefabs();
            // If too many blocks overlap, they do in the level too, which reports that.
            let _ = level.rebuild_blocks();
            level
        })
    }

    /// What its file held when that was read.
    pub fn text_as_read(&self) -> &Arc<str> {
        &self.text
    }

    /// What its file at `path` should hold now.
    pub fn text(&self, path: &Path) -> Result<Arc<str>, FileError> {
        if !self.is_edited {
            return Ok(self.text.clone());
        }
        self.own.to_toml_over(&self.text, path).map(Arc::from)
    }

    /// The model that its copies share. It has no nodes.
    pub fn into_model(self) -> Arc<Model> {
        Arc::new(Model::of_prefab(self))
    }

    /// The same prefab with other objects.
    fn with_level(&self, own: Level, is_edit: bool) -> Self {
        Self {
            is_edited: self.is_edited || is_edit,
            ..Self::new(own, self.text.clone())
        }
    }
}

impl Model {
    fn of_prefab(prefab: Prefab) -> Self {
        Self {
            prefab: Some(Arc::new(prefab)),
            ..Self::default()
        }
    }

    /// The prefab that it stands for, if it was read from a level file.
    #[doc(hidden)]
    pub fn prefab(&self) -> Option<&Prefab> {
        self.prefab.as_deref()
    }

    /// Whether nothing was read into it.
    #[doc(hidden)]
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty() && self.prefab.is_none()
    }
}

impl Object {
    /// Its prefab, if it is a copy of one.
    #[doc(hidden)]
    pub fn prefab(&self) -> Option<&Prefab> {
        self.model.prefab()
    }

    /// How many members follow from it, or at most.
    fn member_count(&self) -> usize {
        match self.prefab() {
            Some(prefab) => prefab.size,
            None if self.brings_notes() => self.model.notes.count(),
            None => 0,
        }
    }
}

impl Level {
    fn member_count(&self) -> usize {
        let counts = self.own_objects().map(|(_, it)| it.member_count());
        counts.fold(0, usize::saturating_add)
    }

    /// Refuses a level of `file` whose prefabs are nested too deep, or bring too many objects. This
    /// is quick, and needs no members.
    #[doc(hidden)]
    pub fn check_prefab_limits(&self, file: &str) -> Result<(), FileError> {
        let mut members = 0;
        for (_, object) in self.own_objects() {
            members += object.member_count();
            let depth = object.prefab().map_or(0, |prefab| prefab.depth);
            let cause = if depth > limits::PREFAB_DEPTH {
                too_deep()
            } else if members > limits::MEMBERS {
                let most = limits::MEMBERS;
                format!("with it prefabs bring more than the limit of {most} objects")
            } else {
                continue;
            };
            return Err(FileError::new(file, cause).at(format_args!("{:?}", object.name)));
        }
        Ok(())
    }
}

fn too_deep() -> String {
    let most = limits::PREFAB_DEPTH;
    format!("prefabs can't be nested more than {most} deep")
}
