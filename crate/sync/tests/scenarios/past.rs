//! Blame, revert and replay, by someone who joined after the damage.

use cairn_sync::{HistoryMissing, Player, Replay, Revert};
use cairn_world::tools::Unwanted;
use cairn_world::{Bounds, Edit, Stamp, Voxel, WorldPos};

use crate::support::{Access, BLUE, RED, Room};

const WALL: [WorldPos; 3] =
    [WorldPos::new(0, 40, 0), WorldPos::new(1, 40, 0), WorldPos::new(2, 40, 0)];

/// Tab 0 builds a wall. Tab 1 knocks out its first voxel, a minute later the rest, and goes.
/// Tab 0 patches the last. Returns a time between tab 1's two actions.
fn damage(room: &mut Room) -> u64 {
    room.connect(0, 1);
    room.build(0, 1..40);
    room.edit(0, Edit::fill(Bounds::new(WALL[0], WALL[2]), RED).unwrap());
    room.settle(&[0, 1]);
    room.set(1, WALL[0], Voxel::AIR);
    room.age(60_000);
    let since = room.now(1).unix_ms;
    room.edit(1, Edit::fill(Bounds::new(WALL[1], WALL[2]), Voxel::AIR).unwrap());
    room.settle(&[0, 1]);
    room.close(1);
    room.set(0, WALL[2], BLUE);
    since
}

#[test]
fn a_late_joiner_reverts_once_the_history_is_there_and_the_wall_stays_its_builders() {
    let mut room = Room::of_editors(2);
    let since = damage(&mut room);
    let late = room.add(Access::Edit);
    room.tabs[late].unix_ms_at_start = room.tabs[0].unix_ms_at_start;
    room.connect(0, late);
    room.run_until(|room| room.peer(late).is_complete());
    assert_eq!(Revert::new(room.peer(late), Unwanted::default()).err(), Some(HistoryMissing));
    room.settle(&[0, late]);

    let [builder, vandal, mender] = [0, 1, 2].map(|seed| Player::new([seed; 32]).id());
    let peer = room.peer(late);
    let unwanted =
        Unwanted { actions: peer.actions_of(vandal, since).collect(), ..Unwanted::default() };
    let mut revert = Revert::new(peer, unwanted).unwrap();
    let mut found = std::iter::repeat_with(|| revert.work(peer)).flatten().next().unwrap();
    let edits = found.take_slice(peer.world()).edits;
    room.edit(late, edits);
    room.settle(&[0, late]);
    assert_eq!(WALL.map(|at| room.get(0, at)), [Voxel::AIR, RED, BLUE]);

    let reloaded = room.load(0);
    let blame = reloaded.blame(reloaded.world(), WALL[1]);
    let (built, restored) = (blame.built.unwrap(), blame.restored.unwrap());
    assert_eq!((built.player, restored.player), (Some(builder), Some(mender)));
    assert!(built.unix_ms.unwrap() < since && restored.unix_ms.unwrap() > since);
}

#[test]
fn a_replay_goes_forth_and_back_and_starts_again_after_folding() {
    let mut room = Room::of_editors(2);
    damage(&mut room);
    room.rename(0, "Not an action on voxels");
    let stamps: Vec<Stamp> = room.peer(0).deeds().map(|deed| deed.stamp).skip(39).collect();
    assert_eq!(stamps.len(), 4);
    let mut replay = Replay::new(room.peer(0), None);
    let mut wall_after = |room: &mut Room, goal| {
        while !replay.work(room.peer(0), goal) {}
        WALL.map(|at| replay.world().get(at))
    };
    assert_eq!(wall_after(&mut room, stamps[1]), [Voxel::AIR, RED, RED]);
    assert_eq!(wall_after(&mut room, stamps[3]), [Voxel::AIR, Voxel::AIR, BLUE]);
    assert_eq!(wall_after(&mut room, stamps[0]), [RED; 3]);
    assert_eq!(wall_after(&mut room, Stamp::NEVER), [Voxel::AIR; 3]);

    room.fold_to(0, 0);
    assert_eq!(room.peer(0).deeds().count(), 0);
    assert_eq!(wall_after(&mut room, stamps[3]), [Voxel::AIR, Voxel::AIR, BLUE]);
    let peer = room.peer(0);
    let built = peer.blame(peer.world(), WALL[2]).built.unwrap();
    assert_eq!((built.player, built.unix_ms), (Some(Player::new([0; 32]).id()), None));
}
