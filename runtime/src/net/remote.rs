//! Other players on a client: drawn a little in the past, between two snapshots.

use std::collections::{BTreeMap, VecDeque};

use super::wire::{SnapshotBatch, UPDATE_INTERVAL};
use super::{MAX_PLAYERS, PlayerId};
use crate::math::turn_between;
use crate::movement::{Posture, TICK_SECONDS};

/// They are drawn this many ticks in the past, which bridges one lost update and some jitter.
const INTERPOLATION_DELAY: f64 = (2 * UPDATE_INTERVAL + 3) as f64;
/// So many of each player's snapshots are kept.
const KEPT: usize = 12;
/// No more players than this are tracked, whatever a server sends.
const MAX_TRACKS: usize = 2 * MAX_PLAYERS;
/// A player that moves more metres than this in a tick has respawned, and is not drawn on the way.
const RESPAWN_SPEED: f32 = 1.5;

#[derive(Default)]
pub(super) struct RemotePlayers {
    /// The server's tick in the latest batch.
    latest_tick: u64,
    /// Each player's recent postures, oldest first.
    tracks: BTreeMap<PlayerId, VecDeque<Keyframe>>,
}

struct Keyframe {
    tick: u64,
    posture: Posture,
}

impl RemotePlayers {
    pub fn receive(&mut self, batch: &SnapshotBatch) {
        if batch.server_tick < self.latest_tick {
            return;
        }
        self.latest_tick = batch.server_tick;
        // A player that is in the batch's range of ids, but not in the batch, has left.
        self.tracks.retain(|id, _| {
            !batch.ids.contains(id) || batch.players.iter().any(|snapshot| snapshot.id == *id)
        });
        let room = MAX_TRACKS.saturating_sub(self.tracks.len());
        for snapshot in batch.players.iter().take(room) {
            let tick = batch
                .server_tick
                .saturating_sub(snapshot.ticks_behind.into());
            let track = self.tracks.entry(snapshot.id).or_default();
            if track.back().is_none_or(|last| last.tick < tick) {
                let posture = snapshot.posture();
                track.push_back(Keyframe { tick, posture });
            }
            if track.len() > KEPT {
                track.pop_front();
            }
        }
    }

    /// Everyone as they are to be drawn while messages from `server_tick` are arriving.
    pub fn postures(&self, server_tick: f64) -> impl Iterator<Item = (PlayerId, Posture)> {
        let tick = server_tick - INTERPOLATION_DELAY;
        let tracks = self.tracks.iter();
        tracks.filter_map(move |(id, track)| Some((*id, posture_at(track, tick)?)))
    }
}

fn posture_at(track: &VecDeque<Keyframe>, tick: f64) -> Option<Posture> {
    let next = track.partition_point(|keyframe| keyframe.tick as f64 <= tick);
    let before = track.get(next.saturating_sub(1))?;
    match track.get(next) {
        Some(after) if after.tick > before.tick => Some(interpolate(before, after, tick)),
        _ => Some(extrapolate(before, tick)),
    }
}

fn interpolate(before: &Keyframe, after: &Keyframe, tick: f64) -> Posture {
    let from = before.posture;
    let to = after.posture;
    let ticks = (after.tick - before.tick) as f32;
    if from.position.distance(to.position) >= RESPAWN_SPEED * ticks {
        return from;
    }
    let share = (tick - before.tick as f64) as f32 / ticks;
    let nearer = if share < 0.5 { from } else { to };
    Posture {
        position: from.position.lerp(to.position, share),
        velocity: from.velocity.lerp(to.velocity, share),
        facing: from.facing + turn_between(from.facing, to.facing) * share,
        grip: from
            .grip
            .zip(to.grip)
            .map(|(from, to)| from.lerp(to, share))
            .or(nearer.grip),
        ..nearer
    }
}

/// With no newer snapshot, a player goes on as it was for one interval, and then stops.
fn extrapolate(last: &Keyframe, tick: f64) -> Posture {
    let ticks = (tick - last.tick as f64).clamp(0.0, UPDATE_INTERVAL as f64);
    let seconds = ticks as f32 * TICK_SECONDS;
    Posture {
        position: last.posture.position + last.posture.velocity * seconds,
        ..last.posture
    }
}
