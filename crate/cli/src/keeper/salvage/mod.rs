//! Makes a new store of what a damaged one still holds. The damaged file is only ever read.
//!
//! First come the records that redb's checksums vouch for. Then the rest of the file is searched
//! for leaves with keys in the gaps: those under a damaged branch, older copies, and the damaged
//! leaf itself. A small store also has a spare. Loading is a merge, so an outdated record does no harm, and it sets aside a bad one.

mod overlay;
mod pages;
mod survey;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use cairn::node;
use cairn_sync::{Batch, Key, Link, Peer, Section};

pub use self::overlay::Overlay;
use self::pages::{Pages, RawKey};
use self::survey::Survey;
use super::saved::Saved;
use super::spare;
use super::store::{self, Store};
use crate::commands::failure::Result;
use crate::commands::terminal::counted;

/// Of the records that wait in memory to be written.
const BATCH_BYTES_MAX: usize = 16 << 20;
const SECTIONS: [Section; 3] = [Section::State, Section::History, Section::SetAside];

/// What became of a damaged store.
pub struct Damage {
    /// What the keeper has named the damaged file.
    kept_as: Option<PathBuf>,
    /// How many records were in damaged parts, if the file still says.
    doubtful: Option<u64>,
    is_empty: bool,
    lacks_state: bool,
    lacks_history: bool,
}

impl Damage {
    pub fn may_lack_something(&self) -> bool {
        self.lacks_state || self.lacks_history
    }

    /// Whether no record at all could be read.
    pub fn is_total(&self) -> bool {
        self.is_empty && self.may_lack_something()
    }

    /// For the user. `peer` has loaded what was left.
    pub fn describe(&self, peer: &mut Peer) -> String {
        let status = peer.status(node::now());
        let file = match self.kept_as.as_deref().and_then(Path::file_name) {
            Some(name) => format!("world.redb is damaged, and is kept untouched as {name:?}"),
            None => "world.redb is damaged, and is left untouched".into(),
        };
        let touched =
            self.doubtful.map(|count| format!(" The damage touched {}.", counted(count, "record")));
        let risk = match (self.lacks_state, self.lacks_history) {
            _ if self.is_total() => {
                return format!("{file}. Nothing in it could be read: the whole world is missing");
            }
            (false, false) => return format!("{file}. Every record was read: nothing is missing"),
            (false, true) => "No voxel is missing, but who built some may be",
            (true, false) => {
                "The history was replayed, so only voxels that it lacks may be missing"
            }
            (true, true) => "Voxels may be missing",
        };
        let history = match status.history_missing {
            0 if peer.history(node::now()).uncertified > 0 => "the certificates for a part".into(),
            0 => "no known part".into(),
            count => counted(count, "operation"),
        };
        format!(
            "{file}.{} What could be read has {}, and lacks {history} \
             of its history. {risk}. Whoever has the world can supply the rest to a running keeper",
            touched.unwrap_or_default(),
            counted(status.voxels, "voxel"),
        )
    }
}

/// Whether every record has its checksum. redb does not check that beside a running keeper.
pub fn is_sound(path: &Path) -> Result<bool> {
    Ok(Survey::take(&Pages::open(path)?, |_| Ok(()))?.is_whole())
}

/// For a keeper: puts a sound store at `path`, and keeps the damaged file under another name.
/// `found` is told first, so that a crash cannot lose word of the damage.
pub fn replace(
    path: &Path,
    link: &Link,
    found: impl FnOnce(&Damage) -> Result<()>,
) -> Result<Damage> {
    Store::create_with(path, link.room(), |store| {
        let damage = copy(path, link, store)?;
        found(&damage)?;
        let mut names = (1..).map(|number| path.with_extension(format!("damaged-{number}.redb")));
        let name = names.find(|name| !name.exists()).expect("the numbers do not end");
        // Not renamed: after a crash here, a folder without a store would start empty.
        if fs::hard_link(path, &name).is_err() {
            fs::copy(path, &name)?;
            fs::File::open(&name)?.sync_all()?;
        }
        Ok(Damage { kept_as: Some(name), ..damage })
    })
}

/// For a reader, who changes nothing in the folder.
pub fn load(path: &Path, link: &Link) -> Result<(Saved, Damage)> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("world.redb");
    let damage = Store::create_with(&file, link.room(), |store| copy(path, link, store))?;
    let store = Store::open(&file, link.room())?;
    Ok((Saved::load(link, store.records()?, (store, folder))?, damage))
}

fn copy(path: &Path, link: &Link, store: &Store) -> Result<Damage> {
    let pages = Pages::open(path)?;
    if pages.tables().and_then(|tables| tables.room).is_some_and(|it| it != link.room().to_bytes())
    {
        return Err(store::another_room());
    }
    let mut writer = Writer { store, link, waiting: BTreeMap::new(), bytes: 0, is_empty: true };
    let survey = Survey::take(&pages, |leaf| {
        leaf.records().try_for_each(|(key, bytes)| writer.put(key, bytes))
    })?;
    if !survey.is_whole() {
        for leaf in survey.other_pages().filter_map(|offset| pages.likely_leaf(offset)) {
            let mut lost = leaf.records().filter(|&(key, _)| survey.lacks(key));
            lost.try_for_each(|(key, bytes)| writer.offer(key, bytes))?;
        }
        for (key, bytes) in spare::records(path, link.room()) {
            survey.lacks(raw(key)).then(|| writer.offer(raw(key), &bytes)).transpose()?;
        }
    }
    writer.flush()?;

    let lacks = |key: Key| survey.lacks_any_from(raw(key));
    let [state, history, _] = SECTIONS.map(|section| Key { section, hash: [0; 16] });
    if !writer.is_empty {
        let mut batch = if lacks(state) { completeness(link) } else { Batch::default() };
        // A peer mends a checkpoint when it meets a damaged record of it, as these empty ones are.
        let lost = [state, Key::HISTORY_CHECKPOINT.start].into_iter().filter(|&key| lacks(key));
        batch.put.extend(lost.map(|key| (key, Vec::new())));
        store.write(&batch)?;
    }
    Ok(Damage {
        kept_as: None,
        doubtful: survey.expected.map(|count| count.saturating_sub(survey.sound)),
        is_empty: writer.is_empty,
        lacks_state: lacks(state),
        lacks_history: lacks(history),
    })
}

/// The record that lets a world be served and exported. It may be among the lost, and without it
/// the only copy would wait for ever for someone who has the world.
fn completeness(link: &Link) -> Batch {
    let mut peer = node::passing_peer(link);
    peer.declare_complete();
    peer.poll_batch(node::now()).unwrap_or_default()
}

fn raw(key: Key) -> RawKey {
    let mut raw: RawKey = [key.section as u8; _];
    raw[1..].copy_from_slice(&key.hash);
    raw
}

/// Writes records to the new store, a batch at a time.
struct Writer<'a> {
    store: &'a Store,
    link: &'a Link,
    waiting: BTreeMap<Key, Vec<u8>>,
    bytes: usize,
    is_empty: bool,
}

impl Writer<'_> {
    fn put(&mut self, [section, hash @ ..]: RawKey, bytes: &[u8]) -> Result<()> {
        let Some(&section) = SECTIONS.get(usize::from(section)) else { return Ok(()) };
        self.waiting.insert(Key { section, hash }, bytes.to_vec());
        self.bytes += size_of::<(Key, Vec<u8>)>() + bytes.len();
        self.is_empty = false;
        if self.bytes >= BATCH_BYTES_MAX { self.flush() } else { Ok(()) }
    }

    /// For a record that nothing vouches for. Of copies that differ, one that loads is kept.
    fn offer(&mut self, raw @ [section, hash @ ..]: RawKey, bytes: &[u8]) -> Result<()> {
        let Some(&section) = SECTIONS[..2].get(usize::from(section)) else { return Ok(()) };
        let key = Key { section, hash };
        let loads = |bytes: &[u8]| {
            let mut peer = node::passing_peer(self.link);
            peer.load(key, bytes).is_err() || peer.status(node::now()).damaged_records == 0
        };
        let held = match self.waiting.get(&key) {
            Some(held) => Some(held.clone()),
            None => self.store.get(key)?,
        };
        match held {
            Some(held) if held == bytes || loads(&held) => Ok(()),
            _ => self.put(raw, bytes),
        }
    }

    fn flush(&mut self) -> Result<()> {
        self.bytes = 0;
        let put = std::mem::take(&mut self.waiting).into_iter().collect();
        self.store.write(&Batch { put, delete: Vec::new() })
    }
}
