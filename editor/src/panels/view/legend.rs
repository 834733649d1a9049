//! What the shades on the floors mean, in a corner of the viewport.

use bevy::color::ColorToPacked;
use bevy_egui::egui::{self, Color32, Ui};
use parapet_runtime::level::Marker;
use parapet_survey::{FAR_FROM_COVER, Shade};

use crate::background::REACH_SHADES;
use crate::model::Model;
use crate::palette::shade_color;
use crate::settings::Floors;
use crate::widgets::theme;

fn rows(model: &Model, floors: Floors) -> Result<Vec<(Shade, String)>, &'static str> {
    if floors == Floors::Reach {
        let waiting = if model.analysis.progress().is_some() {
            "Searching…"
        } else {
            "The start has no floor to spread from."
        };
        let named = REACH_SHADES.into_iter().zip([
            "Reached",
            "No route found",
            "Trap: no way onward found",
        ]);
        return Ok(named
            .zip(model.analysis.areas.ok_or(waiting)?)
            .map(|((shade, name), area)| (shade, format!("{name}, {area:.0} m²")))
            .collect());
    }
    let mut markers = model.document.level().markers();
    markers
        .find(|(_, marker, _)| *marker == Marker::Threat)
        .ok_or("Place a threat, from the Add panel, to see what it sees.")?;
    let rows = [
        (Shade::Cover(0.0), "Cover from every threat"),
        (Shade::Cover(0.5), "Cover from some"),
        (Shade::Cover(1.0), "Cover from none"),
        (Shade::Floor(0.0, 0.0), "Floor out of sight"),
        (Shade::Floor(1.0, 0.0), "In sight, near cover"),
        (
            Shade::Floor(1.0, FAR_FROM_COVER),
            "In sight, far from cover",
        ),
    ];
    Ok(rows.map(|(shade, name)| (shade, name.into())).into())
}

pub(super) fn show(ui: &Ui, model: &Model, viewport: egui::Rect) {
    let Some(floors) = model.settings.overlays.floors else {
        return;
    };
    let area = egui::Area::new("legend".into())
        .fade_in(false)
        .interactable(false)
        .constrain_to(viewport);
    area.fixed_pos(viewport.shrink(8.0).left_top())
        .show(ui.ctx(), |ui| {
            theme::bar().corner_radius(5).show(ui, |ui| {
                (ui.style_mut().wrap_mode, ui.spacing_mut().interact_size.y) =
                    (Some(egui::TextWrapMode::Extend), 14.0);
                for (shade, name) in rows(model, floors)
                    .map_err(|why| ui.label(why))
                    .unwrap_or_default()
                {
                    let [red, green, blue] = shade_color(shade).to_u8_array_no_alpha();
                    ui.horizontal(|ui| {
                        let (_, chip) = ui.allocate_space(egui::Vec2::splat(11.0));
                        ui.painter()
                            .rect_filled(chip, 2.0, Color32::from_rgb(red, green, blue));
                        ui.label(name);
                    });
                }
            });
        });
}
