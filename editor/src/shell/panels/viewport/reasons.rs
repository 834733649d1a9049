//! Beside the mouse: what the surface under it is, and why.

use std::ops::RangeInclusive;

use bevy::prelude::{InRef, Res, ResMut};
use bevy_egui::egui::{self, Align2, Color32, Pos2, Stroke, Ui};
use parapet_runtime::rules::{Assessment, Refusal};
use parapet_survey::moves::Remark;
use parapet_survey::{Class, Explanation, Overlay};

use parapet_runtime::world::Hit;

use crate::background::Tints;
use crate::document::Document;
use crate::settings::{Floors, Overlays, Settings};
use crate::tools::{Cursor, Hover, Toolbox};
use crate::widgets::swatch::paint_swatch;
use crate::widgets::theme;

/// What a line is given before it wraps, in points.
const WIDTHS: RangeInclusive<f32> = 220.0..=480.0;
/// From the mouse to the box's near corner, in points. It clears the ghost under the mouse.
const CLEARANCE: egui::Vec2 = egui::vec2(34.0, -18.0);
/// The box keeps this many points from the viewport's side.
const MARGIN: f32 = 16.0;
/// A surface whose normal is this near to upright is a floor or a ceiling, and needs no explaining.
const LEVEL_NORMAL: f32 = 0.9;
const LONGEST_NAME: usize = 60;

struct Line {
    /// What the surface is, unless this says why it is nothing.
    class: Option<Class>,
    text: String,
}

pub(super) fn show(
    InRef(viewport): InRef<egui::Response>,
    mut cursor: ResMut<Cursor>,
    toolbox: Res<Toolbox>,
    document: Res<Document>,
    settings: Res<Settings>,
    tints: Res<Tints>,
) {
    if std::mem::take(&mut cursor.is_explained) || egui::Popup::is_any_open(&viewport.ctx) {
        return;
    }
    let (Some(hover), Some(mouse)) = (&cursor.hover, viewport.hover_pos()) else {
        return;
    };
    let overlays = &settings.overlays;
    // These views are read under the pointer, and show no tints to explain.
    if overlays.floors.is_some_and(Floors::needs_tactics) {
        return;
    }
    let mut lines = lines_for(&hover.assessment, overlays);
    for Remark { class, sentence } in &hover.remarks {
        if class.is_none_or(|class| overlays.shows(class.overlay())) && overlays.shows_any() {
            let text = sentence.clone();
            lines.push(Line {
                class: *class,
                text,
            });
        }
    }
    if !toolbox.in_hand().explains_surfaces || lines.is_empty() || is_plain_floor(hover) {
        return;
    }
    let fade_height = overlays.fade_height;
    let fades = lines
        .iter()
        .any(|line| line.class.is_some_and(Class::fades));
    let Hit { point, normal, .. } = hover.hit;
    let is_faint = fades && tints.survey.height_above_footholds(point, normal) > fade_height;
    let name = document.target_at(&hover.hit).name(document.level());

    show_box(viewport, mouse, |ui| {
        ui.weak(String::from_iter(name.chars().take(LONGEST_NAME)));
        for line in lines {
            ui.horizontal(|ui| line.show(ui, overlays.colour_blind));
        }
        if is_faint {
            ui.weak("The tint is faint, since no way to get here was found.");
        }
    });
}

/// A line for each overlay that is shown, or one for all if the same rule refuses them all.
fn lines_for(assessment: &Assessment, overlays: &Overlays) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut refusals = Vec::new();
    for overlay in Overlay::ALL {
        let Some(explain) = overlay.spec().explain else {
            continue;
        };
        let Explanation { class, sentence } = explain(assessment);
        if overlays.shows(overlay) {
            lines.push(Line {
                class: class.as_ref().ok().copied(),
                text: sentence,
            });
        }
        refusals.push(class.err());
    }
    refusals.dedup();
    if let [Some(refusal)] = &refusals[..]
        && !lines.is_empty()
    {
        let text = format!("No cover, run or ledge: {refusal}");
        return vec![Line { class: None, text }];
    }
    lines
}

/// A floor that is inside something is worth a word, since it looks like any other.
fn is_plain_floor(hover: &Hover) -> bool {
    let is_buried = matches!(hover.assessment.cover, Err(Refusal::InsideSolid { .. }));
    hover.hit.normal.y.abs() > LEVEL_NORMAL && !is_buried
}

/// The box goes to the side of the mouse that has more room.
fn show_box(viewport: &egui::Response, mouse: Pos2, contents: impl FnOnce(&mut Ui)) {
    let rect = viewport.rect;
    let mut area = egui::Area::new("reasons".into())
        .order(egui::Order::Tooltip)
        .interactable(false)
        .fade_in(false)
        .constrain_to(rect);
    let room;
    if mouse.x > rect.center().x {
        let corner = mouse + egui::vec2(-CLEARANCE.x, CLEARANCE.y);
        area = area.pivot(Align2::RIGHT_BOTTOM).fixed_pos(corner);
        room = corner.x - rect.left() - MARGIN;
    } else {
        let corner = mouse + CLEARANCE;
        area = area.pivot(Align2::LEFT_BOTTOM).fixed_pos(corner);
        room = rect.right() - corner.x - MARGIN;
    }
    let frame = egui::Frame::new()
        .fill(theme::BAR)
        .corner_radius(5)
        .inner_margin(7);
    area.show(&viewport.ctx, |ui| {
        frame.show(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Wrap);
            ui.set_max_width(room.clamp(*WIDTHS.start(), *WIDTHS.end()));
            ui.spacing_mut().interact_size.y = 14.0;
            contents(ui);
        });
    });
}

impl Line {
    fn show(self, ui: &mut Ui, colour_blind: bool) {
        let (_, chip) = ui.allocate_space(egui::Vec2::splat(11.0));
        if let Some(class) = self.class {
            paint_swatch(ui.painter(), chip, class, colour_blind, 1.0);
            ui.colored_label(Color32::from_gray(250), self.text);
        } else {
            let outline = Stroke::new(1.0, Color32::from_gray(90));
            let inside = egui::StrokeKind::Inside;
            ui.painter().rect_stroke(chip, 2.0, outline, inside);
            ui.colored_label(Color32::from_gray(175), self.text);
        }
    }
}
