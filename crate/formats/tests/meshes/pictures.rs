//! Pixel art and height maps.

use cairn_formats::{Error, Imported, Meaning, Options};
use cairn_world::Material;

use crate::support::*;

fn open(
    file: &[u8],
    picture: Meaning,
    size: Option<u32>,
    height: Option<u32>,
) -> Result<Imported, Error> {
    cairn_formats::read(
        file,
        Options { size, picture, height },
        &mut cairn_formats::alone,
        &mut drop,
    )
}

#[test]
fn pixel_art_stands_or_lies_without_its_clear_pixels() {
    let upright = open(&flag(), Meaning::Upright, None, None).unwrap().model;
    assert_eq!(front(&upright), [Some(RED), Some(GREEN), Some(BLUE), None]);
    let flat = voxels(&open(&flag(), Meaning::Flat, None, None).unwrap().model);
    assert_eq!(
        flat,
        [([0, 0, 0], matte(RED)), ([1, 0, 0], matte(GREEN)), ([0, 0, 1], matte(BLUE))].into()
    );
    assert_eq!(open(&flag(), Meaning::Flat, Some(6), None).unwrap().model.len(), 27);
}

#[test]
fn a_large_picture_is_shrunk_with_a_note() {
    let stripes: Vec<u32> =
        (0..512 * 2).map(|it| if it % 2 == 0 { 0x0000ffff } else { 0x00ff00ff }).collect();
    let imported = open(&png(512, &stripes), Meaning::Upright, None, None).unwrap();
    assert_eq!(front(&imported.model), [Some(0x008080); 256]);
    assert_eq!(imported.notes, ["The picture was shrunk from 512 × 2 pixels to 256 × 1."]);
}

#[test]
fn a_height_map_is_higher_where_it_is_lighter() {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 3, 1);
    encoder.set_depth(png::BitDepth::Sixteen);
    encoder.write_header().unwrap().write_image_data(&[0, 0, 0x80, 0, 0xff, 0xff]).unwrap();
    let land = voxels(&open(&file, Meaning::HeightMap, None, Some(11)).unwrap().model);
    assert_eq!([0, 1, 2].map(|x| land.keys().filter(|at| at[0] == x).count()), [1, 6, 11]);
    let tops = [[0, 0, 0], [1, 5, 0], [2, 10, 0]].map(|at| land[&at].material().unwrap());
    assert_eq!(tops, [Material::Sand, Material::Grass, Material::Snow]);

    let coloured = voxels(&open(&flag(), Meaning::HeightMap, None, Some(11)).unwrap().model);
    assert_eq!(coloured[&[1, 7, 0]], matte(GREEN));
}

/// Eight by eight pixels of middle grey: one block, whose coefficients are all zero.
pub fn grey_jpeg() -> Vec<u8> {
    let table = |class| [&[0xff, 0xc4, 0, 20, class, 1][..], &[0; 16]].concat();
    let parts = [
        &b"\xff\xd8\xff\xdb\0\x43\0"[..],
        &[1; 64],
        b"\xff\xc0\0\x0b\x08\0\x08\0\x08\x01\x01\x11\0",
        &table(0x00),
        &table(0x10),
        b"\xff\xda\0\x08\x01\x01\0\0\x3f\0\x3f\xff\xd9",
    ];
    parts.concat()
}

#[test]
fn a_jpeg_is_a_picture_too() {
    let imported = open(&grey_jpeg(), Meaning::Upright, None, None).unwrap();
    assert_eq!((imported.kind, front(&imported.model)), ("jpg", vec![Some(0x808080); 64]));
}

#[test]
fn a_bad_picture_is_refused_with_its_cause() {
    assert_refused(open(&flag()[..50], Meaning::Flat, None, None), "cut off");
    let mut damaged = flag();
    damaged[17] ^= 1;
    assert_refused(open(&damaged, Meaning::Flat, None, None), "damaged");
    let white = png(1, &[u32::MAX]);
    assert_refused(open(&white, Meaning::HeightMap, Some(512), Some(65)), "smaller size or height");
}
