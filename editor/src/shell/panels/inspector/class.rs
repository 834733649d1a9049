//! The class of the selected objects, and a control for each of its fields.

use bevy::prelude::{Commands, InMut, Res, ResMut, Vec3};
use bevy_egui::egui::{self, RichText, Ui};
use parapet_runtime::level::{
    Class, Field, FieldType, FieldValue, Kind, NamedGame, Object, ObjectId,
};

use super::field_controls::{self, MIXED};
use crate::dialogs::{Dialogs, Purpose};
use crate::document::{Document, Target};
use crate::tools::{self, Linking, Toolbox};
use crate::widgets::fields::{FIELD_HEIGHT, row};
use crate::widgets::theme;

/// The labels of fields are the game's own, so they get more room than others, in points.
const LABEL_WIDTH: f32 = 76.0;
const REVERT_WIDTH: f32 = 22.0;
/// Of more objects, only this many are compared to tell whether their values differ.
const MOST_COMPARED: usize = 5000;

/// What the user has asked of one field.
enum Wish {
    Set(FieldValue),
    Revert,
    PickLink,
    ClearLink,
    PickFile,
}

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    mut commands: Commands,
    mut document: ResMut<Document>,
    mut dialogs: ResMut<Dialogs>,
    linking: Res<Linking>,
    toolbox: Res<Toolbox>,
) {
    let ids = document.selected_whole();
    let game = document.level().game();
    let definitions = game
        .map(NamedGame::definitions)
        .cloned()
        .unwrap_or_default();
    let objects = objects(&document, &ids);
    let has_class = objects.iter().any(|it| it.class.is_some());
    if ids.is_empty() || (!has_class && definitions.classes.is_empty()) {
        return;
    }
    ui.separator();
    let classes = Vec::from_iter(objects.iter().map(|it| definitions.class_of(it)));
    let chosen = show_class_choice(ui, &document, &objects, &definitions.classes);
    if let [Some(class), rest @ ..] = classes.as_slice()
        && !class.about.is_empty()
        && rest
            .iter()
            .all(|it| it.is_some_and(|it| it.name == class.name))
    {
        ui.weak(&class.about);
    }

    let mut wishes = Vec::new();
    for field in shared_fields(&classes) {
        let is_picking = toolbox.is_in_hand(&tools::LINK) && linking.field.as_ref() == Some(field);
        let wish = ui.push_id(&field.name, |ui| {
            show_field(ui, &document, &ids, field, is_picking)
        });
        wishes.extend(wish.inner.map(|wish| (field, wish)));
    }
    let cleared = match *ids {
        [id] => show_faults(ui, &document, id),
        _ => None,
    };

    if let Some(class) = chosen {
        document.apply("setting the class", |edit| {
            edit.each_object(|object| object.class.clone_from(&class));
        });
    }
    if let Some(name) = cleared {
        document.apply("clearing a field", |edit| {
            edit.set_field(ids[0], &name, None)
        });
    }
    for (field, wish) in wishes {
        match wish {
            Wish::Set(value) if field.field_type == FieldType::Vec3 => {
                set_axes(&mut document, ids[0], field, &value)
            }
            Wish::Set(value) => document.preview_field(&field.name, Some(value)),
            Wish::Revert => {
                document.commit();
                document.preview_field(&field.name, None);
                document.commit();
            }
            Wish::ClearLink => document.link(&ids, &field.name, None),
            Wish::PickLink => {
                commands.run_system_cached_with(tools::begin_link, (ids.clone(), field.clone()));
            }
            Wish::PickFile => {
                dialogs.file_field.clone_from(&field.name);
                dialogs.ask(Purpose::FileField);
            }
        }
    }
}

/// Changes only those axes in which `value` differs from that of the object whose value is shown.
fn set_axes(document: &mut Document, shown: ObjectId, field: &Field, value: &FieldValue) {
    let vector_in = |object: &Object| field.value_in(object)?.as_vec3();
    let before = document.level().objects.get(&shown).and_then(vector_in);
    if let (Some(before), Some(after)) = (before, value.as_vec3()) {
        document.preview_field_with(&field.name, |object| {
            Some(Vec3::select(before.cmpne(after), after, vector_in(object)?).into())
        });
    }
}

fn objects<'a>(document: &'a Document, ids: &[ObjectId]) -> Vec<&'a Object> {
    let compared = ids.iter().take(MOST_COMPARED);
    compared.map(|id| &document.level().objects[id]).collect()
}

/// The fields that all of the classes have alike.
fn shared_fields<'a>(classes: &[Option<&'a Class>]) -> Vec<&'a Field> {
    let Some(Some(first)) = classes.first() else {
        return Vec::new();
    };
    let mut fields = Vec::from_iter(&first.fields);
    for class in classes {
        fields.retain(|field| {
            let other = class.and_then(|class| class.field(&field.name));
            other.is_some_and(|other| other.field_type == field.field_type)
        });
    }
    fields
}

/// Returns the class that is chosen, which may be none.
fn show_class_choice(
    ui: &mut Ui,
    document: &Document,
    objects: &[&Object],
    classes: &[Class],
) -> Option<Option<String>> {
    let first = &objects.first()?.class;
    let text = if objects.iter().all(|it| it.class == *first) {
        first.as_deref().map_or("None".into(), Class::label_for)
    } else {
        MIXED.into()
    };
    let can_change = objects.iter().all(|it| document.scope().owns(it));
    let needs_class = objects
        .iter()
        .any(|it| matches!(it.kind(), Kind::Entity { .. }));
    let mut chosen = None;
    row(ui, "Class", |ui| {
        if !can_change {
            ui.label(text);
            return;
        }
        let menu = egui::ComboBox::from_id_salt("class").height(300.0);
        menu.selected_text(text).truncate().show_ui(ui, |ui| {
            if !needs_class && ui.selectable_label(first.is_none(), "None").clicked() {
                chosen = Some(None);
            }
            for class in classes {
                let is_current = first.as_ref() == Some(&class.name);
                if ui
                    .selectable_label(is_current, Class::label_for(&class.name))
                    .clicked()
                {
                    chosen = Some(Some(class.name.clone()));
                }
            }
        });
    });
    chosen
}

/// A field that the file states has a bright label, and a button to revert it.
fn show_field(
    ui: &mut Ui,
    document: &Document,
    ids: &[ObjectId],
    field: &Field,
    is_picking: bool,
) -> Option<Wish> {
    let mut compared = ids.iter().take(MOST_COMPARED);
    let is_stated = compared.any(|id| document.states_field(*id, &field.name));
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        show_label(ui, field, is_stated);
        let size = egui::vec2(ui.available_width() - REVERT_WIDTH - 3.0, FIELD_HEIGHT);
        let layout = egui::Layout::left_to_right(egui::Align::Center);
        let control = ui.allocate_ui_with_layout(size, layout, |ui| {
            ui.set_min_width(size.x);
            show_control(ui, document, ids, field, is_picking)
        });
        let tip = match document.override_of(ids[0]) {
            Some(_) => "Revert to the prefab's value",
            None => "Revert to the default",
        };
        let revert = ui.add_visible(is_stated, egui::Button::new("⟲").frame(false));
        let is_reverted = revert.on_hover_text(tip).clicked();
        control.inner.or(is_reverted.then_some(Wish::Revert))
    });
    row.inner
}

fn show_label(ui: &mut Ui, field: &Field, is_stated: bool) {
    let text = RichText::new(Class::label_for(&field.name));
    let text = if is_stated { text.strong() } else { text };
    let size = egui::vec2(LABEL_WIDTH, FIELD_HEIGHT);
    let layout = egui::Layout::left_to_right(egui::Align::Center);
    ui.allocate_ui_with_layout(size, layout, |ui| {
        ui.set_min_width(LABEL_WIDTH);
        let label = ui.add(egui::Label::new(text).truncate());
        if !field.about.is_empty() {
            label.on_hover_text(&field.about);
        }
    });
}

fn show_control(
    ui: &mut Ui,
    document: &Document,
    ids: &[ObjectId],
    field: &Field,
    is_picking: bool,
) -> Option<Wish> {
    if let FieldType::Link(_) = field.field_type {
        return show_link(ui, document, ids, field, is_picking);
    }
    let mut values = objects(document, ids)
        .into_iter()
        .map(|it| field.value_in(it));
    let value = values.next()??;
    let is_mixed = values.any(|other| other.as_ref() != Some(&value));
    if field.field_type == FieldType::File && ui.button("…").on_hover_text("Browse").clicked() {
        return Some(Wish::PickFile);
    }
    field_controls::show(ui, &field.field_type, &value, is_mixed).map(Wish::Set)
}

fn show_link(
    ui: &mut Ui,
    document: &Document,
    ids: &[ObjectId],
    field: &Field,
    is_picking: bool,
) -> Option<Wish> {
    let level = document.level();
    let compared = ids.iter().take(MOST_COMPARED);
    let mut targets = compared.map(|id| level.linked(*id, &field.name));
    let target = targets.next()?;
    let is_mixed = targets.any(|other| other != target);
    let text = match target {
        _ if is_picking => "Click it…",
        _ if is_mixed => MIXED,
        Some(id) => Target::from(id).name(level),
        None => "Pick…",
    };
    // For the level's own objects, reverting clears the link.
    let can_clear = (target.is_some() || is_mixed) && document.override_of(ids[0]).is_some();
    if can_clear && ui.button("×").on_hover_text("Link to nothing").clicked() {
        return Some(Wish::ClearLink);
    }
    let button = egui::Button::new(text).selected(is_picking).truncate();
    let button = ui.add_sized([ui.available_width(), FIELD_HEIGHT], button);
    let button = button.on_hover_text("Click here, and then the object to link to");
    button.clicked().then_some(Wish::PickLink)
}

/// Shows what is wrong with an object, and the fields that no control does. Returns one to clear.
fn show_faults(ui: &mut Ui, document: &Document, id: ObjectId) -> Option<String> {
    let level = document.level();
    let object = &level.objects[&id];
    let class = level.definitions().class_of(object);
    let mut cleared = None;
    for (name, value) in &object.fields {
        if class.is_some_and(|class| class.field(name).is_some()) {
            continue;
        }
        ui.horizontal(|ui| {
            let button = ui.add_enabled(document.states_field(id, name), egui::Button::new("×"));
            if button.on_hover_text("Remove this field").clicked() {
                cleared = Some(name.clone());
            }
            ui.add(egui::Label::new(format!("{name} = {value}")).truncate());
        });
    }
    let is_editable = document.scope().owns(object);
    for name in object
        .fields
        .keys()
        .filter(|name| is_editable && object.is_overridden(name))
    {
        let label = Class::label_for(name);
        let warning = format!(
            "{label} is this copy's override. Changing it here drops that, and changes the prefab."
        );
        ui.colored_label(theme::WARNING, warning);
    }
    for fault in level.entity_faults(id) {
        ui.colored_label(theme::WARNING, format!("It {}", fault.reason));
    }
    cleared
}
