//! The level's plain data as Bevy's types.

use bevy::asset::RenderAssetUsages;
use bevy::math::{Affine2, Affine3A};
use bevy::mesh::{Indices, PrimitiveTopology, UvChannel};
use bevy::prelude::*;
use bevy::render::render_resource::Face;

use crate::level::{self, Alpha, Primitive, Texture};

/// The [depth bias](StandardMaterial::depth_bias) of what [`is_in_front`], in steps of a perspective
/// depth buffer. It is at most 0.03 mm for each metre from the eye.
#[doc(hidden)]
pub const IN_FRONT_DEPTH_BIAS: i32 = 256;

/// Whether a primitive is drawn in front of another in the same plane. The inside of a room is, and
/// so is what a cut has made: the ground would otherwise flicker through a floor and its thresholds.
#[doc(hidden)]
pub fn is_in_front(primitive: &Primitive) -> bool {
    let face = primitive.face();
    face.is_some_and(|face| face.side != level::Side::Outside)
}

/// Equal for whatever [`mesh`] makes the same of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct MeshKey {
    /// The primitive's address.
    address: usize,
    /// The bits of any matrix that is baked into it.
    baked: Option<[u32; 9]>,
}

/// The key of a primitive, with a matrix from [`split`].
pub fn mesh_key(primitive: &Primitive, baked: Option<Mat3>) -> MeshKey {
    MeshKey {
        address: std::ptr::from_ref(primitive) as usize,
        baked: baked.map(|matrix| matrix.to_cols_array().map(f32::to_bits)),
    }
}

/// A `Transform` can't shear, and a mirroring one would turn faces inside out, so those come back
/// as a matrix to bake.
pub fn split(placement: Affine3A) -> (Transform, Option<Mat3>) {
    let translation = placement.translation.into();
    if let Some((scale, rotation)) = level::placement::decomposed(placement)
        && scale.min_element() > 0.0
    {
        return (
            Transform {
                translation,
                rotation,
                scale,
            },
            None,
        );
    }
    (
        Transform::from_translation(translation),
        Some(placement.matrix3.into()),
    )
}

/// Which of a primitive's sets of coordinates a texture takes, and what is applied to them.
#[derive(Clone, Copy, PartialEq)]
struct Mapping {
    set: usize,
    transform: Affine2,
}

impl Mapping {
    fn of(texture: &Texture, material: &level::Material) -> Self {
        Self {
            set: usize::from(texture.second_uv),
            transform: material.uv_transform_of(texture),
        }
    }

    /// Which of a mesh's two channels holds it, if either does.
    fn channel_in(self, [first, second]: [Self; 2]) -> Option<UvChannel> {
        if self == first {
            Some(UvChannel::Uv0)
        } else if self == second {
            Some(UvChannel::Uv1)
        } else {
            None
        }
    }

    /// What a mesh's two channels hold. The colour's mapping is in the first.
    ///
    /// Bevy has one transform for all of a material's textures, so each mapping is baked into a
    /// channel of its own.
    fn of_channels(material: &level::Material) -> [Self; 2] {
        let textures = material.textures().into_iter().flatten();
        let mut used = textures.map(|texture| Self::of(texture, material));
        let plain = |set: usize| Self {
            set,
            transform: Affine2::IDENTITY,
        };
        let first = used.next().unwrap_or(plain(0));
        let second = used.find(|other| *other != first).unwrap_or(plain(1));
        [first, second]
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
        face: _,
        tangents: _,
    } = primitive.transformed(baked.unwrap_or_default());
    let mut mesh = Mesh::new(
        PrimitiveTopology::TriangleList,
        RenderAssetUsages::default(),
    )
    .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
    .with_inserted_indices(Indices::U32(triangles.into_flattened()));
    let channels = [Mesh::ATTRIBUTE_UV_0, Mesh::ATTRIBUTE_UV_1];
    for (channel, mapping) in channels.into_iter().zip(Mapping::of_channels(&material)) {
        let set = uvs[mapping.set].iter();
        let mapped: Vec<Vec2> = set
            .map(|uv| mapping.transform.transform_point2(*uv))
            .collect();
        if !mapped.is_empty() {
            mesh.insert_attribute(channel, mapped);
        }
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

/// A marker's [`Lamp`](level::Lamp), at the marker's place.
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
    let channels = Mapping::of_channels(material);
    let channel_of =
        |texture: &Option<Texture>| Mapping::of(texture.as_ref()?, material).channel_in(channels);
    let channel = |texture: &Option<Texture>| channel_of(texture).unwrap_or(UvChannel::Uv0);
    // A texture with a third mapping is better not drawn than drawn in the wrong place.
    let mut image = |texture: &Option<Texture>, is_srgb: bool| {
        channel_of(texture).and_then(|_| image(texture, is_srgb))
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
        alpha_mode: alpha_mode(material.alpha),
        double_sided: material.two_sided,
        cull_mode: (!material.two_sided).then_some(Face::Back),
        unlit: material.unlit,
        ..default()
    }
}
