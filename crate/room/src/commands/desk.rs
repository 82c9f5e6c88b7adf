//! All that a command may touch, lent to it for the moment in which it begins.

use cairn_sync::{Link, Now, Order, Rules, Wanted};
use cairn_tools::by_hand;
use cairn_world::physics::Look;
use cairn_world::{Bounds, Edit, WorldPos};

use super::{Answer, Command, Reads, Stance, building};
use crate::timeline::{Changes, Timeline};
use crate::{EditError, Participant, Workshop};

pub(crate) struct Desk<'a> {
    pub me: &'a mut Participant,
    pub workshop: &'a mut Workshop,
    pub timeline: &'a mut Timeline,
    pub sequel: &'a mut Sequel,
    pub stance: Stance,
    pub now: Now,
}

/// What is to follow once a command's work is done.
#[derive(Default)]
pub(crate) struct Sequel {
    /// The next is last. Their answers are dropped.
    pub commands: Vec<Command>,
    /// The name under which it was typed, if its answer is to be put into words.
    pub typed: Option<&'static str>,
}

impl Desk<'_> {
    /// For a tool whose edits do not depend on the world.
    pub fn build(&mut self, edits: Vec<Edit>) -> Result<(), EditError> {
        self.workshop.begin_edits(edits, self.me)
    }

    /// Begins any command, also a basic one that [is not](Command::is_basic_for) just now.
    pub fn carry_out(&mut self, command: Command) -> Result<Answer, EditError> {
        command.reads().check(self.me, self.now)?;
        match command {
            _ if command.is_basic_for(self.workshop) => command.carry_out::<true>(self),
            Command::Fill { from, to, voxel } => {
                let fill = |voxel| Edit::fill(Bounds::new(from, to), voxel);
                building::spread(self, &voxel, &fill).map(Answer::from)
            }
            Command::Undo {} => {
                self.timeline.begin_earlier_undo(self.workshop, self.me, self.now).map(Answer::from)
            }
            _ => command.carry_out::<false>(self),
        }
    }

    /// Refuses a box that has not arrived.
    pub fn check(&self, bounds: Bounds) -> Result<(), EditError> {
        Reads::Box(bounds).check(self.me, self.now)
    }

    /// Whether the command is only being tried out.
    pub fn is_sketching(&mut self) -> bool {
        self.workshop.sketch_mut().is_some()
    }

    pub fn toggle(&mut self, at: WorldPos) -> Result<bool, EditError> {
        let edits = by_hand::toggled(self.me.world(), at.validate()?);
        Ok(!edits.is_empty() && self.me.edit(edits, self.now).map(|()| true)?)
    }

    /// Whoever asks this is likely to drag the timeline next.
    pub fn survey(&mut self) -> crate::views::History {
        self.timeline.prepare(self.now);
        crate::views::History::of(self.me, self.now)
    }

    pub fn preview(&mut self, changes: Changes) -> Result<(), EditError> {
        self.timeline.begin_preview(changes, self.me, self.now)
    }

    pub fn revert(&mut self, changes: Changes) -> Result<(), EditError> {
        self.timeline.begin_revert(changes, self.me, self.now)
    }

    pub fn link(&mut self, wanted: Wanted) -> Result<Link, EditError> {
        Ok(self.me.peer.link(wanted, self.now)?)
    }

    pub fn govern(&mut self, order: Order) -> Result<(), EditError> {
        Ok(self.me.peer.govern(order, self.now)?)
    }

    /// Changes those that are given, and tells them all. To chat, one must be able to read.
    pub fn allow(&mut self, given: [Option<bool>; 3]) -> Result<Rules, EditError> {
        let (old, [read, chat, direct]) = (self.me.peer.roll().rules(), given);
        let read = read.unwrap_or(old.read || chat == Some(true));
        let new = Rules {
            read,
            chat: read && chat.unwrap_or(old.chat),
            direct: direct.unwrap_or(old.direct),
        };
        (new != old).then(|| self.govern(Order::Rules(new))).transpose().map(|_| new)
    }

    pub fn go_to(&self, feet: [f64; 3], look: Option<Look>) -> Result<Answer, EditError> {
        let [x, y, z] = feet.map(|coordinate| coordinate.floor() as i64);
        WorldPos::checked(x, y, z)?;
        Ok(Answer::Move(feet, look))
    }
}
