//! Finding and mixing blocks, and their names.

use std::collections::BTreeSet;

use cairn_names::parse;
use cairn_palette::{Catalogue, in_each_material, in_each_shape, label, tinted};
use cairn_tools::by_hand::picked;
use cairn_world::{Material, Shape, Voxel};

fn found(text: &str) -> Vec<String> {
    Catalogue::default().search(text).into_iter().map(label).collect()
}

fn voxel(name: &str) -> Voxel {
    parse(name).unwrap()
}

#[test]
fn words_count_in_any_order_case_and_spacing() {
    for text in [
        "oak stairs",
        "oak_stairs",
        "STAIRS Oak",
        "\u{feff} oak\u{a0} stair\r\n",
        "oak-sta",
        "stairs, oak",
        "minecraft:oak_stairs[facing=east,half=top]",
    ] {
        assert_eq!(found(text)[0], "oak stairs", "for {text:?}");
    }
    assert!(found("oak stairs").contains(&"dark oak stairs".into()));
    assert_eq!(found("birch doors")[0], "birch door");
    assert_eq!(found("grey wool")[0], "gray wool");
    assert!(found("stone").contains(&"cobblestone".into()));
}

#[test]
fn every_block_that_is_offered_comes_first_for_its_own_label() {
    let catalogue = Catalogue::default();
    let all = catalogue.search(" ");
    assert!(all.len() > 1000);
    assert_eq!(all.iter().collect::<BTreeSet<_>>().len(), all.len());
    for voxel in all {
        assert_eq!(picked(voxel), voxel);
        assert_eq!(label(catalogue.search(&label(voxel))[0]), label(voxel));
    }
}

#[test]
fn what_stands_on_a_wall_is_offered_once() {
    let all = found("");
    let count = |name: &str| all.iter().filter(|it| *it == name).count();
    assert_eq!(["torch", "wall torch", "oak sign", "oak wall sign"].map(count), [1, 0, 1, 0]);
}

#[test]
fn words_put_a_material_a_shape_and_a_colour_together() {
    for (text, first) in [
        ("ramp marble", "marble ramp"),
        ("oak ramp", "oak planks ramp"),
        ("cobblestone fence", "cobblestone fence"),
        ("upright oak slab", "upright oak slab"),
        ("marble ramp #FF0000", "marble ramp #ff0000"),
        ("light blue marble ramp", "marble ramp #aadff7"),
        ("red wool", "red wool"),
        ("red", "matte #c83830"),
        ("glowing #123456", "glowing #123456"),
        ("#123456", "matte #123456"),
    ] {
        assert_eq!(found(text)[0], first, "for {text:?}");
    }
    assert_eq!(found("ramp").len(), Material::ALL.len());
}

#[test]
fn nonsense_and_air_find_nothing() {
    for text in ["zzz", "oak zzz", "#12", "void_air", "木", &"oak ".repeat(100_000)] {
        assert_eq!(found(text), [""; 0]);
    }
}

#[test]
fn mixing_changes_one_thing() {
    let shapes = in_each_shape(voxel("oak_planks"));
    assert!(shapes.contains(&voxel("oak_stairs")) && shapes.contains(&voxel("oak_door")));
    assert_eq!(shapes.iter().collect::<BTreeSet<_>>().len(), Shape::ALL.len() - 1);
    assert!(shapes.iter().all(|&it| picked(it) == it));

    let glass = voxel("plain_glass[color=#ff0000]");
    assert_eq!(in_each_shape(glass)[0], glass);
    assert!(in_each_shape(glass).contains(&voxel("cairn:glass_pane[color=#ff0000]")));
    assert!(in_each_material(voxel("oak_stairs")).contains(&voxel("marble_stairs")));
    assert_eq!(tinted(voxel("oak_door"), 0xff_0000), voxel("oak_door[color=#ff0000]"));
    assert_eq!(label(tinted(glass, 0x12_3456)), "glass #123456");
}
