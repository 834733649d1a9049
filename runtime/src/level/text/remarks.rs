//! Warnings about what a level file says to no effect.

use std::fmt::Display;

use crate::file::FileError;
use crate::file::table::Entry;

/// Only this many are listed. Finding the line of each takes a pass over the file.
const MOST_LISTED: usize = 100;

/// The warnings of one file.
#[derive(Default)]
pub(super) struct Remarks {
    listed: Vec<FileError>,
    unlisted: usize,
}

impl Remarks {
    pub fn add(&mut self, entry: Entry, cause: impl Display) {
        if self.listed.len() < MOST_LISTED {
            self.listed.push(entry.error(cause));
        } else {
            self.unlisted += 1;
        }
    }

    pub fn into_warnings(mut self, file: &str) -> Vec<FileError> {
        if self.unlisted > 0 {
            let cause = format_args!("{} more of its settings do nothing", self.unlisted);
            self.listed.push(FileError::new(file, cause));
        }
        self.listed
    }
}
