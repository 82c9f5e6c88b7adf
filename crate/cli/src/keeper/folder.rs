//! A keeper's folder.
//!
//! | File | Holds |
//! | --- | --- |
//! | `format` | The folder's version. It is written first, and read before anything is touched. |
//! | `lock` | Nothing. The running keeper has it locked, or else those who read the folder do. |
//! | `link` | The room's link |
//! | `key` | The secret by which the keeper stays a member, even once its link is closed |
//! | `owner` | If the room was made here: the link that makes whoever opens it the owner |
//! | `world.redb` | The records, and the id of their room |
//! | `spare.redb` | A copy of that, while it is small |
//! | `doubt` | A note to the host, while damage may have taken something |
//! | `world.damaged-N.redb` | A store that was found damaged, as it was found |

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use cairn::Refusal;
use cairn::node::Address;
use cairn_sync::{Batch, FORMAT_VERSION, Keeping, Key, Link, Peer, Player, Read};

use super::lock;
use super::salvage::{self, Damage};
use super::saved::{Saved, peer_keeping};
use super::spare::Spare;
use super::store::Store;
use crate::commands::failure::{Code, Failure, Result};
use crate::commands::{link, terminal};
use crate::files::{self, Readers};
use crate::key;

const VERSION: u32 = FORMAT_VERSION as u32;
const FORMAT: &str = "format";
const FORMAT_PREFIX: &str = "cairn keeper ";
const LINK: &str = "link";
const KEY: &str = "key";
const OWNER: &str = "owner";
const STORE: &str = "world.redb";

const DOUBT: &str = "doubt";
const IN_DOUBT: &str = "this folder's store was once damaged, and may lack something. Until the file \
    `doubt` is deleted from the folder, its exports replace no backup";

const ALL_LOST: &str = "its store is damaged, and nothing in it can be read. \
    Export from the room's link instead, or use a backup";

/// A folder that this process has to itself.
pub struct Folder {
    path: PathBuf,
    pub address: Address,
    /// What opening it found.
    pub damage: Option<Damage>,
    store: Store,
    store_id: FileId,
    spare: Spare,
    _lock: fs::File,
}

impl Folder {
    /// Puts a new room in a folder that has none.
    pub fn create(
        path: &Path,
        address: &Address,
        owner: Link,
        fill: impl FnOnce(&Store) -> Result<()>,
    ) -> Result<()> {
        let _lock = files::about(path, || {
            let lock = take(path)?;
            if path.join(STORE).exists() || path.join(LINK).exists() {
                return Err(Code::Other.because("it keeps a room already: choose another folder"));
            }
            mark_as_ours(path).map(|()| lock)
        })?;
        Store::create_with(&path.join(STORE), address.link.room(), |store| {
            fill(store)?;
            write_link(&Self::owner_file(path), &Address { link: owner, ..address.clone() })
        })?;
        // Without its link the room is nobody's, and would only block the folder.
        write_link(&path.join(LINK), address)
            .inspect_err(|_| drop(fs::remove_file(path.join(STORE))))
    }

    pub fn owner_file(path: &Path) -> PathBuf {
        path.join(OWNER)
    }

    pub fn has_link(path: &Path) -> bool {
        path.join(LINK).exists()
    }

    /// Opens the folder for the `given` link, or else for the one that it holds.
    pub fn open(path: &Path, given: Option<Address>) -> Result<Self> {
        let no_link = || {
            let advice = "it holds no link: pass one, use --link-file, or run `cairn new` first";
            Code::Usage.because(advice).about(path)
        };
        files::about(path, || has_format(path))?;
        if given.is_none() && !Self::has_link(path) {
            return Err(no_link());
        }
        let lock = files::about(path, || take(path))?;
        let held = match link::read(&path.join(LINK)) {
            Ok(held) => Some(held),
            Err(_) if given.is_some() => None,
            Err(failure) => return Err(failure),
        };
        let address = given.or_else(|| held.clone()).ok_or_else(no_link)?;
        let room = address.link.room();
        let mut damage = None;
        let store = files::about(path, || {
            if held.as_ref().is_some_and(|held| held.link.room() != room) {
                return Err(super::store::another_room());
            }
            mark_as_ours(path)?;
            if !path.join(STORE).exists() {
                Store::create(&path.join(STORE), room, &Batch::default())?;
            }
            match Store::open(&path.join(STORE), room) {
                Err(failure) if is_damage(&failure) => {
                    let found = |it: &Damage| note_doubt(path, it);
                    damage = Some(salvage::replace(&path.join(STORE), &address.link, found)?);
                    Store::open(&path.join(STORE), room)
                }
                store => store,
            }
        })?;
        let store_id = files::about(path, || Ok(file_id(&path.join(STORE))?))?;

        match held {
            Some(held) if held.to_url() == address.to_url() => {}
            // In an open room it may be the only copy of the write key.
            Some(held) if held.link.can_edit() && address.link.is_view() => {
                terminal::note("note: this run uses the view link; the folder keeps its edit link");
            }
            _ => write_link(&path.join(LINK), &address)?,
        }
        let spare = Spare::beside(&path.join(STORE), room);
        Ok(Self { path: path.to_owned(), address, damage, store, store_id, spare, _lock: lock })
    }

    /// The room stays the same, and its link now begins with `page`.
    pub fn move_to(&mut self, page: String) -> Result<()> {
        let owner_file = Self::owner_file(&self.path);
        if let Ok(owner) = link::read(&owner_file) {
            write_link(&owner_file, &Address { page: page.clone(), ..owner })?;
        }
        self.address.page = page;
        write_link(&self.path.join(LINK), &self.address)
    }

    /// What has been saved in a folder, whose keeper may be running. Of a damaged store it gives
    /// what is left, with a note to the user.
    pub fn read(path: &Path) -> Result<Saved> {
        if !files::about(path, || has_format(path))? {
            return Err(Code::Other.because("this is not a keeper's folder").about(path));
        }
        let (link, file) = (link::read(&path.join(LINK))?.link, path.join(STORE));
        let lock = lock::shared(path).map(Rc::new);
        let loaded = match &lock {
            Ok(lock) => Store::rehearse(&file, link.room())
                .and_then(|store| Saved::load(&link, store.records()?, (store, Rc::clone(lock)))),
            Err(_) => Store::read_only(&file, &link),
        };
        files::about(path, || match loaded {
            Err(failure) if is_damage(&failure) => {
                let (mut saved, damage) = salvage::load(&file, &link)?;
                if damage.is_total() {
                    return Err(Failure { message: ALL_LOST.into(), ..failure });
                }
                terminal::note(format!("note: {}", damage.describe(&mut saved.peer)));
                saved.is_doubtful = damage.may_lack_something();
                Ok(saved)
            }
            loaded => loaded,
        })
    }

    pub fn incomplete(path: &Path) -> Failure {
        Code::NoWorld.because("its keeper has not had the whole world yet").about(path)
    }

    pub fn load(&self, history: Keeping) -> Result<Peer> {
        let keeper = Player::keeper(key::read_or_make(&self.path.join(KEY))?);
        let mut peer = peer_keeping(&self.address.link, &keeper, history);
        files::about(&self.path, || self.store.records()?.load(&mut peer))?;
        Ok(peer)
    }

    pub fn recall(&self, keys: Read) -> Result<Vec<(Key, Vec<u8>)>> {
        files::about(&self.path, || self.store.records()?.read(keys))
    }

    /// Why an export of the folder must replace no backup, whatever its records say.
    pub fn doubt(path: &Path) -> Option<&'static str> {
        path.join(DOUBT).exists().then_some(IN_DOUBT)
    }

    /// See [`Spare::follow`].
    pub fn keep_spare(&mut self, is_last_call: bool) {
        self.spare.follow(&self.store, is_last_call);
    }

    pub fn write(&mut self, batch: &Batch) -> Result<()> {
        self.spare.handle_write();
        files::about(&self.path, || self.store.write(batch))
    }

    /// Writes to an open file still succeed once it has lost its name, but no next start finds them.
    pub fn check_store(&self) -> Result<()> {
        files::about(&self.path, || match file_id(&self.path.join(STORE)) {
            Ok(id) if id == self.store_id => Ok(()),
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error.into()),
            _ => Err(Code::Other.because(
                "its world.redb was moved, replaced or deleted while the keeper ran: put it back, \
                 or start again while someone who has the world is in the room",
            )),
        })
    }
}

/// The device and the inode, where the system has them.
type FileId = Option<(u64, u64)>;

fn file_id(path: &Path) -> std::io::Result<FileId> {
    #[cfg(unix)]
    use std::os::unix::fs::MetadataExt;
    #[cfg(unix)]
    return fs::metadata(path).map(|file| Some((file.dev(), file.ino())));
    #[cfg(not(unix))]
    fs::metadata(path).map(|_| None)
}

fn is_damage(failure: &Failure) -> bool {
    failure.kind == Some(Refusal::BadFile)
}

/// Whether it is a keeper's folder. One of a later version is refused.
fn has_format(path: &Path) -> Result<bool> {
    let text = match fs::read_to_string(path.join(FORMAT)) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(false),
        text => text?,
    };
    match text.trim().strip_prefix(FORMAT_PREFIX).and_then(|version| version.parse().ok()) {
        Some(1..=VERSION) => Ok(true),
        Some(newer) if newer > VERSION => Err(Code::Other
            .because(format!("it is from a newer Cairn (folder format {newer}): update Cairn"))),
        _ => Err(Code::Other.because("its file `format` is not a keeper's")),
    }
}

/// Locks a keeper's folder, or makes one of a new or empty folder.
fn take(path: &Path) -> Result<fs::File> {
    if !has_format(path)? {
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(path)?;
        files::sync_name(path)?;
        for entry in fs::read_dir(path)? {
            let name = entry?.file_name().to_string_lossy().into_owned();
            // A disk of its own has `lost+found`, and a rival may be making `format` just now.
            if !name.starts_with('.') && name != "lost+found" && !has_format(path)? {
                return Err(Code::Other.because("it holds other files: choose an empty folder"));
            }
        }
        mark_as_ours(path)?;
    }
    lock::exclusive(path)
}

/// It comes before any record of this version, so that an older Cairn leaves the folder alone.
fn mark_as_ours(path: &Path) -> Result<()> {
    let (file, format) = (path.join(FORMAT), format!("{FORMAT_PREFIX}{VERSION}\n"));
    match fs::read(&file).is_ok_and(|held| held == format.as_bytes()) {
        true => Ok(()),
        false => files::write_atomically(&file, format.as_bytes(), Readers::Usual),
    }
}

/// Only the host can tell when the world is whole again: a peer may have got its copy from us.
fn note_doubt(path: &Path, damage: &Damage) -> Result<()> {
    let text = format!("{IN_DOUBT}\n");
    let write = || files::write_atomically(&path.join(DOUBT), text.as_bytes(), Readers::Usual);
    damage.may_lack_something().then(write).unwrap_or(Ok(()))
}

fn write_link(file: &Path, address: &Address) -> Result<()> {
    let line = format!("{}\n", address.to_url());
    files::write_atomically(file, line.as_bytes(), Readers::Owner)
}
