//! The level as a tree of objects and nodes. Only the rows in view are laid out.

use std::collections::HashSet;

use bevy_egui::egui::{self, Ui};

use crate::document::{Document, Target};
use crate::model::Model;

const ROW_HEIGHT: f32 = 18.0;
const INDENT: f32 = 9.0;
/// Deeper rows are indented no further than this many levels.
const DEEPEST: usize = 6;

#[derive(Default)]
pub(super) struct Outliner {
    search: String,
    open: HashSet<Target>,
    rows: Vec<Row>,
    /// The level that `rows` were listed for, or `None` if they must be listed again.
    listed: Option<u64>,
    /// The revision that they were listed for, since an edit may add or remove objects.
    revision: u64,
    /// The selection that has been scrolled into view.
    revealed: Option<Target>,
}

struct Row {
    target: Target,
    depth: usize,
    has_children: bool,
}

impl Outliner {
    pub fn show(&mut self, ui: &mut Ui, model: &mut Model) {
        let document = &mut *model.document;
        if ui
            .add(egui::TextEdit::singleline(&mut self.search).hint_text("Search").desired_width(f32::INFINITY))
            .changed()
        {
            self.listed = None;
        }
        if self.listed.is_some_and(|listed| listed != document.generation()) {
            self.open.clear();
        }
        if std::mem::replace(&mut self.revision, document.revision()) != document.revision() {
            self.listed = None;
        }
        let reveal = document
            .selection
            .filter(|_| std::mem::replace(&mut self.revealed, document.selection) != document.selection);
        self.revealed = document.selection;
        for ancestor in std::iter::successors(reveal, |target| document.parent_of(*target)).skip(1) {
            self.listed = self.listed.filter(|_| !self.open.insert(ancestor));
            self.open.insert(ancestor);
        }
        if self.listed.replace(document.generation()) != Some(document.generation()) {
            self.list(document);
        }
        ui.spacing_mut().item_spacing = egui::vec2(2.0, 1.0);
        ui.spacing_mut().button_padding = egui::vec2(3.0, 0.0);
        let mut area = egui::ScrollArea::vertical().auto_shrink(false);
        if let Some(index) = self.rows.iter().position(|row| Some(row.target) == reveal) {
            area =
                area.vertical_scroll_offset((index as f32 * (ROW_HEIGHT + 1.0) - ui.available_height() / 2.0).max(0.0));
        }
        area.show_rows(ui, ROW_HEIGHT, self.rows.len(), |ui, range| {
            for index in range {
                ui.horizontal(|ui| self.row(ui, index, document));
            }
        });
    }

    fn row(&mut self, ui: &mut Ui, index: usize, document: &mut Document) {
        let Row { target, depth, has_children } = self.rows[index];
        ui.add_space(depth.min(DEEPEST) as f32 * INDENT);
        let (_, fold) = ui.allocate_exact_size(egui::vec2(10.0, ROW_HEIGHT), egui::Sense::click());
        if has_children {
            egui::collapsing_header::paint_default_icon(
                ui,
                f32::from(self.open.contains(&target)),
                &fold.clone().with_new_rect(fold.rect.shrink2(egui::vec2(0.0, 4.0))),
            );
            if fold.clicked() && (self.open.remove(&target) || self.open.insert(target)) {
                self.listed = None;
            }
        }
        if ui
            .add(egui::Button::selectable(document.selection == Some(target), document.name_of(target)).truncate())
            .clicked()
        {
            (document.selection, self.revealed) = (Some(target), Some(target));
        }
    }

    fn list(&mut self, document: &Document) {
        let (search, objects) = (self.search.trim().to_lowercase(), &document.level().objects);
        self.rows.clear();
        for (&object, placed) in objects {
            let (whole, nodes) = (Target { object, node: None }, &placed.model.nodes);
            // A level that is one import would otherwise show a single closed row.
            if objects.len() == 1 && self.open.is_empty() {
                self.open.insert(whole);
            }
            let mut rows = vec![(Row { target: whole, depth: 0, has_children: nodes.len() > 1 }, true)];
            for (index, node) in nodes.iter().enumerate().filter(|_| nodes.len() > 1) {
                let (parent, parent_shown) = &mut rows[node.parent.map_or(0, |parent| parent + 1)];
                parent.has_children = true;
                let row =
                    Row { target: Target { object, node: Some(index) }, depth: parent.depth + 1, has_children: false };
                let shown = *parent_shown && self.open.contains(&parent.target);
                rows.push((row, shown));
            }
            self.rows.extend(rows.into_iter().filter_map(|(row, shown)| match search.as_str() {
                "" => shown.then_some(row),
                search => document.name_of(row.target).to_lowercase().contains(search).then_some(Row {
                    depth: 0,
                    has_children: false,
                    ..row
                }),
            }));
        }
    }
}
