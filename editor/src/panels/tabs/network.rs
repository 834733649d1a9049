//! The Network panel: play on a local server, over a line as bad as one likes.

use bevy_egui::egui::{self, Slider, Ui};
use parapet_runtime::net::Client;

use crate::model::Model;
use crate::panels::buttons::button;
use crate::play::MOST_BOTS;

pub(in crate::panels) fn show(ui: &mut Ui, model: &mut Model, client: Option<&Client>) {
    let network = &mut *model.network;
    ui.checkbox(&mut network.enabled, "Play on a local server")
        .on_hover_text("It holds from the next play.");
    ui.spacing_mut().slider_width = (ui.available_width() - 150.0).max(40.0);
    ui.add_enabled_ui(network.enabled, |ui| {
        egui::Grid::new("line").show(ui, |ui| {
            let (line, mut bots) = (&mut network.conditions, network.bots);
            let mut loss = line.loss * 100.0;
            let rows = [
                (
                    "Bots",
                    "Scripted players, each a client of its own.",
                    Slider::new(&mut bots, 0..=MOST_BOTS),
                ),
                (
                    "Latency",
                    "Added to the round trip.",
                    Slider::new(&mut line.latency, 0.0..=800.0).suffix(" ms"),
                ),
                (
                    "Jitter",
                    "How early or late a packet may be.",
                    Slider::new(&mut line.jitter, 0.0..=200.0).suffix(" ms"),
                ),
                (
                    "Loss",
                    "The packets that never arrive, each way.",
                    Slider::new(&mut loss, 0.0..=90.0).suffix(" %"),
                ),
            ];
            for (name, about, slider) in rows {
                ui.label(name).on_hover_text(about);
                ui.add(slider.fixed_decimals(0));
                ui.end_row();
            }
            (line.loss, network.bots) = (loss / 100.0, bots);
        });
    });
    button(
        ui,
        model,
        "Cut the line for a second",
        "Cut the line for a second (O)",
    );
    ui.separator();
    match client {
        Some(client) => {
            ui.strong(format!("Corrections: {}", client.corrections()));
            ui.weak("The ghost is where the server last had the character. T frees the mouse for these sliders.");
        }
        None => {
            _ = ui.weak("The server waits half a second for late input, so only a very bad line needs corrections.")
        }
    }
}
