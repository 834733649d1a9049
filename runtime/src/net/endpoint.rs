//! `lightyear` in an ECS world of its own, turned by hand one tick at a time.

use std::net::{SocketAddr, UdpSocket};
use std::time::Duration;

use bevy::app::TaskPoolOptions;
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use lightyear::prelude::{ConnectionSystems, Link, MessageReceiver, MessageSender};
use lightyear::transport::plugin::TransportSystems;

use super::{NetError, wire};
use crate::movement::TICK_RATE;

pub(super) const TICK: Duration = Duration::from_nanos(1_000_000_000 / TICK_RATE as u64);

/// The first bytes of `lightyear`'s packets of whole messages, and of bare acknowledgements.
const WHOLE: [u8; 2] = [0, 4];

pub(super) struct Endpoint {
    pub world: World,
}

impl Endpoint {
    /// `side` adds the plugins of a client or of a server.
    pub fn new(side: impl FnOnce(&mut App)) -> Self {
        TaskPoolOptions::default().create_default_pools();
        let mut app = App::new();
        // What a peer sends must never be able to stop the process.
        app.set_error_handler(bevy::ecs::error::debug);
        side(&mut app);
        wire::register(&mut app);
        app.add_systems(
            PreUpdate,
            drop_fragments
                .after(ConnectionSystems::Receive)
                .before(TransportSystems::Receive),
        );
        app.insert_resource(TimeUpdateStrategy::ManualDuration(TICK));
        app.finish();
        app.cleanup();
        for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
        app.update();
        Self {
            world: std::mem::take(app.world_mut()),
        }
    }

    /// Lets a tick pass, and takes in what has arrived.
    pub fn receive(&mut self) {
        let _ = self.world.try_run_schedule(First);
        let _ = self.world.try_run_schedule(PreUpdate);
        let _ = self.world.try_run_schedule(RunFixedMainLoop);
    }

    /// Sends what has been written.
    pub fn send(&mut self) {
        let _ = self.world.try_run_schedule(PostUpdate);
        let _ = self.world.try_run_schedule(Last);
        self.world.clear_trackers();
    }

    pub fn read<M: Send + Sync + 'static>(&mut self, link: Entity) -> Vec<M> {
        self.world
            .get_mut::<MessageReceiver<M>>(link)
            .map(|mut inbox| inbox.receive().collect())
            .unwrap_or_default()
    }

    pub fn write<M: Send + Sync + 'static>(&mut self, link: Entity, message: M) {
        if let Some(mut outbox) = self.world.get_mut::<MessageSender<M>>(link) {
            outbox.send::<wire::Channel>(message);
        }
    }

    pub fn has<C: Component>(&self, link: Entity) -> bool {
        self.world.get::<C>(link).is_some()
    }
}

/// `lightyear` only logs why it can't bind, so the reason is found out first.
pub(super) fn check_address(address: SocketAddr) -> Result<(), NetError> {
    UdpSocket::bind(address)
        .map(drop)
        .map_err(|error| NetError::Socket(address, error.to_string()))
}

/// `lightyear` sets aside as much memory as a fragment claims to need. Every message of ours fits one packet.
fn drop_fragments(mut links: Query<&mut Link>) {
    for mut link in &mut links {
        for _ in 0..link.recv.len() {
            let whole = link
                .recv
                .pop()
                .filter(|packet| packet.first().is_some_and(|kind| WHOLE.contains(kind)));
            whole
                .into_iter()
                .for_each(|packet| link.recv.push_raw(packet));
        }
    }
}
