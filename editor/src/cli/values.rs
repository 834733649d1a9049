//! Points, addresses and scales as they are typed.

use std::net::{IpAddr, SocketAddr, ToSocketAddrs};

use bevy::math::Vec3;
use parapet_runtime::level::MAX_COORDINATE;
use parapet_runtime::level::limits::SCALE;

/// The UDP port of an address that names none.
const PORT: u16 = 7345;

pub(super) fn point(text: &str) -> Result<Vec3, String> {
    let number = |part: &str| {
        part.trim()
            .parse()
            .ok()
            .filter(|number: &f32| number.abs() <= 10.0 * MAX_COORDINATE)
    };
    let numbers: Option<Vec<f32>> = text.split(',').map(number).collect();
    numbers
        .and_then(|numbers| <[f32; 3]>::try_from(numbers).ok())
        .map(Vec3::from)
        .ok_or_else(|| "a point is three numbers, as in -3,0,2.5".into())
}

/// A host's name or number, with a port or without. Of a name's addresses, IPv4 comes first.
pub(super) fn address(text: &str) -> Result<SocketAddr, String> {
    let (text, host) = (text.trim(), text.trim().trim_matches(['[', ']']));
    let found = match (text.parse::<SocketAddr>(), host.parse::<IpAddr>()) {
        (Ok(address), _) => return Ok(address),
        (_, Ok(ip)) => return Ok((ip, PORT).into()),
        _ if text.contains(':') => text.to_socket_addrs(),
        _ => (text, PORT).to_socket_addrs(),
    };
    let found = found.map_err(|error| {
        format!("{error}; an address is like 192.168.1.20 or 192.168.1.20:{PORT}")
    })?;
    found
        .min_by_key(SocketAddr::is_ipv6)
        .ok_or_else(|| "that name has no address".into())
}

pub(super) fn scale(text: &str) -> Result<f32, String> {
    let factor = text
        .trim()
        .parse()
        .ok()
        .filter(|factor| SCALE.contains(factor));
    factor.ok_or_else(|| {
        format!(
            "a scale is a number from {} to {}, such as 0.01 for centimetres",
            SCALE.start(),
            SCALE.end()
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_may_leave_out_its_port_and_its_brackets() {
        let typed = ["127.0.0.1", " 127.0.0.1:80 ", "::1", "[::1]", "[::1]:80"]
            .map(|text| address(text).unwrap().to_string());
        assert_eq!(
            typed,
            [
                "127.0.0.1:7345",
                "127.0.0.1:80",
                "[::1]:7345",
                "[::1]:7345",
                "[::1]:80"
            ]
        );
        assert!(
            address("127.0.0.1:99999")
                .unwrap_err()
                .contains("an address is like")
        );
    }
}
