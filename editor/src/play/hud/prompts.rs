//! Which keys do what: all of them in a line or, in cover, the moves that the cover offers.

use bevy::prelude::Vec3;
use bevy_egui::egui::{Align2, Vec2, pos2};
use parapet_runtime::movement::{Button, Cover, Mode, Offer, Route};
use parapet_runtime::rules::CoverClass;

use super::context::Hud;
use crate::play::colors::{COVER, QUIET};
use crate::settings::Control;

/// Between two entries of the line of keys.
const GAP: &str = "   ";
/// The heights of the labels over a move's goal, in metres. They differ so that both can be read.
const CORNER_LABEL_HEIGHT: f32 = 1.3;
const GAP_LABEL_HEIGHT: f32 = 0.5;

pub(super) fn draw(hud: &Hud) {
    if let Mode::Cover(cover) = &hud.state.mode {
        draw_cover_keys(hud, cover);
        for route in [cover.corner, cover.gap].into_iter().flatten() {
            draw_cover_move(hud, cover, &route);
        }
    } else {
        let at = hud.area().center_bottom();
        let text = all_keys(hud);
        hud.canvas
            .plate(at, Align2::CENTER_BOTTOM, &text, 12.0, QUIET);
    }
}

/// The character's keys, and then the game's. In the editor those have a line of their own.
fn all_keys(hud: &Hud) -> String {
    let keys = hud.keys;
    let profile = hud.profile();
    let mut moves = vec![format!("{} move", keys.walking())];
    for button in Button::all().filter(|button| button.is_hinted(profile)) {
        let name = button.name().replace('_', "-");
        moves.push(format!("{} {name}", keys.button(button)));
    }
    let moves = moves.join(GAP);
    let respawn = keys.control(Control::Respawn);
    let view = keys.control(Control::View);
    let shared = format!("{respawn} respawn{GAP}{view} view");

    if hud.play.standalone {
        let menu = if keys.on_pad { "[Start]" } else { "[Esc]" };
        return format!("{moves}{GAP}{shared}{GAP}{menu} menu");
    }
    let hint = if profile.wall_run.enabled {
        let speed = profile.wall_run.min_speed;
        format!("To wall-run, jump beside a striped wall at {speed} m/s or more.{GAP}")
    } else {
        String::new()
    };
    format!("{moves}\n{hint}{shared}{GAP}[T] free the mouse{GAP}[F3] probes{GAP}[Esc] stop")
}

fn draw_cover_keys(hud: &Hud, cover: &Cover) {
    let settings = &hud.profile().cover;
    let is_half = cover.class == CoverClass::Half;
    let is_in_stance = cover.travel.is_none();
    let mut offers = Vec::new();
    if settings.peek && is_in_stance && (is_half || cover.edge.is_some()) {
        offers.push(format!("{} peek", hud.keys.button(Button::Peek)));
    }
    if settings.vault && is_in_stance && is_half {
        offers.push(format!("{} vault", hud.keys.button(Button::Jump)));
    }
    offers.push(format!("{} leave", hud.keys.button(Button::Cover)));

    let at = pos2(hud.canvas.camera.rect.center().x, hud.area().bottom());
    let text = offers.join("    ");
    hud.canvas
        .plate(at, Align2::CENTER_BOTTOM, &text, 15.0, COVER);
}

/// Marks where a move round a corner or across a gap would end.
fn draw_cover_move(hud: &Hud, cover: &Cover, route: &Route) {
    let name = match route.offer {
        Some(Offer::Corner) => "round the corner",
        Some(Offer::Spin) => "spin across",
        _ => "sprint across",
    };
    let is_corner = route.offer == Some(Offer::Corner);
    // Where there are both, the button alone takes the corner.
    let needs_move = !is_corner && cover.corner.is_some();
    let prefix = if needs_move { "Move + " } else { "" };
    let text = format!("{prefix}{} {name}", hud.keys.button(Button::Corner));
    let height = if is_corner {
        CORNER_LABEL_HEIGHT
    } else {
        GAP_LABEL_HEIGHT
    };
    let above = route.goal + Vec3::Y * height;
    hud.canvas.dot(route.goal, 4.0, COVER);
    hud.canvas.label(above, Vec2::ZERO, &text);
}
