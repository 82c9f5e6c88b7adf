//! A keeper's store with damage in it, when it is the only copy.

use std::fs;
use std::io::{Seek, SeekFrom, Write};

use serde_json::Value;

use crate::support::{Place, Running, build, join};

const PAGE: usize = 4096;
const VOXELS: u64 = 120;
const STORE: &str = "data/world.redb";
const SPARE: &str = "data/spare.redb";
const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures/v1/keeper");

/// A server, the link, and the running keeper of a world that takes a dozen pages.
fn built(place: &Place) -> (Running, String, Running) {
    let (server, link, _) = place.room();
    let keeper = place.keep(&["--data", "data"]);
    let player = join(&link);
    (0..VOXELS).for_each(|number| build(&player, number));
    keeper.until("saved", "voxels", VOXELS);
    (server, link, keeper)
}

fn read(place: &Place, name: &str) -> Vec<u8> {
    fs::read(place.path(name)).unwrap()
}

fn with_page_lost(store: &[u8], page: usize) -> Vec<u8> {
    let mut damaged = store.to_vec();
    damaged[page * PAGE..][..PAGE].fill(0x55);
    damaged
}

fn pages_in_use(store: &[u8]) -> Vec<usize> {
    let pages = store.chunks(PAGE).enumerate();
    pages.filter(|(_, page)| page.iter().any(|&byte| byte != 0)).map(|(page, _)| page).collect()
}

/// What `info` makes of this store alone, and its note.
fn info(place: &Place, store: &[u8]) -> (Value, String) {
    fs::remove_file(place.path(SPARE)).ok();
    fs::write(place.path(STORE), store).unwrap();
    let output = place.cairn(&["info", "data", "--json"]).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert!(read(place, STORE) == store, "a reader changes nothing");
    (serde_json::from_slice(&output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

/// The first store with one page lost whose note says this.
fn damaged_so(place: &Place, store: &[u8], words: &str) -> Vec<u8> {
    let mut all = pages_in_use(store).into_iter().map(|page| with_page_lost(store, page));
    all.find(|damaged| info(place, damaged).1.contains(words)).expect(words)
}

#[test]
fn no_one_page_loses_the_world_and_no_loss_goes_untold() {
    let place = Place::new();
    // The keeper is killed, so each read also has to finish what a crash left.
    drop(built(&place));
    let store = read(&place, STORE);
    let (whole, note) = info(&place, &store);
    assert_eq!((&whole["voxels"], &note[..]), (&VOXELS.into(), ""));

    let mut notes = String::new();
    for page in pages_in_use(&store) {
        let mut flipped = store.clone();
        flipped[page * PAGE + 100] ^= 1;
        for damaged in [with_page_lost(&store, page), flipped] {
            let (found, note) = info(&place, &damaged);
            assert!(found == whole || note.contains("may be"), "page {page}: {found} {note}");
            assert_eq!(found["voxels"], VOXELS, "page {page}: {note}");
            notes += &note;
        }
    }
    for words in ["nothing is missing", "No voxel is missing", "history was replayed"] {
        assert!(notes.contains(words), "{words}: {notes}");
    }
}

#[test]
fn a_keeper_starts_from_what_is_left_and_keeps_the_damaged_file() {
    let place = Place::new();
    let (_server, link, keeper) = built(&place);
    keeper.end(Some("TERM"));
    let store = read(&place, STORE);
    let mut cases = ["nothing is missing", "No voxel is missing", "history was replayed"]
        .map(|words| (damaged_so(&place, &store, words), words))
        .to_vec();
    cases.push((with_page_lost(&store, 0), "Voxels may be missing"));
    cases.push((store[..store.len() - 100].to_vec(), "is damaged"));

    for (number, (damaged, words)) in (1..).zip(&cases) {
        fs::write(place.path(STORE), damaged).unwrap();
        fs::remove_file(place.path(SPARE)).ok();
        let keeper = Running::start(place.cairn(&["keep", "--data", "data", "--json"]));
        let name = format!("world.damaged-{number}.redb");
        let mut notices = std::iter::repeat_with(|| keeper.next("notice")["text"].to_string());
        let notice = notices.find(|text| text.contains(&name)).unwrap();
        assert!(notice.contains(words), "{notice}");
        keeper.until("server", "state", "online");
        let player = join(&link);
        assert_eq!(player.status().sync.voxels, VOXELS, "{notice}");
        build(&player, VOXELS);
        keeper.until("saved", "voxels", VOXELS + 1);
        drop(keeper);
        let (found, note) = info(&place, &read(&place, STORE));
        assert_eq!((&found["voxels"], &note[..]), (&(VOXELS + 1).into(), ""));
    }
    for (number, (damaged, _)) in (1..).zip(&cases) {
        assert!(read(&place, &format!("data/world.damaged-{number}.redb")) == *damaged);
    }
}

#[test]
fn an_export_beside_the_keeper_reads_past_damage_and_replaces_no_backup() {
    let place = Place::new();
    let (_server, _, _keeper) = built(&place);
    place.ok(&["export", "data", "--out", "old.cairn"]);
    let (store, backup) = (read(&place, STORE), read(&place, "old.cairn"));
    // A copy shows which page is in the history, since the keeper's own file must stay in place.
    let other = Place::new();
    fs::create_dir(other.path("data")).unwrap();
    for name in ["data/format", "data/link"] {
        fs::copy(place.path(name), other.path(name)).unwrap();
    }
    let damaged = damaged_so(&other, &store, "No voxel is missing");
    let mut file = fs::OpenOptions::new().write(true).open(place.path(STORE)).unwrap();
    let page = store.chunks(PAGE).zip(damaged.chunks(PAGE)).position(|(a, b)| a != b).unwrap();
    file.seek(SeekFrom::Start((page * PAGE) as u64)).unwrap();
    file.write_all(&[0x55; PAGE]).unwrap();

    assert_eq!(place.json(&["export", "data", "--out", "old.cairn"])["file"], "old.partial.cairn");
    assert!(read(&place, "old.cairn") == backup);
    assert_eq!(place.json(&["export", "data", "--out", "new.cairn"])["voxels"], VOXELS);
    assert_eq!(place.figures("new.cairn"), place.figures("old.cairn"));
}

#[test]
fn a_folder_of_the_first_release_is_read_without_its_header() {
    let place = Place::new();
    let unpack = "cp -R \"$FIXTURE\" data; gzip -d data/world.redb.gz";
    assert!(place.shell(unpack).env("FIXTURE", FIXTURE).status().unwrap().success());
    let store = read(&place, STORE);
    let (whole, _) = info(&place, &store);
    let (found, note) = info(&place, &with_page_lost(&store, 0));
    assert!(note.contains("is damaged") && note.contains("330 voxels"), "{note}");
    assert_eq!(found, whole);
}

#[test]
fn a_store_with_nothing_left_is_kept_and_the_keeper_waits_for_the_world() {
    let place = Place::new();
    let (_server, ..) = place.room();
    let store = read(&place, STORE);
    let scrambled = [&store[..PAGE], &vec![0x55; store.len() - PAGE]].concat();
    for (number, damaged) in (1..).zip([&[][..], b"notes", &store[..PAGE + 2], &scrambled]) {
        fs::write(place.path(STORE), damaged).unwrap();
        place.fails(&["info", "data"], 1, "nothing in it can be read");
        let keeper = Running::start(place.cairn(&["keep", "--data", "data", "--json"]));
        assert!(keeper.next("notice")["text"].to_string().contains("the whole world is missing"));
        keeper.until("waiting", "for", "world");
        assert!(read(&place, &format!("data/world.damaged-{number}.redb")) == damaged);
    }
}

#[test]
fn a_world_of_one_page_outlasts_it_and_a_doubt_outlasts_the_mending() {
    let place = Place::new();
    let (_server, link, _) = place.room();
    let keeper = place.keep(&["--data", "data"]);
    let player = join(&link);
    build(&player, 0);
    keeper.until("saved", "voxels", 1);
    drop(player);
    keeper.end(Some("TERM"));
    place.ok(&["export", "data", "--out", "old.cairn"]);
    let (store, spare) = (read(&place, STORE), read(&place, SPARE));
    let damaged = damaged_so(&place, &store, "has 0 voxels");

    fs::write(place.path(SPARE), spare).unwrap();
    let keeper = Running::start(place.cairn(&["keep", "--data", "data", "--json"]));
    keeper.until("saved", "voxels", 1);
    keeper.end(Some("TERM"));
    assert!(read(&place, "data/world.damaged-1.redb") == damaged);

    let export = || place.json(&["export", "data", "--out", "old.cairn"])["file"].take();
    assert_eq!(export(), "old.partial.cairn");
    fs::remove_file(place.path("data/doubt")).unwrap();
    assert_eq!(export(), "old.cairn");
}
