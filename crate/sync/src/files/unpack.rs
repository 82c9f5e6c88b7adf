//! Checks a file's items, and makes of them a world, and perhaps the records of a new room.

use std::collections::BTreeMap;

use cairn_world::{World, WriterId};
use litemap::LiteMap;

use super::share::Rebuilder;
use super::{FileError, Item};
use crate::identity::certificate::Vouch;
use crate::limits::WORLD_BYTES_MAX;
use crate::members::orders;
use crate::replica::Coverage;
use crate::replica::contents::{Contents, Piece};
use crate::store::record::Record;
use crate::{Batch, Link, Now, Player, PlayerId, Section};

const UNSIGNED: FileError = FileError::Damaged("its history is not signed by those who made it");
const DISORDERED: FileError = FileError::Damaged("its parts are out of order");
const TOO_LATE: FileError = FileError::Damaged("its edits are dated thousands of years from now");

/// A `.cairn` file that has been read.
pub struct Archive {
    contents: Contents,
    operations: u64,
}

impl Archive {
    /// The voxels.
    pub fn world(&self) -> &World {
        &self.contents.world
    }

    /// All the rest of the room.
    pub fn document(&self) -> &crate::Document {
        &self.contents.document
    }

    /// The voxels, to keep.
    pub fn into_world(self) -> World {
        self.contents.world
    }

    /// The world's name, if it has one.
    pub fn name(&self) -> Option<String> {
        self.contents.document.name()
    }

    /// How many operations its history has.
    pub fn operations(&self) -> u64 {
        self.operations
    }
}

/// What it takes to make a room of a file.
pub struct Founding {
    /// Who is to own it. They answer for the history that it starts with.
    pub founder: Player,
    /// It must be random.
    pub secret: [u8; 16],
}

pub(super) struct Unpacking {
    founding: Option<Founding>,
    time_max: u64,
    room: Option<(Link, Player)>,
    devices: LiteMap<PlayerId, PlayerId>,
    archive: Option<Archive>,
    vouches: BTreeMap<WriterId, Vouch>,
    rebuilder: Rebuilder,
    records: Batch,
    has_ended: bool,
}

impl Unpacking {
    pub fn new(founding: Option<Founding>, now: Now) -> Self {
        let (room, devices, archive, vouches, records) = Default::default();
        let (time_max, rebuilder) = (now.time_max(), Rebuilder::new(now));
        Self {
            founding,
            time_max,
            room,
            devices,
            archive,
            vouches,
            rebuilder,
            records,
            has_ended: false,
        }
    }

    pub fn link(&self) -> Option<&Link> {
        self.room.as_ref().map(|(link, _)| link)
    }

    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    pub fn take_records(&mut self) -> Batch {
        std::mem::take(&mut self.records)
    }

    pub fn finish(self) -> Option<Archive> {
        self.archive.filter(|_| self.has_ended)
    }

    pub fn take(&mut self, item: Item) -> Result<(), FileError> {
        let (section, record) = match (item, &mut self.archive) {
            _ if self.has_ended => return Err(DISORDERED),
            (Item::Ground(ground), None) => {
                if let Some(Founding { founder, secret }) = self.founding.take() {
                    let link = Link::found(&founder, secret, ground);
                    let first = orders::founding(&founder, &link).map(Record::Act);
                    self.records.put.extend(first.map(|it| it.store(Section::State)));
                    self.room = Some((link, founder));
                }
                self.archive = Some(Archive { contents: Contents::new(ground), operations: 0 });
                // Nobody has more of a new room than the one who makes it.
                let coverage = Coverage { is_complete: true, ..Coverage::default() };
                (Section::State, Record::Coverage(coverage))
            }
            (Item::Ground(_), Some(_)) | (_, None) => return Err(DISORDERED),
            (Item::State(record), Some(archive)) => {
                let mut region = None;
                if let Some(piece) = checked_piece(&record, self.time_max)? {
                    archive.contents.merge(&piece);
                    check_size(&mut archive.contents.world)?;
                    region = archive.contents.region_of(&piece);
                }
                (Section::State, region.map_or(record, Record::region))
            }
            (Item::Past(record), _) => {
                checked_piece(&record, self.time_max)?;
                (Section::History, record)
            }
            (Item::Writer(vouch), _) => {
                vouch.is_signed().then_some(()).ok_or(UNSIGNED)?;
                self.vouches.insert(vouch.writer.writer_id(), vouch);
                let Some((link, founder)) = &self.room else { return Ok(()) };
                let (device, room) = (vouch.device.player_id(), link.verifier().mark());
                let player = self.devices.get(&device).copied().unwrap_or(device);
                (Section::History, Record::Certificate(vouch.of_the_past(player, founder, room)))
            }
            (Item::Device(device, player), _) => {
                self.devices.insert(device, player);
                return Ok(());
            }
            (Item::Operation(operation), Some(archive)) => {
                let vouch = self.vouches.get(&operation.stamp().writer);
                vouch.filter(|vouch| operation.is_signed_by(vouch)).ok_or(UNSIGNED)?;
                (operation.stamp().time <= self.time_max).then_some(()).ok_or(TOO_LATE)?;
                archive.operations += 1;
                (Section::History, Record::Operation(operation))
            }
            (Item::Built(body), Some(archive)) => {
                let room = self.room.as_ref();
                self.rebuilder.take(body, &mut archive.contents, room, &mut self.records)?;
                return check_size(&mut archive.contents.world);
            }
            (Item::End, _) => {
                self.has_ended = true;
                return Ok(());
            }
        };
        if self.room.is_some() {
            self.records.put.push(record.store(section));
        }
        Ok(())
    }
}

/// `None` for a coverage.
fn checked_piece(record: &Record, time_max: u64) -> Result<Option<Piece<'_>>, FileError> {
    if matches!(record, Record::Coverage(_)) {
        return Ok(None);
    }
    let piece = record.piece().ok_or(FileError::Damaged("a page is not valid"))?;
    (piece.time_max() <= time_max).then_some(Some(piece)).ok_or(TOO_LATE)
}

fn check_size(world: &mut World) -> Result<(), FileError> {
    // Above all that receivers take, with what their own player may add to it.
    let is_too_large = |bytes| bytes > 3 * WORLD_BYTES_MAX;
    match is_too_large(world.size_at_most()) && is_too_large(world.size().all) {
        true => Err(FileError::WorldTooLarge),
        false => Ok(()),
    }
}
