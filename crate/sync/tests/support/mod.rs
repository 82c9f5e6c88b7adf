//! Production peers over a model network and model stores, in virtual time.

#![allow(dead_code, unused_imports, reason = "each test binary uses a part")]

mod network;
mod random;
mod stage;
mod store;
mod tab;
pub mod workloads;

use cairn_sync::{Export, Peer, Shortfall};
use cairn_world::{Edit, Kind, Stamp, Voxel, WorldPos};

pub use self::network::Conditions;
pub use self::random::Random;
pub use self::stage::{STEP_MS, Stage};
pub use self::store::Store;
pub use self::tab::{Access, Driven, Tab, UNIX_MS_AT_START};

/// Bare peers, with none of a room's rules.
pub type Room = Stage<Peer>;

pub const RED: Voxel = Voxel::new(Kind::Matte, 0xff0000);
pub const BLUE: Voxel = Voxel::new(Kind::Glass, 0x0000ff);
pub const DAY_MS: u64 = 24 * 60 * 60 * 1000;

/// Those in memory, oldest first.
pub fn edits(peer: &Peer) -> impl Iterator<Item = (Stamp, Edit)> {
    peer.log().between(..).filter_map(|operation| Some((operation.stamp(), operation.edit()?)))
}

/// A `.cairn` file, and what it lacks.
pub fn export(peer: &mut Peer, store: &Store) -> (Vec<u8>, Option<Shortfall>) {
    let mut file = Vec::new();
    let write = |block, _| {
        file.extend(block);
        Ok::<_, ()>(())
    };
    let shortfall = Export::write_all(peer, |keys| Ok(store.read(keys)), write).unwrap();
    (file, shortfall)
}

/// Whether a peer's history, replayed from its checkpoint, gives its world.
pub fn history_replays(peer: &Peer) -> bool {
    let mut replayed = peer.history_checkpoint().clone();
    // With a peer's tiny cache it would be coded again after each edit.
    replayed.set_cache_bytes(cairn_world::CACHE_BYTES);
    for (stamp, edit) in edits(peer) {
        replayed.apply(stamp, &edit);
    }
    replayed.digest() == peer.world().clone().digest()
}

/// A place in the region that is `number` along the x axis.
pub fn in_region(number: i32) -> WorldPos {
    WorldPos::new(number * 32, 0, 0)
}

/// Some in every quadrant of a region.
pub fn noise_places(region: i32) -> impl Iterator<Item = WorldPos> {
    (0..1024).map(move |n| WorldPos::new(region * 32 + n % 32, n / 32, n % 4 * 8))
}

/// Random colours there, so that the region takes a page of some 6 KB.
pub fn noise(region: i32, random: &mut Random) -> Vec<Edit> {
    Edit::writes(noise_places(region).map(|at| (at, random.colour())).collect()).unwrap()
}
