//! The level as a tree. Only the rows in view are laid out.

mod cells;
mod dragging;
mod renaming;
mod rows;
mod search;

use std::collections::HashSet;

use bevy::prelude::{InMut, Local, Res, ResMut};
use bevy_egui::egui::{self, Align, AtomExt, Layout, Ui};
use cells::{ARROW_WIDTH, show_eye, show_fold_arrow, show_name, show_padlock};
use renaming::{Ending, Renaming};
use rows::{Item, Row};

use crate::document::{Document, Selection, Target};
use crate::icons;
use crate::play::Play;
use crate::shell::buttons::{Buttons, MENU_ICON_SIZE};
use crate::shell::context_menu;
use crate::widgets::lists::{ROW_HEIGHT, search_field};

/// In points.
const ROW_GAP: f32 = 1.0;
const INDENT: f32 = 9.0;
/// Deeper rows are indented no further than this many levels.
const DEEPEST_INDENT: usize = 6;

#[derive(Default)]
pub(super) struct Outliner {
    search: String,
    unfolded: HashSet<Item>,
    rows: Vec<Row>,
    /// The revision that `rows` were listed for, or `None` if they must be listed again.
    listed_revision: Option<u64>,
    generation: u64,
    /// The first of the selection and its size, when that was last scrolled into view.
    revealed: Option<(Target, usize)>,
    /// The row where a range that is selected with Shift begins.
    anchor: usize,
    renaming: Option<Renaming>,
}

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    mut buttons: Buttons,
    play: Res<Play>,
    mut document: ResMut<Document>,
    mut outliner: Local<Outliner>,
) {
    if search_field(ui, &mut outliner.search).changed() {
        outliner.listed_revision = None;
    }
    outliner.follow_level(&document);
    let newly_selected = outliner.follow_selection(&document);
    outliner.keep_rows_current(&document);

    ui.spacing_mut().item_spacing = egui::vec2(2.0, ROW_GAP);
    ui.spacing_mut().button_padding = egui::vec2(3.0, 0.0);
    let mut list = egui::ScrollArea::vertical().auto_shrink(false);
    if let Some(index) = newly_selected.and_then(|target| outliner.row_of(target)) {
        let top = index as f32 * (ROW_HEIGHT + ROW_GAP);
        let centred = top - ui.available_height() / 2.0;
        list = list.vertical_scroll_offset(centred.max(0.0));
    }
    let revision = document.revision();
    let was_dragging = egui::DragAndDrop::has_any_payload(ui.ctx());
    let list = list.show_rows(ui, ROW_HEIGHT, outliner.rows.len(), |ui, in_view| {
        if play.is_on() {
            ui.disable();
        }
        for index in in_view {
            if outliner.is_renaming(index) {
                ui.horizontal(|ui| outliner.show_renaming(ui, index, &mut document));
                continue;
            }
            let row = ui.horizontal(|ui| outliner.show_row(ui, index, &mut document));
            let name = &row.inner;
            let takes_hold = name.secondary_clicked() || name.drag_started();
            if name.clicked() || (takes_hold && !outliner.rows[index].is_selected(&document)) {
                outliner.select(index, ui.input(|input| input.modifiers), &mut document);
            }
            name.context_menu(|ui| {
                outliner.offer_renaming(ui, index, &document);
                context_menu::show_items(ui, &mut buttons);
            });
            dragging::over_row(ui, name, &outliner.rows[index], &mut document);
            if row.inner.double_clicked() {
                buttons.take(buttons.actions.view.frame);
            }
        }
    });
    dragging::finish(ui, list.inner_rect, &mut document);
    // A drop may have put the selection into a folded group.
    if was_dragging && document.revision() != revision {
        outliner.revealed = None;
    }
}

impl Outliner {
    /// Starts afresh when another level opens.
    fn follow_level(&mut self, document: &Document) {
        if self.generation == document.generation() {
            return;
        }
        self.generation = document.generation();
        self.search.clear();
        self.unfolded.clear();
        self.renaming = None;
        // A level that is one import would otherwise show a single closed row.
        let objects = &document.level().objects;
        if objects.len() == 1 {
            let items = objects.keys().map(|id| Item::Thing((*id).into()));
            self.unfolded.extend(items);
        }
    }

    /// Unfolds the way to something that has been selected elsewhere, and returns it.
    fn follow_selection(&mut self, document: &Document) -> Option<Target> {
        let first = document.selection().first().copied();
        if let Some(open) = document.scope().copy(document.level())
            && self.unfolded.insert(Item::Thing(open.into()))
        {
            self.listed_revision = None;
        }
        if summary_of(document) == self.revealed {
            return None;
        }
        self.revealed = summary_of(document);
        if let Some(target) = document.selected() {
            let level = document.level();
            let ancestors = target.lineage(level).skip(1);
            self.unfolded.extend(ancestors.map(Item::Thing));
        }
        if let Some(target) = first {
            let path = document.level().path_to(target.object);
            let copies = (1..path.len()).filter_map(|end| document.level().object_at(&path[..end]));
            self.unfolded
                .extend(copies.map(|id| Item::Thing(id.into())));
        }
        let mut group = document.group_round_selection();
        while !group.is_empty() {
            self.unfolded.insert(Item::Group(group.clone()));
            group.pop();
        }
        self.listed_revision = None;
        first
    }

    fn is_renaming(&self, index: usize) -> bool {
        let renamed = self.renaming.as_ref().map(|renaming| &renaming.item);
        renamed == Some(&self.rows[index].item)
    }

    fn offer_renaming(&mut self, ui: &mut Ui, index: usize, document: &Document) {
        let Some(renaming) = Renaming::new(&self.rows[index].item, document) else {
            return;
        };
        let icon = icons::TEXTBOX.atom_size(MENU_ICON_SIZE);
        if ui.button((icon, "Rename")).clicked() {
            self.renaming = Some(renaming);
        }
        ui.separator();
    }

    fn show_renaming(&mut self, ui: &mut Ui, index: usize, document: &mut Document) {
        let Some(mut renaming) = self.renaming.take() else {
            return;
        };
        let depth = self.rows[index].depth.min(DEEPEST_INDENT);
        ui.add_space(depth as f32 * INDENT + ARROW_WIDTH);
        match renaming.show(ui, document) {
            None => self.renaming = Some(renaming),
            Some(Ending::Regrouped { old, new }) => self.keep_unfolded(&old, &new),
            Some(Ending::Other) => {}
        }
    }

    /// Leaves a group that has been renamed, and those in it, as unfolded as they were.
    fn keep_unfolded(&mut self, old: &[String], new: &[String]) {
        let mut renamed = Vec::new();
        for item in &self.unfolded {
            if let Item::Group(path) = item
                && let Some(inner) = path.strip_prefix(old)
            {
                renamed.push(Item::Group([new, inner].concat()));
            }
        }
        self.unfolded.extend(renamed);
    }

    /// A drag changes no row, and listing a large level on each of its frames would slow it.
    fn keep_rows_current(&mut self, document: &Document) {
        let is_current = match self.listed_revision {
            Some(revision) => revision == document.revision() || document.is_previewing(),
            None => false,
        };
        if !is_current {
            self.listed_revision = Some(document.revision());
            self.rows = rows::list(document.level(), &self.unfolded, &self.search);
        }
    }

    fn row_of(&self, target: Target) -> Option<usize> {
        // The rows of the groups round it come before its own.
        let mut rows = self.rows.iter();
        rows.rposition(|row| row.targets.contains(&target))
    }

    /// Returns the response of its name.
    fn show_row(&mut self, ui: &mut Ui, index: usize, document: &mut Document) -> egui::Response {
        let row = &self.rows[index];
        let is_hovered = ui.rect_contains_pointer(ui.max_rect());
        ui.add_space(row.depth.min(DEEPEST_INDENT) as f32 * INDENT);
        let is_unfolded = self.unfolded.contains(&row.item);
        if show_fold_arrow(ui, row, is_unfolded) {
            if is_unfolded {
                self.unfolded.remove(&row.item);
            } else {
                self.unfolded.insert(row.item.clone());
            }
            self.listed_revision = None;
        }
        // From the right, so that the name gets the room that the switches leave.
        let rest = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.add_space(8.0);
            show_eye(ui, row, document);
            show_padlock(ui, row, is_hovered, document);
            show_name(ui, row, document)
        });
        rest.inner
    }

    fn select(&mut self, index: usize, modifiers: egui::Modifiers, document: &mut Document) {
        self.anchor = if modifiers.shift {
            self.anchor.min(self.rows.len() - 1)
        } else {
            index
        };
        let rows = &self.rows[self.anchor.min(index)..=self.anchor.max(index)];
        let targets: Selection = rows.iter().flat_map(|row| &row.targets).copied().collect();
        if modifiers.command {
            document.toggle(targets);
        } else {
            document.select(targets);
        }
        // It is in view already, so the list must not jump.
        self.revealed = summary_of(document);
    }
}

/// Enough to tell that the selection has changed, as it does on the way into a group.
fn summary_of(document: &Document) -> Option<(Target, usize)> {
    let selection = document.selection();
    Some((*selection.first()?, selection.len()))
}
