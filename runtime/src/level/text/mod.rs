//! The `.level.toml` format.

mod blocks;
mod lists;
mod objects;
mod paints;
mod read;
mod remarks;
mod rewrite;
#[cfg(test)]
mod rewrite_tests;
mod values;
mod write;

pub(super) use read::read_own_objects;
pub(super) use values::color;
pub(super) use write::{list, quoted, toml_key};

use super::{Kind, Object};

const VERSION: u32 = 2;
/// From this version on, a block is solid unless it says otherwise.
const SOLID_BLOCKS_VERSION: u32 = 2;

/// The lists of objects that a level file has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum List {
    Markers,
    Blocks,
    Imports,
    Entities,
}

impl List {
    /// In the order in which they are written, and in which objects with no `id` are numbered.
    const ALL: [Self; 4] = [Self::Markers, Self::Blocks, Self::Imports, Self::Entities];

    fn key(self) -> &'static str {
        match self {
            Self::Markers => "marker",
            Self::Blocks => "block",
            Self::Imports => "import",
            Self::Entities => "entity",
        }
    }

    /// The list that an object belongs in. One that was made in code has none.
    fn of(object: &Object) -> Option<Self> {
        match object.kind {
            Kind::Marker(_) => Some(Self::Markers),
            Kind::Block(_) => Some(Self::Blocks),
            Kind::Import(_) => Some(Self::Imports),
            Kind::Entity { .. } => Some(Self::Entities),
            Kind::Code => None,
        }
    }
}
