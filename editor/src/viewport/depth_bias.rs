//! Drawing a surface in front of another in the same plane, such as a room's floor on the ground.
//!
//! The bias is well below that of the decals, so tints still show on such a surface.

use bevy::pbr::MeshPipelineKey;
use bevy::render::render_resource::RenderPipelineDescriptor;
use parapet_runtime::plugin::meshes::convert::IN_FRONT_DEPTH_BIAS;

/// A step of an orthographic depth buffer is up to a quarter of a millimetre, so few will do.
const ORTHOGRAPHIC_STEPS: i32 = 4;
/// Makes up for the rounding of corners to the pixel grid, which tells at a grazing angle.
const SLOPE_BIAS: f32 = 0.04;

pub(super) fn bring_to_front(descriptor: &mut RenderPipelineDescriptor, key: MeshPipelineKey) {
    let Some(depth) = &mut descriptor.depth_stencil else {
        return;
    };
    let projection = key & MeshPipelineKey::VIEW_PROJECTION_RESERVED_BITS;
    depth.bias.constant = if projection == MeshPipelineKey::VIEW_PROJECTION_ORTHOGRAPHIC {
        ORTHOGRAPHIC_STEPS
    } else {
        IN_FRONT_DEPTH_BIAS
    };
    depth.bias.slope_scale = SLOPE_BIAS;
}
