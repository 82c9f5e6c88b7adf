//! What this browser knows of a room without opening its world.

use cairn_sync::{Link, Player, RoomId};
use cairn_world::{Ground, GroundKind};
use idb::KeyRange;
use wasm_bindgen::JsValue;

use crate::browser::database::{Database, RECORDS, ROOMS, SETTINGS, StoreError, Transaction};
use crate::browser::{field, js_bytes, now, object, random};
use crate::page::memory;

/// The setting that holds the secret of this browser's player.
pub(super) const PLAYER: &str = "player";

#[derive(Clone)]
pub struct Entry {
    pub link: Link,
    /// The last view link that was opened, where `link` can build.
    pub view_link: Option<Link>,
    pub is_creator: bool,
    pub used_unix_ms: f64,
    /// The world's name when it was last open.
    pub name: Option<String>,
    /// A name given while it was closed, as format version 1 kept it: with no time.
    pub new_name: Option<String>,
    /// The last view of it, as a `data:` URL.
    pub thumbnail: Option<String>,
}

/// One of a kind, by chance.
pub fn any_ground(kind: GroundKind) -> Ground {
    Ground { kind, seed: u32::from_le_bytes(random()) }
}

impl Entry {
    pub fn new(link: Link, is_creator: bool) -> Self {
        let used_unix_ms = now().unix_ms as f64;
        let (view_link, name, new_name, thumbnail) = Default::default();
        Self { link, view_link, is_creator, used_unix_ms, name, new_name, thumbnail }
    }

    /// A room that nobody has been in, and that this player owns.
    pub(super) fn new_room(ground: Ground, player_seed: [u8; 32]) -> Self {
        Self::new(Link::found(&Player::new(player_seed), random(), ground), true)
    }

    /// Adds such a room, and gives its link.
    pub async fn found(ground: Ground) -> Result<Link, StoreError> {
        let database = Database::open().await?;
        let transaction = database.write(&[ROOMS, SETTINGS])?;
        let entry = Self::new_room(ground, transaction.secret(PLAYER).await?);
        entry.write(&transaction)?;
        transaction.commit().await.map(|()| entry.link)
    }

    fn from_js(entry: &JsValue) -> Option<Self> {
        let text = |name| field(entry, name).as_string();
        Some(Self {
            link: Link::from_url(&text("link")?).ok()??,
            view_link: text("viewLink").and_then(|url| Link::from_url(&url).ok()?),
            is_creator: field(entry, "isCreator").is_truthy(),
            used_unix_ms: field(entry, "usedAt").as_f64().unwrap_or_default(),
            name: text("name"),
            new_name: text("newName"),
            thumbnail: text("thumbnail"),
        })
    }

    pub(super) async fn read(
        transaction: &Transaction,
        room: RoomId,
    ) -> Result<Option<Self>, StoreError> {
        let entry = transaction.store(ROOMS)?.get(JsValue::from(room.to_string()))?.await?;
        Ok(entry.as_ref().and_then(Self::from_js))
    }

    /// Every room, the last used first.
    pub(super) async fn read_all(transaction: &Transaction) -> Result<Vec<Self>, StoreError> {
        let entries = transaction.store(ROOMS)?.get_all(None, None)?.await?;
        let mut entries: Vec<Self> = entries.iter().filter_map(Self::from_js).collect();
        entries.retain(|entry| !memory::is_deleted(entry.link.room()));
        tiny_sort::stable::sort_by(&mut entries, |a, b| b.used_unix_ms.total_cmp(&a.used_unix_ms));
        Ok(entries)
    }

    pub(super) fn write(&self, transaction: &Transaction) -> Result<(), StoreError> {
        let entry = object(&[
            ("link", &self.link.to_url("").into()),
            ("viewLink", &self.view_link.as_ref().map(|link| link.to_url("")).into()),
            ("isCreator", &self.is_creator.into()),
            ("usedAt", &self.used_unix_ms.into()),
            ("name", &self.name.clone().into()),
            ("newName", &self.new_name.clone().into()),
            ("thumbnail", &self.thumbnail.clone().into()),
        ]);
        transaction.store(ROOMS)?.put(&entry, Some(&self.link.room().to_string().into()))?;
        Ok(())
    }

    /// Every room, the last used first.
    pub async fn list() -> Result<Vec<Self>, StoreError> {
        Self::read_all(&Database::open().await?.read(&[ROOMS])?).await
    }

    pub async fn is_listed(room: RoomId) -> Result<bool, StoreError> {
        Ok(Self::read(&Database::open().await?.read(&[ROOMS])?, room).await?.is_some())
    }

    /// Adds a room with its first records, all or none.
    pub async fn add(&self, records: &[[JsValue; 2]]) -> Result<(), StoreError> {
        let database = Database::open().await?;
        let transaction = database.write(&[ROOMS, RECORDS])?;
        self.write(&transaction)?;
        let store = transaction.store(RECORDS)?;
        for [key, bytes] in records {
            store.put(bytes, Some(key))?;
        }
        transaction.commit().await
    }

    /// Reads, changes and writes in one transaction. A room that was deleted stays deleted.
    pub async fn update(room: RoomId, change: impl FnOnce(&mut Self)) -> Result<(), StoreError> {
        let database = Database::open().await?;
        let transaction = database.write(&[ROOMS])?;
        if let Some(mut entry) = Self::read(&transaction, room).await? {
            change(&mut entry);
            entry.write(&transaction)?;
        }
        transaction.commit().await
    }

    /// Removes a room and all its records.
    pub async fn delete(room: RoomId) -> Result<(), StoreError> {
        let database = Database::open().await?;
        let transaction = database.write(&[ROOMS, RECORDS])?;
        transaction.store(ROOMS)?.delete(JsValue::from(room.to_string()))?;
        // A record's key is the room's id and then a section, which is never 255.
        let [first, past] =
            [0, u8::MAX].map(|section| js_bytes(&[&room.to_bytes()[..], &[section]].concat()));
        transaction.store(RECORDS)?.delete(KeyRange::bound(&first, &past, None, None)?)?;
        transaction.commit().await
    }
}
