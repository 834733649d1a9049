//! The Arrange menu: tools, snapping, and moving things about.

use bevy::math::{Affine3A, Vec3};
use bevy_egui::egui::{Key, Modifiers};

use super::{Action, SHIFT_COMMAND, editing, selected, unlocked};
use crate::model::Model;
use crate::tools::Tool;

/// The grids that the keys step through, in metres.
const GRIDS: [f32; 8] = [0.01, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0];
const TOOLS: [Tool; 5] = [
    Tool::Select,
    Tool::Move,
    Tool::Turn,
    Tool::Scale,
    Tool::Ruler,
];

pub(super) static ACTIONS: &[Action] = &[
    tool::<0>("Select tool", Key::Q),
    tool::<1>("Move tool", Key::W),
    tool::<2>("Rotate tool", Key::E),
    tool::<3>("Scale tool", Key::R),
    tool::<4>("Ruler", Key::M),
    editing("Finer grid", |model| step_grid(model, GRIDS.into_iter().rfind(|grid| *grid < model.settings.snap)))
        .on(Key::OpenBracket)
        .apart(),
    editing("Coarser grid", |model| step_grid(model, GRIDS.into_iter().find(|grid| *grid > model.settings.snap)))
        .on(Key::CloseBracket),
    editing("Snap to surfaces", |model| model.settings.snap_to_surface ^= true)
        .on(Key::U)
        .showing(|model| model.settings.snap_to_surface),
    editing("Turn by 90°", quarter_turn)
        .on(Key::T)
        .only_if(|model| model.tools.tool == Tool::Place || model.document.can_change())
        .apart(),
    unlocked("Mirror along X", |model| model.document.mirror(Vec3::X)).with(Modifiers::SHIFT, Key::X),
    unlocked("Mirror along Z", |model| model.document.mirror(Vec3::Z)).with(Modifiers::SHIFT, Key::Z),
    unlocked("Drop to the floor", drop_to_floor).on(Key::End),
    unlocked("Nudge left", |model| nudge(model, Vec3::NEG_X)).on(Key::ArrowLeft),
    unlocked("Nudge right", |model| nudge(model, Vec3::X)).on(Key::ArrowRight),
    unlocked("Nudge away", |model| nudge(model, Vec3::NEG_Z)).on(Key::ArrowUp),
    unlocked("Nudge nearer", |model| nudge(model, Vec3::Z)).on(Key::ArrowDown),
    unlocked("Nudge up", |model| nudge(model, Vec3::Y)).with(Modifiers::SHIFT, Key::ArrowUp),
    unlocked("Nudge down", |model| nudge(model, Vec3::NEG_Y)).with(Modifiers::SHIFT, Key::ArrowDown),
    selected("Group", |model| model.document.group()).with(Modifiers::COMMAND, Key::G).apart(),
    selected("Ungroup", |model| model.document.ungroup()).with(SHIFT_COMMAND, Key::G),
    selected("Hide", |model| {
        model.document.hide();
        model.session.notice =
            "What is hidden is left out of tints and play too. To only look inside, C cuts a section.".into();
    })
    .on(Key::H),
    editing("Show all", |model| model.document.show_all()).with(Modifiers::SHIFT, Key::H),
    selected("Lock", |model| model.document.lock()).with(Modifiers::COMMAND, Key::L),
    editing("Unlock all", |model| model.document.unlock_all()).with(SHIFT_COMMAND, Key::L),
];

const fn tool<const INDEX: usize>(name: &'static str, key: Key) -> Action {
    editing(name, |model| model.tools.tool = TOOLS[INDEX])
        .on(key)
        .showing(|model| model.tools.tool == TOOLS[INDEX])
}

fn step_grid(model: &mut Model, grid: Option<f32>) {
    model.settings.snap = grid.unwrap_or(model.settings.snap);
}

fn quarter_turn(model: &mut Model) {
    let tools = &mut *model.tools;
    match tools.stamp.as_mut().filter(|_| tools.tool == Tool::Place) {
        Some(stamp) => stamp.quarters = stamp.quarters.wrapping_add(1),
        None => model.document.turn(90.0),
    }
}

fn drop_to_floor(model: &mut Model) {
    if !model.document.drop_to_floor() {
        model.session.notice = "There is nothing under the selection.".into();
    }
}

/// By one step of the grid, along the axis that is nearest to a direction of the view.
fn nudge(model: &mut Model, way: Vec3) {
    let right = model.orbit.transform().right();
    let right = Vec3::AXES[right.abs().max_position()] * right.signum();
    let by = (right * way.x + Vec3::Y * way.y + right.cross(Vec3::Y) * way.z)
        * model.settings.snap.max(GRIDS[0]);
    model
        .document
        .transform("nudging", Affine3A::from_translation(by));
}
