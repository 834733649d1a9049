// Solid shading: a matt surface under sun and sky, with no shadows.
//
// Daylight is worked out for each vertex. A software adapter pays dearly for each uniform that a
// pixel reads, and a pixel of a plain surface reads none.
#import bevy_pbr::{
    clustered_forward as clusters,
    forward_io::Vertex,
    mesh_functions::get_world_from_local,
    mesh_view_bindings::{clustered_lights, view},
    skinning,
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

struct Varyings {
    @builtin(position) position: vec4<f32>,
    @location(0) light: vec3<f32>,
#ifdef TWO_SIDED
    @location(1) back_light: vec3<f32>,
#endif
#ifdef TEXTURE
    @location(2) color: vec4<f32>,
    @location(3) uv: vec2<f32>,
#else
    // The colour is in the light already.
#ifdef SEE_THROUGH
    @location(2) alpha: f32,
#endif
#ifdef LAMPS
    @location(3) color: vec3<f32>,
#endif
#endif
#ifdef PLACED
    @location(4) world_position: vec3<f32>,
    @location(5) world_normal: vec3<f32>,
#endif
}

fn daylight(position: vec3<f32>, normal: vec3<f32>) -> vec3<f32> {
    let ambient = mix(GROUND, SKY, normal.y * 0.5 + 0.5);
    let sun = SUNLIGHT * saturate(dot(normal, solid.toward_sun));
    let headlight = HEADLIGHT * abs(dot(normal, view.world_from_view[2].xyz));
    return (ambient + sun + headlight + FILL_LIGHT * normal.z) * plan_shade(position.y);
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

fn toned(color: vec3<f32>) -> vec3<f32> {
#ifdef GREY
    return grey(color);
#else ifdef MUTED
    return muted(color);
#else
    return color;
#endif
}

@vertex
fn vertex(in: Vertex) -> Varyings {
#ifdef SKINNED
    let world_from_local = skinning::skin_model(in.joint_indices, in.joint_weights, in.instance_index);
#else
    let world_from_local = get_world_from_local(in.instance_index);
#endif
    let position = world_from_local * vec4(in.position, 1.0);
    // The cofactors turn a normal as the inverse transpose would, and need no second matrix.
    let x = world_from_local[0].xyz;
    let y = world_from_local[1].xyz;
    let z = world_from_local[2].xyz;
    let normal = normalize(mat3x3(cross(y, z), cross(z, x), cross(x, y)) * in.normal);

    var color = solid.color;
#ifdef VERTEX_COLORS
    color *= in.color;
#endif

    var out: Varyings;
    out.position = view.clip_from_world * position;
#ifdef TEXTURE
    let reflected = vec3(1.0);
    out.color = color;
#ifdef VERTEX_UVS_A
    out.uv = in.uv;
#endif
#else
    let reflected = toned(color.rgb);
#ifdef SEE_THROUGH
    out.alpha = color.a;
#endif
#ifdef LAMPS
    out.color = reflected;
#endif
#endif

#ifdef UNLIT
    let light = vec3(1.0);
    let back_light = light;
#else
    let light = daylight(position.xyz, normal);
    let back_light = daylight(position.xyz, -normal);
#endif
    out.light = reflected * light;
#ifdef TWO_SIDED
    out.back_light = reflected * back_light;
#endif
#ifdef PLACED
    out.world_position = position.xyz;
    out.world_normal = normal;
#endif
    return out;
}

@fragment
fn fragment(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    var color = in.light;
    var alpha = 1.0;
#ifdef TWO_SIDED
    color = select(in.back_light, color, is_front);
#endif
#ifdef TEXTURE
    let texel = in.color * textureSample(picture, picture_sampler, in.uv);
    let reflected = toned(texel.rgb);
    color *= reflected;
    alpha = texel.a;
#else
#ifdef SEE_THROUGH
    alpha = in.alpha;
#endif
#ifdef LAMPS
    let reflected = in.color;
#endif
#endif

#ifdef LAMPS
    let normal = normalize(in.world_normal) * select(-1.0, 1.0, is_front);
    color += reflected * lamplight(in.position.xy, vec4(in.world_position, 1.0), normal);
#endif
#ifdef METRE_GRID
    color *= metre_grid(in.world_position, in.world_normal);
#endif
#ifdef GLOW
    color += solid.emissive;
#endif
#ifdef ALPHA_MASK
    if alpha < solid.alpha_cutoff {
        discard;
    }
#endif
#ifndef BLENDED
    // Any other alpha would mark it as selected.
    alpha = 1.0;
#endif
    return vec4(color, alpha);
}
