//! A wall seen from above at one height, followed round its curves.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::plane::PARALLEL;
use super::{Polygon, Rules, Span, WallPlane};
use crate::math::{TOLERANCE, bisect, sin_cos};
use crate::world::Bounds;

/// The way that a wall faces is its mean over this many metres to each side.
const SMOOTHING: f32 = 0.2;
/// The most turn is measured within this many metres.
const TURN_WINDOW: f32 = 1.0;
/// A facet that is turned farther from the wall than this cosine is the side of something, not its front.
const FRONTAL: f32 = 0.35;

/// A wall is first followed for this share of the least length.
const FIRST_LOOK: f32 = 0.3;

/// One place on a contour, relative to its start.
#[derive(Debug, Clone, Copy)]
pub(super) struct Step {
    /// How far along the wall: negative to the left, for someone who faces it.
    pub distance: f32,
    pub place: Vec2,
    /// The unit direction out of the wall.
    pub out: Vec2,
}

/// The line of a wall to both sides of a point, for as long as it is unbroken and turns gently.
pub(super) struct Contour {
    /// From left to right.
    steps: Vec<Step>,
    least_cosine: f32,
}

/// Where a triangle crosses the contour's height.
struct Segment {
    ends: [Vec2; 2],
    out: Vec2,
    barred: bool,
}

struct Tracer {
    segments: Vec<Segment>,
    set_back: f32,
    slit: f32,
}

impl Contour {
    /// Follows the wall from the origin of `plane` for up to the least length each way.
    ///
    /// With `heed_tags`, it ends where tags forbid running.
    pub fn trace(rules: Rules, plane: &WallPlane, heed_tags: bool) -> Self {
        // Most walls that are asked about end soon, which far less geometry can tell.
        let (needed, first) = (
            rules.profile.wall_run.min_length,
            FIRST_LOOK * rules.profile.wall_run.min_length,
        );
        let near = Self::trace_for(first, rules, plane, heed_tags);
        let ended = near
            .steps
            .iter()
            .all(|step| step.distance.abs() < first - 2.0 * rules.profile.wall.slit);
        if ended {
            near
        } else {
            Self::trace_for(needed, rules, plane, heed_tags)
        }
    }

    fn trace_for(length: f32, rules: Rules, plane: &WallPlane, heed_tags: bool) -> Self {
        let (wall, run) = (&rules.profile.wall, &rules.profile.wall_run);
        let reach = length + wall.set_back + wall.slit;
        let region = Bounds::around([Vec3::ZERO]).grown(Vec3::new(reach, wall.slit / 2.0, reach));
        let mut segments = Vec::new();
        rules
            .world
            .for_each_triangle(plane.origin, region, |triangle| {
                if triangle.normal.y.abs() >= 0.95 {
                    return;
                }
                let out = triangle.normal.xz() / triangle.normal.xz().length_squared().sqrt();
                // A slab of a slit's height, so that a crack between two courses doesn't break the line.
                let mut part = Polygon::new(&triangle.corners);
                part.clip_to(Span::around(0.0, wall.slit / 2.0), |corner| corner.y);
                if part.is_empty() {
                    return;
                }
                let (along, depth) = (
                    part.span(|corner| out.perp_dot(corner.xz())),
                    out.dot(part.center().xz()),
                );
                let ends = [
                    out * depth + out.perp() * along.low,
                    out * depth + out.perp() * along.high,
                ];
                let barred = heed_tags && rules.bar_to_running(triangle.tags).is_some();
                segments.push(Segment { ends, out, barred });
                if triangle.two_sided {
                    segments.push(Segment {
                        ends,
                        out: -out,
                        barred,
                    });
                }
            });
        let tracer = Tracer {
            segments,
            set_back: wall.set_back + TOLERANCE,
            slit: wall.slit,
        };
        let start = Step {
            distance: 0.0,
            place: Vec2::ZERO,
            out: plane.out.xz(),
        };
        let line = |turning: bool| {
            let mut steps = tracer.follow(start, -1.0, length, turning);
            steps.reverse();
            steps.push(start);
            steps.extend(tracer.follow(start, 1.0, length, turning));
            Self {
                steps: smoothed(&steps),
                least_cosine: sin_cos(run.max_turn).1 - TOLERANCE,
            }
        };
        let curved = line(true);
        let (extent, is_straight) = (
            curved.extent(),
            curved
                .steps
                .iter()
                .all(|step| step.out.dot(start.out) > PARALLEL),
        );
        if is_straight || extent.length() >= 2.0 * (length - wall.slit) {
            return curved;
        }
        // A groove between two rounded blocks would lead the line astray, though the wall goes straight on.
        Some(line(false))
            .filter(|straight| straight.extent().length() > extent.length())
            .unwrap_or(curved)
    }

    /// How far the wall goes to each side before it ends or turns too much.
    pub fn extent(&self) -> Span {
        let end = |side: f32| {
            let mut outward: Vec<&Step> = self
                .steps
                .iter()
                .filter(|step| step.distance * side >= 0.0)
                .collect();
            outward.sort_by(|a, b| a.distance.abs().total_cmp(&b.distance.abs()));
            let gentle = |index: &usize| {
                outward[..*index]
                    .iter()
                    .all(|earlier| self.agree(earlier, outward[*index]))
            };
            (0..outward.len())
                .take_while(gentle)
                .last()
                .map_or(0.0, |last| outward[last].distance)
        };
        Span::new(end(-1.0), end(1.0))
    }

    /// The box around the line, relative to its start.
    pub fn bounds(&self) -> Bounds {
        Bounds::around(
            self.steps
                .iter()
                .map(|step| Vec3::new(step.place.x, 0.0, step.place.y)),
        )
    }

    /// How long the wall is, however it turns.
    pub fn unbroken_length(&self) -> f32 {
        Span::over(self.steps.iter().map(|step| step.distance)).length()
    }

    /// Whether a stretch, which is within [`Self::extent`], also turns gently across the start.
    pub fn is_gentle(&self, stretch: Span) -> bool {
        let within = |span: Span| {
            self.steps
                .iter()
                .filter(move |step| span.contains(step.distance))
        };
        let (left, right) = (
            Span::new(stretch.low.max(-TURN_WINDOW), 0.0),
            Span::new(0.0, stretch.high.min(TURN_WINDOW)),
        );
        within(left).all(|left| within(right).all(|right| self.agree(left, right)))
    }

    fn agree(&self, a: &Step, b: &Step) -> bool {
        (a.distance - b.distance).abs() > TURN_WINDOW + TOLERANCE
            || a.out.dot(b.out) >= self.least_cosine
    }

    /// The place on the wall at a distance from the start.
    pub fn at(&self, distance: f32) -> Step {
        let apart = |step: &&Step| (step.distance - distance).abs();
        let nearest = self
            .steps
            .iter()
            .min_by(|a, b| apart(a).total_cmp(&apart(b)))
            .copied();
        nearest.map_or(
            Step {
                distance,
                place: Vec2::ZERO,
                out: Vec2::X,
            },
            |step| step.advanced(distance - step.distance),
        )
    }
}

/// Each step with the mean direction of those around it.
fn smoothed(steps: &[Step]) -> Vec<Step> {
    let smooth = |(index, at): (usize, &Step)| {
        let near = steps[index.saturating_sub(6)..steps.len().min(index + 7)].iter();
        let near =
            near.filter(|other| (other.distance - at.distance).abs() <= SMOOTHING + TOLERANCE);
        Step {
            out: near
                .map(|other| other.out)
                .sum::<Vec2>()
                .normalize_or(at.out),
            ..*at
        }
    };
    steps.iter().enumerate().map(smooth).collect()
}

impl Step {
    fn advanced(self, by: f32) -> Self {
        Self {
            distance: self.distance + by,
            place: self.place - self.out.perp() * by,
            ..self
        }
    }
}

impl Tracer {
    /// Finds the foremost surface abreast of a step, and gives the step as that surface has it.
    fn settle(&self, step: Step) -> Option<Step> {
        let mut foremost: Option<(f32, &Segment)> = None;
        for segment in &self.segments {
            let (a, b) = (segment.ends[0] - step.place, segment.ends[1] - step.place);
            let (start, end) = (step.out.perp_dot(a), step.out.perp_dot(b));
            if (start * end <= 0.0) & (segment.out.dot(step.out) > FRONTAL) {
                let depth = step.out.dot(a.lerp(b, start / (start - end)));
                if depth.abs() <= self.set_back && foremost.is_none_or(|(best, _)| depth >= best) {
                    foremost = Some((depth, segment));
                }
            }
        }
        let (depth, segment) = foremost.filter(|(_, segment)| !segment.barred)?;
        Some(Step {
            place: step.place + step.out * depth,
            out: segment.out,
            ..step
        })
    }

    /// The steps to one side of `start`, up to `limit` metres. Unless `turning`, they keep to its line.
    fn follow(&self, start: Step, side: f32, limit: f32, turning: bool) -> Vec<Step> {
        let stride = self.slit.clamp(0.05, 0.1);
        let (mut steps, mut here) = (Vec::new(), start);
        while here.distance.abs() < limit {
            let ahead = |by: f32| {
                let step = here.advanced(by * side);
                self.settle(step)
                    .map(|settled| if turning { settled } else { step })
            };
            let next = ahead(stride).or_else(|| {
                let edge = bisect(0.0, stride, TOLERANCE / 4.0, |by| ahead(by).is_some());
                let beyond_slit = ahead(edge + self.slit - TOLERANCE);
                if beyond_slit.is_none() {
                    steps.extend(ahead(edge));
                }
                beyond_slit
            });
            let Some(next) = next else {
                break;
            };
            steps.push(next);
            here = Step {
                out: (here.out + next.out).normalize(),
                ..next
            };
        }
        steps
    }
}
