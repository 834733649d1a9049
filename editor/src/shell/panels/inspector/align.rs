//! The buttons that align and distribute, with a picture of what each does.

use bevy::prelude::Res;
use bevy_egui::egui::{self, Rect, Stroke, Ui, pos2};

use crate::actions::ActionId;
use crate::colors::AXIS_COLORS;
use crate::document::Side;
use crate::shell::buttons::Buttons;

/// In points.
const BUTTON_HEIGHT: f32 = 22.0;
const BUTTON_GAP: f32 = 1.0;
const AXIS_GAP: f32 = 5.0;
const PICTURE_SIDE: f32 = 12.0;
const BUTTONS_PER_AXIS: f32 = 4.0;
/// The axis whose pictures are upright.
const Y_AXIS: usize = 1;

/// One row for all three axes, which are told apart by their colours.
pub(super) fn show(ui: &mut Ui, buttons: &mut Buttons) {
    let actions = Res::clone(&buttons.actions);
    ui.label("Align and distribute");
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = BUTTON_GAP;
        ui.spacing_mut().button_padding = egui::Vec2::ZERO;
        let per_axis = (ui.available_width() - 2.0 * AXIS_GAP) / 3.0;
        let width = (per_axis / BUTTONS_PER_AXIS - BUTTON_GAP).floor();
        for (axis, along) in actions.arrange.align.iter().enumerate() {
            if axis > 0 {
                ui.add_space(AXIS_GAP);
            }
            for (side, action) in along.align {
                show_button(ui, buttons, action, width, axis, aligned_bars(side));
            }
            show_button(ui, buttons, along.distribute, width, axis, spaced_bars());
        }
    });
}

/// `bars` are in a unit square, whose x runs along the axis.
fn show_button(
    ui: &mut Ui,
    buttons: &mut Buttons,
    action: ActionId,
    width: f32,
    axis: usize,
    bars: [Rect; 3],
) {
    let button = egui::Button::new(()).min_size(egui::vec2(width, BUTTON_HEIGHT));
    let shown = ui.scope(|ui| buttons.show_styled(ui, action, button));
    let center = shown.response.rect.center();
    let picture = Rect::from_center_size(center, egui::Vec2::splat(PICTURE_SIDE));
    let mut color = AXIS_COLORS[axis];
    if !buttons.state(action).is_possible {
        color = color.gamma_multiply(0.35);
    }
    for bar in bars {
        let [from, to] = [bar.min, bar.max].map(|corner| {
            if axis == Y_AXIS {
                picture.lerp_inside([corner.y, 1.0 - corner.x])
            } else {
                picture.lerp_inside([corner.x, corner.y])
            }
        });
        let bar = Rect::from_two_pos(from, to);
        let painter = ui.painter();
        painter.rect(bar, 0.0, color, Stroke::NONE, egui::StrokeKind::Inside);
    }
}

/// A line, with a long bar and a short one against it.
fn aligned_bars(side: Side) -> [Rect; 3] {
    let share = match side {
        Side::Min => 0.0,
        Side::Center => 0.5,
        Side::Max => 1.0,
    };
    [(0.1, 0.0, 1.0), (1.0, 0.15, 0.4), (0.55, 0.6, 0.85)].map(|(length, top, bottom)| {
        let start = share * (1.0 - length);
        Rect::from_min_max(pos2(start, top), pos2(start + length, bottom))
    })
}

fn spaced_bars() -> [Rect; 3] {
    [0.0, 0.41, 0.82].map(|start| Rect::from_min_max(pos2(start, 0.1), pos2(start + 0.18, 0.9)))
}
