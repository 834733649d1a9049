//! All that the checks look at, and what several of them do with it.

use glam::Vec3;
use parapet_runtime::level::{Kind, Level, Marker, NodeId, Object, ObjectId};
use parapet_runtime::rules::Rules;
use parapet_runtime::world::Hit;

use super::{Check, Problem};
use crate::monitor::ProgressMonitor;
use crate::raycast;
use crate::routes::Reach;
use crate::tints::{Strip, Survey};

pub(super) struct Scene<'a> {
    pub level: &'a Level,
    pub survey: &'a Survey,
    pub rules: Rules<'a>,
    pub strips: Vec<Strip>,
    /// What is reached from the start, if routes were searched and the start has a floor.
    pub reach: Option<&'a Reach>,
    pub monitor: &'a ProgressMonitor,
}

/// Rounds to the millimetre, so that a fix writes short numbers to the level file.
pub(super) fn to_millimetre(metres: f32) -> f32 {
    (metres * 1e3).round() / 1e3
}

impl<'a> Scene<'a> {
    pub fn new(
        level: &'a Level,
        survey: &'a Survey,
        reach: Option<&'a Reach>,
        monitor: &'a ProgressMonitor,
    ) -> Self {
        Self {
            level,
            survey,
            rules: survey.rules(),
            strips: survey.strips(),
            reach,
            monitor,
        }
    }

    /// A problem with a whole object. `reason` goes on from its name, as in "is in a wall."
    pub fn object_problem(&self, check: Check, id: ObjectId, at: Vec3, reason: &str) -> Problem {
        self.problem(check, id, None, at, reason)
    }

    /// A problem with one node of an import. If the node has no name, as a block's doesn't, it is
    /// one with the whole object.
    pub fn node_problem(&self, check: Check, id: NodeId, at: Vec3, reason: &str) -> Problem {
        let nodes = &self.level.objects[&id.object].model().nodes;
        let Some(node) = nodes.get(id.node).filter(|node| !node.name.is_empty()) else {
            return self.object_problem(check, id.object, at, reason);
        };
        let mut problem = self.problem(check, id.object, Some(&node.name), at, reason);
        problem.node = Some(id.node);
        problem
    }

    fn problem(
        &self,
        check: Check,
        id: ObjectId,
        node_name: Option<&str>,
        at: Vec3,
        reason: &str,
    ) -> Problem {
        let object = &self.level.objects[&id];
        let key = match node_name {
            Some(node_name) => format!("{}: {node_name}", check.name),
            None => check.name.into(),
        };
        let name = node_name.unwrap_or(&object.name);
        let number = match object.kind() {
            Kind::Marker(Marker::Checkpoint { order, .. }) => format!(" (number {order})"),
            _ => String::new(),
        };
        let copy = object.copy().map(|copy| &self.level.objects[&copy].name);
        let within = copy.map(|copy| format!(" in {copy:?}")).unwrap_or_default();
        Problem {
            check,
            severity: check.severity,
            at,
            object: id,
            node: None,
            reason: format!("{name:?}{number}{within} {reason}"),
            fix: None,
            route: None,
            dismissed: object.dismissed.contains(&key),
            key,
        }
    }

    /// The moving platforms that are not hidden.
    pub fn platforms(&self) -> impl Iterator<Item = &Object> {
        let objects = self.level.objects.values();
        objects.filter(|object| object.motion.shuttle().is_some() && !object.hidden)
    }

    /// The wall at the middle of a strip, at a share of its height.
    pub fn wall_of(&self, strip: &Strip, share: f32) -> Option<Hit> {
        raycast::wall_at(self.rules, strip.at(0.5).at(share), strip.out)
    }

    /// The floor that a body with its feet at a point stands on. A capsule can stand with its axis
    /// over an edge, so the floor is looked for on four sides too.
    pub fn floor_under(&self, feet: Vec3) -> Option<Hit> {
        let body = &self.rules.profile.body;
        let sides = [Vec3::ZERO, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z];
        sides.into_iter().find_map(|side| {
            let origin = feet + side * body.radius / 2.0 + Vec3::Y * body.radius;
            self.rules.world.ray(origin, Vec3::NEG_Y, body.height)
        })
    }

    /// An upright block, grown `by` metres along its own axis that is nearest to `direction`.
    ///
    /// Gives `None` for any other object, or if nothing would be left of it. The same goes for a
    /// room, and for a block whose faces may come from a cut, a clip or its points, and so not follow
    /// its size.
    pub fn resized_block(&self, id: ObjectId, direction: Vec3, by: f32) -> Option<Object> {
        let original = &self.level.objects[&id];
        let &Kind::Block(mut block) = original.kind() else {
            return None;
        };
        let placement = original.placement;
        let is_upright = placement.turn.x == 0.0 && placement.turn.z == 0.0;
        let own_direction = placement.transform().inverse().transform_vector3(direction);
        let axis = own_direction.abs().max_position();
        let follows_size = !original.is_carved() && (axis == 1 || original.points().is_empty());
        block.size[axis] = to_millimetre(block.size[axis] + by / placement.scale[axis].abs());
        let is_sound = is_upright && placement.scale.y > 0.0 && block.size[axis] > 0.0;
        if !is_sound || !follows_size {
            return None;
        }
        let mut resized = original.clone();
        resized.set_block(block);
        Some(resized)
    }
}
