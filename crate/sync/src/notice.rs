//! What has gone wrong lately, in words for the player.

use litemap::LiteMap;
use serde::{Deserialize, Serialize};

use crate::limits::{CLOCK_DIFFERENCE_MS, NEIGHBOURS_MAX, NOTICE_MS, UNIX_MS_MIN};
use crate::{FORMAT_VERSION, Now};

/// Something that the player should know of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Notice {
    /// Someone in the room speaks this other version of the protocol, or another draft of ours.
    OtherVersion(u8),
    /// Edits were held back, since their time is so great that it could leave no later one.
    FromTheFuture,
    /// A peer sent something unsigned or malformed.
    Refused,
    /// Edits that would grow the world are held back, since it has twice the memory that it may.
    MemoryFull,
    /// A neighbour sent frames faster than we could read them, and must send some again.
    Flooded,
    /// A connection was not taken up, since there are too many.
    Crowded,
    /// The store is full, and has let go of old operations that a keeper has.
    HistoryLeftToKeeper,
    /// The store has no room for all of the world. It keeps what came first, and every edit.
    StoreTooSmall,
    /// The folded history would not fit in memory.
    HistoryTooLong,
    /// The wall clock says that it is before 2026.
    ClockUnset,
    /// The wall clock is this many minutes ahead of most others here, or if negative, behind.
    ClockWrong(i64),
    /// The same, but as many agree with it as do not, so either may be the wrong one.
    ClocksDiffer(i64),
}

impl Notice {
    /// What is to be said of our wall clock, given how far it is ahead of each other device's.
    pub(crate) fn of_clock(leads_ms: impl Iterator<Item = i64>, now: Now) -> Option<Self> {
        let (mut differing, agreeing): (Vec<i64>, _) =
            leads_ms.partition(|lead| lead.unsigned_abs() > CLOCK_DIFFERENCE_MS);
        tiny_sort::stable::sort(&mut differing);
        // Rounded, so that the words do not change with each heartbeat.
        let minutes = || (differing[differing.len() / 2] as f64 / 60_000.0).round() as i64;
        match differing.len().cmp(&(agreeing.len() + 1)) {
            _ if now.unix_ms < UNIX_MS_MIN => Some(Self::ClockUnset),
            std::cmp::Ordering::Greater => Some(Self::ClockWrong(minutes())),
            std::cmp::Ordering::Equal => Some(Self::ClocksDiffer(minutes())),
            std::cmp::Ordering::Less => None,
        }
    }
}

/// As in "3 days ahead of".
fn lead_in_words(minutes: i64) -> String {
    let units = [(365 * 24 * 60, "year"), (24 * 60, "day"), (60, "hour"), (1, "minute")];
    let length = minutes.unsigned_abs();
    let (size, unit) = units.into_iter().find(|&(size, _)| length >= size).unwrap_or(units[3]);
    let count = (length + size / 2) / size;
    let (plural, side) =
        (if count == 1 { "" } else { "s" }, if minutes > 0 { "ahead of" } else { "behind" });
    format!("{count} {unit}{plural} {side}")
}

impl std::fmt::Display for Notice {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        const WHY: &str = "You can still build, but what is built apart is ordered by the clock.";
        match *self {
            Self::OtherVersion(FORMAT_VERSION) => f.write_str(
                "Someone here runs another build of this Cairn, so you cannot build together yet. \
                 Both of you: reload the page from the same server.",
            ),
            Self::OtherVersion(theirs) => {
                let (age, who) = match theirs > FORMAT_VERSION {
                    true => ("a newer", "Reload this page"),
                    false => ("an older", "Ask them to reload their page"),
                };
                write!(
                    f,
                    "Someone here runs {age} Cairn (protocol version {theirs}; this is {FORMAT_VERSION}), \
                     so you cannot build together yet. {who} from an up-to-date server."
                )
            }
            Self::FromTheFuture => f.write_str(
                "A peer sent edits that are dated thousands of years from now. They are held back.",
            ),
            Self::Refused => f.write_str(
                "A peer sent data that was damaged or not signed for this room. It was ignored.",
            ),
            Self::MemoryFull => f.write_str(
                "What was built apart adds up to more than this device can hold, so edits on new \
                 ground are held back. They are still on the devices that made them. Changes to \
                 what is here, and chat, go on.",
            ),
            Self::Flooded => f.write_str(
                "A peer is sending faster than this device can read, so some of its edits are late.",
            ),
            Self::Crowded => write!(
                f,
                "More than {NEIGHBOURS_MAX} peers are here, so some are reached only through others."
            ),
            Self::HistoryLeftToKeeper => f.write_str(
                "Storage is full, so the oldest history is now kept only by this room's keeper. \
                 Nothing was lost.",
            ),
            Self::StoreTooSmall => f.write_str(
                "This browser has too little space for the whole world. It keeps your work and what \
                 is near, and fetches the rest at each visit. Free some space to keep all.",
            ),
            Self::HistoryTooLong => f.write_str(
                "The whole history is more than this device can hold in memory, so its oldest part \
                 stays folded. An export has all of it.",
            ),
            Self::ClockUnset => {
                write!(f, "This device's clock is years behind: set its date and time. {WHY}")
            }
            Self::ClockWrong(minutes) => write!(
                f,
                "This device's clock is {} the others here: set its date and time. {WHY}",
                lead_in_words(minutes)
            ),
            Self::ClocksDiffer(minutes) => write!(
                f,
                "This device's clock is {} another one here, so one of them is wrong: check the \
                 date and time. {WHY}",
                lead_in_words(minutes)
            ),
        }
    }
}

/// The notices that stand, each with when it last came up.
#[derive(Default)]
pub(crate) struct Notices(LiteMap<Notice, u64>);

impl Notices {
    pub fn raise(&mut self, notice: Notice, now: Now) {
        self.0.retain(|known, _| std::mem::discriminant(known) != std::mem::discriminant(&notice));
        self.0.insert(notice, now.ms);
    }

    pub fn withdraw(&mut self, notice: Notice) {
        self.0.remove(&notice);
    }

    pub fn standing(&self, now: Now) -> impl Iterator<Item = Notice> {
        self.0
            .iter()
            .filter(move |&(_, raised_ms)| now.ms - raised_ms < NOTICE_MS)
            .map(|(&it, _)| it)
    }
}
