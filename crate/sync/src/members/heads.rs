//! Where another peer's roll ended when it introduced itself, and how much of that we have by now.

use super::act::ActId;
use super::bits::Bits;
use super::roll::Roll;
use crate::limits::HEADS_MAX;

#[derive(Default)]
pub(super) struct Heads {
    lacked: Vec<ActId>,
    had: Vec<ActId>,
    /// How many of those we have told it of.
    told: usize,
    /// How long our roll was when we last looked. A stranger can have us ask as often as it likes.
    version: usize,
}

impl Heads {
    pub fn new(heads: &[ActId]) -> Self {
        Self { lacked: heads[..heads.len().min(HEADS_MAX)].to_vec(), ..Self::default() }
    }

    /// The places of those that our roll has gained since the last call, and of all before them.
    pub fn find_in(&mut self, roll: &Roll) -> Bits {
        let found = self.had.len();
        if std::mem::replace(&mut self.version, roll.version()) != roll.version() {
            self.had.extend(self.lacked.extract_if(.., |id| roll.place_of(*id).is_some()));
        }
        roll.up_to(&self.had[found..])
    }

    pub fn are_lacking(&self) -> bool {
        !self.lacked.is_empty()
    }

    /// All that we have, if they are more than at the last call.
    pub fn take_news(&mut self) -> Option<Vec<ActId>> {
        (std::mem::replace(&mut self.told, self.had.len()) < self.had.len())
            .then(|| self.had.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Wanted;
    use crate::support::Room;

    #[test]
    fn an_endless_list_is_cut_and_each_head_is_found_once() {
        let mut room = Room::owned(0);
        room.link_from(0, Wanted::Shared { is_view: false }).unwrap();
        let before = room.peer(0).roll().clone();
        room.link_from(0, Wanted::Recovery).unwrap();
        let after = room.peer(0).roll();
        let mut heads = Heads::new(&after.heads().repeat(100_000));

        assert_eq!(heads.find_in(&before).len(), 0);
        assert!(heads.are_lacking() && heads.take_news().is_none());
        assert_eq!(heads.find_in(after).len(), after.version());
        assert_eq!(heads.find_in(after).len(), 0);
        assert_eq!(heads.take_news().map(|it| it.len()), Some(HEADS_MAX));
        assert!(!heads.are_lacking() && heads.take_news().is_none());
    }
}
