//! The peer for paths: `landmass`, on `rerecast`'s navmesh of the same level.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec3;
use landmass::{
    Archipelago, ArchipelagoOptions, FromAgentRadius, Island, NavigationMesh,
    PermittedAnimationLinks, PointSampleDistance3d, Transform, XYZ,
};
use parapet_runtime::tactics::PathQuery;
use parapet_survey::tactics::Battlefield;

use crate::tactics::Times;
use crate::{Outcome, PEER_EXTENT, navmesh};

/// An end is looked for this many metres above and below, since the navmesh has no detail heights.
const VERTICAL_SLACK: f32 = 1.5;

/// The peer has Z up.
fn to_peer(point: Vec3) -> landmass::Vec3 {
    landmass::Vec3::new(point.x, -point.z, point.y)
}

/// Times both on the queries that both find a path for. The peer's navmesh has no leaps.
pub fn compare(field: &Battlefield, queries: &[PathQuery]) -> Outcome {
    let rules = field.rules();
    if rules.world.bounds().size().max_element() > PEER_EXTENT {
        return Ok(());
    }
    let baked = navmesh::build(navmesh::input(rules.world), rules.profile)?;
    let cell = Vec3::new(baked.cell_size, baked.cell_height, baked.cell_size);
    let vertices = baked.vertices.iter();
    let mesh = NavigationMesh::<XYZ> {
        vertices: Vec::from_iter(vertices.map(|it| to_peer(baked.aabb.min + it.as_vec3() * cell))),
        polygons: Vec::from_iter(baked.polygons().map(|it| it.map(usize::from).collect())),
        polygon_type_indices: vec![0; baked.polygon_count()],
        height_mesh: None,
    };
    let radius = rules.profile.body.radius;
    let mut peer = Archipelago::<XYZ>::new(ArchipelagoOptions::from_agent_radius(radius));
    peer.add_island(Island::new(
        Transform::default(),
        Arc::new(mesh.validate()?),
    ));
    peer.update(0.0);
    let reach = PointSampleDistance3d {
        horizontal_distance: radius,
        distance_above: VERTICAL_SLACK,
        distance_below: VERTICAL_SLACK,
        ..PointSampleDistance3d::from_agent_radius(radius)
    };
    let find = |query: &PathQuery| {
        let from = peer.sample_point(to_peer(query.from), &reach).ok()?;
        let to = peer.sample_point(to_peer(query.to), &reach).ok()?;
        let path = peer.find_path(&from, &to, &HashMap::new(), PermittedAnimationLinks::All);
        path.ok()
    };
    let shared = Vec::from_iter(queries.iter().filter(|query| find(query).is_some()));
    let theirs = Times::of(&shared, |query| find(query));
    let ours = Times::of(&shared, |query| field.tactics().path(query, rules));
    println!(
        "  on the {} paths that landmass finds over {} polygons: {ours}; landmass {theirs}; \
         ratio of the means {:.2}",
        shared.len(),
        baked.polygon_count(),
        ours.mean() / theirs.mean()
    );
    Ok(())
}
