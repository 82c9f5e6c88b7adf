//! Undo, redo and revert match a naive model, while three players build over each other and
//! edits made offline arrive late.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use cairn_tools::Unwanted;
use cairn_world::{Bounds, Edit, Page, Stamp, Voxel, World, WorldPos, WriterId};
use proptest::prelude::*;

use crate::colour;
use crate::table::{FLAT, Table};

/// A voxel, and the action that first wrote it, which an undo brings back with it.
type Content = (Voxel, Stamp);
const UNTOUCHED: Content = (Voxel::GROUND, Stamp::NEVER);

/// Each place that a step changed, with its content before and after.
type Step = Vec<(WorldPos, Content, Content)>;

/// Keeps every write that was ever made to each place.
#[derive(Default)]
struct Naive {
    places: HashMap<WorldPos, BTreeMap<Stamp, Content>>,
    /// For each player: to undo, and to redo.
    steps: [[Vec<Step>; 2]; 3],
}

impl Naive {
    fn top(&self, at: WorldPos) -> Option<(Stamp, Content)> {
        self.places.get(&at)?.last_key_value().map(|(&stamp, &content)| (stamp, content))
    }

    fn content(&self, at: WorldPos) -> Content {
        self.top(at).map_or(UNTOUCHED, |(_, content)| content)
    }

    fn write(&mut self, stamp: Stamp, writes: BTreeMap<WorldPos, Content>) -> Step {
        let changes = writes.iter().map(|(&at, &new)| (at, self.content(at), new));
        let step = changes.filter(|(_, before, after)| before != after).collect();
        for (at, new) in writes {
            self.places.entry(at).or_default().insert(stamp, new);
        }
        step
    }

    fn act(&mut self, player: usize, stamp: Stamp, writes: BTreeMap<WorldPos, Content>) {
        if !writes.is_empty() {
            let step = self.write(stamp, writes);
            self.steps[player][0].push(step);
            self.steps[player][1].clear();
        }
    }

    fn reverse(&mut self, player: usize, stamp: Stamp, is_redo: bool) -> Option<u64> {
        let step = self.steps[player][usize::from(is_redo)].pop()?;
        let intact = step.iter().filter(|&&(at, _, after)| self.content(at) == after);
        let back = self.write(stamp, intact.map(|&(at, before, _)| (at, before)).collect());
        let spared = step.len() - back.len();
        // All of it: a place that is hidden now may show again by the next step.
        let opposite = step.into_iter().map(|(at, before, after)| (at, after, before));
        self.steps[player][usize::from(!is_redo)].push(opposite.collect());
        Some(spared as u64)
    }

    /// Replays each place from its first write, as if the unwanted actions had never been made.
    fn without(&self, unwanted: &Unwanted) -> BTreeMap<WorldPos, Content> {
        let is_in = |at: &WorldPos| unwanted.within.is_none_or(|within| within.contains(*at));
        let mut writes = BTreeMap::new();
        for (&at, all) in self.places.iter().filter(|(at, _)| is_in(at)) {
            let mut after = BTreeMap::new();
            let (mut last, mut is_changed) = (UNTOUCHED, false);
            for (stamp, &content) in all {
                let is_struck = unwanted.actions.contains(stamp)
                    && (unwanted.with_restores || content.1 == *stamp);
                let is_revived = unwanted.actions.contains(&content.1);
                last = match (is_struck, is_revived) {
                    (true, _) => last,
                    (false, true) => after[&content.1],
                    (false, false) => content,
                };
                after.insert(*stamp, last);
                is_changed = is_struck || is_revived;
            }
            writes.extend((is_changed && last != self.content(at)).then_some((at, last)));
        }
        writes
    }
}

#[derive(Clone, Debug)]
enum Event {
    Build(Vec<(Bounds, Voxel)>),
    /// By another of the player's tabs, whose clock is this far behind.
    Late(Vec<(Bounds, Voxel)>, u64),
    Reverse {
        is_redo: bool,
    },
    Revert {
        whom: usize,
        last: u64,
        with_restores: bool,
        within: Option<Bounds>,
    },
    /// All but this many of the latest times.
    Fold(u64),
}

fn bounds() -> impl Strategy<Value = Bounds> + Clone {
    // Few corners, so that boxes often meet. They take in one whole quadrant and parts of others.
    let coordinate = || prop::sample::select(&[-2, 0, 3, 7][..]);
    let corner = (coordinate(), coordinate(), coordinate());
    let corner = corner.prop_map(|(x, y, z)| WorldPos::new(x, y, z));
    (corner.clone(), corner).prop_map(|(from, to)| Bounds::new(from, to))
}

fn event() -> impl Strategy<Value = Event> {
    let voxel = prop_oneof![Just(Voxel::AIR), (1..4_u32).prop_map(colour)];
    let action = prop::collection::vec((bounds(), voxel), 1..3);
    let revert = (0..3_usize, 1..30_u64, any::<bool>(), prop::option::weighted(0.3, bounds()));
    prop_oneof![
        8 => action.clone().prop_map(Event::Build),
        3 => (action, 0..8_u64).prop_map(|(action, lag)| Event::Late(action, lag)),
        10 => prop::bool::weighted(0.4).prop_map(|is_redo| Event::Reverse { is_redo }),
        4 => revert.prop_map(|(whom, last, with_restores, within)| {
            Event::Revert { whom, last, with_restores, within }
        }),
        1 => (0..20_u64).prop_map(Event::Fold),
    ]
}

/// The first box as a fill and the rest as explicit writes, and the same for the naive model.
fn action(boxes: &[(Bounds, Voxel)], stamp: Stamp) -> (Vec<Edit>, BTreeMap<WorldPos, Content>) {
    let (first, voxel) = boxes[0];
    let all = || {
        boxes.iter().rev().flat_map(|&(bounds, voxel)| bounds.voxels().map(move |at| (at, voxel)))
    };
    let rest = all().filter(|&(at, _)| !first.contains(at)).collect();
    let edits = [vec![Edit::Fill(first, voxel)], Edit::writes(rest).unwrap()].concat();
    (edits, all().map(|(at, voxel)| (at, (voxel, stamp))).collect())
}

proptest! {
    #[test]
    fn undo_redo_and_revert_spare_what_others_built_since(
        events in prop::collection::vec((0..3_usize, event()), 1..50),
    ) {
        let (mut table, mut naive) = (Table::new(), Naive::default());
        let mut folded = 0;
        for (time, (player, event)) in (1_u64..).zip(events) {
            let stamp = Stamp::new(time, WriterId(player as u64));
            match event {
                Event::Build(boxes) => {
                    let (edits, writes) = action(&boxes, stamp);
                    table.act(player, stamp, &edits);
                    naive.act(player, stamp, writes);
                }
                Event::Late(boxes, lag) => {
                    let writer = WriterId(3 * time + player as u64);
                    let stamp = Stamp::new(time.saturating_sub(lag).max(folded + 1), writer);
                    let (edits, writes) = action(&boxes, stamp);
                    table.apply(stamp, &edits);
                    naive.write(stamp, writes);
                }
                Event::Reverse { is_redo } => {
                    let spared = table.reverse(player, stamp, is_redo);
                    prop_assert_eq!(spared, naive.reverse(player, stamp, is_redo));
                }
                Event::Revert { whom, last, with_restores, within } => {
                    let stamps = table.history.iter().map(|&(stamp, _)| stamp);
                    let actions: BTreeSet<_> = stamps
                        .filter(|past| past.writer.0 % 3 == whom as u64 && past.time + last >= time)
                        .collect();
                    let unwanted = Unwanted { actions, with_restores, within, outside: Vec::new() };
                    let writes = naive.without(&unwanted);
                    let restored = table.restore(player, stamp, table.plan(unwanted));
                    prop_assert_eq!(restored, writes.len() as u64);
                    naive.act(player, stamp, writes);
                }
                Event::Fold(kept) => {
                    folded = folded.max(time.saturating_sub(kept));
                    table.fold(folded);
                }
            }
            for at in Bounds::new(WorldPos::new(-3, -3, -3), WorldPos::new(8, 8, 8)).voxels() {
                let found = table.world.cell(at).map(|cell| (cell.stamp, (cell.voxel, cell.origin)));
                prop_assert_eq!(found, naive.top(at));
            }
        }

        let (mut regions, mut joiner) = (table.world.regions().collect(), World::new(FLAT));
        while let Some(page) = table.world.next_page(&mut regions) {
            joiner.merge(&Page::decode(&page.encode()).unwrap());
        }
        prop_assert_eq!(joiner.digest(), table.world.digest());
    }
}
