//! The clock, the splits so far and where to go next, in a level that has a course.

use bevy::prelude::Vec3;
use bevy_egui::egui::{Align2, Color32, vec2};

use super::context::{Column, Hud};
use crate::play::colors::{QUIET, READY};
use crate::play::stopwatch::{Split, clock_text};

/// Only this many of the latest splits are shown.
const MOST_SPLITS: usize = 5;
/// A gate's label is this many metres above its foot.
const GATE_LABEL_HEIGHT: f32 = 3.0;
const SLOWER: Color32 = Color32::from_rgb(255, 140, 120);
const FASTER: Color32 = Color32::from_rgb(100, 230, 130);

pub(super) fn draw(hud: &Hud) {
    let Some(course) = hud.play.course().filter(|course| course.has_gates()) else {
        return;
    };
    let mut column = Column::new(hud, Align2::RIGHT_TOP);
    let time = clock_text(course.seconds());
    if course.is_finished() {
        column.add(&format!("Finished in {time}"), 22.0, READY);
    } else {
        column.add(&time, 22.0, Color32::WHITE);
    }

    let stopwatch = &hud.play.stopwatch;
    if stopwatch.is_new_best {
        column.add("A new best", 13.0, READY);
    } else if let Some(best) = &stopwatch.best {
        let text = format!("Best {}", clock_text(best.seconds()));
        column.add(&text, 13.0, QUIET);
    }

    let (passed, total) = course.checkpoints();
    if total > 0 {
        let text = format!("Checkpoints {passed} of {total}");
        column.add(&text, 13.0, Color32::WHITE);
    }
    let too_old = stopwatch.splits().count().saturating_sub(MOST_SPLITS);
    for split in stopwatch.splits().skip(too_old) {
        column.add(&split.text(), 13.0, split_color(split));
    }

    let goal = if passed < total {
        "Next checkpoint"
    } else {
        "Finish"
    };
    for gate in course.next_gates() {
        let above = gate + Vec3::Y * GATE_LABEL_HEIGHT;
        hud.canvas.label(above, vec2(0.0, -24.0), goal);
    }
}

fn split_color(split: Split) -> Color32 {
    match split.behind {
        Some(behind) if behind > 0.0 => SLOWER,
        Some(_) => FASTER,
        None => QUIET,
    }
}
