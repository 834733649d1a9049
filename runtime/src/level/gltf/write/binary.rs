//! Buffer views, accessors and the container.

use serde_json::{Value, json};

use super::Writer;

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const VERTEX_BUFFER: u32 = 34962;
const INDEX_BUFFER: u32 = 34963;

impl Writer {
    /// Adds bytes to the buffer, and returns the index of their view.
    pub(super) fn view(&mut self, bytes: impl IntoIterator<Item = u8>, mut view: Value) -> usize {
        let start = self.buffer.len();
        self.buffer.extend(bytes);
        (view["buffer"], view["byteOffset"], view["byteLength"]) =
            (0.into(), start.into(), (self.buffer.len() - start).into());
        pad(&mut self.buffer, 0);
        self.add("bufferViews", view)
    }

    /// Adds one value for each vertex, and returns the index of their accessor.
    pub(super) fn floats<const N: usize>(
        &mut self,
        values: impl Iterator<Item = [f32; N]>,
    ) -> usize {
        let values: Vec<[f32; N]> = values
            .map(|value| value.map(|it| if it.is_finite() { it } else { 0.0 }))
            .collect();
        let view = self.view(
            values.as_flattened().iter().flat_map(|it| it.to_le_bytes()),
            json!({"target": VERTEX_BUFFER}),
        );
        let [min, max] = [f32::min, f32::max].map(|pick| {
            Vec::from_iter(
                (0..N).map(|axis| values.iter().map(|it| it[axis]).reduce(pick).map(f64::from)),
            )
        });
        let (count, shape) = (values.len(), format!("VEC{N}"));
        self.add(
            "accessors",
            json!({"bufferView": view, "componentType": FLOAT, "count": count, "type": shape, "min": min, "max": max}),
        )
    }

    pub(super) fn indices(&mut self, indices: &[u32]) -> usize {
        let view = self.view(
            indices.iter().flat_map(|index| index.to_le_bytes()),
            json!({"target": INDEX_BUFFER}),
        );
        self.add(
            "accessors",
            json!({"bufferView": view, "componentType": UNSIGNED_INT, "count": indices.len(), "type": "SCALAR"}),
        )
    }
}

fn pad(bytes: &mut Vec<u8>, with: u8) {
    bytes.resize(bytes.len().next_multiple_of(4), with);
}

pub(super) fn glb(mut json: Vec<u8>, buffer: Vec<u8>) -> Vec<u8> {
    pad(&mut json, b' ');
    let chunks = [(b"JSON", json), (b"BIN\0", buffer)]
        .into_iter()
        .filter(|(_, data)| !data.is_empty());
    let mut file = [*b"glTF", 2u32.to_le_bytes(), [0; 4]].concat();
    for (kind, data) in chunks {
        file.extend([(data.len() as u32).to_le_bytes(), *kind].concat());
        file.extend(data);
    }
    let length = file.len() as u32;
    file[8..12].copy_from_slice(&length.to_le_bytes());
    file
}
