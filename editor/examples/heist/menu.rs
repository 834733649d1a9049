//! The menu, and the score during play.

use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions};
use bevy_egui::egui::{self, Align2, RichText};
use bevy_egui::{EguiContexts, EguiPlugin, EguiPrimaryContextPass};

use crate::{Progress, Screen};

pub fn plugin(app: &mut App) {
    let screens = (
        show_menu.run_if(in_state(Screen::Menu)),
        show_score.run_if(in_state(Screen::Playing)),
    );
    app.add_plugins(EguiPlugin::default())
        .add_systems(EguiPrimaryContextPass, screens)
        .add_systems(Update, give_up.run_if(in_state(Screen::Playing)))
        .add_systems(Update, hold_cursor.run_if(state_changed::<Screen>));
}

fn show_menu(
    mut contexts: EguiContexts,
    progress: Res<Progress>,
    mut screen: ResMut<NextState<Screen>>,
    mut exit: MessageWriter<AppExit>,
) -> Result {
    let window = egui::Window::new("Heist").anchor(Align2::CENTER_CENTER, [0.0, 0.0]);
    let window = window.collapsible(false).resizable(false);
    window.show(contexts.ctx_mut()?, |ui| {
        ui.vertical_centered_justified(|ui| {
            let goal = "Take the gems unseen, and the vault's door will let you out.";
            ui.label(progress.outcome.as_deref().unwrap_or(goal));
            if ui.button(RichText::new("Play").size(24.0)).clicked() {
                screen.set(Screen::Playing);
            }
            if ui.button("Quit").clicked() {
                exit.write(AppExit::Success);
            }
        });
    });
    Ok(())
}

fn show_score(mut contexts: EguiContexts, progress: Res<Progress>) -> Result {
    let Progress {
        loot, times_caught, ..
    } = *progress;
    let text = format!("Loot {loot}  ·  Caught {times_caught}  ·  Esc for the menu");
    let area = egui::Area::new("score".into()).anchor(Align2::LEFT_TOP, [12.0, 12.0]);
    area.show(contexts.ctx_mut()?, |ui| {
        let label = egui::Label::new(RichText::new(text).size(18.0).strong()).extend();
        egui::Frame::popup(ui.style()).show(ui, |ui| ui.add(label));
    });
    Ok(())
}

fn give_up(keys: Res<ButtonInput<KeyCode>>, mut screen: ResMut<NextState<Screen>>) {
    if keys.just_pressed(KeyCode::Escape) {
        screen.set(Screen::Menu);
    }
}

fn hold_cursor(screen: Res<State<Screen>>, mut cursor: Single<&mut CursorOptions>) {
    cursor.visible = *screen.get() == Screen::Menu;
    cursor.grab_mode = match screen.get() {
        Screen::Menu => CursorGrabMode::None,
        Screen::Playing => CursorGrabMode::Locked,
    };
}
