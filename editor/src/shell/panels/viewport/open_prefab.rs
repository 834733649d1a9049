//! The bar that says which prefab is being edited in place.

use bevy::prelude::{InRef, Local, Res};
use bevy_egui::egui;

use parapet_runtime::level::ObjectId;

use crate::document::Document;
use crate::play::Play;
use crate::shell::buttons::Buttons;

/// What the bar says, and the revision and the copy that it was worked out for.
#[derive(Default)]
pub(super) struct Caption {
    made_for: Option<(u64, ObjectId)>,
    text: String,
}

pub(super) fn show(
    InRef(viewport): InRef<egui::Response>,
    mut buttons: Buttons,
    document: Res<Document>,
    play: Res<Play>,
    mut caption: Local<Caption>,
) {
    let level = document.level();
    let Some(copy) = document.scope().copy(level).filter(|_| !play.is_on()) else {
        return;
    };
    let wanted = Some((document.revision(), copy));
    if caption.made_for != wanted
        && let Some(import) = level.objects[&copy].as_import()
    {
        let name = import.path.file_name().unwrap_or_default().display();
        let copies = document.imports().filter(|(_, it, _)| *it == import.path);
        caption.made_for = wanted;
        caption.text = match copies.count() {
            1 => format!("Editing {name}"),
            count => format!("Editing {name}  ·  all {count} copies follow"),
        };
    }
    let area = egui::Area::new("open prefab".into())
        .pivot(egui::Align2::CENTER_TOP)
        .fixed_pos(viewport.rect.center_top() + egui::vec2(0.0, 10.0));
    area.show(&viewport.ctx, |ui| {
        egui::Frame::popup(ui.style()).show(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ui.horizontal(|ui| {
                ui.strong(&caption.text);
                buttons.show(ui, buttons.actions.prefab.finish, "Finish");
            });
        });
    });
}
