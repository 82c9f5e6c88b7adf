//! WorldEdit's commands, with the examples of its manual where it has any, and slips in typing.

use cairn_room::commands::Answer;
use cairn_room::{EditError, typed};
use proptest::prelude::*;

use crate::builder::{Builder, block, places};

const CUBE: &str = "//pos1 0,0,0 | //pos2 4,4,4";

#[test]
fn the_selection_changes_as_in_worldedit() {
    for (line, wanted) in [
        ("//expand 10 up", [[0, 0, 0], [4, 14, 4]]),
        ("//expand 3", [[0, 0, -3], [4, 4, 4]]),
        ("//expand 10 5 east", [[-5, 0, 0], [14, 4, 4]]),
        ("//expand 2 n,w", [[-2, 0, -2], [4, 4, 4]]),
        ("//contract 2 down", [[0, 0, 0], [4, 2, 4]]),
        ("//contract 2 up", [[0, 2, 0], [4, 4, 4]]),
        ("//shift 7 left", [[-7, 0, 0], [-3, 4, 4]]),
        ("//outset -h 1", [[-1, 0, -1], [5, 4, 5]]),
        ("//inset 1", [[1, 1, 1], [3, 3, 3]]),
        ("//pos2", [[0, 0, 0], [0, 0, 0]]),
    ] {
        assert_eq!(Builder::after(&format!("{CUBE} | {line}")).selection(), wanted, "{line}");
    }
}

#[test]
fn regions_are_built_as_in_worldedit() {
    let (is_in, is_rim) = (|it: i32| (0..5).contains(&it), |it: i32| it == 0 || it == 4);
    let cube = |rule: &dyn Fn(i32, i32, i32) -> bool| {
        places(|x, y, z| [x, y, z].into_iter().all(is_in) && rule(x, y, z))
    };
    let built = |before: &str, line| Builder::after(&format!("{CUBE} | {before}")).places(line);
    assert_eq!(built("", "//set stone"), cube(&|_, _, _| true));
    assert_eq!(built("", "//walls stone"), cube(&|x, _, z| is_rim(x) || is_rim(z)));
    assert_eq!(built("", "//faces stone"), cube(&|x, y, z| is_rim(x) || is_rim(y) || is_rim(z)));
    assert_eq!(built("", "//line stone"), cube(&|x, y, z| x == y && y == z));
    assert_eq!(built("//line stone", "//replace dirt"), cube(&|x, y, z| x == y && y == z));
    assert_eq!(
        built("//line stone", "//overlay snow"),
        places(|x, y, z| is_in(x) && x == z && y == x + 1)
    );
    assert_eq!(
        built("//set stone", "//hollow"),
        cube(&|x, y, z| ![x, y, z].into_iter().any(is_rim))
    );
    assert_eq!(
        built("//set stone", "//stack 2 up"),
        places(|x, y, z| is_in(x) && is_in(z) && (5..15).contains(&y))
    );
    assert_eq!(
        built("//set stone", "//stack"),
        places(|x, y, z| is_in(x) && is_in(y) && (-5..0).contains(&z))
    );
    let spike = "/box from=-9,0,-9 to=9,0,9 | /box from=2,1,2 to=2,3,2";
    assert_eq!(
        built(spike, "//smooth 3"),
        places(|x, y, z| (x, z) == (2, 2) && (1..4).contains(&y))
    );
}

#[test]
fn a_paste_lies_about_the_player_as_the_copy_did() {
    let mut builder = Builder::after("//pos1 1,0,-3 | //pos2 1,0,-2 | //set stone | //copy");
    builder.stance.feet = [10.5, 0.0, 10.5];
    assert!(builder.places("//paste").into_iter().eq([[11, 0, 7], [11, 0, 8]]));
    builder.run("//rotate 90");
    assert!(builder.places("//paste").into_iter().eq([[12, 0, 11], [13, 0, 11]]));
    builder.run("//flip east");
    assert!(builder.places("//paste -a").into_iter().eq([[7, 0, 11], [8, 0, 11]]));
}

#[test]
fn counts_sizes_and_teleports() {
    let mut builder = Builder::after(&format!("{CUBE} | //walls oak_stairs[facing=east]"));
    assert_eq!(builder.run("//count oak_stairs"), "80 voxels");
    assert_eq!(builder.run("//distr"), "80 (64.0%) oak_stairs\n45 (36.0%) air");
    assert_eq!(builder.run("//size"), "5 × 5 × 5 from 0, 0, 0 to 4, 4, 4: 125 voxels");
    assert_eq!(builder.attempt("/tp 3 ~9 -2"), Ok(Answer::Move([3.5, 9.0, -1.5], None)));
}

#[test]
fn a_line_as_people_type_it_does_the_same() {
    let clean = Builder::after("").build("//hcyl 70%stone,30%oak_planks 3,4 2");
    for line in [
        "  //HCYL  70%Stone, 30%minecraft:oak_planks\t3, 4 +2\r\n",
        "\u{feff}/hcyl\u{a0}“70%stone,30%oak planks” 3.0,4 2",
    ] {
        assert_eq!(Builder::after("").build(line), clean, "{line:?}");
    }
}

#[test]
fn an_error_points_at_the_word_and_changes_nothing() {
    let mut builder = Builder::after(CUBE);
    for (line, word, advice) in [
        ("//sett stone", "//sett", "did you mean //set?"),
        ("//set 70%stone,30%cobbelstone", "cobbelstone", "cobblestone"),
        ("//sphere stone five", "five", "is not a radius"),
        ("//stack 2 sideways", "sideways", "is not a direction"),
        ("//rotate 45", "45", "multiple of 90"),
        ("//walls stone dirt", "dirt", "one word too many"),
        ("/cone stone hollow=99", "99", "up to 16"),
        ("//cyl stone", "", "needs a radius"),
    ] {
        let Err(EditError::Slip(slip)) = builder.attempt(line) else { panic!("{line}") };
        assert!(
            line[slip.at] == *word && slip.message.contains(advice),
            "{line}: {}",
            slip.message
        );
    }
    assert_ne!(builder.get([0; 3]), block("stone"));
}

#[test]
fn commands_blocks_and_options_are_completed() {
    for (line, wanted) in [
        ("//hc", "//hcyl"),
        ("//set 50%stone,cobbles", "//set 50%stone,cobblestone"),
        ("//expand 3 no", "//expand 3 north"),
        ("/spire ov", "/spire overhang="),
    ] {
        let completion = typed::complete(line);
        assert_eq!([&line[..completion.start], &completion.offers[0]].concat(), wanted);
    }
}

#[test]
fn help_on_a_name_that_both_kinds_have_gives_both_unless_slashes_choose() {
    let mut builder = Builder::after(CUBE);
    let [theirs, ours] = ["//stack", "/stack"].map(|it| builder.run(&format!("//help {it}")));
    assert!(theirs.starts_with("//stack [") && ours.starts_with("/stack <"), "{theirs} {ours}");
    assert_eq!(builder.run("//help stack"), format!("{theirs}, or {ours}"));
    assert_eq!(builder.run("//help pos1"), builder.run("//help //pos1"));
}

proptest! {
    #[test]
    fn no_line_panics(name in 0..80_usize, rest in "( (-?[0-9]{1,10}|stone|up|-[a-z]|[a-z]{2,6}=[-0-9,;]{1,12}|[~,%#!^\"\\[é0-9]{1,5})){0,4}") {
        let mut builder = Builder::after(&format!("{CUBE} | //line stone | //copy"));
        let names = builder.run("//help");
        let line = names.split(' ').cycle().nth(name).unwrap().to_owned() + &rest;
        typed::complete(&line);
        if let Ok(mut sketcher) = builder.executor.begin_sketch(&line, &mut builder.me, builder.stance, crate::builder::NOW) {
            _ = sketcher.work(&mut builder.me, crate::builder::NOW);
        }
    }
}
