//! `climb`: up, then forward, onto a ledge or over half cover.

use glam::Vec3;
use smallvec::SmallVec;

use super::{Mode, Tick};
use crate::math::{flat, sin_cos, tan};
use crate::rules::{CoverSpot, FACE_DEPTH, LedgeSpot, WALL_GAP};
use crate::world::{Contact, Hit, Nearby};

/// The way counts as toward a wall if the cosine between them is above this.
const TOWARD: f32 = 0.5;
/// The hands reach this many body radii to each side.
const HANDS: f32 = 0.6;
/// A ledge is felt for with rays that are this share of its band apart.
const RUNG: f32 = 0.45;
/// A climb has arrived when it is this near its goal, in metres.
const ARRIVED: f32 = 0.08;
/// A vault looks for the far side in steps of this many metres.
const VAULT_STEP: f32 = 0.1;

/// The state of a climb or a vault.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "net", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Climb {
    /// The horizontal unit direction out of the wall.
    pub out: Vec3,
    /// The edge that it goes over.
    pub lip: Vec3,
    /// How much of it is done, from 0 to 1.
    pub progress: f32,
    /// Whether it is a vault out of cover.
    pub vault: bool,
    /// The feet at the start, level with the top in front of it, and at the end.
    path: [Vec3; 3],
    exit_speed: f32,
}

impl Climb {
    /// Where the feet should be, at a steady speed along the path.
    fn place(&self) -> Vec3 {
        let [start, corner, end] = self.path;
        let (up, forward) = (start.distance(corner), corner.distance(end));
        match (up + forward) * self.progress {
            along if along < up => start.lerp(corner, along / up),
            along => corner.move_towards(end, along - up),
        }
    }
}

pub(super) fn try_start(tick: &mut Tick) -> bool {
    let drift = Some(flat(tick.state.velocity)).filter(|velocity| velocity.length() > 0.5);
    let way = tick
        .input
        .wish()
        .try_normalize()
        .or(drift.map(Vec3::normalize));
    let Some(way) = way.filter(|_| tick.profile.ledge.enabled) else {
        return false;
    };
    let (feet, body, ledge) = (tick.state.position, tick.body(), &tick.profile.ledge);
    let (highest, path) = (
        body.height + ledge.reach_up,
        way * (body.radius + ledge.reach_forward),
    );
    let aside = Vec3::Y.cross(way) * body.radius * HANDS;
    // The hands reach to either side only if what is straight ahead has a top, but no ledge.
    for hand in [0.0, 0.5, -0.5, 1.0, -1.0] {
        let tops = tops_along(tick, aside * hand, path, highest);
        if hand == 0.0 && tops.is_empty() {
            return false;
        }
        for from in tops {
            let hit = tick
                .ray(feet + from, way, path.length())
                .filter(|hit| has_headroom(tick, hit, way) && might_be_ledge(tick, hit));
            let spot = hit.and_then(|hit| tick.rules().find_ledge(&hit));
            match spot.filter(|spot| -spot.out.dot(way) >= TOWARD && spot.lip.y <= feet.y + highest)
            {
                Some(spot) if is_a_bend(tick, &spot, way) => return false,
                Some(spot) if is_cleared_anyway(tick, &spot) => return false,
                Some(spot) if go_over(tick, &spot) => return true,
                _ => {}
            }
        }
    }
    false
}

/// Whether a ledge is only the wall of a run bending inward, and the input doesn't turn toward that.
fn is_a_bend(tick: &Tick, ledge: &LedgeSpot, way: Vec3) -> bool {
    let least = sin_cos(tick.profile.wall_run.max_turn).1;
    matches!(tick.state.mode, Mode::WallRun(run) if ledge.out.dot(run.out) >= least && -way.dot(run.out) < TOWARD / 2.0)
}

fn is_cleared_anyway(tick: &Tick, ledge: &LedgeSpot) -> bool {
    let rise = (ledge.lip.y - tick.state.position.y).max(0.0);
    matches!(tick.state.mode, Mode::Fall)
        && tick.state.velocity.y > tick.profile.jump.speed_for(rise + FACE_DEPTH)
}

/// Level with the top or, if a bump on that is in the way, a little higher.
fn go_over(tick: &mut Tick, ledge: &LedgeSpot) -> bool {
    [0.0, 0.3, 0.6].into_iter().any(|steps| {
        let top =
            ledge.lip.y.max(ledge.landing.y) + WALL_GAP + steps * tick.profile.body.step_height;
        begin(
            tick,
            (ledge.lip, ledge.out),
            [ledge.front.with_y(top), ledge.landing.with_y(top)],
            None,
        )
    })
}

/// Casts a ladder of rays from the feet plus `aside`, and returns the starts of the last two rungs on each wall.
fn tops_along(tick: &mut Tick, aside: Vec3, path: Vec3, highest: f32) -> SmallVec<[Vec3; 4]> {
    let (feet, spacing, mut tops) = (
        tick.state.position,
        tick.profile.ledge.band * RUNG,
        SmallVec::new(),
    );
    let nearby = Nearby::gather_for_ladder(
        tick.world,
        feet,
        aside,
        path,
        highest + tick.profile.ledge.band,
        tick.clock,
    );
    if !nearby.has_walls() {
        return tops;
    }
    let is_wall = |contact: &Contact| contact.carrier.is_none() && contact.normal.y < 0.7;
    let mut above = [Some(0.0); 2];
    for rung in (0..=(highest / spacing).ceil() as u32 + 1).rev() {
        let from = aside + Vec3::Y * (rung as f32 * spacing + WALL_GAP);
        let here = nearby.ray(from, path).filter(is_wall);
        tick.record(
            feet + from,
            path,
            here.map(|wall| (feet + wall.point, wall.normal)),
        );
        if here.is_some_and(|here| {
            above
                .iter()
                .any(|above| above.is_none_or(|above| above > here.gap + FACE_DEPTH / 2.0))
        }) {
            tops.push(from);
        }
        above = [here.map(|here| here.gap), above[0]];
    }
    tops
}

/// Rules out mortar lines, ribs and frames with one ray: the wall goes on above them.
fn has_headroom(tick: &mut Tick, hit: &Hit, way: Vec3) -> bool {
    let body = &tick.profile.body;
    let over = hit.point + Vec3::Y * (tick.profile.ledge.band + body.crouch_height / 2.0);
    tick.ray(
        over - way * hit.distance,
        way,
        hit.distance + body.radius / 2.0,
    )
    .is_none()
}

/// Rules out most rails, trim and low steps with a few rays, since asking the rules costs far more.
fn might_be_ledge(tick: &mut Tick, hit: &Hit) -> bool {
    let (ledge, body, out) = (
        &tick.profile.ledge,
        &tick.profile.body,
        flat(hit.normal).normalize_or_zero(),
    );
    // A bevel or a bump says too little about where its wall is.
    if hit.normal.y.abs() > 0.01 {
        return true;
    }
    let slack = ledge.min_depth * tan(body.max_slope) + FACE_DEPTH;
    let over = hit.point + Vec3::Y * (ledge.band + slack);
    let has_top = [0.45, 0.7, 0.95].into_iter().any(|share| {
        tick.ray(
            over - out * ledge.min_depth * share,
            Vec3::NEG_Y,
            ledge.band + 2.0 * slack,
        )
        .is_some()
    });
    let depths = [
        body.radius + WALL_GAP,
        body.radius + tick.profile.wall.set_back,
    ];
    has_top
        && depths.into_iter().any(|depth| {
            tick.ray(
                hit.point + out * depth,
                Vec3::NEG_Y,
                ledge.min_drop - ledge.band - FACE_DEPTH,
            )
            .is_none()
        })
}

/// Starts a vault over half cover, or onto it if it is too deep to clear.
pub(super) fn try_vault(tick: &mut Tick, wall: Vec3, cover: &CoverSpot) -> bool {
    let (body, feet) = (&tick.profile.body, tick.state.position);
    let Some(height) = cover
        .height
        .filter(|height| *height < tick.profile.cover.full_height)
    else {
        return false;
    };
    let mut top = feet.y + height;
    let mut far_side = None;
    for depth in (1..)
        .map(|index| index as f32 * VAULT_STEP)
        .take_while(|depth| *depth <= tick.profile.cover.vault_depth + 1.5 * VAULT_STEP)
    {
        let slack = VAULT_STEP * tan(body.max_slope) + body.step_height / 2.0;
        match tick.feel(
            (wall - cover.out * depth).with_y(top + slack),
            Vec3::NEG_Y * (slack + body.step_height),
        ) {
            Some(surface) => top = top.max(surface.point.y),
            None if depth > tick.profile.wall.set_back || top > feet.y + height - WALL_GAP => {
                far_side = Some(depth);
                break;
            }
            None => {}
        }
    }
    let over = |depth: f32| {
        [
            feet.with_y(top + WALL_GAP),
            (wall - cover.out * depth).with_y(top + WALL_GAP),
        ]
    };
    let exit_speed = tick.profile.walk.speed / 2.0;
    far_side.is_some_and(|depth| {
        begin(
            tick,
            (wall.with_y(top), cover.out),
            over(depth + body.radius),
            Some(exit_speed),
        )
    }) || (far_side.is_none()
        && begin(
            tick,
            (wall.with_y(top), cover.out),
            over(body.radius),
            Some(0.0),
        ))
}

/// Starts along a path, if a rehearsal gets to its end. A vault has an exit speed.
fn begin(
    tick: &mut Tick,
    (lip, out): (Vec3, Vec3),
    [corner, end]: [Vec3; 2],
    vault_exit: Option<f32>,
) -> bool {
    let climb = Climb {
        out,
        lip,
        progress: 0.0,
        vault: vault_exit.is_some(),
        path: [tick.state.position, corner, end],
        exit_speed: vault_exit.unwrap_or(0.0),
    };
    let possible = tick.rehearse(|tick| {
        tick.state.crouched = true;
        for goal in [corner, corner, end, end] {
            tick.slide(goal - tick.state.position);
        }
        tick.state.position.distance(end) <= ARRIVED
            && (climb.exit_speed > 0.0 || tick.find_ground(tick.profile.body.step_height))
    });
    if possible {
        (
            tick.state.crouched,
            tick.state.ground,
            tick.state.jump_buffer,
        ) = (true, None, 0.0);
        tick.switch(Mode::Climb(climb));
    }
    possible
}

pub(super) fn update(tick: &mut Tick, mut climb: Climb) {
    let duration = if climb.vault {
        tick.profile.cover.vault_time
    } else {
        tick.profile.ledge.climb_time
    };
    let (start, corner) = (tick.state.position, climb.path[1]);
    let rising = |climb: &Climb| climb.place().y < corner.y - 1e-4;
    let was_rising = rising(&climb);
    climb.progress = (climb.progress + tick.seconds / duration).min(1.0);
    // By way of the corner, since cutting it would catch on the lip.
    for goal in (was_rising && !rising(&climb))
        .then_some(corner)
        .into_iter()
        .chain([climb.place()])
    {
        tick.slide(goal - tick.state.position);
    }
    tick.state.velocity = (tick.state.position - start) / tick.seconds;
    tick.face(-climb.out);
    tick.state.mode = Mode::Climb(climb);
    if climb.progress >= 1.0 - 1e-4 {
        tick.state.velocity = -climb.out * climb.exit_speed;
        tick.find_ground(if climb.exit_speed > 0.0 {
            0.0
        } else {
            tick.profile.body.step_height
        });
        tick.walk_or_fall();
    }
}
