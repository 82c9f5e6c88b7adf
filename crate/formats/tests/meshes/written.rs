//! Meshes that we write come back as they were.

use cairn_formats::{Format, write};
use cairn_world::{Block, Kind, Material, Model, Shape, Voxel, WorldPos};

use crate::support::*;

/// It spans several regions, and none of its voxels is hidden.
fn comb(len: i32) -> Model {
    let kinds = [Kind::Matte, Kind::Glass, Kind::Glowing];
    let voxel = |n: i32| Voxel::new(kinds[n as usize % 3], 0xc0_0000 + n as u32 * 97);
    Model::from_voxels((0..len).map(|n| (WorldPos::new(n % 70, n / 70 * 2, n % 2), voxel(n))))
        .unwrap()
}

#[test]
fn plain_voxels_keep_their_places_colours_and_kinds() {
    let model = comb(200);
    for format in [Format::Glb, Format::Obj] {
        let file = write(&model, format, Some("my comb"), &mut drop).unwrap();
        let beside: Vec<_> =
            file.companion.iter().map(|(name, bytes)| (&name[..], &bytes[..])).collect();
        let again = read(&file.bytes, 70, &beside).unwrap();
        assert_eq!((again.kind, again.notes.len()), (format.extension(), 0));
        assert_eq!(voxels(&again.model), voxels(&model));
    }
}

#[test]
fn colours_outlast_the_materials_and_the_mtl_file() {
    let model = comb(1500);
    let colours =
        |model| voxels(model).into_iter().map(|(at, it)| (at, it.rgb())).collect::<Vec<_>>();
    let again = [Format::Glb, Format::Obj].map(|format| {
        let file = write(&model, format, None, &mut drop).unwrap();
        assert!(file.companion.is_none() && file.notes[0].contains("first 1024 materials"));
        read(&file.bytes, 70, &[]).unwrap().model
    });
    assert!(again.iter().all(|again| colours(again) == colours(&model)));
}

#[test]
fn a_block_keeps_its_shape_and_in_a_glb_its_pattern() {
    let slab = Block::new(Material::Brick, Shape::Slab).voxel();
    let model = Model::from_voxels([(WorldPos::default(), slab)]).unwrap();
    let [glb, obj] = [Format::Glb, Format::Obj].map(|format| {
        read(&write(&model, format, None, &mut drop).unwrap().bytes, 16, &[]).unwrap().model
    });
    assert_eq!([glb.size().to_array(), obj.size().to_array()], [[16, 8, 16]; 2]);
    assert!(glb.colours() > 4 && obj.colours() == 1);
    // The south side shows the tile's lower left, upright.
    let (seen, tile) = (voxels(&glb), cairn_mesher::pattern::Tile::of(Material::Brick));
    for (x, y) in (1..15).flat_map(|x| (1..7).map(move |y| (x, y))) {
        let expected = cairn_mesher::pattern::tint(tile.texel(x, y), slab.rgb());
        assert_eq!(seen[&[x as i32, y as i32, 15]].rgb().to_be_bytes()[1..], expected);
    }
}

#[test]
fn what_no_mesh_can_hold_is_refused() {
    let far = Model::from_voxels([0, 8192].map(|x| (WorldPos::new(x, 0, 0), matte(RED)))).unwrap();
    for format in [Format::Glb, Format::Obj, Format::Stl] {
        assert_refused(write(&far, format, None, &mut drop), "8,192, so select a part");
        assert_refused(write(&comb(0), format, None, &mut drop), "no voxels");
    }
}
