//! This browser's other tabs in the room, over BroadcastChannel. No tab leads: any may be frozen.
//!
//! Tabs announce themselves on the room's channel, `cairn/ROOM`, with `0, id`, and leave with
//! `1, id`. Each has a channel of its own, `cairn/ROOM/ID`, for `2, sender's id, frame`. This
//! layout never changes, so that tabs of different versions can at least notice each other.

use std::cell::{Cell, RefCell};

use cairn_sync::limits::{HEARTBEAT_MS, SILENCE_MS_MAX};
use cairn_sync::{PeerId, RoomId};
use litemap::LiteMap;
use web_sys::BroadcastChannel;

use super::library::Entry;
use super::{App, dom, show_problem};
use crate::browser::{bytes_of, data_of, js_bytes, now};

const HERE: u8 = 0;
const GONE: u8 = 1;
const FRAME: u8 = 2;
/// Sent alone on the room's channel, by a tab in any room.
const DELETED: u8 = 3;

struct Tab {
    channel: BroadcastChannel,
    heard_ms: u64,
}

impl Drop for Tab {
    fn drop(&mut self) {
        self.channel.close();
    }
}

pub struct Tabs {
    room: RoomId,
    id: PeerId,
    /// The room's channel and our own. `None` where the browser blocks them.
    channels: Option<[BroadcastChannel; 2]>,
    others: RefCell<LiteMap<PeerId, Tab>>,
    announced_ms: Cell<u64>,
}

fn channel_of(room: RoomId, id: PeerId) -> Option<BroadcastChannel> {
    BroadcastChannel::new(&format!("cairn/{room}/{:016x}", id.0)).ok()
}

/// Stops the tabs that have a room open, which would go on saving pieces of it.
pub fn announce_deletion(room: RoomId) {
    if let Ok(everyone) = BroadcastChannel::new(&format!("cairn/{room}")) {
        everyone.post_message(&js_bytes(&[DELETED])).ok();
        everyone.close();
    }
}

impl Tabs {
    pub fn new(room: RoomId, id: PeerId) -> Self {
        let everyone = BroadcastChannel::new(&format!("cairn/{room}")).ok();
        let channels = everyone.zip(channel_of(room, id)).map(<[_; 2]>::from);
        Self { room, id, channels, others: RefCell::default(), announced_ms: Cell::new(0) }
    }

    pub fn send(&self, to: PeerId, frame: &[u8]) {
        if let Some(tab) = self.others.borrow().get(&to) {
            self.post(&tab.channel, FRAME, frame);
        }
    }

    pub fn leave(&self) {
        self.announce(GONE);
        self.channels.iter().flatten().for_each(BroadcastChannel::close);
        self.others.take();
    }

    fn announce(&self, news: u8) {
        if let Some([everyone, _]) = &self.channels {
            self.post(everyone, news, &[]);
            self.announced_ms.set(now().ms);
        }
    }

    fn post(&self, channel: &BroadcastChannel, kind: u8, frame: &[u8]) {
        channel
            .post_message(&js_bytes(&[&[kind], &self.id.0.to_le_bytes()[..], frame].concat()))
            .ok();
    }

    /// Returns whether the tab is new to us.
    fn hear(&self, id: PeerId) -> bool {
        let mut others = self.others.borrow_mut();
        if let Some(tab) = others.get_mut(&id) {
            tab.heard_ms = now().ms;
            return false;
        }
        let tab = channel_of(self.room, id).map(|channel| Tab { channel, heard_ms: now().ms });
        tab.map(|tab| others.insert(id, tab)).is_some()
    }
}

impl App {
    /// Listens, and then asks the store about the time before. A deletion is announced once it is
    /// in the store, so one of the two finds it.
    pub(super) async fn watch_for_deletion(&'static self) {
        if let Some([everyone, _]) = &self.tabs.channels {
            dom::on(everyone, "message", |event| {
                if bytes_of(&data_of(event)).is_some_and(|message| message == [DELETED]) {
                    self.handle_deletion();
                }
            });
        }
        if self.visit.was_listed && matches!(Entry::is_listed(self.tabs.room).await, Ok(false)) {
            self.handle_deletion();
        }
    }

    fn handle_deletion(&self) {
        let advice = "It was removed from this browser in another tab";
        show_problem("This world was deleted", advice, false);
        self.close_deleted_world();
    }

    pub(super) fn start_tabs(&'static self) {
        for channel in self.tabs.channels.iter().flatten() {
            dom::on(channel, "message", |event| {
                self.receive_from_tab(&bytes_of(&data_of(event)).unwrap_or_default());
            });
        }
        self.tabs.announce(HERE);
    }

    pub(super) fn tick_tabs(&self) {
        let now_ms = now().ms;
        if now_ms - self.tabs.announced_ms.get() >= HEARTBEAT_MS {
            self.tabs.announce(HERE);
        }
        let others = self.tabs.others.borrow();
        let silent = others
            .iter()
            .find(|(_, tab)| now_ms - tab.heard_ms >= SILENCE_MS_MAX)
            .map(|(&id, _)| id);
        drop(others);
        silent.inspect(|&id| self.forget_tab(id));
    }

    fn forget_tab(&self, id: PeerId) {
        self.tabs.others.borrow_mut().remove(&id);
        self.with_mesh(|mesh, now_ms| mesh.handle_tab(id, false, now_ms));
    }

    fn receive_from_tab(&self, message: &[u8]) {
        let Some((&[kind, id @ ..], frame)) = message.split_first_chunk::<9>() else { return };
        let id = PeerId(u64::from_le_bytes(id));
        if kind == GONE {
            return self.forget_tab(id);
        }
        if self.tabs.hear(id) {
            self.tabs.announce(HERE);
            self.with_mesh(|mesh, now_ms| mesh.handle_tab(id, true, now_ms));
        }
        if kind == FRAME {
            self.receive_frame(id, frame.to_vec());
        }
    }
}
