//! What an eye sees.

use glam::Vec3;

use crate::movement::State;
use crate::rules::Rules;
use crate::world::ray_hits;

/// A body is seen if its head or its chest is. These are their shares of its height.
const BODY_POINTS: [f32; 2] = [0.88, 0.55];
/// So many triangles that have hidden something are tried before the world is.
const REMEMBERED: usize = 8;

/// What is seen from one point, in all directions and at any distance.
///
/// The level's fixed, colliding surfaces hide things. Props, platforms and invisible blockers, which
/// are tagged both `CollisionOnly` and `NoCover`, don't. Asking about neighbouring places in turn is
/// quick, since what hid the last is tried first.
#[derive(Debug, Clone)]
pub struct Sight<'a> {
    rules: Rules<'a>,
    eye: Vec3,
    /// The triangles that last hid something, relative to the eye. At first they have no area.
    blockers: [[Vec3; 3]; REMEMBERED],
}

impl<'a> Sight<'a> {
    /// From an eye.
    pub fn new(eye: Vec3, rules: Rules<'a>) -> Self {
        Self {
            rules,
            eye,
            blockers: Default::default(),
        }
    }

    /// From the eye of someone who stands with their feet at a point.
    pub fn of_threat(feet: Vec3, rules: Rules<'a>) -> Self {
        Self::new(State::new(feet, 0.0).eye(rules.profile), rules)
    }

    /// Where it is seen from.
    pub fn eye(&self) -> Vec3 {
        self.eye
    }

    /// Whether nothing is between the eye and a point.
    pub fn sees(&mut self, point: Vec3) -> bool {
        let line = point - self.eye;
        let hides = |it: &[Vec3; 3]| ray_hits(*it, Vec3::ZERO, line).is_some_and(|it| it < 1.0);
        if let Some(index) = self.blockers.iter().position(hides) {
            self.blockers.swap(0, index);
            return false;
        }
        let Some(blocker) = self.rules.world.first_opaque_triangle(self.eye, line) else {
            return true;
        };
        self.blockers.rotate_right(1);
        self.blockers[0] = blocker.corners;
        false
    }

    /// Whether it sees the head or the chest of a body with its feet at a point.
    pub fn sees_body(&mut self, feet: Vec3, crouched: bool) -> bool {
        let mut points = self.body_points(feet, crouched).into_iter();
        points.any(|point| self.sees(point))
    }

    /// The chest of such a body if that is seen, or else its head if that is.
    #[doc(hidden)]
    pub fn aim_at_body(&mut self, feet: Vec3, crouched: bool) -> Option<Vec3> {
        let mut lowest_first = self.body_points(feet, crouched).into_iter().rev();
        lowest_first.find(|point| self.sees(*point))
    }

    fn body_points(&self, feet: Vec3, crouched: bool) -> [Vec3; 2] {
        let height = self.rules.profile.body.height_when(crouched);
        BODY_POINTS.map(|share| feet + Vec3::Y * share * height)
    }
}
