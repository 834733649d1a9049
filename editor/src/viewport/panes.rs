//! The split view: a plan beside the main picture, with a camera and an image of its own.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use parapet_runtime::world::World;

use super::camera;
use super::orbit::{Orbit, Side};
use super::picture::{Viewport, blank_image, fit_image};
use super::selection::SelectionMark;
use super::view_camera::ViewCamera;
use crate::settings::Settings;

/// A part of the viewport that shows the level.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum Pane {
    /// The one that is always there, which [`Orbit`] as a resource belongs to.
    #[default]
    Main,
    Plan,
}

/// The plan of the split view.
#[derive(Resource)]
pub(crate) struct Plan {
    /// What its camera draws into.
    image: Handle<Image>,
    /// The size that the image should have, in pixels. It is `None` while the plan is not shown.
    pub size: Option<UVec2>,
    /// Its top left corner on the screen, in pixels.
    pub corner: UVec2,
    /// Its own pan and zoom. The section and the storey are those of the main pane.
    orbit: Orbit,
    /// Whether it has been given a view of this level.
    pub is_framed: bool,
}

/// The point of view of each pane.
#[derive(SystemParam)]
pub(crate) struct Views<'w> {
    orbit: Res<'w, Orbit>,
    plan: Res<'w, Plan>,
    settings: Res<'w, Settings>,
}

#[derive(Component)]
pub(super) struct PlanCamera;

impl FromWorld for Plan {
    fn from_world(world: &mut bevy::prelude::World) -> Self {
        let mut orbit = Orbit::default();
        orbit.look_from(Side::Top);
        Self {
            image: world.add_asset(blank_image(UVec2::ONE)),
            size: None,
            corner: UVec2::ZERO,
            orbit,
            is_framed: false,
        }
    }
}

impl Plan {
    /// For panning and zooming. It must not be turned.
    pub fn orbit_mut(&mut self) -> &mut Orbit {
        &mut self.orbit
    }

    /// Shows all of some points, if the plan is shown.
    pub fn frame(&mut self, points: &[Vec3]) {
        if let Some(aspect) = self.aspect() {
            self.orbit.frame(points, aspect);
        }
    }

    /// Shows the whole level, if the plan is shown.
    pub fn frame_level(&mut self, world: &World) {
        if let Some(aspect) = self.aspect() {
            self.orbit.frame_level(world, aspect);
            self.is_framed = true;
        }
    }

    fn aspect(&self) -> Option<f32> {
        let size = self.size?.max(UVec2::ONE).as_vec2();
        Some(size.x / size.y)
    }
}

impl Views<'_> {
    /// The editor's view in a pane, for a picture that fills `rect`.
    pub fn camera(&self, pane: Pane, rect: Rect) -> ViewCamera {
        let mut orbit = *self.orbit;
        if pane == Pane::Plan {
            orbit = self.plan.orbit;
            orbit.storey = self.orbit.storey;
            orbit.section = self.orbit.section;
        }
        ViewCamera {
            is_cutaway: self.settings.cutaway,
            ..orbit.camera(rect)
        }
    }
}

/// The plan's camera exists only while the plan is shown, so a single view pays nothing for it.
pub(super) fn sync(
    mut commands: Commands,
    views: Views,
    viewport: Res<Viewport>,
    mut images: ResMut<Assets<Image>>,
    marks: Query<(), With<SelectionMark>>,
    existing: Option<Single<Entity, With<PlanCamera>>>,
) {
    let plan = &views.plan;
    let size = fit_image(&mut images, &plan.image, plan.size.unwrap_or_default());
    let existing = existing.map(Single::into_inner);
    if plan.size.is_none() {
        if let Some(entity) = existing {
            commands.entity(entity).despawn();
        }
        return;
    }
    let entity = existing.unwrap_or_else(|| {
        let camera = camera::drawing_into(&plan.image, -2);
        let name = Name::new("Plan camera");
        commands.spawn((name, PlanCamera, camera)).id()
    });
    let view = views.camera(Pane::Plan, Rect::from_corners(Vec2::ZERO, size.as_vec2()));
    let msaa = camera::antialiasing(&viewport, &views.settings);
    let ink = viewport.ink(plan.corner, !marks.is_empty());
    commands
        .entity(entity)
        .insert((view.eye, view.projection(), msaa, ink));
}
