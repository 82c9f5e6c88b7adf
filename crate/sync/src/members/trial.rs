//! The acts of a peer that is not let in. They are kept aside, so that an outsider cannot fill the roll.

use super::act::{Act, ActId};
use super::roll::Roll;
use crate::limits::{ACTS_ON_TRIAL_MAX, CUTS_ON_TRIAL_MAX};

#[derive(Default)]
pub(super) struct Trial {
    acts: Vec<Act>,
    ids: Vec<ActId>,
    /// Our roll followed by those acts, and how long ours was.
    tried: Option<(Roll, usize)>,
    /// Over the whole connection, so that ending a trial does not renew the allowance.
    acts_offered: usize,
    cuts_offered: usize,
}

impl Trial {
    /// Takes a [sound](Act::is_sound) act, unless there have been too many.
    pub fn add(&mut self, act: &Act) {
        self.acts_offered += 1;
        self.cuts_offered += usize::from(act.deed.is_cut());
        if self.acts_offered <= ACTS_ON_TRIAL_MAX && self.cuts_offered <= CUTS_ON_TRIAL_MAX {
            self.acts.push(act.clone());
            self.ids.push(act.id());
            self.tried.iter_mut().for_each(|(roll, _)| _ = roll.add(act));
        }
    }

    pub fn len(&self) -> usize {
        self.acts.len()
    }

    /// What our roll would be with these acts, and their ids. Ours keep their places in it.
    pub fn after<'a>(&'a mut self, ours: &'a Roll) -> (&'a Roll, &'a [ActId]) {
        if self.acts.is_empty() {
            return (ours, &[]);
        }
        self.tried.take_if(|(_, length)| *length != ours.version());
        let (roll, _) = self.tried.get_or_insert_with(|| {
            let mut roll = ours.clone();
            self.acts.iter().for_each(|act| _ = roll.add(act));
            (roll, ours.version())
        });
        (roll, &self.ids)
    }

    /// Gives up the acts, parents first.
    pub fn end(&mut self) -> Vec<Act> {
        (self.ids, self.tried) = (Vec::new(), None);
        std::mem::take(&mut self.acts)
    }
}
