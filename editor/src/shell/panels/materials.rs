//! The materials to paint with: those that are built in, those that the level uses, and the pictures
//! in its folder. A click takes one up, and a double-click paints the selection.

use std::collections::HashSet;
use std::path::PathBuf;

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, FontId, Stroke, StrokeKind, Ui};
use parapet_runtime::level::{Object, Paint, PaintSource, limits};

use super::folder_scan::{FolderScan, files_in, searched_folders};
use crate::dialogs::Purpose;
use crate::document::{Document, ImportWatcher, Loading, PictureUse, as_imported};
use crate::job::JobError;
use crate::settings::Settings;
use crate::shell::buttons::Buttons;
use crate::shell::thumbnails::{ROUNDING, Subject, Thumbnails};
use crate::tools::HeldPaint;
use crate::widgets::lists::search_field;
use crate::workflows::pictures::{fetch, hold, paint_selection};

// In points.
const LEAST_TILE_WIDTH: f32 = 52.0;
const CAPTION_HEIGHT: f32 = 15.0;
const CAPTION_SIZE: f32 = 11.0;
const GAP: f32 = 4.0;

/// How much the size changes for each point that its field is dragged, in metres.
const SIZE_STEP: f32 = 0.02;

#[derive(Resource, Default)]
pub(crate) struct MaterialBrowser {
    search: String,
    scan: FolderScan<PathBuf>,
    /// The files that the level uses or that the user has added, in the order in which they came.
    used: Vec<PaintSource>,
    /// How many of those it had when the panel first showed it. They are listed before those found.
    first_used: usize,
    /// What the document and the import watcher had counted when `used` was last brought up to date.
    generation: u64,
    revision: u64,
    pictures_read: u64,
}

impl MaterialBrowser {
    pub fn is_busy(&self) -> bool {
        self.scan.is_running()
    }

    /// A file stays listed until another level opens, so that no tile moves under the mouse.
    fn keep_used_current(&mut self, document: &Document, held: Option<&Paint>) {
        let is_new_level = self.generation != document.generation();
        if is_new_level {
            self.generation = document.generation();
            self.used.clear();
        }
        let mut paints = Vec::from_iter(held);
        if !document.is_previewing() && self.revision != document.revision() {
            self.revision = document.revision();
            let objects = document.level().objects.values();
            let blocks = objects.filter(|object| object.as_block().is_some());
            paints.extend(blocks.flat_map(Object::paints));
        }
        for paint in paints {
            if paint.file().is_some() && !self.used.contains(&paint.source) {
                self.used.push(paint.source.clone());
            }
        }
        if is_new_level {
            self.first_used = self.used.len();
        }
    }

    /// What matches the search: no material, the built-in ones, and then the files.
    fn matches(&self) -> Vec<Option<PaintSource>> {
        let built_in = Paint::built_in_names().map(PaintSource::BuiltIn);
        let found = self.scan.found.iter().cloned().map(PaintSource::File);
        let (first, later) = self.used.split_at(self.first_used);
        let files = first.iter().cloned().chain(found).chain(later.to_vec());
        let mut listed = HashSet::new();
        let search = self.search.trim().to_lowercase();
        let mut matches = Vec::from_iter(search.is_empty().then_some(None));
        for source in built_in.chain(files) {
            if source.to_string().to_lowercase().contains(&search) && listed.insert(source.clone())
            {
                matches.push(Some(source));
            }
        }
        matches
    }
}

/// The pictures in some folders, by name.
fn scan(folders: &[PathBuf]) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for folder in folders {
        files.extend(files_in(&as_imported(folder), Purpose::Material));
    }
    files.sort_by_cached_key(|file| file.file_name().unwrap_or_default().to_ascii_lowercase());
    files
}

/// Takes in finished work, even while the panel is hidden.
pub(super) fn finish_jobs(
    mut browser: ResMut<MaterialBrowser>,
    mut failures: MessageWriter<JobError>,
) {
    if let Err(failure) = browser.scan.finish_job() {
        failures.write(failure);
    }
}

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    mut thumbnails: ResMut<Thumbnails>,
    mut commands: Commands,
    mut buttons: Buttons,
    document: Res<Document>,
    loading: Res<Loading>,
    settings: Res<Settings>,
    imports: Res<ImportWatcher>,
    mut browser: ResMut<MaterialBrowser>,
    mut held: ResMut<HeldPaint>,
) {
    let paint = held.paint();
    let folders = searched_folders(&document, &loading, &settings);
    let is_window_focused = ui.input(|input| input.focused);
    if browser.scan.keep_current(folders, is_window_focused, scan) {
        thumbnails.outdate_files();
    }
    browser.keep_used_current(&document, paint.as_ref());
    if browser.pictures_read != imports.pictures_read {
        browser.pictures_read = imports.pictures_read;
        thumbnails.outdate_files();
    }

    let add = buttons.actions.add.material;
    if !buttons.state(add).is_possible {
        ui.disable();
    }
    ui.horizontal(|ui| {
        buttons.show(ui, add, "Add…");
        search_field(ui, &mut browser.search);
    });
    ui.horizontal(|ui| {
        show_size(ui, &mut held.size);
        let can_apply = held.is_chosen() && document.paintable_selection().next().is_some();
        let apply = ui.add_enabled(can_apply, egui::Button::new("Apply"));
        let tip = "Paints the selected blocks, as a double-click on a material does";
        if apply
            .on_hover_text(tip)
            .on_disabled_hover_text(tip)
            .clicked()
        {
            commands.run_system_cached(paint_selection);
        }
    });

    let chosen = held.is_chosen().then(|| paint.map(|paint| paint.source));
    let matches = browser.matches();
    show_grid(ui, &matches, |ui, source, width| {
        let is_chosen = chosen.as_ref() == Some(source);
        let tile = show_tile(ui, source.as_ref(), width, is_chosen, &mut thumbnails);
        if tile.clicked() {
            take_up(&mut commands, source.as_ref(), tile.double_clicked());
        }
    });
}

fn show_size(ui: &mut Ui, size: &mut f32) {
    let field = egui::DragValue::new(size)
        .range(limits::MATERIAL_SIZE)
        .speed(SIZE_STEP)
        .max_decimals(2)
        .prefix("Repeat ")
        .suffix(" m");
    let tip = "How wide the picture is on what you paint next";
    ui.add(field).on_hover_text(tip);
}

fn take_up(commands: &mut Commands, source: Option<&PaintSource>, paints_selection: bool) {
    let paint = match source {
        Some(PaintSource::File(path)) => {
            let wanted_for = if paints_selection {
                PictureUse::PaintSelection
            } else {
                PictureUse::Hold
            };
            commands.run_system_cached_with(fetch, (path.clone(), wanted_for));
            return;
        }
        Some(PaintSource::BuiltIn(name)) => Paint::built_in(name),
        _ => None,
    };
    commands.run_system_cached_with(hold, paint);
    if paints_selection {
        commands.run_system_cached(paint_selection);
    }
}

/// Shows the rows that are in view. `show_item` is given the width of a tile.
fn show_grid<T>(ui: &mut Ui, items: &[T], mut show_item: impl FnMut(&mut Ui, &T, f32)) {
    ui.spacing_mut().item_spacing = egui::Vec2::splat(GAP);
    let room = ui.available_width() - ui.spacing().scroll.allocated_width() + GAP;
    let columns = (room / (LEAST_TILE_WIDTH + GAP)).floor().max(1.0);
    let width = (room / columns - GAP).max(1.0);
    let rows: Vec<&[T]> = items.chunks(columns as usize).collect();
    let list = egui::ScrollArea::vertical().auto_shrink(false);
    list.show_rows(ui, width + CAPTION_HEIGHT, rows.len(), |ui, in_view| {
        for row in &rows[in_view] {
            ui.horizontal(|ui| {
                for item in *row {
                    show_item(ui, item, width);
                }
            });
        }
    });
}

/// A square picture with its name below it. With no source it stands for no material.
fn show_tile(
    ui: &mut Ui,
    source: Option<&PaintSource>,
    width: f32,
    is_chosen: bool,
    thumbnails: &mut Thumbnails,
) -> egui::Response {
    let size = egui::vec2(width, width + CAPTION_HEIGHT);
    let (rect, response) = ui.allocate_exact_size(size, egui::Sense::CLICK);
    let square = egui::Rect::from_min_size(rect.min, egui::Vec2::splat(width));
    match source {
        Some(source) => thumbnails.paint(ui, square, &Subject::Material(source.clone())),
        None => paint_none(ui, square),
    }

    let visuals = ui.visuals();
    let mut caption_color = visuals.text_color();
    if is_chosen || response.hovered() {
        caption_color = visuals.strong_text_color();
        let rim = Stroke::new(if is_chosen { 2.5 } else { 1.0 }, Color32::WHITE);
        ui.painter()
            .rect_stroke(square, ROUNDING, rim, StrokeKind::Inside);
    }
    let name = source.map_or("None".into(), PaintSource::to_string);
    let font = FontId::proportional(CAPTION_SIZE);
    let mut caption = egui::text::LayoutJob::simple_singleline(name, font, caption_color);
    caption.wrap = egui::text::TextWrapping::truncate_at_width(width);
    let caption = ui.painter().layout_job(caption);
    let place = Align2::CENTER_BOTTOM.anchor_size(rect.center_bottom(), caption.size());
    ui.painter().galley(place.min, caption, caption_color);

    match source {
        Some(PaintSource::File(path)) => response.on_hover_text(path.display().to_string()),
        Some(_) => response,
        None => response.on_hover_text("Takes paint off"),
    }
}

/// Stands for no material.
fn paint_none(ui: &Ui, square: egui::Rect) {
    let painter = ui.painter();
    painter.rect_filled(square, ROUNDING, ui.visuals().extreme_bg_color);
    let inner = square.shrink(square.width() / 4.0);
    let stroke = Stroke::new(1.5, ui.visuals().weak_text_color());
    painter.line_segment([inner.left_bottom(), inner.right_top()], stroke);
}
