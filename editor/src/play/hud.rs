//! What play shows over the picture: mode, speed, cooldowns, the hook, prompts and keys.

use bevy::prelude::{Vec3, Vec3Swizzles};
use bevy_egui::egui::{Align2, Color32, Rect, Stroke, pos2, vec2};
use parapet_runtime::movement::{Button, Cover, Mode, Offer, State, hook_target};
use parapet_runtime::plugin::Character;
use parapet_runtime::profile::Profile;
use parapet_runtime::rules::CoverClass;
use parapet_runtime::world::World;

use super::keys::{Keys, key_line};
use super::{Play, clock_text, split_text};
use crate::palette::sentence;
use crate::viewport::Canvas;

pub(super) const MARGIN: f32 = 10.0;
const READY: Color32 = Color32::from_rgb(90, 225, 235);
const TAUT: Color32 = Color32::from_rgb(255, 90, 60);
const SLOWER: Color32 = Color32::from_rgb(255, 140, 120);
/// So many of the latest splits are shown.
const SPLITS: usize = 5;
const QUIET: Color32 = Color32::from_gray(205);

pub(crate) fn mode_color(name: &str) -> Color32 {
    match name {
        "walk" => Color32::WHITE,
        "fall" => Color32::from_rgb(255, 175, 90),
        "slide" => Color32::from_rgb(255, 230, 80),
        "dash" => Color32::from_rgb(255, 100, 100),
        "wall_run" => Color32::from_rgb(110, 165, 255),
        "climb" => Color32::from_rgb(250, 120, 240),
        "grapple" => READY,
        "cover" => Color32::from_rgb(100, 230, 130),
        _ => QUIET,
    }
}

/// `state` is the character's as it is drawn on this frame.
pub(super) fn draw(
    canvas: &Canvas,
    play: &Play,
    character: &Character,
    state: &State,
    world: &World,
    keys: Keys,
) {
    let (area, profile) = (
        canvas.painter.clip_rect().shrink(MARGIN),
        &*character.profile,
    );
    hook(canvas, character, state, world);
    let mode = canvas.plate(
        area.left_top(),
        Align2::LEFT_TOP,
        &mode_title(state),
        20.0,
        mode_color(state.mode.name()),
    );
    let speed = format!("{:.1} m/s", state.velocity.xz().length());
    let mut last = canvas.plate(
        mode.left_bottom() + vec2(0.0, 4.0),
        Align2::LEFT_TOP,
        &speed,
        14.0,
        Color32::WHITE,
    );
    let dash = if state.air_dash_spent {
        0.0
    } else {
        1.0 - state.dash_cooldown / profile.dash.cooldown.max(1e-3)
    };
    let meters = [
        ("Dash", dash, profile.dash.enabled),
        (
            "Double jump",
            f32::from(!state.double_jump_spent),
            profile.jump.enabled && profile.jump.double_jump,
        ),
        (
            "Bounce",
            1.0 - state.bounce_cooldown / profile.bounce.cooldown,
            profile.bounce.enabled,
        ),
    ];
    let rope = if let Mode::Grapple(rope) = state.mode {
        Some(("Rope tension", rope.tension, true))
    } else {
        None
    };
    for (name, full, _) in meters.into_iter().chain(rope).filter(|(.., shown)| *shown) {
        last = canvas.plate(
            last.left_bottom() + vec2(0.0, 4.0),
            Align2::LEFT_TOP,
            name,
            12.0,
            if full >= 1.0 {
                Color32::WHITE
            } else {
                Color32::GRAY
            },
        );
        let bar = Rect::from_min_size(
            last.left_bottom() - vec2(0.0, 2.0),
            vec2(last.width() * full.clamp(0.0, 1.0), 2.0),
        );
        canvas.painter.rect_filled(bar, 1.0, READY);
    }
    match &state.mode {
        Mode::Cover(cover) => prompts(canvas, cover, profile, area.bottom(), keys),
        _ => {
            _ = canvas.plate(
                area.center_bottom(),
                Align2::CENTER_BOTTOM,
                &key_line(profile, play, keys),
                12.0,
                QUIET,
            )
        }
    }
    course(canvas, play, area);
    for spot in play.replayed().into_iter() {
        canvas.dot(spot, 5.0, TAUT);
        canvas.label(spot, vec2(0.0, -20.0), "The spot");
    }
    let notes = [
        (
            play.paused && !play.standalone,
            "Paused: P goes on, full stop steps",
        ),
        (play.slow, "Slow motion"),
        (
            play.mouse_free && !play.standalone && play.replayed().is_none(),
            "The mouse is free: T takes it back",
        ),
        (
            play.replayed().is_some(),
            "Replaying a trial: M for full speed, F3 for its probes, Esc stops",
        ),
    ];
    let notes: Vec<&str> = notes
        .into_iter()
        .filter_map(|(shown, note)| shown.then_some(note))
        .collect();
    if !notes.is_empty() {
        canvas.plate(
            area.center_top() + vec2(0.0, 30.0),
            Align2::CENTER_TOP,
            &notes.join("\n"),
            14.0,
            Color32::WHITE,
        );
    }
}

/// The clock, the splits so far, and where to go next, in a level that has a course.
fn course(canvas: &Canvas, play: &Play, area: Rect) {
    let Some(course) = play
        .course()
        .filter(|course| course.has_gates() && !play.debug)
    else {
        return;
    };
    let ((passed, all), watch, mut corner) =
        (course.checkpoints(), &play.stopwatch, area.right_top());
    let mut line = |text: &str, size: f32, color: Color32| {
        corner.y = canvas
            .plate(corner, Align2::RIGHT_TOP, text, size, color)
            .bottom()
            + 4.0;
    };
    let (title, color) = if course.is_finished() {
        ("Finished in ", READY)
    } else {
        ("", Color32::WHITE)
    };
    line(
        &format!("{title}{}", clock_text(course.seconds())),
        22.0,
        color,
    );
    match &watch.best {
        _ if watch.is_new_best => line("A new best", 13.0, READY),
        Some(best) => line(&format!("Best {}", clock_text(best.seconds())), 13.0, QUIET),
        None => {}
    }
    if all > 0 {
        line(
            &format!("Checkpoints {passed} of {all}"),
            13.0,
            Color32::WHITE,
        );
    }
    for (seconds, behind) in watch
        .splits()
        .skip(watch.splits().count().saturating_sub(SPLITS))
    {
        let color = behind.map_or(QUIET, |behind| {
            if behind > 0.0 {
                SLOWER
            } else {
                mode_color("cover")
            }
        });
        line(&split_text(seconds, behind), 13.0, color);
    }
    for gate in course.next_gates() {
        canvas.label(
            gate + Vec3::Y * 3.0,
            vec2(0.0, -24.0),
            if passed < all {
                "Next checkpoint"
            } else {
                "Finish"
            },
        );
    }
}

fn mode_title(state: &State) -> String {
    match state.mode {
        Mode::Walk if state.crouched => "Crouch".into(),
        Mode::Fall if state.velocity.y > 0.0 => "Jump".into(),
        Mode::Climb(climb) if climb.vault => "Vault".into(),
        Mode::Cover(cover) => if cover.class == CoverClass::Full {
            "Full cover"
        } else {
            "Half cover"
        }
        .into(),
        mode => sentence(mode.name()),
    }
}

fn prompts(canvas: &Canvas, cover: &Cover, profile: &Profile, bottom: f32, keys: Keys) {
    let (half, settled) = (cover.class == CoverClass::Half, cover.travel.is_none());
    let peek = profile.cover.peek && settled && (half || cover.edge.is_some());
    let offers = [
        (Button::Peek, "peek", peek),
        (
            Button::Jump,
            "vault",
            half && settled && profile.cover.vault,
        ),
        (Button::Cover, "leave", true),
    ];
    let line: Vec<String> = offers
        .into_iter()
        .filter(|(.., offered)| *offered)
        .map(|(button, does, _)| format!("{} {does}", keys.button(button)))
        .collect();
    canvas.plate(
        pos2(canvas.lens.rect.center().x, bottom),
        Align2::CENTER_BOTTOM,
        &line.join("    "),
        15.0,
        mode_color("cover"),
    );
    for route in [cover.corner, cover.gap].into_iter().flatten() {
        let way = match route.offer {
            Some(Offer::Corner) => "round the corner",
            Some(Offer::Spin) => "spin across",
            _ => "sprint across",
        };
        let both = route.offer != Some(Offer::Corner) && cover.corner.is_some();
        let height = if route.offer == Some(Offer::Corner) {
            1.3
        } else {
            0.5
        };
        canvas.dot(route.goal, 4.0, mode_color("cover"));
        canvas.label(
            route.goal + Vec3::Y * height,
            vec2(0.0, 0.0),
            &format!(
                "{}{} {way}",
                if both { "Move + " } else { "" },
                keys.button(Button::Corner)
            ),
        );
    }
}

/// The rope, or a crosshair where the hook would go: the aim is the character's, not the camera's.
fn hook(canvas: &Canvas, character: &Character, state: &State, world: &World) {
    let profile = &*character.profile;
    if let Mode::Grapple(rope) = state.mode {
        let hand = state.position + Vec3::Y * profile.body.height * 1.05;
        let sag = Vec3::NEG_Y
            * (rope.length - rope.anchor.distance(state.center(profile))).clamp(0.0, 2.0);
        let at = |share: f32| hand.lerp(rope.anchor, share) + sag * 4.0 * share * (1.0 - share);
        let stroke = Stroke::new(2.5, Color32::WHITE.lerp_to_gamma(TAUT, rope.tension));
        (0..16).for_each(|piece| {
            canvas.line(
                at(piece as f32 / 16.0),
                at((piece + 1) as f32 / 16.0),
                stroke,
            )
        });
        return canvas.dot(rope.anchor, 5.0, READY);
    }
    let (eye, look, target) = (
        state.eye(profile),
        character.input.look(),
        hook_target(state, &character.input, profile, world),
    );
    let aim = world
        .ray(eye, look, profile.grapple.range())
        .map_or(eye + look * profile.grapple.range(), |hit| hit.point);
    if let Some(at) = canvas
        .project(target.unwrap_or(aim))
        .filter(|_| profile.grapple.enabled && !matches!(state.mode, Mode::Cover(_)))
    {
        let (radius, color) = if target.is_some() {
            (9.0, READY)
        } else {
            (2.5, Color32::WHITE)
        };
        canvas
            .painter
            .circle_stroke(at, radius, Stroke::new(3.5, Color32::from_black_alpha(110)));
        canvas
            .painter
            .circle_stroke(at, radius, Stroke::new(1.8, color));
    }
}
