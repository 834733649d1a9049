//! The stances along each stretch of cover. The real character takes each, and tries each peek.

use glam::{Vec2, Vec3};
use parapet_runtime::math::yaw_of;
use parapet_runtime::movement::{Button, Cover, Input, Mode, Peek, Side, State, TICK_RATE, step};
use parapet_runtime::rules::{CoverSpot, Rules};
use parapet_runtime::tactics::baked::{BakedSpot, PEEKS};
use parapet_runtime::tactics::{Network, peeking_input};
use rayon::prelude::*;

use crate::cover_segments::cover_at;
use crate::monitor::ProgressMonitor;
use crate::routes::Graph;
use crate::spatial_grid::SpatialGrid;
use crate::tints::{Strip, Survey};

/// Spots along one wall are at most this many metres apart.
const SPACING: f32 = 1.5;
/// Of two that are within this many metres, and face within 45° of one way, one will do.
const SAME_PLACE: f32 = 0.6;
const SAME_FACING: f32 = std::f32::consts::FRAC_1_SQRT_2;
/// A peek may turn the wall by this cosine, which is 3°.
const SAME_WALL: f32 = 0.9986;
/// An edge is looked for up to this many metres along the wall.
const EDGE_SEARCH: f32 = 0.25;
/// A peek may shift the feet this many metres from the stance.
const PEEK_SHIFT: f32 = 0.08;
/// Getting into cover, or out to a peek, may take this many ticks more than the lean does.
const MAX_TICKS: u32 = TICK_RATE / 2;
/// The capsule is drawn in to the wall for this many ticks after it has taken cover.
const SETTLING_TICKS: u32 = 4;

/// The spots that can be walked into from a baked floor. `None` if the work was stopped.
pub(super) fn find(
    survey: &Survey,
    cover: &[Strip],
    graph: &Graph,
    network: &Network,
    monitor: &ProgressMonitor,
) -> Option<Vec<BakedSpot>> {
    let _span = tracing::info_span!("bake cover").entered();
    let rules = survey.rules();
    monitor.begin(cover.len());
    let by_strip = cover.par_iter().map(|strip| {
        monitor.step()?;
        let places = places_along(strip, rules.profile.body.radius);
        let spots = places.filter_map(|(share, edge)| {
            let place = cover_at(survey, strip, share)?;
            try_spot(&place, edge, graph, network, rules)
        });
        Some(Vec::from_iter(spots))
    });
    let by_strip: Vec<Vec<BakedSpot>> = by_strip.collect::<Option<_>>()?;
    Some(without_doubles(by_strip.concat()))
}

/// The shares of a strip's length at which to take cover, each with the end that it is at.
fn places_along(strip: &Strip, radius: f32) -> impl Iterator<Item = (f32, Option<Side>)> {
    let inset = (radius / strip.length()).min(0.5);
    let span = 1.0 - 2.0 * inset;
    let gaps = (span * strip.length() / SPACING).ceil();
    let between = (1..gaps as u32).map(move |it| (inset + span * it as f32 / gaps, None));
    let ends = [(inset, Some(Side::Left)), (1.0 - inset, Some(Side::Right))];
    ends.into_iter().chain(between)
}

fn try_spot(
    place: &CoverSpot,
    end: Option<Side>,
    graph: &Graph,
    network: &Network,
    rules: Rules,
) -> Option<BakedSpot> {
    let floor = network.floor_at(place.stance, rules)?;
    let mut state = take_cover(place.stance, place.out, rules)?;
    if let Some(at_edge) = end.and_then(|side| shift_to_edge(state, side, rules)) {
        state = at_edge;
    }
    let cover = cover_of(&state)?;
    let stance = state.position;
    // A follower walks to the stance itself, and must find the same cover from there.
    let again = take_cover(stance, cover.out, rules)?;
    if again.position.distance(stance) > PEEK_SHIFT || again.crouched != state.crouched {
        return None;
    }
    if !graph.walks_straight(network.floor(floor).nearest(stance), stance) {
        return None;
    }
    Some(BakedSpot {
        floor,
        stance,
        out: cover.out,
        class: cover.class,
        eyes: PEEKS.map(|peek| eye_in(peek, state, rules)),
    })
}

/// Its cover, once it has come to its stance.
fn cover_of(state: &State) -> Option<Cover> {
    match state.mode {
        Mode::Cover(cover) if cover.travel.is_none() => Some(cover),
        _ => None,
    }
}

fn play(state: &mut State, input: Input, rules: Rules) {
    (*state, _) = step(state, &input, rules.profile, rules.world);
}

fn take_cover(feet: Vec3, out: Vec3, rules: Rules) -> Option<State> {
    let yaw = yaw_of(-out);
    let idle = Input::new(Vec2::ZERO, yaw, []);
    let mut state = State::new(feet, yaw);
    play(&mut state, idle, rules);
    play(
        &mut state,
        Input::new(Vec2::ZERO, yaw, [Button::Cover]),
        rules,
    );
    let mut settled = 0;
    for _ in 0..MAX_TICKS {
        if !matches!(state.mode, Mode::Cover(_)) {
            break;
        }
        play(&mut state, idle, rules);
        settled += u32::from(cover_of(&state).is_some());
        if settled == SETTLING_TICKS {
            return Some(state);
        }
    }
    None
}

/// Plays the input for a peek until `is_done`, unless the feet move more than `max_shift` metres.
fn peek_until(
    mut state: State,
    peek: Peek,
    max_shift: f32,
    rules: Rules,
    is_done: impl Fn(&Cover) -> bool,
) -> Option<State> {
    let stance = state.position;
    let wall = cover_of(&state)?;
    let lean_ticks = (rules.profile.cover.peek_time * TICK_RATE as f32) as u32;
    for _ in 0..MAX_TICKS + lean_ticks {
        let cover = cover_of(&state).filter(|_| state.position.distance(stance) <= max_shift)?;
        // In an inside corner, input along the wall takes the next wall instead.
        if cover.class != wall.class || cover.out.dot(wall.out) < SAME_WALL {
            break;
        }
        if is_done(&cover) {
            return Some(state);
        }
        play(&mut state, peeking_input(&cover, Some(peek)), rules);
    }
    None
}

fn shift_to_edge(state: State, side: Side, rules: Rules) -> Option<State> {
    let is_at_edge = |cover: &Cover| cover.edge == Some(side);
    peek_until(state, Peek::Round(side), EDGE_SEARCH, rules, is_at_edge)
}

fn eye_in(peek: Peek, state: State, rules: Rules) -> Option<Vec3> {
    let lean = match peek {
        Peek::Round(side) => side.sign(),
        // Only a crouched body has anything to stand up for.
        _ if state.crouched => 0.0,
        _ => return None,
    };
    let is_out = |cover: &Cover| cover.peek == Some(peek) && cover.lean == lean;
    let peeking = peek_until(state, peek, PEEK_SHIFT, rules, is_out)?;
    Some(peeking.eye(rules.profile))
}

/// Leaves out each spot that another beside it offers all the peeks of. A curved wall has many.
fn without_doubles(mut spots: Vec<BakedSpot>) -> Vec<BakedSpot> {
    spots.sort_by_key(|spot| spot.eyes.iter().filter(|eye| eye.is_none()).count());
    let stances = spots.iter().map(|spot| spot.stance);
    let lookup = SpatialGrid::new(SAME_PLACE, stances.enumerate());
    let mut is_kept = vec![false; spots.len()];
    for (index, spot) in spots.iter().enumerate() {
        let mut near = lookup.near(spot.stance);
        is_kept[index] = !near.any(|other| is_kept[other] && stands_for(&spots[other], spot));
    }
    let kept = spots.into_iter().zip(is_kept);
    kept.filter_map(|(spot, is_kept)| is_kept.then_some(spot))
        .collect()
}

fn stands_for(kept: &BakedSpot, other: &BakedSpot) -> bool {
    let mut eyes = kept.eyes.iter().zip(&other.eyes);
    kept.stance.distance(other.stance) < SAME_PLACE
        && kept.out.dot(other.out) > SAME_FACING
        && kept.class == other.class
        && eyes.all(|(kept, other)| kept.is_some() || other.is_none())
}
