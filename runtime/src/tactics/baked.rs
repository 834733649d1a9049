//! What is baked, as plain data. The order of the fields is the format of the file.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::Patch;
use crate::level::{Level, Marker};
use crate::math::flat;
use crate::movement::{Buttons, Event, Input, Peek, Side, State, Stepper};
use crate::profile::Body;
use crate::rules::{CoverClass, Rules};

/// No floor has a longer side than this many cells, so that exposure can be told from its middle.
pub const MAX_FLOOR_CELLS: i32 = 4;

/// A leap has worked if it ends within this many metres of where it did when it was baked.
const LANDING_SLACK: f32 = 0.5;

/// The ways to look out of cover, in the order of [`BakedSpot::eyes`].
pub const PEEKS: [Peek; 3] = [
    Peek::Over,
    Peek::Round(Side::Left),
    Peek::Round(Side::Right),
];

/// The tactics of a level. A floor, a leap or a spot is known by its index.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Baked {
    /// The level's [`fingerprint_of`].
    pub level: [u8; 32],
    /// The fingerprint of the profile.
    pub profile: [u8; 32],
    /// In metres a second. Costs are in metres of a sprint.
    pub sprint_speed: f32,
    /// In metres a second.
    pub crouch_speed: f32,
    /// The floors that are reached.
    pub floors: Vec<Patch>,
    /// For each floor, those whose middles a straight walk from its own gets to.
    pub walks: Vec<Vec<u32>>,
    /// The moves between floors that are not walks.
    pub leaps: Vec<BakedLeap>,
    /// The places to take cover.
    pub spots: Vec<BakedSpot>,
}

/// A move that works by the same input every time, from rest to rest.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct BakedLeap {
    /// The floor that it starts on.
    pub from: u32,
    /// The floor that it ends on.
    pub to: u32,
    /// Where the feet start.
    pub start: Vec3,
    /// Where they end.
    pub end: Vec3,
    /// How far they travel.
    pub metres: f32,
    /// The names of what it takes, such as `jump` and `climb`, in the order of their first use.
    pub moves: Vec<String>,
    /// Its input.
    pub holds: Vec<Hold>,
}

/// One input, held for some ticks.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Hold {
    ticks: u16,
    movement: Vec2,
    yaw: f32,
    pitch: f32,
    held: Buttons,
}

/// A stance that the character has walked into from a floor.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct BakedSpot {
    /// The floor that it is entered from.
    pub floor: u32,
    /// Where the feet are.
    pub stance: Vec3,
    /// The horizontal unit direction out of the wall.
    pub out: Vec3,
    /// Full or half.
    pub class: CoverClass,
    /// Where the eye gets to in each of [`PEEKS`], if that works here.
    pub eyes: [Option<Vec3>; 3],
}

/// The places of a level that tactics are baked from: its starts, threats and objectives.
pub fn seeds_of(level: &Level) -> impl Iterator<Item = Vec3> {
    let markers = level.markers();
    let posts = markers.filter(|(_, it, _)| matches!(it, Marker::Threat | Marker::Objective));
    let starts = level.starts().map(|start| start.position);
    starts.chain(posts.map(|(_, _, transform)| transform.translation.into()))
}

/// A hash of all of a level that its tactics follow from.
pub fn fingerprint_of(level: &Level) -> [u8; 32] {
    let mut hasher = blake3::Hasher::new();
    hasher.update(&level.fingerprint());
    for coordinate in seeds_of(level).flat_map(|seed| seed.to_array()) {
        hasher.update(&coordinate.to_le_bytes());
    }
    hasher.finalize().into()
}

impl BakedLeap {
    /// How many ticks it takes.
    pub fn ticks(&self) -> u64 {
        self.holds.iter().map(|hold| u64::from(hold.ticks)).sum()
    }

    /// Whether a character that played it from a state would get to its end alive.
    pub fn works_from(&self, mut state: State, stepper: &Stepper, rules: Rules) -> bool {
        for hold in &self.holds {
            for _ in 0..hold.ticks {
                let events;
                (state, events) = stepper.step(&state, &hold.input(), rules.profile, rules.world);
                if events.iter().any(Event::is_fatal) {
                    return false;
                }
            }
        }
        self.has_ended_well(&state, &rules.profile.body)
    }

    /// Whether a character that has played it stands where it should.
    pub fn has_ended_well(&self, state: &State, body: &Body) -> bool {
        let miss = state.position - self.end;
        state.is_grounded()
            && flat(miss).length() <= LANDING_SLACK
            && miss.y.abs() <= body.step_height
    }

    /// The input of one of its ticks, or `None` if it is over by then.
    pub fn input_at(&self, mut tick: u64) -> Option<Input> {
        for hold in &self.holds {
            match tick.checked_sub(u64::from(hold.ticks)) {
                Some(later) => tick = later,
                None => return Some(hold.input()),
            }
        }
        None
    }
}

impl Hold {
    /// The holds that give an input for each tick.
    pub fn from_inputs(inputs: &[Input]) -> Vec<Self> {
        let runs = inputs.chunk_by(PartialEq::eq);
        runs.flat_map(|run| run.chunks(u16::MAX.into()))
            .map(|run| Self {
                ticks: run.len() as u16,
                movement: run[0].movement,
                yaw: run[0].yaw,
                pitch: run[0].pitch,
                held: run[0].held,
            })
            .collect()
    }

    fn input(&self) -> Input {
        Input {
            movement: self.movement,
            yaw: self.yaw,
            pitch: self.pitch,
            held: self.held,
            ..Input::default()
        }
    }
}
