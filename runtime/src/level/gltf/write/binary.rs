//! Buffer views, accessors and the container.

use serde_json::{Value, json};

use super::Writer;

// glTF's codes for the types of components, and for the uses of buffer views.
const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const VERTEX_BUFFER: u32 = 34962;
const INDEX_BUFFER: u32 = 34963;

impl Writer {
    /// Adds bytes to the buffer, and returns the index of their view.
    pub(super) fn view(&mut self, bytes: impl IntoIterator<Item = u8>, mut view: Value) -> usize {
        let start = self.buffer.len();
        self.buffer.extend(bytes);
        view["buffer"] = 0.into();
        view["byteOffset"] = start.into();
        view["byteLength"] = (self.buffer.len() - start).into();
        pad(&mut self.buffer, 0);
        self.add("bufferViews", view)
    }

    /// Adds one value for each vertex, and returns the index of their accessor.
    pub(super) fn floats<const N: usize>(
        &mut self,
        values: impl Iterator<Item = [f32; N]>,
    ) -> usize {
        // glTF allows no NaN or infinity.
        let finite = |number: f32| if number.is_finite() { number } else { 0.0 };
        let values: Vec<[f32; N]> = values.map(|value| value.map(finite)).collect();
        let bytes = values
            .as_flattened()
            .iter()
            .flat_map(|number| number.to_le_bytes());
        let view = self.view(bytes, json!({"target": VERTEX_BUFFER}));
        let accessor = json!({
            "bufferView": view,
            "componentType": FLOAT,
            "count": values.len(),
            "type": format!("VEC{N}"),
            "min": reduce_each_component(&values, f32::min),
            "max": reduce_each_component(&values, f32::max),
        });
        self.add("accessors", accessor)
    }

    /// Adds the corners of triangles, and returns the index of their accessor.
    pub(super) fn indices(&mut self, indices: &[u32]) -> usize {
        let bytes = indices.iter().flat_map(|index| index.to_le_bytes());
        let view = self.view(bytes, json!({"target": INDEX_BUFFER}));
        let accessor = json!({
            "bufferView": view,
            "componentType": UNSIGNED_INT,
            "count": indices.len(),
            "type": "SCALAR",
        });
        self.add("accessors", accessor)
    }
}

/// The results are `f64`, so that their digits in JSON give exactly the `f32` in the buffer.
fn reduce_each_component<const N: usize>(
    values: &[[f32; N]],
    pick: fn(f32, f32) -> f32,
) -> Vec<Option<f64>> {
    let reduced = |axis: usize| values.iter().map(|value| value[axis]).reduce(pick);
    (0..N).map(|axis| reduced(axis).map(f64::from)).collect()
}

/// glTF wants chunks and buffer views to start at multiples of four bytes.
fn pad(bytes: &mut Vec<u8>, with: u8) {
    bytes.resize(bytes.len().next_multiple_of(4), with);
}

/// A whole `.glb`: a header, a chunk of JSON, and a binary chunk unless `buffer` is empty.
pub(super) fn glb(mut json: Vec<u8>, buffer: Vec<u8>) -> Vec<u8> {
    pad(&mut json, b' ');
    let version = 2u32.to_le_bytes();
    let length_to_come = [0; 4];
    let mut file = [*b"glTF", version, length_to_come].concat();
    for (kind, data) in [(b"JSON", json), (b"BIN\0", buffer)] {
        if !data.is_empty() {
            file.extend((data.len() as u32).to_le_bytes());
            file.extend(kind);
            file.extend(data);
        }
    }
    let length = file.len() as u32;
    file[8..12].copy_from_slice(&length.to_le_bytes());
    file
}
