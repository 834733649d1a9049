//! Cover: where a wall is that, and where the body goes to use it. The atlas adds the cover that a
//! wall borrows from others.

use std::fmt;

use glam::Vec3;

use super::patches::Patches;
use super::samples::{Neighbours, Sample, Samples};
use super::stations::Stations;
use super::sweep::{Column, add_band, sweep_between};
use super::{Band, Region, Trapezoid, WallClass, WallRule};
use crate::level::Tag;
use crate::math::TOLERANCE;
use crate::rules::column::Site;
use crate::rules::tags::check_untagged;
use crate::rules::walls::WallShape;
use crate::rules::{CoverClass, Criteria, Refusal, Rules, Span, Spans, WALL_GAP};
use crate::world::Hit;

/// A point that is cover, or too low to be.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct CoverSpot {
    /// How well it hides the body.
    pub class: CoverClass,
    /// How far above the floor the obstacle goes on, in metres; `None` if that is well over the
    /// body.
    pub height: Option<f32>,
    /// Where the feet go.
    pub stance: Vec3,
    /// The horizontal unit direction out of the wall.
    pub out: Vec3,
    /// How much the obstacle lacks for the next class, in metres.
    shortfall: f32,
    /// Whether it would have a better class if the patch were wider.
    is_narrow: bool,
    /// Whether the wall curves, in which case the stretch may end only because it leaves its plane.
    pub(crate) is_curved: bool,
    /// How far the cover goes on to the left and right of the point, up to a little over the body's
    /// width.
    pub(crate) stretch: Span,
}

/// Where one wall is cover by itself.
#[derive(Debug, Default)]
pub struct CoverRegions {
    regions: Box<[Region]>,
    /// For the regions that hide the body.
    pub shadows: Box<[Shadow]>,
    samples: Samples<Measured>,
}

/// The space in front of a body that uses one cover region, in the frame of that region's wall.
/// Other walls in it borrow the cover.
#[derive(Debug)]
pub struct Shadow {
    /// The index of the region.
    pub region: usize,
    /// From the floor to the top of the cover, even where that is not this wall's own surface.
    pub trapezoid: Trapezoid,
    /// From as far as the body reaches to its axis. Unlike a region's, these don't lean with the
    /// wall.
    pub depths: Span,
}

/// One column's cover, in the wall's frame.
#[derive(Debug, Clone, Copy)]
struct Measured {
    /// The column's own class. Its region has a lower one if the patch is too narrow.
    class: CoverClass,
    height: f32,
    feet: Vec3,
    /// The unbroken stretch of wall. An end that is beyond the column's reach is infinite.
    stretch: Span,
}

impl Rules<'_> {
    /// Whether a point is cover, and where the body goes to use it.
    pub fn cover(&self, hit: &Hit) -> Result<CoverSpot, Refusal> {
        let point = self.usable_point(hit, self.profile.cover.enabled)?;
        let Some(spot) = point.cover() else {
            point.site().check_cover(point.at.x, point.at.y)?;
            return Err(Refusal::SmallPatch);
        };
        check_untagged(hit.tags, Tag::NoCover)?;
        Ok(spot)
    }

    /// [`Rules::cover`] for a ray from the open, without the reason for a refusal, which is slow.
    #[doc(hidden)]
    pub fn find_cover(&self, hit: &Hit) -> Option<CoverSpot> {
        check_untagged(hit.tags, Tag::NoCover).ok()?;
        self.wall_point(hit)?.cover()
    }
}

impl WallRule for CoverRegions {
    const DENIAL: &'static str = "No cover";

    fn measure(site: &Site, shape: &WallShape, stations: &Stations) -> Self {
        if !site.criteria.cover.enabled || !site.has_floors() {
            return Self::default();
        }
        let mut samples = Vec::new();
        let trapezoids = sweep_wall(site, shape, stations, &mut samples);
        let samples = Samples::new(samples);
        let read_only = |along| read(site, shape, along, &mut Vec::new());
        let patches = Patches::new(&trapezoids, site, shape, read_only);
        let mut regions = Vec::new();
        let mut shadows = Vec::new();
        for trapezoid in &trapezoids {
            let Some(trapezoid) = with_usable_class(trapezoid, &patches) else {
                continue;
            };
            if hides(&trapezoid) {
                shadows.extend(shadow(regions.len(), &trapezoid, &samples, site.criteria));
            }
            regions.push(Region {
                depths: reached_depths(&trapezoid, &samples, site),
                ..Region::whole(trapezoid)
            });
        }
        Self {
            regions: regions.into(),
            shadows: shadows.into(),
            samples,
        }
    }

    fn finished_regions(&self) -> &[Region] {
        &[]
    }
}

impl CoverRegions {
    /// The regions of full and half cover.
    pub fn hiding(&self) -> impl Iterator<Item = &Region> {
        self.regions.iter().filter(|it| hides(&it.trapezoid))
    }

    /// The other regions.
    pub fn too_low(&self) -> impl Iterator<Item = &Region> {
        self.regions.iter().filter(|it| !hides(&it.trapezoid))
    }

    /// The cover at a point of the wall's frame.
    pub fn spot_at(
        &self,
        point: Vec3,
        shape: &WallShape,
        criteria: &Criteria,
    ) -> Option<CoverSpot> {
        let mut regions = self.regions.iter();
        let index = regions.position(|region| region.contains(point, &shape.plane))?;
        self.spot_in(index, point.x, shape, criteria)
    }

    /// The cover of the region with an index, at a place along the wall.
    pub fn spot_in(
        &self,
        index: usize,
        along: f32,
        shape: &WallShape,
        criteria: &Criteria,
    ) -> Option<CoverSpot> {
        let trapezoid = &self.regions[index].trapezoid;
        let WallClass::Cover(class) = trapezoid.class() else {
            return None;
        };
        let columns = self.samples.around(trapezoid, along)?;
        let height = columns.lerp(|column| column.height);
        let next_class_height = if class == CoverClass::Low {
            criteria.cover.half_height
        } else {
            criteria.cover.full_height
        };
        let shared_stretch = columns
            .left
            .value
            .stretch
            .within(columns.right.value.stretch);
        let from_point = shared_stretch.including(along).moved(-along);
        Some(CoverSpot {
            class,
            height: (height < criteria.vertical_reach()).then_some(height),
            stance: shape.plane.to_world(feet_between(&columns, along)),
            out: shape.out_at(along),
            shortfall: next_class_height - height,
            is_narrow: columns.nearest().value.class > class,
            is_curved: shape.is_bent(),
            stretch: from_point.within(Span::around(0.0, criteria.cover_reach())),
        })
    }
}

/// The trapezoids of a wall's cover, however narrow. Adds their measurements to `samples`.
fn sweep_wall(
    site: &Site,
    shape: &WallShape,
    stations: &Stations,
    samples: &mut Vec<Sample<Measured>>,
) -> Vec<Trapezoid> {
    site.cut_at(&stations.places);
    let mut read_column = |along: f32| read(site, shape, along, samples);
    let places = stations.places.iter().copied();
    let mut columns: Vec<Column> = places.clone().map(&mut read_column).collect();
    // A later station may have found the room that an earlier one missed.
    for (along, column) in places.zip(&mut columns) {
        if column.is_empty() && site.has_pocket_near(along) {
            *column = read_column(along);
        }
    }
    sweep_between(stations, &columns, read_column)
}

/// Reads one column, and adds its measurements to `samples`.
fn read(site: &Site, shape: &WallShape, along: f32, samples: &mut Vec<Sample<Measured>>) -> Column {
    let mut column = Column::new();
    // Where the bands of two floors overlap, the first counts.
    let mut free = Spans::from(Span::ALL);
    for cover in site.cover_bands(along) {
        let Ok(class) = cover.class else {
            continue;
        };
        let value = Measured {
            class,
            height: cover.height,
            feet: cover.stance.feet,
            stretch: with_known_ends(cover.stretch, along, site.criteria),
        };
        for heights in free.iter().map(|span| span.within(cover.heights)) {
            let band = Band {
                class: WallClass::Cover(class),
                heights,
                floor: cover.stance.floor,
                shift: cover.stance.feet.x - along,
            };
            if add_band(&mut column, band, shape.heights) {
                samples.push(Sample {
                    along,
                    heights,
                    value,
                });
            }
        }
        free = free.without(cover.heights);
    }
    column
}

/// Makes a stretch endless on each side where it ends only because the column looked no farther.
fn with_known_ends(mut stretch: Span, along: f32, criteria: &Criteria) -> Span {
    let in_reach = Span::around(along, criteria.cover_reach() - TOLERANCE);
    if !in_reach.contains(stretch.low) {
        stretch.low = f32::NEG_INFINITY;
    }
    if !in_reach.contains(stretch.high) {
        stretch.high = f32::INFINITY;
    }
    stretch
}

fn hides(trapezoid: &Trapezoid) -> bool {
    matches!(trapezoid.class(), WallClass::Cover(class) if class.hides())
}

fn is_at_least(band: &Band, least: CoverClass) -> bool {
    matches!(band.class, WallClass::Cover(class) if class >= least)
}

/// A trapezoid with the best class whose patch is wide enough. A narrow post on a low wall then has
/// the wall's class.
fn with_usable_class(
    trapezoid: &Trapezoid,
    patches: &Patches<impl Fn(f32) -> Column>,
) -> Option<Trapezoid> {
    for class in [CoverClass::Full, CoverClass::Half, CoverClass::Low] {
        let counts = |band: &Band| is_at_least(band, class);
        if counts(&trapezoid.left) && patches.is_wide_enough(trapezoid, counts) {
            let mut usable = *trapezoid;
            usable.left.class = WallClass::Cover(class);
            usable.right.class = WallClass::Cover(class);
            return Some(usable);
        }
    }
    None
}

/// The feet for a place between two columns: as nearly straight in front of it as their stances
/// allow.
fn feet_between(columns: &Neighbours<Measured>, along: f32) -> Vec3 {
    let left = columns.left.value.feet;
    let right = columns.right.value.feet;
    let is_round_a_post = left.x < columns.left.along && right.x > columns.right.along;
    if left.z != right.z || is_round_a_post {
        // The body is not known to fit between the two stances.
        let is_left_nearer = (left.x - along).abs() <= (right.x - along).abs();
        return if is_left_nearer { left } else { right };
    }
    let is_in_the_open = left.x == columns.left.along && right.x == columns.right.along;
    if is_in_the_open {
        return left.lerp(right, columns.share).with_x(along);
    }
    let share = if left.x == right.x {
        0.0
    } else {
        (along - left.x) / (right.x - left.x)
    };
    left.lerp(right, share.clamp(0.0, 1.0))
}

/// The depths that the body reaches from the nearest stance of a trapezoid. What is recessed
/// farther doesn't hide it.
fn reached_depths(trapezoid: &Trapezoid, samples: &Samples<Measured>, site: &Site) -> Span {
    let stance_depths = samples.of(trapezoid).map(|sample| sample.value.feet.z);
    let nearest = Span::over(stance_depths).low;
    // A region's depths lean with the wall and a stance's don't, so there they can't be compared.
    if site.plane.lean != 0.0 || !nearest.is_finite() {
        return Span::ALL;
    }
    let reach = site.criteria.body.radius + site.criteria.wall.set_back + WALL_GAP;
    Span::new(nearest - reach, f32::INFINITY)
}

/// What the body has in front of it from the stances of a trapezoid.
fn shadow(
    region: usize,
    trapezoid: &Trapezoid,
    samples: &Samples<Measured>,
    criteria: &Criteria,
) -> Option<Shadow> {
    // The heights above the floor that all its columns have.
    let mut above_floor = Span::ALL;
    let mut stance_depths = Span::EMPTY;
    for sample in samples.of(trapezoid) {
        let floor = trapezoid.at(sample.along).floor;
        above_floor = above_floor.within(sample.heights.moved(-floor));
        stance_depths = stance_depths.including(sample.value.feet.z);
    }
    if stance_depths.is_empty() {
        return None;
    }
    let mut whole = *trapezoid;
    whole.left.heights = above_floor.moved(whole.left.floor);
    whole.right.heights = above_floor.moved(whole.right.floor);
    let axis = stance_depths.low;
    Some(Shadow {
        region,
        trapezoid: whole,
        depths: Span::new(axis - criteria.body.radius - criteria.wall.set_back, axis),
    })
}

impl fmt::Display for CoverSpot {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let height = match self.height {
            Some(height) => format!("{height:.2} m high"),
            None => "well over the head".into(),
        };
        let shortfall = self.shortfall;
        match self.class {
            CoverClass::Full => write!(out, "Full cover: {height}"),
            CoverClass::Half if self.is_narrow => {
                write!(out, "Half cover: {height}, but too narrow a patch for full")
            }
            CoverClass::Half if shortfall <= 0.0 => {
                write!(out, "Half cover: {height}, but no room to stand")
            }
            CoverClass::Half => write!(out, "Half cover: {height}, {shortfall:.2} m short of full"),
            CoverClass::Low if self.is_narrow => {
                write!(
                    out,
                    "Too low: {height}, but too narrow a patch for half cover"
                )
            }
            CoverClass::Low => {
                write!(
                    out,
                    "Too low: {height}, {shortfall:.2} m short of half cover"
                )
            }
        }
    }
}
