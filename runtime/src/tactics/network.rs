//! The baked floors as a graph, and finding them by place.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::baked::{Baked, BakedLeap, BakedSpot, MAX_FLOOR_CELLS};
use super::patch::{CELL, Patch, cell_at, in_cells};
use crate::math::flat;
use crate::movement::TICK_SECONDS;
use crate::rules::Rules;

/// A point stands for a floor that is up to this many metres to its side, above it, or below it.
const REACH_ASIDE: f32 = 1.5;
const REACH_ABOVE: f32 = 1.0;
const REACH_BELOW: f32 = 3.0;
/// So many of the floors near a point are tried, nearest first, for one that no wall is in front of.
const MAX_FLOORS_TRIED: usize = 8;
/// Stopping on the spot that a leap starts from takes about this many seconds.
const LINE_UP_SECONDS: f32 = 0.35;

/// A move from one floor to another.
#[derive(Debug, Clone, Copy)]
pub struct Link {
    /// The floor that it ends on.
    pub to: u32,
    /// The leap that it is, or `None` for a walk.
    pub leap: Option<u32>,
}

/// What has been baked, with its indices.
pub struct Network {
    /// The data itself.
    pub baked: Baked,
    /// By floor.
    links: Lists<Link>,
    spots: Lists<u32>,
    /// The floors in each square of the largest floor's size. None lies across two.
    by_square: FxHashMap<IVec2, Vec<u32>>,
}

/// Many short lists in one block of memory.
struct Lists<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T> Lists<T> {
    fn new(lists: Vec<Vec<T>>) -> Self {
        let mut starts = vec![0];
        let mut items = Vec::new();
        for list in lists {
            items.extend(list);
            starts.push(items.len() as u32);
        }
        Self { starts, items }
    }

    fn get(&self, index: u32) -> &[T] {
        let index = index as usize;
        &self.items[self.starts[index] as usize..self.starts[index + 1] as usize]
    }
}

fn square_of(cell: IVec2) -> IVec2 {
    cell.div_euclid(IVec2::splat(MAX_FLOOR_CELLS))
}

impl Network {
    /// Its indices must be in range.
    pub fn new(baked: Baked) -> Self {
        let walk = |to: &u32| Link {
            to: *to,
            leap: None,
        };
        let walks = baked.walks.iter();
        let mut links: Vec<Vec<Link>> = walks.map(|it| it.iter().map(walk).collect()).collect();
        for (index, leap) in (0..).zip(&baked.leaps) {
            links[leap.from as usize].push(Link {
                to: leap.to,
                leap: Some(index),
            });
        }
        let mut spots = vec![Vec::new(); baked.floors.len()];
        for (index, spot) in (0..).zip(&baked.spots) {
            spots[spot.floor as usize].push(index);
        }
        let mut by_square: FxHashMap<IVec2, Vec<u32>> = FxHashMap::default();
        for (index, floor) in (0..).zip(&baked.floors) {
            let square = square_of(floor.low_cell());
            by_square.entry(square).or_default().push(index);
        }
        Self {
            baked,
            links: Lists::new(links),
            spots: Lists::new(spots),
            by_square,
        }
    }

    /// The floor with this index.
    pub fn floor(&self, floor: u32) -> &Patch {
        &self.baked.floors[floor as usize]
    }

    /// The leap with this index.
    pub fn leap(&self, leap: u32) -> &BakedLeap {
        &self.baked.leaps[leap as usize]
    }

    pub(super) fn spot(&self, spot: u32) -> &BakedSpot {
        &self.baked.spots[spot as usize]
    }

    /// The moves that start on a floor.
    pub fn links(&self, floor: u32) -> &[Link] {
        self.links.get(floor)
    }

    pub(super) fn spots_of(&self, floor: u32) -> &[u32] {
        self.spots.get(floor)
    }

    /// How many metres of a sprint take as long as one metre over a floor.
    pub fn slowness(&self, floor: u32) -> f32 {
        if self.floor(floor).can_stand {
            1.0
        } else {
            (self.baked.sprint_speed / self.baked.crouch_speed).max(1.0)
        }
    }

    /// How many metres of a sprint take as long as a leap.
    pub fn cost_of(&self, leap: &BakedLeap) -> f32 {
        let seconds = leap.ticks() as f32 * TICK_SECONDS + LINE_UP_SECONDS;
        // A search takes a straight sprint as the least that any way costs.
        (seconds * self.baked.sprint_speed).max(leap.start.distance(leap.end))
    }

    /// The floor that a point stands for: the nearest that is not behind a wall or under another.
    pub fn floor_at(&self, point: Vec3, rules: Rules) -> Option<u32> {
        let step_height = rules.profile.body.step_height;
        let mut near: Vec<(f32, u32)> = Vec::new();
        for floor in self.floors_around(point) {
            let offset = self.floor(floor).nearest(point) - point;
            if flat(offset).length() <= REACH_ASIDE
                && (-REACH_BELOW..=REACH_ABOVE).contains(&offset.y)
            {
                near.push((offset.length(), floor));
            }
        }
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        let knee = Vec3::Y * (step_height + rules.profile.body.crouch_height) / 2.0;
        let mut nearest = near.iter().map(|(_, floor)| *floor).take(MAX_FLOORS_TRIED);
        nearest.find(|floor| {
            let place = self.floor(*floor).nearest(point);
            let (direction, distance) = (point - place).normalize_and_length();
            distance == 0.0 || rules.world.ray(place + knee, direction, distance).is_none()
        })
    }

    fn floors_around(&self, point: Vec3) -> impl Iterator<Item = u32> {
        let low = square_of(cell_at(point.xz() - REACH_ASIDE));
        let high = square_of(cell_at(point.xz() + REACH_ASIDE));
        let row = move |x| (low.y..=high.y).map(move |z| IVec2::new(x, z));
        let squares = (low.x..=high.x).flat_map(row);
        squares
            .filter_map(|square| self.by_square.get(&square))
            .flatten()
            .copied()
    }

    /// The floor whose square the feet are in, and no more than `slack` metres above or below.
    pub fn floor_under(&self, feet: Vec3, slack: f32) -> Option<u32> {
        let cell = cell_at(feet.xz());
        let floors = self.by_square.get(&square_of(cell))?;
        floors.iter().copied().find(|floor| {
            let floor = self.floor(*floor);
            floor.has_cell(cell) && (floor.nearest(feet).y - feet.y).abs() <= slack
        })
    }

    /// Follows a straight line from a point of a floor, seen from above, over the walks. Returns the
    /// floor that it ends on, unless it meets an edge, or a floor that can't be cut across.
    pub fn trace(&self, mut floor: u32, from: Vec3, to: Vec3) -> Option<u32> {
        let start = in_cells(from.xz());
        let line = (to - from).xz() / CELL;
        let goal = cell_at(to.xz());
        // Each floor that is entered is at least one cell nearer.
        let cells = goal.saturating_sub(self.floor(floor).low_cell()).as_vec2();
        let most_floors = cells.abs().element_sum() as i32 + 2 * MAX_FLOOR_CELLS;
        for crossed in 0..most_floors {
            let patch = self.floor(floor);
            if patch.has_cell(goal) {
                return Some(floor);
            }
            let is_open = patch.is_whole && patch.can_stand;
            if crossed > 0 && !is_open {
                break;
            }
            let next = next_cell(patch, start, line);
            let mut walks = self.links(floor).iter().filter(|link| link.leap.is_none());
            floor = walks.find(|link| self.floor(link.to).has_cell(next))?.to;
        }
        None
    }
}

/// The cell by which a line leaves a floor's square. All is in cells. Through a corner it is the
/// cell to one side, since only single cells are linked corner to corner.
fn next_cell(floor: &Patch, start: Vec2, line: Vec2) -> IVec2 {
    let low = floor.low_cell();
    let high = low + floor.cells;
    let is_rising = line.cmpgt(Vec2::ZERO);
    let far_edges = IVec2::select(is_rising, high, low).as_vec2();
    let shares = Vec2::select(
        line.cmpeq(Vec2::ZERO),
        Vec2::INFINITY,
        (far_edges - start) / line,
    );
    let axis = usize::from(shares.y < shares.x);
    let exit = start + line * shares[axis];
    let mut cell = exit.floor().as_ivec2().clamp(low, high - 1);
    cell[axis] = IVec2::select(is_rising, high, low - 1)[axis];
    cell
}
