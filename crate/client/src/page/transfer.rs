//! Carries files to and from the world worker, a part at a time.

use cairn_formats::Options;
use cairn_sync::Link;
use cairn_world::WorldPos;
use js_sys::{Array, Uint8Array};
use serde_bytes::ByteBuf;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

use super::library::Entry;
use super::outlet::Outlet;
use crate::browser::database::StoreError;
use crate::browser::{js_bytes, random};
use crate::messages::{
    Call, ExportPart, FILE_PART_BYTES, FileCall, FilePart, ModelExport, Records, Reply, TransferId,
};

const UNREADABLE: &str = "it could not be read";

/// A file that has been made.
pub struct Exported {
    pub parts: Array,
    /// A file that belongs beside it, with its name.
    pub companion: Option<(String, ByteBuf)>,
    /// What it holds, and in what ways it falls short of the world.
    pub notes: Vec<String>,
}

/// A file to make.
pub enum Wanted {
    Backup,
    CopyToShare,
    Model(ModelExport),
}

/// One file on its way in. A world's records gather here, outside WASM's memory, and are stored in
/// one transaction once all of it has been checked.
struct Importing {
    outlet: Outlet,
    id: TransferId,
    at: Option<WorldPos>,
    options: Option<Options>,
    size: u64,
    offset: u64,
    records: Vec<[JsValue; 2]>,
    room: Option<Entry>,
}

impl Importing {
    fn new(outlet: &Outlet, at: Option<WorldPos>, size: u64) -> Self {
        Self {
            outlet: outlet.clone(),
            id: random(),
            at,
            options: Some(Options::default()),
            size,
            offset: 0,
            records: Vec::new(),
            room: None,
        }
    }

    fn send(
        &mut self,
        bytes: Vec<u8>,
        is_last: bool,
    ) -> impl Future<Output = Result<Reply, String>> + use<> {
        let Self { id, at, options, size, offset, .. } = *self;
        self.offset += bytes.len() as u64;
        let part = FilePart { id, at, options, size, offset, bytes: bytes.into(), is_last };
        self.outlet.call(Call::File(FileCall::Import(part)))
    }

    fn take(&mut self, reply: Reply) {
        let records: Records = match reply {
            Reply::Records(records) => records,
            Reply::Room { link, name, records } => {
                let link = Link::from_url(&link).ok().flatten().expect("the world worker made it");
                self.room = Some(Entry { name, ..Entry::new(link, false) });
                records
            }
            _ => return,
        };
        self.records.extend(records.iter().map(|(key, bytes)| [js_bytes(key), js_bytes(bytes)]));
    }

    async fn pass(&mut self, bytes: Vec<u8>, is_last: bool) -> Result<(), String> {
        self.send(bytes, is_last).await.map(|reply| self.take(reply))
    }

    /// Adds a world to this browser's list, and gives its link.
    async fn finish(self) -> Result<Option<Link>, String> {
        let Some(entry) = self.room else { return Ok(None) };
        let failure = |StoreError(cause)| format!("this browser cannot keep the world: {cause}");
        entry.add(&self.records).await.map_err(failure)?;
        Ok(Some(entry.link))
    }
}

/// The starts and ends of a file's parts. Even an empty file has one.
fn parts(size: u64) -> impl Iterator<Item = (u64, u64)> {
    let starts = (0..size.max(1)).step_by(FILE_PART_BYTES);
    starts.map(move |start| (start, size.min(start + FILE_PART_BYTES as u64)))
}

/// Sends all parts at once, so that a script's later calls come after them. See [`FilePart::options`].
pub fn import_bytes(
    outlet: &Outlet,
    bytes: &Uint8Array,
    at: Option<WorldPos>,
    options: Option<Options>,
) -> impl Future<Output = Result<Option<Link>, String>> + use<> {
    let size = u64::from(bytes.length());
    let mut importing = Importing { options, ..Importing::new(outlet, at, size) };
    let send = |(start, end)| {
        importing.send(bytes.subarray(start as u32, end as u32).to_vec(), end == size)
    };
    let replies: Vec<_> = parts(size).map(send).collect();
    async move {
        for reply in replies {
            importing.take(reply.await?);
        }
        importing.finish().await
    }
}

/// A part of a file, unless it cannot be read.
pub async fn read(file: &Blob, start: u64, end: u64) -> Option<Vec<u8>> {
    let part = file.slice_with_f64_and_f64(start as f64, end as f64).ok()?;
    Some(Uint8Array::new(&JsFuture::from(part.array_buffer()).await.ok()?).to_vec())
}

pub async fn import_file(outlet: &Outlet, file: &Blob) -> Result<Option<Link>, String> {
    let size = file.size() as u64;
    let mut importing = Importing::new(outlet, None, size);
    for (start, end) in parts(size) {
        let Some(bytes) = read(file, start, end).await else {
            outlet.call(Call::File(FileCall::Abandon(importing.id))).await?;
            return Err(UNREADABLE.into());
        };
        importing.pass(bytes, end == size).await?;
    }
    importing.finish().await
}

fn export_call(part: ExportPart) -> Call {
    Call::File(FileCall::ExportWorld(part))
}

/// Makes a file. The first call is sent at once.
pub fn export(
    outlet: &Outlet,
    wanted: Wanted,
) -> impl Future<Output = Result<Exported, String>> + use<> {
    let (id, outlet) = (random(), outlet.clone());
    let is_to_share = matches!(wanted, Wanted::CopyToShare);
    let next =
        move |is_first| export_call(ExportPart { id, is_first, is_for_move: false, is_to_share });
    let first = outlet.call(match wanted {
        Wanted::Model(model) => Call::File(FileCall::ExportModel(model)),
        _ => next(true),
    });
    async move {
        let (parts, mut reply) = (Array::new(), first.await?);
        while let Reply::FilePart(bytes) = reply {
            parts.push(&js_bytes(&bytes));
            reply = outlet.call(next(false)).await?;
        }
        let Reply::File { bytes, companion, notes } = reply else {
            unreachable!("an export ends in a file")
        };
        parts.push(&js_bytes(&bytes));
        Ok(Exported { parts, companion, notes })
    }
}

/// A move is an import of our own export. Gives the new link, and what the copy lacks.
pub fn copy_to_new_room(
    outlet: &Outlet,
) -> impl Future<Output = Result<(Link, Vec<String>), String>> + use<> {
    let (id, outlet) = (random(), outlet.clone());
    let next = move |is_first| {
        export_call(ExportPart { id, is_first, is_for_move: true, is_to_share: false })
    };
    let first = outlet.call(next(true));
    async move {
        let (mut importing, mut reply) = (Importing::new(&outlet, None, 0), first.await?);
        while let Reply::FilePart(bytes) = reply {
            if let Err(cause) = importing.pass(bytes.into_vec(), false).await {
                return outlet.call(Call::File(FileCall::Abandon(id))).await.and(Err(cause));
            }
            reply = match outlet.call(next(false)).await {
                Ok(reply) => reply,
                failure => {
                    outlet.call(Call::File(FileCall::Abandon(importing.id))).await.and(failure)?
                }
            };
        }
        let Reply::File { bytes, notes, .. } = reply else {
            unreachable!("an export ends in a file")
        };
        importing.pass(bytes.into_vec(), true).await?;
        Ok((importing.finish().await?.expect("our own export is a world"), notes))
    }
}

impl Exported {
    /// All of it in one array.
    pub fn joined(&self) -> Uint8Array {
        let parts = || self.parts.iter().map(Uint8Array::from);
        let (all, mut offset) =
            (Uint8Array::new_with_length(parts().map(|it| it.length()).sum()), 0);
        for part in parts() {
            all.set(&part, offset);
            offset += part.length();
        }
        all
    }
}
