//! Brushes, against a map of heights.

use cairn_room::commands::Command;
use cairn_world::{GroundKind, Material};

use crate::builder::{Builder, block};

const RADIUS: i32 = 7;

fn columns() -> impl Iterator<Item = (i32, i32)> {
    (-12..=12).flat_map(|x| (-12..=12).map(move |z| (x, z)))
}

/// A plain at 100, with a step and a pit.
fn rough() -> Builder {
    let mut builder = Builder::on(GroundKind::Void);
    builder.run("/box dirt from=-20,90,-20 to=20,100,20 | /box dirt from=1,100,-20 to=20,104,2 | /box air from=-4,98,-3 to=-3,100,0");
    builder
}

/// `goal` gets a column's height, what that is when blurred, and the brush's weight there.
fn check(line: &str, goal: fn(f64, f64, f64) -> f64) {
    let (before, mut after) = (rough(), rough());
    assert!(!after.build(&format!("{line} at=0,100,0 radius={RADIUS}")).is_empty());
    for (x, z) in columns() {
        let share = |step: i32| [6.0, 4.0, 1.0][step.unsigned_abs() as usize] / 16.0;
        let around = (-2..=2).flat_map(|dx| (-2..=2).map(move |dz| (dx, dz)));
        let blurred = around
            .map(|(dx, dz)| share(dx) * share(dz) * f64::from(before.height(x + dx, z + dz)))
            .sum();
        let weight =
            (1.0 - f64::from(x * x + z * z) / (f64::from(RADIUS) + 0.5).powi(2)).max(0.0).powi(2);
        let wanted = goal(before.height(x, z).into(), blurred, weight);
        assert!((f64::from(after.height(x, z)) - wanted).abs() <= 0.5 + 1e-9, "{line} at {x}, {z}");
    }
}

fn toward(old: f64, goal: f64, weight: f64) -> f64 {
    old + (goal - old) * (3.0 * weight).min(1.0)
}

#[test]
fn each_dab_gives_the_heights_of_its_formula() {
    check("/raise strength=5", |old, even, weight| {
        (toward(old, even, weight) + 5.0 * weight).max(old)
    });
    check("/lower", |old, even, weight| (toward(old, even, weight) - 2.0 * weight).min(old));
    check("/smooth", toward);
    check("/flatten", |old, _, weight| toward(old, 100.0, weight));
}

#[test]
fn roughening_goes_both_ways_and_keeps_to_its_strength_and_its_circle() {
    let (before, mut after) = (rough(), rough());
    after.build("/roughen 9 at=0,100,0 strength=3");
    let rises: Vec<_> = columns()
        .map(|(x, z)| (after.height(x, z) - before.height(x, z), x * x + z * z > 90))
        .collect();
    assert!(rises.iter().all(|&(rise, is_outside)| rise.abs() <= if is_outside { 0 } else { 3 }));
    assert!(rises.iter().any(|it| it.0 > 0) && rises.iter().any(|it| it.0 < 0));
}

#[test]
fn a_hill_keeps_its_turf_and_a_path_follows_it() {
    let mut builder = Builder::on(GroundKind::Flat);
    let level = builder.height(0, 0);
    let turf = builder.get([0, level, 0]);
    for _ in 0..4 {
        builder.build(&format!("/raise 9 at=0,{},0", builder.height(0, 0)));
    }
    let top = builder.height(0, 0);
    assert!(
        top >= level + 6
            && builder.get([0, top, 0]) == turf
            && builder.get([0, top - 1, 0]) != turf
    );

    let path = builder.build(&format!("/path gravel points=-12,{level},0;12,{level},0"));
    let paved = (-13..=13)
        .flat_map(|x| (-1..=1).map(move |z| (x, z)))
        .map(|(x, z)| [x, builder.height(x, z), z]);
    assert_eq!(path, paved.map(|at| (at, block("gravel"))).collect());
}

#[test]
fn what_is_strewn_stands_on_the_land_and_only_once() {
    let mut builder = rough();
    let plants = builder.build("/scatter 9 plants at=0,100,0");
    assert!((40..110).contains(&plants.len()), "{} of 293 columns", plants.len());
    assert!(
        plants
            .keys()
            .all(|&[x, y, z]| builder.get([x, y - 1, z]) == block("dirt") && x * x + z * z <= 90)
    );
    assert!(builder.build("/scatter 9 plants at=0,100,0").is_empty());

    let trees = builder.build("/scatter 14 trees at=0,100,0 density=100");
    let has = |material| trees.values().any(|it| it.material() == Some(material));
    assert!(has(Material::Log) && has(Material::Leaves));
    assert!(builder.build("/scatter 14 trees at=0,100,0 density=100").is_empty());

    let mut builder = rough();
    builder.run("/box bricks from=0,200,0 to=0,202,1 | /copy from=0,200,0 to=0,202,1");
    let posts = builder.build("/scatter 12 clipboard at=0,100,0");
    assert!(posts.len() > 30 && posts.values().all(|&it| it == block("bricks")));
    assert!(builder.build("/scatter 12 clipboard at=0,100,0").is_empty());
}

#[test]
fn a_stroke_is_one_step_of_undo() {
    let mut builder = rough();
    builder.act(Command::Group { on: true }).unwrap();
    builder.run("/raise 4 at=-9,100,9 | /raise 4 at=-8,102,9 | /raise 4 at=9,100,9");
    builder.act(Command::Group { on: false }).unwrap();
    let heights = |it: &Builder| [it.height(-9, 9), it.height(9, 9)];
    let raised = heights(&builder);
    builder.run("//undo");
    assert_eq!((heights(&builder), builder.height(-4, 0)), ([100; 2], 97));
    builder.run("//redo");
    assert!(heights(&builder) == raised && raised[0] > 102);
}

#[test]
fn brushes_leave_buildings_standing() {
    let mut builder = Builder::on(GroundKind::Flat);
    builder.run("/select from=-10,8,-4 to=4,15,4 | //walls stone_bricks");
    for brush in ["/raise", "/smooth", "/lower", "/lower", "/flatten", "/roughen"] {
        builder.run(&format!("{brush} 8 at=-3,7,7"));
        assert_eq!(builder.run("//count stone_bricks"), "352 voxels", "{brush}");
    }
}
