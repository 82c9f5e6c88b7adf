//! An author learns that a store has its operations, however busy the room is.

use cairn_world::WorldPos;

use crate::support::{Access, BLUE, RED, Room, in_region};

#[test]
fn operations_are_confirmed_while_the_worlds_never_match() {
    let mut room = Room::of_editors(2);
    room.peer(0).declare_storeless();
    room.set(0, in_region(0), RED);
    room.run(3000);
    assert_eq!(room.peer(0).undelivered(), 1);

    room.connect(0, 1);
    room.run_until(|room| {
        room.set(1, in_region(1), BLUE);
        room.peer(0).undelivered() == 0
    });
    assert_eq!((room.get(1, in_region(0)), room.peer(0).unconfirmed()), (RED, 0));

    room.disconnect(0, 1);
    assert_eq!(room.peer(0).undelivered(), 0, "what was delivered stays so");
    room.set(0, in_region(0), BLUE);
    room.run(3000);
    assert_eq!(room.peer(0).undelivered(), 1);
}

#[test]
fn only_what_a_store_has_committed_is_confirmed() {
    let mut room = Room::of_editors(2);
    room.peer(0).declare_storeless();
    room.connect(0, 1);
    room.settle(&[0, 1]);
    room.stores[1].failure_percent = 100;
    room.set(0, in_region(0), RED);
    room.run(20_000);
    assert_eq!((room.get(1, in_region(0)), room.peer(0).undelivered()), (RED, 1));

    room.stores[1].failure_percent = 0;
    room.run_until(|room| room.peer(0).undelivered() == 0);
    assert_eq!(room.load(1).world().get(in_region(0)), RED);
}

#[test]
fn a_peer_with_no_store_only_passes_on_the_word_of_one_with_a_store() {
    let mut room = Room::of_editors(3);
    (0..2).for_each(|tab| room.peer(tab).declare_storeless());
    room.connect(0, 1);
    room.set(0, in_region(0), RED);
    room.run(20_000);
    assert_eq!((room.get(1, in_region(0)), room.peer(0).undelivered()), (RED, 1));
    assert_eq!(room.peer(0).unconfirmed(), 0, "it is not waited for");

    room.stores[2].failure_percent = 100;
    room.connect(1, 2);
    room.run(20_000);
    assert_eq!((room.get(2, in_region(0)), room.peer(0).undelivered()), (RED, 1));

    room.stores[2].failure_percent = 0;
    room.run_until(|room| room.peer(0).undelivered() == 0);
    assert_eq!(room.load(2).world().get(in_region(0)), RED);
}

/// A keeper has the world. While it is away, a bot makes 3,000 edits: more than are sent one by one.
/// The bot goes as soon as they are delivered. Returns the keeper.
fn deliver_to_a_keeper_that_was_away(room: &mut Room, access: Access) -> usize {
    let (keeper, bot) = (room.add_keeper(access), room.add_bot());
    room.set(0, in_region(-1), BLUE);
    [(0, keeper), (0, bot), (keeper, bot)].into_iter().for_each(|(a, b)| room.connect(a, b));
    room.settle(&[0, keeper, bot]);
    room.close(0);
    room.close(keeper);
    (0..3000).for_each(|n| room.set(bot, WorldPos::new(n % 60, 50, n / 60), RED));
    room.open(keeper);
    room.run_until(|room| room.peer(bot).undelivered() == 0);
    room.close(bot);
    room.open(keeper);
    keeper
}

#[test]
fn a_snapshot_does_not_confirm_the_operations_that_it_skips() {
    let mut room = Room::of_editors(1);
    let keeper = deliver_to_a_keeper_that_was_away(&mut room, Access::Edit);
    assert_eq!(room.exported_operations(keeper), (3001, None));
}

#[test]
fn what_a_view_link_keeper_confirms_reaches_the_editors() {
    let mut room = Room::of_editors(1);
    let keeper = deliver_to_a_keeper_that_was_away(&mut room, Access::View);
    room.open(0);
    room.settle(&[0, keeper]);
    assert_eq!(room.status(0).voxels, 3001);
}

#[test]
fn a_bot_lets_go_of_nothing_that_is_undelivered() {
    let mut room = Room::of_editors(1);
    room.budgets.history = cairn_sync::Keeping::Latest(1000);
    let bot = room.add_bot();
    (0..300).for_each(|edit| room.set(bot, in_region(edit % 10), RED));
    room.age(30 * crate::support::DAY_MS);
    room.run(20_000);
    room.connect(0, bot);
    room.run_until(|room| room.peer(bot).undelivered() == 0);
    assert_eq!(room.exported_operations(0), (300, None));
}
