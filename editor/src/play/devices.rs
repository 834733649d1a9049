//! Listens to the keyboard, the mouse and gamepads for what the character doesn't hear: a respawn,
//! a change of view, and a new binding.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::state::Play;
use crate::settings::{Control, ControlBinding, Key, Preferences, Settings};

/// A stick counts as used beyond this share of its travel, which drift doesn't reach.
const STICK_THRESHOLD: f32 = 0.5;

/// Each control has a binding on each of these.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Device {
    KeyboardAndMouse,
    Gamepad,
}

/// The binding that the next press is to replace.
#[derive(Debug, Clone, Copy)]
pub(crate) struct BindingRequest {
    pub control: Control,
    pub device: Device,
}

/// The state of the "press a key" prompt.
#[derive(Resource, Default)]
pub(crate) struct Rebinding {
    /// It is `Some` while the prompt is up.
    pub asked: Option<BindingRequest>,
    /// Whether the press has come. The prompt stays up until the release, which would otherwise
    /// click whatever is behind it.
    answered: bool,
}

#[derive(SystemParam)]
pub(crate) struct Devices<'w, 's> {
    keys: Res<'w, ButtonInput<KeyCode>>,
    mouse: Res<'w, ButtonInput<MouseButton>>,
    pads: Query<'w, 's, &'static Gamepad>,
}

impl Devices<'_, '_> {
    /// Whether a binding's key or gamepad button went down on this frame.
    pub fn has_pressed(&self, bound: ControlBinding) -> bool {
        self.keys_pressed().any(|key| key == bound.key)
            || self.pads_pressed().any(|button| Some(button) == bound.pad)
    }

    /// The keys and mouse buttons that went down on this frame.
    fn keys_pressed(&self) -> impl Iterator<Item = Key> {
        let keys = self.keys.get_just_pressed().copied().map(Key::Keyboard);
        let clicks = self.mouse.get_just_pressed().copied().map(Key::Mouse);
        keys.chain(clicks)
    }

    /// The gamepad buttons that went down on this frame.
    fn pads_pressed(&self) -> impl Iterator<Item = GamepadButton> {
        self.pads
            .iter()
            .flat_map(|pad| pad.get_just_pressed().copied())
    }

    fn is_any_down(&self) -> bool {
        let mut pad_buttons = self.pads.iter().flat_map(|pad| pad.get_pressed());
        self.keys.get_pressed().next().is_some()
            || self.mouse.get_pressed().next().is_some()
            || pad_buttons.next().is_some()
    }

    fn is_pad_in_use(&self) -> bool {
        let mut sticks = self.pads.iter().map(Gamepad::left_stick);
        self.pads_pressed().next().is_some() || sticks.any(|stick| stick.length() > STICK_THRESHOLD)
    }
}

pub(super) fn listen(
    devices: Devices,
    mut play: ResMut<Play>,
    mut rebinding: ResMut<Rebinding>,
    mut settings: ResMut<Settings>,
) {
    if devices.keys_pressed().next().is_some() {
        play.on_pad = false;
    } else if devices.is_pad_in_use() {
        play.on_pad = true;
    }

    if let Some(request) = rebinding.asked {
        if !rebinding.answered {
            rebinding.answered = answer(request, &devices, &mut settings.play);
        } else if !devices.is_any_down() {
            *rebinding = Rebinding::default();
        }
    } else if play.has_mouse() {
        if devices.has_pressed(settings.play.bound(Control::Respawn)) {
            play.respawn = true;
        }
        if devices.has_pressed(settings.play.bound(Control::View)) {
            settings.play.switch_view(play.is_in_cover);
        }
    }
}

/// Binds whatever has just been pressed. Returns whether the request is answered or cancelled.
fn answer(request: BindingRequest, devices: &Devices, preferences: &mut Preferences) -> bool {
    let key = devices.keys_pressed().next();
    let pad = devices.pads_pressed().next();
    // These two open the menu, so they can't be bound, and cancel instead.
    if key == Some(Key::Keyboard(KeyCode::Escape)) || pad == Some(GamepadButton::Start) {
        return true;
    }
    let old = preferences.bound(request.control);
    let new = match request.device {
        Device::KeyboardAndMouse => key.map(|key| ControlBinding { key, ..old }),
        Device::Gamepad => pad.is_some().then_some(ControlBinding { pad, ..old }),
    };
    let Some(new) = new else {
        return false;
    };
    preferences.bind(request.control, new);
    true
}
