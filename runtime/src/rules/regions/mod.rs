//! The wall classes, and where on a wall each is. This is what is tinted, and what the character is
//! told.
//!
//! 1. `hidden` skips a wall that no body can get to.
//! 2. `stations` chooses columns along the wall, and `sweep` reads more between those that differ.
//! 3. Each class joins its columns into trapezoids, and keeps their measurements as `samples`.
//! 4. `patches` takes out what is too narrow for the body.
//!
//! To add a class, write a file like `ledge.rs`, and give it a `mod` line and an entry below. The
//! compiler then asks for whatever is missing. A profile number that it reads goes in `Criteria`.

mod cover;
mod declare;
mod hidden;
mod ledge;
mod patches;
mod samples;
mod stations;
mod sweep;
mod trapezoid;
mod wall_run;

use std::fmt::Display;

pub(super) use self::cover::{CoverRegions, Shadow};
use self::stations::Stations;
pub(super) use self::trapezoid::HAIRLINE;
pub use self::trapezoid::{Band, Region, SEAM, Trapezoid};
pub(super) use self::wall_run::MAX_FLAW;
use super::column::Site;
use super::walls::WallShape;
use super::{CoverClass, Criteria, Refusal, Rules};
use crate::world::{Hit, World};

// They are measured in this order. Cover stays first, since it reuses whichever columns of the site
// have been cut already, and would change with what came before it.
declare::wall_classes! {
    /// Cover, or too low to be.
    Cover(CoverClass) { module: cover, rule: CoverRegions, answer: CoverSpot }
    /// The body's centre can run past it.
    WallRun { module: wall_run, rule: RunRoom, answer: RunSpot }
    /// The top of a wall that can be climbed.
    Ledge { module: ledge, rule: LedgeRegions, answer: LedgeSpot }
}

/// What one class has measured on one wall. The default is a wall that has none of it.
trait WallRule: Default {
    /// Begins the sentence for a point that doesn't have the class.
    const DENIAL: &'static str;

    /// Finds where on a wall the class is, from the wall's own surroundings.
    fn measure(site: &Site, shape: &WallShape, stations: &Stations) -> Self;

    /// The regions that are final as measured. A class that also depends on other walls has none,
    /// and the atlas finishes it.
    fn finished_regions(&self) -> &[Region];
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
        let stations = Stations::choose(&site, shape.along);
        Self::measure(&site, shape, &stations)
    }
}

/// One class's answer for a point, in a designer's words.
fn sentence<R: WallRule>(answer: &Result<impl Display, Refusal>) -> String {
    match answer {
        Ok(spot) => spot.to_string(),
        Err(refusal) => format!("{}: {refusal}", R::DENIAL),
    }
}
