//! The reach of a level beside its survey, after an edit beside afresh, and routes and arcs across it.

use glam::Vec3;
use parapet_runtime::level::{Block, Level, Object, Shape};
use parapet_runtime::movement::{default_start, step};
use parapet_survey::routes::{Routes, Takeoff};
use parapet_survey::{Shade, Watch};

use crate::{Outcome, timed, whole};

/// Routes are looked for to this many floors that are reached.
const GOALS: usize = 30;

pub fn measure(name: &str, level: &Level) -> Outcome {
    let ((surveyed, survey), mut routes, watch) =
        (whole(level, 2, 1)?, Routes::default(), Watch::default());
    let (rules, mut edited) = (survey.rules(), level.clone());
    let start = default_start(level, rules.profile, rules.world)
        .ok_or("the level has no floor")?
        .position;
    let mut spread = |level: &Level, world| {
        let (time, reach) = timed(1, || {
            routes
                .graph(world, rules.profile, start, &watch)?
                .reach(level, start, &watch)
        });
        reach
            .map(|reach| (time, reach, routes.moves_played()))
            .ok_or("the start has no floor")
    };
    let (fresh, reach, moves) = spread(level, rules.world)?;
    let [reached, unreached, traps] =
        [Shade::Reached, Shade::Unreached, Shade::Trap].map(|shade| reach.area(shade));
    println!(
        "{name}: reach {fresh:.0} ms, {:.1} times its survey; {moves} moves; {reached:.0} m² reached, {unreached:.0} not, {traps:.0} of traps",
        fresh / surveyed
    );

    let mut added = Object::block("Crate", Block::new(Shape::Box, Vec3::ONE));
    added.placement.at = start + Vec3::X * 3.0;
    let id = edited.add(added);
    let world = rules.world.edited(&edited, rules.profile, &[id]);
    let (again, _, later) = spread(&edited, &world)?;
    println!(
        "  after adding a crate: {again:.0} ms, {:.2} of that; {:.1} % of the moves",
        again / fresh,
        100.0 * (later - moves) as f32 / moves as f32
    );

    let (floors, mut random) = (reach.wash(), fastrand::Rng::with_seed(1));
    let middles = floors.indices.chunks(3).map(|corners| {
        corners
            .iter()
            .map(|at| floors.vertices[*at as usize].0)
            .sum::<Vec3>()
            / 3.0
    });
    let mut places = Vec::from_iter(middles.filter(|at| {
        rules
            .world
            .has_room(*at + Vec3::Y * 0.01, &rules.profile.body, false)
            && reach.at(*at) == Some(Shade::Reached)
    }));
    random.shuffle(&mut places);
    let (mut times, mut found) = (Vec::new(), 0);
    for goal in places.iter().take(GOALS) {
        let (time, route) = timed(1, || reach.graph().route(start, *goal, &watch));
        let end = route.map(|route| {
            route.script.inputs().fold(route.states[0], |state, input| {
                step(&state, &input, rules.profile, rules.world).0
            })
        });
        if end.is_ok_and(|end| end.position.distance(*goal) > 1.0) {
            return Err(format!("the route to {goal} doesn't replay").into());
        }
        found += usize::from(end.is_ok());
        times.push(time);
    }
    println!(
        "  routes to {found} of {} floors that are reached, all of which replay: {}",
        times.len(),
        spread_of(times)
    );

    let tops = places
        .iter()
        .filter_map(|at| rules.world.ray(*at + Vec3::Y * 0.1, Vec3::NEG_Y, 1.0));
    let walls = places
        .iter()
        .filter_map(|at| rules.world.ray(*at + Vec3::Y * 1.5, Vec3::X, 9.0));
    let arcs = |hit| {
        Some(timed(1, || {
            Takeoff::at(rules, &hit, Vec3::Z).map(|it| it.arcs(rules))
        }))
        .filter(|(_, arcs)| arcs.is_some())
        .map(|(time, _)| time)
    };
    println!(
        "  arcs: {}",
        spread_of(
            tops.filter_map(arcs)
                .take(100)
                .chain(walls.filter_map(arcs).take(100))
                .collect()
        )
    );
    Ok(())
}

fn spread_of(mut times: Vec<f64>) -> String {
    times.sort_by(f64::total_cmp);
    let [median, slow] =
        [50, 95].map(|percent| times.get(times.len() * percent / 100).unwrap_or(&f64::NAN));
    format!("{median:.1} ms; 95th percentile {slow:.1} ms")
}
