//! In a networked play: the other players' names and ropes, and the state of the connection.

use bevy_egui::egui::{Align2, Color32, Stroke, vec2};
use parapet_runtime::movement::Act;
use parapet_runtime::net::{Client, RemotePlayer, Status};

use super::context::Hud;

/// Another player's name shows within this many metres of the camera.
const NAME_RANGE: f32 = 25.0;

pub(super) fn draw_other_player(hud: &Hud, other: &RemotePlayer) {
    let canvas = &hud.canvas;
    let overhead = hud.overhead(other.posture.position);
    if let Act::Grapple { anchor, .. } = other.posture.act {
        canvas.line(
            hud.rope_hand(&other.posture),
            anchor,
            Stroke::new(1.5, Color32::WHITE),
        );
        return;
    }
    let is_near = canvas.camera.eye.translation.distance(overhead) < NAME_RANGE;
    if is_near && canvas.camera.sees(hud.world, overhead) {
        canvas.label(overhead, vec2(0.0, -12.0), &other.id.to_string());
    }
}

pub(super) fn draw_connection(hud: &Hud, client: &Client) {
    match client.status() {
        Status::Playing => {
            let round_trip = client.round_trip();
            let corrections = client.corrections();
            let text = format!("Round trip {round_trip:.0} ms    Corrections {corrections}");
            draw_banner(hud, &text, 13.0);
        }
        Status::Connecting => draw_banner(hud, "Connecting…", 18.0),
        _ => draw_banner(hud, "The server is silent. Trying for half a minute…", 18.0),
    }
}

fn draw_banner(hud: &Hud, text: &str, size: f32) {
    let at = hud.area().center_top();
    hud.canvas
        .plate(at, Align2::CENTER_TOP, text, size, Color32::WHITE);
}
