//! Spots that hide a body from threats, best first.

use glam::Vec3;
use smallvec::SmallVec;

use super::baked::PEEKS;
use super::search::{Queue, Search, Unguided};
use super::{Sight, Tactics};
use crate::movement::{Peek, State};
use crate::rules::{CoverClass, Rules};

/// A spot that no threat can be fired at from ranks as if it were this many metres farther.
const NO_FIRE_PENALTY: f32 = 8.0;

/// What cover is asked for.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct CoverQuery {
    /// The feet of whoever needs it.
    pub near: Vec3,
    /// The feet of those to hide from.
    pub threats: Vec<Vec3>,
    /// The longest path to it, in metres.
    pub within: f32,
}

impl CoverQuery {
    /// How many metres away cover is looked for, unless a query says otherwise.
    pub const USUAL_RANGE: f32 = 15.0;

    /// Cover from some threats, within [`CoverQuery::USUAL_RANGE`] of a place.
    pub fn new(near: Vec3, threats: impl IntoIterator<Item = Vec3>) -> Self {
        Self {
            near,
            threats: threats.into_iter().collect(),
            within: Self::USUAL_RANGE,
        }
    }

    /// The same within another length of path.
    #[must_use]
    pub fn within(self, metres: f32) -> Self {
        Self {
            within: metres,
            ..self
        }
    }
}

/// A place in cover that hides the head and the chest from every threat of a query.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Spot {
    /// Where the feet go.
    pub stance: Vec3,
    /// The horizontal unit direction out of the wall.
    pub out: Vec3,
    /// Full or half.
    pub class: CoverClass,
    /// Whether the body crouches there.
    pub crouched: bool,
    /// About how many metres the path to it is.
    pub path_length: f32,
    fire: SmallVec<[Peek; 3]>,
    /// Where the eye gets to in each peek that works.
    eyes: [Option<Vec3>; 3],
    /// The id of its tactics, and the floor of those that it is entered from.
    tactics: u64,
    floor: u32,
}

impl Spot {
    /// The peeks from which one of the query's threats is seen. There may be none.
    pub fn fire(&self) -> &[Peek] {
        &self.fire
    }

    /// The first peek from which one of some threats is seen, wherever those are now.
    pub fn peek_at(&self, threats: &[Vec3], rules: Rules) -> Option<Peek> {
        let mut threats = sights_of(threats, rules);
        ways_to_fire(self.eyes, &mut threats).next()
    }

    /// Whether one of some threats sees a body that hides there.
    pub fn is_flanked(&self, threats: &[Vec3], rules: Rules) -> bool {
        let mut threats = sights_of(threats, rules);
        !hides(self.stance, self.crouched, &mut threats, rules)
    }

    /// The floor that it is entered from, even if it is of an earlier bake.
    pub(super) fn floor_in(&self, tactics: &Tactics, rules: Rules) -> Option<u32> {
        if self.tactics == tactics.0.id {
            return Some(self.floor);
        }
        tactics.network().floor_at(self.stance, rules)
    }
}

type Sights<'a> = SmallVec<[Sight<'a>; 4]>;

fn sights_of<'a>(threats: &[Vec3], rules: Rules<'a>) -> Sights<'a> {
    let feet = threats.iter().copied();
    feet.map(|feet| Sight::of_threat(feet, rules)).collect()
}

fn hides(stance: Vec3, crouched: bool, threats: &mut [Sight], rules: Rules) -> bool {
    let mut body = State::new(stance, 0.0);
    body.crouched = crouched;
    let eye = body.eye(rules.profile);
    let mut threats = threats.iter_mut();
    !threats.any(|threat| threat.sees_body(stance, crouched) || threat.sees(eye))
}

fn ways_to_fire(eyes: [Option<Vec3>; 3], threats: &mut [Sight]) -> impl Iterator<Item = Peek> {
    let ways = PEEKS.into_iter().zip(eyes);
    ways.filter_map(move |(peek, eye)| {
        let eye = eye?;
        threats.iter_mut().any(|it| it.sees(eye)).then_some(peek)
    })
}

/// The spots of a query, best first. Each is found only when it is asked for, so taking the first is
/// much quicker than listing all.
///
/// The best is the quickest to get to, though one that can be fired from is worth 8 m more.
pub struct Spots<'a> {
    tactics: &'a Tactics,
    rules: Rules<'a>,
    near: Vec3,
    within: f32,
    threats: Sights<'a>,
    /// `None` if there is no floor to start from.
    search: Option<Search<'a>>,
    /// The spots that the search has come to, by their index.
    untested: Queue,
    /// The spots that hide the body, by their index in `found`.
    ranked: Queue,
    found: Vec<Spot>,
}

impl Tactics {
    /// Finds cover. A spot's wall is between it and at least one threat, and it is hidden from all.
    pub fn cover<'a>(&'a self, query: &CoverQuery, rules: Rules<'a>) -> Spots<'a> {
        let network = self.network();
        let search = network.floor_at(query.near, rules).map(|floor| {
            let from = network.floor(floor).nearest(query.near);
            Search::new(network, &self.0.scratch, floor, from)
        });
        Spots {
            tactics: self,
            rules,
            near: query.near,
            within: query.within,
            threats: sights_of(&query.threats, rules),
            search,
            untested: Queue::default(),
            ranked: Queue::default(),
            found: Vec::new(),
        }
    }
}

impl Iterator for Spots<'_> {
    type Item = Spot;

    /// Does whatever is cheapest of going on to a floor, testing a spot, and giving one.
    fn next(&mut self) -> Option<Spot> {
        loop {
            let floor = self.search.as_ref()?.least_cost().unwrap_or(f32::INFINITY);
            let untested = self.untested.least_cost().unwrap_or(f32::INFINITY);
            let ranked = self.ranked.least_cost().unwrap_or(f32::INFINITY);
            if ranked <= floor.min(untested) {
                let index = self.ranked.pop()?;
                return Some(self.found[index as usize].clone());
            } else if untested <= floor {
                self.test_next_spot(untested);
            } else {
                self.visit_next_floor();
            }
        }
    }
}

impl Spots<'_> {
    fn visit_next_floor(&mut self) -> Option<()> {
        let network = self.tactics.network();
        let search = self.search.as_mut()?;
        let floor = search.next_floor()?;
        let visit = search.visit(floor);
        if visit.metres > self.within {
            return None;
        }
        for &index in network.spots_of(floor) {
            let spot = network.spot(index);
            let is_behind_wall = |it: &Sight| (it.eye() - spot.stance).dot(spot.out) < 0.0;
            if self.threats.is_empty() || self.threats.iter().any(is_behind_wall) {
                let last_metres = (visit.metres_to(spot.stance) - visit.metres).max(0.0);
                self.untested.push(visit.cost + last_metres, index);
            }
        }
        search.expand(floor, &mut Unguided);
        Some(())
    }

    fn test_next_spot(&mut self, cost: f32) -> Option<()> {
        let baked = *self.tactics.network().spot(self.untested.pop()?);
        let visit = self.search.as_ref()?.visit(baked.floor);
        // The search starts at the nearest place on a floor, which may be a little nearer.
        let straight = self.near.with_y(baked.stance.y).distance(baked.stance);
        let path_length = visit.metres_to(baked.stance).max(straight);
        let crouched = baked.class == CoverClass::Half;
        if path_length > self.within
            || !hides(baked.stance, crouched, &mut self.threats, self.rules)
        {
            return None;
        }
        let fire: SmallVec<_> = ways_to_fire(baked.eyes, &mut self.threats).collect();
        let penalty = if fire.is_empty() {
            NO_FIRE_PENALTY
        } else {
            0.0
        };
        self.ranked.push(cost + penalty, self.found.len() as u32);
        self.found.push(Spot {
            stance: baked.stance,
            out: baked.out,
            class: baked.class,
            crouched,
            path_length,
            fire,
            eyes: baked.eyes,
            tactics: self.tactics.0.id,
            floor: baked.floor,
        });
        Some(())
    }
}
