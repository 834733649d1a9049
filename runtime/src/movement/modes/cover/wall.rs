//! Finding cover by raycasts, and keeping track of the cover that the character is in.

use glam::{Vec3, Vec3Swizzles};

use super::state::Cover;
use crate::math::tan;
use crate::movement::modes::wall_probe::{self, WallHit};
use crate::movement::{Event, Tick};
use crate::rules::{CoverSpot, Rules, Span, WALL_GAP};
use crate::world::Hit;

/// The shares of the body's height at which a wall is asked about, if the probe's own height finds
/// no cover.
const OTHER_HEIGHTS: [f32; 7] = [0.48, 0.24, 0.6, 0.12, 0.72, 0.84, 0.95];
/// A stance may be up to a radius to the side of its cover, so a character that arrives in one
/// looks for the cover at these many radii to its right.
const ARRIVAL_SHIFTS: [f32; 4] = [0.5, -0.5, 1.0, -1.0];

/// A point of full or half cover.
pub(in crate::movement::modes) type CoverHit = WallHit<CoverSpot>;

/// The cover that a level ray from a character at `feet` meets.
///
/// A sloping foot, a bulge or a gap between rails may be at the probe's own height, so other
/// heights are tried too.
pub(in crate::movement::modes) fn find(
    tick: &mut Tick,
    feet: Vec3,
    toward: Vec3,
    reach: f32,
) -> Option<CoverHit> {
    let rules = tick.rules();
    let chest = feet + Vec3::Y * tick.profile.cover.probe_height;
    let at_chest = wall_probe::cast(tick, chest, toward, reach, |hit| usable(rules, hit, feet));
    if at_chest.is_some() {
        return at_chest;
    }
    OTHER_HEIGHTS.into_iter().find_map(|share| {
        let from = feet + Vec3::Y * share * tick.profile.body.height;
        let hit = tick.ray(from, toward, reach)?;
        let spot = usable(rules, &hit, feet)?;
        Some(WallHit { hit, spot })
    })
}

/// The cover at a hit, if it hides a character and its stance is near enough in height to walk to.
fn usable(rules: Rules, hit: &Hit, feet: Vec3) -> Option<CoverSpot> {
    let body = &rules.profile.body;
    let spot = rules.find_cover(hit).filter(|spot| spot.class.hides())?;
    let distance = spot.stance.xz().distance(feet.xz());
    let walkable_rise = body.step_height + distance * tan(body.max_slope);
    ((spot.stance.y - feet.y).abs() <= walkable_rise).then_some(spot)
}

/// The cover that a character in its stance faces.
pub(super) fn in_front(tick: &mut Tick, out: Vec3) -> Option<CoverHit> {
    let reach = tick.profile.body.radius + 2.0 * tick.profile.wall.set_back;
    find(tick, tick.state.position, -out, reach)
}

/// Where along the wall, from a point of cover, the capsule is hidden: a radius in from each edge,
/// or in the middle of cover that is narrower than the capsule.
fn hidden_span(spot: &CoverSpot, radius: f32) -> Span {
    spot.stretch.grown(-radius.min(spot.stretch.length() / 2.0))
}

/// The stance for a point of cover, moved along the wall if that is needed to hide the capsule.
pub(super) fn hidden_stance(tick: &Tick, wall: &CoverHit) -> Vec3 {
    let right = Vec3::Y.cross(wall.spot.out);
    let hidden = hidden_span(&wall.spot, tick.profile.body.radius);
    let shift = (wall.spot.stance - wall.hit.point).dot(right);
    wall.spot.stance + right * (shift.max(hidden.low).min(hidden.high) - shift)
}

/// Finds the cover again after a shimmy of `travelled` metres. Returns whether there is any.
pub(super) fn follow(tick: &mut Tick, cover: &mut Cover, travelled: f32) -> bool {
    let Some(wall) = in_front(tick, cover.out) else {
        return false;
    };
    adopt(tick, cover, &wall, travelled);
    true
}

/// Finds the cover of a stance that the character has just come to, or is standing still in.
/// `travelled` limits how far it turns toward that. Returns whether there is any.
pub(super) fn settle(tick: &mut Tick, cover: &mut Cover, travelled: f32) -> bool {
    let Some(wall) = in_front(tick, cover.out).or_else(|| to_either_side(tick, cover)) else {
        return false;
    };
    adopt(tick, cover, &wall, travelled);
    true
}

fn to_either_side(tick: &mut Tick, cover: &Cover) -> Option<CoverHit> {
    let radius = tick.profile.body.radius;
    let reach = radius + tick.profile.wall.set_back + WALL_GAP;
    ARRIVAL_SHIFTS.into_iter().find_map(|shift| {
        let feet = tick.state.position + cover.right() * shift * radius;
        find(tick, feet, -cover.out, reach)
    })
}

/// Takes the direction, extent, distance and class of the cover from a point of it.
fn adopt(tick: &mut Tick, cover: &mut Cover, wall: &CoverHit, travelled: f32) {
    let WallHit { hit, spot } = wall;
    let radius = tick.profile.body.radius;
    let shift = (hit.point - tick.state.position).dot(cover.right());
    tick.touch_tagged(hit.tags);
    cover.out = wall_probe::turn_toward(cover.out, spot.out, travelled, radius);
    cover.hidden = hidden_span(spot, radius).moved(shift);
    if spot.is_curved {
        extend_round_curve(tick, cover);
    }
    cover.excess_distance = hit.distance - (spot.stance - hit.point).dot(spot.out);
    if cover.class != spot.class {
        cover.class = spot.class;
        tick.emit(Event::CoverHeightChanged(spot.class));
    }
}

/// A stretch of cover also ends where a curved wall leaves its plane. That is no edge, if there is
/// cover beyond the shoulder.
fn extend_round_curve(tick: &mut Tick, cover: &mut Cover) {
    let radius = tick.profile.body.radius;
    let stride = tick.profile.wall.slit;
    let reach = radius + tick.profile.wall.set_back;
    for side in [-1.0, 1.0] {
        let shoulder = tick.state.position + cover.right() * side * (radius + stride);
        if !cover.hidden.contains(side * stride)
            && find(tick, shoulder, -cover.out, reach).is_some()
        {
            cover.hidden = cover.hidden.including(side * stride);
        }
    }
}
