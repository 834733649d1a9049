//! The 3D picture: the level, its tints, the sky and the grid, drawn under the panels.

mod cache;
mod camera;
mod canvas;
mod cut_outlines;
mod cutaway;
mod decal;
mod depth_bias;
mod floor_overlay;
mod ink;
mod level;
mod lit;
mod looks;
mod markers;
pub(crate) mod moving;
mod orbit;
mod overlay;
mod panes;
mod picture;
mod room_outlines;
mod selection;
mod sketches;
mod sky;
mod solid;
mod storey_sheet;
mod sun;
mod thumbnail;
mod under_ceiling;
mod view_camera;

use bevy::asset::AssetEventSystems;
use bevy::camera::CameraUpdateSystems;
use bevy::camera::visibility::VisibilitySystems;
use bevy::prelude::*;
use bevy::shader::load_shader_library;
pub(crate) use camera::{ViewportCamera, screen_camera};
pub(crate) use canvas::{Canvas, LABEL_SIZE, position};
pub(crate) use looks::Look;
pub(crate) use orbit::{Orbit, Side};
pub(crate) use panes::{Pane, Plan, Views};
pub(crate) use picture::{Viewport, blank_image};
pub(crate) use thumbnail::ThumbnailScene;
pub(crate) use view_camera::ViewCamera;

use crate::settings::Shading;

/// The systems that bring the picture up to date. Whatever changes it runs before them.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ViewportSystems;

pub(crate) struct ViewportPlugin {
    /// The shading that is used unless the settings name one.
    pub default_shading: Shading,
}

impl Plugin for ViewportPlugin {
    fn build(&self, app: &mut App) {
        let mut images = app.world_mut().resource_mut::<Assets<Image>>();
        let viewport = Viewport::new(&mut images, self.default_shading);
        app.insert_resource(viewport);
        app.insert_resource(sun::skylight());
        app.init_resource::<Orbit>();
        app.init_resource::<Plan>();

        load_shader_library!(app, "shaders/common.wgsl");
        app.add_plugins((
            solid::plugin,
            lit::plugin,
            ink::plugin,
            selection::plugin,
            sky::plugin,
            overlay::plugin,
            floor_overlay::plugin,
            room_outlines::plugin,
            storey_sheet::plugin,
        ));
        app.add_systems(Startup, (camera::spawn, sun::spawn));

        let systems = (
            picture::resize,
            sun::sync,
            level::sync,
            selection::sync,
            camera::sync,
            panes::sync,
            markers::sync,
            sketches::sync,
            looks::apply,
            overlay::sync,
            floor_overlay::sync,
            room_outlines::sync,
            cut_outlines::sync,
            cutaway::sync,
            sky::sync,
            storey_sheet::sync,
        );
        app.add_systems(PostUpdate, systems.chain().in_set(ViewportSystems));
        // So that what these systems spawn or change is drawn on the same frame.
        let before_drawing = ViewportSystems
            .before(TransformSystems::Propagate)
            .before(CameraUpdateSystems)
            .before(AssetEventSystems)
            .before(VisibilitySystems::CalculateBounds)
            .before(VisibilitySystems::VisibilityPropagate);
        app.configure_sets(PostUpdate, before_drawing);
    }
}
