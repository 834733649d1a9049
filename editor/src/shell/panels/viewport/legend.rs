//! What the shades on the floors mean, in a corner of the viewport.

use bevy::color::{ColorToPacked, Srgba};
use bevy::prelude::{InRef, Res, ResMut};
use bevy_egui::egui::{self, Color32, Ui};
use parapet_runtime::level::Marker;
use parapet_survey::{Seen, Shade};

use super::sight::{self, SightSource};
use crate::background::{Analysis, TacticalViews, timing_teams};
use crate::colors::{exposure_color, heat_color, shade_color, team_colors};
use crate::document::Document;
use crate::settings::{Floors, Settings};
use crate::text::sentence;
use crate::tools::Cursor;
use crate::widgets::theme;

/// In points.
const RAMP_SIZE: egui::Vec2 = egui::vec2(200.0, 10.0);
/// A ramp is drawn in this many parts.
const RAMP_PARTS: u32 = 6;

pub(super) fn show(
    InRef(viewport): InRef<egui::Response>,
    settings: Res<Settings>,
    analysis: Res<Analysis>,
    document: Res<Document>,
    views: Res<TacticalViews>,
    cursor: Res<Cursor>,
    mut source: ResMut<SightSource>,
) {
    let Some(floors) = settings.overlays.floors else {
        return;
    };
    let area = egui::Area::new("legend".into())
        .fade_in(false)
        .interactable(floors == Floors::Sight)
        .constrain_to(viewport.rect)
        .fixed_pos(viewport.rect.shrink(8.0).left_top());
    area.show(&viewport.ctx, |ui| {
        theme::bar().corner_radius(5).show(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ui.spacing_mut().interact_size.y = 14.0;
            match floors {
                Floors::Reach => show_reach(ui, &analysis),
                Floors::Exposure => show_exposure(ui, &document),
                Floors::Sight => show_sight(ui, &mut source, &document),
                Floors::Timing => show_timing(ui, &views, &cursor, &document),
                Floors::Deaths => show_heat(ui, "Where bots fell", &views),
                Floors::Kills => show_heat(ui, "Where they were shot from", &views),
                Floors::Traffic => show_heat(ui, "Where they went", &views),
            }
        });
    });
}

fn show_reach(ui: &mut Ui, analysis: &Analysis) {
    let Some(areas) = analysis.areas else {
        ui.label(match analysis.progress() {
            Some(_) => "Searching…",
            None => "The start has no floor to spread from.",
        });
        return;
    };
    let rows = [
        (Shade::Reached, "Reached", areas.reached),
        (Shade::Unreached, "No route found", areas.unreached),
        (Shade::Trap, "Trap: no way onward found", areas.trap),
    ];
    for (shade, name, area) in rows {
        show_row(ui, shade, &format!("{name}, {area:.0} m²"));
    }
}

fn show_exposure(ui: &mut Ui, document: &Document) {
    let mut markers = document.level().markers();
    if !markers.any(|(_, marker, _)| marker == Marker::Threat) {
        ui.label("Place a threat, from the Add panel, to see what it sees.");
        return;
    }
    show_row(ui, Shade::Cover(0.0), "Hidden from every threat");
    ui.add_space(2.0);
    ui.label("Seen");
    show_ramp(ui, exposure_color);
    for [mild, severe] in [
        ["Cover: by a few", "by all"],
        ["Floor: near cover", "far from it"],
    ] {
        egui::Sides::new().show(ui, |ui| ui.weak(mild), |ui| ui.weak(severe));
    }
}

fn show_sight(ui: &mut Ui, source: &mut SightSource, document: &Document) {
    sight::show_switches(ui, source, document);
    show_row(ui, Shade::Seen(Seen::Always), "A body here is seen");
    show_row(ui, Shade::Seen(Seen::Standing), "Seen, unless it crouches");
}

fn show_timing(ui: &mut Ui, views: &TacticalViews, cursor: &Cursor, document: &Document) {
    let teams = timing_teams(document.level());
    if teams.is_empty() {
        ui.label("Place a start, from the Add panel, to see the times from it.");
        return;
    }
    let Some(timing) = &views.timing else {
        ui.label("Searching…");
        return;
    };
    let times = cursor.point.map(|point| timing.seconds_to(point.position));
    let colors = team_colors(&teams);
    for (index, team) in teams.iter().enumerate() {
        let seconds = times.as_ref().and_then(|times| *times.get(index)?);
        let time = seconds.map(|it| format!(": {it:.1} s to the pointer"));
        let text = format!("{}{}", team.name, time.unwrap_or_default());
        show_row(ui, Shade::Territory(colors[index]), &text);
    }
    if teams.len() > 1 {
        show_row(ui, Shade::Meeting, "Where they meet");
    }
    let interval = timing.interval();
    ui.weak(format!("A line for each {interval} s at a sprint"));
}

fn show_heat(ui: &mut Ui, title: &str, views: &TacticalViews) {
    if let Some(Err(why)) = views.fought.as_ref().filter(|_| views.progress().is_none()) {
        ui.set_max_width(1.5 * RAMP_SIZE.x);
        ui.add(egui::Label::new(format!("{}.", sentence(&why.to_string()))).wrap());
        return;
    }
    ui.horizontal(|ui| {
        ui.label(title);
        if views.progress().is_some() {
            ui.weak("fighting…");
        }
    });
    show_ramp(ui, heat_color);
    egui::Sides::new().show(ui, |ui| ui.weak("Seldom"), |ui| ui.weak("most often"));
    show_row(ui, Shade::UnusedCover, "Cover that no bot took");
}

/// A bar of the colours from 0 to 1.
fn show_ramp(ui: &mut Ui, color_at: fn(f32) -> Srgba) {
    let (_, ramp) = ui.allocate_space(RAMP_SIZE);
    let mut mesh = egui::Mesh::default();
    for part in 0..=RAMP_PARTS {
        let share = part as f32 / RAMP_PARTS as f32;
        let x = egui::lerp(ramp.x_range(), share);
        let color = opaque(color_at(share));
        mesh.colored_vertex(egui::pos2(x, ramp.top()), color);
        mesh.colored_vertex(egui::pos2(x, ramp.bottom()), color);
    }
    for first in 0..2 * RAMP_PARTS {
        mesh.add_triangle(first, first + 1, first + 2);
    }
    ui.painter().add(mesh);
    ui.set_max_width(RAMP_SIZE.x);
}

fn opaque(color: Srgba) -> Color32 {
    let [red, green, blue] = color.to_u8_array_no_alpha();
    Color32::from_rgb(red, green, blue)
}

fn show_row(ui: &mut Ui, shade: Shade, text: &str) {
    ui.horizontal(|ui| {
        let (_, chip) = ui.allocate_space(egui::Vec2::splat(11.0));
        let rim = egui::Stroke::new(1.0, Color32::from_gray(110));
        let color = opaque(shade_color(shade));
        ui.painter()
            .rect(chip, 2.0, color, rim, egui::StrokeKind::Outside);
        ui.label(text);
    });
}
