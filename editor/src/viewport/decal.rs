//! What the tints and the floor shades share: both are meshes that lie on the level's own
//! triangles.

use bevy::mesh::{MeshVertexAttribute, MeshVertexBufferLayoutRef, VertexFormat};
use bevy::render::render_resource::{RenderPipelineDescriptor, SpecializedMeshPipelineError};

/// The surface's normal, as long as the vertex may be under the mesh that is drawn.
///
/// `toward_eye` in `common.wgsl` uses it.
pub(super) const LIFT: MeshVertexAttribute = attribute("Lift", 3, VertexFormat::Float32x3);

/// At a grazing angle, rounding a corner to the pixel grid moves its depth by more than the
/// shader's nudge toward the eye. This bias, which grows with the slope of the depth, makes up for
/// that.
const DEPTH_SLOPE_BIAS: f32 = 0.1;

/// A vertex attribute of our own. Each needs another `number`.
pub(super) const fn attribute(
    name: &'static str,
    number: u8,
    format: VertexFormat,
) -> MeshVertexAttribute {
    // The id must differ from those of Bevy and of any other crate.
    let id = u64::from_be_bytes(*b"parapet\0") + number as u64;
    MeshVertexAttribute::new(name, id, format)
}

/// Sets up a pipeline for a decal whose shader takes these attributes, at locations from 0.
pub(super) fn specialize(
    descriptor: &mut RenderPipelineDescriptor,
    layout: &MeshVertexBufferLayoutRef,
    attributes: &[MeshVertexAttribute],
) -> Result<(), SpecializedMeshPipelineError> {
    let mut located = Vec::new();
    for (location, attribute) in attributes.iter().enumerate() {
        located.push(attribute.at_shader_location(location as u32));
    }
    descriptor.vertex.buffers = vec![layout.0.get_layout(&located)?];
    if let Some(depth) = &mut descriptor.depth_stencil {
        depth.bias.slope_scale = DEPTH_SLOPE_BIAS;
    }
    Ok(())
}
