//! A server's end of all its connections. Each is named by the address of its caller.

use std::collections::BTreeMap;
use std::net::{SocketAddr, UdpSocket};

use super::session::{Acceptance, Key, Session};
use super::{TIMEOUT, bind, send_packet, take_packets};
use crate::net::NetError;

/// With this many connections, whole or half made, further hellos go unanswered.
const MOST_CONNECTIONS: usize = 1024;

pub(in crate::net) struct Listener {
    socket: UdpSocket,
    address: SocketAddr,
    key: Key,
    connections: BTreeMap<SocketAddr, Connection>,
}

/// Something that a listener has heard.
pub(in crate::net) enum Arrival {
    /// A caller has sent this join request, and shown that it holds the connection's keys.
    Connected(Vec<u8>),
    Message(Vec<u8>),
    /// The caller has said goodbye, or fallen silent.
    Closed,
}

struct Connection {
    session: Session,
    /// Until the first data comes.
    handshake: Option<Handshake>,
    silent_ticks: u64,
}

/// Kept to answer a repeated hello in the same way.
struct Handshake {
    hello: Vec<u8>,
    welcome: Vec<u8>,
    request: Vec<u8>,
}

impl Listener {
    pub fn bind(address: SocketAddr, key: Key) -> Result<Self, NetError> {
        let socket = bind(address)?;
        let address = socket
            .local_addr()
            .map_err(|error| NetError::Socket(address, error.to_string()))?;
        Ok(Self {
            socket,
            address,
            key,
            connections: BTreeMap::new(),
        })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Lets a tick pass, and takes in what has arrived.
    pub fn receive(&mut self) -> Vec<(SocketAddr, Arrival)> {
        let mut arrivals = Vec::new();
        self.connections.retain(|caller, connection| {
            connection.silent_ticks += 1;
            let is_alive = connection.silent_ticks <= TIMEOUT;
            if !is_alive && connection.handshake.is_none() {
                arrivals.push((*caller, Arrival::Closed));
            }
            is_alive
        });
        for (caller, packet) in take_packets(&self.socket) {
            let connection = self.connections.get_mut(&caller);
            let message = connection.and_then(|connection| connection.session.open(&packet));
            match message {
                Some(message) => self.hear(caller, message, &mut arrivals),
                None => self.answer_hello(caller, packet),
            }
        }
        arrivals
    }

    pub fn send(&mut self, caller: SocketAddr, message: &[u8]) {
        let connection = self.connections.get_mut(&caller);
        if let Some(packet) = connection.and_then(|connection| connection.session.seal(message)) {
            send_packet(&self.socket, caller, &packet);
        }
    }

    /// Forgets a connection, with no [`Arrival::Closed`] for it.
    pub fn forget(&mut self, caller: SocketAddr) {
        self.connections.remove(&caller);
    }

    fn hear(
        &mut self,
        caller: SocketAddr,
        message: Vec<u8>,
        arrivals: &mut Vec<(SocketAddr, Arrival)>,
    ) {
        let Some(connection) = self.connections.get_mut(&caller) else {
            return;
        };
        connection.silent_ticks = 0;
        if let Some(handshake) = connection.handshake.take() {
            arrivals.push((caller, Arrival::Connected(handshake.request)));
        }
        // An empty message is a goodbye.
        if message.is_empty() {
            self.forget(caller);
            arrivals.push((caller, Arrival::Closed));
        } else {
            arrivals.push((caller, Arrival::Message(message)));
        }
    }

    fn answer_hello(&mut self, caller: SocketAddr, hello: Vec<u8>) {
        if let Some(connection) = self.connections.get(&caller) {
            // An address is easily forged, so a hello never ends a connection that works.
            let Some(handshake) = &connection.handshake else {
                return;
            };
            if handshake.hello == hello {
                send_packet(&self.socket, caller, &handshake.welcome);
                return;
            }
        } else if self.connections.len() >= MOST_CONNECTIONS {
            return;
        }
        let Some(accepted) = Acceptance::of(&hello, &self.key) else {
            return;
        };
        send_packet(&self.socket, caller, &accepted.welcome);
        let connection = Connection {
            session: accepted.session,
            handshake: Some(Handshake {
                hello,
                welcome: accepted.welcome,
                request: accepted.request,
            }),
            silent_ticks: 0,
        };
        self.connections.insert(caller, connection);
    }
}
