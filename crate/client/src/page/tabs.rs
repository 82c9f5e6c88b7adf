//! This browser's other tabs in the room, over BroadcastChannel. No tab leads: any may be frozen.
//!
//! Tabs announce themselves on the room's channel, `cairn/ROOM`, with `0, id`, and leave with
//! `1, id`. Each has a channel of its own, `cairn/ROOM/ID`, for `2, sender's id, frame`. This
//! layout never changes, so that tabs of different versions can at least notice each other.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use cairn_sync::limits::{HEARTBEAT_MS, SILENCE_MS_MAX};
use cairn_sync::{PeerId, RoomId};
use litemap::LiteMap;
use web_sys::BroadcastChannel;

use super::dom;
use crate::browser::{bytes_of, data_of, js_bytes, now};

const HERE: u8 = 0;
const GONE: u8 = 1;
const FRAME: u8 = 2;
/// Sent alone on the room's channel, by a tab in any room.
const DELETED: u8 = 3;

pub enum News {
    Came(PeerId),
    Went(PeerId),
    Frame(PeerId, Vec<u8>),
}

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

    pub fn on_deletion(&self, handle: impl Fn() + 'static) {
        if let Some([everyone, _]) = &self.channels {
            dom::on(everyone, "message", move |event| {
                if bytes_of(&data_of(event)).is_some_and(|message| message == [DELETED]) {
                    handle();
                }
            });
        }
    }

    pub fn start(self: &Rc<Self>, handle: impl Fn(News) + Clone + 'static) {
        for channel in self.channels.iter().flatten() {
            let handle = handle.clone();
            dom::listen(self, channel, "message", move |tabs, event| {
                tabs.receive(&bytes_of(&data_of(event)).unwrap_or_default(), &handle);
            });
        }
        self.announce(HERE);
    }

    /// Says that we are still here, and gives up on a tab that has not.
    pub fn tick(&self) -> Option<News> {
        let now_ms = now().ms;
        if now_ms - self.announced_ms.get() >= HEARTBEAT_MS {
            self.announce(HERE);
        }
        let mut others = self.others.borrow_mut();
        let (&id, _) = others.iter().find(|(_, tab)| now_ms - tab.heard_ms >= SILENCE_MS_MAX)?;
        others.remove(&id).map(|_| News::Went(id))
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

    fn receive(&self, message: &[u8], handle: impl Fn(News)) {
        let Some((&[kind, id @ ..], frame)) = message.split_first_chunk::<9>() else { return };
        let id = PeerId(u64::from_le_bytes(id));
        if kind == GONE {
            self.others.borrow_mut().remove(&id);
            return handle(News::Went(id));
        }
        if self.hear(id) {
            self.announce(HERE);
            handle(News::Came(id));
        }
        if kind == FRAME {
            handle(News::Frame(id, frame.to_vec()));
        }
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
