//! Reading the files that people hand us, and saying exactly what is wrong with them.

pub(crate) mod edit;
mod error;
mod names;
mod paths;
mod read;
pub(crate) mod table;

pub(crate) use error::BACKSLASH_ADVICE;
pub use error::{FileError, printable};
pub(crate) use names::{lookup, nearest_name, same_name, unknown_name};
pub(crate) use paths::{name_from, resolved};
pub use read::read_text;
pub(crate) use read::{MAX_TEXT_BYTES, PADDING, decode_text, decode_text_lossy, read_bytes};
