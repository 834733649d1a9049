//! A client's end of its connection.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};

use super::line::Line;
use super::session::{Greeting, Key, Session};
use super::{TIMEOUT, bind, send_packet, take_packets};
use crate::net::NetError;

/// An unanswered hello is repeated after this many ticks.
const HELLO_EVERY: u64 = 6;

pub(in crate::net) struct Caller {
    socket: UdpSocket,
    server: SocketAddr,
    key: Key,
    request: Vec<u8>,
    /// Until it is answered.
    greeting: Option<Greeting>,
    /// From then until the goodbye.
    session: Option<Session>,
    silent_ticks: u64,
    pub line: Line,
}

impl Caller {
    /// Opens a socket and starts the handshake, which carries a join request.
    pub fn dial(server: SocketAddr, key: Key, request: Vec<u8>) -> Result<Self, NetError> {
        let greeting = Greeting::new(&key, &request)
            .map_err(|error| NetError::Socket(server, error.to_string()))?;
        Ok(Self {
            socket: bind(own_address(server))?,
            server,
            key,
            request,
            greeting: Some(greeting),
            session: None,
            silent_ticks: 0,
            line: Line::default(),
        })
    }

    /// Starts again from a new port, on the same line.
    pub fn redial(&mut self) -> Result<(), NetError> {
        let mut fresh = Self::dial(self.server, self.key, self.request.clone())?;
        std::mem::swap(&mut fresh.line, &mut self.line);
        *self = fresh;
        Ok(())
    }

    pub fn server(&self) -> SocketAddr {
        self.server
    }

    pub fn has_timed_out(&self) -> bool {
        self.silent_ticks > TIMEOUT
    }

    /// Lets a tick pass, and gives the messages that have arrived.
    pub fn receive(&mut self) -> Vec<Vec<u8>> {
        if let Some(greeting) = &self.greeting
            && self.silent_ticks.is_multiple_of(HELLO_EVERY)
        {
            self.line.post(greeting.hello.clone());
        }
        self.silent_ticks += 1;
        // The sender is not checked: a server with several addresses may answer from another.
        let packets = take_packets(&self.socket).into_iter();
        let mut messages = Vec::new();
        for packet in self.line.deliver(packets.map(|(_, packet)| packet)) {
            if let Some(answered) = self.greeting.take_if(|it| it.is_answered_by(&packet)) {
                self.session = answered.into_session();
                self.silent_ticks = 0;
            } else if let Some(message) = self.session.as_mut().and_then(|it| it.open(&packet)) {
                messages.push(message);
                self.silent_ticks = 0;
            }
        }
        messages
    }

    /// Puts a message on the line, if it is connected.
    pub fn post(&mut self, message: &[u8]) {
        if let Some(packet) = self.session.as_mut().and_then(|it| it.seal(message)) {
            self.line.post(packet);
        }
    }

    /// Sends what is due. Call it once a tick.
    pub fn flush(&mut self) {
        for packet in self.line.dispatch() {
            send_packet(&self.socket, self.server, &packet);
        }
    }

    /// Says goodbye at once, however slow the line is made.
    pub fn hang_up(&mut self) {
        if let Some(goodbye) = self.session.take().and_then(|mut it| it.seal(&[])) {
            send_packet(&self.socket, self.server, &goodbye);
        }
    }
}

/// Any port, and for a server on this computer one that no other computer can reach.
fn own_address(server: SocketAddr) -> SocketAddr {
    let ip = match server.ip() {
        IpAddr::V4(ip) if ip.is_loopback() => IpAddr::V4(Ipv4Addr::LOCALHOST),
        IpAddr::V4(_) => IpAddr::V4(Ipv4Addr::UNSPECIFIED),
        IpAddr::V6(ip) if ip.is_loopback() => IpAddr::V6(Ipv6Addr::LOCALHOST),
        IpAddr::V6(_) => IpAddr::V6(Ipv6Addr::UNSPECIFIED),
    };
    SocketAddr::new(ip, 0)
}
