//! The command palette.

use bevy_egui::egui::{self, Context, Key};

use super::WIDTH;
use crate::actions;
use crate::model::Model;
use crate::panels::buttons::key_text;

pub(super) fn show(context: &Context, model: &mut Model) {
    let Some(mut search) = model.session.palette.take() else {
        return;
    };
    let area =
        egui::Modal::default_area("palette".into()).anchor(egui::Align2::CENTER_TOP, [0.0, 70.0]);
    let modal = egui::Modal::new("palette".into())
        .area(area)
        .show(context, |ui| {
            ui.set_width(WIDTH);
            let entered = ui.input(|input| input.key_pressed(Key::Enter));
            ui.add(
                egui::TextEdit::singleline(&mut search)
                    .hint_text("Type a command")
                    .desired_width(f32::INFINITY),
            )
            .request_focus();
            let matches = |name: &str| {
                search
                    .to_lowercase()
                    .split_whitespace()
                    .all(|word| name.to_lowercase().contains(word))
            };
            let found: Vec<_> = actions::all()
                .filter(|action| action.is_possible(model) && matches(action.name))
                .take(12)
                .collect();
            let [down, up] =
                [Key::ArrowDown, Key::ArrowUp].map(|key| ui.input(|input| input.num_presses(key)));
            let marked = ui
                .data(|data| data.get_temp::<(String, usize)>(ui.id()))
                .filter(|(then, _)| *then == search);
            let marked = (marked.map_or(0, |(_, index)| index) + down)
                .saturating_sub(up)
                .min(found.len().saturating_sub(1));
            ui.data_mut(|data| data.insert_temp(ui.id(), (search.clone(), marked)));
            if found.is_empty() {
                ui.weak("No command with those words can be used now.");
            }
            found
                .into_iter()
                .enumerate()
                .fold(None, |chosen, (index, action)| {
                    let row = egui::Button::new(action.name)
                        .frame_when_inactive(index == marked)
                        .shortcut_text(key_text(ui, action, &model.settings.play))
                        .min_size(egui::vec2(WIDTH, 0.0));
                    chosen
                        .or((ui.add(row).clicked() || (entered && index == marked))
                            .then_some(action))
                })
        });
    match modal.inner {
        Some(action) => action.take(model),
        None => model.session.palette = (!modal.should_close()).then_some(search),
    }
}
