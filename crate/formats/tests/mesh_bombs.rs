//! Small files that ask for much are refused before they get it. This is a program of its own,
//! with one test, since it counts all the memory of its process.

use std::io::Write;

use cairn_formats::Options;
use peak_alloc::PeakAlloc;
use serde_json::{Value, json};

#[global_allocator]
static MEMORY: PeakAlloc = PeakAlloc;

const MIB: usize = 1 << 20;

/// A header with no pixels to speak of.
fn png(side: u32) -> Vec<u8> {
    let mut file = Vec::new();
    let mut writer = png::Encoder::new(&mut file, side, side).write_header().unwrap();
    writer.write_chunk(png::chunk::IDAT, &[0x78, 0x9c]).unwrap();
    drop(writer);
    file
}

/// Copies of a mesh whose vertices take no room in the file.
fn gltf(copies: usize, vertices: u64) -> Vec<u8> {
    let document = json!({
        "asset": { "version": "2.0" },
        "nodes": vec![json!({ "mesh": 0 }); copies],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{ "count": vertices, "type": "VEC3", "componentType": 5126 }],
    });
    document.to_string().into()
}

fn with_extras(extras: Value) -> Vec<u8> {
    json!({ "asset": { "version": "2.0" }, "materials": extras }).to_string().into()
}

fn obj(line: &str, count: usize) -> Vec<u8> {
    format!("v 0 0 0\nv 1 0 1\nv 1 1 0\n{}", line.repeat(count)).into()
}

/// Floors, one in each layer of quadrants.
fn storeys() -> Vec<u8> {
    let mut file = Vec::new();
    for y in 0..=64 {
        writeln!(file, "v 0 {y} 0\nv 64 {y} 0\nv 64 {y} 64\nv 0 {y} 64\nf -1 -2 -3 -4").unwrap();
    }
    file
}

#[test]
fn a_bomb_is_refused_under_a_cap_on_memory() {
    let textures: String = (0..99).map(|n| format!("usemtl {n}\nf 1 2 3\n")).collect();
    let library: String = (0..99).map(|n| format!("newmtl {n}\nmap_Kd {n}.png\n")).collect();
    let mut glb = b"glTF\x02\0\0\0".to_vec();
    glb.extend([u32::MAX.to_le_bytes(), u32::MAX.to_le_bytes(), *b"JSON"].as_flattened());
    let bombs = [
        (png(60_000), "pixels in the picture", 1),
        (glb, "cut off", 1),
        (gltf(1, u64::MAX), "triangles", 1),
        (gltf(1000, 3_000_000), "triangles", 4),
        (with_extras(vec![json!({}); 300_000].into()), "objects in its JSON", 4),
        (with_extras(vec![json!(0); 3_000_000].into()), "values in its JSON", 4),
        (obj("f 1 2 3\n", 2_000_001), "triangles", 32),
        (obj("g\n", 1_000_000), "groups", 8),
        (obj("f 1 2 3\n", 10_000), "smaller size", 8),
        (obj(&format!("mtllib many.mtl\n{textures}"), 1), "pixels in its textures", 48),
        (storeys(), "cubes of 8³ voxels", 160),
    ];
    for (file, cause, mib_max) in bombs {
        let find = &mut |name: &str| {
            Ok(if name == "many.mtl" { library.clone().into() } else { png(5000) })
        };
        let before = MEMORY.current_usage();
        MEMORY.reset_peak_usage();
        let options = Options { size: Some(Options::SIZE_MAX), ..Options::default() };
        let message = cairn_formats::read(&file, options, find, &mut drop).unwrap_err().to_string();
        let taken = MEMORY.peak_usage() - before;
        assert!(message.contains(cause), "{cause}: {message}");
        assert!(taken < mib_max * MIB, "{cause}: {taken} bytes");
    }
}
