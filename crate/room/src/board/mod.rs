//! The notice board: one text that several can type in at once, or apart.
//!
//! Each change is a yrs update, which travels as an operation of a stream of its own. Nothing else
//! in a room needs yrs, so a [`Board`] is kept by whoever shows it, and fed with [`Post`]s.
//!
//! A text remembers every change that was ever made to it. So that this stays bounded, it lives on
//! a *page*: once that has taken enough changes, the next writer copies the text to a new one, and
//! what is on older pages is never read again.

mod splice;
mod update;

use std::collections::{BTreeMap, VecDeque};

use cairn_sync::{Now, Operation};
use cairn_world::WriterId;
use serde::{Deserialize, Serialize};
use yrs::updates::decoder::Decode;
use yrs::{ClientID, Doc, GetString, OffsetKind, Options, Text, TextRef, Transact, Update};

pub use self::splice::Splice;
use self::update::{Clocks, Form, Readiness};
use crate::EditError;
use crate::limits::{BOARD_CHARS_MAX, PAGE_POSTS_MAX, PAGE_UNITS_MAX};

/// Updates that one call of [`Board::work`] looks at.
const POSTS_A_SLICE: usize = 64;
const ROOT: &str = "board";

/// When a page was begun, and by which client. The greatest is the board.
type PageId = (u64, u64);

/// One change, as a log has it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Post {
    writer: WriterId,
    seq: u64,
    time: u64,
    bytes: Vec<u8>,
}

impl Post {
    pub(crate) fn of(operation: &Operation) -> Self {
        let (stamp, bytes) = (operation.stamp(), operation.board_update().unwrap_or_default());
        Self { writer: stamp.writer, seq: operation.id().seq, time: stamp.time, bytes }
    }
}

/// A change of ours, for [`Participant::post`](crate::Participant::post).
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Draft {
    pub(crate) page_time: u64,
    pub(crate) bytes: Vec<u8>,
}

struct Page {
    id: PageId,
    doc: Doc,
    text: TextRef,
    clocks: Clocks,
    posts: usize,
    /// For each client, by `seq`: what has yet to be applied.
    waiting: BTreeMap<u64, BTreeMap<u64, (Form, Vec<u8>)>>,
    /// The clients whose next update may be ready.
    due: VecDeque<u64>,
}

/// The text, as far as its posts have been [added](Self::add) and [worked](Self::work) in.
pub struct Board {
    client: u64,
    page: Page,
}

/// A writer's changes can be made under this client alone, so nobody can spoil another's.
fn client_of(writer: WriterId) -> u64 {
    writer.0 >> 11
}

/// Lines end in `\n`, and nothing else in it controls or reorders the text.
fn cleaned(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    text.chars().filter(|&c| update::is_allowed(c)).collect()
}

impl Page {
    fn new(id: PageId, client: u64) -> Self {
        let options = Options::with_guid_and_client_id(ROOT.into(), ClientID::new(client));
        let doc = Doc::with_options(Options { offset_kind: OffsetKind::Utf16, ..options });
        let (text, (clocks, waiting, due)) = (doc.get_or_insert_text(ROOT), Default::default());
        Self { id, doc, text, clocks, posts: 0, waiting, due }
    }
}

impl Board {
    /// An empty board, for one who writes as `writer`.
    pub fn new(writer: WriterId) -> Self {
        let client = client_of(writer);
        Self { client, page: Page::new((0, 0), client) }
    }

    /// The same, with some posts worked in.
    pub fn of_posts(writer: WriterId, posts: Vec<Post>) -> Self {
        let mut board = Self::new(writer);
        posts.into_iter().for_each(|post| board.add(post));
        while board.work() {}
        board
    }

    /// What it says.
    pub fn text(&self) -> String {
        self.page.text.get_string(&self.page.doc.transact())
    }

    /// Takes a post, ours included. They may come in any order. One that is not of the form that
    /// typing makes is passed over.
    pub fn add(&mut self, Post { writer, seq, time, bytes }: Post) {
        let client = client_of(writer);
        let Ok((id, update)) = postcard::take_from_bytes::<PageId>(&bytes) else { return };
        // Times have a bound, so a later page can always be begun.
        let Some(form) = Form::read(update, client).filter(|_| id.0 <= time) else { return };
        if id > self.page.id {
            self.page = Page::new(id, self.client);
        }
        let page = &mut self.page;
        if id == page.id && page.posts < PAGE_POSTS_MAX {
            page.posts += 1;
            let queue = page.waiting.entry(client).or_default();
            page.due
                .extend(queue.first_key_value().is_none_or(|(&it, _)| seq < it).then_some(client));
            queue.insert(seq, (form, update.to_vec()));
        }
    }

    /// Applies a few of the posts that have all they build on. Returns whether there may be more.
    pub fn work(&mut self) -> bool {
        let Page { doc, clocks, waiting, due, .. } = &mut self.page;
        for _ in 0..POSTS_A_SLICE {
            let Some(client) = due.pop_front() else { return false };
            let Some(next) = waiting.get_mut(&client).and_then(BTreeMap::first_entry) else {
                continue;
            };
            match clocks.readiness(&next.get().0) {
                Readiness::Waits(other) => clocks.wait(client, other),
                readiness => {
                    let (form, update) = next.remove();
                    let update =
                        Update::decode_v1(&update).ok().filter(|_| readiness == Readiness::Ready);
                    if update.is_some_and(|it| doc.transact_mut().apply_update(it).is_ok()) {
                        due.extend(clocks.advance(&form));
                    }
                    due.push_front(client);
                }
            }
        }
        true
    }

    /// Makes it say `text`, and gives what is to be posted, unless that is no change.
    pub fn write(&mut self, text: &str, now: Now) -> Result<Option<Draft>, EditError> {
        let (mut old, new) = (self.text(), cleaned(text));
        let count = new.chars().count();
        if new == old {
            return Ok(None);
        } else if count > BOARD_CHARS_MAX {
            return Err(EditError::BoardTooLong(count));
        }
        // Early enough that all who are typing meanwhile still fit.
        if self.page.posts > PAGE_POSTS_MAX / 2 || self.page.clocks.units() > PAGE_UNITS_MAX / 2 {
            self.page = Page::new((now.unix_ms.max(self.page.id.0 + 1), self.client), self.client);
            old.clear();
        }
        let (splice, Page { id, doc, text, clocks, due, .. }) =
            (Splice::between(&old, &new), &mut self.page);
        let mut transaction = doc.transact_mut();
        text.remove_range(&mut transaction, splice.start, splice.removed);
        text.insert(&mut transaction, splice.start, splice.inserted);
        let update = transaction.encode_update_v1();
        let form =
            Form::read(&update, self.client).expect("a splice has the form that is let through");
        due.extend(clocks.advance(&form));
        let bytes = postcard::to_extend(id, Vec::new()).expect("plain data serializes");
        Ok(Some(Draft { page_time: id.0, bytes: [bytes, update].concat() }))
    }
}

/// What the board has said before, newest first: a text for each time that another took over typing.
pub struct Earlier(Vec<Post>);

impl Earlier {
    /// From all of its posts.
    pub fn new(mut posts: Vec<Post>) -> Self {
        tiny_sort::stable::sort_by_key(&mut posts, |post| (post.time, post.writer, post.seq));
        Self(posts)
    }
}

impl Iterator for Earlier {
    type Item = String;

    fn next(&mut self) -> Option<String> {
        let last = self.0.last()?.writer;
        while self.0.pop_if(|post| post.writer == last).is_some() {}
        Some(Board::of_posts(last, self.0.clone()).text())
    }
}

#[cfg(test)]
mod tests;
