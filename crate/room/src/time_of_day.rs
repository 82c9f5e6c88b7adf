//! A room's time of day. It stays where it was last put.

use cairn_sync::{Document, Map};
use serde::{Deserialize, Serialize};

use crate::entries::Entry;

const DAY_MINUTES: u16 = 24 * 60;

/// Minutes from midnight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TimeOfDay(pub u16);

impl TimeOfDay {
    /// That of a room in which nobody has set it.
    pub const USUAL: Self = Self(15 * 60);

    /// From 0 to 24, which are both midnight.
    pub fn from_hour(hour: f64) -> Option<Self> {
        (0.0..=24.0).contains(&hour).then(|| Self((hour * 60.0).round() as u16 % DAY_MINUTES))
    }

    /// From 0 to under 24.
    pub fn hour(self) -> f64 {
        f64::from(self.0) / 60.0
    }

    /// That of a room.
    pub fn of(document: &Document) -> Self {
        Self::get(document, 0).unwrap_or(Self::USUAL)
    }
}

impl Entry for TimeOfDay {
    const MAP: Map = Map::Time;

    fn key(&self) -> u64 {
        0
    }

    fn cleaned(self) -> Option<Self> {
        Some(self).filter(|it| it.0 < DAY_MINUTES)
    }
}
