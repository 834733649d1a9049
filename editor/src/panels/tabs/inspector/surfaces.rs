//! The inspector's presets and tags.

use bevy_egui::egui::{self, Color32, Ui};
use parapet_runtime::level::{Preset, Tag};

use crate::document::Surfaces;
use crate::model::Model;
use crate::palette::sentence;
use crate::widgets::fields::row;

/// What holds in the selection. It is kept, since a large one takes a while to go through.
pub(super) struct Known {
    revision: u64,
    part: Option<String>,
    surfaces: Surfaces,
    parts: Vec<String>,
}

/// `part` is the face or material that they go to, if not to the whole selection.
pub(super) fn show(
    ui: &mut Ui,
    model: &mut Model,
    part: &mut Option<String>,
    known: &mut Option<Known>,
) {
    let document = &mut *model.document;
    known.take_if(|known| {
        known.part != *part || (known.revision != document.revision() && !document.is_previewing())
    });
    let Known {
        surfaces, parts, ..
    } = known.get_or_insert_with(|| Known {
        revision: document.revision(),
        part: part.clone(),
        surfaces: document.surfaces(part.as_deref()),
        parts: document
            .selected()
            .into_iter()
            .flat_map(|target| document.parts_of(target))
            .map(Into::into)
            .collect(),
    });
    if surfaces.is_empty() {
        return;
    }
    ui.separator();
    if !parts.is_empty() {
        let is_block = document
            .selected()
            .and_then(|it| document.level().objects.get(&it.object))
            .is_some_and(|it| it.as_import().is_none());
        row(ui, if is_block { "Faces" } else { "Materials" }, |ui| {
            if ui
                .add(egui::Button::new("All").selected(part.is_none()))
                .clicked()
            {
                *part = None;
            }
            let clicked = model
                .tools
                .part
                .as_ref()
                .filter(|name| parts.contains(name));
            let one = part
                .clone()
                .unwrap_or_else(|| clicked.or(parts.last()).cloned().unwrap_or_default());
            ui.menu_button("⏷", |ui| {
                egui::ScrollArea::vertical().show(ui, |ui| {
                    parts
                        .iter()
                        .for_each(|name| _ = ui.selectable_value(part, Some(name.clone()), name))
                })
            });
            let button = egui::Button::new(format!("Only {one}"))
                .selected(part.is_some())
                .truncate();
            if ui
                .add(button)
                .on_hover_text("One face of a block, or one material wherever this import has it")
                .clicked()
            {
                *part = Some(one);
            }
        });
    }
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::vec2(3.0, 3.0);
        for preset in [None].into_iter().chain(Preset::all().map(Some)) {
            let [red, green, blue] = preset.map_or([150; 3], Preset::color);
            let chip = egui::RichText::new("■").color(Color32::from_rgb(red, green, blue));
            let meaning: Vec<_> = preset
                .iter()
                .flat_map(|preset| preset.tags())
                .map(|tag| tag.meaning())
                .collect();
            let meaning = if meaning.is_empty() {
                "Its own look, and no tags of yours.".into()
            } else {
                meaning.join("\n")
            };
            let button = egui::Button::new((chip, sentence(preset.map_or("plain", Preset::name))))
                .selected(surfaces.wears(preset));
            if ui.add(button).on_hover_text(meaning).clicked() {
                document.set_preset(part.as_deref(), preset);
            }
        }
    });
    ui.add_space(2.0);
    ui.columns(2, |columns| {
        for (index, tag) in Tag::all().enumerate() {
            let mut on = surfaces.has(tag) == Some(true);
            let checkbox =
                egui::Checkbox::new(&mut on, tag.name()).indeterminate(surfaces.has(tag).is_none());
            if columns[index % 2]
                .add(checkbox)
                .on_hover_text(tag.meaning())
                .changed()
            {
                document.set_tag(part.as_deref(), tag, on);
            }
        }
    });
}
