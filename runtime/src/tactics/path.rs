//! The quickest way between two places, or the least exposed.

use glam::Vec3;

use super::network::{Link, Network};
use super::search::{Guide, Search, Visit};
use super::{Sight, Tactics};
use crate::rules::Rules;

/// A metre that all the threats see costs as much as this many more that none does.
const EXPOSURE_TOLL: f32 = 8.0;

/// What a path is asked for. A point that is up to 3 m in the air stands for the floor below it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct PathQuery {
    /// Where the feet start.
    pub from: Vec3,
    /// Where they should end.
    pub to: Vec3,
    /// The feet of the threats whose sight it keeps out of, where a detour allows.
    pub avoid: Vec<Vec3>,
    /// How many metres longer than the quickest way such a detour may be. It is 30 at first. The
    /// search casts rays from every floor within that, so a shorter one is quicker to find.
    pub max_detour: f32,
}

impl PathQuery {
    /// The quickest way.
    pub fn new(from: Vec3, to: Vec3) -> Self {
        Self {
            from,
            to,
            avoid: Vec::new(),
            max_detour: 30.0,
        }
    }

    /// The same, but by ground that these threats don't see.
    #[must_use]
    pub fn avoiding(self, threats: impl IntoIterator<Item = Vec3>) -> Self {
        Self {
            avoid: threats.into_iter().collect(),
            ..self
        }
    }
}

/// A way over the floors and leaps, for a [`Follower`](super::Follower).
#[derive(Debug, Clone, PartialEq)]
pub struct Path {
    /// The id of its tactics.
    pub(super) tactics: u64,
    pub(super) query: PathQuery,
    /// A straight walk leads from each to the next, or else its leap does. There is at least one.
    pub(super) waypoints: Vec<Waypoint>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Waypoint {
    pub floor: u32,
    pub at: Vec3,
    /// From the start.
    pub metres: f32,
    /// The leap that starts here.
    pub leap: Option<u32>,
}

impl Path {
    /// About how many metres the feet travel.
    pub fn length(&self) -> f32 {
        self.last().metres
    }

    /// Places along it, from start to end. They are at most a floor apart, except across a leap. A
    /// follower cuts their corners.
    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        self.waypoints.iter().map(|waypoint| waypoint.at)
    }

    /// The first of its points that is this many metres along it, or else its end.
    pub fn point_at(&self, metres: f32) -> Vec3 {
        let mut waypoints = self.waypoints.iter();
        let found = waypoints.find(|waypoint| waypoint.metres >= metres);
        found.unwrap_or(self.last()).at
    }

    /// How many jumps, climbs, drops and rides it takes.
    pub fn leaps(&self) -> usize {
        self.waypoints.iter().filter(|it| it.leap.is_some()).count()
    }

    pub(super) fn last(&self) -> &Waypoint {
        &self.waypoints[self.waypoints.len() - 1]
    }
}

/// What the cost of ground is multiplied by, for how many of some threats see a body on it.
pub fn exposure_toll(threats: &mut [Sight], feet: Vec3, crouched: bool) -> f32 {
    let mut toll = 1.0;
    let each = EXPOSURE_TOLL / threats.len() as f32;
    for threat in threats {
        if threat.sees_body(feet, crouched) {
            toll += each;
        }
    }
    toll
}

/// The two floors of a move that is not to be made.
pub(super) type Ban = [u32; 2];

struct ToGoal<'a> {
    tactics: &'a Tactics,
    floor: u32,
    threats: Vec<Sight<'a>>,
    bans: &'a [Ban],
    /// No way may take longer than this many metres of a sprint.
    max_effort: f32,
}

impl Guide for ToGoal<'_> {
    fn toll(&mut self, floor: u32) -> f32 {
        let floor = self.tactics.network().floor(floor);
        exposure_toll(&mut self.threats, floor.at, !floor.can_stand)
    }

    fn estimate(&self, floor: u32, way: &Visit) -> f32 {
        let straight = self.tactics.network().floor(self.floor).nearest(way.at) - way.at;
        let by_landmarks = self.tactics.0.landmarks.estimate(floor, self.floor);
        let estimate = by_landmarks.max(straight.length());
        if way.effort + estimate > self.max_effort {
            return f32::INFINITY;
        }
        estimate
    }

    fn allows(&self, from: u32, link: Link) -> bool {
        !self.bans.contains(&[from, link.to])
    }
}

impl Tactics {
    /// Finds a path. Gives `None` if an end has no baked floor, or nothing joins the two.
    pub fn path(&self, query: &PathQuery, rules: Rules) -> Option<Path> {
        let goal = self.network().floor_at(query.to, rules)?;
        self.path_to_floor(query, goal, &[], rules)
    }

    pub(super) fn path_to_floor(
        &self,
        query: &PathQuery,
        goal: u32,
        bans: &[Ban],
        rules: Rules,
    ) -> Option<Path> {
        let network = self.network();
        let start = network.floor_at(query.from, rules)?;
        let from = network.floor(start).nearest(query.from);
        let mut guide = ToGoal {
            tactics: self,
            floor: goal,
            threats: Vec::new(),
            bans,
            max_effort: f32::INFINITY,
        };
        let mut search = guide.search_from(start, from)?;
        if !query.avoid.is_empty() {
            let threats = query.avoid.iter();
            guide.threats = threats.map(|it| Sight::of_threat(*it, rules)).collect();
            guide.max_effort = search.visit(goal).effort + query.max_detour;
            search = guide.search_from(start, from).unwrap_or(search);
        }
        Some(Path {
            tactics: self.0.id,
            query: query.clone(),
            waypoints: waypoints_to(goal, query.to, &search, network),
        })
    }
}

impl<'a> ToGoal<'a> {
    /// A search from a place on a floor that has come to the goal, if it does.
    fn search_from(&mut self, start: u32, from: Vec3) -> Option<Search<'a>> {
        let shared = &self.tactics.0;
        let mut search = Search::new(&shared.network, &shared.scratch, start, from);
        loop {
            let floor = search.next_floor()?;
            if floor == self.floor {
                return Some(search);
            }
            search.expand(floor, self);
        }
    }
}

/// The way that a search has found to a floor, and on to the place of that nearest to a point.
fn waypoints_to(goal: u32, to: Vec3, search: &Search, network: &Network) -> Vec<Waypoint> {
    let end = network.floor(goal).nearest(to);
    let mut backward = vec![Waypoint {
        floor: goal,
        at: end,
        metres: search.visit(goal).metres_to(end),
        leap: None,
    }];
    let mut next = Some(goal);
    while let Some(floor) = next {
        let visit = search.visit(floor);
        backward.push(Waypoint {
            floor,
            at: network.floor(floor).at,
            metres: visit.metres,
            leap: None,
        });
        if let Some(leap) = visit.leap.map(|leap| network.leap(leap)) {
            backward.push(Waypoint {
                floor: leap.from,
                at: leap.start,
                metres: visit.metres - leap.metres,
                leap: visit.leap,
            });
        }
        next = visit.previous;
    }
    backward.reverse();
    backward
}
