//! The shell round the viewport. Each panel is a plain function of the UI and the model.

mod bars;
mod buttons;
pub(crate) mod custom;
mod dock;
mod popups;
mod shortcuts;
mod tabs;
mod view;

use bars::{status, toolbar};
use bevy::ecs::system::SystemState;
use bevy::prelude::*;
use bevy_egui::{EguiContext, EguiPreUpdateSet, EguiPrimaryContextPass, PrimaryEguiContext, egui};

use crate::model::Model;
use crate::widgets::{theme, window};

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((
        window::plugin,
        bevy_inspector_egui::DefaultInspectorConfigPlugin,
        crate::tools::plugin,
    ))
    .init_resource::<shortcuts::Presses>()
    .add_systems(
        PreUpdate,
        (shortcuts::gather, shortcuts::mend_chords)
            .chain()
            .after(EguiPreUpdateSet::ProcessInput)
            .before(EguiPreUpdateSet::BeginPass),
    )
    .add_systems(EguiPrimaryContextPass, show);
}

/// The world, and the means to borrow what a panel needs from it.
struct Access<'a> {
    world: &'a mut World,
    state: &'a mut SystemState<(Model<'static>, view::Scene<'static, 'static>)>,
}

impl Access<'_> {
    fn with(&mut self, panel: impl FnOnce(&mut Model, &view::Scene)) {
        if let Ok((mut model, scene)) = self.state.get_mut(self.world) {
            panel(&mut model, &scene);
        }
    }
}

fn show(
    world: &mut World,
    state: &mut SystemState<(Model<'static>, view::Scene<'static, 'static>)>,
    mut dock: Local<Option<dock::Dock>>,
    mut keyboard: Local<shortcuts::Keyboard>,
) {
    let Ok(context) = world
        .query_filtered::<&mut EguiContext, With<PrimaryEguiContext>>()
        .single_mut(world)
        .map(|mut it| it.get_mut().clone())
    else {
        return;
    };
    let mut access = Access { world, state };
    if dock.is_none() {
        theme::apply(&context);
    }
    let mut ui = window::whole(&context);
    let custom: Vec<_> = access
        .world
        .resource::<custom::CustomPanels>()
        .0
        .iter()
        .map(|panel| panel.title)
        .collect();
    access.with(|model, scene| {
        if dock.is_none() || model.session.reset_layout {
            let saved = model
                .settings
                .layout
                .as_ref()
                .filter(|_| !model.session.reset_layout);
            *dock = Some(dock::Dock::new(saved, &custom));
            model.session.reset_layout = false;
        }
        keyboard.take(&context, model, &scene.presses);
        egui::Panel::top("toolbar")
            .frame(theme::bar())
            .show_inside(&mut ui, |ui| toolbar::show(ui, model, dock.as_mut()));
        egui::Panel::bottom("status")
            .frame(theme::bar())
            .show_inside(&mut ui, |ui| status::show(ui, model));
    });
    if let Some(dock) = dock.as_mut() {
        dock.show(&mut ui, &mut access);
    }
    access.with(|model, _| {
        popups::show(&context, model);
        // What a panel has been changing is one step, which ends when the mouse and the keys let go of it.
        if !model.tools.is_dragging()
            && !context.egui_wants_keyboard_input()
            && !context.input(|input| input.pointer.any_down())
        {
            model.document.commit();
        }
    });
}
