// A dark veil with a grid on it, at the floor of the chosen storey.
#import bevy_pbr::forward_io::VertexOutput
#import parapet::common::grid_lines

// In `x`: 1 to show the grid, and 0 not to.
@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> grid_strength: vec4<f32>;

const VEIL = vec4(0.028, 0.032, 0.042, 0.72);
const LINE = vec4(0.10, 0.13, 0.20, 0.85);

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
    return mix(VEIL, LINE, grid_lines(in.world_position.xz) * grid_strength.x);
}
