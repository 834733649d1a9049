//! Which profile the document has, whether a file has it too, and which one a level gets.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parapet_runtime::FileError;
use parapet_runtime::level::{Level, NamedProfile};
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;

use super::Document;

/// A profile that is built in or in a file.
pub(super) struct KnownProfile {
    name_or_path: PathBuf,
    profile: Profile,
}

/// What a level that names no profile has.
pub(crate) const DEFAULT_PROFILE: &str = "default";

/// Decides the profile of a level that is being opened.
#[derive(Clone, Default)]
pub(crate) struct ProfileChoice {
    /// The one that is in use so far.
    pub current: Arc<Profile>,
    /// Whether that is used whatever the level names.
    pub overrules: bool,
}

impl ProfileChoice {
    pub fn profile_for(&self, level: &Level) -> Result<Profile, FileError> {
        if self.overrules {
            return Ok(Profile::clone(&self.current));
        }
        level.profile()
    }
}

impl Document {
    /// Switches to a profile that has just been loaded, and has the level name it, as an undo step.
    pub fn choose_profile(&mut self, name_or_path: &Path, profile: Profile) {
        let named = NamedProfile::new(name_or_path, profile.clone());
        let source = named.name_or_path().to_owned();
        self.apply("the profile", |edit| {
            edit.set_profile(profile);
            edit.name_profile(named);
        });
        self.name_profile(&source);
        self.is_profile_forced = false;
    }

    /// Keeps the profile, which came from the command line, until the user chooses another.
    pub fn force_profile(&mut self, name_or_path: &Path) {
        self.name_profile(name_or_path);
        self.is_profile_forced = true;
    }

    /// Opening a level must not lose changes to the profile, so those overrule the level too.
    pub fn profile_choice(&self) -> ProfileChoice {
        ProfileChoice {
            current: self.profile.clone(),
            overrules: self.is_profile_forced || self.has_unsaved_profile(),
        }
    }

    /// Like [`Document::open`], with the profile that the level was prepared for.
    pub fn open_with(&mut self, name: String, level: Level, world: World, profile: Profile) {
        self.profile = Arc::new(profile);
        self.open(name, level, world);
    }

    /// The profile's name, for a level that is made for it. The default one needs none.
    pub(super) fn profile_to_name(&self) -> Option<NamedProfile> {
        let source = self.profile_source()?;
        let is_default = source == Path::new(DEFAULT_PROFILE);
        (!is_default).then(|| NamedProfile::new(source, Profile::clone(&self.profile)))
    }

    /// The name of the level's own profile, if another one is in use.
    pub fn overruled_profile_name(&self) -> Option<String> {
        let own = self.level.named_profile()?.name_or_path();
        let used = NamedProfile::new(self.profile_source()?, Profile::default());
        let name = own.file_name().unwrap_or_default().to_string_lossy();
        (used.name_or_path() != own).then(|| name.into_owned())
    }

    /// Notes that the current profile can be loaded again by this name, or from this file.
    pub fn name_profile(&mut self, name_or_path: &Path) {
        self.named_profiles.push(KnownProfile {
            name_or_path: name_or_path.into(),
            profile: Profile::clone(&self.profile),
        });
    }

    /// Whether the profile has changes that no file has.
    pub fn has_unsaved_profile(&self) -> bool {
        !self.named_profiles.is_empty() && self.equal_named_profile().is_none()
    }

    /// The name of the profile, or of the one that it was changed from.
    pub fn profile_name(&self) -> String {
        let stem = self.profile_source().and_then(Path::file_stem);
        stem.unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The file of that profile, or its name if it is built in.
    pub fn profile_source(&self) -> Option<&Path> {
        let latest = self.named_profiles.last();
        let named = self.equal_named_profile().or(latest)?;
        Some(&named.name_or_path)
    }

    /// The latest named profile that equals the current one. Undo can bring an older one back.
    fn equal_named_profile(&self) -> Option<&KnownProfile> {
        let known = self.named_profiles.iter();
        let mut equal = known.filter(|named| named.profile == *self.profile);
        // Two files may have the same numbers.
        let own = self.level.named_profile().map(NamedProfile::name_or_path);
        let levels_own = equal.clone().rfind(|it| Some(&*it.name_or_path) == own);
        levels_own.or(equal.next_back())
    }
}
