//! Reads a `.cairn` file, a part at a time.

use super::unpack::{Archive, Founding, Unpacking};
use super::{FileError, Item, MAGIC, blocks, version_1};
use crate::{Batch, Link, Now, UnknownFormat};

/// Items in one slice. Checking an operation's signature is most of the work.
const ITEMS_A_SLICE: usize = 16;

enum Reader {
    /// Too little has come to tell.
    Unknown,
    Blocks(Box<blocks::Reader>),
    Version1(Box<version_1::Reader>),
}

/// A file that is being read. [`push`](Self::push) some of it, [`work`](Self::work) until that
/// returns `false`, and so on; then [`finish`](Self::finish).
pub struct Import {
    input: Vec<u8>,
    /// How much of that has been read.
    used: usize,
    reader: Reader,
    unpacking: Unpacking,
}

impl Import {
    /// With a `founding`, a world gets a new room.
    pub fn new(founding: Option<Founding>, now: Now) -> Self {
        Self {
            input: Vec::new(),
            used: 0,
            reader: Reader::Unknown,
            unpacking: Unpacking::new(founding, now),
        }
    }

    /// Reads and checks a file that is in memory.
    pub fn whole(bytes: &[u8], now: Now) -> Result<Archive, FileError> {
        let mut import = Self::new(None, now);
        import.push(bytes)?;
        import.finish()
    }

    /// Takes the next bytes of the file.
    pub fn push(&mut self, bytes: &[u8]) -> Result<(), FileError> {
        self.input.drain(..std::mem::take(&mut self.used));
        self.input.extend_from_slice(bytes);
        match (&self.reader, self.input.split_first_chunk()) {
            (Reader::Unknown, Some((MAGIC, [1, ..]))) => {
                (self.reader, self.used) =
                    (Reader::Version1(Box::new(version_1::Reader::new())), 9);
            }
            (Reader::Unknown, Some((MAGIC, [0, ..]))) => {
                return Err(FileError::Damaged("it has no format version"));
            }
            (Reader::Unknown, Some((MAGIC, &[version, draft, ..]))) => {
                UnknownFormat::check(version, Some(draft))?;
                (self.reader, self.used) = (Reader::Blocks(Box::default()), 10);
            }
            (Reader::Unknown, Some((magic, _))) if magic != MAGIC => {
                return Err(FileError::NotCairn);
            }
            _ => {}
        }
        Ok(())
    }

    /// How much of what has been pushed is still to be read.
    pub fn unread(&self) -> usize {
        self.input.len() - self.used
    }

    /// Checks a few milliseconds' worth of what has come. Returns whether any of that is left.
    pub fn work(&mut self) -> Result<bool, FileError> {
        for _ in 0..ITEMS_A_SLICE {
            let Some(item) = self.next_item()? else { return Ok(false) };
            match (self.unpacking.take(item), &mut self.reader) {
                (Err(failure), Reader::Version1(reader)) => reader.fail(failure),
                (outcome, _) => outcome?,
            }
        }
        Ok(true)
    }

    /// The new room's first link, once the start of a world has been read.
    pub fn link(&self) -> Option<&Link> {
        self.unpacking.link()
    }

    /// What has been read for the new room's store since the last call. None of it may be used
    /// unless [`Self::finish`] succeeds.
    pub fn take_records(&mut self) -> Batch {
        self.unpacking.take_records()
    }

    /// The file has ended.
    pub fn finish(mut self) -> Result<Archive, FileError> {
        while self.work()? {}
        match self.reader {
            Reader::Unknown if self.input.is_empty() => Err(FileError::Empty),
            Reader::Unknown if !super::is_world_file(&self.input) => Err(FileError::NotCairn),
            _ => self.unpacking.finish().ok_or(FileError::CutOff),
        }
    }

    fn next_item(&mut self) -> Result<Option<Item>, FileError> {
        let mut input = &self.input[self.used..];
        let item = match &mut self.reader {
            _ if self.unpacking.has_ended() && !input.is_empty() => {
                Err(FileError::Damaged("it goes on after its end"))
            }
            Reader::Blocks(reader) => reader.next_item(&mut input),
            Reader::Version1(reader) if !self.unpacking.has_ended() => reader.next_item(&mut input),
            _ => Ok(None),
        };
        self.used = self.input.len() - input.len();
        item
    }
}
