// The shades on floors. Each vertex brings its own colour.
#import bevy_pbr::{mesh_functions, view_transformations::position_world_to_clip}
#import parapet::common::toward_eye

struct Vertex {
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3<f32>,
    @location(1) color: vec4<f32>,
    @location(2) lift: vec3<f32>,
}

struct Varyings {
    @builtin(position) position: vec4<f32>,
    @location(0) color: vec4<f32>,
}

@vertex
fn vertex(in: Vertex) -> Varyings {
    let world_from_local = mesh_functions::get_world_from_local(in.instance);
    let position = (world_from_local * vec4(in.position, 1.0)).xyz;
    let drawn_at = toward_eye(position, in.lift);
    return Varyings(position_world_to_clip(drawn_at), in.color);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
    return in.color;
}
