//! How surfaces look, as plain data.

use std::sync::Arc;

use glam::Affine2;

use super::TagSwitches;

/// How a surface looks, in glTF's metallic-roughness terms.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Material {
    /// Its name in the file, or the name of the block's face that it covers. That of a painted face
    /// is the paint's.
    pub name: String,
    /// Linear RGBA.
    pub color: [f32; 4],
    /// Multiplies the colour.
    pub color_texture: Option<Texture>,
    /// From 0 to 1.
    pub metallic: f32,
    /// From 0 to 1.
    pub roughness: f32,
    /// Multiplies roughness by green and metallic by blue.
    pub metallic_roughness_texture: Option<Texture>,
    /// A tangent-space normal map.
    pub normal_texture: Option<Texture>,
    /// Multiplies the normal map's slopes. It is kept for export, and not drawn.
    pub normal_scale: f32,
    /// Ambient occlusion, in red.
    pub occlusion_texture: Option<Texture>,
    /// How much of the occlusion counts, from 0 to 1. It is kept for export, and not drawn.
    pub occlusion_strength: f32,
    /// Emitted light, in linear RGB.
    pub emissive: [f32; 3],
    /// Multiplies the emitted light.
    pub emissive_texture: Option<Texture>,
    /// Applied to the coordinates of each texture that has no transform of its own.
    pub uv_transform: Affine2,
    /// What the colour's alpha does.
    pub alpha: Alpha,
    /// Whether the back of each triangle shows too.
    pub two_sided: bool,
    /// Whether the colour is shown as it is, without light.
    pub unlit: bool,
    /// Whether it wears the world-aligned metre grid of blocks.
    pub metre_grid: bool,
    /// The tags that the file gives the material.
    pub tags: TagSwitches,
    /// Whether it is that of a [`Paint`](super::Paint).
    pub(crate) is_paint: bool,
    pub(crate) extras: super::model::ForeignExtras,
}

impl Default for Material {
    /// A matt grey, for geometry that names no material.
    fn default() -> Self {
        Self {
            name: String::new(),
            color: [0.45, 0.45, 0.45, 1.0],
            color_texture: None,
            metallic: 0.0,
            roughness: 0.9,
            metallic_roughness_texture: None,
            normal_texture: None,
            normal_scale: 1.0,
            occlusion_texture: None,
            occlusion_strength: 1.0,
            emissive: [0.0; 3],
            emissive_texture: None,
            uv_transform: Affine2::IDENTITY,
            alpha: Alpha::Opaque,
            two_sided: false,
            unlit: false,
            metre_grid: false,
            tags: TagSwitches::default(),
            is_paint: false,
            extras: None,
        }
    }
}

impl Material {
    /// A block's material, of a colour in sRGB.
    pub(super) fn block(color: [u8; 3]) -> Self {
        let [red, green, blue] = color.map(srgb_to_linear);
        Self {
            color: [red, green, blue, 1.0],
            metre_grid: true,
            ..Self::default()
        }
    }

    /// A picture that repeats.
    pub(super) fn paint(name: &str, image: EncodedImage) -> Self {
        let texture = Texture {
            image: Arc::new(image),
            second_uv: false,
            uv_transform: None,
            wrap: [Wrap::Repeat; 2],
            pixelated: false,
        };
        Self {
            name: name.into(),
            color: [1.0; 4],
            color_texture: Some(texture),
            is_paint: true,
            ..Self::default()
        }
    }

    /// Its textures: colour, metallic and roughness, normal, occlusion, emissive.
    pub(crate) fn textures(&self) -> [Option<&Texture>; 5] {
        [
            &self.color_texture,
            &self.metallic_roughness_texture,
            &self.normal_texture,
            &self.occlusion_texture,
            &self.emissive_texture,
        ]
        .map(Option::as_ref)
    }

    /// What is applied to the coordinates of one of its textures.
    pub(crate) fn uv_transform_of(&self, texture: &Texture) -> Affine2 {
        texture.uv_transform.unwrap_or(self.uv_transform)
    }
}

/// What a material's alpha does.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Alpha {
    /// Nothing.
    Opaque,
    /// Cuts holes where it is below this value.
    Mask(f32),
    /// Blends with what is behind.
    Blend,
}

/// An image and how it is laid on a surface.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Texture {
    /// The image. Many textures may share it.
    pub image: Arc<EncodedImage>,
    /// Whether it uses the second set of texture coordinates.
    pub second_uv: bool,
    /// Applied to those in place of [`Material::uv_transform`].
    pub uv_transform: Option<Affine2>,
    /// What lies beyond its edges, across and down.
    pub wrap: [Wrap; 2],
    /// Whether it shows as sharp pixels from close by.
    pub pixelated: bool,
}

/// What lies beyond a texture's edge.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The texture again.
    Repeat,
    /// Its mirror image.
    Mirror,
    /// Its last pixel.
    Clamp,
}

/// An image file's bytes. The runtime never decodes them, so a server does not pay for it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct EncodedImage {
    /// What to call it in a message.
    pub name: String,
    /// The file's contents.
    pub bytes: Vec<u8>,
}

impl EncodedImage {
    /// Its format by its first bytes, if that is one that glTF allows.
    pub(super) fn media_type(&self) -> Option<&'static str> {
        let bytes = &self.bytes;
        if bytes.starts_with(b"\x89PNG") {
            Some("image/png")
        } else if bytes.starts_with(b"\xff\xd8\xff") {
            Some("image/jpeg")
        } else if bytes.starts_with(b"RIFF") && bytes.get(8..12) == Some(b"WEBP") {
            Some("image/webp")
        } else {
            None
        }
    }
}

/// One channel of a colour, by the sRGB standard's transfer function.
pub(super) fn srgb_to_linear(channel: u8) -> f32 {
    let value = f32::from(channel) / 255.0;
    if value <= 0.04045 {
        value / 12.92
    } else {
        ((value + 0.055) / 1.055).powf(2.4)
    }
}

/// A colour in sRGB as files have it, such as `#c8c6c0`.
pub(super) fn hexadecimal([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// The opposite of [`hexadecimal`]. The `#` may be left out.
pub(super) fn from_hexadecimal(text: &str) -> Option<[u8; 3]> {
    let digits = text.trim().trim_start_matches('#');
    let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    (digits.len() == 6).then_some([red, green, blue])
}
