//! Undo and redo match a naive model, while a friend builds over the same places.

use std::collections::HashMap;

use cairn_world::tools::{UNDO_STEPS_MAX, Undo, UndoStack};
use cairn_world::{
    Bounds, Edit, Ground, GroundKind, Kind, Stamp, Voxel, World, WorldPos, WriterId,
};
use proptest::prelude::*;

const US: WriterId = WriterId(5);
const SPOT: WorldPos = WorldPos::new(0, 0, 0);

fn colour(rgb: u32) -> Voxel {
    Voxel::new(Kind::Matte, rgb)
}

struct Player {
    world: World,
    stack: UndoStack,
    time: u64,
}

impl Player {
    fn new(stack: UndoStack) -> Self {
        Self { world: World::new(Ground { kind: GroundKind::Flat, seed: 0 }), stack, time: 0 }
    }

    fn tick(&mut self) -> Stamp {
        self.time += 1;
        Stamp::new(self.time, US)
    }

    fn apply(&mut self, stamp: Stamp, edits: &[Edit]) {
        for edit in edits {
            edit.validate().unwrap();
            self.world.apply(stamp, edit);
        }
    }

    /// One edit at a time, as a large action goes.
    fn act(&mut self, edits: &[Edit]) {
        let stamp = self.tick();
        for slice in edits.chunks(1) {
            self.stack.record(&self.world, stamp, slice);
            self.apply(stamp, slice);
        }
    }

    /// Returns how many places were spared.
    fn reverse(&mut self, is_redo: bool) -> Option<u64> {
        let (stamp, mut spared) = (self.tick(), 0);
        let next = if is_redo { UndoStack::redo } else { UndoStack::undo };
        loop {
            let slice = next(&mut self.stack, &self.world, stamp)?;
            self.apply(stamp, &slice.edits);
            spared += slice.spared;
            if slice.quadrants_left == 0 {
                return Some(spared);
            }
        }
    }
}

/// A voxel, and the number of the action that first wrote it, which an undo brings back with it.
type Content = (Voxel, usize);

/// Each place that a step changed, with its content before and after.
type Step = Vec<(WorldPos, Content, Content)>;

/// Follows a write by the number of its action, and uses stamps only to see who wins.
#[derive(Default)]
struct Naive {
    places: HashMap<WorldPos, (Stamp, Content)>,
    /// To undo, and to redo.
    steps: [Vec<Step>; 2],
}

impl Naive {
    fn write(&mut self, stamp: Stamp, writes: Vec<(WorldPos, Content)>) -> Step {
        let mut step = Step::new();
        for (at, new) in writes {
            let place = self.places.entry(at).or_insert((Stamp::default(), (Voxel::GROUND, 0)));
            if stamp > place.0 {
                step.push((at, place.1, new));
                *place = (stamp, new);
            }
        }
        step
    }

    fn reverse(&mut self, stamp: Stamp, is_redo: bool) -> Option<u64> {
        let step = self.steps[usize::from(is_redo)].pop()?;
        let intact = step.iter().filter(|(at, _, after)| self.places[at].1 == *after);
        let back = self.write(stamp, intact.map(|&(at, before, _)| (at, before)).collect());
        let spared = step.len() - back.len();
        self.steps[usize::from(!is_redo)].push(back);
        Some(spared as u64)
    }
}

#[derive(Clone, Debug)]
enum Event {
    Ours(Vec<(Bounds, Voxel)>),
    /// With how far the friend's clock is behind ours.
    Theirs(Vec<(Bounds, Voxel)>, u64),
    Reverse {
        is_redo: bool,
    },
}

fn event() -> impl Strategy<Value = Event> {
    // Few corners, so that boxes often meet. They take in one whole quadrant and parts of others.
    let coordinate = || prop::sample::select(&[-2, 0, 3, 7][..]);
    let corner = move || (coordinate(), coordinate(), coordinate());
    let voxel = prop_oneof![Just(Voxel::AIR), (1..4_u32).prop_map(colour)];
    let fill = (corner(), corner(), voxel).prop_map(|((x, y, z), (to_x, to_y, to_z), voxel)| {
        (Bounds::new(WorldPos::new(x, y, z), WorldPos::new(to_x, to_y, to_z)), voxel)
    });
    let action = prop::collection::vec(fill, 1..3);
    prop_oneof![
        3 => action.clone().prop_map(Event::Ours),
        2 => (action, 0..4_u64).prop_map(|(action, lag)| Event::Theirs(action, lag)),
        6 => prop::bool::weighted(0.4).prop_map(|is_redo| Event::Reverse { is_redo }),
    ]
}

/// The first box as a fill and the rest as explicit writes, and the same for the naive model.
fn action(boxes: &[(Bounds, Voxel)], number: usize) -> (Vec<Edit>, Vec<(WorldPos, Content)>) {
    let (first, voxel) = boxes[0];
    let all =
        || boxes.iter().flat_map(|&(bounds, voxel)| bounds.voxels().map(move |at| (at, voxel)));
    let rest = all().filter(|&(at, _)| !first.contains(at)).collect();
    let edits = [vec![Edit::Fill(first, voxel)], Edit::writes(rest).unwrap()].concat();
    (edits, all().map(|(at, voxel)| (at, (voxel, number))).collect())
}

proptest! {
    #[test]
    fn undo_and_redo_spare_what_a_friend_built_since(events in prop::collection::vec(event(), 1..40)) {
        let (mut player, mut naive) = (Player::new(UndoStack::default()), Naive::default());
        for (number, event) in (1..).zip(events) {
            match event {
                Event::Ours(boxes) => {
                    let (edits, writes) = action(&boxes, number);
                    player.act(&edits);
                    let step = naive.write(Stamp::new(player.time, US), writes);
                    naive.steps[0].push(step);
                    naive.steps[1].clear();
                }
                Event::Theirs(boxes, lag) => {
                    let (edits, writes) = action(&boxes, number);
                    let time = player.tick().time.saturating_sub(lag).max(1);
                    let stamp = Stamp::new(time, WriterId(100 + number as u64));
                    player.apply(stamp, &edits);
                    naive.write(stamp, writes);
                }
                Event::Reverse { is_redo } => {
                    let spared = player.reverse(is_redo);
                    prop_assert_eq!(spared, naive.reverse(Stamp::new(player.time, US), is_redo));
                }
            }
            for at in Bounds::new(WorldPos::new(-3, -3, -3), WorldPos::new(8, 8, 8)).voxels() {
                let expected = naive.places.get(&at).map(|&(stamp, (voxel, _))| (stamp, voxel));
                prop_assert_eq!(player.world.cell(at).map(|cell| (cell.stamp, cell.voxel)), expected);
            }
        }
    }
}

#[test]
fn one_voxel_goes_all_the_way_back_and_forth_again_and_again() {
    let mut player = Player::new(UndoStack::default());
    let shown = [player.world.get(SPOT), colour(1), colour(2), colour(3)];
    shown[1..].iter().for_each(|&voxel| player.act(&[Edit::set(SPOT, voxel)]));
    for (is_redo, steps) in [(false, [2, 1, 0]), (true, [1, 2, 3])].repeat(3) {
        for step in steps {
            assert_eq!((player.reverse(is_redo), player.world.get(SPOT)), (Some(0), shown[step]));
        }
        assert_eq!(player.reverse(is_redo), None);
    }
}

#[test]
fn the_largest_fill_is_noted_in_little_memory_and_goes_back_as_fills() {
    let mut player = Player::new(UndoStack::default());
    let edits = Edit::fill(Bounds::new(SPOT, WorldPos::new(255, 255, 255)), colour(1)).unwrap();
    let stamp = player.tick();
    let undo = Undo::before(&player.world, stamp, &edits);
    assert!(undo.bytes() < 10 << 20, "{} bytes", undo.bytes());
    player.apply(stamp, &edits);
    player.act(&[Edit::set(SPOT, colour(2))]);

    let back = undo.edits(&player.world);
    assert_eq!(back.iter().filter(|edit| !matches!(edit, Edit::Fill(_, Voxel::GROUND))).count(), 1);
    let stamp = player.tick();
    player.apply(stamp, &back);
    assert_eq!((player.world.built(), player.world.get(SPOT)), (1, colour(2)));
}

#[test]
fn an_undo_in_slices_is_one_step_and_spares_what_comes_between_them() {
    let mut player = Player::new(UndoStack::default());
    let far = WorldPos::new(99, 99, 99);
    player.act(&Edit::fill(Bounds::new(SPOT, far), colour(1)).unwrap());
    let stamp = player.tick();
    let first = player.stack.undo(&player.world, stamp).unwrap();
    player.apply(stamp, &first.edits);
    player.apply(Stamp::new(1, WriterId(9)), &[Edit::set(far, colour(2))]);
    assert!(first.quadrants_left > 0);

    player.time -= 1;
    assert_eq!((player.reverse(false), player.world.built()), (Some(1), 1));
    assert_eq!((player.stack.undo_count(), player.stack.redo_count()), (0, 1));
    assert_eq!((player.reverse(true), player.world.built()), (Some(0), 100 * 100 * 100));
    assert_eq!(player.world.get(far), colour(2));
}

#[test]
fn the_oldest_steps_are_forgotten_but_never_the_last() {
    for (bytes_max, kept) in
        [(0, 1..=1), (20_000, 10..=40), (usize::MAX, UNDO_STEPS_MAX..=UNDO_STEPS_MAX)]
    {
        let mut player = Player::new(UndoStack::with_bytes_max(bytes_max));
        (1..=1100).for_each(|rgb| player.act(&[Edit::set(SPOT, colour(rgb))]));
        let count = player.stack.undo_count();
        assert!(kept.contains(&count), "{count} steps");
        assert!(count == 1 || player.stack.bytes() <= bytes_max);
        (0..count).for_each(|_| assert_eq!(player.reverse(false), Some(0)));
        assert_eq!(player.world.get(SPOT), colour(1100 - count as u32));
    }
}
