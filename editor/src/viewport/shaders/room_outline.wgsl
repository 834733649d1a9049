// The lines round rooms in the cutaway.
#import bevy_pbr::{
    mesh_functions,
    mesh_view_bindings::view,
    view_transformations::position_world_to_clip,
}
#import parapet::common::is_orthographic

const COLOR = vec4(0.85, 0.9, 1.0, 0.5);
// A line lies in a corner between two faces, so it is brought this many pixels toward the eye.
const NUDGE_PIXELS = 2.0;

@vertex
fn vertex(
    @builtin(instance_index) instance: u32,
    @location(0) local: vec3<f32>,
) -> @builtin(position) vec4<f32> {
    let position = (mesh_functions::get_world_from_local(instance) * vec4(local, 1.0)).xyz;
    // As long as a pixel is large there, in pixels at one metre from the eye.
    let to_eye = select(view.world_position - position, view.world_from_view[2].xyz, is_orthographic());
    let pixel = 2.0 / (view.clip_from_view[1][1] * view.viewport.w);
    return position_world_to_clip(position + to_eye * pixel * NUDGE_PIXELS);
}

@fragment
fn fragment() -> @location(0) vec4<f32> {
    return COLOR;
}
