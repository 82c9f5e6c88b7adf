//! How a player likes the game to feel.

use cairn_room::TimeOfDay;
use serde::{Deserialize, Serialize};

use crate::scene::Lens;

/// Beyond this, cells would have to be wider than regions.
const HORIZON_MAX: u16 = 4096;

/// What does the drawing. Each has a budget of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Device {
    /// The CPU, which has a small part of even a weak GPU's speed.
    Software,
    /// The GPU of a phone or a tablet, with little memory and a battery to spare.
    Phone,
    /// Any other.
    #[default]
    Desktop,
}

/// The settings of one browser. Web Storage holds them by these field names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// How fast the view turns, against the usual speed.
    pub sensitivity_percent: u16,
    /// How fast one flies, against the usual speed.
    pub flight_percent: u16,
    /// From the top of the view to its bottom.
    pub field_of_view_degrees: u16,
    /// In voxels. Until the player sets it, it suits the device.
    pub view_distance: Option<u16>,
    /// See [`Lens::horizon`]. Until the player sets it, it suits the device.
    pub horizon: Option<u16>,
    /// See [`Lens::brightness_percent`].
    pub brightness_percent: u16,
    /// The time of day that this player sees, whatever the room's.
    pub own_time: Option<TimeOfDay>,
    /// How loud sounds are, against the loudest.
    pub volume_percent: u16,
    /// Whether moving the mouse up looks down.
    pub is_look_inverted: bool,
    /// Whether the player last chose the orbit camera.
    pub is_orbiting: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            sensitivity_percent: 100,
            flight_percent: 100,
            field_of_view_degrees: 70,
            view_distance: None,
            horizon: None,
            brightness_percent: 45,
            own_time: None,
            volume_percent: 50,
            is_look_inverted: false,
            is_orbiting: false,
        }
    }
}

impl Settings {
    /// What the camera sees.
    pub fn lens(self, device: Device) -> Lens {
        let (distance, horizon) = match device {
            Device::Software => (96, 1024),
            Device::Phone => (128, 2048),
            Device::Desktop => (192, HORIZON_MAX),
        };
        Lens {
            distance: self.view_distance.unwrap_or(distance),
            horizon: self.horizon.unwrap_or(horizon).min(HORIZON_MAX),
            field_of_view_degrees: self.field_of_view_degrees,
            brightness_percent: self.brightness_percent,
            time: self.own_time,
        }
    }
}
