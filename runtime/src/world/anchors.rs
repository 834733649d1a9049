//! Anchors and poles: slim things tagged for the hook, which holds at their axis.

use glam::Vec3;

use super::instance::Instance;
use crate::level::{NodeId, Tag};

/// A thing is slim if two of its sides are at most this long, in metres.
const SLIM: f32 = 1.0;
/// An axis is a point to the viewer if the square of its length across the line of sight is at
/// most this, in square metres.
const END_ON_SQUARED: f32 = 1e-9;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Anchor {
    pub node: NodeId,
    /// The ends of its axis. They are one point unless it is a pole.
    pub ends: [Vec3; 2],
    /// How far its surface is from the axis at most, in metres.
    pub radius: f32,
}

impl Anchor {
    pub(super) fn of(instance: &Instance) -> Option<Self> {
        if instance.moves || !instance.tags.iter().all(|tags| tags.has(Tag::Grapple)) {
            return None;
        }
        let bounds = instance.shape.bounds;
        let to_world = instance.to_world;
        let mut sides = Vec3::AXES.map(|axis| {
            let side = axis * bounds.size();
            to_world.transform_vector3(side.as_dvec3()).as_vec3()
        });
        sides.sort_by(|a, b| a.length().total_cmp(&b.length()));
        let [shortest, middle, longest] = sides;
        let is_slim = middle.length() <= SLIM;
        if !is_slim {
            return None;
        }
        let is_pole = longest.length() > SLIM;
        let (half_axis, diagonal) = if is_pole {
            (longest / 2.0, shortest + middle)
        } else {
            (Vec3::ZERO, shortest + middle + longest)
        };
        let center = to_world
            .transform_point3(bounds.center().as_dvec3())
            .as_vec3();
        Some(Self {
            node: instance.node,
            ends: [center - half_axis, center + half_axis],
            radius: diagonal.length() / 2.0,
        })
    }

    /// The point of the axis that is nearest to a line of sight, whose `direction` is a unit.
    pub fn nearest_to_line(&self, origin: Vec3, direction: Vec3) -> Vec3 {
        let [from, to] = self.ends;
        let across_sight = (to - from).reject_from_normalized(direction);
        let length_squared = across_sight.length_squared();
        let share = if length_squared > END_ON_SQUARED {
            (origin - from).dot(across_sight) / length_squared
        } else {
            0.0
        };
        from.lerp(to, share.clamp(0.0, 1.0))
    }
}
