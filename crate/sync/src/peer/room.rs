//! The room document, as players use it: the world's name, their own, chat and places.

use super::{EditError, Peer};
use crate::document::{self, Document, Entry, Signing, WorldName, clean_line};
use crate::limits::{CHAT_CHARS_MAX, PLACES_MAX, SIGN_AGAIN_MS};
use crate::names::sorted_by_name;
use crate::operation::Body;
use crate::{ChatLine, NamedPlace, Now, PlayerId, PlayerName, clean_name};

impl Peer {
    /// Our own player.
    pub fn player(&self) -> PlayerId {
        self.player
    }

    /// It changes whenever anything in the room document does.
    pub fn document_digest(&self) -> u128 {
        self.document().digest()
    }

    /// Names the world.
    pub fn rename(&mut self, name: &str, now: Now) -> Result<(), EditError> {
        self.set_entry(&WorldName(clean_name(name)), now)
    }

    /// Says what our player is called. Call it as often as that may have changed. It enters the
    /// document only once they write something, so a visitor leaves no trace.
    pub fn set_player_name(&mut self, name: &str, colour: u32, now: Now) {
        let name = PlayerName::cleaned(name, colour);
        if self.name != name {
            self.name = name;
            if self.document().get::<Signing>(self.player.0).is_some() {
                self.sign_name(now);
            }
        }
    }

    /// What a player was last called, whether or not they are here.
    pub fn player_name(&self, player: PlayerId) -> Option<PlayerName> {
        let ours = self.name.clone().filter(|_| player == self.player);
        // Anyone can pose as anyone in presence, so what editors wrote comes first.
        let written = || self.document().get(player.0).map(|signing: Signing| signing.name);
        ours.or_else(written).or_else(|| {
            let (.., here) = self.others().find(|(.., presence)| presence.player == player)?;
            PlayerName::cleaned(&here.name, here.colour)
        })
    }

    /// Everyone else who is here or has written something, in the order of their ids.
    pub fn other_players(&self) -> Vec<PlayerId> {
        let written = self.document().all().map(|signing: Signing| signing.player);
        let here = self.others().map(|(.., presence)| presence.player);
        let mut players: Vec<PlayerId> = written.chain(here).collect();
        tiny_sort::stable::sort(&mut players);
        players.dedup();
        players.retain(|&id| id != self.player && self.player_name(id).is_some());
        players
    }

    /// Adds a line to the chat. Past the limit, the oldest falls off.
    pub fn say(&mut self, text: &str, now: Now) -> Result<(), EditError> {
        let text = clean_line(text);
        match text.chars().count() {
            0 => Err(EditError::Empty("a message")),
            count if count > CHAT_CHARS_MAX => Err(EditError::MessageTooLong(count)),
            _ => {
                let id = self.entropy.number();
                self.set_entry(
                    &ChatLine { id, player: self.player, unix_ms: now.unix_ms, text },
                    now,
                )
            }
        }
    }

    /// The chat, oldest first. A reply always comes after what it answers.
    pub fn chat(&self) -> Vec<ChatLine> {
        self.document().all().collect()
    }

    /// The next new line, ours included. Those that were loaded, or came with the world on a
    /// first visit, are not new.
    pub fn poll_chat(&mut self) -> Option<ChatLine> {
        self.replica.present.document.poll_news()
    }

    /// The named places, by name.
    pub fn places(&self) -> Vec<NamedPlace> {
        sorted_by_name(self.document().all(), |place: &NamedPlace| &place.name)
    }

    /// The place that has a name.
    pub fn place(&self, name: &str) -> Result<NamedPlace, EditError> {
        let name = clean_name(name);
        let found = self.document().all().find(|place: &NamedPlace| place.name == name);
        found.ok_or(EditError::NoSuchPlace(name))
    }

    /// Adds a place, or moves the one that has its name.
    pub fn save_place(&mut self, place: NamedPlace, now: Now) -> Result<(), EditError> {
        if clean_name(&place.name).is_empty() {
            return Err(EditError::Empty("a place's name"));
        }
        let place = place.cleaned().ok_or(EditError::PlaceOutside)?;
        if self.place(&place.name).is_err() && self.places().len() >= PLACES_MAX {
            return Err(EditError::TooManyPlaces);
        }
        self.set_listed(&place, now)
    }

    /// Deletes a place, whoever saved it.
    pub fn delete_place(&mut self, name: &str, now: Now) -> Result<(), EditError> {
        self.delete_entry(&self.place(name)?, now)
    }

    pub(super) fn document(&self) -> &Document {
        &self.replica.present.document
    }

    /// Puts our name in the document, unless it is there and recent.
    pub(super) fn sign_name(&mut self, now: Now) {
        let (Some(name), Ok(stamp)) = (self.name.clone(), self.next_stamp()) else { return };
        let is_current = |known: Signing| {
            known.name == name && known.unix_ms.abs_diff(now.unix_ms) < SIGN_AGAIN_MS
        };
        if !self.document().get(self.player.0).is_some_and(is_current) {
            let signing = Signing { player: self.player, name, unix_ms: now.unix_ms };
            self.write(stamp.time, [Body::Document(document::setting(&signing, stamp))], now);
        }
    }

    pub(super) fn set_entry(&mut self, entry: &impl Entry, now: Now) -> Result<(), EditError> {
        let stamp = self.next_stamp()?;
        self.sign_name(now);
        self.write(stamp.time, [Body::Document(document::setting(entry, stamp))], now);
        Ok(())
    }

    /// Sets an entry of a kind that must last until it is deleted.
    pub(super) fn set_listed<T: Entry>(&mut self, entry: &T, now: Now) -> Result<(), EditError> {
        if let Some(sinking) = self.document().sinking::<T>() {
            self.set_entry(&sinking, now)?;
        }
        self.set_entry(entry, now)
    }

    pub(super) fn delete_entry(&mut self, entry: &impl Entry, now: Now) -> Result<(), EditError> {
        let stamp = self.next_stamp()?;
        self.write(stamp.time, [Body::Document(document::deleting(entry, stamp))], now);
        Ok(())
    }
}
