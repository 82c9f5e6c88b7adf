//! Writes a peer's world as a `.cairn` file, a block at a time. The peer may go on meanwhile.

use cairn_world::{Page, RegionPos, World};

use super::Item;
use super::blocks::Writer;
use crate::identity::certificate::Vouch;
use crate::limits::{PACKED_PAGES_MAX, VECTOR_PART_ENTRIES};
use crate::replica::{Coverage, Replica};
use crate::store::Holdings;
use crate::store::recall::{Cursor, Step};
use crate::store::record::Record;
use crate::{Key, Peer, Read, Section};

/// What a file lacks of its room.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shortfall {
    /// Not all of the world had arrived.
    pub is_world_partial: bool,
    /// The file has the effect of this many operations, and not who made them or what they replaced.
    pub operations: u64,
}

impl std::fmt::Display for Shortfall {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (self.is_world_partial, self.operations) {
            (true, _) => {
                f.write_str("not all of the world has arrived, so the file holds only a part")
            }
            (false, 1) => f.write_str("the file's history lacks 1 operation"),
            (false, count) => {
                write!(f, "the file's history lacks {count} operations")
            }
        }
    }
}

/// What comes next of a file.
pub enum Chunk {
    /// These bytes.
    Bytes(Vec<u8>),
    /// Nothing yet: call again, after any [`Peer::poll_read`] has been answered.
    Pending,
    /// The file is whole. With what it lacks, if anything.
    Done(Option<Shortfall>),
}

/// A checkpoint, from the start of which it has its coverage: its pages hold at least that.
struct Checkpoint {
    section: Section,
    document: Vec<Vec<u8>>,
    regions: Vec<RegionPos>,
    coverage: Option<Coverage>,
}

enum Stage {
    Checkpoint(Checkpoint),
    Log(Vec<Vouch>, Cursor),
    Done,
}

/// A `.cairn` file that is being written. It holds nothing of the link.
pub struct Export {
    blocks: Writer,
    stage: Stage,
    is_world_partial: bool,
    /// The operations whose effect the file has, and that it has not been given yet.
    unwritten: u64,
    /// Regions and operations: about how many there are, and how many have been written.
    items: u64,
    items_done: u64,
}

/// Pages are slow to code, and operations quick to copy.
const PAGES_A_SLICE: usize = 4;

impl Checkpoint {
    fn new(section: Section, replica: &Replica) -> Self {
        let contents = replica.contents(section);
        let (document, regions) = (contents.document.encode(), contents.world.regions().collect());
        let coverage = Coverage { is_complete: false, ..replica.coverage(section) };
        Self { section, document, regions, coverage: Some(coverage) }
    }

    fn next_page(&mut self, world: &World) -> Option<Vec<u8>> {
        match world.regions().len() > PACKED_PAGES_MAX {
            true => world.next_page_bytes(&mut self.regions),
            false => world.next_page(&mut self.regions).map(Page::encode),
        }
    }

    fn next_item(&mut self, replica: &Replica) -> Option<Item> {
        let record = if let Some(document) = self.document.pop() {
            Record::Document(document)
        } else if let Some(bytes) = self.next_page(&replica.contents(self.section).world) {
            Record::Page(bytes)
        } else if let Some(vector) = self.coverage.as_mut()?.vector.split_off(VECTOR_PART_ENTRIES) {
            Record::Coverage(Coverage { vector, is_complete: false })
        } else {
            Record::Coverage(self.coverage.take()?)
        };
        Some(if self.section == Section::State { Item::State(record) } else { Item::Past(record) })
    }
}

impl Export {
    /// Begins the file.
    pub fn new(peer: &mut Peer) -> Self {
        let (mut blocks, replica) = (Writer::new(), peer.holdings().replica());
        blocks.add(&Item::Ground(replica.present().world.ground()));
        let stage = Stage::Checkpoint(Checkpoint::new(Section::State, replica));
        let regions = |section| replica.contents(section).world.regions().len() as u64;
        let items =
            regions(Section::State) + regions(Section::History) + replica.log().held().len();
        let is_world_partial = !replica.is_complete();
        Self { blocks, stage, is_world_partial, unwritten: 0, items, items_done: 0 }
    }

    /// How much has been written, from 0 to 1.
    pub fn progress(&self) -> f32 {
        self.items_done.min(self.items) as f32 / self.items.max(1) as f32
    }

    /// Does a few milliseconds of it.
    pub fn next_chunk(&mut self, peer: &mut Peer) -> Chunk {
        if matches!(self.stage, Stage::Done) {
            let Self { is_world_partial, unwritten: operations, .. } = *self;
            let shortfall = Shortfall { is_world_partial, operations };
            return Chunk::Done(Some(shortfall).filter(|&it| it != Shortfall::default()));
        }
        let mut pages = 0;
        while !self.blocks.is_full() && !matches!(self.stage, Stage::Done) {
            pages += usize::from(matches!(self.stage, Stage::Checkpoint(_)));
            if pages > PAGES_A_SLICE || !self.advance(peer.holdings()) {
                return Chunk::Pending;
            }
            self.items_done += 1;
        }
        Chunk::Bytes(self.blocks.take_block())
    }

    /// All of it, for a caller whose store answers at once. Each block comes with the progress.
    pub fn write_all<E>(
        peer: &mut Peer,
        mut read: impl FnMut(Read) -> Result<Vec<(Key, Vec<u8>)>, E>,
        mut write: impl FnMut(Vec<u8>, f32) -> Result<(), E>,
    ) -> Result<Option<Shortfall>, E> {
        let mut export = Self::new(peer);
        loop {
            if let Some(keys) = peer.poll_read() {
                peer.handle_read(read(keys)?);
            }
            match export.next_chunk(peer) {
                Chunk::Bytes(bytes) => write(bytes, export.progress())?,
                Chunk::Pending => {}
                Chunk::Done(shortfall) => return Ok(shortfall),
            }
        }
    }

    /// Returns `false` while it waits for the store.
    fn advance(&mut self, holdings: &mut Holdings) -> bool {
        let replica = holdings.replica();
        match &mut self.stage {
            Stage::Checkpoint(checkpoint) => match checkpoint.next_item(replica) {
                Some(item) => self.blocks.add(&item),
                None if checkpoint.section == Section::State => {
                    *checkpoint = Checkpoint::new(Section::History, replica);
                }
                // Only now, so that it has every operation whose effect is in a page.
                None => {
                    let log = replica.log();
                    self.unwritten = log.held().len().saturating_add(replica.lacking().len());
                    let vouches: Vec<Vouch> = log.certificates().map(|it| it.vouch).collect();
                    for Vouch { writer, device, .. } in &vouches {
                        let (device, player) =
                            (device.player_id(), log.player_of(writer.writer_id()));
                        if let Some(player) = player.filter(|&player| player != device) {
                            self.blocks.add(&Item::Device(device, player));
                        }
                    }
                    self.stage = Stage::Log(vouches, Cursor::new(log.held().ranges().collect()));
                }
            },
            Stage::Log(vouches, cursor) => match vouches.pop() {
                Some(vouch) => self.blocks.add(&Item::Writer(vouch)),
                None => match holdings.advance(cursor) {
                    Step::Writer(_) => {}
                    Step::Operation(operation) => {
                        self.blocks.add(&Item::Operation(operation));
                        self.unwritten -= 1;
                    }
                    Step::Waiting => return false,
                    Step::Done => {
                        self.blocks.add(&Item::End);
                        self.stage = Stage::Done;
                    }
                },
            },
            Stage::Done => {}
        }
        true
    }
}
