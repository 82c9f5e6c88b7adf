//! One vocabulary for all that a player or a program can ask of a room.
//!
//! A command is declared once, in `vocabulary.rs`. That makes it a method of `window.cairn` with
//! its TypeScript type, a line of `cairn bot` with its help, and a row of the bots' guide. A host
//! reads a [`Command`] from what it was [`Given`], waits until what that [`Reads`] is here, and
//! has its [`Executor`] carry it out.
//!
//! ```
//! use cairn_room::commands::{Answer, Command, Executor, Given, Stance};
//! use cairn_room::{Attention, Participant};
//! use cairn_sync::{Link, Now, Peer, PeerId, Player};
//! use cairn_world::Ground;
//!
//! let link = Link::new([7; 16], Ground::VOID);
//! let peer = Peer::new(PeerId(1), &link, &Player::new([1; 32]), [1; 32]);
//! let (mut me, mut executor) = (Participant::new(peer, Attention::Building), Executor::default());
//! let now = Now { ms: 0, unix_ms: 1_800_000_000_000 };
//!
//! let mut run = |name, given: Vec<Given>| {
//!     let command = Command::signature(name).unwrap().by_position(given).unwrap();
//!     executor.begin(command, &mut me, Stance::default(), now).unwrap();
//!     std::iter::repeat_with(|| executor.work(&mut me, now).unwrap()).flatten().next().unwrap()
//! };
//! let [x, y, z] = [1.0, 40.0, 3.0].map(Given::Number);
//! run("set", vec![x.clone(), y, z.clone(), Given::Text("#ff8800".into())]);
//! assert_eq!(run("heightAt", vec![x, z]), Answer::Height(Some(40)));
//! ```

mod answer;
pub mod arguments;
pub(crate) mod building;
pub(crate) mod desk;
mod executor;
mod given;
mod packing;
mod reads;
mod signature;
mod vocabulary;

pub use self::answer::{Answer, Stance};
pub use self::executor::{Advanced, Executor};
pub use self::given::Given;
pub use self::reads::Reads;
pub use self::signature::{Parameter, Signature, Slot};
pub use self::vocabulary::Command;
