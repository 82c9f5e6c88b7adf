//! The STUN and TURN servers that the native WebRTC stack can use.

use std::net::Ipv6Addr;

use matchbox_socket::RtcIceServerConfig;

use crate::IceServer;

/// matchbox takes one entry, so one TURN login, and panics at a URL that it cannot read. An empty
/// list means no server, where its default would be Google's.
pub(super) fn config(servers: &[IceServer]) -> RtcIceServerConfig {
    let is_filled = |text: &Option<String>| text.as_ref().is_some_and(|text| !text.is_empty());
    let turn = servers.iter().find(|server| {
        is_filled(&server.username)
            && is_filled(&server.credential)
            && server.urls.iter().any(|url| is_turn(url))
    });
    let stun = servers.iter().flat_map(|server| &server.urls).filter(|url| is_stun(url));
    let relays = turn.into_iter().flat_map(|server| &server.urls).filter(|url| is_turn(url));
    RtcIceServerConfig {
        urls: stun.chain(relays).cloned().collect(),
        username: turn.and_then(|server| server.username.clone()),
        credential: turn.and_then(|server| server.credential.clone()),
    }
}

fn is_stun(url: &str) -> bool {
    url.strip_prefix("stun:").is_some_and(is_host_and_port)
}

/// Over UDP. The relay stands in for the other kinds.
fn is_turn(url: &str) -> bool {
    let url = url.strip_suffix("?transport=udp").unwrap_or(url);
    url.strip_prefix("turn:").is_some_and(is_host_and_port)
}

fn is_host_and_port(text: &str) -> bool {
    let (host, port) = match text.rsplit_once(':') {
        Some((host, port)) if !port.ends_with(']') => (host, port),
        _ => (text, "3478"),
    };
    let is_name = |c: char| c.is_ascii_alphanumeric() || "-._".contains(c);
    let is_host = match host.strip_prefix('[').and_then(|host| host.strip_suffix(']')) {
        Some(address) => address.parse::<Ipv6Addr>().is_ok(),
        None => !host.is_empty() && host.chars().all(is_name),
    };
    is_host && port.bytes().all(|byte| byte.is_ascii_digit()) && port.parse::<u16>().is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn server(urls: &str, login: Option<&str>) -> IceServer {
        let (urls, login) = (urls.split(' ').map(String::from).collect(), login.map(String::from));
        IceServer { urls, username: login.clone(), credential: login }
    }

    #[test]
    fn only_usable_servers_are_passed_on() {
        assert!(config(&[]).urls.is_empty());
        let config = config(&[
            server("stun:a:1 stun:[::1] stun: stun://a stun:a:99999 stun:a?b stuns:a http:a", None),
            server("turn:nologin", None),
            server("turns:tls turn:tcp?transport=tcp", Some("unusable")),
            server("turn:b?transport=udp turn:b?transport=tcp", Some("first")),
            server("turn:c stun:c", Some("second")),
        ]);
        assert_eq!(config.urls, ["stun:a:1", "stun:[::1]", "stun:c", "turn:b?transport=udp"]);
        assert_eq!(config.username.as_deref(), Some("first"));
    }
}
