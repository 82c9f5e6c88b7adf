//! Giving one neighbour what it asked for.
//!
//! Answers are made a piece at a time, as the connection takes them. So a slow neighbour costs
//! no memory, and nobody freezes while a snapshot goes out.

use cairn_world::RegionPos;

use super::Context;
use super::snapshot::Outgoing;
use crate::connection::channel::Lane;
use crate::limits::{CATCH_UP_BYTES_MAX, RANGES_MAX};
use crate::replica::log::Log;
use crate::replica::spans::Range;
use crate::store::recall::{Cursor, Step};
use crate::wire::message::{Differences, Message};
use crate::{Operation, PeerId, Source};

/// What an operation is taken to cost while it is only in the store.
const STORED_BYTES_GUESS: usize = 128;

/// What we owe it. A new request replaces the last of its kind.
#[derive(Default)]
pub(super) struct Jobs {
    differences: Option<Differences>,
    catch_up: Option<Job>,
    /// With the sources that were asked about.
    history: Option<(Cursor, Vec<Source>)>,
}

enum Job {
    Operations(Cursor),
    Snapshot(Outgoing),
    Differing(Vec<RegionPos>),
}

/// Whether we hold all of these, and they cost less than a snapshot is likely to.
fn are_few(ranges: &[Range], log: &Log) -> bool {
    let mut bytes = 0;
    ranges.iter().all(|&range| log.held().gaps(range).is_empty())
        && ranges.iter().flat_map(|range| range.ids()).all(|id| {
            bytes += log.get(id).map_or(STORED_BYTES_GUESS, Operation::size);
            bytes <= CATCH_UP_BYTES_MAX
        })
}

/// Sends what comes next of a walk. Returns whether there was any, or `None` once it is over.
fn send_next(cursor: &mut Cursor, to: PeerId, context: &mut Context) -> Option<bool> {
    let has_talk = context.connections.clearance(to)?.has_talk;
    match context.holdings.advance(cursor) {
        Step::Writer(writer) => {
            let certificate = context.holdings.replica().log().certificate(writer)?;
            context.connections.send_certificate(to, Lane::Bulk, certificate);
        }
        Step::Operation(it) if it.is_talk() && !has_talk => {}
        Step::Operation(it) => context.connections.send(to, Lane::Bulk, &Message::Operation(it)),
        Step::Waiting => return Some(false),
        Step::Done => return None,
    }
    Some(true)
}

impl Jobs {
    pub fn has_snapshot(&self) -> bool {
        matches!(self.catch_up, Some(Job::Snapshot(_)))
    }

    pub fn has_bulk(&self) -> bool {
        self.catch_up.is_some() || self.history.is_some()
    }

    pub fn answer_compare(&mut self, differences: Differences) {
        self.differences = Some(differences);
    }

    /// With no snapshot to offer, it gives whatever we have.
    pub fn start_operations(&mut self, mut ranges: Vec<Range>, offers_snapshot: bool, log: &Log) {
        ranges.truncate(RANGES_MAX);
        if offers_snapshot && !are_few(&ranges, log) {
            ranges.clear();
        }
        self.catch_up = Some(Job::Operations(Cursor::new(ranges)));
    }

    pub fn start_snapshot(&mut self, snapshot: Result<Outgoing, Vec<RegionPos>>) {
        self.catch_up = Some(snapshot.map_or_else(Job::Differing, Job::Snapshot));
    }

    pub fn turn_snapshot(&mut self, from: RegionPos) {
        if let Some(Job::Snapshot(snapshot)) = &mut self.catch_up {
            snapshot.turn_to(from);
        }
    }

    pub fn start_history(&mut self, mut ranges: Vec<Range>) {
        ranges.truncate(RANGES_MAX);
        let sources = ranges.iter().map(|range| range.source).collect();
        self.history = Some((Cursor::new(ranges), sources));
    }

    /// Queues the answer to a comparison, if one waits and there is room.
    pub fn send_differences(&mut self, to: PeerId, context: &mut Context) -> bool {
        let differences =
            self.differences.take_if(|_| context.connections.has_room(to, Lane::Live));
        let send = |it| context.connections.send(to, Lane::Live, &Message::Differences(it));
        differences.map(send).is_some()
    }

    /// Queues the next piece of anything else, if there is room. Returns whether it did.
    pub fn send_bulk(&mut self, to: PeerId, context: &mut Context) -> bool {
        if !context.connections.has_room(to, Lane::Bulk) {
            return false;
        }
        let message = match (&mut self.catch_up, &mut self.history) {
            (Some(Job::Snapshot(snapshot)), _) => {
                snapshot.next_message(context.holdings.replica(), context.identity)
            }
            (Some(Job::Differing(districts)), _) => Message::Differing(std::mem::take(districts)),
            (Some(Job::Operations(cursor)), _) => match send_next(cursor, to, context) {
                Some(has_sent) => return has_sent,
                None => Message::Done,
            },
            (None, Some((cursor, sources))) => match send_next(cursor, to, context) {
                Some(has_sent) => return has_sent,
                None => {
                    let folded = context.holdings.replica().folded();
                    Message::HistoryDone(sources.iter().map(|&it| (it, folded.get(it))).collect())
                }
            },
            (None, None) => return false,
        };
        match message {
            Message::Done | Message::SnapshotEnd(_) | Message::Differing(_) => self.catch_up = None,
            Message::HistoryDone(_) => self.history = None,
            _ => {}
        }
        context.connections.send(to, Lane::Bulk, &message);
        true
    }
}
