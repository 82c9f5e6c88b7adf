//! A second copy of our edits, for the moments between making and saving them.
//!
//! If the world worker dies, its successor gets them. If the page closes, they go into
//! `localStorage`, the only store that can be written in time, and the next visit gets them.

use std::cell::RefCell;
use std::collections::VecDeque;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use cairn_sync::{PeerId, RoomId, is_unknown_receipt};
use serde_bytes::ByteBuf;

use super::memory::{self, PREFIX};

pub struct Receipts {
    unsaved: RefCell<VecDeque<ByteBuf>>,
    own_key: String,
    /// Keys of `localStorage` whose receipts we hold, to remove once all is saved.
    rescued_keys: RefCell<Vec<String>>,
}

impl Receipts {
    /// Starts with whatever earlier pages left for this room.
    pub fn recall(room: RoomId, id: PeerId) -> Self {
        let prefix = format!("{PREFIX}unsaved/{room}/");
        let (mut keys, mut unsaved) = (Vec::new(), VecDeque::new());
        for key in memory::keys_under(&prefix) {
            let text = memory::lasting().and_then(|storage| storage.get_item(&key).ok()?);
            let words = text.iter().flat_map(|text| text.split(' '));
            let receipts: Vec<_> = words.flat_map(|word| STANDARD_NO_PAD.decode(word)).collect();
            // A newer release's are left for it to find.
            if !receipts.iter().any(|receipt| is_unknown_receipt(receipt)) {
                unsaved.extend(receipts.into_iter().map(ByteBuf::from));
                keys.push(key);
            }
        }
        Self {
            unsaved: unsaved.into(),
            own_key: format!("{prefix}{:x}", id.0),
            rescued_keys: keys.into(),
        }
    }

    /// Oldest first.
    pub fn unsaved(&self) -> Vec<ByteBuf> {
        self.unsaved.borrow().iter().cloned().collect()
    }

    pub fn hold(&self, receipt: ByteBuf) {
        self.unsaved.borrow_mut().push_back(receipt);
    }

    pub fn release(&self, count: usize) {
        let mut unsaved = self.unsaved.borrow_mut();
        unsaved.drain(..count);
        if let Some(storage) = unsaved.is_empty().then(memory::lasting).flatten() {
            self.rescued_keys.take().iter().for_each(|key| drop(storage.remove_item(key)));
        }
    }

    /// For a world that is deleted.
    pub fn discard(&self) {
        self.unsaved.take();
    }

    /// Writes what is unsaved to `localStorage`. Returns whether nothing would be lost now.
    pub fn rescue(&self) -> bool {
        let words: Vec<String> =
            self.unsaved.borrow().iter().map(|receipt| STANDARD_NO_PAD.encode(receipt)).collect();
        if words.is_empty() {
            return true;
        }
        self.rescued_keys.borrow_mut().push(self.own_key.clone());
        memory::lasting()
            .is_some_and(|storage| storage.set_item(&self.own_key, &words.join(" ")).is_ok())
    }
}
