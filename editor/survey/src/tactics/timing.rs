//! How many seconds of sprinting each place is from each team's starts.
//!
//! It is an any-angle search: a floor's time is measured straight from the last corner of the way
//! to it, so the contours of open ground are round.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec3;
use parapet_runtime::rules::bulk::{Polygon, Span};
use parapet_runtime::tactics::{Link, Network};
use rayon::prelude::*;

use super::ground::GroundCell;
use super::{Battlefield, Post, Team};
use crate::floor_overlay::{FloorOverlay, Shade};

/// Contours are the first of these many seconds apart that makes no more than `MAX_CONTOURS`.
const INTERVALS: [f32; 6] = [0.5, 1.0, 2.0, 5.0, 10.0, 30.0];
const MAX_CONTOURS: f32 = 12.0;
/// A contour is this share of the interval wide.
const CONTOUR_WIDTH: f32 = 0.035;
/// The teams meet where their times are within this share of the interval.
const MEETING_WIDTH: f32 = 0.08;

/// The times from the starts of each of some teams.
pub struct Timing {
    field: Battlefield,
    /// By team, and then by floor.
    ways: Vec<Vec<Option<Way>>>,
    interval: f32,
}

/// The last straight stretch of the quickest way to a floor.
#[derive(Clone, Copy)]
struct Way {
    corner: Vec3,
    corner_floor: u32,
    /// As far as the corner, in metres of a sprint.
    cost: f32,
}

impl Way {
    fn cost_to(self, point: Vec3) -> f32 {
        self.cost + self.corner.distance(point)
    }
}

impl Battlefield {
    /// The times from the starts of each of some teams.
    pub fn timing(&self, teams: &[Team]) -> Timing {
        let ways = teams.par_iter().map(|team| self.ways_from(&team.starts));
        let mut timing = Timing {
            field: self.clone(),
            ways: ways.collect(),
            interval: 0.0,
        };
        timing.interval = timing.fitting_interval();
        timing
    }

    fn ways_from(&self, starts: &[Post]) -> Vec<Option<Way>> {
        let network = self.tactics().network();
        let mut ways: Vec<Option<Way>> = vec![None; network.baked.floors.len()];
        let mut is_final = vec![false; ways.len()];
        // By the bits of the cost, which sort as it does.
        let mut queue = BinaryHeap::new();
        for start in starts {
            let feet = self.footing(start.feet).unwrap_or(start.feet);
            if let Some(floor) = network.floor_at(feet, self.rules()) {
                ways[floor as usize] = Some(Way {
                    corner: network.floor(floor).nearest(feet),
                    corner_floor: floor,
                    cost: 0.0,
                });
                queue.push(Reverse((0, floor)));
            }
        }
        while let Some(Reverse((_, floor))) = queue.pop() {
            let was_final = std::mem::replace(&mut is_final[floor as usize], true);
            let Some(way) = ways[floor as usize].filter(|_| !was_final) else {
                continue;
            };
            for &link in network.links(floor) {
                let middle = network.floor(link.to).at;
                let to_beat = ways[link.to as usize].map_or(f32::INFINITY, |it| it.cost_to(middle));
                if is_final[link.to as usize] || way.cost_to(middle) >= to_beat {
                    continue;
                }
                let next = extended(way, floor, link, network);
                if next.cost_to(middle) < to_beat {
                    ways[link.to as usize] = Some(next);
                    queue.push(Reverse((next.cost_to(middle).to_bits(), link.to)));
                }
            }
        }
        ways
    }
}

/// The way to a floor, gone on by one of its links.
fn extended(way: Way, floor: u32, link: Link, network: &Network) -> Way {
    if let Some(leap) = link.leap.map(|leap| network.leap(leap)) {
        return Way {
            corner: leap.end,
            corner_floor: leap.to,
            cost: way.cost_to(leap.start) + network.cost_of(leap),
        };
    }
    let goal = network.floor(link.to);
    if goal.can_stand && network.trace(way.corner_floor, way.corner, goal.at) == Some(link.to) {
        return way;
    }
    let corner = network.floor(floor).at;
    let delay = corner.distance(goal.at) * (network.slowness(link.to) - 1.0);
    Way {
        corner,
        corner_floor: floor,
        cost: way.cost_to(corner) + delay,
    }
}

impl Timing {
    fn network(&self) -> &Network {
        self.field.tactics().network()
    }

    /// For each team, the seconds to a place, if it gets there.
    pub fn seconds_to(&self, feet: Vec3) -> Vec<Option<f32>> {
        let floor = self.network().floor_at(feet, self.field.rules());
        let by_team = self.ways.iter().map(|ways| {
            let floor = floor?;
            let place = self.network().floor(floor).nearest(feet);
            Some(self.seconds(ways[floor as usize]?, place))
        });
        by_team.collect()
    }

    fn seconds(&self, way: Way, point: Vec3) -> f32 {
        way.cost_to(point) / self.network().baked.sprint_speed
    }

    /// The teams that get to a point of a floor, with their ways, the soonest first.
    fn ways_to(&self, floor: u32, point: Vec3) -> Vec<(usize, Way)> {
        let teams = self.ways.iter().enumerate();
        let ways = teams.filter_map(|(team, ways)| Some((team, ways[floor as usize]?)));
        let mut ways = Vec::from_iter(ways);
        ways.sort_by(|a, b| a.1.cost_to(point).total_cmp(&b.1.cost_to(point)));
        ways
    }

    /// How many seconds apart its contours are.
    pub fn interval(&self) -> f32 {
        self.interval
    }

    fn fitting_interval(&self) -> f32 {
        let mut latest: f32 = 0.0;
        for (index, floor) in (0..).zip(&self.network().baked.floors) {
            if let Some((_, way)) = self.ways_to(index, floor.at).first() {
                latest = latest.max(self.seconds(*way, floor.at));
            }
        }
        let fitting = INTERVALS.into_iter().find(|it| latest / it <= MAX_CONTOURS);
        fitting.unwrap_or(INTERVALS[INTERVALS.len() - 1])
    }

    /// Each floor in the colour of the team that gets there first, with that team's contours, and
    /// the line where two meet. `colors` are by team, in sRGB.
    pub fn overlay(&self, colors: &[[u8; 3]]) -> FloorOverlay {
        let ground = self.field.ground();
        ground.drawn(|cell, overlay| self.draw(cell, colors, overlay))
    }

    fn draw(&self, cell: &GroundCell, colors: &[[u8; 3]], to: &mut FloorOverlay) {
        let interval = self.interval;
        let mut add = |polygon: &Polygon, shade: Shade| {
            if !polygon.is_empty() {
                to.add_floor(
                    cell.is_exterior,
                    polygon.corners.iter().map(|it| (*it, shade)),
                );
            }
        };
        let ways = self.ways_to(cell.floor, cell.polygon.center());
        let meeting = MEETING_WIDTH * interval;
        for (rank, &(team, way)) in ways.iter().enumerate().take(2) {
            let seconds = |point: Vec3| self.seconds(way, point);
            let mut own = cell.polygon.clone();
            if let Some(&(_, rival)) = ways.get(1 - rank) {
                let lead = |point: Vec3| self.seconds(rival, point) - seconds(point);
                let mut tied = own.clone();
                tied.clip_to(Span::new(0.0, meeting), lead);
                add(&tied, Shade::Meeting);
                own.clip(|point| lead(point) - meeting);
            }
            add(&own, Shade::Territory(colors[team]));

            let nearest = (seconds(cell.polygon.center()) / interval).round().max(1.0);
            let half_width = CONTOUR_WIDTH * interval / 2.0;
            own.clip_to(Span::around(nearest * interval, half_width), seconds);
            add(&own, Shade::Contour(colors[team]));
        }
    }
}
