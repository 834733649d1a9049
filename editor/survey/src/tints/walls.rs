//! Groups a tile's steep facets into walls, so that each wall's surroundings are gathered once.

use std::hash::{DefaultHasher, Hash, Hasher};

use glam::Vec3;
use parapet_runtime::level::Tags;
use parapet_runtime::rules::Rules;
use parapet_runtime::rules::bulk::{FLUSH, PARALLEL, Polygon, RELIEF, Span, WallPlane};
use parapet_runtime::world::Bounds;

use super::planes::Planes;

/// Facets with less area than this, in square metres, show nothing.
const SPECK: f32 = 1e-6;
/// Rough or curved facets share a wall while their mean normals have a dot product above this.
const ALIKE: f32 = 0.985;
/// Parts of one plane that are farther apart in height than this, in metres, are separate walls.
const STOREY_GAP: f32 = 1.0;

/// One side of a triangle, or the part of it that is in a tile.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Facet {
    pub outline: Polygon,
    pub normal: Vec3,
    tags: Tags,
    area: f32,
}

/// Facets that share a plane. They are in that plane's frame.
#[derive(Debug)]
pub(crate) struct Wall {
    pub plane: WallPlane,
    pub tags: Tags,
    pub facets: Vec<Facet>,
    pub along: Span,
    pub heights: Span,
}

/// A wall while it is growing. Its facets and bounds are still relative to the tile.
struct Group {
    plane: WallPlane,
    normal: Vec3,
    distance: f32,
    tags: Tags,
    bounds: Bounds,
    facets: Vec<Facet>,
}

impl Facet {
    pub fn new(outline: Polygon, normal: Vec3, tags: Tags) -> Option<Self> {
        let area = outline.area();
        (area > SPECK).then_some(Self {
            outline,
            normal,
            tags,
            area,
        })
    }

    /// Whether it is so large that the wall's plane is surely its own.
    fn is_broad(&self, rules: Rules) -> bool {
        let longest = self
            .outline
            .edges()
            .map(|(from, to)| from.distance(to))
            .fold(0.0, f32::max);
        self.area >= 2.0 * rules.broad_area()
            && self.area / longest >= rules.broad_area() / rules.profile.body.radius
    }
}

impl Group {
    fn holds(&self, facet: &Facet, within: f32) -> bool {
        self.tags == facet.tags
            && facet
                .outline
                .0
                .iter()
                .all(|corner| (self.normal.dot(*corner) - self.distance).abs() <= within)
    }
}

impl Wall {
    /// A number that differs between any two walls, in all likelihood.
    pub fn print(&self) -> u64 {
        let (
            mut hasher,
            WallPlane {
                origin, out, lean, ..
            },
        ) = (DefaultHasher::new(), self.plane);
        let corners = self
            .facets
            .iter()
            .flat_map(|facet| facet.outline.0.iter().copied().chain([facet.normal]));
        corners
            .chain([origin, out, Vec3::splat(lean)])
            .for_each(|point| point.to_array().map(f32::to_bits).hash(&mut hasher));
        self.tags.hash(&mut hasher);
        hasher.finish()
    }
}

/// Groups a tile's facets. Those that belong to no wall are dropped.
pub(crate) fn group(planes: &mut Planes, mut facets: Vec<Facet>) -> Vec<Wall> {
    let (rules, origin) = (planes.rules, planes.origin);
    facets.sort_by(|a, b| b.area.total_cmp(&a.area));
    let mut groups: Vec<Group> = Vec::new();
    for facet in facets {
        let (center, bounds) = (
            facet.outline.center(),
            Bounds::around(facet.outline.0.iter().copied()),
        );
        let continues = |group: &Group| {
            group.plane.exact
                && group.normal.dot(facet.normal) > PARALLEL
                && group.bounds.touches(bounds)
                && group.holds(&facet, FLUSH)
        };
        let index = groups.iter().position(continues).or_else(|| {
            let plane = match facet.is_broad(rules) {
                true => rules
                    .plane_through(origin + center, facet.normal, true)
                    .ok()?,
                false => planes.at(center, facet.normal)?,
            };
            let (normal, on_plane) = (plane.normal(), plane.origin - origin);
            let fits = |group: &Group| match plane.exact {
                true => {
                    group.plane.exact
                        && group.normal.dot(normal) > PARALLEL
                        && (group.normal.dot(on_plane) - group.distance).abs() <= 2.0 * FLUSH
                }
                false => group.normal.dot(normal) > ALIKE,
            };
            groups
                .iter()
                .position(|group| fits(group) && group.holds(&facet, RELIEF + FLUSH))
                .or_else(|| {
                    groups.push(Group {
                        plane,
                        normal,
                        distance: normal.dot(on_plane),
                        tags: facet.tags,
                        bounds,
                        facets: Vec::new(),
                    });
                    Some(groups.len() - 1)
                })
        });
        if let Some(group) = index.map(|index| &mut groups[index]) {
            group.bounds = group.bounds.union(bounds.grown(Vec3::splat(FLUSH)));
            group.facets.push(facet);
        }
    }
    groups
        .into_iter()
        .flat_map(|group| split(group, origin, rules.profile.wall.slit))
        .collect()
}

/// Moves a group into its plane's frame, and splits it where nothing connects it.
fn split(mut group: Group, origin: Vec3, slit: f32) -> Vec<Wall> {
    let (plane, tags) = (group.plane, group.tags);
    for facet in &mut group.facets {
        facet
            .outline
            .0
            .iter_mut()
            .for_each(|corner| *corner = plane.to_frame(*corner + (origin - plane.origin)));
        facet.normal = plane.to_frame(facet.normal);
    }
    let strips = clusters(group.facets, slit, |corner| corner.x).into_iter();
    let pieces = strips.flat_map(|strip| clusters(strip, STOREY_GAP, |corner| corner.y));
    let wall = |facets: Vec<Facet>| {
        let bounds = Bounds::around(
            facets
                .iter()
                .flat_map(|facet| facet.outline.0.iter().copied()),
        );
        Wall {
            plane,
            tags,
            facets,
            along: Span::new(bounds.min.x, bounds.max.x),
            heights: Span::new(bounds.min.y, bounds.max.y),
        }
    };
    pieces
        .flat_map(|piece| clusters(piece, slit, |corner| corner.x))
        .map(wall)
        .collect()
}

/// Splits facets at each gap, along one axis, that is wider than `gap`.
fn clusters(facets: Vec<Facet>, gap: f32, axis: fn(Vec3) -> f32) -> Vec<Vec<Facet>> {
    let mut facets: Vec<(Span, Facet)> = facets
        .into_iter()
        .map(|facet| (facet.outline.span(axis), facet))
        .collect();
    facets.sort_by(|a, b| a.0.low.total_cmp(&b.0.low));
    let (mut clusters, mut reached) = (Vec::<Vec<Facet>>::new(), f32::NEG_INFINITY);
    for (span, facet) in facets {
        match clusters.last_mut().filter(|_| span.low - reached < gap) {
            Some(cluster) => cluster.push(facet),
            None => clusters.push(vec![facet]),
        }
        reached = reached.max(span.high);
    }
    clusters
}
