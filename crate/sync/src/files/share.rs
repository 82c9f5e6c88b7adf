//! The copy to share: a `.cairn` file that has the build alone.
//!
//! It is the ground, and then one unstamped edit for each region that differs from that, after
//! what signs say and the time of day. So two
//! worlds with the same voxels give the same bytes, whoever made them and however.
//!
//! Pages with made-up stamps would not do. A room whose voxels no operation accounts for lacks
//! history for ever, and a revert in it would leave holes. So whoever opens the file signs its
//! edits as one action of a player who exists for this alone.

use cairn_world::{Edit, RegionPos, Stamp, Voxel, World, WorldPos, decode_exactly};

use super::blocks::Writer;
use super::{FileError, Item, UNDECODABLE};
use crate::identity::Identity;
use crate::limits::BODY_BYTES_MAX;
use crate::replica::contents::Contents;
use crate::replica::document::update;
use crate::store::record::Record;
use crate::wire::operation::{Body, Header};
use crate::{
    Batch, Change, Chunk, Entropy, Link, Map, Now, Operation, PeerId, Player, Section, Seen,
    Shortfall, Stream, encode,
};

const STAMP: Stamp = Stamp { time: SharedCopy::TIME, ..Stamp::NEVER };

/// A copy to share that is being written. The world may change meanwhile.
pub struct SharedCopy {
    blocks: Writer,
    entries: Vec<Change>,
    /// `None` once the last block has been given.
    regions: Option<Vec<RegionPos>>,
    region_count: usize,
    is_world_partial: bool,
}

impl SharedCopy {
    /// That of all its writes. Any in the new room beats it, whatever the clocks say.
    pub const TIME: u64 = 1;

    /// Begins the file. `entries` are those of the room document that are part of the build.
    pub fn new(world: &World, mut entries: Vec<Change>, is_complete: bool) -> Self {
        tiny_sort::stable::sort_by_key(&mut entries, |it| it.key);
        let mut blocks = Writer::new();
        blocks.add(&Item::Ground(world.ground()));
        Self {
            blocks,
            entries,
            regions: Some(world.regions().collect()),
            region_count: world.regions().len(),
            is_world_partial: !is_complete,
        }
    }

    /// How much has been written, from 0 to 1.
    pub fn progress(&self) -> f32 {
        1.0 - self.regions.as_ref().map_or(0, Vec::len) as f32 / self.region_count.max(1) as f32
    }

    /// Does one region of it.
    pub fn next_chunk(&mut self, world: &World) -> Chunk {
        let Some(regions) = &mut self.regions else {
            let shortfall = Shortfall { is_world_partial: true, operations: 0 };
            return Chunk::Done(self.is_world_partial.then_some(shortfall));
        };
        while let Some(Change { map, key, value, .. }) = self.entries.pop() {
            let body = Body::Document(update::write(STAMP, map, key, value));
            self.blocks.add(&Item::Built(encode(&body)));
            if self.blocks.is_full() {
                return Chunk::Bytes(self.blocks.take_block());
            }
        }
        match regions.pop() {
            Some(region) => {
                for edit in
                    Edit::writes(built_in(world, region)).expect("what is written is in range")
                {
                    self.blocks.add(&Item::Built(encode(&Body::Voxels(edit))));
                }
                if !self.blocks.is_full() {
                    return Chunk::Pending;
                }
            }
            None => {
                self.blocks.add(&Item::End);
                self.regions = None;
            }
        }
        Chunk::Bytes(self.blocks.take_block())
    }

    /// All of it, a block at a time, each with the progress.
    pub fn write_all<E>(
        world: &World,
        entries: Vec<Change>,
        mut write: impl FnMut(Vec<u8>, f32) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut copy = Self::new(world, entries, true);
        loop {
            match copy.next_chunk(world) {
                Chunk::Bytes(bytes) => write(bytes, copy.progress())?,
                Chunk::Pending => {}
                Chunk::Done(_) => return Ok(()),
            }
        }
    }
}

/// What stands, and what is dug. Air in the sky would show the shape of what was deleted.
fn built_in(world: &World, region: RegionPos) -> Vec<(WorldPos, Voxel)> {
    let mut writes = Vec::new();
    world.visit_quadrants(region.bounds(), |at, quadrant| {
        let mut ground = [Voxel::AIR; 8 * 8 * 8];
        world.ground().read(at.bounds(), &mut ground);
        for (index, ground) in ground.iter().enumerate() {
            let voxel = quadrant.voxels.get(index);
            if voxel.is_solid() || (voxel == Voxel::AIR && *ground != Voxel::AIR) {
                writes.push((at.voxel(index), voxel));
            }
        }
    });
    writes
}

/// Builds a copy's edits again, as the first action of a new room.
pub(super) struct Rebuilder {
    unix_ms: u64,
    builder: Option<Identity>,
    seq: u64,
}

impl Rebuilder {
    pub fn new(now: Now) -> Self {
        Self { unix_ms: now.unix_ms, builder: None, seq: 0 }
    }

    /// Applies an edit to `contents`, and with a `room` adds it to that room's `records`.
    pub fn take(
        &mut self,
        body: Vec<u8>,
        contents: &mut Contents,
        room: Option<&(Link, Player)>,
        records: &mut Batch,
    ) -> Result<(), FileError> {
        // Writes are checked as they are decoded.
        let is_of_build = |it: &Body| match it {
            Body::Voxels(Edit::Writes(_)) => body.len() <= BODY_BYTES_MAX,
            Body::Document(update) => {
                matches!(update::read(update), Some((Map::Signs | Map::Time, ..)))
            }
            _ => false,
        };
        let decoded = decode_exactly(&body).ok().filter(is_of_build).ok_or(UNDECODABLE)?;
        contents.apply(STAMP, Some(&decoded));
        let Some((link, founder)) = room else { return Ok(()) };
        // The builder works in a room of its own, which the new one takes as its past.
        let builder = self.builder.get_or_insert_with(|| {
            let seed = founder.key().derive("cairn copy builder", &link.room().to_bytes());
            let mut entropy = Entropy::new(seed);
            let workshop = Link::new(entropy.bytes(), contents.world.ground());
            Identity::new(PeerId(0), &workshop, &Player::new(entropy.bytes()), &mut entropy)
        });
        let certificate = builder.certificate();
        if self.seq == 0 {
            let (player, room) = (certificate.device_id(), link.verifier().mark());
            let past = certificate.vouch.of_the_past(player, founder, room);
            records.put.push(Record::Certificate(past).store(Section::History));
        }
        self.seq += 1;
        let stamp = Stamp::new(SharedCopy::TIME, certificate.writer_id());
        let header = Header { stamp, stream: Stream::World, seq: self.seq, unix_ms: self.unix_ms };
        let record = Record::Operation(Operation::sign(header, Seen::default(), body, builder));
        for section in [Section::State, Section::History] {
            records.put.push(record.store(section));
        }
        Ok(())
    }
}
