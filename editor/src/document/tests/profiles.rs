//! The profile that a level names.

use std::fs;
use std::path::Path;

use parapet_runtime::profile::Profile;

use super::*;
use crate::document::{DEFAULT_PROFILE, Opened, Opening};

fn opened(document: &Document, path: &Path) -> Opened {
    let opening = Opening::File(path.into());
    Opened::read(opening, 1.0, &document.profile_choice(), |_| {}).unwrap()
}

#[test]
fn choosing_a_profile_is_an_edit_of_the_level_that_is_saved_and_undone() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("giant.toml");
    fs::write(&file, "jump.apex = 2").unwrap();
    let giant = Profile::load(&file).unwrap();
    let mut document = document_of("marker = [{ kind = 'start' }]");
    document.name_profile(DEFAULT_PROFILE.as_ref());
    document.choose_profile(&file, giant.clone());
    assert!(document.has_unsaved_changes() && !document.has_unsaved_profile());

    for (level, name) in [("a.toml", "giant.toml"), ("maps/a.toml", "../giant.toml")] {
        let path = folder.path().join(level);
        document.save_as(&path).unwrap();
        let text = fs::read_to_string(&path).unwrap();
        assert!(text.contains(&format!("profile = {name:?}")), "{text}");
        assert_eq!(opened(&Document::default(), &path).profile, giant);
    }
    document.undo();
    assert!(document.has_unsaved_changes() && document.level().named_profile().is_none());
    assert_eq!(document.profile_name(), DEFAULT_PROFILE);
}

#[test]
fn a_profile_that_is_forced_or_has_unsaved_changes_overrules_the_levels() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.level.toml");
    fs::write(&path, "profile = 'tactical'").unwrap();
    let mut document = Document::default();
    document.name_profile(DEFAULT_PROFILE.as_ref());
    let tactical = Profile::load("tactical").unwrap();
    assert_eq!(opened(&document, &path).profile, tactical);

    let mut changed = Profile::default();
    changed.jump.apex = 2.0;
    document.apply("the profile", |edit| edit.set_profile(changed.clone()));
    assert_eq!(opened(&document, &path).profile, changed);
    document.undo();
    document.force_profile(DEFAULT_PROFILE.as_ref());
    assert_eq!(opened(&document, &path).profile, Profile::default());
}
