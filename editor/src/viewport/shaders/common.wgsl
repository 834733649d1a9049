// What the shaders share. Colours are linear, and lengths are in metres.
#define_import_path parapet::common
#import bevy_pbr::mesh_view_bindings::view

// A decal is drawn this share of its distance nearer to the eye, so that it never z-fights.
const NUDGE_SHARE = 0.0003;
// In an orthographic view, where depth is as precise far off as nearby, it is a fixed distance.
const ORTHOGRAPHIC_NUDGE = 0.005;
// A lift counts for at most this many times its length, however grazing the view.
const MOST_LIFT = 4.0;
// The least size of a pixel in a pattern's units. It avoids dividing by zero.
const LEAST_PIXEL = 1e-5;
// The view counts as from above if the y of its backward axis is more than this.
const FROM_ABOVE = 0.99;
// The lines at each metre have this share of the strength of those at each ten.
const MINOR_LINE_SHARE = 0.35;
// How much darker a line of the metre grid is than its block.
const METRE_LINE_DARKNESS = 0.24;
// A face counts as a floor or a ceiling if the y of its normal is more than this: about 45 degrees.
const LEVEL_NORMAL_Y = 0.7;
// How much red, green and blue each add to a colour's brightness.
const LUMA = vec3(0.3, 0.55, 0.15);

// A muted colour keeps at most this share of its chroma, and at most this much of it.
const MUTED_SHARE = 0.6;
const MUTED_CHROMA = 0.075;

// Beware of an `if` on this. One that skipped much of the tints' vertex shader made Mesa's
// lavapipe 22.3 leak memory on every frame, which `select` does not. The `idle` benchmark shows it.
fn is_orthographic() -> bool {
    return view.clip_from_view[3].w == 1.0;
}

// Whether the view is orthographic and from above.
fn is_plan_view() -> bool {
    // `&&` would be a branch.
    return is_orthographic() & (view.world_from_view[2].y > FROM_ABOVE);
}

// Brings a decal's vertex out from under the mesh that is drawn. It moves along the line of sight,
// so it stays where it is in the picture.
//
// `lift` is the surface's normal, as long as the vertex may be under that mesh.
fn toward_eye(position: vec3<f32>, lift: vec3<f32>) -> vec3<f32> {
    let to_eye = view.world_position - position;
    let backward = view.world_from_view[2].xyz;
    let direction = select(normalize(to_eye), backward, is_orthographic());
    let nudge = select(length(to_eye) * NUDGE_SHARE, ORTHOGRAPHIC_NUDGE, is_orthographic());

    // The more slanted the line of sight, the longer its way out.
    let depth = length(lift);
    let cosine = abs(dot(lift, direction)) / max(depth, 1e-9);
    let way_out = depth / max(cosine, 1.0 / MOST_LIFT);
    return position + direction * (nudge + way_out);
}

// How much of a pixel is covered by stripes that fill the share `duty` of each unit of `at`.
fn stripes(at: f32, duty: f32) -> f32 {
    let pixel = max(fwidth(at), LEAST_PIXEL);
    let from_middle = abs(fract(at + 0.5) - 0.5);
    let coverage = saturate((duty * 0.5 - from_middle) / pixel + 0.5);
    // Stripes would shimmer once they are only a few pixels apart, so they fade to their mean.
    let fade = saturate(pixel * 3.0 - 0.5);
    return mix(coverage, duty, fade);
}

// How much of a pixel is covered by lines, a pixel wide, at each whole number of `at`.
fn grid(at: vec2<f32>) -> f32 {
    let pixel = max(fwidth(at), vec2(LEAST_PIXEL));
    let from_line = abs(fract(at + 0.5) - 0.5);
    let coverage = saturate(1.0 - from_line / pixel);
    // Lines would shimmer too, so they fade away, and are gone at five pixels apart.
    let strength = saturate(1.2 - pixel * 6.0);
    let lines = coverage * strength;
    return max(lines.x, lines.y);
}

// Lines at each metre, and stronger ones at each ten.
fn grid_lines(at: vec2<f32>) -> f32 {
    return max(grid(at) * MINOR_LINE_SHARE, grid(at * 0.1));
}

// What to multiply a block's colour by, to give it a line at each metre of the world.
fn metre_grid(position: vec3<f32>, normal: vec3<f32>) -> f32 {
    let facing = abs(normal);
    let along_wall = select(position.x, position.z, facing.x > facing.z);
    let on_wall = vec2(along_wall, position.y);
    let on_face = select(on_wall, position.xz, facing.y > LEVEL_NORMAL_Y);
    return 1.0 - METRE_LINE_DARKNESS * grid(on_face);
}

// A colour as a grey from 0.16 to 0.5, which keeps a hint of its brightness.
fn grey(color: vec3<f32>) -> vec3<f32> {
    return vec3(0.16 + 0.34 * dot(color, LUMA));
}

// A colour that no tint can be taken for. A quiet one keeps most of its hue, and a loud one a hint.
// It is never so light or so dark that a tint on it is lost.
fn muted(color: vec3<f32>) -> vec3<f32> {
    let brightness = dot(color, LUMA);
    let chroma = max(color.r, max(color.g, color.b)) - min(color.r, min(color.g, color.b));
    let kept = min(MUTED_SHARE, MUTED_CHROMA / max(chroma, 1e-4));
    return 0.09 + 0.5 * brightness + (color - brightness) * kept;
}
