//! Tags and presets, for the selection or for one face or material of it.

use parapet_runtime::level::{Block, Kind, Preset, Surface, Tag, Tags};
use parapet_runtime::world::Hit;

use super::{Document, Target};

/// The value that all have, if they agree.
fn shared<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    let first = values.next()?;
    values.all(|other| other == first).then_some(first)
}

/// The tags and presets that hold in a selection.
#[derive(Default)]
pub(crate) struct Surfaces(Vec<(Tags, Option<Preset>)>);

impl Surfaces {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether a tag holds for all of it or for none. `None` is a mixture.
    pub fn has(&self, tag: Tag) -> Option<bool> {
        shared(self.0.iter().map(|(tags, _)| tags.has(tag)))
    }

    /// Whether all of it wears this preset, or none if that is `None`.
    pub fn wears(&self, preset: Option<Preset>) -> bool {
        shared(self.0.iter().map(|(_, preset)| *preset)) == Some(preset)
    }
}

impl Document {
    /// The name of the face or material that a ray has met.
    pub fn part_at(&self, hit: &Hit) -> Option<String> {
        let object = self.level.objects.get(&hit.node.object)?;
        if let Kind::Block(block) = object.kind() {
            let into = object.placement.transform().inverse();
            return Some(
                block
                    .face_at(
                        into.transform_point3(hit.point),
                        into.transform_vector3(hit.normal),
                    )
                    .into(),
            );
        }
        let mesh = object.model().nodes.get(hit.node.node)?.mesh.as_ref()?;
        Some(mesh.primitives.get(hit.primitive)?.material.name.clone())
            .filter(|name| !name.is_empty())
    }

    /// The faces of a block, or the named materials of an import.
    pub fn parts_of(&self, target: Target) -> Vec<&str> {
        let Some(object) = self.level.objects.get(&target.object) else {
            return Vec::new();
        };
        if matches!(object.kind(), Kind::Block(_)) {
            return Block::FACES.into();
        }
        let meshes = object.model().nodes[target.nodes(&self.level)]
            .iter()
            .filter_map(|node| node.mesh.as_ref());
        let names = meshes
            .flat_map(|mesh| &mesh.primitives)
            .map(|part| part.material.name.as_str());
        names
            .filter(|name| !name.is_empty())
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .collect()
    }

    /// What holds in the selection, or in one face or material of it.
    pub fn surfaces(&self, part: Option<&str>) -> Surfaces {
        let (mut found, targets) = (Vec::new(), Vec::from_iter(&self.selection));
        for id in targets
            .chunk_by(|a, b| a.object == b.object)
            .map(|same| same[0].object)
        {
            for placed in self
                .level
                .placed_nodes_of(id)
                .into_iter()
                .filter(|placed| self.is_selected(placed.id))
            {
                // The faces that have no surface of their own share a primitive with no name.
                let is_shared = |face: &str| {
                    matches!(placed.object.kind(), Kind::Block(_))
                        && !placed.object.parts().contains_key(face)
                };
                let wanted = part.map(|part| if is_shared(part) { "" } else { part });
                let primitives = placed.primitives().iter().zip(placed.surfaces());
                for (_, surface) in
                    primitives.filter(|(it, _)| wanted.is_none_or(|name| it.material.name == name))
                {
                    found.extend((!found.contains(&surface)).then_some(surface));
                }
            }
        }
        Surfaces(found)
    }

    pub fn set_tag(&mut self, part: Option<&str>, tag: Tag, on: bool) {
        self.change_surfaces(
            "tagging",
            part,
            |own| own.tags.set(tag, on),
            |below| below.tags.unset(tag),
        );
    }

    /// Sets a preset, or none, and clears the tags that were set singly.
    pub fn set_preset(&mut self, part: Option<&str>, preset: Option<Preset>) {
        let surface = preset.map(Surface::from).unwrap_or_default();
        self.change_surfaces(
            "setting a preset",
            part,
            |own| *own = surface,
            |below| *below = Surface::default(),
        );
    }

    /// `below` is for the nodes and faces within, whose own settings would hide the change.
    fn change_surfaces(
        &mut self,
        name: &'static str,
        part: Option<&str>,
        own: impl Fn(&mut Surface),
        below: impl Fn(&mut Surface),
    ) {
        self.apply(name, |edit| {
            for target in edit.selection.clone() {
                let nodes = target.nodes(edit.level());
                let Some(object) = edit
                    .object(target.object)
                    .filter(|it| !matches!(it.kind(), Kind::Marker(_)))
                else {
                    continue;
                };
                let change_part =
                    |name: &str,
                     change: &dyn Fn(&mut Surface),
                     object: &mut parapet_runtime::level::Object| {
                        let mut surface = object.parts().get(name).copied().unwrap_or_default();
                        change(&mut surface);
                        object.set_part(name, surface);
                    };
                if let Some(part) = part {
                    change_part(part, &own, object);
                    continue;
                }
                object
                    .overrides
                    .range_mut(nodes)
                    .for_each(|(_, change)| below(&mut change.surface));
                if let Some(node) = target.node {
                    own(&mut object.overrides.entry(node).or_default().surface);
                } else {
                    object
                        .parts()
                        .clone()
                        .keys()
                        .for_each(|name| change_part(name, &below, object));
                    own(&mut object.surface);
                }
            }
        });
    }
}
