//! Which wall the mouse means.

use std::f32::consts::TAU;

use bevy::prelude::*;
use parapet_runtime::level::Motion;
use parapet_runtime::world::Hit;

use super::fit::WallPoint;
use super::section::cuttable;
use crate::document::Document;
use crate::tools::context::ToolContext;
use crate::tools::cursor::SurfacePoint;

/// From above, a wall is meant if the mouse is within this many points of it.
const PLAN_REACH: f32 = 14.0;
/// That is at least this many metres, so the whole thickness of a usual wall counts.
const LEAST_PLAN_REACH: f32 = 0.35;
/// Walls are then looked for this many metres over the surface under the mouse, and under it.
const PLAN_HEIGHT: f32 = 0.5;
/// They are looked for in this many directions.
const PLAN_RAYS: u8 = 8;

impl WallPoint {
    /// The point that was hit, if it is on a wall.
    pub fn of(hit: &Hit) -> Option<Self> {
        let surface = SurfacePoint::from(*hit);
        surface.is_wall().then(|| Self {
            position: hit.point,
            normal: surface.squared_normal(),
            object: hit.node.object,
        })
    }
}

/// Why what was hit takes no opening.
pub(super) fn refusal(document: &Document, hit: &Hit) -> Option<&'static str> {
    let object = document.level().objects.get(&hit.node.object)?;
    if cuttable(object).is_some() {
        return None;
    }
    Some(match object.motion {
        _ if object.as_block().is_none() => "Imports are never cut",
        Motion::Fixed => "This block is set to stay uncut",
        Motion::Prop(_) => "Props are never cut",
        _ => "Moving platforms are never cut",
    })
}

/// The surface at a pixel. Walls are seen edge-on from the top, so there a wall nearby comes first,
/// as it does at a wall's very foot or top.
pub(super) fn surface_at(context: &ToolContext, document: &Document, pixel: Vec2) -> Option<Hit> {
    let camera = context.mouse_camera();
    let hit = camera.pick(document.world(), pixel);
    // Through a wall's line in a plan, one sees the sills and thresholds of the storeys below.
    let hit = hit.filter(|hit| !context.is_behind_grid(hit, pixel));
    if hit.as_ref().and_then(WallPoint::of).is_some() {
        return hit;
    }
    let Some(point) = hit.map(|it| it.point).or_else(|| {
        let on_grid = context.surface_or_grid(pixel)?;
        Some(on_grid.position)
    }) else {
        return hit;
    };
    let reach = (PLAN_REACH * camera.scale_at(point)).max(LEAST_PLAN_REACH);
    let heights = [PLAN_HEIGHT, -PLAN_HEIGHT].into_iter();
    let mut walls = heights.filter_map(|up| wall_near(document, point + Vec3::Y * up, reach));
    walls.next().or(hit)
}

/// The nearest wall to a point, which may be inside that wall.
fn wall_near(document: &Document, point: Vec3, reach: f32) -> Option<Hit> {
    let offset = |hit: &Hit| (hit.point - point).length();
    (0..PLAN_RAYS)
        .map(|index| Quat::from_rotation_y(TAU * f32::from(index) / f32::from(PLAN_RAYS)) * Vec3::X)
        .filter_map(|direction| document.world().pick(point - direction * reach, direction))
        .filter(|hit| offset(hit) <= reach && WallPoint::of(hit).is_some())
        .filter(|hit| document.cut_that_made(hit).is_none())
        .min_by(|a, b| offset(a).total_cmp(&offset(b)))
}
