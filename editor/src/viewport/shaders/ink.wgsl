// Copies a pane's picture, with a line wherever its depth bends or breaks, and round the selection.
//
// Depth is linear across the picture on any plane. So three samples in a row show an edge by how
// far the middle one is from the mean of the other two.
#import bevy_core_pipeline::fullscreen_vertex_shader::FullscreenVertexOutput
#import bevy_render::view::View

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var picture: texture_2d<f32>;
#if SAMPLES > 1
@group(0) @binding(2) var depths: texture_depth_multisampled_2d;
#else
@group(0) @binding(2) var depths: texture_depth_2d;
#endif

const STEP = i32(#{LINE_WIDTH});
// A crease starts to show where the sine of its angle is the first, and is whole at the second.
const CREASE = vec2(0.22, 0.6);
// The same for a break, as a share of the slope beside it.
const BREAK = vec2(5.0, 12.0);
// Depths are only this exact, as a share of themselves.
const ROUNDING = 1e-6;
// The share of the light that a line takes away.
const DARKNESS = 0.55;

// Two slopes of the surface, as depth over width, tell how much of an edge lies between them.
fn edge_between(before: vec2<f32>, after: vec2<f32>, noise: f32) -> f32 {
    let bend = max(abs(after - before) - noise, vec2(0.0));
    let sine = bend * inverseSqrt((1.0 + before * before) * (1.0 + after * after));
    // Only the nearer side of a break is inked, which keeps its line thin.
    let jump = (before - after - noise) / (1.0 + min(abs(before), abs(after)));
    let is_far_side = jump < vec2(-BREAK.x);
    let sharpness = saturate((sine - CREASE.x) / (CREASE.y - CREASE.x));
    let crease = select(sharpness, vec2(0.0), is_far_side);
    let edge = max(crease, saturate((jump - BREAK.x) / (BREAK.y - BREAK.x)));
    return max(edge.x, edge.y);
}

// `low` and `high` are the pixels on each side of `at`. Bevy's depth grows toward the eye.
fn edge_at(at: vec2<i32>, low: vec2<i32>, high: vec2<i32>, uv: vec2<f32>, sample: i32) -> f32 {
    let middle = textureLoad(depths, at, sample);
    let left = textureLoad(depths, vec2(low.x, at.y), sample);
    let right = textureLoad(depths, vec2(high.x, at.y), sample);
    let above = textureLoad(depths, vec2(at.x, low.y), sample);
    let below = textureLoad(depths, vec2(at.x, high.y), sample);

    // In metres without perspective, and in metres for each metre from the eye with it.
    let step_size = 2.0 * f32(STEP) / (view.clip_from_view[1][1] * view.viewport.w);
    let unproject = view.view_from_clip;
#ifdef ORTHOGRAPHIC
    let to_slope = abs(unproject[2].z) / step_size;
#else
    let clip = vec4(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, middle, 1.0);
    let nearness = dot(vec4(unproject[0].w, unproject[1].w, unproject[2].w, unproject[3].w), clip);
    let to_slope = abs(unproject[2].w) / (max(nearness, 1e-6) * step_size);
#endif
    let before = (middle - vec2(left, above)) * to_slope;
    let after = (vec2(right, below) - middle) * to_slope;
    return edge_between(before, after, ROUNDING * middle * to_slope);
}

@fragment
fn fragment(in: FullscreenVertexOutput) -> @location(0) vec4<f32> {
    let last = vec2<i32>(view.viewport.zw) - 1;
    let pixel = min(vec2<i32>(in.uv * view.viewport.zw), last);
    let seen = textureLoad(picture, pixel, 0);

    // The rim of the picture has no neighbours, so it takes the edges of the pixels inside it.
    let at = max(min(pixel, last - STEP), vec2(STEP));
#if SAMPLES > 1
    var edge = 0.0;
    for (var sample = 0; sample < #{SAMPLES}; sample++) {
        edge += edge_at(at, at - STEP, at + STEP, in.uv, sample) / f32(#{SAMPLES});
    }
#else
    let edge = edge_at(at, at - STEP, at + STEP, in.uv, 0);
#endif
    var color = seen.rgb * (1.0 - DARKNESS * edge);

#ifdef SELECTION
    // What is selected has an alpha of 0. Its outline is on the pixels just outside it.
    let low = max(pixel - 2 * STEP, vec2(0));
    let high = min(pixel + 2 * STEP, last);
    let beside = min(
        textureLoad(picture, vec2(low.x, pixel.y), 0).a,
        textureLoad(picture, vec2(high.x, pixel.y), 0).a,
    );
    let over_and_under = min(
        textureLoad(picture, vec2(pixel.x, low.y), 0).a,
        textureLoad(picture, vec2(pixel.x, high.y), 0).a,
    );
    let outline = saturate(seen.a - min(beside, over_and_under));
    let selected = pow(unpack4x8unorm(#{SELECTED_SRGBA}u).rgb, vec3(2.2));
    color = mix(color, selected, outline);
#endif
    return vec4(color, 1.0);
}
