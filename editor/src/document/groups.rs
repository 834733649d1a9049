//! Grouping. A group is only a name that its objects share.

use std::collections::{HashMap, HashSet};

use parapet_runtime::level::Level;

use super::Document;
use super::target::Target;

/// Hands out group names that a level doesn't use yet.
pub(super) struct GroupNamer {
    used: HashSet<String>,
    /// The last number that was tried after each stem, so that no name is tried twice.
    last_numbers: HashMap<String, u32>,
}

impl GroupNamer {
    pub fn new(level: &Level) -> Self {
        let objects = level.objects.values();
        Self {
            used: objects.filter_map(|object| object.group.clone()).collect(),
            last_numbers: HashMap::new(),
        }
    }

    /// `name` with the lowest free number in place of its own. "Tower 1" may give "Tower 2".
    pub fn unused_like(&mut self, name: &str) -> String {
        let without_number = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let stem = without_number.trim_end();
        let number = self.last_numbers.entry(stem.into()).or_default();
        loop {
            *number += 1;
            let candidate = format!("{stem} {number}");
            if self.used.insert(candidate.clone()) {
                return candidate;
            }
        }
    }
}

impl Document {
    /// Makes a new group of the selection. Only whole objects can be in one, so a selected node
    /// brings its object.
    pub fn group(&mut self) {
        self.apply("grouping", |edit| {
            let name = GroupNamer::new(edit.level()).unused_like("Group");
            edit.each_object(|object| object.group = Some(name.clone()));
            let objects = edit.selection.iter().map(|target| target.object);
            *edit.selection = objects.map(Target::from).collect();
        });
    }

    /// Takes the selected objects out of their groups.
    pub fn ungroup(&mut self) {
        self.apply("ungrouping", |edit| {
            edit.each_object(|object| object.group = None);
        });
    }
}
