//! No legal edit stops a room, and a full world has a way back.

use cairn_sync::{Budgets, Notice, WorldFull, WriteError};
use cairn_world::{Bounds, Edit, Voxel, WorldPos};

use crate::support::{BLUE, RED, Room, in_region, noise, noise_places};

fn fill(from: [i32; 3], to: [i32; 3], voxel: Voxel) -> Vec<Edit> {
    let [from, to] = [from, to].map(|[x, y, z]| WorldPos::new(x, y, z));
    Edit::fill(Bounds::new(from, to), voxel).unwrap()
}

fn attempt(room: &mut Room, tab: usize, action: Vec<Edit>) -> Result<(), WriteError> {
    room.write(tab, |peer, now| peer.edit(action, now))
}

#[test]
fn the_longest_line_and_three_of_the_largest_floors_leave_the_room_going() {
    let line = vec![fill([-1_000_000, 100, 0], [1_000_000, 100, 0], RED)];
    let floors = [100, 140, 180].map(|y| fill([0, y, 0], [4095, y, 4095], RED)).to_vec();
    for actions in [line, floors] {
        let mut room = Room::of_editors(2);
        room.connect(0, 1);
        room.settle(&[0, 1]);
        actions.into_iter().for_each(|action| room.edit(0, action));
        for tab in [0, 1] {
            room.set(tab, WorldPos::new(tab as i32, -500, 0), BLUE);
            room.run_until(|room| room.get(1 - tab, WorldPos::new(tab as i32, -500, 0)) == BLUE);
        }
        assert_eq!(room.status(1).notices, []);
        assert_eq!(room.status(1).digest, room.status(0).digest);
    }
}

/// Two peers whose world may take 1 MiB.
fn small_room() -> Room {
    let mut room = Room::of_editors(2);
    room.budgets = Budgets { world_bytes: 1 << 20, ..Budgets::default() };
    room.run(1000);
    (0..2).for_each(|tab| room.open(tab));
    room.connect(0, 1);
    room.settle(&[0, 1]);
    room
}

/// Builds in one region after another. Gives the first that is refused, and why.
fn build_until_refused(room: &mut Room, tab: usize, from: i32) -> (i32, WorldFull) {
    let mut refusal = |region| {
        let action = noise(region, &mut room.random);
        attempt(room, tab, action).err().map(|error| (region, error))
    };
    match (from..from + 1000).find_map(&mut refusal) {
        Some((region, WriteError::Full(cause))) => (region, cause),
        other => panic!("{other:?}"),
    }
}

fn clear(room: &mut Room, regions: std::ops::Range<i32>) {
    for region in regions {
        let places = noise_places(region).map(|at| (at, Voxel::AIR));
        room.edit(0, Edit::writes(places.collect()).unwrap());
    }
}

#[test]
fn the_author_refuses_with_the_reason_and_removing_makes_room() {
    let mut room = small_room();
    let (next, cause) = build_until_refused(&mut room, 0, 0);
    assert!(cause.to_string().contains("the limit is 1. Remove or undo something"), "{cause}");
    room.settle(&[0, 1]);
    assert_eq!((room.status(1).voxels, room.status(1).notices), (next as u64 * 1024, vec![]));

    room.set(1, in_region(0), BLUE);
    room.rename(1, "Full");
    clear(&mut room, 1..next / 2);
    assert!(build_until_refused(&mut room, 0, next).0 > next);
    room.settle(&[0, 1]);
}

#[test]
fn a_world_that_has_spread_as_far_as_it_can_is_still_built_in() {
    let mut room = small_room();
    let mut from = 0;
    loop {
        let (next, cause) = build_until_refused(&mut room, 0, from);
        clear(&mut room, from..next);
        if let WorldFull::Ground(_) = cause {
            assert!(cause.to_string().contains("Build where something has been built"));
            break;
        }
        assert!(std::mem::replace(&mut from, next) < next, "clearing made no room: {cause}");
    }
    room.build(0, 0..3);
    room.settle(&[0, 1]);
    assert_eq!((room.status(1).voxels, room.status(1).notices), (3 * 1024, vec![]));
}

#[test]
fn two_who_fill_it_apart_still_merge() {
    let mut room = small_room();
    room.disconnect(0, 1);
    let built = [(0, 0), (1, 1000)].map(|(tab, from)| build_until_refused(&mut room, tab, from).0);
    room.connect(0, 1);
    room.settle(&[0, 1]);
    assert_eq!(room.status(0).voxels, (built[0] + built[1] - 1000) as u64 * 1024);
    assert!(!room.status(0).notices.contains(&Notice::MemoryFull));
}

#[test]
fn a_store_with_more_than_any_limit_opens_whole_and_can_be_cleared() {
    let mut room = Room::of_editors(2);
    room.build(0, 0..60);
    room.connect(0, 1);
    room.settle(&[0, 1]);
    room.budgets.world_bytes = 10_000;
    (0..2).for_each(|tab| room.open(tab));
    assert_eq!(room.status(1).voxels, 60 * 1024);
    clear(&mut room, 0..60);
    room.rename(1, "Cleared");
    room.settle(&[0, 1]);
    assert_eq!(room.status(1).voxels, 0);
}
