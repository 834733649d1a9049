// One triangle behind everything: the sky, the ground's haze, and the grid at height 0.
#import bevy_pbr::mesh_view_bindings::view
#import parapet::common::grid_lines

// In `x`: 1 to show the grid, and 0 not to.
@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> grid_strength: vec4<f32>;

const ZENITH = vec3(0.06, 0.16, 0.40);
const LOW_SKY = vec3(0.26, 0.42, 0.66);
const HORIZON = vec3(0.62, 0.62, 0.64);
const FAR_GROUND = vec3(0.15, 0.20, 0.29);
const NADIR = vec3(0.022, 0.032, 0.056);
// How quickly the sky and the ground darken away from the horizon, and how quickly its haze thins.
const SHADE_FALLOFF = 5.0;
const SKY_HAZE_FALLOFF = 14.0;
const GROUND_HAZE_FALLOFF = 45.0;
// What a line of the grid adds to what is behind it.
const GROUND_LINE = vec3(0.040, 0.050, 0.065);
const PAPER_LINE = vec3(0.040, 0.050, 0.070);
// A level line of sight is given this slope, which avoids dividing by zero.
const LEAST_SLOPE = 1e-5;

struct Varyings {
    @builtin(position) position: vec4<f32>,
    // From the eye to this pixel, one metre ahead, in the world's axes.
    @location(0) sight: vec3<f32>,
}

@vertex
fn vertex(@location(0) corner: vec3<f32>) -> Varyings {
    let right = corner.x / view.clip_from_view[0][0];
    let up = corner.y / view.clip_from_view[1][1];
    let sight = view.world_from_view * vec4(right, up, -1.0, 0.0);
    // Bevy's depth is reversed, so 0 is infinitely far.
    return Varyings(vec4(corner.xy, 0.0, 1.0), sight.xyz);
}

// An orthographic view has no horizon, and the grid faces the eye like graph paper.
fn paper(point: vec3<f32>) -> vec3<f32> {
    let right = view.world_from_view[0].xyz;
    let up = view.world_from_view[1].xyz;
    let lines = grid_lines(vec2(dot(point, right), dot(point, up)));
    return NADIR + lines * PAPER_LINE * grid_strength.x;
}

// `height` is that of a unit line of sight.
fn sky(height: f32) -> vec3<f32> {
    let is_upward = height > 0.0;
    let haze_falloff = select(GROUND_HAZE_FALLOFF, SKY_HAZE_FALLOFF, is_upward);
    let nearness = 1.0 / (1.0 + abs(height) * vec2(SHADE_FALLOFF, haze_falloff));
    let deep = select(NADIR, ZENITH, is_upward);
    let low = select(FAR_GROUND, LOW_SKY, is_upward);
    return mix(mix(deep, low, nearness.x), HORIZON, nearness.y * nearness.y);
}

// The grid where a line of sight crosses height 0.
fn ground_lines(sight: vec3<f32>) -> f32 {
    let slope = select(sight.y, LEAST_SLOPE, abs(sight.y) < LEAST_SLOPE);
    let travel = -view.world_position.y / slope;
    let ground = view.world_position.xz + sight.xz * travel;
    let horizon_fade = saturate(abs(sight.y) * 4.0);
    let is_ahead = step(0.0, travel);
    return grid_lines(ground) * horizon_fade * is_ahead;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
#ifdef VIEW_PROJECTION_ORTHOGRAPHIC
    return vec4(paper(in.sight + view.world_position), 1.0);
#else
    let sight = normalize(in.sight);
    let lines = ground_lines(sight) * grid_strength.x;
    return vec4(sky(sight.y) + lines * GROUND_LINE, 1.0);
#endif
}
