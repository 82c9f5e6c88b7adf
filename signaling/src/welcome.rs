//! The first message to a Cairn client: how to reach other peers, and what address to share.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde_json::json;
use uuid::Uuid;

use crate::state::State;

/// One socket's welcome. It is sent again for as long as the socket lasts, if it holds credentials.
pub(crate) struct Welcome {
    is_local: bool,
    /// A name of its own, so that the TURN server's quota for a user applies to one socket.
    turn_user: Uuid,
    /// Half the credentials' lifetime, so that a call never starts with ones about to run out.
    pub renewal_interval: Option<Duration>,
}

/// `is_local` says that the page's own address is no use to a friend.
pub(crate) fn message(state: &State, is_local: bool) -> Welcome {
    let lifetime = state.config.limits.turn_credential_lifetime;
    let renewal_interval = state.config.turn.is_some().then_some(lifetime / 2);
    Welcome { is_local, turn_user: Uuid::new_v4(), renewal_interval }
}

impl Welcome {
    /// With credentials whose lifetime starts now.
    pub fn to_text(&self, state: &State) -> String {
        let config = &state.config;
        let mut ice_servers = Vec::new();
        if !config.stun.is_empty() {
            ice_servers.push(json!({ "urls": config.stun }));
        }
        if let Some(turn) = &config.turn {
            let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
            let expiry = (now + config.limits.turn_credential_lifetime).as_secs();
            let username = format!("{expiry}:{}", self.turn_user.simple());
            let credential = turn.credential(&username);
            ice_servers
                .push(json!({ "urls": turn.urls, "username": username, "credential": credential }));
        }
        let welcome = json!({
            "ice_servers": ice_servers,
            "stun_port": state.stun_port,
            "relay": config.relay,
            "public_url": config.public_url,
            "lan_url": self.is_local.then(|| state.lan_url()).flatten(),
        });
        json!({ "Welcome": welcome }).to_string()
    }
}
