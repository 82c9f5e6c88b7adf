//! A keeper's folder of format version 1 must open whole, for ever. See `docs/contributors/formats.md`.

use std::fs;

use cairn_world::WorldPos;

use crate::support::{Place, build, join, join_named};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures/v1");
const DIGEST: &str = "a3bdc1abfddaeefc4ff52c821710dc6d";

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
fn an_old_folder_exports_serves_and_saves() {
    let place = Place::new();
    unpack(&place, "keeper");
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
    assert_eq!(exported(), [330, 15]);

    let (_server, url) = place.serve("127.0.0.1:0");
    let link = link_on(&url, &place);
    let keeper = place.keep(&[&link, "--data", "data"]);
    let player = join(&link);
    join_named(&link, "Reader").with(|me, now| {
        assert_eq!(format!("{:032x}", me.status(now).digest), DIGEST);
        assert_eq!(me.world().get(WorldPos::new(5, 43, 0)).bits(), 0x03ff_c866);
        assert_eq!(me.chat(2, now)[0].text, "Sorry about the wall.");
    });
    build(&player, 0);
    let saved = keeper.until("saved", "voxels", 331);
    assert_has(&saved, "event unixMs voxels digest");
    assert_eq!(saved["historyMissing"], 0);
    drop(keeper);
    assert_eq!(exported(), [331, 16]);
}

#[test]
fn a_room_that_a_long_line_had_stopped_goes_on() {
    let place = Place::new();
    unpack(&place, "stuck-keeper");
    let (_server, url) = place.serve("127.0.0.1:0");
    let link = link_on(&url, &place);
    let keeper = place.keep(&[&link, "--data", "data"]);
    let player = join(&link);
    build(&player, 0);
    keeper.until("saved", "voxels", 1_593_753 + 1);
}
