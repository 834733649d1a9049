//! Keyboard, mouse and gamepad, through `bevy_enhanced_input`.
//!
//! Each action is an entity, so a game rebinds one by replacing its `Bindings`.

use bevy::prelude::*;
use bevy_enhanced_input::prelude::*;

use super::{Character, ParapetSystems};
use crate::camera::guided_yaw;
use crate::movement::Button;

/// The view stops this many degrees short of straight up and down.
const POLE: f32 = 2.0;
/// An analog trigger holds its button from this share of its way.
const TRIGGER_THRESHOLD: f32 = 0.3;

/// Lets a player drive this entity's [`Character`]. It starts with the default mapping.
#[derive(Component, Debug, Clone, PartialEq)]
#[require(Character)]
#[non_exhaustive]
pub struct PlayerControls {
    /// Whether devices are read. Switch it off while a menu is open.
    pub enabled: bool,
    /// Degrees of turn for each count of mouse motion.
    pub mouse_sensitivity: f32,
    /// Degrees a second of turn with a stick pushed all the way.
    pub stick_sensitivity: f32,
    /// Whether pushing forward looks down.
    pub invert_look: bool,
    /// Whether a wall-run draws the view along the wall.
    pub guide_view: bool,
}

impl Default for PlayerControls {
    fn default() -> Self {
        Self {
            enabled: true,
            mouse_sensitivity: 0.12,
            stick_sensitivity: 200.0,
            invert_look: false,
            guide_view: true,
        }
    }
}

/// The action of walking: right and forward.
#[derive(InputAction)]
#[action_output(Vec2)]
pub struct MoveAction;

/// The action of looking by a mouse: counts right and down, in this frame.
#[derive(InputAction)]
#[action_output(Vec2)]
pub struct LookAction;

/// The action of looking by a stick: right and up, at a steady rate.
#[derive(InputAction)]
#[action_output(Vec2)]
pub struct TurnAction;

/// The action of holding a button. Its entity's value of this component says which.
#[derive(InputAction, Component, Debug, Clone, Copy, PartialEq, Eq)]
#[action_output(bool)]
pub struct ButtonAction(pub Button);

/// A button's default key or mouse button, and its default gamepad button.
#[doc(hidden)]
pub fn default_bindings(button: Button) -> [Binding; 2] {
    let (desk, pad) = match button {
        Button::Jump => (KeyCode::Space.into(), GamepadButton::South),
        Button::Sprint => (KeyCode::ShiftLeft.into(), GamepadButton::LeftThumb),
        Button::Crouch => (KeyCode::KeyC.into(), GamepadButton::East),
        Button::Dash => (KeyCode::KeyQ.into(), GamepadButton::RightTrigger),
        Button::Cover => (KeyCode::KeyE.into(), GamepadButton::West),
        Button::Corner => (KeyCode::KeyF.into(), GamepadButton::North),
        Button::Peek => (MouseButton::Right.into(), GamepadButton::LeftTrigger2),
        Button::Grapple => (MouseButton::Left.into(), GamepadButton::RightTrigger2),
        Button::Reel => (KeyCode::KeyR.into(), GamepadButton::LeftTrigger),
        Button::Bounce => (KeyCode::KeyB.into(), GamepadButton::DPadDown),
        Button::WallRun => (KeyCode::KeyX.into(), GamepadButton::RightThumb),
    };
    [desk, pad.into()]
}

pub(super) fn plugin(app: &mut App) {
    if !app.is_plugin_added::<EnhancedInputPlugin>() {
        app.add_plugins(EnhancedInputPlugin);
    }
    app.add_input_context::<PlayerControls>()
        .add_observer(bind)
        .add_systems(
            PreUpdate,
            (
                add_thresholds.before(EnhancedInputSystems::Update),
                read.in_set(ParapetSystems::ReadInput)
                    .after(EnhancedInputSystems::Apply),
            ),
        );
}

fn bind(added: On<Add, PlayerControls>, mut commands: Commands) {
    let owner = || ActionOf::<PlayerControls>::new(added.entity);
    let walking = Bindings::spawn((
        Cardinal::wasd_keys(),
        Cardinal::arrows(),
        Axial::left_stick(),
    ));
    commands.spawn((
        owner(),
        Action::<MoveAction>::new(),
        DeadZone::default(),
        walking,
    ));
    commands.spawn((
        owner(),
        Action::<LookAction>::new(),
        bindings![Binding::mouse_motion()],
    ));
    commands.spawn((
        owner(),
        Action::<TurnAction>::new(),
        DeadZone::default(),
        Bindings::spawn(Axial::right_stick()),
    ));
    for button in Button::all() {
        let [desk, pad] = default_bindings(button);
        commands.spawn((
            owner(),
            Action::<ButtonAction>::new(),
            ButtonAction(button),
            bindings![desk, pad],
        ));
    }
}

/// Any pull at all would hold a button, and a worn trigger never comes back to zero.
fn add_thresholds(
    mut commands: Commands,
    bindings: Query<(Entity, &Binding, &BindingOf), Changed<Binding>>,
    buttons: Query<(), With<ButtonAction>>,
) {
    for (entity, binding, action) in &bindings {
        let is_analog = matches!(binding, Binding::GamepadButton(_) | Binding::GamepadAxis(_));
        if is_analog && buttons.contains(**action) {
            commands.entity(entity).try_insert_if_new(DeadZone {
                lower_threshold: TRIGGER_THRESHOLD,
                ..default()
            });
        }
    }
}

fn read(
    time: Res<Time<Real>>,
    game_time: Res<Time<Virtual>>,
    mut players: Query<(&PlayerControls, &Actions<PlayerControls>, &mut Character)>,
    axes: Query<
        AnyOf<(
            &Action<MoveAction>,
            &Action<LookAction>,
            &Action<TurnAction>,
        )>,
    >,
    buttons: Query<(&ButtonAction, &Action<ButtonAction>, Option<&Bindings>)>,
    bindings: Query<&Binding>,
    keys: Option<Res<ButtonInput<KeyCode>>>,
    mouse: Option<Res<ButtonInput<MouseButton>>>,
) {
    // Actions see only what is down at the end of a frame, and a quick tap on a slow frame is already up again.
    let tapped = |binding: &Binding| match *binding {
        Binding::Keyboard { key, .. } => keys.as_ref().is_some_and(|keys| keys.just_pressed(key)),
        Binding::MouseButton { button, .. } => mouse
            .as_ref()
            .is_some_and(|mouse| mouse.just_pressed(button)),
        _ => false,
    };
    for (controls, actions, mut character) in &mut players {
        let was_held = std::mem::take(&mut character.input.held);
        character.input.movement = Vec2::ZERO;
        if !controls.enabled {
            continue;
        }
        let mut turn = Vec2::ZERO;
        for (walking, looking, turning) in axes.iter_many(actions) {
            character.input.movement += walking.map_or(Vec2::ZERO, |action| **action);
            turn += looking.map_or(Vec2::ZERO, |action| {
                **action * Vec2::new(1.0, -1.0) * controls.mouse_sensitivity
            });
            turn += turning.map_or(Vec2::ZERO, |action| {
                **action * controls.stick_sensitivity * time.delta_secs()
            });
        }
        turn.y *= if controls.invert_look { -1.0 } else { 1.0 };
        let guided_for = if controls.guide_view {
            game_time.delta_secs()
        } else {
            0.0
        };
        let yaw = guided_yaw(
            character.input.yaw - turn.x,
            &character.state,
            &character.profile,
            guided_for,
        );
        character.input.yaw = yaw % 360.0;
        character.input.pitch = (character.input.pitch + turn.y).clamp(POLE - 90.0, 90.0 - POLE);
        for (&ButtonAction(button), down, bound) in buttons.iter_many(actions) {
            character.input.held.set(button, **down);
            if (**down && !was_held.has(button))
                || bound.is_some_and(|bound| bindings.iter_many(bound).any(tapped))
            {
                character.press(button);
            }
        }
    }
}
