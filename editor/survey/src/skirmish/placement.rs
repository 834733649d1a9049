//! Where a bot goes next, and why.

use std::ops::Range;

use glam::Vec3;
use parapet_runtime::tactics::baked::MAX_FLOOR_CELLS;
use parapet_runtime::tactics::{Claims, CoverQuery, Follower, Path, PathQuery, Progress, Spot};

use super::brain::Situation;
use super::drawn_from;

/// One advance is this many metres along the way to the enemy.
const BOUND: Range<f32> = 8.0..15.0;
/// Its cover is within this many metres of there, so that it always gains ground.
const BOUND_SLACK: f32 = 6.5;
/// Cover that is needed at once is within this many metres.
const DASH: f32 = 12.0;
/// Farther than this many metres from the enemy by foot, and unseen, it runs without cover.
const FAR: f32 = 45.0;
/// It closes in to this many metres on an enemy that it fights.
const CLOSE: f32 = 12.0;
/// It weighs this many spots, and takes one of the first few that are free.
const MAX_CONSIDERED: usize = 8;
const SHORTLIST: usize = 2;
/// It doesn't advance to a spot within this many metres of where it is.
const SAME_PLACE: f32 = 2.0;
/// Its lane is at most this many times as long as the quickest way.
const MAX_LANE_LENGTH: f32 = 1.5;
/// The lane's middle is this share of the way along it.
const LANE_MIDDLE: Range<f32> = 0.35..0.65;
/// So many floors are drawn for that, of which this many are measured.
const LANE_DRAWS: usize = 200;
const LANE_TRIES: usize = 3;

/// Why a bot moves.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Motive {
    /// To get nearer to the enemy.
    Advance,
    /// It has met an enemy, and has no cover.
    InTheOpen,
    /// An enemy sees into its spot.
    Flanked,
}

/// What a bot made of a spot.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ruling {
    /// It took it.
    Chosen,
    /// Another bot has it.
    Claimed,
    /// It has failed to get there before.
    OutOfReach,
    /// It is there already, or has just been.
    NoGain,
    /// It took another.
    PassedOver,
}

/// A spot that the cover query offered.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Considered {
    /// The spot.
    pub spot: Spot,
    /// What came of it.
    pub ruling: Ruling,
}

/// A bot's choice of where to go.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Choice {
    /// Why it moved.
    pub motive: Motive,
    /// The feet of those that it hid from.
    pub threats: Vec<Vec3>,
    /// The spots that hid from them, best first.
    pub considered: Vec<Considered>,
}

pub(super) struct Placement {
    pub choice: Option<Choice>,
    random: fastrand::Rng,
    lane: Lane,
    /// The stance that it last left.
    left: Option<Vec3>,
    /// The stances that it could not get into.
    out_of_reach: Vec<Vec3>,
}

/// Bots that all took the quickest way would try only one part of a level.
#[derive(Clone, Copy, PartialEq)]
enum Lane {
    Undecided,
    By(Vec3),
    Passed,
}

impl Placement {
    pub fn new(random: fastrand::Rng) -> Self {
        Self {
            choice: None,
            random,
            lane: Lane::Undecided,
            left: None,
            out_of_reach: Vec::new(),
        }
    }

    /// Sends a follower to cover, or toward the enemy, or leaves it where it is.
    pub fn choose(
        &mut self,
        motive: Motive,
        is_engaged: bool,
        threats: &[Vec3],
        situation: Situation,
        follower: &mut Follower,
        claims: &mut Claims<usize>,
    ) {
        let feet = situation.own().position;
        let mut choice = Choice {
            motive,
            threats: threats.to_vec(),
            considered: Vec::new(),
        };
        if follower.progress() == Progress::Blocked {
            self.out_of_reach
                .extend(follower.spot().map(|it| it.stance));
        }
        let mut spot = None;
        if motive != Motive::Advance {
            let query = CoverQuery::new(feet, threats.to_vec()).within(DASH);
            spot = self.pick(&query, &mut choice, situation, claims);
        }
        let mut ahead = None;
        if spot.is_none()
            && let Some(path) = self.way_to_enemy(threats, situation)
        {
            let bound = drawn_from(BOUND, &mut self.random);
            let enemy_distance = threats[0].distance(feet);
            if !is_engaged && path.length() > FAR {
                ahead = Some(path.point_at(2.0 * bound));
            } else if !is_engaged && path.length() < CLOSE {
                ahead = Some(path.point_at(bound));
            } else if !is_engaged || enemy_distance > CLOSE {
                let near = path.point_at(bound);
                let query = CoverQuery::new(near, threats.to_vec()).within(BOUND_SLACK);
                spot = self.pick(&query, &mut choice, situation, claims);
                ahead = Some(near);
            }
        }

        // Cover that it fights from is not given up for open ground.
        let is_safe = motive == Motive::Advance && follower.progress() == Progress::InCover;
        if spot.is_none() && is_safe && is_engaged {
            return;
        }
        self.left = follower.spot().map(|it| it.stance).or(self.left);
        self.choice = Some(choice);
        claims.release(&situation.index);
        let network = situation.tactics.network();
        if let Some(spot) = spot {
            claims.claim(situation.index, &spot);
            follower.take_cover(spot, threats.to_vec());
        } else if let Some(ahead) = ahead {
            follower.go_to(PathQuery::new(feet, ahead));
        } else if motive == Motive::Flanked || network.floor_at(feet, situation.rules).is_none() {
            // This gets it out of a spot that is of no use, or back onto a floor.
            follower.go_to(PathQuery::new(feet, feet));
        } else {
            follower.stop();
        }
    }

    /// One of the best free spots of a query. All that it weighs are added to `choice`.
    fn pick(
        &mut self,
        query: &CoverQuery,
        choice: &mut Choice,
        situation: Situation,
        claims: &Claims<usize>,
    ) -> Option<Spot> {
        let feet = situation.own().position;
        let mut shortlist = Vec::new();
        let spots = situation.tactics.cover(query, situation.rules);
        for spot in spots.take(MAX_CONSIDERED) {
            let is_known =
                spot.stance.distance(feet) < SAME_PLACE || self.left == Some(spot.stance);
            let ruling = if !claims.is_free_for(&situation.index, &spot) {
                Ruling::Claimed
            } else if self.out_of_reach.contains(&spot.stance) {
                Ruling::OutOfReach
            } else if is_known && choice.motive == Motive::Advance {
                Ruling::NoGain
            } else {
                shortlist.push(choice.considered.len());
                Ruling::PassedOver
            };
            choice.considered.push(Considered { spot, ruling });
            if shortlist.len() == SHORTLIST {
                break;
            }
        }
        // Under fire there is no time for variety.
        if choice.motive != Motive::Advance {
            shortlist.truncate(1);
        }
        let chosen = &mut choice.considered[self.random.choice(shortlist)?];
        chosen.ruling = Ruling::Chosen;
        Some(chosen.spot.clone())
    }

    /// The path along its lane, or else to the nearest threat that there is one to.
    fn way_to_enemy(&mut self, threats: &[Vec3], situation: Situation) -> Option<Path> {
        let feet = situation.own().position;
        let direct = threats.iter().find_map(|it| path(feet, *it, situation))?;
        if self.lane == Lane::Undecided {
            self.lane = self.draw_lane(&direct, situation);
        }
        if let Lane::By(place) = self.lane {
            let lane = path(feet, place, situation);
            let lane = lane.filter(|it| (BOUND_SLACK..direct.length()).contains(&it.length()));
            if lane.is_some() {
                return lane;
            }
            self.lane = Lane::Passed;
        }
        Some(direct)
    }

    fn draw_lane(&mut self, direct: &Path, situation: Situation) -> Lane {
        let from = situation.own().position;
        let to = direct.point_at(f32::INFINITY);
        let is_lane = |before: f32, after: f32| {
            before + after <= MAX_LANE_LENGTH * direct.length()
                && LANE_MIDDLE.contains(&(before / (before + after)))
        };
        let floors = &situation.tactics.network().baked.floors;
        let draws = (0..LANE_DRAWS).filter_map(|_| {
            let floor = self.random.choice(floors)?;
            // Each square metre is as likely as any other.
            let is_drawn = self.random.i32(0..MAX_FLOOR_CELLS.pow(2)) < floor.cells.pow(2);
            is_drawn.then_some(floor.at)
        });
        let likely = draws.filter(|place| is_lane(from.distance(*place), place.distance(to)));
        let found = likely.take(LANE_TRIES).find(|place| {
            let halves = path(from, *place, situation).zip(path(*place, to, situation));
            halves.is_some_and(|(before, after)| is_lane(before.length(), after.length()))
        });
        found.map_or(Lane::Passed, Lane::By)
    }
}

fn path(from: Vec3, to: Vec3, situation: Situation) -> Option<Path> {
    let query = PathQuery::new(from, to);
    situation.tactics.path(&query, situation.rules)
}
