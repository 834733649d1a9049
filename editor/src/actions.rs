//! Everything that the user can ask for by name. Menus, keys, the palette and the help page all read this list.

use bevy::prelude::*;
use bevy_egui::egui::{Key, KeyboardShortcut, Modifiers};
use parapet_runtime::level::{Start, Tag};
use parapet_runtime::movement::{default_start, start_near};

use crate::dialogs::Purpose;
use crate::document::{Document, Target};
use crate::model::{Leaving, Model};
use crate::settings::{Overlay, Shading};
use crate::tools::Tool;
use crate::viewport::Lens;

/// When an action can be taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum When {
    Editing,
    Playing,
    Always,
}

pub(crate) struct Action {
    pub menu: &'static str,
    pub name: &'static str,
    pub key: Option<KeyboardShortcut>,
    when: When,
    possible: fn(&Model) -> bool,
    /// For an action that switches something: whether that is on.
    pub is_on: Option<fn(&Model) -> bool>,
    run: fn(&mut Model),
}

pub(crate) const MENUS: [&str; 5] = ["File", "Edit", "View", "Play", "Help"];
const SHIFT_COMMAND: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

const fn action(menu: &'static str, name: &'static str, when: When, run: fn(&mut Model)) -> Action {
    Action { menu, name, key: None, when, possible: |_| true, is_on: None, run }
}

const fn overlay<const INDEX: usize>(name: &'static str, key: Key) -> Action {
    action("View", name, When::Always, |model| model.settings.overlays.toggle(Overlay::ALL[INDEX]))
        .on(key)
        .showing(|model| model.settings.overlays.shows(Overlay::ALL[INDEX]))
}

/// Where two have the same key, the one with more modifiers comes first.
pub(crate) static ACTIONS: &[Action] = {
    use When::{Always, Editing, Playing};
    &[
        action("File", "Open…", Editing, |model| model.dialogs.ask(Purpose::OpenLevel))
            .with(Modifiers::COMMAND, Key::O),
        action("File", "Open the sample", Editing, |model| model.session.leaving = Some(Leaving::Open(None))),
        action("File", "Save as…", Always, |model| model.dialogs.ask(Purpose::SaveLevel)).with(SHIFT_COMMAND, Key::S),
        action("File", "Save", Always, |model| model.save()).with(Modifiers::COMMAND, Key::S),
        action("File", "Open a profile…", Always, |model| model.dialogs.ask(Purpose::OpenProfile)),
        action("File", "Save the profile as…", Always, |model| model.dialogs.ask(Purpose::SaveProfile)),
        action("File", "Quit", Always, |model| model.session.leaving = Some(Leaving::Quit))
            .with(Modifiers::COMMAND, Key::Q),
        action("Edit", "Redo", Editing, |model| model.document.redo())
            .with(SHIFT_COMMAND, Key::Z)
            .only_if(|model| model.document.can_redo()),
        action("Edit", "Undo", Editing, |model| model.document.undo())
            .with(Modifiers::COMMAND, Key::Z)
            .only_if(|model| model.document.can_undo()),
        action("Edit", "Select tool", Editing, |model| model.tools.tool = Tool::Select)
            .on(Key::Q)
            .showing(|model| model.tools.tool == Tool::Select),
        action("Edit", "Move tool", Editing, |model| model.tools.tool = Tool::Move)
            .on(Key::W)
            .showing(|model| model.tools.tool == Tool::Move),
        action("Edit", "Select the parent", Editing, select_parent).on(Key::PageUp).only_if(has_selection),
        action("Edit", "Select nothing", Editing, |model| model.document.selection = None)
            .on(Key::Escape)
            .only_if(has_selection),
        action("Edit", "Duplicate", Editing, |model| on_selection(model, Document::duplicate))
            .with(Modifiers::COMMAND, Key::D)
            .only_if(|model| model.document.selection.is_some_and(|target| model.document.can_duplicate(target))),
        action("Edit", "Delete", Editing, |model| on_selection(model, Document::delete))
            .on(Key::Delete)
            .only_if(|model| model.document.selection.is_some_and(|target| target.node.is_none())),
        action("Edit", "Drop to the floor", Editing, drop_to_floor).on(Key::End).only_if(has_selection),
        action("Edit", "Switch NoWallRun", Editing, switch_no_wall_run).on(Key::N).only_if(has_selection),
        overlay::<0>("Cover tints", Key::Num1),
        overlay::<1>("Wall-run tints", Key::Num2),
        overlay::<2>("Ledge tints", Key::Num3),
        overlay::<3>("Grapple tints", Key::Num4),
        action("View", "Colour-blind palette", Always, |model| model.settings.overlays.colour_blind ^= true)
            .showing(|model| model.settings.overlays.colour_blind),
        action("View", "Grey level under tints", Always, |model| model.settings.overlays.grey_level ^= true)
            .on(Key::K)
            .showing(|model| model.settings.overlays.grey_level),
        action("View", "Lit shading", Always, switch_shading)
            .on(Key::L)
            .showing(|model| model.viewport.shading(&model.settings) == Shading::Lit),
        action("View", "Grid", Editing, |model| model.settings.grid ^= true)
            .on(Key::G)
            .showing(|model| model.settings.grid),
        action("View", "Frame the selection", Editing, frame).on(Key::F),
        action("View", "Reset the layout", Editing, |model| model.session.reset_layout = true),
        action("Play", "Play from the start", Always, play_from_start).on(Key::F5),
        action("Play", "Play from the cursor", Editing, play_from_cursor).on(Key::F6),
        action("Play", "Stop", Playing, |model| model.play.stop()).on(Key::Escape),
        action("Play", "Back to where play began", Playing, |model| model.play.respawn = true).on(Key::Backspace),
        action("Play", "First person", Playing, |model| model.play.first_person ^= true)
            .on(Key::V)
            .showing(|model| model.play.first_person),
        action("Play", "Free the mouse", Playing, |model| model.play.mouse_free ^= true)
            .on(Key::T)
            .showing(|model| model.play.mouse_free),
        action("Play", "Show probes and trail", Playing, |model| model.play.debug ^= true)
            .on(Key::F3)
            .showing(|model| model.play.debug),
        action("Play", "Pause", Playing, |model| model.play.paused ^= true)
            .on(Key::P)
            .showing(|model| model.play.paused),
        action("Play", "Step one tick", Playing, |model| model.play.step_once()).on(Key::Period),
        action("Play", "Slow motion", Playing, |model| model.play.slow ^= true)
            .on(Key::M)
            .showing(|model| model.play.slow),
        action("Help", "Commands…", Always, |model| model.session.palette = Some(String::new()))
            .with(Modifiers::COMMAND, Key::P),
        action("Help", "Keys", Always, |model| model.session.help ^= true).on(Key::F1),
    ]
};

impl Action {
    const fn with(self, modifiers: Modifiers, key: Key) -> Self {
        Self { key: Some(KeyboardShortcut::new(modifiers, key)), ..self }
    }

    const fn on(self, key: Key) -> Self {
        self.with(Modifiers::NONE, key)
    }

    const fn only_if(self, possible: fn(&Model) -> bool) -> Self {
        Self { possible, ..self }
    }

    const fn showing(self, is_on: fn(&Model) -> bool) -> Self {
        Self { is_on: Some(is_on), ..self }
    }

    pub fn is_possible(&self, model: &Model) -> bool {
        (self.when == When::Always || (self.when == When::Playing) == model.play.is_on()) && (self.possible)(model)
    }

    pub fn take(&self, model: &mut Model) {
        if self.is_possible(model) {
            model.session.notice.clear();
            (self.run)(model);
        }
    }
}

fn has_selection(model: &Model) -> bool {
    model.document.selection.is_some()
}

fn on_selection(model: &mut Model, edit: fn(&mut Document, Target)) {
    if let Some(target) = model.document.selection {
        edit(&mut model.document, target);
    }
}

fn drop_to_floor(model: &mut Model) {
    if model.document.selection.is_some_and(|target| !model.document.drop_to_floor(target)) {
        model.session.notice = "There is nothing under the selection.".into();
    }
}

fn select_parent(model: &mut Model) {
    model.document.selection =
        model.document.selection.map(|target| model.document.parent_of(target).unwrap_or(target));
}

fn switch_no_wall_run(model: &mut Model) {
    if let Some(target) = model.document.selection {
        let on = model.document.has_tag(target, Tag::NoWallRun) != Some(true);
        model.document.set_tag(target, Tag::NoWallRun, on);
    }
}

fn switch_shading(model: &mut Model) {
    let lit = model.viewport.shading(&model.settings) == Shading::Lit;
    model.settings.shading = Some(if lit { Shading::Solid } else { Shading::Lit });
}

fn frame(model: &mut Model) {
    let aspect = model.viewport.size.x as f32 / model.viewport.size.y.max(1) as f32;
    match model.document.selection.map(|target| model.document.bounds_of(target)) {
        Some(bounds) => model.orbit.frame(&Lens::corners(bounds.grown(Vec3::ONE)), aspect),
        None => model.orbit.frame_level(model.document.world(), aspect),
    }
}

fn play_from_start(model: &mut Model) {
    match default_start(model.document.level(), model.document.profile(), model.document.world()) {
        Some(start) => model.play.start(start),
        None => {
            model.session.notice =
                "There is no floor with room for the character. Is the level in metres? Try --scale.".into()
        }
    }
}

/// From the surface under the mouse or, if the mouse is elsewhere, in the middle of the view.
fn play_from_cursor(model: &mut Model) {
    let (eye, world) = (model.orbit.transform(), model.document.world());
    let hit = model.tools.hover.as_ref().map(|hover| hover.hit).or_else(|| world.pick(eye.translation, *eye.forward()));
    match hit.and_then(|hit| start_near(hit.point, hit.normal, model.document.profile(), world)) {
        Some(position) => {
            model.play.start(Start { position, yaw: eye.rotation.to_euler(EulerRot::YXZ).0.to_degrees() })
        }
        None => model.session.notice = "Point at a floor to play from there.".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_means_two_things_at_once() {
        for (index, action) in ACTIONS.iter().enumerate() {
            let together =
                |other: &&Action| action.when == other.when || [action.when, other.when].contains(&When::Always);
            let clash =
                ACTIONS[..index].iter().filter(together).find(|other| other.key.is_some() && other.key == action.key);
            assert_eq!(clash.map(|other| other.name), None, "{}", action.name);
        }
    }

    #[test]
    fn the_manual_lists_every_action_that_has_a_key() {
        let manual = include_str!("../../docs/keys.md");
        for action in ACTIONS.iter().filter(|action| action.key.is_some()) {
            assert!(manual.contains(action.name), "{}", action.name);
        }
    }
}
