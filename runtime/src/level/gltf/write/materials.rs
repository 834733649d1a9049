//! Materials and their textures. Equal ones are written once.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Affine2;
use gltf::json::texture::{CLAMP_TO_EDGE, LINEAR, MIRRORED_REPEAT, NEAREST, REPEAT};
use serde_json::{Value, json};

use super::Writer;
use crate::level::gltf::extensions::{EMISSIVE_STRENGTH, TEXTURE_TRANSFORM, UNLIT, WEBP};
use crate::level::gltf::extras;
use crate::level::{Alpha, EncodedImage, Material, Tag, Texture, Wrap};

/// The indices of what has been written.
#[derive(Default)]
pub(super) struct Written {
    /// By list and by JSON text.
    items: HashMap<(&'static str, String), usize>,
    /// By address.
    images: HashMap<usize, usize>,
    /// The same by a hash of their bytes, since a pasted block brings its own copy of a picture.
    image_contents: HashMap<blake3::Hash, usize>,
}

/// A factor from 0 to 1, as glTF demands.
fn factor(value: f32) -> f32 {
    if value.is_finite() {
        value.clamp(0.0, 1.0)
    } else {
        1.0
    }
}

impl Writer {
    /// Returns the index of a material with these tags of its own.
    pub(super) fn material(
        &mut self,
        material: &Material,
        tags: impl Iterator<Item = Tag>,
    ) -> usize {
        let name = if material.name.is_empty() {
            "Plain"
        } else {
            &material.name
        };
        let mut json = json!({
            "name": name,
            "pbrMetallicRoughness": {
                "baseColorFactor": material.color.map(factor),
                "metallicFactor": factor(material.metallic),
                "roughnessFactor": factor(material.roughness),
            },
            "doubleSided": material.two_sided,
        });
        self.set_textures(&mut json, material);

        // Emission above 1 is split into a colour and a strength.
        let brightest = material.emissive.into_iter().fold(1.0, f32::max);
        let strength = brightest.min(f32::MAX);
        json["emissiveFactor"] = json!(material.emissive.map(|channel| factor(channel / strength)));
        if material.unlit {
            self.set_extension(&mut json, UNLIT, json!({}));
        } else if strength > 1.0 {
            self.set_extension(
                &mut json,
                EMISSIVE_STRENGTH,
                json!({"emissiveStrength": strength}),
            );
        }

        match material.alpha {
            Alpha::Opaque => {}
            Alpha::Mask(cutoff) => {
                json["alphaMode"] = "MASK".into();
                json["alphaCutoff"] = factor(cutoff).into();
            }
            Alpha::Blend => json["alphaMode"] = "BLEND".into(),
        }
        for tag in tags {
            json["extras"][tag.name()] = true.into();
        }
        extras::write_foreign(&material.extras, &mut json);
        self.add_once("materials", json)
    }

    fn set_textures(&mut self, json: &mut Value, material: &Material) {
        if let Some(slot) = self.slot(material, &material.color_texture) {
            json["pbrMetallicRoughness"]["baseColorTexture"] = slot;
        }
        if let Some(slot) = self.slot(material, &material.metallic_roughness_texture) {
            json["pbrMetallicRoughness"]["metallicRoughnessTexture"] = slot;
        }
        if let Some(mut slot) = self.slot(material, &material.normal_texture) {
            if material.normal_scale.is_finite() {
                slot["scale"] = material.normal_scale.into();
            }
            json["normalTexture"] = slot;
        }
        if let Some(mut slot) = self.slot(material, &material.occlusion_texture) {
            slot["strength"] = factor(material.occlusion_strength).into();
            json["occlusionTexture"] = slot;
        }
        if let Some(slot) = self.slot(material, &material.emissive_texture) {
            json["emissiveTexture"] = slot;
        }
    }

    /// How a material refers to one of its textures, if it has that one.
    fn slot(&mut self, material: &Material, texture: &Option<Texture>) -> Option<Value> {
        let texture = texture.as_ref()?;
        let index = self.texture(texture)?;
        let mut slot = json!({"index": index, "texCoord": u8::from(texture.second_uv)});
        let transform = material.uv_transform_of(texture);
        // One that flattens can't be taken apart.
        if transform != Affine2::IDENTITY && transform.matrix2.determinant().is_normal() {
            let (scale, angle, offset) = transform.to_scale_angle_translation();
            let fields = json!({"scale": scale, "rotation": -angle, "offset": offset});
            self.set_extension(&mut slot, TEXTURE_TRANSFORM, fields);
        }
        Some(slot)
    }

    /// The index of a texture, unless glTF doesn't allow the format of its image.
    fn texture(&mut self, texture: &Texture) -> Option<usize> {
        let media_type = texture.image.media_type()?;
        let image = self.image(&texture.image, media_type);
        let [across, down] = texture.wrap.map(|wrap| match wrap {
            Wrap::Repeat => REPEAT,
            Wrap::Mirror => MIRRORED_REPEAT,
            Wrap::Clamp => CLAMP_TO_EDGE,
        });
        let filter = if texture.pixelated { NEAREST } else { LINEAR };
        let sampler = json!({"wrapS": across, "wrapT": down, "magFilter": filter});
        let mut json = json!({"sampler": self.add_once("samplers", sampler)});
        if media_type == "image/webp" {
            self.set_extension(&mut json, WEBP, json!({"source": image}));
        } else {
            json["source"] = image.into();
        }
        Some(self.add_once("textures", json))
    }

    fn image(&mut self, image: &Arc<EncodedImage>, media_type: &str) -> usize {
        let address = Arc::as_ptr(image) as usize;
        if let Some(index) = self.materials.images.get(&address) {
            return *index;
        }
        let contents = blake3::hash(&image.bytes);
        if let Some(&index) = self.materials.image_contents.get(&contents) {
            self.materials.images.insert(address, index);
            return index;
        }
        let view = self.view(image.bytes.iter().copied(), json!({}));
        let json = json!({"name": image.name, "mimeType": media_type, "bufferView": view});
        let index = self.add("images", json);
        self.materials.images.insert(address, index);
        self.materials.image_contents.insert(contents, index);
        index
    }

    /// Like [`Writer::add`], but returns the index of an equal item if the list has one.
    fn add_once(&mut self, list: &'static str, item: Value) -> usize {
        let key = (list, item.to_string());
        if let Some(index) = self.materials.items.get(&key) {
            return *index;
        }
        let index = self.add(list, item);
        self.materials.items.insert(key, index);
        index
    }
}
