//! `cairn new`, `import` and `export`, with a server.

use std::fs;
use std::net::TcpListener;

use cairn_world::{Bounds, WorldPos};
use futures::executor::block_on;
use serde_json::json;

use crate::support::{PATIENCE, Place, assert_fails, beam, build, join};

#[test]
fn a_world_goes_in_comes_out_with_its_history_and_starts_another_room() {
    let place = Place::new();
    let (_server, edit, view) = place.room();
    let keeper = place.keep(&["--data", "data"]);
    place.fails(&["export", &edit, "--out", "a.cairn"], 4, "nothing is built");

    fs::write(place.path("beam.vox"), beam()).unwrap();
    let output = place.cairn(&["import", "beam.vox"]).env("CAIRN_LINK", &edit).output().unwrap();
    assert_eq!(output.stdout, b"Built 300 voxels, from -150,8,-9 to 149,9,-9\n", "{output:?}");
    assert_eq!(output.stderr, b"", "a pipe gets no progress bar");
    let second = place.json(&["import", "beam.vox", "--link-file", "data/link"]);
    assert_eq!(second, json!({ "voxels": 300, "at": [154, 8, -9], "size": [300, 2, 1] }));
    place.ok(&["import", "beam.vox", "--into", &edit, "--at", "-150,20,-9"]);

    // Enough that a newcomer gets a snapshot, and the history after it.
    let player = join(&edit);
    (0..1500).for_each(|_| build(&player, 0));
    let claim = Bounds::point(WorldPos::new(0, 50, 0));
    player.with(|peer, now| peer.claim(claim, now).map(drop)).unwrap();
    block_on(player.within(PATIENCE).delivered()).unwrap();
    keeper.until("saved", "digest", format!("{:032x}", player.status().sync.digest));
    block_on(player.close());
    place.fails(&["import", "beam.vox", "--into", &edit, "--at", "0,50,0"], 5, "claim");

    place.ok(&["export", &view, "--out", "room.cairn"]);
    place.ok(&["export", "data", "--out", "folder.cairn"]);
    assert_eq!(place.json(&["export", &edit, "--out", "room.vox"])["voxels"], 901);
    let info = place.json(&["info", "room.cairn"]);
    assert!(info["voxels"] == 901 && info["operations"].as_u64() > Some(1503), "{info}");
    assert_eq!(place.json(&["info", "folder.cairn"]), info);
    assert_eq!(place.json(&["info", "data"]), info);
    assert_eq!(place.figures("room.vox"), place.figures("room.cairn"));

    let server = edit.split('?').next().unwrap();
    let flags = ["--data", "again", "--from", "room.cairn", "--name", "島\u{1b}[2J"];
    let link = place.ok(&[&["new", "--server", server], &flags[..]].concat());
    let _again = place.keep(&["--data", "again"]);
    place.ok(&["export", link.trim(), "--out", "again.cairn"]);
    assert_eq!(place.figures("again.cairn"), place.figures("room.cairn"));
    assert!(place.ok(&["info", "again.cairn"]).contains("Name     島[2J\n"));
}

#[test]
fn a_world_whose_history_nobody_has_is_exported_whole() {
    let place = Place::new();
    let (_server, link, _) = place.room();
    let first = place.keep(&["--data", "data"]);
    fs::write(place.path("beam.vox"), beam()).unwrap();
    place.ok(&["import", "beam.vox", "--into", &link]);
    // This one gets a snapshot, so its voxels outlast the loss of its history.
    place.keep(&[&link, "--data", "late"]).until("saved", "voxels", 300);
    drop(first);
    let store = redb::Database::open(place.path("late/world.redb")).unwrap();
    let transaction = store.begin_write().unwrap();
    let records = redb::TableDefinition::<(u8, [u8; 16]), &[u8]>::new("records");
    transaction.open_table(records).unwrap().retain(|(section, _), _| section == 0).unwrap();
    transaction.commit().unwrap();
    drop(store);

    let _late = place.keep(&["--data", "late"]);
    for (from, file) in [(&link[..], "a.cairn"), ("late", "b.cairn")] {
        let export = place.json(&["export", from, "--out", file, "--patience", "5"]);
        assert_eq!(export["historyMissing"], 2);
        assert_eq!(place.figures(file), place.figures("beam.vox"));
    }
}

#[test]
fn an_empty_room_and_a_dead_or_silent_server_end_in_a_message_and_no_file() {
    let place = Place::new();
    fs::write(place.path("beam.vox"), beam()).unwrap();
    let (server, link, _) = place.room();
    let url = link.split('?').next().unwrap();
    let export = ["export", &link, "--out", "a.cairn", "--patience", "5"];
    let import = ["import", "beam.vox", "--into", &link, "--patience", "5"];
    let new = ["new", "--server", url, "--data", "other", "--patience", "5"];
    let all_fail = |commands: &[&[&str]], code, cause: &str| {
        std::thread::scope(|scope| {
            for words in commands {
                scope.spawn(|| place.fails(words, code, cause));
            }
        });
    };
    all_fail(&[&export, &import], 4, "nobody who has this world");

    drop(server);
    let host = url.split('/').nth(2).unwrap();
    all_fail(&[&export, &import, &new], 3, host);
    let _silent = TcpListener::bind(host).unwrap();
    all_fail(&[&export, &import, &new], 3, host);
    assert!(!place.path("a.cairn").exists() && !place.path("other").exists());
    place.ok(&[&new[..], &["--offline"]].concat());
}

#[test]
#[cfg(target_os = "linux")]
fn a_terminal_gets_progress_bars() {
    let place = Place::new();
    let (_server, ..) = place.room();
    // `script` gives the command a terminal, and copies what that shows.
    let export = "\"$CAIRN\" export --link-file data/link --out a.vox";
    let mut script = place.program("script", &["--quiet", "--return", "-c", export, "/dev/null"]);
    let mut output = script.env("TERM", "xterm").output().unwrap();
    output.stderr = output.stdout.clone();
    assert_fails(&output, 4, "Joining      [");
}
