//! All the ground on which a body is seen from one place.

use glam::Vec3;
use parapet_runtime::movement::State;
use parapet_runtime::tactics::Sight;
use rayon::prelude::*;

use super::Battlefield;
use super::ground::GroundSample;
use crate::floor_overlay::{FloorOverlay, Seen, Shade};

/// So many neighbouring samples share one [`Sight`], and so what hid the last.
const BATCH: usize = 512;

/// What is seen from one place.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct SightView {
    /// Where it is seen from.
    pub eye: Vec3,
    /// The floors on which a body is seen.
    pub overlay: FloorOverlay,
    /// The farthest part of a body that is seen, which ends the longest sightline.
    pub farthest: Option<Vec3>,
}

impl Battlefield {
    /// What someone with their feet at a point sees.
    pub fn sight_from(&self, feet: Vec3, crouched: bool) -> SightView {
        let rules = self.rules();
        let mut viewer = State::new(feet, 0.0);
        viewer.crouched = crouched;
        let eye = viewer.eye(rules.profile);
        let samples = &self.ground().samples;
        let batches = samples.par_chunks(BATCH).flat_map_iter(|batch| {
            let mut sight = Sight::new(eye, rules);
            batch
                .iter()
                .map(move |it| Shade::Seen(look_at(it, &mut sight)))
        });
        let shades: Vec<Shade> = batches.collect();

        let blank = Shade::Seen(Seen::Never);
        let seen = samples.iter().zip(&shades).filter(|(_, it)| **it != blank);
        let farthest = seen.max_by_key(|(sample, _)| sample.feet.distance_squared(eye).to_bits());
        let farthest = farthest.and_then(|(sample, _)| {
            Sight::new(eye, rules).aim_at_body(sample.feet, !sample.can_stand)
        });
        SightView {
            eye,
            overlay: self.ground().overlay(&shades, blank),
            farthest,
        }
    }
}

fn look_at(sample: &GroundSample, sight: &mut Sight) -> Seen {
    if sight.sees_body(sample.feet, true) {
        Seen::Always
    } else if sample.can_stand && sight.sees_body(sample.feet, false) {
        Seen::Standing
    } else {
        Seen::Never
    }
}
