//! Bots for Cairn, a voxel world that friends build together in their browsers.
//!
//! A [`Bot`] is an ordinary peer. It joins by a room's link, holds the whole world, and stands in
//! it for all to see.
//!
//! ```
//! use cairn::{Bot, Kind, Voxel};
//!
//! # #[tokio::main]
//! # async fn main() -> Result<(), cairn::Error> {
//! # let sandbox = cairn::Sandbox::start().await?;
//! # let link = sandbox.link();
//! let bot = Bot::join(link, "Mason").await?;
//! let [x, y, z] = bot.position().map(|feet| feet.floor() as i32);
//! bot.cylinder([x + 8, y, z], 3, 12, Voxel::new(Kind::Matte, 0xd8d2c4)).await?;
//! bot.sphere([x + 8, y + 14, z], 2, Voxel::new(Kind::Glowing, 0xffd166)).await?;
//! bot.say("I built you a lighthouse.")?;
//! bot.leave().await?;
//! # Ok(())
//! # }
//! ```
//!
//! Its network runs on a thread of its own, so a bot works on any executor, and stays connected
//! while your code is busy. To test one without a browser, use a [`Sandbox`].
//!
//! All that these pages show keeps working in later releases, except the methods of [`Look`] and
//! [`Axis`] that give `glam` vectors.

// The hidden modules serve the `cairn` command, and may change in any release.
#[doc(hidden)]
pub mod app;
mod bot;
mod error;
#[doc(hidden)]
pub mod node;
mod sandbox;

pub use cairn_room::views::{
    Activity, Blame, Builder, Change, ChatLine, Claim, Covered, Deed, History, Invitation, Member,
    Place, Player, Point, Removal,
};
pub use cairn_sync::Role;
pub use cairn_world::physics::Look;
pub use cairn_world::{Axis, Block, Face, Kind, Material, Pose, Shape, Voxel};

pub use self::bot::{Admin, Bot, InviteOptions, Options, Peer, RevertOptions, Status, Via};
pub use self::error::{Error, Refusal};
pub use self::node::Events;
pub use self::sandbox::Sandbox;

/// The voxel that a name stands for: `"oak_stairs[facing=east]"`, `"marble_ramp[color=#ff0000]"`,
/// `"#ff0000"` or `"air"`. A name that is wrong is refused, with the nearest that is right.
pub fn block(name: &str) -> Result<Voxel, Error> {
    cairn_names::parse(name).map_err(|cause| Error::invalid(&cause.to_string()))
}
