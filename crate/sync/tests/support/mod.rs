//! Production peers over a model network and model stores, in virtual time.

#![allow(dead_code, unused_imports, reason = "each test binary uses a part")]

mod network;
mod random;
mod room;
mod store;
mod tab;
pub mod workloads;

use cairn_sync::Peer;
use cairn_world::{Edit, Kind, Voxel, WorldPos};

pub use self::network::Conditions;
pub use self::random::Random;
pub use self::room::{Room, STEP_MS};
pub use self::store::Store;
pub use self::tab::{Access, Tab};

pub const RED: Voxel = Voxel::new(Kind::Matte, 0xff0000);
pub const BLUE: Voxel = Voxel::new(Kind::Glass, 0x0000ff);
pub const DAY_MS: u64 = 24 * 60 * 60 * 1000;

/// Whether a peer's history, replayed from its checkpoint, gives its world.
pub fn history_replays(peer: &Peer) -> bool {
    let mut replayed = peer.history_checkpoint().clone();
    for past in peer.history() {
        replayed.apply(past.stamp, &past.edit);
    }
    replayed.digest() == peer.world().clone().digest()
}

/// A place in the region that is `number` along the x axis.
pub fn in_region(number: i32) -> WorldPos {
    WorldPos::new(number * 32, 0, 0)
}

/// Random colours in every quadrant of a region, so that it takes a page of some 6 KB.
pub fn noise(region: i32, random: &mut Random) -> Vec<Edit> {
    let places = (0..1024).map(|n| WorldPos::new(region * 32 + n % 32, n / 32, n % 4 * 8));
    Edit::writes(places.map(|at| (at, random.colour())).collect()).unwrap()
}
