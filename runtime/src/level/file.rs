//! Reading a `.level.toml`.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine3A, Mat3, Vec3};

use super::block::{self, Shape};
use super::imports::Imports;
use super::{Level, MAX_COORDINATE, Material, Model, Node, Object, Shuttle, Source, Tag, TagSwitches};
use crate::file::{FileError, lookup};
use crate::math::facing;
use crate::table::{Entry, TomlFile};

pub(super) const VERSION: u32 = 1;
const BLOCK_COLOR: [u8; 3] = [0xc8, 0xc6, 0xc0];
const MAX_BLOCK_SIZE: f32 = 5000.0;
pub(super) const SHAPES: [(&str, Shape); 5] = [
    ("box", Shape::Box),
    ("ramp", Shape::Ramp),
    ("stairs", Shape::Stairs),
    ("cylinder", Shape::Cylinder),
    ("curved-wall", Shape::CurvedWall(90.0)),
];

impl Level {
    /// The small level that is built in, which shows every class of surface.
    pub fn sample() -> Result<Self, FileError> {
        Self::from_toml("the sample level", parapet_assets::SAMPLE_LEVEL)
    }

    /// Reads a level from its text. `file` is the name that errors give, and imports are relative to it.
    ///
    /// Unlike [`Level::open`], this has no warnings: an import that can't be read whole is an error.
    pub fn from_toml(file: &str, text: &str) -> Result<Self, FileError> {
        let mut warnings = Vec::new();
        let level = Self::read(file, text, &mut warnings)?;
        warnings.into_iter().next().map_or(Ok(level), Err)
    }

    pub(super) fn read(file: &str, text: &str, warnings: &mut Vec<FileError>) -> Result<Self, FileError> {
        if text.trim().is_empty() {
            return Err(FileError::new(file, "the file is empty").at("line 1"));
        }
        let toml = TomlFile::parse(file, text)?;
        toml.root().check_version(VERSION)?;
        let [_, wall_run, start, blocks, imports] =
            toml.root().keys(["version", "wall_run", "start", "block", "import"])?;
        let mut level = Self::default();
        if let Some(entry) = wall_run {
            level.wall_run_opt_in = choice(entry, "setting", &[("opt-out", false), ("opt-in", true)])?;
        }
        if let Some(start) = start {
            let [at, yaw] = start.keys(["at", "yaw"])?;
            level.add(single_node(
                "Start",
                Node { is_start: true, ..Node::default() },
                placement(at, yaw, None)?,
                Source::Start,
            ));
        }
        let mut materials = HashMap::new();
        for entry in blocks.map(Entry::items).transpose()?.unwrap_or_default() {
            level.add(read_block(entry, &mut materials)?);
        }
        let folder = std::path::Path::new(file).parent().unwrap_or(std::path::Path::new(""));
        let mut reader = Imports { folder, warnings, models: HashMap::new() };
        for entry in imports.map(Entry::items).transpose()?.unwrap_or_default() {
            level.add(reader.read(entry)?);
        }
        Ok(level)
    }
}

fn read_block(block: Entry, materials: &mut HashMap<[u8; 3], Arc<Material>>) -> Result<Object, FileError> {
    let [name, shape, size, at, yaw, scale, turn, color, tags, not_tags, moves] =
        block.keys(["name", "shape", "size", "at", "yaw", "scale", "turn", "color", "tags", "not_tags", "moves"])?;
    let mut shape = shape.map_or(Ok(Shape::Box), |entry| choice(entry, "shape", &SHAPES))?;
    if let Some(turn) = turn {
        let Shape::CurvedWall(degrees) = &mut shape else {
            return Err(turn.error("only a curved wall has a `turn`; `yaw` rotates a block"));
        };
        *degrees = turn.number_in(&(1.0..=359.0), "°")?;
    }
    let size = size.ok_or_else(|| block.error("this block has no `size`"))?.vector(&(0.001..=MAX_BLOCK_SIZE))?;
    let color = color.map_or(Ok(BLOCK_COLOR), read_color)?;
    let material = materials.entry(color).or_insert_with(|| {
        let [red, green, blue] = color.map(linear);
        Arc::new(Material { color: [red, green, blue, 1.0], metre_grid: true, ..Material::default() })
    });
    let node = Node { mesh: Some(Arc::new(block::mesh(shape, size, material.clone()))), ..Node::default() };
    let mut object = single_node(
        name.map_or(Ok("Block"), Entry::text)?,
        node,
        placement(at, yaw, scale)?,
        Source::Block { shape, size, color },
    );
    object.tags = read_tags(tags, not_tags)?;
    object.shuttle = moves.map(read_shuttle).transpose()?;
    Ok(object)
}

pub(super) fn read_tags(on: Option<Entry>, off: Option<Entry>) -> Result<TagSwitches, FileError> {
    let mut switches = TagSwitches::default();
    for (list, on) in [(on, true), (off, false)] {
        for entry in list.map(Entry::items).transpose()?.unwrap_or_default() {
            switches.set(Tag::parse(entry.text()?).map_err(|cause| entry.error(cause))?, on);
        }
    }
    Ok(switches)
}

fn read_shuttle(moves: Entry) -> Result<Shuttle, FileError> {
    let [Some(by), Some(seconds), wait] = moves.keys(["by", "seconds", "wait"])? else {
        return Err(moves.error("`moves` needs `by` and `seconds`, as in { by = [0, 3, 0], seconds = 2 }"));
    };
    let mut shuttle =
        Shuttle::new(by.vector(&(-MAX_BLOCK_SIZE..=MAX_BLOCK_SIZE))?, seconds.number_in(&(0.1..=3600.0), "s")?);
    shuttle.wait = wait.map_or(Ok(0.0), |wait| wait.number_in(&(0.0..=3600.0), "s"))?;
    Ok(shuttle)
}

fn single_node(name: &str, node: Node, transform: Affine3A, source: Source) -> Object {
    let model = Model { nodes: vec![Node { name: name.into(), ..node }] };
    Object { transform, source, ..Object::new(name, Arc::new(model)) }
}

fn choice<T: Copy>(entry: Entry, kind: &str, known: &[(&str, T)]) -> Result<T, FileError> {
    lookup(kind, entry.text()?, known).map_err(|cause| entry.error(cause))
}

pub(super) fn placement(at: Option<Entry>, yaw: Option<Entry>, scale: Option<Entry>) -> Result<Affine3A, FileError> {
    let at = at.map_or(Ok(Vec3::ZERO), |entry| entry.vector(&(-MAX_COORDINATE..=MAX_COORDINATE)))?;
    let back = -facing(yaw.map_or(Ok(0.0), Entry::number)? % 360.0);
    let scale = scale.map_or(Ok(1.0), |scale| scale.number_in(&(1e-6..=1e6), ""))?;
    Ok(Affine3A::from_mat3_translation(Mat3::from_cols(Vec3::Y.cross(back), Vec3::Y, back) * scale, at))
}

fn read_color(entry: Entry) -> Result<[u8; 3], FileError> {
    let digits = entry.text()?.trim().trim_start_matches('#');
    match u32::from_str_radix(digits, 16).map(u32::to_be_bytes) {
        Ok([_, red, green, blue]) if digits.len() == 6 => Ok([red, green, blue]),
        _ => Err(entry.error("a colour is six hexadecimal digits, as in \"#c8c6c0\"")),
    }
}

/// Decodes one sRGB channel.
fn linear(channel: u8) -> f32 {
    let value = f32::from(channel) / 255.0;
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn refusal(text: &str) -> String {
        Level::from_toml("a.level.toml", text).unwrap_err().to_string()
    }

    #[test]
    fn mistakes_are_refused_with_their_line_and_a_remedy() {
        assert_eq!(refusal("\n[[block]]\nat = [0, 0, 0]"), "a.level.toml: line 2: this block has no `size`");
        assert!(refusal("[[block]]\nsize = [1, 1]").contains("line 2: `size` must be three numbers"));
        assert!(refusal("[[block]]\nshape = \"stair\"").ends_with("the nearest is `stairs`"));
        assert!(refusal("[[block]]\nsize = [1, 1, 1]\ntags = [\"NoWalRun\"]").ends_with("`NoWallRun`"));
        assert!(refusal("version = 9").contains("newer Parapet"));
    }

    #[test]
    fn the_start_keeps_its_place_and_yaw() {
        let start = Level::from_toml("", "start = { at = [1, 2, 3], yaw = 90 }").unwrap().start().unwrap();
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
