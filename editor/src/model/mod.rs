//! What panels and actions work on.

mod clipboard;
mod describe;
mod files;
mod importing;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::EguiClipboard;
pub(crate) use describe::describe;
pub(crate) use importing::{Intent, ScaleOffer};
use parapet_runtime::level::{Level, Object};
use parapet_runtime::plugin::meshes::pictures::Pictures;
use parapet_runtime::profile::Profile;

use crate::background::{Analysis, Exporting, MEND_IMPORT, Proof, Tints};
use crate::dialogs::Dialogs;
use crate::document::{Document, Imports, Loading, Opening, Recovery, Target};
use crate::levels::BuiltIn;
use crate::play::{self, Network, Phantom, Play, Playtests, Rebinding};
use crate::settings::Settings;
use crate::tools::{Stamp, Tools};
use crate::viewport::{Orbit, Viewport};

/// Something that would discard unsaved changes.
#[derive(Debug)]
pub(crate) enum Leaving {
    Open(Opening),
    Quit,
}

/// What the user is in the middle of, apart from the level itself.
#[derive(Resource, Default)]
pub(crate) struct Session {
    /// The file that the open dialog is to find a stand-in for.
    pub relinking: Option<std::path::PathBuf>,
    /// The profile as the panel has it while its numbers conflict. Otherwise it is the document's.
    pub draft: Option<Profile>,
    /// Something that went wrong, until the user has read it.
    pub error: Option<String>,
    /// A remark for the status line.
    pub notice: String,
    /// What has been typed into the command palette, while it is open.
    pub palette: Option<String>,
    /// What happens as soon as the level has no unsaved changes, or the user gives them up.
    pub leaving: Option<Leaving>,
    /// Whether a save is waiting to hear what to do about a file that something else has changed.
    pub conflict: bool,
    pub scale_offer: Option<ScaleOffer>,
    pub help: bool,
    pub start_screen: bool,
    /// The place of the problem that was last shown, and what it is about.
    pub spotlight: Option<(Vec3, Target)>,
    /// For how many seconds the route's ghost has been running, if it is.
    pub ghost: Option<f32>,
    /// Whether the next level to open leaves the camera where it is.
    pub keep_view: bool,
    pub reset_layout: bool,
    /// A panel to bring to the front.
    pub reveal: Option<&'static str>,
    /// Whether the Assets panel is looking for models.
    pub is_scanning: bool,
    /// What was last copied, as text and as it is.
    copied: Option<(String, Level)>,
    /// What each model that has been asked for is wanted for, in order.
    intents: std::collections::VecDeque<Intent>,
}

/// All that panels and actions work on.
#[derive(SystemParam)]
pub(crate) struct Model<'w> {
    pub document: ResMut<'w, Document>,
    pub loading: ResMut<'w, Loading>,
    pub imports: ResMut<'w, Imports>,
    pub recovery: ResMut<'w, Recovery>,
    pub tints: ResMut<'w, Tints>,
    pub proof: ResMut<'w, Proof>,
    pub settings: ResMut<'w, Settings>,
    pub session: ResMut<'w, Session>,
    pub dialogs: ResMut<'w, Dialogs>,
    pub viewport: ResMut<'w, Viewport>,
    pub orbit: ResMut<'w, Orbit>,
    pub tools: ResMut<'w, Tools>,
    pub play: ResMut<'w, Play>,
    pub playtests: ResMut<'w, Playtests>,
    pub phantom: ResMut<'w, Phantom>,
    pub network: ResMut<'w, Network>,
    pub rebinding: ResMut<'w, Rebinding>,
    pub analysis: ResMut<'w, Analysis>,
    pub exporting: ResMut<'w, Exporting>,
    pictures: ResMut<'w, Pictures>,
    clipboard: Option<ResMut<'w, EguiClipboard>>,
    exit: ResMut<'w, Messages<AppExit>>,
}

/// Gives a world whatever a [`Model`] needs and it doesn't have yet.
pub(crate) fn insert_resources(world: &mut World, document: Document, imports: Imports) {
    world.insert_resource(document);
    world.insert_resource(imports);
    world.init_resource::<Loading>();
    world.init_resource::<Recovery>();
    world.init_resource::<Tints>();
    world.init_resource::<Proof>();
    world.init_resource::<Analysis>();
    world.init_resource::<Exporting>();
    world.init_resource::<Settings>();
    world.init_resource::<Session>();
    world.init_resource::<Dialogs>();
    world.init_resource::<Viewport>();
    world.init_resource::<Orbit>();
    world.init_resource::<Tools>();
    play::insert_resources(world);
    world.init_resource::<Pictures>();
    world.init_resource::<Messages<AppExit>>();
}

impl Model<'_> {
    /// Whether nothing is being read, tinted, searched, verified, exported or autosaved.
    pub fn is_settled(&self) -> bool {
        let unkept = self.recovery.is_behind(&self.document);
        self.loading.progress().is_none()
            && self.tints.progress(&self.document).is_none()
            && self.imports.awaited == 0
            && !unkept
            && (self.analysis.progress().is_none() || self.document.is_previewing())
            && !self.exporting.is_busy()
            && self.proof.progress().is_none()
    }

    /// Has the character try the tints, unless the level lacks an import.
    pub fn verify(&mut self) {
        match self
            .document
            .level()
            .check_whole(&self.document.name, MEND_IMPORT)
        {
            Ok(()) => self.proof.wanted = true,
            Err(error) => self.session.error = Some(error.to_string()),
        }
        self.session.reveal = Some("Verify");
    }

    /// Asks about unsaved changes first.
    pub fn open_built_in(&mut self, level: &'static BuiltIn) {
        self.session.leaving = Some(Leaving::Open(Opening::BuiltIn(level)));
    }

    /// Takes up an object, so that each click puts one down.
    pub fn hold(&mut self, object: Object) {
        let stamp = self.stamp(object);
        self.tools.hold(stamp);
    }

    fn stamp(&self, object: Object) -> Stamp {
        let mut level = Level::default();
        level.add(object);
        Stamp::new(level, &self.document)
    }
}
