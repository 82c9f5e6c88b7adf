//! One room's records in IndexedDB.

use cairn_sync::{Batch, Key, RoomId, Section};
use idb::KeyRange;
use js_sys::Uint8Array;
use wasm_bindgen::JsValue;

use crate::browser::database::{Database, RECORDS, SETTINGS, StoreError};
use crate::browser::{bytes_of, js_bytes};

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
    Loaded(Records),
}

pub type Records = Vec<(Key, Vec<u8>)>;

impl Store {
    pub fn new(room: RoomId) -> Self {
        Self { room, database: None, mark: None, is_loaded: false }
    }

    /// Whether the browser has closed the database under us. The next save finds out why.
    pub fn was_closed(&self) -> bool {
        self.database.as_ref().is_some_and(Database::is_closed)
    }

    /// The state and then the history, read in one transaction so that they belong together.
    pub async fn load(&mut self) -> Result<Records, StoreError> {
        let (database, _) = self.connect().await?;
        let transaction = database.read(&[RECORDS])?;
        let records = transaction.store(RECORDS)?;
        let first = self.encode_key(Key { section: Section::State, hash: [0; 16] });
        let last = self.encode_key(Key { section: Section::History, hash: [0xff; 16] });
        let range = KeyRange::bound(&first, &last, None, None)?;
        let keys = records.get_all_keys(Some(range.clone().into()), None)?.await?;
        let values = records.get_all(Some(range.into()), None)?.await?;
        transaction.commit().await?;
        (self.database, self.is_loaded) = (Some(database), true);

        // A value that is not even bytes fails its checksum like any other damage.
        let record = |(key, value)| Some((decode_key(key)?, bytes_of(value).unwrap_or_default()));
        Ok(keys.iter().zip(&values).filter_map(record).collect())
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
