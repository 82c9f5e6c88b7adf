//! Talking through the signaling server. It sees addresses that it made up, and sealed bytes.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use cairn_sync::limits::NEIGHBOURS_MAX;
use cairn_sync::{OpenError, PeerId};
pub(super) use matchbox_protocol::PeerId as Address;
use matchbox_protocol::{PeerEvent, PeerRequest};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{Action, Event, Mesh, Signal};
use crate::server::Duty;
use crate::wire::{Addition, ROOM_IS_FULL};

/// What peers say to each other through the server.
#[derive(Serialize, Deserialize)]
pub(super) enum Note {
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

/// Binds an envelope to both addresses, so the server cannot pass it off as someone else's.
fn route(from: Address, to: Address) -> Vec<u8> {
    [*from.0.as_bytes(), *to.0.as_bytes()].concat()
}

impl Mesh {
    /// Text has come from the server.
    pub fn handle_server_text(&mut self, text: &str, now_ms: u64) {
        match (serde_json::from_str::<PeerEvent<String>>(text), serde_json::from_str(text)) {
            (Ok(PeerEvent::IdAssigned(address)), _) if self.address.is_none() => {
                self.address = Some(address);
                self.schedule.handle_answer(now_ms);
            }
            (Ok(PeerEvent::NewPeer(address)), _) => {
                self.send_note(address, &Note::Hello { peer: self.id, is_reply: false });
            }
            (Ok(PeerEvent::PeerLeft(address)), _) => self.forget_addresses(|gone| gone == address),
            (Ok(PeerEvent::Signal { sender, data }), _) => {
                self.receive_envelope(sender, &data, now_ms)
            }
            (_, Ok(Addition::Welcome(welcome))) => self.welcome = Some(welcome),
            (_, Ok(Addition::Alive)) => self.schedule.handle_answer(now_ms),
            _ => {}
        }
        self.review(now_ms);
    }

    /// A relayed frame has come from the server.
    pub fn handle_server_binary(&mut self, bytes: &[u8], now_ms: u64) {
        let Some((address, frame)) = bytes.split_first_chunk() else { return };
        let Some(peer) = self.peer_at(Address(Uuid::from_bytes(*address))) else { return };
        if let Some(remote) = self.remotes.get_mut(&peer).filter(|remote| remote.route.is_none()) {
            remote.handle_relayed();
            self.review(now_ms);
        }
        self.actions.push_back(Action::Tell(Event::Frame(peer, frame.to_vec())));
    }

    /// The socket has closed, or could not be opened. `code` is the server's reason, if it gave one.
    pub fn handle_server_closed(&mut self, code: Option<u16>, now_ms: u64) {
        self.actions.push_back(Action::CloseServer);
        self.schedule.handle_closed(code == Some(ROOM_IS_FULL), self.entropy.number(), now_ms);
        self.address = None;
        self.forget_addresses(|_| true);
        self.review(now_ms);
    }

    /// Tells everyone on the server that we are leaving.
    pub fn say_goodbye(&mut self) {
        let addresses: Vec<_> = self.remotes.values().filter_map(|remote| remote.address).collect();
        addresses.into_iter().for_each(|address| self.send_note(address, &Note::Goodbye));
    }

    pub(super) fn tend_server(&mut self, now_ms: u64) {
        match self.schedule.poll_duty(self.welcome.is_some(), now_ms) {
            Some(Duty::Open) => self.actions.push_back(Action::OpenServer(self.url.clone())),
            Some(Duty::KeepAlive) => self.request(&PeerRequest::KeepAlive),
            Some(Duty::GiveUp) => self.handle_server_closed(None, now_ms),
            None => {}
        }
    }

    pub(super) fn send_note(&mut self, to: Address, note: &Note) {
        let Some(from) = self.address else { return };
        let note = postcard::to_stdvec(note).expect("plain data serializes");
        let data = STANDARD_NO_PAD.encode(self.sealer.seal(&route(from, to), &note));
        self.request(&PeerRequest::Signal { receiver: to, data });
    }

    fn request(&mut self, request: &PeerRequest<String>) {
        let text = serde_json::to_string(request).expect("plain data serializes");
        self.actions.push_back(Action::SendText(text));
    }

    fn receive_envelope(&mut self, from: Address, data: &str, now_ms: u64) {
        let (Some(to), Ok(envelope)) = (self.address, STANDARD_NO_PAD.decode(data)) else { return };
        match self.sealer.open(&route(from, to), &envelope).map(|note| postcard::from_bytes(&note))
        {
            Ok(Ok(note)) => self.receive_note(from, note, now_ms),
            Err(OpenError::Version(version)) => {
                let has_room = self.other_versions.len() < NEIGHBOURS_MAX;
                // Answered once, so that they learn of our version too.
                if has_room && self.other_versions.insert(from, version).is_none() {
                    self.send_note(from, &Note::Hello { peer: self.id, is_reply: true });
                }
            }
            Ok(Err(_)) | Err(OpenError::Foreign) => {}
        }
    }

    fn receive_note(&mut self, from: Address, note: Note, now_ms: u64) {
        match note {
            Note::Hello { peer, is_reply } => {
                // One address is one peer, however many it claims to be.
                self.forget_addresses(|address| address == from);
                if let Some(remote) = self.remote(peer, now_ms) {
                    remote.address = Some(from);
                }
                if !is_reply {
                    self.send_note(from, &Note::Hello { peer: self.id, is_reply: true });
                }
            }
            Note::Signal { call, signal } => self.receive_signal(from, call, signal, now_ms),
            Note::Goodbye => {
                let remote = self.peer_at(from).and_then(|peer| self.remotes.get_mut(&peer));
                self.actions.extend(remote.and_then(|it| it.end_call(now_ms)).map(Action::HangUp));
                self.forget_addresses(|address| address == from);
            }
        }
    }

    fn receive_signal(&mut self, from: Address, number: u64, signal: Signal, now_ms: u64) {
        let Some(peer) = self.peer_at(from) else { return };
        let ice_servers = self.ice_servers();
        let Some(remote) = self.remotes.get_mut(&peer) else { return };
        // A candidate may overtake its offer, so any signal starts a call.
        if peer < self.id && number > remote.last_call && !remote.is_tab && !self.is_relay_only {
            self.actions.extend(remote.end_call(now_ms).map(Action::HangUp));
            let call = remote.begin_call(number, now_ms);
            self.actions.push_back(Action::Dial { call, is_caller: false, ice_servers });
        }
        let call = remote.call().filter(|call| call.number == number);
        self.actions.extend(call.map(|call| Action::Signal(call, signal)));
    }

    fn peer_at(&self, address: Address) -> Option<PeerId> {
        self.remotes
            .iter()
            .find(|(_, remote)| remote.address == Some(address))
            .map(|(&peer, _)| peer)
    }

    fn forget_addresses(&mut self, is_gone: impl Fn(Address) -> bool) {
        self.other_versions.retain(|&address, _| !is_gone(address));
        for (_, remote) in &mut self.remotes {
            remote.address.take_if(|address| is_gone(*address));
        }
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
