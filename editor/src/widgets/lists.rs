//! What long lists have in common.

use bevy_egui::egui::{self, Ui};

/// In points.
pub(crate) const ROW_HEIGHT: f32 = 18.0;

pub(crate) fn search_field(ui: &mut Ui, search: &mut String) -> egui::Response {
    let field = egui::TextEdit::singleline(search)
        .hint_text("Search")
        .desired_width(f32::INFINITY);
    ui.add(field)
}
