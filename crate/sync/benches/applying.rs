//! Churn into a replica, and into a yrs map. It is a program of its own because the allocator
//! with which `replica` counts memory would slow yrs more than Cairn.

#[path = "replica/measure.rs"]
mod measure;
#[path = "../tests/support/mod.rs"]
mod support;

use cairn_sync::Section;
use yrs::updates::decoder::Decode;
use yrs::{Doc, Map, ReadTxn, Transact, Update};

use crate::measure::{median, milliseconds, report};
use crate::support::{Room, workloads};

const ROUNDS: usize = 5;

/// Checks each signature and body, merges, logs, encodes the records to store, and hashes.
fn into_replica(receipts: &[Vec<u8>], digest: u128) -> f64 {
    let mut room = Room::of_editors(1);
    let (now, peer) = (room.now(0), room.peer(0));
    let (ms, (batch, status)) = milliseconds(|| {
        receipts.iter().for_each(|receipt| peer.recover(receipt, now));
        (peer.poll_batch(now).unwrap(), peer.status(now))
    });
    let logged = batch.put.iter().filter(|(key, _)| key.section == Section::History).count();
    assert_eq!((status.digest, logged), (digest, 1 + receipts.len()));
    ms
}

/// As an author does it, and as a receiver does.
fn into_yrs(actions: &[Vec<(String, u32)>]) -> [f64; 2] {
    let [author, receiver] = [Doc::new(), Doc::new()];
    let [map, copy] = [&author, &receiver].map(|doc| doc.get_or_insert_map("voxels"));
    let (mut inserting_ms, mut updates) = (0.0, Vec::new());
    for writes in actions {
        let (ms, transaction) = milliseconds(|| {
            let mut transaction = author.transact_mut();
            writes.iter().for_each(|(key, voxel)| _ = map.insert(&mut transaction, &**key, *voxel));
            transaction.commit();
            transaction
        });
        inserting_ms += ms;
        updates.push(transaction.encode_update_v1());
    }
    let (applying_ms, ()) = milliseconds(|| {
        for update in &updates {
            receiver.transact_mut().apply_update(Update::decode_v1(update).unwrap()).unwrap();
        }
    });
    assert_eq!(copy.len(&receiver.transact()), 32 * 32 * 32);
    assert_eq!(receiver.transact().state_vector(), author.transact().state_vector());
    [inserting_ms, applying_ms]
}

fn main() {
    let mut room = Room::of_editors(1);
    room.churn(0, 1000);
    let (receipts, digest) = (room.tabs[0].receipts.clone(), room.status(0).digest);
    let keyed = |writes: Vec<(cairn_world::WorldPos, cairn_world::Voxel)>| {
        writes
            .iter()
            .map(|(at, voxel)| (format!("{},{},{}", at.x, at.y, at.z), voxel.bits()))
            .collect()
    };
    let actions: Vec<_> = workloads::churn(1000).map(keyed).collect();

    let round = |_| (into_replica(&receipts, digest), into_yrs(&actions));
    let (ours, theirs): (Vec<_>, Vec<_>) = (0..ROUNDS).map(round).unzip();
    report("applyChurnMs", median(ours));
    report("yrsInsertChurnMs", median(theirs.iter().map(|both| both[0]).collect()));
    report("yrsApplyChurnMs", median(theirs.iter().map(|both| both[1]).collect()));
}
