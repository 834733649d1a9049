//! Speed through changes of slope.

use parapet_runtime::movement::Button::{Crouch, Sprint};

use crate::scene::{FORWARD, STILL, Scene, YAWS};

fn ramp(scene: Scene, from: [f32; 2], to: [f32; 2]) -> Scene {
    scene.with(
        [-3.0, from[1], -to[0]],
        [3.0, to[1], -from[0]],
        "shape = 'ramp'",
    )
}

#[test]
fn a_slide_gains_no_speed_where_it_meets_a_ramp() {
    for degrees in [10.0_f32, 25.0, 40.0, 44.0] {
        for yaw in YAWS {
            let rise = 10.0 * degrees.to_radians().tan();
            let scene = ramp(Scene::floor(), [10.0, 0.0], [20.0, rise]);
            let mut player = scene.turned(yaw).play([0.0; 3]);
            player
                .hold(0.9, FORWARD, &[Sprint])
                .until("slide", FORWARD, &[Sprint, Crouch]);
            player.hold(1.0, STILL, &[Crouch]);
            let sliding = player.during("slide");
            assert!(sliding.iter().any(|state| state.position.y > 0.2));
            for pair in sliding
                .windows(2)
                .filter(|pair| pair[1].position.y >= pair[0].position.y)
            {
                let gain = pair[1].velocity.length() - pair[0].velocity.length();
                assert!(gain < 1e-3, "{gain} m/s at {degrees}°");
            }
        }
    }
}

#[test]
fn a_quarter_pipe_takes_a_sprints_speed_little_by_little() {
    let point = |step: u32| {
        let (sine, cosine) = (step as f32 * 5.0).to_radians().sin_cos();
        [10.0 + 3.0 * sine, 3.0 * (1.0 - cosine)]
    };
    let pipe = (0..17).fold(Scene::floor(), |scene, step| {
        ramp(scene, point(step), point(step + 1))
    });
    for yaw in YAWS {
        let mut player = pipe.turned(yaw).play([0.0; 3]);
        player.hold(1.8, FORWARD, &[Sprint]);
        assert!(player.highest() > 1.5, "{}", player.highest());
        let rising = player
            .history
            .windows(2)
            .filter(|pair| pair[1].position.y > pair[0].position.y);
        for pair in rising {
            let loss = pair[0].velocity.length() - pair[1].velocity.length();
            assert!(loss < 2.0, "{loss} m/s in a tick at {}", pair[1].position);
        }
    }
}
