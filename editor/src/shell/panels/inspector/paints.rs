//! The materials of a block and of its faces.

use bevy_egui::egui::{self, RichText, Ui};
use parapet_runtime::level::{Block, Object, Paint, limits};

use super::rows::LENGTH_STEP;
use crate::text::sentence;
use crate::widgets::fields::row;
use crate::widgets::theme;

/// A row for the block, and one for each face that has a material of its own.
pub(super) fn show(ui: &mut Ui, block: &mut Object) {
    if block.paint(None).is_none() {
        row(ui, "Material", |ui| ui.weak("None. P paints."));
    }
    for face in std::iter::once(None).chain(Block::FACES.map(Some)) {
        let Some(paint) = block.paint(face) else {
            continue;
        };
        let label = face.map_or("Material".into(), |face| format!("  {}", sentence(face)));
        let changed = ui.push_id(face, |ui| row(ui, &label, |ui| show_one(ui, paint)));
        if changed.inner.as_ref() != Some(paint) {
            block.set_paint(face, changed.inner);
        }
    }
}

/// Returns the paint as the user has left it.
fn show_one(ui: &mut Ui, paint: &Paint) -> Option<Paint> {
    let from_the_right = egui::Layout::right_to_left(egui::Align::Center);
    let controls = ui.with_layout(from_the_right, |ui| {
        let is_cleared = ui.button("×").on_hover_text("Takes it off").clicked();
        let mut size = paint.size;
        let field = egui::DragValue::new(&mut size)
            .range(limits::MATERIAL_SIZE)
            .speed(LENGTH_STEP)
            .update_while_editing(false)
            .suffix(" m");
        ui.add(field).on_hover_text("How wide one repeat is");
        let from_the_left = egui::Layout::left_to_right(egui::Align::Center);
        ui.with_layout(from_the_left, |ui| show_name(ui, paint));
        (!is_cleared).then(|| paint.clone().with_size(size))
    });
    controls.inner
}

pub(super) fn show_name(ui: &mut Ui, paint: &Paint) {
    let mut name = RichText::new(paint.source.to_string());
    let mut tip = match paint.file() {
        Some(path) => path.display().to_string(),
        None => "Built in".into(),
    };
    if paint.is_missing() {
        name = name.color(theme::WARNING);
        tip += " can't be read";
    }
    let label = egui::Label::new(name)
        .truncate()
        .show_tooltip_when_elided(false);
    ui.add(label).on_hover_text(tip);
}
