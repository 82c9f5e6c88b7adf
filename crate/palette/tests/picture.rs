//! The pictures, by their pixels.

use std::collections::BTreeSet;

use cairn_names::parse;
use cairn_palette::{Catalogue, PICTURE_SIDE as SIDE, in_each_shape, picture};

type Picture = Vec<[u8; 4]>;

fn of(name: &str) -> Picture {
    picture(parse(name).unwrap())
}

/// At so many hundredths from the left and from the top.
fn at(picture: &Picture, x: usize, y: usize) -> [u8; 4] {
    picture[y * SIDE / 100 * SIDE + x * SIDE / 100]
}

/// The width of what is drawn, against its height.
fn aspect(picture: &Picture) -> f32 {
    let drawn = || (0..picture.len()).filter(|&at| picture[at][3] > 0);
    let count = |of: fn(usize) -> usize| drawn().map(of).collect::<BTreeSet<_>>().len() as f32;
    count(|at| at % SIDE) / count(|at| at / SIDE)
}

#[test]
fn a_cube_is_a_hexagon_in_three_shades_with_no_cracks() {
    let cube = of("#c00000");
    let [top, left, right] = [(50, 25), (30, 60), (70, 60)].map(|(x, y)| at(&cube, x, y));
    assert!(top[0] > left[0] && left[0] > right[0] && top[1..] == [0, 0, 255]);
    assert_eq!(cube.iter().collect::<BTreeSet<_>>(), [[0; 4], top, left, right].iter().collect());
    for row in cube.chunks(SIDE) {
        assert!(row.windows(2).filter(|it| it[0][3] != it[1][3]).count() <= 2);
    }
    assert!((aspect(&cube) - 0.866).abs() < 0.03);
}

#[test]
fn materials_have_their_patterns_and_glass_is_seen_through() {
    assert!(of("bricks").iter().collect::<BTreeSet<_>>().len() > 20);
    assert!((80..220).contains(&at(&of("glass"), 35, 50)[3]));
}

#[test]
fn what_is_near_hides_what_is_far() {
    // The lantern's cap is made after its flame, and its foot before.
    let lantern = of("lantern[color=#ff0000]");
    let is_flame = |y| at(&lantern, 45, y)[0] > 200;
    assert_eq!([30, 65].map(is_flame), [false, true]);
}

#[test]
fn doors_and_beds_are_whole_and_panes_are_joined() {
    assert!(aspect(&of("oak_door")) < 0.45);
    assert!(aspect(&of("red_bed")) > 1.25);
    assert!(aspect(&of("glass_pane")) > 0.5);
}

#[test]
fn each_shape_looks_like_no_other() {
    let shapes = in_each_shape(parse("oak_planks").unwrap());
    let pictures: BTreeSet<_> = shapes.iter().map(|&it| picture(it)).collect();
    assert_eq!(pictures.len(), shapes.len());
}

#[test]
fn every_block_shows_and_none_is_cut_off() {
    for voxel in Catalogue::default().search("") {
        let picture = picture(voxel);
        assert!(picture.iter().filter(|it| it[3] > 0).count() > 200, "{voxel:?}");
        let rim = (0..SIDE).flat_map(|n| [n, n * SIDE, n * SIDE + SIDE - 1, SIDE * (SIDE - 1) + n]);
        assert!(rim.into_iter().all(|at| picture[at][3] == 0), "{voxel:?}");
    }
    assert!(of("air").iter().all(|it| it[3] == 0));
}
