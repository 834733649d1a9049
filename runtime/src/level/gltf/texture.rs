//! Images, and the textures that lay them on surfaces.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Affine2;
use gltf::json::texture::{MagFilter, WrappingMode};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};
use serde::{Deserialize, Serialize};

use super::extensions::WEBP;
use super::{Source, item};
use crate::file::FileError;
use crate::level::{EncodedImage, Texture, Wrap};

/// What every texture slot has. The `gltf` crate gives the slots different types, and reads the
/// transform only in some.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Slot {
    pub index: Index<json::Texture>,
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
    pub fn of(slot: &Option<impl Serialize>) -> Option<Self> {
        let text = serde_json::to_string(slot.as_ref()?).ok()?;
        serde_json::from_str(&text).ok()
    }

    /// Which set of texture coordinates it uses.
    pub fn uv_set(&self) -> u32 {
        let transform = self.extensions.transform.as_ref();
        let overruling = transform.and_then(|transform| transform.tex_coord);
        overruling.unwrap_or(self.tex_coord)
    }

    pub fn uv_transform(&self) -> Affine2 {
        let Some(transform) = &self.extensions.transform else {
            return Affine2::IDENTITY;
        };
        // glTF turns the other way from glam.
        Affine2::from_scale_angle_translation(
            transform.scale.0.into(),
            -transform.rotation.0,
            transform.offset.0.into(),
        )
    }
}

/// The textures of one file.
pub(super) struct Textures<'a> {
    source: &'a Source<'a>,
    /// Each of the file's images, unless it can't be read.
    images: Vec<Option<Arc<EncodedImage>>>,
}

impl<'a> Textures<'a> {
    /// Reads every image. Those that name the same data share it, and any warning about it.
    pub fn read(source: &'a Source<'a>, warnings: &mut Vec<FileError>) -> Self {
        let mut images = Vec::new();
        let mut by_data = HashMap::new();
        for (index, image) in source.root.images.iter().enumerate() {
            let data = (&image.uri, image.buffer_view.map(|view| view.value()));
            let shared =
                by_data
                    .entry(data)
                    .or_insert_with(|| match read_image(source, index, image) {
                        Ok(image) => Some(Arc::new(image)),
                        Err(cause) => {
                            warnings.push(source.error(
                                "image",
                                index,
                                image.name.as_deref(),
                                cause,
                            ));
                            None
                        }
                    });
            images.push(shared.clone());
        }
        Self { source, images }
    }

    /// One texture. It is `None` if its image can't be read, which has had its own warning.
    pub fn get(&self, index: Index<json::Texture>) -> Result<Option<Texture>, String> {
        let root = &self.source.root;
        let texture = item(&root.textures, index, "texture")?;
        let Some(image) = self.images.get(image_index(texture)) else {
            return Err(format!("texture {index} has no PNG, JPEG or WebP image"));
        };
        let Some(image) = image.clone() else {
            return Ok(None);
        };
        let sampler = texture
            .sampler
            .and_then(|index| root.samplers.get(index.value()));
        let sampler = sampler.cloned().unwrap_or_default();
        let wrap = [sampler.wrap_s, sampler.wrap_t].map(|mode| match mode {
            Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
            Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        Ok(Some(Texture {
            image,
            second_uv: false,
            uv_transform: None,
            wrap,
            pixelated: sampler.mag_filter == Some(Valid(MagFilter::Nearest)),
        }))
    }
}

/// A WebP image overrules the texture's own, which is then only a fallback.
fn image_index(texture: &json::Texture) -> usize {
    if let Some(extensions) = &texture.extensions
        && let Some(webp) = extensions.others.get(WEBP)
        && let Some(index) = webp["source"].as_u64()
    {
        return index as usize;
    }
    texture.source.value()
}

fn read_image(source: &Source, index: usize, image: &json::Image) -> Result<EncodedImage, String> {
    let bytes = match (&image.uri, image.buffer_view) {
        (Some(uri), _) => source.location.read(uri)?,
        (None, Some(view)) => source.view_bytes(view)?.to_vec(),
        (None, None) => return Err("it has no data".into()),
    };
    let file_name = image.uri.as_ref().filter(|uri| !uri.starts_with("data:"));
    let name = match file_name.or(image.name.as_ref()) {
        Some(name) => name.clone(),
        None => format!("image {index}"),
    };
    let image = EncodedImage { name, bytes };
    if image.media_type().is_none() {
        return Err(format!(
            "{:?} is not a PNG, JPEG or WebP picture",
            image.name
        ));
    }
    Ok(image)
}
