//! The `.cairn` file: a whole world with its history, and nothing of its room's keys.
//!
//! `MAGIC, version, length (u64, little-endian), postcard of Body, BLAKE3 of all before it`

use std::collections::BTreeMap;

use cairn_world::{Ground, World, WriterId, decode_exactly};
use serde::{Deserialize, Serialize};

use crate::keys::{PublicKey, Vouch};
use crate::operation::Operation;
use crate::record::{Record, Section};
use crate::replica::{Coverage, Replica};
use crate::{Batch, FileError, Link, Now, encode};

/// Like PNG's, it shows when a transfer has taken the file for text.
pub(crate) const MAGIC: &[u8; 8] = b"\x89CAIRN\r\n";
const VERSION: u8 = 1;
const HEAD_BYTES: usize = MAGIC.len() + 1 + size_of::<u64>();
/// A few milliseconds of checking.
const SIGNATURES_A_SLICE: usize = 32;
const SECTIONS: [Section; 2] = [Section::State, Section::History];

#[derive(Serialize, Deserialize)]
struct Body {
    ground: Ground,
    /// The world as it is, and the checkpoint from which its history replays.
    checkpoints: [Checkpoint; 2],
    writers: Vec<Vouch>,
    operations: Vec<Operation>,
}

#[derive(Serialize, Deserialize)]
struct Checkpoint {
    /// The document, and then pages.
    pieces: Vec<Record>,
    coverage: Coverage,
}

/// A `.cairn` file that has been read.
pub struct Archive {
    body: Body,
    replica: Replica,
    /// The writers whose players are known to have vouched for them.
    keys: BTreeMap<WriterId, PublicKey>,
    /// How many signatures have been checked: the writers', and then the operations'.
    checked: usize,
}

pub(crate) fn write(replica: &Replica) -> Vec<u8> {
    let checkpoints = SECTIONS.map(|section| {
        let contents = replica.contents(section);
        let mut regions = contents.world.regions().collect();
        let pages = std::iter::from_fn(|| contents.world.next_page(&mut regions));
        let document = Record::Document(contents.document.encode());
        let pieces = [document].into_iter().chain(pages.map(|page| Record::Page(page.encode())));
        Checkpoint { pieces: pieces.collect(), coverage: replica.coverage(section) }
    });
    let log = &replica.log;
    let is_certified = |operation: &&Operation| log.certificate(operation.writer()).is_some();
    let body = encode(&Body {
        ground: replica.present.world.ground(),
        checkpoints,
        writers: log.certificates().map(Vouch::of).collect(),
        operations: log.operations().filter(is_certified).cloned().collect(),
    });
    let mut bytes = [&MAGIC[..], &[VERSION], &(body.len() as u64).to_le_bytes(), &body].concat();
    bytes.extend(blake3::hash(&bytes).as_bytes());
    bytes
}

/// The body, if the file is whole.
fn unwrap(bytes: &[u8]) -> Result<&[u8], FileError> {
    let (&[.., version, a, b, c, d, e, f, g, h], rest) =
        bytes.split_first_chunk::<HEAD_BYTES>().ok_or(FileError::CutOff)?;
    if version > VERSION {
        return Err(FileError::Newer(version));
    }
    let length =
        usize::try_from(u64::from_le_bytes([a, b, c, d, e, f, g, h])).unwrap_or(usize::MAX);
    let (body, checksum) = rest.split_at_checked(length).ok_or(FileError::CutOff)?;
    match checksum {
        _ if checksum.len() < blake3::OUT_LEN => Err(FileError::CutOff),
        _ if checksum == blake3::hash(&bytes[..HEAD_BYTES + length]).as_bytes() => Ok(body),
        _ => Err(FileError::Damaged("it does not match its checksum")),
    }
}

impl Archive {
    pub(crate) fn read(bytes: &[u8], now: Now) -> Result<Self, FileError> {
        let body: Body =
            decode_exactly(unwrap(bytes)?).map_err(|_| FileError::Damaged("it does not decode"))?;
        let mut replica = Replica::new(body.ground);
        for (section, checkpoint) in SECTIONS.into_iter().zip(&body.checkpoints) {
            for record in &checkpoint.pieces {
                replica.merge(
                    section,
                    &record.piece().ok_or(FileError::Damaged("a page is not valid"))?,
                );
            }
            replica.adopt(section, &checkpoint.coverage);
        }

        let times = body.operations.iter().map(|operation| operation.header.stamp.time);
        if times.fold(replica.clock, u64::max) > now.lamport_time_max() {
            return Err(FileError::Damaged("its edits are dated after this device's clock"));
        }
        Ok(Self { body, replica, keys: BTreeMap::new(), checked: 0 })
    }

    /// Checks a few more of the history's signatures. Returns how far it has come: 1 at the end.
    pub fn check_signatures(&mut self) -> Result<f32, FileError> {
        const UNSIGNED: FileError =
            FileError::Damaged("its history is not signed by those who made it");
        let Body { writers, operations, .. } = &self.body;
        let total = writers.len() + operations.len();
        for index in (self.checked..total).take(SIGNATURES_A_SLICE) {
            match index.checked_sub(writers.len()).map(|index| &operations[index]) {
                None => self.keys.extend([writers[index].checked().ok_or(UNSIGNED)?]),
                Some(operation) => {
                    let key = self.keys.get(&operation.writer());
                    key.filter(|&&key| operation.is_signed_by(key)).ok_or(UNSIGNED)?;
                }
            }
            self.checked += 1;
        }
        Ok(if self.checked == total {
            1.0
        } else {
            (self.checked as f32 / total as f32).min(0.999)
        })
    }

    /// The voxels.
    pub fn world(&self) -> &World {
        &self.replica.present.world
    }

    /// The world's name, if it has one.
    pub fn name(&self) -> Option<String> {
        self.replica.present.document.name()
    }

    /// How many operations its history has.
    pub fn operations(&self) -> usize {
        self.body.operations.len()
    }

    /// Gives the world a new room, whose `secret` must be random: its edit link, and what to put
    /// in its store. The new write key certifies the past writers again.
    ///
    /// # Panics
    /// If its signatures have not all been checked.
    pub fn into_room(self, secret: [u8; 16]) -> (Link, Batch) {
        let Body { ground, checkpoints, writers, operations } = self.body;
        assert_eq!(self.checked, writers.len() + operations.len(), "signatures are unchecked");
        let link = Link::new(secret, ground);
        let write_key = link.write_key().expect("a new link is an edit link");
        let mut put = Vec::new();
        for (section, Checkpoint { pieces, coverage }) in SECTIONS.into_iter().zip(checkpoints) {
            // Nobody has more of a new room than the one who makes it.
            let coverage =
                Record::Coverage(Coverage { is_complete: section == Section::State, ..coverage });
            put.extend(pieces.iter().chain([&coverage]).map(|record| record.store(section)));
        }
        let certificates =
            writers.into_iter().map(|vouch| Record::Certificate(vouch.certify(&write_key)));
        let history = certificates.chain(operations.into_iter().map(Record::Operation));
        put.extend(history.map(|record| record.store(Section::History)));
        (link, Batch { put, delete: Vec::new() })
    }
}
