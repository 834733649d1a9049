//! Reading the table of one marker, block, import or entity.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::paints::{PaintKeys, PaintReader};
use super::remarks::Remarks;
use super::values::{self, choice};
use super::{List, blocks};
use crate::file::table::{Entry, Table};
use crate::file::{BACKSLASH_ADVICE, FileError, lookup};
use crate::level::game::read_fields;
use crate::level::groups;
use crate::level::node_names::NodeName;
use crate::level::prefab::{Reading, read_path_key};
use crate::level::{
    Block, Class, Kind, Marker, MemberOverride, Model, Motion, NodeOverride, Object, Placement,
    Purpose, limits,
};

/// Whether objects get their models, which takes most of the time that reading does.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Geometry {
    Load,
    Skip,
}

/// Reads the objects of one file.
pub(super) struct ObjectReader<'a, 'files> {
    reading: &'a mut Reading<'files>,
    folder: &'a Path,
    geometry: Geometry,
    pub remarks: Remarks,
    pub paints: PaintReader<'a>,
    /// Equal blocks share a model. The key describes the block and the faces that it sets apart.
    block_models: HashMap<String, Arc<Model>>,
    /// The keys that some kind of marker has, and those that some shape has.
    marker_keys: Vec<&'static str>,
    shape_keys: Vec<&'static str>,
}

impl<'a, 'files> ObjectReader<'a, 'files> {
    /// `folder` is what imports are relative to.
    pub fn new(reading: &'a mut Reading<'files>, folder: &'a Path, geometry: Geometry) -> Self {
        let mut marker_keys = Vec::new();
        for (_, mut marker) in Marker::KINDS {
            marker_keys.extend(marker.parameters().map(|(parameter, _)| parameter.key));
        }
        Self {
            folder,
            geometry,
            remarks: Remarks::default(),
            paints: PaintReader::new(reading.files, folder, geometry),
            reading,
            block_models: HashMap::new(),
            marker_keys,
            shape_keys: blocks::shape_keys(),
        }
    }

    pub fn read(&mut self, list: List, table: &mut Table) -> Result<Object, FileError> {
        match list {
            List::Markers => self.marker(table),
            List::Blocks => self.block(table),
            List::Imports => self.import(table),
            List::Entities => entity(table),
        }
    }

    fn marker(&mut self, table: &mut Table) -> Result<Object, FileError> {
        let mut object = common(table)?;
        let kind = table.take_required("marker", "kind")?;
        let mut marker = choice(kind, "marker", &Marker::KINDS)?;
        name_if_unnamed(&mut object, table, &marker.name().replace('-', " "));
        if let Marker::Image { size } = marker {
            self.paints.sketch(&mut object, table, size)?;
            if !table.has("file") {
                let cause = format_args!("{:?} has no `file`, so it shows nothing", object.name);
                self.remarks.add(kind, cause);
            }
        } else {
            values::parameters(table, marker.parameters())?;
            if marker.target().is_some() {
                table.take_required(marker.name(), Marker::TARGET_KEY)?;
            }
            object.set_marker(marker);
        }
        table.refuse(&self.marker_keys, marker.name())?;
        Ok(object)
    }

    fn block(&mut self, table: &mut Table) -> Result<Object, FileError> {
        let mut face_paints = Vec::new();
        let mut object = self.solid(table, "face", |face, keys| {
            let name = face_name(face)?;
            face_paints.push((name, PaintKeys::take(keys)));
            Ok(name.into())
        })?;
        name_if_unnamed(&mut object, table, "block");
        let own_paint = PaintKeys::take(table);
        blocks::read(&mut object, table, &self.shape_keys, &mut self.remarks)?;
        // The solids of version 1 keep the name that they have always had.
        if let Some(block) = object.as_block().copied()
            && (block.purpose != Purpose::Solid || block.shape.info().points.is_some())
        {
            name_if_unnamed(&mut object, table, block.label());
        }
        self.paints
            .block(&mut object, own_paint, &face_paints, &mut self.remarks)?;
        // The others are built once all their neighbours are known.
        if self.geometry == Geometry::Load && object.is_simple_block() {
            self.share_block_model(&mut object);
        }
        Ok(object)
    }

    fn share_block_model(&mut self, object: &mut Object) {
        let key = format!(
            "{:?}{:?}{:?}",
            object.kind,
            object.form,
            object.parts.keys()
        );
        if let Some(model) = self.block_models.get(&key) {
            object.model = model.clone();
        } else {
            object.build_block();
            self.block_models.insert(key, object.model.clone());
        }
    }

    fn import(&mut self, table: &mut Table) -> Result<Object, FileError> {
        let mut object = self.solid(table, "material", |material, _| Ok(material.key.into()))?;
        let nodes = table.list("node")?;
        let overrides = table.read("override", Entry::exact_entries)?;
        let is_unpacked = values::switch(table, "unpacked")?;
        let file = table.take_required("import", "file")?;
        let relative = file.text()?.replace('\\', "/");
        let path = self.reading.files.locate(self.folder, &relative);
        let model = match self.geometry {
            Geometry::Load => self.import_model(&path, file)?,
            Geometry::Skip => Arc::default(),
        };
        object.relink(&path, model);
        object.set_named_overrides(self.node_overrides(nodes)?);
        if let Kind::Import(import) = &mut object.kind {
            import.is_unpacked = is_unpacked;
        }
        for entry in overrides.unwrap_or_default() {
            object.set_member_override(read_path_key(entry)?, self.member_override(entry)?);
        }
        if object.prefab().is_some() && object.motion != Motion::Fixed {
            let cause = "a copy of a prefab doesn't move as a whole; let the objects in it move";
            self.remarks.add(file, cause);
        }
        self.reading.warnings.extend(object.lost_nodes());
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        name_if_unnamed(&mut object, table, stem.trim_end_matches(".level"));
        Ok(object)
    }

    /// A file that can't be read is a warning and an empty model, so that the object's place and
    /// changes are kept for when it can.
    fn import_model(&mut self, path: &Path, file: Entry) -> Result<Arc<Model>, FileError> {
        let mut error = match self.reading.model(path) {
            Ok(model) => return Ok(model),
            Err(error) if self.reading.is_refused() => return Err(error),
            Err(error) => error,
        };
        // The `\t` of "art\tower.glb" has become a tab by now.
        if file.text()?.contains(char::is_control) {
            error.cause += &format!("; {BACKSLASH_ADVICE}");
        }
        self.reading.warnings.push(file.error(error));
        Ok(Arc::default())
    }

    fn member_override(&mut self, entry: Entry) -> Result<MemberOverride, FileError> {
        let mut table = entry.table()?;
        let change = MemberOverride {
            fields: table.read("fields", read_fields)?.unwrap_or_default(),
            surface: values::surface(&mut table, &mut self.remarks)?,
        };
        table.finish()?;
        Ok(change)
    }

    fn node_overrides(
        &mut self,
        nodes: Vec<Entry>,
    ) -> Result<Vec<(NodeName, NodeOverride)>, FileError> {
        let mut changes = Vec::new();
        let mut seen = HashSet::new();
        for entry in nodes {
            let (name, change) = node(entry, &mut self.remarks)?;
            if !seen.insert(name.clone()) {
                let path = name.joined();
                let cause =
                    format_args!("the node {path:?} has two tables, and only this one counts");
                self.remarks.add(entry, cause);
            }
            changes.push((name, change));
        }
        Ok(changes)
    }

    /// What every object with geometry has. `parts_key` is the key of its faces or materials.
    /// `read_part` gives the name of one, and takes the keys that only this kind of part has.
    fn solid<'t>(
        &mut self,
        table: &mut Table<'t>,
        parts_key: &'static str,
        mut read_part: impl FnMut(Entry<'t>, &mut Table<'t>) -> Result<String, FileError>,
    ) -> Result<Object, FileError> {
        let mut object = Object {
            surface: values::surface(table, &mut self.remarks)?,
            motion: values::motion(table, &mut self.remarks)?,
            ..common(table)?
        };
        let parts = table.read(parts_key, Entry::exact_entries)?;
        for entry in parts.unwrap_or_default() {
            let mut part = entry.table()?;
            let name = read_part(entry, &mut part)?;
            if object.parts.contains_key(&name) {
                let cause = format_args!(
                    "the {parts_key} `{name}` has two tables, and only this one counts"
                );
                self.remarks.add(entry, cause);
            }
            object.set_part(&name, values::surface(&mut part, &mut self.remarks)?);
            part.finish()?;
        }
        Ok(object)
    }
}

fn entity(table: &mut Table) -> Result<Object, FileError> {
    let mut object = common(table)?;
    let size = table.read("size", |size| size.vector(&limits::SIZE))?;
    object.kind = Kind::Entity { size };
    let class = table.take_required("entity", "class")?.text()?;
    name_if_unnamed(&mut object, table, &Class::label_for(class));
    Ok(object)
}

/// What every object has.
fn common(table: &mut Table) -> Result<Object, FileError> {
    let name = table.read("name", Entry::text)?;
    let group = table.read("group", groups::read_path)?;
    let given = values::placement(table, limits::PLACE)?;
    let usual = Placement::default();
    let mut object = Object {
        name: name.unwrap_or_default().into(),
        placement: Placement {
            at: given.at.unwrap_or(usual.at),
            turn: given.turn.unwrap_or(usual.turn),
            scale: given.scale.unwrap_or(usual.scale),
        },
        hidden: values::switch(table, "hidden")?,
        locked: values::switch(table, "locked")?,
        dismissed: table.read("dismissed", Entry::texts)?.unwrap_or_default(),
        team: table.read("team", Entry::text)?.map(str::to_owned),
        class: table.read("class", Entry::text)?.map(str::to_owned),
        fields: table.read("fields", read_fields)?.unwrap_or_default(),
        ..Object::default()
    };
    object.set_group_path(group.unwrap_or_default());
    Ok(object)
}

/// Names an object after `default`, with a capital, unless its table has a name.
fn name_if_unnamed(object: &mut Object, table: &Table, default: &str) {
    if table.has("name") {
        return;
    }
    object.name = default.into();
    if let Some(first) = object.name.get_mut(..1) {
        first.make_ascii_uppercase();
    }
}

fn face_name(face: Entry) -> Result<&'static str, FileError> {
    let known = Block::FACES.map(|name| (name, name));
    lookup("face", face.key, &known).map_err(|cause| face.error(cause))
}

fn node(entry: Entry, remarks: &mut Remarks) -> Result<(NodeName, NodeOverride), FileError> {
    let mut table = entry.table()?;
    let placement = values::placement(&mut table, limits::LOCAL_PLACE)?;
    let change = NodeOverride {
        at: placement.at,
        turn: placement.turn,
        scale: placement.scale,
        hidden: values::switch(&mut table, "hidden")?,
        only: values::switch(&mut table, "only")?,
        surface: values::surface(&mut table, remarks)?,
    };
    let number = table.read("number", Entry::whole)?.unwrap_or(1) as usize;
    let path = table.take_required("node", "path")?.texts()?;
    table.finish()?;
    Ok((NodeName { path, number }, change))
}
