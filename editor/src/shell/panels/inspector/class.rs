//! The class of the selected objects, and a control for each of its fields.

use bevy::prelude::{Commands, InMut, Res, ResMut, Vec3};
use bevy_egui::egui::{self, Ui};
use parapet_runtime::level::{Class, Field, FieldType, FieldValue, Kind, Object, ObjectId};

use super::field_controls::MIXED;
use super::field_row::{FieldRow, Wish};
use crate::dialogs::{Dialogs, Purpose};
use crate::document::Document;
use crate::tools::{self, Linking, Toolbox};
use crate::widgets::fields::row;
use crate::widgets::theme;

/// Of more objects, only this many are compared to tell whether their values differ.
const MOST_COMPARED: usize = 5000;

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    mut commands: Commands,
    mut document: ResMut<Document>,
    mut dialogs: ResMut<Dialogs>,
    linking: Res<Linking>,
    toolbox: Res<Toolbox>,
) {
    let ids = document.selected_whole();
    let definitions = document.level().definitions().clone();
    let compared = &ids[..ids.len().min(MOST_COMPARED)];
    let objects = Vec::from_iter(compared.iter().map(|id| &document.level().objects[id]));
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
        let row = FieldRow {
            document: &document,
            ids: compared,
            field,
            is_picking: toolbox.is_in_hand(&tools::LINK) && linking.field.as_ref() == Some(field),
        };
        let wish = ui.push_id(&field.name, |ui| row.show(ui));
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
