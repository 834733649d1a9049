//! The peer: `rerecast`'s polygon navmesh, which is where other cover generators begin.

use glam::UVec3;
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;
use rerecast::{AreaType, ConfigBuilder, HeightfieldBuilder, PolygonNavmesh, TriMesh};

/// In metres.
const CELL_WIDTH: f32 = 0.1;
/// In metres.
const CELL_HEIGHT: f32 = 0.05;

/// The world's colliding triangles before they are simplified, as the peer takes them.
pub fn input(world: &World) -> TriMesh {
    let mut mesh = TriMesh::default();
    world.for_each_source_triangle(|corners| {
        mesh.indices
            .push(UVec3::new(0, 1, 2) + mesh.vertices.len() as u32);
        mesh.vertices
            .extend(corners.map(|corner| corner.as_vec3a()));
        mesh.area_types.push(AreaType::NOT_WALKABLE);
    });
    mesh
}

/// Builds the navmesh for the same body.
pub fn build(mut mesh: TriMesh, profile: &Profile) -> crate::Outcome<PolygonNavmesh> {
    let aabb = mesh.compute_aabb().ok_or("the level is empty")?;
    let body = &profile.body;
    let config = ConfigBuilder {
        aabb,
        agent_radius: body.radius,
        agent_height: body.height,
        cell_size_fraction: body.radius / CELL_WIDTH,
        cell_height_fraction: body.radius / CELL_HEIGHT,
        walkable_climb: body.step_height,
        walkable_slope_angle: body.max_slope.to_radians(),
        ..ConfigBuilder::default()
    }
    .build();
    mesh.mark_walkable_triangles(config.walkable_slope_angle);
    let mut field = HeightfieldBuilder {
        aabb,
        cell_size: config.cell_size,
        cell_height: config.cell_height,
    }
    .build()?;
    field.rasterize_triangles(&mesh, config.walkable_climb)?;
    field.filter_low_hanging_walkable_obstacles(config.walkable_climb);
    field.filter_ledge_spans(config.walkable_height, config.walkable_climb);
    field.filter_walkable_low_height_spans(config.walkable_height);
    let mut compact = field.into_compact(config.walkable_height, config.walkable_climb)?;
    compact.erode_walkable_area(config.walkable_radius);
    compact.build_distance_field();
    compact.build_regions(
        config.border_size,
        config.min_region_area,
        config.merge_region_area,
    )?;
    let contours = compact.build_contours(
        config.max_simplification_error,
        config.max_edge_len,
        config.contour_flags,
    );
    Ok(contours.into_polygon_mesh(config.max_vertices_per_polygon)?)
}
