//! The one IndexedDB database that all tabs share.

use std::cell::Cell;
use std::rc::Rc;

use futures::StreamExt;
use futures::channel::mpsc::{UnboundedReceiver, unbounded};
use gloo::events::EventListener;
use idb::builder::ObjectStoreBuilder;
use wasm_bindgen::prelude::*;
use web_sys::{IdbDatabase, IdbTransaction};

use super::{bytes_of, field, js_bytes, object, random};

const NAME: &str = "cairn";
/// Raising it closes the database in tabs of an older release, which then tell their users to reload.
const VERSION: u32 = cairn_sync::FORMAT_VERSION as u32;

/// Every room's records, under `room id, section, key`.
pub const RECORDS: &str = "records";
/// This browser's rooms, by id.
pub const ROOMS: &str = "rooms";
/// Single values, by name.
pub const SETTINGS: &str = "settings";

#[wasm_bindgen]
extern "C" {
    /// `IdbDatabase`, with the options that web-sys lacks.
    type WithOptions;

    #[wasm_bindgen(method, catch)]
    fn transaction(
        this: &WithOptions,
        stores: Vec<String>,
        mode: &str,
        options: JsValue,
    ) -> Result<IdbTransaction, JsValue>;
}

/// Why the database failed, in words for the player.
#[derive(Clone, Debug)]
pub struct StoreError(pub String);

const FULL: &str = "its storage is full";

impl StoreError {
    pub fn is_full(&self) -> bool {
        self.0 == FULL
    }
}

impl From<JsValue> for StoreError {
    fn from(error: JsValue) -> Self {
        // Chromium has no name of its own for storage that the user has blocked.
        let is_denied =
            field(&error, "message").as_string().is_some_and(|text| text.contains("denied"));
        Self(match field(&error, "name").as_string().as_deref() {
            Some("QuotaExceededError") => FULL.into(),
            Some("VersionError") => {
                "a newer Cairn has taken over its storage, so reload the page".into()
            }
            Some(name) if name != "SecurityError" && !is_denied => {
                format!("its storage failed with {name}")
            }
            _ => "its storage is blocked".into(),
        })
    }
}

impl From<idb::Error> for StoreError {
    fn from(error: idb::Error) -> Self {
        match error {
            idb::Error::DomException(exception) => JsValue::from(exception).into(),
            idb::Error::AddFailed(error) | idb::Error::UpdateFailed(error) => error.into(),
            _ => JsValue::UNDEFINED.into(),
        }
    }
}

pub struct Database {
    raw: IdbDatabase,
    is_closed: Rc<Cell<bool>>,
    _listeners: [EventListener; 2],
}

impl Database {
    pub async fn open() -> Result<Self, StoreError> {
        let mut builder = idb::Database::builder(NAME).version(VERSION);
        for store in [RECORDS, ROOMS, SETTINGS] {
            builder = builder.add_object_store(ObjectStoreBuilder::new(store));
        }
        let raw = IdbDatabase::from(builder.build().await?);
        raw.set_onversionchange(None);
        let is_closed = Rc::new(Cell::new(false));
        // Staying open would block whoever is deleting or upgrading the database.
        let listeners = ["versionchange", "close"].map(|event| {
            let (database, is_closed) = (raw.clone(), is_closed.clone());
            EventListener::new(&raw, event, move |_| {
                database.close();
                is_closed.set(true);
            })
        });
        Ok(Self { raw, is_closed, _listeners: listeners })
    }

    /// Whether the browser has closed it, as it does when a site's data is cleared.
    pub fn is_closed(&self) -> bool {
        self.is_closed.get()
    }

    pub fn read(&self, stores: &[&str]) -> Result<Transaction, StoreError> {
        self.begin(stores, "readonly")
    }

    pub fn write(&self, stores: &[&str]) -> Result<Transaction, StoreError> {
        self.begin(stores, "readwrite")
    }

    fn begin(&self, stores: &[&str], mode: &str) -> Result<Transaction, StoreError> {
        // By default a commit may still be in the system's cache, and "saved" must survive a power cut.
        let options = object(&[("durability", &"strict".into())]);
        let stores = stores.iter().map(|&store| store.into()).collect();
        let raw = self.raw.unchecked_ref::<WithOptions>().transaction(stores, mode, options)?;
        let (ends, end) = unbounded();
        let listeners = [("complete", true), ("abort", false)].map(|(event, is_committed)| {
            let ends = ends.clone();
            EventListener::new(&raw, event, move |_| drop(ends.unbounded_send(is_committed)))
        });
        Ok(Transaction { raw, end, _listeners: listeners })
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        self.raw.close();
    }
}

/// Dropped without [`Self::commit`], it is rolled back.
pub struct Transaction {
    raw: IdbTransaction,
    end: UnboundedReceiver<bool>,
    _listeners: [EventListener; 2],
}

impl Transaction {
    pub fn store(&self, name: &str) -> Result<idb::ObjectStore, StoreError> {
        Ok(self.raw.object_store(name)?.into())
    }

    /// A setting that holds random bytes, which the first caller makes.
    pub async fn secret<const N: usize>(&self, name: &str) -> Result<[u8; N], StoreError> {
        let (settings, name) = (self.store(SETTINGS)?, JsValue::from(name));
        let stored = settings.get(name.clone())?.await?;
        if let Some(secret) = stored.and_then(|value| bytes_of(&value)?.try_into().ok()) {
            return Ok(secret);
        }
        let secret = random();
        settings.put(&js_bytes(&secret), Some(&name))?;
        Ok(secret)
    }

    pub async fn commit(mut self) -> Result<(), StoreError> {
        match self.end.next().await {
            Some(true) => Ok(()),
            _ => Err(JsValue::from(self.raw.error()).into()),
        }
    }
}

impl Drop for Transaction {
    fn drop(&mut self) {
        // It fails, harmlessly, if the transaction has ended.
        self.raw.abort().ok();
    }
}
