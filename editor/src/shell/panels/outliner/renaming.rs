//! Typing a group's name in its row.

use bevy_egui::egui::text::{CCursor, CCursorRange};
use bevy_egui::egui::{self, Key, Ui};

use crate::document::{Document, GroupPath};

pub(super) struct Renaming {
    pub path: GroupPath,
    typed: String,
    has_had_focus: bool,
}

/// How a renaming has ended.
pub(super) enum Ending {
    /// The group has this path now.
    Renamed(GroupPath),
    Cancelled,
}

impl Renaming {
    pub fn new(path: &[String]) -> Self {
        Self {
            path: path.to_vec(),
            typed: path.last().cloned().unwrap_or_default(),
            has_had_focus: false,
        }
    }

    /// Shows the field, which begins with all of the old name selected.
    pub fn show(&mut self, ui: &mut Ui, document: &mut Document) -> Option<Ending> {
        let mut output = egui::TextEdit::singleline(&mut self.typed)
            .id(egui::Id::new("renaming a group"))
            .margin(egui::vec2(3.0, 0.0))
            .desired_width(f32::INFINITY)
            .show(ui);
        let field = egui::Response::clone(&output.response);
        if !self.has_had_focus {
            self.has_had_focus = true;
            field.request_focus();
            let end = CCursor::new(self.typed.chars().count());
            let all = CCursorRange::two(CCursor::default(), end);
            output.state.cursor.set_char_range(Some(all));
            output.state.store(ui.ctx(), field.id);
            return None;
        }
        if field.has_focus() {
            return None;
        }
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            return Some(Ending::Cancelled);
        }
        Some(self.finish(document))
    }

    fn finish(&self, document: &mut Document) -> Ending {
        if let Err(objection) = document.check_group_name(&self.path, &self.typed) {
            document.refusal = Some(objection.into());
            return Ending::Cancelled;
        }
        document.preview_group_name(&self.path, &self.typed);
        document.commit();
        let mut path = self.path.clone();
        path.pop();
        path.push(self.typed.clone());
        Ending::Renamed(path)
    }
}
