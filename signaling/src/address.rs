//! Who a client is, and how many connections it holds.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::sync::{Arc, Mutex};

use axum::http::header::{FORWARDED, HOST};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue};
use ipnet::IpNet;

use crate::state::lock;

const FORWARDED_FOR: &str = "x-forwarded-for";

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
    let host = headers.get(HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    let host = host.map(|host| host.host().to_ascii_lowercase()).unwrap_or_default();
    let is_loopback_host = host == "localhost"
        || host.ends_with(".localhost")
        || host.trim_matches(['[', ']']).parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
    let is_forwarded = headers.contains_key(FORWARDED_FOR) || headers.contains_key(FORWARDED);
    is_loopback_host && peer.is_loopback() && !is_forwarded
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

/// Admits connections up to a limit in all, and a limit for each address.
pub(crate) struct Gate {
    counts: Arc<Mutex<Counts>>,
    total_max: u32,
    per_address_max: u32,
}

#[derive(Default)]
struct Counts {
    total: u32,
    by_address: HashMap<IpAddr, u32>,
}

/// The limit that refused a connection.
#[derive(Debug, PartialEq)]
pub(crate) enum Full {
    Server,
    Address,
}

/// Counts against a [`Gate`] until it is dropped.
pub(crate) struct Pass {
    counts: Arc<Mutex<Counts>>,
    address: Option<IpAddr>,
}

impl Gate {
    pub fn new(total_max: u32, per_address_max: u32) -> Self {
        Self { counts: Arc::default(), total_max, per_address_max }
    }

    pub fn count(&self) -> u32 {
        lock(&self.counts).total
    }

    /// With no address, only the total applies.
    pub fn enter(&self, address: Option<IpAddr>) -> Result<Pass, Full> {
        let address = address.map(subscriber);
        let mut counts = lock(&self.counts);
        if counts.total >= self.total_max {
            return Err(Full::Server);
        }
        if let Some(address) = address {
            let count = counts.by_address.get(&address).copied().unwrap_or(0);
            if count >= self.per_address_max {
                return Err(Full::Address);
            }
            counts.by_address.insert(address, count + 1);
        }
        counts.total += 1;
        Ok(Pass { counts: self.counts.clone(), address })
    }
}

impl Drop for Pass {
    fn drop(&mut self) {
        let mut counts = lock(&self.counts);
        counts.total -= 1;
        if let Some(address) = self.address
            && let Some(count @ 2..) = counts.by_address.remove(&address)
        {
            counts.by_address.insert(address, count - 1);
        }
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

    #[test]
    fn an_ipv6_network_counts_as_one_address_and_leaves_nothing_behind() {
        let gate = Gate::new(3, 2);
        let enter = |address| gate.enter(Some(ip(address)));
        let passes = [enter("2001:db8::1"), enter("2001:db8::2")];
        assert_eq!(enter("2001:db8::3").err(), Some(Full::Address));
        let other = enter("2001:db8:0:1::1").unwrap();
        assert_eq!(enter("192.0.2.1").err(), Some(Full::Server));
        drop((passes, other));
        assert_eq!(gate.count(), 0);
        assert!(lock(&gate.counts).by_address.is_empty());
    }
}
