//! The authority: it admits players, plays their input, and tells everyone what came of it.

use std::collections::{BTreeMap, HashSet};
use std::net::SocketAddr;

use bevy::prelude::{Component, Entity, With, Without};
use bevy::tasks::ComputeTaskPool;
use lightyear::prelude::server::{
    NetcodeConfig, NetcodeServer, ServerPlugins, ServerUdpIo, Start, TokenUserData,
};
use lightyear::prelude::{Connected, LinkOf, Linked, LocalAddr, PeerAddr, PeerId, RemoteId};

use super::endpoint::{Endpoint, TICK, check_address};
use super::others::Glimpse;
use super::seat::Seat;
use super::wire::{CROWD, Crowd, HELD_FOR, NEWS_EVERY, Orders, Pass, Refusal, TIMEOUT, key_of};
use super::{Arena, MAX_PLAYERS, NetError, PlayerId};
use crate::course::Course;
use crate::movement::{Posture, State, TICK_RATE};

/// Hosts a game over UDP. Call [`Server::tick`] at [`TICK_RATE`].
pub struct Server {
    endpoint: Endpoint,
    address: SocketAddr,
    arena: Arena,
    now: u64,
    pub(super) seats: BTreeMap<PlayerId, Seat>,
    /// How many players there have been.
    joined: u32,
    /// Each connection that has been let in, so that a recording of one is not.
    admitted: HashSet<PeerId>,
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

/// An address that has sent something and has no seat.
#[derive(Component)]
struct Waiting {
    since: u64,
    refusal: Option<Refusal>,
}

#[derive(Component)]
struct Seated;

impl Server {
    /// Listens at an address, where port 0 is any free one. Clients need the same `secret`, which may be empty.
    pub fn bind(address: SocketAddr, arena: Arena, secret: &str) -> Result<Self, NetError> {
        check_address(address)?;
        let mut endpoint = Endpoint::new(|app| {
            _ = app.add_plugins(ServerPlugins {
                tick_duration: TICK,
            })
        });
        // Behind a router, a server doesn't know the address that its clients use.
        let config = NetcodeConfig {
            private_key: key_of(secret),
            server_addr_check: false,
            ..Default::default()
        };
        let entity = endpoint
            .world
            .spawn((
                NetcodeServer::new(config),
                ServerUdpIo::default(),
                LocalAddr(address),
            ))
            .id();
        endpoint.world.trigger(Start { entity });
        endpoint.world.flush();
        let bound = endpoint
            .world
            .get::<LocalAddr>(entity)
            .filter(|_| endpoint.has::<Linked>(entity));
        let address = bound
            .ok_or_else(|| NetError::Socket(address, "it is in use".into()))?
            .0;
        Ok(Self {
            endpoint,
            address,
            arena,
            now: 0,
            seats: BTreeMap::new(),
            joined: 0,
            admitted: HashSet::new(),
        })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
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
        self.endpoint.receive();
        let mut notices = self.notice_drops();
        notices.extend(self.mind_door());
        for seat in self.seats.values_mut() {
            let orders = seat
                .link
                .map(|link| self.endpoint.read::<Orders>(link))
                .unwrap_or_default();
            orders.iter().for_each(|orders| seat.take(orders, self.now));
        }
        // The last tick's news goes out while this one is played.
        self.tell();
        let (arena, now, mut seats) = (
            &self.arena,
            self.now,
            Vec::from_iter(self.seats.values_mut()),
        );
        ComputeTaskPool::get().scope(|scope| {
            // One step in clutter can cost as much as fifty in the open, so the shares are small.
            for share in seats.chunks_mut(2) {
                scope.spawn(async move { share.iter_mut().for_each(|seat| seat.play(arena, now)) });
            }
            self.endpoint.send();
        });
        notices
    }

    fn notice_drops(&mut self) -> Vec<Notice> {
        let mut notices = Vec::new();
        for (id, seat) in &mut self.seats {
            if seat
                .link
                .is_ok_and(|link| !self.endpoint.has::<Connected>(link))
            {
                seat.link = Err(self.now);
                notices.push(Notice::Dropped(*id));
            }
        }
        self.seats.retain(|_, seat| {
            seat.link
                .err()
                .is_none_or(|lost| self.now - lost < HELD_FOR)
        });
        notices
    }

    fn mind_door(&mut self) -> Vec<Notice> {
        let world = &mut self.endpoint.world;
        let mut unseated =
            world.query_filtered::<(Entity, &PeerAddr), (With<LinkOf>, Without<Seated>)>();
        let callers = Vec::from_iter(
            unseated
                .iter(world)
                .map(|(link, address)| (link, address.0)),
        );
        callers
            .into_iter()
            .filter_map(|(link, address)| self.answer(link, address))
            .collect()
    }

    fn answer(&mut self, link: Entity, address: SocketAddr) -> Option<Notice> {
        let mut caller = self.endpoint.world.get_entity_mut(link).ok()?;
        caller.insert_if_new(Waiting {
            since: self.now,
            refusal: None,
        });
        let Waiting { since, refusal } = caller.get::<Waiting>()?;
        // Otherwise every stray address would keep a whole link.
        if self.now - since > TIMEOUT as u64 * u64::from(TICK_RATE) {
            caller.despawn();
            return None;
        }
        if let Some(refusal) = refusal.clone() {
            self.endpoint.write(link, refusal);
            return None;
        }
        let pass = Pass::check(&caller.get::<TokenUserData>()?.0, &self.arena);
        let is_first_use = self.admitted.insert(caller.get::<RemoteId>()?.0);
        let pass = if is_first_use {
            pass
        } else {
            Err(Refusal("that connection has been made before".into()))
        };
        pass.and_then(|pass| self.seat(pass, link, address))
            .map_or_else(
                |refusal| {
                    self.endpoint.world.get_mut::<Waiting>(link)?.refusal = Some(refusal.clone());
                    Some(Notice::Refused(address, refusal.0))
                },
                Some,
            )
    }

    fn seat(&mut self, pass: Pass, link: Entity, address: SocketAddr) -> Result<Notice, Refusal> {
        let notice = if let Some((id, seat)) = self
            .seats
            .iter_mut()
            .find(|(_, seat)| seat.ticket == pass.ticket)
        {
            std::mem::replace(&mut seat.link, Ok(link))
                .into_iter()
                .for_each(|old| _ = self.endpoint.world.despawn(old));
            Notice::Returned(*id)
        } else {
            if self.seats.len() >= MAX_PLAYERS {
                let longest_gone = self
                    .seats
                    .iter()
                    .filter_map(|(id, seat)| Some((seat.link.err()?, *id)))
                    .min();
                let (_, id) = longest_gone.ok_or_else(|| {
                    Refusal(format!("the server is full, with {MAX_PLAYERS} players"))
                })?;
                self.seats.remove(&id);
            }
            self.joined = self.joined.wrapping_add(1);
            self.seats.insert(
                PlayerId(self.joined),
                Seat::new(pass.ticket, link, self.arena.newcomer(self.now)),
            );
            Notice::Joined(PlayerId(self.joined), address)
        };
        self.endpoint
            .world
            .entity_mut(link)
            .remove::<Waiting>()
            .insert(Seated);
        Ok(notice)
    }

    /// Clients take turns, so that each tick costs the same.
    fn tell(&mut self) {
        let now = self.now;
        let glimpse = |(id, state): (PlayerId, &State)| {
            Glimpse::new(id, now - state.tick, Posture::from(state))
        };
        let everyone = Vec::from_iter(self.players().map(glimpse));
        for (id, seat) in self
            .seats
            .iter()
            .filter(|(id, _)| (now + u64::from(id.0)).is_multiple_of(NEWS_EVERY))
        {
            if let (Ok(link), Some(truth)) = (seat.link, seat.truth(now)) {
                self.endpoint.write(link, truth);
                for (index, part) in everyone.chunks(CROWD).enumerate() {
                    let from = if index == 0 { PlayerId(0) } else { part[0].id };
                    let until = everyone
                        .get((index + 1) * CROWD)
                        .map_or(PlayerId(u32::MAX), |next| next.id);
                    let players = part
                        .iter()
                        .filter(|other| other.id != *id)
                        .copied()
                        .collect();
                    self.endpoint.write(
                        link,
                        Crowd {
                            now,
                            ids: from..until,
                            players,
                        },
                    );
                }
            }
        }
    }
}
