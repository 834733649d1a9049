//! Which keys do what: all of them in a line, or those of the mode, and what is offered nearby.

use bevy::prelude::Vec3;
use bevy_egui::egui::{Align2, Pos2, Rect, vec2};
use parapet_runtime::movement::{Button, Cover, Mode, Offer, Route, step};
use parapet_runtime::rules::CoverClass;

use super::context::Hud;
use crate::play::colors::{COVER, QUIET};
use crate::play::combat::TRIGGER;
use crate::settings::Control;
use crate::viewport::LABEL_SIZE;

/// Between two entries of the line of keys.
const GAP: &str = "   ";
/// The heights of the labels over a move's goal, in metres. They differ so that both can be read.
const CORNER_LABEL_HEIGHT: f32 = 1.3;
const GAP_LABEL_HEIGHT: f32 = 0.5;
/// The prompt to take cover is this many metres above its stance, and this many to the right.
const COVER_LABEL_HEIGHT: f32 = 0.8;
const COVER_LABEL_ASIDE: f32 = 0.9;

pub(super) fn draw(hud: &Hud) {
    let at = hud.area().center_bottom();
    let anchor = Align2::CENTER_BOTTOM;
    match keys_of_mode(hud) {
        Some(keys) => hud
            .canvas
            .plate(at, anchor, &keys.join("    "), 15.0, COVER),
        None => hud.canvas.plate(at, anchor, &all_keys(hud), 12.0, QUIET),
    };
    match &hud.state.mode {
        Mode::Cover(cover) => {
            let mut taken = Vec::new();
            for route in [cover.corner, cover.gap].into_iter().flatten() {
                draw_cover_move(hud, cover, &route, &mut taken);
            }
        }
        Mode::Walk => draw_cover_offer(hud),
        _ => {}
    }
}

/// The keys of a mode that has its own.
fn keys_of_mode(hud: &Hud) -> Option<Vec<String>> {
    let text = match &hud.state.mode {
        Mode::Cover(cover) => return Some(cover_keys(hud, cover)),
        Mode::Ladder(_) => "{move} climb,{jump} jump off,{crouch} let go",
        Mode::Hang(_) => "{move} shimmy,{jump} climb,{crouch} drop",
        Mode::Zipline(_) => "{jump} jump off,{crouch} let go",
        _ => return None,
    };
    Some(text.split(',').map(|it| hud.keys.fill_in(it)).collect())
}

/// The character's keys, and then the game's. In the editor those have a line of their own.
fn all_keys(hud: &Hud) -> String {
    let keys = hud.keys;
    let profile = hud.profile();
    let mut moves = vec![format!("{} move", keys.walking())];
    for button in Button::all().filter(|button| button.is_hinted(profile)) {
        if button != TRIGGER || hud.combat.duel.is_none() {
            let name = button.name().replace('_', "-");
            moves.push(format!("{} {name}", keys.button(button)));
        }
    }
    if hud.combat.duel.is_some() {
        moves.push(format!("{} fire", keys.button(TRIGGER)));
    }
    let moves = moves.join(GAP);
    let respawn = keys.control(Control::Respawn);
    let view = keys.control(Control::View);
    let shared = format!("{respawn} respawn{GAP}{view} view");

    if hud.play.standalone {
        let menu = if keys.on_pad { "[Start]" } else { "[Esc]" };
        return format!("{moves}{GAP}{shared}{GAP}{menu} menu");
    }
    let hint = if profile.wall_run.enabled && hud.combat.duel.is_none() {
        let speed = profile.wall_run.min_speed;
        format!("To wall-run, jump beside a striped wall at {speed} m/s or more.{GAP}")
    } else {
        String::new()
    };
    format!(
        "{moves}\n{hint}{shared}{GAP}[T] profile and panels{GAP}[F3] probes{GAP}[F8] opponents{GAP}[Esc] stop"
    )
}

fn cover_keys(hud: &Hud, cover: &Cover) -> Vec<String> {
    let settings = &hud.profile().cover;
    let is_half = cover.class == CoverClass::Half;
    let is_in_stance = cover.travel.is_none();
    let mut offers = Vec::new();
    if settings.peek && is_in_stance && (is_half || cover.edge.is_some()) {
        offers.push(format!("{} peek", hud.keys.button(Button::Peek)));
    }
    if hud.combat.duel.is_some() && cover.peek.is_some() {
        offers.push(format!("{} fire", hud.keys.button(TRIGGER)));
    }
    if settings.vault && is_in_stance && is_half {
        offers.push(format!("{} vault", hud.keys.button(Button::Jump)));
    }
    offers.push(format!("{} leave", hud.keys.button(Button::Cover)));
    offers.push(format!("{} view", hud.keys.control(Control::View)));
    offers
}

/// Marks where a move round a corner or across a gap would end.
fn draw_cover_move(hud: &Hud, cover: &Cover, route: &Route, taken: &mut Vec<Rect>) {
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
    hud.canvas.dot(route.goal, 4.0, COVER);
    draw_prompt(hud, route.goal + Vec3::Y * height, &text, taken);
}

/// Where the cover button would take the character, if anywhere. Pressing it is the only sure way
/// to know.
fn draw_cover_offer(hud: &Hud) {
    let mut pressing = hud.character.input;
    pressing.held.set(Button::Cover, true);
    let (next, _) = step(&hud.character.state, &pressing, hud.profile(), hud.world);
    if let Mode::Cover(cover) = next.mode {
        let stance = cover.travel.map_or(next.position, |route| route.goal);
        // Beside the figure, which would be behind it otherwise.
        let aside = hud.canvas.camera.eye.right() * COVER_LABEL_ASIDE;
        let on_wall = stance - cover.out * hud.profile().body.radius + aside;
        let text = format!("{} take cover", hud.keys.button(Button::Cover));
        draw_prompt(
            hud,
            on_wall + Vec3::Y * COVER_LABEL_HEIGHT,
            &text,
            &mut Vec::new(),
        );
    }
}

/// A label at a place in the world, or at the picture's edge if that is out of it or behind.
fn draw_prompt(hud: &Hud, place: Vec3, text: &str, taken: &mut Vec<Rect>) {
    /// It keeps this many points clear of the line of keys, and of the column at the top.
    const CLEARANCE: f32 = 60.0;
    let eye = hud.canvas.camera.eye;
    let area = hud.area().shrink2(vec2(0.0, CLEARANCE));
    let is_to_the_right = (place - eye.translation).dot(*eye.right()) > 0.0;
    let side = if is_to_the_right {
        area.right()
    } else {
        area.left()
    };
    let projected = hud.canvas.project(place);
    let mut at = area.clamp(projected.unwrap_or(Pos2::new(side, area.center().y)));
    // Two at one edge go one under the other.
    let anchor = Align2::CENTER_CENTER;
    while hud
        .canvas
        .plate_if_clear(taken, at, anchor, text, LABEL_SIZE, COVER)
        .is_none()
    {
        at.y += LABEL_SIZE;
        if !area.expand(CLEARANCE).contains(at) {
            break;
        }
    }
}
