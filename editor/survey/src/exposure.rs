//! Who sees what: cover by whether it hides the body from the threats, and floors by how exposed they are.

use glam::Vec3;
use parapet_runtime::level::{Level, Marker, Tag};
use parapet_runtime::movement::State;
use parapet_runtime::rules::bulk::{Polygon, Span};
use parapet_runtime::rules::{CoverClass, Rules};
use rayon::prelude::*;

use crate::lookup::Lookup;
use crate::routes::{CELL, Graph};
use crate::tints::{Class, Survey};
use crate::wash::{Shade, Wash};

/// A threat sees this many metres.
const SIGHT: f32 = 60.0;
/// Cover is looked for within this many metres of a floor.
pub const FAR_FROM_COVER: f32 = 10.0;
/// The body is seen if any of these shares of its height is.
const BODY: [f32; 2] = [0.88, 0.55];
/// Cover is shaded in columns of this many metres.
const COLUMN: f32 = 0.25;

struct Threats<'a> {
    rules: Rules<'a>,
    eyes: Vec<Vec3>,
}

impl Threats<'_> {
    fn are_near(&self, point: Vec3) -> bool {
        self.eyes.iter().any(|eye| eye.distance(point) <= SIGHT)
    }

    /// An invisible blocker hides nothing.
    fn is_clear(&self, from: Vec3, way: Vec3, distance: f32) -> bool {
        let beyond = |point: Vec3| {
            self.rules
                .world
                .ray(point + way * 0.01, way, distance - (point - from).dot(way))
        };
        std::iter::successors(beyond(from), |hit| beyond(hit.point))
            .all(|hit| hit.tags.has(Tag::CollisionOnly) && hit.tags.has(Tag::NoCover))
    }

    /// The share of them that see a body.
    fn seeing(&self, feet: Vec3, crouched: bool) -> f32 {
        let sees = |eye: &&Vec3| {
            BODY.into_iter().any(|share| {
                let (way, distance) = (feet
                    + Vec3::Y * share * self.rules.profile.body.height_when(crouched)
                    - **eye)
                    .normalize_and_length();
                distance <= SIGHT && self.is_clear(**eye, way, distance)
            })
        };
        self.eyes.iter().filter(sees).count() as f32 / self.eyes.len() as f32
    }
}

/// Cuts a polygon at each multiple of `width` along a direction.
fn slices(polygon: &Polygon, along: Vec3, width: f32, shift: f32) -> impl Iterator<Item = Polygon> {
    let span = polygon.span(move |corner| corner.dot(along) - shift);
    let slice = move |index: i32| {
        let mut slice = polygon.clone();
        slice.clip_to(
            Span::new(index as f32 * width, (index + 1) as f32 * width),
            |corner| corner.dot(along) - shift,
        );
        Some(slice).filter(|slice| slice.area() > 1e-5)
    };
    ((span.low / width).floor() as i32..(span.high / width).ceil() as i32).filter_map(slice)
}

impl Survey {
    /// The cover and the floors within sight of a level's threat markers, shaded. With no threats it is empty.
    pub fn exposure(&self, level: &Level, graph: &Graph) -> Wash {
        let markers = level
            .markers()
            .filter(|(_, marker, _)| *marker == Marker::Threat);
        let eyes = markers
            .map(|(.., transform)| State::new(transform.translation.into(), 0.0).eye(&self.profile))
            .collect();
        let (threats, map) = (
            Threats {
                rules: self.rules(),
                eyes,
            },
            graph.map(),
        );
        let (cover, safe) = self.shade_cover(&threats);
        let lookup = Lookup::new(FAR_FROM_COVER, safe.iter().copied().enumerate());
        let floors = map.tiles.par_iter().map(|(key, (first, tile))| {
            let (mut wash, shift) = (Wash::default(), key.origin());
            for (patch, piece) in map
                .pieces(*first, tile)
                .filter(|(_, piece)| threats.are_near(piece.center()))
            {
                let (patch, near) = (
                    map.patches[patch],
                    Vec::from_iter(lookup.near(piece.center()).map(|index| safe[index])),
                );
                let shade = |point: Vec3| {
                    // The body doesn't fit right by a wall, so what counts there is the nearest place where it does.
                    let feet = patch.nearest(point);
                    Shade::Floor(
                        threats.seeing(feet, !patch.can_stand),
                        near.iter()
                            .map(|stance| stance.distance(feet))
                            .fold(FAR_FROM_COVER, f32::min),
                    )
                };
                for row in slices(piece, Vec3::X, CELL, shift.x) {
                    slices(&row, Vec3::Z, CELL, shift.z).for_each(|cell| {
                        wash.add(
                            Vec3::Y,
                            cell.0.iter().map(|corner| (*corner, shade(*corner))),
                        )
                    });
                }
            }
            wash
        });
        floors.reduce(Wash::default, Wash::joined).joined(cover)
    }

    /// Also returns some of the stances that hide the body from every threat.
    fn shade_cover(&self, threats: &Threats) -> (Wash, Vec<Vec3>) {
        let (mut wash, mut safe) = (Wash::default(), std::collections::BTreeMap::new());
        for (key, painted) in self
            .tiles
            .iter()
            .flat_map(|(key, tile)| tile.walls().iter().map(move |painted| (key, painted)))
        {
            for tint in painted.tints.iter().filter(|tint| {
                !tint.barred && matches!(tint.class, Class::Cover(class) if class.hides())
            }) {
                let outline = Polygon(
                    tint.corners()
                        .map(|(corner, _)| corner + key.origin())
                        .collect(),
                );
                let Some(strip) = painted
                    .strip_near(tint.class, outline.center())
                    .filter(|_| threats.are_near(outline.center()))
                else {
                    continue;
                };
                for column in slices(&outline, Vec3::Y.cross(strip.out), COLUMN, 0.0) {
                    let stance = strip.at(strip.share_of(column.center()))[0]
                        + strip.out * self.profile.body.radius;
                    let seen = threats.seeing(stance, tint.class == Class::Cover(CoverClass::Half));
                    safe.extend(
                        (seen == 0.0)
                            .then(|| ((stance / CELL).floor().as_ivec3().to_array(), stance)),
                    );
                    wash.add(
                        tint.normal,
                        column.0.iter().map(|corner| (*corner, Shade::Cover(seen))),
                    );
                }
            }
        }
        (wash, safe.into_values().collect())
    }
}
