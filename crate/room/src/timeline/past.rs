//! The replay behind the timeline. It outlives a visit to the past, since it has the marks.

use cairn_sync::Now;
use cairn_world::Stamp;

use crate::Participant;
use crate::history::Replay;

/// How long the marks are kept once nobody looks at the history.
const KEPT_MS: u64 = 10 * 60_000;

#[derive(Default)]
pub(super) struct Past {
    replay: Option<Box<Replay>>,
    used_ms: u64,
    marking: Marking,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Marking {
    #[default]
    Done,
    Asked,
    UnderWay,
}

impl Past {
    pub fn replay(&self) -> Option<&Replay> {
        self.replay.as_deref()
    }

    pub fn replay_mut(&mut self) -> Option<&mut Replay> {
        self.replay.as_deref_mut()
    }

    /// Readies the replay for a new goal.
    pub fn begin(&mut self, me: &mut Participant) {
        me.count_steps();
        let replay = self.replay.get_or_insert_with(|| Box::new(Replay::new(&me.peer)));
        replay.take_in_late_edits(&me.peer, me.watch().steps());
    }

    /// Has [`Self::rest`] mark the log to its end.
    pub fn prepare(&mut self, now: Now) {
        self.used_ms = now.ms;
        if self.marking == Marking::Done {
            self.marking = Marking::Asked;
        }
    }

    /// Does a slice of that, unless the replay is shown. Returns whether there was anything to do.
    pub fn rest(&mut self, is_shown: bool, me: &mut Participant, now: Now) -> bool {
        if is_shown {
            self.used_ms = now.ms;
        } else if now.ms.saturating_sub(self.used_ms) > KEPT_MS {
            *self = Self::default();
        } else if self.marking != Marking::Done && !me.peer.history(now).is_arriving {
            if std::mem::replace(&mut self.marking, Marking::UnderWay) == Marking::Asked {
                self.begin(me);
            }
            if self.replay_mut().is_none_or(|replay| replay.work(&me.peer, Stamp::LAST)) {
                self.marking = Marking::Done;
            }
            return true;
        }
        self.replay_mut().is_some_and(|replay| replay.world_mut().rest())
    }
}
