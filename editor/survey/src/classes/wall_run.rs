//! Runnable wall: where the body's centre can run past.
//!
//! A trial flies in beside the sample at speed. If the wall ends before the run is long enough,
//! another comes back from where it did.

use std::ops::ControlFlow::{Break, Continue};

use glam::{Quat, Vec2, Vec3};
use parapet_runtime::level::{Tag, Tags};
use parapet_runtime::movement::{Button, Mode, Script, TICK_RATE};
use parapet_runtime::profile::Profile;
use parapet_runtime::rules::{Assessment, Rules};
use parapet_runtime::world::Hit;

use super::spec::is_narrow_refusal;
use super::trial::{hold, new_script};
use super::{
    Class, ClassSpec, EDGE_MARGIN, Explanation, Export, ExportShape, Look, Measure, Move, Outcome,
    OverlaySpec, Pattern, Source, Trials, WallSource,
};

pub(super) const OVERLAY: OverlaySpec = OverlaySpec {
    name: "wall-run",
    toggle_label: "Wall-run tints",
    summary_label: "Runnable",
    shortcut: Some(2),
    explain: Some(explain),
    export: Some(Export {
        key: "wall_run",
        shape: ExportShape::Quad,
    }),
    verify: Some(Move {
        attempt,
        is_near_miss,
        if_tint_fails: "tinted as runnable, but the run fails",
        if_untinted_works: "it can be run on, but isn't tinted",
    }),
};

pub(super) const CLASS: ClassSpec = ClassSpec {
    name: "wall_run",
    label: "Wall-run",
    long_label: "Runnable wall",
    help: "The body's centre can run past here.",
    is_usable: true,
    // It lies over cover's tint, so it lets that show through.
    look: Look {
        usual_color: [30, 110, 255],
        colour_blind_color: [0, 70, 190],
        pattern: Pattern::Stripes,
        opacity_scale: 1.0,
        export_opacity: 0.4,
        plan_width: 5.0,
    },
    source: Source::Walls(WallSource {
        barred_by: Tag::NoWallRun,
        is_skipped: is_not_opted_in,
        measure: Measure::Area,
    }),
};

/// A run counts once it is this many metres long.
const MIN_RUN_LENGTH: f32 = 1.5;
/// A facet of rough art may be turned from its wall, so the wall is tried at each of these angles
/// to the sample's facet, in degrees.
const WALL_TURNS: [f32; 5] = [0.0, 30.0, -30.0, 60.0, -60.0];
/// The shortest run-up to the sample, in metres.
const MIN_LEAD: f32 = 0.02;
/// Starts are this many metres before the sample.
const LEADS: [f32; 4] = [MIN_LEAD, 0.3, 0.8, 1.4];
/// A start is this many metres a second faster than a run needs.
const SPARE_SPEED: f32 = 0.25;
/// A run back is tried from each of this many last ticks of a run that failed.
const RETURN_STARTS: usize = 4;
/// The natural approach looks along the wall in steps of this many metres.
const SCAN_STEP: f32 = 0.15;
/// The natural approach wants this many metres of wall: a run, and a step to spare at each end.
const WANTED_WALL: f32 = MIN_RUN_LENGTH + 2.0 * SCAN_STEP;
/// The wall that is run on is the sample's if the cosine between them is above this. It is about
/// 73°, which allows for all of [`WALL_TURNS`].
const SAME_WALL: f32 = 0.3;

/// Where the feet are, and the horizontal unit direction in which they go.
#[derive(Clone, Copy)]
struct Runner {
    feet: Vec3,
    direction: Vec3,
}

/// In an opt-in level most walls are not for running, and hatching them all would say nothing.
fn is_not_opted_in(rules: Rules, tags: Tags) -> bool {
    rules.wall_run_refusal(tags).is_some()
}

fn explain(assessment: &Assessment) -> Explanation {
    let [_, sentence, ..] = assessment.reasons();
    let class = assessment.wall_run.clone().map(|_| Class::WallRun);
    Explanation { class, sentence }
}

fn is_near_miss(rules: Rules, hit: &Hit) -> bool {
    rules
        .wall_run(hit)
        .is_err_and(|refusal| is_narrow_refusal(&refusal))
}

fn attempt(mut trials: Trials) -> Outcome {
    // The body's centre has to pass the sample, so the feet pass this point of the wall.
    let foot_point = trials.sample.point - Vec3::Y * trials.profile.body.height / 2.0;
    let apparent_out = trials.apparent_out();
    if let Some(start) = natural_start(&trials, foot_point, apparent_out) {
        run(&mut trials, apparent_out, start);
    }
    for degrees in WALL_TURNS {
        let out = Quat::from_rotation_y(degrees.to_radians()) * trials.out;
        for lead in LEADS {
            for depth in trials.depths() {
                for side in [1.0, -1.0] {
                    if trials.worked {
                        return trials.outcome();
                    }
                    let direction = Vec3::Y.cross(out) * side;
                    let feet = foot_point + out * depth - direction * lead;
                    run_there_and_back(&mut trials, out, Runner { feet, direction }, foot_point.y);
                }
            }
        }
    }
    trials.outcome()
}

/// Runs from a start, and then back from where that run ended, with the feet at `height`.
fn run_there_and_back(trials: &mut Trials, wall_out: Vec3, start: Runner, height: f32) {
    let path = run(trials, wall_out, start);
    for end in path.iter().rev().take(RETURN_STARTS) {
        let back = Runner {
            feet: end.feet.with_y(height),
            direction: -end.direction,
        };
        run(trials, wall_out, back);
    }
}

/// The start of a player who runs toward the end of the wall that is farther from the sample. It
/// is no farther before the sample than the run's length needs.
fn natural_start(trials: &Trials, foot_point: Vec3, out: Vec3) -> Option<Runner> {
    let to_left = runnable_length(trials, foot_point, out, -1.0);
    let to_right = runnable_length(trials, foot_point, out, 1.0);
    let side = if to_right >= to_left { 1.0 } else { -1.0 };
    let ahead = to_left.max(to_right);
    let behind = to_left.min(to_right);
    let lead = (WANTED_WALL - ahead).min(behind).max(MIN_LEAD);
    Some(Runner {
        feet: feet_beside_wall(trials, foot_point, out, -side * lead)?,
        direction: Vec3::Y.cross(out) * side,
    })
}

/// For how many metres to the left (-1) or the right (1) there is wall with room beside it.
fn runnable_length(trials: &Trials, foot_point: Vec3, out: Vec3, side: f32) -> f32 {
    let mut length = 0.0;
    for index in 1.. {
        let distance = index as f32 * SCAN_STEP;
        if distance > 2.0 * WANTED_WALL
            || feet_beside_wall(trials, foot_point, out, distance * side).is_none()
        {
            break;
        }
        length = distance;
    }
    length
}

/// Where the capsule fits beside the wall, clear of the floor, `along` metres to the right.
fn feet_beside_wall(trials: &Trials, foot_point: Vec3, out: Vec3, along: f32) -> Option<Vec3> {
    let body = &trials.profile.body;
    let half_height = Vec3::Y * body.height / 2.0;
    let origin = foot_point + half_height + Vec3::Y.cross(out) * along + out * body.radius;
    let hit = trials.world.ray(origin, -out, trials.max_depth())?;
    if hit.tags.has(Tag::NoWallRun) {
        return None;
    }
    let on_wall = hit.point - half_height;
    let clearance = Vec3::Y * trials.profile.wall_run.floor_clearance;
    trials
        .depths()
        .map(|depth| on_wall + out * depth)
        .find(|feet| trials.fits_standing(*feet) && trials.fits_standing(*feet - clearance))
}

/// A run at just over the least speed, with just enough rise to come back down by its end, so that
/// it is all but level.
fn level_run(profile: &Profile, start: Runner) -> Script {
    let settings = &profile.wall_run;
    let speed = settings.min_speed + SPARE_SPEED;
    let seconds = settings.min_length.max(MIN_RUN_LENGTH) / speed;
    // Gravity grows steadily during a run. This is the constant share that falls about as far.
    let gravity_share = settings.gravity_start + seconds / settings.gravity_ramp / 3.0;
    let rise = profile.jump.gravity * gravity_share * seconds / 2.0;
    let velocity = start.direction * speed + Vec3::Y * rise;

    let ticks = (2.0 * seconds * TICK_RATE as f32) as u64;
    let button = settings.needs_button.then_some(Button::WallRun);
    let mut script = new_script(start.feet, start.direction, velocity);
    hold(&mut script, ticks, Vec2::ZERO, button);
    script
}

/// Plays one trial, and returns each tick of its run. It works if the body's centre passes the
/// sample in a run that is long enough.
fn run(trials: &mut Trials, wall_out: Vec3, start: Runner) -> Vec<Runner> {
    let mut path = Vec::new();
    if trials.worked || !trials.fits_standing(start.feet) {
        return path;
    }
    let point = trials.sample.point;
    let sample_out = trials.out;
    let max_depth = trials.max_depth();
    let half_height = Vec3::Y * trials.profile.body.height / 2.0;
    let along = Vec3::Y.cross(wall_out);

    let mut last_feet = start.feet;
    let mut length = 0.0;
    let mut has_passed = false;
    trials.play(level_run(trials.profile, start), |state| {
        let Mode::WallRun(run) = state.mode else {
            return Break(false);
        };
        // How far beyond the sample the feet were before this tick, and are after it.
        let forward = run.direction().dot(along).signum();
        let before = (last_feet - point).dot(along) * forward;
        let after = (state.position - point).dot(along) * forward;
        if before <= 0.0 && after > 0.0 {
            let feet_abreast = last_feet.lerp(state.position, before / (before - after));
            let to_centre = feet_abreast + half_height - point;
            has_passed |= to_centre.y.abs() <= EDGE_MARGIN / 2.0
                && (0.0..=max_depth).contains(&to_centre.dot(run.out))
                && run.out.dot(sample_out) > SAME_WALL;
        }
        length += last_feet.distance(state.position);
        last_feet = state.position;
        path.push(Runner {
            feet: state.position,
            direction: run.direction(),
        });
        if has_passed && length >= MIN_RUN_LENGTH {
            Break(true)
        } else {
            Continue(())
        }
    });
    path
}
