//! Small glyphs for what the cover offers: peeks, corners, gaps, vaults and hurdles; and hangs.

use bevy::prelude::{InRef, Res, ResMut, Vec3};
use bevy_egui::egui::{self, Color32, Pos2, Stroke};
use parapet_survey::{CoverMark, CoverOffer};

use crate::background::{CoverMarks, MARKED_WITHIN};
use crate::document::Document;
use crate::icons;
use crate::tools::{Cursor, PaneView};
use crate::viewport::Canvas;

/// In points.
const RADIUS: f32 = 8.0;
/// From one glyph to the next at the same end of a wall, in points.
const STACKING: egui::Vec2 = egui::vec2(0.0, 2.0 * RADIUS + 1.0);
/// No more glyphs than this are tried, the selection's and then the nearest first.
const MOST: usize = 60;
/// A wall is seen too nearly edge on for glyphs below this cosine.
const LEAST_FACING: f32 = 0.15;

pub(super) fn paint(
    InRef(view): InRef<PaneView>,
    marks: Res<CoverMarks>,
    document: Res<Document>,
    mut cursor: ResMut<Cursor>,
) {
    let canvas = &view.canvas;
    let camera = canvas.camera;
    if camera.orthographic_height.is_some() {
        return;
    }
    let distance = |mark: &&CoverMark| mark.at.distance(camera.eye.translation);
    let near_eye = marks.near_eye.iter();
    let mut near: Vec<&CoverMark> = near_eye
        .filter(|it| distance(it) <= MARKED_WITHIN)
        .collect();
    near.retain(|mark| !marks.on_selection.contains(mark));
    near.sort_by(|a, b| distance(a).total_cmp(&distance(b)));

    let in_view = marks.on_selection.iter().chain(near).filter_map(|mark| {
        let is_facing = -mark.out.dot(camera.direction_to(mark.at)) > LEAST_FACING;
        let pixel = canvas.project(mark.at)?;
        (is_facing && canvas.painter.clip_rect().contains(pixel)).then_some((mark, pixel))
    });
    let mut painted: Vec<(Vec3, Pos2)> = Vec::new();
    let mut hovered = None;
    for (mark, pixel) in in_view.take(MOST) {
        let stacked = painted.iter().filter(|(at, _)| *at == mark.at).count();
        let pixel = pixel + STACKING * stacked as f32;
        let is_crowded = painted
            .iter()
            .any(|(_, it)| it.distance(pixel) < 2.0 * RADIUS);
        if is_crowded || !camera.sees(document.world(), mark.at) {
            continue;
        }
        painted.push((mark.at, pixel));
        let (icon, _) = icon_and_name(canvas, mark, pixel);
        canvas.badge(pixel, RADIUS, icon, Color32::WHITE);
        let mouse = view.response.hover_pos();
        if mouse.is_some_and(|mouse| mouse.distance(pixel) <= RADIUS) {
            hovered = Some((mark, pixel));
        }
    }
    if let Some((mark, pixel)) = hovered {
        explain(canvas, mark, pixel);
        cursor.is_explained = true;
    }
}

fn icon_and_name(canvas: &Canvas, mark: &CoverMark, pixel: Pos2) -> (&'static str, &'static str) {
    let goal = canvas.project(mark.toward).unwrap_or(pixel);
    let is_leftward = goal.x < pixel.x;
    match (mark.offer, is_leftward) {
        (CoverOffer::Peek, _) => (icons::EYE, "Peek round this edge"),
        (CoverOffer::Corner, true) => (icons::ARROW_ELBOW_LEFT_UP, "Turn this corner in cover"),
        (CoverOffer::Corner, false) => (icons::ARROW_ELBOW_RIGHT_UP, "Turn this corner in cover"),
        (CoverOffer::Gap, true) => (icons::CARET_DOUBLE_LEFT, "Cross the gap to more cover"),
        (CoverOffer::Gap, false) => (icons::CARET_DOUBLE_RIGHT, "Cross the gap to more cover"),
        (CoverOffer::Vault, _) => (icons::ARROW_ARC_RIGHT, "Vault from cover"),
        (CoverOffer::Hurdle, _) => (icons::PERSON_SIMPLE_RUN, "Hurdle it at a sprint"),
        (CoverOffer::Hang, _) => (
            icons::HAND_GRABBING,
            "Hang from this ledge, and shimmy along it",
        ),
    }
}

fn explain(canvas: &Canvas, mark: &CoverMark, pixel: Pos2) {
    if mark.offer == CoverOffer::Gap {
        canvas.arrow(mark.at, mark.toward, Stroke::new(2.0, Color32::WHITE));
    }
    let (_, name) = icon_and_name(canvas, mark, pixel);
    let align = egui::Align2::CENTER_BOTTOM;
    canvas.plate(pixel - STACKING, align, name, 12.0, Color32::WHITE);
}
