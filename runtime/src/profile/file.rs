//! Profile files: TOML that names only the fields that it changes.

use std::path::Path;
use std::sync::Arc;

use toml_edit::DocumentMut;

use super::{Field, FieldValue, Figure, Profile, Section};
use crate::file::edit::{Merge, update_table};
use crate::file::table::{Entry, TomlFile};
use crate::file::{FileError, decode_text, read_text, same_name, unknown_name};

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
        for (name, text) in parapet_assets::PROFILES {
            if same_name(name, &typed) {
                return Self::from_toml(name, text);
            }
        }
        if path.extension().is_none() && !path.exists() {
            let cause = unknown_name("file or built-in profile", &typed, Self::built_in_names());
            return Err(FileError::new(&typed, cause));
        }
        Self::from_toml(&typed, &read_text(path)?)
    }

    /// Reads a profile from the contents of its file.
    pub(crate) fn from_bytes(file: &str, bytes: &[u8]) -> Result<Self, FileError> {
        let text = decode_text(bytes).map_err(|cause| FileError::new(file, cause))?;
        Self::from_toml(file, &text)
    }

    /// Reads a profile from its text. `file` is the name that errors give, and the path that a
    /// figure's model is relative to.
    pub fn from_toml(file: &str, text: &str) -> Result<Self, FileError> {
        let toml = TomlFile::parse(file, text)?;
        toml.root().check_version(VERSION)?;
        let mut profile = Self::default();
        let mut sections = profile.sections();
        let mut written = Vec::new();
        let mut figure = None;
        for table in toml.root().entries()? {
            if same_name(table.key, "version") {
                continue;
            }
            if same_name(table.key, Figure::SECTION) {
                figure = Some(Arc::new(Figure::read(table, Path::new(file))?));
                continue;
            }
            let Some(section) = sections
                .iter_mut()
                .find(|section| same_name(section.name, table.key))
            else {
                return Err(table.error(unknown_section(table.key, &sections)));
            };
            for entry in table.entries()? {
                let field = read_field(section, entry)?;
                written.push((format!("{}.{field}", section.name), entry));
            }
        }
        profile.figure = figure;
        let Some(conflict) = profile.conflict() else {
            return Ok(profile);
        };
        // The error is at the line of whichever of the two fields the file has.
        for (name, entry) in written {
            if conflict.fields.contains(&name.as_str()) {
                return Err(entry.error(conflict));
            }
        }
        Err(FileError::new(file, conflict))
    }

    /// Writes the profile as a file that names every field, each with its meaning, unit and range.
    pub fn to_toml(&self) -> String {
        let mut text = format!(
            "# A Parapet profile. A field that is left out keeps its default.\n\
             version = {VERSION}\n"
        );
        for section in self.clone().sections() {
            text += &format!("\n[{}]\n", section.name);
            for field in section.fields {
                let Field { name, doc, value } = field;
                text += &match value {
                    FieldValue::Number { value, unit, range } => {
                        let allowed = format!("{} to {} {unit}", range.start(), range.end());
                        format!("# {doc} ({})\n{name} = {value:?}\n", allowed.trim_end())
                    }
                    FieldValue::Switch(value) => format!("# {doc}\n{name} = {value}\n"),
                };
            }
        }
        if let Some(figure) = &self.figure {
            text += &figure.to_toml();
        }
        text
    }

    /// Like [`Profile::to_toml`], for a file that replaces the text `previous`.
    ///
    /// Only the fields that differ from that text are changed or added, so it keeps its comments
    /// and its order. If `previous` is not a profile, the result is a fresh file.
    pub fn to_toml_over(&self, previous: &str) -> String {
        self.rewrite(previous).unwrap_or_else(|| self.to_toml())
    }

    /// `None` if `previous` is not a profile, or the result would not read as this one.
    fn rewrite(&self, previous: &str) -> Option<String> {
        let old = Self::from_toml("", previous).ok()?;
        let before: DocumentMut = old.to_toml().parse().ok()?;
        let after: DocumentMut = self.to_toml().parse().ok()?;
        let mut document: DocumentMut = previous.parse().ok()?;
        update_table(document.as_item_mut(), &before, &after, Merge::default());
        let text = document.to_string();
        let read_back = Self::from_toml("", &text).ok()?;
        (read_back == *self).then_some(text)
    }
}

/// Says what is wrong with a key at the top of a file that names no section.
fn unknown_section(key: &str, sections: &[Section]) -> String {
    for section in sections {
        if section
            .fields
            .iter()
            .any(|field| same_name(field.name, key))
        {
            return format!("`{key}` belongs under a heading such as [{}]", section.name);
        }
    }
    let names = sections.iter().map(|section| section.name);
    unknown_name("section", key, names.chain([Figure::SECTION]))
}

/// Sets the field that an entry names, and returns that field's own name.
fn read_field(section: &mut Section, entry: Entry) -> Result<&'static str, FileError> {
    let mut fields = section.fields.iter_mut();
    let Some(field) = fields.find(|field| same_name(field.name, entry.key)) else {
        let kind = format!("[{}] field", section.name);
        let known = section.fields.iter().map(|field| field.name);
        return Err(entry.error(unknown_name(&kind, entry.key, known)));
    };
    match &mut field.value {
        FieldValue::Number { value, unit, range } => **value = entry.number_in(range, unit)?,
        FieldValue::Switch(value) => **value = entry.switch()?,
    }
    Ok(field.name)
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

    const BY_HAND: &str = "\
# Ours.
walk = { Speed = 6.0 } # Brisk.
jump.apex = 1.50

[Wall-Run] # Longer.
MinLength = 3 # Metres.
";

    #[test]
    fn saving_over_a_file_changes_only_the_fields_that_differ() {
        let mut profile = Profile::from_toml("", BY_HAND).unwrap();
        assert_eq!(profile.to_toml_over(BY_HAND), BY_HAND);

        profile.wall_run.min_length = 4.0;
        profile.dash.enabled = false;
        let added = "\n[dash]\n# Whether the character can dash.\nenabled = false\n";
        let expected = BY_HAND.replace("= 3", "= 4.0") + added;
        assert_eq!(profile.to_toml_over(BY_HAND), expected);
        assert_eq!(profile.to_toml_over("[walk"), profile.to_toml());
    }

    /// Each number is within a tenth of its default.
    fn random_profile(seed: u64) -> Profile {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut profile = Profile::default();
        let sections = profile.sections().into_iter();
        for field in sections.flat_map(|section| section.fields) {
            match field.value {
                FieldValue::Number { value, range, .. } => {
                    let factor = 0.9 + 0.2 * random.f32();
                    *value = (*value * factor).clamp(*range.start(), *range.end());
                }
                FieldValue::Switch(value) => *value = random.bool(),
            }
        }
        profile
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(64))]

        #[test]
        fn any_valid_profile_survives_saving(seed: u64) {
            let profile = random_profile(seed);
            prop_assert_eq!(&Profile::from_toml("", &profile.to_toml()).unwrap(), &profile);

            let text = profile.to_toml_over(BY_HAND);
            prop_assert!(text.contains("# Brisk.") && text.contains("# Metres."), "{text}");
            prop_assert_eq!(&Profile::from_toml("", &text).unwrap(), &profile);
            prop_assert_eq!(profile.to_toml_over(&Profile::default().to_toml()), profile.to_toml());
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
