//! Materials. A texture that can't be read is a warning, never an error.

use std::sync::Arc;

use glam::Affine2;
use gltf::json;
use gltf::json::material::AlphaMode;
use gltf::json::validation::Checked::Valid;

use super::texture::{Slot, Textures};
use super::{Source, extras};
use crate::file::FileError;
use crate::level::{Alpha, Material, Texture};

/// A material, and which of the file's sets of texture coordinates its first and its second are.
pub(super) struct MaterialWithUvs {
    pub material: Arc<Material>,
    pub uv_sets: [u32; 2],
}

/// Reads every material, and appends the one for primitives that name none.
pub(super) fn read_all(source: &Source, warnings: &mut Vec<FileError>) -> Vec<MaterialWithUvs> {
    let textures = Textures::read(source, warnings);
    let mut materials = Vec::new();
    for (index, material) in source.root.materials.iter().enumerate() {
        let mut faults = Vec::new();
        materials.push(read(material, &textures, &mut faults));
        for cause in faults {
            warnings.push(source.error("material", index, material.name.as_deref(), cause));
        }
    }
    materials.push(MaterialWithUvs {
        material: Arc::default(),
        uv_sets: [0, 1],
    });
    materials
}

/// The two sets that a mesh keeps: 0 and 1, unless the slots name later ones. Then it is the first
/// two that they name.
fn kept_uv_sets(slots: &[Option<Slot>]) -> [u32; 2] {
    let mut named = slots.iter().flatten().map(Slot::uv_set);
    if named.clone().all(|set| set <= 1) {
        return [0, 1];
    }
    let first = named.next().unwrap_or_default();
    [first, named.find(|set| *set != first).unwrap_or(first)]
}

/// The part of a material that glTF gives in one of two workflows.
struct Shading<'a> {
    color: [f32; 4],
    color_texture: &'a Option<json::texture::Info>,
    metallic: f32,
    roughness: f32,
}

impl<'a> Shading<'a> {
    /// The older specular-glossiness workflow is taken for a surface that is not metal.
    fn of(material: &'a json::Material) -> Self {
        if let Some(extensions) = &material.extensions
            && let Some(glossy) = &extensions.pbr_specular_glossiness
        {
            return Self {
                color: glossy.diffuse_factor.0,
                color_texture: &glossy.diffuse_texture,
                metallic: 0.0,
                roughness: 1.0 - glossy.glossiness_factor.0,
            };
        }
        let pbr = &material.pbr_metallic_roughness;
        Self {
            color: pbr.base_color_factor.0,
            color_texture: &pbr.base_color_texture,
            metallic: pbr.metallic_factor.0,
            roughness: pbr.roughness_factor.0,
        }
    }
}

/// The texture of a slot, in a material that keeps `uv_sets` and has `uv_transform` as its own.
fn texture_of(
    slot: &Slot,
    textures: &Textures,
    uv_sets: [u32; 2],
    uv_transform: Affine2,
) -> Result<Option<Texture>, String> {
    let Some(set) = uv_sets.iter().position(|set| *set == slot.uv_set()) else {
        return Err(format!(
            "texture {} is left out: it needs a third set of coordinates, and two are kept",
            slot.index
        ));
    };
    let Some(mut texture) = textures.get(slot.index)? else {
        return Ok(None);
    };
    texture.second_uv = set == 1;
    if slot.uv_transform() != uv_transform {
        texture.uv_transform = Some(slot.uv_transform());
    }
    Ok(Some(texture))
}

/// Adds the cause to `faults` for each texture that is left out.
fn read(
    material: &json::Material,
    textures: &Textures,
    faults: &mut Vec<String>,
) -> MaterialWithUvs {
    let shading = Shading::of(material);
    let color_slot = Slot::of(shading.color_texture);
    let uv_transform = color_slot
        .as_ref()
        .map_or(Affine2::IDENTITY, Slot::uv_transform);
    let slots = [
        color_slot,
        Slot::of(&material.pbr_metallic_roughness.metallic_roughness_texture),
        Slot::of(&material.normal_texture),
        Slot::of(&material.occlusion_texture),
        Slot::of(&material.emissive_texture),
    ];
    let uv_sets = kept_uv_sets(&slots);
    let [
        color_texture,
        metallic_roughness_texture,
        normal_texture,
        occlusion_texture,
        emissive_texture,
    ] = slots.map(
        |slot| match texture_of(&slot?, textures, uv_sets, uv_transform) {
            Ok(texture) => texture,
            Err(cause) => {
                faults.push(cause);
                None
            }
        },
    );
    let extensions = material.extensions.clone().unwrap_or_default();
    let glow = extensions
        .emissive_strength
        .as_ref()
        .map_or(1.0, |glow| glow.emissive_strength.0);
    let normal_map = material.normal_texture.as_ref();
    let occlusion_map = material.occlusion_texture.as_ref();
    let material = Material {
        name: material.name.clone().unwrap_or_default(),
        color: shading.color,
        color_texture,
        metallic: shading.metallic,
        roughness: shading.roughness,
        metallic_roughness_texture,
        normal_texture,
        normal_scale: normal_map.map_or(1.0, |map| map.scale),
        occlusion_texture,
        occlusion_strength: occlusion_map.map_or(1.0, |map| map.strength.0),
        emissive: material.emissive_factor.0.map(|channel| channel * glow),
        emissive_texture,
        uv_transform,
        alpha: match material.alpha_mode {
            Valid(AlphaMode::Mask) => Alpha::Mask(material.alpha_cutoff.unwrap_or_default().0),
            Valid(AlphaMode::Blend) => Alpha::Blend,
            _ => Alpha::Opaque,
        },
        two_sided: material.double_sided,
        unlit: extensions.unlit.is_some(),
        metre_grid: false,
        is_paint: false,
        tags: extras::tags_in(&material.extras),
        extras: extras::foreign(&material.extras),
    };
    MaterialWithUvs {
        material: Arc::new(material),
        uv_sets,
    }
}
