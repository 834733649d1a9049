//! What a level says to its player: the signs that they can see, and the hint that they stand in.

use bevy::prelude::Vec3;
use bevy_egui::egui::{Align2, Color32, vec2};
use parapet_runtime::level::{Level, Marker, Volume};

use super::context::Hud;

/// A sign is read from up to this many metres.
const SIGN_RANGE: f32 = 22.0;
/// A hint is this many points above the bottom of the picture, clear of the lines of keys.
const HINT_RISE: f32 = 62.0;
const HINT_COLOR: Color32 = Color32::from_rgb(255, 236, 180);

struct Sign<'a> {
    at: Vec3,
    /// From the camera, in metres.
    distance: f32,
    text: &'a str,
}

pub(super) fn draw(hud: &Hud, level: &Level) {
    let camera = &hud.canvas.camera;
    let mut signs = Vec::new();
    let mut hint = None;
    for (id, marker, transform) in level.markers() {
        let text = level.objects[&id].name.as_str();
        match marker {
            Marker::Sign => {
                let at = Vec3::from(transform.translation);
                let distance = camera.eye.translation.distance(at);
                if distance < SIGN_RANGE && camera.sees(hud.world, at) {
                    signs.push(Sign { at, distance, text });
                }
            }
            Marker::Hint { size } if is_standing_in(hud, Volume::new(transform, size)) => {
                hint = Some(text);
            }
            _ => {}
        }
    }
    draw_signs(hud, signs);
    if let Some(text) = hint {
        draw_hint(hud, text);
    }
}

fn is_standing_in(hud: &Hud, volume: Volume) -> bool {
    let path = [hud.state.position; 2];
    let crouched = false;
    volume.is_touched(path, &hud.profile().body, crouched)
}

/// Where two signs would overlap, only the nearer is drawn.
fn draw_signs(hud: &Hud, mut signs: Vec<Sign>) {
    signs.sort_by(|a, b| a.distance.total_cmp(&b.distance));
    let canvas = &hud.canvas;
    let mut taken = Vec::new();
    for sign in signs {
        if let Some(at) = canvas.project(sign.at) {
            let text = hud.keys.fill_in(sign.text);
            let anchor = Align2::CENTER_CENTER;
            canvas.plate_if_clear(&mut taken, at, anchor, &text, 13.0, Color32::WHITE);
        }
    }
}

fn draw_hint(hud: &Hud, text: &str) {
    let canvas = &hud.canvas;
    let at = canvas.painter.clip_rect().center_bottom() - vec2(0.0, HINT_RISE);
    let text = hud.keys.fill_in(text);
    canvas.plate(at, Align2::CENTER_BOTTOM, &text, 20.0, HINT_COLOR);
}
