//! Gives each entity the Bevy material for its look in the current shading.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Weak};

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageAddressMode, ImageFilterMode, ImageSampler, ImageSamplerDescriptor};
use bevy::mesh::UvChannel;
use bevy::prelude::*;
use bevy::render::render_resource::{Face, TextureDimension, TextureFormat};
use parapet_runtime::level::{self, Alpha, Texture, Wrap};

use super::solid::SolidMaterial;
use super::{LevelPart, Viewport, extent};
use crate::pictures::Pictures;
use crate::settings::{Settings, Shading};

/// How an entity's mesh looks, whatever the shading.
#[derive(Component, Clone)]
pub(crate) struct Look(pub Arc<level::Material>);

impl Look {
    /// A matt colour, translucent if its alpha is below 1.
    pub fn plain(color: Color) -> Self {
        let mut material = level::Material::default();
        material.color = color.to_linear().to_f32_array();
        material.alpha = if material.color[3] >= 1.0 { Alpha::Opaque } else { Alpha::Blend };
        Self(Arc::new(material))
    }

    /// The same, but as bright from every side.
    pub(super) fn glowing(color: Color) -> Self {
        let mut material = (*Self::plain(color).0).clone();
        (material.unlit, material.two_sided) = (true, true);
        Self(Arc::new(material))
    }

    /// For geometry that only collides.
    pub(super) fn proxy() -> Self {
        static PROXY: LazyLock<Look> = LazyLock::new(|| Look::plain(Color::srgba(0.7, 0.75, 0.85, 0.22)));
        PROXY.clone()
    }
}

/// Lit shading has the metre grid and the grey level as an extension of Bevy's own material.
pub(super) type LitMaterial = bevy::pbr::ExtendedMaterial<StandardMaterial, super::solid::LitExtras>;

#[derive(Default)]
pub(super) struct Made {
    /// The shading, whether the level is grey, and whether it has lamps.
    style: Option<(Shading, bool, bool)>,
    solid: ByLook<SolidMaterial>,
    lit: ByLook<LitMaterial>,
    images: HashMap<(usize, bool, [Wrap; 2], bool), (Weak<level::EncodedImage>, Handle<Image>)>,
}

/// By a look's address. The `Weak` keeps that from being used again, and tells when the entry is no longer needed.
type ByLook<M> = HashMap<usize, (Weak<level::Material>, Handle<M>)>;

pub(super) fn apply(
    mut commands: Commands,
    (viewport, settings, pictures): (Res<Viewport>, Res<Settings>, Res<Pictures>),
    lamps: Query<(), With<PointLight>>,
    (mut images, mut solids, mut lits): (
        ResMut<Assets<Image>>,
        ResMut<Assets<SolidMaterial>>,
        ResMut<Assets<LitMaterial>>,
    ),
    looks: Query<(Entity, Ref<Look>, Has<LevelPart>)>,
    mut made: Local<Made>,
) {
    let shading = viewport.shading(&settings);
    let grey = settings.overlays.grey_level && settings.overlays.shows_any();
    let style = (shading, grey, !lamps.is_empty());
    let switched = made.style.replace(style) != Some(style);
    let Made { solid, lit, images: made_images, .. } = &mut *made;
    solid.retain(|_, (look, _)| !switched && look.strong_count() > 0);
    lit.retain(|_, (look, _)| !switched && look.strong_count() > 0);
    made_images.retain(|_, (source, _)| source.strong_count() > 0);
    let mut image = |texture: &Option<Texture>, srgb: bool| {
        let texture = texture.as_ref()?;
        let key = (Arc::as_ptr(&texture.image) as usize, srgb, texture.wrap, texture.pixelated);
        made_images.get(&key).map(|(_, handle)| handle.clone()).or_else(|| {
            let handle = images.add(to_image(texture, &pictures, srgb)?);
            Some(made_images.entry(key).or_insert((Arc::downgrade(&texture.image), handle)).1.clone())
        })
    };
    for (entity, look, of_level) in looks.iter().filter(|(_, look, _)| switched || look.is_changed()) {
        let grey = grey && of_level;
        let mut entity = commands.entity(entity);
        if shading == Shading::Solid {
            let make = || {
                solids.add(SolidMaterial::new(
                    &look.0,
                    image(&look.0.color_texture, true),
                    alpha_mode(look.0.alpha),
                    grey,
                    style.2,
                ))
            };
            let handle = make_once(solid, &look, make);
            entity.remove::<MeshMaterial3d<LitMaterial>>().insert(MeshMaterial3d(handle));
        } else {
            let make = || {
                lits.add(LitMaterial {
                    base: standard(&look.0, &mut image),
                    extension: super::solid::LitExtras::new(look.0.metre_grid, grey),
                })
            };
            let handle = make_once(lit, &look, make);
            entity.remove::<MeshMaterial3d<SolidMaterial>>().insert(MeshMaterial3d(handle));
        }
    }
}

fn make_once<M: Asset>(made: &mut ByLook<M>, look: &Look, make: impl FnOnce() -> Handle<M>) -> Handle<M> {
    made.entry(Arc::as_ptr(&look.0) as usize).or_insert_with(|| (Arc::downgrade(&look.0), make())).1.clone()
}

fn alpha_mode(alpha: Alpha) -> AlphaMode {
    match alpha {
        Alpha::Opaque => AlphaMode::Opaque,
        Alpha::Mask(cutoff) => AlphaMode::Mask(cutoff),
        Alpha::Blend => AlphaMode::Blend,
    }
}

fn standard(
    material: &level::Material,
    mut image: impl FnMut(&Option<Texture>, bool) -> Option<Handle<Image>>,
) -> StandardMaterial {
    let channel = |texture: &Option<Texture>| {
        if texture.as_ref().is_some_and(|it| it.second_uv) { UvChannel::Uv1 } else { UvChannel::Uv0 }
    };
    StandardMaterial {
        base_color: LinearRgba::from_f32_array(material.color).into(),
        base_color_texture: image(&material.color_texture, true),
        base_color_channel: channel(&material.color_texture),
        metallic: material.metallic,
        perceptual_roughness: material.roughness,
        metallic_roughness_texture: image(&material.metallic_roughness_texture, false),
        metallic_roughness_channel: channel(&material.metallic_roughness_texture),
        normal_map_texture: image(&material.normal_texture, false),
        normal_map_channel: channel(&material.normal_texture),
        occlusion_texture: image(&material.occlusion_texture, false),
        occlusion_channel: channel(&material.occlusion_texture),
        emissive: LinearRgba::from_f32_array_no_alpha(material.emissive),
        emissive_texture: image(&material.emissive_texture, true),
        emissive_channel: channel(&material.emissive_texture),
        uv_transform: material.uv_transform,
        alpha_mode: alpha_mode(material.alpha),
        double_sided: material.two_sided,
        cull_mode: (!material.two_sided).then_some(Face::Back),
        unlit: material.unlit,
        ..default()
    }
}

fn to_image(texture: &Texture, pictures: &Pictures, srgb: bool) -> Option<Image> {
    let picture = pictures.get(&texture.image)?;
    let format = if srgb { TextureFormat::Rgba8UnormSrgb } else { TextureFormat::Rgba8Unorm };
    let mut image =
        Image::new_uninit(extent(picture.size.into()), TextureDimension::D2, format, RenderAssetUsages::RENDER_WORLD);
    (image.data, image.texture_descriptor.mip_level_count) = (Some(picture.pixels.clone()), picture.levels);
    let [address_mode_u, address_mode_v] = texture.wrap.map(|wrap| match wrap {
        Wrap::Repeat => ImageAddressMode::Repeat,
        Wrap::Mirror => ImageAddressMode::MirrorRepeat,
        Wrap::Clamp => ImageAddressMode::ClampToEdge,
    });
    let mag_filter = if texture.pixelated { ImageFilterMode::Nearest } else { ImageFilterMode::Linear };
    image.sampler = ImageSampler::Descriptor(ImageSamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter,
        ..ImageSamplerDescriptor::linear()
    });
    Some(image)
}
