//! Files on their way in or out. A world goes in parts, so it is never whole in this memory.

use cairn_formats::{Conversion, Converted};
use cairn_room::{File, Opening};
use cairn_sync::{Chunk, Export, Link, Now, Peer};
use cairn_world::{Model, WorldPos};
use litemap::LiteMap;

use super::Failure;
use crate::messages::{Answer, FILE_PART_BYTES, FilePart, Records, TransferId};

const RESTARTED: &str = "the world was restarted meanwhile: try again";
const PARTIAL: &str = "Not all of this world has arrived yet, so the file holds only a part.";

/// What one call came to.
pub(super) enum Outcome {
    Answer(Answer),
    /// A file's voxels, and where they go if that was said.
    Model(Model, Option<WorldPos>),
}

enum Running {
    Import(Opening, FilePart),
    Export(Box<Export>, TransferId, Vec<u8>),
    /// With the place of a model that is being read.
    Converting(Option<WorldPos>),
    Converted(Result<Converted, String>, Option<WorldPos>),
}

#[derive(Default)]
pub(super) struct Transfers {
    /// Those that wait for the page to ask for their next part.
    imports: LiteMap<TransferId, Opening>,
    exports: LiteMap<TransferId, Box<Export>>,
    running: Option<Running>,
    conversion: Option<Conversion>,
}

fn take_records(opening: &mut Opening) -> Records {
    let Some(room) = opening.link().map(Link::room) else { return Records::new() };
    let records = opening.take_records().put.into_iter();
    records.map(|(key, bytes)| (key.in_room(room).into(), bytes.into())).collect()
}

impl Transfers {
    /// How far the part under way has brought its file, from 0 to 1. Only an import can tell.
    pub fn progress(&self) -> Option<f32> {
        self.running.as_ref().map(|running| match running {
            Running::Import(opening, part) => {
                (part.offset - opening.unread() as u64) as f32 / part.size.max(1) as f32
            }
            _ => 0.0,
        })
    }

    /// Whether nothing can be done until [`Self::handle_converted`].
    pub fn is_waiting(&self) -> bool {
        matches!(self.running, Some(Running::Converting(_)))
    }

    pub fn poll_conversion(&mut self) -> Option<Conversion> {
        self.conversion.take()
    }

    pub fn handle_converted(&mut self, outcome: Result<Converted, String>) {
        if let Some(Running::Converting(at)) = self.running {
            self.running = Some(Running::Converted(outcome, at));
        }
    }

    pub fn begin_import(&mut self, mut part: FilePart, now: Now) -> Result<(), Failure> {
        let mut opening = match part.offset {
            0 => Opening::new(&part.bytes, part.at.is_none().then_some(part.id), now),
            _ => self.imports.remove(&part.id).ok_or(RESTARTED)?,
        };
        part.offset += part.bytes.len() as u64;
        opening.push(&std::mem::take(&mut part.bytes), part.size)?;
        self.running = Some(Running::Import(opening, part));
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

    pub fn begin_vox(&mut self, model: Model) {
        self.convert(Conversion::WriteVox(model), None);
    }

    pub fn abandon(&mut self, id: TransferId) {
        self.imports.remove(&id);
        self.exports.remove(&id);
    }

    /// Does one slice of the part under way. The last gives its outcome.
    pub fn work(&mut self, peer: &mut Peer) -> Result<Option<Outcome>, Failure> {
        Ok(match self.running.take() {
            Some(Running::Import(opening, part)) => self.read(opening, part)?,
            Some(Running::Export(export, id, bytes)) => {
                self.write(export, id, bytes, peer).map(Outcome::Answer)
            }
            Some(Running::Converted(converted, at)) => Some(match converted? {
                Converted::Model(model) => Outcome::Model(model, at),
                Converted::Vox(file) => {
                    let colours = file.colours_reduced_from.map(|count| {
                        format!("{count} colours were reduced to the 255 that a .vox file holds.")
                    });
                    let partial = (!peer.is_complete()).then(|| PARTIAL.into());
                    let notes = colours.into_iter().chain(partial).collect();
                    Outcome::Answer(Answer::File { bytes: file.bytes.into(), notes })
                }
            }),
            waiting => {
                self.running = waiting;
                None
            }
        })
    }

    fn read(&mut self, mut opening: Opening, part: FilePart) -> Result<Option<Outcome>, Failure> {
        if opening.work()? {
            self.running = Some(Running::Import(opening, part));
            return Ok(None);
        }
        let (records, link) = (take_records(&mut opening), opening.link().cloned());
        if !part.is_last {
            self.imports.insert(part.id, opening);
            return Ok(Some(Outcome::Answer(Answer::Records(records))));
        }
        Ok(match (opening.finish()?, link) {
            (File::World(archive), Some(link)) => {
                let (link, name) = (link.to_url(""), archive.name());
                Some(Outcome::Answer(Answer::Room { link, name, records }))
            }
            (File::World(archive), None) => {
                Some(Outcome::Model(Model::built(archive.world(), None), part.at))
            }
            (File::Model(bytes), _) => {
                self.convert(Conversion::Read(bytes.into()), part.at);
                None
            }
        })
    }

    fn write(
        &mut self,
        mut export: Box<Export>,
        id: TransferId,
        mut bytes: Vec<u8>,
        peer: &mut Peer,
    ) -> Option<Answer> {
        match export.next_chunk(peer) {
            Chunk::Done(shortfall) => {
                let notes = shortfall.iter().map(|it| format!("Note: {it}.")).collect();
                return Some(Answer::File { bytes: bytes.into(), notes });
            }
            Chunk::Bytes(block) => bytes.extend(block),
            Chunk::Pending => {}
        }
        if bytes.len() >= FILE_PART_BYTES {
            self.exports.insert(id, export);
            return Some(Answer::FilePart(bytes.into()));
        }
        self.running = Some(Running::Export(export, id, bytes));
        None
    }

    fn convert(&mut self, conversion: Conversion, at: Option<WorldPos>) {
        (self.conversion, self.running) = (Some(conversion), Some(Running::Converting(at)));
    }
}
