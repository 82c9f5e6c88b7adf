//! Stamps and signs our own operations.

mod clock;

use cairn_world::{Edit, Stamp, World, WriterId};

use self::clock::Clock;
use crate::identity::Identity;
use crate::limits::DOCUMENT_UPDATE_BYTES_MAX;
use crate::wire::operation::Header;
use crate::{Exclusion, Map, Now, Operation, Role, Seen, Stream, WorldFull, clean_name, encode};

/// Why something could not be written. Nothing has changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WriteError {
    /// The peer came with a view link.
    #[error("this is a view link, which cannot change the world: ask for an edit link")]
    ViewOnly,
    /// Our role does not allow it.
    #[error("a {} cannot do that: ask an admin to make you a builder", .0.name())]
    Role(Role),
    /// We are not in the room.
    #[error(transparent)]
    Excluded(#[from] Exclusion),
    /// The edit itself is not valid.
    #[error(transparent)]
    Invalid(#[from] cairn_world::Error),
    /// Its peers could not hold it.
    #[error(transparent)]
    Full(#[from] WorldFull),
    /// The value is longer than its map allows.
    #[error(
        "that is too long for the room document, which takes {DOCUMENT_UPDATE_BYTES_MAX} bytes"
    )]
    TooLong,
}

/// Sets one key of the room document.
#[derive(Clone, Debug)]
pub struct Change {
    /// In which map.
    pub map: Map,
    /// Which key.
    pub key: u64,
    /// Empty to delete it.
    pub value: Vec<u8>,
    /// The entry that it answers, as a key and a time. See [`Seen::entries`].
    pub after: Option<(u64, u64)>,
}

impl Change {
    pub(crate) fn naming(name: &str) -> Self {
        Self { map: Map::About, key: 0, value: encode(&clean_name(name)), after: None }
    }
}

pub(crate) struct Author {
    writer: WriterId,
    seqs: [u64; Stream::ALL.len()],
    clock: Clock,
}

impl Author {
    pub fn new(writer: WriterId) -> Self {
        Self { writer, seqs: Default::default(), clock: Clock::default() }
    }

    pub fn writer(&self) -> WriterId {
        self.writer
    }

    /// Someone has used this time.
    pub fn observe(&mut self, time: u64, now: Now) {
        self.clock.observe(time, now);
    }

    pub fn stamp(&mut self, now: Now) -> Stamp {
        Stamp::new(self.clock.take(now), self.writer)
    }

    /// A stamp that beats `time`, however far ahead that is. It does not move the clock.
    pub fn stamp_over(&mut self, time: u64, now: Now) -> Stamp {
        let stamp = self.stamp(now);
        if stamp.time > time { stamp } else { Stamp::new(self.clock.take_after(time), self.writer) }
    }

    /// A stamp for something that was done earlier, and is only now written down.
    pub fn stamp_as_of(&mut self, unix_ms: u64) -> Stamp {
        Stamp::new(self.clock.take_after(unix_ms), self.writer)
    }

    /// An edit with the stamps that make it show. Where a clock that is ahead of ours has written,
    /// a second edit is stamped just above that, at those places alone.
    pub fn stamp_parts(&mut self, stamp: Stamp, edit: Edit, world: &World) -> Vec<(Stamp, Edit)> {
        // What has come since the action began, by a sound clock, is really later.
        let known = Stamp::new(self.clock.followed(), WriterId(u64::MAX));
        let horizon = if known.time > stamp.time { known } else { stamp };
        let Some(blocked) = edit.blocked(world, horizon) else { return vec![(stamp, edit)] };
        let above = Stamp::new(self.clock.take_after(blocked.time), self.writer);
        let rest = (!blocked.is_all).then_some((stamp, edit));
        rest.into_iter().chain(blocked.edits.into_iter().map(|edit| (above, edit))).collect()
    }

    pub fn sign(
        &mut self,
        (stamp, stream): (Stamp, Stream),
        seen: Seen,
        body: Vec<u8>,
        identity: &Identity,
        now: Now,
    ) -> Operation {
        let seq = &mut self.seqs[stream as usize];
        *seq += 1;
        let header = Header { stamp, stream, seq: *seq, unix_ms: now.unix_ms };
        Operation::sign(header, seen, body, identity)
    }
}
