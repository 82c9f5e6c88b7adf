//! What a keeper's folder accepts and refuses.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use cairn_sync::Link;
use cairn_world::Ground;

use crate::support::{Place, Running, assert_fails};

#[test]
fn a_folder_is_private_and_has_one_room_and_one_keeper() {
    let place = Place::new();
    let (_server, edit, view) = place.room();
    let mode = |name| fs::metadata(place.path(name)).unwrap().permissions().mode() & 0o777;
    assert_eq!(["data", "data/link", "data/world.redb"].map(mode), [0o700, 0o600, 0o600]);
    let held = || fs::read_to_string(place.path("data/link")).unwrap();

    let keeper = place.keep(&[&view, "--data", "data"]);
    place.fails(&["keep", "--data", "data"], 7, "\"data\": another keeper is using it");
    drop(keeper);
    assert_eq!(held().trim(), edit, "a view link never replaces the edit link");

    let url = edit.split('?').next().unwrap();
    place.fails(&["new", "--server", url, "--data", "data"], 1, "keeps a room already");
    place.fails(&["new", "--server", url, "--data", "."], 1, "holds other files");
    let other = Link::new([7; 16], Ground::VOID).to_url(url);
    place.fails(&["keep", &other, "--data", "data"], 1, "keeps another room");
    let mut keeper = place.cairn(&["keep", "--data", "data", "--json"]);
    keeper.env("CAIRN_LINK", &other);
    Running::start(keeper).next("started");
    fs::remove_file(place.path("data/link")).unwrap();
    place.fails(&["keep", &other, "--data", "data"], 1, "keeps another room");
    place.keep(&[&edit, "--data", "data"]);
    assert_eq!(held().trim(), edit);
}

#[test]
fn a_newer_or_emptied_folder_is_refused() {
    let place = Place::new();
    let (_server, ..) = place.room();
    let (keep, export) = (["keep", "--data", "data"], ["export", "data", "--out", "a.cairn"]);
    let both_fail = |cause| [&keep[..], &export].map(|words| place.fails(words, 1, cause));
    let store = fs::read(place.path("data/world.redb")).unwrap();

    let format = fs::read_to_string(place.path("data/format")).unwrap();
    assert_eq!(format, "cairn keeper 2\n");
    fs::write(place.path("data/format"), "cairn keeper 3\n").unwrap();
    both_fail("newer Cairn (folder format 3)");
    assert!(fs::read(place.path("data/world.redb")).unwrap() == store);

    fs::write(place.path("data/format"), format).unwrap();
    fs::remove_file(place.path("data/world.redb")).unwrap();
    drop(place.keep(&["--data", "data"]));
    place.fails(&export, 4, "has not had the whole world yet");
}

#[test]
fn a_keeper_waits_for_a_reader_and_ends_when_its_store_goes() {
    let place = Place::new();
    let (_server, ..) = place.room();
    assert_eq!(place.json(&["info", "data"])["voxels"], 0);
    let reader = fs::File::open(place.path("data/lock")).unwrap();
    reader.lock_shared().unwrap();
    let keeper = Running::start(place.shell("exec \"$CAIRN\" keep --data data --json 2>&1"));
    assert!(keeper.line().contains("waiting for an export"));
    reader.unlock().unwrap();
    keeper.next("saved");
    drop(keeper);

    for theft in
        ["cp data/world.redb copy; mv copy data/world.redb", "mv data/world.redb .", "rm -r data"]
    {
        let keeper = place.keep(&["--data", "data"]);
        assert!(place.shell(theft).status().unwrap().success());
        assert_fails(&keeper.end(None), 1, "world.redb was moved, replaced or deleted");
    }
}
