//! `cairn export --share`.

use std::fs;

use cairn::{Bot, Kind, Options, RevertOptions, Voxel};
use futures::executor::block_on;
use serde_json::json;

use crate::support::{Place, beam};

const RED: Voxel = Voxel::new(Kind::Matte, 0xff_0000);

fn bot(link: &str, name: &str) -> Bot {
    block_on(Bot::join_with(link, Options::new(name).relay_only(true))).unwrap()
}

#[test]
fn every_source_gives_the_same_copy_which_becomes_a_room_like_any_other() {
    let place = Place::new();
    let (_server, link, view) = place.room();
    let _keeper = place.keep(&["--data", "data"]);
    let mason = bot(&link, "Private Mason");
    block_on(mason.fill([0, 60, 0], [9, 60, 0], RED)).unwrap();
    block_on(mason.fill([5, 60, 0], [9, 60, 0], Voxel::AIR)).unwrap();
    mason.say("Private words").unwrap();
    mason.save_place("Private place").unwrap();
    block_on(mason.leave()).unwrap();

    place.ok(&["export", "data", "--out", "backup.cairn"]);
    let read = |name| fs::read(place.path(name)).unwrap();
    let has = |file: &[u8], text: &str| file.windows(text.len()).any(|it| it == text.as_bytes());
    let copies = [&view, "data", "backup.cairn"].map(|source| {
        let written = place.json(&["export", source, "--share", "--out", "copy.cairn"]);
        assert_eq!([&written["voxels"], &written["historyMissing"]], [5, 0]);
        read("copy.cairn")
    });
    assert!(copies.iter().all(|copy| *copy == copies[0]));
    for text in ["Private Mason", "Private words", "Private place"] {
        assert!(has(&read("backup.cairn"), text) && !has(&copies[0], text), "{text}");
    }
    let info = place.json(&["info", "copy.cairn"]);
    assert_eq!([&info["size"], &info["operations"]], [&json!([5, 1, 1]), &json!(0)]);

    let server = link.split('?').next().unwrap();
    let new = place.ok(&["new", "--server", server, "--data", "new", "--from", "copy.cairn"]);
    let _keeper = place.keep(&["--data", "new"]);
    let griefer = bot(&new, "Griefer");
    block_on(griefer.set([0, 60, 0], Voxel::AIR)).unwrap();
    let id = block_on(griefer.blame([0, 60, 0])).unwrap().built.unwrap().player.unwrap();
    block_on(griefer.leave()).unwrap();
    let warden = bot(&new, "Warden");
    block_on(warden.revert(&id, RevertOptions::default())).unwrap();
    assert_eq!(warden.get([0, 60, 0]).unwrap(), RED);
    assert_eq!(place.json(&["export", "new", "--out", "next.cairn"])["historyMissing"], 0);
}

#[test]
fn a_model_gives_one_too_and_no_copy_replaces_its_own_source() {
    let place = Place::new();
    fs::write(place.path("beam.vox"), beam()).unwrap();
    place.ok(&["export", "beam.vox", "--share", "--out", "a.cairn"]);
    assert_eq!(place.figures("a.cairn"), place.figures("beam.vox"));
    place.fails(&["export", "a.cairn", "--share", "--out", "./a.cairn"], 2, "give another name");
}
