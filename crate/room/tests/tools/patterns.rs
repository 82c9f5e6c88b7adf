//! Patterns, masks and the mirror, which every tool goes by.

use cairn_world::GroundKind;

use crate::builder::{Builder, Changes, block, places};

fn share(changes: &Changes, name: &str, rule: impl Fn([i32; 3]) -> bool) -> f64 {
    let (wanted, all) = (block(name), || changes.iter().filter(|it| rule(*it.0)));
    all().filter(|it| *it.1 == wanted).count() as f64 / all().count() as f64
}

#[test]
fn mixes_gradients_and_noise() {
    let set = |pattern: &str| {
        Builder::after("/select from=0,0,0 to=29,29,29").build(&format!("//set {pattern}"))
    };
    let alike = |it: &Changes| {
        it.iter().filter(|&(&[x, y, z], voxel)| it.get(&[x + 1, y, z]) == Some(voxel)).count()
    };
    let mix = set("70%stone,30%cobblestone");
    assert!((share(&mix, "stone", |_| true) - 0.7).abs() < 0.02);
    assert_eq!(set("70%Stone , 30%minecraft:COBBLESTONE"), mix);

    let gradient = set("#gradient:stone,dirt");
    assert_eq!([0, 29].map(|y| share(&gradient, "stone", |at| at[1] == y)), [1.0, 0.0]);
    assert!((0.3..0.7).contains(&share(&gradient, "stone", |at| at[1] == 15)));
    let noise = set("#noise:stone,dirt");
    assert!(
        (0.3..0.7).contains(&share(&noise, "stone", |_| true))
            && alike(&noise) > alike(&set("stone,dirt")) * 3 / 2
    );
}

#[test]
fn a_mask_holds_for_every_tool() {
    let start = "/box from=-3,-3,-3 to=3,3,3 | /box dirt from=0,0,0 to=0,0,0";
    let reach = |x: i32, y: i32, z: i32| x.abs().max(y.abs()).max(z.abs());
    for line in [
        "/box bricks from=-4,-4,-4 to=4,4,4",
        "/fill bricks from=-4,-4,-4 to=4,4,4",
        "/replace !water bricks from=-4,-4,-4 to=4,4,4",
    ] {
        for (mask, wanted) in [("air", 4), ("#surface", 3), ("dirt,sand", 0)] {
            let built = Builder::after(&format!("{start} | //gmask {mask}")).places(line);
            assert_eq!(built, places(|x, y, z| reach(x, y, z) == wanted), "{line} in {mask}");
        }
    }
    assert_eq!(
        Builder::after(&format!("{start} | //gmask dirt | //gmask")).places("//sphere air 1").len(),
        19
    );
}

#[test]
fn a_material_is_swapped_and_the_shapes_are_kept() {
    let mut builder =
        Builder::after("/select from=-2,0,-2 to=2,0,2 | /gableRoof oak_planks | //outset 5");
    let changes = builder.build("//replace ^oak_planks ^stone_bricks");
    assert_eq!(
        [changes[&[0, 1, -2]], changes[&[0, 1, 0]]],
        ["stone_brick_stairs[facing=south]", "stone_bricks"].map(block)
    );
    assert_eq!(builder.run("//count ^oak_planks"), "0 voxels");
}

#[test]
fn the_mirror_mirrors_the_tool_and_not_its_result() {
    let pillar = "/box red_wool from=5,0,0 to=5,5,0 | /mirror x 0";
    assert_eq!(
        Builder::after(pillar).places("/paint 9 yellow_wool centre=5,2,0"),
        places(|x, y, z| (x, z) == (5, 0) && (0..6).contains(&y))
    );

    let mut builder = Builder::after(&format!(
        "/box glass from=-5,0,0 to=-5,1,0 | /box red_wool from=-5,2,0 to=-5,2,0 | {pillar}"
    ));
    let replaced = builder.places("/replace red_wool yellow_wool from=5,0,0 to=5,5,0");
    assert_eq!(
        replaced,
        places(|x, y, z| z == 0 && (x == 5 && (0..6).contains(&y) || (x, y) == (-5, 2)))
    );

    assert!(builder.places("/cut from=5,0,0 to=5,5,0").iter().all(|it| it[0] == 5));
    assert_eq!(
        builder.places("/paste at=9,0,0"),
        places(|x, y, z| (x.abs(), z) == (9, 0) && (0..6).contains(&y))
    );
}

#[test]
fn the_names_of_blocks_find_the_land_of_every_ground() {
    for kind in [GroundKind::Flat, GroundKind::Meadow, GroundKind::Highlands] {
        let mut builder = Builder::on(kind);
        let kinds = builder.run("/select from=60,-9,-120 to=140,250,-40 | //distr");
        assert!(["grass_block", "dirt", "stone"].iter().all(|it| kinds.contains(it)), "{kinds}");
        let grass = builder.run("//count grass_block");
        assert_eq!(builder.run("//replace grass_block gold_block"), format!("Set {grass}"));
        assert!(grass != "0 voxels" && !builder.run("//distr").contains("grass_block"));
    }
}
