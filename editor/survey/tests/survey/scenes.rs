//! Random levels of blocks that meet and overlap, and changes to them that must change no class.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};
use parapet_runtime::level::{Level, Mesh, Model, Node, Object, Placement, Primitive};
use parapet_runtime::rules::CoverClass;
use parapet_runtime::world::Hit;
use parapet_survey::Survey;

/// Tints' edges are right to within this many metres.
const EDGE: f32 = 0.05;

pub type Classes = (Option<CoverClass>, bool, bool);

pub fn random_level(seed: u64) -> Level {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut text = String::from("[[block]]\nsize = [40, 1, 40]\nat = [0, -1, 0]\n");
    for _ in 0..12 {
        let shape = [
            "box",
            "box",
            "box",
            "box",
            "ramp",
            "stairs",
            "cylinder",
            "curved-wall",
        ][random.usize(..8)];
        let mut between = |low: f32, high: f32| low + random.f32() * (high - low);
        let size = [between(0.4, 7.0), between(0.2, 4.0), between(0.1, 3.0)];
        let at = [
            between(-8.0, 8.0),
            between(-6.0, 1.5).max(0.0),
            between(-8.0, 8.0),
        ];
        text += &format!(
            "[[block]]\nshape = '{shape}'\nsize = {size:?}\nat = {at:?}\nyaw = {}\n",
            between(-200.0, 360.0).max(0.0)
        );
    }
    Level::from_toml("random", &text).unwrap()
}

/// Points on walls at which the rules give the same classes all round, with those classes.
pub fn settled_points(survey: &Survey, seed: u64) -> Vec<(Hit, Classes)> {
    let (mut random, rules) = (fastrand::Rng::with_seed(seed), survey.rules());
    let classes = |hit: &Hit| {
        (
            rules.cover(hit).ok().map(|spot| spot.class),
            rules.wall_run(hit).is_ok(),
            rules.ledge(hit).is_ok(),
        )
    };
    let rays = (0..500).filter_map(|_| {
        let from = Vec3::new(
            random.f32() * 20.0 - 10.0,
            random.f32() * 3.5,
            random.f32() * 20.0 - 10.0,
        );
        rules.world.ray(
            from,
            Quat::from_rotation_y(random.f32() * 7.0) * Vec3::Z,
            20.0,
        )
    });
    let settled = |hit: Hit| {
        let (own, along) = (classes(&hit), Vec3::Y.cross(hit.normal).normalize());
        let around = [
            Vec3::ZERO,
            along,
            -along,
            along / 2.0,
            -along / 2.0,
            Vec3::Y,
            Vec3::NEG_Y,
        ]
        .map(|way| survey.surface_at(hit.point + way * EDGE, hit.normal));
        let alike = |other: &Option<Hit>| {
            other.is_some_and(|other| {
                other.node == hit.node
                    && other.normal.dot(hit.normal) > 0.9
                    && classes(&other) == own
            })
        };
        around.iter().all(alike).then_some((hit, own))
    };
    rays.filter_map(settled).collect()
}

pub fn transformed(level: &Level, map: Affine3A) -> Level {
    let mut level = level.clone();
    level.objects.values_mut().for_each(|object| {
        object.placement = Placement::from_transform(map * object.placement.transform())
    });
    level
}

/// Each object's triangles, in the world.
fn soups(level: &Level) -> Vec<Vec<[Vec3; 3]>> {
    let soup = |placed: &parapet_runtime::level::PlacedNode| {
        let part = &placed.node.mesh.as_ref().unwrap().primitives[0];
        part.triangles
            .iter()
            .map(|corners| {
                corners.map(|index| {
                    placed
                        .transform
                        .transform_point3(part.positions[index as usize])
                })
            })
            .collect()
    };
    level.placed_nodes().iter().map(soup).collect()
}

fn level_of(soups: impl IntoIterator<Item = Vec<[Vec3; 3]>>) -> Level {
    let mut level = Level::default();
    for soup in soups {
        let (mut primitive, mut mesh, mut node, mut model) = (
            Primitive::default(),
            Mesh::default(),
            Node::default(),
            Model::default(),
        );
        primitive.triangles = (0..soup.len() as u32)
            .map(|index| [0, 1, 2].map(|corner| 3 * index + corner))
            .collect();
        primitive.positions = soup.into_flattened();
        mesh.primitives.push(primitive);
        node.mesh = Some(Arc::new(mesh));
        model.nodes.push(node);
        level.add(Object::new("Soup", Arc::new(model)));
    }
    level
}

/// Each triangle as four.
pub fn subdivided(level: &Level) -> Level {
    let quarters = |[a, b, c]: [Vec3; 3]| {
        let (ab, bc, ca) = (a.midpoint(b), b.midpoint(c), c.midpoint(a));
        [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]
    };
    level_of(
        soups(level)
            .into_iter()
            .map(|soup| soup.into_iter().flat_map(quarters).collect()),
    )
}

/// All objects as one mesh.
pub fn merged(level: &Level) -> Level {
    level_of([soups(level).concat()])
}
