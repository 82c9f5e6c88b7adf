//! Who our player is, where they stand, and how they like the game to feel.

use std::cell::{Cell, RefCell};

use cairn_room::TimeOfDay;
use cairn_sync::{Player, PlayerId, RoomId, clean_name};

use super::memory;
use crate::messages::{Place, Start};
use crate::profile::Profile;
use crate::settings::Settings;

pub enum ProfileChange {
    /// An empty one brings back the name that they started with.
    Name(String),
    Colour(u32),
}

pub struct Visitor {
    room: RoomId,
    player: PlayerId,
    profile: RefCell<Profile>,
    settings: Cell<Settings>,
    previewed_time: Cell<Option<TimeOfDay>>,
    /// `None` until they have a place.
    place: Cell<Option<Place>>,
}

impl Visitor {
    pub fn recall(room: RoomId, player_seed: [u8; 32]) -> Self {
        let player = Player::new(player_seed).id();
        let profile = memory::profile().unwrap_or_else(|| Profile::of(player)).into();
        Self {
            room,
            player,
            profile,
            settings: memory::settings().unwrap_or_default().into(),
            previewed_time: Cell::new(None),
            place: Cell::new(None),
        }
    }

    pub fn profile(&self) -> Profile {
        self.profile.borrow().clone()
    }

    pub fn change(&self, change: ProfileChange) -> Profile {
        self.follow_other_tabs();
        let mut profile = self.profile.borrow_mut();
        match change {
            ProfileChange::Colour(colour) => profile.colour = colour,
            ProfileChange::Name(name) => {
                let name = Some(clean_name(&name)).filter(|name| !name.is_empty());
                profile.name = name.unwrap_or_else(|| Profile::of(self.player).name);
            }
        }
        memory::set_profile(&profile);
        profile.clone()
    }

    /// Takes what other tabs have stored, and gives the profile if that is news.
    pub fn follow_other_tabs(&self) -> Option<Profile> {
        memory::settings().inspect(|&stored| self.settings.set(stored));
        memory::profile().filter(|stored| self.profile.replace(stored.clone()) != *stored)
    }

    pub fn settings(&self) -> Settings {
        self.settings.get()
    }

    /// With the time of day that they are trying out.
    pub fn previewed_settings(&self) -> Settings {
        let settings = self.settings();
        Settings { own_time: self.previewed_time.get().or(settings.own_time), ..settings }
    }

    pub fn preview_time(&self, time: Option<TimeOfDay>) {
        self.previewed_time.set(time);
    }

    /// Changes one, and leaves the rest as the last tab to touch them did.
    pub fn change_settings(&self, change: impl FnOnce(&mut Settings)) {
        let mut settings = memory::settings().unwrap_or(self.settings());
        change(&mut settings);
        self.settings.set(settings);
        memory::set_settings(&settings);
    }

    /// Where a world worker is to put them.
    pub fn start(&self) -> Start {
        self.place.get().map_or_else(|| memory::start(self.room), Start::Reloaded)
    }

    pub fn set_place(&self, place: Place) {
        self.place.set(Some(place));
    }

    pub fn forget_place(&self) {
        self.place.set(None);
    }

    pub fn remember_place(&self) {
        self.carry_place_to(self.room);
    }

    /// Has them start in a room where they stand now.
    pub fn carry_place_to(&self, room: RoomId) {
        self.place.get().inspect(|&place| memory::set_place(room, place));
    }
}
