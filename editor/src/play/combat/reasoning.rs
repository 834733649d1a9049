//! Why the bot nearest to the middle of the picture chose its spot.

use bevy::prelude::Vec3;
use bevy_egui::egui::{Align2, Color32, Stroke, vec2};
use parapet_runtime::tactics::Progress;
use parapet_survey::skirmish::{Brain, Choice, Considered, Motive, Ruling};

use super::bout::Bout;
use crate::play::colors::{ALERT, QUIET, READY};
use crate::viewport::Canvas;

/// In points.
const TEXT_SIZE: f32 = 12.0;

pub(super) fn paint(bout: &Bout, canvas: &Canvas) {
    let middle = canvas.painter.clip_rect().center();
    let profile = bout.fight.field().rules().profile;
    let alive = (0..bout.suits.len()).filter(|it| bout.fight.fighters[*it].is_alive());
    let bots = alive.filter_map(|index| {
        let state = bout.state_shown(index);
        let head = canvas.project(state.eye(profile))?;
        Some((bout.fight.brain(index)?, state.position, head))
    });
    let nearest = bots.min_by_key(|(_, _, head)| head.distance(middle).to_bits());
    let Some((brain, feet, head)) = nearest else {
        return;
    };
    let mut from = feet;
    for point in brain.follower().points_ahead() {
        canvas.line(from, point, Stroke::new(2.0, READY));
        from = point;
    }
    let Some(choice) = brain.choice() else {
        return;
    };

    let mut taken = Vec::new();
    let title = describe(brain, choice);
    let above = head - vec2(0.0, 18.0);
    canvas.plate_if_clear(
        &mut taken,
        above,
        Align2::CENTER_BOTTOM,
        &title,
        13.0,
        Color32::WHITE,
    );
    let mut ranked: Vec<(usize, &Considered)> = (1..).zip(&choice.considered).collect();
    // The chosen spot's label is never the one that gives way.
    ranked.sort_by_key(|(_, it)| it.ruling != Ruling::Chosen);
    for (rank, considered) in ranked {
        let stance = considered.spot.stance;
        let is_chosen = considered.ruling == Ruling::Chosen;
        let color = if is_chosen { READY } else { QUIET };
        let radii = [Vec3::X, Vec3::Z].map(|axis| axis * profile.body.radius);
        canvas.ring(stance, radii, Stroke::new(2.0, color));
        if let Some(at) = canvas.project(stance) {
            let text = format!("{rank}. {}", describe_spot(considered));
            let below = at + vec2(0.0, 8.0);
            canvas.plate_if_clear(
                &mut taken,
                below,
                Align2::CENTER_TOP,
                &text,
                TEXT_SIZE,
                color,
            );
        }
        for threat in choice.threats.iter().filter(|_| is_chosen) {
            canvas.line(*threat, stance, Stroke::new(1.0, ALERT));
        }
    }
}

fn describe(brain: &Brain, choice: &Choice) -> String {
    let why = match choice.motive {
        Motive::Advance => "to gain ground",
        Motive::InTheOpen => "since it was caught in the open",
        Motive::Flanked => "since it was flanked",
    };
    let follower = brain.follower();
    let what = match (follower.progress(), follower.spot()) {
        (Progress::InCover, _) if follower.peek.is_some() => "Peeks",
        (Progress::InCover, _) => "Hides",
        (Progress::Moving, Some(_)) => "Runs for cover",
        (Progress::Moving, None) => "Closes in, with no cover to take",
        (Progress::Blocked, _) => "Finds no way",
        _ => "Stands its ground",
    };
    format!("{what}. It moved {why}")
}

fn describe_spot(considered: &Considered) -> String {
    let spot = &considered.spot;
    let ways = Vec::from_iter(spot.fire().iter().map(|peek| peek.name()));
    let fire = if ways.is_empty() {
        "only hides".into()
    } else {
        format!("fires {}", ways.join(", "))
    };
    let ruling = match considered.ruling {
        Ruling::Chosen => "chosen",
        Ruling::Claimed => "another bot has it",
        Ruling::OutOfReach => "out of reach",
        Ruling::NoGain => "gains no ground",
        Ruling::PassedOver => "passed over",
    };
    format!("{ruling}: {:.0} m, {fire}", spot.path_length)
}
