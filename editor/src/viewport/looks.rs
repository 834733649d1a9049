//! Gives each entity the Bevy material for its look in the current shading.

use std::sync::{Arc, LazyLock};

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use parapet_runtime::level::{self, Alpha, NodeId, Texture};
use parapet_runtime::plugin::meshes::convert::standard;
use parapet_runtime::plugin::meshes::pictures::{self, ImageKey, Pictures};

use super::cache::Cache;
use super::lit::{LitExtras, LitMaterial};
use super::picture::Viewport;
use super::solid::SolidMaterial;
use crate::settings::{Overlays, Settings, Shading};

/// How an entity's mesh looks, whatever the shading.
#[derive(Component, Clone)]
pub(crate) struct Look {
    material: Arc<level::Material>,
    /// Whether it covers other surfaces in the same plane.
    is_in_front: bool,
    /// The material of a figure's model, whose pictures Bevy has loaded.
    loaded: Option<Arc<StandardMaterial>>,
}

/// A mesh of the level itself. Unlike figures and markers, it is toned down under overlays.
#[derive(Component)]
pub(super) struct LevelPart {
    pub node: NodeId,
    /// Whether its colour tells what it does, as a hazard's does. Such a part is never muted.
    pub has_telling_color: bool,
}

/// How much of its own colour a surface keeps.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Tone {
    Own,
    Muted,
    Grey,
}

impl Tone {
    fn of_level(overlays: &Overlays, is_painting: bool) -> Self {
        if overlays.floors.is_some() {
            Self::Grey
        } else if is_painting || !overlays.shows_any() {
            Self::Own
        } else if overlays.grey_level {
            Self::Grey
        } else if overlays.mute_level {
            Self::Muted
        } else {
            Self::Own
        }
    }
}

impl Look {
    pub(super) fn new(material: level::Material) -> Self {
        Self {
            material: Arc::new(material),
            is_in_front: false,
            loaded: None,
        }
    }

    /// The look of a material that Bevy has loaded with a model.
    pub fn of_model(loaded: StandardMaterial) -> Self {
        let mut material = plain_material(loaded.base_color);
        material.two_sided = loaded.double_sided;
        material.unlit = loaded.unlit;
        material.alpha = match loaded.alpha_mode {
            AlphaMode::Opaque => Alpha::Opaque,
            AlphaMode::Mask(cutoff) => Alpha::Mask(cutoff),
            _ => Alpha::Blend,
        };
        Self {
            loaded: Some(Arc::new(loaded)),
            ..Self::new(material)
        }
    }

    /// Has a new look cover other surfaces in the same plane.
    pub(super) fn in_front(mut self) -> Self {
        self.is_in_front = true;
        self
    }

    /// A matt colour, translucent if its alpha is below 1.
    pub fn plain(color: Color) -> Self {
        Self::new(plain_material(color))
    }

    /// The same, but unlit and seen from both sides.
    pub(super) fn glowing(color: Color) -> Self {
        let mut material = plain_material(color);
        material.unlit = true;
        material.two_sided = true;
        Self::new(material)
    }

    /// For geometry that only collides.
    pub(super) fn proxy() -> Self {
        static PROXY: LazyLock<Look> =
            LazyLock::new(|| Look::plain(Color::srgba(0.7, 0.75, 0.85, 0.22)));
        PROXY.clone()
    }

    /// Whether a clone of it exists, as on an entity.
    pub(super) fn is_shared(&self) -> bool {
        Arc::strong_count(&self.material) > 1
    }

    /// Identifies a look and its clones.
    fn address(&self) -> usize {
        Arc::as_ptr(&self.material) as usize
    }
}

fn plain_material(color: Color) -> level::Material {
    let mut material = level::Material::default();
    material.color = color.to_linear().to_f32_array();
    material.alpha = if color.to_linear().alpha >= 1.0 {
        Alpha::Opaque
    } else {
        Alpha::Blend
    };
    material
}

/// What a material depends on, apart from its look. If this changes, all are made again.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Style {
    shading: Shading,
    level_tone: Tone,
    has_lamps: bool,
}

/// Makes the Bevy image for each texture once.
#[derive(SystemParam)]
struct Images<'w, 's> {
    pictures: ResMut<'w, Pictures>,
    assets: ResMut<'w, Assets<Image>>,
    made: Local<'s, Cache<ImageKey, level::EncodedImage, Handle<Image>>>,
}

impl Images<'_, '_> {
    /// There is none for a texture whose picture could not be decoded.
    fn get(&mut self, texture: Option<&Texture>, is_srgb: bool) -> Option<Handle<Image>> {
        let texture = texture?;
        let key = pictures::key(texture, is_srgb);
        if let Some(handle) = self.made.get(&key) {
            return Some(handle);
        }
        // Files are decoded in the background as they are read. Built-in materials are not.
        self.pictures.decode_if_new(texture);
        let handle = self.assets.add(self.pictures.image(texture, is_srgb)?);
        Some(self.made.get_or_make(key, &texture.image, || handle))
    }
}

/// Makes the Bevy material for each look once.
#[derive(SystemParam)]
pub(super) struct Materials<'w, 's> {
    images: Images<'w, 's>,
    solid_assets: ResMut<'w, Assets<SolidMaterial>>,
    lit_assets: ResMut<'w, Assets<LitMaterial>>,
    /// By the look's address.
    solid_made: Local<'s, Cache<usize, level::Material, Handle<SolidMaterial>>>,
    lit_made: Local<'s, Cache<usize, level::Material, Handle<LitMaterial>>>,
}

impl Materials<'_, '_> {
    fn solid(&mut self, look: &Look, tone: Tone, has_lamps: bool) -> Handle<SolidMaterial> {
        let source = &look.material;
        self.solid_made.get_or_make(look.address(), source, || {
            let texture = match &look.loaded {
                Some(loaded) => loaded.base_color_texture.clone(),
                None => self.images.get(source.color_texture.as_ref(), true),
            };
            let material = SolidMaterial::new(source, texture, tone, has_lamps);
            self.solid_assets
                .add(material.in_front_if(look.is_in_front))
        })
    }

    fn lit(&mut self, look: &Look, tone: Tone) -> Handle<LitMaterial> {
        let source = &look.material;
        self.lit_made.get_or_make(look.address(), source, || {
            let base = match &look.loaded {
                Some(loaded) => StandardMaterial::clone(loaded),
                None => standard(source, |texture, is_srgb| {
                    self.images.get(texture.as_ref(), is_srgb)
                }),
            };
            let extension = LitExtras::new(source.metre_grid, tone, look.is_in_front);
            self.lit_assets.add(LitMaterial { base, extension })
        })
    }

    /// Lets go of the assets that nothing uses any more.
    fn prune(&mut self) {
        self.solid_made.prune();
        self.lit_made.prune();
        self.images.made.prune();
    }

    fn clear(&mut self) {
        self.solid_made.clear();
        self.lit_made.clear();
    }
}

pub(super) fn apply(
    mut commands: Commands,
    viewport: Res<Viewport>,
    settings: Res<Settings>,
    lamps: Query<(), With<PointLight>>,
    looks: Query<(Entity, Ref<Look>, Option<&LevelPart>)>,
    mut materials: Materials,
    mut last_style: Local<Option<Style>>,
) {
    let style = Style {
        shading: viewport.shading(&settings),
        level_tone: Tone::of_level(&viewport.overlays(&settings), viewport.is_painting),
        has_lamps: !lamps.is_empty(),
    };
    let is_new_style = *last_style != Some(style);
    if is_new_style {
        *last_style = Some(style);
        materials.clear();
    }
    materials.prune();

    for (entity, look, part) in &looks {
        if !is_new_style && !look.is_changed() {
            continue;
        }
        let tone = match part {
            Some(part) if !part.has_telling_color || style.level_tone == Tone::Grey => {
                style.level_tone
            }
            _ => Tone::Own,
        };
        let mut entity = commands.entity(entity);
        if style.shading == Shading::Solid {
            let material = materials.solid(&look, tone, style.has_lamps);
            entity.remove::<MeshMaterial3d<LitMaterial>>();
            entity.insert(MeshMaterial3d(material));
        } else {
            let material = materials.lit(&look, tone);
            entity.remove::<MeshMaterial3d<SolidMaterial>>();
            entity.insert(MeshMaterial3d(material));
        }
    }
}
