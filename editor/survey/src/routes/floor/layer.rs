//! The floors of each cell, one above another, and where the capsule stands on each.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use parapet_runtime::math::TOLERANCE;
use parapet_runtime::movement::{Button, Input, State, step};
use parapet_runtime::rules::Rules;
use parapet_runtime::rules::bulk::{Polygon, Span};
use parapet_runtime::tactics::{CELL, Patch};
use parapet_runtime::world::Triangle;

use super::grid::{Square, cell_at, index_of};

/// A cell is covered by its floor from this share of its area.
const COVERED: f32 = 0.9;
/// It has no floor to stand on under this share.
const SLIVER: f32 = 0.01;
/// The floor of a patch strays at most this many metres from one plane.
pub(super) const FLATNESS: f32 = 0.1;
/// A capsule that is put on a cell may be pushed this many metres aside, by a wall or a door frame.
const MAX_NUDGE: f32 = 0.7 * CELL;

/// One floor of one cell.
pub(super) struct Layer {
    pub fragments: Vec<Fragment>,
    /// The cell as a patch of its own, if the capsule fits on it.
    pub patch: Option<Patch>,
    /// Whether the capsule stands upright in the middle of a covered cell. Only those are merged.
    pub is_open: bool,
    /// Whether it has become part of a patch of the tile.
    pub is_taken: bool,
}

/// The part of a floor triangle that is in one cell, relative to the tile.
pub(super) struct Fragment {
    /// The triangle's index.
    pub triangle: usize,
    pub polygon: Polygon,
}

impl Fragment {
    fn height(&self) -> f32 {
        self.polygon.center().y
    }
}

/// How the capsule stands at a place.
struct Stance {
    feet: Vec3,
    is_upright: bool,
    was_nudged: bool,
}

/// For each cell of the tile at `origin`, its layers from the top down.
pub(super) fn layers_by_cell(rules: Rules, origin: Vec3, floors: &[Triangle]) -> Vec<Vec<Layer>> {
    let cells = Square::TILE.cells().zip(fragments_by_cell(floors));
    cells
        .map(|(cell, fragments)| {
            let site = Site {
                rules,
                floors,
                origin,
                middle: Square::cell(cell).middle() + origin.xz(),
            };
            site.layers(fragments)
        })
        .collect()
}

fn fragments_by_cell(floors: &[Triangle]) -> Vec<Vec<Fragment>> {
    let mut cells: Vec<Vec<Fragment>> = Square::TILE.cells().map(|_| Vec::new()).collect();
    for (index, triangle) in floors.iter().enumerate() {
        let [a, b, c] = triangle.corners.map(|corner| cell_at(corner.xz()));
        let low = a.min(b).min(c);
        let high = a.max(b).max(c);
        for x in low.x..=high.x {
            for z in low.y..=high.y {
                let cell = IVec2::new(x, z);
                let polygon = Square::cell(cell).clip(triangle);
                if polygon.area() > TOLERANCE * TOLERANCE {
                    cells[index_of(cell)].push(Fragment {
                        triangle: index,
                        polygon,
                    });
                }
            }
        }
    }
    cells
}

/// One cell of one tile.
struct Site<'a> {
    rules: Rules<'a>,
    floors: &'a [Triangle],
    /// The tile's.
    origin: Vec3,
    /// The cell's X and Z in the world.
    middle: Vec2,
}

impl Site<'_> {
    /// A layer is the highest fragment that is left, and all that are within a step below it.
    fn layers(&self, mut fragments: Vec<Fragment>) -> Vec<Layer> {
        fragments.sort_by(|a, b| a.height().total_cmp(&b.height()));
        let mut layers = Vec::new();
        while let Some(highest) = fragments.last() {
            let lowest = highest.height() - self.rules.profile.body.step_height;
            let below = fragments.partition_point(|fragment| fragment.height() < lowest);
            layers.push(self.layer(fragments.split_off(below)));
        }
        layers
    }

    fn layer(&self, fragments: Vec<Fragment>) -> Layer {
        let area: f32 = fragments.iter().map(|it| it.polygon.area()).sum();
        let share = area / (CELL * CELL);
        let is_covered = share >= COVERED;
        let mut layer = Layer {
            fragments,
            patch: None,
            is_open: false,
            is_taken: false,
        };
        if share < SLIVER {
            return layer;
        }
        // The largest fragment may be buried, as the ground is under the first steps of a stair.
        // Then the largest above that is tried.
        let mut above = f32::MIN;
        while let Some(fragment) = largest_above(&layer.fragments, above) {
            let normal = self.floors[fragment.triangle].normal;
            let mut patch = Patch {
                at: fragment.polygon.center() + self.origin,
                half: 0.0,
                slope: -normal.xz() / normal.y,
                can_stand: true,
                is_level: is_level(&layer.fragments),
                is_whole: is_covered,
                first_cell: self.middle,
                cells: 1,
            };
            // On a covered cell it stands in the middle, and otherwise on the fragment.
            let reach = if is_covered { CELL } else { 0.0 };
            let floor = patch.nearest_within(Vec3::new(self.middle.x, 0.0, self.middle.y), reach);
            // On a slope the capsule's round bottom rests higher than the floor under its axis.
            let lift = self.rules.profile.body.radius * (normal.y.recip() - 1.0) + TOLERANCE;
            if let Some(stance) = stand(self.rules, floor + Vec3::Y * lift) {
                patch.at = stance.feet;
                patch.can_stand = stance.is_upright;
                layer.patch = Some(patch);
                layer.is_open = is_covered && !stance.was_nudged;
                break;
            }
            above = fragment.height() + FLATNESS;
        }
        layer
    }
}

fn largest_above(fragments: &[Fragment], height: f32) -> Option<&Fragment> {
    let above = fragments.iter().filter(|it| it.height() > height);
    above.max_by(|a, b| a.polygon.area().total_cmp(&b.polygon.area()))
}

fn is_level(fragments: &[Fragment]) -> bool {
    let corners = fragments.iter().flat_map(|it| &it.polygon.corners);
    Span::over(corners.map(|corner| corner.y)).length() <= TOLERANCE
}

/// Whether a jump pad would throw a character that stood at a point.
pub(in crate::routes) fn is_thrown_from(rules: Rules, feet: Vec3) -> bool {
    rules.profile.jump_pad.enabled && rules.world.is_on_jump_pad(feet, &rules.profile.body)
}

/// How the capsule comes to stand when it is put at a point, if it does.
fn stand(rules: Rules, feet: Vec3) -> Option<Stance> {
    let world = rules.world;
    let body = &rules.profile.body;
    if world.is_in_hazard(feet, body) || is_thrown_from(rules, feet) {
        return None;
    }
    if world.has_room(feet, body, false) {
        return Some(Stance {
            feet,
            is_upright: true,
            was_nudged: false,
        });
    }
    // A step is costly, so it is played only if there is room for the part of the capsule that
    // would be here after any nudge.
    let mut core = body.clone();
    core.radius = (body.radius - MAX_NUDGE).max(body.radius / 8.0);
    core.crouch_height = body.crouch_height / 2.0;
    if !world.has_room(feet + Vec3::Y * body.step_height, &core, true) {
        return None;
    }
    let crouch = Input::new(Vec2::ZERO, 0.0, [Button::Crouch]);
    let (state, _) = step(&State::new(feet, 0.0), &crouch, rules.profile, world);
    let moved = state.position - feet;
    let is_near = moved.xz().length() <= MAX_NUDGE && moved.y.abs() <= body.step_height;
    if !(is_near && state.is_grounded()) {
        return None;
    }
    Some(Stance {
        feet: state.position,
        is_upright: world.has_room(state.position, body, false),
        was_nudged: true,
    })
}
