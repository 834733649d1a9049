//! The size and the place of the viewport's picture, and what it shows.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat, TextureUsages};

use super::ink::Ink;
use crate::settings::{Overlays, Settings, Shading};

/// In pixels, until a panel or a command says otherwise.
const FIRST_SIZE: UVec2 = UVec2::new(1280, 720);
/// In pixels. It is the longest side of a texture under wgpu's default limits.
const LONGEST_SIDE: u32 = 8192;

#[derive(Resource, Default)]
pub(crate) struct Viewport {
    /// What the camera draws into.
    pub(super) image: Handle<Image>,
    /// The size that the image should have, in pixels.
    pub size: UVec2,
    /// Its top left corner on the screen, in pixels. It is `None` while it is not shown.
    pub corner: Option<UVec2>,
    /// How many pixels wide a thin line is.
    pub line_width: u32,
    /// Whether paint is being laid on, which must be seen as it is.
    pub is_painting: bool,
    /// Whether the floors' shades give way to the tints for now.
    pub hides_floors: bool,
    /// Whether it shows play: the camera follows the character, and collision proxies and the grid
    /// are hidden.
    pub playing: bool,
    /// Whether edges are antialiased even in Solid shading.
    pub smooth: bool,
    /// The shading that is used unless the settings name one.
    default_shading: Shading,
}

impl Viewport {
    pub(super) fn new(images: &mut Assets<Image>, default_shading: Shading) -> Self {
        Self {
            image: images.add(blank_image(FIRST_SIZE)),
            size: FIRST_SIZE,
            corner: Some(UVec2::ZERO),
            line_width: 1,
            is_painting: false,
            hides_floors: false,
            playing: false,
            // An adapter that suits Lit has power to spare for smooth edges.
            smooth: default_shading == Shading::Lit,
            default_shading,
        }
    }

    /// The overlays that it shows, of those that are switched on.
    pub(super) fn overlays(&self, settings: &Settings) -> Overlays {
        Overlays {
            floors: settings.overlays.floors.filter(|_| !self.hides_floors),
            ..settings.overlays.clone()
        }
    }

    /// The picture's width for a height of 1.
    pub fn aspect(&self) -> f32 {
        self.size.x as f32 / self.size.y.max(1) as f32
    }

    pub fn shading(&self, settings: &Settings) -> Shading {
        settings.shading.unwrap_or(self.default_shading)
    }

    /// How a pane at a place on the screen is inked.
    pub(super) fn ink(&self, corner: UVec2, has_selection: bool) -> Ink {
        Ink {
            corner,
            line_width: self.line_width,
            has_selection,
        }
    }

    /// The nearest size that a texture can have.
    pub(super) fn texture_size(&self) -> UVec2 {
        texture_size(self.size)
    }
}

pub(super) fn resize(viewport: Res<Viewport>, mut images: ResMut<Assets<Image>>) {
    fit_image(&mut images, &viewport.image, viewport.size);
}

/// An image that a camera can draw into.
pub(crate) fn blank_image(size: UVec2) -> Image {
    let mut image = Image::new_uninit(
        extent(size),
        TextureDimension::D2,
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::default(),
    );
    image.texture_descriptor.usage |= TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
    image.copy_on_resize = false;
    image
}

/// Gives an image the nearest size to `wanted` that a texture can have, and returns that.
pub(super) fn fit_image(images: &mut Assets<Image>, image: &Handle<Image>, wanted: UVec2) -> UVec2 {
    let size = texture_size(wanted);
    // Only a write marks the asset as changed, so an image of the right size is not made again.
    if let Some(mut image) = images.get_mut(image)
        && image.size() != size
    {
        image.resize(extent(size));
    }
    size
}

fn texture_size(wanted: UVec2) -> UVec2 {
    wanted.clamp(UVec2::ONE, UVec2::splat(LONGEST_SIDE))
}

fn extent(size: UVec2) -> Extent3d {
    Extent3d {
        width: size.x,
        height: size.y,
        depth_or_array_layers: 1,
    }
}
