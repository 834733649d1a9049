//! Whether the character gets to a checkpoint or a finish.

use glam::Vec3;
use parapet_runtime::level::{Level, Marker, ObjectId, Volume};
use parapet_runtime::movement::State;
use parapet_runtime::world::Bounds;

use super::run::{Run, flat};
use super::{CELL, Reach, pilot, plans};

/// A checkpoint or a finish.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Gate {
    pub object: ObjectId,
    /// A finish has none.
    pub order: Option<u32>,
    pub volume: Volume,
}

impl Gate {
    /// A level's gates, in the order in which they count.
    pub fn all(level: &Level) -> Vec<Self> {
        let mut gates = Vec::from_iter(level.markers().filter_map(|(object, marker, transform)| match marker {
            Marker::Checkpoint { order, size } => {
                Some(Self { object, order: Some(order), volume: Volume::new(transform, size) })
            }
            Marker::Finish { size } => Some(Self { object, order: None, volume: Volume::new(transform, size) }),
            _ => None,
        }));
        gates.sort_by_key(|gate| gate.order.unwrap_or(u32::MAX));
        gates
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.volume.extremes())
    }
}

impl Reach {
    /// A reached patch, and a place on it at which, or in a leap from which, the body touches a gate.
    pub(crate) fn place_for(&self, gate: &Gate) -> Option<(usize, Vec3)> {
        let (map, body, bounds) = (self.graph().map(), &self.graph().map().profile.body, gate.bounds());
        let goal = bounds.center().with_y(bounds.min.y);
        let near = map.patches.iter().enumerate().filter(|(index, patch)| {
            self.has(*index) && bounds.grown(Vec3::splat(patch.half + body.height)).contains(patch.at)
        });
        let places = near.flat_map(|(index, patch)| {
            let cell = move |at: i32| {
                patch.at + Vec3::new((at / patch.cells) as f32, 0.0, (at % patch.cells) as f32) * CELL
                    - flat(Vec3::splat(patch.half))
            };
            (0..patch.cells * patch.cells).map(move |at| (index, patch.nearest(cell(at))))
        });
        let within =
            places.filter(|(index, feet)| gate.volume.is_touched([*feet; 2], body, !map.patches[*index].can_stand));
        let leaps_through = |(patch, from): &(usize, Vec3)| {
            plans::choose(map.rules(), &map.hooks, *from, goal).into_iter().any(|plan| {
                let mut run = Run::logged(map.rules(), State::new(map.patches[*patch].at, 0.0));
                pilot::back_up(&mut run, goal, plan).and_then(|()| pilot::fly(&mut run, goal, plan, &map.hooks));
                run.log
                    .iter()
                    .flatten()
                    .any(|(_, state)| gate.volume.is_touched([state.position; 2], body, state.crouched))
            })
        };
        let leap = || {
            self.nearest(goal).into_iter().map(|patch| (patch, map.patches[patch].nearest(goal))).find(leaps_through)
        };
        within.min_by(|a, b| a.1.distance(goal).total_cmp(&b.1.distance(goal))).or_else(leap)
    }
}
