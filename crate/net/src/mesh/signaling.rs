//! Talking through the signaling server. It sees addresses that it made up, and sealed bytes.

use std::collections::VecDeque;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use cairn_sync::limits::NEIGHBOURS_MAX;
use cairn_sync::{Entropy, Link, OpenError, PeerId, Sealer};
use litemap::LiteMap;
pub(super) use matchbox_protocol::PeerId as Address;
use matchbox_protocol::{PeerEvent, PeerRequest};
use serde::{Deserialize, Serialize};

use super::{Action, Signal};
use crate::server::{Duty, Schedule};
use crate::wire::{Addition, ROOM_IS_FULL};
use crate::{IceServer, ServerState, Welcome};

/// What peers say to each other through the server.
#[derive(Serialize, Deserialize)]
enum Note {
    /// Our own id, which outlasts the server's address for us.
    Hello {
        peer: PeerId,
        is_reply: bool,
    },
    Signal {
        call: u64,
        signal: Signal,
    },
    /// We are leaving. A process may end before its calls have closed, which would leave a ghost.
    Goodbye,
}

/// What has happened at an address.
pub(super) enum News {
    /// It is this peer's.
    Came(PeerId),
    /// For the call with this number.
    Signal(u64, Signal),
    Goodbye,
    /// The server has lost it. A call may go on.
    Left,
}

type Actions = VecDeque<Action>;

/// Our socket on the server, and what is said through it.
pub(super) struct Signaling {
    id: PeerId,
    url: String,
    entropy: Entropy,
    sealer: Sealer,
    schedule: Schedule,
    /// What the server calls us, while we are on it.
    address: Option<Address>,
    /// The last one, which outlives the socket: the app's address is still good to share.
    welcome: Option<Welcome>,
    /// Who on the server speaks another version of the protocol, and which.
    other_versions: LiteMap<Address, u8>,
}

/// Binds an envelope to both addresses, so the server cannot pass it off as someone else's.
fn route(from: Address, to: Address) -> Vec<u8> {
    [*from.0.as_bytes(), *to.0.as_bytes()].concat()
}

fn request(request: &PeerRequest<String>) -> Action {
    Action::SendText(serde_json::to_string(request).expect("plain data serializes"))
}

impl Signaling {
    pub fn new(id: PeerId, link: &Link, signal_url: &str, seed: [u8; 32]) -> Self {
        let mut entropy = Entropy::new(seed);
        Self {
            id,
            url: format!("{signal_url}{}?cairn=1", link.room()),
            sealer: Sealer::new(link, &mut entropy),
            entropy,
            schedule: Schedule::default(),
            address: None,
            welcome: None,
            other_versions: LiteMap::new(),
        }
    }

    pub fn state(&self) -> ServerState {
        self.schedule.state()
    }

    pub fn welcome(&self) -> Option<&Welcome> {
        self.welcome.as_ref()
    }

    pub fn ice_servers(&self) -> Vec<IceServer> {
        self.welcome().map(|welcome| welcome.ice_servers(&self.url)).unwrap_or_default()
    }

    pub fn other_version(&self) -> Option<u8> {
        self.other_versions.values().max().copied()
    }

    /// Opens the socket and keeps it alive. Returns whether it should be taken for closed.
    pub fn tend(&mut self, actions: &mut Actions, now_ms: u64) -> bool {
        match self.schedule.poll_duty(self.welcome.is_some(), now_ms) {
            Some(Duty::Open) => actions.push_back(Action::OpenServer(self.url.clone())),
            Some(Duty::KeepAlive) => actions.push_back(request(&PeerRequest::KeepAlive)),
            Some(Duty::GiveUp) => return true,
            None => {}
        }
        false
    }

    pub fn handle_text(
        &mut self,
        text: &str,
        actions: &mut Actions,
        now_ms: u64,
    ) -> Option<(Address, News)> {
        match (serde_json::from_str::<PeerEvent<String>>(text), serde_json::from_str(text)) {
            (Ok(PeerEvent::IdAssigned(address)), _) if self.address.is_none() => {
                self.address = Some(address);
                self.schedule.handle_answer(now_ms);
            }
            (Ok(PeerEvent::NewPeer(address)), _) => actions.extend(self.hello(address, false)),
            (Ok(PeerEvent::PeerLeft(address)), _) => {
                self.other_versions.remove(&address);
                return Some((address, News::Left));
            }
            (Ok(PeerEvent::Signal { sender, data }), _) => {
                return self.open(sender, &data, actions).map(|news| (sender, news));
            }
            (_, Ok(Addition::Welcome(welcome))) => self.welcome = Some(welcome),
            (_, Ok(Addition::Alive)) => self.schedule.handle_answer(now_ms),
            _ => {}
        }
        None
    }

    pub fn handle_closed(&mut self, code: Option<u16>, now_ms: u64) {
        self.schedule.handle_closed(code == Some(ROOM_IS_FULL), self.entropy.number(), now_ms);
        self.address = None;
        self.other_versions.clear();
    }

    pub fn signal(&mut self, to: Address, call: u64, signal: Signal) -> Option<Action> {
        self.seal(to, &Note::Signal { call, signal })
    }

    pub fn goodbye(&mut self, to: Address) -> Option<Action> {
        self.seal(to, &Note::Goodbye)
    }

    fn hello(&mut self, to: Address, is_reply: bool) -> Option<Action> {
        self.seal(to, &Note::Hello { peer: self.id, is_reply })
    }

    /// `None` while we are not on the server.
    fn seal(&mut self, to: Address, note: &Note) -> Option<Action> {
        let note = postcard::to_stdvec(note).expect("plain data serializes");
        let data = STANDARD_NO_PAD.encode(self.sealer.seal(&route(self.address?, to), &note));
        Some(request(&PeerRequest::Signal { receiver: to, data }))
    }

    fn open(&mut self, from: Address, data: &str, actions: &mut Actions) -> Option<News> {
        let envelope = STANDARD_NO_PAD.decode(data).ok()?;
        let note = match self.sealer.open(&route(from, self.address?), &envelope) {
            Ok(note) => postcard::from_bytes(&note).ok()?,
            Err(OpenError::Foreign) => return None,
            Err(OpenError::Version(version)) => {
                let has_room = self.other_versions.len() < NEIGHBOURS_MAX;
                // Answered once, so that they learn of our version too.
                if has_room && self.other_versions.insert(from, version).is_none() {
                    actions.extend(self.hello(from, true));
                }
                return None;
            }
        };
        self.other_versions.remove(&from);
        Some(match note {
            Note::Hello { peer, is_reply } => {
                actions.extend((!is_reply).then(|| self.hello(from, true)).flatten());
                News::Came(peer)
            }
            Note::Signal { call, signal } => News::Signal(call, signal),
            Note::Goodbye => News::Goodbye,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// These are version 1. Never change them.
    #[test]
    fn notes_keep_their_bytes() {
        let signal = |signal| Note::Signal { call: 5, signal };
        let pinned: [(Note, &[u8]); 5] = [
            (Note::Hello { peer: PeerId(9), is_reply: true }, &[0, 9, 0, 0, 0, 0, 0, 0, 0, 1]),
            (signal(Signal::Offer("a".into())), &[1, 5, 0, 1, b'a']),
            (signal(Signal::Answer("b".into())), &[1, 5, 1, 1, b'b']),
            (signal(Signal::Candidate("c".into())), &[1, 5, 2, 1, b'c']),
            (Note::Goodbye, &[2]),
        ];
        for (note, bytes) in pinned {
            assert_eq!(postcard::to_stdvec(&note).unwrap(), bytes);
        }
    }
}
