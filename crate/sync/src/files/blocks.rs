//! Items to checksummed blocks, and back.

use std::collections::VecDeque;

use super::{BAD_CHECKSUM, FileError, Item, MAGIC, UNDECODABLE};
use crate::limits::{BLOCK_BYTES_MAX, PART_BYTES};
use crate::{FORMAT_DRAFT, FORMAT_VERSION, encode};

const CHECKSUM_BYTES: usize = 16;

fn checksum(hasher: &blake3::Hasher) -> [u8; CHECKSUM_BYTES] {
    let mut sum = [0; CHECKSUM_BYTES];
    hasher.finalize_xof().fill(&mut sum);
    sum
}

pub(super) struct Writer {
    /// Until the first block is taken.
    head: Vec<u8>,
    items: Vec<u8>,
    hasher: blake3::Hasher,
}

impl Writer {
    pub fn new() -> Self {
        let head = [&MAGIC[..], &[FORMAT_VERSION, FORMAT_DRAFT]].concat();
        Self { head, items: Vec::new(), hasher: blake3::Hasher::new() }
    }

    pub fn add(&mut self, item: &Item) {
        self.items.extend(encode(item));
    }

    pub fn is_full(&self) -> bool {
        self.items.len() >= PART_BYTES
    }

    pub fn take_block(&mut self) -> Vec<u8> {
        let items = std::mem::take(&mut self.items);
        let length = (items.len() as u32).to_le_bytes();
        self.hasher.update(&length).update(&items);
        [&std::mem::take(&mut self.head)[..], &length, &items, &checksum(&self.hasher)].concat()
    }
}

#[derive(Default)]
pub(super) struct Reader {
    hasher: blake3::Hasher,
    items: VecDeque<Item>,
}

impl Reader {
    /// The next item, if all of its block is in `input`. What has been read is taken off that.
    pub fn next_item(&mut self, input: &mut &[u8]) -> Result<Option<Item>, FileError> {
        while self.items.is_empty() {
            let Some((length, rest)) = input.split_first_chunk() else { return Ok(None) };
            let item_bytes = u32::from_le_bytes(*length) as usize;
            if item_bytes > BLOCK_BYTES_MAX {
                return Err(FileError::Damaged("a block is longer than any can be"));
            }
            let Some((block, rest)) = rest.split_at_checked(item_bytes + CHECKSUM_BYTES) else {
                return Ok(None);
            };
            let (mut items, sum) = block.split_at(item_bytes);
            if checksum(self.hasher.update(length).update(items)) != sum {
                return Err(BAD_CHECKSUM);
            }
            while !items.is_empty() {
                let item;
                (item, items) = postcard::take_from_bytes(items).map_err(|_| UNDECODABLE)?;
                self.items.push_back(item);
            }
            *input = rest;
        }
        Ok(self.items.pop_front())
    }
}
