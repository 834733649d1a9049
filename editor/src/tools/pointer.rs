//! The mouse and the keys in one frame, as tools see them.

use bevy::prelude::*;
use bevy_egui::egui::{self, Key, PointerButton};

use crate::viewport::ViewCamera;

/// Positions are in the window's points.
#[derive(Resource, Default)]
pub(crate) struct PointerState {
    pub position: Vec2,
    /// Whether the mouse is over the viewport, and is not moving the camera.
    pub is_over: bool,
    /// Where the left button went down, if it has just begun to drag.
    pub drag_start: Option<Vec2>,
    /// Whether it is still dragging. Enter ends a drag too.
    pub is_dragging: bool,
    pub clicked: bool,
    pub double_clicked: bool,
    /// Whether it has just come up after going down in the viewport, even if it moved meanwhile.
    pub released: bool,
    /// Whether it has just come up, wherever it went down.
    pub released_anywhere: bool,
    pub shift: bool,
    pub enter: bool,
    pub escape: bool,
    /// A number that has been typed during the gesture, which stands in for the mouse.
    pub typed: Option<f32>,
    /// Whether this is the tool's first frame since it was taken up.
    pub is_first_frame: bool,
    /// While a pane without the mouse is being painted: the camera of the pane that has it.
    pub elsewhere: Option<ViewCamera>,
}

pub(super) fn to_vec2(position: egui::Pos2) -> Vec2 {
    Vec2::new(position.x, position.y)
}

impl PointerState {
    /// While `is_navigating`, the mouse belongs to the camera.
    pub(super) fn read(viewport: &egui::Response, is_navigating: bool) -> Self {
        let is_free = !is_navigating;
        let began_drag = is_free && viewport.drag_started_by(PointerButton::Primary);
        let is_dragged = viewport.dragged_by(PointerButton::Primary);
        let came_up = viewport.clicked() || viewport.drag_stopped_by(PointerButton::Primary);
        let is_over = is_free && viewport.contains_pointer();
        let clicked = is_free && viewport.clicked_by(PointerButton::Primary);
        let double_clicked = viewport.double_clicked();
        viewport.ctx.input(|input| {
            let enter = input.key_pressed(Key::Enter);
            let pressed_at = input.pointer.press_origin().map(to_vec2);
            Self {
                position: input.pointer.latest_pos().map(to_vec2).unwrap_or_default(),
                is_over,
                drag_start: pressed_at.filter(|_| began_drag),
                is_dragging: is_dragged && !enter,
                clicked,
                double_clicked,
                // With Alt, the drag that has just ended was an orbit.
                released: is_free && came_up && !input.modifiers.alt,
                released_anywhere: input.pointer.primary_released(),
                shift: input.modifiers.shift,
                enter,
                escape: input.key_pressed(Key::Escape),
                typed: None,
                is_first_frame: false,
                elsewhere: None,
            }
        })
    }

    /// The same mouse for a pane that is only painted: where it is, but with nothing happening.
    pub(super) fn at_rest_in(&self, camera: ViewCamera) -> Self {
        Self {
            position: self.position,
            is_over: self.is_over,
            is_dragging: self.is_dragging,
            shift: self.shift,
            typed: self.typed,
            elsewhere: Some(camera),
            ..default()
        }
    }
}

/// Adds this frame's typing to some digits, and returns the number that they make.
pub(super) fn type_number(input: &egui::InputState, digits: &mut String) -> Option<f32> {
    for event in &input.events {
        match event {
            egui::Event::Text(text) => push_digits(digits, text),
            egui::Event::Key {
                key: Key::Backspace,
                pressed: true,
                ..
            } => {
                digits.pop();
            }
            _ => {}
        }
    }
    let number: f32 = digits.parse().ok()?;
    number.is_finite().then_some(number)
}

/// Adds those letters of a text that can be part of a number. A comma is a decimal point.
pub(super) fn push_digits(digits: &mut String, text: &str) {
    digits.extend(text.replace(',', ".").chars().filter(is_part_of_number));
}

fn is_part_of_number(letter: &char) -> bool {
    matches!(letter, '0'..='9' | '.' | '-')
}
