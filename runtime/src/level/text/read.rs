//! Reading a `.level.toml`.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::VERSION;
use super::remarks::Remarks;
use super::values::{self, choice};
use crate::file::table::{Entry, Table, TomlFile};
use crate::file::{BACKSLASH_ADVICE, FileError};
use crate::level::files::Disk;
use crate::level::imports::resolved;
use crate::level::node_names::NodeName;
use crate::level::{
    Block, Files, Kind, Level, Loaded, Marker, Model, NodeOverride, Object, ObjectId, Placement,
    Shape, limits,
};

/// An object with a larger id is given a new one, so that ids never run out.
const MAX_ID: u32 = 1 << 30;

/// What objects share: each file is read once however often it is placed, and equal blocks have one model.
struct Reader<'a> {
    files: &'a dyn Files,
    folder: &'a Path,
    /// About imports that can't be read whole.
    warnings: Vec<FileError>,
    remarks: Remarks,
    imports: HashMap<PathBuf, Arc<Model>>,
    blocks: HashMap<String, Arc<Model>>,
}

impl Level {
    /// The small level that is built in, which shows every class of surface.
    pub fn sample() -> Result<Self, FileError> {
        Self::from_toml("the sample level", parapet_assets::SAMPLE_LEVEL)
    }

    /// Reads a level from its text. `file` is the name that errors give, and imports are relative to it.
    ///
    /// Unlike [`Level::open`], this has no warnings: an import that can't be read whole is an error.
    pub fn from_toml(file: &str, text: &str) -> Result<Self, FileError> {
        let (Loaded { level, warnings }, _) = Self::parse(&Disk, file, text)?;
        warnings.into_iter().next().map_or(Ok(level), Err)
    }

    /// Like [`Level::from_toml`], but an import that can't be read is a warning, and stays in the level with no geometry.
    #[doc(hidden)]
    pub fn read(file: &str, text: &str) -> Result<Loaded, FileError> {
        Self::read_from(&Disk, file, text)
    }

    pub(in crate::level) fn read_from(
        files: &dyn Files,
        file: &str,
        text: &str,
    ) -> Result<Loaded, FileError> {
        let (mut loaded, remarks) = Self::parse(files, file, text)?;
        loaded.warnings.extend(remarks.into_warnings(file));
        Ok(loaded)
    }

    fn parse(files: &dyn Files, file: &str, text: &str) -> Result<(Loaded, Remarks), FileError> {
        let toml = TomlFile::parse(file, text)?;
        toml.root().check_version(VERSION)?;
        let (mut root, mut level) = (toml.root().table()?, Self::default());
        root.take("version");
        if let Some(entry) = root.take("wall_run") {
            level.wall_run_opt_in =
                choice(entry, "setting", &[("opt-out", false), ("opt-in", true)])?;
        }
        let lists = [
            root.list("marker")?,
            root.list("block")?,
            root.list("import")?,
        ];
        root.finish()?;
        let folder = Path::new(file).parent().unwrap_or(Path::new(""));
        let mut reader = Reader {
            files,
            folder,
            warnings: Vec::new(),
            remarks: Remarks::default(),
            imports: HashMap::new(),
            blocks: HashMap::new(),
        };
        let mut unnumbered = Vec::new();
        for (entries, read) in
            lists
                .into_iter()
                .zip([Reader::marker, Reader::block, Reader::import])
        {
            for entry in entries {
                let mut table = entry.table()?;
                let id = table
                    .take("id")
                    .map(Entry::whole)
                    .transpose()?
                    .filter(|id| *id <= MAX_ID)
                    .map(ObjectId);
                let object = read(&mut reader, &mut table)?;
                table.finish()?;
                for cause in object.lost_parts() {
                    reader.remarks.add(entry, cause);
                }
                // A merge, or a copy made by hand, leaves two objects with one id.
                match id.filter(|id| !level.objects.contains_key(id)) {
                    Some(id) => _ = level.objects.insert(id, object),
                    None => unnumbered.push(object),
                }
            }
        }
        unnumbered
            .into_iter()
            .for_each(|object| _ = level.add(object));
        let warnings = reader.warnings;
        Ok((Loaded { level, warnings }, reader.remarks))
    }
}

/// What every object has.
fn common(table: &mut Table) -> Result<Object, FileError> {
    let [name, group] = ["name", "group"].map(|key| table.take(key).map(Entry::text).transpose());
    let ([at, turn, scale], plain) = (
        values::placement(table, limits::PLACE)?,
        Placement::default(),
    );
    Ok(Object {
        name: name?.unwrap_or_default().into(),
        group: group?.map(Into::into),
        placement: Placement {
            at: at.unwrap_or(plain.at),
            turn: turn.unwrap_or(plain.turn),
            scale: scale.unwrap_or(plain.scale),
        },
        hidden: values::switch(table, "hidden")?,
        locked: values::switch(table, "locked")?,
        dismissed: table
            .list("dismissed")?
            .into_iter()
            .map(|key| key.text().map(str::to_owned))
            .collect::<Result<_, _>>()?,
        ..Object::default()
    })
}

/// What every object with geometry has. `parts` is the key of its faces or materials.
fn solid(
    table: &mut Table,
    parts: &'static str,
    name_of: fn(Entry) -> Result<String, FileError>,
    remarks: &mut Remarks,
) -> Result<Object, FileError> {
    let mut object = Object {
        surface: values::surface(table, remarks)?,
        motion: values::motion(table, remarks)?,
        ..common(table)?
    };
    for entry in table
        .take(parts)
        .map(Entry::exact_entries)
        .transpose()?
        .unwrap_or_default()
    {
        let mut part = entry.table()?;
        let name = name_of(entry)?;
        if object.parts.contains_key(&name) {
            let cause =
                format_args!("the {parts} `{name}` has two tables, and only this one counts");
            remarks.add(entry, cause);
        }
        object.set_part(&name, values::surface(&mut part, remarks)?);
        part.finish()?;
    }
    Ok(object)
}

fn named(mut object: Object, table: &Table, default: &str) -> Object {
    if !table.has("name") {
        object.name = default
            .char_indices()
            .map(|(at, it)| if at == 0 { it.to_ascii_uppercase() } else { it })
            .collect();
    }
    object
}

impl Reader<'_> {
    fn marker(&mut self, table: &mut Table) -> Result<Object, FileError> {
        let (mut object, kind) = (common(table)?, table.take("kind"));
        let mut marker = choice(
            table.need(kind, "marker", "kind")?,
            "marker",
            &Marker::KINDS,
        )?;
        if let Some((size, entry)) = marker
            .size_mut()
            .and_then(|size| Some((size, table.take("size")?)))
        {
            *size = entry.vector(&limits::SIZE)?;
        }
        match &mut marker {
            Marker::Checkpoint { order, .. } => {
                let mut number = 1.0;
                values::number(table, "order", &mut number, limits::ORDER, "")?;
                *order = number as u32;
            }
            Marker::Light {
                color,
                lumens,
                range,
            } => {
                values::color(table, color)?;
                values::number(table, "lumens", lumens, limits::LUMENS, "")?;
                values::number(table, "range", range, limits::RANGE, "m")?;
            }
            _ => {}
        }
        table.refuse(
            &["size", "order", "color", "lumens", "range"],
            marker.name(),
        )?;
        object.set_marker(marker);
        Ok(named(object, table, marker.name()))
    }

    fn block(&mut self, table: &mut Table) -> Result<Object, FileError> {
        let face_name = |face: Entry| {
            crate::file::lookup("face", face.key, &Block::FACES.map(|name| (name, name)))
                .map(Into::into)
                .map_err(|cause| face.error(cause))
        };
        let mut object = solid(table, "face", face_name, &mut self.remarks)?;
        let shape = table.take("shape").map_or(Ok(Shape::Box), |entry| {
            choice(entry, "shape", &Shape::KINDS)
        })?;
        let mut block = Block::new(shape, glam::Vec3::ONE);
        if let Shape::Doorway(opening) | Shape::Window(opening, _) = &mut block.shape
            && let Some(entry) = table.take("opening")
        {
            *opening = entry.numbers(&limits::SIZE, "m")?.into();
        }
        match &mut block.shape {
            Shape::CurvedWall(turn) => values::number(table, "turn", turn, limits::BEND, "°")?,
            Shape::Window(_, sill) => values::number(table, "sill", sill, limits::SILL, "m")?,
            _ => {}
        }
        table.refuse(&["turn", "opening", "sill"], shape.name())?;
        values::color(table, &mut block.color)?;
        let size = table.take("size");
        block.size = table.need(size, "block", "size")?.vector(&limits::SIZE)?;
        object.kind = Kind::Block(block);
        let model = self
            .blocks
            .entry(format!("{block:?}{:?}", object.parts.keys()))
            .or_insert_with(|| {
                object.build_block();
                object.model.clone()
            });
        object.model = model.clone();
        Ok(named(object, table, "block"))
    }

    /// A file that can't be read is a warning, and its place and changes are kept for when it can.
    fn import(&mut self, table: &mut Table) -> Result<Object, FileError> {
        let mut object = solid(
            table,
            "material",
            |material| Ok(material.key.into()),
            &mut self.remarks,
        )?;
        let (nodes, file) = (table.list("node")?, table.take("file"));
        let file = table.need(file, "import", "file")?;
        let relative = file.text()?.replace('\\', "/");
        let path = self
            .files
            .find(self.folder, &relative)
            .unwrap_or_else(|| self.folder.join(&relative));
        let model = self.imports.entry(resolved(&path)).or_insert_with(|| {
            let model = crate::level::gltf::import(self.files, &path, &mut self.warnings);
            Arc::new(model.unwrap_or_else(|mut error| {
                // The `\t` of "art\tower.glb" has become a tab by now.
                if relative.contains(char::is_control) {
                    error.cause += &format!("; {BACKSLASH_ADVICE}");
                }
                self.warnings.push(file.error(error));
                Model::default()
            }))
        });
        object.relink(&path, model.clone());
        let mut changes = Vec::new();
        let mut changed = HashSet::new();
        for entry in nodes {
            let (name, change) = node(entry, &mut self.remarks)?;
            if !changed.insert(name.clone()) {
                let path = name.path.join(" / ");
                let cause =
                    format_args!("the node {path:?} has two tables, and only this one counts");
                self.remarks.add(entry, cause);
            }
            changes.push((name, change));
        }
        object.set_named_overrides(changes);
        self.warnings.extend(object.lost_nodes());
        Ok(named(
            object,
            table,
            &path.file_stem().unwrap_or_default().to_string_lossy(),
        ))
    }
}

fn node(entry: Entry, remarks: &mut Remarks) -> Result<(NodeName, NodeOverride), FileError> {
    let mut table = entry.table()?;
    let [at, turn, scale] = values::placement(&mut table, limits::LOCAL_PLACE)?;
    let (hidden, only) = (
        values::switch(&mut table, "hidden")?,
        values::switch(&mut table, "only")?,
    );
    let change = NodeOverride {
        at,
        turn,
        scale,
        surface: values::surface(&mut table, remarks)?,
        hidden,
        only,
    };
    let (number, path) = (
        table.take("number").map_or(Ok(1), Entry::whole)? as usize,
        table.take("path"),
    );
    let names = table.need(path, "node", "path")?.items()?;
    let path = names
        .into_iter()
        .map(|name| name.text().map(str::to_owned))
        .collect::<Result<_, _>>()?;
    table.finish().map(|()| (NodeName { path, number }, change))
}

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use proptest::prelude::*;

    use super::*;

    fn refusal(text: &str) -> String {
        Level::from_toml("a.level.toml", text)
            .unwrap_err()
            .to_string()
    }

    #[test]
    fn mistakes_are_refused_with_their_line_and_a_remedy() {
        assert_eq!(
            refusal("\n[[block]]\nat = [0, 0, 0]"),
            "a.level.toml: line 2: this block has no `size`"
        );
        assert!(
            refusal("[[block]]\nsize = [1, 1]").contains("line 2: `size` must be three numbers")
        );
        assert!(refusal("[[block]]\nshape = \"stair\"").ends_with("the nearest is `stairs`"));
        assert!(
            refusal("[[block]]\nsize = [1, 1, 1]\ntags = [\"NoWalRun\"]").ends_with("`NoWallRun`")
        );
        assert!(refusal("version = 9").contains("newer Parapet"));
        assert!(refusal("[[block]]\nsise = [1, 1, 1]").ends_with("the nearest is `size`"));
        assert!(
            refusal("[[block]]\nsize = [1, 1, 1]\nsill = 1")
                .contains("line 3: a box has no `sill`")
        );
        assert!(
            refusal("[[block]]\nsize = [1, 1, 1]\nface.fromt.preset = 'hazard'")
                .ends_with("`front`")
        );
    }

    #[test]
    fn ids_are_kept_and_those_that_are_missing_or_taken_are_given_out() {
        let marker = |id: &str| format!("[[marker]]\nkind = 'finish'\n{id}\n");
        let level =
            Level::from_toml("", &["", "id = 7", "id = 7", "id = 3"].map(marker).concat()).unwrap();
        assert_eq!(
            level.objects.keys().map(|id| id.0).collect::<Vec<_>>(),
            [3, 7, 8, 9]
        );
    }

    #[test]
    fn the_start_keeps_its_place_and_yaw() {
        let start = Level::from_toml(
            "",
            "marker = [{ kind = 'start', at = [1, 2, 3], yaw = 90 }]",
        )
        .unwrap()
        .start()
        .unwrap();
        assert_eq!(start.position, Vec3::new(1.0, 2.0, 3.0));
        assert!((start.yaw - 90.0).abs() < 1e-3);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(128))]

        #[test]
        fn a_damaged_file_reads_or_is_refused_at_a_line(seed: u64) {
            let bytes = crate::testing::damage(parapet_assets::SAMPLE_LEVEL.as_bytes(), seed);
            if let Err(error) = Level::from_toml("f", &String::from_utf8_lossy(&bytes)) {
                prop_assert!(error.place.is_some(), "{error}");
            }
        }
    }
}
