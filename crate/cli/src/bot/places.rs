//! Named places.

use cairn_room::NamedPlace;
use serde::Serialize;

use super::Bot;
use crate::{Error, Look};

/// A spot that anyone in the room can go to.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Place {
    /// No other place has it.
    pub name: String,
    /// Where the feet go.
    pub position: [f64; 3],
    /// The view from there.
    pub look: Look,
}

/// Named places, which the whole room shares.
impl Bot {
    /// All of them, by name.
    pub fn places(&self) -> Vec<Place> {
        let shown = |NamedPlace { name, feet, look }| Place { name, position: feet, look };
        self.node.with(|me, _| me.places()).into_iter().map(shown).collect()
    }

    /// Names where the bot is. A place that has the name already is moved.
    pub fn save_place(&self, name: &str) -> Result<(), Error> {
        let place = NamedPlace { name: name.into(), feet: self.position(), look: self.look() };
        self.node.change(|me, now| me.save_place(place, now))
    }

    /// Puts the bot at a place at once.
    pub fn go_to_place(&self, name: &str) -> Result<(), Error> {
        let place = self.node.with(|me, _| me.place(name)).map_err(Error::refused)?;
        self.with_avatar(|avatar| (avatar.feet, avatar.look) = (place.feet, place.look));
        Ok(())
    }

    /// Deletes a place, whoever saved it.
    pub fn delete_place(&self, name: &str) -> Result<(), Error> {
        self.node.change(|me, now| me.delete_place(name, now))
    }
}
