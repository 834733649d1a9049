//! The level's plain data as Bevy's types.

use bevy::asset::RenderAssetUsages;
use bevy::math::Affine3A;
use bevy::mesh::{Indices, PrimitiveTopology, UvChannel};
use bevy::prelude::*;
use bevy::render::render_resource::Face;

use crate::level::{self, Alpha, Primitive, Texture};

/// A primitive's address, and the bits of any matrix that is baked into it.
pub type MeshKey = (usize, Option<[u32; 9]>);

/// Equal for whatever [`mesh`] makes the same of.
pub fn mesh_key(primitive: &Primitive, baked: Option<Mat3>) -> MeshKey {
    (
        std::ptr::from_ref(primitive) as usize,
        baked.map(|matrix| matrix.to_cols_array().map(f32::to_bits)),
    )
}

/// A `Transform` can't shear, and a mirroring one would turn faces inside out, so those come back as a matrix to bake.
pub fn split(placement: Affine3A) -> (Transform, Option<Mat3>) {
    let place = Transform::from_translation(placement.translation.into());
    match level::placement::decomposed(placement).filter(|(scale, _)| scale.min_element() > 0.0) {
        Some((scale, rotation)) => (
            Transform {
                scale,
                rotation,
                ..place
            },
            None,
        ),
        None => (place, Some(placement.matrix3.into())),
    }
}

/// A primitive, with a matrix from [`split`].
pub fn mesh(primitive: &Primitive, baked: Option<Mat3>) -> Mesh {
    let Primitive {
        positions,
        normals,
        uvs,
        colors,
        triangles,
        material,
    } = primitive.transformed(baked.unwrap_or_default());
    let mut mesh = Mesh::new(
        PrimitiveTopology::TriangleList,
        RenderAssetUsages::default(),
    )
    .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
    .with_inserted_indices(Indices::U32(triangles.into_flattened()));
    for (attribute, uvs) in [Mesh::ATTRIBUTE_UV_0, Mesh::ATTRIBUTE_UV_1]
        .into_iter()
        .zip(uvs)
        .filter(|(_, uvs)| !uvs.is_empty())
    {
        mesh.insert_attribute(attribute, uvs);
    }
    if !colors.is_empty() {
        mesh.insert_attribute(Mesh::ATTRIBUTE_COLOR, colors);
    }
    if normals.is_empty() {
        mesh.duplicate_vertices();
        mesh.compute_flat_normals();
    } else {
        mesh.insert_attribute(Mesh::ATTRIBUTE_NORMAL, normals);
    }
    if material.normal_texture.is_some() {
        // Without tangents the normal map is just not used.
        let _ = mesh.generate_tangents();
    }
    mesh
}

/// A light marker.
pub fn lamp(
    [red, green, blue]: [u8; 3],
    lumens: f32,
    range: f32,
    place: Affine3A,
) -> (PointLight, Transform) {
    let light = PointLight {
        color: Color::srgb_u8(red, green, blue),
        intensity: lumens,
        range,
        ..default()
    };
    (light, Transform::from_translation(place.translation.into()))
}

/// What a material's alpha does.
pub fn alpha_mode(alpha: Alpha) -> AlphaMode {
    match alpha {
        Alpha::Opaque => AlphaMode::Opaque,
        Alpha::Mask(cutoff) => AlphaMode::Mask(cutoff),
        Alpha::Blend => AlphaMode::Blend,
    }
}

/// A material. `image` gives the handle for a texture, which is in sRGB or not.
pub fn standard(
    material: &level::Material,
    mut image: impl FnMut(&Option<Texture>, bool) -> Option<Handle<Image>>,
) -> StandardMaterial {
    let channel = |texture: &Option<Texture>| {
        if texture.as_ref().is_some_and(|it| it.second_uv) {
            UvChannel::Uv1
        } else {
            UvChannel::Uv0
        }
    };
    StandardMaterial {
        base_color: LinearRgba::from_f32_array(material.color).into(),
        base_color_texture: image(&material.color_texture, true),
        base_color_channel: channel(&material.color_texture),
        metallic: material.metallic,
        perceptual_roughness: material.roughness,
        metallic_roughness_texture: image(&material.metallic_roughness_texture, false),
        metallic_roughness_channel: channel(&material.metallic_roughness_texture),
        normal_map_texture: image(&material.normal_texture, false),
        normal_map_channel: channel(&material.normal_texture),
        occlusion_texture: image(&material.occlusion_texture, false),
        occlusion_channel: channel(&material.occlusion_texture),
        emissive: LinearRgba::from_f32_array_no_alpha(material.emissive),
        emissive_texture: image(&material.emissive_texture, true),
        emissive_channel: channel(&material.emissive_texture),
        uv_transform: material.uv_transform,
        alpha_mode: alpha_mode(material.alpha),
        double_sided: material.two_sided,
        cull_mode: (!material.two_sided).then_some(Face::Back),
        unlit: material.unlit,
        ..default()
    }
}
