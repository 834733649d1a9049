// One triangle behind everything: the sky, the ground's haze, and the grid at height 0.
#import bevy_pbr::mesh_view_bindings::view
#import parapet::common::{grid_lines, is_orthographic}

// In `x`: 1 to show the grid, and 0 not to.
@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> grid_strength: vec4<f32>;

const ZENITH = vec3(0.055, 0.095, 0.19);
const HORIZON = vec3(0.22, 0.26, 0.33);
const NADIR = vec3(0.028, 0.032, 0.042);
// How quickly the horizon's haze thins, above it and below it.
const SKY_HAZE_FALLOFF = 4.0;
const GROUND_HAZE_FALLOFF = 28.0;
// How much lighter a line of the grid is than what is behind it.
const GROUND_LINE_BRIGHTNESS = 0.035;
const PAPER_LINE_BRIGHTNESS = 0.05;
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
    return NADIR + lines * PAPER_LINE_BRIGHTNESS * grid_strength.x;
}

fn sky(sight: vec3<f32>) -> vec3<f32> {
    let is_upward = sight.y > 0.0;
    let falloff = select(GROUND_HAZE_FALLOFF, SKY_HAZE_FALLOFF, is_upward);
    let haze = 1.0 / (1.0 + abs(sight.y) * falloff);
    return mix(select(NADIR, ZENITH, is_upward), HORIZON, haze);
}

// The grid where a line of sight crosses height 0.
fn ground_lines(sight: vec3<f32>) -> f32 {
    let slope = select(sight.y, LEAST_SLOPE, abs(sight.y) < LEAST_SLOPE);
    let travel = -view.world_position.y / slope;
    let ground = view.world_position.xz + sight.xz * travel;
    let horizon_fade = saturate(abs(sight.y) * 6.0);
    let is_ahead = step(0.0, travel);
    return grid_lines(ground) * horizon_fade * is_ahead;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
    if is_orthographic() {
        return vec4(paper(in.sight + view.world_position), 1.0);
    }
    let sight = normalize(in.sight);
    let lines = ground_lines(sight) * GROUND_LINE_BRIGHTNESS * grid_strength.x;
    return vec4(sky(sight) + lines, 1.0);
}
