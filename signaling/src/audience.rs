//! Who may read `/metrics`.

use std::net::IpAddr;

use axum::http::HeaderMap;
use axum::http::header::HOST;
use ipnet::IpNet;

use crate::{Config, address};

pub(crate) fn may_read_metrics(config: &Config, peer: IpAddr, headers: &HeaderMap) -> bool {
    let is_forwarded = address::is_forwarded(headers);
    let client = address::client(peer, headers, &config.trusted_proxies);
    // A proxy that we do not believe may speak for anybody.
    let is_known = !is_forwarded || client != peer;
    let admits = |net: &IpNet| net.contains(&client) && (is_known || net.prefix_len() == 0);
    config.metrics_from.iter().any(admits) || (!is_forwarded && is_this_machine(peer, headers))
}

/// A proxy that adds no header is told by the public name in `Host`.
fn is_this_machine(peer: IpAddr, headers: &HeaderMap) -> bool {
    if peer.is_loopback() {
        return !headers.contains_key(HOST) || address::is_local(peer, headers);
    }
    let is_ours = || if_addrs::get_if_addrs().is_ok_and(|all| all.iter().any(|it| it.ip() == peer));
    address::host_asked_for(headers) == address::host(peer) && is_ours()
}

#[cfg(test)]
mod tests {
    use axum::http::{HeaderName, HeaderValue};

    use super::*;

    #[test]
    fn others_read_only_from_a_named_network_and_not_through_a_strange_proxy() {
        for (allowed, peer, name, value, expected) in [
            (None, "192.0.2.1", "host", "localhost", false),
            (None, "192.0.2.1", "host", "192.0.2.1", false),
            (Some("192.0.2.0/24"), "192.0.2.1", "host", "example.org", true),
            (Some("192.0.2.0/24"), "198.51.100.1", "host", "example.org", false),
            (Some("192.0.2.0/24"), "192.0.2.1", "x-forwarded-for", "192.0.2.2", false),
            (Some("192.0.2.0/24"), "127.0.0.1", "x-forwarded-for", "192.0.2.2", true),
            (Some("127.0.0.0/8"), "127.0.0.1", "x-forwarded-for", "192.0.2.2", false),
            (Some("127.0.0.0/8"), "127.0.0.1", "x-real-ip", "192.0.2.2", false),
            (Some("0.0.0.0/0"), "192.0.2.1", "via", "1.1 proxy", true),
        ] {
            let mut config = Config::new(([127, 0, 0, 1], 0).into());
            config.trusted_proxies.push("127.0.0.1/32".parse().unwrap());
            config.metrics_from.extend(allowed.map(|net| net.parse::<IpNet>().unwrap()));
            let headers = [(HeaderName::from_static(name), HeaderValue::from_static(value))];
            let may =
                may_read_metrics(&config, peer.parse().unwrap(), &HeaderMap::from_iter(headers));
            assert_eq!(may, expected, "{allowed:?} {peer} {name}: {value}");
        }
    }
}
