//! Profile files: TOML that names only the fields that it changes.

use std::path::Path;

use super::{FieldValue, Profile};
use crate::file::table::TomlFile;
use crate::file::{FileError, read_text, same_name, unknown_name};

const VERSION: u32 = 1;

impl Profile {
    /// The names of the profiles that ship with Parapet.
    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        parapet_assets::PROFILES.iter().map(|(name, _)| *name)
    }

    /// Loads a built-in profile by its name, or else a profile file.
    pub fn load(name_or_path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = name_or_path.as_ref();
        let typed = path.display().to_string();
        if let Some((name, text)) = parapet_assets::PROFILES
            .iter()
            .find(|(name, _)| same_name(name, &typed))
        {
            return Self::from_toml(name, text);
        }
        if path.extension().is_none() && !path.exists() {
            let cause = unknown_name("file or built-in profile", &typed, Self::built_in_names());
            return Err(FileError::new(&typed, cause));
        }
        Self::from_toml(&typed, &read_text(path)?)
    }

    /// Reads a profile from its text. `file` is the name that errors give.
    pub fn from_toml(file: &str, text: &str) -> Result<Self, FileError> {
        let toml = TomlFile::parse(file, text)?;
        toml.root().check_version(VERSION)?;
        let mut profile = Self::default();
        let mut sections = profile.sections();
        let mut written = Vec::new();
        for table in toml
            .root()
            .entries()?
            .into_iter()
            .filter(|entry| !same_name(entry.key, "version"))
        {
            let Some(index) = sections
                .iter()
                .position(|section| same_name(section.name, table.key))
            else {
                let home = sections.iter().find(|it| {
                    it.fields
                        .iter()
                        .any(|field| same_name(field.name, table.key))
                });
                return Err(table.error(match home {
                    Some(home) => format!(
                        "`{}` belongs under a heading such as [{}]",
                        table.key, home.name
                    ),
                    None => unknown_name(
                        "section",
                        table.key,
                        sections.iter().map(|section| section.name),
                    ),
                }));
            };
            let section = &mut sections[index];
            for entry in table.entries()? {
                let Some(field) = section
                    .fields
                    .iter_mut()
                    .find(|field| same_name(field.name, entry.key))
                else {
                    let kind = format!("[{}] field", section.name);
                    return Err(entry.error(unknown_name(
                        &kind,
                        entry.key,
                        section.fields.iter().map(|it| it.name),
                    )));
                };
                match &mut field.value {
                    FieldValue::Number { value, unit, range } => {
                        **value = entry.number_in(range, unit)?
                    }
                    FieldValue::Switch(value) => **value = entry.switch()?,
                }
                written.push((format!("{}.{}", section.name, field.name), entry));
            }
        }
        let Some(conflict) = profile.conflict() else {
            return Ok(profile);
        };
        Err(
            match written
                .iter()
                .find(|(name, _)| conflict.fields.contains(&name.as_str()))
            {
                Some((_, entry)) => entry.error(conflict),
                None => FileError::new(file, conflict),
            },
        )
    }

    /// A hash of where it differs from the default, the same on every system and as fields are added.
    ///
    /// The view and the editor's hints don't bear on play, and are left out.
    #[doc(hidden)]
    pub fn fingerprint(&self) -> [u8; 32] {
        let lines = |mut profile: Self| {
            let sections = profile.sections().into_iter();
            let fields = sections.flat_map(|section| {
                section
                    .fields
                    .into_iter()
                    .map(move |field| (section.name, field))
            });
            Vec::from_iter(fields.map(|(section, field)| match field.value {
                FieldValue::Number { value, .. } => format!("{section}.{}={value};", field.name),
                FieldValue::Switch(value) => format!("{section}.{}={value};", field.name),
            }))
        };
        let played = Self {
            camera: Default::default(),
            hints: Default::default(),
            ..self.clone()
        };
        let changed = lines(played)
            .into_iter()
            .zip(lines(Self::default()))
            .filter(|(own, usual)| own != usual);
        blake3::hash(String::from_iter(changed.map(|(own, _)| own)).as_bytes()).into()
    }

    /// Writes the profile as a file that names every field, each with its meaning, unit and range.
    pub fn to_toml(&self) -> String {
        let mut text = format!(
            "# A Parapet profile. A field that is left out keeps its default.\nversion = {VERSION}\n"
        );
        for section in self.clone().sections() {
            text += &format!("\n[{}]\n", section.name);
            for field in section.fields {
                let (name, doc) = (field.name, field.doc);
                text += &match field.value {
                    FieldValue::Number { value, unit, range } => {
                        let allowed = format!("{} to {} {unit}", range.start(), range.end());
                        format!("# {doc} ({})\n{name} = {value:?}\n", allowed.trim_end())
                    }
                    FieldValue::Switch(value) => format!("# {doc}\n{name} = {value}\n"),
                };
            }
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn refusal(text: &str) -> String {
        Profile::from_toml("mine.toml", text)
            .unwrap_err()
            .to_string()
    }

    #[test]
    fn every_built_in_profile_loads_and_only_default_is_the_default() {
        for name in Profile::built_in_names() {
            assert_eq!(
                Profile::load(name).unwrap() == Profile::default(),
                name == "default",
                "{name}"
            );
        }
    }

    #[test]
    fn only_what_bears_on_play_changes_the_fingerprint() {
        let is_usual = |text| {
            Profile::from_toml("", text).unwrap().fingerprint() == Profile::default().fingerprint()
        };
        assert_eq!(
            [
                "camera.distance = 5",
                "hints.low_to = 0.8",
                "walk.speed = 6"
            ]
            .map(is_usual),
            [true, true, false]
        );
    }

    #[test]
    fn the_default_file_is_what_the_code_writes() {
        assert_eq!(
            parapet_assets::PROFILES[0].1.replace("\r\n", "\n"),
            Profile::default().to_toml()
        );
    }

    #[test]
    fn a_file_changes_only_what_it_names_however_it_is_spelled() {
        let mut expected = Profile::default();
        expected.wall_run.min_length = 3.0;
        assert_eq!(
            Profile::from_toml("", "[Wall-Run]\nMinLength = 3").unwrap(),
            expected
        );
    }

    #[test]
    fn mistakes_are_refused_with_their_line_and_a_remedy() {
        assert_eq!(
            refusal("[body]\n\nraduis = 0.3"),
            "mine.toml: line 3: there is no [body] field `raduis`; the nearest is `radius`"
        );
        assert_eq!(
            refusal("[body]\nradius = -1"),
            "mine.toml: line 2: `radius` must be from 0.1 to 1 m, not -1"
        );
        assert!(refusal("radius = 0.3").ends_with("under a heading such as [body]"));
        assert!(refusal("[body]\nradius = nan").contains("must be a number"));
        assert!(
            refusal("\n[cover]\nhalf_height = 2")
                .starts_with("mine.toml: line 3: `cover.half_height` (2 m) can't")
        );
        assert!(refusal("version = 2\n[future]\nx = 1").contains("newer Parapet"));
        assert!(
            Profile::load("parkuor")
                .unwrap_err()
                .cause
                .ends_with("`parkour`")
        );
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(64))]

        #[test]
        fn any_valid_profile_survives_saving(seed: u64) {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut profile = Profile::default();
            for field in profile.sections().into_iter().flat_map(|section| section.fields) {
                match field.value {
                    FieldValue::Number { value, range, .. } => {
                        *value = (*value * (0.9 + 0.2 * random.f32())).clamp(*range.start(), *range.end());
                    }
                    FieldValue::Switch(value) => *value = random.bool(),
                }
            }
            prop_assert_eq!(Profile::from_toml("", &profile.to_toml()).unwrap(), profile);
        }

        #[test]
        fn a_damaged_file_reads_or_is_refused_at_a_line(seed: u64) {
            let bytes = crate::testing::damage(Profile::default().to_toml().as_bytes(), seed);
            if let Err(error) = Profile::from_toml("f", &String::from_utf8_lossy(&bytes)) {
                prop_assert!(error.place.is_some(), "{error}");
            }
        }
    }
}
