//! The edits that wrote in some regions, so that a revert or a restore need read no others.

use std::collections::BTreeSet;

use cairn_sync::{Age, Operation};
use cairn_world::{Bounds, Edit, RegionPos, Stamp, World};

use super::replay::SLICE_COST_MAX;
use crate::Participant;

#[derive(Debug)]
pub(super) struct Touching {
    /// Those that have yet to be looked up.
    regions: Vec<RegionPos>,
    ages: BTreeSet<Age>,
}

impl Touching {
    pub fn new(regions: Vec<RegionPos>) -> Self {
        Self { regions, ages: BTreeSet::new() }
    }

    /// Looks up a slice of the regions. Returns whether all have been.
    pub fn gather(&mut self, me: &Participant) -> bool {
        let mut cost = 0;
        while cost < SLICE_COST_MAX
            && let Some(region) = self.regions.pop()
        {
            let Some(index) = me.index() else {
                self.regions.clear();
                self.ages.extend(me.peer.log().between(..).map(Operation::age));
                break;
            };
            let ages = index.touching(region.bounds());
            cost += 100 + 10 * ages.len();
            self.ages.extend(ages);
        }
        self.regions.is_empty()
    }

    /// Takes them out, newest first.
    pub fn newest(&mut self, me: &Participant) -> impl Iterator<Item = (Stamp, Edit)> {
        let ages = std::iter::from_fn(|| self.ages.pop_last());
        ages.filter_map(|age| Some((age.0, me.peer.log().at(age)?.edit()?)))
    }
}

/// Works out a box as it was after an action, a slice at a time.
pub(crate) struct Recall {
    world: World,
    goal: Stamp,
    edits: Touching,
}

impl Recall {
    pub fn new(me: &Participant, bounds: Bounds, goal: Stamp) -> Self {
        let world = me.peer.history_checkpoint().fork();
        Self { world, goal, edits: Touching::new(bounds.regions().collect()) }
    }

    /// For a world that is as it was already.
    pub fn of(world: &World, goal: Stamp) -> Self {
        Self { world: world.fork(), goal, edits: Touching::new(Vec::new()) }
    }

    /// Returns whether it is over.
    pub fn work(&mut self, me: &Participant) -> bool {
        if !self.edits.gather(me) {
            return false;
        }
        let mut cost = 0;
        while let Some(age) = self.edits.ages.pop_first().filter(|age| age.0 <= self.goal) {
            if let Some(edit) = me.peer.log().at(age).and_then(Operation::edit) {
                self.world.apply(age.0, &edit);
                cost += 100 + edit.cost();
            }
            if cost >= SLICE_COST_MAX {
                return false;
            }
        }
        true
    }

    /// A world that is right within the box, and the action.
    pub fn finish(self) -> (World, Stamp) {
        (self.world, self.goal)
    }
}
