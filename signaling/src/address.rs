//! Addresses: whose a request is, and how a URL writes one.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};

use axum::http::header::HOST;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue};
use ipnet::IpNet;

const FORWARDED_FOR: &str = "x-forwarded-for";
/// How the headers begin that proxies and tunnels add.
const FORWARDING_PREFIXES: [&str; 5] =
    ["forwarded", "x-forwarded-", "x-real-ip", "via", "cf-connecting-ip"];

pub(crate) fn is_trusted(address: IpAddr, proxies: &[IpNet]) -> bool {
    proxies.iter().any(|network| network.contains(&address))
}

/// The client behind `peer`. Each proxy appends the address that it saw, and the client writes
/// whatever comes before, so the list is read from its end and only as far as trust reaches.
pub(crate) fn client(peer: IpAddr, headers: &HeaderMap, proxies: &[IpNet]) -> IpAddr {
    let lines = headers.get_all(FORWARDED_FOR).iter().map(HeaderValue::as_bytes);
    let mut hops = lines.flat_map(|line| line.split(|&byte| byte == b',')).rev();
    let mut client = peer;
    while is_trusted(client, proxies)
        && let Some(hop) = hops.next().and_then(parse_hop)
    {
        client = hop;
    }
    client
}

fn parse_hop(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim();
    let ip = hop.parse().or_else(|_| hop.parse::<SocketAddr>().map(|with_port| with_port.ip()));
    ip.ok().map(|ip| ip.to_canonical())
}

/// Whether the request is from a page opened on this machine at a loopback address. `Host` is not
/// enough: a stranger can write any, and some tunnels rewrite it to `localhost`.
pub(crate) fn is_local(peer: IpAddr, headers: &HeaderMap) -> bool {
    let host = host_asked_for(headers);
    let is_loopback_host = host == "localhost"
        || host.ends_with(".localhost")
        || host.trim_matches(['[', ']']).parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
    is_loopback_host && peer.is_loopback() && !is_forwarded(headers)
}

pub(crate) fn is_forwarded(headers: &HeaderMap) -> bool {
    headers.keys().any(|name| FORWARDING_PREFIXES.iter().any(|it| name.as_str().starts_with(it)))
}

/// In lower case and without its port, or empty.
pub(crate) fn host_asked_for(headers: &HeaderMap) -> String {
    let host = headers.get(HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    host.map(|host| host.host().to_ascii_lowercase()).unwrap_or_default()
}

/// An address as a URL writes it.
pub(crate) fn host(ip: IpAddr) -> String {
    if ip.is_ipv6() { format!("[{ip}]") } else { ip.to_string() }
}

/// Whether `text` is `HOST` or `HOST:PORT`, by stricter rules than [`Authority`] has.
pub(crate) fn is_host_and_port(text: &str) -> bool {
    let Ok(authority) = text.parse::<Authority>() else { return false };
    let host = authority.host();
    let is_host = match host.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(inner) => inner.parse::<Ipv6Addr>().is_ok(),
        None => {
            !host.is_empty() && host.chars().all(|c| c.is_ascii_alphanumeric() || ".-_".contains(c))
        }
    };
    match authority.port_u16() {
        Some(port) => is_host && port != 0 && text == format!("{host}:{port}"),
        None => is_host && text == host,
    }
}

/// What counts as one address: an IPv6 subscriber has a whole /64 to pick from.
pub(crate) fn subscriber(ip: IpAddr) -> IpAddr {
    match ip.to_canonical() {
        IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
        ip => ip,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ip(text: &str) -> IpAddr {
        text.parse().unwrap()
    }

    #[test]
    fn the_client_is_the_last_hop_that_is_not_a_trusted_proxy() {
        let proxies = ["10.0.0.0/8".parse().unwrap()];
        for (peer, lines, expected) in [
            ("192.0.2.1", &["192.0.2.9"][..], "192.0.2.1"),
            ("10.0.0.1", &[], "10.0.0.1"),
            ("10.0.0.1", &["192.0.2.9, 192.0.2.1"], "192.0.2.1"),
            ("10.0.0.1", &["192.0.2.9", "192.0.2.1:443, 10.0.0.2"], "192.0.2.1"),
            ("10.0.0.1", &["caf\u{e9}, ::ffff:192.0.2.1"], "192.0.2.1"),
            ("10.0.0.1", &["192.0.2.9, unknown"], "10.0.0.1"),
        ] {
            let mut headers = HeaderMap::new();
            for line in lines {
                headers.append(FORWARDED_FOR, HeaderValue::from_bytes(line.as_bytes()).unwrap());
            }
            assert_eq!(client(ip(peer), &headers, &proxies), ip(expected), "{lines:?}");
        }
    }

    #[test]
    fn a_loopback_host_is_local_only_from_a_loopback_peer() {
        for host in ["localhost:1", "LOCALHOST", "a.localhost", "127.0.0.2:1", "[::1]:1"] {
            let headers = HeaderMap::from_iter([(HOST, HeaderValue::from_static(host))]);
            assert!(is_local(ip("::1"), &headers), "{host}");
            assert!(!is_local(ip("192.0.2.1"), &headers), "{host}");
        }
    }
}
