//! How large the level is and how quickly it is drawn, and the switches for looking into play.

use std::collections::VecDeque;

use bevy_egui::egui::{self, Stroke, Ui};

use crate::model::Model;
use crate::panels::buttons::button;
use crate::widgets::theme;

const FRAMES: usize = 120;
/// A longer frame than this many milliseconds was a sleep, not work.
const ASLEEP: f32 = 1000.0;

#[derive(Default)]
pub(in crate::panels) struct Diagnostics {
    /// In milliseconds.
    frames: VecDeque<f32>,
    /// The number of colliding triangles, and the revision that has them.
    triangles: (usize, u64),
}

impl Diagnostics {
    pub fn show(&mut self, ui: &mut Ui, model: &Model, entities: u32) {
        self.frames.extend(
            Some(ui.input(|input| input.unstable_dt) * 1e3).filter(|frame| *frame < ASLEEP),
        );
        self.frames
            .drain(..self.frames.len().saturating_sub(FRAMES));
        let document = &*model.document;
        if self.triangles.1 != document.revision() && !document.is_previewing() {
            self.triangles = (document.world().measure().triangles, document.revision());
        }
        let mut sorted = Vec::from(self.frames.clone());
        sorted.sort_by(f32::total_cmp);
        let (median, worst) = (
            sorted.get(sorted.len() / 2).unwrap_or(&0.0),
            sorted.last().unwrap_or(&1.0),
        );
        ui.label(format!(
            "A frame takes {median:.0} ms, and at worst {worst:.0} ms"
        ));
        let (_, plot) = ui.allocate_space(egui::vec2(ui.available_width(), 40.0));
        let point = |(index, frame): (usize, &f32)| {
            plot.lerp_inside(egui::vec2(
                index as f32 / FRAMES as f32,
                1.0 - frame / worst,
            ))
        };
        ui.painter().rect_filled(plot, 3.0, theme::BAR);
        ui.painter().line(
            self.frames.iter().enumerate().map(point).collect(),
            Stroke::new(1.0, theme::CHANGED),
        );
        let counts = [
            ("Objects", document.level().objects.len()),
            ("Colliding triangles", self.triangles.0),
            ("Tiles of tints", model.tints.survey.tiles().len()),
            ("Tiles waiting", model.tints.waiting),
            ("Entities", entities as usize),
        ];
        egui::Grid::new("counts").show(ui, |ui| {
            for (name, count) in counts {
                ui.label(name);
                ui.strong(count.to_string());
                ui.end_row();
            }
        });
    }
}

pub(in crate::panels) fn debug_settings(ui: &mut Ui, model: &mut Model) {
    for name in [
        "Boxes around objects",
        "Show probes and trail",
        "Pause",
        "Step one tick",
        "Slow motion",
    ] {
        button(ui, model, name, name);
    }
}
