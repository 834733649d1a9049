//! The reach of a level beside its survey, after an edit beside afresh, and routes and arcs across
//! it.

use glam::Vec3;
use parapet_runtime::level::Level;
use parapet_runtime::movement::{default_start, step};
use parapet_runtime::rules::Rules;
use parapet_runtime::world::Hit;
use parapet_survey::routes::{Reach, Routes, Takeoff};
use parapet_survey::{ProgressMonitor, Shade};

use crate::{Outcome, Subject, Timed, edits, timed, whole};

/// Routes are looked for to this many floors that are reached.
const GOALS: usize = 30;
/// Arcs are drawn from this many floors, and from as many walls.
const TAKEOFFS: usize = 100;

pub fn measure(subject: &Subject) -> Outcome {
    let level = &subject.level;
    let surveyed = whole(level, 2, 1)?;
    let rules = surveyed.result.rules();
    let start = default_start(level, rules.profile, rules.world);
    let start = start.ok_or("the level has no floor")?.position;

    let mut routes = Routes::default();
    let fresh = search(&mut routes, level, rules, start)?;
    let reach = &fresh.result;
    let moves = routes.moves_played();
    println!(
        "{}: reach {:.0} ms, {:.1} times its survey; {moves} moves; \
         {:.0} m² reached, {:.0} not, {:.0} of traps",
        subject.name,
        fresh.milliseconds,
        fresh.milliseconds / surveyed.milliseconds,
        reach.area(Shade::Reached),
        reach.area(Shade::Unreached),
        reach.area(Shade::Trap),
    );

    let mut added = edits::crate_block();
    added.placement.at = start + Vec3::X * 3.0;
    let mut edited = level.clone();
    let id = edited.add(added);
    let world = rules.world.edited(&edited, rules.profile, &[id]);
    let again = search(
        &mut routes,
        &edited,
        Rules::new(&world, rules.profile),
        start,
    )?;
    println!(
        "  after adding a crate: {:.0} ms, {:.2} of that; {:.1} % of the moves",
        again.milliseconds,
        again.milliseconds / fresh.milliseconds,
        100.0 * (routes.moves_played() - moves) as f32 / moves as f32
    );

    let places = reached_places(reach, rules);
    measure_routes(reach, rules, start, &places)?;
    measure_arcs(rules, &places);
    Ok(())
}

fn search(routes: &mut Routes, level: &Level, rules: Rules, start: Vec3) -> Outcome<Timed<Reach>> {
    let monitor = ProgressMonitor::default();
    let searched = timed(1, || {
        let graph = routes.graph(rules.world, rules.profile, start, &monitor)?;
        graph.reach(level, start, &monitor)
    });
    Ok(Timed {
        milliseconds: searched.milliseconds,
        result: searched.result.ok_or("the start has no floor")?,
    })
}

/// Places on reached floors where the body can stand, in a random order.
fn reached_places(reach: &Reach, rules: Rules) -> Vec<Vec3> {
    let floors = reach.floor_overlay();
    let mut places = Vec::new();
    for triangle in floors.indices.chunks(3) {
        let corners = triangle
            .iter()
            .map(|index| floors.vertices[*index as usize].0);
        let middle = corners.sum::<Vec3>() / 3.0;
        let has_room = rules
            .world
            .has_room(middle + Vec3::Y * 0.01, &rules.profile.body, false);
        if has_room && reach.at(middle) == Some(Shade::Reached) {
            places.push(middle);
        }
    }
    fastrand::Rng::with_seed(1).shuffle(&mut places);
    places
}

fn measure_routes(reach: &Reach, rules: Rules, start: Vec3, places: &[Vec3]) -> Outcome {
    let monitor = ProgressMonitor::default();
    let mut times = Vec::new();
    let mut found = 0;
    for &goal in places.iter().take(GOALS) {
        let searched = timed(1, || reach.graph().route(start, goal, &monitor));
        times.push(searched.milliseconds);
        let Ok(route) = searched.result else {
            continue;
        };
        let mut state = route.states[0];
        for input in route.script.inputs() {
            (state, _) = step(&state, &input, rules.profile, rules.world);
        }
        if state.position.distance(goal) > 1.0 {
            return Err(format!("the route to {goal} doesn't replay").into());
        }
        found += 1;
    }
    println!(
        "  routes to {found} of {} floors that are reached, all of which replay: {}",
        times.len(),
        percentiles(times)
    );
    Ok(())
}

fn measure_arcs(rules: Rules, places: &[Vec3]) {
    let floor_under = |at: &Vec3| rules.world.ray(*at + Vec3::Y * 0.1, Vec3::NEG_Y, 1.0);
    let wall_beside = |at: &Vec3| rules.world.ray(*at + Vec3::Y * 1.5, Vec3::X, 9.0);
    let mut times = arc_times(rules, places.iter().filter_map(floor_under));
    times.extend(arc_times(rules, places.iter().filter_map(wall_beside)));
    println!("  arcs: {}", percentiles(times));
}

/// The milliseconds for each of the first surfaces that can be jumped from.
fn arc_times(rules: Rules, surfaces: impl Iterator<Item = Hit>) -> Vec<f64> {
    let times = surfaces.filter_map(|hit| {
        let arcs = timed(1, || Some(Takeoff::at(rules, &hit, Vec3::Z)?.arcs(rules)));
        arcs.result.is_some().then_some(arcs.milliseconds)
    });
    times.take(TAKEOFFS).collect()
}

fn percentiles(mut times: Vec<f64>) -> String {
    times.sort_by(f64::total_cmp);
    let at = |percent: usize| times.get(times.len() * percent / 100).unwrap_or(&f64::NAN);
    format!("{:.1} ms; 95th percentile {:.1} ms", at(50), at(95))
}
