//! What a level says to its player: the hint that they stand in, and the signs that they can see.

use bevy::prelude::Vec3;
use bevy_egui::egui::{Align2, Color32, vec2};
use parapet_runtime::level::{Level, Marker, Volume};
use parapet_runtime::movement::State;
use parapet_runtime::profile::Body;
use parapet_runtime::world::World;

use super::hud::Keys;
use crate::settings::Control;
use crate::viewport::Canvas;

/// A sign is read from up to this many metres.
const LEGIBLE: f32 = 22.0;

pub(super) fn draw(canvas: &Canvas, level: &Level, world: &World, state: &State, body: &Body, keys: Keys) {
    let (eye, mut signs, mut hint) = (canvas.lens.eye.translation, Vec::new(), None);
    for (id, marker, transform) in level.markers() {
        let (at, text) = (Vec3::from(transform.translation), &level.objects[&id].name);
        let is_in_sight = || {
            world.pick(eye, (at - eye).normalize_or(Vec3::Y)).is_none_or(|hit| hit.distance > eye.distance(at) - 0.3)
        };
        match marker {
            Marker::Sign if eye.distance(at) < LEGIBLE && is_in_sight() => signs.push((at, text)),
            Marker::Hint { size } if Volume::new(transform, size).is_touched([state.position; 2], body, false) => {
                hint = Some(text);
            }
            _ => {}
        }
    }
    signs.sort_by(|a, b| eye.distance(a.0).total_cmp(&eye.distance(b.0)));
    let mut taken = Vec::new();
    for (at, text) in signs.into_iter().filter_map(|(at, text)| Some((canvas.project(at)?, text))) {
        canvas.plate_apart(&mut taken, at, Align2::CENTER_CENTER, &with_keys(text, keys), 13.0, Color32::WHITE);
    }
    if let Some(text) = hint {
        let area = canvas.painter.clip_rect();
        let at = area.center_bottom() - vec2(0.0, 62.0);
        canvas.plate(at, Align2::CENTER_BOTTOM, &with_keys(text, keys), 20.0, Color32::from_rgb(255, 236, 180));
    }
}

/// Puts each control's key in place of its name in braces.
fn with_keys(text: &str, keys: Keys) -> String {
    let text = text.replace("{move}", &keys.walking());
    Control::all().fold(text, |text, control| text.replace(&format!("{{{}}}", control.name()), &keys.of(control)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::Preferences;

    #[test]
    fn a_hint_names_the_keys_of_the_device_in_use_and_leaves_other_braces_alone() {
        let said = |on_pad| with_keys("{move}, {jump} {x} {", Keys { preferences: &Preferences::default(), on_pad });
        assert_eq!([said(false), said(true)], ["[WASD], [Space] {x} {", "[Left stick], [A] {x} {"]);
    }
}
