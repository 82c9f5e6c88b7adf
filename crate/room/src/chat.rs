//! The chat: the latest lines from the room document, and all the rest from the log.
//!
//! Lines are in the order of their times. Each also names the line that it followed, and where a
//! wrong clock would put it before that line or in the future, it goes just after that line.
//!
//! Only a line's operation proves who said it. A newcomer shows what a snapshot has brought until the
//! history has come, and everyone else waits for the operation.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use cairn_sync::limits::{CHAT_CHARS_MAX, CLOCK_LEAD_MS_MAX, UNIX_MS_MIN};
use cairn_sync::{Change, Log, Map, Now, Operation, Peer, PlayerId, clean_line};
use cairn_world::WriterId;
use serde::{Deserialize, Serialize};

use crate::EditError;
use crate::entries::{Entry, filled};
use crate::limits::CHAT_NEWS_MAX;

/// One message of the chat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChatLine {
    /// No other line has it.
    pub id: u64,
    /// Who said it.
    pub player: PlayerId,
    /// The author's wall clock, for display only.
    pub unix_ms: u64,
    /// One line, never empty.
    pub text: String,
}

impl Entry for ChatLine {
    const MAP: Map = Map::Chat;

    fn key(&self) -> u64 {
        self.id
    }

    fn cleaned(self) -> Option<Self> {
        let text = filled(clean_line(&self.text).chars().take(CHAT_CHARS_MAX).collect())?;
        Some(Self { text, ..self })
    }
}

/// A time, and how many lines have been put after that of it.
type Place = (u64, u64);

struct Known {
    line: ChatLine,
    time: u64,
    /// Who signed it, and the line that it followed. Only its operation tells.
    writer: Option<WriterId>,
    after: Option<u64>,
    place: Option<Place>,
}

impl Known {
    fn proven(&self, log: &Log) -> ChatLine {
        let signer = self.writer.and_then(|writer| log.player_of(writer));
        ChatLine { player: signer.unwrap_or(self.line.player), ..self.line.clone() }
    }
}

#[derive(Default)]
pub(crate) struct Chat {
    lines: BTreeMap<u64, Known>,
    order: BTreeSet<(Place, u64)>,
    unplaced: Vec<u64>,
    /// Lines that were followed by one that has been placed without them.
    awaited: BTreeSet<u64>,
    /// Something has come that may move lines that have been placed.
    is_stale: bool,
    document_digest: u128,
    /// New lines that a snapshot has told of. Each is news once its operation comes.
    announced: Vec<u64>,
    has_unproven: bool,
    news: VecDeque<u64>,
}

impl Chat {
    pub fn len(&self) -> usize {
        self.lines.len()
    }

    pub fn handle_operation(&mut self, operation: &Operation, is_news: bool) {
        if let Some((Map::Chat, entry)) = operation.entry() {
            let after = operation.seen().and_then(|seen| seen.entries().first());
            let proof = (operation.stamp().writer, after.map(|&(key, _)| key));
            self.add(entry, Some(proof), is_news || self.announced.contains(&entry.key));
        }
    }

    /// Takes the lines that a snapshot has brought.
    pub fn follow(&mut self, peer: &Peer, is_news: bool) {
        let (document, digest) = (peer.document(), peer.document().digest_of(Map::Chat));
        if std::mem::replace(&mut self.document_digest, digest) != digest {
            let unknown =
                document.entries(Map::Chat).filter(|it| !self.lines.contains_key(&it.key));
            let (announced, taken): (Vec<_>, _) =
                unknown.partition(|it| is_news && it.time >= UNIX_MS_MIN);
            self.announced = announced.iter().map(|entry| entry.key).collect();
            taken.into_iter().for_each(|entry| self.add(entry, None, false));
        }
        let is_whole = peer.is_complete() && !peer.is_history_due() && peer.missing() == 0;
        if is_whole && std::mem::take(&mut self.has_unproven) {
            // Format version 1 counted its times from 1, and folded its chat.
            let may_be_folded = |known: &Known| known.time < UNIX_MS_MIN && peer.folded() > 0;
            self.lines.retain(|_, known| known.writer.is_some() || may_be_folded(known));
            self.is_stale = true;
        }
    }

    pub fn poll_news(&mut self, log: &Log) -> Option<ChatLine> {
        Some(self.lines.get(&self.news.pop_front()?)?.proven(log))
    }

    /// Oldest first.
    pub fn latest(&mut self, count: usize, log: &Log, now: Now) -> Vec<ChatLine> {
        self.place_all(now);
        let mut latest: Vec<_> =
            self.order.iter().rev().take(count).map(|(_, id)| self.lines[id].proven(log)).collect();
        latest.reverse();
        latest
    }

    /// The change that adds a line, whose text is yet to be cleaned.
    pub fn saying(&mut self, line: ChatLine, now: Now) -> Result<Change, EditError> {
        let text = clean_line(&line.text);
        match text.chars().count() {
            0 => return Err(EditError::Empty("a message")),
            count if count > CHAT_CHARS_MAX => return Err(EditError::MessageTooLong(count)),
            _ => self.place_all(now),
        }
        let after = self.order.last().map(|&(_, id)| (id, self.lines[&id].time));
        Ok(Change { after, ..ChatLine { text, ..line }.setting() })
    }

    fn add(
        &mut self,
        entry: cairn_sync::Entry,
        proof: Option<(WriterId, Option<u64>)>,
        is_news: bool,
    ) {
        let (writer, after) = proof.unzip();
        let after = after.flatten();
        self.has_unproven |= proof.is_none();
        // The snapshot's text may not be what was signed, so the operation replaces it.
        if self.lines.get(&entry.key).is_some_and(|it| it.writer.is_some() && it.time >= entry.time)
        {
            return;
        }
        let Some(line) = ChatLine::read(entry) else { return };
        if is_news && self.lines.get(&entry.key).is_none_or(|it| it.time < entry.time) {
            self.news.push_back(entry.key);
            self.news.drain(..self.news.len().saturating_sub(CHAT_NEWS_MAX));
        }
        let replaced = self
            .lines
            .insert(entry.key, Known { line, time: entry.time, writer, after, place: None });
        self.is_stale |= replaced.is_some() || self.awaited.contains(&entry.key);
        self.unplaced.push(entry.key);
    }

    fn place_all(&mut self, now: Now) {
        if std::mem::take(&mut self.is_stale) {
            (self.order, self.awaited) = Default::default();
            self.lines.values_mut().for_each(|known| known.place = None);
            self.unplaced = self.lines.keys().copied().collect();
        }
        for id in std::mem::take(&mut self.unplaced) {
            // Back to the first line that has its place. An altered client's could lead in a circle.
            let (mut chain, mut met, mut next) = (Vec::new(), BTreeSet::new(), Some(id));
            while let Some(id) = next.filter(|&id| met.insert(id))
                && let Some(known) = self.lines.get(&id).filter(|known| known.place.is_none())
            {
                chain.push(id);
                next = known.after;
            }
            chain.into_iter().rev().for_each(|id| self.place(id, now));
        }
    }

    fn place(&mut self, id: u64, now: Now) {
        let Known { time, after, .. } = self.lines[&id];
        let before = after.and_then(|after| self.lines.get(&after)?.place);
        self.awaited.extend(after.filter(|_| before.is_none()));
        let is_in_future = time > now.unix_ms.saturating_add(CLOCK_LEAD_MS_MAX);
        let place = match before {
            Some((earlier, count)) if is_in_future || time <= earlier => (earlier, count + 1),
            None if is_in_future => (now.unix_ms, 0),
            _ => (time, 0),
        };
        self.order.insert((place, id));
        self.lines.entry(id).and_modify(|known| known.place = Some(place));
    }
}
