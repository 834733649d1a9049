//! Labels for what has no geometry to click: markers, and imports whose file is missing.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, Stroke};
use parapet_runtime::level::{Kind, Marker, Object, Start};
use parapet_runtime::world::Bounds;

use super::hand::Hand;
use crate::document::Target;
use crate::palette::marker_color;
use crate::viewport::position;

const MISSING: Color32 = Color32::from_rgb(255, 110, 200);
/// A label has at most this many letters.
const LONGEST: usize = 44;

/// Something that can be clicked, and where.
pub(super) struct Pin {
    pub target: Target,
    area: egui::Rect,
}

impl Pin {
    pub fn is_under(&self, mouse: Vec2) -> bool {
        self.area.contains(position(mouse))
    }
}

pub(super) fn show(hand: &Hand) -> Vec<Pin> {
    let (document, canvas, mut pins) = (&*hand.document, hand.canvas, Vec::new());
    for start in document.starts() {
        if canvas.lens.sees(document.world(), start.position) {
            show_start(hand, *start);
        }
    }
    // Where labels would overlap, the selected one shows, and then the nearest.
    let has_pin = |object: &Object| {
        matches!(object.kind(), Kind::Marker(_)) || object.unread_import().is_some()
    };
    let mut objects = Vec::from_iter(
        document
            .level()
            .objects
            .iter()
            .filter(|(_, it)| !it.hidden && has_pin(it)),
    );
    objects.sort_by_cached_key(|(id, object)| {
        let distance = object.placement.at.distance(canvas.lens.eye.translation);
        (
            !document.selection().contains(&Target::from(**id)),
            distance.to_bits(),
        )
    });
    let mut taken = Vec::new();
    for (&id, object) in objects {
        let (color, text) = match object.kind() {
            Kind::Marker(marker) => {
                let ([red, green, blue], name) = (
                    marker_color(*marker),
                    Target::from(id).label(document.level()),
                );
                let text = name
                    .char_indices()
                    .nth(LONGEST)
                    .map_or_else(|| name.clone(), |(end, _)| format!("{}…", &name[..end]));
                (Color32::from_rgb(red, green, blue), text)
            }
            _ => (MISSING, format!("{} can't be read", object.name)),
        };
        let (target, mut frame) = (Target::from(id), document.own_frame(id.into()));
        if color == MISSING {
            frame.bounds = Bounds::around([Vec3::new(-0.5, 0.0, -0.5), Vec3::new(0.5, 1.0, 0.5)]);
        }
        let shown = || {
            document.selection().contains(&target)
                || color == MISSING
                || canvas.lens.sees(document.world(), frame.center())
        };
        let Some(at) = canvas
            .project(frame.center())
            .filter(|at| canvas.painter.clip_rect().contains(*at) && shown())
        else {
            continue;
        };
        if !matches!(object.kind(), Kind::Marker(Marker::Sign)) {
            let is_hint = matches!(object.kind(), Kind::Marker(Marker::Hint { .. }));
            canvas.outline(
                frame.corners(),
                Stroke::new(1.0, color.gamma_multiply(if is_hint { 0.3 } else { 1.0 })),
            );
        }
        canvas
            .painter
            .circle(at, 4.5, color, Stroke::new(1.0, Color32::BLACK));
        let plate = canvas.plate_apart(
            &mut taken,
            at + egui::vec2(0.0, 12.0),
            Align2::CENTER_TOP,
            &text,
            12.0,
            color,
        );
        let dot = egui::Rect::from_center_size(at, egui::Vec2::splat(14.0));
        pins.push(Pin {
            target,
            area: plate.map_or(dot, |plate| plate.union(dot)),
        });
    }
    pins
}

fn show_start(hand: &Hand, start: Start) {
    let (radius, stroke) = (
        hand.document.profile().body.radius,
        Stroke::new(1.5, Color32::WHITE),
    );
    let ahead = Transform::from(start).forward() * radius;
    hand.canvas
        .ring(start.position, [ahead, Vec3::Y.cross(ahead)], stroke);
    hand.canvas
        .arrow(start.position + ahead, start.position + 3.5 * ahead, stroke);
}
