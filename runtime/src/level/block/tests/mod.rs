//! Rooms, cuts, clips and outlines, each against a count or a sum that uses no boolean.

mod examples;
mod properties;

use std::collections::HashMap;

use glam::{DVec3, Vec3};

use crate::level::{Level, Object, ObjectId};

/// Thinner than this, in metres, a triangle is a sliver.
const SLIVER: f64 = 2e-6;

fn level(text: &str) -> Level {
    Level::from_toml("a.level.toml", &format!("version = 2\n{text}")).unwrap()
}

/// The triangles of an object, in the world.
fn triangles(level: &Level, id: ObjectId) -> Vec<[DVec3; 3]> {
    let mut triangles = Vec::new();
    for placed in level.placed_nodes_of(id) {
        let transform = placed.transform.as_daffine3();
        for primitive in placed.primitives() {
            for triangle in &primitive.triangles {
                let corners = triangle.map(|index| primitive.positions[index as usize]);
                let mut corners = corners.map(|it| transform.transform_point3(it.as_dvec3()));
                if transform.matrix3.determinant() < 0.0 {
                    corners.swap(1, 2);
                }
                triangles.push(corners);
            }
        }
    }
    triangles
}

fn all_triangles(level: &Level) -> Vec<[DVec3; 3]> {
    let ids = level.objects.keys();
    ids.flat_map(|id| triangles(level, *id)).collect()
}

fn volume(triangles: &[[DVec3; 3]]) -> f64 {
    let Some([apex, ..]) = triangles.first() else {
        return 0.0;
    };
    let volumes = triangles
        .iter()
        .map(|[a, b, c]| (a - apex).dot((b - a).cross(c - a)));
    volumes.sum::<f64>() / 6.0
}

fn area(triangles: &[[DVec3; 3]]) -> f64 {
    let areas = triangles
        .iter()
        .map(|[a, b, c]| (b - a).cross(c - a).length());
    areas.sum::<f64>() / 2.0
}

/// How many closed shells hold a point, by the solid angle that their triangles cover.
fn winding(triangles: &[[DVec3; 3]], point: Vec3) -> i32 {
    let mut angle = 0.0;
    for triangle in triangles {
        let [a, b, c] = triangle.map(|corner| (corner - point.as_dvec3()).normalize());
        angle += 2.0
            * a.dot(b.cross(c))
                .atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a));
    }
    (angle / (4.0 * std::f64::consts::PI)).round() as i32
}

fn is_solid(level: &Level, point: [f32; 3]) -> bool {
    winding(&all_triangles(level), point.into()) > 0
}

/// Whether each edge is run along as often in one direction as in the other.
fn is_closed(triangles: &[[DVec3; 3]]) -> bool {
    let mut balances: HashMap<_, i32> = HashMap::new();
    for triangle in triangles {
        let [a, b, c] = triangle.map(|corner| (corner + 0.0).to_array().map(f64::to_bits));
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let balance = balances.entry((from.min(to), from.max(to))).or_default();
            *balance += if from < to { 1 } else { -1 };
        }
    }
    balances.values().all(|balance| *balance == 0)
}

fn slivers(triangles: &[[DVec3; 3]]) -> Vec<[DVec3; 3]> {
    let is_sliver = |triangle: &&[DVec3; 3]| {
        let [a, b, c] = **triangle;
        let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
        (b - a).cross(c - a).length() / longest < SLIVER
    };
    triangles.iter().filter(is_sliver).copied().collect()
}

fn named<'a>(level: &'a Level, name: &str) -> (ObjectId, &'a Object) {
    let mut objects = level.objects.iter();
    let (id, object) = objects.find(|(_, object)| object.name == name).unwrap();
    (*id, object)
}
