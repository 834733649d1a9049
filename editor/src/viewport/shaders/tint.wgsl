#import bevy_pbr::{mesh_functions, mesh_view_bindings::view, view_transformations::position_world_to_clip}
#import parapet::common::{stripes, toward_eye}

struct Tints {
    // One for each swatch, then the hatching. A hidden one has no alpha.
    colors: array<vec4<f32>, 7>,
    // The height above the floor at which fading starts, and the index of the striped swatch.
    settings: vec4<f32>,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> tints: Tints;

// What is left of a tint far above the floor.
const FAINT = 0.22;

struct Vertex {
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3<f32>,
    // The swatch, whether it is barred, the height above the floor, and the distance along the wall.
    @location(1) facts: vec4<f32>,
    @location(2) flare: vec2<f32>,
    @location(3) lift: vec3<f32>,
}

struct Varyings {
    @builtin(position) position: vec4<f32>,
    @location(0) @interpolate(flat) color: vec4<f32>,
    // How much of the pattern is stripes, and how strong the fill between them is.
    @location(1) @interpolate(flat) pattern: vec2<f32>,
    // Across the stripes, and above the floor.
    @location(2) place: vec2<f32>,
}

@vertex
fn vertex(in: Vertex) -> Varyings {
    let world = (mesh_functions::get_world_from_local(in.instance) * vec4(in.position, 1.0)).xyz;
    var color = tints.colors[u32(in.facts.x)];
    var pattern = vec2(0.0, 1.0);
    var across = (in.facts.w - world.y) * 1.6;
    if in.facts.y > 0.5 {
        color = vec4(tints.colors[6].rgb, color.a);
        pattern = vec2(0.25, 0.15);
        across = (in.facts.w + world.y) * 3.5;
    } else if in.facts.x == tints.settings.y {
        color.a = min(color.a * 1.3, 1.0);
        pattern = vec2(0.36, 0.16);
    }
    var nearer = toward_eye(world, in.lift);
    if view.clip_from_view[3].w == 1.0 {
        // Seen from above a wall has no area, so its tints slope out from it like a skirt. Later classes are narrower.
        if view.world_from_view[2].y > 0.99 {
            let pixel = 2.0 / (view.clip_from_view[1][1] * view.viewport.w);
            let width = select(select(2.0, 5.0, in.facts.x == tints.settings.y), 9.0, in.facts.x < tints.settings.y);
            nearer += vec3(in.flare.x, 0.0, in.flare.y) * width * pixel;
            pattern = vec2(0.0, select(1.5, 0.5, in.facts.y > 0.5));
        }
    }
    // A hidden tint collapses to a point, and costs nothing more.
    let clip = position_world_to_clip(nearer) * step(1e-4, color.a);
    return Varyings(clip, color, pattern, vec2(across, in.facts.z));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
    let ink = mix(in.pattern.y, 1.0, stripes(in.place.x, in.pattern.x));
    let fade = mix(1.0, FAINT, smoothstep(tints.settings.x, tints.settings.x + 2.0, in.place.y));
    return vec4(in.color.rgb, saturate(in.color.a * ink) * fade);
}
