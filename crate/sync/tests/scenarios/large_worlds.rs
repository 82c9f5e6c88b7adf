//! What a world costs follows what has changed, and what has not arrived is known not to have.

use cairn_sync::{Key, Notice, Peer, PeerId, Player, Section};
use cairn_world::{Bounds, Edit, RegionPos, WorldPos};

use crate::support::{BLUE, RED, Room};

/// Regions along each side: 25 districts.
const SIDE: i32 = 40;

fn in_column(x: i32, z: i32) -> WorldPos {
    WorldPos::new(32 * x + 5, 100, 32 * z + 5)
}

fn around(x: i32, z: i32) -> Bounds {
    Bounds::point(in_column(x, z)).grow(32)
}

/// Tab 0 has a floor with a mark in each region, and a checkpoint of it. Few regions are unpacked.
fn room() -> Room {
    let mut room = Room::new(0);
    room.budgets.cache_bytes = 100_000;
    (0..2).for_each(|_| _ = room.add(crate::support::Access::Edit));
    room.peer(0).declare_complete();
    let far = WorldPos::new(32 * SIDE - 1, 108, 32 * SIDE - 1);
    room.edit(0, Edit::fill(Bounds::new(WorldPos::new(0, 100, 0), far), BLUE).unwrap());
    let marks = (0..SIDE * SIDE).map(|n| (in_column(n % SIDE, n / SIDE), room.random.colour()));
    let marks = Edit::writes(marks.collect()).unwrap();
    room.edit(0, marks);
    room.stores[0].wipe();
    room.run(15_000);
    room.network.conditions.bytes_per_ms = 20;
    room
}

fn regions_stored(room: &Room, store: usize) -> Vec<Key> {
    room.stores[store].records.range(Key::REGIONS).map(|(&key, _)| key).collect()
}

fn lacks(room: &mut Room, bounds: Bounds) -> bool {
    let now = room.now(1);
    room.peer(1).arrival(now).lacks(bounds)
}

fn has(room: &mut Room, bounds: Bounds) -> bool {
    let now = room.now(1);
    room.peer(1).arrival(now).has(bounds)
}

#[test]
fn a_checkpoint_writes_only_the_regions_that_have_changed() {
    let mut room = room();
    let before = regions_stored(&room, 0);
    assert_eq!(before.len(), (SIDE * SIDE) as usize);
    for edit in 0..600 {
        room.set(0, in_column(edit % 3 * 9, 20), RED);
    }
    room.run(15_000);
    let after = regions_stored(&room, 0);
    assert_eq!(after.len(), before.len());
    assert_eq!(after.iter().filter(|key| before.binary_search(key).is_err()).count(), 3);

    let digest = room.status(0).digest;
    room.open(0);
    assert_eq!((room.status(0).digest, room.get(0, in_column(9, 20))), (digest, RED));
}

#[test]
fn a_joiner_stores_each_region_once_and_reloads_without_decoding() {
    let mut room = room();
    room.join();
    room.settle(&[0, 1]);
    room.run(15_000);
    assert_eq!(regions_stored(&room, 1).len(), (SIDE * SIDE) as usize);
    room.open(1);
    let world = room.peer(1).world();
    assert!(world.regions().all(|at| world.ready_coded(at).is_some()));
    assert_eq!(room.status(1).digest, room.status(0).digest);
}

#[test]
fn a_snapshot_of_one_difference_lists_one_district() {
    let mut room = room();
    room.join();
    room.settle(&[0, 1]);
    room.disconnect(0, 1);
    // Too many to be sent as operations.
    for _ in 0..2000 {
        room.set(0, in_column(20, 20), RED);
    }
    room.join();
    let (asked, sent) = (room.network.bytes_to(0), room.network.bytes_to(1));
    assert!(asked < 4000 && sent < 4000, "{asked} bytes asked, and {sent} sent");
}

#[test]
fn what_has_not_arrived_is_lacked_also_after_the_sender_leaves_and_a_reload() {
    let mut room = room();
    room.stand(1, in_column(0, 0));
    room.connect(0, 1);
    room.run_until(|room| room.status(1).progress.is_some_and(|it| it.done > 600));
    room.close(0);
    room.run(5000);
    for _ in 0..2 {
        assert!(has(&mut room, around(10, 10)) && has(&mut room, Bounds::column(-200, 0)));
        assert!(lacks(&mut room, around(39, 39)) && !has(&mut room, around(39, 39)));
        for at in (0..SIDE * SIDE).map(|n| in_column(n % SIDE, n / SIDE)) {
            assert!(lacks(&mut room, Bounds::point(at)) || room.get(1, at).is_solid(), "{at:?}");
        }
        room.open(1);
    }

    let held = room.peer(1).world().regions().len() as u32;
    room.open(0);
    room.run_until(|room| room.status(1).progress.is_some());
    assert_eq!(room.status(1).progress.unwrap().total, (SIDE * SIDE) as u32 - held);
    room.settle(&[0, 1]);
    assert!(has(&mut room, around(39, 39)));
}

#[test]
fn where_the_player_goes_comes_first() {
    let mut room = room();
    room.stand(1, in_column(0, 0));
    room.connect(0, 1);
    room.run_until(|room| has(room, around(0, 0)));
    room.stand(1, in_column(38, 38));
    room.run_until(|room| has(room, around(38, 38)));
    assert!(room.get(1, in_column(39, 39)).is_solid());
    assert!(lacks(&mut room, around(0, 39)) && has(&mut room, around(0, 0)));
    room.settle(&[0, 1]);
}

#[test]
fn a_peer_that_has_loaded_one_district_builds_in_it_and_claims_no_more() {
    let mut room = room();
    room.join();
    room.settle(&[0, 1]);
    room.run(15_000);
    let records = room.stores[1].records.clone();
    let near = Key::district(RegionPos::default());
    let is_first =
        |key: &Key| (*key < Key::REGIONS.start && !key.is_of_coverage()) || near.contains(key);
    let load = |peer: &mut Peer, is_wanted: &dyn Fn(&Key) -> bool| {
        let wanted = records.iter().filter(|(key, _)| is_wanted(key));
        wanted.for_each(|(&key, bytes)| peer.load(key, bytes).unwrap());
    };
    let mut peer = Peer::new(PeerId(1), &room.link, &Player::new([1; 32]), [9; 32]);
    load(&mut peer, &is_first);
    peer.set_history_due(true);
    peer.set_loaded_so_far(Some(around(3, 3).grow(64)));
    room.tabs[1].running = Some(peer);
    room.connect(0, 1);

    room.network.traffic.clear();
    (0..600).for_each(|_| room.set(1, in_column(3, 3), RED));
    room.run(30_000);
    assert!(has(&mut room, around(3, 3)) && lacks(&mut room, around(9, 9)));
    assert!(!room.status(1).is_complete && room.status(1).waiting.is_none());
    assert_eq!(room.peer(1).world().regions().len(), 64, "it has asked nobody for the rest");
    assert!(records.keys().all(|key| room.stores[1].records.contains_key(key)));

    load(room.peer(1), &|key| Key::REGIONS.contains(key));
    load(room.peer(1), &|key| key.is_of_coverage() || key.section == Section::History);
    room.peer(1).set_history_due(false);
    room.settle(&[0, 1]);
    assert_eq!(room.get(0, in_column(3, 3)), RED);
}

#[test]
fn a_store_that_is_too_small_keeps_our_work_and_what_is_near_and_claims_no_more() {
    const BYTES: usize = 100_000;
    for is_forewarned in [true, false] {
        let mut room = room();
        room.stores[1].bytes_max = Some(BYTES);
        if is_forewarned {
            room.peer(1).set_free_space(BYTES as u64 * 8 / 10);
        }
        room.stand(1, in_column(0, 0));
        room.connect(0, 1);
        room.run_until(|room| room.status(1).notices.contains(&Notice::StoreTooSmall));
        assert!(!is_forewarned || room.stores[1].bytes() < BYTES * 9 / 10);
        room.run_until(|room| room.status(1).is_complete);
        room.disconnect(0, 1);
        room.set(1, in_column(1, 1), RED);
        room.run(30_000);
        assert!(!room.status(1).is_saved && room.get(1, in_column(39, 39)).is_solid());

        let (stored, now) = (room.load(1), room.now(1));
        assert_eq!(stored.world().get(in_column(1, 1)), RED);
        let arrival = stored.arrival(now);
        assert!(
            !stored.is_complete() && arrival.has(around(2, 2)) && arrival.lacks(around(39, 39))
        );

        room.stores[1].bytes_max = None;
        room.peer(1).set_free_space(1 << 30);
        room.run_until(|room| room.status(1).is_saved);
        let digest = room.status(1).digest;
        assert_eq!(room.status(1).notices, []);
        room.open(1);
        assert!(room.status(1).is_complete && room.status(1).digest == digest);
    }
}
