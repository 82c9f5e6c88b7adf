//! Taking things back: undo, redo, revert, and restoring a box from the past.

mod model;
mod table;

use cairn_tools::{Restoration, UNDO_STEPS_MAX, UndoStack, Unwanted};
use cairn_world::{Bounds, Edit, Kind, Original, Stamp, Voxel, WorldPos, WriterId};

use self::table::Table;

const SPOT: WorldPos = WorldPos::new(0, 0, 0);

fn colour(rgb: u32) -> Voxel {
    Voxel::new(Kind::Matte, rgb)
}

fn at(time: u64) -> Stamp {
    Stamp::new(time, WriterId(5))
}

fn cube(side: i32, voxel: Voxel) -> Vec<Edit> {
    Edit::fill(Bounds::new(SPOT, WorldPos::new(side - 1, side - 1, side - 1)), voxel).unwrap()
}

fn only(action: Stamp) -> Unwanted {
    Unwanted { actions: [action].into(), ..Unwanted::default() }
}

#[test]
fn one_voxel_goes_all_the_way_back_and_forth_again_and_again() {
    let (mut table, mut stamps) = (Table::new(), (1..).map(at));
    let shown = [table.world.get(SPOT), colour(1), colour(2), colour(3)];
    for &voxel in &shown[1..] {
        table.act(0, stamps.next().unwrap(), &cube(1, voxel));
    }
    for (is_redo, steps) in [(false, [2, 1, 0]), (true, [1, 2, 3])].repeat(3) {
        for step in steps {
            assert_eq!(table.reverse(0, stamps.next().unwrap(), is_redo), Some(0));
            assert_eq!(table.world.get(SPOT), shown[step]);
        }
        assert_eq!(table.reverse(0, stamps.next().unwrap(), is_redo), None);
    }
}

#[test]
fn the_largest_fill_is_noted_in_little_memory_and_goes_back_as_fills() {
    let (mut table, mut undo) = (Table::new(), Restoration::default());
    undo.note(&table.world, at(1), &cube(256, colour(1)));
    assert!(undo.bytes() < 10 << 20, "{} bytes", undo.bytes());
    table.apply(at(1), &cube(256, colour(1)));
    table.apply(at(2), &cube(1, colour(2)));

    table.history.clear();
    assert_eq!(table.restore(0, at(3), undo), 256 * 256 * 256 - 1);
    let is_fill = |edit: &Edit| matches!(edit, Edit::RestoreFill(..));
    assert_eq!(table.history.iter().filter(|(_, edit)| !is_fill(edit)).count(), 2);
    assert_eq!((table.world.built(), table.world.get(SPOT)), (1, colour(2)));
}

#[test]
fn an_undo_in_slices_is_one_step_and_spares_what_comes_between_them() {
    let mut table = Table::new();
    let far = WorldPos::new(99, 99, 99);
    table.act(0, at(1), &cube(100, colour(1)));
    let first = table.stacks[0].undo(&table.world, at(2)).unwrap();
    table.apply(at(2), &first.edits);
    table.apply(Stamp::new(1, WriterId(9)), &[Edit::set(far, colour(2))]);
    assert!(first.quadrants_left > 0);

    assert_eq!((table.reverse(0, at(2), false), table.world.built()), (Some(1), 1));
    assert_eq!((table.stacks[0].undo_count(), table.stacks[0].redo_count()), (0, 1));
    assert_eq!((table.reverse(0, at(3), true), table.world.built()), (Some(1), 100 * 100 * 100));
    assert_eq!(table.world.get(far), colour(2));
}

#[test]
fn an_undo_takes_back_a_paste_that_was_hidden_when_it_was_last_undone_and_redone() {
    let mut table = Table::new();
    let ground = table.world.get(SPOT);
    table.act(0, at(1), &cube(2, colour(1)));
    table.act(1, at(2), &cube(2, colour(2)));
    for (time, player, is_redo, shown) in [
        (3, 0, false, colour(2)),
        (4, 0, true, colour(2)),
        (5, 1, false, colour(1)),
        (6, 0, false, ground),
    ] {
        table.reverse(player, at(time), is_redo).unwrap();
        assert_eq!(table.world.get(SPOT), shown, "at {time}");
    }
}

#[test]
fn a_revert_counts_what_will_look_different_and_not_the_air() {
    let mut table = Table::new();
    let sky = |to| Bounds::new(WorldPos::new(0, 64, 0), to);
    let wall = sky(WorldPos::new(6, 67, 0));
    table.apply(at(1), &[Edit::Fill(wall, colour(1))]);
    table.apply(at(2), &[Edit::Fill(sky(WorldPos::new(9, 73, 9)), Voxel::AIR)]);
    let slice = table.plan(only(at(2))).take_slice(&table.world);
    assert_eq!((slice.restored, slice.changed, slice.near), (1000, 28, Some(wall)));
}

#[test]
fn a_restore_keeps_an_earlier_write_that_the_history_lacks() {
    let mut table = Table::new();
    let past = table.world.clone();
    table.apply(at(1), &cube(2, colour(1)));
    table.apply(at(3), &cube(1, colour(3)));
    let job = cairn_tools::restore(Bounds::new(SPOT, WorldPos::new(1, 1, 1)), past, at(2)).unwrap();
    table.apply(at(4), &job.finish(&table.world));
    assert_eq!(table.world.built(), 7);
}

#[test]
fn the_oldest_steps_are_forgotten_but_never_the_last() {
    for (bytes_max, kept) in
        [(0, 1..=1), (20_000, 10..=40), (usize::MAX, UNDO_STEPS_MAX..=UNDO_STEPS_MAX)]
    {
        let mut table = Table::new();
        table.stacks[0] = UndoStack::with_bytes_max(bytes_max);
        (1..=1100).for_each(|rgb| table.act(0, at(rgb.into()), &cube(1, colour(rgb))));
        let count = table.stacks[0].undo_count();
        assert!(kept.contains(&count), "{count} steps");
        assert!(count == 1 || table.stacks[0].bytes() <= bytes_max);
        for time in (2000..).take(count) {
            assert_eq!(table.reverse(0, at(time), false), Some(0));
        }
        assert_eq!(table.world.get(SPOT), colour(1100 - count as u32));
    }
}

#[test]
fn a_revert_spares_what_is_built_after_it_was_worked_out() {
    let mut table = Table::new();
    table.apply(at(1), &cube(2, colour(1)));
    table.apply(at(2), &cube(2, Voxel::AIR));
    let plan = table.plan(only(at(2)));
    table.apply(at(3), &cube(1, colour(3)));
    assert_eq!(table.restore(0, at(4), plan), 7);
    assert_eq!((table.world.built(), table.world.get(SPOT)), (8, colour(3)));
}

#[test]
fn a_revert_keeps_out_of_the_boxes_that_it_is_told_to() {
    let mut table = Table::new();
    table.apply(at(1), &cube(2, colour(1)));
    let plan = table.plan(Unwanted { outside: vec![Bounds::point(SPOT)], ..only(at(1)) });
    assert_eq!((table.restore(0, at(2), plan), table.world.get(SPOT)), (7, colour(1)));
}

#[test]
fn a_revert_finds_a_folded_write_that_is_later_than_one_in_the_history() {
    let mut table = Table::new();
    table.apply(at(5), &cube(1, colour(5)));
    table.fold(5);
    table.apply(at(2), &cube(1, colour(2)));
    table.apply(at(6), &cube(1, Voxel::AIR));
    table.restore(0, at(7), table.plan(only(at(6))));
    assert_eq!(table.world.get(SPOT), colour(5));
}

#[test]
fn a_revert_leaves_a_place_whose_past_was_folded_away() {
    let mut table = Table::new();
    table.apply(at(1), &cube(1, colour(1)));
    table.apply(at(2), &cube(1, colour(2)));
    table.fold(2);
    assert_eq!(table.restore(0, at(3), table.plan(only(at(2)))), 0);
}

#[test]
fn a_write_cannot_name_a_later_one_as_its_origin() {
    let mut table = Table::new();
    let original = Original { origin: at(9), voxel: colour(1) };
    table.apply(at(1), &[Edit::RestoreFill(Bounds::point(SPOT), original)]);
    assert_eq!(table.world.cell(SPOT).unwrap().origin, at(1));
}

#[test]
fn a_box_is_restored_from_the_past_under_its_builders_name() {
    let mut table = Table::new();
    table.apply(at(1), &cube(2, colour(1)));
    let past = table.world.clone();
    table.apply(at(2), &cube(4, colour(2)));
    let job = cairn_tools::restore(Bounds::new(SPOT, WorldPos::new(2, 2, 2)), past, at(1)).unwrap();
    table.apply(at(3), &job.finish(&table.world));

    let found = [1, 2, 3].map(|x| table.world.cell(WorldPos::new(x, 0, 0)).unwrap());
    let expected = [(colour(1), at(1)), (Voxel::GROUND, Stamp::NEVER), (colour(2), at(2))];
    assert_eq!(found.map(|cell| (cell.voxel, cell.origin)), expected);
}
