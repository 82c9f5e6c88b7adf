//! The world as it was.

use std::collections::BTreeSet;
use std::ops::Bound;

use cairn_sync::{Age, Peer};
use cairn_world::{Bounds, CodedRegion, RegionPos, Stamp, World};

use super::marks::{Marks, Point};
use super::steps::Steps;

/// A few milliseconds of replaying. See [`Edit::cost`](cairn_world::Edit::cost).
pub(super) const SLICE_COST_MAX: usize = 100_000;
/// The replaying between two marks, which is the most that a drag waits for: 2,000 single voxels.
const SPACING: u64 = 300_000;

/// The world as it was after some action. It is worked out a slice at a time, by [`Self::work`].
///
/// It leaves marks as it goes, and reaches any action that it has passed from the mark before.
#[derive(Debug)]
pub struct Replay {
    world: World,
    goal: Stamp,
    is_there: bool,
    /// How far it has come, and the last operation, if that was after the mark `base`.
    point: Point,
    last: Option<Age>,
    /// The last mark that it passed, the regions that have changed since, and what that cost.
    base: Point,
    unmarked: BTreeSet<RegionPos>,
    cost: u64,
    /// What it would cost to mark them. Marks are far enough apart to be worth that.
    marking_cost: u64,
    /// The first of `unmarked`, while it stands to make a mark.
    coded: Vec<CodedRegion>,
    marks: Marks,
    /// How many operations had been folded and forgotten at the start.
    folding: (u64, u64),
    /// Regions that have changed since they were last taken.
    untold: BTreeSet<RegionPos>,
}

/// About what it costs to code a region, by how it last came out.
fn cost_of(region: Option<&CodedRegion>) -> usize {
    300 + 3 * region.map_or(0, |region| region.page().len())
}

fn folding(peer: &Peer) -> (u64, u64) {
    (peer.folded(), peer.log().forgotten())
}

impl Replay {
    /// Starts from the history checkpoint.
    pub fn new(peer: &Peer) -> Self {
        let (goal, point, last, base, unmarked, coded, marks, untold) = Default::default();
        let (is_there, cost, marking_cost) = (true, 0, 0);
        let (world, folding) = (peer.history_checkpoint().fork(), folding(peer));
        Self {
            world,
            goal,
            is_there,
            point,
            last,
            base,
            unmarked,
            cost,
            marking_cost,
            coded,
            marks,
            folding,
            untold,
        }
    }

    /// How far it has come.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The action that it was last sent to.
    pub fn goal(&self) -> Stamp {
        self.goal
    }

    /// Whether it has got there.
    pub fn is_there(&self) -> bool {
        self.is_there
    }

    /// Boxes around what has changed since the last call.
    pub fn take_changes(&mut self) -> Vec<Bounds> {
        self.note_changes();
        std::mem::take(&mut self.untold).into_iter().map(RegionPos::bounds).collect()
    }

    /// For its upkeep, and not for writing in.
    pub(crate) fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// Goes back to before any edit that has arrived behind it.
    pub(crate) fn take_in_late_edits(&mut self, peer: &Peer, steps: &Steps) {
        let is_right = |point: Point| steps.operations_through(point.stamp) == point.operations;
        if self.folding != folding(peer) {
            return;
        }
        let good = self.marks.last_right(is_right);
        if !is_right(self.point) {
            self.is_there = false;
            self.jump(peer, self.marks.before(good.stamp.min(self.point.stamp)));
        }
        while self.marks.before(Stamp::LAST) != good {
            self.marks.pop();
        }
    }

    /// Does a few milliseconds of the way to just after the action `goal`, or with
    /// [`Stamp::NEVER`] to the start. Returns whether it is there.
    pub fn work(&mut self, peer: &Peer, goal: Stamp) -> bool {
        if self.folding != folding(peer) {
            let old = std::mem::replace(self, Self::new(peer));
            self.untold = old.untold;
            self.untold.extend(old.world.regions().chain(self.world.regions()));
        }
        (self.goal, self.is_there) = (goal, false);
        let mark = self.marks.before(goal);
        if goal < self.point.stamp || mark != self.base {
            self.jump(peer, mark);
        }

        let after =
            self.last.or((self.base != Point::default()).then_some((self.base.stamp, u64::MAX)));
        let start = after.map_or(Bound::Unbounded, Bound::Excluded);
        let mut cost = 0;
        for operation in peer.log().between((start, Bound::Included((goal, u64::MAX)))) {
            let is_between_actions = operation.stamp() != self.point.stamp;
            if is_between_actions && self.is_mark_due() {
                self.make_mark();
                return false;
            }
            if cost >= SLICE_COST_MAX {
                return false;
            }
            self.last = Some(operation.age());
            let mut spent = operation.size();
            let operations = self.point.operations + u32::from(operation.is_for_voxels());
            self.point = Point { stamp: operation.stamp(), operations };
            self.coded.clear();
            if let Some(edit) = operation.edit() {
                self.world.apply(operation.stamp(), &edit);
                spent += edit.cost();
            }
            (cost, self.cost) = (cost + spent, self.cost + spent as u64);
        }
        self.is_there = true;
        true
    }

    /// Only past the last mark: an earlier one is never added.
    fn is_mark_due(&mut self) -> bool {
        if self.cost < self.marking_cost.max(SPACING * self.marks.sparseness())
            || self.base != self.marks.before(Stamp::LAST)
        {
            return false;
        }
        self.note_changes();
        self.cost >= self.marking_cost
    }

    /// Does a slice of that.
    fn make_mark(&mut self) {
        let after = self.coded.last().map_or(Bound::Unbounded, |it| Bound::Excluded(it.at()));
        let mut cost = 0;
        for &at in self.unmarked.range((after, Bound::Unbounded)) {
            if cost >= SLICE_COST_MAX / 2 {
                return;
            }
            self.coded.extend(self.world.coded(at));
            cost += cost_of(self.coded.last());
        }
        self.marks.add(self.point, std::mem::take(&mut self.coded));
        self.stand_at(self.point);
    }

    fn jump(&mut self, peer: &Peer, to: Point) {
        self.note_changes();
        let mut differing = std::mem::take(&mut self.unmarked);
        differing.extend(self.marks.between(self.base.stamp, to.stamp));
        self.world.clear_regions(&differing);
        let start = peer.history_checkpoint();
        for at in differing {
            if let Some(region) = self.marks.region(at, to.stamp).or_else(|| start.ready_coded(at))
            {
                self.world.merge_coded(region);
            } else if let Some(page) = start.next_page(&mut vec![at]) {
                self.world.merge(&page);
            }
        }
        self.stand_at(to);
    }

    /// The world is as it was at this mark.
    fn stand_at(&mut self, mark: Point) {
        self.untold.extend(self.world.take_changes().into_iter().map(|it| it.min().region()));
        self.unmarked.clear();
        self.coded.clear();
        (self.base, self.point, self.last) = (mark, mark, None);
        (self.cost, self.marking_cost) = (0, 0);
    }

    fn note_changes(&mut self) {
        for at in self.world.take_changes().into_iter().map(|changed| changed.min().region()) {
            if self.unmarked.insert(at) {
                self.marking_cost += cost_of(self.marks.region(at, Stamp::LAST)) as u64;
            }
            self.untold.insert(at);
        }
    }
}
