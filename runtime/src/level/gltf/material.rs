//! Materials and their textures. A texture that can't be read is a warning, never an error.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use glam::Affine2;
use gltf::json::material::AlphaMode;
use gltf::json::texture::{MagFilter, WrappingMode};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};
use serde::{Deserialize, Serialize};

use super::{Source, compression, extras, item};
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

/// A material, and which of the file's sets of texture coordinates its first and its second are.
pub(super) struct Look {
    pub material: Arc<Material>,
    pub uv_sets: [u32; 2],
}

/// What every texture slot has. The `gltf` crate gives the slots different types, and reads the transform only in some.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Slot {
    index: Index<json::Texture>,
    #[serde(default)]
    tex_coord: u32,
    #[serde(default)]
    extensions: SlotExtensions,
}

#[derive(Default, Deserialize)]
struct SlotExtensions {
    #[serde(rename = "KHR_texture_transform")]
    transform: Option<json::extensions::texture::TextureTransform>,
}

impl Slot {
    fn of(slot: &Option<impl Serialize>) -> Option<Self> {
        let text = serde_json::to_string(slot.as_ref()?).ok()?;
        serde_json::from_str(&text).ok()
    }

    fn uv_set(&self) -> u32 {
        let transform = self.extensions.transform.as_ref();
        let overruling = transform.and_then(|transform| transform.tex_coord);
        overruling.unwrap_or(self.tex_coord)
    }

    fn uv_transform(&self) -> Affine2 {
        let Some(transform) = &self.extensions.transform else {
            return Affine2::IDENTITY;
        };
        Affine2::from_scale_angle_translation(
            transform.scale.0.into(),
            -transform.rotation.0,
            transform.offset.0.into(),
        )
    }
}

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
pub(super) fn read_all(source: &Source, warnings: &mut Vec<FileError>) -> Vec<Look> {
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
        let warn = |cause: String| {
            warnings.push(source.error("material", index, material.name.as_deref(), cause));
        };
        let texture = |index| read_texture(source, &images, index);
        materials.push(read(material, texture, warn));
    }
    materials.push(Look {
        material: Arc::default(),
        uv_sets: [0, 1],
    });
    materials
}

/// The two sets that a mesh keeps: 0 and 1, unless the slots name later ones. Then it is the first two that they name.
fn kept_uv_sets(slots: &[Option<Slot>]) -> [u32; 2] {
    let mut named = slots.iter().flatten().map(Slot::uv_set);
    if named.clone().all(|set| set <= 1) {
        return [0, 1];
    }
    let first = named.next().unwrap_or_default();
    [first, named.find(|set| *set != first).unwrap_or(first)]
}

fn read(
    material: &json::Material,
    texture: impl Fn(Index<json::Texture>) -> Result<Option<Texture>, String>,
    mut warn: impl FnMut(String),
) -> Look {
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
    let slots = [
        Slot::of(color_texture),
        Slot::of(&pbr.metallic_roughness_texture),
        Slot::of(&material.normal_texture),
        Slot::of(&material.occlusion_texture),
        Slot::of(&material.emissive_texture),
    ];
    let uv_sets = kept_uv_sets(&slots);
    let uv_transform = slots[0]
        .as_ref()
        .map_or(Affine2::IDENTITY, Slot::uv_transform);
    let fill = |slot: Option<Slot>| {
        let slot = slot?;
        let Some(set) = uv_sets.iter().position(|set| *set == slot.uv_set()) else {
            warn(format!(
                "texture {} is left out: it needs a third set of coordinates, and two are kept",
                slot.index
            ));
            return None;
        };
        Some(Texture {
            second_uv: set == 1,
            uv_transform: Some(slot.uv_transform()).filter(|own| *own != uv_transform),
            ..texture(slot.index).map_err(&mut warn).ok()??
        })
    };
    let [
        color_texture,
        metallic_roughness_texture,
        normal_texture,
        occlusion_texture,
        emissive_texture,
    ] = slots.map(fill);
    let glow = extensions
        .emissive_strength
        .as_ref()
        .map_or(1.0, |glow| glow.emissive_strength.0);
    let normal_map = material.normal_texture.as_ref();
    let occlusion_map = material.occlusion_texture.as_ref();
    let material = Material {
        name: material.name.clone().unwrap_or_default(),
        color,
        color_texture,
        metallic,
        roughness,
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
        tags: extras::tags_in(&material.extras),
    };
    Look {
        material: Arc::new(material),
        uv_sets,
    }
}

/// Gives `None` for an image that has had its own warning.
fn read_texture(
    source: &Source,
    images: &[Option<Arc<EncodedImage>>],
    index: Index<json::Texture>,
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
        second_uv: false,
        uv_transform: None,
        wrap,
        pixelated,
    }))
}
