//! Writes a Sponge schematic of version 2, which every WorldEdit since Minecraft 1.14 reads.

mod nearest;
mod release;
mod states;

use std::collections::{BTreeMap, HashMap};

use cairn_world::{Face, Joins, Model, Voxel, counted};
use fastnbt::{ByteArray, IntArray, SerOpts};
use flate2::Compression;
use flate2::write::GzEncoder;
use glam::IVec3;
use serde::Serialize;

use self::nearest::{Match, Matcher};
use self::release::Release;
use super::grid::Grid;
use super::{Error, LINE_CHARS_MAX, NBT_LINES, SIGN_LINES, WRITTEN_VOLUME_MAX, Written};

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct File {
    version: i32,
    data_version: i32,
    width: i16,
    height: i16,
    length: i16,
    offset: IntArray,
    palette_max: i32,
    palette: BTreeMap<String, i32>,
    block_data: ByteArray,
    block_entities: Vec<Sign>,
}

#[derive(Serialize)]
struct Sign {
    #[serde(rename = "Id")]
    id: &'static str,
    #[serde(rename = "Pos")]
    at: IntArray,
    front_text: Side,
    back_text: Side,
}

#[derive(Serialize)]
struct Side {
    messages: Vec<String>,
    color: &'static str,
    has_glowing_text: i8,
}

/// The model as Minecraft's blocks, with a place for each.
struct Blocks {
    grid: Grid,
    /// For each place, 0 for air or else one more than its index among `kinds`.
    numbers: Vec<u16>,
    kinds: Vec<Match>,
    replaced: u64,
}

/// A `.schem` file of the model. A voxel that Minecraft lacks becomes the block most like it.
pub fn write(model: &Model) -> Result<Written, Error> {
    let (size, grid) = (model.size(), Grid::java(model.size()));
    if model.is_empty() {
        return Err(Error::Nothing);
    } else if grid.volume() > WRITTEN_VOLUME_MAX || size.max_element() > i16::MAX.into() {
        return Err(Error::BoxTooLarge(size.to_array()));
    }
    let blocks = Blocks::of(model, grid);
    let release = Release::with(blocks.kinds.iter().map(|it| &*it.entry.name));
    let (palette, data) = blocks.encoded(release);
    let sign = |(at, text)| sign(at, &blocks.at(at)?.entry.name, text, release);
    let file = File {
        version: 2,
        data_version: release.data_version,
        width: size.x as i16,
        height: size.y as i16,
        length: size.z as i16,
        offset: IntArray::new(vec![0; 3]),
        palette_max: palette.len() as i32,
        palette,
        block_data: ByteArray::new(data),
        block_entities: model.texts().filter_map(sign).collect(),
    };
    let mut packer = std::io::BufWriter::new(GzEncoder::new(Vec::new(), Compression::default()));
    fastnbt::to_writer_with_opts(&mut packer, &file, SerOpts::new().root_name("Schematic"))
        .expect("every field has a type in NBT");
    let bytes =
        packer.into_inner().ok().and_then(|it| it.finish().ok()).expect("memory takes any write");

    let mut notes = vec![format!("It is for Minecraft: Java Edition {} or later.", release.name)];
    if blocks.replaced > 0 {
        let count = counted(blocks.replaced, "voxel");
        notes.push(format!("Minecraft has no exact block for {count}, so the nearest in shape, material and colour is used."));
    }
    Ok(Written { bytes, notes })
}

impl Blocks {
    fn of(model: &Model, grid: Grid) -> Self {
        let mut blocks =
            Self { grid, numbers: vec![0; grid.volume() as usize], kinds: Vec::new(), replaced: 0 };
        let (mut matcher, mut numbers) = (Matcher::new(), HashMap::new());
        let mut last = (Voxel::AIR, 0, false);
        for (at, voxel) in model.voxels() {
            if voxel != last.0 {
                let (nearest, is_exact) = matcher.nearest(voxel);
                let number = *numbers.entry(nearest).or_insert_with(|| {
                    blocks.kinds.push(Match::of(nearest).expect("the nearest is Minecraft's"));
                    u16::try_from(blocks.kinds.len()).expect("the table has fewer states")
                });
                last = (voxel, number, is_exact);
            }
            blocks.numbers[grid.index(at).expect("a model is within its size")] = last.1;
            blocks.replaced += u64::from(!last.2);
        }
        blocks
    }

    fn at(&self, at: IVec3) -> Option<&Match> {
        self.kinds.get(usize::from(self.numbers[self.grid.index(at)?].checked_sub(1)?))
    }

    /// The palette, and a varint for each place.
    fn encoded(&self, release: Release) -> (BTreeMap<String, i32>, Vec<i8>) {
        let mut palette = BTreeMap::from([("minecraft:air".to_owned(), 0)]);
        let mut seen = vec![Vec::<(Joins, i32)>::new(); self.kinds.len()];
        let mut data = Vec::with_capacity(self.numbers.len() + self.numbers.len() / 8);
        for (at, &number) in self.grid.places().zip(&self.numbers) {
            let mut index = 0;
            if let Some(number) = usize::from(number).checked_sub(1) {
                let (kind, seen) = (&self.kinds[number], &mut seen[number]);
                let beside =
                    |side: Face| self.at(at + side.normal()).map_or(Voxel::AIR, |it| it.voxel);
                let joins = kind.block.joins(beside);
                index = seen.iter().find(|it| it.0 == joins).map(|it| it.1).unwrap_or_else(|| {
                    let next = palette.len() as i32;
                    let index = *palette.entry(states::text(kind, joins, release)).or_insert(next);
                    seen.push((joins, index));
                    index
                });
            }
            while index >= 0x80 {
                data.push((index | 0x80) as i8);
                index >>= 7;
            }
            data.push(index as i8);
        }
        (palette, data)
    }
}

fn sign(at: IVec3, name: &str, text: &str, release: Release) -> Option<Sign> {
    let id =
        if name.ends_with("hanging_sign") { "minecraft:hanging_sign" } else { "minecraft:sign" };
    let side = |text: &str| {
        // A sign has no fifth line, so any more go on the fourth.
        let mut lines = text.splitn(SIGN_LINES, '\n').map(|it| it.replace('\n', " "));
        let line = |_| {
            let line: String =
                lines.next().unwrap_or_default().chars().take(LINE_CHARS_MAX).collect();
            if release.data_version < NBT_LINES {
                serde_json::Value::from(line).to_string()
            } else {
                line
            }
        };
        Side { messages: (0..SIGN_LINES).map(line).collect(), color: "black", has_glowing_text: 0 }
    };
    let at = IntArray::new(at.to_array().into());
    name.ends_with("_sign").then(|| Sign { id, at, front_text: side(text), back_text: side("") })
}
