//! Where on a wall each class is. This is what is tinted, and what the character is told.
//!
//! 1. `stations` chooses columns along the wall, and `sweep` reads more between those that differ.
//! 2. `cover`, `ledges` and `run_room` each join their columns into trapezoids, and keep the measurements.
//! 3. `patches` takes out what is too narrow for the body.
//! 4. `runs` keeps the room that is long enough, for which `follow` goes on from wall to wall.
//! 5. `borrowed` adds the cover that the body has there while it leans on another wall.

mod borrowed;
mod cover;
mod follow;
mod hidden;
mod ledges;
mod patches;
mod run_room;
mod runs;
mod samples;
mod stations;
mod sweep;
mod trapezoid;

use std::sync::Arc;

pub(super) use self::borrowed::Borrowed;
use self::cover::CoverRegions;
use self::ledges::LedgeRegions;
use self::run_room::RunRoom;
pub(super) use self::runs::Runs;
use self::sweep::Column;
pub use self::trapezoid::{Band, Region, SEAM, Trapezoid, WallClass};
use super::column::Site;
use super::walls::WallShape;
use super::{Criteria, Span};
use crate::world::World;

/// Bands lower than this, in metres, are rounding errors.
const HAIRLINE: f32 = 0.002;

/// What a wall's own surroundings make of it.
#[derive(Debug, Default)]
pub(super) struct Classes {
    pub cover: CoverRegions,
    pub ledges: LedgeRegions,
    pub run_room: RunRoom,
}

/// All the regions of one wall.
#[derive(Debug, Clone)]
pub struct Regions {
    classes: Arc<Classes>,
    runs: Arc<Runs>,
    borrowed: Arc<Borrowed>,
}

impl Classes {
    pub fn new(world: &World, criteria: &Criteria, shape: &WallShape) -> Self {
        let _span = tracing::trace_span!("classify wall").entered();
        if hidden::is_hidden(world, criteria, shape) {
            return Self::default();
        }
        let heights = shape.read_heights(criteria);
        let site = Site::new(
            world,
            criteria,
            shape.plane,
            shape.tags,
            shape.along,
            heights,
        );
        let stations = stations::choose(criteria, &site, shape.along);
        Self {
            cover: CoverRegions::new(&site, shape, &stations),
            ledges: LedgeRegions::new(&site, shape, &stations),
            run_room: RunRoom::new(&site, shape, &stations),
        }
    }
}

impl Regions {
    pub(super) fn new(classes: Arc<Classes>, runs: Arc<Runs>, borrowed: Arc<Borrowed>) -> Self {
        Self {
            classes,
            runs,
            borrowed,
        }
    }

    /// Each region. Tags may still rule out its class.
    pub fn iter(&self) -> impl Iterator<Item = &Region> {
        let hiding = self
            .classes
            .cover
            .regions
            .iter()
            .filter(|region| region.hides());
        let cover = hiding
            .chain(&self.borrowed.regions)
            .chain(&self.borrowed.too_low);
        self.runs
            .regions
            .iter()
            .chain(cover)
            .chain(&self.classes.ledges.regions)
    }

    /// A number that two `Regions` share only if they are of the same wall, for as long as either is alive.
    pub fn wall_identity(&self) -> usize {
        Arc::as_ptr(&self.classes).addr()
    }
}

/// Adds to a column what of a band is within a wall's heights, and keeps the column in order.
fn add_band(column: &mut Column, band: Band, within: Span) -> bool {
    let heights = band.heights.within(within);
    if heights.length() <= HAIRLINE {
        return false;
    }
    let index = column.partition_point(|other| other.heights.low < heights.low);
    column.insert(index, Band { heights, ..band });
    true
}
