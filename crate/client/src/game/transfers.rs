//! Files on their way in or out. A world goes in parts, so it is never whole in this memory.

use cairn_formats::{Conversion, Converted, Exported, Refusal};
use cairn_room::commands::Answer;
use cairn_room::{EditError, Excerpt, File, Opening, Participant, history};
use cairn_sync::{Chunk, Export, Link, Now, Peer, SharedCopy};
use cairn_world::{Bounds, Model, WorldPos};
use litemap::LiteMap;

use super::Failure;
use crate::messages::{
    ExportPart, FILE_PART_BYTES, FileCall, FilePart, ModelExport, Records, Reply, TransferId,
    decode, encode,
};

const RESTARTED: &str = "the world was restarted meanwhile: try again";
const PARTIAL: &str = "Not all of this world has arrived yet, so the file holds only a part.";

/// What one call came to.
pub(super) enum Outcome {
    Reply(Reply),
    /// A file's voxels, and where they go if that was said.
    Model(Model, Option<WorldPos>),
}

/// A `.cairn` file that is being written.
enum Writing {
    Backup(Export),
    Copy(SharedCopy),
}

impl Writing {
    fn progress(&self) -> f32 {
        match self {
            Self::Backup(backup) => backup.progress(),
            Self::Copy(copy) => copy.progress(),
        }
    }
}

enum Running {
    Import(Opening, FilePart),
    Export(Box<Writing>, TransferId, Vec<u8>),
    Excerpt(Excerpt, ModelExport),
    /// With the place of a model that is being read, and the progress.
    Converting(Option<WorldPos>, f32),
    Converted(Result<Vec<u8>, String>, Option<WorldPos>),
    Cancelled,
}

type Begun = Result<(), Failure>;
type Slice = Result<Option<Outcome>, Failure>;

/// The code that comes [later](super::Later): all but writing `.cairn` files, since a backup must
/// need no server.
#[derive(Clone, Copy)]
pub(super) struct FileCode {
    begin: fn(&mut Transfers, FileCall, Option<Bounds>, &mut Participant, Now) -> Begun,
    work: fn(&mut Transfers, &mut Peer) -> Slice,
}

impl FileCode {
    pub const CODE: Self = Self { begin: Transfers::begin_other, work: Transfers::work_on_other };
}

#[derive(Default)]
pub(super) struct Transfers {
    code: Option<FileCode>,
    /// Those that wait for the page to ask for their next part.
    imports: LiteMap<TransferId, Opening>,
    exports: LiteMap<TransferId, Box<Writing>>,
    running: Option<Running>,
    /// Those whose next part is to be refused.
    cancelled: Vec<TransferId>,
    /// The converter is still at work on a file that was cancelled.
    is_conversion_stale: bool,
    /// Encoded here, like its outcome, since the code for that comes later too.
    conversion: Option<Vec<u8>>,
    /// What the model's file that is being made holds, in words.
    contents: Option<String>,
}

fn take_records(opening: &mut Opening) -> Records {
    let Some(room) = opening.link().map(Link::room) else { return Records::new() };
    let records = opening.take_records().put.into_iter();
    records.map(|(key, bytes)| (key.in_room(room).into(), bytes.into())).collect()
}

fn outcome_of(bytes: &[u8]) -> Result<Converted, String> {
    decode::<Result<_, Refusal>>(bytes).map_err(|(_, cause)| cause)
}

impl Transfers {
    pub fn learn(&mut self, code: FileCode) {
        self.code = Some(code);
    }

    /// Whether it has a call's code.
    pub fn knows(&self, call: &FileCall) -> bool {
        self.code.is_some() || matches!(call, FileCall::ExportWorld(_) | FileCall::Abandon(_))
    }

    /// Begins a call that it [knows](Self::knows). A model gets the `selection`, or else all
    /// that is built.
    pub fn begin(
        &mut self,
        call: FileCall,
        selection: Option<Bounds>,
        me: &mut Participant,
        now: Now,
    ) -> Result<(), Failure> {
        match call {
            _ if call.transfer().is_some_and(|id| self.cancelled.contains(&id)) => {
                Err(EditError::Cancelled.into())
            }
            FileCall::ExportWorld(part) => self.begin_export(part, &mut me.peer, now),
            FileCall::Abandon(id) => {
                self.imports.remove(&id);
                self.exports.remove(&id);
                Ok(())
            }
            _ => (self.code.expect("it knows the call").begin)(self, call, selection, me, now),
        }
    }

    /// Does one slice of the part under way. The last gives its outcome.
    pub fn work(&mut self, peer: &mut Peer) -> Slice {
        match self.running.take() {
            None => Ok(Some(Outcome::Reply(Reply::Answer(Answer::Done)))),
            Some(Running::Cancelled) => Err(EditError::Cancelled.into()),
            Some(Running::Export(export, id, bytes)) => {
                Ok(self.write(export, id, bytes, peer).map(Outcome::Reply))
            }
            other => {
                self.running = other;
                (self.code.expect("it knew the call").work)(self, peer)
            }
        }
    }

    /// How far the file under way has come, from 0 to 1.
    pub fn progress(&self) -> Option<f32> {
        // A move reads what it writes, so it knows no size.
        let written = self.exports.iter().next().map(|(_, writing)| writing.progress());
        Some(match &self.running {
            None => return written,
            Some(Running::Import(_, FilePart { size: 0, .. })) => written.unwrap_or(1.0),
            Some(Running::Import(opening, part)) => {
                (part.offset - opening.unread() as u64) as f32 / part.size as f32
            }
            Some(Running::Export(writing, ..)) => writing.progress(),
            Some(Running::Excerpt(excerpt, _)) => excerpt.progress(),
            Some(Running::Converting(_, part)) => *part,
            Some(Running::Converted(..) | Running::Cancelled) => 1.0,
        })
    }

    /// Gives up every file, also those whose calls are still `queued`. Nothing of one is kept before
    /// its last part.
    pub fn cancel(&mut self, queued: Vec<TransferId>) {
        let running = match self.running.as_ref().filter(|it| !matches!(it, Running::Cancelled)) {
            Some(Running::Import(_, FilePart { id, .. }) | Running::Export(_, id, _)) => Some(id),
            _ => None,
        };
        let waiting = self.imports.iter().map(|it| it.0).chain(self.exports.iter().map(|it| it.0));
        self.cancelled.extend(waiting.chain(running).chain(&queued));
        self.is_conversion_stale |= self.is_waiting() && self.conversion.take().is_none();
        (self.imports, self.exports) = Default::default();
        self.running = self.running.take().map(|_| Running::Cancelled);
    }

    /// Whether nothing can be done until [`Self::handle_converted`].
    pub fn is_waiting(&self) -> bool {
        matches!(self.running, Some(Running::Converting(..)))
    }

    pub fn poll_conversion(&mut self) -> Option<Vec<u8>> {
        self.conversion.take_if(|_| !self.is_conversion_stale)
    }

    pub fn handle_converting(&mut self, part: f32) {
        if let Some(Running::Converting(_, progress)) = &mut self.running {
            *progress = part;
        }
    }

    pub fn handle_converted(&mut self, outcome: Result<Vec<u8>, String>) {
        if !std::mem::take(&mut self.is_conversion_stale)
            && let Some(Running::Converting(at, _)) = self.running
        {
            self.running = Some(Running::Converted(outcome, at));
        }
    }

    fn begin_other(
        &mut self,
        call: FileCall,
        selection: Option<Bounds>,
        me: &mut Participant,
        now: Now,
    ) -> Result<(), Failure> {
        match call {
            FileCall::Import(part) => self.begin_import(part, &me.peer, now)?,
            FileCall::ExportModel(wanted) => {
                let excerpt = Excerpt::new(me.world(), selection, wanted.has_ground)?;
                self.running = Some(Running::Excerpt(excerpt, wanted));
            }
            FileCall::ExportWorld(_) | FileCall::Abandon(_) => unreachable!("`begin` does these"),
        }
        Ok(())
    }

    fn begin_import(&mut self, mut part: FilePart, peer: &Peer, now: Now) -> Result<(), Failure> {
        let mut opening = match part.offset {
            0 if part.options.is_none() => Opening::Model(Vec::new()),
            0 => Opening::new(&part.bytes, part.at.is_none().then(|| peer.founding(part.id)), now),
            _ => self.imports.remove(&part.id).ok_or(RESTARTED)?,
        };
        part.offset += part.bytes.len() as u64;
        opening.push(&std::mem::take(&mut part.bytes), part.size)?;
        self.running = Some(Running::Import(opening, part));
        Ok(())
    }

    fn begin_export(&mut self, part: ExportPart, peer: &mut Peer, now: Now) -> Result<(), Failure> {
        // A backup is never refused. A move leaves this room, and so whoever has more of it.
        if part.is_for_move && part.is_first {
            peer.writer()?;
            history::check(peer, now)?;
        }
        let export = match part.is_first {
            true => Box::new(match part.is_to_share {
                true => {
                    let entries = cairn_room::signs::of_the_build(peer.document(), peer.world());
                    Writing::Copy(SharedCopy::new(peer.world(), entries, peer.is_complete()))
                }
                false => Writing::Backup(Export::new(peer)),
            }),
            false => self.exports.remove(&part.id).ok_or(RESTARTED)?,
        };
        self.running = Some(Running::Export(export, part.id, Vec::new()));
        Ok(())
    }

    fn work_on_other(&mut self, peer: &mut Peer) -> Slice {
        Ok(match self.running.take() {
            Some(Running::Import(opening, part)) => self.read(opening, part)?,
            Some(Running::Excerpt(mut excerpt, wanted)) => {
                match excerpt.work(peer.world(), peer.document())? {
                    Some((model, contents)) => {
                        self.contents = Some(contents);
                        self.convert(Conversion::Write(model, wanted.format, wanted.stem), None);
                    }
                    None => self.running = Some(Running::Excerpt(excerpt, wanted)),
                }
                None
            }
            Some(Running::Converted(converted, at)) => Some(match outcome_of(&converted?)? {
                Converted::Model(_, model, _) => Outcome::Model(decode(&model), at),
                Converted::File(Exported { bytes, companion, mut notes, .. }) => {
                    notes.insert(0, self.contents.take().unwrap_or_default());
                    notes.extend((!peer.is_complete()).then(|| PARTIAL.into()));
                    Outcome::Reply(Reply::File { bytes, companion, notes })
                }
                Converted::Question(..) => unreachable!("it was given options"),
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
            return Ok(Some(Outcome::Reply(Reply::Records(records))));
        }
        Ok(match (opening.finish()?, link) {
            (File::World(archive), Some(link)) => {
                let (link, name) = (link.to_url(""), archive.name());
                Some(Outcome::Reply(Reply::Room { link, name, records }))
            }
            (File::World(archive), None) => {
                Some(Outcome::Model(File::World(archive).into_model().0, part.at))
            }
            (File::Model(bytes), _) => {
                let Some(options) = part.options else {
                    return Ok(Some(Outcome::Model(decode(&bytes), part.at)));
                };
                self.convert(Conversion::Read(bytes.into(), options), part.at);
                None
            }
        })
    }

    fn write(
        &mut self,
        mut export: Box<Writing>,
        id: TransferId,
        mut bytes: Vec<u8>,
        peer: &mut Peer,
    ) -> Option<Reply> {
        let chunk = match &mut *export {
            Writing::Backup(backup) => backup.next_chunk(peer),
            Writing::Copy(copy) => copy.next_chunk(peer.world()),
        };
        match chunk {
            Chunk::Done(shortfall) => {
                let notes = shortfall.iter().map(|it| format!("Note: {it}.")).collect();
                return Some(Reply::File { bytes: bytes.into(), companion: None, notes });
            }
            Chunk::Bytes(block) => bytes.extend(block),
            Chunk::Pending => {}
        }
        if bytes.len() >= FILE_PART_BYTES {
            self.exports.insert(id, export);
            return Some(Reply::FilePart(bytes.into()));
        }
        self.running = Some(Running::Export(export, id, bytes));
        None
    }

    fn convert(&mut self, conversion: Conversion, at: Option<WorldPos>) {
        (self.conversion, self.running) =
            (Some(encode(&conversion)), Some(Running::Converting(at, 0.0)));
    }
}
