//! The rooms that this browser has been in, and its player's key.

use cairn_sync::Link;
use cairn_world::{Ground, GroundKind};
use wasm_bindgen::JsValue;

use crate::browser::database::{Database, ROOMS, SETTINGS, StoreError, Transaction};
use crate::browser::{field, js_bytes, now, object, random};

const LAST_ROOM: &str = "last room";
const PLAYER: &str = "player";

/// The room that this page is in, and who as.
pub struct Visit {
    pub link: Link,
    pub is_creator: bool,
    pub player_seed: [u8; 32],
}

struct Entry {
    link: Link,
    is_creator: bool,
}

impl Entry {
    fn new_meadow() -> Self {
        let ground = Ground { kind: GroundKind::Meadow, seed: u32::from_le_bytes(random()) };
        Self { link: Link::new(random(), ground), is_creator: true }
    }

    async fn read(transaction: &Transaction, room: JsValue) -> Result<Option<Self>, StoreError> {
        let entry = transaction.store(ROOMS)?.get(room)?.await?.unwrap_or_default();
        let link = field(&entry, "link").as_string().and_then(|url| Link::from_url(&url).ok()?);
        Ok(link.map(|link| Self { link, is_creator: field(&entry, "isCreator").is_truthy() }))
    }

    fn write(&self, transaction: &Transaction) -> Result<(), StoreError> {
        let room = self.link.room().to_string().into();
        let entry = object(&[
            ("link", &self.link.to_url("").into()),
            ("isCreator", &self.is_creator.into()),
            ("usedAt", &(now().unix_ms as f64).into()),
        ]);
        transaction.store(ROOMS)?.put(&entry, Some(&room))?;
        transaction.store(SETTINGS)?.put(&room, Some(&LAST_ROOM.into()))?;
        Ok(())
    }
}

impl Visit {
    /// Enters the room of `link`, or else the last one used, or else a new meadow. Without
    /// storage it plays on as a stranger, and the world worker reports why.
    pub async fn begin(link: Option<Link>) -> Self {
        Self::begin_stored(link.clone()).await.unwrap_or_else(|_| {
            let is_creator = link.is_none();
            Self {
                link: link.unwrap_or_else(|| Entry::new_meadow().link),
                is_creator,
                player_seed: random(),
            }
        })
    }

    /// One transaction, so that two tabs opened at once get the same new room and player.
    async fn begin_stored(link: Option<Link>) -> Result<Self, StoreError> {
        let database = Database::open().await?;
        let transaction = database.write(&[ROOMS, SETTINGS])?;
        let player_seed = transaction.secret(PLAYER).await?;
        let room = match &link {
            Some(link) => Some(link.room().to_string().into()),
            None => transaction.store(SETTINGS)?.get(JsValue::from(LAST_ROOM))?.await?,
        };
        let known = match room {
            Some(room) => Entry::read(&transaction, room).await?,
            None => None,
        };
        let entry = match (known, link.clone()) {
            // Opening a view link must not cost the edit link that we had.
            (Some(known), Some(link)) if link.can_edit() || !known.link.can_edit() => {
                Entry { link, ..known }
            }
            (Some(known), _) => known,
            (None, Some(link)) => Entry { link, is_creator: false },
            (None, None) => Entry::new_meadow(),
        };
        entry.write(&transaction)?;
        transaction.commit().await?;
        Ok(Self { link: link.unwrap_or(entry.link), is_creator: entry.is_creator, player_seed })
    }

    /// Puts the room and the player back into a store that was wiped.
    pub async fn record_again(&self) {
        let record = async {
            let database = Database::open().await?;
            let transaction = database.write(&[ROOMS, SETTINGS])?;
            transaction.store(SETTINGS)?.put(&js_bytes(&self.player_seed), Some(&PLAYER.into()))?;
            // The saved world says for itself whether it is complete.
            Entry { link: self.link.clone(), is_creator: false }.write(&transaction)?;
            transaction.commit().await
        };
        // If this fails, so do the world worker's saves, and those are reported.
        record.await.ok();
    }
}
