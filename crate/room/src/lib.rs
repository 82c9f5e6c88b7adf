//! What players do in a room, free of I/O: [`commands`], undo, names, chat, places, claims, the
//! notice board and history.
//!
//! `cairn-sync` makes replicas equal, and gives no meaning to what is in them. The rules are here.
//! They bind the author alone: a peer that refused others' edits by them would end up with another
//! world than one that heard of a claim later.
//!
//! ```
//! use cairn_room::{Attention, Participant};
//! use cairn_sync::{Link, Now, Peer, PeerId, Player};
//! use cairn_world::Ground;
//!
//! let link = Link::new([7; 16], Ground::VOID);
//! let peer = Peer::new(PeerId(1), &link, &Player::new([1; 32]), [1; 32]);
//! let now = Now { ms: 0, unix_ms: 1_800_000_000_000 };
//!
//! let mut me = Participant::new(peer, Attention::Chat);
//! me.say(" Hello\n", now)?;
//! assert_eq!(me.chat(10, now)[0].text, "Hello");
//! # Ok::<(), cairn_room::EditError>(())
//! ```

mod accepted;
mod board;
mod chat;
mod claims;
pub mod commands;
mod edit_error;
mod entries;
mod excerpt;
mod files;
pub mod history;
pub mod limits;
mod moves;
mod names;
mod participant;
mod places;
mod roster;
pub mod signs;
mod time_of_day;
mod timeline;
pub mod typed;
pub mod views;
mod watch;
mod workshop;

pub use board::{Board, Draft, Earlier, Post, Splice};
pub use chat::ChatLine;
pub use claims::trespass::Trespass;
pub use claims::{Claim, ClaimId};
pub use edit_error::EditError;
pub use excerpt::Excerpt;
pub use files::{File, FileError, Opening};
pub use names::{PlayerName, sorted_by_name};
pub use participant::{Attention, Participant};
pub use places::{NamedPlace, SPAWN};
pub use time_of_day::TimeOfDay;
pub use timeline::{Reverted, Viewing};
pub use watch::Watch;
pub use workshop::{Clipboard, Kit, Scribe, Sketch, Workshop};
