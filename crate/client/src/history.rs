//! What the page may ask about the world's past, and what it is told.

use cairn_room::history::Activity;
use cairn_sync::PlayerId;
use cairn_world::{Bounds, Stamp, Voxel, WorldPos};
use serde::{Deserialize, Serialize};

use crate::room::Person;

/// A request about the past. A step is a count of actions: 0 is where the history begins.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Inquiry {
    /// Who has built, and how many steps there are.
    Survey,
    /// Who is behind a voxel of the present world.
    Blame(WorldPos),
    /// Who is behind the voxel that the player points at, in the world that is shown.
    BlameTarget,
    /// Who has lately built where.
    Recent {
        /// One player, or else all.
        only: Option<PlayerId>,
        /// Whether it would rather have what is known than wait for the history to be read.
        is_urgent: bool,
    },
    /// Brings back the folded history.
    Unfold,
    /// Shows the world as it was at a step, to this player alone, or else the present again.
    Show(Option<u32>),
    /// Shows what a revert would leave, to this player alone.
    Preview(Changes),
    /// Takes back a player's changes.
    Revert(Changes),
    /// Brings back what a box, or else the selection, held at a step.
    Restore(Option<Bounds>, u32),
}

/// Some of a player's changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Changes {
    /// Whose.
    pub player: PlayerId,
    /// From when, by their clock.
    pub since_unix_ms: u64,
    /// Only those that come after this action.
    pub after: Stamp,
    /// Whether their undos and reverts count too.
    pub with_restores: bool,
}

/// What the view shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Viewing {
    /// The present.
    Now,
    /// The past.
    Step(u32),
    /// What a revert would leave.
    Preview,
}

/// The answer to an [`Inquiry`].
#[derive(Debug, Serialize, Deserialize)]
pub enum Finding {
    /// For [`Inquiry::Survey`].
    Survey(Survey),
    /// For blame: who is behind the place, if one is pointed at, and what was removed there.
    Blame(Option<Blame>, Option<Box<Hole>>),
    /// For [`Inquiry::Recent`]. The latest is first.
    Recent(Vec<(Person, Activity)>),
    /// The last action of the step that is shown, if it has one.
    Step(Option<Credit>),
    /// For a revert, its preview, or covered work that was brought back.
    Reverted(Reverted),
}

/// Who is behind a place. Nobody has written where both are `None`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Blame {
    /// The first writing, or `None` for the ground.
    pub built: Option<Credit>,
    /// The undo or revert that brought it back.
    pub restored: Option<Credit>,
}

/// What last stood in an empty place.
#[derive(Debug, Serialize, Deserialize)]
pub struct Hole {
    /// What it was.
    pub voxel: Voxel,
    /// Who had placed it, or `None` for the ground.
    pub built: Option<Credit>,
    /// Who took it away.
    pub removed: Credit,
}

/// What a revert changed, or would change.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Reverted {
    /// How many voxels look different for it.
    pub voxels: u64,
    /// How many more stay, because they are in a claim.
    pub claimed: u64,
    /// How many operations the history lacks.
    pub missing: u64,
    /// A box around the first of those that changed.
    pub near: Option<Bounds>,
}

/// The history at a glance.
#[derive(Debug, Serialize, Deserialize)]
pub struct Survey {
    /// How many actions it has.
    pub steps: u32,
    /// Each player's last action, the latest first, with how many they have made.
    pub builders: Vec<(Credit, u32)>,
    /// How much of it is here.
    pub extent: cairn_sync::History,
}

/// Who made an action, and when. Either may be unknown: see [`cairn_room::history::Deed`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Credit {
    /// The action.
    pub stamp: Stamp,
    /// With their name.
    pub player: Option<(PlayerId, String)>,
    /// By their clock.
    pub unix_ms: Option<u64>,
}
