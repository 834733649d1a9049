//! What a point on a surface is: cover, a runnable wall, a ledge. This is the definition.
//!
//! The movement modes ask these rules before they start, and the editor's tints are made by them.
//! For one point the steps are:
//!
//! 1. Find the wall's plane at the body's scale, so that bumps and trim don't matter.
//! 2. Gather the triangles around the point, in that plane's frame.
//! 3. Flatten what is within the set-back onto the plane. That gives heights and widths.
//! 4. Slide a ball up and down vertical lines beside the wall. That gives floors and headroom.
//! 5. For a run, follow the wall from above, and repeat 2 to 4 along it.

mod answers;
mod bins;
mod boxes;
mod contour;
mod cover;
mod elevation;
mod ledge;
mod plane;
mod polygon;
mod reach;
mod refusal;
mod room;
mod run;
mod site;
mod spans;
mod stance;

pub use answers::{Assessment, CoverSpot, LedgeSpot, RunSpot};
pub(crate) use bulk::{Polygon, Site, Span, Spans, WallPlane};
pub use cover::CoverClass;
use glam::Vec3;
pub use refusal::Refusal;
pub(crate) use site::{FACE_DEPTH, WALL_GAP};

use crate::level::Tag;
use crate::math::TOLERANCE;
use crate::profile::Profile;
use crate::world::{Hit, World};

/// The rules a column of wall at a time, for `parapet-survey`. Not part of the stable API.
#[doc(hidden)]
pub mod bulk {
    pub use super::plane::{FLATTEST_FACET, FLUSH, PARALLEL, RELIEF, WallPlane};
    pub use super::polygon::Polygon;
    pub use super::reach::Reach;
    pub use super::site::Site;
    pub use super::spans::{Span, Spans};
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

/// One point, with its wall's surroundings.
struct Spot<'a> {
    site: Site<'a>,
    /// The point in the site's frame.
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
        let cover = &self.profile.cover;
        let Spot { site, at } = self.spot(hit, cover.enabled)?;
        let band = site
            .cover_bands(at.x)
            .into_iter()
            .find(|band| band.heights.grown(TOLERANCE).contains(at.y));
        let band = band.ok_or_else(|| site.why_no_cover(at.x, at.y))?;
        let class = band.class?;
        refuse_if_tagged(hit, Tag::NoCover)?;
        Ok(CoverSpot {
            class,
            height: self.if_in_sight(band.height),
            stance: site.plane.to_world(band.stance.feet),
            out: site.plane.out,
            shortfall: if class == CoverClass::Low {
                cover.half_height
            } else {
                cover.full_height
            } - band.height,
            stretch: Span::new(band.stretch.low - at.x, band.stretch.high - at.x),
        })
    }

    /// Whether the body's centre can run past a point.
    pub fn wall_run(&self, hit: &Hit) -> Result<RunSpot, Refusal> {
        let Spot { site, at } = self.spot(hit, self.profile.wall_run.enabled)?;
        let depth = site.run_depth(at.x, at.y)?;
        site.long_run_heights(at.x, at.y)?;
        self.bar_to_running(hit.tags).map_or(Ok(()), Err)?;
        let feet = Vec3::new(at.x, at.y - self.profile.body.height / 2.0, depth);
        Ok(RunSpot {
            stance: site.plane.to_world(feet),
            out: site.plane.out,
            length: self.profile.wall_run.min_length,
        })
    }

    /// Whether a point is on a ledge, and how the body gets onto it.
    pub fn ledge(&self, hit: &Hit) -> Result<LedgeSpot, Refusal> {
        let Spot { site, at } = self.spot(hit, self.profile.ledge.enabled)?;
        let band = site
            .ledge_bands(at.x)
            .into_iter()
            .find(|band| band.heights.grown(TOLERANCE).contains(at.y));
        let band = band.ok_or(Refusal::BelowTop {
            band: self.profile.ledge.band,
        })?;
        let (plane, lip) = (site.plane, band.heights.high);
        let climb = band
            .climb
            .map_err(|refusal| site.explain(refusal, at.x, lip))?;
        refuse_if_tagged(hit, Tag::NoClimb)?;
        Ok(LedgeSpot {
            lip: plane.to_world(plane.in_front(at.x, lip, 0.0)),
            out: plane.out,
            front: plane.to_world(Vec3::new(at.x, lip, climb.front)),
            landing: plane.to_world(climb.landing),
            drop: self.if_in_sight(climb.drop),
        })
    }

    /// Checks that a player can be in front of a point at all.
    #[doc(hidden)]
    pub fn check_exposed(&self, hit: &Hit) -> Result<(), Refusal> {
        if hit.tags.has(Tag::NoCollision) {
            return Err(Refusal::NoCollision);
        }
        let around = if hit.is_front {
            self.world
                .solid_at(hit.point + hit.normal * 5.0 * TOLERANCE)
        } else {
            None
        };
        match around.or_else(|| {
            self.world
                .name_of(hit.node)
                .filter(|_| hit.is_solid && !hit.is_front)
        }) {
            Some(shell) => Err(Refusal::InsideSolid {
                shell: shell.clone(),
            }),
            None if hit.is_front => Ok(()),
            None => Err(Refusal::BackFace),
        }
    }

    /// How far across the ground, in metres, geometry can change a point's class.
    #[doc(hidden)]
    pub fn horizontal_reach(&self) -> f32 {
        let (depths, wall) = (self.depth_reach(), &self.profile.wall);
        let leaning = crate::math::tan(wall.max_tilt) * self.vertical_reach();
        let (along, out) = (self.cover_reach(), depths.high.max(-depths.low) + leaning);
        glam::Vec2::new(along, out).length() + self.profile.wall_run.min_length + wall.slit
    }

    fn spot(&self, hit: &Hit, enabled: bool) -> Result<Spot<'a>, Refusal> {
        if !enabled {
            return Err(Refusal::SwitchedOff);
        }
        self.check_exposed(hit)?;
        let plane = self.wall_plane(hit.point, hit.normal)?;
        let at = plane.to_frame(hit.point - plane.origin);
        Ok(Spot {
            site: Site::new(
                *self,
                plane,
                hit.tags,
                Span::around(at.x, 0.0),
                Span::around(at.y, 0.0),
            ),
            at,
        })
    }

    /// A measured height, unless it goes past what was gathered.
    fn if_in_sight(&self, height: f32) -> Option<f32> {
        Some(height).filter(|height| *height < self.vertical_reach())
    }
}

fn refuse_if_tagged(hit: &Hit, tag: Tag) -> Result<(), Refusal> {
    if hit.tags.has(tag) {
        Err(Refusal::Tagged(tag))
    } else {
        Ok(())
    }
}
