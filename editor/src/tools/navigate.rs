//! Flying, orbiting, panning and zooming.

use std::ops::RangeInclusive;

use bevy::prelude::*;
use bevy_egui::egui::PointerButton;

use super::frame::PaneView;
use super::pointer::to_vec2;
use crate::document::Document;
use crate::viewport::{Orbit, Pane, Plan, ViewCamera};

/// Radians of turn for each point of mouse travel.
pub(crate) const TURN_RATE: f32 = 0.005;
/// Each point of scrolling zooms by this many e-foldings.
const ZOOM_RATE: f32 = 0.004;
/// In a second, the camera flies this share of the distance to its focus, so it suits any scale.
const FLYING_RATE: f32 = 0.6;
/// In metres a second.
const FLYING_SPEEDS: RangeInclusive<f32> = 4.0..=200.0;
/// Shift flies this many times as fast.
const BOOST: f32 = 3.0;
/// In seconds. The first frame after a sleep would otherwise fly a long way.
const LONGEST_FRAME: f32 = 0.2;

/// Each key with its direction. They go by their places, so that they lie together on any layout.
pub(crate) const FLYING_KEYS: [(KeyCode, Vec3); 6] = [
    (KeyCode::KeyW, Vec3::NEG_Z),
    (KeyCode::KeyA, Vec3::NEG_X),
    (KeyCode::KeyS, Vec3::Z),
    (KeyCode::KeyD, Vec3::X),
    (KeyCode::KeyQ, Vec3::NEG_Y),
    (KeyCode::KeyE, Vec3::Y),
];

#[derive(Resource, Default)]
pub(crate) struct Flight {
    /// Whether the keys are flying the camera, and so are no shortcuts.
    pub is_on: bool,
    /// Whether they have moved it since the right button went down, which is then no click.
    pub(super) has_flown: bool,
    /// Where the keys that are down would fly it, in its own space.
    direction: Vec3,
}

pub(super) fn read_flying_keys(keys: Res<ButtonInput<KeyCode>>, mut flight: ResMut<Flight>) {
    flight.direction = Vec3::ZERO;
    for (key, direction) in FLYING_KEYS {
        if keys.pressed(key) {
            flight.direction += direction;
        }
    }
}

/// Moves the camera, and returns whether a drag is doing that.
pub(super) fn navigate(
    InRef(view): InRef<PaneView>,
    document: Res<Document>,
    mut main_orbit: ResMut<Orbit>,
    mut plan: ResMut<Plan>,
    mut flight: ResMut<Flight>,
) -> bool {
    let viewport = &view.response;
    let camera = view.canvas.camera;
    let orbit = match view.pane {
        Pane::Main => &mut *main_orbit,
        Pane::Plan => plan.orbit_mut(),
    };
    let egui = &viewport.ctx;
    let modifiers = egui.input(|input| input.modifiers);
    let scroll = egui.input(|input| input.smooth_scroll_delta.y);
    let is_right_button_down = egui.input(|input| input.pointer.secondary_down());
    let drag = Vec2::new(viewport.drag_delta().x, viewport.drag_delta().y);

    flight.is_on = viewport.is_pointer_button_down_on() && is_right_button_down;
    if egui.input(|input| input.pointer.secondary_pressed()) {
        flight.has_flown = false;
    }
    flight.has_flown |= flight.is_on && flight.direction != Vec3::ZERO;
    let is_orbiting = viewport.dragged_by(PointerButton::Middle)
        || (modifiers.alt && viewport.dragged_by(PointerButton::Primary));
    let is_zooming = viewport.hovered() && scroll != 0.0 && !flight.is_on;

    // Orbits and zooms go about the surface that they begin on.
    let mouse = egui.pointer_latest_pos().map(to_vec2);
    let mouse = mouse.filter(|_| viewport.contains_pointer());
    let mut pivot = None;
    if is_zooming || (is_orbiting && viewport.drag_started()) {
        let hit = mouse.and_then(|pixel| camera.pick(document.world(), pixel));
        pivot = hit.map(|hit| hit.point);
    }
    if let Some(pivot) = pivot {
        orbit.focus_on_depth_of(pivot);
    }

    let pan = Vec3::new(-drag.x, drag.y, 0.0) * camera.scale_at(orbit.focus);
    // Only Alt turns a view from the top or a side, and nothing turns the plan.
    let may_turn = modifiers.alt && view.pane == Pane::Main;
    let pans_flat_view = orbit.side.is_some() && (flight.is_on || (is_orbiting && !may_turn));
    if pans_flat_view {
        orbit.pan(pan);
    } else if flight.is_on {
        let boost = if modifiers.shift { BOOST } else { 1.0 };
        let seconds = egui.input(|input| input.unstable_dt.min(LONGEST_FRAME));
        orbit.look(drag * TURN_RATE);
        fly(orbit, flight.direction * seconds * boost);
        // Scrolling moves the focus, and with it the speed.
        let eye = orbit.transform().translation;
        orbit.zoom((scroll * ZOOM_RATE).exp(), eye);
    } else if is_orbiting && modifiers.shift {
        orbit.pan(pan);
    } else if is_orbiting {
        orbit.orbit(drag * TURN_RATE);
    } else if is_zooming {
        let toward = pivot.unwrap_or_else(|| beside_focus(&camera, orbit.focus, mouse));
        orbit.zoom((-scroll * ZOOM_RATE).exp(), toward);
    }
    flight.is_on || is_orbiting
}

/// Flies for so many seconds along each of the camera's axes, except that up is the world's.
fn fly(orbit: &mut Orbit, seconds: Vec3) {
    let speed = (orbit.distance * FLYING_RATE).clamp(*FLYING_SPEEDS.start(), *FLYING_SPEEDS.end());
    let step = seconds * speed;
    orbit.pan(step.with_y(0.0));
    orbit.focus.y += step.y;
}

/// What to zoom toward over empty space: in a flat view, the mouse at the depth of the focus.
fn beside_focus(camera: &ViewCamera, focus: Vec3, mouse: Option<Vec2>) -> Vec3 {
    let Some(pixel) = mouse.filter(|_| camera.orthographic_height.is_some()) else {
        return focus;
    };
    let ray = camera.ray(pixel);
    ray.get_point((focus - ray.origin).dot(*ray.direction))
}
