// Bevy's PBR shading, with the metre grid and the toning of the level added.
#import bevy_pbr::{
    forward_io::VertexOutput,
    pbr_fragment::pbr_input_from_standard_material,
    pbr_functions::{alpha_discard, apply_pbr_lighting, main_pass_post_lighting_processing},
    pbr_types::STANDARD_MATERIAL_FLAGS_UNLIT_BIT,
}
#import parapet::common::{grey, metre_grid, muted}

@group(#{MATERIAL_BIND_GROUP}) @binding(100) var<uniform> strength: vec4<f32>;

@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    // Each is 1 for on and 0 for off.
    let grid_strength = strength.x;
    let greyness = strength.y;
    let muting = strength.z;

    let grid_shade = metre_grid(in.world_position.xyz, normalize(in.world_normal));
    let shade = mix(1.0, grid_shade, grid_strength);
    var surface = pbr_input_from_standard_material(in, is_front);
    let base = alpha_discard(surface.material, surface.material.base_color);
    let toned = mix(mix(base.rgb, muted(base.rgb), muting), grey(base.rgb), greyness);
    surface.material.base_color = vec4(toned * shade, base.a);
    surface.material.emissive *= 1.0 - max(greyness, muting);

    var color = surface.material.base_color;
    if (surface.material.flags & STANDARD_MATERIAL_FLAGS_UNLIT_BIT) == 0u {
        color = apply_pbr_lighting(surface);
    }
    return main_pass_post_lighting_processing(surface, color);
}
