//! One player on the server: its character, and the input that it has sent ahead.

use std::collections::VecDeque;
use std::net::SocketAddr;

use super::PlayerId;
use super::arena::{Arena, Avatar};
use super::command::Command;
use super::wire::{AuthoritativeState, INPUT_WINDOW, InputMessage, MAX_INPUT_DELAY};

pub(super) struct Seat {
    pub ticket: [u8; 32],
    pub link: Link,
    pub avatar: Avatar,
    /// The commands for its next ticks.
    queue: VecDeque<Command>,
    latest_stamp: Option<Stamp>,
}

/// Whether a player's client is there.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Link {
    Connected(SocketAddr),
    Lost { at_tick: u64 },
}

/// A reading of the client's clock, and the server's tick when it arrived.
#[derive(Clone, Copy)]
struct Stamp {
    client_tick: u64,
    server_tick: u64,
}

impl Seat {
    pub fn new(ticket: [u8; 32], client: SocketAddr, avatar: Avatar) -> Self {
        Self {
            ticket,
            link: Link::Connected(client),
            avatar,
            queue: VecDeque::new(),
            latest_stamp: None,
        }
    }

    /// The tick at which its client was lost, unless that is connected.
    pub fn lost_at(&self) -> Option<u64> {
        match self.link {
            Link::Connected(_) => None,
            Link::Lost { at_tick } => Some(at_tick),
        }
    }

    fn next_input_tick(&self) -> u64 {
        self.avatar.state.tick + self.queue.len() as u64
    }

    /// Keeps the commands that follow on from what it has. The first one for a tick stands.
    pub fn receive(&mut self, message: &InputMessage, now: u64) {
        if self
            .latest_stamp
            .is_none_or(|stamp| stamp.client_tick < message.stamp)
        {
            self.latest_stamp = Some(Stamp {
                client_tick: message.stamp,
                server_tick: now,
            });
        }
        let Some(known) = self.next_input_tick().checked_sub(message.first_tick) else {
            return;
        };
        let known = known.try_into().unwrap_or(usize::MAX);
        let room = INPUT_WINDOW - self.queue.len();
        self.queue
            .extend(message.commands.iter().skip(known).take(room));
    }

    /// Plays up to the server's tick and never beyond it, so more input doesn't buy more speed.
    pub fn play(&mut self, arena: &Arena, now: u64) {
        while self.avatar.state.tick < now {
            let is_overdue = now - self.avatar.state.tick > MAX_INPUT_DELAY;
            let command = match self.queue.pop_front() {
                Some(command) => command,
                None if is_overdue => Command::idle(self.avatar.state.facing),
                None => return,
            };
            (self.avatar, _) = arena.play(&self.avatar, &command);
        }
    }

    /// What to tell its client, once that has sent any input.
    pub fn authoritative_state(&self, player: PlayerId, now: u64) -> Option<AuthoritativeState> {
        let stamp = self.latest_stamp?;
        Some(AuthoritativeState {
            player,
            server_tick: now,
            echo: stamp.client_tick.saturating_add(now - stamp.server_tick),
            next_input_tick: self.next_input_tick(),
            avatar: self.avatar,
        })
    }
}
