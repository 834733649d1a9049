//! The right-click menu of the viewport and the outliner: what can be done with the selection now.

use bevy::prelude::Res;
use bevy_egui::egui::Ui;

use super::buttons::Buttons;

/// Lists the actions that ask to be here and are possible, in the order of the menus.
pub(super) fn show_items(ui: &mut Ui, buttons: &mut Buttons) {
    ui.spacing_mut().item_spacing.y = 1.0;
    let actions = Res::clone(&buttons.actions);
    let mut is_first = true;
    for menu in &actions.menus {
        let offered = menu
            .actions()
            .filter(|id| actions.get(*id).is_in_context_menu);
        let possible: Vec<_> = offered
            .filter(|id| buttons.state(*id).is_possible)
            .collect();
        if !possible.is_empty() && !std::mem::take(&mut is_first) {
            ui.separator();
        }
        for action in possible {
            buttons.show_menu_item(ui, action);
        }
    }
}
