//! Waiting for a moving platform, getting on it, and getting off where it passes another floor.
//!
//! Its place depends only on the time, so the pilot knows when it will be where.

use std::collections::BTreeMap;

use glam::Vec3;
use parapet_runtime::level::{NodeId, ObjectId};
use parapet_runtime::math::flat;
use parapet_runtime::movement::{State, TICK_RATE, TICK_SECONDS, seconds_at};
use parapet_runtime::world::{Bounds, Platform};

use super::{Candidate, Ride, floors_near, get_to};
use crate::routes::map::Map;
use crate::routes::run::{Gait, Run};

/// Floors are looked for this often along a path, in metres, or at this many places at most.
const SPACING: f32 = 1.0;
const MOST_PLACES: f32 = 64.0;
/// They may be this many metres from the platform's side.
const LONGEST_GAP: f32 = 4.0;
/// A difference in height counts as this many times as wide a gap.
const HEIGHT_WEIGHT: f32 = 2.0;
/// A stop at an end, where the platform is slow, counts as this many metres nearer.
const END_BONUS: f32 = 1.0;
/// A platform has at most this many stops.
const MOST_STOPS: usize = 6;
/// No platform is waited for longer than this many ticks.
const MAX_WAIT: u64 = 180 * TICK_RATE as u64;
/// The character sets off these many ticks before the platform is at a stop, in turn.
const LEADS: [u64; 4] = [0, 20, 40, 65];
/// On board, it keeps within this many metres of the middle.
const NEAR_MIDDLE: f32 = 0.15;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::routes) struct Passage {
    platform: ObjectId,
    /// Where on its path the character gets on and off, in parts of [`u8::MAX`].
    board: u8,
    leave: u8,
}

/// A platform that has room to stand on.
struct Ferry {
    platform: Platform,
    /// The feet in its middle, where it is placed.
    deck: Vec3,
}

/// A floor that a platform passes.
#[derive(Clone, Copy)]
struct Stop {
    patch: usize,
    place: u8,
    /// About how many metres are between them then.
    gap: f32,
}

pub(super) fn candidates(map: &Map) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    let platforms = map.world.platforms().into_iter();
    for ferry in platforms.filter_map(|it| Ferry::new(map, it)) {
        let stops = ferry.stops(map);
        for from in &stops {
            for to in stops.iter().filter(|to| to.place != from.place) {
                candidates.push(Candidate {
                    from: from.patch,
                    goal: map.patches[to.patch].nearest(ferry.deck_at(to.place)),
                    ride: Ride::Platform(Passage {
                        platform: ferry.platform.object,
                        board: from.place,
                        leave: to.place,
                    }),
                });
            }
        }
    }
    candidates
}

impl Ferry {
    /// The deck is under the middle of a cage, or else on top.
    fn new(map: &Map, platform: Platform) -> Option<Self> {
        let bounds = platform.bounds;
        let body = &map.profile.body;
        let above = bounds.center().with_y(bounds.max.y + body.radius);
        let deck = [bounds.center(), above].into_iter().find_map(|from| {
            let is_own = |node: NodeId| node.object == platform.object;
            let floor = map.world.ray_among(from, Vec3::NEG_Y, is_own)?.point;
            let is_its_underside = floor.y <= bounds.min.y && bounds.size().y > 0.0;
            let is_in_cage = from != above && !is_its_underside;
            let has_room = map
                .world
                .has_room(floor + Vec3::Y * body.step_height / 4.0, body, true);
            (from == above || (is_in_cage && has_room)).then_some(floor)
        })?;
        Some(Self { platform, deck })
    }

    fn offset_at(&self, place: u8) -> Vec3 {
        self.platform.shuttle.by * f32::from(place) / f32::from(u8::MAX)
    }

    fn deck_at(&self, place: u8) -> Vec3 {
        self.deck + self.offset_at(place)
    }

    fn offset_after(&self, tick: u64) -> Vec3 {
        self.platform.shuttle.offset_at(seconds_at(tick))
    }

    /// For each island that it passes, where it comes nearest.
    fn stops(&self, map: &Map) -> Vec<Stop> {
        let body = &map.profile.body;
        let Platform {
            bounds, shuttle, ..
        } = self.platform;
        let range = flat(bounds.size()).length() / 2.0 + LONGEST_GAP;
        let places = (shuttle.by.length() / SPACING)
            .ceil()
            .clamp(1.0, MOST_PLACES);
        let mut by_island: BTreeMap<usize, Stop> = BTreeMap::new();
        for index in 0..=places as u32 {
            let place = (index as f32 / places * f32::from(u8::MAX)) as u8;
            let deck = self.deck_at(place);
            // Under its path is no place to wait.
            let footprint = bounds
                .moved(self.offset_at(place))
                .grown(Vec3::splat(body.radius));
            let is_beside = |feet: Vec3| !is_over(footprint, feet);
            for patch in floors_near(map, deck, range, is_beside) {
                let offset = map.patches[patch].nearest(deck) - deck;
                let is_end = place == 0 || place == u8::MAX;
                let gap = flat(offset).length() + HEIGHT_WEIGHT * offset.y.abs()
                    - END_BONUS * f32::from(is_end);
                let stop = Stop { patch, place, gap };
                let best = by_island.entry(map.island[patch]).or_insert(stop);
                if stop.gap < best.gap {
                    *best = stop;
                }
            }
        }
        let mut stops: Vec<Stop> = by_island.into_values().collect();
        stops.sort_by(|a, b| a.gap.total_cmp(&b.gap));
        stops.truncate(MOST_STOPS);
        stops
    }

    fn carries(&self, state: &State, step_height: f32) -> bool {
        let feet = state.position - self.offset_after(state.tick);
        state.is_grounded()
            && is_over(self.platform.bounds, feet)
            && (feet.y - self.deck.y).abs() <= step_height / 2.0
    }

    /// The first tick after `now` on which it comes to a place.
    fn next_arrival(&self, place: u8, now: u64) -> Option<u64> {
        let shuttle = self.platform.shuttle;
        // Its top speed is one and a half times its mean.
        let longest_step = 1.5 * shuttle.by.length() / shuttle.seconds * TICK_SECONDS;
        let is_there =
            |tick| self.offset_after(tick).distance(self.offset_at(place)) <= longest_step;
        (now + 1..now + MAX_WAIT).find(|tick| is_there(*tick) && !is_there(tick - 1))
    }

    /// Waits until `lead` ticks before it next comes to a place, in its middle if it is on board.
    fn wait_for(&self, run: &mut Run, place: u8, lead: u64, is_on_board: bool) -> Option<()> {
        let departure = self.next_arrival(place, run.state.tick + lead)? - lead;
        while run.state.tick < departure {
            let middle = self.deck + self.offset_after(run.state.tick);
            let (direction, distance) = flat(middle - run.state.position).normalize_and_length();
            if is_on_board && distance > NEAR_MIDDLE {
                run.tick(run.walking_input(direction, distance, Gait::CAREFUL))?;
            } else {
                run.idle()?;
            }
        }
        Some(())
    }
}

/// Whether a point is over or under a box.
fn is_over(bounds: Bounds, point: Vec3) -> bool {
    bounds.contains(point.with_y(bounds.center().y))
}

impl Passage {
    pub(super) fn take(self, map: &Map, run: &mut Run, goal: Vec3) -> Option<()> {
        let mut platforms = map.world.platforms().into_iter();
        let ferry = Ferry::new(map, platforms.find(|it| it.object == self.platform)?)?;
        let deck = ferry.deck_at(self.board);
        let edge = map.patches[map.patch_at(run.state.position)?].nearest(deck);
        run.walk_to(edge, Gait::CAREFUL)?;
        run.halt()?;

        // It may be there already.
        let mut leads = [None].into_iter().chain(LEADS.map(Some));
        leads.find_map(|lead| {
            run.attempt(|run| {
                if let Some(lead) = lead {
                    ferry.wait_for(run, self.board, lead, false)?;
                }
                let step_height = map.profile.body.step_height;
                get_to(map, run, [deck; 2], |state| {
                    ferry.carries(state, step_height)
                })?;
                self.get_off(map, run, &ferry, goal)
            })
        })
    }

    fn get_off(self, map: &Map, run: &mut Run, ferry: &Ferry, goal: Vec3) -> Option<()> {
        let step_height = map.profile.body.step_height;
        let island = map.island[map.patch_at(goal)?];
        let is_ashore = |state: &State| {
            let is_off = !is_over(
                ferry.platform.bounds,
                state.position - ferry.offset_after(state.tick),
            );
            let patch = map
                .patch_at(state.position)
                .filter(|_| is_off && state.is_grounded());
            patch.is_some_and(|patch| map.island[patch] == island)
        };
        LEADS.into_iter().find_map(|lead| {
            run.attempt(|run| {
                ferry.wait_for(run, self.leave, lead, true)?;
                if !ferry.carries(&run.state, step_height) {
                    return None;
                }
                get_to(map, run, [goal; 2], is_ashore)
            })
        })
    }
}
