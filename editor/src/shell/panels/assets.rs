//! The models in the level's folder, and in those that the user has added. A click or a drag takes
//! one up.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};

use super::folder_scan::{FolderScan, files_in, searched_folders};
use crate::dialogs::Purpose;
use crate::document::{Document, Loading};
use crate::job::JobError;
use crate::settings::Settings;
use crate::shell::buttons::Buttons;
use crate::shell::thumbnails::{Subject, Thumbnails};
use crate::tools::{self, Held, Toolbox};
use crate::widgets::lists::search_field;
use crate::widgets::theme;
use crate::workflows::importing::{Intent, import, swap_selected};

/// In points.
const ROW_HEIGHT: f32 = 50.0;
/// What the scroll bar may cover of a row, in points.
const SCROLL_BAR_ROOM: f32 = 10.0;

#[derive(Resource, Default)]
pub(crate) struct ModelBrowser {
    search: String,
    scan: FolderScan<ModelFile>,
}

struct ModelFile {
    path: PathBuf,
    /// Its path within the folder that it was found in.
    relative: String,
}

impl ModelBrowser {
    pub fn is_scanning(&self) -> bool {
        self.scan.is_running()
    }

    fn matches(&self) -> Vec<&ModelFile> {
        let search = self.search.trim().to_lowercase();
        let files = self.scan.found.iter();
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
    for path in files_in(root, Purpose::Import)
        .into_iter()
        .filter(|it| is_placeable(it))
    {
        let relative = path.strip_prefix(root).unwrap_or(&path);
        let relative = relative.display().to_string();
        models.push(ModelFile { path, relative });
    }
    models
}

/// Takes in a finished search, even while the panel is hidden.
pub(super) fn finish_scan(
    mut browser: ResMut<ModelBrowser>,
    mut failures: MessageWriter<JobError>,
) {
    if let Err(failure) = browser.scan.finish_job() {
        failures.write(failure);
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
    mut thumbnails: ResMut<Thumbnails>,
) {
    let folders = searched_folders(&document, &loading, &settings);
    let is_window_focused = ui.input(|input| input.focused);
    if browser.scan.keep_current(folders, is_window_focused, scan) {
        thumbnails.outdate_files();
    }

    ui.horizontal(|ui| show_buttons(ui, &mut buttons, &mut settings.asset_folders));
    search_field(ui, &mut browser.search);
    if browser.scan.found.is_empty() && !browser.is_scanning() {
        ui.weak(
            "The models, maps and prefabs in the level's folder, and in folders that you add, \
             are listed here.",
        );
    }

    let mut files = browser.matches();
    // A level can't be placed in itself.
    files.retain(|file| Some(file.path.as_path()) != document.path());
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
            let row = show_row(ui, file, is_held, &mut thumbnails);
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

/// A picture, the file's name, and under that faintly what it is and where.
fn show_row(
    ui: &mut Ui,
    file: &ModelFile,
    is_held: bool,
    thumbnails: &mut Thumbnails,
) -> egui::Response {
    let stem = file.path.file_stem().unwrap_or_default().to_string_lossy();
    let folder = Path::new(&file.relative).parent().and_then(Path::file_name);
    let mut about = String::from(if stem.ends_with(".level") {
        "Prefab"
    } else {
        "Model"
    });
    if let Some(folder) = folder {
        about += &format!(" in {}", folder.display());
    }
    // Some exporters write `crate.gltf.glb`.
    let name = stem.trim_end_matches(".gltf").trim_end_matches(".level");

    let button = egui::Button::selectable(is_held, "")
        .sense(egui::Sense::CLICK | egui::Sense::DRAG)
        .min_size(egui::vec2(ui.available_width(), ROW_HEIGHT));
    let row = ui.add(button);
    let inside = row.rect.shrink(2.0);
    let (picture, rest) = inside.split_left_right_at_x(inside.left() + inside.height());
    thumbnails.paint(ui, picture, &Subject::Model(file.path.clone()));
    theme::paint_caption(ui, rest.shrink2(egui::vec2(8.0, 5.0)), name, &about);
    row.on_hover_text(&file.relative)
}

/// Of the TOML files, only levels are: the others are profiles, definitions and the like.
fn is_placeable(path: &Path) -> bool {
    let name = path.to_string_lossy().to_lowercase();
    !name.ends_with(".toml") || name.ends_with(".level.toml")
}
