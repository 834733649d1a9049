//! The shell round the viewport. Each panel is a plain function of the UI and the model.

mod dock;
mod inspector;
mod outliner;
mod popups;
mod profile;
mod status;
mod theme;
mod toolbar;
mod view;

use bevy::camera::visibility::RenderLayers;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::ecs::system::SystemState;
use bevy::prelude::*;
use bevy_egui::{
    EguiContext, EguiGlobalSettings, EguiPlugin, EguiPrimaryContextPass, EguiTextureHandle, EguiUserTextures,
    PrimaryEguiContext, egui,
};

use crate::actions::{ACTIONS, Model};
use crate::viewport::Viewport;

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((EguiPlugin::default(), bevy_inspector_egui::DefaultInspectorConfigPlugin, crate::tools::plugin))
        .add_systems(PreStartup, spawn)
        .add_systems(EguiPrimaryContextPass, show)
        // So that the picture shows this frame's edits, under this frame's gizmo.
        .configure_sets(
            PostUpdate,
            bevy_egui::EguiPostUpdateSet::EndPass
                .after(parapet_runtime::plugin::ParapetSystems::Present)
                .before(crate::viewport::ViewportSystems),
        );
}

fn spawn(
    mut commands: Commands,
    mut settings: ResMut<EguiGlobalSettings>,
    mut textures: ResMut<EguiUserTextures>,
    viewport: Res<Viewport>,
) {
    settings.auto_create_primary_context = false;
    textures.add_image(EguiTextureHandle::Strong(viewport.image.clone()));
    commands.spawn((
        Name::new("Panels"),
        PrimaryEguiContext,
        Camera2d,
        Msaa::Off,
        Tonemapping::None,
        RenderLayers::none(),
    ));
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
) {
    let Ok(context) = world
        .query_filtered::<&mut EguiContext, With<PrimaryEguiContext>>()
        .single_mut(world)
        .map(|mut it| it.get_mut().clone())
    else {
        return;
    };
    let mut access = Access { world, state };
    let whole = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(context.viewport_rect());
    if dock.is_none() {
        theme::apply(&context);
    }
    let mut ui = egui::Ui::new(context.clone(), "shell".into(), whole);
    access.with(|model, _| {
        if dock.is_none() || model.session.reset_layout {
            let saved = model.settings.layout.as_ref().filter(|_| !model.session.reset_layout);
            *dock = Some(dock::Dock::new(saved));
            model.session.reset_layout = false;
        }
        shortcuts(&context, model);
        egui::Panel::top("toolbar").frame(theme::bar()).show_inside(&mut ui, |ui| toolbar::show(ui, model));
        egui::Panel::bottom("status").frame(theme::bar()).show_inside(&mut ui, |ui| status::show(ui, model));
    });
    if let Some(dock) = dock.as_mut() {
        dock.show(&mut ui, &mut access);
    }
    access.with(|model, _| popups::show(&context, model));
}

fn shortcuts(context: &egui::Context, model: &mut Model) {
    if context.egui_wants_keyboard_input() || popups::is_modal(model) || model.tools.flying || model.tools.is_dragging()
    {
        return;
    }
    // The key's place counts too, since holding Shift to sprint turns 1 into another character.
    let presses = context.input(|input| {
        let keys = input.events.iter().filter_map(|event| match *event {
            egui::Event::Key { key, physical_key, pressed: true, repeat: false, modifiers } => {
                Some((key, physical_key, modifiers))
            }
            _ => None,
        });
        keys.collect::<Vec<_>>()
    });
    for (key, place, modifiers) in presses {
        let bound = |key: Option<egui::Key>| {
            let matches = |shortcut: egui::KeyboardShortcut| {
                Some(shortcut.logical_key) == key && modifiers.matches_logically(shortcut.modifiers)
            };
            ACTIONS.iter().find(|action| action.key.is_some_and(matches) && action.is_possible(model))
        };
        let is_letter = key.name().len() == 1 && key.name().chars().all(char::is_alphabetic);
        if let Some(action) = bound(Some(key)).or_else(|| bound(place.filter(|_| !is_letter))) {
            action.take(model);
        }
    }
}
