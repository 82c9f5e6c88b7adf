//! The acts of a peer that is not let in. They are kept aside, so that an outsider cannot fill the roll.

use super::act::{Act, ActId};
use super::roll::Roll;
use crate::encode;
use crate::limits::{ACTS_ON_TRIAL_MAX, CUTS_ON_TRIAL_MAX, TRIAL_BYTES_MAX};

#[derive(Default)]
pub(super) struct Trial {
    /// Those that the copy has taken, parents first.
    ids: Vec<ActId>,
    /// A copy of our roll with those acts, and how many of ours it has.
    copy: Option<(Roll, usize)>,
    /// Over the whole connection, so that ending a trial does not renew the allowance.
    acts_offered: usize,
    cuts_offered: usize,
    bytes_offered: usize,
}

impl Trial {
    /// Tries a [sound](Act::is_sound) act, unless there has been too much.
    pub fn add(&mut self, act: &Act, ours: &Roll) {
        self.acts_offered = self.acts_offered.saturating_add(1);
        self.cuts_offered = self.cuts_offered.saturating_add(usize::from(act.deed.is_cut()));
        self.bytes_offered = self.bytes_offered.saturating_add(encode(act).len());
        if self.acts_offered <= ACTS_ON_TRIAL_MAX
            && self.cuts_offered <= CUTS_ON_TRIAL_MAX
            && self.bytes_offered <= TRIAL_BYTES_MAX
            && follow(&mut self.copy, ours).add(act)
        {
            self.ids.push(act.id());
        } else if self.ids.is_empty() {
            self.copy = None;
        }
    }

    pub fn len(&self) -> usize {
        self.ids.len()
    }

    /// What our roll would be with these acts, and their ids.
    pub fn after<'a>(&'a mut self, ours: &'a Roll) -> (&'a Roll, &'a [ActId]) {
        (if self.ids.is_empty() { ours } else { follow(&mut self.copy, ours) }, &self.ids)
    }

    /// Gives up the acts, parents first.
    pub fn end(&mut self) -> Vec<Act> {
        let Some((copy, _)) = self.copy.take() else { return Vec::new() };
        let places = self.ids.drain(..).filter_map(|id| copy.place_of(id));
        places.map(|at| copy.act_at(at).clone()).collect()
    }
}

/// Adds what our roll has gained. A fresh copy would have each act on trial judged again.
fn follow<'a>(copy: &'a mut Option<(Roll, usize)>, ours: &Roll) -> &'a mut Roll {
    let (roll, followed) = copy.get_or_insert_with(|| (ours.clone(), ours.version()));
    (*followed..ours.version()).for_each(|at| _ = roll.add(ours.act_at(at)));
    *followed = ours.version();
    roll
}
