//! Gives the character and its camera the player's preferences, and listens for a new binding.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_enhanced_input::prelude::{Action, Axial, Binding, BindingOf, Bindings, Cardinal};
use parapet_runtime::plugin::{ButtonAction, FollowCamera, MoveAction, PlayerControls};

use super::Play;
use crate::settings::{Bound, Control, Key, Preferences, Settings};

/// A stick counts as used beyond this share of its way.
const NUDGE: f32 = 0.5;

/// The control that the next press is for.
#[derive(Resource, Default)]
pub(crate) struct Rebinding {
    /// With whether it is to be a gamepad's.
    pub asked: Option<(Control, bool)>,
    /// Whether the press has come. The question stays up until its release, which would otherwise be a click.
    answered: bool,
}

#[derive(SystemParam)]
pub(crate) struct Devices<'w, 's> {
    keys: Res<'w, ButtonInput<KeyCode>>,
    mouse: Res<'w, ButtonInput<MouseButton>>,
    pads: Query<'w, 's, &'static Gamepad>,
}

impl Devices<'_, '_> {
    fn keys_pressed(&self) -> impl Iterator<Item = Key> {
        let keys = self.keys.get_just_pressed().map(|key| Key::Keyboard(*key));
        keys.chain(
            self.mouse
                .get_just_pressed()
                .map(|button| Key::Mouse(*button)),
        )
    }

    fn pads_pressed(&self) -> impl Iterator<Item = GamepadButton> {
        self.pads
            .iter()
            .flat_map(|pad| pad.get_just_pressed().copied())
    }

    pub fn has_pressed(&self, bound: Bound) -> bool {
        self.keys_pressed().any(|key| key == bound.key)
            || self.pads_pressed().any(|pad| Some(pad) == bound.pad)
    }

    fn is_any_down(&self) -> bool {
        self.keys.get_pressed().len() + self.mouse.get_pressed().len() > 0
            || self
                .pads
                .iter()
                .any(|pad| pad.get_pressed().next().is_some())
    }
}

pub(super) fn listen(
    devices: Devices,
    (mut play, mut rebinding, mut settings): (ResMut<Play>, ResMut<Rebinding>, ResMut<Settings>),
) {
    let (key, pad) = (devices.keys_pressed().next(), devices.pads_pressed().next());
    let is_steering = devices
        .pads
        .iter()
        .any(|pad| pad.left_stick().length() > NUDGE);
    play.on_pad = key.is_none() && (play.on_pad || pad.is_some() || is_steering);
    match rebinding.asked {
        Some(_) if rebinding.answered && !devices.is_any_down() => {
            *rebinding = Rebinding::default()
        }
        Some(_) if rebinding.answered => {}
        // These two open the menu, and so can only cancel.
        Some(_)
            if key == Some(Key::Keyboard(KeyCode::Escape)) || pad == Some(GamepadButton::Start) =>
        {
            rebinding.answered = true;
        }
        Some((control, is_for_pad)) => {
            let old = settings.play.bound(control);
            let new = if is_for_pad {
                pad.map(|_| Bound { pad, ..old })
            } else {
                key.map(|key| Bound { key, ..old })
            };
            new.into_iter()
                .for_each(|new| settings.play.bind(control, new));
            rebinding.answered = new.is_some();
        }
        None if play.has_mouse() => {
            let [respawn, view] = [Control::Respawn, Control::View]
                .map(|it| devices.has_pressed(settings.play.bound(it)));
            play.respawn |= respawn;
            settings.play.first_person ^= view;
        }
        None => {}
    }
}

pub(super) fn apply(
    mut commands: Commands,
    settings: Res<Settings>,
    (mut controls, mut camera): (Single<&mut PlayerControls>, Single<&mut FollowCamera>),
    walking: Single<Entity, With<Action<MoveAction>>>,
    buttons: Query<(Entity, &ButtonAction)>,
    mut applied: Local<Option<(Entity, Preferences)>>,
) {
    let chosen = &settings.play;
    if applied
        .as_ref()
        .is_some_and(|(action, old)| *action == *walking && old == chosen)
    {
        return;
    }
    *applied = Some((*walking, chosen.clone()));
    let (usual, rig) = (PlayerControls::default(), &mut camera.rig);
    controls.mouse_sensitivity = usual.mouse_sensitivity * chosen.mouse_sensitivity;
    controls.stick_sensitivity = usual.stick_sensitivity * chosen.stick_sensitivity;
    (controls.invert_look, controls.guide_view) = (chosen.invert_look, !chosen.less_motion);
    (rig.first_person, rig.field_of_view, rig.less_motion) = (
        chosen.first_person,
        chosen.field_of_view,
        chosen.less_motion,
    );
    let binding = |control: Control| match chosen.bound(control).key {
        Key::Keyboard(key) => Binding::from(key),
        Key::Mouse(button) => Binding::from(button),
    };
    let [north, west, south, east] = Control::WALKING.map(binding);
    // The arrows walk too, unless something is bound to them.
    let [up, left, down, right] = [
        KeyCode::ArrowUp,
        KeyCode::ArrowLeft,
        KeyCode::ArrowDown,
        KeyCode::ArrowRight,
    ]
    .map(|arrow| {
        Some(Binding::from(arrow))
            .filter(|it| Control::all().all(|control| binding(control) != *it))
    })
    .map(|arrow| arrow.unwrap_or(Binding::None));
    let keys = (
        Cardinal {
            north,
            east,
            south,
            west,
        },
        Cardinal {
            north: up,
            east: right,
            south: down,
            west: left,
        },
    );
    commands
        .entity(*walking)
        .despawn_related::<Bindings>()
        .insert(Bindings::spawn((keys, Axial::left_stick())));
    for (action, &ButtonAction(button)) in &buttons {
        commands.entity(action).despawn_related::<Bindings>();
        let (key, pad) = (
            binding(Control::Button(button)),
            chosen.bound(Control::Button(button)).pad,
        );
        [key]
            .into_iter()
            .chain(pad.map(Binding::from))
            .for_each(|it| _ = commands.spawn((BindingOf(action), it)));
    }
}
