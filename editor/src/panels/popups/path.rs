//! A path that is typed or picked from a list, where the system's file dialog can't open.

use std::path::{MAIN_SEPARATOR, Path, is_separator};

use bevy_egui::egui::text::{CCursor, CCursorRange};
use bevy_egui::egui::{self, Context, Key, Ui};

use super::WIDTH;
use crate::dialogs::{Purpose, typed_path};
use crate::model::Model;
use crate::widgets::theme;

/// So many of a folder's entries are looked at, in case it is huge.
const MOST_ENTRIES: usize = 2000;
/// In points.
const LIST_HEIGHT: f32 = 150.0;

pub(super) fn show(context: &Context, model: &mut Model) {
    let home = model
        .dialogs
        .typing
        .as_ref()
        .map(|_| model.dialogs.folder());
    let Some(((purpose, text), home)) = model.dialogs.typing.as_mut().zip(home) else {
        return;
    };
    let modal = egui::Modal::new("path".into()).show(context, |ui| ask(ui, *purpose, &home, text));
    let (purpose, path) = (*purpose, home.join(typed_path(text)));
    if modal.inner || modal.should_close() {
        model.dialogs.typing = None;
    }
    if modal.inner {
        model.use_file(purpose, &path);
    }
}

/// Returns whether the path has been accepted.
fn ask(ui: &mut Ui, purpose: Purpose, home: &Path, text: &mut String) -> bool {
    ui.set_width(WIDTH);
    ui.heading(purpose.title());
    ui.weak(format!(
        "Type a path, or pick one. It begins in {}",
        home.display()
    ));
    let entered = ui.input(|input| input.key_pressed(Key::Enter));
    let mut field = egui::TextEdit::singleline(text)
        .desired_width(f32::INFINITY)
        .show(ui);
    let (folder, begun) = text.split_at(text.rfind(is_separator).map_or(0, |at| at + 1));
    let is_suggestion = field
        .cursor_range
        .is_some_and(|selected| !selected.is_empty());
    let names = names_in(
        &home.join(typed_path(folder)),
        if is_suggestion { "" } else { begun },
        purpose,
    );
    let picked = pick(ui, &names).map(|name| format!("{folder}{name}"));
    // Typing replaces a suggestion, and goes on after what was picked.
    let is_new = ui.is_sizing_pass()
        || !ui.memory(|memory| memory.areas().visible_last_frame(&ui.layer_id()));
    if is_new || picked.is_some() {
        *text = picked.unwrap_or(text.clone());
        let end = CCursor::new(text.chars().count());
        field.state.cursor.set_char_range(Some(CCursorRange::two(
            if is_new { CCursor::new(0) } else { end },
            end,
        )));
        field.state.store(ui.ctx(), field.response.id);
    }
    field.response.request_focus();
    let (path, is_blank) = (home.join(typed_path(text)), text.trim().is_empty());
    let written = purpose.written(&path);
    let is_usable = !is_blank
        && if purpose == Purpose::AssetFolder {
            path.is_dir()
        } else {
            !path.is_dir() && (written.is_some() || path.exists())
        };
    // Replacing a file takes a click on a button that says so.
    let replaces = is_usable && written.is_some_and(|file| file.exists());
    let row = ui.horizontal(|ui| {
        let accept = ui.add_enabled(
            is_usable,
            egui::Button::new(if replaces { "Replace that file" } else { "OK" }),
        );
        if ui.button("Cancel").clicked() {
            ui.close();
        }
        if !is_usable && !is_blank && !path.exists() && names.is_empty() {
            ui.colored_label(theme::WARNING, "Nothing has that name.");
        }
        accept.clicked()
    });
    row.inner || (entered && is_usable && !replaces)
}

/// Returns the name that was clicked.
fn pick<'a>(ui: &mut Ui, names: &'a [String]) -> Option<&'a String> {
    let list = egui::ScrollArea::vertical()
        .auto_shrink(false)
        .max_height(LIST_HEIGHT)
        .min_scrolled_height(LIST_HEIGHT);
    list.show(ui, |ui| {
        names
            .iter()
            .filter(|name| ui.add(egui::Button::new(*name).frame(false)).clicked())
            .min()
    })
    .inner
}

/// The folders, and then the suitable files, whose names begin so in any letter case.
fn names_in(folder: &Path, begun: &str, purpose: Purpose) -> Vec<String> {
    let paths = folder
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .take(MOST_ENTRIES)
        .map(|entry| entry.path());
    let mut names = Vec::from_iter(paths.filter_map(|path| {
        let name = path
            .file_name()?
            .to_str()
            .filter(|name| name.to_lowercase().starts_with(&begun.to_lowercase()))?;
        let shown = if path.is_dir() {
            Some(format!("{name}{MAIN_SEPARATOR}"))
        } else {
            purpose.suits(&path).then(|| name.into())
        };
        shown.filter(|_| !name.starts_with('.') || begun.starts_with('.'))
    }));
    names.extend((begun.is_empty() && folder.is_dir()).then(|| format!("..{MAIN_SEPARATOR}")));
    names.sort_by_cached_key(|name| (!name.ends_with(MAIN_SEPARATOR), name.to_lowercase()));
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_list_has_folders_and_then_the_files_that_suit_and_begin_as_typed() {
        let folder = tempfile::tempdir().unwrap();
        ["yard.GLB", "Yard.txt", "yard.level.toml", "keep.glb"]
            .iter()
            .for_each(|it| std::fs::write(folder.path().join(it), "").unwrap());
        ["yards", ".hidden"]
            .iter()
            .for_each(|it| std::fs::create_dir(folder.path().join(it)).unwrap());
        let yards = format!("yards{MAIN_SEPARATOR}");
        assert_eq!(
            names_in(folder.path(), "Ya", Purpose::Import),
            [yards.as_str(), "yard.GLB"]
        );
        assert_eq!(
            names_in(folder.path(), "", Purpose::AssetFolder),
            [format!("..{MAIN_SEPARATOR}"), yards]
        );
    }
}
