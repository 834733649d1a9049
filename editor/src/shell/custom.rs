//! Panels that a program adds through [`crate::Editor::panel`].

use std::collections::BTreeSet;

use bevy::prelude::{Mut, Resource, World};
use bevy_egui::egui::Ui;
use parapet_runtime::level::{Level, ObjectId};
use parapet_runtime::profile::Profile;

use crate::document::{Document, Target};
use crate::play::Play;

pub(crate) struct CustomPanel {
    pub title: &'static str,
    pub show: Box<dyn FnMut(&mut Ui, &mut PanelContext) + Send + Sync>,
}

/// Of two with one title, the first counts.
#[derive(Resource)]
pub(crate) struct CustomPanels(pub Vec<CustomPanel>);

impl CustomPanels {
    /// In the order in which they were added.
    pub(super) fn titles(&self) -> Vec<&'static str> {
        self.0.iter().rev().map(|panel| panel.title).collect()
    }
}

/// What a custom panel can see of the editor, and do to it.
pub struct PanelContext<'a> {
    document: &'a mut Document,
    playing: bool,
}

impl PanelContext<'_> {
    /// The open level.
    pub fn level(&self) -> &Level {
        self.document.level()
    }

    /// Its collision geometry, for rays and the surface rules.
    pub fn world(&self) -> &parapet_runtime::world::World {
        self.document.world()
    }

    /// The character's numbers.
    pub fn profile(&self) -> &Profile {
        self.document.profile()
    }

    /// Whether the level is being played. An edit reaches the character when play next begins.
    pub fn is_playing(&self) -> bool {
        self.playing
    }

    /// The objects that are selected, wholly or in part.
    pub fn selection(&self) -> BTreeSet<ObjectId> {
        self.document
            .selection()
            .iter()
            .map(|target| target.object)
            .collect()
    }

    /// Selects these objects and nothing else.
    pub fn select(&mut self, objects: impl IntoIterator<Item = ObjectId>) {
        self.document.select(objects.into_iter().map(Target::from));
    }

    /// Changes the level, as one step that can be undone. `name` follows "Undid", as in "renaming".
    ///
    /// A change that takes an object beyond the limits of a level is refused, and the user is told.
    /// Returns whether the level changed.
    pub fn edit(&mut self, name: &'static str, change: impl FnOnce(&mut Level)) -> bool {
        let before = self.level().clone();
        let mut after = before.clone();
        change(&mut after);
        let mut ids: BTreeSet<ObjectId> = before.objects.keys().copied().collect();
        ids.extend(after.objects.keys());
        self.document.apply(name, |edit| {
            edit.set_wall_run_opt_in(after.wall_run_opt_in);
            edit.set_dismissed_checks(after.dismissed_checks.clone());
            for id in ids {
                edit.put(id, after.objects.remove(&id));
            }
        });
        *self.level() != before
    }
}

/// Shows the custom panel of a title, and returns whether there is one.
pub(super) fn show(ui: &mut Ui, world: &mut World, title: &str) -> bool {
    world.resource_scope(|world, mut panels: Mut<CustomPanels>| {
        let Some(panel) = panels.0.iter_mut().find(|panel| panel.title == title) else {
            return false;
        };
        let playing = world.resource::<Play>().is_on();
        let document = &mut world.resource_mut::<Document>();
        (panel.show)(ui, &mut PanelContext { document, playing });
        true
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_custom_panels_edit_is_one_step_that_undoes() {
        let (_folder, mut document) = crate::document::tests::with_import();
        let before = document.level().clone();
        let mut panel = PanelContext {
            document: &mut document,
            playing: false,
        };
        assert!(!panel.edit("nothing", |_| {}));
        let is_flung = panel.edit("flinging", |level| {
            for object in level.objects.values_mut() {
                object.placement.at.x = 1e9;
            }
        });
        assert!(!is_flung);
        let is_changed = panel.edit("thinning", |level| {
            level
                .objects
                .retain(|_, object| !object.name.starts_with("Gate"));
            level.wall_run_opt_in = true;
        });
        assert!(is_changed);
        assert_eq!(document.level().objects.len(), before.objects.len() - 3);
        assert!(document.level().wall_run_opt_in);
        document.undo();
        assert!(*document.level() == before && document.undoable().is_none());
    }
}
