//! The game's classes, as buttons of the Add panel.

use bevy::ecs::system::SystemParam;
use bevy::prelude::{Commands, Local, Res};
use bevy_egui::egui::{self, Color32, RichText, Ui};
use parapet_runtime::level::Class;

use super::add::{TEXT_SIZE, show_grid, show_heading};
use crate::document::Document;
use crate::icons;
use crate::play::Play;
use crate::tools::{self, Held, Stamp, Toolbox};

/// With more classes than this, there is a field to search them.
const MOST_WITHOUT_SEARCH: usize = 12;
/// In points.
const LEAST_BUTTON: egui::Vec2 = egui::vec2(96.0, 20.0);

#[derive(SystemParam)]
pub(super) struct Classes<'w, 's> {
    commands: Commands<'w, 's>,
    document: Res<'w, Document>,
    held: Res<'w, Held>,
    toolbox: Res<'w, Toolbox>,
    play: Res<'w, Play>,
    search: Local<'s, String>,
}

impl Classes<'_, '_> {
    pub fn has_game(&self) -> bool {
        self.document.level().game().is_some()
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let document = Res::clone(&self.document);
        let classes = &document.level().definitions().classes;
        if classes.is_empty() {
            return;
        }
        show_heading(ui, "Entities");
        if classes.len() > MOST_WITHOUT_SEARCH {
            let field =
                egui::TextEdit::singleline(&mut *self.search).hint_text("Search the classes");
            ui.add(field.desired_width(f32::INFINITY));
        } else {
            self.search.clear();
        }
        let search = self.search.trim().to_lowercase().replace(' ', "_");
        let found = classes
            .iter()
            .filter(|it| it.name.to_lowercase().contains(&search));
        let found = Vec::from_iter(found);
        show_grid(ui, LEAST_BUTTON, &found, |ui, class, size| {
            self.show_button(ui, class, size);
        });
    }

    fn show_button(&mut self, ui: &mut Ui, class: &Class, size: egui::Vec2) {
        let entity = class.instance();
        let held = self.held.stamp.as_ref().and_then(Stamp::object);
        let is_held = self.toolbox.is_in_hand(&tools::PLACE) && held == Some(&entity);
        let [red, green, blue] = self.document.class_color(&entity);
        let icon = format!(" {}", icons::of_object(&entity));
        let icon = RichText::new(icon).color(Color32::from_rgb(red, green, blue));
        let label = RichText::new(&entity.name).size(TEXT_SIZE);
        let button = egui::Button::new((icon, label, egui::Atom::grow())).truncate();
        let button = ui.add_enabled_ui(!self.play.is_on(), |ui| {
            ui.add_sized(size, button.selected(is_held))
        });
        let mut response = button.inner;
        if !class.about.is_empty() {
            response = response.on_hover_text(&class.about);
        }
        if response.clicked() {
            self.commands.run_system_cached_with(tools::hold, entity);
        }
    }
}
