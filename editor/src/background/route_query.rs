//! The route that the user has asked for.

use std::collections::BTreeSet;

use bevy::prelude::{Resource, Vec3};
use parapet_runtime::profile::Ability;

#[derive(Resource, Default)]
pub(crate) struct RouteQuery {
    /// Its start and its goal, as far as they have been clicked.
    pub ends: Vec<Vec3>,
    /// Whether it goes round the whole course instead.
    pub is_whole_course: bool,
    /// The abilities that are switched off, for the reach and the problems too.
    pub without: BTreeSet<Ability>,
    /// For how long a ghost has been running it, if one is.
    pub ghost_seconds: Option<f32>,
}

impl RouteQuery {
    /// Whether enough has been said to search.
    pub fn is_complete(&self) -> bool {
        self.is_whole_course || self.ends.len() == 2
    }

    /// Takes a point as the goal if a start is waiting for one, and else as a new start.
    pub fn add_end(&mut self, end: Vec3) {
        if self.is_complete() {
            self.clear();
        }
        self.ends.push(end);
    }

    /// Asks for no route. The abilities stay as they are.
    pub fn clear(&mut self) {
        self.ends.clear();
        self.is_whole_course = false;
        self.ghost_seconds = None;
    }
}
