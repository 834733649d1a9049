//! The cost from a few far-flung floors to all others, which tells a search how far it has to go.
//!
//! No way from A to B costs less than (landmark to B) − (landmark to A). Among walls that is a far
//! better guide than a straight line.

use super::network::Network;
use super::search::{ScratchPool, Search, Unguided};

const COUNT: usize = 8;

/// For each floor, the cost to it from each landmark. It is infinite where there is no way.
pub(super) struct Landmarks(Vec<[f32; COUNT]>);

impl Landmarks {
    pub fn new(network: &Network, pool: &ScratchPool) -> Self {
        let floors = &network.baked.floors;
        let mut costs = vec![[f32::INFINITY; COUNT]; floors.len()];
        // Landmarks are on large floors, since a small one may be a perch that leads nowhere.
        let largest = floors.iter().map(|floor| floor.cells).max();
        let large = (0..floors.len()).filter(|it| Some(floors[*it].cells) == largest);
        for landmark in 0..COUNT {
            let to_nearest =
                |floor: &usize| costs[*floor].into_iter().fold(f32::INFINITY, f32::min);
            let farthest = large
                .clone()
                .max_by(|a, b| to_nearest(a).total_cmp(&to_nearest(b)));
            let Some(farthest) = farthest else {
                break;
            };
            let mut search = Search::new(network, pool, farthest as u32, floors[farthest].at);
            while let Some(floor) = search.next_floor() {
                costs[floor as usize][landmark] = search.visit(floor).cost;
                search.expand(floor, &mut Unguided);
            }
        }
        Self(costs)
    }

    /// About the least cost of a way between two floors. It is infinite if there is surely none.
    pub fn estimate(&self, from: u32, to: u32) -> f32 {
        let pairs = self.0[from as usize].iter().zip(&self.0[to as usize]);
        // A landmark that leads to neither gives NaN, which `max` ignores.
        pairs.fold(0.0, |most, (from, to)| most.max(to - from))
    }
}
