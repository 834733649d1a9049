// What the shaders share. Lines and stripes fade to their mean instead of shimmering in the distance.
#define_import_path parapet::common
#import bevy_pbr::mesh_view_bindings::view

// A tint is drawn this share of its distance nearer to the eye, so it never fights its surface and never shifts.
const NEARER = 0.0003;
// The same without perspective, in metres.
const NEARER_WHEN_FLAT = 0.005;

// A lift counts for at most this many times its length, however grazing the view.
const MOST_LIFT = 4.0;

// `lift` is the surface's normal, as long as the point may be under the mesh that is drawn. The point
// comes out from under it along the line of sight, so it stays where it is in the picture.
fn toward_eye(world: vec3<f32>, lift: vec3<f32>) -> vec3<f32> {
    let is_flat = view.clip_from_view[3].w == 1.0;
    let to_eye = view.world_position - world;
    let way = select(normalize(to_eye), view.world_from_view[2].xyz, is_flat);
    let nudge = select(length(to_eye) * NEARER, NEARER_WHEN_FLAT, is_flat);
    let depth = length(lift);
    let squareness = abs(dot(lift, way)) / max(depth, 1e-9);
    return world + way * (nudge + depth / max(squareness, 1.0 / MOST_LIFT));
}

// How much of a pixel is covered by stripes that fill `duty` of each unit of `at`.
fn stripes(at: f32, duty: f32) -> f32 {
    let blur = max(fwidth(at), 1e-5);
    let sharp = saturate((duty * 0.5 - abs(fract(at + 0.5) - 0.5)) / blur + 0.5);
    return mix(sharp, duty, saturate(blur * 3.0 - 0.5));
}

// Lines a pixel wide at each whole number of `at`.
fn grid(at: vec2<f32>) -> f32 {
    let blur = max(fwidth(at), vec2(1e-5));
    let lines = saturate(1.0 - abs(fract(at + 0.5) - 0.5) / blur) * saturate(1.2 - blur * 6.0);
    return max(lines.x, lines.y);
}

// What to multiply a block's colour by: a line at each metre of the world.
fn metre_grid(position: vec3<f32>, normal: vec3<f32>) -> f32 {
    let facing = abs(normal);
    let upright = vec2(select(position.x, position.z, facing.x > facing.z), position.y);
    return 1.0 - 0.24 * grid(select(upright, position.xz, facing.y > 0.7));
}

// A colour as a middling grey that keeps a hint of its brightness.
fn grey(color: vec3<f32>) -> vec3<f32> {
    return vec3(0.16 + 0.34 * dot(color, vec3(0.3, 0.55, 0.15)));
}
