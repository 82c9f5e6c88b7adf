//! Loads stored records as the app does, in WASM, for `./dev bench` to time beside its peers.

#![expect(unsafe_code, reason = "exports need fixed names")]

use std::sync::Mutex;

use cairn_sync::{Key, Link, Now, Peer, PeerId, Player, Section};
use cairn_world::Ground;

static RECORDS: Mutex<Vec<u8>> = Mutex::new(Vec::new());

/// Where to put the records: each as its key, its length and its bytes.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(bytes: usize) -> *mut u8 {
    let mut records = RECORDS.lock().unwrap();
    records.resize(bytes, 0);
    records.as_mut_ptr()
}

/// Checks and merges them, and unpacks every region. Returns how many voxels they held.
#[unsafe(no_mangle)]
pub extern "C" fn load() -> u32 {
    let link = Link::new([7; 16], Ground::VOID);
    let mut peer = Peer::new(PeerId(1), &link, &Player::new([1; 32]), [1; 32]);
    let records = RECORDS.lock().unwrap();
    let mut rest = &records[..];
    while let Some((&hash, record)) = rest.split_first_chunk() {
        let (&length, record) = record.split_first_chunk().unwrap();
        let (bytes, after) = record.split_at(u32::from_le_bytes(length) as usize);
        peer.load(Key { section: Section::State, hash }, bytes).unwrap();
        rest = after;
    }
    let world = peer.world();
    world.extent().inspect(|&all| _ = world.quadrants_within(all).count());
    peer.status(Now { ms: 0, unix_ms: 0 }).voxels as u32
}
