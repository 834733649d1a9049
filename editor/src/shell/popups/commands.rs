//! The command palette.

use bevy::prelude::*;
use bevy_egui::egui::{self, Context, Key, Ui};

use crate::actions::ActionId;
use crate::shell::buttons::Buttons;
use crate::widgets::theme::POPUP_WIDTH;

const MOST_ROWS: usize = 12;

/// It holds the search while it is open.
#[derive(Resource, Default)]
pub(in crate::shell) struct CommandPalette(Option<Search>);

#[derive(Default)]
struct Search {
    text: String,
    /// The row that Enter takes.
    marked: usize,
}

impl CommandPalette {
    pub fn open(&mut self) {
        self.0 = Some(Search::default());
    }

    pub fn is_open(&self) -> bool {
        self.0.is_some()
    }
}

pub(super) fn show(
    InRef(context): InRef<Context>,
    mut buttons: Buttons,
    mut palette: ResMut<CommandPalette>,
) {
    let Some(search) = &mut palette.0 else {
        return;
    };
    let id = egui::Id::new("palette");
    let area = egui::Modal::default_area(id).anchor(egui::Align2::CENTER_TOP, [0.0, 70.0]);
    let modal = egui::Modal::new(id)
        .area(area)
        .show(context, |ui| search.show(ui, &buttons));
    if let Some(action) = modal.inner {
        buttons.take(action);
    }
    if modal.inner.is_some() || modal.should_close() {
        palette.0 = None;
    }
}

impl Search {
    /// Returns the action that was chosen.
    fn show(&mut self, ui: &mut Ui, buttons: &Buttons) -> Option<ActionId> {
        ui.set_width(POPUP_WIDTH);
        let entered = ui.input(|input| input.key_pressed(Key::Enter));
        let field = egui::TextEdit::singleline(&mut self.text)
            .hint_text("Type a command")
            .desired_width(f32::INFINITY);
        let field = ui.add(field);
        field.request_focus();
        if field.changed() {
            self.marked = 0;
        }

        let found = self.matches(buttons);
        let down = ui.input(|input| input.num_presses(Key::ArrowDown));
        let up = ui.input(|input| input.num_presses(Key::ArrowUp));
        let last = found.len().saturating_sub(1);
        self.marked = (self.marked + down).saturating_sub(up).min(last);
        if found.is_empty() {
            ui.weak("No command with those words can be used now.");
        }
        let mut chosen = None;
        for (index, action) in found.into_iter().enumerate() {
            let is_marked = index == self.marked;
            let row = egui::Button::new(buttons.name(action))
                .frame_when_inactive(is_marked)
                .shortcut_text(&buttons.state(action).key)
                .min_size(egui::vec2(POPUP_WIDTH, 0.0));
            if ui.add(row).clicked() || (entered && is_marked) {
                chosen = Some(action);
            }
        }
        chosen
    }

    /// The possible actions whose names have all the words.
    fn matches(&self, buttons: &Buttons) -> Vec<ActionId> {
        let words = self.text.to_lowercase();
        let mut found = Vec::new();
        for (id, action) in buttons.actions.iter() {
            let name = action.name.to_lowercase();
            let has_words = words.split_whitespace().all(|word| name.contains(word));
            if has_words && buttons.state(id).is_possible {
                found.push(id);
            }
        }
        found.truncate(MOST_ROWS);
        found
    }
}
