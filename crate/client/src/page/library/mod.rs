//! The rooms that this browser has been in, and its player's key.

mod destination;
mod entry;
mod persistence;
mod upkeep;

use std::cell::Cell;
use std::rc::Rc;

use cairn_sync::{Grant, Link};
use cairn_world::GroundKind;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

pub use self::destination::Destination;
use self::entry::PLAYER;
pub use self::entry::{Entry, any_ground};
pub use self::persistence::Persistence;
pub use self::upkeep::{Upkeep, copy_of_view};
use super::{dom, memory};
use crate::browser::database::{Database, ROOMS, SETTINGS, StoreError};
use crate::browser::{js_bytes, now, random};

/// The room that this page is in, and who as.
pub struct Visit {
    link: Link,
    /// True from making the room until its first save. Were it kept, a store that had lost its
    /// records would pass for the whole world.
    is_creator: Cell<bool>,
    player_seed: [u8; 32],
    /// A name that the world was given while it was closed, and when.
    new_name: Option<(String, u64)>,
    /// Whether the store had the room's entry once the visit had begun.
    was_listed: bool,
    /// False while the store lacks the room's entry: it was full, or has been wiped.
    is_recorded: Cell<bool>,
    was_wiped: Cell<bool>,
}

impl Visit {
    /// Enters a room. Without storage it plays on as a stranger, and the world worker reports why.
    /// `None` if the address names a room whose link is not stored.
    pub async fn begin(destination: Destination) -> Option<Self> {
        if let Ok(visit) = Self::begin_stored(&destination).await {
            return visit;
        }
        let player_seed = random();
        let link = match &destination {
            Destination::Any => Entry::new_room(any_ground(GroundKind::Meadow), player_seed).link,
            other => other.link()?.clone(),
        };
        Some(Self {
            is_creator: destination.room().is_none().into(),
            link,
            player_seed,
            new_name: None,
            was_listed: false,
            is_recorded: Cell::new(false),
            was_wiped: Cell::new(false),
        })
    }

    /// While no store has the link, the address is all that would bring the player back.
    pub fn show_address(&self) {
        let page = dom::page_url();
        dom::replace_url(&match self.was_listed || self.is_recorded.get() {
            true => Destination::address_of(&self.link, &page),
            false => self.link.to_url(&page),
        });
    }

    pub fn link(&self) -> &Link {
        &self.link
    }

    pub fn player_seed(&self) -> [u8; 32] {
        self.player_seed
    }

    pub fn is_creator(&self) -> bool {
        self.is_creator.get()
    }

    pub fn was_wiped(&self) -> bool {
        self.was_wiped.get()
    }

    pub fn new_name(&self) -> Option<(String, u64)> {
        memory::noted_name(self.link.room())
            .or(self.new_name.clone())
            .filter(|_| self.link.can_edit())
    }

    /// Whether the room has been deleted since the page set out to open it.
    pub async fn has_been_deleted(&self) -> bool {
        let room = self.link.room();
        memory::is_deleted(room)
            || self.was_listed && matches!(Entry::is_listed(room).await, Ok(false))
    }

    /// A visit that began just as its room was deleted has listed it again.
    pub fn handle_deletion(&self) {
        let room = self.link.room();
        if memory::is_deleted(room) {
            spawn_local(async move { drop(Entry::delete(room).await) });
        }
    }

    pub fn handle_saved(self: &Rc<Self>) {
        if self.is_creator.take() || !self.is_recorded.get() {
            spawn_local(self.clone().record());
        }
    }

    pub fn handle_wiped(&self) {
        self.was_wiped.set(true);
        self.is_recorded.set(false);
    }

    /// One transaction, so that two tabs opened at once get the same new room and player.
    async fn begin_stored(destination: &Destination) -> Result<Option<Self>, StoreError> {
        let database = Database::open().await?;
        let transaction = database.write(&[ROOMS, SETTINGS])?;
        let player_seed = transaction.secret(PLAYER).await?;
        let known = match destination.room() {
            Some(room) => Entry::read(&transaction, room).await?,
            None => Entry::read_all(&transaction).await?.into_iter().next(),
        };
        let was_known = known.is_some();
        let declined = known
            .as_ref()
            .filter(|it| destination.link().is_some_and(|link| !may_replace(it, link)));
        let declined =
            declined.map(|it| Destination::Stored { room: it.link.room(), is_view: false });
        let destination = declined.as_ref().unwrap_or(destination);
        let mut entry = match (destination, known) {
            (Destination::Link(link), known) => with_link(known, link.clone()),
            (_, Some(known)) => known,
            (Destination::Any, None) => {
                Entry::new_room(any_ground(GroundKind::Meadow), player_seed)
            }
            (Destination::Stored { .. }, None) => return Ok(None),
        };
        let link = match destination {
            Destination::Stored { is_view: true, .. } => entry.view_link.as_ref(),
            other => other.link(),
        };
        let link = link.unwrap_or(&entry.link).clone();
        let new_name =
            entry.new_name.take_if(|_| link.can_edit()).zip(Some(entry.used_unix_ms as u64));
        entry.used_unix_ms = now().unix_ms as f64;
        // A full store takes no writes, but what was read from it still holds.
        let is_recorded = entry.write(&transaction).is_ok() && transaction.commit().await.is_ok();
        Ok(Some(Self {
            link,
            is_creator: entry.is_creator.into(),
            player_seed,
            new_name,
            was_listed: was_known || is_recorded,
            is_recorded: is_recorded.into(),
            was_wiped: Cell::new(false),
        }))
    }

    /// After a save: puts the room and the player into a store that lacks them, and notes that
    /// the room is no longer new.
    async fn record(self: Rc<Self>) {
        let record = async {
            let database = Database::open().await?;
            let transaction = database.write(&[ROOMS, SETTINGS])?;
            let settings = transaction.store(SETTINGS)?;
            if settings.get(JsValue::from(PLAYER))?.await?.is_none() {
                settings.put(&js_bytes(&self.player_seed), Some(&PLAYER.into()))?;
            }
            let known = Entry::read(&transaction, self.link.room()).await?;
            Entry { is_creator: false, ..with_link(known, self.link.clone()) }
                .write(&transaction)?;
            transaction.commit().await
        };
        self.is_recorded.set(record.await.is_ok());
        self.show_address();
    }
}

/// A device link looks like any other, and cannot be undone.
fn may_replace(known: &Entry, link: &Link) -> bool {
    let question = "This link makes this browser another player's device, in place of who you have been in \
        this world. That cannot be undone. Open it only if it is from your own other device or recovery file.";
    !matches!(link.grant(), Some(Grant::Device(_)))
        || link.grant() == known.link.grant()
        || dom::confirm(question)
}

/// A link of one kind must not cost the one of the other kind that we had.
fn with_link(known: Option<Entry>, link: Link) -> Entry {
    match known {
        // The new one may turn out to be closed.
        Some(known) if link.can_edit() && !known.link.can_edit() => {
            Entry { view_link: Some(known.link.clone()), link, ..known }
        }
        Some(known) if link.can_edit() || !known.link.can_edit() => Entry { link, ..known },
        Some(known) => Entry { view_link: Some(link), ..known },
        None => Entry::new(link, false),
    }
}
