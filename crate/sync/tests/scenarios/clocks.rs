//! Later work wins, and a wrong clock harms nobody.

use cairn_sync::Notice;
use cairn_world::{Bounds, Edit, Voxel, WorldPos};

use crate::support::{BLUE, DAY_MS, RED, Room, UNIX_MS_AT_START, in_region};

const DECADE_MS: u64 = 3652 * DAY_MS;
const WRONG_CLOCKS: [u64; 5] = [
    UNIX_MS_AT_START + DAY_MS,
    UNIX_MS_AT_START - DAY_MS,
    UNIX_MS_AT_START + DECADE_MS,
    UNIX_MS_AT_START - DECADE_MS,
    0,
];

fn at(x: i32) -> WorldPos {
    WorldPos::new(x, 50, 0)
}

fn fill(room: &mut Room, tab: usize, xs: [i32; 2], voxel: Voxel) {
    room.edit(tab, Edit::fill(Bounds::new(at(xs[0]), at(xs[1])), voxel).unwrap());
}

#[test]
fn work_done_apart_goes_by_when_it_was_done_and_not_by_who_was_busier() {
    for is_newcomer in [false, true] {
        let mut room = Room::of_editors(2);
        if !is_newcomer {
            room.connect(0, 1);
            room.settle(&[0, 1]);
            room.disconnect(0, 1);
        }
        (0..20).for_each(|region| room.set(0, in_region(region), BLUE));
        fill(&mut room, 0, [0, 9], BLUE);
        fill(&mut room, 0, [0, 9], Voxel::AIR);
        room.rename(0, "Earlier");
        room.age(3_600_000);
        (0..3).for_each(|x| room.set(1, at(x), RED));
        room.rename(1, "Later");

        room.connect(0, 1);
        room.settle(&[0, 1]);
        assert_eq!([0, 1, 2, 3].map(|x| room.get(0, at(x))), [RED, RED, RED, Voxel::AIR]);
        assert_eq!(room.status(0).name.as_deref(), Some("Later"));
    }
}

/// Three who are all connected, of whom the last has this clock.
fn with_a_wrong_clock(unix_ms: u64) -> Room {
    let mut room = Room::of_editors(3);
    room.tabs[2].unix_ms_at_start = unix_ms;
    [(0, 1), (0, 2), (1, 2)].into_iter().for_each(|(a, b)| room.connect(a, b));
    room.settle(&[0, 1, 2]);
    room
}

#[test]
fn a_wrong_clock_neither_locks_its_owner_out_nor_lets_them_win() {
    for unix_ms in WRONG_CLOCKS {
        let mut room = with_a_wrong_clock(unix_ms);
        for (turn, tab) in [0, 2, 1, 2, 2, 0, 1].into_iter().enumerate() {
            let (colour, name) = (room.random.colour(), format!("Turn {turn}"));
            fill(&mut room, tab, [-(turn as i32), 3], colour);
            room.rename(tab, &name);
            room.settle(&[0, 1, 2]);
            assert!((-(turn as i32)..=3).all(|x| room.get(0, at(x)) == colour), "{unix_ms}");
            assert_eq!(room.status(0).name, Some(name), "{unix_ms}");
        }
    }
}

#[test]
fn a_wrong_clock_moves_no_other_and_is_over_once_it_is_put_right() {
    for unix_ms in WRONG_CLOCKS {
        let mut room = with_a_wrong_clock(unix_ms);
        room.set(2, at(0), BLUE);
        room.settle(&[0, 1, 2]);
        fill(&mut room, 0, [0, 1], RED);
        room.settle(&[0, 1, 2]);
        room.correct_clock(2);
        room.open(1);
        for (tab, x) in [(0, 1), (1, 2), (2, 3)] {
            room.run(1000);
            room.set(tab, at(x), BLUE);
            let time = room.peer(tab).world().cell(at(x)).unwrap().stamp.time;
            assert_eq!(time, room.now(0).unix_ms, "tab {tab}, after {unix_ms}");
        }
    }
}

#[test]
fn the_odd_one_out_is_told_and_of_two_both_are() {
    let words = [
        "is 1 day ahead of the others",
        "is 1 day behind the others",
        "is 10 years ahead of the others",
        "is years behind",
        "is years behind",
    ];
    for (unix_ms, words) in WRONG_CLOCKS.into_iter().zip(words) {
        let mut room = with_a_wrong_clock(unix_ms);
        let notices = room.status(2).notices;
        assert!(notices.len() == 1 && notices[0].to_string().contains(words), "{notices:?}");
        assert_eq!(room.status(0).notices, []);

        room.close(1);
        assert!(matches!(room.status(0).notices[..], [Notice::ClocksDiffer(_)]));
        room.correct_clock(2);
        room.run(2000);
        assert_eq!([0, 2].map(|tab| room.status(tab).notices), [[], []]);
    }
}
