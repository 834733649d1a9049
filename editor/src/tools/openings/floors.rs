//! The floor that an opening is measured from, and the ceiling over it.

use bevy::math::{Vec3, Vec3Swizzles};
use parapet_runtime::level::NodeId;
use parapet_runtime::math::TOLERANCE;

use super::fit::WallPoint;
use super::section::standing_bounds;
use crate::document::{Document, Target};

/// Rays keep this many metres from a wall or a floor, so that they miss it.
pub(super) const CLEARANCE: f32 = 0.02;
/// No more surfaces than this are looked at under the pointer, on each side of the wall.
const MOST_SURFACES: usize = 4;
/// In front of the wall, a block is a floor if it is at least this many bodies across. So a landing
/// is one, and a shelf is not.
const NARROWEST_FLOOR_IN_FRONT: f32 = 1.4;
/// The same behind the wall, where a crate that can't be seen must not lift the opening.
const NARROWEST_FLOOR_BEHIND: f32 = 4.0;

/// Heights in the world, in metres.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Headroom {
    pub floor: f32,
    /// It is infinite under the open sky.
    pub ceiling: f32,
}

/// An upright line just off one side of the wall.
struct Plumb<'a> {
    document: &'a Document,
    through: Vec3,
    /// In metres.
    narrowest_floor: f32,
}

impl Plumb<'_> {
    fn is_room(&self, node: NodeId) -> bool {
        Target::from(node).room(self.document.level()).is_some()
    }

    fn is_structure(&self, node: NodeId) -> bool {
        let bounds = self.document.world().bounds_of(node);
        let breadth = bounds.map_or(0.0, |bounds| bounds.size().xz().min_element());
        self.is_room(node) || breadth >= self.narrowest_floor
    }

    /// The height of the first floor or ceiling from a height, and whether it is a room's.
    fn surface(&self, from: f32, direction: Vec3) -> Option<(f32, bool)> {
        let origin = self.through.with_y(from);
        let world = self.document.world();
        let hit = world.pick_among(origin, direction, |node| self.is_structure(node))?;
        Some((hit.point.y, self.is_room(hit.node)))
    }

    /// From the pointer downward.
    fn floors(&self) -> impl Iterator<Item = (f32, bool)> {
        let first = self.surface(self.through.y + CLEARANCE, Vec3::NEG_Y);
        let next = |(height, _): &(f32, bool)| self.surface(height - CLEARANCE, Vec3::NEG_Y);
        std::iter::successors(first, next).take(MOST_SURFACES)
    }
}

impl Headroom {
    /// The highest floor under a point of a wall, on either side, from which an opening can reach up
    /// by `needed` metres. So from outside it is that of the storey which is pointed at.
    ///
    /// `sides` are that point on the wall's front and on its back.
    pub fn at(document: &Document, wall: WallPoint, sides: [Vec3; 2], needed: f32) -> Self {
        let body = &document.profile().body;
        let plumbs = [
            Plumb {
                document,
                through: sides[0] + wall.normal * CLEARANCE,
                narrowest_floor: NARROWEST_FLOOR_IN_FRONT * 2.0 * body.radius,
            },
            Plumb {
                document,
                through: sides[1] - wall.normal * CLEARANCE,
                narrowest_floor: NARROWEST_FLOOR_BEHIND * 2.0 * body.radius,
            },
        ];
        let over = |floor: f32| {
            let plumbs = plumbs.iter();
            let ceilings = plumbs.filter_map(|it| it.surface(floor + CLEARANCE, Vec3::Y));
            let ceiling = ceilings.map(|it| it.0).fold(f32::INFINITY, f32::min);
            Self { floor, ceiling }
        };

        let Extent { foot, top, is_room } = Extent::of(document, wall);
        let mut floors: Vec<(f32, bool)> = plumbs.iter().flat_map(Plumb::floors).collect();
        floors.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (floor, is_of_room) in floors {
            let headroom = over(floor);
            if floor <= foot + TOLERANCE {
                // A wall may be a stack of blocks, of which an upper one was pointed at.
                let is_in_reach = !is_room && wall.position.y - floor <= needed;
                return if is_in_reach { headroom } else { over(foot) };
            }
            // With less over it than the opening needs, a plain block is furniture.
            let least = if is_of_room { body.height } else { needed };
            if headroom.ceiling.min(top) - floor >= least - TOLERANCE {
                return headroom;
            }
        }
        over(foot)
    }
}

/// How far down and up the block that was pointed at goes.
pub(super) struct Extent {
    /// For a room, this is the height of its floor.
    foot: f32,
    pub top: f32,
    is_room: bool,
}

impl Extent {
    pub fn of(document: &Document, wall: WallPoint) -> Self {
        let target = Target::from(wall.object);
        let shape = document.own_frame(target).aabb();
        Self {
            foot: shape.min.y,
            top: standing_bounds(document, wall.object)
                .unwrap_or(shape)
                .max
                .y,
            is_room: target.room(document.level()).is_some(),
        }
    }
}
