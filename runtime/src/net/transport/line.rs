//! A client's line to its server: what passes over it, and a seeded imitation of a bad one.

use crate::movement::TICK_SECONDS;

/// The bytes of IPv4 and UDP headers on each packet.
const HEADERS: usize = 28;

/// How much worse than it is a client's line is made, for testing.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Conditions {
    /// Milliseconds added to the round trip, half each way.
    pub latency: f32,
    /// Each packet is up to this many milliseconds earlier or later than that.
    pub jitter: f32,
    /// The share of packets that is lost each way, from 0 to 1.
    pub loss: f32,
}

impl Conditions {
    /// A line with this round trip and jitter in milliseconds, and this share of loss.
    pub fn new(latency: f32, jitter: f32, loss: f32) -> Self {
        Self {
            latency,
            jitter,
            loss,
        }
    }
}

/// Bytes so far, with the IPv4 and UDP headers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// To the server.
    pub sent: usize,
    /// From it.
    pub received: usize,
}

pub(in crate::net) struct Line {
    pub conditions: Conditions,
    pub traffic: Traffic,
    random: fastrand::Rng,
    inward: Vec<Delayed>,
    outward: Vec<Delayed>,
}

/// A packet on its way.
struct Delayed {
    packet: Vec<u8>,
    milliseconds_left: f32,
}

impl Default for Line {
    fn default() -> Self {
        Self {
            conditions: Conditions::default(),
            traffic: Traffic::default(),
            random: fastrand::Rng::with_seed(0),
            inward: Vec::new(),
            outward: Vec::new(),
        }
    }
}

impl Line {
    /// Takes the packets that have reached the socket, and gives those that are due in this tick.
    pub(super) fn deliver(&mut self, arrived: impl Iterator<Item = Vec<u8>>) -> Vec<Vec<u8>> {
        for packet in arrived {
            self.traffic.received += packet.len() + HEADERS;
            let delayed = self.delay(packet);
            self.inward.extend(delayed);
        }
        take_due(&mut self.inward)
    }

    pub(super) fn post(&mut self, packet: Vec<u8>) {
        self.traffic.sent += packet.len() + HEADERS;
        let delayed = self.delay(packet);
        self.outward.extend(delayed);
    }

    /// The posted packets that are due in this tick.
    pub(super) fn dispatch(&mut self) -> Vec<Vec<u8>> {
        take_due(&mut self.outward)
    }

    /// `None` if the packet is lost.
    fn delay(&mut self, packet: Vec<u8>) -> Option<Delayed> {
        let jitter = self.conditions.jitter * (2.0 * self.random.f32() - 1.0);
        let is_lost = self.random.f32() < self.conditions.loss;
        (!is_lost).then_some(Delayed {
            packet,
            milliseconds_left: self.conditions.latency / 2.0 + jitter,
        })
    }
}

/// Takes the packets that are due, and lets a tick pass for the others.
fn take_due(on_their_way: &mut Vec<Delayed>) -> Vec<Vec<u8>> {
    let due = on_their_way.extract_if(.., |delayed| delayed.milliseconds_left <= 0.0);
    let due = due.map(|delayed| delayed.packet).collect();
    for delayed in on_their_way {
        delayed.milliseconds_left -= TICK_SECONDS * 1e3;
    }
    due
}
