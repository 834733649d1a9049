//! Random levels of blocks that meet and overlap, and changes to them that must change no class.

use fastrand::Rng;
use glam::{Affine3A, Quat, Vec3};
use parapet_runtime::level::{Level, PlacedNode, Placement, Primitive};
use parapet_runtime::rules::Rules;
use parapet_runtime::world::Hit;
use parapet_survey::{Class, Overlay, Survey};

/// Tints' edges are right to within this many metres.
const EDGE: f32 = 0.05;
/// Half of all blocks are boxes.
const SHAPES: [&str; 8] = [
    "box",
    "box",
    "box",
    "box",
    "ramp",
    "stairs",
    "cylinder",
    "curved-wall",
];

type Triangles = Vec<[Vec3; 3]>;

/// What one point of a wall is.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Classes {
    pub cover: Option<Class>,
    pub wall_run: bool,
    pub ledge: bool,
}

impl Classes {
    /// By the survey's tints.
    pub fn drawn(survey: &Survey, hit: &Hit) -> Self {
        let reading = survey.read(hit);
        Self {
            cover: reading.class_in(Overlay::Cover),
            wall_run: reading.has(Class::WallRun),
            ledge: reading.has(Class::Ledge),
        }
    }

    /// By asking the rules.
    pub fn said(rules: Rules, hit: &Hit) -> Self {
        Self {
            cover: rules.cover(hit).ok().map(|spot| spot.class.into()),
            wall_run: rules.wall_run(hit).is_ok(),
            ledge: rules.ledge(hit).is_ok(),
        }
    }
}

pub fn random_level(seed: u64) -> Level {
    let mut random = Rng::with_seed(seed);
    let mut text = String::from("[[block]]\nsize = [40, 1, 40]\nat = [0, -1, 0]\n");
    for _ in 0..12 {
        let shape = SHAPES[random.usize(..SHAPES.len())];
        let mut between = |low: f32, high: f32| low + random.f32() * (high - low);
        let size = [between(0.4, 7.0), between(0.2, 4.0), between(0.1, 3.0)];
        // Clamping leaves most blocks on the floor, and a third of them unturned.
        let at = [
            between(-8.0, 8.0),
            between(-6.0, 1.5).max(0.0),
            between(-8.0, 8.0),
        ];
        let yaw = between(-200.0, 360.0).max(0.0);
        text +=
            &format!("[[block]]\nshape = '{shape}'\nsize = {size:?}\nat = {at:?}\nyaw = {yaw}\n");
    }
    Level::from_toml("random", &text).unwrap()
}

/// Points on walls at which the rules give the same classes all round, with those classes.
pub fn settled_points(survey: &Survey, seed: u64) -> Vec<(Hit, Classes)> {
    let rules = survey.rules();
    let mut random = Rng::with_seed(seed);
    let mut points = Vec::new();
    for _ in 0..500 {
        let origin = Vec3::new(
            random.f32() * 20.0 - 10.0,
            random.f32() * 3.5,
            random.f32() * 20.0 - 10.0,
        );
        let direction = Quat::from_rotation_y(random.f32() * 7.0) * Vec3::Z;
        let Some(hit) = rules.world.ray(origin, direction, 20.0) else {
            continue;
        };
        let classes = Classes::said(rules, &hit);
        if is_alike_all_round(survey, &hit, classes) {
            points.push((hit, classes));
        }
    }
    points
}

fn is_alike_all_round(survey: &Survey, hit: &Hit, classes: Classes) -> bool {
    let along = Vec3::Y.cross(hit.normal).normalize();
    let offsets = [
        Vec3::ZERO,
        along,
        -along,
        along / 2.0,
        -along / 2.0,
        Vec3::Y,
        Vec3::NEG_Y,
    ];
    offsets.into_iter().all(|offset| {
        let Some(beside) = survey.surface_at(hit.point + offset * EDGE, hit.normal) else {
            return false;
        };
        beside.node == hit.node
            && beside.normal.dot(hit.normal) > 0.9
            && Classes::said(survey.rules(), &beside) == classes
    })
}

pub fn transformed(level: &Level, map: Affine3A) -> Level {
    let mut level = level.clone();
    for object in level.objects.values_mut() {
        object.placement = Placement::from_transform(map * object.placement.transform());
    }
    level
}

/// Each object's triangles, in world space.
fn soups(level: &Level) -> Vec<Triangles> {
    level.placed_nodes().iter().map(soup_of).collect()
}

fn soup_of(placed: &PlacedNode) -> Triangles {
    let primitive = &placed.primitives()[0];
    let vertex = |index: u32| {
        placed
            .transform
            .transform_point3(primitive.positions[index as usize])
    };
    let triangles = primitive.triangles.iter();
    triangles.map(|corners| corners.map(vertex)).collect()
}

fn level_of(soups: impl IntoIterator<Item = Triangles>) -> Level {
    let mut level = Level::default();
    for soup in soups {
        let mut primitive = Primitive::default();
        for corners in soup {
            let first = primitive.positions.len() as u32;
            primitive.triangles.push([first, first + 1, first + 2]);
            primitive.positions.extend(corners);
        }
        level.add(crate::art::object_of("Soup", primitive));
    }
    level
}

/// Each triangle as four.
pub fn subdivided(level: &Level) -> Level {
    let quartered = |soup: Triangles| soup.into_iter().flat_map(quarters).collect();
    level_of(soups(level).into_iter().map(quartered))
}

fn quarters([a, b, c]: [Vec3; 3]) -> [[Vec3; 3]; 4] {
    let ab = a.midpoint(b);
    let bc = b.midpoint(c);
    let ca = c.midpoint(a);
    [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]
}

/// All objects as one mesh.
pub fn merged(level: &Level) -> Level {
    level_of([soups(level).concat()])
}
