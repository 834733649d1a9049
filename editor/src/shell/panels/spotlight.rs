//! Showing the user where a problem is.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_egui::egui::Color32;
use parapet_runtime::level::NodeId;
use parapet_runtime::world::{Bounds, World};
use parapet_survey::problems::Problem;

use crate::background::{Analysis, RouteQuery};
use crate::document::{Document, Target};
use crate::settings::{Floors, Settings};
use crate::viewport::{Canvas, Orbit, Viewport};
use crate::widgets::theme;

/// A problem is seen from the first of these many metres that gives a clear view.
const DISTANCES: [f32; 3] = [10.0, 6.0, 3.0];
/// So many directions round it are tried, each from a little above.
const DIRECTIONS: u32 = 12;
const FIRST_DIRECTION: Vec3 = Vec3::new(0.0, 0.4, 0.9);
/// A surface that is more than this many metres behind the point is not the point's own.
const OWN_SURFACE: f32 = 0.05;
/// Facing its surface counts this many times as much as keeping the present direction.
const FACING_WEIGHT: f32 = 4.0;
/// The room that is left round the ends of a route that is shown, in metres.
const ROUTE_MARGIN: f32 = 4.0;
/// In points.
const RING_RADIUS: f32 = 22.0;

/// The problem that was last shown, for as long as its object stays selected.
#[derive(Resource, Default)]
pub(super) struct Spotlight(Option<ShownProblem>);

struct ShownProblem {
    position: Vec3,
    target: Target,
    /// Whether a route shows it, in place of a ring.
    has_route: bool,
    was_dismissed: bool,
}

/// Selects what a problem is about, and looks at it.
pub(super) fn show_problem(
    In(problem): In<Problem>,
    mut document: ResMut<Document>,
    mut orbit: ResMut<Orbit>,
    mut settings: ResMut<Settings>,
    mut spotlight: ResMut<Spotlight>,
    mut query: ResMut<RouteQuery>,
    viewport: Res<Viewport>,
) {
    let object = problem.object;
    let target = match problem.node {
        Some(node) => document.target_of(NodeId { object, node }),
        None => object.into(),
    };
    document.select([target]);
    let offset = viewpoint(problem.at, document.world(), *orbit.transform().back());
    *orbit = Orbit::looking(problem.at + offset, problem.at);
    spotlight.0 = Some(ShownProblem {
        position: problem.at,
        target,
        has_route: problem.route.is_some(),
        was_dismissed: problem.dismissed,
    });
    if let Some(ends) = problem.route {
        query.clear();
        query.ends = ends.into();
        *orbit = Orbit::default();
        orbit.frame(
            &Bounds::around(ends)
                .grown(Vec3::splat(ROUTE_MARGIN))
                .corners(),
            viewport.aspect(),
        );
    }
    if problem.check.is_shown_by_reach {
        settings.overlays.floors = Some(Floors::Reach);
    }
}

/// From a point to an eye that sees it: squarely if it is on a wall, and otherwise from near the
/// present direction.
fn viewpoint(point: Vec3, world: &World, present: Vec3) -> Vec3 {
    for distance in DISTANCES {
        let mut best: Option<(f32, Vec3)> = None;
        for index in 0..DIRECTIONS {
            let turn = Quat::from_rotation_y(TAU * index as f32 / DIRECTIONS as f32);
            let direction = turn * FIRST_DIRECTION.normalize();
            let Some(facing) = facing_if_seen(point, direction, distance, world) else {
                continue;
            };
            let score = FACING_WEIGHT * facing + direction.dot(present);
            if best.is_none_or(|(best_score, _)| score >= best_score) {
                best = Some((score, direction));
            }
        }
        if let Some((_, direction)) = best {
            return direction * distance;
        }
    }
    present * DISTANCES[0]
}

/// The cosine at which an eye sees the point's surface, or 0 if it has none. `None` if it is
/// hidden.
fn facing_if_seen(point: Vec3, to_eye: Vec3, distance: f32, world: &World) -> Option<f32> {
    let eye = point + to_eye * distance;
    let any_picture = Rect::new(0.0, 0.0, 1.0, 1.0);
    let camera = Orbit::looking(eye, point).camera(any_picture);
    if !camera.sees(world, point) {
        return None;
    }
    match world.pick(eye, -to_eye) {
        Some(hit) if hit.distance < distance + OWN_SURFACE => Some(hit.normal.dot(to_eye)),
        _ => Some(0.0),
    }
}

pub(super) fn paint(
    InRef(canvas): InRef<Canvas>,
    document: Res<Document>,
    analysis: Res<Analysis>,
    mut spotlight: ResMut<Spotlight>,
    mut query: ResMut<RouteQuery>,
) {
    let Some(shown) = &spotlight.0 else {
        return;
    };
    let mut problems = analysis.problems.iter();
    let is_dismissed = problems.any(|problem| problem.dismissed && problem.at == shown.position);
    if is_dismissed && !shown.was_dismissed {
        if shown.has_route {
            query.clear();
        }
        spotlight.0 = None;
    } else if !document.selection().contains(&shown.target) {
        spotlight.0 = None;
    } else if !shown.has_route
        && let Some(center) = canvas.project(shown.position)
    {
        let painter = &canvas.painter;
        painter.circle_stroke(center, RING_RADIUS, (6.0, Color32::from_black_alpha(150)));
        painter.circle_stroke(center, RING_RADIUS, (3.0, theme::WARNING));
    }
}
