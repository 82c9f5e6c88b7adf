//! A damaged record is set aside, and what it held comes back.

use cairn_sync::{Keeping, Key, Section};

use crate::support::{Room, history_replays};

/// Two peers with one world, which is in checkpoints. With `folds`, so is half of its history.
fn room(folds: bool) -> Room {
    let mut room = Room::of_editors(2);
    room.rename(0, "Ruins");
    room.build(0, 0..12);
    room.connect(0, 1);
    room.settle(&[0, 1]);
    room.disconnect(0, 1);
    if folds {
        room.fold_to(0, Keeping::Latest(30_000));
        room.fold_to(1, Keeping::Latest(30_000));
    }
    // The peer writes it all again, as checkpoints.
    room.stores[0].wipe();
    room.run(2000);
    room
}

fn damage(room: &mut Room, key: Key) {
    *room.stores[0].records.get_mut(&key).unwrap().last_mut().unwrap() ^= 1;
}

fn keys(room: &Room, section: Section) -> Vec<Key> {
    room.stores[0].section(section).map(|(key, _)| key).collect()
}

#[test]
fn any_one_record_is_set_aside_and_heals() {
    for folds in [false, true] {
        let mut room = room(folds);
        let (whole, digest) = (room.stores[0].clone(), room.status(0).digest);
        for &key in whole.records.keys() {
            room.stores[0] = whole.clone();
            damage(&mut room, key);
            room.open(0);
            let status = room.status(0);
            assert_eq!((status.damaged_records, status.digest), (1, digest), "alone, {key:?}");

            room.connect(0, 1);
            room.settle(&[0, 1]);
            room.run(12_000);
            room.disconnect(0, 1);
            assert_eq!(keys(&room, Section::SetAside), [Key { section: Section::SetAside, ..key }]);
            room.open(0);
            let status = room.status(0);
            assert_eq!((status.damaged_records, status.history_missing), (0, 0), "{key:?}");
            assert!(status.is_complete && status.digest == digest, "{key:?}");
            assert!(history_replays(room.peer(0)), "{key:?}");
        }
    }
}

#[test]
fn a_crash_before_the_mending_is_stored_loses_nothing() {
    let mut room = room(false);
    let digest = room.status(0).digest;
    for key in keys(&room, Section::State) {
        damage(&mut room, key);
    }
    let (mut peer, now) = (room.load(0), room.now(0));
    room.stores[0].commit(&peer.poll_batch(now).unwrap());
    assert_eq!(room.load(0).status(now).digest, digest);
}

#[test]
fn pages_without_a_history_heal_from_a_peer() {
    let mut room = room(false);
    let largest = room.stores[0].section(Section::State).max_by_key(|(_, bytes)| bytes.len());
    let (page, _) = largest.unwrap();
    damage(&mut room, page);
    room.stores[0].records.retain(|key, _| key.section != Section::History);
    room.open(0);
    assert!(room.status(0).voxels < room.status(1).voxels);

    room.connect(0, 1);
    room.settle(&[0, 1]);
    let now = room.now(0);
    assert_eq!(room.load(0).status(now).voxels, 12 * 1024);
}

#[test]
fn a_lost_certificate_is_asked_for() {
    let mut room = room(false);
    let certificate = keys(&room, Section::History)[0];
    room.stores[0].records.remove(&certificate);
    room.open(0);
    room.connect(0, 1);
    room.run_until(|room| room.stores[0].records.contains_key(&certificate));
}

#[test]
fn a_damaged_operation_is_logged_again_from_its_copy_in_the_state() {
    let mut room = Room::of_editors(1);
    room.build(0, 0..1);
    room.settle(&[0]);
    let operation = *keys(&room, Section::History).last().unwrap();
    let sound = room.stores[0].records[&operation].clone();
    damage(&mut room, operation);
    room.open(0);
    room.settle(&[0]);
    assert_eq!(room.stores[0].records[&operation], sound);
}
