//! Keeps the model up with what players have done, and with what they have been told of it.

use std::collections::BTreeSet;

use cairn_sync::{Key, OperationId, Section, Source, Stream};
use cairn_world::{Cell, World};

use crate::model::{Deed, Fate, Model, read};
use crate::support::{Access, Room, Store};

pub struct Ledger {
    pub model: Model,
    /// Stores in which a record has been damaged.
    damaged: BTreeSet<usize>,
    /// How many operations each tab's running peer has made, in each stream.
    written: Vec<[u64; 2]>,
}

/// By the key that `docs/contributors/formats.md` gives it.
fn has(store: &Store, OperationId { source, seq }: OperationId) -> bool {
    let place = u128::from(source.writer.0) << 48 | u128::from(seq);
    let hash = (16 << 120 | (source.stream as u128) << 112 | place).to_be_bytes();
    store.records.contains_key(&Key { section: Section::History, hash })
}

impl Ledger {
    pub fn new(tabs: usize) -> Self {
        Self { model: Model::default(), damaged: BTreeSet::new(), written: vec![[0; 2]; tabs] }
    }

    pub fn has_damage(&self) -> bool {
        !self.damaged.is_empty()
    }

    /// Enters the operations that a tab has made since its world was `before`.
    pub fn enter(&mut self, room: &mut Room, tab: usize, before: &World, text: Option<String>) {
        let (real_ms, is_bot) = (room.real_ms(), room.tabs[tab].is_storeless);
        let (is_clock_right, peer) = (room.now(tab).unix_ms == real_ms, room.peer(tab));
        for (stream, written) in
            [Stream::World, Stream::Chat].into_iter().zip(&mut self.written[tab])
        {
            let source = Source { stream, writer: peer.writer().unwrap() };
            let last = peer.seq_reached(source);
            for id in
                (std::mem::replace(written, last) + 1..=last).map(|seq| OperationId { source, seq })
            {
                let (operation, mut writes) = (peer.log().get(id).unwrap(), Vec::new());
                if let Some(edit) = operation.edit() {
                    let note = |at, Cell { stamp, voxel, .. }| {
                        let write = (stamp.time, stamp.writer.0, voxel.bits());
                        writes.push((at, write, read(before, at)));
                    };
                    edit.visit_within(operation.stamp(), edit.bounds().unwrap(), note);
                }
                self.model.add(Deed {
                    id,
                    player: peer.player(),
                    real_ms,
                    is_clock_right,
                    writes,
                    entry: operation.entry().map(|(map, it)| (map, it.key, it.time)),
                    text: text.clone(),
                    holder: Some(tab),
                    receipt: (!is_bot).then_some(tab),
                    saved: None,
                    was_stored: false,
                    fate: Fate::Doubtful,
                });
            }
        }
    }

    /// Takes each peer at its word on what is saved, and holds each bot to its word on what is
    /// delivered.
    pub fn listen(&mut self, room: &Room) {
        for deed in &mut self.model.deeds {
            let Some(tab) = deed.holder.map(|holder| &room.tabs[holder]) else { continue };
            let peer = &tab.running.as_ref().expect("a holder is running").peer;
            if tab.is_storeless {
                let store = room.stores.iter().position(|store| has(store, deed.id));
                deed.was_stored |= store.is_some();
                if peer.undelivered() == 0 {
                    assert!(deed.was_stored, "a bot was told of a delivery that no store has had");
                    deed.saved = store.filter(|store| !self.damaged.contains(store));
                }
                continue;
            }
            let is_released = deed.receipt.take_if(|_| tab.receipts.is_empty()).is_some();
            // After a wipe it is saved again. After damage the peer cannot know that it should be.
            let is_still_saved = !self.damaged.contains(&tab.store) && peer.is_saved();
            let knows_of_wipes = tab.known_wipes == room.stores[tab.store].wipes;
            if knows_of_wipes && (is_released || is_still_saved) {
                deed.saved = Some(tab.store);
            }
        }
    }

    pub fn handle_opened(&mut self, room: &mut Room, tab: usize) {
        self.written[tab] = [0; 2];
        let (store, world) = (room.tabs[tab].store, room.peer(tab).world());
        for deed in &mut self.model.deeds {
            deed.holder.take_if(|&mut holder| holder == tab);
            if deed.receipt == Some(tab) {
                deed.holder = Some(tab);
                deed.assert_is_in(world, "a receipt was not recovered");
            }
            if deed.saved == Some(store) {
                deed.assert_is_in(world, "a saved edit did not load");
            }
        }
    }

    pub fn handle_closed(&mut self, tab: usize, loses_receipts: bool) {
        for deed in &mut self.model.deeds {
            deed.holder.take_if(|&mut holder| holder == tab);
            deed.receipt.take_if(|&mut keeper| keeper == tab && loses_receipts);
        }
    }

    /// A saved edit is both in the state and in the history, so it must outlive one bad record.
    pub fn handle_damaged(&mut self, store: usize) {
        if !self.damaged.insert(store) {
            self.handle_wiped(store);
        }
    }

    pub fn handle_wiped(&mut self, store: usize) {
        for deed in &mut self.model.deeds {
            deed.saved.take_if(|&mut saved| saved == store);
        }
    }

    /// Settles each operation's fate by what the faults have left, before any of that can spread.
    pub fn take_stock(&mut self, room: &Room) {
        let tabs = || room.tabs.iter().map(|tab| (tab, &tab.running.as_ref().unwrap().peer));
        let mut broken = BTreeSet::new();
        for deed in &mut self.model.deeds {
            let OperationId { source, seq } = deed.id;
            let is_held = tabs().any(|(tab, peer)| {
                (peer.log().get(deed.id).is_some() || has(&room.stores[tab.store], deed.id))
                    && peer.log().player_of(source.writer).is_some()
                    && (tab.access == Access::Edit || peer.seq_reached(source) >= seq)
            });
            let has_trace = tabs().any(|(tab, peer)| {
                peer.seq_reached(source) >= seq
                    || peer.log().get(deed.id).is_some()
                    || has(&room.stores[tab.store], deed.id)
                    || deed.shows_in(peer)
            });
            let is_sound = is_held || (deed.is_promised() && self.damaged.is_empty());
            deed.fate = match is_sound && !broken.contains(&source) {
                true => Fate::Kept,
                false if has_trace || deed.is_promised() => Fate::Doubtful,
                false => Fate::Gone,
            };
            broken.extend((deed.fate != Fate::Kept).then_some(source));
        }
    }
}
