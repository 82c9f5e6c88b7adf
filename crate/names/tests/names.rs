//! Names as people type them, and the way back from every voxel.

use cairn_names::{Keeping, Table, catalogue, describe, parse};
use cairn_world::{Block, Face, Kind, Material, Pose, Shape, Voxel};
use proptest::prelude::*;

fn block(text: &str) -> Block {
    parse(text).unwrap().block().unwrap()
}

/// Every choice of the states that each of Minecraft's blocks keeps.
fn every_state() -> Vec<(String, Voxel)> {
    let mut all = Vec::new();
    for entry in Table::get().entries() {
        let mut texts = vec![format!("{}[", entry.name)];
        for state in entry.states.iter().filter(|it| it.keeping != Keeping::Dropped) {
            let with =
                |text| state.values.iter().map(move |it| format!("{text}{}={it},", state.name));
            texts = texts.into_iter().flat_map(with).collect();
        }
        all.extend(
            texts.into_iter().map(|it| it + "]").map(|it| (it.clone(), parse(&it).unwrap())),
        );
    }
    all
}

proptest! {
    #[test]
    fn any_voxel_comes_back_from_its_name(form in 1..4_u32, block_form in 4..255_u32, low in 0..1_u32 << 24) {
        for voxel in [form, block_form].into_iter().flat_map(|it| Voxel::try_from(it << 24 | low)) {
            prop_assert_eq!(parse(&describe(voxel)), Ok(voxel));
        }
    }

    #[test]
    fn no_text_panics(text in r"(oak_stairs|air|#|\[|\]|=|,|:|color|facing|east|é| |.){0,12}") {
        parse(&text).ok();
    }
}

#[test]
fn every_pose_of_every_material_and_of_every_named_block_comes_back() {
    let named = catalogue().map(|(_, voxel)| voxel.block().unwrap());
    let own =
        Material::ALL.into_iter().flat_map(|it| Shape::ALL.map(|shape| Block::new(it, shape)));
    for block in named.chain(own) {
        let forms =
            (4..255).flat_map(|it| Voxel::try_from(it << 24 | block.voxel().bits() & 0xff_ffff));
        for voxel in forms.filter(|it| it.shape() == Some(block.shape)) {
            assert_eq!(parse(&describe(voxel)), Ok(voxel), "{}", describe(voxel));
        }
    }
    for voxel in [Voxel::AIR, Voxel::GROUND] {
        assert_eq!(parse(&describe(voxel)), Ok(voxel));
    }
}

#[test]
fn each_state_of_each_block_has_a_voxel_of_its_own() {
    let mut all = every_state();
    for (text, voxel) in &all {
        let name = |text: &str| text.split('[').next().unwrap().to_owned();
        assert_eq!(name(&describe(*voxel)), name(text));
    }
    // A vine keeps only one of the sides that it clings to.
    all.retain(|(text, voxel)| voxel.shape() != Some(Shape::Sheet) || text.contains("facing"));
    all.sort_by_key(|it| it.1);
    assert_eq!(all.windows(2).find(|it| it[0].1 == it[1].1), None);
}

/// How many of [`every_state`], and their checksum. Stored worlds hold these voxels, so for new
/// blocks add a row, and never change one.
const PINNED: &[(usize, u64)] = &[(11_000, 5_001_865_286_247_240_489)];

#[test]
fn no_block_ever_gets_another_number() {
    let all = every_state();
    assert_eq!(PINNED.last().unwrap().0, all.len(), "new blocks need a row");
    for &(count, expected) in PINNED {
        let bytes =
            all[..count].iter().flat_map(|(text, it)| text.bytes().chain(it.bits().to_le_bytes()));
        let fnv = bytes.fold(0xcbf2_9ce4_8422_2325, |sum, it| {
            (sum ^ u64::from(it)).wrapping_mul(0x100_0000_01b3)
        });
        assert_eq!(fnv, expected, "the first {count} of {}", all.len());
    }
}

#[test]
fn states_mean_what_they_do_in_minecraft() {
    let pose = |text| block(text).pose;
    let [north, east] = [Face::North, Face::East].map(Pose::facing);
    assert_eq!(
        pose("oak_stairs[facing=east,half=top,shape=inner_left]"),
        Pose { is_top: true, ..east }
    );
    assert_eq!(
        pose("oak_door[hinge=right,open=true]"),
        Pose { is_right: true, is_open: true, ..north }
    );
    assert_eq!(pose("oak_sign[rotation=13]"), Pose { step: 1, ..east });
    assert_eq!(pose("chest[type=left]"), Pose { step: 1, ..north });
    assert_eq!(pose("oak_log[axis=x]"), east);
    assert_eq!(pose("vine[west=true,north=false]"), east);
    assert_eq!(pose("stone_slab[type=top]").facing, Face::Down);
    assert_eq!(block("stone_slab[type=double]").shape, Shape::DoubleSlab);
    assert_eq!(parse("redstone_lamp").unwrap().glow(), None);
    assert!(parse("redstone_lamp[lit=true]").unwrap().glow().is_some());
    assert_eq!(describe(parse("torch[facing=east]").unwrap()), "wall_torch[facing=east]");
}

#[test]
fn case_spacing_and_prefix_do_not_matter() {
    for text in [
        "minecraft:oak_stairs[facing=east]",
        "\u{feff} Minecraft : OAK STAIRS [ Facing = East , ]\r\n",
        "oak-stairs[half=bottom,facing=east,waterlogged=false]",
    ] {
        assert_eq!(describe(parse(text).unwrap()), "oak_stairs[facing=east]");
    }
}

#[test]
fn our_own_names_take_any_shape_and_colour() {
    let ramp = Block::new(Material::Marble, Shape::Ramp).posed(Pose::facing(Face::East));
    for (text, voxel) in [
        ("marble_ramp[facing=east,color=#ff0000]", ramp.tinted(0xff0000).voxel()),
        ("cairn:stone", Block::new(Material::Stone, Shape::Cube).voxel()),
        ("#12ab34", Voxel::new(Kind::Matte, 0x12ab34)),
        ("plain_glass[color=#88ccff]", Voxel::new(Kind::Glass, 0x88ccff)),
    ] {
        assert_eq!((parse(text), describe(voxel).as_str()), (Ok(voxel), text));
    }
    assert_eq!(parse("oak_fence[colour=#FF0000]"), parse("planks_fence[color=#ff0000]"));
    assert_eq!(block("oak_slab[facing=east]").pose.facing, Face::East);
}

#[test]
fn errors_name_the_wrong_word_and_a_right_one() {
    for (text, expected) in [
        ("oak_stiars", r#""oak_stiars" is not a block: did you mean oak_stairs?"#),
        ("marbel_ramp", r#""marbel_ramp" is not a block: did you mean marble_ramp?"#),
        ("", r#""" is not a block: try one such as oak_planks, or a colour as #rrggbb"#),
        (
            "ladder[facing=up]",
            r#""up" is not a value of facing, which is north, east, south or west"#,
        ),
        ("oak_log[axs=x]", r#""axs" is not a state of oak_log, which takes axis or color"#),
        ("oak_log[axis=x,axis=y]", r#""axis" is given twice"#),
        ("oak_log[axis]", r#""axis" needs a value, as in facing=east"#),
        ("oak_log[axis=x", r#""oak_log[axis=x" must end in ]"#),
        ("air[color=#ff0000]", r#""color" is not a state of air"#),
        ("wool[color=red]", r#""red" is not a colour, which is written #rrggbb"#),
    ] {
        assert_eq!(parse(text).unwrap_err().to_string(), expected);
    }
}

#[test]
fn the_catalogue_has_each_name_once() {
    let mut all: Vec<_> = catalogue().collect();
    assert_eq!(all[0].0, "oak_planks");
    all.iter().for_each(|(name, voxel)| assert_eq!(parse(name), Ok(*voxel)));
    all.sort();
    assert_eq!(all.windows(2).find(|it| it[0].0 == it[1].0), None);
}

#[test]
fn every_block_comes_back_after_four_turns_or_two_flips() {
    let quarter = cairn_world::Transform::turn([2, 1, 0], [-1, 1, 1].into());
    let flip = cairn_world::Transform::flip(cairn_world::Axis::Z);
    for entry in Table::get().entries() {
        let colours = entry.states.iter().filter(|it| it.keeping == cairn_names::Keeping::Colour);
        for variant in 0..colours.map(|it| it.values.len()).product() {
            let voxel = entry.block(&entry.choices_of(variant)).voxel();
            for (turn, times) in [(quarter, 4), (flip, 2)] {
                let turned = (0..times).fold(voxel, |it, _| cairn_names::states_turned(it, turn));
                assert_eq!(turned, voxel, "{}", cairn_names::describe(voxel));
            }
        }
    }
}
