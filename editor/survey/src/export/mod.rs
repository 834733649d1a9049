//! The survey for others: as JSON for a game's AI, and as meshes for any viewer. See
//! docs/export.md.

mod json;
mod model;
