//! Parsers for points, addresses and scales as they are typed.

use std::net::{IpAddr, SocketAddr, ToSocketAddrs};

use bevy::math::Vec3;
use parapet_runtime::level::MAX_COORDINATE;
use parapet_runtime::level::limits::SCALE;

/// The UDP port of an address that names none.
const DEFAULT_PORT: u16 = 7345;
/// The largest coordinate that can be typed, in metres. A camera may be well outside the level.
const MAX_TYPED_COORDINATE: f32 = 10.0 * MAX_COORDINATE;

/// Three numbers with commas between them.
pub(super) fn point(text: &str) -> Result<Vec3, String> {
    let coordinates: Vec<Option<f32>> = text.split(',').map(coordinate).collect();
    match coordinates[..] {
        [Some(x), Some(y), Some(z)] => Ok(Vec3::new(x, y, z)),
        _ => Err("a point is three numbers, as in -3,0,2.5".into()),
    }
}

fn coordinate(text: &str) -> Option<f32> {
    let number: f32 = text.trim().parse().ok()?;
    (number.abs() <= MAX_TYPED_COORDINATE).then_some(number)
}

/// A length in metres.
pub(super) fn distance(text: &str) -> Result<f32, String> {
    let metres = coordinate(text).filter(|metres| *metres >= 0.0);
    metres.ok_or_else(|| format!("a distance is from 0 to {MAX_TYPED_COORDINATE} metres"))
}

/// A host's name or IP address, with a port or without. Of a name's addresses, IPv4 is preferred.
pub(super) fn address(text: &str) -> Result<SocketAddr, String> {
    let text = text.trim();
    if let Ok(address) = text.parse::<SocketAddr>() {
        return Ok(address);
    }
    if let Ok(ip) = text.trim_matches(['[', ']']).parse::<IpAddr>() {
        return Ok(SocketAddr::new(ip, DEFAULT_PORT));
    }
    let has_port = text.contains(':');
    let resolved = if has_port {
        text.to_socket_addrs()
    } else {
        (text, DEFAULT_PORT).to_socket_addrs()
    };
    let addresses = resolved.map_err(|error| {
        format!("{error}; an address is like 192.168.1.20 or 192.168.1.20:{DEFAULT_PORT}")
    })?;
    let preferred = addresses.min_by_key(SocketAddr::is_ipv6);
    preferred.ok_or_else(|| "that name has no address".into())
}

/// A factor for every length in a level.
pub(super) fn scale(text: &str) -> Result<f32, String> {
    if let Ok(factor) = text.trim().parse()
        && SCALE.contains(&factor)
    {
        return Ok(factor);
    }
    let (least, most) = SCALE.into_inner();
    Err(format!(
        "a scale is a number from {least} to {most}, such as 0.01 for centimetres"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_may_leave_out_its_port_and_its_brackets() {
        for (typed, meant) in [
            ("127.0.0.1", "127.0.0.1:7345"),
            (" 127.0.0.1:80 ", "127.0.0.1:80"),
            ("::1", "[::1]:7345"),
            ("[::1]", "[::1]:7345"),
            ("[::1]:80", "[::1]:80"),
        ] {
            assert_eq!(address(typed).unwrap().to_string(), meant);
        }
        let message = address("127.0.0.1:99999").unwrap_err();
        assert!(message.contains("an address is like"));
    }
}
