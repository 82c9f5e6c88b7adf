//! What the signaling server says: the matchbox protocol, and Cairn's additions to it.

use serde::{Deserialize, Serialize};

use crate::host_of;

/// The close code "try again later".
pub(crate) const ROOM_IS_FULL: u16 = 1013;

/// A STUN or TURN server, as `RTCIceServer` has it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct IceServer {
    /// `stun:` or `turn:` URLs.
    pub urls: Vec<String>,
    /// For TURN.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub username: Option<String>,
    /// For TURN.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub credential: Option<String>,
}

/// What a Cairn server offers. A plain matchbox server sends none, and offers nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct Welcome {
    /// STUN and TURN servers that its operator named.
    pub ice_servers: Vec<IceServer>,
    /// The UDP port at which it answers STUN itself.
    pub stun_port: Option<u16>,
    /// Whether it carries frames between peers.
    pub relay: bool,
    /// The app's address on the internet.
    pub public_url: Option<String>,
    /// The app's address on the local network. Only pages on localhost are told.
    pub lan_url: Option<String>,
}

impl Welcome {
    /// All servers to use for a connection, given the URL of this signaling server.
    pub(crate) fn ice_servers(&self, server_url: &str) -> Vec<IceServer> {
        // Asked at localhost, STUN would only tell us that we are localhost.
        let host = host_of(self.lan_url.as_deref().unwrap_or(server_url));
        let own = self.stun_port.map(|port| format!("stun:{host}:{port}"));
        let own = own.map(|url| IceServer { urls: vec![url], ..IceServer::default() });
        own.into_iter().chain(self.ice_servers.iter().cloned()).collect()
    }
}

#[derive(Deserialize)]
pub(crate) enum Addition {
    Welcome(Welcome),
    /// The answer to a keep-alive, since a page cannot see pings.
    Alive,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stun_is_asked_at_the_host_that_others_see() {
        let stun = |lan_url: Option<&str>, server_url| {
            let lan_url = lan_url.map(String::from);
            let welcome = Welcome { stun_port: Some(9), lan_url, ..Welcome::default() };
            welcome.ice_servers(server_url)[0].urls[0].clone()
        };
        assert_eq!(stun(None, "wss://example.org/signal/"), "stun:example.org:9");
        assert_eq!(stun(None, "ws://[fd00::1]/signal/"), "stun:[fd00::1]:9");
        assert_eq!(stun(None, "ws://[fd00::1]:80/signal/"), "stun:[fd00::1]:9");
        assert_eq!(stun(Some("http://10.0.0.2:9/"), "ws://localhost:9/signal/"), "stun:10.0.0.2:9");
    }
}
