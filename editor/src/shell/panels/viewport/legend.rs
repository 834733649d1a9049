//! What the shades on the floors mean, in a corner of the viewport.

use bevy::color::ColorToPacked;
use bevy::prelude::{InRef, Res};
use bevy_egui::egui::{self, Color32, Ui};
use parapet_runtime::level::Marker;
use parapet_survey::{FAR_FROM_COVER, Shade};

use crate::background::Analysis;
use crate::colors::shade_color;
use crate::document::Document;
use crate::settings::{Floors, Settings};
use crate::widgets::theme;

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
    show_row(ui, Shade::Cover(0.0), "Cover from every threat");
    show_row(ui, Shade::Cover(0.5), "Cover from some");
    show_row(ui, Shade::Cover(1.0), "Cover from none");
    show_row(
        ui,
        Shade::Floor {
            seen: 0.0,
            to_cover: 0.0,
        },
        "Floor out of sight",
    );
    show_row(
        ui,
        Shade::Floor {
            seen: 1.0,
            to_cover: 0.0,
        },
        "In sight, near cover",
    );
    let far = Shade::Floor {
        seen: 1.0,
        to_cover: FAR_FROM_COVER,
    };
    show_row(ui, far, "In sight, far from cover");
}

fn show_row(ui: &mut Ui, shade: Shade, text: &str) {
    let [red, green, blue] = shade_color(shade).to_u8_array_no_alpha();
    ui.horizontal(|ui| {
        let (_, chip) = ui.allocate_space(egui::Vec2::splat(11.0));
        let color = Color32::from_rgb(red, green, blue);
        ui.painter().rect_filled(chip, 2.0, color);
        ui.label(text);
    });
}
