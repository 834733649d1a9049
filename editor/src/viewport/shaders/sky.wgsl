// One triangle behind everything: the sky, the ground's haze, and the grid at height 0.
#import bevy_pbr::mesh_view_bindings::view
#import parapet::common::grid

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> grid_strength: vec4<f32>;

const ZENITH = vec3(0.055, 0.095, 0.19);
const HORIZON = vec3(0.22, 0.26, 0.33);
const NADIR = vec3(0.028, 0.032, 0.042);

struct Varyings {
    @builtin(position) position: vec4<f32>,
    @location(0) sight: vec3<f32>,
}

@vertex
fn vertex(@location(0) corner: vec3<f32>) -> Varyings {
    let sight = vec3(corner.x / view.clip_from_view[0][0], corner.y / view.clip_from_view[1][1], -1.0);
    return Varyings(vec4(corner.xy, 0.0, 1.0), (view.world_from_view * vec4(sight, 0.0)).xyz);
}

// Without perspective there is no horizon, and the grid faces the eye.
fn paper(point: vec3<f32>) -> vec4<f32> {
    let at = vec2(dot(point, view.world_from_view[0].xyz), dot(point, view.world_from_view[1].xyz));
    return vec4(NADIR + max(grid(at) * 0.35, grid(at * 0.1)) * 0.05 * grid_strength.x, 1.0);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
    if view.clip_from_view[3].w == 1.0 {
        return paper(in.sight + view.world_position);
    }
    let sight = normalize(in.sight);
    let haze = 1.0 / (1.0 + abs(sight.y) * select(28.0, 4.0, sight.y > 0.0));
    let color = mix(select(NADIR, ZENITH, sight.y > 0.0), HORIZON, haze);
    let travel = -view.world_position.y / select(sight.y, 1e-5, abs(sight.y) < 1e-5);
    let ground = view.world_position.xz + sight.xz * travel;
    let lines = max(grid(ground) * 0.35, grid(ground * 0.1)) * saturate(abs(sight.y) * 6.0) * step(0.0, travel);
    return vec4(color + lines * 0.035 * grid_strength.x, 1.0);
}
