//! Gives each entity the Bevy material for its look in the current shading.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Weak};

use bevy::prelude::*;
use parapet_runtime::level::{self, Alpha, Texture};
use parapet_runtime::plugin::meshes::convert::{alpha_mode, standard};
use parapet_runtime::plugin::meshes::pictures::{self, ImageKey, Pictures};

use super::lit::{LitExtras, LitMaterial};
use super::solid::SolidMaterial;
use super::{LevelPart, Viewport};
use crate::settings::{Settings, Shading};

/// How an entity's mesh looks, whatever the shading.
#[derive(Component, Clone)]
pub(crate) struct Look(pub Arc<level::Material>);

impl Look {
    /// A matt colour, translucent if its alpha is below 1.
    pub fn plain(color: Color) -> Self {
        let mut material = level::Material::default();
        material.color = color.to_linear().to_f32_array();
        material.alpha = if material.color[3] >= 1.0 {
            Alpha::Opaque
        } else {
            Alpha::Blend
        };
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
        static PROXY: LazyLock<Look> =
            LazyLock::new(|| Look::plain(Color::srgba(0.7, 0.75, 0.85, 0.22)));
        PROXY.clone()
    }
}

#[derive(Default)]
pub(super) struct Made {
    /// The shading, whether the level is grey, and whether it has lamps.
    style: Option<(Shading, bool, bool)>,
    solid: ByLook<SolidMaterial>,
    lit: ByLook<LitMaterial>,
    images: HashMap<ImageKey, (Weak<level::EncodedImage>, Handle<Image>)>,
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
    let grey = (settings.overlays.grey_level && settings.overlays.shows_any())
        || settings.overlays.floors.is_some();
    let style = (shading, grey, !lamps.is_empty());
    let switched = made.style.replace(style) != Some(style);
    let Made {
        solid,
        lit,
        images: made_images,
        ..
    } = &mut *made;
    solid.retain(|_, (look, _)| !switched && look.strong_count() > 0);
    lit.retain(|_, (look, _)| !switched && look.strong_count() > 0);
    made_images.retain(|_, (source, _)| source.strong_count() > 0);
    let mut image = |texture: &Option<Texture>, srgb: bool| {
        let texture = texture.as_ref()?;
        let key = pictures::key(texture, srgb);
        made_images
            .get(&key)
            .map(|(_, handle)| handle.clone())
            .or_else(|| {
                let handle = images.add(pictures.image(texture, srgb)?);
                Some(
                    made_images
                        .entry(key)
                        .or_insert((Arc::downgrade(&texture.image), handle))
                        .1
                        .clone(),
                )
            })
    };
    for (entity, look, of_level) in looks
        .iter()
        .filter(|(_, look, _)| switched || look.is_changed())
    {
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
            entity
                .remove::<MeshMaterial3d<LitMaterial>>()
                .insert(MeshMaterial3d(handle));
        } else {
            let make = || {
                lits.add(LitMaterial {
                    base: standard(&look.0, &mut image),
                    extension: LitExtras::new(look.0.metre_grid, grey),
                })
            };
            let handle = make_once(lit, &look, make);
            entity
                .remove::<MeshMaterial3d<SolidMaterial>>()
                .insert(MeshMaterial3d(handle));
        }
    }
}

fn make_once<M: Asset>(
    made: &mut ByLook<M>,
    look: &Look,
    make: impl FnOnce() -> Handle<M>,
) -> Handle<M> {
    made.entry(Arc::as_ptr(&look.0) as usize)
        .or_insert_with(|| (Arc::downgrade(&look.0), make()))
        .1
        .clone()
}
