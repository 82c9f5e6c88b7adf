//! Shapes, and the tools that spread.

use cairn_tools::Stencil;
use cairn_world::{Face, Shape};

use crate::builder::{Builder, Places, block, places};

const STEPS: [[i32; 3]; 6] = [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]];

fn built(line: &str) -> Places {
    Builder::after("").places(line)
}

/// Those that have a neighbour outside, but for the steps that `is_open`.
fn shell(solid: &Places, is_open: impl Fn([i32; 3]) -> bool) -> Places {
    let is_bare = |[x, y, z]: [i32; 3]| {
        STEPS.iter().any(|&it| !is_open(it) && !solid.contains(&[x + it[0], y + it[1], z + it[2]]))
    };
    solid.iter().copied().filter(|&it| is_bare(it)).collect()
}

/// Whether a point is within radii that are each a half larger.
fn is_within(parts: &[(i32, i32)]) -> bool {
    parts
        .iter()
        .map(|&(at, radius)| (f64::from(at) / (f64::from(radius) + 0.5)).powi(2))
        .sum::<f64>()
        <= 1.0
}

#[test]
fn boxes_and_balls() {
    let cube = places(|x, y, z| (0..6).contains(&x) && (0..4).contains(&y) && (-2..3).contains(&z));
    assert_eq!(built("/box from=5,3,2 to=0,0,-2"), cube);
    assert_eq!(built("/box from=0,0,-2 to=5,3,2 hollow"), shell(&cube, |_| false));
    for radius in [0, 1, 4, 9] {
        let ball = places(|x, y, z| is_within(&[(x, radius), (y, radius), (z, radius)]));
        assert_eq!(built(&format!("//sphere stone {radius}")), ball);
        assert_eq!(built(&format!("//hsphere stone {radius}")), shell(&ball, |_| false));
    }
    let egg = places(|x, y, z| is_within(&[(x, 7), (y, 3), (z, 5)]));
    assert_eq!(built("//sphere stone 7,3,5"), egg);
    assert_eq!(built("/ellipsoid from=-7,-3,-5 to=7,3,5 hollow"), shell(&egg, |_| false));
}

#[test]
fn cylinders_cones_and_pyramids() {
    let drum = places(|x, y, z| (0..9).contains(&y) && is_within(&[(x, 5), (z, 5)]));
    assert_eq!(built("//cyl stone 5 9"), drum);
    assert_eq!(built("//hcyl stone 5 9"), shell(&drum, |it| it[1] != 0));
    assert_eq!(built("/tower from=-5,0,-5 to=5,8,5 hollow"), shell(&drum, |it| it[1] != 0));

    let cone = places(|x, y, z| {
        (0..10).contains(&y)
            && f64::from(x * x + z * z).sqrt() <= (6.5 * f64::from(10 - y) / 10.0).max(0.75)
    });
    assert_eq!(built("//cone stone 6 10"), cone);
    assert_eq!(built("//cone -h stone 6 10"), shell(&cone, |it| it[1] < 0));
    assert_eq!(built("/spire from=-5,-9,-5 to=5,-1,5 height=10"), cone);

    let pyramid = places(|x, y, z| y >= 0 && x.abs().max(z.abs()) < 5 - y);
    assert_eq!(built("//pyramid stone 5"), pyramid);
    assert_eq!(built("//hpyramid stone 5"), shell(&pyramid, |it| it[1] < 0));
}

#[test]
fn an_arch_of_air_cuts_a_doorway() {
    let doorway = places(|x, y, z| {
        z == 0
            && y >= 0
            && is_within(&[(x, 3), (0, 0)])
            && (y <= 4 || is_within(&[(x, 3), (y - 4, 3)]))
    });
    assert_eq!(
        Builder::after("/box from=-9,0,0 to=9,9,0").places("/arch air from=-3,0,0 to=3,7,0"),
        doorway
    );
    assert_eq!(
        built("/arch from=-3,0,0 to=3,7,0 hollow"),
        shell(&doorway, |it| it[2] != 0 || it[1] < 0)
    );
}

#[test]
fn roofs_are_stairs_that_climb_to_a_ridge() {
    let mut builder = Builder::after("/select from=-6,-3,-3 to=6,0,3");
    let gable = builder.build("/gableRoof oak_planks hollow");
    let is_end = |x: i32, y, z: i32| x.abs() == 6 && (1..4 - z.abs()).contains(&y);
    assert!(
        gable
            .keys()
            .eq(&places(|x, y, z| x.abs() <= 7 && y >= 0 && y == 4 - z.abs() || is_end(x, y, z)))
    );
    assert_eq!(
        [gable[&[0, 1, -3]], gable[&[0, 1, 3]]],
        ["south", "north"].map(|it| block(&format!("oak_stairs[facing={it}]")))
    );
    assert_eq!([gable[&[0, 4, 0]], gable[&[6, 1, 0]]], ["oak_slab", "oak_planks"].map(block));

    let hip = Builder::after("").build("/hipRoof from=-6,-1,-3 to=6,-1,3 overhang=0");
    assert!(hip.keys().eq(&places(|x, y, z| (0..=(6 - x.abs()).min(3 - z.abs())).contains(&y))));
    let end = hip[&[-6, 0, 0]].block().unwrap();
    assert_eq!((end.shape, end.pose), (Shape::Stairs, cairn_world::Pose::facing(Face::East)));
}

#[test]
fn a_curve_is_one_thread_through_its_points() {
    let points = [[-20, 0, 0], [-5, 9, 12], [6, -4, 3], [25, 0, -9]];
    let thread = built("/curve points=-20,0,0;-5,9,12;6,-4,3;25,0,-9");
    let neighbours = |at: &[i32; 3]| {
        thread.iter().filter(|it| (0..3).all(|axis| (it[axis] - at[axis]).abs() <= 1)).count() - 1
    };
    assert!(points.iter().all(|it| thread.contains(it)));
    assert!(thread.iter().filter(|it| neighbours(it) < 2).eq([&points[0], &points[3]]));

    let rope = places(|x, y, z| {
        thread.iter().any(|it| is_within(&[(x - it[0], 2), (y - it[1], 2), (z - it[2], 2)]))
    });
    assert_eq!(built("/curve points=-20,0,0;-5,9,12;6,-4,3;25,0,-9 radius=2"), rope);
}

#[test]
fn text_reads_from_left_to_right_for_who_builds_it() {
    let mut builder = Builder::after("");
    // An L, three dots high.
    builder
        .executor
        .workshop_mut()
        .kit_mut()
        .set_scribe(|_, _| Ok(Stencil::new(3, 3, |x, y| x == 0 || y == 2)));
    assert_eq!(
        builder.places("/text L base=0,0,0"),
        places(|x, y, z| z == 0 && x.abs() <= 1 && (0..3).contains(&y) && (x == -1 || y == 0))
    );
    assert_eq!(
        builder.places("/text L base=9,0,0 heading=east"),
        places(|x, y, z| x == 9 && z.abs() <= 1 && (0..3).contains(&y) && (z == -1 || y == 0))
    );
}

#[test]
fn extrude_hollow_and_flood() {
    let mut builder = Builder::after("/box from=-4,0,-4 to=4,6,4 | /box from=20,6,0 to=21,6,0");
    assert_eq!(
        builder.places("/extrude 2 at=0,6,0 side=up"),
        places(|x, y, z| x.abs().max(z.abs()) <= 4 && (7..9).contains(&y))
    );
    assert_eq!(
        builder.places("/extrude -1 at=4,3,0 side=east"),
        places(|x, y, z| x == 4 && z.abs() <= 4 && (0..9).contains(&y))
    );
    let inside = |x, y, z: i32| (-2..2).contains(&x) && (2..7).contains(&y) && z.abs() <= 2;
    assert_eq!(builder.places("/hollow from=-9,-9,-9 to=9,9,9 thickness=2"), places(inside));
    assert_eq!(
        builder.places("/flood water start=0,4,0"),
        places(|x, y, z| inside(x, y, z) && y <= 4)
    );
    // In the open it ends at its bound.
    assert_eq!(
        built("/flood start=0,0,0 radius=5"),
        places(|x, y, z| y <= 0 && is_within(&[(x, 5), (y, 5), (z, 5)]))
    );
}
