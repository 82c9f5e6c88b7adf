//! Whoever's work was covered by someone who had not seen it is told, and can bring it back.

use cairn_sync::PlayerId;
use cairn_world::{Bounds, Voxel, WorldPos};

use crate::support::{self, Access, BLUE, DAY_MS, RED, Room};

const EARLY: usize = 0;
const LATE: usize = 1;

fn span(from: i32, to: i32) -> Bounds {
    Bounds::new(WorldPos::new(from, 50, 0), WorldPos::new(to, 50, 0))
}

fn fill(room: &mut Room, tab: usize, bounds: Bounds, voxel: Voxel) {
    room.act(tab, support::fill(bounds, voxel)).unwrap();
    room.run(100);
}

fn row(room: &mut Room, bounds: Bounds) -> Vec<Voxel> {
    bounds.voxels().map(|at| room.get(LATE, at)).collect()
}

fn meet(room: &mut Room) {
    room.connect(EARLY, LATE);
    room.settle(&[EARLY, LATE]);
}

/// By whom, how much and where.
fn told(room: &mut Room, tab: usize) -> Vec<(PlayerId, u64, Bounds)> {
    room.run(2000);
    room.me(tab).watch().covered().iter().map(|it| (it.by, it.voxels, it.near)).collect()
}

/// Apart, the one has built 0..=9, and the other then 7..=12.
fn overlapping() -> (Room, PlayerId) {
    let mut room = Room::of_editors(2);
    fill(&mut room, EARLY, span(0, 9), RED);
    fill(&mut room, LATE, span(7, 12), BLUE);
    meet(&mut room);
    let late = room.peer(LATE).player();
    (room, late)
}

#[test]
fn it_stands_through_a_reload_until_it_is_brought_back() {
    let (mut room, late) = overlapping();
    assert_eq!(told(&mut room, LATE), []);
    for _ in 0..2 {
        assert_eq!(told(&mut room, EARLY), [(late, 3, span(7, 9))]);
        room.open(EARLY);
    }
    room.run(2000);
    assert_eq!(room.write(EARLY, |me, now| me.bring_back(late, now)), Ok(3));
    assert_eq!([EARLY, LATE].map(|tab| told(&mut room, tab)), [[], []]);
    assert_eq!(row(&mut room, span(8, 11)), [RED, RED, BLUE, BLUE]);

    room.act(EARLY, support::UNDO).unwrap();
    assert_eq!(told(&mut room, EARLY), []);
    assert_eq!(row(&mut room, span(6, 7)), [RED, BLUE]);
}

#[test]
fn leaving_it_closes_the_matter_in_every_tab_but_not_the_next_one() {
    let (mut room, late) = overlapping();
    let twin = room.add_on(EARLY, Access::Edit);
    room.connect(EARLY, twin);
    assert_eq!(told(&mut room, twin).len(), 1);
    room.write(EARLY, |me, now| me.accept_covered(late, now)).unwrap();
    assert_eq!(told(&mut room, twin), []);
    room.open(EARLY);
    assert_eq!(told(&mut room, EARLY), []);

    room.disconnect(EARLY, LATE);
    fill(&mut room, EARLY, span(20, 20), RED);
    fill(&mut room, LATE, span(20, 20), BLUE);
    meet(&mut room);
    assert_eq!(told(&mut room, EARLY), [(late, 1, span(20, 20))]);
}

#[test]
fn nobody_is_told_of_what_was_overwritten_on_purpose_or_alike_or_was_no_work() {
    let mut room = Room::of_editors(2);
    fill(&mut room, EARLY, span(0, 9), RED);
    meet(&mut room);
    room.disconnect(EARLY, LATE);
    fill(&mut room, EARLY, span(10, 19), BLUE);
    fill(&mut room, EARLY, span(20, 29), RED);
    fill(&mut room, EARLY, span(20, 29), Voxel::AIR);
    fill(&mut room, LATE, span(0, 29), BLUE);
    meet(&mut room);
    assert_eq!([EARLY, LATE].map(|tab| told(&mut room, tab)), [[], []]);
}

#[test]
fn an_undo_or_a_revert_made_apart_covers_work_too() {
    for is_undo in [true, false] {
        let mut room = Room::of_editors(2);
        fill(&mut room, LATE, span(0, 9), BLUE);
        meet(&mut room);
        room.disconnect(EARLY, LATE);
        fill(&mut room, EARLY, span(4, 5), RED);
        let late = room.peer(LATE).player();
        match is_undo {
            true => drop(room.act(LATE, support::UNDO).unwrap()),
            false => drop(room.write(LATE, |me, now| me.revert(late, 0, now)).unwrap()),
        }
        meet(&mut room);
        assert_eq!(told(&mut room, EARLY), [(late, 2, span(4, 5))]);
        room.write(EARLY, |me, now| me.bring_back(late, now)).unwrap();
        room.settle(&[EARLY, LATE]);
        assert_eq!(row(&mut room, span(3, 6)), [Voxel::AIR, RED, RED, Voxel::AIR]);
    }
}

#[test]
fn later_work_that_lost_to_a_clock_that_is_ahead_can_be_brought_back() {
    let mut room = Room::of_editors(2);
    room.tabs[EARLY].unix_ms_at_start += 3652 * DAY_MS;
    fill(&mut room, EARLY, span(0, 9), RED);
    fill(&mut room, LATE, span(7, 12), BLUE);
    meet(&mut room);
    let early = room.peer(EARLY).player();
    assert_eq!(told(&mut room, LATE), [(early, 3, span(7, 9))]);
    room.write(LATE, |me, now| me.bring_back(early, now)).unwrap();
    assert_eq!([EARLY, LATE].map(|tab| told(&mut room, tab)), [[], []]);
    assert_eq!(row(&mut room, span(6, 7)), [RED, BLUE]);
}
