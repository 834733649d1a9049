//! Measuring between two points.

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Stroke};

use super::hand::{Gesture, Hand, metres};
use crate::viewport::Canvas;

/// An end goes to a corner or an edge of the level that is within this many points.
const MAGNET: f32 = 8.0;
/// Triangles whose normals differ by less than this cosine are one face, with no edge between them.
const SAME_FACE: f32 = 0.999;

/// A measurement from this point.
pub(super) struct Ruler(Vec3);

fn end_at(hand: &Hand, at: Vec2) -> Option<Vec3> {
    let (point, _) = hand.spot(at)?;
    let reach = if hand.snap.grid > 0.0 {
        MAGNET * hand.canvas.lens.scale_at(point)
    } else {
        0.0
    };
    let (mut edges, near) = (
        Vec::new(),
        parapet_runtime::world::Bounds::around([Vec3::splat(-reach), Vec3::splat(reach)]),
    );
    hand.document
        .world()
        .for_each_triangle(point, near, |triangle| {
            let [a, b, c] = triangle.corners;
            let sides = [(a, b), (b, c), (c, a)]
                .map(|(from, to)| (Segment3d::new(from, to), triangle.normal));
            edges.extend(
                sides
                    .into_iter()
                    .filter(|(edge, _)| edge.closest_point(Vec3::ZERO).length() < reach),
            );
        });
    let is_seam = |(edge, normal): &(Segment3d, Vec3)| {
        edges
            .iter()
            .any(|(twin, other)| *twin == edge.reversed() && normal.dot(*other) > SAME_FACE)
    };
    let creases = edges
        .iter()
        .filter(|edge| !is_seam(edge))
        .map(|(edge, _)| edge);
    let nearest = |points: Vec<Vec3>| {
        points
            .into_iter()
            .filter(|it| it.length() < reach)
            .min_by(|a, b| a.length().total_cmp(&b.length()))
    };
    let corner = nearest(creases.clone().flat_map(|edge| edge.vertices).collect());
    Some(
        point
            + corner
                .or_else(|| nearest(creases.map(|edge| edge.closest_point(Vec3::ZERO)).collect()))
                .unwrap_or_default(),
    )
}

pub(super) fn show(canvas: &Canvas, [from, to]: [Vec3; 2]) {
    let (rise, across) = ((to.y - from.y).abs(), (to - from).xz().length());
    let mut text = metres(from.distance(to));
    if rise.min(across) > 0.005 {
        let elbow = if from.y < to.y {
            to.with_y(from.y)
        } else {
            from.with_y(to.y)
        };
        [from, to]
            .into_iter()
            .for_each(|end| canvas.line(end, elbow, Stroke::new(1.0, Color32::from_gray(200))));
        text += &format!("   ({} across, {} up)", metres(across), metres(rise));
    }
    canvas.line(from, to, Stroke::new(4.0, Color32::from_black_alpha(140)));
    canvas.line(from, to, Stroke::new(2.0, Color32::WHITE));
    [from, to]
        .into_iter()
        .for_each(|end| canvas.dot(end, 4.0, Color32::WHITE));
    canvas.label(from.midpoint(to), egui::vec2(0.0, -28.0), &text);
}

impl Ruler {
    pub fn begin(hand: &Hand, at: Vec2) -> Option<Self> {
        end_at(hand, at).map(Self)
    }
}

impl Gesture for Ruler {
    fn go_on(&mut self, hand: &mut Hand) -> bool {
        hand.measured = end_at(hand, hand.mouse).map(|to| [self.0, to]);
        hand.holding
    }

    fn hint(&self) -> &'static str {
        "The ends cling to corners and edges  ·  Ctrl frees them"
    }
}
