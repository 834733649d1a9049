//! Gives the character and its camera the player's bindings and other preferences.

use bevy::prelude::*;
use bevy_enhanced_input::prelude::{Action, Axial, Binding, BindingOf, Bindings, Cardinal};
use parapet_runtime::plugin::{ButtonAction, FollowCamera, MoveAction, PlayerControls};

use crate::settings::{Control, Key, Preferences, Settings};

/// The preferences that were last applied, and to what.
pub(super) struct Applied {
    /// Each new character comes with new actions.
    move_action: Entity,
    preferences: Preferences,
}

pub(super) fn apply_preferences(
    mut commands: Commands,
    settings: Res<Settings>,
    mut controls: Single<&mut PlayerControls>,
    mut camera: Single<&mut FollowCamera>,
    move_action: Single<Entity, With<Action<MoveAction>>>,
    button_actions: Query<(Entity, &ButtonAction)>,
    mut applied: Local<Option<Applied>>,
) {
    let preferences = &settings.play;
    if let Some(applied) = &*applied
        && applied.move_action == *move_action
        && applied.preferences == *preferences
    {
        return;
    }
    *applied = Some(Applied {
        move_action: *move_action,
        preferences: preferences.clone(),
    });

    let usual = PlayerControls::default();
    controls.mouse_sensitivity = usual.mouse_sensitivity * preferences.mouse_sensitivity;
    controls.stick_sensitivity = usual.stick_sensitivity * preferences.stick_sensitivity;
    controls.invert_look = preferences.invert_look;
    controls.guide_view = !preferences.less_motion;

    camera.rig.first_person = preferences.first_person;
    camera.rig.first_person_in_cover = preferences.first_person_in_cover;
    camera.rig.field_of_view = preferences.field_of_view;
    camera.rig.less_motion = preferences.less_motion;

    bind_walking(&mut commands, *move_action, preferences);
    for (action, &ButtonAction(button)) in &button_actions {
        bind_button(&mut commands, action, Control::Button(button), preferences);
    }
}

/// Walking has its four keys, the left stick, and those arrow keys that have no other use.
fn bind_walking(commands: &mut Commands, action: Entity, preferences: &Preferences) {
    let keys = Cardinal {
        north: key_binding(Control::Forward, preferences),
        east: key_binding(Control::Right, preferences),
        south: key_binding(Control::Back, preferences),
        west: key_binding(Control::Left, preferences),
    };
    let arrows = Cardinal {
        north: binding_if_free(KeyCode::ArrowUp, preferences),
        east: binding_if_free(KeyCode::ArrowRight, preferences),
        south: binding_if_free(KeyCode::ArrowDown, preferences),
        west: binding_if_free(KeyCode::ArrowLeft, preferences),
    };
    commands
        .entity(action)
        .despawn_related::<Bindings>()
        .insert(Bindings::spawn((keys, arrows, Axial::left_stick())));
}

fn bind_button(
    commands: &mut Commands,
    action: Entity,
    control: Control,
    preferences: &Preferences,
) {
    commands.entity(action).despawn_related::<Bindings>();
    commands.spawn((BindingOf(action), key_binding(control, preferences)));
    if let Some(pad_button) = preferences.bound(control).pad {
        commands.spawn((BindingOf(action), Binding::from(pad_button)));
    }
}

fn key_binding(control: Control, preferences: &Preferences) -> Binding {
    match preferences.bound(control).key {
        Key::Keyboard(key) => Binding::from(key),
        Key::Mouse(button) => Binding::from(button),
    }
}

/// A key's binding, or an empty one if a control has that key.
fn binding_if_free(key: KeyCode, preferences: &Preferences) -> Binding {
    let binding = Binding::from(key);
    if Control::all().any(|control| key_binding(control, preferences) == binding) {
        Binding::None
    } else {
        binding
    }
}
