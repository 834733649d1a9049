//! What the menus can do: open a level, start it again, and go back to the main menu.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use parapet_runtime::net::NetError;

use super::lobby::{Lobby, Menu};
use crate::document::Document;
use crate::levels::BuiltIn;
use crate::play::{Network, Play, Rebinding};
use crate::settings::Settings;
use crate::text::sentence;

#[derive(SystemParam)]
pub(super) struct Game<'w> {
    pub lobby: ResMut<'w, Lobby>,
    pub document: ResMut<'w, Document>,
    pub play: ResMut<'w, Play>,
    pub settings: ResMut<'w, Settings>,
    pub rebinding: ResMut<'w, Rebinding>,
    network: ResMut<'w, Network>,
    exit: MessageWriter<'w, AppExit>,
}

impl Game<'_> {
    /// Shows a built-in level, without playing it yet.
    pub fn open(&mut self, level: &BuiltIn) {
        if let Err(error) = self.lobby.built_in.open(level, &mut self.document) {
            self.lobby.error = Some(error.to_string());
        }
    }

    /// Plays the level from the command line, on its server if it has one.
    pub fn play_own(&mut self) {
        let Some(own) = &self.lobby.own else {
            return;
        };
        let opened = &own.opened;
        self.document.open_with(
            opened.name.clone(),
            opened.level.clone(),
            opened.world.clone(),
            opened.profile.clone(),
        );
        // The first play has the connection that was made before the window opened.
        if let Some(dial) = &own.dial
            && self.network.joined.is_none()
        {
            match dial() {
                Ok(client) => self.network.joined = Some(client),
                Err(error) => {
                    self.fail(&error);
                    return;
                }
            }
        }
        self.restart();
    }

    /// Plays the open level from its start.
    pub fn restart(&mut self) {
        self.lobby.menu = None;
        self.lobby.finished_for = 0.0;
        self.lobby.error = None;
        match self.document.start_or_guess() {
            Some(start) => self.play.start(start),
            None => self.fail(&NetError::NoStart),
        }
    }

    /// Stops playing, and shows the main menu.
    pub fn go_home(&mut self) {
        self.lobby.read_best_times();
        self.lobby.menu = Some(Menu::Main);
        self.play.stop();
    }

    pub fn quit(&mut self) {
        self.exit.write(AppExit::Success);
    }

    fn fail(&mut self, error: &NetError) {
        self.play.failure = Some(sentence(&error.to_string()));
    }
}
