//! A level's textures, decoded with their mipmaps before the level is shown.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use bevy::prelude::Resource;
use image::imageops::thumbnail;
use parapet_runtime::level::{EncodedImage, Material, Model, Texture};

/// Larger textures are shrunk to this many pixels a side.
const LARGEST: u32 = 2048;

/// RGBA pixels at every size down to one.
pub(crate) struct Picture {
    pub size: [u32; 2],
    pub levels: u32,
    pub pixels: Vec<u8>,
}

/// Pictures by the address of their source, whose `Weak` keeps that address from being used again.
#[derive(Resource, Default)]
pub(crate) struct Pictures(HashMap<usize, (Weak<EncodedImage>, Option<Picture>)>);

fn textures(material: &Material) -> impl Iterator<Item = &Texture> {
    let Material {
        color_texture, metallic_roughness_texture, normal_texture, occlusion_texture, emissive_texture, ..
    } = material;
    [color_texture, metallic_roughness_texture, normal_texture, occlusion_texture, emissive_texture]
        .into_iter()
        .flatten()
}

impl Pictures {
    /// Decodes all the images of some models. `warn` gets the name and the fault of each that can't be.
    pub fn decode<'a>(
        models: impl IntoIterator<Item = &'a Arc<Model>>,
        progress: impl Fn(f32),
        mut warn: impl FnMut(&str, String),
    ) -> Self {
        let meshes = models.into_iter().flat_map(|model| &model.nodes).filter_map(|node| node.mesh.as_ref());
        let used = meshes.flat_map(|mesh| &mesh.primitives).flat_map(|primitive| textures(&primitive.material));
        let mut images: Vec<&Arc<EncodedImage>> = used.map(|texture| &texture.image).collect();
        images.sort_by_key(|image| (&image.name, Arc::as_ptr(image)));
        images.dedup_by_key(|image| Arc::as_ptr(image));
        let pictures = images.iter().enumerate().map(|(index, image)| {
            progress(index as f32 / images.len() as f32);
            let picture = Picture::decode(&image.bytes).map_err(|error| warn(&image.name, error.to_string())).ok();
            (Arc::as_ptr(image) as usize, (Arc::downgrade(image), picture))
        });
        Self(pictures.collect())
    }

    /// Takes in more, and forgets those that nothing uses any longer.
    pub fn extend(&mut self, more: Self) {
        self.0.retain(|_, (source, _)| source.strong_count() > 0);
        self.0.extend(more.0);
    }

    pub fn get(&self, image: &Arc<EncodedImage>) -> Option<&Picture> {
        self.0.get(&(Arc::as_ptr(image) as usize))?.1.as_ref()
    }
}

impl Picture {
    fn decode(bytes: &[u8]) -> image::ImageResult<Self> {
        let mut level = image::load_from_memory(bytes)?.into_rgba8();
        let size = [level.width(), level.height()].map(|side| side.clamp(1, LARGEST));
        if size != [level.width(), level.height()] {
            level = thumbnail(&level, size[0], size[1]);
        }
        let mut picture = Self { size, levels: 1, pixels: level.as_raw().clone() };
        while level.width().max(level.height()) > 1 {
            level = thumbnail(&level, (level.width() / 2).max(1), (level.height() / 2).max(1));
            picture.pixels.extend_from_slice(&level);
            picture.levels += 1;
        }
        Ok(picture)
    }
}
