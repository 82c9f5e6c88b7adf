//! A keeper's folder of each format version must open whole, for ever. See `docs/contributors/formats.md`.

use std::fs;

use cairn_world::WorldPos;

use crate::support::{Place, build, join, join_named};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures");

#[track_caller]
fn assert_has(json: &serde_json::Value, fields: &str) {
    for field in fields.split(' ') {
        assert!(json.get(field).is_some(), "{json} has lost {field}");
    }
}

fn unpack(place: &Place, fixture: &str) {
    let mut copy = place.shell("cp -R \"$FIXTURE\" data; gzip -d data/world.redb.gz");
    assert!(copy.env("FIXTURE", format!("{FIXTURES}/{fixture}")).status().unwrap().success());
}

/// The server that the folder's link names is long gone.
fn link_on(url: &str, place: &Place) -> String {
    let held = fs::read_to_string(place.path("data/link")).unwrap();
    format!("{url}?{}", held.trim().split_once('?').unwrap().1)
}

#[test]
fn a_folder_of_version_1_exports_serves_and_saves() {
    assert_lives_on("v1/keeper", "a3bdc1abfddaeefc4ff52c821710dc6d", [330, 15]);
}

#[test]
fn a_folder_of_version_2_exports_serves_and_saves() {
    assert_lives_on("v2/keeper", "d406e8af9e738cddb0178c002bffe2c1", [923, 25]);
}

fn assert_lives_on(fixture: &str, digest: &str, [voxels, operations]: [u64; 2]) {
    let place = Place::new();
    unpack(&place, fixture);
    let exported = || {
        let out = tempfile::tempdir_in(place.path(".")).unwrap();
        let file = out.path().join("world.cairn").display().to_string();
        let export = place.json(&["export", "data", "--out", &file]);
        assert_has(&export, "voxels bytes coloursReducedFrom");
        let info = place.json(&["info", &file]);
        assert_has(&info, "kind name voxels size colours operations");
        assert_eq!(info["name"], "Old Harbour ⚓");
        ["voxels", "operations"].map(|figure| info[figure].as_u64().unwrap())
    };
    assert_eq!(exported(), [voxels, operations]);

    let (_server, url) = place.serve("127.0.0.1:0");
    let link = link_on(&url, &place);
    let keeper = place.keep(&[&link, "--data", "data"]);
    let player = join(&link);
    join_named(&link, "Reader").with(|me, now| {
        assert_eq!(format!("{:032x}", me.status(now).digest), digest);
        assert_eq!(me.world().get(WorldPos::new(5, 43, 0)).bits(), 0x03ff_c866);
        assert_eq!(me.chat(2, now)[0].text, "Sorry about the wall.");
    });
    build(&player, 0);
    let saved = keeper.until("saved", "voxels", voxels + 1);
    assert_has(&saved, "event unixMs voxels digest");
    assert_eq!(saved["historyMissing"], 0);
    drop(keeper);
    assert_eq!(exported(), [voxels + 1, operations + 1]);
}

#[test]
fn a_room_that_a_long_line_had_stopped_goes_on() {
    let place = Place::new();
    unpack(&place, "v1/stuck-keeper");
    let (_server, url) = place.serve("127.0.0.1:0");
    let link = link_on(&url, &place);
    let keeper = place.keep(&[&link, "--data", "data"]);
    let player = join(&link);
    build(&player, 0);
    keeper.until("saved", "voxels", 1_593_753 + 1);
}
