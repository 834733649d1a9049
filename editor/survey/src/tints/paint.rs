//! Classifies one wall, and cuts its facets into tints.

use glam::Vec3;
use parapet_runtime::level::Tag;
use parapet_runtime::rules::Rules;
use parapet_runtime::rules::bulk::{Polygon, Reach, Site, Span, Spans, WallPlane};
use parapet_runtime::world::Bounds;

use super::sweep::{Band, Column, Trapezoid, sweep};
use super::walls::Wall;
use super::{Class, Strip, Tint, Totals, long_runs, overlaps, stations};

/// The floor below a run or a ledge is looked for this often, in metres.
const FLOOR_EVERY: f32 = 1.0;
/// Bands lower than this, in metres, are rounding errors.
const HAIRLINE: f32 = 0.002;

/// A wall with its tints.
#[derive(Debug)]
pub(crate) struct Painted {
    /// See [`Wall::print`].
    pub print: u64,
    pub tints: Vec<Tint>,
    /// The same as flat pieces of wall, without what is barred or hidden behind trim.
    pub strips: Vec<Strip>,
    pub totals: Totals,
    /// Changes outside this leave the tints as they are.
    pub reach: Reach,
}

impl Painted {
    /// Its strip of a class that is nearest to a point of the world.
    pub fn strip_near(&self, class: Class, point: Vec3) -> Option<&Strip> {
        let distance = |strip: &&Strip| {
            let [bottom, top] = strip.at(strip.share_of(point));
            point.distance(bottom.with_y(point.y.max(bottom.y).min(top.y)))
        };
        self.strips
            .iter()
            .filter(|strip| strip.class == class)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}

/// Finds the tints of a wall, relative to `origin`.
pub(crate) fn wall(rules: Rules, origin: Vec3, wall: &Wall) -> Painted {
    let site = Site::new(rules, wall.plane, wall.tags, wall.along, wall.heights);
    let regions = regions(rules, &site, wall);
    let reached = |outline: &Polygon| {
        let (along, heights) = (
            outline.span(|corner| corner.x),
            outline.span(|corner| corner.y),
        );
        regions
            .iter()
            .any(|(region, _)| region.along.touches(along) && region.heights().touches(heights))
    };
    let facets = overlaps::removed(wall.facets.iter().filter(|facet| reached(&facet.outline)));
    let mut painter = Painter {
        rules,
        origin,
        wall,
        facets,
        tints: Vec::new(),
        strips: Vec::new(),
        totals: Totals::default(),
        reach: site.reach(),
    };
    for (region, heights) in regions {
        let parts = if matches!(region.left.class, Class::Cover(_)) {
            1.0
        } else {
            (region.along.length() / FLOOR_EVERY).ceil()
        };
        let border = |index: u32| region.along.low + region.along.length() * index as f32 / parts;
        (0..parts as u32).for_each(|index| {
            painter.paint(
                region.part(Span::new(border(index), border(index + 1))),
                heights,
            )
        });
    }
    let Painter {
        mut tints,
        mut strips,
        totals,
        reach,
        ..
    } = painter;
    tints.shrink_to_fit();
    strips.shrink_to_fit();
    Painted {
        print: wall.print(),
        tints,
        strips,
        totals,
        reach,
    }
}

/// Where the wall has each class: trapezoids, each limited to some heights.
fn regions(rules: Rules, site: &Site, wall: &Wall) -> Vec<(Trapezoid, Span)> {
    let profile = rules.profile;
    let [few, many] = stations::choose(rules, site, wall.along);
    let column = |bands: &mut dyn Iterator<Item = (Class, Span, f32)>| {
        let bands = bands.map(|(class, heights, waist)| Band {
            class,
            heights: heights.within(wall.heights),
            waist,
        });
        let mut column: Column = bands
            .filter(|band| band.heights.length() > HAIRLINE)
            .collect();
        column.sort_by(|a, b| a.heights.low.total_cmp(&b.heights.low));
        column
    };
    let cover = |along: f32| {
        let mut free = Spans::from_iter([Span::ALL]);
        column(
            &mut site
                .cover_bands(along)
                .into_iter()
                .filter_map(|band| Some((band.class.ok()?, band.heights)))
                .flat_map(|(class, heights)| {
                    let own: Vec<Span> = free.iter().map(|span| span.within(heights)).collect();
                    free = free.without(heights);
                    own.into_iter().map(move |span| {
                        (
                            Class::Cover(class),
                            span,
                            heights.low + profile.body.step_height,
                        )
                    })
                }),
        )
    };
    let ledges = |along: f32| {
        let bands = site
            .ledge_bands(along)
            .into_iter()
            .filter(|band| band.climb.is_ok());
        column(&mut bands.map(|band| (Class::Ledge, band.heights, band.heights.middle())))
    };
    let run_room = |along: f32| {
        column(
            &mut site
                .run_room(along)
                .iter()
                .map(|heights| (Class::WallRun, heights, 0.0)),
        )
    };
    let layer = |enabled: bool, stations: &[f32], read: &dyn Fn(f32) -> Column| {
        if enabled {
            sweep(stations, read)
        } else {
            Vec::new()
        }
    };
    let whole = [
        layer(profile.cover.enabled, &many, &cover),
        layer(profile.ledge.enabled, &many, &ledges),
    ]
    .concat();
    let mut regions = long_runs::keep(
        site,
        &layer(profile.wall_run.enabled, &few, &run_room),
        profile.wall_run.min_length,
    );
    regions.extend(whole.into_iter().map(|region| (region, Span::ALL)));
    regions
}

/// A region as a strip, within some heights.
fn strip(rules: Rules, plane: WallPlane, region: Trapezoid, limit: Span) -> Strip {
    let end = |along: f32,
               Band {
                   class,
                   heights,
                   waist,
               }: Band| {
        let step = rules.profile.body.step_height;
        let bottom = if matches!(class, Class::Cover(_)) {
            waist - step
        } else {
            heights.low
        };
        [bottom, heights.high].map(|height| {
            plane.to_world(plane.in_front(along, height.max(limit.low).min(limit.high), 0.0))
        })
    };
    Strip {
        class: region.left.class,
        out: plane.out,
        ends: [
            end(region.along.low, region.left),
            end(region.along.high, region.right),
        ],
    }
}

struct Painter<'a> {
    rules: Rules<'a>,
    origin: Vec3,
    wall: &'a Wall,
    facets: Vec<(Bounds, Vec3, Polygon)>,
    tints: Vec<Tint>,
    strips: Vec<Strip>,
    totals: Totals,
    reach: Reach,
}

impl Painter<'_> {
    fn paint(&mut self, region: Trapezoid, heights: Span) {
        let (class, plane, tags) = (region.left.class, self.wall.plane, self.wall.tags);
        let barred = match class {
            Class::Cover(_) => tags.has(Tag::NoCover),
            Class::Ledge => tags.has(Tag::NoClimb),
            _ => tags.has(Tag::NoWallRun),
        };
        // In an opt-in level most walls are not for running, and hatching them all would say nothing.
        if class == Class::WallRun && !barred && self.rules.bar_to_running(tags).is_some() {
            return;
        }
        let floors = (!matches!(class, Class::Cover(_))).then(|| {
            [region.along.low, region.along.high].map(|along| self.floor_below(&region, along))
        });
        let above_floor = |corner: &Vec3| match floors {
            Some([Some(left), Some(right)]) => {
                corner.y
                    - left
                    - (right - left) * (corner.x - region.along.low) / region.along.length()
            }
            Some([Some(floor), None] | [None, Some(floor)]) => corner.y - floor,
            Some([None, None]) => f32::INFINITY,
            None => 0.0,
        };
        let (slit, heights) = (
            self.rules.profile.wall.slit,
            heights.within(region.heights().grown(HAIRLINE)),
        );
        let (mut area, mut length, mut seen) = (0.0, Spans::default(), Span::EMPTY);
        let near = |bounds: &Bounds| {
            region.along.touches(Span::new(bounds.min.x, bounds.max.x))
                && heights.touches(Span::new(bounds.min.y, bounds.max.y))
        };
        for (_, normal, facet) in self.facets.iter().filter(|(bounds, ..)| near(bounds)) {
            let mut outline = facet.clone();
            region.clip(&mut outline);
            outline.clip_to(heights, |corner| corner.y);
            if outline.area() < HAIRLINE * HAIRLINE {
                continue;
            }
            let waist = outline.span_within(
                Span::around(0.0, slit / 2.0),
                |at| at.y - region.at(at.x).waist,
                |at| at.x,
            );
            if !barred
                && (class == Class::WallRun || !waist.is_empty())
                && self.is_in_view(outline.center())
            {
                area += outline.area();
                length.add(
                    if class == Class::WallRun {
                        outline.span(|corner| corner.x)
                    } else {
                        waist
                    },
                    slit,
                );
                seen = outline
                    .0
                    .iter()
                    .fold(seen, |seen, corner| seen.including(corner.y));
            }
            let in_tile = |point: Vec3| plane.turn_to_world(point) + (plane.origin - self.origin);
            let corners = outline
                .0
                .iter()
                .map(|corner| (in_tile(*corner), above_floor(corner)))
                .collect();
            self.tints.push(Tint {
                class,
                barred,
                normal: plane.turn_to_world(*normal),
                corners,
            });
        }
        let limit = if class == Class::WallRun {
            seen
        } else {
            Span::ALL
        };
        self.strips.extend(
            length
                .iter()
                .map(|along| strip(self.rules, plane, region.part(along), limit)),
        );
        self.totals.add(
            class,
            if class == Class::WallRun {
                area
            } else {
                length.iter().map(Span::length).sum()
            },
        );
    }

    /// The height of whatever is under the body when it is beside the bottom of a region.
    fn floor_below(&mut self, region: &Trapezoid, along: f32) -> Option<f32> {
        let (plane, height) = (self.wall.plane, region.at(along).heights.low);
        let beside = plane.to_world(plane.in_front(along, height, self.rules.profile.body.radius));
        let floor = self
            .rules
            .world
            .ray(beside, Vec3::NEG_Y, f32::MAX)
            .map(|hit| height - hit.distance);
        self.reach.go_down_to(floor.unwrap_or(f32::MIN));
        floor
    }

    /// Whether a point is the foremost layer of its wall. One that is hidden behind trim is not counted twice.
    fn is_in_view(&self, point: Vec3) -> bool {
        let plane = self.wall.plane;
        self.rules
            .world
            .ray(
                plane.to_world(point + Vec3::Z * 0.01),
                plane.out,
                self.rules.profile.wall.set_back,
            )
            .is_none()
    }
}
