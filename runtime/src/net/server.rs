//! The authority: it admits players, plays their input, and tells everyone what came of it.

use std::collections::BTreeMap;
use std::net::SocketAddr;

use super::seat::{Link, Seat};
use super::snapshot::RemoteSnapshot;
use super::transport::{Arrival, Key, Listener};
use super::wire::{
    InputMessage, JoinRequest, RECONNECT_WINDOW, Refusal, SNAPSHOTS_PER_PACKET, ServerMessage,
    SnapshotBatch, UPDATE_INTERVAL, encode,
};
use super::{Arena, MAX_PLAYERS, NetError, PlayerId};
use crate::course::Course;
use crate::movement::{Posture, State};

/// Hosts a game over UDP. Call [`Server::tick`] at [`TICK_RATE`](crate::movement::TICK_RATE).
pub struct Server {
    listener: Listener,
    arena: Arena,
    /// How many ticks have been played.
    now: u64,
    pub(super) seats: BTreeMap<PlayerId, Seat>,
    /// How many players there have been.
    joined: u32,
    /// The clients that have been turned away, and are told why for as long as they keep asking.
    refused: BTreeMap<SocketAddr, Refusal>,
}

/// A player's coming or going.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// A new player came from this address.
    Joined(PlayerId, SocketAddr),
    /// A player left or fell silent. Its character is hidden, and kept for 30 seconds.
    Dropped(PlayerId),
    /// A player came back to its character.
    Returned(PlayerId),
    /// A client at this address was turned away for this reason.
    Refused(SocketAddr, String),
}

impl Server {
    /// Listens at an address, where port 0 is any free one. Clients need the same `secret`, which
    /// may be empty.
    pub fn bind(address: SocketAddr, arena: Arena, secret: &str) -> Result<Self, NetError> {
        Ok(Self {
            listener: Listener::bind(address, Key::new(secret))?,
            arena,
            now: 0,
            seats: BTreeMap::new(),
            joined: 0,
            refused: BTreeMap::new(),
        })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.listener.address()
    }

    /// Each connected player's character.
    pub fn players(&self) -> impl Iterator<Item = (PlayerId, &State)> {
        self.seats
            .iter()
            .filter(|(_, seat)| seat.lost_at().is_none())
            .map(|(id, seat)| (*id, &seat.avatar.state))
    }

    /// How far round the course a player is.
    pub fn course(&self, player: PlayerId) -> Option<Course> {
        let seat = self.seats.get(&player)?;
        Some(self.arena.course.at(seat.avatar.progress))
    }

    /// Reads what has arrived, sends updates and plays one tick.
    pub fn tick(&mut self) -> Vec<Notice> {
        self.now += 1;
        let now = self.now;
        let mut notices = Vec::new();
        for (client, arrival) in self.listener.receive() {
            match arrival {
                Arrival::Connected(request) => notices.push(self.accept_client(client, &request)),
                Arrival::Message(message) => self.receive_input(client, &message),
                Arrival::Closed => notices.extend(self.drop_client(client)),
            }
        }
        self.seats.retain(|_, seat| {
            seat.lost_at()
                .is_none_or(|lost| now - lost < RECONNECT_WINDOW)
        });

        // The last tick's updates go out while this one is played.
        let updates = self.updates();
        let seats = self.seats.values_mut().collect();
        play_while(seats, &self.arena, now, || {
            for (client, message) in &updates {
                self.listener.send(*client, &encode(message));
            }
        });
        notices
    }

    fn seat_of(&mut self, client: SocketAddr) -> Option<(&PlayerId, &mut Seat)> {
        self.seats
            .iter_mut()
            .find(|(_, seat)| seat.link == Link::Connected(client))
    }

    fn accept_client(&mut self, client: SocketAddr, request: &[u8]) -> Notice {
        match self.seat_client(client, request) {
            Ok(notice) => notice,
            Err(refusal) => {
                self.refused.insert(client, refusal.clone());
                Notice::Refused(client, refusal.0)
            }
        }
    }

    fn receive_input(&mut self, client: SocketAddr, message: &[u8]) {
        let now = self.now;
        if let Some(refusal) = self.refused.get(&client) {
            let answer = ServerMessage::Refusal(refusal.clone());
            self.listener.send(client, &encode(&answer));
        } else if let Some((_, seat)) = self.seat_of(client)
            && let Ok(input) = postcard::from_bytes::<InputMessage>(message)
        {
            seat.receive(&input, now);
        }
    }

    fn drop_client(&mut self, client: SocketAddr) -> Option<Notice> {
        self.refused.remove(&client);
        let now = self.now;
        let (id, seat) = self.seat_of(client)?;
        seat.link = Link::Lost { at_tick: now };
        Some(Notice::Dropped(*id))
    }

    /// Gives a client its old seat, or a new one.
    fn seat_client(&mut self, client: SocketAddr, request: &[u8]) -> Result<Notice, Refusal> {
        let ticket = JoinRequest::check(request, &self.arena)?.ticket;
        let mut seats = self.seats.iter_mut();
        if let Some((id, seat)) = seats.find(|(_, seat)| seat.ticket == ticket) {
            if let Link::Connected(old_address) = seat.link {
                self.listener.forget(old_address);
            }
            seat.link = Link::Connected(client);
            return Ok(Notice::Returned(*id));
        }
        if self.seats.len() >= MAX_PLAYERS {
            self.free_a_seat()?;
        }
        self.joined = self.joined.wrapping_add(1);
        let id = PlayerId(self.joined);
        let seat = Seat::new(ticket, client, self.arena.spawn(self.now));
        self.seats.insert(id, seat);
        Ok(Notice::Joined(id, client))
    }

    /// Removes the player who has been gone longest.
    fn free_a_seat(&mut self) -> Result<(), Refusal> {
        let seats = self.seats.iter();
        let gone = seats.filter_map(|(id, seat)| Some((seat.lost_at()?, *id)));
        let Some((_, id)) = gone.min() else {
            let reason = format!("the server is full, with {MAX_PLAYERS} players");
            return Err(Refusal(reason));
        };
        self.seats.remove(&id);
        Ok(())
    }

    /// What to send to whom. Clients take turns, so that each tick costs the same.
    fn updates(&self) -> Vec<(SocketAddr, ServerMessage)> {
        let now = self.now;
        let everyone: Vec<RemoteSnapshot> = self
            .players()
            .map(|(id, state)| RemoteSnapshot::new(id, now - state.tick, Posture::from(state)))
            .collect();
        let mut updates = Vec::new();
        for (id, seat) in &self.seats {
            let is_its_turn = (now + u64::from(id.0)).is_multiple_of(UPDATE_INTERVAL);
            if is_its_turn
                && let Link::Connected(client) = seat.link
                && let Some(state) = seat.authoritative_state(*id, now)
            {
                updates.push((client, ServerMessage::State(Box::new(state))));
                for batch in batches(&everyone, *id, now) {
                    updates.push((client, ServerMessage::Snapshots(batch)));
                }
            }
        }
        updates
    }
}

/// All players but one, in batches that each fit a packet and that together span every id.
fn batches(
    everyone: &[RemoteSnapshot],
    without: PlayerId,
    server_tick: u64,
) -> impl Iterator<Item = SnapshotBatch> {
    let parts = everyone.chunks(SNAPSHOTS_PER_PACKET).enumerate();
    parts.map(move |(index, part)| {
        let from = if index == 0 { PlayerId(0) } else { part[0].id };
        let next = everyone.get((index + 1) * SNAPSHOTS_PER_PACKET);
        let until = next.map_or(PlayerId(u32::MAX), |next| next.id);
        let others = part.iter().filter(|other| other.id != without);
        SnapshotBatch {
            server_tick,
            ids: from..until,
            players: others.copied().collect(),
        }
    })
}

/// Plays the seats up to a tick on Bevy's task pool, while this thread does something else.
#[cfg(feature = "plugin")]
fn play_while(mut seats: Vec<&mut Seat>, arena: &Arena, now: u64, meanwhile: impl FnOnce()) {
    use bevy::tasks::{ComputeTaskPool, TaskPool};

    /// One step in clutter can cost as much as fifty in the open, so the tasks are small.
    const SEATS_PER_TASK: usize = 2;

    ComputeTaskPool::get_or_init(TaskPool::default).scope(|scope| {
        for task in seats.chunks_mut(SEATS_PER_TASK) {
            scope.spawn(async move {
                for seat in task {
                    seat.play(arena, now);
                }
            });
        }
        meanwhile();
    });
}

/// Without Bevy there is no task pool, so one thing is done after the other.
#[cfg(not(feature = "plugin"))]
fn play_while(seats: Vec<&mut Seat>, arena: &Arena, now: u64, meanwhile: impl FnOnce()) {
    meanwhile();
    for seat in seats {
        seat.play(arena, now);
    }
}
