//! Telling whether two levels play alike.

use glam::Affine3A;

use super::{Level, Marker, Motion, ParameterValue, PlacedNode, Tag};

/// A marker is hashed with at least this many numbers: a gate's size and order, padded with zeros.
/// Best runs are stored by fingerprint, so changing this would lose them.
const MIN_MARKER_NUMBERS: usize = 4;

impl Level {
    /// A hash of all that bears on play, the same on every system. Names, colours, textures and
    /// lights are left out.
    #[doc(hidden)]
    pub fn fingerprint(&self) -> [u8; 32] {
        let mut hasher = Hasher::default();
        hasher.add("opt-in", [f32::from(self.wall_run_opt_in)]);
        if let Some(start) = self.start() {
            hasher.add("start", start.position.extend(start.yaw).to_array());
        }
        for (_, marker, transform) in self.markers() {
            if marker.info().is_in_fingerprint {
                hasher.add_marker(marker, transform);
            }
        }
        for (&id, object) in &self.objects {
            // Paint sorts a block's triangles into other primitives.
            let unpainted = object.without_paint();
            for placed in unpainted.as_ref().unwrap_or(object).placed_nodes(id) {
                hasher.add_node(&placed);
            }
        }
        hasher.0.finalize().into()
    }
}

#[derive(Default)]
struct Hasher(blake3::Hasher);

impl Hasher {
    fn add(&mut self, label: &str, numbers: impl IntoIterator<Item = f32>) {
        // BLAKE3 is much quicker on one long slice than on many short ones.
        let bytes: Vec<u8> = numbers.into_iter().flat_map(f32::to_le_bytes).collect();
        self.0.update(label.as_bytes());
        self.0.update(&bytes);
    }

    fn add_marker(&mut self, mut marker: Marker, transform: Affine3A) {
        let mut numbers = Vec::new();
        for (_, value) in marker.parameters() {
            match value {
                ParameterValue::Number(number) => numbers.push(*number),
                ParameterValue::Whole(whole) => numbers.push(*whole as f32),
                ParameterValue::Pair(pair) => numbers.extend(pair.to_array()),
                ParameterValue::Vector(vector) => numbers.extend(vector.to_array()),
                ParameterValue::Switch(is_on) => numbers.push(f32::from(*is_on)),
                ParameterValue::Color(_) => {}
            }
        }
        numbers.resize(numbers.len().max(MIN_MARKER_NUMBERS), 0.0);
        let place = transform.to_cols_array();
        self.add(marker.name(), place.into_iter().chain(numbers));
    }

    fn add_node(&mut self, placed: &PlacedNode) {
        for (primitive, tags) in placed.primitives().iter().zip(placed.primitive_tags()) {
            let sides = if primitive.material.two_sided {
                "two-sided"
            } else {
                "one-sided"
            };
            self.add(sides, placed.transform.to_cols_array());
            for tag in Tag::all().filter(|tag| tags.has(*tag)) {
                self.add(tag.name(), []);
            }
            self.add_motion(placed.object.motion);
            let indices = primitive.triangles.iter().flatten();
            let corners = indices.filter_map(|index| primitive.positions.get(*index as usize));
            self.add("corners", corners.flat_map(|corner| corner.to_array()));
        }
    }

    fn add_motion(&mut self, motion: Motion) {
        match motion {
            Motion::Fixed => {}
            Motion::Shuttle(shuttle) => {
                let [x, y, z] = shuttle.by.to_array();
                self.add("moves", [x, y, z, shuttle.seconds, shuttle.wait]);
            }
            Motion::Prop(mass) => self.add("mass", [mass]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The fingerprint of a block with some more lines.
    fn of(more: &str) -> [u8; 32] {
        let text = format!("[[block]]\nsize = [1, 1, 1]\n{more}");
        Level::from_toml("", &text).unwrap().fingerprint()
    }

    #[test]
    fn only_what_bears_on_play_changes_it() {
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
