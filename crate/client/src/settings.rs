//! How a player likes the game to feel.

use serde::{Deserialize, Serialize};

use crate::scene::Lens;

/// In voxels. A software renderer has a small part of even a weak GPU's speed.
const VIEW_DISTANCE: u16 = 192;
const VIEW_DISTANCE_IN_SOFTWARE: u16 = 96;

/// The settings of one browser. Web Storage holds them by these field names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// How fast the view turns, against the usual speed.
    pub sensitivity_percent: u16,
    /// From the top of the view to its bottom.
    pub field_of_view_degrees: u16,
    /// In voxels. Until the player sets it, it suits the renderer.
    pub view_distance: Option<u16>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { sensitivity_percent: 100, field_of_view_degrees: 70, view_distance: None }
    }
}

impl Settings {
    /// What the camera sees, given whether the renderer runs on the CPU.
    pub fn lens(self, is_software: bool) -> Lens {
        let suited = if is_software { VIEW_DISTANCE_IN_SOFTWARE } else { VIEW_DISTANCE };
        Lens {
            distance: self.view_distance.unwrap_or(suited),
            field_of_view_degrees: self.field_of_view_degrees,
        }
    }
}
