//! Telling whether two levels play alike.

use super::{Level, Marker, Motion, Tag};

impl Level {
    /// A hash of all that bears on play, the same on every system. Names, colours, textures and lights are left out.
    #[doc(hidden)]
    pub fn fingerprint(&self) -> [u8; 32] {
        let mut hasher = blake3::Hasher::new();
        let mut add = |name: &str, numbers: &[f32]| {
            hasher.update(name.as_bytes()).update(&Vec::from_iter(
                numbers.iter().flat_map(|number| number.to_le_bytes()),
            ));
        };
        add("opt-in", &[self.wall_run_opt_in.into()]);
        self.start()
            .into_iter()
            .for_each(|start| add("start", &start.position.extend(start.yaw).to_array()));
        for (_, marker, transform) in self.markers() {
            let (size, order) = match marker {
                Marker::Checkpoint { order, size } => (size, order),
                Marker::Finish { size } | Marker::Hazard { size } => (size, 0),
                _ => continue,
            };
            add(
                marker.name(),
                &[
                    &transform.to_cols_array()[..],
                    &size.to_array(),
                    &[order as f32],
                ]
                .concat(),
            );
        }
        for placed in self.placed_nodes() {
            for (primitive, tags) in placed.primitives().iter().zip(placed.primitive_tags()) {
                add(
                    if primitive.material.two_sided {
                        "two-sided"
                    } else {
                        "one-sided"
                    },
                    &placed.transform.to_cols_array(),
                );
                Tag::all()
                    .filter(|tag| tags.has(*tag))
                    .for_each(|tag| add(tag.name(), &[]));
                match placed.object.motion {
                    Motion::Fixed => {}
                    Motion::Shuttle(way) => add(
                        "moves",
                        &[way.by.x, way.by.y, way.by.z, way.seconds, way.wait],
                    ),
                    Motion::Prop(mass) => add("mass", &[mass]),
                }
                let corners = primitive
                    .triangles
                    .iter()
                    .flatten()
                    .filter_map(|index| primitive.positions.get(*index as usize));
                add(
                    "corners",
                    &Vec::from_iter(corners.flat_map(|corner| corner.to_array())),
                );
            }
        }
        hasher.finalize().into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_bears_on_play_changes_it() {
        let of = |more: &str| {
            Level::from_toml("", &format!("[[block]]\nsize = [1, 1, 1]\n{more}"))
                .unwrap()
                .fingerprint()
        };
        for same in [
            "name = 'Crate'",
            "color = '#ff0000'",
            "[[marker]]\nkind = 'light'",
        ] {
            assert_eq!(of(same), of(""), "{same}");
        }
        for other in [
            "at = [0, 0, 0.001]",
            "tags = ['NoWallRun']",
            "shape = 'wedge'",
            "mass = 5",
            "[[marker]]\nkind = 'finish'",
        ] {
            assert_ne!(of(other), of(""), "{other}");
        }
    }
}
