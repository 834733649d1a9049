//! Where a wall is cover, and where the body goes to use it.

use glam::Vec3;

use super::borrowed::Shadow;
use super::patches::Patches;
use super::samples::{Neighbours, Sample, Samples};
use super::stations::Stations;
use super::sweep::{Column, sweep_between};
use super::{Band, Region, Trapezoid, WallClass, add_band};
use crate::math::TOLERANCE;
use crate::rules::column::Site;
use crate::rules::walls::WallShape;
use crate::rules::{CoverClass, CoverSpot, Criteria, Span, Spans, WALL_GAP};

#[derive(Debug, Default)]
pub(in crate::rules) struct CoverRegions {
    pub regions: Box<[Region]>,
    pub(super) shadows: Box<[Shadow]>,
    samples: Samples<Measured>,
}

/// One column's cover, in the wall's frame.
#[derive(Debug, Clone, Copy)]
struct Measured {
    /// The class before the patch's width has had its say.
    class: CoverClass,
    height: f32,
    feet: Vec3,
    /// The unbroken stretch of wall. An end that is out of the column's sight is infinite.
    stretch: Span,
}

impl CoverRegions {
    pub(super) fn new(site: &Site, shape: &WallShape, stations: &Stations) -> Self {
        if !site.criteria.cover.enabled || !site.has_floors() {
            return Self::default();
        }
        site.cut_at(&stations.places);
        let mut samples = Vec::new();
        let mut read_column = |along: f32| read(site, shape, along, &mut samples);
        let places = stations.places.iter().copied();
        let mut columns: Vec<Column> = places.clone().map(&mut read_column).collect();
        // A later station may have found the room that an earlier one missed.
        for (along, column) in places.zip(&mut columns) {
            if column.is_empty() && site.has_pocket_near(along) {
                *column = read_column(along);
            }
        }
        let trapezoids = sweep_between(stations, &columns, read_column);
        let patches = Patches::new(&trapezoids, site, shape, |along| {
            read(site, shape, along, &mut Vec::new())
        });
        let usable = trapezoids
            .iter()
            .filter_map(|trapezoid| with_usable_class(trapezoid, &patches));
        let samples = Samples::new(samples);
        let regions = usable.map(|trapezoid| Region {
            depths: reached_depths(&trapezoid, &samples, site, shape),
            ..Region::whole(trapezoid)
        });
        let regions: Box<[Region]> = regions.collect();
        let hiding = regions
            .iter()
            .enumerate()
            .filter(|(_, region)| region.hides());
        let shadows = hiding.filter_map(|(index, region)| {
            shadow(index, &region.trapezoid, &samples, site.criteria)
        });
        Self {
            shadows: shadows.collect(),
            regions,
            samples,
        }
    }

    /// The cover at a point of the wall's frame.
    pub fn at(&self, point: Vec3, shape: &WallShape, criteria: &Criteria) -> Option<CoverSpot> {
        let index = self
            .regions
            .iter()
            .position(|region| region.contains(point, &shape.plane))?;
        self.spot(index, point.x, shape, criteria)
    }

    /// The cover of one region, at a place along the wall.
    pub(super) fn spot(
        &self,
        index: usize,
        along: f32,
        shape: &WallShape,
        criteria: &Criteria,
    ) -> Option<CoverSpot> {
        let region = &self.regions[index];
        let WallClass::Cover(class) = region.trapezoid.class() else {
            return None;
        };
        let columns = self.samples.around(&region.trapezoid, along)?;
        let height = columns.mix(|column| column.height);
        let next_class = if class == CoverClass::Low {
            criteria.cover.half_height
        } else {
            criteria.cover.full_height
        };
        let stretch = columns
            .left
            .value
            .stretch
            .within(columns.right.value.stretch)
            .including(along);
        let from_point = stretch.moved(-along);
        Some(CoverSpot {
            class,
            height: (height < criteria.vertical_reach()).then_some(height),
            stance: shape.plane.to_world(feet_between(&columns, along)),
            out: shape.out_at(along),
            shortfall: next_class - height,
            is_narrow: columns.nearest().value.class > class,
            is_curved: shape.is_bent(),
            stretch: from_point.within(Span::around(0.0, criteria.cover_reach())),
        })
    }
}

fn read(site: &Site, shape: &WallShape, along: f32, samples: &mut Vec<Sample<Measured>>) -> Column {
    let mut column = Column::new();
    // Where the bands of two floors overlap, the first counts.
    let mut free = Spans::from(Span::ALL);
    for cover in site.cover_bands(along) {
        let Ok(class) = cover.class else {
            continue;
        };
        let in_sight = Span::around(along, site.criteria.cover_reach() - TOLERANCE);
        let low = if in_sight.contains(cover.stretch.low) {
            cover.stretch.low
        } else {
            f32::NEG_INFINITY
        };
        let high = if in_sight.contains(cover.stretch.high) {
            cover.stretch.high
        } else {
            f32::INFINITY
        };
        let value = Measured {
            class,
            height: cover.height,
            feet: cover.stance.feet,
            stretch: Span::new(low, high),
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

/// A trapezoid with the best class that is wide enough. A narrow post on a low wall is then as the wall is.
fn with_usable_class(
    trapezoid: &Trapezoid,
    patches: &Patches<impl Fn(f32) -> Column>,
) -> Option<Trapezoid> {
    let is_at_least = |band: &Band, least: CoverClass| matches!(band.class, WallClass::Cover(class) if class >= least);
    let class = [CoverClass::Full, CoverClass::Half, CoverClass::Low]
        .into_iter()
        .find(|&class| {
            is_at_least(&trapezoid.left, class)
                && patches.is_wide_enough(trapezoid, |band| is_at_least(band, class))
        })?;
    let mut usable = *trapezoid;
    usable.left.class = WallClass::Cover(class);
    usable.right.class = WallClass::Cover(class);
    Some(usable)
}

/// As near to straight before a point as the stances of the columns to each side allow.
fn feet_between(columns: &Neighbours<Measured>, along: f32) -> Vec3 {
    let left = columns.left.value.feet;
    let right = columns.right.value.feet;
    let is_round_a_post = left.x < columns.left.along && right.x > columns.right.along;
    let is_in_the_open = left.x == columns.left.along && right.x == columns.right.along;
    if left.z != right.z || is_round_a_post {
        // Only there is the body known to fit.
        return if (left.x - along).abs() <= (right.x - along).abs() {
            left
        } else {
            right
        };
    }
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

/// The depths that the body reaches from the nearest stance of a trapezoid. What is recessed farther doesn't hide it.
fn reached_depths(
    trapezoid: &Trapezoid,
    samples: &Samples<Measured>,
    site: &Site,
    shape: &WallShape,
) -> Span {
    let own = samples.of(trapezoid).map(|sample| sample.value.feet.z);
    let nearest = Span::over(own).low;
    if shape.plane.lean != 0.0 || !nearest.is_finite() {
        return Span::ALL;
    }
    let reach = site.criteria.body.radius + site.criteria.wall.set_back + WALL_GAP;
    Span::new(nearest - reach, f32::INFINITY)
}

/// What the body has before it from the stances of a trapezoid.
fn shadow(
    region: usize,
    trapezoid: &Trapezoid,
    samples: &Samples<Measured>,
    criteria: &Criteria,
) -> Option<Shadow> {
    let mut above_floor = Span::ALL;
    let mut axes = Span::EMPTY;
    for sample in samples.of(trapezoid) {
        above_floor = above_floor.within(sample.heights.moved(-trapezoid.at(sample.along).floor));
        axes = axes.including(sample.value.feet.z);
    }
    let mut whole = *trapezoid;
    whole.left.heights = above_floor.moved(whole.left.floor);
    whole.right.heights = above_floor.moved(whole.right.floor);
    let depths = Span::new(
        axes.low - criteria.body.radius - criteria.wall.set_back,
        axes.low,
    );
    (!axes.is_empty()).then_some(Shadow {
        region,
        trapezoid: whole,
        depths,
    })
}
