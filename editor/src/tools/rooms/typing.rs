//! The numbers that are typed while an outline is drawn.

use bevy_egui::egui::{Event, Key};

use crate::tools::pointer::push_digits;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Field {
    #[default]
    Length,
    Angle,
    Height,
    Width,
}

/// What a key asks of the outline.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Request {
    /// Take what has been typed.
    Accept,
    Finish,
    TakeBack,
}

#[derive(Default)]
pub(super) struct Typing {
    /// The field that digits go to.
    pub field: Field,
    /// Those of each field.
    digits: [String; 4],
}

impl Typing {
    pub fn text(&self, field: Field) -> &str {
        &self.digits[field as usize]
    }

    pub fn number(&self, field: Field) -> Option<f32> {
        let number: f32 = self.text(field).parse().ok()?;
        number.is_finite().then_some(number)
    }

    /// Takes in one event. Tab goes round `fields`.
    pub fn read(&mut self, event: &Event, fields: &[Field]) -> Option<Request> {
        let is_blank = self.digits.iter().all(String::is_empty);
        let digits = &mut self.digits[self.field as usize];
        match event {
            Event::Text(text) => push_digits(digits, text),
            Event::Key {
                key, pressed: true, ..
            } => match key {
                Key::Tab => {
                    let mut rest = fields.iter().skip_while(|field| **field != self.field);
                    self.field = rest.nth(1).copied().unwrap_or_default();
                }
                Key::Enter if is_blank => return Some(Request::Finish),
                Key::Enter => return Some(Request::Accept),
                Key::Backspace if is_blank => return Some(Request::TakeBack),
                Key::Backspace if digits.is_empty() => *self = Self::default(),
                Key::Backspace => _ = digits.pop(),
                _ => {}
            },
            _ => {}
        }
        None
    }
}
