//! The inspector's presets and tags.

use bevy::prelude::{InMut, Local, Res, ResMut};
use bevy_egui::egui::{self, Color32, RichText, Ui};
use parapet_runtime::level::{Preset, Tag};

use crate::document::{Document, Selection, Surfaces};
use crate::text::sentence;
use crate::tools::Cursor;
use crate::widgets::fields::row;

/// The chip of a surface with no preset, in sRGB.
const PLAIN_COLOR: [u8; 3] = [150; 3];

/// What presets and tags go to.
#[derive(Default)]
pub(super) struct Scope {
    selection: Selection,
    /// One face or material, if not the whole selection.
    part: Option<String>,
    summary: Option<Summary>,
}

/// What holds in the scope. It is kept, since a large selection takes a while to go through.
struct Summary {
    revision: u64,
    part: Option<String>,
    surfaces: Surfaces,
    /// The faces or materials that can be chosen.
    parts: Vec<String>,
}

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    cursor: Res<Cursor>,
    mut document: ResMut<Document>,
    mut scope: Local<Scope>,
) {
    if scope.selection != *document.selection() {
        *scope = Scope {
            selection: document.selection().clone(),
            ..Scope::default()
        };
    }
    let Scope { part, summary, .. } = &mut *scope;
    summary.take_if(|summary| summary.is_stale(&document, part.as_deref()));
    let summary = summary.get_or_insert_with(|| Summary::new(&document, part.clone()));
    if summary.surfaces.is_empty() {
        return;
    }

    ui.separator();
    if !summary.parts.is_empty() {
        row(ui, name_of_parts(&document), |ui| {
            show_parts(ui, part, &summary.parts, cursor.clicked_part.as_ref());
        });
    }
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::vec2(3.0, 3.0);
        for preset in std::iter::once(None).chain(Preset::all().map(Some)) {
            if show_preset(ui, preset, summary.surfaces.has_preset(preset)).clicked() {
                document.set_preset(part.as_deref(), preset);
            }
        }
    });
    ui.add_space(2.0);
    ui.columns(2, |columns| {
        for (index, tag) in Tag::all().enumerate() {
            let state = summary.surfaces.has(tag);
            let mut is_on = state == Some(true);
            let checkbox = egui::Checkbox::new(&mut is_on, tag.name());
            let checkbox = columns[index % 2].add(checkbox.indeterminate(state.is_none()));
            if checkbox.on_hover_text(tag.meaning()).changed() {
                document.set_tag(part.as_deref(), tag, is_on);
            }
        }
    });
}

impl Summary {
    fn new(document: &Document, part: Option<String>) -> Self {
        let mut parts = Vec::new();
        if let Some(target) = document.selected() {
            parts.extend(document.parts_of(target).into_iter().map(String::from));
        }
        Self {
            revision: document.revision(),
            surfaces: document.surfaces(part.as_deref()),
            part,
            parts,
        }
    }

    /// A drag changes no tag, so it leaves the summary good.
    fn is_stale(&self, document: &Document, part: Option<&str>) -> bool {
        let is_edited = self.revision != document.revision() && !document.is_previewing();
        is_edited || self.part.as_deref() != part
    }
}

fn name_of_parts(document: &Document) -> &'static str {
    let selected = document.selected();
    let object = selected.and_then(|target| document.level().objects.get(&target.object));
    if object.is_some_and(|object| object.as_import().is_some()) {
        "Materials"
    } else {
        "Faces"
    }
}

/// "All", a menu of the parts, and a button for one: the chosen one, or else the last clicked.
fn show_parts(
    ui: &mut Ui,
    chosen: &mut Option<String>,
    parts: &[String],
    clicked: Option<&String>,
) {
    let all = egui::Button::new("All").selected(chosen.is_none());
    if ui.add(all).clicked() {
        *chosen = None;
    }
    ui.menu_button("⏷", |ui| {
        egui::ScrollArea::vertical().show(ui, |ui| {
            for name in parts {
                ui.selectable_value(chosen, Some(name.clone()), name);
            }
        });
    });
    let clicked = clicked.filter(|name| parts.contains(name));
    let Some(offered) = chosen.as_ref().or(clicked).or(parts.last()).cloned() else {
        return;
    };
    let only = egui::Button::new(format!("Only {offered}"))
        .selected(chosen.is_some())
        .truncate();
    let tip = "One face of a block, or one material wherever this import has it";
    if ui.add(only).on_hover_text(tip).clicked() {
        *chosen = Some(offered);
    }
}

fn show_preset(ui: &mut Ui, preset: Option<Preset>, is_worn: bool) -> egui::Response {
    let [red, green, blue] = preset.map_or(PLAIN_COLOR, Preset::color);
    let chip = RichText::new("■").color(Color32::from_rgb(red, green, blue));
    let name = sentence(preset.map_or("plain", Preset::name));
    let tags = preset.into_iter().flat_map(|preset| preset.tags());
    let mut meanings: Vec<&str> = tags.map(|tag| tag.meaning()).collect();
    if meanings.is_empty() {
        meanings.push("Its own look, and no tags of yours.");
    }
    let button = egui::Button::new((chip, name)).selected(is_worn);
    ui.add(button).on_hover_text(meanings.join("\n"))
}
