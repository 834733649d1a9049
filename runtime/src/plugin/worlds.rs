//! The collision worlds: one for each set of collision layers that a character has.

use std::collections::BTreeSet;
use std::sync::Arc;

use avian3d::prelude::CollisionLayers;
use bevy::prelude::{Query, Res, ResMut, Resource};

use super::live::{Changes, LiveLevel};
use super::mirror::Mirror;
use super::{Character, Simulation};
use crate::level::ObjectId;
use crate::profile::Profile;
use crate::world::World;

/// That of the default layers is the first.
#[derive(Resource)]
pub(super) struct Worlds(Vec<LayeredWorld>);

/// A collision world without the game's moving bodies, which are placed anew on each tick.
#[derive(Default)]
struct LayeredWorld {
    layers: CollisionLayers,
    /// The objects that those layers pass through.
    left_out: BTreeSet<ObjectId>,
    world: World,
}

impl Default for Worlds {
    fn default() -> Self {
        Self(vec![LayeredWorld::default()])
    }
}

pub(super) fn build(
    mut worlds: ResMut<Worlds>,
    mut live: ResMut<LiveLevel>,
    mut simulation: ResMut<Simulation>,
    mirror: Res<Mirror>,
    characters: Query<(&Character, Option<&CollisionLayers>)>,
) {
    let mut all_layers = vec![CollisionLayers::default()];
    for layers in characters.iter().filter_map(|(_, layers)| layers) {
        if !all_layers.contains(layers) {
            all_layers.push(*layers);
        }
    }
    // The body's size only decides which shells are rooms, so the first character's serves all.
    let profile = match characters.iter().next() {
        Some((character, _)) => character.profile.clone(),
        None => Arc::new(live.level().profile().unwrap_or_default()),
    };

    let changes = live.take_changes();
    let mut next: Vec<LayeredWorld> = Vec::new();
    for layers in all_layers {
        let left_out = passed_through(layers, &live, &mirror);
        let world = match next.iter().find(|other| other.left_out == left_out) {
            Some(twin) => twin.world.clone(),
            None => worlds
                .nearest_to(layers)
                .edited(&mut live, &profile, &changes, &left_out),
        };
        next.push(LayeredWorld {
            layers,
            left_out,
            world,
        });
    }
    worlds.0 = next;

    simulation.world = worlds.0[0].in_motion(&live, &mirror);
    simulation.layered_worlds.clear();
    for layered in &worlds.0[1..] {
        let world = layered.in_motion(&live, &mirror);
        simulation.layered_worlds.push((layered.layers, world));
    }
}

fn passed_through(
    layers: CollisionLayers,
    live: &LiveLevel,
    mirror: &Mirror,
) -> BTreeSet<ObjectId> {
    let all = live.layered.iter().copied().chain(mirror.fixed_layers());
    let passable = all.filter(|(_, other)| !layers.interacts_with(*other));
    passable.map(|(id, _)| id).collect()
}

impl Worlds {
    /// The world that some layers had on the last tick, or else the default one.
    fn nearest_to(&self, layers: CollisionLayers) -> &LayeredWorld {
        let own = self.0.iter().find(|world| world.layers == layers);
        own.unwrap_or(&self.0[0])
    }
}

impl LayeredWorld {
    fn edited(
        &self,
        live: &mut LiveLevel,
        profile: &Profile,
        changes: &Changes,
        left_out: &BTreeSet<ObjectId>,
    ) -> World {
        if changes.is_everything {
            return live.without(left_out, |level| self.world.updated(level, profile));
        }
        let switched = self.left_out.symmetric_difference(left_out);
        let objects = Vec::from_iter(changes.objects.iter().chain(switched).copied());
        if objects.is_empty() {
            return self.world.clone();
        }
        live.without(left_out, |level| {
            self.world.edited_in_play(level, profile, &objects)
        })
    }

    fn in_motion(&self, live: &LiveLevel, mirror: &Mirror) -> World {
        let props = mirror.props(self.layers);
        let mut world = self.world.with_props(props, mirror.has_physics);
        for driven in &live.driven {
            world.drive(driven.id, driven.origin, driven.velocity);
        }
        world
    }
}
