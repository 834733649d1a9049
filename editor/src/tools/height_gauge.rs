//! While a block is dragged, a gauge beside it shows its height against the thresholds of cover.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, FontId, Stroke};
use parapet_runtime::profile::Profile;
use parapet_runtime::rules::CoverClass;
use parapet_runtime::world::Bounds;
use parapet_survey::Class;

use super::context::ToolCanvas;
use crate::document::Document;
use crate::settings::Settings;
use crate::text::metres;
use crate::viewport::Canvas;

/// Sizes are in points.
const PLATE: egui::Vec2 = egui::vec2(128.0, 150.0);
const PADDING: f32 = 9.0;
const HEADING: f32 = 22.0;
const BAR_WIDTH: f32 = 10.0;
/// Between the block and the plate. It leaves room for the labels of the block's size.
const CLEARANCE: f32 = 135.0;
/// The gauge ends at this many times the height of full cover.
const TOP: f32 = 1.35;

/// A stretch of the gauge.
struct Band {
    class: Class,
    /// The height at which it begins, in metres.
    from: f32,
}

fn bands(profile: &Profile) -> [Band; 3] {
    let band = |class: CoverClass, from| Band {
        class: class.into(),
        from,
    };
    [
        band(CoverClass::Low, profile.body.step_height),
        band(CoverClass::Half, profile.cover.half_height),
        band(CoverClass::Full, profile.cover.full_height),
    ]
}

pub(super) fn paint(canvas: Res<ToolCanvas>, document: Res<Document>, settings: Res<Settings>) {
    let Some(bounds) = dragged_block(&document) else {
        return;
    };
    if let Some(height) = cover_height(&document, bounds, canvas.camera.eye.translation)
        && let Some(plate) = place_beside(&canvas, bounds)
    {
        let colour_blind = settings.overlays.colour_blind;
        paint_gauge(
            &canvas.painter,
            plate,
            height,
            document.profile(),
            colour_blind,
        );
    }
}

/// Rooms and cuts are spaces, and no cover.
fn dragged_block(document: &Document) -> Option<Bounds> {
    let target = document.selected().filter(|_| document.is_previewing())?;
    let block = document.level().objects.get(&target.object)?.as_block()?;
    let is_solid = block.room().is_none() && !block.is_cut();
    is_solid.then(|| document.own_frame(target).aabb())
}

/// How many metres a block's top is above a character who stands on the side toward the eye.
fn cover_height(document: &Document, block: Bounds, eye: Vec3) -> Option<f32> {
    let profile = document.profile();
    let top = block.max.y;
    let support = floor_below(document, block.center().with_y(top)).unwrap_or(block.min.y);
    // What hangs higher than a step above the floor is no cover, however high its top is.
    if block.min.y - support > profile.body.step_height {
        return None;
    }
    let around = block.grown(Vec3::splat(profile.body.radius));
    let stance = eye.clamp(around.min, around.max).with_y(top);
    // A block on a barrier adds to that. On the edge of a roof, it counts by itself.
    let feet = match floor_below(document, stance) {
        Some(floor) if support - floor < profile.cover.full_height => floor.min(support),
        _ => support,
    };
    (top > feet).then_some(top - feet)
}

/// The height of the first surface under a point that is not selected.
fn floor_below(document: &Document, point: Vec3) -> Option<f32> {
    let is_other = |node| !document.is_selected(node);
    let floor = document.world().pick_among(point, Vec3::NEG_Y, is_other)?;
    Some(floor.point.y)
}

fn place_beside(canvas: &Canvas, bounds: Bounds) -> Option<egui::Rect> {
    let corners = bounds.corners().map(|corner| canvas.project(corner));
    let block = egui::Rect::from_points(&corners.into_iter().collect::<Option<Vec<_>>>()?);
    let room = canvas.painter.clip_rect().shrink(PADDING);
    let mut left = block.right() + CLEARANCE;
    if left + PLATE.x > room.right() {
        left = block.left() - CLEARANCE - PLATE.x;
    }
    let corner = egui::pos2(left, block.center().y - PLATE.y / 2.0);
    Some(egui::Rect::from_min_size(
        corner.min(room.max - PLATE).max(room.min),
        PLATE,
    ))
}

fn paint_gauge(
    painter: &egui::Painter,
    plate: egui::Rect,
    height: f32,
    profile: &Profile,
    colour_blind: bool,
) {
    painter.rect_filled(plate, 6.0, Color32::from_black_alpha(225));
    let inside = plate.shrink(PADDING);
    let bar = inside
        .with_min_y(inside.top() + HEADING)
        .with_max_x(inside.left() + BAR_WIDTH);
    let top = TOP * profile.cover.full_height;
    let y_of = |height: f32| bar.bottom() - bar.height() * (height / top).min(1.0);

    painter.rect_filled(bar, 0.0, Color32::from_gray(90));
    let mut reached = (Color32::from_gray(200), "A step");
    for Band { class, from } in bands(profile) {
        let [red, green, blue] = class.spec().look.color(colour_blind);
        let color = Color32::from_rgb(red, green, blue);
        let label = class.spec().label;
        painter.rect_filled(bar.with_max_y(y_of(from)), 0.0, color);
        let text = format!("{from:.2} m  {label}");
        let at = egui::pos2(bar.right() + 13.0, y_of(from));
        let font = FontId::proportional(12.0);
        painter.text(at, Align2::LEFT_CENTER, text, font, Color32::from_gray(190));
        if height + super::labels::NEGLIGIBLE >= from {
            reached = (color, label);
        }
    }

    let (color, label) = reached;
    let heading = format!("{}  {label}", metres(height));
    painter.text(
        inside.left_top(),
        Align2::LEFT_TOP,
        heading,
        FontId::proportional(14.0),
        color,
    );
    let tip = egui::pos2(bar.right(), y_of(height));
    let needle = vec![tip, tip + egui::vec2(8.0, -5.0), tip + egui::vec2(8.0, 5.0)];
    painter.add(egui::Shape::convex_polygon(
        needle,
        Color32::WHITE,
        Stroke::NONE,
    ));
    painter.hline(bar.x_range(), tip.y, Stroke::new(2.0, Color32::WHITE));
}
