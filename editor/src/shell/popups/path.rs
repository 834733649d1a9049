//! A path that is typed or picked from a list, where the system's file dialog can't open.

use std::path::{MAIN_SEPARATOR, Path, is_separator};

use bevy::prelude::{Commands, InRef, ResMut};
use bevy_egui::egui::text::{CCursor, CCursorRange};
use bevy_egui::egui::{self, Context, Key, Ui};

use crate::dialogs::{Dialogs, Purpose, TypedPath, expand_typed_path};
use crate::widgets::theme::{self, POPUP_WIDTH};
use crate::workflows::files::use_file;

/// So many of a folder's entries are looked at, in case it is huge.
const MOST_ENTRIES: usize = 2000;
/// In points.
const LIST_HEIGHT: f32 = 150.0;

pub(super) fn show(
    InRef(context): InRef<Context>,
    mut commands: Commands,
    mut dialogs: ResMut<Dialogs>,
) {
    let Some(mut typed) = dialogs.typing.take() else {
        return;
    };
    let home = dialogs.folder();
    let modal = egui::Modal::new("path".into()).show(context, |ui| ask(ui, &mut typed, &home));
    if modal.inner {
        let path = home.join(expand_typed_path(&typed.text));
        commands.run_system_cached_with(use_file, (typed.purpose, path));
    } else if !modal.should_close() {
        dialogs.typing = Some(typed);
    }
}

/// Returns whether the path has been accepted. It is relative to `home`.
fn ask(ui: &mut Ui, typed: &mut TypedPath, home: &Path) -> bool {
    ui.set_width(POPUP_WIDTH);
    ui.heading(typed.purpose.title());
    let folder = home.display();
    ui.weak(format!("Type a path, or pick one. It begins in {folder}"));
    let entered = ui.input(|input| input.key_pressed(Key::Enter));
    let has_matches = show_field_and_list(ui, typed, home);

    let path = home.join(expand_typed_path(&typed.text));
    let is_blank = typed.text.trim().is_empty();
    let written = typed.purpose.written(&path);
    let is_usable = if is_blank {
        false
    } else if typed.purpose == Purpose::AssetFolder {
        path.is_dir()
    } else {
        !path.is_dir() && (written.is_some() || path.exists())
    };
    // Replacing a file takes a click on a button that says so.
    let replaces = is_usable && written.is_some_and(|file| file.exists());
    let row = ui.horizontal(|ui| {
        let label = if replaces { "Replace that file" } else { "OK" };
        let accept = ui.add_enabled(is_usable, egui::Button::new(label));
        if ui.button("Cancel").clicked() {
            ui.close();
        }
        if !is_usable && !is_blank && !path.exists() && !has_matches {
            ui.colored_label(theme::WARNING, "Nothing has that name.");
        }
        accept.clicked()
    });
    row.inner || (entered && is_usable && !replaces)
}

/// Returns whether the list has anything in it.
fn show_field_and_list(ui: &mut Ui, typed: &mut TypedPath, home: &Path) -> bool {
    let mut field = egui::TextEdit::singleline(&mut typed.text)
        .desired_width(f32::INFINITY)
        .show(ui);
    field.response.request_focus();

    let name_start = typed.text.rfind(is_separator).map_or(0, |index| index + 1);
    let (folder, name) = typed.text.split_at(name_start);
    // A name that is still selected is our suggestion, and no filter.
    let is_suggestion = field.cursor_range.is_some_and(|range| !range.is_empty());
    let prefix = if is_suggestion { "" } else { name };
    let names = names_in(&home.join(expand_typed_path(folder)), prefix, typed.purpose);
    let picked = show_list(ui, &names);
    if let Some(name) = picked {
        typed.text = format!("{folder}{name}");
    }

    // Typing replaces a suggestion, and goes on after what was picked.
    let was_visible = ui.memory(|memory| memory.areas().visible_last_frame(&ui.layer_id()));
    let has_just_opened = ui.is_sizing_pass() || !was_visible;
    if has_just_opened || picked.is_some() {
        let end = CCursor::new(typed.text.chars().count());
        let start = if has_just_opened {
            CCursor::new(0)
        } else {
            end
        };
        let selection = CCursorRange::two(start, end);
        field.state.cursor.set_char_range(Some(selection));
        field.state.store(ui.ctx(), field.response.id);
    }
    !names.is_empty()
}

/// Returns the name that was clicked.
fn show_list<'a>(ui: &mut Ui, names: &'a [String]) -> Option<&'a str> {
    let list = egui::ScrollArea::vertical()
        .auto_shrink(false)
        .max_height(LIST_HEIGHT)
        .min_scrolled_height(LIST_HEIGHT);
    let mut clicked = None;
    list.show(ui, |ui| {
        for name in names {
            if ui.add(egui::Button::new(name).frame(false)).clicked() {
                clicked = Some(name.as_str());
            }
        }
    });
    clicked
}

/// The folders, and then the suitable files, whose names have a prefix in any letter case.
fn names_in(folder: &Path, prefix: &str, purpose: Purpose) -> Vec<String> {
    let Ok(entries) = folder.read_dir() else {
        return Vec::new();
    };
    let prefix = prefix.to_lowercase();
    let mut names = Vec::new();
    if prefix.is_empty() {
        names.push(format!("..{MAIN_SEPARATOR}"));
    }
    for entry in entries.flatten().take(MOST_ENTRIES) {
        let Ok(name) = entry.file_name().into_string() else {
            continue;
        };
        let is_hidden = name.starts_with('.') && !prefix.starts_with('.');
        if is_hidden || !name.to_lowercase().starts_with(&prefix) {
            continue;
        }
        if entry.path().is_dir() {
            names.push(format!("{name}{MAIN_SEPARATOR}"));
        } else if purpose.suits(&entry.path()) {
            names.push(name);
        }
    }
    names.sort_by_cached_key(|name| (!name.ends_with(MAIN_SEPARATOR), name.to_lowercase()));
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_list_has_folders_and_then_the_files_that_suit_and_begin_as_typed() {
        let folder = tempfile::tempdir().unwrap();
        for file in ["yard.GLB", "Yard.txt", "yard.level.toml", "keep.glb"] {
            std::fs::write(folder.path().join(file), "").unwrap();
        }
        for subfolder in ["yards", ".hidden"] {
            std::fs::create_dir(folder.path().join(subfolder)).unwrap();
        }
        let yards = format!("yards{MAIN_SEPARATOR}");
        assert_eq!(
            names_in(folder.path(), "Ya", Purpose::Import),
            [yards.as_str(), "yard.GLB", "yard.level.toml"]
        );
        assert_eq!(
            names_in(folder.path(), "", Purpose::AssetFolder),
            [format!("..{MAIN_SEPARATOR}"), yards]
        );
    }
}
