//! Reads a file of format version 1 as items, so that it too may have any size.
//!
//! `MAGIC, 1, length (u64, little-endian), body, BLAKE3 of all before it`. The body is the ground;
//! twice a list of records and a coverage; a list of writers; and a list of operations.

use serde::de::DeserializeOwned;

use super::{BAD_CHECKSUM, FileError, Item, MAGIC, UNDECODABLE};
use crate::limits::BLOCK_BYTES_MAX;
use crate::store::record::Record;
use crate::wire::version_1 as old;

#[derive(Clone, Copy)]
enum Field {
    Ground,
    Pieces(fn(Record) -> Item),
    Coverage(fn(Record) -> Item),
    Writers,
    Operations,
}

const FIELDS: [Field; 7] = [
    Field::Ground,
    Field::Pieces(Item::State),
    Field::Coverage(Item::State),
    Field::Pieces(Item::Past),
    Field::Coverage(Item::Past),
    Field::Writers,
    Field::Operations,
];

pub(super) struct Reader {
    hasher: blake3::Hasher,
    /// Of the body, once its length has been read.
    bytes_left: Option<u64>,
    field: usize,
    /// Of that field, once its count has been read.
    items_left: Option<u64>,
    /// The one checksum comes last, and names damage better than whatever that led to.
    failure: Option<FileError>,
}

impl Reader {
    pub fn new() -> Self {
        let mut hasher = blake3::Hasher::new();
        hasher.update(MAGIC).update(&[1]);
        Self { hasher, bytes_left: None, field: 0, items_left: None, failure: None }
    }

    /// An item was not good. The rest is only read for the checksum.
    pub fn fail(&mut self, failure: FileError) {
        self.failure.get_or_insert(failure);
        self.field = FIELDS.len();
    }

    /// The next item, if all of it is in `input`. What has been read is taken off that.
    pub fn next_item(&mut self, input: &mut &[u8]) -> Result<Option<Item>, FileError> {
        if self.bytes_left.is_none() {
            let Some((length, rest)) = input.split_first_chunk() else { return Ok(None) };
            self.hasher.update(length);
            (self.bytes_left, *input) = (Some(u64::from_le_bytes(*length)), rest);
        }
        while let Some(&field) = FIELDS.get(self.field) {
            let is_list = !matches!(field, Field::Ground | Field::Coverage(_));
            let has_moved = match self.items_left {
                Some(0) => {
                    (self.field, self.items_left) = (self.field + 1, None);
                    true
                }
                None => {
                    self.items_left = if is_list { self.take(input) } else { Some(1) };
                    self.items_left.is_some()
                }
                Some(left) => match self.take_item(field, input) {
                    None => false,
                    item => {
                        self.items_left = Some(left - 1);
                        return Ok(item);
                    }
                },
            };
            if !has_moved && self.failure.is_none() {
                return Ok(None);
            }
        }
        self.finish(input)
    }

    fn finish(&mut self, input: &mut &[u8]) -> Result<Option<Item>, FileError> {
        if self.bytes_left != Some(0) {
            self.fail(UNDECODABLE);
            self.consume(input, self.body(input).len());
        }
        let Some((sum, rest)) = input.split_first_chunk().filter(|_| self.bytes_left == Some(0))
        else {
            return Ok(None);
        };
        *input = rest;
        match self.failure.take() {
            _ if self.hasher.finalize() != blake3::Hash::from_bytes(*sum) => Err(BAD_CHECKSUM),
            Some(failure) => Err(failure),
            None => Ok(Some(Item::End)),
        }
    }

    fn take_item(&mut self, field: Field, input: &mut &[u8]) -> Option<Item> {
        Some(match field {
            Field::Ground => Item::Ground(self.take(input)?),
            Field::Pieces(item) => item(self.take::<old::Record>(input)?.into()),
            Field::Coverage(item) => {
                item(Record::Coverage(self.take::<old::Coverage>(input)?.into()))
            }
            Field::Writers => Item::Writer(self.take::<old::Vouch>(input)?.into()),
            Field::Operations => Item::Operation(self.take::<old::Operation>(input)?.into()),
        })
    }

    /// `None` if more input is needed, or if it has failed.
    fn take<T: DeserializeOwned>(&mut self, input: &mut &[u8]) -> Option<T> {
        let body = self.body(input);
        let may_go_on = Some(body.len() as u64) < self.bytes_left && body.len() < BLOCK_BYTES_MAX;
        match postcard::take_from_bytes(body) {
            Ok((value, rest)) => {
                self.consume(input, body.len() - rest.len());
                return Some(value);
            }
            Err(postcard::Error::DeserializeUnexpectedEnd) if may_go_on => {}
            Err(_) => self.fail(UNDECODABLE),
        }
        None
    }

    fn body<'a>(&self, input: &'a [u8]) -> &'a [u8] {
        &input[..self.bytes_left.unwrap_or(0).min(input.len() as u64) as usize]
    }

    fn consume(&mut self, input: &mut &[u8], count: usize) {
        self.hasher.update(&input[..count]);
        *input = &input[count..];
        self.bytes_left = self.bytes_left.map(|left| left - count as u64);
    }
}
