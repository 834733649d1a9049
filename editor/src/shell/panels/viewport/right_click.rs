//! The viewport's right-click menu. The same button flies the camera, so a flight opens none.

use bevy::prelude::*;
use bevy_egui::egui::{self, PopupCloseBehavior, SetOpenCommand};

use crate::shell::buttons::Buttons;
use crate::shell::context_menu;
use crate::tools::{Cursor, SurfacePoint};

pub(super) fn show(
    InRef(pane): InRef<egui::Response>,
    mut buttons: Buttons,
    mut cursor: ResMut<Cursor>,
    mut clicked_at: Local<Option<SurfacePoint>>,
) {
    let mut command = None;
    let mut closing = PopupCloseBehavior::CloseOnClick;
    if std::mem::take(&mut cursor.asks_for_menu) {
        *clicked_at = cursor.point;
        command = Some(SetOpenCommand::Bool(true));
        // The click that moves an open menu must not close it.
        closing = PopupCloseBehavior::IgnoreClicks;
    }
    let menu = egui::Popup::menu(pane)
        .id("viewport menu".into())
        .open_memory(command)
        .close_behavior(closing)
        .at_pointer_fixed();
    menu.show(|ui| {
        // The mouse is on the menu now, and "at the cursor" means where it was opened.
        cursor.point = *clicked_at;
        context_menu::show_items(ui, &mut buttons);
    });
}
