//! The authority: it admits players, plays their input, and tells everyone what came of it.

use std::collections::BTreeMap;
use std::net::SocketAddr;

use bevy::tasks::{ComputeTaskPool, TaskPool};

use super::others::Glimpse;
use super::seat::Seat;
use super::transport::{Arrival, Key, Listener};
use super::wire::{CROWD, Crowd, HELD_FOR, NEWS_EVERY, News, Orders, Pass, Refusal, encode};
use super::{Arena, MAX_PLAYERS, NetError, PlayerId};
use crate::course::Course;
use crate::movement::{Posture, State};

/// Hosts a game over UDP. Call [`Server::tick`] at [`TICK_RATE`](crate::movement::TICK_RATE).
pub struct Server {
    listener: Listener,
    arena: Arena,
    now: u64,
    pub(super) seats: BTreeMap<PlayerId, Seat>,
    /// How many players there have been.
    joined: u32,
    /// The clients that have been turned away, and are told why for as long as they keep asking.
    refused: BTreeMap<SocketAddr, Refusal>,
}

/// Something that happened at a server's door.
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
    /// Listens at an address, where port 0 is any free one. Clients need the same `secret`, which may be empty.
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
            .filter(|(_, seat)| seat.link.is_ok())
            .map(|(id, seat)| (*id, &seat.avatar.state))
    }

    /// How far round the course a player is.
    pub fn course(&self, player: PlayerId) -> Option<Course> {
        self.seats
            .get(&player)
            .map(|seat| self.arena.course.at(seat.avatar.progress))
    }

    /// Reads what has arrived, sends the news and plays one tick.
    pub fn tick(&mut self) -> Vec<Notice> {
        self.now += 1;
        let mut notices = Vec::new();
        for (client, arrival) in self.listener.receive() {
            match arrival {
                Arrival::Connected(pass) => notices.push(self.accept_client(client, &pass)),
                Arrival::Message(message) => self.take_orders(client, &message),
                Arrival::Closed => notices.extend(self.drop_client(client)),
            }
        }
        let now = self.now;
        let is_held = |seat: &Seat| seat.link.err().is_none_or(|lost| now - lost < HELD_FOR);
        self.seats.retain(|_, seat| is_held(seat));

        // The last tick's news goes out while this one is played.
        let news = self.news();
        let arena = &self.arena;
        let mut seats = Vec::from_iter(self.seats.values_mut());
        ComputeTaskPool::get_or_init(TaskPool::default).scope(|scope| {
            // One step in clutter can cost as much as fifty in the open, so the shares are small.
            for share in seats.chunks_mut(2) {
                scope.spawn(async move {
                    for seat in share {
                        seat.play(arena, now);
                    }
                });
            }
            for (client, news) in &news {
                self.listener.send(*client, &encode(news));
            }
        });
        notices
    }

    fn seat_of(&mut self, client: SocketAddr) -> Option<(&PlayerId, &mut Seat)> {
        self.seats
            .iter_mut()
            .find(|(_, seat)| seat.link == Ok(client))
    }

    fn accept_client(&mut self, client: SocketAddr, pass: &[u8]) -> Notice {
        let seated = Pass::check(pass, &self.arena).and_then(|pass| self.seat(pass, client));
        seated.unwrap_or_else(|refusal| {
            self.refused.insert(client, refusal.clone());
            Notice::Refused(client, refusal.0)
        })
    }

    fn take_orders(&mut self, client: SocketAddr, message: &[u8]) {
        let now = self.now;
        if let Some(refusal) = self.refused.get(&client) {
            let news = News::Refusal(refusal.clone());
            self.listener.send(client, &encode(&news));
        } else if let Some((_, seat)) = self.seat_of(client)
            && let Ok(orders) = postcard::from_bytes::<Orders>(message)
        {
            seat.take(&orders, now);
        }
    }

    fn drop_client(&mut self, client: SocketAddr) -> Option<Notice> {
        self.refused.remove(&client);
        let now = self.now;
        let (id, seat) = self.seat_of(client)?;
        seat.link = Err(now);
        Some(Notice::Dropped(*id))
    }

    /// Gives a client its old seat, or a new one.
    fn seat(&mut self, pass: Pass, client: SocketAddr) -> Result<Notice, Refusal> {
        let mut seats = self.seats.iter_mut();
        if let Some((id, seat)) = seats.find(|(_, seat)| seat.ticket == pass.ticket) {
            if let Ok(old) = std::mem::replace(&mut seat.link, Ok(client)) {
                self.listener.forget(old);
            }
            return Ok(Notice::Returned(*id));
        }
        if self.seats.len() >= MAX_PLAYERS {
            self.free_a_seat()?;
        }
        self.joined = self.joined.wrapping_add(1);
        let id = PlayerId(self.joined);
        let seat = Seat::new(pass.ticket, client, self.arena.newcomer(self.now));
        self.seats.insert(id, seat);
        Ok(Notice::Joined(id, client))
    }

    /// Removes the player who has been gone longest.
    fn free_a_seat(&mut self) -> Result<(), Refusal> {
        let seats = self.seats.iter();
        let gone = seats.filter_map(|(id, seat)| Some((seat.link.err()?, *id)));
        let Some((_, id)) = gone.min() else {
            let reason = format!("the server is full, with {MAX_PLAYERS} players");
            return Err(Refusal(reason));
        };
        self.seats.remove(&id);
        Ok(())
    }

    /// What to send to whom. Clients take turns, so that each tick costs the same.
    fn news(&self) -> Vec<(SocketAddr, News)> {
        let now = self.now;
        let everyone: Vec<Glimpse> = self
            .players()
            .map(|(id, state)| Glimpse::new(id, now - state.tick, Posture::from(state)))
            .collect();
        let mut news = Vec::new();
        for (id, seat) in &self.seats {
            let is_its_turn = (now + u64::from(id.0)).is_multiple_of(NEWS_EVERY);
            if is_its_turn
                && let Ok(client) = seat.link
                && let Some(truth) = seat.truth(now)
            {
                news.push((client, News::Truth(Box::new(truth))));
                let crowds = crowds(&everyone, *id, now);
                news.extend(crowds.map(|crowd| (client, News::Crowd(crowd))));
            }
        }
        news
    }
}

/// All players but one, in parts that each fit a packet and that together span every id.
fn crowds(everyone: &[Glimpse], without: PlayerId, now: u64) -> impl Iterator<Item = Crowd> {
    everyone
        .chunks(CROWD)
        .enumerate()
        .map(move |(index, part)| {
            let from = if index == 0 { PlayerId(0) } else { part[0].id };
            let next = everyone.get((index + 1) * CROWD);
            let until = next.map_or(PlayerId(u32::MAX), |next| next.id);
            let others = part.iter().filter(|other| other.id != without);
            Crowd {
                now,
                ids: from..until,
                players: others.copied().collect(),
            }
        })
}
