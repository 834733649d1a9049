//! The Skirmish panel: its terms, who won, its maps, and its rounds to watch.

use bevy::prelude::{InMut, Res, ResMut};
use bevy_egui::egui::{self, Color32, DragValue, RichText, Ui};
use parapet_survey::skirmish::{Skirmish, Terms};

use crate::background::TacticalViews;
use crate::colors::team_colors;
use crate::play::Combat;
use crate::settings::Settings;
use crate::shell::buttons::Buttons;
use crate::text::sentence;
use crate::widgets::theme;

/// In points.
const BAR_HEIGHT: f32 = 8.0;
const ROUND_BUTTON: egui::Vec2 = egui::vec2(19.0, 18.0);
const DRAW_COLOR: Color32 = Color32::from_gray(110);
/// No more rounds than this are offered to watch.
const MOST_ROUNDS: usize = 100;

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    mut buttons: Buttons,
    settings: Res<Settings>,
    mut views: ResMut<TacticalViews>,
    mut combat: ResMut<Combat>,
) {
    let is_on = settings.overlays.shows_skirmish();
    ui.horizontal_wrapped(|ui| {
        let maps = buttons.actions.analyse.heat_maps;
        buttons.show_each(ui, &maps);
        if is_on && views.progress().is_some() {
            ui.spinner();
        }
    });
    ui.horizontal_wrapped(|ui| show_terms(ui, &mut views.terms));
    match &views.fought {
        Some(Ok(fought)) if is_on => {
            show_wins(ui, &fought.skirmish, views.earlier.as_deref());
            // A round of the level as it was would go through what has been moved.
            ui.add_enabled_ui(views.progress().is_none(), |ui| {
                show_rounds(ui, &fought.skirmish, &mut combat);
            });
            egui::Grid::new("figures")
                .min_row_height(0.0)
                .show(ui, |ui| {
                    for (label, value) in fought.skirmish.figures(fought.cover_metres) {
                        ui.weak(label);
                        ui.label(value);
                        ui.end_row();
                    }
                });
        }
        Some(Err(why)) if is_on => {
            ui.colored_label(theme::WARNING, format!("{}.", sentence(&why.to_string())));
        }
        _ if is_on => {
            ui.weak("The bots are learning the level…");
        }
        _ => {
            ui.weak("Choose a map, and bots of the level's teams fight. They fight again after each edit.");
        }
    }
}

fn show_terms(ui: &mut Ui, terms: &mut Terms) {
    let bots = DragValue::new(&mut terms.bots).range(1..=Terms::MAX_BOTS);
    ui.add(bots.speed(0.1).suffix(" a side"));
    let rounds = DragValue::new(&mut terms.rounds).range(1..=Terms::MAX_ROUNDS);
    ui.add(rounds.suffix(" rounds"));
    ui.add(DragValue::new(&mut terms.seed).speed(0.1).prefix("seed "))
        .on_hover_text("The same seed gives the same rounds.");
}

fn color_of(skirmish: &Skirmish, team: Option<usize>) -> Color32 {
    team.map_or(DRAW_COLOR, |team| {
        let [red, green, blue] = team_colors(skirmish.field.teams())[team];
        Color32::from_rgb(red, green, blue)
    })
}

/// A bar of each team's share, and its wins beside those before the last edit.
fn show_wins(ui: &mut Ui, skirmish: &Skirmish, earlier: Option<&Skirmish>) {
    let teams = skirmish.field.teams();
    let (_, mut rest) = ui.allocate_space(egui::vec2(ui.available_width(), BAR_HEIGHT));
    let round_width = rest.width() / skirmish.rounds.len() as f32;
    for team in (0..teams.len()).map(Some).chain([None]) {
        let edge = rest.left() + round_width * skirmish.wins(team) as f32;
        let (own, after) = rest.split_left_right_at_x(edge);
        ui.painter().rect_filled(own, 0.0, color_of(skirmish, team));
        rest = after;
    }
    ui.horizontal_wrapped(|ui| {
        for (index, team) in teams.iter().enumerate() {
            let wins = format!("{} {}", team.name, skirmish.wins(Some(index)));
            ui.label(
                RichText::new(wins)
                    .strong()
                    .color(color_of(skirmish, Some(index))),
            );
            let before = earlier.and_then(|earlier| {
                let mut teams = earlier.field.teams().iter();
                Some(earlier.wins(Some(teams.position(|it| it.name == team.name)?)))
            });
            if let Some(before) = before {
                ui.weak(format!("(was {before})"))
                    .on_hover_text("Before the last edit. A change of a round or two may be luck.");
            }
            ui.add_space(ui.spacing().item_spacing.x);
        }
        if skirmish.wins(None) > 0 {
            ui.weak(format!("drawn {}", skirmish.wins(None)));
        }
    });
}

/// A button for each round, in its winner's colour.
fn show_rounds(ui: &mut Ui, skirmish: &Skirmish, combat: &mut Combat) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::Vec2::splat(2.0);
        ui.spacing_mut().button_padding = egui::Vec2::ZERO;
        ui.spacing_mut().interact_size = ROUND_BUTTON;
        for (index, round) in (0..).zip(skirmish.rounds.iter().take(MOST_ROUNDS)) {
            let number = RichText::new((index + 1).to_string()).small();
            let button = egui::Button::new(number.color(Color32::WHITE))
                .fill(color_of(skirmish, round.winner).gamma_multiply(0.7));
            let tip = format!("Watch round {}, of {:.0} s", index + 1, round.seconds);
            if ui
                .add_sized(ROUND_BUTTON, button)
                .on_hover_text(tip)
                .clicked()
            {
                combat.watch(skirmish, index);
            }
        }
    });
}
