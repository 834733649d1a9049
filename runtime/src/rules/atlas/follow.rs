//! Follows a run from wall to wall at one height, as the body will: by a ray from beside it.
//!
//! ```text
//!   from above:     the body's line   . . . . . . . v . . . .
//!                                   ________________|
//!                    this wall's stretch            '-.__  the ray finds the next wall,
//!                                                        '-.__  and its stretch is added
//! ```

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Atlas, WallHandle};
use crate::level::Tags;
use crate::math::{TOLERANCE, sin_cos};
use crate::rules::regions::{Classes, MAX_FLAW};
use crate::rules::tags::wall_run_refusal;
use crate::rules::walls::WallShape;
use crate::rules::{Refusal, Span, TileKey};
use crate::world::{Bounds, FaceId, Hit, World};

/// The profile's limit on turning applies to any piece of a run that is this many metres long.
const TURN_WINDOW: f32 = 1.0;
/// The way that a curved wall faces is noted this often, in metres.
const NOTE_EVERY: f32 = 0.2;
/// The first ray is cast this many metres past the end of a stretch, which is about as well as an
/// end is known.
const JUST_PAST: f32 = 0.02;
/// One wall goes straight on from another if the cosine between them is above this, which is 18°.
const STRAIGHT_ON: f32 = 0.95;

/// What some runs depend on besides their own wall.
#[derive(Debug)]
pub(super) struct Dependencies {
    pub ray_bounds: Bounds,
    pub faces: Vec<MetFace>,
}

/// A face that a ray has met.
#[derive(Debug)]
pub(super) struct MetFace {
    pub tile: TileKey,
    pub face: FaceId,
    /// Those of its wall, if it is part of one.
    pub classes: Option<Arc<Classes>>,
}

/// Follows the runs of one wall.
pub(super) struct Follower<'a> {
    pub world: &'a World,
    pub atlas: &'a Atlas,
    /// A wall that tags rule out is followed whatever the tags say, to show what its geometry would
    /// allow.
    heeds_tags: bool,
    /// The cosine of the most that a wall may turn.
    min_cosine: f32,
    dependencies: Dependencies,
    /// Of the line that is being followed.
    headings: Vec<Heading>,
}

/// Which way the wall faces, at a distance from the start: negative to the left, for someone who
/// faces it.
#[derive(Clone, Copy)]
struct Heading {
    distance: f32,
    out: Vec2,
}

/// How far the line has come, to one side.
#[derive(Clone, Copy)]
struct End {
    /// −1 for the left and 1 for the right.
    side: f32,
    /// From the start, as for a [`Heading`].
    distance: f32,
    /// On the last wall's plane, in the world.
    point: Vec3,
    out: Vec3,
}

/// A wall that a line can go on along.
struct Onward {
    wall: WallHandle,
    /// Where the ray met it, in its frame.
    met: Vec3,
    /// The places along it at which the line comes onto it, and at which its stretch ends.
    from: f32,
    to: f32,
}

impl<'a> Follower<'a> {
    pub fn new(world: &'a World, atlas: &'a Atlas, tags: Tags) -> Self {
        let (_, max_turn_cosine) = sin_cos(atlas.criteria.wall_run.max_turn);
        Self {
            world,
            atlas,
            heeds_tags: wall_run_refusal(world, tags).is_none(),
            min_cosine: max_turn_cosine - TOLERANCE,
            dependencies: Dependencies {
                ray_bounds: Bounds::EMPTY,
                faces: Vec::new(),
            },
            headings: Vec::new(),
        }
    }

    pub fn into_dependencies(mut self) -> Dependencies {
        let faces = &mut self.dependencies.faces;
        faces.sort_unstable_by_key(|met| (met.tile, met.face));
        faces.dedup_by_key(|met| (met.tile, met.face));
        faces.shrink_to_fit();
        self.dependencies
    }

    /// Whether a stretch is long enough and straight, so that there is nothing to follow.
    pub fn is_long_by_itself(&self, shape: &WallShape, stretch: Span) -> bool {
        stretch.length() >= self.atlas.criteria.wall_run.min_length - TOLERANCE && !shape.is_bent()
    }

    /// Checks that the body can travel the least length through a stretch of one wall, at a height
    /// of its frame.
    pub fn check(&mut self, shape: &WallShape, stretch: Span, height: f32) -> Result<(), Refusal> {
        let run = &self.atlas.criteria.wall_run;
        let min_length = run.min_length - TOLERANCE;
        if self.is_long_by_itself(shape, stretch) {
            return Ok(());
        }
        self.headings.clear();
        self.note_headings(shape, stretch, -stretch.middle());
        // The distances that the line covers. It starts at the middle of the stretch, and goes on
        // to the left and then to the right.
        let mut line = Span::around(0.0, stretch.length() / 2.0);
        let mut has_turned = false;
        for (side, along) in [(-1.0, stretch.low), (1.0, stretch.high)] {
            let mut end = End::on(shape, along, height, side, along - stretch.middle());
            loop {
                if line.length() >= min_length && self.longest_gentle(line) >= min_length {
                    return Ok(());
                }
                let is_round_a_bend = self.has_turned_sharply(end);
                has_turned |= is_round_a_bend;
                if is_round_a_bend || end.distance.abs() >= run.min_length {
                    break;
                }
                let Some(next) = self.step(end) else {
                    break;
                };
                end = next;
                line = line.including(end.distance);
            }
        }
        if line.length() < min_length && !has_turned {
            Err(Refusal::ShortWall {
                length: line.length(),
                needs: run.min_length,
            })
        } else {
            Err(Refusal::SharpTurn { most: run.max_turn })
        }
    }

    /// Goes on along the next wall, to the end of its stretch.
    fn step(&mut self, end: End) -> Option<End> {
        let onward = self.find_onward(end)?;
        let shape = onward.wall.shape();
        let places = Span::over([onward.from, onward.to]);
        self.note_headings(shape, places, end.distance - onward.from);
        let distance = end.distance + onward.to - onward.from;
        Some(End::on(shape, onward.to, onward.met.y, end.side, distance))
    }

    /// Looks just past an end, past a slit, and past a flaw.
    ///
    /// A wall that goes straight on comes first, since a groove between two rounded blocks would
    /// lead the line astray.
    fn find_onward(&mut self, end: End) -> Option<Onward> {
        let criteria = &self.atlas.criteria;
        let radius = criteria.body.radius;
        let slit = criteria.wall.slit - TOLERANCE / 2.0;
        let mut turning: Option<Onward> = None;
        for ahead in [JUST_PAST.min(slit), slit, MAX_FLAW * radius] {
            let Some(hit) = self.cast_ahead(end, ahead) else {
                // An opening that is wider than a slit ends the run.
                if ahead >= slit {
                    break;
                }
                continue;
            };
            let wall = self.wall_met_by(&hit);
            // What juts out farther than the body can swing round is in its way.
            let juts_out = hit.distance < radius - criteria.wall.set_back - TOLERANCE;
            let is_barred = self.heeds_tags && wall_run_refusal(self.world, hit.tags).is_some();
            if juts_out || is_barred {
                break;
            }
            let Some(onward) = wall.and_then(|wall| self.onward_along(wall, hit.point, end)) else {
                continue;
            };
            if onward.wall.shape().out_at(onward.met.x).dot(end.out) > STRAIGHT_ON {
                return Some(onward);
            }
            turning = turning.or(Some(onward));
        }
        turning
    }

    /// Casts a ray toward the wall from the body's line, `ahead` metres past an end.
    fn cast_ahead(&mut self, end: End, ahead: f32) -> Option<Hit> {
        let radius = self.atlas.criteria.body.radius;
        let set_back = self.atlas.criteria.wall.set_back;
        let forward = Vec3::Y.cross(end.out) * end.side;
        let from = end.point + forward * ahead + end.out * radius;
        let length = radius + 2.0 * set_back;
        let ray = Bounds::around([from, from - end.out * length]);
        self.dependencies.ray_bounds = self.dependencies.ray_bounds.union(ray);
        let hit = self.world.ray(from, -end.out, length)?;
        // A wall that turns away is the farther back, the farther ahead it is met.
        let farthest = radius + set_back + TOLERANCE + ahead;
        (hit.distance <= farthest).then_some(hit)
    }

    /// The wall that a ray has met, if any. Records that the runs depend on it.
    fn wall_met_by(&mut self, hit: &Hit) -> Option<WallHandle> {
        let tile = TileKey::at(hit.point);
        let wall = self.atlas.wall_of(self.world, tile, hit.face);
        let classes = wall
            .as_ref()
            .map(|wall| wall.classes(self.world, self.atlas));
        self.dependencies.faces.push(MetFace {
            tile,
            face: hit.face,
            classes: classes.cloned(),
        });
        wall
    }

    /// `None` unless the wall has a stretch at the point that goes on beyond the end.
    ///
    /// Edges are only known to a centimetre or two, so the first ray may meet the very stretch that
    /// has ended.
    fn onward_along(&self, wall: WallHandle, point: Vec3, end: End) -> Option<Onward> {
        let shape = wall.shape();
        let met = shape.plane.locate(point);
        let room = &wall.classes(self.world, self.atlas).wall_run;
        let stretch = room.stretch_through(met, shape, &self.atlas.criteria)?;
        let from = shape.plane.locate(end.point).x;
        let to = if end.side > 0.0 {
            stretch.high
        } else {
            stretch.low
        };
        let goes_on = (to - from) * end.side >= TOLERANCE;
        goes_on.then_some(Onward {
            wall,
            met,
            from,
            to,
        })
    }

    /// Notes which way a stretch faces, at its ends and along any curve.
    ///
    /// `shift` turns a place along the wall into a distance along the line.
    fn note_headings(&mut self, shape: &WallShape, stretch: Span, shift: f32) {
        let spacing = if shape.is_bent() {
            NOTE_EVERY
        } else {
            f32::INFINITY
        };
        for along in stretch.evenly(spacing) {
            self.headings.push(Heading {
                distance: along + shift,
                out: shape.out_at(along).xz(),
            });
        }
    }

    /// Whether the line has turned too much on the way from the start to an end. No gentle part
    /// goes on beyond that.
    fn has_turned_sharply(&self, end: End) -> bool {
        let last = Heading {
            distance: end.distance,
            out: end.out.xz(),
        };
        let mut on_the_way = self
            .headings
            .iter()
            .filter(|heading| heading.distance * end.side >= 0.0);
        on_the_way.any(|heading| self.turn_between(heading, &last).is_some())
    }

    /// The part of the line between two headings, if it turns too much.
    fn turn_between(&self, one: &Heading, other: &Heading) -> Option<Span> {
        let between = Span::over([one.distance, other.distance]);
        let is_sharp =
            one.out.dot(other.out) < self.min_cosine && between.length() <= TURN_WINDOW + TOLERANCE;
        is_sharp.then_some(between)
    }

    /// The length of the longest part of a line that holds the start and turns gently throughout.
    fn longest_gentle(&self, line: Span) -> f32 {
        let mut sharp_turns: Vec<Span> = Vec::new();
        for (index, one) in self.headings.iter().enumerate() {
            for other in &self.headings[..index] {
                sharp_turns.extend(self.turn_between(one, other));
            }
        }
        // A gentle part holds no sharp turn whole. So it starts at the line's own start or just
        // within a turn, and goes on until the first of the later turns ends.
        let turn_starts = sharp_turns.iter().map(|turn| turn.low);
        let starts = turn_starts.filter(|start| *start <= 0.0);
        let mut longest: f32 = 0.0;
        for start in starts.chain([line.low]) {
            let ahead = sharp_turns.iter().filter(|turn| turn.low > start);
            let end = ahead.map(|turn| turn.high).fold(line.high, f32::min);
            if end >= 0.0 {
                longest = longest.max(end - start);
            }
        }
        longest
    }
}

impl End {
    fn on(shape: &WallShape, along: f32, height: f32, side: f32, distance: f32) -> Self {
        let plane = &shape.plane;
        Self {
            side,
            distance,
            point: plane.to_world(plane.in_front(along, height, 0.0)),
            out: shape.out_at(along),
        }
    }
}
