//! What goes into a `.schem` file.

use cairn_formats::minecraft::{self, Error};
use cairn_names::{Table, describe, parse};
use cairn_world::{Model, Voxel, WorldPos};

use crate::files::*;

fn row(voxels: impl IntoIterator<Item = Voxel>) -> Model {
    Model::from_voxels((0..).map(|x| WorldPos::new(x, 7, -3)).zip(voxels)).unwrap()
}

#[test]
fn every_block_of_minecraft_comes_back_as_it_was() {
    let model = row(Table::get().entries().iter().map(|it| it.usual().voxel()));
    let written = minecraft::write(&model).unwrap();
    assert_eq!(written.notes, ["It is for Minecraft: Java Edition 26.1 or later."]);
    assert_eq!(names(&read(&written.bytes).unwrap().model), names(&model));
}

#[test]
fn other_voxels_become_the_nearest_block_with_a_note() {
    let pairs = [
        ("#f4c028", "yellow_concrete"),
        ("plain_glass[color=#3030a0]", "blue_stained_glass"),
        ("plain_glowing[color=#ffd080]", "glowstone"),
        ("wool[color=#b02020]", "red_wool"),
        ("marble_ramp[facing=east,half=top]", "quartz_stairs[facing=east,half=top]"),
        ("planks_door[open=true,color=#503820]", "dark_oak_door[facing=north,open=true]"),
        ("log[axis=x,color=#e0e0e0]", "birch_log[axis=x]"),
        ("planks_post[color=#785030]", "spruce_fence"),
        ("metal_torch[facing=west,color=#ffc060]", "wall_torch[facing=west]"),
        ("water_slab", "water"),
        ("oak_slab[facing=east]", "oak_slab"),
    ];
    // These look as they did, and so are not counted.
    let turned = [("stone[axis=x]", "stone"), ("iron_chain[facing=west]", "iron_chain[axis=x]")];
    let (ours, theirs): (Vec<_>, Vec<_>) = pairs.into_iter().chain(turned).unzip();
    let written = minecraft::write(&row(ours.iter().map(|it| parse(it).unwrap()))).unwrap();
    assert_eq!(
        names(&read(&written.bytes).unwrap().model).into_values().collect::<Vec<_>>(),
        theirs
    );
    assert!(written.notes[0].contains("1.21.1 or later"));
    assert!(written.notes[1].starts_with("Minecraft has no exact block for 11 voxels"));
}

#[test]
fn every_material_in_every_pose_of_every_shape_can_be_written() {
    let bits = (1..255 << 6).map(|it: u32| it << 18 | it.wrapping_mul(0x9e37_79b9) >> 14);
    let model = row(bits.flat_map(Voxel::try_from).filter(|it| it.is_solid()));
    let again = read(&minecraft::write(&model).unwrap().bytes).unwrap();
    assert_eq!((again.model.len(), again.notes.len()), (model.len(), 0));
}

#[test]
fn a_turned_sign_keeps_its_text_whichever_form_the_release_has() {
    let text = "\"Café\" 🏠\n\n{\"text\":1}\n12";
    for other in ["stone", "leaf_litter"] {
        let mut model = row([other, "oak_wall_sign[facing=north]"].map(|it| parse(it).unwrap()))
            .with_texts(vec![(WorldPos::new(1, 7, -3), text.into())]);
        model.rotate();
        let again = read(&minecraft::write(&model).unwrap().bytes).unwrap().model;
        assert_eq!(again.texts().collect::<Vec<_>>(), [([0, 0, 1].into(), text)]);
        assert!(again.voxels().any(|it| describe(it.1) == "oak_wall_sign[facing=east]"));
    }
}

#[test]
fn nothing_and_too_much_are_refused() {
    let stone = parse("stone").unwrap();
    assert_eq!(minecraft::write(&row([])).err(), Some(Error::Nothing));
    for far in [[40_000, 0, 0], [500, 500, 500]] {
        let corners = [[0; 3], far].map(|[x, y, z]| (WorldPos::new(x, y, z), stone));
        let refusal = minecraft::write(&Model::from_voxels(corners).unwrap()).err();
        assert_eq!(refusal, Some(Error::BoxTooLarge(far.map(|it| it + 1))));
    }
}
