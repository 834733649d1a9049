//! What moves in play: a level's platforms, and a game's own bodies. They collide and carry, but have no classes.

use std::sync::Arc;

use glam::Vec3;

use super::instance::{Instance, Interior};
use super::triangle::ray_hits;
use super::{Bounds, Triangle, World};
use crate::level::{Level, Shuttle};

/// Names a moving thing from one tick to the next.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Carrier {
    Platform(usize),
    /// A body of the game's, by an id that the game chose.
    Prop(u64),
}

#[derive(Clone)]
pub(super) struct Mover {
    pub id: Carrier,
    pub instance: Instance,
    /// A platform's way. A prop is placed anew each tick instead.
    pub shuttle: Option<Shuttle>,
    /// A prop's velocity at its origin, and its spin in radians a second.
    pub velocity: (Vec3, Vec3),
}

/// Those of some instances that move, numbered in the order of their nodes.
pub(super) fn platforms<'a>(
    instances: impl Iterator<Item = &'a Instance>,
    level: &Level,
) -> Arc<[Mover]> {
    let mut moving: Vec<&Instance> = instances.filter(|instance| instance.moves).collect();
    moving.sort_by_key(|instance| instance.node);
    let movers = moving.into_iter().enumerate().map(|(index, instance)| {
        let object = level.objects.get(&instance.node.object);
        Mover {
            id: Carrier::Platform(index),
            instance: instance.clone(),
            shuttle: object.and_then(|object| object.motion.shuttle()),
            velocity: Default::default(),
        }
    });
    movers.collect()
}

impl Mover {
    fn offset_at(&self, seconds: f64) -> Vec3 {
        self.shuttle
            .map_or(Vec3::ZERO, |shuttle| shuttle.offset_at(seconds))
    }
}

impl World {
    /// A box around the whole way of each platform or prop that another world doesn't have just so.
    pub(super) fn ways_not_in<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = Bounds> {
        let is_kept = |own: &Mover| {
            other
                .movers
                .iter()
                .any(|it| it.shuttle == own.shuttle && it.instance.same_as(&own.instance))
        };
        let changed = self.movers.iter().filter(move |own| !is_kept(own));
        changed.map(|own| {
            let way = own.shuttle.map_or(Vec3::ZERO, |shuttle| shuttle.by);
            own.instance.bounds.union(own.instance.bounds.moved(way))
        })
    }

    /// Like [`World::for_each_triangle`], for what moves, as it is after `seconds` of play.
    pub(super) fn for_each_moving_triangle(
        &self,
        origin: Vec3,
        region: Bounds,
        seconds: f64,
        mut visit: impl FnMut(Triangle, Carrier),
    ) {
        for mover in self.movers.iter() {
            let origin = origin.as_dvec3() - mover.offset_at(seconds).as_dvec3();
            if region
                .moved(origin.as_vec3())
                .touches(mover.instance.bounds)
            {
                mover.instance.for_each_triangle(
                    origin,
                    glam::Mat3::IDENTITY,
                    region,
                    |triangle, _| visit(triangle, mover.id),
                );
            }
        }
    }

    /// Whether a point is inside something that moves, as it is after `seconds` of play.
    pub(crate) fn is_in_mover(&self, point: Vec3, seconds: f64) -> bool {
        self.movers.iter().any(|mover| {
            let (instance, point) = (&mover.instance, point - mover.offset_at(seconds));
            let mut shells = instance
                .bounds
                .contains(point)
                .then(|| instance.shape.shells_holding(instance.local_point(point)))
                .into_iter()
                .flatten();
            shells.any(|shell| instance.interior(shell) == Interior::Solid)
        })
    }

    /// Whether something that moves is between two points.
    pub(crate) fn is_mover_between(&self, from: Vec3, to: Vec3, seconds: f64) -> bool {
        let mut found = false;
        self.for_each_moving_triangle(
            from,
            Bounds::around([Vec3::ZERO, to - from]),
            seconds,
            |triangle, _| {
                found |= ray_hits(triangle.corners, Vec3::ZERO, to - from)
                    .is_some_and(|share| share < 1.0);
            },
        );
        found
    }

    /// How far a point on a moving thing is carried in the `duration` that ends after `seconds` of play.
    pub(crate) fn carried_by(
        &self,
        carrier: Carrier,
        point: Vec3,
        seconds: f64,
        duration: f32,
    ) -> Vec3 {
        self.movers
            .iter()
            .find(|mover| mover.id == carrier)
            .map_or(Vec3::ZERO, |mover| {
                let (linear, spin) = mover.velocity;
                let turning = spin.cross(point - Vec3::from(mover.instance.placement.translation));
                mover.offset_at(seconds) - mover.offset_at(seconds - f64::from(duration))
                    + (linear + turning) * duration
            })
    }
}
