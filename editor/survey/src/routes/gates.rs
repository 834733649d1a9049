//! Whether the character gets to a checkpoint or a finish.

use glam::Vec3;
use parapet_runtime::level::Gate;
use parapet_runtime::math::flat;
use parapet_runtime::movement::State;
use parapet_runtime::world::Bounds;

use super::graph::Map;
use super::run::Run;
use super::{CELL, Reach, pilot, plans};

/// The place that a leap through a gate aims at.
pub(super) fn foot_of(gate: &Gate) -> Vec3 {
    gate.volume.center().with_y(gate.volume.extremes()[0].y)
}

pub(super) fn touches(gate: &Gate, state: &State, map: &Map) -> bool {
    gate.volume
        .is_touched([state.position; 2], &map.profile.body, state.crouched)
}

impl Reach {
    /// A reached patch, and a place on it at which, or in a leap from which, the body touches a gate. A trap comes last.
    pub(crate) fn place_for(&self, gate: &Gate) -> Option<(usize, Vec3)> {
        let (map, body, bounds) = (
            self.graph().map(),
            &self.graph().map().profile.body,
            Bounds::around(gate.volume.extremes()),
        );
        let goal = foot_of(gate);
        let near = map.patches.iter().enumerate().filter(|(index, patch)| {
            self.has(*index)
                && bounds
                    .grown(Vec3::splat(patch.half + body.height))
                    .contains(patch.at)
        });
        let places = near.flat_map(|(index, patch)| {
            let cell = move |at: i32| {
                patch.at
                    + Vec3::new((at / patch.cells) as f32, 0.0, (at % patch.cells) as f32) * CELL
                    - flat(Vec3::splat(patch.half))
            };
            (0..patch.cells * patch.cells).map(move |at| (index, patch.nearest(cell(at))))
        });
        let within = places.filter(|(index, feet)| {
            gate.volume
                .is_touched([*feet; 2], body, !map.patches[*index].can_stand)
        });
        let leaps_through = |(patch, from): &(usize, Vec3)| {
            plans::choose(map.rules(), &map.hooks, *from, goal)
                .into_iter()
                .any(|plan| {
                    let mut run = Run::logged(map.rules(), State::new(map.patches[*patch].at, 0.0));
                    pilot::back_up(&mut run, goal, plan)
                        .and_then(|()| pilot::fly(&mut run, goal, plan, &map.hooks));
                    run.log
                        .iter()
                        .flatten()
                        .any(|(_, state)| touches(gate, state, map))
                })
        };
        let leap = || {
            let mut near = self.nearest(goal);
            near.sort_by_key(|patch| self.is_trap(*patch));
            near.into_iter()
                .map(|patch| (patch, map.patches[patch].nearest(goal)))
                .find(leaps_through)
        };
        match within
            .min_by_key(|(patch, feet)| (self.is_trap(*patch), feet.distance(goal).to_bits()))
        {
            Some(place) if self.is_trap(place.0) => leap()
                .filter(|(patch, _)| !self.is_trap(*patch))
                .or(Some(place)),
            place => place.or_else(leap),
        }
    }
}
