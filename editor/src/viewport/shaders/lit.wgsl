#import bevy_pbr::{
    forward_io::VertexOutput,
    pbr_fragment::pbr_input_from_standard_material,
    pbr_functions::{alpha_discard, apply_pbr_lighting, main_pass_post_lighting_processing},
    pbr_types::STANDARD_MATERIAL_FLAGS_UNLIT_BIT,
}
#import parapet::common::{grey, metre_grid}

@group(#{MATERIAL_BIND_GROUP}) @binding(100) var<uniform> strength: vec4<f32>;

@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) front: bool) -> @location(0) vec4<f32> {
    let lines = mix(1.0, metre_grid(in.world_position.xyz, normalize(in.world_normal)), strength.x);
    var surface = pbr_input_from_standard_material(in, front);
    let base = alpha_discard(surface.material, surface.material.base_color);
    surface.material.base_color = vec4(mix(base.rgb, grey(base.rgb), strength.y) * lines, base.a);
    surface.material.emissive *= 1.0 - strength.y;
    var color = surface.material.base_color;
    if (surface.material.flags & STANDARD_MATERIAL_FLAGS_UNLIT_BIT) == 0u {
        color = apply_pbr_lighting(surface);
    }
    return main_pass_post_lighting_processing(surface, color);
}
