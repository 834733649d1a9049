//! Typing the name of a group or an object in its row.

use bevy_egui::egui::text::{CCursor, CCursorRange};
use bevy_egui::egui::{self, Key, Ui};

use super::rows::Item;
use crate::document::{Document, GroupPath};

pub(super) struct Renaming {
    pub item: Item,
    typed: String,
    has_had_focus: bool,
}

/// How a renaming has ended.
pub(super) enum Ending {
    /// A group has a new path.
    Regrouped {
        old: GroupPath,
        new: GroupPath,
    },
    Other,
}

impl Renaming {
    /// `None` for a node or a member of a prefab, whose names come from their files.
    pub fn new(item: &Item, document: &Document) -> Option<Self> {
        let name = match item {
            Item::Group(path) => path.last()?,
            Item::Thing(target) => {
                let object = document.level().objects.get(&target.object)?;
                let is_own = target.node.is_none() && document.scope().owns(object);
                is_own.then_some(&object.name)?
            }
        };
        Some(Self {
            item: item.clone(),
            typed: name.clone(),
            has_had_focus: false,
        })
    }

    /// Shows the field, which begins with all of the old name selected.
    pub fn show(&mut self, ui: &mut Ui, document: &mut Document) -> Option<Ending> {
        let mut output = egui::TextEdit::singleline(&mut self.typed)
            .id(egui::Id::new("renaming a row"))
            .margin(egui::vec2(3.0, 0.0))
            .desired_width(f32::INFINITY)
            .show(ui);
        let field = egui::Response::clone(&output.response);
        if !self.has_had_focus {
            self.has_had_focus = true;
            field.request_focus();
            let end = CCursor::new(self.typed.chars().count());
            let all = CCursorRange::two(CCursor::default(), end);
            output.state.cursor.set_char_range(Some(all));
            output.state.store(ui.ctx(), field.id);
            return None;
        }
        if field.has_focus() {
            return None;
        }
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            return Some(Ending::Other);
        }
        Some(self.finish(document))
    }

    fn finish(&self, document: &mut Document) -> Ending {
        match &self.item {
            Item::Group(path) => self.rename_group(path, document),
            Item::Thing(target) => {
                document.apply("renaming", |edit| {
                    if let Some(object) = edit.object(target.object) {
                        object.name.clone_from(&self.typed);
                    }
                });
                Ending::Other
            }
        }
    }

    fn rename_group(&self, path: &[String], document: &mut Document) -> Ending {
        if let Err(objection) = document.check_group_name(path, &self.typed) {
            document.refusal = Some(objection.into());
            return Ending::Other;
        }
        document.preview_group_name(path, &self.typed);
        document.commit();
        let old = path.to_vec();
        let mut new = old.clone();
        new.pop();
        new.push(self.typed.clone());
        Ending::Regrouped { old, new }
    }
}
