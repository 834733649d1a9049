//! The Network panel: play on a local server, over a line as bad as one likes.

use bevy::prelude::{InMut, ResMut};
use bevy_egui::egui::{self, Slider, Ui};

use crate::play::{MOST_BOTS, Network, PlayView};
use crate::shell::buttons::Buttons;

/// The room for a slider's name and number, in points.
const BESIDE_SLIDER: f32 = 150.0;
const SHORTEST_SLIDER: f32 = 40.0;

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    mut buttons: Buttons,
    play_view: PlayView,
    mut network: ResMut<Network>,
) {
    ui.checkbox(&mut network.enabled, "Play on a local server")
        .on_hover_text("It holds from the next play.");
    ui.spacing_mut().slider_width = (ui.available_width() - BESIDE_SLIDER).max(SHORTEST_SLIDER);
    ui.add_enabled_ui(network.enabled, |ui| {
        egui::Grid::new("line").show(ui, |ui| show_sliders(ui, &mut network));
    });
    let cut_line = buttons.actions.play.cut_line;
    let key = &buttons.state(cut_line).key;
    let label = format!("{} ({key})", buttons.name(cut_line));
    buttons.show(ui, cut_line, &label);

    ui.separator();
    if let Some(client) = play_view.client() {
        ui.strong(format!("Corrections: {}", client.corrections()));
        ui.weak(
            "The ghost is where the server last had the character. \
             T frees the mouse for these sliders.",
        );
    } else {
        ui.weak(
            "The server waits half a second for late input, \
             so only a very bad line needs corrections.",
        );
    }
}

fn show_sliders(ui: &mut Ui, network: &mut Network) {
    let bots = Slider::new(&mut network.bots, 0..=MOST_BOTS);
    show_row(
        ui,
        "Bots",
        "Scripted players, each a client of its own.",
        bots,
    );

    let line = &mut network.conditions;
    let latency = Slider::new(&mut line.latency, 0.0..=800.0).suffix(" ms");
    show_row(ui, "Latency", "Added to the round trip.", latency);
    let jitter = Slider::new(&mut line.jitter, 0.0..=200.0).suffix(" ms");
    show_row(ui, "Jitter", "How early or late a packet may be.", jitter);

    let mut percent = line.loss * 100.0;
    let loss = Slider::new(&mut percent, 0.0..=90.0).suffix(" %");
    show_row(ui, "Loss", "The packets that never arrive, each way.", loss);
    line.loss = percent / 100.0;
}

fn show_row(ui: &mut Ui, name: &str, tip: &str, slider: Slider) {
    ui.label(name).on_hover_text(tip);
    ui.add(slider.fixed_decimals(0));
    ui.end_row();
}
