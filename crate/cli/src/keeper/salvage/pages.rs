//! The pages of a redb file (its file format 3), read one by one. redb itself cannot get past a
//! damaged page. Nothing here trusts the bytes: what does not fit is `None`.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use xxhash_rust::xxh3::xxh3_128;

pub const PAGE_BYTES: u64 = 4096;
const REGION_BYTES: u64 = 4 << 30;
/// Far over any record. A wrong length must not use up the memory.
const NODE_BYTES_MAX: u64 = 256 << 20;
const COMMITS: [usize; 2] = [64, 192];
const COMMIT_BYTES: usize = 128;
const LEAF: u8 = 1;
const BRANCH: u8 = 2;

/// A key of the table `records`: the section, then 16 bytes.
pub type RawKey = [u8; KEY_BYTES];
const KEY_BYTES: usize = 17;

/// Where a node of a tree is, and the checksum that it should have.
#[derive(Clone, Copy)]
pub struct Pointer {
    pub offset: u64,
    pub len: u64,
    checksum: u128,
}

impl Pointer {
    fn new(number: u64, checksum: u128) -> Self {
        let (order, region) = (number >> 59, number >> 20 & 0xf_ffff);
        let (index, len) = (number & 0xf_ffff >> order, PAGE_BYTES << order);
        Self { offset: PAGE_BYTES + region * REGION_BYTES + index * len, len, checksum }
    }

    fn of_root(bytes: &[u8], at: usize) -> Option<Self> {
        let (number, checksum) = (array(bytes, at)?, array(bytes, at + 8)?);
        Some(Self::new(u64::from_le_bytes(number), u128::from_le_bytes(checksum)))
    }

    fn matches(self, bytes: &[u8], used: usize) -> bool {
        bytes.get(..used).is_some_and(|used| xxh3_128(used) == self.checksum)
    }
}

pub struct Leaf {
    bytes: Vec<u8>,
    pub keys: Vec<RawKey>,
    /// Where the first value starts, and where each ends.
    bounds: Vec<usize>,
}

impl Leaf {
    /// It needs only the start of the node.
    fn bounds(bytes: &[u8]) -> Option<Vec<usize>> {
        let count = count(bytes, LEAF)?;
        let ends = (0..count).map(|index| offset(bytes, 4 + 4 * index));
        let first = Some(4 + (4 + KEY_BYTES) * count);
        let bounds: Vec<_> = [first].into_iter().chain(ends).collect::<Option<_>>()?;
        bounds.is_sorted().then_some(bounds)
    }

    fn parse(bytes: Vec<u8>) -> Option<Self> {
        let bounds = Self::bounds(&bytes)?;
        let count = bounds.len() - 1;
        let keys = bytes.get(..bounds[count])?[4 + 4 * count..bounds[0]].as_chunks().0.to_vec();
        Some(Self { bytes, keys, bounds })
    }

    pub fn records(&self) -> impl Iterator<Item = (RawKey, &[u8])> {
        let values = self.bounds.windows(2).map(|bounds| &self.bytes[bounds[0]..bounds[1]]);
        self.keys.iter().copied().zip(values)
    }
}

pub enum Node {
    Leaf(Leaf),
    /// No key of a child is over the key at its index. The last child has no such key.
    Branch {
        children: Vec<Pointer>,
        keys: Vec<RawKey>,
    },
}

/// The newest commit.
pub struct Tables {
    /// `None` if there are none.
    pub records: Option<Pointer>,
    pub count: u64,
    pub room: Option<[u8; 16]>,
}

pub struct Pages {
    file: File,
    pub len: u64,
}

impl Pages {
    pub fn open(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        Ok(Self { len: file.metadata()?.len(), file })
    }

    /// Less than `len` at the end of the file, or at a sector that cannot be read.
    fn read(&self, offset: u64, len: u64) -> Vec<u8> {
        let (mut file, mut bytes) = (&self.file, Vec::new());
        if len <= NODE_BYTES_MAX && file.seek(SeekFrom::Start(offset)).is_ok() {
            file.take(len).read_to_end(&mut bytes).ok();
        }
        bytes
    }

    /// `None` if the header or the list of tables is damaged.
    pub fn tables(&self) -> Option<Tables> {
        let header = self.read(0, PAGE_BYTES);
        let [first, second] = COMMITS.map(|at| {
            let (commit, checksum) = header.get(at..at + COMMIT_BYTES)?.split_last_chunk()?;
            let id = u64::from_le_bytes(array(commit, 104)?);
            (xxh3_128(commit) == u128::from_le_bytes(*checksum)).then_some((id, commit))
        });
        let list = Pointer::of_root(first?.max(second?).1, 8)?;
        let list = self.sound_list(list)?;
        let table =
            |name: &str| list.iter().find(|(key, _)| key == name.as_bytes()).map(|it| &it.1);
        let root = |table: &[u8]| Pointer::of_root(table, 10).filter(|_| table[9] != 0);
        let room = table("room").and_then(|table| root(table)).and_then(|root| {
            let bytes = self.read(root.offset, root.len);
            array(&bytes, 4).filter(|_| root.matches(&bytes, 4 + 16))
        });
        let records = table("records")?;
        Some(Tables { records: root(records), count: u64::from_le_bytes(array(records, 1)?), room })
    }

    /// The names and definitions of the tables, which are few enough for one leaf.
    fn sound_list(&self, pointer: Pointer) -> Option<Vec<(Vec<u8>, Vec<u8>)>> {
        let bytes = self.read(pointer.offset, pointer.len);
        let count = count(&bytes, LEAF)?;
        let (mut parts, mut start) = (Vec::new(), 4 + 8 * count);
        for index in 0..2 * count {
            let end = offset(&bytes, 4 + 4 * index)?;
            parts.push(bytes.get(std::mem::replace(&mut start, end)..end)?);
        }
        let pairs = (0..count).map(|index| (parts[index].to_vec(), parts[count + index].to_vec()));
        pointer.matches(&bytes, start).then(|| pairs.collect())
    }

    /// A node of the table `records`, if it has the checksum that it should.
    pub fn sound_node(&self, pointer: Pointer) -> Option<Node> {
        let bytes = self.read(pointer.offset, pointer.len);
        let Some(count) = count(&bytes, BRANCH) else {
            let leaf = Leaf::parse(bytes)?;
            return pointer.matches(&leaf.bytes, *leaf.bounds.last()?).then_some(Node::Leaf(leaf));
        };
        let (numbers, keys) = (8 + 16 * (count + 1), 8 + 24 * (count + 1));
        let end = keys + KEY_BYTES * count;
        if !pointer.matches(&bytes, end) {
            return None;
        }
        let children = (bytes[numbers..keys].as_chunks().0.iter())
            .zip(bytes[8..numbers].as_chunks().0)
            .map(|(&number, &sum)| {
                Pointer::new(u64::from_le_bytes(number), u128::from_le_bytes(sum))
            })
            .collect();
        Some(Node::Branch { children, keys: bytes[keys..end].as_chunks().0.to_vec() })
    }

    /// Whatever has the shape of a leaf of `records` here. It may be outdated, or damaged.
    pub fn likely_leaf(&self, offset: u64) -> Option<Leaf> {
        let used = *Leaf::bounds(&self.read(offset, PAGE_BYTES))?.last()? as u64;
        // A node takes a power of two of pages, and starts at a multiple of that.
        let is_aligned = (offset - PAGE_BYTES).is_multiple_of(used.next_power_of_two());
        is_aligned.then(|| Leaf::parse(self.read(offset, used)))?
    }
}

fn array<const N: usize>(bytes: &[u8], at: usize) -> Option<[u8; N]> {
    bytes.get(at..)?.first_chunk().copied()
}

fn offset(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(array(bytes, at)?) as usize)
}

/// How many keys a node of this kind has.
fn count(bytes: &[u8], kind: u8) -> Option<usize> {
    let count = u16::from_le_bytes(array(bytes, 2)?);
    (bytes[0] == kind && count > 0).then_some(count.into())
}
