//! What moves in play: a level's platforms, and a game's own bodies. They collide and carry, but
//! have no classes.

use std::sync::Arc;

use glam::{Mat3, Vec3};

use super::instance::{Instance, Interior};
use super::triangle::ray_hits;
use super::{Bounds, Triangle, World};
use crate::level::{Level, Shuttle};

/// Names a moving thing from one tick to the next.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Carrier {
    /// One of the level's objects, by the number of its id.
    Platform(u32),
    /// A body of the game's, by an id that the game chose.
    Prop(u64),
}

#[derive(Clone)]
pub(super) struct Mover {
    pub id: Carrier,
    pub instance: Instance,
    /// A platform's path. A prop is placed anew each tick instead.
    pub shuttle: Option<Shuttle>,
    /// That of a prop, or of an object that the game moves, at the instance's origin.
    pub velocity: Velocity,
}

/// How a rigid thing moves, at one point of it.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Velocity {
    /// In metres a second.
    pub linear: Vec3,
    /// In radians a second.
    pub spin: Vec3,
}

impl Velocity {
    /// The same at a point that is `offset` from that one.
    pub fn at(self, offset: Vec3) -> Self {
        Self {
            linear: self.linear + self.spin.cross(offset),
            ..self
        }
    }
}

/// Those of some instances that move, in the order of their nodes.
pub(super) fn platforms<'a>(
    instances: impl Iterator<Item = &'a Instance>,
    level: &Level,
) -> Arc<[Mover]> {
    let mut moving: Vec<&Instance> = instances.filter(|instance| instance.moves).collect();
    moving.sort_by_key(|instance| instance.node);
    let movers = moving.into_iter().map(|instance| {
        let object = level.objects.get(&instance.node.object);
        Mover {
            id: Carrier::Platform(instance.node.object.number()),
            instance: instance.clone(),
            shuttle: object.and_then(|object| object.motion.shuttle()),
            velocity: Velocity::default(),
        }
    });
    movers.collect()
}

impl Mover {
    /// How far it is from where it is placed, after `seconds` of play.
    fn offset_at(&self, seconds: f64) -> Vec3 {
        self.shuttle
            .map_or(Vec3::ZERO, |shuttle| shuttle.offset_at(seconds))
    }

    /// Whether a point is in one of its solids, after `seconds` of play.
    fn contains(&self, point: Vec3, seconds: f64) -> bool {
        let point = point - self.offset_at(seconds);
        if !self.instance.bounds.contains(point) {
            return false;
        }
        let mut shells = self.instance.shells_holding(point);
        shells.any(|shell| self.instance.interior(shell) == Interior::Solid)
    }
}

impl World {
    /// Like [`World::for_each_triangle`], for what moves, as it is after `seconds` of play.
    pub(super) fn for_each_moving_triangle(
        &self,
        origin: Vec3,
        region: Bounds,
        seconds: f64,
        mut visit: impl FnMut(Triangle, Carrier),
    ) {
        for mover in self.movers.iter() {
            // The instance stays where it is placed, and the query moves the other way.
            let origin = origin.as_dvec3() - mover.offset_at(seconds).as_dvec3();
            let instance = &mover.instance;
            if region.moved(origin.as_vec3()).touches(instance.bounds) {
                instance.for_each_triangle(origin, Mat3::IDENTITY, region, |triangle, _| {
                    visit(triangle, mover.id);
                });
            }
        }
    }

    /// Whether a point is inside something that moves, as it is after `seconds` of play.
    pub(crate) fn is_in_mover(&self, point: Vec3, seconds: f64) -> bool {
        self.movers
            .iter()
            .any(|mover| mover.contains(point, seconds))
    }

    /// Whether something that moves is between two points, after `seconds` of play.
    pub(crate) fn is_mover_between(&self, from: Vec3, to: Vec3, seconds: f64) -> bool {
        let path = to - from;
        let region = Bounds::around([Vec3::ZERO, path]);
        let mut is_blocked = false;
        self.for_each_moving_triangle(from, region, seconds, |triangle, _| {
            let hit = ray_hits(triangle.corners, Vec3::ZERO, path);
            is_blocked |= hit.is_some_and(|share| share < 1.0);
        });
        is_blocked
    }

    /// How far a point on a moving thing is carried in the `duration` that ends after `seconds` of
    /// play.
    pub(crate) fn carried_by(
        &self,
        carrier: Carrier,
        point: Vec3,
        seconds: f64,
        duration: f32,
    ) -> Vec3 {
        let Some(mover) = self.movers.iter().find(|mover| mover.id == carrier) else {
            return Vec3::ZERO;
        };
        // A platform has only a path, and a prop only velocities.
        let along_path = mover.offset_at(seconds) - mover.offset_at(seconds - f64::from(duration));
        let from_origin = point - Vec3::from(mover.instance.placement.translation);
        along_path + mover.velocity.at(from_origin).linear * duration
    }
}
