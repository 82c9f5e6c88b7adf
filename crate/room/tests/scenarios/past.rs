//! Blame, revert and replay, by someone who joined after the damage.

use cairn_room::history::{self, HistoryArriving, Replay, Revert};
use cairn_sync::{Keeping, Player};
use cairn_tools::Unwanted;
use cairn_world::{Bounds, Edit, Stamp, Voxel, WorldPos};

use crate::support::{self, Access, BLUE, RED, Room};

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
    room.connect(0, late);
    room.run_until(|room| room.peer(late).is_complete());
    let now = room.now(late);
    assert_eq!(Revert::new(room.peer(late), Unwanted::default(), now).err(), Some(HistoryArriving));
    room.settle(&[0, late]);

    let [builder, vandal, mender] = [0, 1, 2].map(|seed| Player::new([seed; 32]).id());
    assert_eq!(room.write(late, |me, now| me.revert(vandal, since, now)), Ok(1));
    room.settle(&[0, late]);
    assert_eq!(WALL.map(|at| room.get(0, at)), [Voxel::AIR, RED, BLUE]);

    let reloaded = room.load(0);
    let blame = history::blame(&reloaded.peer, reloaded.world(), WALL[1]);
    let (built, restored) = (blame.built.unwrap(), blame.restored.unwrap());
    assert_eq!((built.player, restored.player), (Some(builder), Some(mender)));
    assert!(built.unix_ms.unwrap() < since && restored.unix_ms.unwrap() > since);
}

#[test]
fn a_replay_goes_forth_and_back_and_starts_again_after_folding() {
    let mut room = Room::of_editors(2);
    damage(&mut room);
    room.rename(0, "Not an action on voxels");
    let stamps: Vec<Stamp> = history::deeds(room.peer(0)).map(|deed| deed.stamp).skip(39).collect();
    assert_eq!(stamps.len(), 4);
    let mut replay = Replay::new(room.peer(0));
    let mut wall_after = |room: &mut Room, goal| {
        while !replay.work(room.peer(0), goal) {}
        WALL.map(|at| replay.world().get(at))
    };
    assert_eq!(wall_after(&mut room, stamps[1]), [Voxel::AIR, RED, RED]);
    assert_eq!(wall_after(&mut room, stamps[3]), [Voxel::AIR, Voxel::AIR, BLUE]);
    assert_eq!(wall_after(&mut room, stamps[0]), [RED; 3]);
    assert_eq!(wall_after(&mut room, Stamp::NEVER), [Voxel::AIR; 3]);

    room.fold_to(0, Keeping::Latest(0));
    assert_eq!(history::deeds(room.peer(0)).count(), 0);
    assert_eq!(wall_after(&mut room, stamps[3]), [Voxel::AIR, Voxel::AIR, BLUE]);
    let peer = room.peer(0);
    let built = history::blame(peer, peer.world(), WALL[2]).built.unwrap();
    assert_eq!(
        (built.player, built.unix_ms),
        (Some(Player::new([0; 32]).id()), Some(stamps[3].time))
    );
}

#[test]
fn a_revert_counts_what_it_changes_and_not_air_over_air() {
    let mut room = Room::of_editors(2);
    room.connect(0, 1);
    room.edit(0, Edit::fill(Bounds::new(WALL[0], WorldPos::new(6, 43, 0)), RED).unwrap());
    room.settle(&[0, 1]);
    room.edit(1, Edit::fill(Bounds::new(WALL[0], WorldPos::new(9, 49, 9)), Voxel::AIR).unwrap());
    room.settle(&[0, 1]);
    let vandal = room.peer(1).player();
    assert_eq!(room.write(0, |me, now| me.revert(vandal, 0, now)), Ok(28));
}

#[test]
fn a_hole_names_who_removed_what_and_not_who_cleared_it_again() {
    let mut room = Room::of_editors(2);
    let since = damage(&mut room);
    room.set(0, WALL[1], Voxel::AIR);
    room.run(500);
    let [builder, vandal] = [0, 1].map(|seed| Some(Player::new([seed; 32]).id()));
    let me = room.me(0);
    let removal = |at| me.watch().removal_at(&me.peer, me.world(), at);
    let hole = removal(WALL[1]).unwrap();
    assert_eq!((hole.voxel, hole.built.unwrap().player), (RED, builder));
    assert_eq!((hole.removed.player, hole.removed.unix_ms), (vandal, Some(since)));
    assert_eq!([removal(WALL[2]), removal(WorldPos::new(0, 99, 0))], [None, None]);
}

#[test]
fn recent_changes_are_listed_by_player_and_place() {
    let mut room = Room::of_editors(2);
    damage(&mut room);
    room.open(1);
    room.run(1000);
    let far = WorldPos::new(-500, 40, 0);
    room.set(1, far, BLUE);
    room.settle(&[0, 1]);
    let (vandal, now) = (room.peer(1).player(), room.now(0));
    let me = room.me(0);
    let theirs = me.watch().recent(&me.peer, Some(vandal), 10, now);
    let theirs: Vec<_> = theirs.iter().map(|it| (it.bounds, it.actions, it.clears)).collect();
    assert_eq!(theirs, [(Bounds::point(far), 1, false), (Bounds::new(WALL[0], WALL[2]), 2, true)]);
    let all = me.watch().recent(&me.peer, None, 2, now);
    assert_eq!(all.iter().map(|it| it.player).collect::<Vec<_>>(), [vandal, me.peer.player()]);
}

#[test]
fn with_a_hole_in_the_history_revert_restore_and_export_work_on_what_there_is() {
    let mut room = Room::of_editors(3);
    room.build(0, 1..40);
    room.connect(0, 1);
    room.run_until(|room| room.peer(1).is_complete());
    room.close(0);
    room.connect(1, 2);
    room.act(1, support::fill(Bounds::new(WALL[0], WALL[2]), RED)).unwrap();
    room.run(10_000);
    room.set(2, WALL[0], Voxel::AIR);
    room.run(10_000);
    let (vandal, now) = (room.peer(2).player(), room.now(1));
    assert_eq!(history::check(room.peer(1), now), Ok(39));

    assert_eq!(room.write(1, |me, now| me.revert(vandal, 0, now)), Ok(1));
    assert_eq!(WALL.map(|at| room.get(1, at)), [RED; 3]);

    room.set(1, WALL[1], BLUE);
    let all = Bounds::new(WorldPos::new(0, 0, 0), WorldPos::new(63, 63, 31));
    room.write(1, |me, now| me.restore(all, 1, now)).unwrap();
    assert_eq!(WALL.map(|at| room.get(1, at)), [RED; 3]);
    assert_eq!(room.status(1).voxels, 39 * 1024 + 3, "what the hole built was there before");
    assert_eq!(room.exported_operations(1), (5, Some(39)));
}
