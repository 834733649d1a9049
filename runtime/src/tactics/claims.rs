//! Keeping two bots from one spot.

use glam::Vec3;

use super::Spot;
use crate::profile::Profile;

/// Two stances are one spot within this many body radii, which leaves some elbow room.
const SPACING: f32 = 2.6;

/// Who has which spot. An `Owner` is whatever a game knows its bots by, and has one spot at most.
#[derive(Debug, Clone)]
pub struct Claims<Owner> {
    /// In metres.
    spacing: f32,
    stances: Vec<(Owner, Vec3)>,
}

impl<Owner: PartialEq> Claims<Owner> {
    /// No claims, among bodies of this profile.
    pub fn new(profile: &Profile) -> Self {
        Self {
            spacing: SPACING * profile.body.radius,
            stances: Vec::new(),
        }
    }

    /// Whether nobody else has a spot, or one so near that the bodies would touch.
    pub fn is_free_for(&self, owner: &Owner, spot: &Spot) -> bool {
        let mut others = self.stances.iter().filter(|(other, _)| other != owner);
        others.all(|(_, stance)| stance.distance(spot.stance) >= self.spacing)
    }

    /// Gives an owner a spot in place of its last, if that is free. Returns whether it was.
    pub fn claim(&mut self, owner: Owner, spot: &Spot) -> bool {
        let is_free = self.is_free_for(&owner, spot);
        if is_free {
            self.release(&owner);
            self.stances.push((owner, spot.stance));
        }
        is_free
    }

    /// Frees an owner's spot, if it has one.
    pub fn release(&mut self, owner: &Owner) {
        self.stances.retain(|(other, _)| other != owner);
    }
}
