//! Saving, autosaving, and imports that change on disk.

use std::fs;
use std::time::{Duration, Instant, SystemTime};

use parapet_runtime::level::Tag;
use parapet_runtime::profile::Profile;
use parapet_runtime::read_text;

use super::*;
use crate::document::slot::Slot;
use crate::document::{ImportWatcher, ImportedFile, Opened, Opening, Recovery, level_path};
use crate::levels::SAMPLE;

#[test]
fn unsaved_changes_are_known_and_a_failed_or_outdated_save_loses_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let mut document = Document::default();
    let sample = Opened::read(
        Opening::BuiltIn(&SAMPLE),
        1.0,
        &document.profile_choice(),
        |_| {},
    )
    .unwrap();
    document.open(sample.name, sample.level, sample.world);
    let first = *document.level().objects.keys().next().unwrap();
    document.select([first.into()]);
    translate(&mut document, Vec3::X);
    assert!(document.has_unsaved_changes());

    let path = level_path(&folder.path().join("yard.glb"));
    document.save_as(&path).unwrap();
    assert!(!document.has_unsaved_changes());
    assert_eq!(document.name, "yard.level.toml");
    document.undo();
    assert!(document.has_unsaved_changes());

    let failed = document.save_as(&path.join("inside a file.toml"));
    assert!(failed.unwrap_err().cause.starts_with("can't be written"));
    assert!(document.has_unsaved_changes());
    assert!(!document.has_changed_on_disk());

    fs::write(&path, "version = 2").unwrap();
    assert!(document.has_changed_on_disk());
    assert_eq!(read_text(&path).unwrap(), "version = 2");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    document.redo();
    assert!(!document.has_unsaved_changes());
}

fn next_arrival(imports: &mut ImportWatcher) -> ImportedFile {
    let deadline = Instant::now() + Duration::from_secs(90);
    loop {
        if let Some(imported) = imports.take() {
            return imported;
        }
        assert!(Instant::now() < deadline, "the file was never read again");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn a_reordered_export_keeps_overrides_history_and_selection_and_a_broken_one_is_reported() {
    let (folder, mut document) = with_import();
    let mut imports = ImportWatcher::new(Arc::new(|| {}));
    imports.watch(&document, SystemTime::UNIX_EPOCH);
    assert!(
        next_arrival(&mut imports).outcome.is_ok(),
        "it was written after it was said to be read"
    );
    select(&mut document, "Door");
    let before = selection_center(&document);
    translate(&mut document, Vec3::Y);
    document.set_tag(None, Tag::Hazard, true);

    fs::write(folder.path().join("kit.gltf"), "{\"asset\": ").unwrap();
    assert!(next_arrival(&mut imports).outcome.is_err());

    let path = export(&folder, &[POST, DOOR, SHED]);
    let (model, _) = next_arrival(&mut imports).outcome.unwrap();
    document.reload(&path, &model);
    let door = document.selected().unwrap();
    assert_eq!(door.node, Some(2));
    assert_eq!(door.name(&document.level), "Door");
    assert_near(selection_center(&document), before + Vec3::Y);
    assert_eq!(document.surfaces(None).has(Tag::Hazard), Some(true));

    document.undo();
    document.undo();
    assert_near(selection_center(&document), before);
    assert_eq!(document.selected().unwrap().node, Some(2));
}

/// The autosave of an editor that has just started.
fn start_recovery(folder: &TempDir) -> Recovery {
    Recovery::new(Some(folder.path().join("recovery")))
}

/// Waits until the autosave is up to date.
fn settle(recovery: &mut Recovery, document: &Document) {
    recovery.update(document);
    while recovery.is_behind(document) {
        recovery.update(document);
    }
}

/// What the next editor finds, if this one crashes now.
pub(super) fn after_a_crash(folder: &TempDir, document: &Document) -> Option<Slot> {
    settle(&mut start_recovery(folder), document);
    start_recovery(folder).found.pop()
}

fn level_in(slot: &Slot) -> Level {
    Level::open(slot.autosaved_level(), 1.0).unwrap().level
}

#[test]
fn a_level_whose_file_is_deleted_is_unsaved_and_autosaved() {
    let (folder, mut document) = with_import();
    let path = folder.path().join("a.level.toml");
    document.save_as(&path).unwrap();
    assert!(after_a_crash(&folder, &document).is_none());

    fs::remove_file(&path).unwrap();
    document.look_for_file();
    assert!(document.has_unsaved_changes());
    let slot = after_a_crash(&folder, &document).unwrap();
    assert_eq!(level_in(&slot).objects.len(), document.level.objects.len());
}

#[test]
fn a_changed_profile_is_autosaved_though_the_level_is_saved() {
    let (folder, mut document) = with_import();
    let path = folder.path().join("a.level.toml");
    document.save_as(&path).unwrap();
    document.name_profile("default".as_ref());
    let mut profile = Profile::default();
    profile.walk.speed = 4.25;
    document.apply("the profile", |edit| edit.set_profile(profile.clone()));

    let slot = after_a_crash(&folder, &document).unwrap();
    assert_eq!(slot.profile(), Ok(Some(profile)));
    assert_eq!(slot.saved_level(), Some(path.as_path()));
}

#[test]
fn unsaved_work_is_offered_only_once_its_editor_is_gone_and_never_after_a_save() {
    let (folder, mut document) = with_import();
    let mut recovery = start_recovery(&folder);
    select(&mut document, "Pier");
    document.delete();
    settle(&mut recovery, &document);
    assert!(recovery.error.is_none());
    assert!(start_recovery(&folder).found.is_empty());

    drop(recovery);
    let mut recovery = start_recovery(&folder);
    let slot = recovery.found.pop().unwrap();
    let text = |level: &Level| level.to_toml("a".as_ref()).unwrap();
    assert_eq!(slot.name(), "test");
    assert_eq!(text(&level_in(&slot)), text(&document.level));

    recovery.adopt(slot);
    let path = folder.path().join("a.level.toml");
    document.save_as(&path).unwrap();
    settle(&mut recovery, &document);
    drop(recovery);
    assert!(start_recovery(&folder).found.is_empty());
}
