//! A level's textures, decoded with their mipmaps before the level is shown.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageAddressMode, ImageFilterMode, ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::{Image, Resource};
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use image::imageops::thumbnail;

use crate::level::{EncodedImage, Material, Model, Texture, Wrap};

/// Larger textures are shrunk to this many pixels a side.
const MAX_SIDE: u32 = 2048;

/// RGBA pixels at every size down to one.
struct Picture {
    width: u32,
    height: u32,
    mip_levels: u32,
    /// Each level in turn, largest first.
    pixels: Vec<u8>,
}

/// What became of one encoded image.
struct Decoded {
    /// This keeps the image's address from being used again.
    source: Weak<EncodedImage>,
    /// `None` if it could not be decoded.
    picture: Option<Picture>,
}

/// Pictures by the address of their source.
#[derive(Resource, Default)]
pub struct Pictures(HashMap<usize, Decoded>);

fn address(image: &Arc<EncodedImage>) -> usize {
    Arc::as_ptr(image) as usize
}

impl Pictures {
    /// Decodes all the images of some models. `warn` gets the name and the fault of each that can't
    /// be.
    pub fn decode<'a>(
        models: impl IntoIterator<Item = &'a Arc<Model>>,
        progress: impl Fn(f32),
        warn: impl FnMut(&str, String),
    ) -> Self {
        let primitives = models.into_iter().flat_map(|model| model.primitives());
        Self::decode_materials(primitives.map(|part| &*part.material), progress, warn)
    }

    /// The same for some materials.
    #[doc(hidden)]
    pub fn decode_materials<'a>(
        materials: impl IntoIterator<Item = &'a Material>,
        progress: impl Fn(f32),
        warn: impl FnMut(&str, String),
    ) -> Self {
        let textures = materials.into_iter().flat_map(Material::textures).flatten();
        let images = textures.map(|texture| &texture.image).collect();
        Self::decode_images(images, progress, warn)
    }

    pub(super) fn decode_images(
        mut images: Vec<&Arc<EncodedImage>>,
        progress: impl Fn(f32),
        mut warn: impl FnMut(&str, String),
    ) -> Self {
        // By name, so that warnings come in the same order every time.
        images.sort_by_key(|image| (&image.name, address(image)));
        images.dedup_by_key(|image| address(image));

        let mut pictures = HashMap::new();
        for (index, image) in images.iter().enumerate() {
            progress(index as f32 / images.len() as f32);
            let picture = match Picture::decode(&image.bytes) {
                Ok(picture) => Some(picture),
                Err(error) => {
                    warn(&image.name, error.to_string());
                    None
                }
            };
            let source = Arc::downgrade(image);
            pictures.insert(address(image), Decoded { source, picture });
        }
        Self(pictures)
    }

    /// Takes in more, and forgets those that nothing uses any longer.
    pub fn extend(&mut self, more: Self) {
        self.0
            .retain(|_, decoded| decoded.source.strong_count() > 0);
        self.0.extend(more.0);
    }

    /// Decodes a texture's picture now, unless that has been tried.
    #[doc(hidden)]
    pub fn decode_if_new(&mut self, texture: &Texture) {
        let image = &texture.image;
        self.0.entry(address(image)).or_insert_with(|| Decoded {
            source: Arc::downgrade(image),
            picture: Picture::decode(&image.bytes).ok(),
        });
    }

    /// A texture as an image, if it has been decoded.
    pub fn image(&self, texture: &Texture, srgb: bool) -> Option<Image> {
        let picture = self.0.get(&address(&texture.image))?.picture.as_ref()?;
        let size = Extent3d {
            width: picture.width,
            height: picture.height,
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
        image.data = Some(picture.pixels.clone());
        image.texture_descriptor.mip_level_count = picture.mip_levels;
        image.sampler = sampler(texture);
        Some(image)
    }
}

fn sampler(texture: &Texture) -> ImageSampler {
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
    ImageSampler::Descriptor(ImageSamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter,
        ..ImageSamplerDescriptor::linear()
    })
}

/// Equal for whatever [`Pictures::image`] makes the same of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ImageKey {
    address: usize,
    srgb: bool,
    wrap: [Wrap; 2],
    pixelated: bool,
}

/// The key of a texture, which is in sRGB or not.
pub fn key(texture: &Texture, srgb: bool) -> ImageKey {
    ImageKey {
        address: address(&texture.image),
        srgb,
        wrap: texture.wrap,
        pixelated: texture.pixelated,
    }
}

impl Picture {
    fn decode(bytes: &[u8]) -> image::ImageResult<Self> {
        let mut level = image::load_from_memory(bytes)?.into_rgba8();
        let width = level.width().clamp(1, MAX_SIDE);
        let height = level.height().clamp(1, MAX_SIDE);
        if level.dimensions() != (width, height) {
            level = thumbnail(&level, width, height);
        }
        let mut picture = Self {
            width,
            height,
            mip_levels: 1,
            pixels: level.as_raw().clone(),
        };
        while level.width().max(level.height()) > 1 {
            let half_width = (level.width() / 2).max(1);
            let half_height = (level.height() / 2).max(1);
            level = thumbnail(&level, half_width, half_height);
            picture.pixels.extend_from_slice(&level);
            picture.mip_levels += 1;
        }
        Ok(picture)
    }
}
