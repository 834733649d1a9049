//! `parapet play`: the game without the editor.

mod menus;
mod pad;

use std::path::PathBuf;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::window::{PrimaryWindow, WindowFocused};
use bevy_egui::{EguiContexts, EguiPreUpdateSet, EguiPrimaryContextPass, EguiUserTextures};
use menus::Menu;
use parapet_runtime::movement::Event;
use parapet_runtime::net::{Client, NetError};
use parapet_runtime::plugin::CharacterEvent;
use parapet_runtime::profile::Profile;

use crate::background::{Tints, keep_tints_current};
use crate::document::{Document, DocumentSystems, Opened, Opening};
use crate::job::JobError;
use crate::levels::{self, BuiltIn};
use crate::palette::sentence;
use crate::play::{self, Devices, Network, Play, Rebinding, Record, Stage};
use crate::settings::{Control, Overlay, Overlays, Settings, Shading, Store, keep_saved};
use crate::viewport::{Orbit, Viewport, ViewportPlugin};
use crate::widgets::{theme, window};
use crate::{graphics, report};

/// The menu opens this many seconds after the finish, or after the last jump beyond it, which would choose a row.
const APPLAUSE: f32 = 1.5;

pub(crate) type Dial = Box<dyn Fn() -> Result<Client, NetError> + Send + Sync>;

/// What the command line asks of the player.
pub(crate) struct Launch {
    /// Without a level it opens on its main menu.
    pub level: Option<Opened>,
    /// A connection to a server with that level, and the way to another.
    pub online: Option<(Client, Dial)>,
    pub profile: Profile,
    pub shading: Option<Shading>,
    pub default_shading: Shading,
    pub report: Option<PathBuf>,
}

/// What the player has open, apart from the level.
#[derive(Resource, Default)]
struct Lobby {
    menu: Option<Menu>,
    /// The level from the command line, unless that is only a built-in one.
    own: Option<Opened>,
    /// The way to its server, if it has one.
    dial: Option<Dial>,
    /// Where the best run of that is kept, and that of each built-in level.
    own_record: Option<PathBuf>,
    records: Vec<Option<PathBuf>>,
    /// Their times.
    own_best: Option<f32>,
    bests: Vec<Option<f32>>,
    /// For how many seconds the course has been finished.
    finished_for: f32,
    error: Option<String>,
}

#[derive(SystemParam)]
struct Game<'w> {
    lobby: ResMut<'w, Lobby>,
    document: ResMut<'w, Document>,
    play: ResMut<'w, Play>,
    network: ResMut<'w, Network>,
    settings: ResMut<'w, Settings>,
    rebinding: ResMut<'w, Rebinding>,
    exit: MessageWriter<'w, AppExit>,
}

pub(crate) fn run(mut launch: Launch) -> Result<(), String> {
    let mut app = graphics::windowed_app(true, play::has_sound_device())?;
    let (store, mut settings) = Store::open(Settings::path(), true);
    (settings.shading, settings.grid) = (launch.shading.or(settings.shading), false);
    play::insert_resources(app.world_mut());
    app.world_mut().resource_mut::<Play>().standalone = true;
    let (client, dial) = launch.online.unzip();
    app.world_mut().resource_mut::<Network>().joined = client;
    // The built-in levels have no textures.
    app.insert_resource(
        launch
            .level
            .as_mut()
            .map(|own| std::mem::take(&mut own.pictures))
            .unwrap_or_default(),
    );
    let own_record = launch
        .level
        .as_ref()
        .and_then(|own| Record::path(&own.level, &launch.profile));
    let records = levels::ALL
        .map(|it| Record::path(&it.level(&launch.profile, 1.0).ok()?, &launch.profile))
        .into();
    app.insert_resource(Lobby {
        own: launch.level,
        dial,
        own_record,
        records,
        ..default()
    })
    .insert_resource(Document::new(launch.profile))
    .insert_resource(settings)
    .insert_resource(store)
    .init_resource::<Tints>()
    .add_message::<JobError>()
    .add_plugins((
        ViewportPlugin {
            default_shading: launch.default_shading,
        },
        play::plugin,
        window::plugin,
    ))
    .add_systems(Startup, begin)
    .add_systems(
        PreUpdate,
        pad::as_keys
            .after(EguiPreUpdateSet::ProcessInput)
            .before(EguiPreUpdateSet::BeginPass),
    )
    .add_systems(
        Update,
        (
            follow,
            keep_tints_current.run_if(wants_tints),
            hear_failures,
        )
            .chain()
            .in_set(DocumentSystems),
    )
    .add_systems(EguiPrimaryContextPass, show)
    .add_systems(Last, keep_saved);
    if let Some(path) = launch.report {
        report::keep(&mut app, path, |game: Game, stage: Stage| {
            serde_json::json!({
                "settled": true, "level": game.document.name, "menu": game.lobby.menu.map(|menu| format!("{menu:?}")),
                "asking": game.rebinding.asked.is_some(), "error": game.lobby.error, "play": stage.report(&game.play),
            })
        });
    }
    graphics::run(app)
}

fn hear_failures(mut failures: MessageReader<JobError>, mut play: ResMut<Play>) {
    for failure in failures.read() {
        play.failure = Some(failure.to_string());
    }
}

fn wants_tints(settings: Res<Settings>) -> bool {
    settings.play.tints
}

fn begin(mut game: Game) {
    if game.lobby.own.is_some() {
        game.play_own();
        let is_online = game.lobby.dial.is_some();
        game.lobby
            .own
            .take_if(|own| own.is_built_in() && !is_online);
    } else {
        game.open(&levels::SAMPLE);
        game.go_home();
    }
}

impl Game<'_> {
    fn open(&mut self, level: &'static BuiltIn) {
        match Opened::read(
            Opening::BuiltIn(level),
            1.0,
            self.document.profile(),
            |_| {},
        ) {
            Ok(opened) => self.document.open(opened.name, opened.level, opened.world),
            Err(error) => self.lobby.error = Some(error.to_string()),
        }
    }

    fn play_own(&mut self) {
        if let Some(own) = &self.lobby.own {
            self.document
                .open(own.name.clone(), own.level.clone(), own.world.clone());
        }
        match self
            .lobby
            .dial
            .as_ref()
            .filter(|_| self.network.joined.is_none())
            .map(|dial| dial())
        {
            Some(Err(error)) => return self.play.failure = Some(sentence(&error.to_string())),
            Some(Ok(client)) => self.network.joined = Some(client),
            None => {}
        }
        self.restart();
    }

    fn restart(&mut self) {
        (self.lobby.menu, self.lobby.finished_for, self.lobby.error) = (None, 0.0, None);
        match self.document.start_or_guess() {
            Some(start) => self.play.start(start),
            None => self.play.failure = Some(sentence(&NetError::NoStart.to_string())),
        }
    }

    fn go_home(&mut self) {
        let best = |file: &Option<PathBuf>| Some(Record::load(file.as_ref()?).ok()??.seconds());
        self.lobby.bests = self.lobby.records.iter().map(best).collect();
        self.lobby.own_best = best(&self.lobby.own_record);
        self.lobby.menu = Some(Menu::Main);
        self.play.stop();
    }
}

/// Keeps play, the menus and the window in step.
fn follow(
    (mut game, mut store, stage): (Game, ResMut<Store>, Stage),
    (mut orbit, viewport, time): (ResMut<Orbit>, Res<Viewport>, Res<Time<Real>>),
    (mut window, mut focus): (
        Single<&mut Window, With<PrimaryWindow>>,
        MessageReader<WindowFocused>,
    ),
    (mut events, devices): (MessageReader<CharacterEvent>, Devices),
    (mut had_focus, mut framed): (Local<bool>, Local<(u64, UVec2)>),
) {
    if let Some(error) = store.error.take().or_else(|| game.play.failure.take()) {
        game.lobby.error = Some(error);
    }
    if !game.play.is_on() && game.lobby.menu.is_none_or(Menu::is_in_play) {
        game.go_home();
    }
    let was_applauding = game.lobby.finished_for < APPLAUSE;
    let is_finished = game
        .play
        .course()
        .is_some_and(|course| course.is_finished());
    let has_jumped = events.read().any(|it| it.event == Event::Jumped) && was_applauding;
    game.lobby.finished_for = if is_finished && !has_jumped {
        game.lobby.finished_for + time.delta_secs()
    } else {
        0.0
    };
    let is_over = was_applauding && game.lobby.finished_for >= APPLAUSE;
    let is_left = focus
        .read()
        .last()
        .is_some_and(|now| std::mem::replace(&mut *had_focus, now.focused) && !now.focused);
    let is_at_results = is_finished && game.lobby.menu == Some(Menu::Pause);
    if is_at_results && devices.has_pressed(game.settings.play.bound(Control::Respawn)) {
        (game.play.respawn, game.lobby.menu) = (true, None);
    } else if is_over || is_left {
        game.lobby.menu.get_or_insert(Menu::Pause);
    }
    // A server doesn't wait for one player.
    let has_menu = game.lobby.menu.is_some();
    (game.play.mouse_free, game.play.paused) = (has_menu, has_menu && stage.client().is_none());
    let hidden = if game.settings.play.tints {
        Vec::new()
    } else {
        Overlay::ALL.into()
    };
    game.settings.overlays = Overlays {
        hidden,
        colour_blind: game.settings.overlays.colour_blind,
        ..default()
    };
    let picture = (game.document.generation(), viewport.size);
    if !game.play.is_on() && std::mem::replace(&mut *framed, picture) != picture {
        orbit.frame_level(game.document.world(), viewport.aspect());
    }
    let title = if game.play.is_on() {
        format!("{} - Parapet", game.document.name)
    } else {
        "Parapet".into()
    };
    if window.title != title {
        window.title = title;
    }
}

fn show(
    mut egui: ParamSet<(EguiContexts, Res<EguiUserTextures>)>,
    (mut game, stage, mut viewport): (Game, Stage, ResMut<Viewport>),
    mut is_styled: Local<bool>,
) {
    let Ok(context) = egui.p0().ctx_mut().cloned() else {
        return;
    };
    if !std::mem::replace(&mut *is_styled, true) {
        theme::apply(&context);
    }
    let (painter, area) = window::picture(&window::whole(&context), &mut viewport, &egui.p1());
    if viewport.playing && game.lobby.menu.is_none() {
        stage.paint(painter, area, &game.play, &game.settings.play);
    }
    menus::show(&context, &mut game, stage.client().is_some());
}
