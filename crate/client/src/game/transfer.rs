//! Files on their way in or out. Each goes in parts, so that none is ever whole in this memory.

use cairn_sync::{Chunk, Export, File, FileError, Import, Link, Now, Peer, Shortfall};
use litemap::LiteMap;

use super::Failure;
use crate::messages::{FILE_PART_BYTES, FilePart, Records, TransferId};

const RESTARTED: &str = "the world was restarted meanwhile: try again";

/// What one part came to.
pub(super) enum Outcome {
    /// More of the file is wanted. With the records of a new room so far.
    Read(Records),
    /// The file has ended. With the rest of its records, and the link if it has become a room.
    Imported(File, Option<cairn_world::WorldPos>, Option<Link>, Records),
    Written(Vec<u8>),
    Exported(Vec<u8>, Option<Shortfall>),
}

enum Running {
    Import(Box<Import>, FilePart),
    Export(Box<Export>, TransferId, Vec<u8>),
}

#[derive(Default)]
pub(super) struct Transfers {
    /// Those that wait for the page to ask for their next part.
    imports: LiteMap<TransferId, Box<Import>>,
    exports: LiteMap<TransferId, Box<Export>>,
    running: Option<Running>,
}

fn take_records(import: &mut Import) -> Records {
    let Some(room) = import.link().map(Link::room) else { return Records::new() };
    let records = import.take_records().put.into_iter();
    records.map(|(key, bytes)| (key.in_room(room).into(), bytes.into())).collect()
}

impl Transfers {
    /// How far the part under way has brought its file, from 0 to 1. An export cannot tell.
    pub fn progress(&self) -> Option<f32> {
        self.running.as_ref().map(|running| match running {
            Running::Import(_, part) => part.offset as f32 / part.size.max(1) as f32,
            Running::Export(..) => 0.0,
        })
    }

    pub fn begin_import(&mut self, mut part: FilePart, now: Now) -> Result<(), Failure> {
        let mut import = match part.offset {
            0 => Box::new(Import::new(part.at.is_none().then_some(part.id), now)),
            _ => self.imports.remove(&part.id).ok_or(RESTARTED)?,
        };
        import.push(&std::mem::take(&mut part.bytes))?;
        import.check_size(part.size)?;
        self.running = Some(Running::Import(import, part));
        Ok(())
    }

    pub fn begin_export(
        &mut self,
        id: TransferId,
        is_first: bool,
        peer: &mut Peer,
    ) -> Result<(), Failure> {
        let export = match is_first {
            true => Box::new(Export::new(peer)),
            false => self.exports.remove(&id).ok_or(RESTARTED)?,
        };
        self.running = Some(Running::Export(export, id, Vec::new()));
        Ok(())
    }

    pub fn abandon(&mut self, id: TransferId) {
        self.imports.remove(&id);
        self.exports.remove(&id);
    }

    /// Does one slice of the part under way. The last gives its outcome.
    pub fn work(&mut self, peer: &mut Peer) -> Result<Option<Outcome>, FileError> {
        match self.running.take() {
            None => {}
            Some(Running::Import(mut import, part)) => {
                if import.work()? {
                    self.running = Some(Running::Import(import, part));
                    return Ok(None);
                }
                let (records, link) = (take_records(&mut import), import.link().cloned());
                if part.is_last {
                    return Ok(Some(Outcome::Imported(import.finish()?, part.at, link, records)));
                }
                self.imports.insert(part.id, import);
                return Ok(Some(Outcome::Read(records)));
            }
            Some(Running::Export(mut export, id, mut bytes)) => {
                match export.next_chunk(peer) {
                    Chunk::Done(shortfall) => return Ok(Some(Outcome::Exported(bytes, shortfall))),
                    Chunk::Bytes(block) => bytes.extend(block),
                    Chunk::Pending => {}
                }
                if bytes.len() >= FILE_PART_BYTES {
                    self.exports.insert(id, export);
                    return Ok(Some(Outcome::Written(bytes)));
                }
                self.running = Some(Running::Export(export, id, bytes));
            }
        }
        Ok(None)
    }
}
