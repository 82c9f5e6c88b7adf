//! Cairn's protocol and storage logic as a state machine, free of I/O.
//!
//! A [`Peer`] holds a whole world. Its caller carries frames between peers and batches to a
//! store, and supplies time and a seed. So the browser and the tests run the same code.
//!
//! ```
//! use cairn_sync::{Link, Now, Peer, PeerId, Player, Via};
//! use cairn_world::{Edit, Ground, Kind, Voxel, WorldPos};
//!
//! let link = Link::new([7; 16], Ground::VOID);
//! let mut creator = Peer::new(PeerId(1), &link, &Player::new([1; 32]), [1; 32]);
//! let mut joiner = Peer::new(PeerId(2), &link, &Player::new([2; 32]), [2; 32]);
//! let mut now = Now { ms: 0, unix_ms: 1_800_000_000_000 };
//!
//! let (at, red) = (WorldPos::new(1, 2, 3), Voxel::new(Kind::Matte, 0xff0000));
//! creator.declare_complete();
//! creator.edit(vec![Edit::set(at, red)], now)?;
//!
//! fn carry(from: &mut Peer, to: &mut Peer, now: Now) {
//!     while from.work(now) {}
//!     from.handle_tick(now);
//!     while let Some(transmit) = from.poll_transmit(now) {
//!         to.handle_frame(from.id(), transmit.frame);
//!     }
//! }
//!
//! creator.handle_connected(joiner.id(), Via::Tab, now);
//! joiner.handle_connected(creator.id(), Via::Tab, now);
//! while !joiner.status(now).is_synced {
//!     carry(&mut creator, &mut joiner, now);
//!     carry(&mut joiner, &mut creator, now);
//!     now.ms += 10;
//! }
//! assert_eq!(joiner.world().get(at), red);
//! # Ok::<(), cairn_sync::EditError>(())
//! ```

mod archive;
mod channel;
mod connection;
mod contents;
mod document;
mod entropy;
mod file;
#[cfg(any(test, feature = "fuzz"))]
pub mod fuzz;
mod ids;
mod journal;
mod keys;
pub mod limits;
mod link;
mod log;
mod message;
mod names;
mod operation;
mod peer;
mod presence;
mod receipt;
mod record;
mod replica;
mod seal;
mod vector;
mod workshop;

// The tests of altered peers need this crate's insides, and the other tests' rooms.
#[cfg(test)]
extern crate self as cairn_sync;
#[cfg(test)]
#[path = "../tests/support/mod.rs"]
mod support;

use serde::{Deserialize, Serialize};

pub use archive::Archive;
pub use document::{ChatLine, Claim, ClaimId, NamedPlace, PlayerName};
pub use entropy::Entropy;
pub use file::{File, FileError};
pub use ids::{id_text, parse_id};
pub use journal::Batch;
pub use keys::{Player, PlayerId, RoomId};
pub use link::{Link, LinkError};
pub use names::{bot_name, clean_name, is_bot_name, sorted_by_name};
pub use peer::{
    Blame, Budgets, Deed, EditError, Event, HistoryMissing, Notice, PastEdit, Peer, PeerStatus,
    Progress, Replay, Revert, Status, Transmit, Trespass, Waiting,
};
pub use presence::{Pointing, Presence};
pub use receipt::is_newer_receipt;
pub use record::{Key, NewerStore, Section};
pub use seal::{OpenError, PROTOCOL_VERSION, Sealer};
pub use workshop::{Action, Workshop};

/// One open tab or running bot. It is random, and lasts until that closes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PeerId(#[serde(with = "postcard::fixint::le")] pub u64);

/// How a peer is reached, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Via {
    /// Another tab of this browser.
    Tab,
    /// A WebRTC data channel.
    WebRtc,
    /// Sealed frames through the signaling server.
    Relay,
    /// Only through other peers.
    Indirect,
}

/// The time, by two clocks.
#[derive(Clone, Copy, Debug)]
pub struct Now {
    /// Milliseconds from any start, never going back. Timeouts use this.
    pub ms: u64,
    /// The wall clock, which may be wrong or jump.
    pub unix_ms: u64,
}

impl Now {
    /// Lamport times count actions, so an honest one never comes near the wall clock in
    /// microseconds. Holding back greater ones always leaves room to write a later one.
    pub(crate) fn lamport_time_max(self) -> u64 {
        self.unix_ms.saturating_mul(1000)
    }
}

pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("plain data serializes")
}
