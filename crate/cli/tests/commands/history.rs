//! All of the history reaches a keeper and its backups, however long it is or whatever it lacks.

use std::fs;
use std::io::Write;

use cairn::node::{self, Address, Node, Settings};
use cairn_sync::{Export, Link, Section};
use cairn_world::{Bounds, Edit, Ground, Kind, Voxel, WorldPos};
use futures::executor::block_on;

use crate::support::{PATIENCE, Place, build, join};

#[test]
fn what_was_built_while_a_keeper_of_either_kind_was_stopped_is_all_there_once_delivered() {
    for is_viewer in [false, true] {
        let place = Place::new();
        let (_server, edit, view) = place.room();
        let first = place.keep(&["--data", "data"]);
        let player = join(&edit);
        build(&player, 0);
        let folder = if is_viewer { "backup" } else { "data" };
        if is_viewer {
            place.keep(&[&view, "--data", folder]).until("saved", "voxels", 1);
        }
        first.end(Some("TERM"));

        (1..=3000).for_each(|number| build(&player, number));
        let keeper = place.keep(&["--data", folder]);
        block_on(player.within(PATIENCE).delivered()).unwrap();
        keeper.end(Some("KILL"));
        block_on(player.close());

        // A viewer's word is not taken for the world, so that folder is read as it is.
        let _keeper = place.keep(&["--data", folder]);
        let source = if is_viewer { folder } else { &edit };
        let export = place.json(&["export", source, "--out", "a.cairn"]);
        assert_eq!([&export["voxels"], &export["historyMissing"]], [3001, 0]);
        assert_eq!(place.json(&["info", "a.cairn"])["operations"], 3001);
    }
}

/// A player who has a voxel, and not the operation that built it.
fn join_with_a_hole(link: &str) -> Node {
    let (address, now) = (Address::parse(link).unwrap(), node::now());
    let [mut author, mut peer] = [(); 2].map(|()| node::passing_peer(&address.link));
    author.edit(vec![Edit::set(WorldPos::default(), Voxel::new(Kind::Glass, 0))], now).unwrap();
    author.handle_store_wiped();
    while author.work(now) {}
    let records = author.poll_batch(now).unwrap().put;
    for (key, bytes) in records.iter().filter(|(key, _)| key.section == Section::State) {
        peer.load(*key, bytes).unwrap();
    }
    Node::start(&address, peer, Settings { is_relay_only: true, ..Settings::default() })
}

#[test]
fn a_backup_with_a_hole_is_written_and_replaces_no_file_unless_told_to() {
    let place = Place::new();
    let (_server, link, _) = place.room();
    let keeper = place.keep(&["--data", "data"]);
    let player = join_with_a_hole(&link);
    keeper.until("saved", "historyMissing", 1);
    block_on(player.close());

    let first = place.cairn(&["export", "data", "--out", "a.cairn"]).output().unwrap();
    let note = String::from_utf8(first.stderr).unwrap();
    assert!(first.status.success() && note.contains("history lacks 1 operation"), "{note}");
    fs::write(place.path("a.cairn"), "old").unwrap();
    for (from, file) in [("data", "a.partial.cairn"), (&link, "a.partial-2.cairn")] {
        let export = place.json(&["export", from, "--out", "a.cairn"]);
        assert_eq!(
            (export["file"].as_str(), export["historyMissing"].as_u64()),
            (Some(file), Some(1))
        );
        assert_eq!(place.json(&["info", file])["voxels"], 1);
    }
    assert_eq!(fs::read(place.path("a.cairn")).unwrap(), b"old");
    place.ok(&["export", "data", "--out", "a.cairn", "--partial-history"]);
    assert_eq!(place.json(&["info", "a.cairn"])["voxels"], 1);
}

#[test]
fn a_keeper_with_a_view_link_takes_no_budget() {
    let place = Place::new();
    let (_server, _, view) = place.room();
    place.fails(&["keep", &view, "--data", "b", "--history-budget", "8"], 2, "must keep all");
    place.keep(&["--data", "data", "--history-budget", "8"]);
}

#[test]
fn a_file_of_over_256_mib_opens_and_its_keeper_holds_it_in_a_fraction_of_that() {
    const FILE_BYTES_MIN: u64 = 284_000_000;
    let place = Place::new();
    let mut peer = node::passing_peer(&Link::new([0; 16], Ground::VOID));
    let colour = || Voxel::new(Kind::Matte, u32::from_le_bytes(node::random()) >> 8);
    let places = Bounds::new(WorldPos::default(), WorldPos::new(31, 31, 31)).voxels();
    let noise = Edit::writes(places.map(|at| (at, colour())).collect()).unwrap();
    peer.edit(noise.clone(), node::now()).unwrap();
    let each: usize = peer.log().operations().map(|it| it.size()).sum();
    (0..FILE_BYTES_MIN / each as u64).for_each(|_| peer.edit(noise.clone(), node::now()).unwrap());
    let (operations, mut file) =
        (peer.log().count(), fs::File::create(place.path("a.cairn")).unwrap());
    Export::write_all(&mut peer, |_| Ok(Vec::new()), |block, _| file.write_all(&block)).unwrap();
    drop(peer);

    let (_server, url) = place.serve("127.0.0.1:0");
    place.ok(&["new", "--server", &url, "--data", "data", "--from", "a.cairn"]);
    let keeper = place.keep(&["--data", "data"]);
    place.ok(&["import", "a.cairn", "--link-file", "data/link", "--at", "100,0,0"]);
    assert!(keeper.peak_bytes() < FILE_BYTES_MIN / 3, "{} bytes", keeper.peak_bytes());
    let export = place.json(&["export", "data", "--out", "b.cairn"]);
    assert!(export["bytes"].as_u64() > Some(FILE_BYTES_MIN) && export["voxels"] == 2 * 32_768);
    assert!(place.json(&["info", "b.cairn"])["operations"].as_u64() > Some(operations));
}
