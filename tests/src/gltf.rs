//! Writes small glTF levels.

use std::path::Path;

use glam::Vec3;
use serde_json::json;

/// glTF's code for an accessor of `f32`s.
const FLOAT: u32 = 5126;

/// A box between two corners, in metres.
pub struct NamedBox {
    /// The name of its node.
    pub name: &'static str,
    /// Its lowest corner.
    pub min: [f32; 3],
    /// Its highest corner.
    pub max: [f32; 3],
}

/// Writes a `.gltf` and its `.bin`, with a node for each box and one for the start.
pub fn write_boxes(path: &Path, boxes: &[NamedBox], start: [f32; 3]) -> std::io::Result<()> {
    let corners = unit_cube();
    let coordinates = corners.iter().flat_map(Vec3::to_array);
    let bytes: Vec<u8> = coordinates.flat_map(f32::to_le_bytes).collect();
    let mut nodes = Vec::new();
    for placed in boxes {
        let min = Vec3::from(placed.min);
        let max = Vec3::from(placed.max);
        let middle = min.midpoint(max);
        nodes.push(
            json!({"name": placed.name, "mesh": 0, "translation": middle, "scale": max - min}),
        );
    }
    nodes.push(json!({"name": "PlayerStart", "translation": start}));

    let buffer = path.with_extension("bin");
    let uri = buffer.file_name().and_then(|name| name.to_str());
    let gltf = json!({
        "asset": {"version": "2.0"},
        "buffers": [{"uri": uri, "byteLength": bytes.len()}],
        "bufferViews": [{"buffer": 0, "byteLength": bytes.len()}],
        "accessors": [
            {"bufferView": 0, "componentType": FLOAT, "count": corners.len(), "type": "VEC3"},
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "scenes": [{"nodes": (0..nodes.len()).collect::<Vec<_>>()}],
        "nodes": nodes,
    });
    std::fs::write(buffer, bytes)?;
    std::fs::write(path, gltf.to_string())
}

/// The corners of the twelve triangles of a cube around the origin, counter-clockwise.
fn unit_cube() -> Vec<Vec3> {
    let mut corners = Vec::new();
    for axis in 0..3 {
        for sign in [1.0, -1.0] {
            let out = Vec3::AXES[axis] * sign;
            let u = Vec3::AXES[(axis + 1) % 3] * sign;
            let v = Vec3::AXES[(axis + 2) % 3];
            let face = [-u - v, u - v, u + v, -u - v, u + v, v - u];
            corners.extend(face.map(|corner| (out + corner) / 2.0));
        }
    }
    corners
}
