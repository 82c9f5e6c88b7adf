//! Small files of each format, made with another NBT library than the reader's.

#![allow(dead_code, reason = "each test program uses some")]

use std::collections::{BTreeMap, HashMap};
use std::io::Write;

use cairn_formats::minecraft::{self, Error, Schematic};
use cairn_world::Model;
use fastnbt::{ByteArray, IntArray, LongArray, Value, nbt};
use flate2::Compression;
use flate2::write::GzEncoder;

pub fn read(bytes: &[u8]) -> Result<Schematic, Error> {
    minecraft::read(bytes, &mut |_| {})
}

/// The name of each voxel, by its place.
pub fn names(model: &Model) -> BTreeMap<[i32; 3], String> {
    model.voxels().map(|(at, voxel)| (at.to_array(), cairn_names::describe(voxel))).collect()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

pub fn java(root: &Value) -> Vec<u8> {
    fastnbt::to_bytes(root).unwrap()
}

/// With numbers low end first.
pub fn bedrock(root: &Value) -> Vec<u8> {
    fn text(text: &str) -> Vec<u8> {
        [&(text.len() as u16).to_le_bytes(), text.as_bytes()].concat()
    }
    fn tagged(value: &Value) -> (u8, Vec<u8>) {
        match value {
            Value::Byte(it) => (1, vec![*it as u8]),
            Value::Int(it) => (3, it.to_le_bytes().into()),
            Value::String(it) => (8, text(it)),
            Value::List(items) => {
                let kind = items.first().map_or(0, |it| tagged(it).0);
                let head = [kind].into_iter().chain((items.len() as u32).to_le_bytes());
                (9, head.chain(items.iter().flat_map(|it| tagged(it).1)).collect())
            }
            Value::Compound(fields) => {
                let field = |(name, value): (&String, _)| {
                    let (kind, payload) = tagged(value);
                    [vec![kind], text(name), payload].concat()
                };
                (10, fields.iter().flat_map(field).chain([0]).collect())
            }
            other => unimplemented!("{other:?}"),
        }
    }
    [vec![10, 0, 0], tagged(root).1].concat()
}

pub fn bytes(all: impl IntoIterator<Item = u8>) -> Value {
    Value::ByteArray(ByteArray::new(all.into_iter().map(|it| it as i8).collect()))
}

pub fn ints(all: [i32; 3]) -> Value {
    Value::IntArray(IntArray::new(all.into()))
}

pub fn with(mut compound: Value, name: &str, value: Value) -> Value {
    let Value::Compound(fields) = &mut compound else { panic!("not a compound") };
    fields.insert(name.into(), value);
    compound
}

pub fn sides([x, y, z]: [i16; 3]) -> Value {
    nbt!({ "Width": x, "Height": y, "Length": z })
}

/// Each block has an entry of the palette to itself.
pub fn sponge(version: i32, size: [i16; 3], blocks: &[&str], extras: Vec<Value>) -> Value {
    let mut palette = HashMap::new();
    let mut data = Vec::new();
    for &block in blocks {
        let next = palette.len() as i32;
        match *palette.entry(block).or_insert(next) {
            index @ ..128 => data.push(index as u8),
            index => data.extend([index as u8 | 0x80, (index >> 7) as u8]),
        }
    }
    let (palette, extras) = (fastnbt::to_value(palette).unwrap(), Value::List(extras));
    let root = with(with(sides(size), "Version", nbt!(version)), "DataVersion", nbt!(3465));
    if version == 3 {
        let blocks =
            with(nbt!({ "Palette": palette, "BlockEntities": extras }), "Data", bytes(data));
        return with(nbt!({}), "Schematic", with(root, "Blocks", blocks));
    }
    let root = if version == 1 {
        with(sides(size), "TileEntities", extras)
    } else {
        with(root, "BlockEntities", extras)
    };
    with(with(root, "Palette", palette), "BlockData", bytes(data))
}

pub fn mcedit(size: [i16; 3], blocks: &[(u8, u8)], extras: Vec<Value>) -> Value {
    let root = with(sides(size), "Blocks", bytes(blocks.iter().map(|it| it.0)));
    with(
        with(root, "Data", bytes(blocks.iter().map(|it| it.1))),
        "TileEntities",
        Value::List(extras),
    )
}

/// `name[key=value]` as its name, and its states with whole numbers as such if `has_numbers`.
fn split(block: &str, has_numbers: bool) -> (&str, Value) {
    let (name, states) = block.trim_end_matches(']').split_once('[').unwrap_or((block, ""));
    let value = |text: &str| match text {
        "true" | "false" if has_numbers => Value::Byte((text == "true").into()),
        _ => text.parse().ok().filter(|_| has_numbers).map_or_else(|| nbt!(text), Value::Int),
    };
    let pairs = states.split(',').filter_map(|it| it.split_once('='));
    (name, Value::Compound(pairs.map(|(key, text)| (key.into(), value(text))).collect()))
}

pub fn palette(blocks: &[&str]) -> Value {
    let entry = |(name, states): (&str, Value)| nbt!({ "Name": name, "Properties": states });
    Value::List(blocks.iter().map(|it| entry(split(it, false))).collect())
}

/// A region of a litematic, with an entry of the palette for each place.
pub fn region([x, y, z]: [i32; 3], size: [i32; 3], blocks: &[&str]) -> Value {
    let width = (usize::BITS - (blocks.len() - 1).leading_zeros()).max(2) as usize;
    let mut longs = vec![0; (blocks.len() * width).div_ceil(64)];
    for bit in 0..blocks.len() * width {
        longs[bit / 64] |= (((bit / width) >> (bit % width) & 1) as i64) << (bit % 64);
    }
    let region = nbt!({
        "Position": { "x": x, "y": y, "z": z },
        "Size": { "x": size[0], "y": size[1], "z": size[2] },
        "BlockStatePalette": palette(blocks),
    });
    with(region, "BlockStates", Value::LongArray(LongArray::new(longs)))
}

/// A row along x. The first block has `extra`.
pub fn structure(version: i32, blocks: &[&str], extra: Value) -> Value {
    let block = |x: i32| nbt!({ "pos": [x, 0, 0], "state": x });
    let mut list: Vec<_> = (0..blocks.len() as i32).map(block).collect();
    list[0] = with(block(0), "nbt", extra);
    nbt!({ "DataVersion": version, "palette": palette(blocks), "blocks": list })
}

/// `layers` count into `blocks`.
pub fn mcstructure(
    size: [i32; 3],
    blocks: &[&str],
    layers: [Vec<i32>; 2],
    extras: Value,
) -> Vec<u8> {
    let entry = |(name, states): (&str, Value)| nbt!({ "name": name, "states": states });
    let palette: Vec<_> = blocks.iter().map(|it| entry(split(it, true))).collect();
    bedrock(&nbt!({
        "format_version": 1,
        "size": size.to_vec(),
        "structure": {
            "block_indices": layers.to_vec(),
            "palette": { "default": { "block_palette": palette, "block_position_data": extras } },
        },
    }))
}

/// One of each format, unpacked, with a sign, a door and a block of a mod.
pub fn samples() -> Vec<Vec<u8>> {
    let blocks =
        ["oak_sign[rotation=3]", "air", "oak_door[half=upper]", "mod:fir_stairs[facing=east]"];
    let sign =
        nbt!({ "x": 0, "y": 0, "z": 0, "Text1": r#"{"text":"a","extra":["b"]}"#, "color": 3 });
    let placed = with(sign.clone(), "Pos", ints([0; 3]));
    let mut roots: Vec<_> =
        (1..=3).map(|it| sponge(it, [2, 1, 2], &blocks, vec![placed.clone()])).collect();
    roots.push(mcedit([2, 2, 1], &[(63, 3), (64, 1), (54, 2), (64, 9)], vec![sign.clone()]));
    roots.push(nbt!({ "Regions": { "a": region([1, 0, 0], [-2, 1, 2], &blocks) } }));
    roots.push(structure(1343, &blocks, nbt!({ "front_text": { "messages": [{ "text": "a" }] } })));
    let theirs = [
        "wooden_door[direction=1,upper_block_bit=0]",
        "wooden_door[upper_block_bit=1]",
        "water",
        "coral_fan_hang2[dead_bit=1]",
    ];
    let layers = [vec![0, 3, 1, -1], vec![-1, 2, -1, -1]];
    let theirs =
        mcstructure([1, 2, 2], &theirs, layers, nbt!({ "1": { "block_entity_data": sign } }));
    roots.iter().map(java).chain([theirs]).collect()
}
