//! The sight and timing views, the checks between teams, and routes that keep out of sight.

use glam::Vec3;
use parapet_runtime::level::Level;
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;
use parapet_survey::routes::{Purpose, Routes};
use parapet_survey::{ProgressMonitor, Seen, Shade};

use crate::problems::problems;
use crate::tactics::{EAST, EYE, Rays, SCREEN, WATCHER, WEST};
use crate::{bake, field};

const STARTS: &str = "{ kind = 'start', team = 'red', at = [0, 0, 18] },
    { kind = 'start', team = 'blue', at = [0, 0, -18] }";
const WALL: &str = "{ size = [12, 9, 0.6], tags = ['NoClimb'] }";

#[test]
fn the_sight_view_shows_where_rays_see_a_standing_and_a_crouched_body() {
    let blocks =
        format!("{WALL}, {{ size = [8, 1.15, 0.6], at = [15, 0, 15], tags = ['NoClimb'] }}");
    let field = bake(&field(&blocks, STARTS));
    let rays = Rays::new(field.rules().world);
    let feet = Vec3::new(12.0, 0.0, 25.0);
    for (crouched, height) in [(false, EYE), (true, 0.86)] {
        let view = field.sight_from(feet, crouched);
        let eye = feet + Vec3::Y * height;
        assert!(view.eye.distance(eye) < 1e-3);
        let truth = |at: Vec3| match [1.0, 1.8].map(|height| rays.sees_body(eye, at, height)) {
            [true, _] => Shade::Seen(Seen::Always),
            [_, true] => Shade::Seen(Seen::Standing),
            _ => Shade::Seen(Seen::Never),
        };
        // A corner is shaded as the nearest place where the body fits.
        let vertices = &view.overlay.vertices;
        let wrong = vertices.iter().filter(|(at, shade)| truth(*at) != *shade);
        assert!(wrong.count() * 40 < vertices.len());
        assert!(
            vertices
                .iter()
                .any(|it| it.1 == Shade::Seen(Seen::Standing))
        );
        assert!(
            !vertices
                .iter()
                .any(|it| it.0.distance(Vec3::new(-2.0, 0.0, -5.0)) < 2.0)
        );
        let farthest = view.farthest.unwrap();
        assert!(rays.is_clear(eye, farthest) && farthest.distance(eye) > 65.0);
    }
}

#[test]
fn times_are_those_of_a_sprint_round_the_walls_and_the_teams_meet_midway() {
    let field = bake(&field(WALL, STARTS));
    let timing = field.timing(field.teams());
    let [red, blue] = timing.seconds_to(Vec3::new(3.0, 0.0, 9.0))[..] else {
        panic!("there are two teams");
    };
    assert!((red.unwrap() * 9.0 - 90f32.sqrt()).abs() < 0.4, "{red:?}");
    let round = Vec3::new(6.35, 0.0, 18.0).length() + Vec3::new(3.35, 0.0, 9.0).length();
    assert!((blue.unwrap() * 9.0 - round).abs() < 0.8, "{blue:?}");

    let [red, blue] = [[255, 0, 0], [0, 0, 255]];
    let vertices = timing.overlay(&[red, blue]).vertices;
    let with = |shade: Shade| {
        vertices
            .iter()
            .filter(move |it| it.1 == shade)
            .map(|it| it.0)
    };
    assert!(with(Shade::Meeting).count() > 100 && with(Shade::Meeting).all(|at| at.z.abs() < 0.8));
    assert!(with(Shade::Territory(red)).all(|at| at.z > -0.4));
    let metres = timing.interval() * 9.0;
    let turns = with(Shade::Contour(blue)).map(|at| at.distance(Vec3::Z * -18.0) / metres);
    let errors = Vec::from_iter(turns.map(|it| (it - it.round()).abs()));
    assert!(errors.len() > 100 && errors.iter().all(|it| *it < 0.12));
}

fn checks(level: &Level) -> Vec<(&'static str, String)> {
    let found = problems(level).into_iter();
    found.map(|it| (it.check.name, it.reason)).collect()
}

#[test]
fn starts_of_two_teams_that_see_each_other_are_a_problem() {
    let found = checks(&field("", STARTS));
    assert_eq!(found.len(), 1);
    assert_eq!(found[0].0, "spawn-sees-spawn");
    assert!(found[0].1.contains("\"red\", 36 m away"), "{found:?}");
    assert_eq!(checks(&field(WALL, STARTS)), []);
    assert_eq!(checks(&field("", &STARTS.replace("blue", "red"))), []);
}

#[test]
fn an_objective_that_one_team_is_a_fifth_sooner_at_is_a_problem() {
    let at = |z: f32| {
        let objective = format!("{STARTS}, {{ kind = 'objective', at = [12, 0, {z}] }}");
        checks(&field(WALL, &objective))
    };
    // The ratios of the distances are 0.86 and 0.74.
    assert_eq!(at(2.0), []);
    let found = at(4.0);
    assert_eq!(found[0].0, "uneven-timing");
    assert!(
        found[0]
            .1
            .contains("s from the team \"red\", but 2.8 s from \"blue\""),
        "{found:?}"
    );
}

#[test]
fn a_route_that_avoids_a_threat_is_seen_for_much_less_of_its_way() {
    let profile = Profile::default();
    let world = World::new(&field(SCREEN, STARTS), &profile);
    let rays = Rays::new(&world);
    let monitor = ProgressMonitor::default();
    let mut routes = Routes::default().for_purpose(Purpose::Stealth);
    let graph = routes.graph(&world, &profile, WEST, &monitor).unwrap();
    let [direct, wary] = [graph.clone(), graph.avoiding(&[WATCHER])].map(|graph| {
        let states = graph.route(WEST, EAST, &monitor).unwrap().states;
        let eye = WATCHER + Vec3::Y * EYE;
        states
            .iter()
            .filter(|it| rays.sees_body(eye, it.position, 1.8))
            .count()
    });
    assert!(wary * 2 < direct, "{wary} {direct}");
}

#[test]
fn an_island_that_takes_a_long_leap_is_as_near_to_both_sides_of_a_mirrored_level() {
    for gap in [9.0, 13.0] {
        let bank = 8.0 + gap;
        let text = format!(
            "version = 2
            block = [{{ size = [4, 1, 4], at = [0, -1, 0] }},
                {{ size = [8, 1, 12], at = [0, -1, {bank}] }}, {{ size = [8, 1, 12], at = [0, -1, -{bank}] }},
                {{ size = [40, 1, 2], at = [24, -1, {bank}] }}, {{ size = [40, 1, 2], at = [24, -1, -{bank}] }},
                {{ size = [2, 1, 50], at = [45, -1, 0] }}]
            marker = [{STARTS}, {{ kind = 'objective' }}]"
        );
        let field = bake(&Level::from_toml("island", &text).unwrap());
        let seconds = field.timing(field.teams()).seconds_to(Vec3::ZERO);
        let [red, blue] = [0, 1].map(|team| seconds[team].unwrap());
        assert!((red - blue).abs() < 0.6, "{gap}: {red} {blue}");
    }
}
