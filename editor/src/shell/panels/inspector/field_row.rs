//! One field of the selected objects: its label, its control, and a button to revert it.

use bevy_egui::egui::{self, RichText, Ui};
use parapet_runtime::level::{Class, Field, FieldType, FieldValue, ObjectId};

use super::field_controls::{self, MIXED};
use crate::document::{Document, Target};
use crate::widgets::fields::{FIELD_GAP, FIELD_HEIGHT};

/// The labels of fields are the game's own, so they get more room than others, in points.
const LABEL_WIDTH: f32 = 76.0;
const REVERT_WIDTH: f32 = 22.0;

/// What the user has asked of a field.
pub(super) enum Wish {
    Set(FieldValue),
    Revert,
    PickLink,
    ClearLink,
    PickFile,
}

pub(super) struct FieldRow<'a> {
    pub document: &'a Document,
    /// The objects whose values are compared. There is at least one, and its value is shown.
    pub ids: &'a [ObjectId],
    pub field: &'a Field,
    /// Whether the next click in the level sets this link.
    pub is_picking: bool,
}

impl FieldRow<'_> {
    /// A field that the file states has a bright label, and a button to revert it.
    pub fn show(&self, ui: &mut Ui) -> Option<Wish> {
        let mut ids = self.ids.iter();
        let is_stated = ids.any(|id| self.document.states_field(*id, &self.field.name));
        let row = ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = FIELD_GAP;
            cell(ui, LABEL_WIDTH, |ui| self.show_label(ui, is_stated));
            let width = ui.available_width() - REVERT_WIDTH - FIELD_GAP;
            let wish = cell(ui, width, |ui| self.show_control(ui));
            let tip = if self.is_of_member() {
                "Revert to the prefab's value"
            } else {
                "Revert to the default"
            };
            let revert = ui.add_visible(is_stated, egui::Button::new("⟲").frame(false));
            let is_reverted = revert.on_hover_text(tip).clicked();
            wish.or(is_reverted.then_some(Wish::Revert))
        });
        row.inner
    }

    fn is_of_member(&self) -> bool {
        self.document.override_of(self.ids[0]).is_some()
    }

    fn show_label(&self, ui: &mut Ui, is_stated: bool) {
        let text = RichText::new(Class::label_for(&self.field.name));
        let text = if is_stated { text.strong() } else { text };
        let label = ui.add(egui::Label::new(text).truncate());
        if !self.field.about.is_empty() {
            label.on_hover_text(&self.field.about);
        }
    }

    fn show_control(&self, ui: &mut Ui) -> Option<Wish> {
        let field_type = &self.field.field_type;
        if let FieldType::Link(_) = field_type {
            return self.show_link(ui);
        }
        let objects = &self.document.level().objects;
        let mut values = self.ids.iter().map(|id| self.field.value_in(&objects[id]));
        let value = values.next()??;
        let is_mixed = values.any(|other| other.as_ref() != Some(&value));
        if *field_type == FieldType::File && ui.button("…").on_hover_text("Browse").clicked() {
            return Some(Wish::PickFile);
        }
        field_controls::show(ui, field_type, &value, is_mixed).map(Wish::Set)
    }

    fn show_link(&self, ui: &mut Ui) -> Option<Wish> {
        let level = self.document.level();
        let mut targets = self
            .ids
            .iter()
            .map(|id| level.linked(*id, &self.field.name));
        let target = targets.next()?;
        let is_mixed = targets.any(|other| other != target);
        let text = match target {
            _ if self.is_picking => "Click it…",
            _ if is_mixed => MIXED,
            Some(id) => Target::from(id).name(level),
            None => "Pick…",
        };
        // For the level's own objects, reverting clears the link.
        let can_clear = (target.is_some() || is_mixed) && self.is_of_member();
        if can_clear && ui.button("×").on_hover_text("Link to nothing").clicked() {
            return Some(Wish::ClearLink);
        }
        let button = egui::Button::new(text).selected(self.is_picking).truncate();
        let button = ui.add_sized([ui.available_width(), FIELD_HEIGHT], button);
        let button = button.on_hover_text("Click here, and then the object to link to");
        button.clicked().then_some(Wish::PickLink)
    }
}

/// A part of a row that keeps its width, in points, whatever is in it.
fn cell<T>(ui: &mut Ui, width: f32, content: impl FnOnce(&mut Ui) -> T) -> T {
    let size = egui::vec2(width, FIELD_HEIGHT);
    let layout = egui::Layout::left_to_right(egui::Align::Center);
    let cell = ui.allocate_ui_with_layout(size, layout, |ui| {
        ui.set_min_width(width);
        content(ui)
    });
    cell.inner
}
