//! One player on the server: its character, and the input that it has sent ahead.

use std::collections::VecDeque;
use std::net::SocketAddr;

use super::arena::{Arena, Avatar};
use super::command::Command;
use super::wire::{Orders, PATIENCE, Truth, WINDOW};

pub(super) struct Seat {
    pub ticket: [u8; 32],
    /// The address of its client, or else the tick at which that was lost.
    pub link: Result<SocketAddr, u64>,
    pub avatar: Avatar,
    /// The commands for its next ticks.
    queue: VecDeque<Command>,
    /// The latest stamp, and the tick at which it came.
    stamp: Option<(u64, u64)>,
}

impl Seat {
    pub fn new(ticket: [u8; 32], link: SocketAddr, avatar: Avatar) -> Self {
        Self {
            ticket,
            link: Ok(link),
            avatar,
            queue: VecDeque::new(),
            stamp: None,
        }
    }

    fn wanted(&self) -> u64 {
        self.avatar.state.tick + self.queue.len() as u64
    }

    /// Keeps the commands that follow on from what it has. The first word on a tick stands.
    pub fn take(&mut self, orders: &Orders, now: u64) {
        if self.stamp.is_none_or(|(stamp, _)| stamp < orders.stamp) {
            self.stamp = Some((orders.stamp, now));
        }
        if let Some(known) = self.wanted().checked_sub(orders.first) {
            let room = WINDOW - self.queue.len();
            self.queue.extend(
                orders
                    .commands
                    .iter()
                    .skip(known.try_into().unwrap_or(usize::MAX))
                    .take(room),
            );
        }
    }

    /// Plays up to the server's tick and never beyond it, so more input doesn't buy more speed.
    pub fn play(&mut self, arena: &Arena, now: u64) {
        while self.avatar.state.tick < now {
            let is_overdue = now - self.avatar.state.tick > PATIENCE;
            let idle = || is_overdue.then(|| Command::idle(self.avatar.state.facing));
            let Some(command) = self.queue.pop_front().or_else(idle) else {
                return;
            };
            self.avatar = arena.play(&self.avatar, command).0;
        }
    }

    /// What to tell its client, once that has spoken.
    pub fn truth(&self, now: u64) -> Option<Truth> {
        let echo = self
            .stamp
            .map(|(stamp, came)| stamp.saturating_add(now - came))?;
        Some(Truth {
            now,
            echo,
            wanted: self.wanted(),
            avatar: self.avatar,
        })
    }
}
