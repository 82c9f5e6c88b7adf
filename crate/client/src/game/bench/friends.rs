//! Ghosts between friends. They go as edits, so that each meshes them against their own world.

use cairn_sync::limits::SKETCH_BYTES_MAX;
use cairn_sync::{Peer, PeerId};
use cairn_world::{Edit, decode_exactly};
use litemap::LiteMap;
use serde_bytes::ByteBuf;

use super::ghost::Ghost;
use crate::messages::encode;
use crate::scene::Scene;

/// Our edits, as far as they fit one sketch.
#[derive(Default)]
pub(super) struct Parcel {
    edits: Vec<ByteBuf>,
    bytes: usize,
}

impl Parcel {
    pub fn add(&mut self, edit: &Edit) {
        if self.bytes < SKETCH_BYTES_MAX {
            let bytes = encode(edit);
            self.bytes += bytes.len() + 8;
            self.edits.push(bytes.into());
        }
    }

    /// Half a ghost would mislead, so one that is too large is empty. Friends still see its outline.
    pub fn finish(self) -> Vec<u8> {
        if (1..SKETCH_BYTES_MAX).contains(&self.bytes) { encode(&self.edits) } else { Vec::new() }
    }
}

#[derive(Default)]
pub(super) struct Friends {
    /// Which sketch of each the renderer has, or is about to get.
    shown: LiteMap<PeerId, u64>,
    /// With the edits that are yet to be decoded.
    making: Option<(PeerId, Ghost, Vec<ByteBuf>)>,
}

impl Friends {
    /// Returns whether there was anything to do.
    pub fn work(&mut self, peer: &Peer, scenes: &mut Vec<Scene>) -> bool {
        let Some((friend, ghost, edits)) = &mut self.making else {
            return self.begin(peer, scenes);
        };
        if ghost.take_in(peer.world()) {
            return true;
        }
        if let Some(bytes) = edits.pop().filter(|_| !ghost.is_too_large()) {
            decode_exactly::<Edit>(&bytes)
                .into_iter()
                .filter(|it| it.validate().is_ok())
                .for_each(|it| ghost.add(it));
        } else if let Some(surfaces) = ghost.work(peer.world()) {
            scenes.push(Scene::Ghost(Some(friend.0), surfaces));
            self.making = None;
        }
        true
    }

    fn begin(&mut self, peer: &Peer, scenes: &mut Vec<Scene>) -> bool {
        self.shown.retain(|&id, _| {
            let is_there = peer.sketches().any(|it| it.0 == id);
            scenes.extend((!is_there).then(|| Scene::Ghost(Some(id.0), Vec::new())));
            is_there
        });
        // The oldest news first, so that nobody who keeps moving holds up the rest.
        let news = peer.sketches().filter(|(id, number, _)| self.shown.get(id) != Some(number));
        let Some((id, number, bytes)) = news.min_by_key(|it| self.shown.get(&it.0).copied()) else {
            return false;
        };
        self.shown.insert(id, number);
        self.making = Some((id, Ghost::new(), decode_exactly(bytes).unwrap_or_default()));
        true
    }
}
