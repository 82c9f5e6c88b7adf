//! A room's records in redb.

use std::path::Path;

use cairn::Refusal;
use cairn_sync::{Batch, Key, Link, Peer, Read, RoomId, Section};
use redb::{
    Builder, ConcurrencyMode, Database, ReadOnlyTable, ReadableDatabase, ReadableTable,
    TableDefinition,
};

use super::salvage::{self, Overlay};
use super::saved::Saved;
use crate::commands::failure::{Code, Failure, Result};
use crate::files::{self, Readers};

/// By section and hash, which is also the order to load them in.
const RECORDS: TableDefinition<(u8, [u8; 16]), &[u8]> = TableDefinition::new("records");
const ROOM: TableDefinition<(), [u8; 16]> = TableDefinition::new("room");
const LOADED: [Section; 2] = [Section::State, Section::History];
/// The peer holds the world, and history is read seldom, and in order.
const CACHE_BYTES: usize = 16 << 20;

pub struct Store(Database);

/// All records, as they were at one moment.
pub struct Records(ReadOnlyTable<(u8, [u8; 16]), &'static [u8]>);

fn builder() -> Builder {
    let mut builder = Builder::new();
    // Others may read meanwhile, so an export need not stop the keeper.
    builder.set_concurrency_mode(ConcurrencyMode::SingleWriter);
    builder.set_cache_size(CACHE_BYTES).set_check_integrity_on_open(true);
    builder
}

impl Store {
    /// Makes a store that holds `records`. It gets its name only once it is whole.
    pub fn create(path: &Path, room: RoomId, records: &Batch) -> Result<()> {
        Self::create_with(path, room, |store| store.write(records))
    }

    /// The same, for records that `fill` writes.
    pub fn create_with<T>(
        path: &Path,
        room: RoomId,
        fill: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<T> {
        let partial = tempfile::TempPath::try_from_path(path.with_extension("part"))?;
        files::options(Readers::Owner).create(true).truncate(true).open(&partial)?;
        let store = Self(builder().create(&partial)?);
        let transaction = store.0.begin_write()?;
        transaction.open_table(ROOM)?.insert((), room.to_bytes())?;
        transaction.open_table(RECORDS)?;
        transaction.commit()?;
        let filled = fill(&store)?;
        store.0.close()?;
        partial.persist(path).map_err(std::io::Error::from)?;
        files::sync_name(path)?;
        Ok(filled)
    }

    /// Checks every page, and finishes what a crash left.
    pub fn open(path: &Path, room: RoomId) -> Result<Self> {
        // redb writes to a file even as it refuses it.
        Self::rehearse(path, room)?;
        Ok(Self(builder().open(path)?))
    }

    /// As [`Self::open`], but the file stays as it is. No keeper may be running.
    pub fn rehearse(path: &Path, room: RoomId) -> Result<Self> {
        let file = Overlay::open(path).map_err(redb::StorageError::from)?;
        let database = builder()
            .set_concurrency_mode(ConcurrencyMode::ExclusiveWriter)
            .create_with_backend(file)?;
        check_room(&database, room)?;
        Ok(Self(database))
    }

    /// Loads a store beside its keeper, or from a disk that cannot be written.
    pub fn read_only(path: &Path, link: &Link) -> Result<Saved> {
        let database = builder().open_read_only(path)?;
        // While this lasts, the keeper reuses no page of what is being checked.
        let reading = database.begin_read()?;
        if !salvage::is_sound(path)? {
            return Err(failure(redb::Error::Corrupted("a checksum is wrong".into())));
        }
        check_room(&database, link.room())?;
        drop(reading);
        Saved::load(link, Records::of(&database)?, database)
    }

    pub fn records(&self) -> Result<Records> {
        Records::of(&self.0)
    }

    pub fn get(&self, key: Key) -> Result<Option<Vec<u8>>> {
        let records = self.0.begin_read()?.open_table(RECORDS)?;
        Ok(records.get((key.section as u8, key.hash))?.map(|bytes| bytes.value().to_vec()))
    }

    /// All or nothing. By redb's default, it is on the disk when this returns.
    pub fn write(&self, batch: &Batch) -> Result<()> {
        let transaction = self.0.begin_write()?;
        let mut records = transaction.open_table(RECORDS)?;
        for (key, bytes) in &batch.put {
            records.insert((key.section as u8, key.hash), &bytes[..])?;
        }
        for key in &batch.delete {
            records.remove((key.section as u8, key.hash))?;
        }
        drop(records);
        Ok(transaction.commit()?)
    }
}

fn check_room(database: &impl ReadableDatabase, room: RoomId) -> Result<()> {
    match database.begin_read()?.open_table(ROOM)?.get(())? {
        Some(stored) if stored.value() == room.to_bytes() => Ok(()),
        _ => Err(another_room()),
    }
}

impl Records {
    fn of(database: &impl ReadableDatabase) -> Result<Self> {
        Ok(Self(database.begin_read()?.open_table(RECORDS)?))
    }

    pub fn load(&self, peer: &mut Peer) -> Result<()> {
        for record in self.0.iter()? {
            let (key, bytes) = record?;
            let (section, hash) = key.value();
            let Some(&section) = LOADED.get(usize::from(section)) else { break };
            peer.load(Key { section, hash }, bytes.value()).map_err(|format| {
                Code::Other.because(format!("it is from {format}: update Cairn"))
            })?;
        }
        Ok(())
    }

    /// All that a peer loads, unless they take more than this or cannot be read.
    pub fn all(&self, mut bytes_max: usize) -> Option<Vec<(Key, Vec<u8>)>> {
        let mut all = Vec::new();
        for record in self.0.iter().ok()? {
            let (key, bytes) = record.ok()?;
            let ((section, hash), bytes) = (key.value(), bytes.value());
            let Some(&section) = LOADED.get(usize::from(section)) else { break };
            bytes_max = bytes_max.checked_sub(bytes.len())?;
            all.push((Key { section, hash }, bytes.to_vec()));
        }
        Some(all)
    }

    /// Both keys lie in one section.
    pub fn read(&self, keys: Read) -> Result<Vec<(Key, Vec<u8>)>> {
        let (Key { section, hash: first }, Key { hash: last, .. }) = keys.into_inner();
        let records = self.0.range((section as u8, first)..=(section as u8, last))?;
        records
            .map(|record| {
                let (key, bytes) = record?;
                Ok((Key { section, hash: key.value().1 }, bytes.value().to_vec()))
            })
            .collect()
    }
}

pub fn another_room() -> Failure {
    Code::Other.because("it keeps another room: give each room a folder of its own")
}

fn failure(error: redb::Error) -> Failure {
    use std::io::ErrorKind::{InvalidData, UnexpectedEof};
    match error {
        redb::Error::DatabaseAlreadyOpen => super::lock::in_use(),
        redb::Error::Io(error) if !matches!(error.kind(), InvalidData | UnexpectedEof) => {
            error.into()
        }
        redb::Error::Io(_) | redb::Error::Corrupted(_) | redb::Error::UpgradeRequired(_) => {
            Failure {
                kind: Some(Refusal::BadFile),
                ..Code::Other.because(format!("its store is damaged ({error})"))
            }
        }
        _ => Code::Other.because(error),
    }
}

macro_rules! failures_of_redb {
    ($($error:ident),*) => {$(
        impl From<redb::$error> for Failure {
            fn from(error: redb::$error) -> Self {
                failure(error.into())
            }
        }
    )*};
}

failures_of_redb!(CommitError, DatabaseError, StorageError, TableError, TransactionError);
