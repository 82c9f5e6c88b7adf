//! In a crowd, a peer that has given its copies of the world sends newcomers on. None is left waiting.

use cairn_world::{Edit, WorldPos};

use crate::support::{Access, RED, Room, in_region};

const BUILDER: usize = 0;
const GUEST: usize = 1;

/// The builder has made too much to send as operations, and has just given it to ten guests.
fn crowd() -> Room {
    let mut room = Room::of_editors(11);
    room.build(BUILDER, 0..60);
    let tabs: Vec<usize> = (0..room.tabs.len()).collect();
    tabs.iter().for_each(|&tab| room.stand(tab, in_region(0)));
    tabs[GUEST..].iter().for_each(|&tab| room.connect(BUILDER, tab));
    room.settle(&tabs);
    room.network.traffic.clear();
    room
}

fn wait_for_world(room: &mut Room, tabs: &[usize]) -> u64 {
    room.run_until(|room| tabs.iter().all(|&tab| room.status(tab).is_complete))
}

#[test]
fn those_who_lack_only_the_work_of_a_busy_neighbour_get_it_from_another() {
    let mut room = crowd();
    let late = [(); 3].map(|()| room.add(Access::Edit));
    for tab in late {
        // One who has nothing at all would ask any editor for a snapshot at once.
        room.set(tab, WorldPos::new(tab as i32, 50, 0), RED);
        room.connect(BUILDER, tab);
        room.connect(GUEST, tab);
    }
    let waited_ms = wait_for_world(&mut room, &late);
    assert!(waited_ms < 5000, "{waited_ms} ms");
    for tab in late {
        let [built, passed] = [BUILDER, GUEST].map(|it| room.network.traffic[&(it, tab)].bytes);
        assert!(built * 10 < passed, "{built} bytes from the builder, and {passed} from the guest");
    }
}

#[test]
fn a_request_in_two_steps_takes_one_copy() {
    let mut room = crowd();
    let late = [(); 2].map(|()| room.add(Access::Edit));
    // Too many regions to list, so each is asked again about the districts that differ.
    let marks = (0..400).map(|n| (WorldPos::new(n % 20 * 32, 0, n / 20 * 32), RED));
    room.edit(late[0], Edit::writes(marks.collect()).unwrap());
    // Each has the other to ask, and so can be refused.
    room.connect(late[0], late[1]);
    room.run_until(|room| room.get(late[1], in_region(0)) == RED);
    late.iter().for_each(|&tab| room.connect(BUILDER, tab));
    let waited_ms = wait_for_world(&mut room, &late);
    assert!(waited_ms < 15_000, "{waited_ms} ms");
}
