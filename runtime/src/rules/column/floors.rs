//! The floors in front of a wall, and where on them a stance is worth looking for.
//!
//! In clutter nearly every place that is tried for a stance is blocked. One pass along each floor
//! rules out most of those for the whole wall. It slides the body's *core* along: a ball that is
//! inside the crouched body, wherever on that floor its feet are.

use glam::{Vec2, Vec3Swizzles};
use smallvec::SmallVec;

use super::layers::{FloorLayer, FloorPiece};
use super::pockets::StanceLine;
use super::room::PERCHED;
use super::site::BoxedTriangle;
use super::{Site, Span, Spans};
use crate::math::TOLERANCE;

/// A core that is thinner than this many body radii rules out too little to be worth its time.
const MIN_CORE: f32 = 0.5;

/// The ball that is inside any crouched body on one floor.
#[derive(Clone, Copy)]
struct Core {
    /// Of its centre.
    height: f32,
    radius: f32,
}

impl Site<'_> {
    fn floor_layers(&self) -> &[FloorLayer] {
        self.floor_layers
            .get_or_init(|| FloorLayer::group(self.floor_pieces()))
    }

    /// The triangles that a stance for this site might be on.
    fn floor_pieces(&self) -> Vec<FloorPiece> {
        let body = &self.criteria.body;
        let wanted = Span::new(self.heights.low - body.height, self.heights.high);
        let axes = self.axis_range(body.crouch_height);
        let margin = self.criteria.wall.slit / 2.0;
        let mut pieces = Vec::new();
        for boxed in &self.triangles {
            let triangle = &boxed.triangle;
            // The underside of a solid is never a floor. A sheet collides from both sides.
            let normal_y = if triangle.solid {
                triangle.normal.y
            } else {
                triangle.normal.y.abs()
            };
            if !self.criteria.is_floor(normal_y) {
                continue;
            }
            let heights = boxed.heights().within(wanted);
            let depths = boxed.depths().grown(margin).within(axes);
            if heights.is_empty() || depths.is_empty() {
                continue;
            }
            let slope = -triangle.normal.xz() / triangle.normal.y;
            let corner = triangle.corners[0];
            pieces.push(FloorPiece {
                along: boxed.along().grown(margin),
                depths,
                heights,
                base: corner.y - slope.dot(corner.xz()),
                slope,
            });
        }
        pieces
    }

    pub fn has_floors(&self) -> bool {
        !self.floor_layers().is_empty()
    }

    /// The `wanted` heights at which there may be a floor for a column, whether or not the body
    /// fits there.
    pub(super) fn possible_floors(&self, along: f32, wanted: Span) -> Spans {
        let places = Span::around(along, self.criteria.body.radius);
        let mut heights = Spans::default();
        for layer in self.floor_layers() {
            if layer.heights.touches(wanted) {
                layer.add_heights(places, Span::ALL, &mut heights);
            }
        }
        heights.within(&Spans::from(wanted))
    }

    /// The `wanted` heights at which the body might stand, on any line that serves a column.
    pub(super) fn candidate_floors(&self, along: f32, wanted: &Spans) -> Spans {
        let places = Span::around(along, self.criteria.body.radius);
        self.floors_where(places, Span::ALL, wanted, |by_depth| {
            by_depth.iter().any(|clear| clear.touches(places))
        })
    }

    /// The `wanted` heights at which the body might stand with its axis on one line.
    pub(super) fn candidate_floors_on(&self, line: &StanceLine, wanted: &Spans) -> Spans {
        let place = Span::at(line.place.x);
        let depths = Span::around(line.place.y, self.criteria.wall.slit / 2.0);
        self.floors_where(place, depths, wanted, |by_depth| {
            by_depth[line.depth_index].touches(place)
        })
    }

    /// The `wanted` heights within a rectangle of each layer whose candidate places pass a test.
    fn floors_where(
        &self,
        places: Span,
        depths: Span,
        wanted: &Spans,
        is_candidate: impl Fn(&[Spans]) -> bool,
    ) -> Spans {
        let places = places.grown(self.criteria.wall.slit / 2.0);
        let mut heights = Spans::default();
        for layer in self.floor_layers() {
            if !wanted.touches(layer.heights) {
                continue;
            }
            let by_depth = layer
                .candidate_places
                .get_or_init(|| self.candidate_places(layer));
            if is_candidate(by_depth) {
                layer.add_heights(places, depths, &mut heights);
            }
        }
        heights.within(wanted)
    }

    /// For each depth of the body's axis: where it is over the layer, and the core is clear.
    fn candidate_places(&self, layer: &FloorLayer) -> SmallVec<[Spans; 3]> {
        let core = self.core_on(layer);
        let obstacles = self.obstacles_to(core);
        let mut by_depth = SmallVec::new();
        for axis in self.axis_depths(self.criteria.body.crouch_height) {
            let mut places = Spans::default();
            for piece in &layer.pieces {
                if piece.depths.contains(axis.depth) {
                    places.add(piece.along.within(Span::x_of(self.region)), 0.0);
                }
            }
            let core_depths = Span::around(axis.depth, core.radius);
            for obstacle in &obstacles {
                let is_in_the_way = obstacle.depths().overlaps(core_depths)
                    && places.touches(obstacle.along().grown(core.radius));
                if !is_in_the_way {
                    continue;
                }
                let blocked = blocked_places(obstacle, core, axis.depth);
                if places.touches(blocked) {
                    places = places.without(blocked);
                }
            }
            by_depth.push(places);
        }
        by_depth
    }

    fn core_on(&self, layer: &FloorLayer) -> Core {
        let body = &self.criteria.body;
        // The feet may be anywhere from the floor to a little above it.
        let lowest_top = layer.heights.low + body.crouch_height;
        let highest_feet = layer.heights.high + PERCHED * body.step_height;
        let half_height = (lowest_top - highest_feet) / 2.0;
        Core {
            height: lowest_top.midpoint(highest_feet),
            radius: half_height.min(body.radius) - 2.0 * TOLERANCE,
        }
    }

    /// The triangles in front of the wall that are level with a core. None, if it is too thin.
    fn obstacles_to(&self, core: Core) -> Vec<&BoxedTriangle> {
        if core.radius < MIN_CORE * self.criteria.body.radius {
            return Vec::new();
        }
        let heights = Span::around(core.height, core.radius);
        self.triangles
            .iter()
            .filter(|boxed| boxed.heights().overlaps(heights) & (boxed.bounds.max.z > 0.0))
            .collect()
    }
}

/// Most of the places along the wall at which a triangle blocks a core at some depth.
fn blocked_places(obstacle: &BoxedTriangle, core: Core, depth: f32) -> Span {
    let center = Vec2::new(core.height, depth);
    // For a small triangle, one corner tells nearly as much, and far sooner.
    if obstacle.bounds.size().max_element() < core.radius {
        let corner = obstacle.triangle.corners[0];
        let half_chord_squared = core.radius * core.radius - corner.yz().distance_squared(center);
        if half_chord_squared > 0.0 {
            return Span::around(corner.x, half_chord_squared.sqrt());
        }
        return Span::EMPTY;
    }
    let on_its_side = obstacle.triangle.with_x_and_y_swapped();
    match on_its_side.blocks_ball(center, core.radius) {
        Some(blocked) => Span::new(blocked.low, blocked.high),
        None => Span::EMPTY,
    }
}
