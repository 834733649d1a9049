//! The state of the game outside play: which menu is up, and the levels to choose from.

use std::path::PathBuf;

use bevy::prelude::Resource;
use parapet_runtime::net::{Client, NetError};

use super::built_in::BuiltInLevels;
use crate::document::Opened;
use crate::play::Record;

/// Makes a new connection to a server.
pub(crate) type Dial = Box<dyn Fn() -> Result<Client, NetError> + Send + Sync>;

#[derive(Resource, Default)]
pub(super) struct Lobby {
    pub menu: Option<Menu>,
    pub own: Option<OwnLevel>,
    pub built_in: BuiltInLevels,
    /// The seconds since the finish, or since the last jump after it.
    pub finished_for: f32,
    /// What went wrong. It is shown at the top of each menu.
    pub error: Option<String>,
}

/// The level that was named on the command line.
pub(super) struct OwnLevel {
    pub opened: Opened,
    /// The way to its server, if it is played online.
    pub dial: Option<Dial>,
    /// Where its best run is kept.
    record: Option<PathBuf>,
    /// The time of that run, in seconds.
    pub best: Option<f32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Menu {
    Main,
    /// After the finish, this shows the results.
    Pause,
    Settings {
        /// Whether it was opened from the pause menu.
        in_play: bool,
    },
}

impl Lobby {
    /// Reads the best time of each level from its record.
    pub fn read_best_times(&mut self) {
        let mut records = self.built_in.possible_records();
        if let Some(own) = &mut self.own
            && let Some(record) = &own.record
        {
            own.best = Record::seconds_in(record);
            // A built-in level that is played online has a row of each kind, with the same record.
            if !own.opened.is_built_in() {
                records.remove(record);
            }
        }
        self.built_in.read_best_times(records);
    }

    /// Goes where Esc leads, from a menu or from play.
    pub fn go_back(&mut self) {
        self.menu = match self.menu {
            Some(Menu::Pause) => None,
            None | Some(Menu::Settings { in_play: true }) => Some(Menu::Pause),
            Some(Menu::Main | Menu::Settings { in_play: false }) => Some(Menu::Main),
        };
    }
}

impl OwnLevel {
    pub fn new(opened: Opened, dial: Option<Dial>) -> Self {
        Self {
            record: Record::path(&opened.level, &opened.profile),
            best: None,
            opened,
            dial,
        }
    }
}

impl Menu {
    /// Whether it is shown over a play that is under way.
    pub fn is_in_play(self) -> bool {
        matches!(self, Self::Pause | Self::Settings { in_play: true })
    }
}
