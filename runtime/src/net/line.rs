//! A client's line to its server: what passes over it, and a seeded imitation of a bad one.

use bevy::prelude::*;
use lightyear::link::{RecvPayload, SendPayload};
use lightyear::prelude::{ConnectionSystems, Link, LinkSystems};

use super::endpoint::TICK;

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

#[derive(Resource)]
pub(super) struct Line {
    pub conditions: Conditions,
    pub traffic: Traffic,
    random: fastrand::Rng,
    /// Packets on their way, each with its milliseconds to go.
    inward: Vec<(f32, RecvPayload)>,
    outward: Vec<(f32, SendPayload)>,
}

pub(super) fn plugin(app: &mut App) {
    let random = fastrand::Rng::with_seed(0);
    app.insert_resource(Line {
        conditions: default(),
        traffic: default(),
        random,
        inward: vec![],
        outward: vec![],
    })
    .add_systems(
        PreUpdate,
        inward
            .after(LinkSystems::Receive)
            .before(ConnectionSystems::Receive),
    )
    .add_systems(
        PostUpdate,
        outward
            .after(ConnectionSystems::Send)
            .before(LinkSystems::Send),
    );
}

fn inward(mut line: ResMut<Line>, mut link: Single<&mut Link>) {
    let Line {
        conditions,
        traffic,
        random,
        inward,
        ..
    } = &mut *line;
    let arrived = link
        .recv
        .drain()
        .inspect(|packet| traffic.received += packet.len() + HEADERS);
    delay(inward, arrived, conditions, random)
        .into_iter()
        .for_each(|packet| link.recv.push_raw(packet));
}

fn outward(mut line: ResMut<Line>, mut link: Single<&mut Link>) {
    let Line {
        conditions,
        traffic,
        random,
        outward,
        ..
    } = &mut *line;
    let leaving = link
        .send
        .drain()
        .inspect(|packet| traffic.sent += packet.len() + HEADERS);
    delay(outward, leaving, conditions, random)
        .into_iter()
        .for_each(|packet| link.send.push(packet));
}

/// Lets a tick pass for the packets on their way, adds new ones, and gives those that are due.
fn delay<P>(
    on_way: &mut Vec<(f32, P)>,
    new: impl Iterator<Item = P>,
    conditions: &Conditions,
    random: &mut fastrand::Rng,
) -> Vec<P> {
    on_way
        .iter_mut()
        .for_each(|(left, _)| *left -= TICK.as_secs_f32() * 1e3);
    for packet in new {
        let wait = conditions.latency / 2.0 + conditions.jitter * (2.0 * random.f32() - 1.0);
        on_way.extend((random.f32() >= conditions.loss).then_some((wait.max(0.0), packet)));
    }
    on_way
        .extract_if(.., |(left, _)| *left <= 0.0)
        .map(|(_, packet)| packet)
        .collect()
}
