//! What the shades on the floors mean, in a corner of the viewport.

use bevy::color::{ColorToPacked, Srgba};
use bevy::prelude::{InRef, Res};
use bevy_egui::egui::{self, Color32, Ui};
use parapet_runtime::level::Marker;
use parapet_survey::Shade;

use crate::background::Analysis;
use crate::colors::{exposure_color, shade_color};
use crate::document::Document;
use crate::settings::{Floors, Settings};
use crate::widgets::theme;

/// In points.
const RAMP_SIZE: egui::Vec2 = egui::vec2(200.0, 10.0);

pub(super) fn show(
    InRef(viewport): InRef<egui::Response>,
    settings: Res<Settings>,
    analysis: Res<Analysis>,
    document: Res<Document>,
) {
    let Some(floors) = settings.overlays.floors else {
        return;
    };
    let area = egui::Area::new("legend".into())
        .fade_in(false)
        .interactable(false)
        .constrain_to(viewport.rect)
        .fixed_pos(viewport.rect.shrink(8.0).left_top());
    area.show(&viewport.ctx, |ui| {
        theme::bar().corner_radius(5).show(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ui.spacing_mut().interact_size.y = 14.0;
            match floors {
                Floors::Reach => show_reach(ui, &analysis),
                Floors::Exposure => show_exposure(ui, &document),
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
    let (_, ramp) = ui.allocate_space(RAMP_SIZE);
    let mut mesh = egui::Mesh::default();
    for (x, danger) in [(ramp.left(), 0.0), (ramp.right(), 1.0)] {
        let color = opaque(exposure_color(danger));
        mesh.colored_vertex(egui::pos2(x, ramp.top()), color);
        mesh.colored_vertex(egui::pos2(x, ramp.bottom()), color);
    }
    mesh.add_triangle(0, 1, 2);
    mesh.add_triangle(1, 2, 3);
    ui.painter().add(mesh);
    ui.set_max_width(RAMP_SIZE.x);
    for [mild, severe] in [
        ["Cover: by a few", "by all"],
        ["Floor: near cover", "far from it"],
    ] {
        egui::Sides::new().show(ui, |ui| ui.weak(mild), |ui| ui.weak(severe));
    }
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
