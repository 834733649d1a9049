//! The world's axes in a corner of the viewport. A click on one looks along it, and a drag orbits.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, FontId, Pos2, Stroke};

use crate::colors::AXIS_COLORS;
use crate::shell::buttons::Buttons;
use crate::tools::TURN_RATE;
use crate::viewport::Orbit;

/// The side of its square, with the room round it, in points.
pub(super) const SIZE: f32 = 88.0;
/// From the middle to a ball, in points.
const ARM: f32 = 28.0;
const BALL_RADIUS: f32 = 8.5;
const LETTERS: [&str; 3] = ["X", "Y", "Z"];

/// One end of one axis.
struct Ball {
    axis: usize,
    /// Toward it, in the world.
    direction: Vec3,
    center: Pos2,
    /// From −1 to 1 toward the eye.
    nearness: f32,
}

impl Ball {
    fn is_positive(&self) -> bool {
        self.direction[self.axis] > 0.0
    }
}

pub(super) fn show(
    InRef(viewport): InRef<egui::Response>,
    mut buttons: Buttons,
    mut orbit: ResMut<Orbit>,
) {
    let square = Align2::RIGHT_TOP.anchor_size(viewport.rect.right_top(), egui::Vec2::splat(SIZE));
    let rect = square.shrink(SIZE / 2.0 - ARM - BALL_RADIUS);
    // On a layer of its own, so that the tools don't see the mouse through it.
    let area = egui::Area::new("axes".into()).fade_in(false);
    area.fixed_pos(rect.min).show(&viewport.ctx, |ui| {
        let response = ui.allocate_rect(rect, egui::Sense::CLICK | egui::Sense::DRAG);
        let balls = balls_from_the_back(rect.center(), orbit.transform().rotation);
        let mouse = response.hover_pos();
        let is_under_mouse =
            |ball: &&Ball| mouse.is_some_and(|it| it.distance(ball.center) <= BALL_RADIUS + 2.0);
        let hovered = balls.iter().rfind(is_under_mouse);

        if response.hovered() || response.dragged() {
            let backing = Color32::from_white_alpha(18);
            ui.painter()
                .circle_filled(rect.center(), rect.width() / 2.0, backing);
        }
        for ball in &balls {
            let is_hovered = hovered.is_some_and(|it| it.direction == ball.direction);
            paint(ui.painter(), rect.center(), ball, is_hovered);
        }
        if response.dragged() {
            let drag = response.drag_delta();
            orbit.orbit(Vec2::new(drag.x, drag.y) * TURN_RATE);
        } else if let Some(ball) = hovered {
            answer(response, ball, &mut buttons, &mut orbit);
        }
    });
}

fn answer(response: egui::Response, ball: &Ball, buttons: &mut Buttons, orbit: &mut Orbit) {
    if ball.is_positive() {
        let [top, front, side, _] = buttons.actions.view.views;
        let view = [side, top, front][ball.axis].action;
        let tip = format!("{}  {}", buttons.name(view), buttons.state(view).key);
        if response.on_hover_text(tip).clicked() {
            buttons.take(view);
        }
    } else if response.on_hover_text("Look from this side").clicked() {
        orbit.swing_to(ball.direction);
    }
}

fn balls_from_the_back(middle: Pos2, eye: Quat) -> Vec<Ball> {
    let mut balls = Vec::new();
    for (axis, unit) in Vec3::AXES.into_iter().enumerate() {
        for direction in [unit, -unit] {
            let in_view = eye.inverse() * direction;
            balls.push(Ball {
                axis,
                direction,
                center: middle + egui::vec2(in_view.x, -in_view.y) * ARM,
                nearness: in_view.z,
            });
        }
    }
    balls.sort_by(|a, b| a.nearness.total_cmp(&b.nearness));
    balls
}

fn paint(painter: &egui::Painter, middle: Pos2, ball: &Ball, is_hovered: bool) {
    let color = AXIS_COLORS[ball.axis].lerp_to_gamma(Color32::BLACK, 0.12 * (1.0 - ball.nearness));
    let rim = Stroke::new(1.5, if is_hovered { Color32::WHITE } else { color });
    if !ball.is_positive() {
        painter.circle(
            ball.center,
            BALL_RADIUS - 2.5,
            color.gamma_multiply(0.55),
            rim,
        );
        return;
    }
    painter.line_segment([middle, ball.center], Stroke::new(2.0, color));
    painter.circle(ball.center, BALL_RADIUS - 0.5, color, rim);
    let font = FontId::monospace(11.0);
    painter.text(
        ball.center,
        Align2::CENTER_CENTER,
        LETTERS[ball.axis],
        font,
        Color32::BLACK,
    );
}
