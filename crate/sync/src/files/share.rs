//! The copy to share: a `.cairn` file that has the build alone.
//!
//! It is the ground, and then one unstamped edit for each region that differs from that. So two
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
use crate::store::record::Record;
use crate::wire::operation::{Body, Header};
use crate::{
    Batch, Chunk, Entropy, Link, Now, Operation, PeerId, Player, Section, Seen, Shortfall, Stream,
    encode,
};

/// Any write in the new room beats it, whatever the clocks say.
const FIRST_TIME: u64 = 1;

/// A copy to share that is being written. The world may change meanwhile.
pub struct SharedCopy {
    blocks: Writer,
    /// `None` once the last block has been given.
    regions: Option<Vec<RegionPos>>,
    is_world_partial: bool,
}

impl SharedCopy {
    /// Begins the file.
    pub fn new(world: &World, is_complete: bool) -> Self {
        let mut blocks = Writer::new();
        blocks.add(&Item::Ground(world.ground()));
        Self { blocks, regions: Some(world.regions().collect()), is_world_partial: !is_complete }
    }

    /// Does one region of it.
    pub fn next_chunk(&mut self, world: &World) -> Chunk {
        let Some(regions) = &mut self.regions else {
            let shortfall = Shortfall { is_world_partial: true, operations: 0 };
            return Chunk::Done(self.is_world_partial.then_some(shortfall));
        };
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

    /// All of it, a block at a time.
    pub fn write_all<E>(
        world: &World,
        mut write: impl FnMut(Vec<u8>) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut copy = Self::new(world, true);
        loop {
            match copy.next_chunk(world) {
                Chunk::Bytes(bytes) => write(bytes)?,
                Chunk::Pending => {}
                Chunk::Done(_) => return Ok(()),
            }
        }
    }
}

/// What stands, and what is dug. Air in the sky would show the shape of what was deleted.
fn built_in(world: &World, region: RegionPos) -> Vec<(WorldPos, Voxel)> {
    let mut writes = Vec::new();
    for at in region.bounds().quadrants() {
        let Some(quadrant) = world.quadrant(at) else { continue };
        let mut ground = [Voxel::AIR; 8 * 8 * 8];
        world.ground().read(at.bounds(), &mut ground);
        for (index, ground) in ground.iter().enumerate() {
            let voxel = quadrant.voxels.get(index);
            if voxel.is_solid() || (voxel == Voxel::AIR && *ground != Voxel::AIR) {
                writes.push((at.voxel(index), voxel));
            }
        }
    }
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

    /// Applies an edit to `world`, and with a `room` adds it to that room's `records`.
    pub fn take(
        &mut self,
        body: Vec<u8>,
        world: &mut World,
        room: Option<&(Link, Player)>,
        records: &mut Batch,
    ) -> Result<(), FileError> {
        // Writes are checked as they are decoded.
        match &decode_exactly(&body) {
            Ok(Body::Voxels(edit @ Edit::Writes(_))) if body.len() <= BODY_BYTES_MAX => {
                world.apply(Stamp { time: FIRST_TIME, ..Stamp::NEVER }, edit);
            }
            _ => return Err(UNDECODABLE),
        }
        let Some((link, founder)) = room else { return Ok(()) };
        // The builder works in a room of its own, which the new one takes as its past.
        let builder = self.builder.get_or_insert_with(|| {
            let seed = founder.key().derive("cairn copy builder", &link.room().to_bytes());
            let mut entropy = Entropy::new(seed);
            let workshop = Link::new(entropy.bytes(), world.ground());
            Identity::new(PeerId(0), &workshop, &Player::new(entropy.bytes()), &mut entropy)
        });
        let certificate = builder.certificate();
        if self.seq == 0 {
            let (player, room) = (certificate.device_id(), link.verifier().mark());
            let past = certificate.vouch.of_the_past(player, founder, room);
            records.put.push(Record::Certificate(past).store(Section::History));
        }
        self.seq += 1;
        let stamp = Stamp::new(FIRST_TIME, certificate.writer_id());
        let header = Header { stamp, stream: Stream::World, seq: self.seq, unix_ms: self.unix_ms };
        let record = Record::Operation(Operation::sign(header, Seen::default(), body, builder));
        for section in [Section::State, Section::History] {
            records.put.push(record.store(section));
        }
        Ok(())
    }
}
