//! The chat: the latest lines from the room document, and all the rest from the log.
//!
//! Lines are in the order of their times. Each also names the line that it followed, and where a
//! wrong clock would put it before that line or in the future, it goes just after that line.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use cairn_sync::limits::{CHAT_CHARS_MAX, CLOCK_LEAD_MS_MAX};
use cairn_sync::{Change, Document, Map, Now, Operation, PlayerId, clean_line};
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
    /// The line that it followed. Only its operation tells.
    after: Option<u64>,
    place: Option<Place>,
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
    news: VecDeque<ChatLine>,
}

impl Chat {
    pub fn len(&self) -> usize {
        self.lines.len()
    }

    pub fn handle_operation(&mut self, operation: &Operation, is_news: bool) {
        if let Some((Map::Chat, entry)) = operation.entry() {
            let after = operation.seen().and_then(|seen| seen.entries().first());
            self.add(entry, after.map(|&(key, _)| key), is_news);
        }
    }

    /// Takes the lines that a snapshot has brought.
    pub fn follow(&mut self, document: &Document, is_news: bool) {
        let digest = document.digest_of(Map::Chat);
        if std::mem::replace(&mut self.document_digest, digest) != digest {
            document.entries(Map::Chat).for_each(|entry| self.add(entry, None, is_news));
        }
    }

    pub fn poll_news(&mut self) -> Option<ChatLine> {
        self.news.pop_front()
    }

    /// Oldest first.
    pub fn latest(&mut self, count: usize, now: Now) -> Vec<ChatLine> {
        self.place_all(now);
        let mut latest: Vec<_> = self
            .order
            .iter()
            .rev()
            .take(count)
            .map(|(_, id)| self.lines[id].line.clone())
            .collect();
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

    fn add(&mut self, entry: cairn_sync::Entry, after: Option<u64>, is_news: bool) {
        if let Some(known) = self.lines.get_mut(&entry.key).filter(|it| it.time >= entry.time) {
            if known.time == entry.time && known.after.is_none() && after.is_some() {
                known.after = after;
                self.is_stale |= known.place.is_some();
            }
            return;
        }
        let Some(line) = ChatLine::read(entry) else { return };
        if is_news {
            self.news.push_back(line.clone());
            self.news.drain(..self.news.len().saturating_sub(CHAT_NEWS_MAX));
        }
        let replaced =
            self.lines.insert(entry.key, Known { line, time: entry.time, after, place: None });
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
