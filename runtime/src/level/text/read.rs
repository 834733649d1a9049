//! Reading a `.level.toml`.

use std::path::Path;

use super::objects::{Geometry, ObjectReader};
use super::remarks::Remarks;
use super::values::choice;
use super::{List, SOLID_BLOCKS_VERSION, VERSION};
use crate::file::FileError;
use crate::file::table::{Entry, TomlFile};
use crate::level::files::Disk;
use crate::level::ids::MAX_ID;
use crate::level::prefab::Reading;
use crate::level::{Files, Level, Loaded, NamedGame, NamedProfile, Object, ObjectId};

impl Level {
    /// The small level that is built in, which shows every class of surface.
    pub fn sample() -> Result<Self, FileError> {
        Self::from_toml("the sample level", parapet_assets::SAMPLE_LEVEL)
    }

    /// Reads a level from its text. `file` is the name that errors give, and imports are relative
    /// to it.
    ///
    /// Unlike [`Level::open`], this has no warnings: an import or a picture that can't be read
    /// whole is an error.
    pub fn from_toml(file: &str, text: &str) -> Result<Self, FileError> {
        let parsed = load(&Disk, file, text)?;
        match parsed.warnings.into_iter().next() {
            Some(warning) => Err(warning),
            None => Ok(parsed.outline.level),
        }
    }

    /// Like [`Level::from_toml`], but an import that can't be read is a warning, and stays in the
    /// level with no geometry.
    #[doc(hidden)]
    pub fn read(file: &str, text: &str) -> Result<Loaded, FileError> {
        Self::read_from(&Disk, file, text)
    }

    pub(in crate::level) fn read_from(
        files: &dyn Files,
        file: &str,
        text: &str,
    ) -> Result<Loaded, FileError> {
        let parsed = load(files, file, text)?;
        let mut warnings = parsed.warnings;
        warnings.extend(parsed.remarks.into_warnings(file));
        let game = parsed.outline.level.game();
        warnings.extend(game.and_then(NamedGame::error).cloned());
        Ok(Loaded {
            level: parsed.outline.level,
            warnings,
        })
    }
}

/// A level, and which table of its file each object came from.
#[derive(Default)]
pub(super) struct Outline {
    pub level: Level,
    pub is_newest_version: bool,
    /// The id of each table, list by list and in the order of the file.
    ids: Vec<ObjectId>,
}

impl Outline {
    /// The id of each table of a list, in order.
    pub fn ids_in(&self, list: List) -> impl Iterator<Item = ObjectId> {
        let ids = self.ids.iter().copied();
        ids.filter(move |id| List::of(&self.level.objects[id]) == Some(list))
    }
}

/// Reads what a level file says, without building its blocks or opening its imports.
pub(super) fn read_outline(path: &Path, text: &str) -> Result<Outline, FileError> {
    let mut reading = Reading::new(&Disk);
    Ok(parse(&mut reading, &path.to_string_lossy(), text, Geometry::Skip)?.outline)
}

/// Reads a prefab's file, without its members, and without building its blocks.
pub(in crate::level) fn read_own_objects(
    reading: &mut Reading,
    file: &str,
    text: &str,
) -> Result<Level, FileError> {
    let parsed = parse(reading, file, text, Geometry::Load)?;
    reading.warnings.extend(parsed.warnings);
    Ok(parsed.outline.level)
}

/// Reads a whole level.
fn load(files: &dyn Files, file: &str, text: &str) -> Result<Parsed, FileError> {
    let mut reading = Reading::of_level(files, Path::new(file));
    let mut parsed = parse(&mut reading, file, text, Geometry::Load)?;
    parsed.warnings.splice(..0, reading.warnings);
    let level = &mut parsed.outline.level;
    level.check_prefab_limits(file)?;
    level.expand_prefabs();
    let rebuilt = level.rebuild_blocks();
    rebuilt.map_err(|error| error.in_file(file))?;
    Ok(parsed)
}

struct Parsed {
    outline: Outline,
    /// About pictures that can't be read whole.
    warnings: Vec<FileError>,
    remarks: Remarks,
}

fn parse(
    reading: &mut Reading,
    file: &str,
    text: &str,
    geometry: Geometry,
) -> Result<Parsed, FileError> {
    let files = reading.files;
    let toml = TomlFile::parse(file, text)?;
    toml.root().check_version(VERSION)?;
    let mut root = toml.root().table()?;
    let version = root.read("version", Entry::whole)?.unwrap_or(1);
    let settings = [("opt-out", false), ("opt-in", true)];
    let wall_run_opt_in = root.read("wall_run", |entry| choice(entry, "setting", &settings))?;
    let dismissed_checks = root.read("dismissed", Entry::texts)?;
    let folder = Path::new(file).parent().unwrap_or(Path::new(""));
    let profile = root.read("profile", |entry| NamedProfile::read(files, folder, entry))?;
    let game = root.read("game", |entry| NamedGame::read(files, folder, entry))?;
    let next_id = root.read("next_id", next_id)?;
    let mut tables = Vec::new();
    for list in List::ALL {
        tables.extend(
            root.list(list.key())?
                .into_iter()
                .map(|entry| (list, entry)),
        );
    }
    root.finish()?;

    let mut reader = ObjectReader::new(reading, folder, geometry);
    let mut numbering = Numbering::default();
    for (list, entry) in tables {
        let mut table = entry.table()?;
        let id = table.read("id", Entry::whole)?;
        let object = reader.read(list, &mut table)?;
        table.finish()?;
        for cause in object.lost_parts() {
            reader.remarks.add(entry, cause);
        }
        numbering.add(id, object);
    }
    let mut outline = numbering.finish(next_id.unwrap_or_default());
    outline.level.profile = profile;
    outline.level.game = game;
    outline.level.wall_run_opt_in = wall_run_opt_in.unwrap_or(false);
    outline.level.dismissed_checks = dismissed_checks.unwrap_or_default();
    outline.is_newest_version = version == VERSION;
    outline.level.solidity.are_blocks_solid = version >= SOLID_BLOCKS_VERSION;
    Ok(Parsed {
        outline,
        warnings: reader.paints.warnings,
        remarks: reader.remarks,
    })
}

fn next_id(entry: Entry) -> Result<u32, FileError> {
    let next_id = entry.whole()?;
    let most = MAX_ID + 1;
    if next_id > most {
        return Err(entry.error(format_args!("`next_id` must be at most {most}")));
    }
    Ok(next_id)
}

/// Gives each object the id that its table states, or else a new one after all of those and after
/// all that the file says have been used.
#[derive(Default)]
struct Numbering {
    outline: Outline,
    /// The objects that wait for an id, each with its index in the outline's `ids`.
    unnumbered: Vec<(usize, Object)>,
}

impl Numbering {
    fn add(&mut self, stated: Option<u32>, object: Object) {
        let Outline { level, ids, .. } = &mut self.outline;
        let id = ObjectId(stated.unwrap_or(u32::MAX));
        // A merge, or a copy made by hand, leaves two objects with one id.
        if id.0 <= MAX_ID && !level.objects.contains_key(&id) {
            level.objects.insert(id, object);
        } else {
            self.unnumbered.push((ids.len(), object));
        }
        ids.push(id);
    }

    fn finish(mut self, next_id: u32) -> Outline {
        self.outline.level.resume_ids_at(next_id);
        for (index, object) in self.unnumbered {
            self.outline.ids[index] = self.outline.level.add(object);
        }
        self.outline
    }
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
        let text = ["", "id = 7", "id = 7", "id = 3"].map(marker).concat();
        let level = Level::from_toml("", &text).unwrap();
        let ids: Vec<u32> = level.objects.keys().map(|id| id.0).collect();
        assert_eq!(ids, [3, 7, 8, 9]);
    }

    #[test]
    fn a_huge_angle_opens_again_once_it_is_saved() {
        let level = Level::from_toml("", "marker = [{ kind = 'sign', yaw = 1e20 }]").unwrap();
        let saved = level.to_toml("a.level.toml".as_ref()).unwrap();
        assert!(Level::from_toml("", &saved).unwrap() == level);
    }

    #[test]
    fn the_start_keeps_its_place_and_yaw() {
        let text = "marker = [{ kind = 'start', at = [1, 2, 3], yaw = 90 }]";
        let start = Level::from_toml("", text).unwrap().start().unwrap();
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
