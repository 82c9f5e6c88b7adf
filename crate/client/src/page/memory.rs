//! Small preferences in Web Storage. Where that is blocked they are simply not remembered.

use cairn_sync::{Link, RoomId};
use cairn_world::Stamp;
use gloo::utils::window;
use serde::Serialize;
use serde::de::DeserializeOwned;
use web_sys::Storage;

use crate::actions::Keymap;
use crate::browser::now;
use crate::hotbar::{Hotbar, Recent};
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

/// Leaves word for the page that is about to open a world at its new link, and a sign in the old room.
pub fn note_move(from: RoomId, to: &Link) {
    write(this_tab(), "moved", &to.room().to_string());
    write(lasting(), &format!("moved/{from}/{}", to.room()), &to.to_url(""));
}

/// Where this browser has moved a world to.
pub fn moved_to(room: RoomId) -> Option<Link> {
    let key = keys_under(&format!("{PREFIX}moved/{room}/")).pop()?;
    Link::from_url(&read::<String>(lasting(), &key[PREFIX.len()..])?).ok()?
}

/// Notes a world's name at once, for the next visit if it does not get into the world before.
pub fn note_name(room: RoomId, name: &str) {
    write(lasting(), &format!("name/{room}"), &(name, now().unix_ms));
}

/// With the time at which it was given.
pub fn noted_name(room: RoomId) -> Option<(String, u64)> {
    read(lasting(), &format!("name/{room}"))
}

pub fn forget_name(room: RoomId) {
    lasting().inspect(|storage| drop(storage.remove_item(&format!("{PREFIX}name/{room}"))));
}

/// So that going back, or a reload of another tab, does not bring the room back.
pub fn note_deletion(room: RoomId) {
    forget_room(room);
    write(lasting(), &format!("deleted/{room}"), &true);
}

pub fn is_deleted(room: RoomId) -> bool {
    read(lasting(), &format!("deleted/{room}")) == Some(true)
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

/// This tab's steps of undo.
pub fn steps(room: RoomId) -> Vec<Stamp> {
    read(this_tab(), &format!("steps/{room}")).unwrap_or_default()
}

pub fn set_steps(room: RoomId, steps: &[Stamp]) {
    write(this_tab(), &format!("steps/{room}"), &steps);
}

/// The commands that have been typed, the latest last.
pub fn lines() -> Vec<String> {
    read(lasting(), "lines").unwrap_or_default()
}

pub fn set_lines(lines: &[String]) {
    write(lasting(), "lines", &lines);
}

/// Every key of `localStorage` that starts with `prefix`.
pub fn keys_under(prefix: &str) -> Vec<String> {
    let Some(storage) = lasting() else { return Vec::new() };
    let keys = (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?);
    keys.filter(|key| key.starts_with(prefix)).collect()
}

/// Removes all that names a room.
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

pub fn keymap() -> Option<Keymap> {
    read(lasting(), "keys")
}

pub fn set_keymap(keymap: &Keymap) {
    write(lasting(), "keys", keymap);
}

pub fn settings() -> Option<Settings> {
    read(lasting(), "settings")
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

pub fn recent() -> Option<Recent> {
    read(lasting(), "recent")
}

pub fn set_recent(recent: &Recent) {
    write(lasting(), "recent", recent);
}

pub fn hotbar() -> Option<Hotbar> {
    read(lasting(), "hotbar")
}

pub fn set_hotbar(hotbar: &Hotbar) {
    write(lasting(), "hotbar", hotbar);
}
