//! The outlines of cuts.
//!
//! They are one mesh rather than painted, so that walls hide them and hundreds cost next to nothing.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;

use super::picture::Viewport;
use super::room_outlines::OutlineMaterial;
use crate::colors::CUT;
use crate::document::Document;

/// What is in the picture.
#[derive(Default)]
pub(super) struct Drawn {
    /// The document's revision, or `None` in play.
    revision: Option<u64>,
    /// Both ends of each line.
    ends: Vec<Vec3>,
    entity: Option<Entity>,
    material: Option<Handle<OutlineMaterial>>,
}

pub(super) fn sync(
    mut commands: Commands,
    document: Res<Document>,
    viewport: Res<Viewport>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<OutlineMaterial>>,
    mut drawn: Local<Drawn>,
) {
    let revision = (!viewport.playing).then(|| document.revision());
    if std::mem::replace(&mut drawn.revision, revision) == revision {
        return;
    }
    let shown = document.cuts().filter(|_| !viewport.playing);
    let edges = shown.flat_map(|(_, shape)| &shape.edges);
    let ends: Vec<Vec3> = edges.flatten().copied().collect();
    if ends == drawn.ends {
        return;
    }
    drawn.ends.clone_from(&ends);
    if let Some(old) = drawn.entity.take() {
        commands.entity(old).despawn();
    }
    if ends.is_empty() {
        return;
    }
    let material = drawn.material.get_or_insert_with(|| {
        let color = Color::srgb_u8(CUT.r(), CUT.g(), CUT.b());
        materials.add(OutlineMaterial::over_rooms(color))
    });
    let mesh = Mesh::new(PrimitiveTopology::LineList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, ends);
    let entity = commands.spawn((
        Name::new("Cut outlines"),
        Mesh3d(meshes.add(mesh)),
        MeshMaterial3d(material.clone()),
    ));
    drawn.entity = Some(entity.id());
}
