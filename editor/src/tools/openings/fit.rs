//! Fitting an opening into a wall.
//!
//! 1. The floor is found, under the pointer.
//! 2. The wall is sliced at the opening's height, and the opening goes into the nearest stretch that
//!    is long enough: a straight one, or else a curved one.
//! 3. It is turned to the chord across its width, and made exactly as deep as the wall is there. Cuts
//!    leave flush faces alone, so nothing that stands against the wall is notched.

use std::ops::Range;

use bevy::math::{Vec2, Vec3};
use parapet_runtime::level::{Block, Object, ObjectId, Purpose, Shape, limits};
use parapet_runtime::math::TOLERANCE;

use super::floors::{CLEARANCE, Extent, Headroom};
use super::section::{CURVED, STRAIGHT, Section, Slice};
use crate::document::{Document, Target, round_off};
use crate::tools::snap::Snap;

/// The wall is sliced this share of the way up the opening, where other doors and windows are too.
const SLICE_SHARE: f32 = 0.6;
/// The middle of a stretch attracts an opening from at least this many metres.
const MIDDLE_MAGNET: f32 = 0.15;
/// A wall whose normal is within this cosine of an axis, under 1°, is square to the grid.
const ALIGNED_COSINE: f32 = 0.9999;
/// A yaw is rounded to this many steps in a degree, which is a tenth of a millimetre over a door.
const STEPS_PER_DEGREE: f32 = 100.0;

/// A point on the face of a wall.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct WallPoint {
    pub position: Vec3,
    /// Level, and of unit length.
    pub normal: Vec3,
    /// The block that has the face in its model.
    pub object: ObjectId,
}

/// The opening that is to be fitted. Lengths are in metres.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Wanted {
    pub width: f32,
    pub height: f32,
    pub sill: Sill,
    /// A new one is made lower where a ceiling is in its way.
    pub is_new: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Sill {
    AboveFloor(f32),
    /// Near this height in the world: snapped, and kept between the floor and the ceiling.
    Near(f32),
}

/// An opening in its wall.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Fit {
    /// The middle of its sill, on the face of the wall.
    pub wall: WallPoint,
    /// Its width, height and depth, in metres.
    pub size: Vec3,
    pub headroom: Headroom,
    /// In a straight wall, the metres of wall to its left and to its right.
    pub margins: Option<[f32; 2]>,
}

/// Where along a wall an opening goes.
struct Berth {
    /// As it is over the middle of the opening, and at the height that was pointed at.
    wall: WallPoint,
    depths: Range<f32>,
    margins: Option<[f32; 2]>,
}

impl WallPoint {
    /// To the right, for one who faces the wall.
    pub fn along(&self) -> Vec3 {
        Vec3::Y.cross(self.normal)
    }

    /// How many metres a point is from it, along the wall and into the wall.
    pub fn flatten(&self, point: Vec3) -> Vec2 {
        let offset = point - self.position;
        Vec2::new(offset.dot(self.along()), -offset.dot(self.normal))
    }

    /// The reverse of that, at its own height.
    pub fn point(&self, along: f32, depth: f32) -> Vec3 {
        self.position + self.along() * along - self.normal * depth
    }
}

/// Fits an opening `shift` metres along a wall from a point of it, or as near to that as it can be.
pub(super) fn fit(
    document: &Document,
    pointed: WallPoint,
    shift: f32,
    wanted: Wanted,
    snap: &Snap,
) -> Option<Fit> {
    let berth_at = |height: f32, top: f32| {
        let width = wanted.width;
        Berth::find(document, pointed, Slice { height, width, top }, shift, snap)
    };
    let pointed_height = pointed.position.y;
    let first = berth_at(pointed_height, pointed_height + wanted.height);
    let (wall, sides) = match &first {
        Some(berth) => (berth.wall, berth.sides()),
        None => (pointed, [pointed.position; 2]),
    };
    let needed = match wanted.sill {
        Sill::AboveFloor(sill) => sill + wanted.height,
        Sill::Near(_) => document.profile().body.height.max(wanted.height),
    };
    let headroom = Headroom::at(document, wall, sides, needed);
    let heights = wanted.heights(headroom, snap, document.profile().body.height);

    let wall_top = Extent::of(document, pointed).top - CLEARANCE;
    let height = heights.start + SLICE_SHARE * (heights.end - heights.start);
    let berth = berth_at(height.min(wall_top), heights.end).or(first)?;
    let depths = berth.depths_if_leaning(document, wanted.width, &heights);
    let position = berth.wall.point(0.0, depths.start).with_y(heights.start);
    Some(Fit {
        wall: WallPoint {
            position,
            ..berth.wall
        },
        size: Vec3::new(
            wanted.width,
            heights.end - heights.start,
            depths.end - depths.start,
        ),
        headroom,
        margins: berth.margins,
    })
}

impl Wanted {
    /// From its sill to its head, in the world.
    fn heights(&self, Headroom { floor, ceiling }: Headroom, snap: &Snap, body: f32) -> Range<f32> {
        let above_floor = match self.sill {
            Sill::AboveFloor(sill) => sill,
            Sill::Near(height) => {
                let snapped = snap.height(height - floor, snap.length(height - floor));
                snapped.min(ceiling - floor - self.height).max(0.0)
            }
        };
        let sill = floor + above_floor;
        let head = sill + self.height;
        // What is too low to stand under is no ceiling.
        let is_lowered = self.is_new && ceiling - floor >= body && ceiling > sill;
        sill..if is_lowered { head.min(ceiling) } else { head }
    }
}

impl Berth {
    fn find(
        document: &Document,
        pointed: WallPoint,
        slice: Slice,
        shift: f32,
        snap: &Snap,
    ) -> Option<Self> {
        let section = Section::new(document, pointed, slice);
        let half = slice.width / 2.0;
        let mut margins = None;
        let middle = if let Some(stretch) = nearest_stretch(&section, STRAIGHT, slice.width) {
            let middle = snapped_middle(pointed, &stretch, shift, half, snap);
            margins = Some([middle - half - stretch.start, stretch.end - middle - half]);
            middle
        } else {
            let stretch = nearest_stretch(&section, CURVED, slice.width)?;
            kept_within(&stretch, shift, half)
        };

        // Just inside the jambs, since a side wall may begin at either.
        let inset = half - CLEARANCE.min(half / 2.0);
        let jamb = |along: f32| Some(pointed.point(along, section.front_at(along)?));
        let left = jamb(middle - inset)?;
        let right = jamb(middle + inset)?;
        let wall = WallPoint {
            position: left.midpoint(right),
            normal: (right - left).cross(Vec3::Y).try_normalize()?,
            object: pointed.object,
        };
        let depths = if wall.normal.abs_diff_eq(pointed.normal, TOLERANCE) {
            let origin = pointed.flatten(wall.position).y;
            let depths = section.depths(middle - half..middle + half)?;
            depths.start - origin..depths.end - origin
        } else {
            Section::new(document, wall, slice).depths(-half..half)?
        };
        Some(Self {
            wall,
            depths,
            margins,
        })
    }

    /// Its middle on the wall's front and on its back.
    fn sides(&self) -> [Vec3; 2] {
        [self.depths.start, self.depths.end].map(|depth| self.wall.point(0.0, depth))
    }

    /// Its depths, with those at the sill and the head if it is in a plain block, which may lean or
    /// taper. A room's walls do neither, and its slabs must not be taken for them.
    fn depths_if_leaning(
        &self,
        document: &Document,
        width: f32,
        heights: &Range<f32>,
    ) -> Range<f32> {
        let mut depths = self.depths.clone();
        let block = Target::from(self.wall.object);
        if block.room(document.level()).is_some() {
            return depths;
        }
        for height in [heights.start + TOLERANCE, heights.end - TOLERANCE] {
            let section = Section::of_one_block(document, self.wall, height);
            if let Some(more) = section.depths(-width / 2.0..width / 2.0) {
                depths = depths.start.min(more.start)..depths.end.max(more.end);
            }
        }
        depths
    }
}

/// The nearest stretch to the pointer that can hold an opening, if it is within that one's width.
fn nearest_stretch(section: &Section, turn: f32, width: f32) -> Option<Range<f32>> {
    let distance = |stretch: &Range<f32>| 0_f32.clamp(stretch.start, stretch.end).abs();
    section
        .stretches(turn)
        .filter(|it| it.end - it.start >= width - TOLERANCE && distance(it) <= width)
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

fn kept_within(stretch: &Range<f32>, middle: f32, half: f32) -> f32 {
    middle.max(stretch.start + half).min(stretch.end - half)
}

/// The middle of the stretch if that is near, or else where the opening's left jamb is on the grid.
/// In a turned wall, the grid is counted from the wall's end.
fn snapped_middle(
    wall: WallPoint,
    stretch: &Range<f32>,
    shift: f32,
    half: f32,
    snap: &Snap,
) -> f32 {
    let middle = stretch.start.midpoint(stretch.end);
    if snap.grid > 0.0 && (shift - middle).abs() <= MIDDLE_MAGNET.max(snap.grid / 2.0) {
        return middle;
    }
    let origin = if wall.normal.abs().max_element() > ALIGNED_COSINE {
        -wall.position.dot(wall.along().round())
    } else {
        stretch.start
    };
    let jamb = origin + snap.length(shift - half - origin);
    kept_within(stretch, jamb + half, half)
}

impl Fit {
    /// How many metres its sill is above the floor.
    pub fn sill(&self) -> f32 {
        self.wall.position.y - self.headroom.floor
    }

    /// A new cut that fills it.
    pub fn to_cut(&self, name: &str, shape: Shape) -> Object {
        let mut block = Block::new(shape, Vec3::ONE);
        block.purpose = Purpose::Cut;
        let mut cut = Object::block(name, block);
        self.place(&mut cut, Vec3::Z);
        cut
    }

    /// Makes a cut fill it. `outward` is the axis of the cut's own that is to face out of the wall.
    pub fn place(&self, cut: &mut Object, outward: Vec3) {
        let Some(mut block) = cut.as_block().copied() else {
            return;
        };
        let mut size = self.size;
        if outward.x != 0.0 {
            std::mem::swap(&mut size.x, &mut size.z);
        }
        let scale = cut.placement.scale;
        let smallest = Vec3::splat(*limits::SIZE.start());
        let largest = Vec3::splat(*limits::SIZE.end());
        block.size = round_off(size / scale.abs()).clamp(smallest, largest);
        cut.set_block(block);

        let yaw_of = |direction: Vec3| direction.x.atan2(direction.z).to_degrees();
        let yaw = yaw_of(self.wall.normal) - yaw_of(outward * scale.signum());
        let steps = (yaw * STEPS_PER_DEGREE).round();
        // Above −180° and up to 180°.
        let half_turn = 180.0 * STEPS_PER_DEGREE;
        let wrapped = half_turn - (half_turn - steps).rem_euclid(2.0 * half_turn);
        cut.placement.turn = Vec3::new(0.0, wrapped / STEPS_PER_DEGREE, 0.0);
        cut.placement.at = round_off(self.wall.point(0.0, self.size.z / 2.0));
    }
}
