//! The built-in levels, each built when it is first needed and then kept.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use parapet_runtime::FileError;
use parapet_runtime::level::Level;
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;

use crate::document::{Document, ProfileChoice};
use crate::levels::{self, BuiltIn};
use crate::play::Record;

#[derive(Default)]
pub(super) struct BuiltInLevels {
    profile: ProfileChoice,
    /// By the level's name.
    built: HashMap<&'static str, Built>,
}

struct Built {
    level: Level,
    profile: Profile,
    /// Its collision, once it has been opened.
    world: Option<World>,
    /// Where its best run is kept.
    record: Option<PathBuf>,
    /// The time of that run, in seconds.
    best: Option<f32>,
}

impl BuiltInLevels {
    pub fn new(profile: ProfileChoice) -> Self {
        Self {
            profile,
            built: HashMap::new(),
        }
    }

    /// The files of the records that are for a profile which one of the levels may have.
    pub fn possible_records(&self) -> BTreeSet<PathBuf> {
        if self.profile.overrules {
            return Record::paths_for(&self.profile.current);
        }
        let profiles = Profile::built_in_names().flat_map(Profile::load);
        profiles.flat_map(|it| Record::paths_for(&it)).collect()
    }

    /// Makes a level the document's.
    pub fn open(&mut self, source: &BuiltIn, document: &mut Document) -> Result<(), FileError> {
        let built = self.build(source)?;
        let world = built
            .world
            .get_or_insert_with(|| World::new(&built.level, &built.profile));
        let level = built.level.clone();
        document.open_with(
            source.title.into(),
            level,
            world.clone(),
            built.profile.clone(),
        );
        Ok(())
    }

    /// In seconds, as of the last call to [`Self::read_best_times`].
    pub fn best_time(&self, source: &BuiltIn) -> Option<f32> {
        self.built.get(source.name)?.best
    }

    /// Finds each level's best time, given the files of the records that it may be among.
    ///
    /// A record is named by its level's fingerprint, so only building a level tells which is its
    /// own. Levels are therefore built for as long as some record is unclaimed, and no longer.
    pub fn read_best_times(&mut self, mut unclaimed: BTreeSet<PathBuf>) {
        for built in self.built.values() {
            built.claim_record(&mut unclaimed);
        }
        for source in levels::ALL {
            if unclaimed.is_empty() {
                break;
            }
            // A level that can't be built says why when it is chosen.
            if let Ok(built) = self.build(source) {
                built.claim_record(&mut unclaimed);
            }
        }
        for built in self.built.values_mut() {
            built.best = built.record.as_deref().and_then(Record::seconds_in);
        }
    }

    fn build(&mut self, source: &BuiltIn) -> Result<&mut Built, FileError> {
        match self.built.entry(source.name) {
            Entry::Occupied(entry) => Ok(entry.into_mut()),
            Entry::Vacant(entry) => Ok(entry.insert(Built::new(source, &self.profile)?)),
        }
    }
}

impl Built {
    fn new(source: &BuiltIn, choice: &ProfileChoice) -> Result<Self, FileError> {
        let scale = 1.0;
        let level = source.level(&choice.current, scale)?;
        let profile = choice.profile_for(&level)?;
        Ok(Self {
            record: Record::path(&level, &profile),
            level,
            profile,
            world: None,
            best: None,
        })
    }

    fn claim_record(&self, unclaimed: &mut BTreeSet<PathBuf>) {
        if let Some(record) = &self.record {
            unclaimed.remove(record);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use parapet_runtime::level::Model;

    use super::*;

    fn first_model(document: &Document) -> Arc<Model> {
        let object = document.level().objects.values().next().unwrap();
        object.model().clone()
    }

    #[test]
    fn the_menu_builds_only_the_levels_that_it_needs_to_tell_whose_a_record_is() {
        let profile = ProfileChoice::default();
        let mut built_in = BuiltInLevels::default();
        built_in.read_best_times(BTreeSet::new());
        assert!(built_in.built.is_empty());

        let first = levels::ALL[0];
        let record = Built::new(first, &profile).unwrap().record.unwrap();
        built_in.read_best_times(BTreeSet::from([record]));
        assert!(built_in.built.keys().eq([&first.name]));
    }

    #[test]
    fn a_level_that_is_opened_again_is_not_built_again() {
        let mut document = Document::new(Profile::default());
        let mut built_in = BuiltInLevels::default();
        built_in.open(&levels::SAMPLE, &mut document).unwrap();
        let before = first_model(&document);
        built_in.open(&levels::SAMPLE, &mut document).unwrap();
        assert_eq!(document.name, levels::SAMPLE.title);
        assert!(Arc::ptr_eq(&before, &first_model(&document)));
    }
}
