//! Materials and their textures. Equal ones are written once.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Affine2;
use gltf::json::texture::{CLAMP_TO_EDGE, LINEAR, MIRRORED_REPEAT, NEAREST, REPEAT};
use serde_json::{Value, json};

use super::Writer;
use crate::level::gltf::material::{EMISSIVE_STRENGTH, TEXTURE_TRANSFORM, UNLIT, WEBP};
use crate::level::{Alpha, Material, Tag, Texture, Wrap};

#[derive(Default)]
pub(super) struct Known {
    /// By list and by text.
    items: HashMap<(&'static str, String), usize>,
    /// By address.
    images: HashMap<usize, usize>,
}

fn unit(value: f32) -> f32 {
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
        let pbr = json!({
            "baseColorFactor": material.color.map(unit), "metallicFactor": unit(material.metallic), "roughnessFactor": unit(material.roughness),
        });
        let name = if material.name.is_empty() {
            "Plain"
        } else {
            &material.name
        };
        let mut json =
            json!({"name": name, "pbrMetallicRoughness": pbr, "doubleSided": material.two_sided});
        let slots = [
            ("baseColorTexture", true),
            ("metallicRoughnessTexture", true),
            ("normalTexture", false),
            ("occlusionTexture", false),
            ("emissiveTexture", false),
        ];
        for ((slot, is_pbr), texture) in slots.into_iter().zip(material.textures()) {
            if let Some(info) =
                texture.and_then(|texture| self.texture(texture, material.uv_transform_of(texture)))
            {
                (if is_pbr {
                    &mut json["pbrMetallicRoughness"]
                } else {
                    &mut json
                })[slot] = info;
            }
        }
        if let Some(map) = json.get_mut("normalTexture")
            && material.normal_scale.is_finite()
        {
            map["scale"] = material.normal_scale.into();
        }
        if let Some(map) = json.get_mut("occlusionTexture") {
            map["strength"] = unit(material.occlusion_strength).into();
        }
        let strength = material
            .emissive
            .into_iter()
            .fold(1.0, f32::max)
            .min(f32::MAX);
        json["emissiveFactor"] = json!(material.emissive.map(|channel| unit(channel / strength)));
        if material.unlit {
            self.extend(&mut json, UNLIT, json!({}));
        } else if strength > 1.0 {
            self.extend(
                &mut json,
                EMISSIVE_STRENGTH,
                json!({"emissiveStrength": strength}),
            );
        }
        match material.alpha {
            Alpha::Opaque => {}
            Alpha::Mask(cutoff) => {
                (json["alphaMode"], json["alphaCutoff"]) = ("MASK".into(), unit(cutoff).into())
            }
            Alpha::Blend => json["alphaMode"] = "BLEND".into(),
        }
        tags.for_each(|tag| json["extras"][tag.name()] = true.into());
        self.add_once("materials", json)
    }

    fn add_once(&mut self, list: &'static str, item: Value) -> usize {
        let key = (list, item.to_string());
        let index = self
            .materials
            .items
            .get(&key)
            .copied()
            .unwrap_or_else(|| self.add(list, item));
        *self.materials.items.entry(key).or_insert(index)
    }

    fn texture(&mut self, texture: &Texture, uv_transform: Affine2) -> Option<Value> {
        let (address, media_type) = (
            Arc::as_ptr(&texture.image) as usize,
            texture.image.media_type()?,
        );
        let image = self
            .materials
            .images
            .get(&address)
            .copied()
            .unwrap_or_else(|| {
                let view = self.view(texture.image.bytes.iter().copied(), json!({}));
                self.add(
                    "images",
                    json!({"name": texture.image.name, "mimeType": media_type, "bufferView": view}),
                )
            });
        self.materials.images.insert(address, image);
        let [across, down] = texture.wrap.map(|wrap| match wrap {
            Wrap::Repeat => REPEAT,
            Wrap::Mirror => MIRRORED_REPEAT,
            Wrap::Clamp => CLAMP_TO_EDGE,
        });
        let sampler = json!({"wrapS": across, "wrapT": down, "magFilter": if texture.pixelated { NEAREST } else { LINEAR }});
        let mut json = json!({"sampler": self.add_once("samplers", sampler)});
        match media_type {
            "image/webp" => self.extend(&mut json, WEBP, json!({"source": image})),
            _ => json["source"] = image.into(),
        }
        let mut info = json!({"index": self.add_once("textures", json), "texCoord": u8::from(texture.second_uv)});
        if uv_transform != Affine2::IDENTITY && uv_transform.matrix2.determinant().is_normal() {
            let (scale, angle, offset) = uv_transform.to_scale_angle_translation();
            self.extend(
                &mut info,
                TEXTURE_TRANSFORM,
                json!({"scale": scale, "rotation": -angle, "offset": offset}),
            );
        }
        Some(info)
    }
}
