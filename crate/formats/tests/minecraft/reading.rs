//! What each format says, and what comes of it.

use cairn_formats::minecraft::{self, Schematic};
use cairn_names::parse;
use cairn_world::{Face, Material, Shape};
use fastnbt::{Value, nbt};

use crate::files::*;

#[track_caller]
fn assert_holds(read: &Schematic, expected: &[([i32; 3], &str)]) {
    let expected = expected.iter().map(|&(at, name)| (at, name.to_owned())).collect();
    assert_eq!(names(&read.model), expected);
}

fn row(root: &Value) -> Vec<String> {
    names(&read(&java(root)).unwrap().model).into_values().collect()
}

#[test]
fn every_version_of_sponge_runs_x_then_z_then_y_packed_or_not() {
    let blocks = [
        "minecraft:stone",
        "dirt",
        "Minecraft:Oak_Log[ axis = X ]",
        "cave_air",
        "glass",
        "air",
        "air",
        "structure_void",
    ];
    for version in 1..=3 {
        let bytes = java(&sponge(version, [2, 2, 2], &blocks, vec![]));
        for bytes in [gzip(&bytes), bytes] {
            assert!(minecraft::is_schematic(&bytes[..2]));
            let read = read(&bytes).unwrap();
            assert_eq!(
                (read.format, &read.notes[..]),
                (&*format!("Sponge schematic {version}"), &[][..])
            );
            assert_holds(
                &read,
                &[
                    ([0, 0, 0], "stone"),
                    ([1, 0, 0], "dirt"),
                    ([0, 0, 1], "oak_log[axis=x]"),
                    ([0, 1, 0], "glass"),
                ],
            );
        }
    }
}

#[test]
fn large_palettes_take_varints_and_cross_the_ends_of_longs() {
    let all: Vec<_> =
        cairn_names::catalogue().take(300).map(|it| cairn_names::describe(it.1)).collect();
    let blocks: Vec<_> = all.iter().map(String::as_str).collect();
    assert_eq!(row(&sponge(2, [300, 1, 1], &blocks, vec![])), all);
    assert_eq!(row(&nbt!({ "Regions": { "a": region([0; 3], [300, 1, 1], &blocks) } })), all);
}

#[test]
fn regions_of_a_litematic_may_reach_backward_and_overlap() {
    let regions = nbt!({ "Regions": {
        "back": region([5, 0, 0], [-3, 1, 1], &["stone", "dirt", "air"]),
        "forth": region([4, 0, 0], [2, 1, 1], &["air", "glass"]),
    } });
    assert_eq!(row(&regions), ["stone", "dirt", "glass"]);
}

#[test]
fn numbered_doors_plants_chests_and_beds_are_put_together() {
    let lower = [(64, 1 | 4), (175, 4), (54, 2), (54, 2), (26, 8 | 3)];
    let upper = [(64, 8 | 1), (175, 10), (0, 0), (0, 0), (0, 0)];
    let bed = nbt!({ "x": 4, "y": 0, "z": 0, "color": 11 });
    assert_eq!(
        row(&mcedit([5, 2, 1], &[lower, upper].concat(), vec![bed])),
        [
            "oak_door[facing=south,hinge=right,open=true]",
            "oak_door[facing=south,half=upper,hinge=right,open=true]",
            "rose_bush",
            "rose_bush[half=upper]",
            "chest[facing=north,type=left]",
            "chest[facing=north,type=right]",
            "blue_bed[facing=east,part=head]",
        ]
    );
}

#[test]
fn a_mods_number_is_known_by_its_name_where_the_file_has_that() {
    let root = with(mcedit([2, 1, 1], &[(1, 0), (2, 0)], vec![]), "AddBlocks", bytes([0x12]));
    let root = with(root, "SchematicaMapping", nbt!({ "mod:fir_planks": 0x101_i16 }));
    assert_eq!(
        read(&java(&root)).unwrap().notes,
        [
            "Stand-ins take the place of 2 unknown blocks: 1 × mod:fir_planks as oak_planks, 1 × id 514 as stone."
        ]
    );
}

#[test]
fn bedrock_runs_z_then_y_then_x_and_has_water_in_its_second_layer() {
    let blocks = [
        "minecraft:wooden_door[direction=1,upper_block_bit=0,open_bit=1]",
        "minecraft:wooden_door[direction=0,upper_block_bit=1,door_hinge_bit=1]",
        "minecraft:stone_stairs[weirdo_direction=2,upside_down_bit=1]",
        "minecraft:water",
        "minecraft:wool[color=silver]",
    ];
    let layers = [vec![0, 2, 1, -1, 4, -1, -1, -1], vec![-1, 3, -1, -1, -1, -1, -1, -1]];
    assert_holds(
        &read(&mcstructure([2, 2, 2], &blocks, layers, nbt!({}))).unwrap(),
        &[
            ([0, 0, 0], "oak_door[facing=south,hinge=right,open=true]"),
            ([0, 1, 0], "oak_door[facing=south,half=upper,hinge=right,open=true]"),
            ([0, 0, 1], "cobblestone_stairs[facing=south,half=top,waterlogged=true]"),
            ([1, 0, 0], "light_gray_wool"),
        ],
    );
}

#[test]
fn a_name_means_what_it_did_in_the_files_version() {
    let blocks =
        ["grass", "snow", "planks[variant=spruce]", "stone_slab[half=top,variant=cobblestone]"];
    let old = ["grass_block", "snow_block", "spruce_planks", "cobblestone_slab[type=top]"];
    assert_eq!(row(&structure(1343, &blocks, nbt!({}))), old);
    assert_eq!(row(&structure(2975, &blocks[..2], nbt!({}))), ["short_grass", "snow"]);
}

#[test]
fn an_unknown_block_gets_a_stand_in_from_the_words_of_its_name() {
    let guess = |name| {
        let read = read(&java(&sponge(2, [1, 1, 1], &[name], vec![]))).unwrap();
        assert!(read.notes[0].starts_with("Stand-ins take the place of 1 unknown block"), "{name}");
        read.model.voxels().next().unwrap().1
    };
    for (name, like) in [
        ("biomesoplenty:fir_stairs[facing=east,half=top]", "oak_stairs[facing=east,half=top]"),
        ("minecraft:poplar_log[axis=z]", "oak_log[axis=z]"),
        ("mod:stripped_fir_log", "stripped_oak_log[axis=y]"),
        ("mod:maple_leaves", "oak_leaves"),
        ("quark:limestone_bricks_slab[type=top]", "stone_brick_slab[type=top]"),
        ("create:andesite_casing", "andesite"),
        ("mod:framed_glass_pane", "glass_pane"),
        ("mod:marble", "marble"),
        ("mod:air", "stone"),
        ("", "stone"),
    ] {
        assert_eq!(cairn_names::describe(guess(name)), like, "{name}");
    }
    let roof = guess("mod:red_thatch_stairs[facing=west]").block().unwrap();
    let red = parse("red_wool").unwrap().rgb();
    assert_eq!(
        (roof.material, roof.shape, roof.pose.facing, roof.rgb),
        (Material::Thatch, Shape::Stairs, Face::West, red)
    );
    assert!(guess("mod:ceiling_lamp").glow().is_some());
}

#[test]
fn signs_keep_their_words_in_every_form() {
    let text = |bytes: &[u8]| {
        read(bytes).unwrap().model.texts().map(|it| it.1.to_owned()).collect::<Vec<_>>()
    };
    let styled = r#"{"text":"4","extra":[{"text":"2","bold":true}]}"#;
    let parts = nbt!({ "text": "4", "extra": ["2"] });
    for (version, data) in [
        (100, nbt!({ "Text1": "§cCafé 🏠", "Text2": "", "Text3": "42", "Text4": "null" })),
        (2975, nbt!({ "Text1": r#"{"text":"Café 🏠"}"#, "Text2": r#""""#, "Text3": styled })),
        (3465, nbt!({ "front_text": { "messages": [r#""Café 🏠""#, r#""""#, styled, r#""""#] } })),
        (
            3465,
            nbt!({ "front_text": { "messages": [r#""""#] }, "back_text": { "messages": ["Café 🏠", "", "42"] } }),
        ),
        (4325, nbt!({ "front_text": { "messages": [{ "": "Café 🏠" }, { "": "" }, parts] } })),
    ] {
        assert_eq!(
            text(&java(&structure(version, &["oak_sign"], data.clone()))),
            ["Café 🏠\n\n42"],
            "{data:?}"
        );
        assert_eq!(text(&java(&structure(version, &["stone"], data))), [""; 0]);
    }
    let nested = with(nbt!({ "Data": { "Text1": "Hi" } }), "Pos", ints([0; 3]));
    assert_eq!(text(&java(&sponge(3, [1, 1, 1], &["oak_wall_sign"], vec![nested]))), ["Hi"]);
    let data = nbt!({ "0": { "block_entity_data": { "FrontText": { "Text": "§lOne\nTwo" } } } });
    assert_eq!(
        text(&mcstructure([1; 3], &["standing_sign"], [vec![0], vec![-1]], data)),
        ["One\nTwo"]
    );
}

#[test]
fn entities_and_items_are_left_out_with_a_note() {
    let root = structure(3465, &["chest"], nbt!({ "Items": [{ "id": "minecraft:diamond" }] }));
    assert_eq!(
        read(&java(&with(root, "entities", nbt!([{}, {}])))).unwrap().notes,
        [
            "Entities, such as animals, paintings and item frames, are left out: 2.",
            "The items in 1 container are left out."
        ]
    );
}

#[test]
fn progress_rises_to_one() {
    let mut told = Vec::new();
    let file = java(&mcedit([64, 64, 64], &vec![(1, 0); 1 << 18], vec![]));
    minecraft::read(&file, &mut |part| told.push(part)).unwrap();
    assert!(told.len() > 2 && told.is_sorted() && told.last() == Some(&1.0), "{told:?}");
}
