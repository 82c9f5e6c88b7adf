//! A file's framing, checked before `dot_vox` sees it.
//!
//! That crate recurses into nested chunks, drops the ones it cannot parse without a word, and
//! forgets the ids of nodes and layers. So it gets a flat copy of only the chunks that we use.

use dot_vox::DotVoxData;

use super::{Error, FILE_BYTES_MAX, MAGIC, is_vox};

/// All but the voxels may take a dozen times as much memory once parsed.
pub(super) const SCENE_BYTES_MAX: usize = 4 << 20;

/// A chunk's name, and the lengths of its content and its children.
const HEADER_BYTES: usize = 12;

/// The newest version that readers of every age accept.
const VERSION: u32 = 150;

/// A parsed file, with what `dot_vox` leaves out.
pub(super) struct File {
    pub data: DotVoxData,
    /// The id of each of `data.scenes`.
    pub node_ids: Vec<u32>,
    /// The id of each of `data.layers`.
    pub layer_ids: Vec<u32>,
    /// The colour index and type number of each material in the form that version 0.98 wrote.
    pub old_materials: Vec<[u32; 2]>,
}

struct Chunk<'a> {
    name: &'a [u8; 4],
    content: &'a [u8],
    children: &'a [u8],
}

pub(super) fn parse(bytes: &[u8]) -> Result<File, Error> {
    const UNREADABLE: Error = Error::Damaged("a model, node, layer or material cannot be read");
    let mut rest = main_chunk(bytes)?.children;
    let mut flat = Framer::with_capacity(rest.len());
    let (mut node_ids, mut layer_ids, mut old_materials) = (Vec::new(), Vec::new(), Vec::new());
    let (mut sizes, mut models, mut materials, mut scene_bytes) = (0, 0, 0, 0);
    while !rest.is_empty() {
        let Chunk { name, content, .. } = take_chunk(&mut rest).ok_or(Error::CutOff)?;
        let number = |index| number_at(content, index).ok_or(UNREADABLE);
        match name {
            b"SIZE" => sizes += number(2).map(|_| 1)?,
            b"XYZI" if models < sizes => models += 1,
            b"XYZI" => return Err(Error::Damaged("a model has no size")),
            b"RGBA" if content.len() % 4 == 0 => {}
            b"RGBA" => return Err(Error::Damaged("its palette ends within a colour")),
            b"MATL" => materials += 1,
            b"MATT" => old_materials.push([number(0)?, number(1)?]),
            b"nTRN" | b"nGRP" | b"nSHP" => node_ids.push(number(0)?),
            b"LAYR" => layer_ids.push(number(0)?),
            _ => continue,
        }
        scene_bytes += HEADER_BYTES + if name == b"XYZI" { 0 } else { content.len() };
        if scene_bytes > SCENE_BYTES_MAX {
            return Err(Error::SceneTooLarge("its nodes, layers and materials take over 4 MiB"));
        }
        flat.chunk(name, &[content]);
    }

    let data = dot_vox::load_bytes(&flat.finish()).map_err(|_| UNREADABLE)?;
    let parsed = [data.models.len(), data.materials.len(), data.scenes.len(), data.layers.len()];
    if parsed != [models, materials, node_ids.len(), layer_ids.len()] {
        return Err(UNREADABLE);
    }
    Ok(File { data, node_ids, layer_ids, old_materials })
}

fn main_chunk(bytes: &[u8]) -> Result<Chunk<'_>, Error> {
    match bytes.len() {
        0 => return Err(Error::Empty),
        _ if !is_vox(bytes) && !MAGIC.starts_with(bytes) => return Err(Error::NotVox),
        len if len > FILE_BYTES_MAX => return Err(Error::FileTooLarge(len as u64)),
        _ => {}
    }
    let mut after_version = bytes.get(8..).ok_or(Error::CutOff)?;
    let main = take_chunk(&mut after_version).ok_or(Error::CutOff)?;
    (main.name == b"MAIN").then_some(main).ok_or(Error::Damaged("it has no main chunk"))
}

fn take_chunk<'a>(bytes: &mut &'a [u8]) -> Option<Chunk<'a>> {
    let header = bytes.split_off(..HEADER_BYTES)?;
    let content = bytes.split_off(..number_at(header, 1)? as usize)?;
    let children = bytes.split_off(..number_at(header, 2)? as usize)?;
    Some(Chunk { name: header.first_chunk()?, content, children })
}

fn number_at(bytes: &[u8], index: usize) -> Option<u32> {
    bytes.as_chunks().0.get(index).copied().map(u32::from_le_bytes)
}

/// Makes a file out of chunks.
pub(super) struct Framer(Vec<u8>);

impl Framer {
    /// The magic, the version and the main chunk's header.
    const START_BYTES: usize = 8 + HEADER_BYTES;

    pub fn with_capacity(chunk_bytes: usize) -> Self {
        let mut file = Self(Vec::with_capacity(Self::START_BYTES + chunk_bytes));
        file.0.extend(MAGIC.iter().chain(&VERSION.to_le_bytes()));
        file.chunk(b"MAIN", &[]);
        file
    }

    /// Adds a chunk whose content is these pieces, end to end.
    pub fn chunk(&mut self, name: &[u8; 4], pieces: &[&[u8]]) {
        let len = pieces.iter().map(|piece| piece.len() as u32).sum::<u32>();
        self.0.extend([*name, len.to_le_bytes(), [0; 4]].as_flattened());
        pieces.iter().for_each(|piece| self.0.extend_from_slice(piece));
    }

    pub fn finish(mut self) -> Vec<u8> {
        let (start, children) = self.0.split_at_mut(Self::START_BYTES);
        start[Self::START_BYTES - 4..].copy_from_slice(&(children.len() as u32).to_le_bytes());
        self.0
    }
}
