//! Heights of cover that are very close to another class, or that players misjudge.
//!
//! Only blocks are checked. Imported art has any height, and is left alone.

use glam::Vec3;
use parapet_runtime::level::{Kind, Object, ObjectId, ShapeRole};
use parapet_runtime::math::TOLERANCE;
use parapet_runtime::profile::Profile;

use super::{Check, Finder, Fix, Problem, Scene, Severity, Topic};
use crate::tints::Strip;

pub(super) const FINDER: Finder = Finder {
    checks: &[BORDERLINE, MISREAD],
    needs_routes: false,
    find,
};

const BORDERLINE: Check = Check {
    name: "borderline-height",
    title: "Heights close to a cover threshold",
    severity: Severity::Hint,
    topic: Topic::Limits,
    is_shown_by_reach: false,
};

const MISREAD: Check = Check {
    name: "misread-height",
    title: "Heights that players misread",
    severity: Severity::Hint,
    topic: Topic::Limits,
    is_shown_by_reach: false,
};

/// Two heights are close if they are within this many metres of each other.
const CLOSE: f32 = 0.05;
/// A strip is probed at this share of its height, to find the block that makes its top.
const NEAR_THE_TOP: f32 = 0.9;

fn find(scene: &Scene) -> Vec<Problem> {
    let min_width = scene.rules.profile.cover.min_width;
    let strips = scene.strips.iter();
    let cover = strips.filter(|strip| strip.class.is_cover() && strip.length() >= min_width);
    cover.filter_map(|strip| problem_of(scene, strip)).collect()
}

fn problem_of(scene: &Scene, strip: &Strip) -> Option<Problem> {
    let hit = scene.wall_of(strip, NEAR_THE_TOP)?;
    let is_level = (strip.left.height() - strip.right.height()).abs() < CLOSE;
    if !is_level || !has_one_height(&scene.level.objects[&hit.node.object]) {
        return None;
    }
    let height = scene.rules.cover(&hit).ok()?.height?;
    let profile = scene.rules.profile;
    let mut problem = if let Some(reason) = why_borderline(height, profile) {
        scene.node_problem(BORDERLINE, hit.node, hit.point, &reason)
    } else {
        let reason = why_misread(height, profile)?;
        scene.node_problem(MISREAD, hit.node, hit.point, &reason)
    };
    problem.fix = to_recommended_height(scene, hit.node.object, height);
    Some(problem)
}

/// The side of a ramp or of stairs passes through every height, as it has to.
fn has_one_height(object: &Object) -> bool {
    match object.kind() {
        Kind::Block(block) => block.shape.info().role != ShapeRole::Slope,
        _ => false,
    }
}

fn why_borderline(height: f32, profile: &Profile) -> Option<String> {
    let cover = &profile.cover;
    for (class, threshold) in [("half", cover.half_height), ("full", cover.full_height)] {
        if (height - threshold).abs() <= CLOSE + TOLERANCE {
            return Some(format!(
                "is {height:.2} m high, and {class} cover begins at {threshold:.2} m. \
                 A small change would flip it."
            ));
        }
    }
    None
}

fn why_misread(height: f32, profile: &Profile) -> Option<String> {
    let hints = &profile.hints;
    for (from, to) in [
        (hints.low_from, hints.low_to),
        (hints.high_from, hints.high_to),
    ] {
        if height > from + TOLERANCE && height < to - TOLERANCE {
            return Some(format!(
                "is {height:.2} m high. \
                 From {from:.2} to {to:.2} m, players can't tell what cover it gives."
            ));
        }
    }
    None
}

/// Gives a block the nearer of the profile's two recommended heights.
fn to_recommended_height(scene: &Scene, id: ObjectId, height: f32) -> Option<Fix> {
    let cover = &scene.rules.profile.cover;
    let goal = if height < cover.recommended_half.midpoint(cover.recommended_full) {
        cover.recommended_half
    } else {
        cover.recommended_full
    };
    let resized = scene.resized_block(id, Vec3::Y, goal - height)?;
    Some(Fix::new(format!("Make it {goal:.2} m"), resized))
}
