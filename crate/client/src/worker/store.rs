//! One room's records in IndexedDB.

use cairn_sync::{Batch, Key, Read, RoomId, Section};
use cairn_world::{Bounds, RegionPos, WorldPos};
use glam::IVec3;
use idb::KeyRange;
use js_sys::Uint8Array;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::StorageManager;

use super::ballast::Ballast;
use crate::browser::database::{Database, RECORDS, SETTINGS, StoreError, Transaction};
use crate::browser::{bytes_of, field, js_bytes};

/// Operations that are read at a time: a few milliseconds' worth.
const HISTORY_RECORDS: u32 = 256;
/// A world of more regions than this is read in lots of about so many, and the game begins after the first.
const REGION_RECORDS: u32 = 1024;
/// That has the districts within this many voxels of the player.
const NEAR_VOXELS: u16 = 96;
/// After this many, the peer has left out its checkpoint and what it has fetched, and only edits are left.
const REFUSALS_MAX: u32 = 3;
/// It is a quarter of the quota, up to this.
const RESERVE_BYTES_MAX: f64 = 64e6;
const DISTRICT_SIDE: usize = RegionPos::DISTRICT_SIDE as usize;

pub struct Store {
    room: RoomId,
    /// Where the player begins.
    start: WorldPos,
    database: Option<Database>,
    /// A random mark made with the database. Finding another one means that it was wiped.
    mark: Option<[u8; 16]>,
    is_loaded: bool,
    ballast: Ballast,
    /// How many saves in a row have found it full.
    refusals: u32,
}

/// How a save ended, short of an error.
pub enum Outcome {
    Saved,
    /// Nothing was written: the store has lost what it held, and needs all of it again.
    Wiped,
    /// Nothing was written: the store could not be read before, and now gives these records.
    Loaded(Loaded),
}

pub type Records = Vec<(Key, Vec<u8>)>;

/// Some records, and how to get more if there are any.
pub struct Loaded {
    pub records: Records,
    /// While regions are still to be read: a box of which all have been.
    pub so_far: Option<Bounds>,
    pub rest: Option<Rest>,
}

/// The part of a large world and of a long history that has yet to be read. The game need not wait for it.
pub struct Rest {
    room: RoomId,
    from: Key,
    /// With regions to come: the box that has none of them, and the coverages, which claim them.
    held_back: Option<(Bounds, Records)>,
}

impl Rest {
    /// On a connection of its own, so that saves go on meanwhile.
    pub async fn load(self) -> Result<Loaded, StoreError> {
        let database = Database::open().await?;
        let transaction = database.read(&[RECORDS])?;
        let loaded = match self.held_back {
            Some(_) => self.read_regions(&transaction).await?,
            None => self.read(&transaction, false).await?,
        };
        transaction.commit().await?;
        Ok(loaded)
    }

    async fn read_regions(mut self, transaction: &Transaction) -> Result<Loaded, StoreError> {
        let (room, from, end) = (self.room, self.from, Key::REGIONS.end);
        let last = last_of_lot(transaction, room, from).await?;
        self.from = last.unwrap_or(end);
        let mut records =
            read(transaction, keys_between(room, from, self.from, true)?, None).await?;
        if let Some((_, mut coverages)) = self.held_back.take_if(|_| last.is_none()) {
            records.append(&mut coverages);
        }
        Ok(Loaded { records, so_far: self.held_back.as_ref().map(|it| it.0), rest: Some(self) })
    }

    /// What lies before the history checkpoint and after it is read in lots, and that itself whole.
    async fn read(self, transaction: &Transaction, is_start: bool) -> Result<Loaded, StoreError> {
        let (Self { room, mut from, .. }, checkpoint) = (self, Key::HISTORY_CHECKPOINT);
        let mut records = Records::new();
        for end in
            [checkpoint.start, checkpoint.end, Key { section: Section::SetAside, hash: [0; 16] }]
        {
            if from >= end {
                continue;
            }
            let count_max = match end == checkpoint.end {
                // The game does not wait for a checkpoint, which is as large as a world.
                true => is_start.then_some(0),
                false => Some(HISTORY_RECORDS),
            };
            let keys = keys_between(room, from, end, true)?;
            let mut lot = read(transaction, keys, count_max.map(|count| count + 1)).await?;
            let is_cut = count_max.is_some_and(|count| lot.len() > count as usize);
            let rest = lot.pop_if(|_| is_cut).map(|(from, _)| Self { room, from, held_back: None });
            records.append(&mut lot);
            if rest.is_some() {
                return Ok(Loaded { records, so_far: None, rest });
            }
            from = end;
        }
        Ok(Loaded { records, so_far: None, rest: None })
    }
}

/// Reads operations back for the peer, on a connection of its own.
pub struct Recaller {
    room: RoomId,
    database: Option<Database>,
}

impl Recaller {
    pub fn new(room: RoomId) -> Self {
        Self { room, database: None }
    }

    /// What cannot be read counts as not there, and neighbours can supply it.
    pub async fn recall(&mut self, keys: Read) -> Records {
        let attempt = async {
            let database = match self.database.take().filter(|database| !database.is_closed()) {
                Some(database) => database,
                None => Database::open().await?,
            };
            let keys = keys_between(self.room, *keys.start(), *keys.end(), false)?;
            let records = read(&database.read(&[RECORDS])?, keys, None).await?;
            self.database = Some(database);
            Ok::<_, StoreError>(records)
        };
        attempt.await.unwrap_or_default()
    }
}

fn keys_between(room: RoomId, from: Key, to: Key, is_open: bool) -> Result<KeyRange, StoreError> {
    let [from, to] = [from, to].map(|key| js_bytes(&key.in_room(room)));
    Ok(KeyRange::bound(&from, &to, None, Some(is_open))?)
}

async fn read(
    transaction: &Transaction,
    range: KeyRange,
    count_max: Option<u32>,
) -> Result<Records, StoreError> {
    let store = transaction.store(RECORDS)?;
    let keys = store.get_all_keys(Some(range.clone().into()), count_max)?.await?;
    let values = store.get_all(Some(range.into()), count_max)?.await?;
    // A value that is not even bytes fails its checksum like any other damage.
    let record = |(key, value)| Some((decode_key(key)?, bytes_of(value).unwrap_or_default()));
    Ok(keys.iter().zip(&values).filter_map(record).collect())
}

/// Where a lot of regions that begins at a key ends, unless it is the last.
async fn last_of_lot(
    transaction: &Transaction,
    room: RoomId,
    from: Key,
) -> Result<Option<Key>, StoreError> {
    let range = keys_between(room, from, Key::REGIONS.end, true)?;
    let keys =
        transaction.store(RECORDS)?.get_all_keys(Some(range.into()), Some(REGION_RECORDS))?.await?;
    Ok(keys.get(REGION_RECORDS as usize - 1).and_then(decode_key).map(Key::last_of_district))
}

impl Store {
    pub fn new(room: RoomId, start: WorldPos) -> Self {
        Self {
            room,
            start,
            database: None,
            mark: None,
            is_loaded: false,
            ballast: Ballast::default(),
            refusals: 0,
        }
    }

    /// Whether the browser has closed the database under us. The next save finds out why.
    pub fn was_closed(&self) -> bool {
        self.database.as_ref().is_some_and(Database::is_closed)
    }

    /// The state and the start of the history, read in one transaction so that they belong together.
    /// Of a large world, it is the state less what is far away.
    pub async fn load(&mut self) -> Result<Loaded, StoreError> {
        let (database, _) = self.connect().await?;
        let (transaction, room) = (database.read(&[RECORDS])?, self.room);
        let is_large = last_of_lot(&transaction, room, Key::REGIONS.start).await?.is_some();
        let end = if is_large { Key::REGIONS.start } else { Key::REGIONS.end };
        let first = Key { section: Section::State, hash: [0; 16] };
        let mut records = read(&transaction, keys_between(room, first, end, true)?, None).await?;
        let mut rest = Rest { room, from: end, held_back: None };
        let mut loaded = if is_large {
            let (near, regions) = self.read_near(&transaction).await?;
            let coverages = records.extract_if(.., |(key, _)| key.is_of_coverage()).collect();
            rest.held_back = Some((near, coverages));
            Loaded { records: regions, so_far: Some(near), rest: Some(rest) }
        } else {
            rest.read(&transaction, true).await?
        };
        transaction.commit().await?;
        (self.database, self.is_loaded) = (Some(database), true);
        records.append(&mut loaded.records);
        Ok(Loaded { records, ..loaded })
    }

    /// The districts around the player, and their regions.
    async fn read_near(&self, transaction: &Transaction) -> Result<(Bounds, Records), StoreError> {
        let near = Bounds::point(self.start).grow(NEAR_VOXELS);
        let [low, high] = [near.min(), near.max()].map(|it| it.region().district());
        let mut records = Records::new();
        for x in (low.x..=high.x).step_by(DISTRICT_SIDE) {
            for z in (low.z..=high.z).step_by(DISTRICT_SIDE) {
                let (first, last) = Key::district(RegionPos::new(x, 0, z)).into_inner();
                let keys = keys_between(self.room, first, last, false)?;
                records.append(&mut read(transaction, keys, None).await?);
            }
        }
        let far_corner = high.offset(IVec3::splat(DISTRICT_SIDE as i32 - 1)).bounds().max();
        let min = WorldPos { y: i32::MIN / 2, ..low.bounds().min() };
        Ok((Bounds::new(min, WorldPos { y: i32::MAX / 2, ..far_corner }), records))
    }

    pub async fn save(&mut self, batch: &Batch) -> Result<Outcome, StoreError> {
        if !self.is_loaded {
            return self.load().await.map(Outcome::Loaded);
        }
        let (database, is_wiped) = self.connect().await?;
        if !is_wiped {
            if self.refusals == REFUSALS_MAX {
                self.ballast.throw_out(&database).await?;
            }
            let written = self.write(&database, batch).await;
            self.refusals = if written.as_ref().is_err_and(StoreError::is_full) {
                self.refusals + 1
            } else {
                0
            };
            written?;
        }
        self.database = Some(database);
        Ok(if is_wiped { Outcome::Wiped } else { Outcome::Saved })
    }

    async fn write(&mut self, database: &Database, batch: &Batch) -> Result<(), StoreError> {
        let ballast = self.ballast.after(batch);
        let is_growing = ballast.pieces() > self.ballast.pieces();
        let transaction =
            database.write(if is_growing { &[RECORDS, SETTINGS] } else { &[RECORDS] })?;
        self.ballast.grow_to(ballast, &transaction)?;
        let records = transaction.store(RECORDS)?;
        for (key, bytes) in &batch.put {
            records.put(&js_bytes(bytes), Some(&self.encode_key(*key)))?;
        }
        for key in &batch.delete {
            records.delete(self.encode_key(*key))?;
        }
        transaction.commit().await.map(|()| self.ballast = ballast)
    }

    /// Takes the connection, which a failure then drops, and says whether the store was wiped.
    async fn connect(&mut self) -> Result<(Database, bool), StoreError> {
        if let Some(database) = self.database.take().filter(|database| !database.is_closed()) {
            return Ok((database, false));
        }
        let database = Database::open().await?;
        let transaction = database.write(&[SETTINGS])?;
        let mark = transaction.secret("mark").await?;
        transaction.commit().await?;
        Ok((database, self.mark.replace(mark).is_some_and(|known| known != mark)))
    }

    fn encode_key(&self, key: Key) -> JsValue {
        js_bytes(&key.in_room(self.room))
    }
}

/// What the browser says that a world may still take, less a reserve for edits. Plain HTTP cannot ask.
pub async fn free_space() -> Option<u64> {
    let storage = field(&field(&js_sys::global(), "navigator"), "storage");
    let asked =
        storage.is_object().then(|| storage.unchecked_ref::<StorageManager>().estimate())?;
    let estimate = JsFuture::from(asked.ok()?).await.ok()?;
    let (quota, usage) = (field(&estimate, "quota").as_f64()?, field(&estimate, "usage").as_f64()?);
    Some((quota - usage - RESERVE_BYTES_MAX.min(quota / 4.0)) as u64)
}

/// Binary keys come back as `ArrayBuffer`s.
fn decode_key(key: &JsValue) -> Option<Key> {
    let bytes = Uint8Array::new(key).to_vec();
    let (&section, hash) = bytes.get(16..)?.split_first()?;
    let section =
        [Section::State, Section::History].into_iter().find(|known| *known as u8 == section)?;
    Some(Key { section, hash: hash.try_into().ok()? })
}
