//! Cairn's protocol and storage logic as a state machine, free of I/O.
//!
//! A [`Peer`] holds a whole world. Its caller carries frames between peers and batches to a
//! store, and supplies time and a seed. So the browser and the tests run the same code.
//!
//! The folders are its layers:
//!
//! | Folder | Job |
//! | --- | --- |
//! | `identity` | links, keys and certificates |
//! | `members` | who belongs to an owned room, and whom to let in |
//! | `wire` | operations, messages and their envelope |
//! | `replica` | one copy of a room, in memory |
//! | `store` | saving, loading and folding it |
//! | `connection` | ordered messages to each neighbour |
//! | `crowd` | the ways to those who are not neighbours |
//! | `presence`, `author`, `replication` | who is here, our own operations, and everyone else's |
//! | `peer` | the conductor |
//! | `files` | `.cairn` files |
//!
//! ```
//! use cairn_sync::{Link, Now, Peer, PeerId, Player, Via};
//! use cairn_world::{Edit, Ground, Kind, Voxel, WorldPos};
//!
//! let owner = Player::new([1; 32]);
//! let link = Link::found(&owner, [7; 16], Ground::VOID);
//! let mut creator = Peer::new(PeerId(1), &link, &owner, [1; 32]);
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
//! # Ok::<(), cairn_sync::WriteError>(())
//! ```

mod arrival;
mod author;
mod connection;
mod crowd;
mod files;
#[cfg(any(test, feature = "fuzz"))]
pub mod fuzz;
mod identity;
pub mod limits;
mod members;
mod notice;
mod peer;
mod presence;
mod replica;
mod replication;
mod status;
mod store;
mod wire;

// The tests of altered peers need this crate's insides, and the other tests' rooms.
#[cfg(test)]
extern crate self as cairn_sync;
#[cfg(test)]
#[path = "../tests/support/mod.rs"]
mod support;

use serde::{Deserialize, Serialize};

pub use arrival::Arrival;
pub use author::{Change, WriteError};
pub use connection::{Admission, Transmit};
pub use crowd::outlook::{Outlook, strength};
pub use files::export::{Chunk, Export, Shortfall};
pub use files::import::Import;
pub use files::share::SharedCopy;
pub use files::unpack::{Archive, Founding};
pub use files::{FileError, is_world_file};
pub use identity::entropy::Entropy;
pub use identity::ids::{id_text, parse_id};
pub use identity::keys::{Player, PlayerId, RoomId};
pub use identity::link::{Link, LinkError};
pub use identity::names::{BOT_MARK, bot_name, clean_line, clean_name, is_bot_name, is_command};
pub use identity::pass::Grant;
pub use members::orders::{MemberError, Order, Wanted};
pub use members::roll::Roll;
pub use members::{Exclusion, Invitation, Member, Present, Role, Rules};
pub use notice::Notice;
pub use peer::{Event, Peer};
pub use presence::{Pointing, Presence};
pub use replica::capacity::WorldFull;
pub use replica::changes::Changed;
pub use replica::document::{Document, Entry, Map};
pub use replica::log::Log;
pub use status::{History, PeerStatus, Progress, Status, Waiting};
pub use store::Logged;
pub use store::budgets::{Budgets, Keeping};
pub use store::journal::Batch;
pub use store::recall::Read;
pub use store::receipt::is_unknown_receipt;
pub use store::record::{Key, Section};
use wire::encode;
pub use wire::operation::{Age, Operation, OperationId, Source, Stream};
pub use wire::seal::{OpenError, Sealer};
pub use wire::seen::Seen;
pub use wire::{FORMAT_DRAFT, FORMAT_VERSION, UnknownFormat};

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
    /// Only by notes through a meeting place. That is enough to be let in, and carries no world.
    Meeting,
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
    /// No clock is wrong by a factor of a thousand, so only an altered peer makes a greater time.
    /// Holding those back always leaves room to write a later one.
    pub(crate) fn time_max(self) -> u64 {
        self.unix_ms.max(limits::UNIX_MS_MIN).saturating_mul(1000)
    }
}
