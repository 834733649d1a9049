//! A point that a ray has met, on the wall that it is part of.

use std::sync::Arc;

use glam::Vec3;

use super::atlas::{Atlas, Runs, WallHandle};
use super::column::Site;
use super::regions::Classes;
use super::walls::WallShape;
use super::{CoverSpot, Criteria, Refusal, RunSpot, Span, TileKey};
use crate::world::{Hit, World};

/// A point on a wall.
pub(super) struct WallPoint<'a> {
    world: &'a World,
    atlas: Arc<Atlas>,
    pub wall: WallHandle,
    /// In the wall's frame.
    pub at: Vec3,
}

impl<'a> WallPoint<'a> {
    /// `None` if the face that was hit is part of no wall.
    pub fn new(world: &'a World, atlas: Arc<Atlas>, hit: &Hit) -> Option<Self> {
        let wall = atlas.wall_of(world, TileKey::at(hit.point), hit.face)?;
        let at = wall.shape().plane.locate(hit.point);
        Some(Self {
            world,
            atlas,
            wall,
            at,
        })
    }

    pub fn shape(&self) -> &WallShape {
        self.wall.shape()
    }

    pub fn criteria(&self) -> &Criteria {
        &self.atlas.criteria
    }

    /// What has been measured on its wall.
    pub fn classes(&self) -> &Classes {
        self.wall.classes(self.world, &self.atlas)
    }

    /// The surroundings of this point alone, to measure why it is in no region.
    pub fn site(&self) -> Site<'_> {
        let shape = self.shape();
        let along = Span::at(self.at.x);
        let heights = Span::at(self.at.y);
        Site::new(
            self.world,
            self.criteria(),
            shape.plane,
            shape.tags,
            along,
            heights,
        )
    }

    /// Its wall's own cover if that hides the body. Otherwise what it borrows comes first.
    pub fn cover(&self) -> Option<CoverSpot> {
        let own = self
            .classes()
            .cover
            .spot_at(self.at, self.shape(), self.criteria());
        if own.is_some_and(|spot| spot.class.hides()) {
            return own;
        }
        let tile = &self.wall.tile;
        let borrowed = self.wall.borrowed(self.world, &self.atlas, tile);
        let lent = borrowed.spot_at(self.at, self.shape(), self.world, &self.atlas, tile.walls());
        lent.or(own)
    }

    /// Where the body runs past it, if it is part of a run that is long enough.
    pub fn wall_run(&self) -> Option<RunSpot> {
        let shape = self.shape();
        let runs = self.wall.runs(self.world, &self.atlas);
        if !runs.contains(self.at, &shape.plane) {
            return None;
        }
        Some(
            self.classes()
                .wall_run
                .spot_at(self.at, shape, self.criteria()),
        )
    }

    /// Why it is part of no run, although the body has room beside it.
    pub fn why_in_no_run(&self) -> Refusal {
        Runs::refusal(self.world, &self.atlas, &self.wall, self.at)
    }
}
