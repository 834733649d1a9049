//! Play in place: the runtime's own plugin, on a copy of the level, in the same viewport.

mod debug;
mod figure;
mod hud;
mod phantom;
mod playtests;
mod pose;

use std::collections::{BTreeSet, VecDeque};

use avian3d::PhysicsPlugins;
use bevy::app::FixedMain;
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions, PrimaryWindow};
pub(crate) use debug::draw as draw_debug;
pub(crate) use figure::Figure;
pub(crate) use hud::{draw as draw_hud, key_name, mode_color};
use parapet_runtime::course::Course;
use parapet_runtime::level::Start;
use parapet_runtime::movement::{Event, Script, TICK_RATE};
use parapet_runtime::plugin::{
    ActiveLevel, Character, CharacterEvent, FollowCamera, ParapetPlugin, ParapetSystems, PlayerControls, Simulation,
};
pub(crate) use phantom::{Phantom, trail};
pub(crate) use playtests::{Playtest, Playtests};
pub(crate) use pose::Pose;

use crate::document::{Document, DocumentSystems};
use crate::viewport::{Viewport, ViewportCamera, ViewportSystems};

/// The character respawns when it has fallen this many metres below the level.
const ABYSS: f32 = 30.0;
const SLOW_MOTION: f32 = 0.2;
/// A replay starts again this many ticks after its script ends.
const REPLAY_PAUSE: usize = 12;
/// The trail keeps this many seconds.
const TRAIL: usize = 12;

#[derive(Resource, Default)]
pub(crate) struct Play {
    pub first_person: bool,
    /// Whether the mouse works the panels instead of the character.
    pub mouse_free: bool,
    pub debug: bool,
    pub paused: bool,
    pub slow: bool,
    /// Asks for a return to the last checkpoint, or to where play began.
    pub respawn: bool,
    /// Where play began, while it lasts.
    start: Option<Start>,
    course: Option<Course>,
    /// The height of the level's lowest point.
    bottom: f32,
    replay: Option<Replay>,
    /// The play that this one goes on from, until it has begun.
    resumed: Option<Playtest>,
    /// Counts the plays, so that starting again is noticed.
    number: u64,
    steps_owed: u32,
    /// Where the feet were on each recent tick, and in which mode.
    trail: VecDeque<(Vec3, &'static str)>,
    modes_used: BTreeSet<&'static str>,
}

/// A script that drives the character in place of the player, again and again.
struct Replay {
    script: Script,
    /// The spot that it is about.
    spot: Vec3,
    tick: usize,
}

impl Play {
    /// Shows a script in slow motion.
    pub fn replay(&mut self, script: Script, spot: Vec3) {
        self.start(Start { position: script.start.unwrap_or(spot), yaw: script.yaw });
        (self.replay, self.slow, self.mouse_free) = (Some(Replay { script, spot, tick: 0 }), true, true);
    }

    /// Goes on from the end of a recorded play.
    pub fn resume(&mut self, playtest: Playtest) {
        self.start(playtest.start);
        self.resumed = Some(playtest);
    }

    /// The spot that is being replayed, if one is.
    pub fn replayed(&self) -> Option<Vec3> {
        self.replay.as_ref().map(|replay| replay.spot)
    }

    pub fn is_on(&self) -> bool {
        self.start.is_some()
    }

    pub fn has_mouse(&self) -> bool {
        self.is_on() && !self.mouse_free && self.replay.is_none()
    }

    pub fn start(&mut self, start: Start) {
        *self = Self {
            start: Some(start),
            number: self.number + 1,
            first_person: self.first_person,
            debug: self.debug,
            ..default()
        };
    }

    pub fn stop(&mut self) {
        self.start = None;
    }

    pub fn step_once(&mut self) {
        (self.paused, self.steps_owed) = (true, self.steps_owed + 1);
    }

    pub fn course(&self) -> Option<&Course> {
        self.course.as_ref()
    }

    pub fn modes_used(&self) -> &BTreeSet<&'static str> {
        &self.modes_used
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((PhysicsPlugins::default(), ParapetPlugin, figure::plugin))
        .add_systems(Update, (begin_and_end, steer, single_step, phantom::show).chain().after(DocumentSystems))
        .add_systems(FixedUpdate, (follow_script.before(ParapetSystems::Step), after_tick.after(ParapetSystems::Step)))
        .add_systems(
            PostUpdate,
            parapet_runtime::plugin::meshes::moving::follow
                .run_if(|viewport: Res<Viewport>| viewport.playing)
                .in_set(ParapetSystems::Present),
        )
        .configure_sets(PostUpdate, ParapetSystems::Present.before(ViewportSystems));
}

fn begin_and_end(
    mut commands: Commands,
    (mut play, mut playtests, document): (ResMut<Play>, ResMut<Playtests>, Res<Document>),
    (mut viewport, mut level, mut simulation): (ResMut<Viewport>, ResMut<ActiveLevel>, ResMut<Simulation>),
    camera: Single<Entity, With<ViewportCamera>>,
    characters: Query<Entity, With<Character>>,
    mut running: Local<Option<u64>>,
) {
    let wanted = play.start.map(|_| play.number);
    if std::mem::replace(&mut *running, wanted) == wanted {
        return;
    }
    characters.iter().for_each(|character| commands.entity(character).despawn());
    commands.entity(*camera).remove::<FollowCamera>();
    viewport.playing = play.is_on();
    (level.0, play.course) = default();
    if let Some(start) = play.start {
        let playtest = play.resumed.take().unwrap_or_else(|| Playtest::new(start));
        let resumed = playtest.states.last().copied();
        (level.0, simulation.tick) = (document.level().clone(), resumed.map_or(0, |state| state.tick));
        play.bottom = document.world().bounds().min.y.min(start.position.y);
        play.course = Some(playtest.course(document.level(), document.profile()));
        if play.replay.is_none() {
            playtests.begin(playtest);
        }
        let place =
            Transform::from_translation(start.position).with_rotation(Quat::from_rotation_y(start.yaw.to_radians()));
        let mut character = commands.spawn((
            Name::new("Character"),
            Character::new(document.profile().clone()),
            PlayerControls::default(),
            Figure::player(),
            place,
        ));
        character.entry::<Character>().and_modify(move |mut character| {
            if let Some(state) = resumed {
                character.teleport(state.position, state.facing);
                character.state = state;
            }
        });
        let follow = FollowCamera::new(character.id());
        commands.entity(*camera).insert(follow);
    }
}

/// Passes the editor's switches on to the game.
fn steer(
    (mut play, mut playtests): (ResMut<Play>, ResMut<Playtests>),
    (document, mut time): (Res<Document>, ResMut<Time<Virtual>>),
    mut players: Query<(&mut Character, &mut PlayerControls)>,
    mut cameras: Query<&mut FollowCamera>,
    mut cursor: Single<&mut CursorOptions, With<PrimaryWindow>>,
) {
    if cursor.visible == play.has_mouse() {
        (cursor.visible, cursor.grab_mode) =
            (!play.has_mouse(), if play.has_mouse() { CursorGrabMode::Locked } else { CursorGrabMode::None });
    }
    time.set_relative_speed(if play.paused {
        0.0
    } else if play.slow {
        SLOW_MOTION
    } else {
        1.0
    });
    cameras.iter_mut().for_each(|mut camera| camera.rig.first_person = play.first_person);
    for (mut character, mut controls) in &mut players {
        (controls.enabled, character.profile) = (play.has_mouse(), document.profile().clone());
        if character.probes.is_some() != play.debug {
            character.probes = play.debug.then(Vec::new);
        }
        if let Some(start) =
            std::mem::take(&mut play.respawn).then(|| play.course.as_mut().map(Course::respawn)).flatten()
        {
            character.teleport(start.position, start.yaw);
            play.trail.clear();
            playtests.all.last_mut().filter(|_| play.replay.is_none()).into_iter().for_each(Playtest::record_death);
        }
    }
}

fn single_step(world: &mut World) {
    for _ in 0..std::mem::take(&mut world.resource_mut::<Play>().steps_owed) {
        world.run_schedule(FixedMain);
    }
}

fn follow_script(mut play: ResMut<Play>, mut simulation: ResMut<Simulation>, mut character: Single<&mut Character>) {
    let Some(Replay { script, spot, tick }) = &mut play.replay else {
        return;
    };
    if *tick == 0 {
        character.teleport(script.start.unwrap_or(*spot), script.yaw);
        (character.state, simulation.tick) = (script.first_state(|| *spot), 0);
    }
    let idle = parapet_runtime::movement::Input::new(Vec2::ZERO, script.yaw, []);
    character.input = script.inputs().nth(*tick).unwrap_or(idle);
    *tick = (*tick + 1) % (script.inputs().count() + REPLAY_PAUSE);
}

fn after_tick(
    (mut play, mut playtests): (ResMut<Play>, ResMut<Playtests>),
    character: Single<&Character>,
    mut events: MessageReader<CharacterEvent>,
) {
    let (state, events) = (&character.state, Vec::from_iter(events.read().map(|message| message.event)));
    playtests.all.last_mut().filter(|_| play.replay.is_none()).into_iter().for_each(|it| it.record(*state, &events));
    if play.trail.back().is_none_or(|(last, _)| *last != state.position) {
        play.trail.push_back((state.position, state.mode.name()));
    }
    if play.trail.len() > TRAIL * TICK_RATE as usize {
        play.trail.pop_front();
    }
    play.modes_used.insert(state.mode.name());
    play.course.iter_mut().for_each(|course| _ = course.advance(state, &character.profile, 1.0 / TICK_RATE as f32));
    let fell = state.velocity.y < -1.0 && state.position.y < play.bottom - ABYSS;
    play.respawn |= events.iter().any(|event| matches!(event, Event::TouchedHazard | Event::Crushed)) || fell;
}
