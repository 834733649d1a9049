//! Reads the survey back at a point: which tints are drawn there.

use glam::Vec3;
use parapet_runtime::rules::bulk::{FLUSH, PARALLEL, SEAM};
use parapet_runtime::world::{Bounds, Hit};

use super::{Survey, TileKey, Tint};
use crate::classes::{Class, Overlay};

/// A probe starts this many metres in front of its point, and looks twice as far.
const PROBE_DISTANCE: f32 = 0.1;
/// A point is in a tint's plane within this many metres. Of two flush faces only one is tinted, so
/// the point may be on the other.
const PLANE_TOLERANCE: f32 = 2.0 * FLUSH;

/// The classes that are drawn at one point, without those that a tag rules out.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Reading {
    is_drawn: [bool; Class::COUNT],
}

impl Reading {
    /// Whether a class is drawn there.
    pub fn has(&self, class: Class) -> bool {
        self.is_drawn[class.index()]
    }

    /// The class of an overlay that is drawn there, if one is.
    pub fn class_in(&self, overlay: Overlay) -> Option<Class> {
        let mut classes = overlay.classes().iter().copied();
        classes.find(|class| self.has(*class))
    }
}

impl Survey {
    /// Finds the surface at a point, looking against its unit `normal`.
    pub fn surface_at(&self, point: Vec3, normal: Vec3) -> Option<Hit> {
        let origin = point + normal * PROBE_DISTANCE;
        self.world.ray(origin, -normal, 2.0 * PROBE_DISTANCE)
    }

    /// The classes that are drawn where a ray has met the level. No tile may be stale.
    pub fn read(&self, hit: &Hit) -> Reading {
        let mut reading = Reading::default();
        let key = TileKey::at(hit.point);
        let Some(tile) = self.tiles.get(&key) else {
            return reading;
        };
        let rules = self.rules();
        let wall = rules.wall_index(hit).and_then(|it| tile.walls().get(it));
        let wall_tints = match wall {
            Some(wall) if rules.check_exposed(hit).is_ok() => wall.tints.as_slice(),
            _ => &[],
        };

        let point = hit.point - key.origin();
        // Far from the world's origin, the point itself is only so exact.
        let slack = SEAM.max(hit.point.abs().max_element() * f32::EPSILON);
        for tint in wall_tints.iter().chain(tile.tagged_tints()) {
            if !tint.barred && contains(tint, point, hit.normal, slack) {
                reading.is_drawn[tint.class.index()] = true;
            }
        }
        reading
    }
}

/// Whether a point with this normal is on a tint, or within `slack` metres of its edge.
fn contains(tint: &Tint, point: Vec3, normal: Vec3, slack: f32) -> bool {
    if tint.normal.dot(normal) <= PARALLEL {
        return false;
    }
    let off_plane = tint.normal.dot(point - tint.corners[0]);
    if off_plane.abs() > PLANE_TOLERANCE {
        return false;
    }
    let outline = tint.outline();
    for (from, to) in outline.edges() {
        // Clipping leaves edges so short that their direction is only rounding.
        if from.distance(to) <= SEAM {
            continue;
        }
        let inside_edge = (to - from).normalize().cross(point - from).dot(tint.normal);
        if inside_edge < -slack {
            return false;
        }
    }
    // The slack on a sliver's two long edges reaches far beyond its tip, which the box cuts off.
    let margin = tint.normal.abs() * PLANE_TOLERANCE + slack;
    let bounds = Bounds::around(tint.positions());
    bounds.grown(margin).contains(point)
}
