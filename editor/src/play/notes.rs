//! What a level says to its player: the hint that they stand in, and the signs that they can see.

use bevy::prelude::Vec3;
use bevy_egui::egui::{Align2, Color32, vec2};
use parapet_runtime::level::{Level, Marker, Volume};
use parapet_runtime::movement::State;
use parapet_runtime::profile::Body;
use parapet_runtime::world::World;

use super::keys::{Keys, with_keys};
use crate::viewport::Canvas;

/// A sign is read from up to this many metres.
const LEGIBLE: f32 = 22.0;

pub(super) fn draw(
    canvas: &Canvas,
    level: &Level,
    world: &World,
    state: &State,
    body: &Body,
    keys: Keys,
) {
    let (eye, mut signs, mut hint) = (canvas.lens.eye.translation, Vec::new(), None);
    for (id, marker, transform) in level.markers() {
        let (at, text) = (Vec3::from(transform.translation), &level.objects[&id].name);
        match marker {
            Marker::Sign if eye.distance(at) < LEGIBLE && canvas.lens.sees(world, at) => {
                signs.push((at, text))
            }
            Marker::Hint { size }
                if Volume::new(transform, size).is_touched([state.position; 2], body, false) =>
            {
                hint = Some(text);
            }
            _ => {}
        }
    }
    signs.sort_by(|a, b| eye.distance(a.0).total_cmp(&eye.distance(b.0)));
    let mut taken = Vec::new();
    for (at, text) in signs
        .into_iter()
        .filter_map(|(at, text)| Some((canvas.project(at)?, text)))
    {
        canvas.plate_apart(
            &mut taken,
            at,
            Align2::CENTER_CENTER,
            &with_keys(text, keys),
            13.0,
            Color32::WHITE,
        );
    }
    if let Some(text) = hint {
        let area = canvas.painter.clip_rect();
        let at = area.center_bottom() - vec2(0.0, 62.0);
        canvas.plate(
            at,
            Align2::CENTER_BOTTOM,
            &with_keys(text, keys),
            20.0,
            Color32::from_rgb(255, 236, 180),
        );
    }
}
