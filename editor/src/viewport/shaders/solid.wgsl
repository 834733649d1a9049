#import bevy_pbr::{clustered_forward as clusters, forward_io::VertexOutput, mesh_view_bindings::{clustered_lights, view}}
#import parapet::common::{grey, metre_grid}

struct Solid {
    color: vec4<f32>,
    emissive: vec4<f32>,
    sun: vec4<f32>,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> solid: Solid;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var picture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var picture_sampler: sampler;

const SKY = vec3(0.36, 0.40, 0.48);
const GROUND = vec3(0.11, 0.10, 0.095);
const SUNLIGHT = vec3(0.58, 0.54, 0.46);

#ifdef LAMPS
// The level's lamps, on a matt surface and without shadows.
fn lamplight(pixel: vec2<f32>, position: vec4<f32>, normal: vec3<f32>) -> vec3<f32> {
    let is_flat = view.clip_from_view[3].w == 1.0;
    let cluster = clusters::view_fragment_cluster_index(pixel, (view.view_from_world * position).z, is_flat);
    let lamps = clusters::unpack_clusterable_object_index_ranges(cluster);
    var sum = vec3(0.0);
    for (var index = lamps.first_point_light_index_offset; index < lamps.first_spot_light_index_offset; index++) {
        let id = clusters::get_clusterable_object_id(index);
        let lamp = clustered_lights.data[id].color_inverse_square_range;
        let way = clustered_lights.data[id].position_radius.xyz - position.xyz;
        let square = max(dot(way, way), 1e-4);
        let fade = saturate(1.0 - pow(square * lamp.w, 2.0));
        sum += lamp.rgb * fade * fade / square * saturate(dot(normal, way) * inverseSqrt(square));
    }
    return sum * view.exposure / 3.14159;
}
#endif

@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) front: bool) -> @location(0) vec4<f32> {
    var color = solid.color;
#ifdef VERTEX_COLORS
    color *= in.color;
#endif
#ifdef TEXTURE
#ifdef VERTEX_UVS_A
    color *= textureSample(picture, picture_sampler, in.uv);
#endif
#endif
    var glow = solid.emissive.rgb;
#ifdef GREY
    color = vec4(grey(color.rgb), color.a);
    glow = vec3(0.0);
#endif
    var light = vec3(1.0);
#ifndef UNLIT
    let normal = normalize(in.world_normal) * select(-1.0, 1.0, front);
    let sunward = dot(normal, solid.sun.xyz);
    // A little light from the eye and from across the sun keeps shaded faces apart, with no shadows to do it.
    let headlight = abs(dot(normal, normalize(view.world_position - in.world_position.xyz)));
    light = mix(GROUND, SKY, normal.y * 0.5 + 0.5) + SUNLIGHT * saturate(sunward) + 0.13 * headlight + 0.05 * normal.z;
    // From above without perspective all floors would look alike, so higher ones are lighter, over and over.
    let is_plan = view.clip_from_view[3].w * step(0.99, view.world_from_view[2].y);
    light *= mix(1.0, 0.55 + 0.6 * fract(in.world_position.y / 5.0 + 0.21), is_plan);
#ifdef LAMPS
    light += lamplight(in.position.xy, in.world_position, normal);
#endif
#ifdef METRE_GRID
    light *= metre_grid(in.world_position.xyz, normal);
#endif
#endif
#ifdef HOLES
    if color.a < solid.emissive.w {
        discard;
    }
#endif
    return vec4(color.rgb * light + glow, color.a);
}
