//! The parts of one row: its arrow, its icon and name, and its two switches.

use bevy_egui::egui::{self, Align, AtomExt, Color32, Layout, RichText, Sense, Ui};
use parapet_runtime::level::Kind;

use super::rows::{Item, Row};
use crate::document::Document;
use crate::icons;
use crate::widgets::lists::ROW_HEIGHT;
use crate::widgets::theme;

/// In points.
pub(super) const ARROW_WIDTH: f32 = 10.0;
const GEOMETRY: Color32 = Color32::from_rgb(150, 170, 205);
const GROUP: Color32 = Color32::from_rgb(214, 190, 140);

/// Returns whether it was clicked. A row that can't unfold gets the same room, empty.
pub(super) fn show_fold_arrow(ui: &mut Ui, row: &Row, is_unfolded: bool) -> bool {
    let (rect, response) =
        ui.allocate_exact_size(egui::vec2(ARROW_WIDTH, ROW_HEIGHT), Sense::CLICK);
    if !row.can_unfold {
        return false;
    }
    let square = rect.shrink2(egui::vec2(0.0, 4.0));
    let icon = response.clone().with_new_rect(square);
    egui::collapsing_header::paint_default_icon(ui, f32::from(is_unfolded), &icon);
    response.clicked()
}

fn is_hidden(row: &Row, document: &Document) -> bool {
    let mut targets = row.targets.iter();
    targets.all(|target| target.is_hidden(document.level()))
}

pub(super) fn show_name(ui: &mut Ui, row: &Row, document: &Document) -> egui::Response {
    let mut name = RichText::new(match &row.item {
        Item::Group(path) => path.last().cloned().unwrap_or_default(),
        Item::Thing(target) => target.label(document.level()).replace('\n', " "),
    });
    let is_selected = row.is_selected(document);
    if is_hidden(row, document) {
        name = if is_selected { name } else { name.weak() }.italics();
    }
    let icon = icon_of(&row.item, document).size(14.0);
    let name = name.atom_shrink(true);
    let button = egui::Button::selectable(is_selected, (icon, name, egui::Atom::grow()))
        .truncate()
        .sense(Sense::CLICK | Sense::DRAG)
        .min_size(egui::vec2(ui.available_width(), ROW_HEIGHT));
    // An id of its own, which stays the same as the switches come and go.
    let scope = egui::UiBuilder::new()
        .id(egui::Id::new(("outliner", &row.item)))
        .layout(Layout::left_to_right(Align::Center));
    ui.scope_builder(scope, |ui| ui.add(button)).inner
}

pub(super) fn show_eye(ui: &mut Ui, row: &Row, document: &mut Document) {
    let is_hidden = is_hidden(row, document);
    let (icon, tip) = if is_hidden {
        (icons::EYE_SLASH, "Show")
    } else {
        (icons::EYE, "Hide, and leave out of play")
    };
    if show_switch(ui, icon, is_hidden, tip) {
        document.apply("hiding", |edit| {
            for target in &row.targets {
                edit.set_hidden(*target, !is_hidden);
            }
        });
    }
}

/// It shows while it is set, and under the mouse.
pub(super) fn show_padlock(ui: &mut Ui, row: &Row, is_hovered: bool, document: &mut Document) {
    // Only whole objects can be locked.
    if row.targets.iter().any(|target| target.node.is_some()) {
        return;
    }
    let level = document.level();
    let is_locked = row.targets.iter().all(|target| target.is_locked(level));
    let (icon, tip) = if is_locked {
        (icons::LOCK_SIMPLE, "Unlock")
    } else {
        (icons::LOCK_SIMPLE_OPEN, "Lock")
    };
    if (is_locked || is_hovered) && show_switch(ui, icon, is_locked, tip) {
        document.apply("locking", |edit| {
            for target in &row.targets {
                if let Some(object) = edit.object(target.object) {
                    object.locked = !is_locked;
                }
            }
        });
    }
}

/// Returns whether it was clicked.
fn show_switch(ui: &mut Ui, icon: &str, is_set: bool, tip: &str) -> bool {
    let icon = if is_set {
        RichText::new(icon).color(theme::WARNING)
    } else {
        RichText::new(icon).weak()
    };
    let button = egui::Button::new(icon).frame(false).sense(Sense::CLICK);
    ui.add(button).on_hover_text(tip).clicked()
}

fn icon_of(item: &Item, document: &Document) -> RichText {
    let Item::Thing(target) = item else {
        return RichText::new(icons::FOLDER).color(GROUP);
    };
    let Some(object) = document.level().objects.get(&target.object) else {
        return RichText::default();
    };
    let icon = match target.node.and_then(|node| object.model().nodes.get(node)) {
        Some(node) if node.mesh.is_some() => icons::POLYGON,
        Some(_) => icons::TREE_STRUCTURE,
        None => icons::of_object(object),
    };
    let [red, green, blue] = match object.kind() {
        Kind::Marker(_) | Kind::Entity { .. } => document.pin_color(object),
        _ => return RichText::new(icon).color(GEOMETRY),
    };
    RichText::new(icon).color(Color32::from_rgb(red, green, blue))
}
