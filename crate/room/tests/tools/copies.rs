//! The selection, the clipboard, and what outlasts a reload.

use cairn_room::Clipboard;
use cairn_room::commands::Command;
use cairn_world::{GroundKind, Voxel};

use crate::builder::{Builder, NOW, block, places};

#[test]
fn copying_or_cutting_nothing_keeps_the_clipboard() {
    let mut builder = Builder::after("/select from=0,0,0 to=2,1,0 | //set stone | //cut");
    assert!(builder.run("//cut").starts_with("Nothing is built"));
    assert!(builder.run("//copy").contains("the clipboard is kept"));
    assert_eq!(builder.build("/paste at=9,9,9").len(), 6);
}

#[test]
fn a_cut_or_a_move_leaves_no_pit() {
    for line in ["//cut", "//move 10 east"] {
        let mut builder = Builder::on(GroundKind::Flat);
        let level = builder.height(0, 0);
        let turf = builder.get([0, level, 0]);
        builder.run(&format!(
            "/box bricks from=0,{level},0 to=2,{},2 | /select from=-1,{},-1 to=3,30,3",
            level + 2,
            level - 2
        ));
        let changes = builder.build(line);
        assert_eq!(
            [
                builder.get([1, level, 1]),
                builder.get([-1, level, -1]),
                builder.get([1, level + 1, 1])
            ],
            [turf, turf, Voxel::AIR]
        );
        assert_eq!(changes.len(), if line == "//cut" { 27 } else { 54 }, "{line}");
    }
}

#[test]
fn a_move_onto_itself_loses_nothing() {
    let mut builder =
        Builder::after("/select from=0,0,0 to=39,0,0 | //set #noise[2]:stone,dirt,sand");
    let row =
        |it: &Builder, from: i32| (from..from + 40).map(|x| it.get([x, 0, 0])).collect::<Vec<_>>();
    let before = row(&builder, 0);
    builder.build("//move -s 3 east");
    assert_eq!(
        (row(&builder, 3), builder.get([2, 0, 0]), builder.selection()),
        (before, Voxel::AIR, [[3, 0, 0], [42, 0, 0]])
    );
}

#[test]
fn a_copy_turns_about_any_axis_and_is_scaled() {
    let pasted = |lines: &str| {
        Builder::after(&format!("/select from=100,0,0 to=103,1,0 | //set stone | //copy | {lines}"))
            .places("/paste at=0,0,0")
    };
    let cuboid = |size: [i32; 3]| {
        places(|x, y, z| [x, y, z].iter().zip(size).all(|(at, side)| (0..side).contains(at)))
    };
    assert_eq!(
        ["y", "x", "z"].map(|it| pasted(&format!("/rotate axis={it}"))),
        [[1, 2, 4], [4, 1, 2], [2, 4, 1]].map(cuboid)
    );
    assert_eq!(
        ["/scale 3", "/scale 0.5", "/scale 0.5 | /scale 2"].map(pasted),
        [[12, 6, 3], [2, 1, 1], [4, 2, 1]].map(cuboid)
    );
}

#[test]
fn a_selection_is_fitted_sized_and_found_from_a_build() {
    let mut builder = Builder::on(GroundKind::Flat);
    let y = builder.height(0, 0) + 1;
    builder.run(&format!("/line from=0,{y},0 to=9,{},4 | /box from=15,{y},0 to=15,{y},0 | /fit from=-30,-9,-30 to=30,40,30", y + 9));
    assert_eq!(builder.selection(), [[0, y, 0], [15, y + 9, 4]]);
    builder.run(&format!("/selectBuild at=0,{y},0"));
    assert_eq!(builder.selection(), [[0, y, 0], [9, y + 9, 4]]);
    builder.run("/resize 3 height=2");
    assert_eq!(builder.selection(), [[0, y, 0], [2, y + 1, 4]]);
}

#[test]
fn a_stored_clipboard_pastes_the_same_and_a_damaged_one_says_so() {
    let start = "/select from=100,0,0 to=104,1,2 | /gableRoof oak_planks | //outset 4 | //copy | //rotate 90";
    let (mut first, mut second) = (Builder::after(start), Builder::after(""));
    let bytes = first.executor.workshop().kit().clipboard().unwrap().to_bytes().unwrap();
    second.executor.workshop_mut().kit_mut().set_clipboard(Clipboard::from_bytes(&bytes).unwrap());
    assert_eq!(second.build("//paste"), first.build("//paste"));
    assert!((0..bytes.len()).all(|end| Clipboard::from_bytes(&bytes[..end]).is_err()));
}

#[test]
fn after_a_reload_undo_goes_on_and_takes_back_what_was_cut_short() {
    let mut builder = Builder::after("/select from=0,0,0 to=199,3,199 | //set stone | //set dirt");
    let long = Command::Run { line: "//replace dirt sand,gravel".into() };
    builder.executor.begin(long, &mut builder.me, builder.stance, NOW).unwrap();
    (0..3).for_each(|_| assert_eq!(builder.executor.work(&mut builder.me, NOW), Ok(None)));
    let steps = std::mem::take(&mut builder.executor).workshop().steps();
    builder.executor.workshop_mut().set_earlier_steps(steps);

    builder.run("/select from=0,0,0 to=199,3,199");
    assert_ne!(builder.run("//count dirt"), "160,000 voxels");
    assert_eq!(builder.run("//undo | //count dirt"), "160,000 voxels");
    assert_eq!(builder.run("//undo | //count stone"), "160,000 voxels");
    builder.run("//redo");
    assert_eq!(builder.get([5, 1, 5]), block("dirt"));
    assert_eq!(builder.run("//undo 2 | //count air"), "160,000 voxels");
    assert_eq!(builder.run("//undo"), "Nothing to undo");
}

#[test]
fn a_step_that_was_redone_is_undone_after_a_reload() {
    let mut builder =
        Builder::after("/select from=0,0,0 to=1,1,1 | //set stone | //undo | //redo | //set dirt");
    let steps = std::mem::take(&mut builder.executor).workshop().steps();
    builder.executor.workshop_mut().set_earlier_steps(steps);
    let undo = |_| (builder.run("//undo"), builder.get([0; 3])).1;
    assert_eq!([0; 2].map(undo), [block("stone"), Voxel::AIR]);
}

#[test]
fn a_cut_carries_all_that_it_takes_away() {
    let mut builder = Builder::on(GroundKind::Flat);
    builder
        .run("/select from=0,5,0 to=4,7,4 | //set air | //walls bricks | //cut | /paste at=20,5,0");
    assert_eq!([builder.get([20, 6, 0]), builder.get([22, 6, 2])], [block("bricks"), Voxel::AIR]);
    assert_eq!(builder.run("//cut air | //count air"), "75 voxels");
    assert_eq!(builder.run("//paste -os"), "Set 75 voxels");
}
