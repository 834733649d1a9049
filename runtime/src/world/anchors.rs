//! Anchors and poles: slim things tagged for the hook, which holds at their axis.

use glam::Vec3;

use super::instance::Instance;
use crate::level::{NodeId, Tag};

/// A thing is slim if two of its sides are at most this long, in metres.
const SLIM: f32 = 1.0;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Anchor {
    pub node: NodeId,
    /// The ends of its axis. They are one point unless it is a pole.
    pub ends: [Vec3; 2],
    /// How far its surface is from the axis, at most.
    pub radius: f32,
}

impl Anchor {
    pub(super) fn of(instance: &Instance) -> Option<Self> {
        if instance.moves || !instance.tags.iter().all(|tags| tags.has(Tag::Grapple)) {
            return None;
        }
        let (bounds, to_world) = (instance.shape.bounds, instance.to_world);
        let mut sides = Vec3::AXES.map(|axis| {
            to_world
                .transform_vector3((axis * bounds.size()).as_dvec3())
                .as_vec3()
        });
        sides.sort_by(|a, b| a.length().total_cmp(&b.length()));
        let center = to_world
            .transform_point3(bounds.center().as_dvec3())
            .as_vec3();
        let [thin, thick, long] = sides;
        let (half, girth) = if long.length() > SLIM {
            (long / 2.0, thin + thick)
        } else {
            (Vec3::ZERO, thin + thick + long)
        };
        (thick.length() <= SLIM).then(|| Self {
            node: instance.node,
            ends: [center - half, center + half],
            radius: girth.length() / 2.0,
        })
    }

    /// The point of the axis that is nearest to a line of sight.
    pub fn nearest_to_line(&self, origin: Vec3, direction: Vec3) -> Vec3 {
        let [from, to] = self.ends;
        let (axis, offset) = ((to - from).reject_from_normalized(direction), origin - from);
        let share = if axis.length_squared() > 1e-9 {
            offset.dot(axis) / axis.length_squared()
        } else {
            0.0
        };
        from.lerp(to, share.clamp(0.0, 1.0))
    }
}
