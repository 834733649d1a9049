//! The floor below a region of a wall, as a line of few points. It decides how faint a tint is.

use glam::Vec3;
use parapet_runtime::rules::Rules;
use parapet_runtime::rules::bulk::{Reach, Trapezoid, WallPlane};

/// The floor is looked for this often along the wall, in metres.
const SAMPLE_SPACING: f32 = 1.0;
/// The floor is straight while it keeps within this many metres of a line.
const MAX_STRAY: f32 = 0.1;

/// The floor under a body that is beside one place on the wall, in the wall's frame.
#[derive(Clone, Copy)]
pub(super) struct FloorPoint {
    pub along: f32,
    /// `None` over a void.
    height: Option<f32>,
}

/// The floor under a trapezoid from end to end, at each place where its slope changes.
///
/// It extends `reach` down to that floor, so that an edit there repaints the wall.
pub(super) fn below(
    rules: Rules,
    plane: &WallPlane,
    trapezoid: &Trapezoid,
    reach: &mut Reach,
) -> Vec<FloorPoint> {
    let mut line: Vec<FloorPoint> = Vec::new();
    for along in trapezoid.along.evenly(SAMPLE_SPACING) {
        let bottom = trapezoid.at(along).heights.low;
        let beside = plane.to_world(plane.in_front(along, bottom, rules.profile.body.radius));
        let floor = rules.world.ray(beside, Vec3::NEG_Y, f32::MAX);
        let height = floor.map(|hit| bottom - hit.distance);
        reach.go_down_to(height.unwrap_or(f32::MIN));

        let point = FloorPoint { along, height };
        if let [.., before, last] = line[..]
            && last.is_on_line(before, point)
        {
            line.pop();
        }
        line.push(point);
    }
    line
}

impl FloorPoint {
    /// The floor's height at a place on the way to the next point. Where one of the two is over a
    /// void, it is the other's.
    pub fn height_toward(self, next: Self, along: f32) -> Option<f32> {
        let (Some(own), Some(other)) = (self.height, next.height) else {
            return self.height.or(next.height);
        };
        Some(own + (other - own) * (along - self.along) / (next.along - self.along))
    }

    /// Whether the line between its neighbours says the same as it does.
    fn is_on_line(self, before: Self, after: Self) -> bool {
        match (before.height, self.height, after.height) {
            (None, None, None) => true,
            (Some(_), Some(own), Some(_)) => before
                .height_toward(after, self.along)
                .is_some_and(|on_line| (on_line - own).abs() <= MAX_STRAY),
            _ => false,
        }
    }
}
