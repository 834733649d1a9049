//! The player's sound, view and controls.

use bevy::prelude::{InMut, Res, ResMut};
use bevy_egui::egui::Ui;

use crate::document::Document;
use crate::play::Rebinding;
use crate::settings::Settings;
use crate::widgets::preferences;

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    document: Res<Document>,
    mut settings: ResMut<Settings>,
    mut rebinding: ResMut<Rebinding>,
) {
    preferences::sound_and_view(ui, &mut settings.play, document.profile(), false);
    preferences::controls(ui, &mut settings.play, &mut rebinding);
}
