//! Flying, orbiting, panning and zooming.

use bevy::prelude::*;
use bevy_egui::egui::{self, PointerButton};

use super::Tools;
use crate::viewport::{Lens, Orbit};

/// Radians of turn for each point of mouse travel.
const TURN: f32 = 0.005;
/// Each point of scrolling zooms by this many e-foldings.
const ZOOM: f32 = 0.004;
/// The least and greatest flying speed, in metres a second. Between them it goes by the distance to the focus.
const SPEEDS: (f32, f32) = (4.0, 200.0);
const BOOST: f32 = 3.0;
/// By their places, so that they lie together on any layout.
pub(crate) const FLYING_KEYS: [(KeyCode, Vec3); 6] = [
    (KeyCode::KeyW, Vec3::NEG_Z),
    (KeyCode::KeyA, Vec3::NEG_X),
    (KeyCode::KeyS, Vec3::Z),
    (KeyCode::KeyD, Vec3::X),
    (KeyCode::KeyQ, Vec3::NEG_Y),
    (KeyCode::KeyE, Vec3::Y),
];

pub(super) fn read_flying_keys(keys: Res<ButtonInput<KeyCode>>, mut tools: ResMut<Tools>) {
    let held = FLYING_KEYS
        .into_iter()
        .filter(|(key, _)| keys.pressed(*key));
    tools.flying_way = held.map(|(_, way)| way).sum();
}

/// Returns whether a drag is moving the camera. `under` is the point under the mouse, and `way` is where the keys fly.
pub(super) fn update(
    response: &egui::Response,
    lens: &Lens,
    orbit: &mut Orbit,
    under: Option<Vec3>,
    flying: bool,
    way: Vec3,
) -> bool {
    let (modifiers, scroll, seconds) = response.ctx.input(|input| {
        (
            input.modifiers,
            input.smooth_scroll_delta.y,
            input.unstable_dt.min(0.2),
        )
    });
    let drag = Vec2::new(response.drag_delta().x, response.drag_delta().y);
    let orbiting = response.dragged_by(PointerButton::Middle)
        || (modifiers.alt && response.dragged_by(PointerButton::Primary));
    let scrolled = response.hovered() && scroll != 0.0;
    if let Some(point) =
        under.filter(|_| (orbiting && response.drag_started()) || (scrolled && !flying))
    {
        orbit.focus_on_depth_of(point);
    }
    let pan = Vec3::new(-drag.x, drag.y, 0.0) * lens.scale_at(orbit.focus);
    if orbit.side.is_some() && (flying || (orbiting && !modifiers.alt)) {
        orbit.shift(pan);
    } else if flying {
        orbit.look(drag * TURN);
        let step = (orbit.distance * 0.6).clamp(SPEEDS.0, SPEEDS.1)
            * seconds
            * if modifiers.shift { BOOST } else { 1.0 };
        orbit.shift(way.with_y(0.0) * step);
        orbit.focus.y += way.y * step;
        // Scrolling moves the focus, and with it the speed.
        orbit.zoom((scroll * ZOOM).exp(), orbit.transform().translation);
    } else if orbiting && modifiers.shift {
        orbit.shift(pan);
    } else if orbiting {
        orbit.orbit(drag * TURN);
    } else if scrolled {
        let beside_focus = || {
            let ray = lens.ray(<[f32; 2]>::from(response.hover_pos()?).into());
            lens.flat
                .map(|_| ray.get_point((orbit.focus - ray.origin).dot(*ray.direction)))
        };
        orbit.zoom(
            (-scroll * ZOOM).exp(),
            under.or_else(beside_focus).unwrap_or(orbit.focus),
        );
    }
    flying || orbiting
}
