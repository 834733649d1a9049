//! Ladders, as whole faces to climb. A trial pushes toward one, from its bottom to its top.

use std::ops::ControlFlow::{Break, Continue};

use glam::{Vec2, Vec3};
use parapet_runtime::level::Tag;
use parapet_runtime::math::flat;
use parapet_runtime::movement::{Mode, TICK_RATE};
use parapet_runtime::rules::Rules;
use parapet_runtime::rules::bulk::Span;
use parapet_runtime::world::{Bounds, Hit, Triangle};

use super::{MoveSpec, Remark, SITE_SPACING, Site};
use crate::classes::{Class, Outcome, Trials, hold, new_script};
use crate::tints::Survey;

pub(super) const SPEC: MoveSpec = MoveSpec {
    name: "ladder",
    export_key: "ladders",
    sites,
    explain,
    attempt,
    if_promise_fails: "tinted as a ladder, but the climb doesn't get to its top",
    if_unpromised_works: "",
};

/// Triangles are of one face if they are within this many metres, as rails and rungs are.
const JOINED_WITHIN: f32 = 0.3;
/// They must also face the same way to within this cosine, which is about 25°.
const SAME_FACING: f32 = 0.9;
/// A face that is narrower than this many body radii is only the side of a ladder.
const NARROWEST: f32 = 0.7;
/// The body is tried this many metres clear of a face, for room.
const CLEARANCE: f32 = 0.1;

/// One side of a ladder, with room for the body in front of it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct LadderFace {
    /// The middle of its lower end, and of its upper one.
    pub bottom: Vec3,
    pub top: Vec3,
    /// The horizontal unit direction out of it.
    pub out: Vec3,
}

/// Triangles that are near each other and face one way.
struct Cluster {
    /// Their normals, each as long as its area.
    normal: Vec3,
    bounds: Bounds,
    corners: Vec<Vec3>,
}

impl Cluster {
    fn of(triangle: &Triangle, origin: Vec3) -> Self {
        let [a, b, c] = triangle.corners;
        let corners = triangle.corners.map(|corner| corner + origin);
        Self {
            normal: triangle.normal * (b - a).cross(c - a).length(),
            bounds: Bounds::around(corners),
            corners: corners.into(),
        }
    }

    fn joins(&self, other: &Self) -> bool {
        let cosine = self
            .normal
            .normalize_or_zero()
            .dot(other.normal.normalize_or_zero());
        cosine > SAME_FACING
            && self
                .bounds
                .grown(Vec3::splat(JOINED_WITHIN))
                .touches(other.bounds)
    }

    fn absorb(&mut self, mut other: Self) {
        if other.corners.len() > self.corners.len() {
            std::mem::swap(&mut self.corners, &mut other.corners);
        }
        self.normal += other.normal;
        self.bounds = self.bounds.union(other.bounds);
        self.corners.append(&mut other.corners);
    }

    /// Along a direction, near one height. All of a leaning rail would span much more.
    fn width_at(&self, height: f32, right: Vec3) -> f32 {
        let near = self
            .corners
            .iter()
            .filter(|it| (it.y - height).abs() <= JOINED_WITHIN);
        Span::over(near.map(|it| it.dot(right))).length()
    }

    /// A face for each stretch of its width.
    fn faces(&self, least_width: f32) -> Vec<LadderFace> {
        let normal = self.normal.normalize_or(Vec3::Z);
        let out = flat(normal).normalize_or(Vec3::Z);
        let right = Vec3::Y.cross(out);
        let center = self.bounds.center();
        let span = |axis: Vec3| Span::over(self.corners.iter().map(|it| (*it - center).dot(axis)));
        let along = span(right);
        let width_at_ends = self
            .width_at(self.bounds.min.y, right)
            .max(self.width_at(self.bounds.max.y, right));
        if width_at_ends < least_width {
            return Vec::new();
        }
        let front = center + normal * span(normal).high;
        // Up the face, by a metre of height.
        let upward = Vec3::Y - out * normal.y / normal.dot(out);
        let count = (along.length() / SITE_SPACING).ceil();
        let faces = (0..count as u32).map(|index| {
            let middle =
                front + right * (along.low + along.length() * (index as f32 + 0.5) / count);
            let at_height = |height: f32| middle + upward * (height - middle.y);
            LadderFace {
                bottom: at_height(self.bounds.min.y),
                top: at_height(self.bounds.max.y),
                out,
            }
        });
        faces.collect()
    }
}

fn has_room(feet: &Vec3, rules: Rules) -> bool {
    rules.world.has_room(*feet, &rules.profile.body, false)
}

impl LadderFace {
    /// The point of its middle line that is nearest to a height.
    fn point_at(&self, height: f32) -> Vec3 {
        let share = (height - self.bottom.y) / (self.top.y - self.bottom.y);
        self.bottom.lerp(self.top, share.clamp(0.0, 1.0))
    }

    /// The feet of a body that is on it, with its feet at a height.
    pub fn feet_at(&self, height: f32, radius: f32) -> Vec3 {
        let on_face = self.point_at(height + radius);
        (on_face + self.out * (radius + CLEARANCE)).with_y(height)
    }

    /// Places for the feet all the way up it, with or without room.
    fn places(&self, rules: Rules) -> Vec<Vec3> {
        let body = &rules.profile.body;
        let heights = Span::new(self.bottom.y + CLEARANCE, self.top.y - body.step_height);
        if heights.is_empty() {
            return Vec::new();
        }
        let heights = heights.evenly(body.radius);
        heights.map(|it| self.feet_at(it, body.radius)).collect()
    }

    /// The lowest place on it that has room for the body. Its foot may be buried.
    fn lowest_place(&self, rules: Rules) -> Option<Vec3> {
        self.places(rules)
            .into_iter()
            .find(|it| has_room(it, rules))
    }

    /// Its parts that have room for the body. One that runs through a floor with no hatch has two.
    fn open_stretches(&self, rules: Rules) -> Vec<Self> {
        let body = &rules.profile.body;
        let places = self.places(rules);
        let runs = places.split(|it| !has_room(it, rules));
        let mut stretches = Vec::new();
        for run in runs {
            let (Some(lowest), Some(highest)) = (run.first(), run.last()) else {
                continue;
            };
            let mut stretch = *self;
            if !stretches.is_empty() {
                stretch.bottom = self.point_at(lowest.y);
            }
            let head = highest.y + body.height;
            if head + body.radius < self.top.y {
                stretch.top = self.point_at(head);
            }
            stretches.push(stretch);
        }
        stretches
    }

    /// Whether two are the same ladder, as the facets of round rails make it look from two sides.
    fn doubles(&self, other: &Self, radius: f32) -> bool {
        let heights = |face: &Self| Span::new(face.bottom.y, face.top.y);
        self.out.dot(other.out) > 1.0 - SAME_FACING
            && flat(self.bottom - other.bottom).length() < 2.0 * radius
            && heights(self).touches(heights(other))
    }
}

/// The ladders of a world that the character can climb, the largest first.
pub(crate) fn ladder_faces(rules: Rules) -> Vec<LadderFace> {
    let Rules { world, profile, .. } = rules;
    let mut clusters: Vec<Cluster> = Vec::new();
    for bounds in world.ladder_boxes().filter(|_| profile.ladder.enabled) {
        let origin = bounds.center();
        let region = bounds.moved(-origin);
        world.for_each_tagged_side(Tag::Ladder, origin, region, |side, _| {
            if !profile.wall.is_upright(side.normal.y) {
                return;
            }
            let mut cluster = Cluster::of(&side, origin);
            while let Some(index) = clusters.iter().rposition(|it| it.joins(&cluster)) {
                cluster.absorb(clusters.swap_remove(index));
            }
            clusters.push(cluster);
        });
    }
    clusters.sort_by(|a, b| b.normal.length().total_cmp(&a.normal.length()));

    let radius = profile.body.radius;
    let mut faces: Vec<LadderFace> = Vec::new();
    for face in clusters.iter().flat_map(|it| it.faces(NARROWEST * radius)) {
        let is_new = !faces.iter().any(|known| known.doubles(&face, radius));
        if is_new {
            faces.extend(face.open_stretches(rules));
        }
    }
    faces
}

fn sites(survey: &Survey, region: Bounds) -> Vec<Site> {
    let faces = ladder_faces(survey.rules()).into_iter();
    let sites = faces.map(|face| Site {
        at: face.bottom.midpoint(face.top),
        out: face.out,
        ends: [face.bottom, face.top],
        seconds: Some((face.top.y - face.bottom.y) / survey.profile.ladder.speed),
        is_promised: true,
    });
    sites.filter(|site| region.contains(site.at)).collect()
}

fn explain(rules: Rules, hit: &Hit) -> Option<Remark> {
    if !hit.tags.has(Tag::Ladder) {
        return None;
    }
    let speed = rules.profile.ladder.speed;
    Some(match rules.check_ladder(hit) {
        Ok(()) => Remark::offering(Class::Ladder, format!("Ladder: climbed at {speed} m/s")),
        Err(refusal) => Remark::refusing(format!("No ladder: {refusal}")),
    })
}

/// The trial works once the head is level with the top, where a ceiling may stop it.
fn attempt(mut trials: Trials, site: &Site) -> Outcome {
    let [bottom, top] = site.ends;
    let out = site.out;
    let profile = trials.profile;
    let face = LadderFace { bottom, top, out };
    if let Some(feet) = face.lowest_place(Rules::new(trials.world, profile)) {
        let seconds = 1.0 + 1.5 * (top.y - feet.y) / profile.ladder.speed;
        let mut script = new_script(feet, -out, Vec3::ZERO);
        hold(
            &mut script,
            (seconds * TICK_RATE as f32) as u64,
            Vec2::Y,
            None,
        );
        let high_enough = top.y - profile.body.height - CLEARANCE;
        trials.play(script, |state| match state.mode {
            Mode::Ladder(_) if state.position.y >= high_enough => Break(true),
            _ => Continue(()),
        });
    }
    trials.outcome()
}
