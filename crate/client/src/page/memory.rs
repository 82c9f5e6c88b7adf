//! Small preferences in Web Storage. Where that is blocked they are simply not remembered.

use cairn_sync::RoomId;
use gloo::utils::window;
use serde::Serialize;
use serde::de::DeserializeOwned;
use web_sys::Storage;

use crate::hotbar::Hotbar;
use crate::messages::{Place, Start};
use crate::profile::Profile;
use crate::settings::Settings;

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

/// Leaves word for the page that is about to open a world at its new link.
pub fn note_move(to: RoomId) {
    write(this_tab(), "moved", &to.to_string());
}

pub fn take_move(to: RoomId) -> bool {
    let is_moved = read(this_tab(), "moved") == Some(to.to_string());
    write(this_tab(), "moved", &"");
    is_moved
}

pub fn set_place(room: RoomId, place: Place) {
    for storage in [this_tab(), lasting()] {
        write(storage, &format!("place/{room}"), &place);
    }
}

/// Every key of `localStorage` that starts with `prefix`.
pub fn keys_under(prefix: &str) -> Vec<String> {
    let Some(storage) = lasting() else { return Vec::new() };
    let keys = (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?);
    keys.filter(|key| key.starts_with(prefix)).collect()
}

/// Removes the place and the unsaved edits of a room that is deleted.
pub fn forget_room(room: RoomId) {
    for key in keys_under(PREFIX).iter().filter(|key| key.contains(&room.to_string())) {
        [this_tab(), lasting()].iter().flatten().for_each(|storage| drop(storage.remove_item(key)));
    }
}

/// Returns whether that is news: whether another room was the last in use.
pub fn note_room_in_use(room: RoomId) -> bool {
    let is_news = read(lasting(), "room in use") != Some(room.to_string());
    if is_news {
        write(lasting(), "room in use", &room.to_string());
    }
    is_news
}

pub fn settings() -> Settings {
    read(lasting(), "settings").unwrap_or_default()
}

pub fn set_settings(settings: &Settings) {
    write(lasting(), "settings", settings);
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
