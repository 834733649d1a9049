//! Encrypted, unreliable connections over UDP, turned by hand one tick at a time.
//!
//! ```text
//!   caller                                   listener
//!     | -- hello, with the join request --------> |   repeated until it is answered
//!     | <------------------------------ welcome -|
//!     | -- data -------------------------------> |   only now is the caller connected
//!     | <--------------------------------- data -|
//! ```
//!
//! The hello and the welcome are a Noise handshake, which `snow` does. The key that both ends
//! derive from their secret is mixed into it, and each connection gets keys of its own. So a
//! recorded hello is answered, but whoever played it back can't send the data that would make it
//! count.

mod caller;
mod line;
mod listener;
mod session;

use std::io::ErrorKind;
use std::net::{SocketAddr, UdpSocket};

pub(super) use self::caller::Caller;
pub use self::line::{Conditions, Traffic};
pub(super) use self::listener::{Arrival, Listener};
pub(super) use self::session::Key;
use super::NetError;
use crate::movement::TICK_RATE;

/// A connection ends after this many ticks of silence.
pub(super) const TIMEOUT: u64 = 5 * TICK_RATE as u64;
/// The longest packet, in bytes. With the IP and UDP headers it fits an Ethernet frame.
const LONGEST_PACKET: usize = 1400;
/// The most packets that are read in one tick, so that a flood can't stop the ticks.
const MOST_PACKETS: usize = 4096;

/// The first byte of each kind of packet.
const HELLO: u8 = 1;
const WELCOME: u8 = 2;
const DATA: u8 = 3;

fn bind(address: SocketAddr) -> Result<UdpSocket, NetError> {
    let describe = |error: std::io::Error| NetError::Socket(address, error.to_string());
    let socket = UdpSocket::bind(address).map_err(describe)?;
    socket.set_nonblocking(true).map_err(describe)?;
    Ok(socket)
}

/// The packets that have arrived, each with its sender.
fn take_packets(socket: &UdpSocket) -> Vec<(SocketAddr, Vec<u8>)> {
    let mut packets = Vec::new();
    let mut buffer = [0; LONGEST_PACKET];
    for _ in 0..MOST_PACKETS {
        match socket.recv_from(&mut buffer) {
            Ok((length, sender)) => packets.push((sender, buffer[..length].to_vec())),
            Err(error) if error.kind() == ErrorKind::WouldBlock => break,
            // Windows reports here that an earlier packet of ours found nobody, or that this one
            // was too long.
            Err(_) => {}
        }
    }
    packets
}

/// A packet that can't be sent is lost, as any may be.
fn send_packet(socket: &UdpSocket, receiver: SocketAddr, packet: &[u8]) {
    let _ = socket.send_to(packet, receiver);
}
