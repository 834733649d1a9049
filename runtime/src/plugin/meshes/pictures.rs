//! A level's textures, decoded with their mipmaps before the level is shown.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageAddressMode, ImageFilterMode, ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::{Image, Resource};
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use image::imageops::thumbnail;

use crate::level::{EncodedImage, Model, Texture, Wrap};

/// Larger textures are shrunk to this many pixels a side.
const LARGEST: u32 = 2048;

/// RGBA pixels at every size down to one.
struct Picture {
    size: [u32; 2],
    levels: u32,
    pixels: Vec<u8>,
}

/// Pictures by the address of their source, whose `Weak` keeps that address from being used again.
#[derive(Resource, Default)]
pub struct Pictures(HashMap<usize, (Weak<EncodedImage>, Option<Picture>)>);

impl Pictures {
    /// Decodes all the images of some models. `warn` gets the name and the fault of each that can't be.
    pub fn decode<'a>(
        models: impl IntoIterator<Item = &'a Arc<Model>>,
        progress: impl Fn(f32),
        mut warn: impl FnMut(&str, String),
    ) -> Self {
        let meshes = models
            .into_iter()
            .flat_map(|model| &model.nodes)
            .filter_map(|node| node.mesh.as_ref());
        let used = meshes
            .flat_map(|mesh| &mesh.primitives)
            .flat_map(|primitive| primitive.material.textures())
            .flatten();
        let mut images: Vec<&Arc<EncodedImage>> = used.map(|texture| &texture.image).collect();
        images.sort_by_key(|image| (&image.name, Arc::as_ptr(image)));
        images.dedup_by_key(|image| Arc::as_ptr(image));
        let pictures = images.iter().enumerate().map(|(index, image)| {
            progress(index as f32 / images.len() as f32);
            let picture = Picture::decode(&image.bytes)
                .map_err(|error| warn(&image.name, error.to_string()))
                .ok();
            (
                Arc::as_ptr(image) as usize,
                (Arc::downgrade(image), picture),
            )
        });
        Self(pictures.collect())
    }

    /// Takes in more, and forgets those that nothing uses any longer.
    pub fn extend(&mut self, more: Self) {
        self.0.retain(|_, (source, _)| source.strong_count() > 0);
        self.0.extend(more.0);
    }

    /// A texture as an image, if it has been decoded.
    pub fn image(&self, texture: &Texture, srgb: bool) -> Option<Image> {
        let picture = self
            .0
            .get(&(Arc::as_ptr(&texture.image) as usize))?
            .1
            .as_ref()?;
        let size = Extent3d {
            width: picture.size[0],
            height: picture.size[1],
            depth_or_array_layers: 1,
        };
        let format = if srgb {
            TextureFormat::Rgba8UnormSrgb
        } else {
            TextureFormat::Rgba8Unorm
        };
        let mut image = Image::new_uninit(
            size,
            TextureDimension::D2,
            format,
            RenderAssetUsages::RENDER_WORLD,
        );
        (image.data, image.texture_descriptor.mip_level_count) =
            (Some(picture.pixels.clone()), picture.levels);
        let [address_mode_u, address_mode_v] = texture.wrap.map(|wrap| match wrap {
            Wrap::Repeat => ImageAddressMode::Repeat,
            Wrap::Mirror => ImageAddressMode::MirrorRepeat,
            Wrap::Clamp => ImageAddressMode::ClampToEdge,
        });
        let mag_filter = if texture.pixelated {
            ImageFilterMode::Nearest
        } else {
            ImageFilterMode::Linear
        };
        image.sampler = ImageSampler::Descriptor(ImageSamplerDescriptor {
            address_mode_u,
            address_mode_v,
            mag_filter,
            ..ImageSamplerDescriptor::linear()
        });
        Some(image)
    }
}

/// An image's address, whether it is in sRGB, and how it is sampled.
pub type ImageKey = (usize, bool, [Wrap; 2], bool);

/// Equal for whatever [`Pictures::image`] makes the same of.
pub fn key(texture: &Texture, srgb: bool) -> ImageKey {
    (
        Arc::as_ptr(&texture.image) as usize,
        srgb,
        texture.wrap,
        texture.pixelated,
    )
}

impl Picture {
    fn decode(bytes: &[u8]) -> image::ImageResult<Self> {
        let mut level = image::load_from_memory(bytes)?.into_rgba8();
        let size = [level.width(), level.height()].map(|side| side.clamp(1, LARGEST));
        if size != [level.width(), level.height()] {
            level = thumbnail(&level, size[0], size[1]);
        }
        let mut picture = Self {
            size,
            levels: 1,
            pixels: level.as_raw().clone(),
        };
        while level.width().max(level.height()) > 1 {
            level = thumbnail(
                &level,
                (level.width() / 2).max(1),
                (level.height() / 2).max(1),
            );
            picture.pixels.extend_from_slice(&level);
            picture.levels += 1;
        }
        Ok(picture)
    }
}
