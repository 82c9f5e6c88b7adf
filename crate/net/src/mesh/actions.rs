//! What a [`Mesh`](super::Mesh) asks of its owner.

use cairn_sync::{PeerId, Via};
use serde::{Deserialize, Serialize};

use crate::IceServer;

/// One try at a WebRTC connection. A retry has a new number, so late signals cannot confuse it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Call {
    /// The other end.
    pub peer: PeerId,
    /// Counted by the caller, which is the peer with the lower id.
    pub number: u64,
}

/// A step of the WebRTC handshake.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Signal {
    /// The caller's session description.
    Offer(String),
    /// The other side's.
    Answer(String),
    /// An ICE candidate, as JSON.
    Candidate(String),
}

/// One of a mesh's WebSockets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SocketId {
    /// To the signaling server.
    Server,
    /// To the Nostr relay at this index of [`Places::relays`](crate::Places::relays).
    Nostr(usize),
}

/// What the owner of a mesh must do.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// Open a WebSocket to this URL.
    Open(SocketId, String),
    /// Close it, and report nothing more of it.
    Close(SocketId),
    /// Send text on it.
    SendText(SocketId, String),
    /// Send bytes to the signaling server.
    SendBinary(Vec<u8>),
    /// Start a WebRTC handshake.
    Dial {
        /// Its name.
        call: Call,
        /// Whether we make the offer.
        is_caller: bool,
        /// The STUN and TURN servers to use.
        ice_servers: Vec<IceServer>,
    },
    /// Give the other side's signal to a handshake.
    Signal(Call, Signal),
    /// Send a frame on a connected call.
    Send {
        /// Which call.
        call: Call,
        /// Which of its channels.
        is_reliable: bool,
        /// The bytes.
        frame: Vec<u8>,
    },
    /// Close a call, and report nothing more of it.
    HangUp(Call),
    /// Pass this on to the app.
    Tell(Event),
}

/// What the app hears from the network.
#[derive(Debug, PartialEq, Eq)]
pub enum Event {
    /// How a peer is reached now, if at all.
    Route(PeerId, Option<Via>),
    /// A frame has come.
    Frame(PeerId, Vec<u8>),
    /// A frame to hand to another tab.
    ForTab(PeerId, Vec<u8>),
}
