//! How far a flight goes, by formula. That only chooses and times the moves; `step` says whether they work.

use parapet_runtime::profile::Profile;

/// A body in the air, and the moves that it has left.
#[derive(Debug, Clone, Copy)]
pub(super) struct Flight {
    /// Upward and onward, in metres a second.
    pub rise: f32,
    pub speed: f32,
    /// How many metres above its goal it is.
    pub above: f32,
    pub double_jump: bool,
    pub dash: bool,
}

/// How far below a lip the feet can be, with some to spare, and the hands still catch it.
pub(super) fn hands(profile: &Profile) -> f32 {
    if profile.ledge.enabled {
        profile.body.height + profile.ledge.reach_up - 2.0 * profile.ledge.band
    } else {
        0.0
    }
}

impl Flight {
    pub fn bare(self) -> Self {
        Self {
            double_jump: false,
            dash: false,
            ..self
        }
    }

    /// The speed of falling at which to make the next move, or `None` if the goal is too high.
    ///
    /// A flight goes farthest if all its arcs end at the same speed, so the energy is shared equally among them.
    pub fn switch_speed(self, profile: &Profile) -> Option<f32> {
        let second = if self.double_jump {
            profile.jump.double_jump_apex
        } else {
            0.0
        };
        let (stored, moves) = (
            2.0 * profile.jump.gravity * (self.above + second),
            f32::from(self.double_jump) + f32::from(self.dash),
        );
        let even = (stored + self.rise * self.rise) / (moves + 1.0);
        let is_late = self.rise < 0.0 && self.rise * self.rise > even;
        Some(if is_late {
            stored / moves.max(1.0)
        } else {
            even
        })
        .filter(|square| *square >= 0.0)
        .map(f32::sqrt)
    }

    /// The seconds of falling and rising until it comes down to the goal's height.
    pub fn seconds(self, profile: &Profile) -> Option<f32> {
        let end = self.switch_speed(profile)?;
        let second = if self.double_jump {
            profile.jump.speed_for(profile.jump.double_jump_apex) + end
        } else {
            0.0
        };
        Some(
            ((self.rise + end).max(0.0) + second + if self.dash { end } else { 0.0 })
                / profile.jump.gravity,
        )
    }

    /// The metres that it covers in that time, or none if the goal is too high.
    pub fn range(self, profile: &Profile) -> f32 {
        let dash = if self.dash {
            profile.dash.distance
        } else {
            0.0
        };
        self.seconds(profile).map_or(0.0, |seconds| {
            let steered =
                (profile.jump.air_control * seconds / 2.0 + self.speed).min(profile.walk.speed);
            self.speed.max(steered) * seconds + dash
        })
    }
}
