//! Other players: a few bytes each on the wire, and drawn a little in the past, between two pieces of news.

use std::collections::{BTreeMap, VecDeque};

use glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::wire::{Crowd, NEWS_EVERY};
use super::{MAX_PLAYERS, PlayerId};
use crate::math::turn_between;
use crate::movement::{Act, Posture, TICK_SECONDS};

/// Positions are sent in steps of this many metres, and velocities of that many metres a second.
const STEP: (f32, f32) = (1.0 / 256.0, 0.5);
/// Others are drawn this many ticks in the past, which bridges one lost piece of news and some jitter.
const DELAY: f64 = (2 * NEWS_EVERY + 3) as f64;
const KEPT: usize = 12;
/// Faster than this many metres a tick, a player has respawned, and is not drawn on the way.
const LEAP: f32 = 1.5;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Glimpse {
    pub id: PlayerId,
    /// How many ticks its character is behind the server.
    behind: u8,
    position: IVec3,
    velocity: [i8; 3],
    facing: u8,
    flags: u8,
    act: Act,
}

impl Glimpse {
    pub fn new(id: PlayerId, behind: u64, posture: Posture) -> Self {
        Self {
            id,
            behind: behind.try_into().unwrap_or(u8::MAX),
            position: (posture.position / STEP.0).round().as_ivec3(),
            velocity: (posture.velocity / STEP.1)
                .round()
                .to_array()
                .map(|part| part as i8),
            facing: (posture.facing / 360.0 * 256.0).round() as i32 as u8,
            flags: u8::from(posture.crouched) | u8::from(posture.grounded) << 1,
            act: posture.act,
        }
    }

    fn posture(self) -> Posture {
        Posture {
            position: self.position.as_vec3() * STEP.0,
            velocity: Vec3::from(self.velocity.map(f32::from)) * STEP.1,
            facing: f32::from(self.facing) / 256.0 * 360.0,
            crouched: self.flags & 1 != 0,
            grounded: self.flags & 2 != 0,
            act: self.act,
        }
    }
}

#[derive(Default)]
pub(super) struct Others {
    /// The server's tick in the latest news.
    latest: u64,
    /// Each player's recent postures with their ticks, oldest first.
    tracks: BTreeMap<PlayerId, VecDeque<(u64, Posture)>>,
}

impl Others {
    pub fn hear(&mut self, crowd: &Crowd) {
        if crowd.now < self.latest {
            return;
        }
        self.latest = crowd.now;
        self.tracks.retain(|id, _| {
            !crowd.ids.contains(id) || crowd.players.iter().any(|glimpse| glimpse.id == *id)
        });
        for glimpse in crowd
            .players
            .iter()
            .take((2 * MAX_PLAYERS).saturating_sub(self.tracks.len()))
        {
            let (track, tick) = (
                self.tracks.entry(glimpse.id).or_default(),
                crowd.now.saturating_sub(glimpse.behind.into()),
            );
            if track.back().is_none_or(|(last, _)| *last < tick) {
                track.push_back((tick, glimpse.posture()));
                track.drain(..track.len().saturating_sub(KEPT));
            }
        }
    }

    /// Everyone as they are to be drawn when news from the server's tick `heard` is arriving.
    pub fn shown(&self, heard: f64) -> impl Iterator<Item = (PlayerId, Posture)> {
        let tick = heard - DELAY;
        self.tracks.iter().filter_map(move |(id, track)| {
            let next = track.partition_point(|(at, _)| *at as f64 <= tick);
            let (from, before) = *track.get(next.saturating_sub(1))?;
            let Some(&(to, after)) = track.get(next).filter(|(to, _)| *to > from) else {
                // With no news, a player goes on as it was for a moment.
                let beyond =
                    (tick - from as f64).clamp(0.0, NEWS_EVERY as f64) as f32 * TICK_SECONDS;
                return Some((
                    *id,
                    Posture {
                        position: before.position + before.velocity * beyond,
                        ..before
                    },
                ));
            };
            let (span, mut shown) = ((to - from) as f32, before);
            if before.position.distance(after.position) < LEAP * span {
                let share = (tick - from as f64) as f32 / span;
                shown = if share < 0.5 { before } else { after };
                shown.position = before.position.lerp(after.position, share);
                shown.velocity = before.velocity.lerp(after.velocity, share);
                shown.facing = before.facing + turn_between(before.facing, after.facing) * share;
            }
            Some((*id, shown))
        })
    }
}
