//! The floors before a wall, and where on them a stance is worth looking for.
//!
//! In clutter nearly every place that is tried for a stance is blocked. One pass along each floor
//! rules out most of those for the whole wall.

use std::cell::OnceCell;

use glam::{Vec2, Vec3Swizzles};
use smallvec::SmallVec;

use super::room::PERCHED;
use super::{Site, Span, Spans};
use crate::math::TOLERANCE;
use crate::world::{Bounds, Triangle};

/// A floor is level if its height varies by no more than this many metres.
pub(super) const LEVEL: f32 = 0.005;
/// Floor triangles are of one layer if their heights come within this many metres.
const LAYER_GAP: f32 = 0.02;
/// A core that is thinner than this many body radii rules out too little to be worth its time.
const LEAST_CORE: f32 = 0.5;

/// Floor triangles at about one height, or that rise without a break.
pub(super) struct Layer {
    heights: Span,
    pieces: Vec<Piece>,
    /// For each of the site's lines: the places along the wall at which the body might stand.
    hopeful: OnceCell<SmallVec<[Spans; 3]>>,
}

/// A triangle that a stance might be on.
#[derive(Debug, Clone, Copy)]
struct Piece {
    /// Its box, with half a slit to spare, since the body stands over a crack.
    along: Span,
    depths: Span,
    heights: Span,
    /// Its plane: the height at the frame's origin, and the rise along the wall and out of it.
    base: f32,
    slope: Vec2,
}

impl Piece {
    /// The heights that it may have within a rectangle.
    fn heights_within(&self, along: Span, depths: Span) -> Span {
        let along = along.within(self.along);
        let depths = depths.within(self.depths);
        let middle = self.base + self.slope.dot(Vec2::new(along.middle(), depths.middle()));
        let spread = self
            .slope
            .abs()
            .dot(Vec2::new(along.length(), depths.length()))
            / 2.0;
        Span::around(middle, spread + TOLERANCE).within(self.heights)
    }
}

impl Layer {
    /// Adds the heights that it may have within a rectangle.
    fn add_heights(&self, along: Span, depths: Span, heights: &mut Spans) {
        let mut near = self
            .pieces
            .iter()
            .filter(|piece| piece.along.touches(along) & piece.depths.touches(depths));
        if self.heights.length() <= LEVEL {
            if near.next().is_some() {
                heights.add(self.heights, 0.0);
            }
            return;
        }
        for piece in near {
            if !heights.covers(piece.heights) {
                heights.add(piece.heights_within(along, depths), 0.0);
            }
        }
    }
}

impl Site<'_> {
    fn layers(&self) -> &[Layer] {
        self.layers.get_or_init(|| {
            let mut pieces = self.floor_pieces();
            pieces.sort_by(|a, b| a.heights.low.total_cmp(&b.heights.low));
            let mut layers: Vec<Layer> = Vec::new();
            for piece in pieces {
                match layers.last_mut() {
                    Some(layer) if piece.heights.low <= layer.heights.high + LAYER_GAP => {
                        layer.heights = layer.heights.union(piece.heights);
                        layer.pieces.push(piece);
                    }
                    _ => layers.push(Layer {
                        heights: piece.heights,
                        pieces: vec![piece],
                        hopeful: OnceCell::new(),
                    }),
                }
            }
            layers
        })
    }

    /// The triangles that a stance for this site might be on.
    fn floor_pieces(&self) -> Vec<Piece> {
        let wanted = Span::new(
            self.heights.low - self.criteria.body.height,
            self.heights.high,
        );
        let axes = self.axis_range(self.criteria.body.crouch_height);
        let margin = self.criteria.wall.slit / 2.0;
        let mut pieces = Vec::new();
        for (bounds, triangle) in &self.triangles {
            let upward = if triangle.solid {
                triangle.normal.y
            } else {
                triangle.normal.y.abs()
            };
            if !self.criteria.is_floor(upward) {
                continue;
            }
            let heights = Span::new(bounds.min.y, bounds.max.y).within(wanted);
            let depths = Span::new(bounds.min.z, bounds.max.z)
                .grown(margin)
                .within(axes);
            if !heights.is_empty() && !depths.is_empty() {
                let slope = -triangle.normal.xz() / triangle.normal.y;
                let corner = triangle.corners[0];
                let along = Span::new(bounds.min.x, bounds.max.x).grown(margin);
                pieces.push(Piece {
                    along,
                    depths,
                    heights,
                    base: corner.y - slope.dot(corner.xz()),
                    slope,
                });
            }
        }
        pieces
    }

    pub fn has_floors(&self) -> bool {
        !self.layers().is_empty()
    }

    /// The heights of whatever might be a floor for a stance at a column, whether or not the body fits there.
    pub(super) fn possible_floors(&self, along: f32, wanted: Span) -> Spans {
        let places = Span::around(along, self.criteria.body.radius);
        let mut heights = Spans::default();
        for layer in self
            .layers()
            .iter()
            .filter(|layer| layer.heights.touches(wanted))
        {
            layer.add_heights(places, Span::ALL, &mut heights);
        }
        heights.within(&Spans::from(wanted))
    }

    /// The `wanted` heights at which the body might stand on a line, with its axis at some places along the wall.
    ///
    /// With no line, any will do.
    pub(super) fn hopeful_floors(
        &self,
        places: Span,
        line: Option<(usize, f32)>,
        wanted: &Spans,
    ) -> Spans {
        let depths = line.map_or(Span::ALL, |(_, depth)| {
            Span::around(depth, self.criteria.wall.slit / 2.0)
        });
        let mut heights = Spans::default();
        for layer in self
            .layers()
            .iter()
            .filter(|layer| wanted.touches(layer.heights))
        {
            let hopeful = layer.hopeful.get_or_init(|| self.hopeful_places(layer));
            let lines = line.map_or(&hopeful[..], |(index, _)| &hopeful[index..=index]);
            if lines.iter().any(|line| line.touches(places)) {
                layer.add_heights(
                    places.grown(self.criteria.wall.slit / 2.0),
                    depths,
                    &mut heights,
                );
            }
        }
        heights.within(wanted)
    }

    /// For each line: where it is over the layer, and the core of a body that stands there is clear.
    fn hopeful_places(&self, layer: &Layer) -> SmallVec<[Spans; 3]> {
        let body = &self.criteria.body;
        // The feet may be anywhere from the floor to a little above it. The core is a ball that the body holds even so.
        let lowest_top = layer.heights.low + body.crouch_height;
        let highest_feet = layer.heights.high + PERCHED * body.step_height;
        let core_height = lowest_top.midpoint(highest_feet);
        let core_radius = ((lowest_top - highest_feet) / 2.0).min(body.radius) - 2.0 * TOLERANCE;
        let core = Span::around(core_height, core_radius);
        let mut level_with_core: Vec<&(Bounds, Triangle)> = Vec::new();
        if core_radius >= LEAST_CORE * body.radius {
            let is_level = |bounds: &Bounds| (bounds.min.y < core.high) & (bounds.max.y > core.low);
            level_with_core.extend(
                self.triangles
                    .iter()
                    .filter(|(bounds, _)| is_level(bounds) & (bounds.max.z > 0.0)),
            );
        }
        let lines = self.axis_depths(body.crouch_height).map(|(depth, _)| {
            let under = layer
                .pieces
                .iter()
                .filter(|piece| piece.depths.contains(depth));
            let mut places: Spans = under.map(|piece| piece.along.within(self.along)).collect();
            for (bounds, triangle) in &level_with_core {
                let is_abreast =
                    (bounds.min.z < depth + core_radius) & (bounds.max.z > depth - core_radius);
                if is_abreast
                    && places.touches(Span::new(bounds.min.x, bounds.max.x).grown(core_radius))
                {
                    let blocked = blocked_places(
                        bounds,
                        triangle,
                        Vec2::new(core_height, depth),
                        core_radius,
                    );
                    if places.touches(blocked) {
                        places = places.without(blocked);
                    }
                }
            }
            places
        });
        lines.collect()
    }
}

/// Most of the places along the wall at which a triangle blocks a ball, whose centre has a height and a depth.
fn blocked_places(bounds: &Bounds, triangle: &Triangle, center: Vec2, radius: f32) -> Span {
    // For a small one, a corner tells nearly as much, and far sooner.
    if bounds.size().max_element() < radius {
        let corner = triangle.corners[0];
        let left = radius * radius - corner.yz().distance_squared(center);
        return if left > 0.0 {
            Span::around(corner.x, left.sqrt())
        } else {
            Span::EMPTY
        };
    }
    let blocked = triangle.with_x_and_y_swapped().blocks_ball(center, radius);
    blocked.map_or(Span::EMPTY, |blocked| Span::new(blocked.low, blocked.high))
}
