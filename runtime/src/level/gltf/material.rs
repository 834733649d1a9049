//! Materials and their textures. A texture that can't be read is a warning, never an error.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use glam::Affine2;
use gltf::json::material::AlphaMode;
use gltf::json::texture::{Info, MagFilter, WrappingMode};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};

use super::{Source, compression, conventions, item};
use crate::file::FileError;
use crate::level::{Alpha, EncodedImage, Material, Texture, Wrap};

pub(super) const WEBP: &str = "EXT_texture_webp";
pub(super) const UNLIT: &str = "KHR_materials_unlit";
pub(super) const EMISSIVE_STRENGTH: &str = "KHR_materials_emissive_strength";
pub(super) const TEXTURE_TRANSFORM: &str = "KHR_texture_transform";
const OTHERS_READ: [&str; 4] = [
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_mesh_quantization",
    "EXT_mesh_gpu_instancing",
    "KHR_node_visibility",
];

/// A warning for each extension that is not read, and that a material uses or the file requires.
fn unread_extensions(source: &Source) -> impl Iterator<Item = FileError> {
    let on_materials = source
        .root
        .materials
        .iter()
        .flat_map(|it| &it.extensions)
        .flat_map(|it| it.others.keys());
    let used: BTreeSet<&str> = on_materials
        .chain(&source.root.extensions_required)
        .map(String::as_str)
        .collect();
    let read = [
        &[WEBP, UNLIT, EMISSIVE_STRENGTH, TEXTURE_TRANSFORM][..],
        &OTHERS_READ,
        &compression::EXTENSIONS,
    ]
    .concat();
    used.into_iter()
        .filter(move |name| !read.contains(name))
        .map(|name| {
            FileError::new(
                source.home.path.display(),
                format_args!("the extension {name:?} is not read, so it may look plainer"),
            )
        })
}

fn read_image(
    source: &Source,
    index: usize,
    image: &json::Image,
) -> Result<Arc<EncodedImage>, String> {
    let bytes = match (&image.uri, image.buffer_view) {
        (Some(uri), _) => source.home.read(uri)?,
        (None, Some(view)) => source.view_bytes(view)?.to_vec(),
        (None, None) => return Err("it has no data".into()),
    };
    let name = image
        .uri
        .clone()
        .filter(|uri| !uri.starts_with("data:"))
        .or_else(|| image.name.clone());
    let image = EncodedImage {
        name: name.unwrap_or_else(|| format!("image {index}")),
        bytes,
    };
    match image.media_type() {
        Some(_) => Ok(Arc::new(image)),
        None => Err(format!(
            "{:?} is not a PNG, JPEG or WebP picture",
            image.name
        )),
    }
}

/// Reads every material, and appends the one for primitives that name none.
pub(super) fn read_all(source: &Source, warnings: &mut Vec<FileError>) -> Vec<Arc<Material>> {
    warnings.extend(unread_extensions(source));
    let (mut images, mut known) = (Vec::new(), HashMap::new());
    for (index, image) in source.root.images.iter().enumerate() {
        let warn =
            |cause| warnings.push(source.error("image", index, image.name.as_deref(), cause));
        let place = (&image.uri, image.buffer_view.map(|view| view.value()));
        images.push(
            known
                .entry(place)
                .or_insert_with(|| read_image(source, index, image).map_err(warn).ok())
                .clone(),
        );
    }
    let mut materials = Vec::new();
    for (index, material) in source.root.materials.iter().enumerate() {
        materials.push(Arc::new(read(material, |texture, uv_set| {
            let warn = |cause| {
                warnings.push(source.error("material", index, material.name.as_deref(), cause))
            };
            read_texture(source, &images, texture, uv_set)
                .map_err(warn)
                .ok()?
        })));
    }
    materials.push(Arc::default());
    materials
}

fn read(
    material: &json::Material,
    mut texture: impl FnMut(Index<json::Texture>, u32) -> Option<Texture>,
) -> Material {
    let pbr = &material.pbr_metallic_roughness;
    let extensions = material.extensions.clone().unwrap_or_default();
    let (color, color_texture, metallic, roughness) = match &extensions.pbr_specular_glossiness {
        Some(old) => (
            old.diffuse_factor.0,
            &old.diffuse_texture,
            0.0,
            1.0 - old.glossiness_factor.0,
        ),
        None => (
            pbr.base_color_factor.0,
            &pbr.base_color_texture,
            pbr.metallic_factor.0,
            pbr.roughness_factor.0,
        ),
    };
    let normal_texture = material
        .normal_texture
        .as_ref()
        .and_then(|map| texture(map.index, map.tex_coord));
    let occlusion_texture = material
        .occlusion_texture
        .as_ref()
        .and_then(|map| texture(map.index, map.tex_coord));
    let mut plain = |info: &Option<Info>| {
        info.as_ref()
            .and_then(|info| texture(info.index, info.tex_coord))
    };
    let glow = extensions
        .emissive_strength
        .as_ref()
        .map_or(1.0, |glow| glow.emissive_strength.0);
    let uv = color_texture
        .as_ref()
        .and_then(|info| info.extensions.as_ref()?.texture_transform.as_ref());
    Material {
        name: material.name.clone().unwrap_or_default(),
        color,
        color_texture: plain(color_texture),
        metallic,
        roughness,
        metallic_roughness_texture: plain(&pbr.metallic_roughness_texture),
        normal_texture,
        occlusion_texture,
        emissive: material.emissive_factor.0.map(|channel| channel * glow),
        emissive_texture: plain(&material.emissive_texture),
        uv_transform: uv.map_or(Affine2::IDENTITY, |uv| {
            Affine2::from_scale_angle_translation(
                uv.scale.0.into(),
                -uv.rotation.0,
                uv.offset.0.into(),
            )
        }),
        alpha: match material.alpha_mode {
            Valid(AlphaMode::Mask) => Alpha::Mask(material.alpha_cutoff.unwrap_or_default().0),
            Valid(AlphaMode::Blend) => Alpha::Blend,
            _ => Alpha::Opaque,
        },
        two_sided: material.double_sided,
        unlit: extensions.unlit.is_some(),
        metre_grid: false,
        tags: conventions::tags_in(&material.extras),
    }
}

/// Gives `None` for an image that has had its own warning.
fn read_texture(
    source: &Source,
    images: &[Option<Arc<EncodedImage>>],
    index: Index<json::Texture>,
    uv_set: u32,
) -> Result<Option<Texture>, String> {
    let texture = item(&source.root.textures, index, "texture")?;
    let webp = texture
        .extensions
        .as_ref()
        .and_then(|all| all.others.get(WEBP)?["source"].as_u64());
    let image = images.get(webp.map_or(texture.source.value(), |index| index as usize));
    let image = image.ok_or_else(|| format!("texture {index} has no PNG, JPEG or WebP image"))?;
    let sampler = texture
        .sampler
        .and_then(|index| source.root.samplers.get(index.value()))
        .cloned()
        .unwrap_or_default();
    let wrap = [sampler.wrap_s, sampler.wrap_t].map(|mode| match mode {
        Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    });
    let pixelated = sampler.mag_filter == Some(Valid(MagFilter::Nearest));
    Ok(image.clone().map(|image| Texture {
        image,
        second_uv: uv_set == 1,
        wrap,
        pixelated,
    }))
}
