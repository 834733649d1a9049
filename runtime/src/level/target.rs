//! The point that a jump pad or a zipline leads to.
//!
//! It is a point in the level, as a designer types it, and not in its marker's own space. So
//! whatever moves a marker as a whole must carry its target along.

use glam::{Affine3A, Vec3};

use super::placement::to_four_decimals;
use super::{Kind, Marker, Object, ParameterValue};

impl Marker {
    /// A marker with a parameter of this key has a target.
    pub(super) const TARGET_KEY: &str = "to";

    /// The point in the level that it leads to, if it is of a kind that has one.
    pub fn target(mut self) -> Option<Vec3> {
        self.target_mut().copied()
    }

    fn target_mut(&mut self) -> Option<&mut Vec3> {
        self.parameters()
            .find_map(|(parameter, value)| match value {
                ParameterValue::Vector(to) if parameter.key == Self::TARGET_KEY => Some(to),
                _ => None,
            })
    }
}

impl Object {
    /// Its marker's [`target`](Marker::target).
    #[doc(hidden)]
    pub fn target(&self) -> Option<Vec3> {
        match self.kind {
            Kind::Marker(marker) => marker.target(),
            _ => None,
        }
    }

    /// Replaces that, if it has one.
    #[doc(hidden)]
    pub fn set_target(&mut self, to: Vec3) {
        if let Kind::Marker(marker) = &mut self.kind
            && let Some(target) = marker.target_mut()
        {
            *target = to;
        }
    }

    /// Transforms its target, if it has one. The result is rounded, since a file may hold it.
    #[doc(hidden)]
    pub fn carry_target(&mut self, by: Affine3A) {
        if let Some(to) = self.target()
            && by != Affine3A::IDENTITY
        {
            self.set_target(to_four_decimals(by.transform_point3(to)));
        }
    }
}
