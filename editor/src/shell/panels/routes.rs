//! The Routes panel, and the route in the viewport.

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Ui};
use parapet_runtime::movement::TICK_RATE;
use parapet_runtime::profile::{Ability, Profile};

use crate::background::{Analysis, RouteQuery};
use crate::document::Document;
use crate::play::{PlaybackGhost, Trails, mode_color};
use crate::shell::buttons::Buttons;
use crate::text::sentence;
use crate::viewport::Canvas;
use crate::widgets::theme;

/// The ghost rests at the goal for this many ticks before it starts again.
const REST_TICKS: usize = 30;
/// An end within this many metres of a marker gets no label, since the marker has one.
const AT_MARKER: f32 = 1.0;

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    mut buttons: Buttons,
    analysis: Res<Analysis>,
    document: Res<Document>,
    mut query: ResMut<RouteQuery>,
) {
    ui.horizontal_wrapped(|ui| show_route(ui, &analysis, &query));
    ui.horizontal_wrapped(|ui| {
        buttons.show(ui, buttons.actions.analyse.whole_course, "Whole course");
        buttons.show(ui, buttons.actions.analyse.ghost, "Ghost");
        buttons.show(ui, buttons.actions.analyse.clear, "Clear");
    });
    ui.separator();
    ui.weak("The character may use");
    ui.horizontal_wrapped(|ui| {
        for ability in Ability::all() {
            show_ability(ui, ability, document.profile(), &mut query);
        }
    });
}

fn show_route(ui: &mut Ui, analysis: &Analysis, query: &RouteQuery) {
    match &analysis.route {
        Some(Ok(route)) => {
            ui.strong(format!("{:.1} s:", route.seconds()));
            for mode in route.mode_infos() {
                ui.colored_label(mode_color(mode), mode.label());
            }
        }
        Some(Err(why)) => {
            let text = format!("{}.", sentence(&why.to_string()));
            ui.colored_label(theme::WARNING, text);
        }
        None if query.is_complete() => {
            ui.weak("Searching…");
        }
        None => {
            ui.weak(
                "With the route tool, click a start and then a goal. Or go round the whole course.",
            );
        }
    }
}

fn show_ability(ui: &mut Ui, ability: Ability, profile: &Profile, query: &mut RouteQuery) {
    let is_in_profile = Ability::remove([ability], profile) != *profile;
    let is_allowed = !query.without.contains(&ability);
    let switch = egui::Button::selectable(is_in_profile && is_allowed, sentence(ability.name()));
    let switch = ui
        .add_enabled(is_in_profile, switch.frame_when_inactive(true))
        .on_disabled_hover_text("The profile doesn't have it.");
    if !switch.clicked() {
        return;
    }
    if is_allowed {
        query.without.insert(ability);
    } else {
        query.without.remove(&ability);
    }
}

/// Moves the route's ghost on by a frame.
pub(super) fn move_ghost(
    InRef(context): InRef<egui::Context>,
    analysis: Res<Analysis>,
    mut query: ResMut<RouteQuery>,
    mut playback: ResMut<PlaybackGhost>,
) {
    if let Some(Ok(route)) = &analysis.route
        && let Some(seconds) = &mut query.ghost_seconds
    {
        *seconds += context.input(|input| input.stable_dt);
        let tick = (*seconds * TICK_RATE as f32) as usize % (route.states.len() + REST_TICKS);
        playback.state = route.states.get(tick).or(route.states.last()).copied();
    }
}

/// Paints the route and its ends.
pub(super) fn paint(
    InRef(canvas): InRef<Canvas>,
    analysis: Res<Analysis>,
    document: Res<Document>,
    query: Res<RouteQuery>,
    mut trails: Local<Trails>,
) {
    if let Some(Ok(route)) = &analysis.route {
        trails.draw(canvas, &document, &[&route.states], 3.0);
    }
    for (&end, name) in query.ends.iter().zip(["From", "To"]) {
        canvas.dot(end, 5.0, Color32::WHITE);
        let mut markers = document.level().markers();
        if !markers.any(|(_, _, place)| end.distance(place.translation.into()) <= AT_MARKER) {
            canvas.label(end, egui::vec2(0.0, -20.0), name);
        }
    }
}
