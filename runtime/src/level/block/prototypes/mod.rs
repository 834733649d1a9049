//! The materials that are built in. Each is drawn on first use, so there are no picture files.

mod noise;
mod patterns;

use std::sync::{Arc, OnceLock};

use glam::{Vec2, Vec3};

use crate::level::{EncodedImage, Material};

/// Pixels a side. At the default size, a pixel is 4 mm.
const SIDE: u32 = 512;

/// A material that is drawn in code.
pub(super) struct Prototype {
    pub name: &'static str,
    /// The colour, in sRGB from 0 to 255, at a place from 0 to 1 across and down the picture.
    pattern: fn(Vec2) -> Vec3,
    roughness: f32,
    material: OnceLock<Arc<Material>>,
}

pub(super) static ALL: [Prototype; 10] = [
    Prototype::new("concrete", patterns::concrete, 0.9),
    Prototype::new("plaster", patterns::plaster, 0.9),
    Prototype::new("brick", patterns::brick, 0.9),
    Prototype::new("stone", patterns::stone, 0.85),
    Prototype::new("tiles", patterns::tiles, 0.5),
    Prototype::new("planks", patterns::planks, 0.7),
    Prototype::new("metal", patterns::metal, 0.5),
    Prototype::new("grass", patterns::grass, 1.0),
    Prototype::new("dirt", patterns::dirt, 1.0),
    Prototype::new("checker", patterns::checker, 0.9),
];

/// What shows in place of a picture that can't be read.
pub(super) static STAND_IN: Prototype = Prototype::new("missing", patterns::missing, 1.0);

impl Prototype {
    const fn new(name: &'static str, pattern: fn(Vec2) -> Vec3, roughness: f32) -> Self {
        Self {
            name,
            pattern,
            roughness,
            material: OnceLock::new(),
        }
    }

    /// Every call gives the same one.
    pub fn material(&self) -> &Arc<Material> {
        self.material.get_or_init(|| {
            let _span = tracing::info_span!("draw a material").entered();
            let image = EncodedImage {
                name: format!("{}.png", self.name),
                // Encoding into memory fails only if the pixels don't match the header.
                bytes: encode(&self.pixels()).unwrap_or_default(),
            };
            Arc::new(Material {
                roughness: self.roughness,
                ..Material::paint(self.name, image)
            })
        })
    }

    /// Whether a material is this one. Asking doesn't draw it.
    pub fn is(&self, material: &Arc<Material>) -> bool {
        let own = self.material.get();
        own.is_some_and(|own| Arc::ptr_eq(own, material))
    }

    /// RGB, row by row from the top.
    fn pixels(&self) -> Vec<u8> {
        let mut pixels = Vec::new();
        for row in 0..SIDE {
            for column in 0..SIDE {
                let center = Vec2::new(column as f32, row as f32) + 0.5;
                let color = (self.pattern)(center / SIDE as f32);
                pixels.extend(color.round().to_array().map(|channel| channel as u8));
            }
        }
        pixels
    }
}

fn encode(pixels: &[u8]) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, SIDE, SIDE);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_filter(png::Filter::Sub);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels)?;
    writer.finish()?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Places that floats hold exactly, also a whole repeat further on.
    fn samples() -> impl Iterator<Item = Vec2> {
        let pixels = (0..2000).map(|index| [index * 7 % SIDE, index * 101 / 3 % SIDE]);
        pixels.map(|[column, row]| (Vec2::new(column as f32, row as f32) + 0.5) / SIDE as f32)
    }

    #[test]
    fn each_pattern_goes_on_past_its_edges_as_it_began() {
        for prototype in ALL.iter().chain([&STAND_IN]) {
            for at in samples() {
                for step in [Vec2::X, Vec2::Y] {
                    let difference = (prototype.pattern)(at + step) - (prototype.pattern)(at);
                    let name = prototype.name;
                    assert!(difference.abs().max_element() < 0.5, "{name} at {at}");
                }
            }
        }
    }

    #[test]
    fn each_is_muted_and_neither_dark_nor_bright_so_that_tints_show_on_it() {
        for prototype in &ALL {
            let sum: Vec3 = samples().map(prototype.pattern).sum();
            let mean = sum / samples().count() as f32;
            let name = prototype.name;
            assert!(mean.max_element() - mean.min_element() < 60.0, "{name}");
            assert!(mean.min_element() > 80.0, "{name}");
            assert!(mean.max_element() < 220.0, "{name}");
        }
    }
}
