//! Keys and gamepads.

use bevy::input::mouse::MouseMotion;

use super::*;

#[test]
fn keys_drive_a_player_and_no_tap_is_lost_at_any_frame_rate() {
    for rate in [10.0, 500.0] {
        let mut app = app(rate);
        let player = app.world_mut().spawn(PlayerControls::default()).id();
        run(&mut app, 3);
        key(&mut app, KeyCode::KeyD, ButtonState::Pressed);
        for _ in 0..2 {
            key(&mut app, KeyCode::Space, ButtonState::Pressed);
            key(&mut app, KeyCode::Space, ButtonState::Released);
            app.update();
        }
        run(&mut app, (rate / 2.0) as u32);
        let events = app.world().resource::<Heard>().0.iter();
        let jumps = events
            .filter(|event| matches!(event, Event::Jumped | Event::DoubleJumped))
            .count();
        assert_eq!(
            jumps,
            if rate < 60.0 { 2 } else { 1 },
            "taps within one tick are one press"
        );
        assert!(place(&app, player).x > 1.0);
    }
}

#[test]
fn a_trigger_that_rests_a_little_above_zero_holds_nothing() {
    for (pull, is_held) in [(0.1, false), (0.8, true)] {
        let mut app = app(60.0);
        let player = walker(&mut app, Vec3::ZERO);
        app.world_mut()
            .entity_mut(player)
            .insert(PlayerControls::default());
        let mut gamepad = Gamepad::default();
        let pad = app.world_mut().spawn(Gamepad::default()).id();
        run(&mut app, 3);
        gamepad.analog_mut().set(GamepadButton::RightTrigger2, pull);
        app.world_mut().entity_mut(pad).insert(gamepad);
        run(&mut app, 3);
        let input = character(&mut app, player).input;
        assert_eq!(input.held.has(Button::Grapple), is_held, "{pull}");
    }
}

#[test]
fn a_gamepad_drives_a_player() {
    let mut app = app(60.0);
    let player = app.world_mut().spawn(PlayerControls::default()).id();
    run(&mut app, 3);
    let mut gamepad = Gamepad::default();
    gamepad.analog_mut().set(GamepadAxis::LeftStickY, 1.0);
    gamepad.analog_mut().set(GamepadAxis::RightStickX, 1.0);
    gamepad.analog_mut().set(GamepadButton::East, 1.0);
    app.world_mut().spawn(gamepad);
    run(&mut app, 15);
    let character = character(&mut app, player);
    near(character.input.yaw, -50.0, 4.0);
    assert!(character.state.crouched && character.state.velocity.length() > 2.0);
}

#[test]
fn a_pause_turns_nothing_and_the_key_that_ends_it_does_not_jump() {
    let mut app = app(60.0);
    let player = app.world_mut().spawn(PlayerControls::default()).id();
    run(&mut app, 3);
    key(&mut app, KeyCode::ShiftLeft, ButtonState::Pressed);
    run(&mut app, 3);
    pause(&mut app);
    let delta = Vec2::splat(200.0);
    app.world_mut().write_message(MouseMotion { delta });
    key(&mut app, KeyCode::Space, ButtonState::Pressed);
    run(&mut app, 3);

    app.world_mut().resource_mut::<Time<Virtual>>().unpause();
    run(&mut app, 10);
    let input = character(&mut app, player).input;
    assert_eq!((input.yaw, input.pitch), (0.0, 0.0));
    assert!(input.held.has(Button::Sprint));
    let has_jumped = |app: &App| app.world().resource::<Heard>().0.contains(&Event::Jumped);
    assert!(!has_jumped(&app));

    for state in [ButtonState::Released, ButtonState::Pressed] {
        key(&mut app, KeyCode::Space, state);
        run(&mut app, 2);
    }
    assert!(has_jumped(&app));
}
