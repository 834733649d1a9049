//! The shell round the viewport: bars, docked panels and popups.
//!
//! Each part is a system whose input is the `Ui` to draw in. So it borrows only what it names, and
//! keeps what it remembers in a `Local` or in a resource of its own.

mod bars;
mod buttons;
mod context_menu;
pub(crate) mod custom;
mod dock;
mod layout;
mod panels;
mod popups;
mod presses;
mod shortcuts;
mod thumbnails;

use bevy::prelude::*;
use bevy_egui::{EguiContext, EguiPreUpdateSet, EguiPrimaryContextPass, PrimaryEguiContext, egui};
use dock::Dock;
pub(crate) use panels::assets::ModelBrowser;
pub(crate) use panels::materials::MaterialBrowser;
pub(crate) use panels::viewport::start_screen::StartScreen;
use popups::commands::CommandPalette;
use popups::keys::KeysPage;
pub(crate) use thumbnails::Thumbnails;

use crate::actions::Actions;
use crate::background::TacticalViews;
use crate::document::Document;
use crate::one_shot::{run, run_with};
use crate::play::{Combat, Play};
use crate::requests::{Panel, ShellRequest};
use crate::settings::Settings;
use crate::tools::{self, Toolbox};
use crate::viewport::{Plan, Viewport};
use crate::widgets::{theme, window};

/// It needs the settings and the custom panels to be in the world already.
pub(crate) fn plugin(app: &mut App) {
    let read_keys = (presses::gather, presses::mend_chords)
        .chain()
        .after(EguiPreUpdateSet::ProcessInput)
        .before(EguiPreUpdateSet::BeginPass);
    app.add_plugins((
        window::plugin,
        bevy_inspector_egui::DefaultInspectorConfigPlugin,
        panels::plugin,
    ))
    .add_message::<ShellRequest>()
    .init_resource::<Actions>()
    .init_resource::<Dock>()
    .init_resource::<CommandPalette>()
    .init_resource::<KeysPage>()
    .init_resource::<Thumbnails>()
    .init_resource::<presses::Presses>()
    .add_systems(PreUpdate, read_keys)
    .add_systems(EguiPrimaryContextPass, show);
}

fn show(world: &mut World, mut has_theme: Local<bool>, mut keyboard: Local<shortcuts::Keyboard>) {
    let mut contexts = world.query_filtered::<&mut EguiContext, With<PrimaryEguiContext>>();
    let Ok(mut context) = contexts.single_mut(world) else {
        return;
    };
    let context = context.get_mut().clone();
    if !*has_theme {
        theme::apply(&context);
        *has_theme = true;
        // Its fonts come into force on the next frame.
        return;
    }
    keyboard.take_actions(world, &context);
    run(world, answer_requests);
    buttons::refresh_states(world, &context);

    // The viewport's panel gives each pane a place again if it shows it.
    let is_painting = std::ptr::eq(world.resource::<Toolbox>().in_hand(), &tools::PAINT);
    let hides_floors = is_tactical_view_set_aside(world);
    let mut viewport = world.resource_mut::<Viewport>();
    viewport.corner = None;
    viewport.hides_floors = hides_floors;
    viewport.is_painting = is_painting && !viewport.playing;
    world.resource_mut::<Plan>().size = None;
    let mut ui = window::root_ui(&context);
    if is_filled_by_play(world) {
        panels::show(Panel::Viewport, &mut ui, world);
    } else {
        show_bars_and_panels(&mut ui, world);
    }
    popups::show(&context, world);
    run(world, answer_requests);
    run_with(world, thumbnails::end_frame, &context);
    run_with(world, finish_panel_edit, &context);
}

fn is_filled_by_play(world: &World) -> bool {
    world.resource::<Settings>().play.fills_window
        && world.resource::<Viewport>().playing
        && world.resource::<Play>().has_mouse()
}

fn show_bars_and_panels(ui: &mut egui::Ui, world: &mut World) {
    egui::Panel::top("toolbar")
        .frame(theme::bar())
        .show_inside(ui, |ui| bars::toolbar::show(ui, world));
    egui::Panel::bottom("status")
        .frame(theme::bar())
        .show_inside(ui, |ui| bars::status::show(ui, world));
    world.resource_scope(|world, mut dock: Mut<Dock>| dock.show(ui, world));
}

fn answer_requests(
    mut requests: MessageReader<ShellRequest>,
    mut dock: ResMut<Dock>,
    mut settings: ResMut<Settings>,
    mut palette: ResMut<CommandPalette>,
    mut keys_page: ResMut<KeysPage>,
    mut start_screen: ResMut<StartScreen>,
) {
    for request in requests.read() {
        match request {
            ShellRequest::Reveal(panel) => dock.open(panel.title()),
            ShellRequest::ResetLayout => dock.reset(),
            ShellRequest::OpenCommandPalette => palette.open(),
            ShellRequest::ToggleKeysPage => keys_page.is_open = !keys_page.is_open,
            ShellRequest::ShowStartScreen => start_screen.is_open = true,
        }
    }
    settings.layout = dock.layout_to_save();
    if settings.layout.is_some() {
        settings.layout_version = layout::VERSION;
    }
}

/// What a panel has been changing is one undo step, which ends when the mouse and keys let go.
fn finish_panel_edit(
    InRef(context): InRef<egui::Context>,
    toolbox: Res<Toolbox>,
    mut document: ResMut<Document>,
) {
    let is_button_down = context.input(|input| input.pointer.any_down());
    if !toolbox.is_dragging() && !context.egui_wants_keyboard_input() && !is_button_down {
        document.commit();
    }
}

/// A fight needs the tints, whether it is played or watched. So does a skirmish that can't be fought.
fn is_tactical_view_set_aside(world: &World) -> bool {
    let overlays = &world.resource::<Settings>().overlays;
    let is_refused = matches!(world.resource::<TacticalViews>().fought, Some(Err(_)));
    let is_watching = world.resource::<Combat>().watching.is_some();
    let is_playing = world.resource::<Viewport>().playing;
    (overlays.shows_skirmish() && (is_refused || is_watching))
        || (is_playing && overlays.floors.is_some_and(|it| it.needs_tactics()))
}
