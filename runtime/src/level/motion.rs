//! How an object moves in play.

use glam::Vec3;

/// How an object moves in play. One that moves collides and carries the character, but has no
/// surface classes.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub enum Motion {
    /// It stays where it is.
    #[default]
    Fixed,
    /// It is a moving platform.
    Shuttle(Shuttle),
    /// It falls and can be pushed, and has this mass in kilograms. Without avian3d it stays where
    /// it is.
    Prop(f32),
}

impl Motion {
    /// Its path, if it is a moving platform.
    pub fn shuttle(self) -> Option<Shuttle> {
        if let Self::Shuttle(shuttle) = self {
            Some(shuttle)
        } else {
            None
        }
    }
}

/// A path there and back, on which the place is a function of time alone. It eases in and out, and
/// waits at each end.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Shuttle {
    /// From where the object is placed to the far end, in metres.
    pub by: Vec3,
    /// How many seconds one way takes.
    pub seconds: f32,
    /// How many seconds it waits at each end.
    pub wait: f32,
}

impl Shuttle {
    /// The path of a platform that the game moves itself.
    #[cfg(feature = "plugin")]
    pub(crate) const NOWHERE: Self = Self {
        by: Vec3::ZERO,
        seconds: 1.0,
        wait: 0.0,
    };

    /// A path that is travelled in `seconds`, with no waiting.
    pub fn new(by: Vec3, seconds: f32) -> Self {
        Self {
            by,
            seconds,
            wait: 0.0,
        }
    }

    /// How far the object is from where it was placed, some seconds after play began.
    pub fn offset_at(&self, seconds: f64) -> Vec3 {
        // A leg is a wait and then one way. Legs go out and back in turn.
        let leg_seconds = f64::from(self.seconds + self.wait);
        let in_round_trip = seconds.rem_euclid(2.0 * leg_seconds);
        let in_leg = (in_round_trip % leg_seconds) as f32;
        let share = ((in_leg - self.wait) / self.seconds).clamp(0.0, 1.0);
        let smoothstep = share * share * (3.0 - 2.0 * share);
        let is_outward = in_round_trip < leg_seconds;
        if is_outward {
            self.by * smoothstep
        } else {
            self.by * (1.0 - smoothstep)
        }
    }
}
