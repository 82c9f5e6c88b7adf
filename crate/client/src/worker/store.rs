//! One room's records in IndexedDB.

use cairn_sync::{Batch, Key, Read, RoomId, Section};
use idb::KeyRange;
use js_sys::Uint8Array;
use wasm_bindgen::JsValue;

use crate::browser::database::{Database, RECORDS, SETTINGS, StoreError, Transaction};
use crate::browser::{bytes_of, js_bytes};

/// Operations that are read at a time: a few milliseconds' worth.
const HISTORY_RECORDS: u32 = 256;

pub struct Store {
    room: RoomId,
    database: Option<Database>,
    /// A random mark made with the database. Finding another one means that it was wiped.
    mark: Option<[u8; 16]>,
    is_loaded: bool,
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
    pub rest: Option<Rest>,
}

/// The part of a long history that has yet to be read. The game need not wait for it.
pub struct Rest {
    room: RoomId,
    from: Key,
}

impl Rest {
    /// On a connection of its own, so that saves go on meanwhile.
    pub async fn load(self) -> Result<Loaded, StoreError> {
        let database = Database::open().await?;
        let transaction = database.read(&[RECORDS])?;
        let loaded = self.read(&transaction, false).await?;
        transaction.commit().await?;
        Ok(loaded)
    }

    /// What lies before the history checkpoint and after it is read in lots, and that itself whole.
    async fn read(self, transaction: &Transaction, is_start: bool) -> Result<Loaded, StoreError> {
        let (Self { room, mut from }, checkpoint) = (self, Key::HISTORY_CHECKPOINT);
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
            let rest = lot.pop_if(|_| is_cut).map(|(from, _)| Self { room, from });
            records.append(&mut lot);
            if rest.is_some() {
                return Ok(Loaded { records, rest });
            }
            from = end;
        }
        Ok(Loaded { records, rest: None })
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

impl Store {
    pub fn new(room: RoomId) -> Self {
        Self { room, database: None, mark: None, is_loaded: false }
    }

    /// Whether the browser has closed the database under us. The next save finds out why.
    pub fn was_closed(&self) -> bool {
        self.database.as_ref().is_some_and(Database::is_closed)
    }

    /// The state and the start of the history, read in one transaction so that they belong together.
    pub async fn load(&mut self) -> Result<Loaded, StoreError> {
        let (database, _) = self.connect().await?;
        let transaction = database.read(&[RECORDS])?;
        let [state, history] =
            [Section::State, Section::History].map(|section| Key { section, hash: [0; 16] });
        let mut records =
            read(&transaction, keys_between(self.room, state, history, true)?, None).await?;
        let mut loaded = Rest { room: self.room, from: history }.read(&transaction, true).await?;
        transaction.commit().await?;
        (self.database, self.is_loaded) = (Some(database), true);
        records.append(&mut loaded.records);
        Ok(Loaded { records, ..loaded })
    }

    pub async fn save(&mut self, batch: &Batch) -> Result<Outcome, StoreError> {
        if !self.is_loaded {
            return self.load().await.map(Outcome::Loaded);
        }
        let (database, is_wiped) = self.connect().await?;
        if !is_wiped {
            let transaction = database.write(&[RECORDS])?;
            let records = transaction.store(RECORDS)?;
            for (key, bytes) in &batch.put {
                records.put(&js_bytes(bytes), Some(&self.encode_key(*key)))?;
            }
            for key in &batch.delete {
                records.delete(self.encode_key(*key))?;
            }
            transaction.commit().await?;
        }
        self.database = Some(database);
        Ok(if is_wiped { Outcome::Wiped } else { Outcome::Saved })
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

/// Binary keys come back as `ArrayBuffer`s.
fn decode_key(key: &JsValue) -> Option<Key> {
    let bytes = Uint8Array::new(key).to_vec();
    let (&section, hash) = bytes.get(16..)?.split_first()?;
    let section =
        [Section::State, Section::History].into_iter().find(|known| *known as u8 == section)?;
    Some(Key { section, hash: hash.try_into().ok()? })
}
