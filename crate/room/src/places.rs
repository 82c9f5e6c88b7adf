//! Named places. They last until they are deleted.

use cairn_sync::{Change, Document, Map, clean_name};
use cairn_world::COORDINATE_MAX;
use cairn_world::physics::Look;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::EditError;
use crate::entries::{Entry, filled};
use crate::limits::PLACES_MAX;

/// Newcomers appear at the place of this name.
pub const SPAWN: &str = "Spawn";

/// A spot that anyone in the room can go to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NamedPlace {
    /// No other place has it.
    pub name: String,
    /// Where the middle of the soles goes.
    pub feet: [f64; 3],
    /// The view from there.
    pub look: Look,
}

impl Entry for NamedPlace {
    const MAP: Map = Map::Places;

    fn key(&self) -> u64 {
        xxh3_64(self.name.as_bytes())
    }

    fn cleaned(self) -> Option<Self> {
        let is_inside = |coordinate: &f64| coordinate.floor().abs() <= f64::from(COORDINATE_MAX);
        let is_sane = self.feet.iter().all(is_inside)
            && self.look.yaw.is_finite()
            && self.look.pitch.abs() <= std::f32::consts::FRAC_PI_2;
        let name = filled(clean_name(&self.name))?;
        is_sane.then_some(Self { name, ..self })
    }
}

pub(crate) fn find(document: &Document, name: &str) -> Result<NamedPlace, EditError> {
    let name = clean_name(name);
    NamedPlace::get(document, xxh3_64(name.as_bytes())).ok_or(EditError::NoSuchPlace(name))
}

/// Adds a place, or moves the one that has its name.
pub(crate) fn saving(document: &Document, place: NamedPlace) -> Result<Change, EditError> {
    if clean_name(&place.name).is_empty() {
        return Err(EditError::Empty("a place's name"));
    }
    let place = place.cleaned().ok_or(EditError::PlaceOutside)?;
    if find(document, &place.name).is_err() && NamedPlace::all(document).count() >= PLACES_MAX {
        return Err(EditError::TooManyPlaces);
    }
    Ok(place.setting())
}
