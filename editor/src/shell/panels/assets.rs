//! The models in the level's folder, and in those that the user has added. A click or a drag takes
//! one up.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy_egui::egui::{self, TextFormat, Ui};

use crate::dialogs::Purpose;
use crate::document::{Document, Loading};
use crate::job::{Job, JobError};
use crate::settings::Settings;
use crate::shell::buttons::Buttons;
use crate::tools::{self, Held, Toolbox};
use crate::widgets::lists::{ROW_HEIGHT, search_field};
use crate::workflows::importing::{Intent, import, swap_selected};

/// A search of a folder stops after this many entries, the least deep first, in case it is a disk.
const MOST_ENTRIES: usize = 50_000;
/// What the scroll bar may cover of a row, in points.
const SCROLL_BAR_ROOM: f32 = 10.0;

#[derive(Resource, Default)]
pub(crate) struct ModelBrowser {
    search: String,
    /// The folders that `files` are from.
    folders: Vec<PathBuf>,
    files: Vec<ModelFile>,
    scan: Option<Job<Vec<ModelFile>>>,
    was_window_focused: bool,
}

struct ModelFile {
    path: PathBuf,
    /// Its path within the folder that it was found in.
    relative: String,
}

impl ModelBrowser {
    pub fn is_scanning(&self) -> bool {
        self.scan.is_some()
    }

    /// Looks again when the folders change, and when the user comes back to the window, which is
    /// when something new has been exported.
    fn keep_current(&mut self, folders: Vec<PathBuf>, is_window_focused: bool) {
        let has_come_back = is_window_focused && !self.was_window_focused;
        self.was_window_focused = is_window_focused;
        if has_come_back || self.folders != folders {
            self.folders = folders.clone();
            self.scan = Some(Job::start("Looking for models", move |_| scan(&folders)));
        }
    }

    fn matches(&self) -> Vec<&ModelFile> {
        let search = self.search.trim().to_lowercase();
        let files = self.files.iter();
        files
            .filter(|file| search.is_empty() || file.relative.to_lowercase().contains(&search))
            .collect()
    }
}

/// The models in some folders, by name.
fn scan(folders: &[PathBuf]) -> Vec<ModelFile> {
    let mut files: Vec<ModelFile> = folders.iter().flat_map(|root| models_in(root)).collect();
    files.sort_by_cached_key(|file| {
        let name = file.path.file_name().unwrap_or_default();
        (name.to_ascii_lowercase(), file.path.clone())
    });
    // One folder may be inside another.
    files.dedup_by(|a, b| a.path == b.path);
    files
}

fn models_in(root: &Path) -> Vec<ModelFile> {
    let mut models = Vec::new();
    for path in files_in(root, Purpose::Import) {
        let relative = path.strip_prefix(root).unwrap_or(&path);
        let relative = relative.display().to_string();
        models.push(ModelFile { path, relative });
    }
    models
}

/// The level's folder, and those that the user has added.
pub(super) fn searched_folders(
    document: &Document,
    loading: &Loading,
    settings: &Settings,
) -> Vec<PathBuf> {
    let level_file = document.path().or(loading.source.as_deref());
    let mut folders = Vec::from_iter(level_file.and_then(Path::parent).map(Path::to_owned));
    folders.extend_from_slice(&settings.asset_folders);
    folders
}

/// The files in and below a folder that suit a purpose.
pub(super) fn files_in(root: &Path, purpose: Purpose) -> Vec<PathBuf> {
    let mut files = Vec::new();
    let mut waiting = VecDeque::from([root.to_owned()]);
    let mut entries_left = MOST_ENTRIES;
    while entries_left > 0
        && let Some(folder) = waiting.pop_front()
    {
        let Ok(entries) = folder.read_dir() else {
            continue;
        };
        for entry in entries.flatten().take(entries_left) {
            entries_left -= 1;
            let path = entry.path();
            let is_hidden = entry.file_name().to_string_lossy().starts_with('.');
            if path.is_dir() && !is_hidden {
                waiting.push_back(path);
            } else if purpose.suits(&path) {
                files.push(path);
            }
        }
    }
    files
}

/// Takes in a finished search, even while the panel is hidden.
pub(super) fn finish_scan(
    mut browser: ResMut<ModelBrowser>,
    mut failures: MessageWriter<JobError>,
) {
    match Job::take_finished(&mut browser.scan) {
        Some(Ok(files)) => browser.files = files,
        Some(Err(failure)) => {
            failures.write(failure);
        }
        None => {}
    }
}

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    mut commands: Commands,
    mut buttons: Buttons,
    document: Res<Document>,
    loading: Res<Loading>,
    toolbox: Res<Toolbox>,
    mut browser: ResMut<ModelBrowser>,
    mut settings: ResMut<Settings>,
    mut held: ResMut<Held>,
) {
    let folders = searched_folders(&document, &loading, &settings);
    browser.keep_current(folders, ui.input(|input| input.focused));

    ui.horizontal(|ui| show_buttons(ui, &mut buttons, &mut settings.asset_folders));
    search_field(ui, &mut browser.search);
    if browser.files.is_empty() && !browser.is_scanning() {
        ui.weak(
            "The .glb, .gltf and .map files in the level's folder, and in folders that you add, \
             are listed here.",
        );
    }

    let files = browser.matches();
    let can_swap = buttons.state(buttons.actions.file.swap).is_possible;
    let is_placing = toolbox.is_in_hand(&tools::PLACE);
    if !buttons.state(buttons.actions.file.import).is_possible {
        ui.disable();
    }
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.spacing_mut().button_padding = egui::vec2(3.0, 0.0);
    let list = egui::ScrollArea::vertical().auto_shrink(false);
    list.show_rows(ui, ROW_HEIGHT, files.len(), |ui, in_view| {
        for file in &files[in_view] {
            let stamp = held.stamp.as_ref().filter(|_| is_placing);
            let is_held = stamp.is_some_and(|stamp| stamp.is_import_of(&file.path));
            let row = show_row(ui, file, is_held);
            if can_swap && show_swap_button(ui, &row) {
                commands.run_system_cached_with(swap_selected, file.path.clone());
            }
            if row.clicked() || row.drag_started() {
                held.is_dragged_in = row.drag_started();
                commands.run_system_cached_with(import, (file.path.clone(), Intent::Hold));
            }
        }
    });
}

fn show_buttons(ui: &mut Ui, buttons: &mut Buttons, added_folders: &mut Vec<PathBuf>) {
    buttons.show(ui, buttons.actions.file.import, "Import…");
    ui.menu_button("Folders", |ui| {
        added_folders.retain(|folder| !ui.button(format!("Remove {}", folder.display())).clicked());
        buttons.show(ui, buttons.actions.file.add_folder, "Add a folder…");
    });
}

/// It lies over the right end of the row that the mouse is on. Returns whether it was clicked.
fn show_swap_button(ui: &mut Ui, row: &egui::Response) -> bool {
    if !ui.rect_contains_pointer(row.rect) {
        return false;
    }
    let end = row.rect.shrink2(egui::vec2(SCROLL_BAR_ROOM, 0.0));
    let over_row = egui::UiBuilder::new()
        .id(row.id.with("swap"))
        .max_rect(end)
        .layout(egui::Layout::right_to_left(egui::Align::Center));
    let button = ui.new_child(over_row).button("Swap");
    let tip = "Gives the selected imports this model. Other copies keep theirs.";
    button.on_hover_text(tip).clicked()
}

/// The file's name, and then faintly its folder's.
fn show_row(ui: &mut Ui, file: &ModelFile, is_held: bool) -> egui::Response {
    let stem = file.path.file_stem().unwrap_or_default().to_string_lossy();
    let folder = Path::new(&file.relative).parent().and_then(Path::file_name);
    let font = egui::TextStyle::Button.resolve(ui.style());
    let plain = TextFormat::simple(font.clone(), ui.visuals().text_color());
    let faint = TextFormat::simple(font, ui.visuals().weak_text_color());
    let mut text = egui::text::LayoutJob::default();
    // Some exporters write `crate.gltf.glb`.
    text.append(stem.trim_end_matches(".gltf"), 0.0, plain);
    text.append(&folder.unwrap_or_default().to_string_lossy(), 8.0, faint);

    let button = egui::Button::selectable(is_held, (text, egui::Atom::grow()))
        .truncate()
        .sense(egui::Sense::CLICK | egui::Sense::DRAG)
        .min_size(egui::vec2(ui.available_width(), ROW_HEIGHT));
    ui.add(button).on_hover_text(&file.relative)
}
