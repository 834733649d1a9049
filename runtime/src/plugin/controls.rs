//! Keyboard, mouse and gamepad, through `bevy_enhanced_input`.
//!
//! Each action is an entity, so a game rebinds one by replacing its `Bindings`.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_enhanced_input::prelude::*;

use super::{Character, ParapetSystems};
use crate::camera::guided_yaw;
use crate::movement::Button;

/// The view looks up and down by at most this many degrees. Straight up, it would have no yaw.
const MAX_PITCH: f32 = 88.0;
/// An analog trigger holds its button from this share of its way.
const TRIGGER_THRESHOLD: f32 = 0.3;

/// Lets a player drive this entity's [`Character`]. It starts with the default mapping.
#[derive(Component, Reflect, Debug, Clone, PartialEq)]
#[reflect(Component, Default)]
#[require(Character)]
#[non_exhaustive]
pub struct PlayerControls {
    /// Whether devices are read. Switch it off while a menu is open.
    pub enabled: bool,
    /// Whether they are read while virtual time is paused too, as for stepping tick by tick.
    pub while_paused: bool,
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
            while_paused: false,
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
#[derive(InputAction, Component, Reflect, Debug, Clone, Copy, PartialEq, Eq)]
#[reflect(Component)]
#[action_output(bool)]
pub struct ButtonAction(pub Button);

/// A button's default key or mouse button, and its default gamepad button.
#[doc(hidden)]
pub fn default_bindings(button: Button) -> [Binding; 2] {
    button.default_bindings()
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
        let [key, pad] = button.default_bindings();
        commands.spawn((
            owner(),
            Action::<ButtonAction>::new(),
            ButtonAction(button),
            bindings![key, pad],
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

/// The actions of all players.
#[derive(SystemParam)]
struct ActionQueries<'w, 's> {
    moving: Query<'w, 's, &'static Action<MoveAction>>,
    looking: Query<'w, 's, &'static Action<LookAction>>,
    turning: Query<'w, 's, &'static Action<TurnAction>>,
    buttons: Query<
        'w,
        's,
        (
            &'static ButtonAction,
            &'static Action<ButtonAction>,
            Option<&'static Bindings>,
        ),
    >,
}

/// Finds keys that went down in this frame. An action sees only what is down at the end of one,
/// and a quick tap on a slow frame is already up again by then.
#[derive(SystemParam)]
struct Taps<'w, 's> {
    bindings: Query<'w, 's, &'static Binding>,
    keys: Option<Res<'w, ButtonInput<KeyCode>>>,
    mouse: Option<Res<'w, ButtonInput<MouseButton>>>,
}

impl Taps<'_, '_> {
    fn any_of(&self, bindings: &Bindings) -> bool {
        let mut bindings = self.bindings.iter_many(bindings);
        bindings.any(|binding| match (binding, &self.keys, &self.mouse) {
            (Binding::Keyboard { key, .. }, Some(keys), _) => keys.just_pressed(*key),
            (Binding::MouseButton { button, .. }, _, Some(mouse)) => mouse.just_pressed(*button),
            _ => false,
        })
    }
}

impl ActionQueries<'_, '_> {
    /// How many degrees a player turns the view right and up, in a frame of `seconds`.
    fn turn(
        &self,
        actions: &Actions<PlayerControls>,
        controls: &PlayerControls,
        seconds: f32,
    ) -> Vec2 {
        let mut turn = Vec2::ZERO;
        for mouse in self.looking.iter_many(actions) {
            turn += **mouse * Vec2::new(1.0, -1.0) * controls.mouse_sensitivity;
        }
        for stick in self.turning.iter_many(actions) {
            turn += **stick * controls.stick_sensitivity * seconds;
        }
        if controls.invert_look {
            turn.y = -turn.y;
        }
        turn
    }

    /// The key that ends a pause is often the one that jumps. One that has been held since before
    /// the pause goes on counting.
    fn ignore_new_presses(&self, actions: &Actions<PlayerControls>, character: &mut Character) {
        let presses = &mut character.presses;
        for (&ButtonAction(button), action, _) in self.buttons.iter_many(actions) {
            let is_new = **action && !presses.seen.has(button);
            presses.ignored.set(button, is_new);
        }
    }
}

fn read(
    real_time: Res<Time<Real>>,
    game_time: Res<Time<Virtual>>,
    mut players: Query<(&PlayerControls, &Actions<PlayerControls>, &mut Character)>,
    queries: ActionQueries,
    taps: Taps,
) {
    let is_paused = game_time.is_paused() || game_time.relative_speed() == 0.0;
    for (controls, actions, mut character) in &mut players {
        if is_paused && !controls.while_paused {
            queries.ignore_new_presses(actions, &mut character);
            continue;
        }
        let was_held = std::mem::take(&mut character.input.held);
        character.input.movement = Vec2::ZERO;
        character.input.steers_in_air = controls.enabled;
        if !controls.enabled {
            continue;
        }
        for movement in queries.moving.iter_many(actions) {
            character.input.movement += **movement;
        }

        let turn = queries.turn(actions, controls, real_time.delta_secs());
        let guided_seconds = if controls.guide_view {
            game_time.delta_secs()
        } else {
            0.0
        };
        let yaw = guided_yaw(
            character.input.yaw - turn.x,
            &character.state,
            &character.profile,
            guided_seconds,
        );
        character.input.yaw = yaw % 360.0;
        character.input.pitch = (character.input.pitch + turn.y).clamp(-MAX_PITCH, MAX_PITCH);

        for (&ButtonAction(button), action, bindings) in queries.buttons.iter_many(actions) {
            let is_ignored = **action && character.presses.ignored.has(button);
            character.presses.ignored.set(button, is_ignored);
            let is_down = **action && !is_ignored;
            character.input.held.set(button, is_down);
            let was_tapped = bindings.is_some_and(|bindings| taps.any_of(bindings));
            if was_tapped || (is_down && !was_held.has(button)) {
                character.press(button);
            }
        }
    }
}
