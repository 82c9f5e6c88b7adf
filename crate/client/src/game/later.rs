//! The code that a game can begin without, and the wait for it. See `crate/cli/build/split.rs`.

use cairn_map::Query;
use cairn_room::Participant;
use cairn_room::commands::{Advanced, Answer, Executor};
use cairn_sync::Now;

use super::Failure;
use super::bench::{self, BenchCode};
use super::distance::{self, DistanceCode};
use super::sight::Sight;
use super::transfers::FileCode;
use super::walker::Walker;
use crate::messages::{Call, Reply, decode, encode};

/// Calls are answered in order, so a download that has stalled must not hold up building for good.
const WAIT_MS_MAX: u64 = 15_000;

/// What a call is told if its code has not come.
pub const MISSING: &str = "that part of Cairn did not load: check the connection";

/// Pointers to that code. Whatever nothing else leads to stays out of the first download.
#[derive(Clone, Copy)]
pub struct Later {
    pub(super) commands: Advanced,
    pub(super) files: FileCode,
    pub(super) for_panels: ForPanels,
    pub(super) distance: DistanceCode,
    pub(super) bench: BenchCode,
    /// Only a browser has the fonts for one.
    pub scribe: Option<cairn_room::Scribe>,
}

impl Later {
    /// In a browser, only a function marked `#[wasm_split(later)]` may name this.
    pub const CODE: Self = Self {
        commands: Advanced::CODE,
        files: FileCode::CODE,
        for_panels,
        distance: distance::start,
        bench: bench::start,
        scribe: None,
    };
}

pub(super) type ForPanels =
    fn(Call, &Executor, &Walker, &mut Participant, Now) -> Result<Reply, Failure>;

/// Answers the calls of the panels that come later themselves.
fn for_panels(
    call: Call,
    executor: &Executor,
    walker: &Walker,
    me: &mut Participant,
    now: Now,
) -> Result<Reply, Failure> {
    Ok(match call {
        Call::BlameTarget => Sight::new(walker, executor.shown(me)).blame(me),
        Call::Post(draft) => me.post(draft, now).map(|()| Reply::Answer(Answer::Done))?,
        Call::Posts(known) => {
            let run = me.peer.run_id();
            let given = known.filter(|&(writer, _)| writer == run).map_or(0, |(_, count)| count);
            Reply::Posts(run, me.posts(given))
        }
        Call::Map(query) => Reply::Map(encode(&decode::<Query>(&query).answer(me.world())).into()),
        Call::Unknown(all) => {
            Reply::Unknown(cairn_map::unknown(all, |part| me.peer.arrival(now).lacks(part)))
        }
        _ => unreachable!("`Calls` answers the others"),
    })
}

/// How far the fetching of it has come.
#[derive(Default)]
pub(super) enum Fetch {
    #[default]
    Idle,
    Wanted,
    Begun {
        until_ms: u64,
    },
    /// A call that waits has yet to be told.
    Failed,
}

impl Fetch {
    pub fn ask(&mut self) {
        if let Self::Idle = self {
            *self = Self::Wanted;
        }
    }

    /// For a call that needs the code: whether it may yet come. After a failure, the next call
    /// tries again.
    pub fn wait(&mut self, now: Now) -> bool {
        self.ask();
        match *self {
            Self::Begun { until_ms } => now.ms < until_ms,
            Self::Failed => {
                *self = Self::Idle;
                false
            }
            _ => true,
        }
    }

    /// Whether to fetch it now.
    pub fn poll(&mut self, now: Now) -> bool {
        let is_wanted = matches!(self, Self::Wanted);
        if is_wanted {
            *self = Self::Begun { until_ms: now.ms + WAIT_MS_MAX };
        }
        is_wanted
    }

    pub fn handle_end(&mut self, is_missed: bool) {
        *self = if is_missed { Self::Failed } else { Self::Idle };
    }
}
