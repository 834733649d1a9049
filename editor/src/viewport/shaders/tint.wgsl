// The tints: plain for most classes, striped for wall-runs, and hatched where a tag rules one out.
#import bevy_pbr::{
    mesh_functions,
    mesh_view_bindings::view,
    view_transformations::position_world_to_clip,
}
#import parapet::common::{is_plan_view, stripes, toward_eye}

struct Tints {
    // One for each class. A hidden one has no alpha.
    colors: array<vec4<f32>, #{CLASS_COUNT}>,
    // One for each class: 1 if it is striped, and the width of its skirt in a plan, in pixels.
    styles: array<vec4<f32>, #{CLASS_COUNT}>,
    hatching: vec4<f32>,
    // Tints start to fade at this many metres above where they can be leapt at from.
    fade_height: f32,
    // In pixels.
    outline_width: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> tints: Tints;

// Over this many metres above the fade height, a tint fades to this share of its opacity.
const FADE_LENGTH = 2.0;
const FADED_SHARE = 0.2;

// For each pattern: its lines a metre, the share that they cover, and the opacity between them.
const STRIPES_PER_METRE = 1.6;
const STRIPE_DUTY = 0.36;
const STRIPE_FILL = 0.16;
const HATCHES_PER_METRE = 3.5;
const HATCH_DUTY = 0.25;
const HATCH_FILL = 0.15;
// Stripes leave most of a wall bare, so they get this many times the opacity.
const STRIPE_BOOST = 1.3;

// A skirt is too narrow for a pattern, so its opacity alone says whether it is ruled out.
const SKIRT_FILL = 1.5;
const BARRED_SKIRT_FILL = 0.5;

// An outline is opaque, and has this share of white.
const OUTLINE_WHITENESS = 0.12;

// A tint with less alpha than this is hidden.
const LEAST_ALPHA = 1e-4;

struct Vertex {
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3<f32>,
    // The class's index, 1 if a tag rules it out, the height above a foothold, and the distance
    // along the wall.
    @location(1) facts: vec4<f32>,
    // Out from the wall across the ground, from 0 at the tint's top to 1 at its foot.
    @location(2) flare: vec2<f32>,
    @location(3) lift: vec3<f32>,
    // The metres to each of the four borders of its patch.
    @location(4) margins: vec4<f32>,
}

struct Varyings {
    @builtin(position) position: vec4<f32>,
    @location(0) @interpolate(flat) color: vec4<f32>,
    // The share of the surface that the pattern's lines cover, and the opacity between them.
    @location(1) @interpolate(flat) duty: f32,
    @location(2) @interpolate(flat) fill: f32,
    // Counts the pattern's lines.
    @location(3) across_lines: f32,
    // From 0 to 1 over the heights at which it fades.
    @location(4) fading: f32,
    @location(5) margins: vec4<f32>,
}

// How many metres some pixels are in a plan.
fn metres_in_plan(pixels: f32) -> f32 {
    let picture_height = view.viewport.w;
    let metres_per_pixel = 2.0 / (view.clip_from_view[1][1] * picture_height);
    return pixels * metres_per_pixel;
}

@vertex
fn vertex(in: Vertex) -> Varyings {
    let class_index = u32(in.facts.x);
    let is_striped = tints.styles[class_index].x > 0.5;
    let skirt_pixels = tints.styles[class_index].y;
    let is_barred = in.facts.y > 0.5;
    let along_wall = in.facts.w;
    let world_from_local = mesh_functions::get_world_from_local(in.instance);
    let position = (world_from_local * vec4(in.position, 1.0)).xyz;

    var out: Varyings;
    out.color = tints.colors[class_index];
    out.duty = 0.0;
    out.fill = 1.0;
    out.fading = (in.facts.z - tints.fade_height) / FADE_LENGTH;
    // Stripes and hatches both run at 45 degrees, in opposite directions.
    out.across_lines = (along_wall - position.y) * STRIPES_PER_METRE;
    if is_barred {
        out.color = vec4(tints.hatching.rgb, out.color.a);
        out.duty = HATCH_DUTY;
        out.fill = HATCH_FILL;
        out.across_lines = (along_wall + position.y) * HATCHES_PER_METRE;
    } else if is_striped {
        out.color.a = min(out.color.a * STRIPE_BOOST, 1.0);
        out.duty = STRIPE_DUTY;
        out.fill = STRIPE_FILL;
    }

    // Seen from above a wall has no area, so its tints slope out from it like a skirt. This must
    // not be an `if`: see `is_orthographic`.
    let is_plan = is_plan_view();
    let skirt = vec3(in.flare.x, 0.0, in.flare.y) * metres_in_plan(skirt_pixels);
    let skirt_fill = select(SKIRT_FILL, BARRED_SKIRT_FILL, is_barred);
    let drawn_at = toward_eye(position, in.lift) + select(vec3(0.0), skirt, is_plan);
    out.duty = select(out.duty, 0.0, is_plan);
    out.fill = select(out.fill, skirt_fill, is_plan);
    out.margins = select(in.margins, vec4(1.0), is_plan | is_barred);

    // A hidden tint collapses to a point, so that no pixel is shaded for it.
    out.position = position_world_to_clip(drawn_at) * step(LEAST_ALPHA, out.color.a);
    return out;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
    let pattern = mix(in.fill, 1.0, stripes(in.across_lines, in.duty));
    let pixel = fwidth(in.margins) + 1e-6;
    let pixels = in.margins / pixel;
    let to_border = min(min(pixels.x, pixels.y), min(pixels.z, pixels.w));
    let outline = saturate(tints.outline_width + 0.5 - to_border);

    let alpha = mix(saturate(in.color.a * pattern), 1.0, outline);
    let color = mix(in.color.rgb, vec3(1.0), outline * OUTLINE_WHITENESS);
    return vec4(color, alpha * mix(1.0, FADED_SHARE, saturate(in.fading)));
}
