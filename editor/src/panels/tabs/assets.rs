//! The models in the level's folder and in those that the user has added. A click or a drag takes one up.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use bevy_egui::egui::{self, Ui};

use crate::dialogs::Purpose;
use crate::job::Job;
use crate::model::{Intent, Model};
use crate::panels::buttons::button;
use crate::tools::Tool;

/// A search of a folder stops after this many entries, the least deep first, in case it is a whole disk.
const MOST_ENTRIES: usize = 50_000;
const ROW_HEIGHT: f32 = 18.0;

#[derive(Default)]
pub(in crate::panels) struct Assets {
    search: String,
    /// The folders that `files` are from.
    folders: Vec<PathBuf>,
    /// Each with its path within its folder.
    files: Vec<(PathBuf, String)>,
    scan: Option<Job<Vec<(PathBuf, String)>>>,
    was_focused: bool,
}

fn scan(folders: Vec<PathBuf>) -> Vec<(PathBuf, String)> {
    let mut files = Vec::new();
    for root in folders {
        let (mut waiting, mut left) = (VecDeque::from([root.clone()]), MOST_ENTRIES);
        while let Some(folder) = waiting.pop_front().filter(|_| left > 0) {
            for entry in folder.read_dir().into_iter().flatten().flatten().take(left) {
                let path = entry.path();
                left -= 1;
                if path.is_dir() && !entry.file_name().to_string_lossy().starts_with('.') {
                    waiting.push_back(path);
                } else if Purpose::Import.suits(&path) {
                    files.push((
                        path.clone(),
                        path.strip_prefix(&root)
                            .unwrap_or(&path)
                            .display()
                            .to_string(),
                    ));
                }
            }
        }
    }
    files.sort_by_cached_key(|(path, _)| {
        (
            path.file_name().map(|name| name.to_ascii_lowercase()),
            path.clone(),
        )
    });
    files.dedup_by(|a, b| a.0 == b.0);
    files
}

impl Assets {
    /// Takes in a finished search, even while the panel is hidden.
    pub fn poll(&mut self, model: &mut Model) {
        match Job::take_finished(&mut self.scan) {
            Some(Ok(files)) => self.files = files,
            Some(Err(failure)) => model.session.error = Some(failure.to_string()),
            None => {}
        }
        model.session.is_scanning = self.scan.is_some();
    }

    pub fn show(&mut self, ui: &mut Ui, model: &mut Model) {
        let own = model
            .document
            .path()
            .or(model.loading.source.as_deref())
            .and_then(Path::parent)
            .map(Path::to_owned);
        let folders: Vec<PathBuf> = own
            .into_iter()
            .chain(model.settings.asset_folders.iter().cloned())
            .collect();
        // Coming back to the window is when something new has been exported.
        let focused = ui.input(|input| input.focused);
        if (!std::mem::replace(&mut self.was_focused, focused) && focused)
            || self.folders != folders
        {
            self.folders = folders.clone();
            self.scan = Some(Job::start("Looking for models", |_| scan(folders)));
        }
        ui.horizontal(|ui| {
            button(ui, model, "Import a model…", "Import…");
            ui.menu_button("Folders", |ui| {
                model
                    .settings
                    .asset_folders
                    .retain(|folder| !ui.button(format!("Remove {}", folder.display())).clicked());
                button(ui, model, "Add a folder of models…", "Add a folder…");
            });
        });
        ui.add(
            egui::TextEdit::singleline(&mut self.search)
                .hint_text("Search")
                .desired_width(f32::INFINITY),
        );
        if self.files.is_empty() && self.scan.is_none() {
            ui.weak("The .glb and .gltf files in the level's folder, and in folders that you add, are listed here.");
        }
        let search = self.search.trim().to_lowercase();
        let found: Vec<_> = self
            .files
            .iter()
            .filter(|(_, within)| search.is_empty() || within.to_lowercase().contains(&search))
            .collect();
        (
            ui.spacing_mut().item_spacing.y,
            ui.spacing_mut().button_padding,
        ) = (1.0, egui::vec2(3.0, 0.0));
        egui::ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            ROW_HEIGHT,
            found.len(),
            |ui, rows| {
                ui.add_enabled_ui(!model.play.is_on(), |ui| {
                    found[rows]
                        .iter()
                        .for_each(|(path, within)| row(ui, model, path, within))
                });
            },
        );
    }
}

fn row(ui: &mut Ui, model: &mut Model, path: &Path, within: &str) {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let folder = Path::new(within)
        .parent()
        .and_then(Path::file_name)
        .unwrap_or_default()
        .to_string_lossy();
    let (mut name, font) = (
        egui::text::LayoutJob::default(),
        egui::TextStyle::Button.resolve(ui.style()),
    );
    name.append(
        stem.trim_end_matches(".gltf"),
        0.0,
        egui::TextFormat::simple(font.clone(), ui.visuals().text_color()),
    );
    name.append(
        &folder,
        8.0,
        egui::TextFormat::simple(font, ui.visuals().weak_text_color()),
    );
    let held = model.tools.tool == Tool::Place
        && model
            .tools
            .stamp
            .as_ref()
            .is_some_and(|stamp| stamp.holds(path));
    let button = egui::Button::selectable(held, (name, egui::Atom::grow()))
        .truncate()
        .sense(egui::Sense::CLICK | egui::Sense::DRAG);
    let response = ui
        .add(button.min_size(egui::vec2(ui.available_width(), ROW_HEIGHT)))
        .on_hover_text(within);
    if response.clicked() || response.drag_started() {
        model.tools.dropping = response.drag_started();
        model.import(path, Intent::Hold);
    }
}
