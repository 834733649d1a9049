//! Frame rates, and fixed rates of the game's own.

use super::*;

#[test]
fn many_characters_move_evenly_on_every_frame_whatever_the_rates() {
    for (rate, fixed_rate) in [
        (24.0, 60.0),
        (144.0, 60.0),
        (144.0, 64.0),
        (60.0, 25.0),
        (90.0, 200.0),
    ] {
        let mut app = app(rate);
        app.insert_resource(Time::<Fixed>::from_hz(fixed_rate));
        let crowd: Vec<Entity> = (0..50)
            .map(|index| walker(&mut app, Vec3::X * index as f32))
            .collect();
        let camera = app.world_mut().spawn(FollowCamera::new(crowd[0])).id();
        run(&mut app, rate as u32);
        for _ in 0..30 {
            let watched = [crowd[0], crowd[49], camera];
            let before = watched.map(|entity| place(&app, entity).z);
            app.update();
            for (entity, before) in watched.into_iter().zip(before) {
                let speed = (before - place(&app, entity).z) * rate as f32;
                near(speed, 5.0, 0.02);
            }
        }
    }
}

#[test]
fn a_rate_that_the_game_has_chosen_is_kept() {
    let chosen = Time::<Fixed>::from_hz(50.0);
    let mut app = App::new();
    app.insert_resource(chosen)
        .add_plugins((MinimalPlugins, ParapetPlugin));
    assert_eq!(
        app.world().resource::<Time<Fixed>>().timestep(),
        chosen.timestep()
    );
}

#[derive(Resource)]
struct Run(Course);

fn follow_course(mut run: ResMut<Run>, simulation: Res<Simulation>, runner: Single<&Character>) {
    run.0.follow(
        &runner.state,
        &[],
        false,
        &runner.profile,
        simulation.world(),
    );
}

#[test]
fn a_run_takes_as_long_at_any_fixed_rate() {
    let level = Scene::floor()
        .marked([-5.0, 0.0, -21.0], [5.0, 3.0, -20.0], "finish", "")
        .level();
    let times = [60.0, 64.0, 30.0].map(|fixed_rate| {
        let mut app = app(60.0);
        let start = parapet_runtime::level::Start {
            position: Vec3::ZERO,
            yaw: 0.0,
        };
        app.insert_resource(Time::<Fixed>::from_hz(fixed_rate))
            .insert_resource(Run(Course::new(&level, start)))
            .add_systems(FixedUpdate, follow_course.after(ParapetSystems::Step));
        walker(&mut app, Vec3::ZERO);
        run(&mut app, 300);
        app.world().resource::<Run>().0.seconds()
    });
    for seconds in times {
        near(seconds, 4.0, 0.04);
    }
}
