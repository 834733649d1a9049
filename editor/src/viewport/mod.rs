//! The 3D picture: the level, its tints, the sky and the grid, drawn into an image.

mod canvas;
mod lens;
mod level;
mod lit;
mod looks;
mod markers;
mod orbit;
mod overlay;
mod sky;
mod solid;
mod wash;

use bevy::asset::RenderAssetUsages;
use bevy::camera::RenderTarget;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::light::CascadeShadowConfigBuilder;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat, TextureUsages};
pub(crate) use canvas::{Canvas, position};
pub(crate) use lens::Lens;
pub(crate) use level::LevelPart;
pub(crate) use looks::Look;
pub(crate) use orbit::{Orbit, Side};

use crate::settings::{Settings, Shading};

/// The direction toward the sun. `solid.wgsl` gets it as a uniform.
const SUN: Vec3 = Vec3::new(0.58, 0.77, 0.266);
/// The nearest that anything is drawn, in metres.
const NEAR: f32 = 0.05;

/// The systems that bring the picture up to date. Whatever changes it runs before them.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ViewportSystems;

#[derive(Component)]
pub(crate) struct ViewportCamera;

#[derive(Resource, Default)]
pub(crate) struct Viewport {
    /// What the camera draws into.
    pub image: Handle<Image>,
    /// The size that the image should have, in pixels.
    pub size: UVec2,
    /// Whether it shows play: the camera follows the character, and what only the editor shows is hidden.
    pub playing: bool,
    /// Whether edges are smoothed even in Solid shading.
    pub smooth: bool,
    /// The shading that is used unless the settings name one.
    default_shading: Shading,
}

impl Viewport {
    /// The picture's width for a height of 1.
    pub fn aspect(&self) -> f32 {
        self.size.x as f32 / self.size.y.max(1) as f32
    }

    pub fn shading(&self, settings: &Settings) -> Shading {
        settings.shading.unwrap_or(self.default_shading)
    }
}

pub(crate) struct ViewportPlugin {
    pub default_shading: Shading,
}

impl Plugin for ViewportPlugin {
    fn build(&self, app: &mut App) {
        let size = UVec2::new(1280, 720);
        let mut image = Image::new_uninit(
            extent(size),
            TextureDimension::D2,
            TextureFormat::Rgba8UnormSrgb,
            RenderAssetUsages::default(),
        );
        image.texture_descriptor.usage |=
            TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        image.copy_on_resize = false;
        let image = app.world_mut().resource_mut::<Assets<Image>>().add(image);
        // An adapter that suits Lit has power to spare for smooth edges.
        let (default_shading, smooth) =
            (self.default_shading, self.default_shading == Shading::Lit);
        app.insert_resource(Viewport {
            image,
            size,
            playing: false,
            smooth,
            default_shading,
        })
        .insert_resource(GlobalAmbientLight {
            color: Color::srgb(0.86, 0.92, 1.0),
            brightness: 430.0,
            ..default()
        })
        .init_resource::<Orbit>()
        .add_plugins((
            solid::plugin,
            lit::plugin,
            sky::plugin,
            overlay::plugin,
            wash::plugin,
        ))
        .add_systems(Startup, spawn)
        .add_systems(
            PostUpdate,
            (
                adjust,
                level::sync,
                markers::sync,
                looks::apply,
                overlay::sync,
                wash::sync,
                sky::sync,
            )
                .chain()
                .in_set(ViewportSystems),
        )
        .configure_sets(
            PostUpdate,
            ViewportSystems
                .before(TransformSystems::Propagate)
                .before(bevy::camera::CameraUpdateSystems)
                .before(bevy::asset::AssetEventSystems)
                .before(bevy::camera::visibility::VisibilitySystems::CalculateBounds)
                .before(bevy::camera::visibility::VisibilitySystems::VisibilityPropagate),
        );
    }
}

fn extent(size: UVec2) -> Extent3d {
    Extent3d {
        width: size.x,
        height: size.y,
        depth_or_array_layers: 1,
    }
}

fn spawn(mut commands: Commands, viewport: Res<Viewport>) {
    commands.spawn((
        Name::new("Viewport camera"),
        ViewportCamera,
        Camera3d::default(),
        Camera {
            order: -1,
            ..default()
        },
        RenderTarget::Image(viewport.image.clone().into()),
        // Tints must have the colours of their legend.
        Tonemapping::None,
        DebandDither::Disabled,
    ));
    let cascades = CascadeShadowConfigBuilder {
        num_cascades: 3,
        maximum_distance: 120.0,
        first_cascade_far_bound: 12.0,
        ..default()
    };
    let sun = DirectionalLight {
        illuminance: 2300.0,
        color: Color::srgb(1.0, 0.96, 0.9),
        ..default()
    };
    commands.spawn((
        Name::new("Sun"),
        sun,
        cascades.build(),
        Transform::default().looking_to(-SUN, Vec3::Y),
    ));
}

/// Applies the size, the shading and the editor's own point of view.
fn adjust(
    viewport: Res<Viewport>,
    settings: Res<Settings>,
    orbit: Res<Orbit>,
    mut images: ResMut<Assets<Image>>,
    camera: Single<(&mut Transform, &mut Projection, &mut Msaa), With<ViewportCamera>>,
    mut sun: Single<&mut DirectionalLight>,
    mut was_playing: Local<bool>,
) {
    let size = viewport.size.clamp(UVec2::ONE, UVec2::splat(8192));
    if images
        .get(&viewport.image)
        .is_some_and(|image| image.size() != size)
        && let Some(mut image) = images.get_mut(&viewport.image)
    {
        image.resize(extent(size));
    }
    let (lit, (mut transform, mut projection, mut msaa)) = (
        viewport.shading(&settings) == Shading::Lit,
        camera.into_inner(),
    );
    msaa.set_if_neq(if lit || viewport.smooth {
        Msaa::Sample4
    } else {
        Msaa::Off
    });
    if sun.shadow_maps_enabled != lit {
        sun.shadow_maps_enabled = lit;
    }
    let rect = Rect::from_corners(Vec2::ZERO, size.as_vec2());
    // Play's camera sets its own place and angle, and needs a plain perspective to start from.
    if std::mem::replace(&mut *was_playing, viewport.playing) != viewport.playing
        || !viewport.playing
    {
        let lens = if viewport.playing {
            Orbit::default().lens(rect)
        } else {
            orbit.lens(rect)
        };
        *projection = lens.projection(2.0 * orbit::FLAT_REACH);
        if !viewport.playing {
            transform.set_if_neq(lens.eye);
        }
    }
}
