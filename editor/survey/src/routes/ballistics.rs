//! How far a flight goes, by formula. That only chooses and times the moves, and playing them says
//! whether they work.

use parapet_runtime::profile::Profile;

/// A character in the air, and the moves that it has left.
#[derive(Debug, Clone, Copy)]
pub(super) struct Flight {
    /// Upward, in metres a second.
    pub rise: f32,
    /// Onward, in metres a second.
    pub speed: f32,
    /// How many metres above its goal it is.
    pub above: f32,
    pub double_jump: bool,
    pub dash: bool,
}

/// How many metres below a lip the feet can be, with some to spare, and the hands still catch it.
pub(super) fn climb_height(profile: &Profile) -> f32 {
    if profile.ledge.enabled {
        profile.body.height + profile.ledge.reach_up - 2.0 * profile.ledge.band
    } else {
        0.0
    }
}

impl Flight {
    /// The speed of falling at which to make the next move, or `None` if the goal is too high.
    ///
    /// Each move starts a new arc. A flight goes farthest if all its arcs end at the same speed, so
    /// the energy, as the square of a speed, is shared equally among them.
    pub fn switch_speed(self, profile: &Profile) -> Option<f32> {
        let extra_height = if self.double_jump {
            profile.jump.double_jump_apex
        } else {
            0.0
        };
        let stored = 2.0 * profile.jump.gravity * (self.above + extra_height);
        let moves = f32::from(self.double_jump) + f32::from(self.dash);
        let equal_share = (stored + self.rise * self.rise) / (moves + 1.0);
        // An arc that has used more than its share leaves only what is stored for the others.
        let is_late = self.rise < 0.0 && self.rise * self.rise > equal_share;
        let square = if is_late {
            stored / moves.max(1.0)
        } else {
            equal_share
        };
        (square >= 0.0).then(|| square.sqrt())
    }

    /// The seconds of rising and falling until it comes down to the goal's height.
    pub fn seconds(self, profile: &Profile) -> Option<f32> {
        let end_speed = self.switch_speed(profile)?;
        // What gravity takes off the upward speed, over all the arcs.
        let mut speed_change = (self.rise + end_speed).max(0.0);
        if self.double_jump {
            speed_change += profile.jump.speed_for(profile.jump.double_jump_apex) + end_speed;
        }
        if self.dash {
            speed_change += end_speed;
        }
        Some(speed_change / profile.jump.gravity)
    }

    /// The metres that it covers in that time, or 0 if the goal is too high.
    pub fn range(self, profile: &Profile) -> f32 {
        let Some(seconds) = self.seconds(profile) else {
            return 0.0;
        };
        // Steering can bring a slow flight up to a walk. This is its mean speed then.
        let steered =
            (profile.jump.air_control * seconds / 2.0 + self.speed).min(profile.walk.speed);
        let dash = if self.dash {
            profile.dash.distance
        } else {
            0.0
        };
        self.speed.max(steered) * seconds + dash
    }
}
