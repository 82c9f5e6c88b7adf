//! `cairn info` and `cairn export`, on files.

use std::fs;
use std::io::Write;
use std::path::Path;

use cairn::node;
use cairn_sync::{Export, Link};
use cairn_world::{Edit, Ground, Kind, Voxel, WorldPos};
use serde_json::{Value, json};

use crate::support::{Place, Running, assert_fails, beam, until};

/// Gives the same figures as it is, as a `.cairn` file, and as a `.vox` file made from that.
fn assert_round_trip(place: &Place, file: &str, expected: &Value) {
    for (from, to) in [(file, "world.CAIRN"), ("world.CAIRN", "back.vox")] {
        assert_eq!(&place.figures(from), expected, "{file} as {from}");
        place.ok(&["export", from, "--out", to]);
    }
    assert_eq!(&place.figures("back.vox"), expected, "{file}");
}

#[test]
fn a_file_is_told_by_its_content_and_converts_both_ways() {
    let place = Place::new();
    fs::write(place.path("beam.txt"), beam()).unwrap();
    assert_round_trip(
        &place,
        "beam.txt",
        &json!({ "voxels": 300, "size": [300, 2, 1], "colours": 5 }),
    );
    let text = place.ok(&["info", "world.CAIRN"]);
    assert!(text.contains("Kind     .cairn") && text.contains("300 × 2 × 1"), "{text}");
}

#[test]
fn real_files_give_their_figures_where_they_are_at_hand() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/vox");
    let Ok(expected) = fs::read(samples.join("expected.json")) else { return };
    let (place, expected): (_, Value) = (Place::new(), serde_json::from_slice(&expected).unwrap());
    for (name, expected) in expected.as_object().unwrap() {
        assert_round_trip(&place, samples.join(name).to_str().unwrap(), expected);
    }
}

#[test]
fn a_bad_file_is_named_with_its_cause_and_nothing_is_written() {
    let place = Place::new();
    let cases = [
        ("empty.vox", Vec::new(), "out.vox", "\"empty.vox\": the file is empty"),
        ("cut.vox", beam()[..99].to_vec(), "out.vox", "cut off"),
        ("notes.cairn", b"hello".to_vec(), "out.vox", "neither a Cairn world"),
        ("beam.vox", beam(), "missing/out.vox", "\"missing/out.vox\": "),
    ];
    for (name, bytes, out, cause) in cases {
        fs::write(place.path(name), bytes).unwrap();
        place.fails(&["export", name, "--out", out], 1, cause);
    }
    place.fails(&["export", "beam.vox", "--out", "out.fbx"], 2, "must end in .cairn, .vox, .schem");
    assert_eq!(fs::read_dir(place.path(".")).unwrap().count(), 4);
}

#[test]
fn builds_too_far_apart_for_a_vox_file_are_named_with_what_to_do() {
    let place = Place::new();
    let mut peer = node::passing_peer(&Link::new([0; 16], Ground::VOID));
    let places = (0..145 * 145).map(|n| WorldPos::new(n % 145 * 256, 0, n / 145 * 256));
    let writes = places.map(|at| (at, Voxel::new(Kind::Matte, 0))).collect();
    peer.edit(Edit::writes(writes).unwrap(), node::now()).unwrap();
    let mut file = fs::File::create(place.path("far.cairn")).unwrap();
    Export::write_all(&mut peer, |_| Ok(Vec::new()), |block, _| file.write_all(&block)).unwrap();

    let output = place.cairn(&["export", "far.cairn", "--out", "far.vox"]).output().unwrap();
    for words in ["too far apart", "21025 cubes", "limit is 20807", "Select a part", ".cairn"] {
        assert_fails(&output, 1, words);
    }
    assert!(!place.path("far.vox").exists());
}

#[test]
fn a_write_that_fails_leaves_the_old_file_and_no_other() {
    let place = Place::new();
    fs::write(place.path("beam.vox"), beam()).unwrap();
    fs::write(place.path("out.vox"), "old").unwrap();
    let mut limited = place.shell("ulimit -f 1; exec \"$CAIRN\" export beam.vox --out out.vox");
    assert_fails(&limited.output().unwrap(), 8, "\"out.vox\": the disk is full");
    assert_eq!(fs::read(place.path("out.vox")).unwrap(), b"old");
    assert_eq!(fs::read_dir(place.path(".")).unwrap().count(), 2);
}

#[test]
fn an_interrupted_export_leaves_nothing_behind() {
    let place = Place::new();
    let (_server, link, _) = place.room();
    fs::create_dir(place.path("out")).unwrap();
    let count = || fs::read_dir(place.path("out")).unwrap().count();
    // Nobody has the world, so it waits.
    let export = Running::start(place.cairn(&["export", &link, "--out", "out/backup.cairn"]));
    until(|| count() > 0);
    assert_eq!((export.end(Some("INT")).status.code(), count()), (Some(130), 0));
}
