//! Finding a ledge to catch, and choosing the path onto it.
//!
//! This runs on every tick in the air, and asking the rules about a new wall is costly. So a ladder
//! of level rays first finds where a wall has a top, and a few more rays rule out most of those.

use glam::Vec3;
use smallvec::SmallVec;

use super::{Climb, Path, begin};
use crate::math::{flat, sin_cos, tan};
use crate::movement::modes::{grip, hang};
use crate::movement::{Mode, Tick};
use crate::rules::{FACE_DEPTH, LedgeSpot, WALL_GAP};
use crate::world::{Hit, Nearby};

/// The character heads toward a wall if the cosine between them is above this, which is 60°.
const TOWARD_COSINE: f32 = 0.5;
/// With no input, it heads the way that it drifts, if that is over this many metres a second.
const DRIFT_SPEED: f32 = 0.5;
/// The hands reach this many body radii to each side.
const HAND_REACH: f32 = 0.6;
/// The shares of that reach at which a ledge is looked for, in order.
const HAND_OFFSETS: [f32; 5] = [0.0, 0.5, -0.5, 1.0, -1.0];
/// The ladder's rays are this share of a ledge's band apart, so that at least two meet each band.
const RUNG_SPACING: f32 = 0.45;
/// A surface whose normal's Y is below this, so steeper than about 45°, is a wall to the ladder.
const WALL_NORMAL_Y: f32 = 0.7;
/// A face whose normal's Y is within this of 0 is upright.
const UPRIGHT_NORMAL_Y: f32 = 0.01;
/// The shares of a ledge's least depth at which its top is looked for.
const TOP_SAMPLES: [f32; 3] = [0.45, 0.7, 0.95];
/// The path clears the top by these shares of a step. The higher ones are for bumps on it.
const CLEARANCES: [f32; 3] = [0.0, 0.3, 0.6];

pub(in crate::movement::modes) fn try_start(tick: &mut Tick) -> bool {
    let settings = &tick.profile.ledge;
    if !settings.enabled || !grip::is_ready(tick) {
        return false;
    }
    let Some(heading) = heading(tick) else {
        return false;
    };
    let capsule = tick.capsule();
    let highest = capsule.height + settings.reach_up;
    let reach = heading * (capsule.radius + settings.reach_forward);
    let aside = Vec3::Y.cross(heading) * capsule.radius * HAND_REACH;
    for offset in HAND_OFFSETS {
        let rungs = rungs_below_tops(tick, aside * offset, reach, highest);
        // The hands reach to either side only if what is straight ahead has a top, but no ledge.
        if offset == 0.0 && rungs.is_empty() {
            return false;
        }
        for rung in rungs {
            let Some(ledge) = ledge_along(tick, capsule.feet + rung, heading, reach.length())
            else {
                continue;
            };
            let is_faced = -ledge.out.dot(heading) >= TOWARD_COSINE;
            if !(is_faced && ledge.lip.y <= capsule.feet.y + highest) {
                continue;
            }
            if is_bend_in_wall_run(tick, &ledge, heading) || is_cleared_by_jump(tick, &ledge) {
                return false;
            }
            if hang::try_start(tick, &ledge) || climb_onto(tick, &ledge) {
                return true;
            }
        }
    }
    false
}

/// The level unit direction in which the character means to go, if any.
fn heading(tick: &Tick) -> Option<Vec3> {
    let drift = flat(tick.state.velocity);
    match tick.input.wish().try_normalize() {
        Some(wish) => Some(wish),
        None if drift.length() > DRIFT_SPEED => Some(drift.normalize()),
        None => None,
    }
}

/// Casts a ladder of rays along `reach`, from the top down. Returns where the two highest that hit
/// each wall start, relative to the feet.
///
/// ```text
///   ------------->
///   ----->.------    returned, since a ray above goes farther
///   ----->|          returned
///   ----->|
/// ```
fn rungs_below_tops(
    tick: &mut Tick,
    aside: Vec3,
    reach: Vec3,
    highest: f32,
) -> SmallVec<[Vec3; 4]> {
    let feet = tick.state.position;
    let band = tick.profile.ledge.band;
    let mut rungs = SmallVec::new();
    let nearby =
        Nearby::gather_for_ray_stack(tick.world, feet, aside, reach, highest + band, tick.clock);
    if !nearby.has_walls() {
        return rungs;
    }
    let spacing = band * RUNG_SPACING;
    let top_rung = (highest / spacing).ceil() as u32 + 1;
    // How far the last two rays went, or `None` for a miss. Above the ladder counts as blocked.
    let mut one_above = Some(0.0);
    let mut two_above = Some(0.0);
    for rung in (0..=top_rung).rev() {
        let from = aside + Vec3::Y * (rung as f32 * spacing + WALL_GAP);
        let wall = nearby
            .ray(from, reach)
            .filter(|hit| hit.carrier.is_none() && hit.normal.y < WALL_NORMAL_Y);
        let point_and_normal = wall.map(|wall| (feet + wall.point, wall.normal));
        tick.record_probe(feet + from, reach, point_and_normal);
        if let Some(wall) = wall
            && (goes_past(one_above, wall.gap) || goes_past(two_above, wall.gap))
        {
            rungs.push(from);
        }
        two_above = one_above;
        one_above = wall.map(|wall| wall.gap);
    }
    rungs
}

/// Whether a ray that went `length` metres, or missed, got clearly past a wall at `distance`.
fn goes_past(length: Option<f32>, distance: f32) -> bool {
    length.is_none_or(|length| length > distance + FACE_DEPTH / 2.0)
}

/// The ledge that a level ray meets, if it meets one.
fn ledge_along(tick: &mut Tick, from: Vec3, heading: Vec3, reach: f32) -> Option<LedgeSpot> {
    let hit = tick.ray(from, heading, reach)?;
    if !(has_headroom(tick, &hit, heading) && might_be_ledge(tick, &hit)) {
        return None;
    }
    tick.rules().find_ledge(&hit)
}

/// Rules out mortar lines, ribs and frames with one ray: the wall goes on above them.
fn has_headroom(tick: &mut Tick, hit: &Hit, heading: Vec3) -> bool {
    let body = &tick.profile.body;
    let over = hit.point + Vec3::Y * (tick.profile.ledge.band + body.crouch_height / 2.0);
    let from = over - heading * hit.distance;
    let reach = hit.distance + body.radius / 2.0;
    tick.ray(from, heading, reach).is_none()
}

/// Rules out most rails and trim, which have no top, and low steps, which have no drop in front.
fn might_be_ledge(tick: &mut Tick, hit: &Hit) -> bool {
    // A bevel or a bump says too little about where its wall is.
    if hit.normal.y.abs() > UPRIGHT_NORMAL_Y {
        return true;
    }
    let profile = tick.profile;
    let settings = &profile.ledge;
    let out = flat(hit.normal).normalize_or_zero();

    // A top that slopes may be this much higher or lower than its lip.
    let slack = settings.min_depth * tan(profile.body.max_slope) + FACE_DEPTH;
    let over = hit.point + Vec3::Y * (settings.band + slack);
    let has_top = TOP_SAMPLES.into_iter().any(|share| {
        let from = over - out * settings.min_depth * share;
        tick.ray(from, Vec3::NEG_Y, settings.band + 2.0 * slack)
            .is_some()
    });
    if !has_top {
        return false;
    }

    let drop = settings.min_drop - settings.band - FACE_DEPTH;
    [WALL_GAP, profile.wall.set_back].into_iter().any(|gap| {
        let from = hit.point + out * (profile.body.radius + gap);
        tick.ray(from, Vec3::NEG_Y, drop).is_none()
    })
}

/// Whether a ledge is only the wall of a run bending inward, and the input doesn't turn toward it.
fn is_bend_in_wall_run(tick: &Tick, ledge: &LedgeSpot, heading: Vec3) -> bool {
    let Mode::WallRun(run) = tick.state.mode else {
        return false;
    };
    let (_, bend_cosine) = sin_cos(tick.profile.wall_run.max_turn);
    ledge.out.dot(run.out) >= bend_cosine && -heading.dot(run.out) < TOWARD_COSINE / 2.0
}

/// Whether the character rises fast enough to get over a ledge without climbing it.
fn is_cleared_by_jump(tick: &Tick, ledge: &LedgeSpot) -> bool {
    let rise = (ledge.lip.y - tick.state.position.y).max(0.0);
    matches!(tick.state.mode, Mode::Fall)
        && tick.state.velocity.y > tick.profile.jump.speed_for(rise + FACE_DEPTH)
}

pub(in crate::movement::modes) fn climb_onto(tick: &mut Tick, ledge: &LedgeSpot) -> bool {
    let top = ledge.lip.y.max(ledge.landing.y) + WALL_GAP;
    CLEARANCES.into_iter().any(|clearance| {
        let height = top + clearance * tick.profile.body.step_height;
        let climb = Climb {
            out: ledge.out,
            lip: ledge.lip,
            progress: 0.0,
            vault: false,
            path: Path {
                start: tick.state.position,
                corner: ledge.front.with_y(height),
                end: ledge.landing.with_y(height),
            },
            exit_speed: 0.0,
        };
        begin(tick, climb)
    })
}
