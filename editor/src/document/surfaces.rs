//! Tags and presets, for the selection or for one part of it.
//!
//! A *part* is a face of a block or a material of an import, by name.

use std::collections::BTreeSet;

use parapet_runtime::level::{
    Block, Kind, Object, ObjectId, PlacedNode, Preset, Surface, Tag, Tags,
};
use parapet_runtime::world::Hit;

use super::cuts::is_cut;
use super::target::Target;
use super::{Document, Edit};

/// What holds for one primitive, once all that it inherits is taken into account.
#[derive(PartialEq)]
struct EffectiveSurface {
    tags: Tags,
    preset: Option<Preset>,
}

/// The distinct surfaces in a selection.
#[derive(Default)]
pub(crate) struct Surfaces(Vec<EffectiveSurface>);

/// A change to the surface of a target or a part.
#[derive(Clone, Copy)]
enum SurfaceChange {
    Tag { tag: Tag, on: bool },
    Replace(Surface),
}

impl Surfaces {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether a tag holds for all of them or for none. `None` is a mixture.
    pub fn has(&self, tag: Tag) -> Option<bool> {
        common_value(self.0.iter().map(|surface| surface.tags.has(tag)))
    }

    /// Whether all of them have this preset or, given `None`, have none.
    pub fn has_preset(&self, preset: Option<Preset>) -> bool {
        common_value(self.0.iter().map(|surface| surface.preset)) == Some(preset)
    }

    /// Adds what a cut gives to the faces that it makes, or to one of them.
    fn add_cut(&mut self, cut: &Object, part: Option<&str>) {
        for face in Block::FACES {
            let (tags, preset) = cut.face_surface(face);
            let surface = EffectiveSurface { tags, preset };
            if part.is_none_or(|part| part == face) && !self.0.contains(&surface) {
                self.0.push(surface);
            }
        }
    }

    /// Adds the surfaces of a node's primitives, or only those of one part.
    fn add_node(&mut self, node: &PlacedNode, part: Option<&str>) {
        let material = part.map(|part| material_name(node.object, part));
        for (primitive, (tags, preset)) in node.primitives().iter().zip(node.surfaces()) {
            let is_wanted = material.is_none_or(|name| primitive.part_name() == name);
            let surface = EffectiveSurface { tags, preset };
            if is_wanted && !self.0.contains(&surface) {
                self.0.push(surface);
            }
        }
    }
}

impl SurfaceChange {
    fn apply(self, surface: &mut Surface) {
        match self {
            Self::Tag { tag, on } => surface.tags.set(tag, on),
            Self::Replace(new) => *surface = new,
        }
    }

    /// Clears the setting that this change is about, so that the surface inherits it.
    fn clear(self, surface: &mut Surface) {
        match self {
            Self::Tag { tag, .. } => surface.tags.unset(tag),
            Self::Replace(_) => *surface = Surface::default(),
        }
    }
}

impl Document {
    /// The name of the face or material that a ray has hit.
    pub fn part_at(&self, hit: &Hit) -> Option<String> {
        let object = self.level.objects.get(&hit.node.object)?;
        if object.as_block().is_some() {
            let level = &self.level;
            let (_, face) = level.block_face_at(hit.node, hit.primitive, hit.point, hit.normal)?;
            return face.map(Into::into);
        }
        let node = object.model().nodes.get(hit.node.node)?;
        let primitive = node.mesh.as_ref()?.primitives.get(hit.primitive)?;
        let name = &primitive.material.name;
        (!name.is_empty()).then(|| name.clone())
    }

    /// The faces of a block, or the named materials of an import in alphabetical order.
    pub fn parts_of(&self, target: Target) -> Vec<&str> {
        let Some(object) = target.object_in(&self.level) else {
            return Vec::new();
        };
        if matches!(object.kind(), Kind::Block(_)) {
            return Block::FACES.into();
        }
        let nodes = &object.model().nodes[target.nodes(&self.level)];
        let meshes = nodes.iter().filter_map(|node| node.mesh.as_ref());
        let names: BTreeSet<&str> = meshes
            .flat_map(|mesh| &mesh.primitives)
            .map(|primitive| primitive.material.name.as_str())
            .filter(|name| !name.is_empty())
            .collect();
        names.into_iter().collect()
    }

    /// What holds in the selection, or in one part of it.
    pub fn surfaces(&self, part: Option<&str>) -> Surfaces {
        let mut objects: Vec<ObjectId> = self.selection.iter().map(|it| it.object).collect();
        objects.dedup();
        let mut surfaces = Surfaces::default();
        for id in objects {
            if let Some(cut) = self.level.objects.get(&id).filter(|it| is_cut(it)) {
                surfaces.add_cut(cut, part);
            }
            for node in self.level.placed_nodes_of(id) {
                if self.is_selected(node.id) {
                    surfaces.add_node(&node, part);
                }
            }
            if self
                .level
                .objects
                .get(&id)
                .is_some_and(|it| it.prefab().is_some())
            {
                let members = self.level.members_of(id).into_iter();
                for node in members.flat_map(|member| self.level.placed_nodes_of(member)) {
                    surfaces.add_node(&node, part);
                }
            }
        }
        surfaces
    }

    /// Switches a tag on or off for the selection, or for one part of it.
    pub fn set_tag(&mut self, part: Option<&str>, tag: Tag, on: bool) {
        self.apply("tagging", |edit| {
            edit.change_surfaces(part, SurfaceChange::Tag { tag, on });
        });
    }

    /// Sets a preset, or none, and clears the tags that were set singly.
    pub fn set_preset(&mut self, part: Option<&str>, preset: Option<Preset>) {
        let surface = preset.map(Surface::from).unwrap_or_default();
        self.apply("setting a preset", |edit| {
            edit.change_surfaces(part, SurfaceChange::Replace(surface));
        });
    }
}

impl Edit<'_> {
    fn change_surfaces(&mut self, part: Option<&str>, change: SurfaceChange) {
        for target in self.selection.clone() {
            let nodes = target.nodes(self.level());
            let Some(object) = self.object(target.object) else {
                continue;
            };
            if matches!(object.kind(), Kind::Marker(_) | Kind::Entity { .. }) {
                continue;
            }
            if let Some(part) = part {
                update_part(object, part, |surface| change.apply(surface));
                continue;
            }
            // What was set on the nodes and parts inside the target would hide the change.
            for (_, node) in object.overrides.range_mut(nodes) {
                change.clear(&mut node.surface);
            }
            if let Some(node) = target.node {
                change.apply(&mut object.overrides.entry(node).or_default().surface);
                continue;
            }
            for part in object.parts().clone().keys() {
                update_part(object, part, |surface| change.clear(surface));
            }
            change.apply(&mut object.surface);
        }
    }
}

fn update_part(object: &mut Object, part: &str, update: impl FnOnce(&mut Surface)) {
    let mut surface = object.parts().get(part).copied().unwrap_or_default();
    update(&mut surface);
    object.set_part(part, surface);
}

/// The name of the material that draws a part. The faces of a block that have no surface of their
/// own share one with no name.
fn material_name<'a>(object: &Object, part: &'a str) -> &'a str {
    let is_block = matches!(object.kind(), Kind::Block(_));
    let is_set_apart = object.parts().contains_key(part) || object.paint(Some(part)).is_some();
    if is_block && !is_set_apart { "" } else { part }
}

/// The value that all have, if there are any and they agree.
fn common_value<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    let first = values.next()?;
    values.all(|other| other == first).then_some(first)
}
