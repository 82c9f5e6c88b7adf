//! Small preferences in Web Storage. Where that is blocked they are simply not remembered.

use cairn_sync::RoomId;
use gloo::utils::window;
use serde::Serialize;
use serde::de::DeserializeOwned;
use web_sys::Storage;

use crate::hotbar::Hotbar;
use crate::messages::{Place, Start};
use crate::profile::Profile;

/// Every key starts with this, which carries the version of the values' format.
pub const PREFIX: &str = "cairn/1/";

/// Shared by this browser's tabs.
pub fn lasting() -> Option<Storage> {
    window().local_storage().ok()?
}

/// This tab's own, and kept over a reload.
fn this_tab() -> Option<Storage> {
    window().session_storage().ok()?
}

fn read<T: DeserializeOwned>(storage: Option<Storage>, name: &str) -> Option<T> {
    serde_json::from_str(&storage?.get_item(&format!("{PREFIX}{name}")).ok()??).ok()
}

fn write(storage: Option<Storage>, name: &str, value: &impl Serialize) {
    if let (Some(storage), Ok(json)) = (storage, serde_json::to_string(value)) {
        storage.set_item(&format!("{PREFIX}{name}"), &json).ok();
    }
}

pub fn start(room: RoomId) -> Start {
    let name = format!("place/{room}");
    let reloaded = read(this_tab(), &name).map(Start::Reloaded);
    reloaded.or_else(|| read(lasting(), &name).map(Start::Returning)).unwrap_or(Start::Newcomer)
}

pub fn set_place(room: RoomId, place: Place) {
    for storage in [this_tab(), lasting()] {
        write(storage, &format!("place/{room}"), &place);
    }
}

pub fn profile() -> Option<Profile> {
    read(lasting(), "profile")
}

pub fn set_profile(profile: &Profile) {
    write(lasting(), "profile", profile);
}

pub fn hotbar() -> Hotbar {
    read(lasting(), "hotbar").unwrap_or_default()
}

pub fn set_hotbar(hotbar: &Hotbar) {
    write(lasting(), "hotbar", hotbar);
}
