//! Numbers as they are written in JSON.

use glam::Vec3;
use serde::{Serialize, Serializer};

/// A number that is written with three decimals, which for a length is to the millimetre.
pub(crate) struct Rounded(pub f32);

/// Three of those.
#[derive(Serialize)]
pub(crate) struct Vector([Rounded; 3]);

impl From<Vec3> for Vector {
    fn from(vector: Vec3) -> Self {
        Self(vector.to_array().map(Rounded))
    }
}

impl Serialize for Rounded {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let rounded = (f64::from(self.0) * 1e3).round() / 1e3;
        // Adding zero turns −0 into 0.
        serializer.serialize_f64(rounded + 0.0)
    }
}
