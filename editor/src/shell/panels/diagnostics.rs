//! How large the level is, and how quickly it is drawn.

use std::collections::VecDeque;

use bevy::prelude::{InMut, Local, Query, Res};
use bevy_egui::egui::{self, Stroke, Ui};

use super::entities::OrdinaryEntity;
use crate::background::Tints;
use crate::document::Document;
use crate::widgets::theme;

const PLOTTED_FRAMES: usize = 120;
/// In points.
const PLOT_HEIGHT: f32 = 40.0;
/// A longer frame than this many milliseconds was a sleep, not work.
const ASLEEP: f32 = 1000.0;

/// The latest frames, in milliseconds.
#[derive(Default)]
pub(super) struct FrameTimes(VecDeque<f32>);

/// Counting goes through the whole level, so it is done only when an edit has ended.
#[derive(Default)]
pub(super) struct TriangleCount {
    count: usize,
    revision: u64,
}

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    document: Res<Document>,
    tints: Res<Tints>,
    entities: Query<(), OrdinaryEntity>,
    mut frames: Local<FrameTimes>,
    mut triangles: Local<TriangleCount>,
) {
    frames.record(ui.input(|input| input.unstable_dt) * 1e3);
    frames.show(ui);
    if triangles.revision != document.revision() && !document.is_previewing() {
        triangles.count = document.world().measure().triangles;
        triangles.revision = document.revision();
    }
    let counts = [
        ("Objects", document.level().objects.len()),
        ("Colliding triangles", triangles.count),
        ("Tiles of tints", tints.survey.tiles().len()),
        ("Tiles waiting", tints.waiting),
        ("Entities", entities.count()),
    ];
    egui::Grid::new("counts").show(ui, |ui| {
        for (name, count) in counts {
            ui.label(name);
            ui.strong(count.to_string());
            ui.end_row();
        }
    });
}

impl FrameTimes {
    fn record(&mut self, milliseconds: f32) {
        if milliseconds < ASLEEP {
            self.0.push_back(milliseconds);
        }
        if self.0.len() > PLOTTED_FRAMES {
            self.0.pop_front();
        }
    }

    fn show(&self, ui: &mut Ui) {
        let mut sorted = Vec::from(self.0.clone());
        sorted.sort_by(f32::total_cmp);
        let median = sorted.get(sorted.len() / 2).copied().unwrap_or(0.0);
        let worst = sorted.last().copied().unwrap_or(1.0);
        ui.label(format!(
            "A frame takes {median:.0} ms, and at worst {worst:.0} ms"
        ));

        let (_, plot) = ui.allocate_space(egui::vec2(ui.available_width(), PLOT_HEIGHT));
        let mut points = Vec::new();
        for (index, milliseconds) in self.0.iter().enumerate() {
            let across = index as f32 / PLOTTED_FRAMES as f32;
            let down = 1.0 - milliseconds / worst;
            points.push(plot.lerp_inside(egui::vec2(across, down)));
        }
        ui.painter().rect_filled(plot, 3.0, theme::BAR);
        ui.painter().line(points, Stroke::new(1.0, theme::CHANGED));
    }
}
