//! Heights that are within a hair of another class, or that players misjudge. Imported art has any height, and is left alone.

use glam::Vec3;
use parapet_runtime::level::{Kind, Shape};
use parapet_runtime::math::TOLERANCE;

use super::{Check, Problem, Scene, Severity};
use crate::tints::{Class, Strip};

const BORDERLINE: Check = Check {
    name: "borderline-height",
    title: "Heights close to a cover threshold",
};
const MISREAD: Check = Check {
    name: "misread-height",
    title: "Heights that players misread",
};
/// A height is borderline within this many metres of a threshold.
const CLOSE: f32 = 0.05;

pub(super) fn find(scene: &Scene) -> Vec<Problem> {
    let cover = scene.strips.iter().filter(|strip| {
        matches!(strip.class, Class::Cover(_))
            && strip.length() >= scene.rules.profile.cover.min_width
    });
    cover.filter_map(|strip| judge(scene, strip)).collect()
}

fn judge(scene: &Scene, strip: &Strip) -> Option<Problem> {
    let (cover, hints, hit) = (
        &scene.rules.profile.cover,
        &scene.rules.profile.hints,
        scene.wall_of(strip, 0.9)?,
    );
    let is_wall = matches!(scene.level.objects[&hit.node.object].kind(), Kind::Block(block) if !matches!(block.shape, Shape::Stairs | Shape::Ramp));
    let [left, right] = strip.ends.map(|[bottom, top]| top.y - bottom.y);
    let height = (is_wall && (left - right).abs() < CLOSE)
        .then(|| scene.rules.cover(&hit).ok()?.height)??;
    let near = [("half", cover.half_height), ("full", cover.full_height)]
        .into_iter()
        .find(|(_, least)| (height - least).abs() <= CLOSE + TOLERANCE);
    let bands = [
        (hints.low_from, hints.low_to),
        (hints.high_from, hints.high_to),
    ];
    let (check, reason) = match (
        near,
        bands
            .into_iter()
            .find(|(from, to)| height > from + TOLERANCE && height < to - TOLERANCE),
    ) {
        (Some((class, least)), _) => (
            BORDERLINE,
            format!(
                "is {height:.2} m high, and {class} cover begins at {least:.2} m. A small change would flip it."
            ),
        ),
        (_, Some((from, to))) => (
            MISREAD,
            format!(
                "is {height:.2} m high. From {from:.2} to {to:.2} m, players can't tell what cover it gives."
            ),
        ),
        _ => return None,
    };
    let goal = if height < cover.recommended_half.midpoint(cover.recommended_full) {
        cover.recommended_half
    } else {
        cover.recommended_full
    };
    let fix = scene
        .resized(hit.node.object, Vec3::Y, goal - height)
        .map(|object| (format!("Make it {goal:.2} m"), object));
    Some(
        scene
            .about_node(hit.node, check, Severity::Hint, hit.point, &reason)
            .fixed_by(fix),
    )
}
