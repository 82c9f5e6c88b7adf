//! The one interface to every way of finding peers.

use std::collections::VecDeque;

use cairn_sync::{Admission, Now, PeerId};

use super::{Note, Profile};
use crate::{Action, ServerState, SocketId};

pub(crate) type Actions = VecDeque<Action>;

/// Notes that have come, each with its sender. A source knows a peer from its `Hello` on.
pub(crate) type Mail = Vec<(PeerId, Note)>;

/// How a source reaches one peer.
#[derive(Clone, Copy)]
pub(crate) struct Way {
    /// False while another call would ask too much of the source.
    pub may_call: bool,
    /// A failed handshake can hang for ever, so it is given up after this.
    pub handshake_ms_max: u64,
    /// One who is there has answered a note within this.
    pub answer_ms_max: u64,
    /// What to tell the user if no call connects, where no server's relay could be the cure.
    pub advice: Option<&'static str>,
}

/// Somewhere that a room's peers find each other and pass notes.
pub(crate) trait Source: Send {
    /// Opens sockets, sends what is due, and gives up on what is overdue.
    fn handle_tick(&mut self, actions: &mut Actions, now_ms: u64);

    fn handle_text(
        &mut self,
        socket: SocketId,
        text: &str,
        actions: &mut Actions,
        now_ms: u64,
    ) -> Mail;

    fn handle_closed(
        &mut self,
        socket: SocketId,
        code: Option<u16>,
        actions: &mut Actions,
        now_ms: u64,
    );

    /// `None` if the source does not know the peer to be present.
    fn way_to(&self, peer: PeerId, now_ms: u64) -> Option<Way>;

    /// A note for a peer that it does not know is dropped.
    fn send(&mut self, to: PeerId, note: Note, actions: &mut Actions, now_ms: u64);

    fn say_goodbye(&mut self, actions: &mut Actions, now_ms: u64);

    fn state(&self) -> ServerState;

    /// The protocol version of someone there who does not speak ours.
    fn other_version(&self) -> Option<u8>;

    /// What our greetings say from now on, and how many others are in the room.
    fn set_profile(&mut self, profile: Profile, others: usize);

    /// We know too few of those who are there.
    fn search(&mut self) {}

    fn handle_open(&mut self, _socket: SocketId, _actions: &mut Actions) {}

    fn handle_clock(&mut self, _now: Now, _actions: &mut Actions) {}

    /// A peer, wherever it was met, has gained or lost its route.
    fn handle_route(&mut self, _peer: PeerId, _has_route: bool, _now_ms: u64) {}

    /// It is known, or no longer known, whether a call with the peer will follow.
    fn handle_judged(&mut self, _peer: PeerId, _admission: Admission, _now_ms: u64) {}

    /// We have begun a call, whose signals will go through this source.
    fn handle_dial(&mut self, _peer: PeerId, _now_ms: u64) {}

    /// Why it does not work, and what would help.
    fn trouble(&self) -> Option<&'static str> {
        None
    }

    /// The words with which the other end of a socket refuses us. They are a stranger's text.
    fn refusal(&self, _socket: SocketId) -> Option<&str> {
        None
    }
}
