//! The handshake, and sealing and opening the packets that follow it.

use snow::{Builder, HandshakeState, StatelessTransportState};

use super::{DATA, HELLO, LONGEST_PACKET, WELCOME};

/// Neither end has a lasting identity, and the shared key already protects the first message.
const NOISE_PATTERN: &str = "Noise_NNpsk0_25519_ChaChaPoly_BLAKE2s";

/// What both ends derive from their secret.
#[derive(Clone, Copy)]
pub(in crate::net) struct Key([u8; 32]);

/// A caller's half of a handshake.
pub(super) struct Greeting {
    noise: HandshakeState,
    pub hello: Vec<u8>,
}

/// A listener's answer to a hello.
pub(super) struct Acceptance {
    pub session: Session,
    pub welcome: Vec<u8>,
    pub request: Vec<u8>,
}

/// The keys of one connection. A data packet is its kind, its number and the sealed message.
pub(super) struct Session {
    noise: StatelessTransportState,
    sent: u32,
    seen: SeenNumbers,
}

/// Which of the latest packets have come, so that a copy of one is dropped.
#[derive(Default)]
struct SeenNumbers {
    highest: u32,
    /// Bit `n` stands for the number `highest - n`.
    bits: u128,
}

impl Key {
    pub fn new(secret: &str) -> Self {
        Self(blake3::derive_key(
            "Parapet connection key",
            secret.as_bytes(),
        ))
    }

    fn noise(&self) -> Result<Builder<'_>, snow::Error> {
        Builder::new(NOISE_PATTERN.parse()?).psk(0, &self.0)
    }
}

/// What `fill` writes into a buffer, after a header.
fn written(
    header: &[u8],
    fill: impl FnOnce(&mut [u8]) -> Result<usize, snow::Error>,
) -> Result<Vec<u8>, snow::Error> {
    let mut body = [0; LONGEST_PACKET];
    let length = fill(&mut body[header.len()..])?;
    Ok([header, &body[header.len()..][..length]].concat())
}

impl Greeting {
    pub fn new(key: &Key, request: &[u8]) -> Result<Self, snow::Error> {
        let mut noise = key.noise()?.build_initiator()?;
        let hello = written(&[HELLO], |body| noise.write_message(request, body))?;
        Ok(Self { noise, hello })
    }

    /// Whether a packet is the welcome that answers this hello.
    pub fn is_answered_by(&mut self, packet: &[u8]) -> bool {
        let [WELCOME, body @ ..] = packet else {
            return false;
        };
        self.noise.read_message(body, &mut []).is_ok()
    }

    /// `None` unless it has been answered.
    pub fn into_session(self) -> Option<Session> {
        Session::after(self.noise)
    }
}

impl Acceptance {
    /// `None` unless the packet is a hello that was made with this key.
    pub fn of(packet: &[u8], key: &Key) -> Option<Self> {
        let [HELLO, body @ ..] = packet else {
            return None;
        };
        let mut noise = key.noise().ok()?.build_responder().ok()?;
        let request = written(&[], |request| noise.read_message(body, request)).ok()?;
        let welcome = written(&[WELCOME], |body| noise.write_message(&[], body)).ok()?;
        Some(Self {
            session: Session::after(noise)?,
            welcome,
            request,
        })
    }
}

impl Session {
    fn after(handshake: HandshakeState) -> Option<Self> {
        Some(Self {
            noise: handshake.into_stateless_transport_mode().ok()?,
            sent: 0,
            seen: SeenNumbers::default(),
        })
    }

    /// `None` if the message is too long, or if the packet numbers have run out, which takes two
    /// years of play.
    pub fn seal(&mut self, message: &[u8]) -> Option<Vec<u8>> {
        self.sent = self.sent.checked_add(1)?;
        let header = [&[DATA][..], &self.sent.to_le_bytes()].concat();
        let nonce = u64::from(self.sent);
        written(&header, |body| {
            self.noise.write_message(nonce, message, body)
        })
        .ok()
    }

    /// The message in a packet, if the other end sealed it and it has not come before.
    pub fn open(&mut self, packet: &[u8]) -> Option<Vec<u8>> {
        let [DATA, rest @ ..] = packet else {
            return None;
        };
        let (number, body) = rest.split_first_chunk()?;
        let number = u32::from_le_bytes(*number);
        let nonce = u64::from(number);
        let message = written(&[], |message| self.noise.read_message(nonce, body, message)).ok()?;
        self.seen.insert(number).then_some(message)
    }
}

impl SeenNumbers {
    /// Returns whether the number is new. One that is too old to tell is not.
    fn insert(&mut self, number: u32) -> bool {
        if number > self.highest {
            self.bits = self.bits.unbounded_shl(number - self.highest);
            self.highest = number;
        }
        let bit = 1u128.unbounded_shl(self.highest - number);
        let is_new = bit & !self.bits != 0;
        self.bits |= bit;
        is_new
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packets_open_in_any_order_but_only_once_and_only_unchanged() {
        let key = Key::new("rampart");
        let mut greeting = Greeting::new(&key, b"request").unwrap();
        assert!(Acceptance::of(&greeting.hello, &Key::new("Rampart")).is_none());
        let mut accepted = Acceptance::of(&greeting.hello, &key).unwrap();
        assert_eq!(accepted.request, b"request");
        assert!(!greeting.is_answered_by(&[WELCOME; 49]));
        assert!(greeting.is_answered_by(&accepted.welcome));
        let mut caller = greeting.into_session().unwrap();

        let packets: Vec<_> = (0..200).map(|it| caller.seal(&[it]).unwrap()).collect();
        let mut open = |packet: &[u8]| accepted.session.open(packet);
        for place in 0..packets[150].len() {
            let mut changed = packets[150].clone();
            changed[place] ^= 1;
            assert_eq!(open(&changed), None);
            assert_eq!(open(&packets[150][..place]), None);
        }
        assert_eq!(open(&packets[199]), Some(vec![199]));
        assert_eq!(open(&packets[150]), Some(vec![150]));
        assert_eq!(open(&packets[150]), None);
        assert_eq!(open(&packets[0]), None, "it is too old to tell");
    }
}
