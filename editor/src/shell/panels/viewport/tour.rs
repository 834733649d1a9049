//! The tour: draw a wall, watch it turn from red to yellow to green, and take cover behind it.
//!
//! It runs while its own level is open, and follows what the user has really done there.

use bevy::prelude::*;
use bevy_egui::egui::{self, RichText, Ui};
use parapet_runtime::movement::{Button, Mode};
use parapet_runtime::plugin::Character;
use parapet_survey::Class;

use crate::background::Tints;
use crate::document::Document;
use crate::play::Play;
use crate::settings::{Control, Settings};
use crate::widgets::swatch::paint_swatch;
use crate::widgets::theme;
use crate::{icons, levels};

/// In points.
const WIDTH: f32 = 400.0;
const PLAYTEST_BAR: f32 = 40.0;
/// What the wall turns into as it grows.
const CLASSES: [Class; 3] = [Class::LowCover, Class::HalfCover, Class::FullCover];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Step {
    Draw,
    Raise,
    /// The wall was finished before it was full cover.
    RaiseAgain,
    Play,
    TakeCover,
    Stop,
    Done,
}

#[derive(Default)]
pub(super) struct Tour {
    /// Which of the document's levels it is about.
    generation: u64,
    is_open: bool,
    /// Whether the wall has been finished once, so that any drag now changes it.
    has_placed_wall: bool,
    has_taken_cover: bool,
}

pub(super) fn show(
    (InRef(context), In(viewport)): (InRef<egui::Context>, In<egui::Rect>),
    document: Res<Document>,
    tints: Res<Tints>,
    play: Res<Play>,
    characters: Query<&Character>,
    mut settings: ResMut<Settings>,
    mut tour: Local<Tour>,
) {
    if tour.generation != document.generation() {
        *tour = Tour {
            generation: document.generation(),
            is_open: document.name == levels::TOUR.title,
            ..default()
        };
    }
    if !tour.is_open {
        return;
    }
    let mut modes = characters.iter().map(|character| character.state.mode);
    tour.has_taken_cover |= modes.any(|mode| matches!(mode, Mode::Cover(_)));
    let totals = tints.survey.totals();
    let best = CLASSES.into_iter().rfind(|class| totals[*class] > 0.0);
    let objects = document.level().objects.values();
    // The floor is locked.
    let has_wall = objects
        .filter(|it| !it.locked)
        .any(|it| it.as_block().is_some());
    tour.has_placed_wall = has_wall && (tour.has_placed_wall || !document.is_previewing());
    let step = if tour.has_taken_cover && play.is_on() {
        Step::Stop
    } else if tour.has_taken_cover {
        Step::Done
    } else if play.is_on() {
        Step::TakeCover
    } else if !has_wall {
        Step::Draw
    } else if !tour.has_placed_wall {
        Step::Raise
    } else if best == Some(Class::FullCover) {
        Step::Play
    } else {
        Step::RaiseAgain
    };

    // A wall grows toward the top, and play has its keys at the bottom.
    let side = if play.is_on() {
        egui::Align2::CENTER_TOP
    } else {
        egui::Align2::CENTER_BOTTOM
    };
    let room = viewport.with_max_y(viewport.bottom() - PLAYTEST_BAR);
    let area = egui::Area::new("tour".into())
        .pivot(side)
        .fixed_pos(side.pos_in_rect(&room.shrink(12.0)))
        .fade_in(false);
    area.show(context, |ui| {
        theme::card().show(ui, |ui| {
            ui.set_width(WIDTH);
            tour.is_open = !show_card(ui, step, best, &settings);
        });
    });
    if (!tour.is_open || tour.has_taken_cover) && !settings.has_toured {
        settings.has_toured = true;
    }
}

/// Returns whether the user has closed it.
fn show_card(ui: &mut Ui, step: Step, best: Option<Class>, settings: &Settings) -> bool {
    let (title, text) = step.words(settings);
    let heading = RichText::new(title).size(16.0).strong();
    let close = egui::Button::new(icons::X).frame(false);
    let (_, is_closed) = egui::Sides::new().show(
        ui,
        |ui| ui.label(heading),
        |ui| ui.add(close).on_hover_text("End the tour").clicked(),
    );
    ui.label(text);
    if matches!(step, Step::Raise | Step::RaiseAgain | Step::Play) {
        ui.horizontal(|ui| {
            for class in CLASSES {
                let is_now = best == Some(class);
                let (_, swatch) = ui.allocate_space(egui::Vec2::splat(14.0));
                let strength = if is_now { 1.0 } else { 0.25 };
                let colour_blind = settings.overlays.colour_blind;
                paint_swatch(ui.painter(), swatch, class, colour_blind, strength);
                let label = RichText::new(class.spec().long_label);
                ui.label(if is_now { label.strong() } else { label.weak() });
                ui.add_space(10.0);
            }
        });
    }
    is_closed
}

impl Step {
    /// Its title and its instruction.
    fn words(self, settings: &Settings) -> (&'static str, String) {
        let cover = settings.play.key_name(Control::Button(Button::Cover));
        let (title, text) = match self {
            Self::Draw => (
                "1 of 3: draw a wall",
                "Press B, and drag a line across the middle of the floor.",
            ),
            Self::Raise => (
                "2 of 3: raise it",
                "Move the mouse down until the wall is red. Then move it slowly up, through \
                 yellow, and click when the wall is green.",
            ),
            Self::RaiseAgain => (
                "2 of 3: raise it until it is green",
                "Press R, and drag the handle on its top upward. Ctrl+Z takes the wall away.",
            ),
            Self::Play => (
                "3 of 3: play it",
                "Green hides a standing body. Press F5 to try it.",
            ),
            Self::TakeCover => (
                "3 of 3: take cover",
                &*format!("Walk up to the wall, and press {cover}."),
            ),
            Self::Stop => (
                "What is tinted is what the character can do",
                "Esc goes back to editing.",
            ),
            Self::Done => (
                "That was the tour",
                "Point at any surface to see what it is, and why. F1 lists the keys, and \
                 File has levels to open.",
            ),
        };
        (title, text.into())
    }
}
