//! Writes small glTF levels.

use std::path::Path;

use glam::Vec3;
use serde_json::json;

/// Writes a `.gltf` and its `.bin`: one cube, placed for each name between two corners, and a start.
pub fn write_boxes(
    path: &Path,
    boxes: &[(&str, [f32; 3], [f32; 3])],
    start: [f32; 3],
) -> std::io::Result<()> {
    let mut corners = Vec::new();
    for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        let [out, u, v] = [
            Vec3::AXES[axis] * sign,
            Vec3::AXES[(axis + 1) % 3] * sign,
            Vec3::AXES[(axis + 2) % 3],
        ];
        corners.extend(
            [-u - v, u - v, u + v, -u - v, u + v, v - u].map(|corner| (out + corner) / 2.0),
        );
    }
    let bytes: Vec<u8> = corners
        .iter()
        .flat_map(Vec3::to_array)
        .flat_map(f32::to_le_bytes)
        .collect();
    let placed = boxes.iter().map(|&(name, min, max)| {
        let (min, max) = (Vec3::from(min), Vec3::from(max));
        json!({"name": name, "mesh": 0, "translation": min.midpoint(max), "scale": max - min})
    });
    let nodes: Vec<_> = placed
        .chain([json!({"name": "PlayerStart", "translation": start})])
        .collect();
    let buffer = path.with_extension("bin");
    let gltf = json!({
        "asset": {"version": "2.0"},
        "buffers": [{"uri": buffer.file_name().and_then(|name| name.to_str()), "byteLength": bytes.len()}],
        "bufferViews": [{"buffer": 0, "byteLength": bytes.len()}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": corners.len(), "type": "VEC3"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "scenes": [{"nodes": (0..nodes.len()).collect::<Vec<_>>()}],
        "nodes": nodes,
    });
    std::fs::write(buffer, bytes)?;
    std::fs::write(path, gltf.to_string())
}
