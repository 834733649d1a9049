//! Starts that are unfair to a team.

use parapet_runtime::level::Marker;
use parapet_runtime::tactics::Sight;

use super::{Check, Finder, Problem, Scene, Severity, Topic};
use crate::tactics::{Baker, Post, Team};

pub(super) const SIGHT_FINDER: Finder = Finder {
    checks: &[SPAWN_SEES_SPAWN],
    needs_routes: false,
    find: find_sightlines,
};

pub(super) const TIMING_FINDER: Finder = Finder {
    checks: &[UNEVEN_TIMING],
    needs_routes: true,
    find: find_uneven_timing,
};

const SPAWN_SEES_SPAWN: Check = Check {
    name: "spawn-sees-spawn",
    title: "Starts in sight of another team's",
    severity: Severity::Warning,
    topic: Topic::Markup,
    is_shown_by_reach: false,
};

const UNEVEN_TIMING: Check = Check {
    name: "uneven-timing",
    title: "Objectives that one team gets to sooner",
    severity: Severity::Warning,
    topic: Topic::Routes,
    is_shown_by_reach: false,
};

/// Timing is uneven if one team takes this share less than another.
const UNEVEN: f32 = 0.2;

/// Each pair is reported at the start of the later team, and each start once.
fn find_sightlines(scene: &Scene) -> Vec<Problem> {
    let teams = Team::all(scene.level);
    let sees = |a: &Post, b: &Post| Sight::of_threat(a.feet, scene.rules).sees_body(b.feet, false);
    let mut problems = Vec::new();
    for (index, team) in teams.iter().enumerate() {
        for start in &team.starts {
            let seen = teams[..index].iter().find_map(|other| {
                let mut starts = other.starts.iter();
                let seen = starts.find(|it| sees(start, it) || sees(it, start))?;
                Some((other, seen))
            });
            if let Some((other, seen)) = seen {
                let reason = format!(
                    "of the team {:?} is in sight of a start of {:?}, {:.0} m away.",
                    team.name,
                    other.name,
                    start.feet.distance(seen.feet)
                );
                problems.push(scene.object_problem(
                    SPAWN_SEES_SPAWN,
                    start.id,
                    start.feet,
                    &reason,
                ));
            }
        }
    }
    problems
}

fn find_uneven_timing(scene: &Scene) -> Vec<Problem> {
    let teams = Team::all(scene.level);
    let objectives = Vec::from_iter(Post::all(scene.level, Marker::Objective));
    let Some(reach) = scene
        .reach
        .filter(|_| teams.len() > 1 && !objectives.is_empty())
    else {
        return Vec::new();
    };
    let mut baker = Baker::with_stepper(reach.graph().map().stepper.clone());
    let Some(field) = baker.bake(scene.level, scene.survey, &[], scene.monitor) else {
        return Vec::new();
    };
    let timing = field.timing(&teams);
    let problems = objectives.iter().filter_map(|objective| {
        let feet = field.footing(objective.feet).unwrap_or(objective.feet);
        let reason = unevenness(&teams, &timing.seconds_to(feet))?;
        Some(scene.object_problem(UNEVEN_TIMING, objective.id, objective.feet, &reason))
    });
    problems.collect()
}

/// What is uneven about the teams' times to a place, if anything is.
fn unevenness(teams: &[Team], seconds: &[Option<f32>]) -> Option<String> {
    let seconds = seconds.iter().map(|it| it.unwrap_or(f32::INFINITY));
    let times = teams.iter().map(|team| &team.name).zip(seconds);
    let (first, soonest) = times.clone().min_by(|a, b| a.1.total_cmp(&b.1))?;
    let (last, latest) = times.max_by(|a, b| a.1.total_cmp(&b.1))?;
    if soonest == latest || soonest > (1.0 - UNEVEN) * latest {
        return None;
    }
    let lead = format!("is {soonest:.1} s from the team {first:?}");
    Some(if latest.is_finite() {
        format!("{lead}, but {latest:.1} s from {last:?}.")
    } else {
        format!("{lead}, and no way to it was found for {last:?}.")
    })
}
