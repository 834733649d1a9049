//! A game's own movement mode: keep jump held while falling to glide.

use parapet_runtime::glam::Vec3;
use parapet_runtime::movement::{Button, Buttons, CustomMode, Mode, Tick};
use parapet_runtime::profile::Profile;

/// In metres a second.
const FORWARD_SPEED: f32 = 8.0;
/// In metres a second.
const SINK_SPEED: f32 = 1.5;
/// How quickly the velocity comes round to those, in metres a second squared.
const LIFT: f32 = 20.0;

pub struct Glide;

impl CustomMode for Glide {
    fn name(&self) -> &'static str {
        "glide"
    }

    fn enter(&self, tick: &mut Tick) -> Option<[f32; 8]> {
        let is_falling = tick.state.mode == Mode::Fall && tick.state.velocity.y < -SINK_SPEED;
        // The press itself is left to the double jump.
        let is_holding = tick.held(Button::Jump) && !tick.pressed(Button::Jump);
        (is_falling && is_holding).then_some([0.0; 8])
    }

    fn update(&self, tick: &mut Tick, _: &mut [f32; 8]) -> bool {
        let forward = tick.input.look().with_y(0.0).normalize_or_zero();
        let steady = forward * FORWARD_SPEED - Vec3::Y * SINK_SPEED;
        tick.state.velocity = tick
            .state
            .velocity
            .move_towards(steady, LIFT * tick.seconds);
        tick.face(forward);
        let hit = tick.slide(tick.state.velocity * tick.seconds);
        hit.is_none() && tick.held(Button::Jump)
    }

    // The rest is optional. It gives the mode a colour in the editor, and lets routes use it.

    fn color(&self) -> [u8; 3] {
        [190, 150, 255]
    }

    fn route_buttons(&self) -> Buttons {
        Buttons::from_iter([Button::Jump])
    }

    fn route_range(&self, _: &Profile, drop: f32) -> f32 {
        drop * FORWARD_SPEED / SINK_SPEED
    }
}
