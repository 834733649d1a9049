//! Telling whether two levels play alike.

use super::{Level, Marker};

impl Level {
    /// A hash of all that bears on play, the same on every system. Names, colours, textures and lights are left out.
    ///
    /// It may change from one release to the next.
    pub fn fingerprint(&self) -> [u8; 32] {
        let mut hasher = blake3::Hasher::new();
        hasher.update(&[self.wall_run_opt_in.into()]);
        for (_, marker, transform) in self.markers() {
            if matches!(
                marker,
                Marker::Start | Marker::Checkpoint { .. } | Marker::Finish { .. } | Marker::Hazard { .. }
            ) {
                hasher.update(format!("{marker:?}{:?}", transform.to_cols_array()).as_bytes());
            }
        }
        for placed in self.placed_nodes() {
            let (transform, motion) = (placed.transform.to_cols_array(), placed.object.motion);
            let primitives = placed.node.mesh.iter().flat_map(|mesh| &mesh.primitives);
            for (primitive, tags) in primitives.zip(placed.primitive_tags()) {
                let positions = primitive.positions.iter().flat_map(|position| position.to_array().map(f32::to_bits));
                let words = positions.chain(primitive.triangles.iter().flatten().copied());
                hasher.update(format!("{transform:?}{motion:?}{tags:?}{}", primitive.material.two_sided).as_bytes());
                hasher.update(&Vec::from_iter(words.flat_map(u32::to_le_bytes)));
            }
        }
        hasher.update(format!("{:?}", self.start()).as_bytes()).finalize().into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_bears_on_play_changes_it() {
        let of =
            |more: &str| Level::from_toml("", &format!("[[block]]\nsize = [1, 1, 1]\n{more}")).unwrap().fingerprint();
        for same in ["name = 'Crate'", "color = '#ff0000'", "[[marker]]\nkind = 'light'"] {
            assert_eq!(of(same), of(""), "{same}");
        }
        for other in
            ["at = [0, 0, 0.001]", "tags = ['NoWallRun']", "shape = 'wedge'", "mass = 5", "[[marker]]\nkind = 'finish'"]
        {
            assert_ne!(of(other), of(""), "{other}");
        }
    }
}
