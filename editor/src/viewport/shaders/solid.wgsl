// Solid shading: a matt surface under sun and sky, with no shadows.
#import bevy_pbr::{
    clustered_forward as clusters,
    forward_io::VertexOutput,
    mesh_view_bindings::{clustered_lights, view},
}
#import parapet::common::{grey, is_orthographic, is_plan_view, metre_grid, muted}

struct Solid {
    color: vec4<f32>,
    emissive: vec3<f32>,
    // With ALPHA_MASK, there is a hole wherever the alpha is below this.
    alpha_cutoff: f32,
    toward_sun: vec3<f32>,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> solid: Solid;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var picture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var picture_sampler: sampler;

const SKY = vec3(0.36, 0.40, 0.48);
const GROUND = vec3(0.11, 0.10, 0.095);
const SUNLIGHT = vec3(0.58, 0.54, 0.46);
// A little light from the eye and from along Z tells apart the faces that the sun doesn't reach.
const HEADLIGHT = 0.13;
const FILL_LIGHT = 0.05;
// In a plan, floors get lighter over this many metres of height, and then start again.
const PLAN_CYCLE = 5.0;
// The share of a cycle at height 0. It keeps the jump from light to dark off round heights.
const PLAN_OFFSET = 0.21;

fn daylight(position: vec3<f32>, normal: vec3<f32>) -> vec3<f32> {
    let ambient = mix(GROUND, SKY, normal.y * 0.5 + 0.5);
    let sun = SUNLIGHT * saturate(dot(normal, solid.toward_sun));
    let toward_eye = normalize(view.world_position - position);
    let headlight = HEADLIGHT * abs(dot(normal, toward_eye));
    return ambient + sun + headlight + FILL_LIGHT * normal.z;
}

// In a plan all floors would look alike, so they are shaded by their height.
fn plan_shade(height: f32) -> f32 {
    let shade = 0.55 + 0.6 * fract(height / PLAN_CYCLE + PLAN_OFFSET);
    return select(1.0, shade, is_plan_view());
}

#ifdef LAMPS
// The light of the level's lamps, which falls off as it does in Bevy's own shading.
fn lamplight(pixel: vec2<f32>, position: vec4<f32>, normal: vec3<f32>) -> vec3<f32> {
    let view_z = (view.view_from_world * position).z;
    let cluster = clusters::view_fragment_cluster_index(pixel, view_z, is_orthographic());
    let ranges = clusters::unpack_clusterable_object_index_ranges(cluster);
    let first = ranges.first_point_light_index_offset;
    let end = ranges.first_spot_light_index_offset;
    var sum = vec3(0.0);
    for (var index = first; index < end; index++) {
        let id = clusters::get_clusterable_object_id(index);
        let color = clustered_lights.data[id].color_inverse_square_range.rgb;
        let inverse_square_range = clustered_lights.data[id].color_inverse_square_range.w;
        let to_lamp = clustered_lights.data[id].position_radius.xyz - position.xyz;
        let square_distance = max(dot(to_lamp, to_lamp), 1e-4);
        // This takes the light smoothly to nothing at the lamp's range.
        let fade = saturate(1.0 - pow(square_distance * inverse_square_range, 2.0));
        let cosine = saturate(dot(normal, to_lamp) * inverseSqrt(square_distance));
        sum += color * fade * fade / square_distance * cosine;
    }
    // A matt surface sends back 1 / pi of its light in each direction.
    return sum * view.exposure / 3.14159;
}
#endif

@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    var color = solid.color;
#ifdef VERTEX_COLORS
    color *= in.color;
#endif
#ifdef TEXTURE
#ifdef VERTEX_UVS_A
    color *= textureSample(picture, picture_sampler, in.uv);
#endif
#endif

    var glow = solid.emissive;
#ifdef GREY
    color = vec4(grey(color.rgb), color.a);
    glow = vec3(0.0);
#endif
#ifdef MUTED
    color = vec4(muted(color.rgb), color.a);
    glow = vec3(0.0);
#endif

    var light = vec3(1.0);
#ifndef UNLIT
    let normal = normalize(in.world_normal) * select(-1.0, 1.0, is_front);
    light = daylight(in.world_position.xyz, normal) * plan_shade(in.world_position.y);
#ifdef LAMPS
    light += lamplight(in.position.xy, in.world_position, normal);
#endif
#ifdef METRE_GRID
    light *= metre_grid(in.world_position.xyz, normal);
#endif
#endif

#ifdef ALPHA_MASK
    if color.a < solid.alpha_cutoff {
        discard;
    }
#endif
#ifndef BLENDED
    // Any other alpha would mark it as selected.
    color.a = 1.0;
#endif
    return vec4(color.rgb * light + glow, color.a);
}
