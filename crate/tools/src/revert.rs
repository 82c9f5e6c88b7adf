//! Finds what some actions built over, by reading the history backwards.

use std::collections::{BTreeMap, BTreeSet};

use cairn_world::packed::{Mark, Part, Plane, Quadrant};
use cairn_world::{Bounds, Cell, Edit, QuadrantPos, RegionPos, Stamp, World};

use crate::Restoration;
use crate::note::Note;
use crate::places::Places;

/// A few milliseconds' worth.
const SLICE_QUADRANTS_MAX: usize = 128;

/// The actions to take back.
#[derive(Clone, Debug, Default)]
pub struct Unwanted {
    /// Their stamps. Their writes are taken back even where an undo has since restored them.
    pub actions: BTreeSet<Stamp>,
    /// Whether to take back the undos and reverts among them too. Otherwise what those brought
    /// back counts as its first builder's, and stays.
    pub with_restores: bool,
    /// Only places in this box.
    pub within: Option<Bounds>,
    /// No places in these boxes.
    pub outside: Vec<Bounds>,
}

/// Works out how to take back some actions, wherever they still show.
///
/// Call [`Self::work`] until it gives the [`Restoration`].
#[derive(Debug)]
pub struct Revert {
    unwanted: Unwanted,
    /// Those that have yet to be searched for unwanted writes.
    regions: Vec<RegionPos>,
    open: BTreeMap<QuadrantPos, Search>,
    found: Restoration,
    left_out: u64,
}

/// The search for what lay under the unwanted writes of one quadrant.
#[derive(Debug)]
struct Search {
    note: Box<Note>,
    open: Places,
    /// At each open place, the write sought is the latest with a stamp below this.
    below: Plane<Stamp>,
}

impl Unwanted {
    /// For an unwanted write, the stamp under which to look for what it replaced.
    fn look_below(&self, Mark { stamp, origin }: Mark) -> Option<Stamp> {
        let is_struck = self.with_restores && self.actions.contains(&stamp);
        is_struck.then_some(stamp).or(self.actions.contains(&origin).then_some(origin))
    }

    /// Adds to `left_out` the unwanted writes that lie in a box of [`Self::outside`].
    fn search_in(
        &self,
        at: QuadrantPos,
        quadrant: &Quadrant,
        left_out: &mut u64,
    ) -> Option<Search> {
        let marks = quadrant.marks.palette();
        let limits: Vec<_> = marks.iter().map(|&mark| self.look_below(mark)).collect();
        let first = limits.iter().find_map(|&limit| limit)?;
        let (note, open) = (Box::new(Note::ending_in(quadrant)), Places::default());
        let mut search = Search { note, open, below: Plane::uniform(first) };
        let barred = self.outside.iter().map(|&bounds| Places::within(at, bounds));
        let barred = barred.fold(Places::default(), Places::with);
        let within = self.within.map_or(Places::ALL, |within| Places::within(at, within));
        if let ([_], Places::ALL) = (marks, within.without(barred)) {
            search.open = Places::ALL;
            return Some(search);
        }
        let slots = quadrant.marks.slots().map(usize::from);
        for index in within.indices() {
            match limits[slots[index]] {
                Some(_) if barred.contains(index) => *left_out += 1,
                Some(limit) => {
                    search.open.insert(index);
                    search.below.set(index, limit);
                }
                None => {}
            }
        }
        (search.open != Places::default()).then_some(search)
    }
}

impl Revert {
    /// Begins the search.
    pub fn new(world: &World, unwanted: Unwanted) -> Self {
        let is_in = |at: &RegionPos| {
            unwanted.within.is_none_or(|within| within.intersect(at.bounds()).is_some())
        };
        let regions = world.regions().filter(is_in).collect();
        Self {
            unwanted,
            regions,
            open: BTreeMap::new(),
            found: Restoration::default(),
            left_out: 0,
        }
    }

    /// Leaves out the regions in which no unwanted write can be. Gives those that are left.
    pub fn search_only(&mut self, is_wanted: impl Fn(RegionPos) -> bool) -> &[RegionPos] {
        self.regions.retain(|&at| is_wanted(at));
        &self.regions
    }

    /// How many unwanted writes stay, because they are in a box of [`Unwanted::outside`].
    pub fn left_out(&self) -> u64 {
        self.left_out
    }

    /// Does a few milliseconds of it. `older` goes on from where it was left, through the history
    /// from the newest edit to the oldest, and `checkpoint` holds all that came before those.
    pub fn work(
        &mut self,
        world: &World,
        checkpoint: &World,
        mut older: impl Iterator<Item = (Stamp, Edit)>,
    ) -> Option<Restoration> {
        let mut visits = 0;
        while visits < SLICE_QUADRANTS_MAX {
            visits += 1;
            if let Some(region) = self.regions.pop() {
                for (at, quadrant) in world.quadrants_within(region.bounds()) {
                    self.open.extend(
                        self.unwanted
                            .search_in(at, quadrant, &mut self.left_out)
                            .map(|found| (at, found)),
                    );
                    visits += 1;
                }
            } else if self.open.is_empty() {
                return Some(std::mem::take(&mut self.found));
            } else if let Some((stamp, edit)) = older.next() {
                edit.visit(stamp, |at, part| {
                    self.look_at(at, part, checkpoint);
                    visits += 1;
                });
            } else if let Some((at, search)) = self.open.pop_first() {
                self.found.insert(at, search.end(checkpoint.quadrant(at)));
            }
        }
        None
    }

    fn look_at(&mut self, at: QuadrantPos, part: Part, checkpoint: &World) {
        let Some(search) = self.open.get_mut(&at) else { return };
        let checkpoint = checkpoint.quadrant(at);
        if part
            .throughout()
            .is_some_and(|cell| search.below.palette().iter().all(|&limit| cell.stamp >= limit))
        {
            return;
        }
        for (index, cell) in part.cells() {
            let limit = search.below.get(index);
            if !search.open.contains(index) || cell.stamp >= limit {
                continue;
            }
            // An edit made offline may be older than some that have been folded.
            let folded = checkpoint.map(|quadrant| quadrant.cell(index));
            match folded.filter(|folded| cell.stamp < folded.stamp && folded.stamp < limit) {
                Some(folded) => search.close(index, folded),
                None => match self.unwanted.look_below(cell.mark()) {
                    Some(limit) => search.below.set(index, limit),
                    None => search.close(index, cell),
                },
            }
        }
        if search.open == Places::default() {
            let search = self.open.remove(&at).expect("it was open");
            self.found.insert(at, search.note);
        }
    }
}

impl Search {
    fn close(&mut self, index: usize, found: Cell) {
        self.open.remove(index);
        self.note.set_before(index, found.original());
    }

    /// With no edits left to read, what lay under the open places is in the checkpoint.
    fn end(mut self, checkpoint: Option<&Quadrant>) -> Box<Note> {
        if checkpoint.is_none() && self.open == Places::ALL {
            self.note.set_all_before(Cell::UNWRITTEN.original());
            return self.note;
        }
        for index in self.open.indices() {
            let folded = checkpoint.map_or(Cell::UNWRITTEN, |quadrant| quadrant.cell(index));
            // Where folding has overwritten it, the place is better left than guessed at.
            if folded.stamp < self.below.get(index) {
                self.close(index, folded);
            }
        }
        self.note
    }
}
