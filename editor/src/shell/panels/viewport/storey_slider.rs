//! The slider at the viewport's edge that chooses a storey.

use bevy::prelude::{InRef, Res, ResMut};
use bevy_egui::egui::{self, Align2, Color32, FontId, Pos2, Stroke, Ui};

use crate::background::Storeys;
use crate::text::metres;
use crate::viewport::Orbit;
use crate::widgets::theme;

/// All in points.
const WIDTH: f32 = 30.0;
const STOP_HEIGHT: f32 = 24.0;
const MARGIN: f32 = 8.0;
const ROUNDING: f32 = 5.0;
const TEXT_SIZE: f32 = 12.0;

/// The stops, from the bottom: one for each storey, and then the whole level.
struct Track {
    rect: egui::Rect,
    stops: usize,
}

pub(super) fn show(
    (InRef(ui), InRef(viewport)): (InRef<Ui>, InRef<egui::Rect>),
    storeys: Res<Storeys>,
    mut orbit: ResMut<Orbit>,
) {
    if storeys.all.is_empty() {
        return;
    }
    let track = Track::beside(*viewport, storeys.all.len() + 1);
    let sense = egui::Sense::CLICK | egui::Sense::DRAG;
    // On a layer of its own, so that the tools don't see the mouse through it.
    let area = egui::Area::new("storeys".into())
        .fade_in(false)
        .fixed_pos(track.rect.min);
    area.show(ui.ctx(), |ui| {
        let response = ui.allocate_rect(track.rect, sense);
        if let Some(mouse) = response.interact_pointer_pos() {
            orbit.choose_storey(storeys.all.get(track.stop_at(mouse)).copied());
        }
        let chosen = orbit.storey.and_then(|storey| storeys.index_of(storey));
        track.paint(ui.painter(), chosen.unwrap_or(storeys.all.len()));
        if let Some(mouse) = response.hover_pos() {
            let about = describe(&storeys, track.stop_at(mouse));
            response.on_hover_text_at_pointer(format!("{about}\nShift+Page Up and Down step"));
        }
    });
}

fn describe(storeys: &Storeys, stop: usize) -> String {
    let Some(storey) = storeys.all.get(stop) else {
        return "All storeys".into();
    };
    let floor = metres(storey.floor);
    if stop + 1 == storeys.all.len() {
        format!("A new storey, at {floor}")
    } else {
        format!("Storey {}, at {floor}", stop + 1)
    }
}

impl Track {
    fn beside(viewport: egui::Rect, stops: usize) -> Self {
        let room = viewport.shrink(MARGIN);
        let height = (STOP_HEIGHT * stops as f32).min(room.height());
        let size = egui::vec2(WIDTH, height);
        Self {
            rect: Align2::RIGHT_TOP.anchor_size(room.right_top(), size),
            stops,
        }
    }

    fn stop_height(&self) -> f32 {
        self.rect.height() / self.stops as f32
    }

    fn stop_at(&self, mouse: Pos2) -> usize {
        let from_bottom = (self.rect.bottom() - mouse.y) / self.stop_height();
        (from_bottom as usize).min(self.stops - 1)
    }

    fn center_of(&self, stop: usize) -> Pos2 {
        self.rect.center_bottom() - egui::vec2(0.0, (stop as f32 + 0.5) * self.stop_height())
    }

    fn label_of(&self, stop: usize) -> String {
        match self.stops - stop {
            1 => "All".into(),
            2 => "+".into(),
            _ => (stop + 1).to_string(),
        }
    }

    fn paint(&self, painter: &egui::Painter, chosen: usize) {
        let rim = Stroke::new(1.0, Color32::from_gray(60));
        let inside = egui::StrokeKind::Inside;
        painter.rect(self.rect, ROUNDING, theme::BAR, rim, inside);
        let size = egui::vec2(WIDTH, STOP_HEIGHT);
        let handle = egui::Rect::from_center_size(self.center_of(chosen), size).shrink(2.0);
        painter.rect_filled(handle, ROUNDING, theme::ACCENT);

        // In a tower the stops are too close to label them all.
        let is_crowded = self.stop_height() < TEXT_SIZE;
        for stop in 0..self.stops {
            let color = if stop == chosen {
                Color32::WHITE
            } else if is_crowded {
                continue;
            } else if stop < chosen {
                Color32::from_gray(200)
            } else {
                Color32::from_gray(130)
            };
            let font = FontId::proportional(TEXT_SIZE);
            let label = self.label_of(stop);
            let center = self.center_of(stop);
            painter.text(center, Align2::CENTER_CENTER, label, font, color);
        }
    }
}
