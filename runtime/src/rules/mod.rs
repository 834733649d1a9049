//! What a point on a surface is: cover, a runnable wall, a ledge. This is the definition.
//!
//! The movement modes ask these rules before they start, and the editor's tints are drawn from them.
//! The rules work on whole walls, so that their cost follows the surface and not its triangles:
//!
//! 1. The triangles of a tile are sorted into walls that are flat at the body's scale.
//! 2. Columns of each wall are measured for height, width, floors and room.
//! 3. The columns are joined into regions, without the patches that are too small to use.
//! 4. A point has the classes of the regions that it is in.
//!
//! A wall is worked out when it is first asked about, and the [`World`] keeps the answers.

mod answers;
mod atlas;
mod column;
mod criteria;
mod plane;
mod polygon;
mod reach;
mod refusal;
mod regions;
mod spans;
mod tile;
mod walls;

use std::sync::Arc;

pub use answers::{Assessment, CoverSpot, LedgeSpot, RunSpot};
use atlas::{Atlas, WallHandle};
pub(crate) use bulk::{
    FLATTEST_FACET, FLUSH, PARALLEL, Polygon, Reach, Span, Spans, TileKey, WallPlane,
};
pub use column::CoverClass;
use column::Site;
use criteria::Criteria;
pub(crate) use criteria::{FACE_DEPTH, WALL_GAP};
use glam::Vec3;
pub use refusal::Refusal;
use regions::Runs;

use crate::level::{Tag, Tags};
use crate::math::TOLERANCE;
use crate::profile::Profile;
use crate::world::{Bounds, Hit, World};

/// The rules a wall at a time, for `parapet-survey`. Not part of the stable API.
#[doc(hidden)]
pub mod bulk {
    pub use super::atlas::{Atlas, TileWalls, Wall};
    pub use super::plane::{FLATTEST_FACET, FLUSH, PARALLEL, WallPlane};
    pub use super::polygon::Polygon;
    pub use super::reach::Reach;
    pub use super::regions::{Band, Region, Regions, SEAM, Trapezoid, WallClass};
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

/// A point on a wall.
struct WallPoint<'a> {
    world: &'a World,
    atlas: Arc<Atlas>,
    wall: WallHandle,
    /// In the wall's frame.
    at: Vec3,
}

impl<'a> Rules<'a> {
    /// The rules for this character in this world.
    pub fn new(world: &'a World, profile: &'a Profile) -> Self {
        Self { world, profile }
    }

    /// Says all that a point is.
    pub fn assess(&self, hit: &Hit) -> Assessment {
        Assessment {
            cover: self.cover(hit),
            wall_run: self.wall_run(hit),
            ledge: self.ledge(hit),
        }
    }

    /// Whether a point is cover, and where the body goes to use it.
    pub fn cover(&self, hit: &Hit) -> Result<CoverSpot, Refusal> {
        let point = self.usable_point(hit, self.profile.cover.enabled)?;
        let spot = point.cover().ok_or_else(|| point.why_no_cover())?;
        refuse_if_tagged(hit, Tag::NoCover)?;
        Ok(spot)
    }

    /// Whether the body's centre can run past a point.
    pub fn wall_run(&self, hit: &Hit) -> Result<RunSpot, Refusal> {
        let point = self.usable_point(hit, self.profile.wall_run.enabled)?;
        let spot = point.wall_run().ok_or_else(|| point.why_no_run())?;
        match self.bar_to_running(hit.tags) {
            Some(refusal) => Err(refusal),
            None => Ok(spot),
        }
    }

    /// Whether a point is on a ledge, and how the body gets onto it.
    pub fn ledge(&self, hit: &Hit) -> Result<LedgeSpot, Refusal> {
        let point = self.usable_point(hit, self.profile.ledge.enabled)?;
        let spot = point.ledge().ok_or_else(|| point.why_no_ledge())?;
        refuse_if_tagged(hit, Tag::NoClimb)?;
        Ok(spot)
    }

    /// [`Rules::cover`] for a ray from the open, without the reason for a refusal. That takes far longer than the answer.
    #[doc(hidden)]
    pub fn find_cover(&self, hit: &Hit) -> Option<CoverSpot> {
        refuse_if_tagged(hit, Tag::NoCover).ok()?;
        self.wall_point(hit)?.cover()
    }

    /// The same for [`Rules::wall_run`].
    #[doc(hidden)]
    pub fn find_wall_run(&self, hit: &Hit) -> Option<RunSpot> {
        if self.bar_to_running(hit.tags).is_some() {
            return None;
        }
        self.wall_point(hit)?.wall_run()
    }

    /// The same for [`Rules::ledge`].
    pub(crate) fn find_ledge(&self, hit: &Hit) -> Option<LedgeSpot> {
        refuse_if_tagged(hit, Tag::NoClimb).ok()?;
        self.wall_point(hit)?.ledge()
    }

    /// Checks that a player can be in front of a point at all.
    #[doc(hidden)]
    pub fn check_exposed(&self, hit: &Hit) -> Result<(), Refusal> {
        if hit.tags.has(Tag::NoCollision) {
            return Err(Refusal::NoCollision);
        }
        let shell = if hit.is_front {
            self.world
                .solid_at(hit.point + hit.normal * 5.0 * TOLERANCE)
        } else {
            self.world.name_of(hit.node).filter(|_| hit.is_solid)
        };
        match shell {
            Some(shell) => Err(Refusal::InsideSolid {
                shell: shell.clone(),
            }),
            None if hit.is_front => Ok(()),
            None => Err(Refusal::BackFace),
        }
    }

    /// What forbids running on a surface with these tags.
    #[doc(hidden)]
    pub fn bar_to_running(&self, tags: Tags) -> Option<Refusal> {
        bar_to_running(self.world, tags)
    }

    /// How far from a point across the ground, in metres, geometry can change what is measured for it.
    #[doc(hidden)]
    pub fn horizontal_reach(&self) -> f32 {
        Criteria::of(self.profile).horizontal_reach()
    }

    /// How far above and below a point, in metres, geometry can change what is measured for it.
    #[doc(hidden)]
    pub fn vertical_reach(&self) -> f32 {
        Criteria::of(self.profile).vertical_reach()
    }

    /// Whether another character finds every surface to be what this one does.
    #[doc(hidden)]
    pub fn are_alike_for(&self, profile: &Profile) -> bool {
        Criteria::of(self.profile) == Criteria::of(profile)
    }

    /// What has been worked out in this world for this character.
    #[doc(hidden)]
    pub fn atlas(&self) -> Arc<Atlas> {
        let criteria = Criteria::of(self.profile);
        let is_own = |atlas: &Atlas| atlas.criteria == criteria;
        self.world
            .memo()
            .find_or_insert(is_own, || Atlas::new(criteria.clone()))
    }

    /// Takes over the answers from an earlier world, which differs from this one only within `changes`.
    ///
    /// If they were for another character, the earlier world forgets them instead.
    #[doc(hidden)]
    pub fn inherit(&self, earlier: Rules, changes: &[Bounds]) {
        let atlas = earlier.atlas();
        let is_alike = |other: &Atlas| other.criteria == atlas.criteria;
        if !earlier.are_alike_for(self.profile) {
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

    fn wall_point(&self, hit: &Hit) -> Option<WallPoint<'a>> {
        if hit.normal.y.abs() > FLATTEST_FACET {
            return None;
        }
        let atlas = self.atlas();
        let wall = atlas.wall_of(self.world, TileKey::at(hit.point), hit.face)?;
        let plane = &wall.shape().plane;
        let at = plane.to_frame(hit.point - plane.origin);
        Some(WallPoint {
            world: self.world,
            atlas,
            wall,
            at,
        })
    }

    /// The point on its wall, or what rules out every class there.
    fn usable_point(&self, hit: &Hit, is_enabled: bool) -> Result<WallPoint<'a>, Refusal> {
        if !is_enabled {
            return Err(Refusal::SwitchedOff);
        }
        self.check_exposed(hit)?;
        if let Some(point) = self.wall_point(hit) {
            return Ok(point);
        }
        Criteria::of(self.profile).check_upright(hit.normal.y)?;
        Err(if self.world.moves(hit.node) {
            Refusal::Moves
        } else {
            Refusal::NoWall
        })
    }
}

impl WallPoint<'_> {
    fn cover(&self) -> Option<CoverSpot> {
        let classes = self.wall.classes(self.world, &self.atlas);
        let own = classes
            .cover
            .at(self.at, self.wall.shape(), &self.atlas.criteria);
        if own.is_some_and(|spot| spot.class.hides()) {
            return own;
        }
        let tile = &self.wall.tile;
        let borrowed = self.wall.borrowed(self.world, &self.atlas, tile);
        borrowed
            .at(
                self.at,
                self.wall.shape(),
                self.world,
                &self.atlas,
                tile.walls(),
            )
            .or(own)
    }

    fn wall_run(&self) -> Option<RunSpot> {
        let shape = self.wall.shape();
        let runs = self.wall.runs(self.world, &self.atlas);
        runs.regions
            .iter()
            .find(|region| region.contains(self.at, &shape.plane))?;
        let room = &self.wall.classes(self.world, &self.atlas).run_room;
        Some(room.spot(self.at, shape, &self.atlas.criteria))
    }

    fn ledge(&self) -> Option<LedgeSpot> {
        let classes = self.wall.classes(self.world, &self.atlas);
        classes
            .ledges
            .at(self.at, self.wall.shape(), &self.atlas.criteria)
    }

    /// The surroundings of this point alone, to measure why it is in no region.
    fn site(&self) -> Site<'_> {
        let shape = self.wall.shape();
        let along = Span::around(self.at.x, 0.0);
        let heights = Span::around(self.at.y, 0.0);
        Site::new(
            self.world,
            &self.atlas.criteria,
            shape.plane,
            shape.tags,
            along,
            heights,
        )
    }

    fn why_no_cover(&self) -> Refusal {
        self.site()
            .check_cover(self.at.x, self.at.y)
            .err()
            .unwrap_or(Refusal::SmallPatch)
    }

    fn why_no_run(&self) -> Refusal {
        let refusal = self.site().check_run_room(self.at.x, self.at.y).err();
        refusal.unwrap_or_else(|| Runs::refusal(self.world, &self.atlas, &self.wall, self.at))
    }

    fn why_no_ledge(&self) -> Refusal {
        self.site()
            .check_ledge(self.at.x, self.at.y)
            .err()
            .unwrap_or(Refusal::SmallPatch)
    }
}

fn bar_to_running(world: &World, tags: Tags) -> Option<Refusal> {
    if tags.has(Tag::NoWallRun) {
        return Some(Refusal::Tagged(Tag::NoWallRun));
    }
    let is_left_out = world.is_wall_run_opt_in() && !tags.has(Tag::WallRunnable);
    is_left_out.then_some(Refusal::NotOptedIn)
}

fn refuse_if_tagged(hit: &Hit, tag: Tag) -> Result<(), Refusal> {
    if hit.tags.has(tag) {
        Err(Refusal::Tagged(tag))
    } else {
        Ok(())
    }
}
