// The lines round rooms in the cutaway, and round cuts.
#import bevy_pbr::{
    mesh_functions,
    mesh_view_bindings::view,
    view_transformations::position_world_to_clip,
}
#import parapet::common::is_orthographic

struct Outline {
    color: vec4<f32>,
    nudge: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> outline: Outline;

@vertex
fn vertex(
    @builtin(instance_index) instance: u32,
    @location(0) local: vec3<f32>,
) -> @builtin(position) vec4<f32> {
    let position = (mesh_functions::get_world_from_local(instance) * vec4(local, 1.0)).xyz;
    // Metres per pixel: at one metre from the eye in perspective, and everywhere without.
    let pixel = 2.0 / (view.clip_from_view[1][1] * view.viewport.w);
    let backward = view.world_from_view[2].xyz;
    let to_eye = select(view.world_position - position, backward, is_orthographic());
    return position_world_to_clip(position + to_eye * pixel * outline.nudge);
}

@fragment
fn fragment() -> @location(0) vec4<f32> {
    return outline.color;
}
