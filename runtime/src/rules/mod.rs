//! What a point on a surface is: cover, a runnable wall, a ledge. This is the definition.
//!
//! The movement modes ask these rules before they start, and the editor's tints are drawn from
//! them. The rules work on whole walls, so that their cost follows the surface and not its
//! triangles:
//!
//! 1. The triangles of a tile are sorted into walls that are flat at the body's scale.
//! 2. Columns of each wall are measured for height, width, floors and room.
//! 3. The columns are joined into regions, without the patches that are too small to use.
//! 4. A point has the classes of the regions that it is in.
//!
//! A wall is worked out when it is first asked about, and the [`World`] keeps the answers.

mod atlas;
mod column;
mod criteria;
mod plane;
mod point;
mod polygon;
mod reach;
mod refusal;
mod regions;
mod spans;
mod tags;
mod tile;
mod walls;

use std::sync::Arc;

use atlas::Atlas;
pub use column::CoverClass;
use criteria::Criteria;
pub(crate) use criteria::{FACE_DEPTH, WALL_GAP};
use plane::{FLATTEST_FACET, FLUSH, PARALLEL, WallPlane};
use point::WallPoint;
use polygon::Polygon;
use reach::Reach;
pub use refusal::Refusal;
pub use regions::answers::*;
pub(crate) use spans::{Span, Spans};
use tile::TileKey;

use crate::level::{Tag, Tags};
use crate::math::TOLERANCE;
use crate::profile::Profile;
use crate::world::{Differences, Hit, World};

/// The rules a wall at a time, for `parapet-survey`. Not part of the stable API.
#[doc(hidden)]
pub mod bulk {
    pub use super::atlas::{Atlas, Regions, TileWalls, Wall};
    pub use super::plane::{FLATTEST_FACET, FLUSH, PARALLEL, WallPlane};
    pub use super::polygon::Polygon;
    pub use super::reach::Reach;
    pub use super::regions::{Band, Region, SEAM, Trapezoid, WallClass};
    pub use super::spans::{Span, Spans};
    pub use super::tile::TileKey;
    pub use super::walls::{Facet, WallShape};
}

/// The surface rules for one character in one world.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Rules<'a> {
    /// The geometry.
    pub world: &'a World,
    /// The character.
    pub profile: &'a Profile,
}

// `assess`, and the method for each class, are in `regions`.
impl<'a> Rules<'a> {
    /// The rules for this character in this world.
    pub fn new(world: &'a World, profile: &'a Profile) -> Self {
        Self { world, profile }
    }

    /// Checks that a player can be in front of a point at all.
    #[doc(hidden)]
    pub fn check_exposed(&self, hit: &Hit) -> Result<(), Refusal> {
        if hit.tags.has(Tag::NoCollision) {
            return Err(Refusal::NoCollision);
        }
        if let Some(shell) = self.solid_before(hit) {
            let shell = shell.clone();
            return Err(Refusal::InsideSolid { shell });
        }
        if !hit.is_front {
            return Err(Refusal::BackFace);
        }
        Ok(())
    }

    /// The name of the solid that a ray was in, just before it hit.
    fn solid_before(&self, hit: &Hit) -> Option<&'a Arc<str>> {
        if hit.is_front {
            // A few tolerances out, so that rounding can't put the point in the surface's own
            // solid.
            let in_front = hit.point + hit.normal * 5.0 * TOLERANCE;
            self.world.solid_at(in_front)
        } else if hit.is_solid {
            self.world.name_of(hit.node)
        } else {
            None
        }
    }

    /// Checks that a point which is tagged as a ladder can be climbed as one.
    #[doc(hidden)]
    pub fn check_ladder(&self, hit: &Hit) -> Result<(), Refusal> {
        if !self.profile.ladder.enabled {
            return Err(Refusal::SwitchedOff);
        }
        self.check_exposed(hit)?;
        Criteria::of(self.profile).check_upright(hit.normal.y)?;
        if self.world.moves(hit.node) {
            return Err(Refusal::Moves);
        }
        Ok(())
    }

    /// What forbids running on a surface with these tags.
    #[doc(hidden)]
    pub fn wall_run_refusal(&self, tags: Tags) -> Option<Refusal> {
        tags::wall_run_refusal(self.world, tags)
    }

    /// How far from a point horizontally, in metres, geometry can change what is measured for it.
    #[doc(hidden)]
    pub fn horizontal_reach(&self) -> f32 {
        Criteria::of(self.profile).horizontal_reach()
    }

    /// How far above and below a point, in metres, geometry can change what is measured for it.
    #[doc(hidden)]
    pub fn vertical_reach(&self) -> f32 {
        Criteria::of(self.profile).vertical_reach()
    }

    /// Whether every surface has the same classes for another character as for this one.
    #[doc(hidden)]
    pub fn has_same_criteria(&self, profile: &Profile) -> bool {
        Criteria::of(self.profile).are_of(profile)
    }

    /// What has been worked out in this world for this character.
    #[doc(hidden)]
    pub fn atlas(&self) -> Arc<Atlas> {
        self.world.memo().find_or_insert(
            |atlas: &Atlas| atlas.criteria.are_of(self.profile),
            || Atlas::new(Criteria::of(self.profile)),
        )
    }

    /// Takes over the answers from an earlier world, which differs from this one only within
    /// `changes`.
    ///
    /// If they were for another character, the earlier world forgets them instead.
    #[doc(hidden)]
    pub fn inherit(&self, earlier: Rules, changes: &Differences) {
        let atlas = earlier.atlas();
        let is_alike = |other: &Atlas| other.criteria == atlas.criteria;
        if !atlas.criteria.are_of(self.profile) {
            earlier.world.memo().forget(is_alike);
        } else if !earlier.world.bounds().is_empty() {
            self.world.memo().replace(is_alike, atlas.after(changes));
        }
    }

    /// The index of the wall that a ray has met, among those of its tile.
    #[doc(hidden)]
    pub fn wall_index(&self, hit: &Hit) -> Option<usize> {
        Some(self.wall_point(hit)?.wall.index)
    }

    /// The point on its wall, if it is on one.
    fn wall_point(&self, hit: &Hit) -> Option<WallPoint<'a>> {
        if hit.normal.y.abs() > FLATTEST_FACET {
            return None;
        }
        WallPoint::new(self.world, self.atlas(), hit)
    }

    /// The point on its wall, or what rules out every class there. `is_enabled` is the profile's
    /// switch for the class in question.
    fn usable_point(&self, hit: &Hit, is_enabled: bool) -> Result<WallPoint<'a>, Refusal> {
        if !is_enabled {
            return Err(Refusal::SwitchedOff);
        }
        self.check_exposed(hit)?;
        if let Some(point) = self.wall_point(hit) {
            return Ok(point);
        }
        Criteria::of(self.profile).check_upright(hit.normal.y)?;
        if self.world.moves(hit.node) {
            return Err(Refusal::Moves);
        }
        Err(Refusal::NoWall)
    }
}
