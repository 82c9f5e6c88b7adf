//! Small files, and ways to look at what they give.

use std::collections::BTreeMap;

use cairn_formats::{Error, Imported, Options};
use cairn_world::{Kind, Model, Voxel};
use serde_json::{Value, json};

pub const RED: u32 = 0xff0000;
pub const GREEN: u32 = 0x00ff00;
pub const BLUE: u32 = 0x0000ff;
pub const WHITE: u32 = 0xffffff;

pub fn matte(rgb: u32) -> Voxel {
    Voxel::new(Kind::Matte, rgb)
}

pub fn voxels(model: &Model) -> BTreeMap<[i32; 3], Voxel> {
    model.voxels().map(|(at, voxel)| (at.to_array(), voxel)).collect()
}

/// The colours of a model that stands in one plane, in rows from the top.
pub fn front(model: &Model) -> Vec<Option<u32>> {
    let (all, size) = (voxels(model), model.size());
    assert_eq!(size.z, 1);
    let places = (0..size.y).rev().flat_map(|y| (0..size.x).map(move |x| [x, y, 0]));
    places.map(|at| all.get(&at).map(|voxel| voxel.rgb())).collect()
}

pub fn read(bytes: &[u8], size: u32, beside: &[(&str, &[u8])]) -> Result<Imported, Error> {
    let find = &mut |path: &str| {
        let found = beside.iter().find(|(name, _)| *name == path);
        found.map(|(_, bytes)| bytes.to_vec()).ok_or("is not here".to_owned())
    };
    cairn_formats::read(bytes, Options { size: Some(size), ..Options::default() }, find, &mut drop)
}

/// Each pixel is `0xRRGGBBAA`.
pub fn png(width: u32, pixels: &[u32]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, pixels.len() as u32 / width);
    encoder.set_color(png::ColorType::Rgba);
    let bytes: Vec<u8> = pixels.iter().flat_map(|pixel| pixel.to_be_bytes()).collect();
    encoder.write_header().unwrap().write_image_data(&bytes).unwrap();
    file
}

/// Red and green, above blue and a white that is clear.
pub fn flag() -> Vec<u8> {
    png(2, &[0xff0000ff, 0x00ff00ff, 0x0000ffff, 0xffffff00])
}

/// A square that faces south, with `square.bin` and `maps/the flag.png` beside it.
pub fn square() -> Value {
    let accessor = |offset, count, kind, component| json!({ "bufferView": 0, "byteOffset": offset, "count": count, "type": kind, "componentType": component });
    let mut colours = accessor(92, 4, "VEC4", 5121);
    colours["normalized"] = true.into();
    json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [
            { "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "indices": 2, "material": 0 },
        ] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
        "textures": [{ "source": 0 }],
        "images": [{ "uri": "maps/the%20flag.png" }],
        "accessors": [
            accessor(0, 4, "VEC3", 5126), accessor(48, 4, "VEC2", 5126),
            accessor(80, 6, "SCALAR", 5123), colours,
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 108 }],
        "buffers": [{ "uri": "square.bin", "byteLength": 108 }],
    })
}

pub fn square_bin() -> Vec<u8> {
    let floats: [u8; 20] = [0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, 0, 1, 1, 1, 1, 0, 0, 0];
    let floats = floats.into_iter().flat_map(|it| f32::from(it).to_le_bytes());
    let indices = [0_u16, 1, 2, 0, 2, 3].into_iter().flat_map(u16::to_le_bytes);
    floats.chain(indices).chain([0, 55, 255, 255].repeat(4)).collect()
}

pub fn read_gltf(document: &Value, size: u32) -> Result<Imported, Error> {
    let beside = [("square.bin", &square_bin()[..]), ("maps/the flag.png", &flag())];
    read(document.to_string().as_bytes(), size, &beside)
}

pub const SQUARE_OBJ: &str = "mtllib my square.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n\
    vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl cloth\nf 1/1 2/2 3/3 4/4\n";
pub const SQUARE_MTL: &str =
    "newmtl cloth\nKd 1 0 0\nmap_Kd -clamp on -s 1 1 1 maps\\the flag.png\n";

pub fn read_obj(obj: &[u8], mtl: &[u8], size: u32) -> Result<Imported, Error> {
    read(obj, size, &[("my square.mtl", mtl), ("maps/the flag.png", &flag())])
}

#[track_caller]
pub fn assert_refused<T: std::fmt::Debug>(outcome: Result<T, Error>, cause: &str) {
    let message = outcome.unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}
