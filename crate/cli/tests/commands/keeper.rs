//! What a keeper keeps, through kills, full disks and lost servers.

use std::fs;
use std::io::Write;
use std::process::Output;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use cairn::node::{self, Node};
use cairn_sync::limits::HISTORY_KEPT_MS;
use cairn_sync::{Budgets, Keeping, Now};
use cairn_world::{Kind, Model, Voxel, WorldPos};
use futures::executor::block_on;
use serde_json::{Value, json};

use crate::support::{PATIENCE, Place, Running, assert_fails, build, join, join_with};

/// The most voxels that a log calls saved.
fn most_saved(output: &Output) -> u64 {
    let lines = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    lines.filter_map(|line| line.ok()?["voxels"].as_u64()).max().unwrap_or(0)
}

/// Repeats `action` at every turn of the player's, for as long as `meanwhile` takes.
fn while_busy<T>(player: &Node, action: impl Fn(u64) + Sync, meanwhile: impl FnOnce() -> T) -> T {
    struct Done<'a>(&'a AtomicBool);
    impl Drop for Done<'_> {
        fn drop(&mut self) {
            self.0.store(true, Relaxed);
        }
    }
    let is_done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            for number in (0..).take_while(|_| !is_done.load(Relaxed)) {
                action(number);
                block_on(player.turn());
            }
        });
        let _done = Done(&is_done);
        meanwhile()
    })
}

fn leave(player: Node) -> String {
    block_on(player.within(PATIENCE).delivered()).unwrap();
    block_on(player.close());
    format!("{:032x}", player.status().sync.digest)
}

#[test]
fn kill_9_in_a_busy_room_loses_nothing_that_was_logged_as_saved() {
    let place = Place::new();
    let (_server, link, _) = place.room();
    let mut keeper = place.keep(&["--data", "data"]);
    let player = join(&link);
    let start = || Running::start(place.cairn(&["keep", "--data", "data", "--json"]));
    let kills = || {
        let mut promised = 0;
        for round in 0..6 {
            while keeper.next("saved")["voxels"].as_u64() <= Some(promised) {}
            promised = keeper.next("saved")["voxels"].as_u64().unwrap();
            // No wait for anything: it moves the kill to another moment.
            std::thread::sleep(Duration::from_millis(round * round));
            promised = promised.max(most_saved(&keeper.end(Some("KILL"))));
            // And one while it starts, or repairs its store.
            let starting = start();
            std::thread::sleep(Duration::from_millis(round * 10));
            promised = promised.max(most_saved(&starting.end(Some("KILL"))));

            keeper = start();
            // This comes from the disk alone, before the server is called.
            let loaded = keeper.next("saved")["voxels"].as_u64().unwrap();
            assert!(loaded >= promised, "round {round}: {loaded} of {promised}");
        }
        keeper
    };
    let keeper = while_busy(&player, |number| build(&player, number), kills);
    let digest = leave(player);
    keeper.until("saved", "digest", digest.as_str());
    keeper.end(Some("KILL"));
    let _keeper = place.keep(&["--data", "data"]);
    assert_eq!(leave(join(&link)), digest);
}

#[test]
fn it_outlasts_its_server_has_no_avatar_and_saves_as_it_stops() {
    let place = Place::new();
    let (server, link, _) = place.room();
    drop(server);
    let keeper = Running::start(place.cairn(&["keep", "--data", "data", "--json"]));
    let url = link.split('?').next().unwrap();
    for _ in 0..2 {
        keeper.until("server", "state", "unreachable");
        let _server = place.serve(url);
        keeper.until("server", "state", "online");
    }
    let _server = place.serve(url);
    let player = join(&link);
    (0..200).for_each(|number| build(&player, number));
    block_on(player.within(PATIENCE).delivered()).unwrap();
    assert_eq!(player.status().sync.peers, []);

    let output = keeper.end(Some("TERM"));
    assert!(output.status.success() && most_saved(&output) == 200, "{output:?}");
    assert_eq!(place.json(&["export", "data", "--out", "a.cairn"])["voxels"], 200);
}

#[test]
fn a_log_that_nobody_reads_stops_neither_saving_nor_stopping() {
    let place = Place::new();
    let (_server, link, _) = place.room();
    assert!(place.shell("mkfifo log").status().unwrap().success());
    let unread = fs::File::options().read(true).write(true).open(place.path("log")).unwrap();
    let mut filler = fs::File::options().write(true).open(place.path("log")).unwrap();
    // It ends when the pipe loses its reader.
    std::thread::spawn(move || filler.write_all(&vec![0; 1 << 20]));
    // The copy of the first output tells when it has ended.
    let start =
        || Running::start(place.shell("exec \"$CAIRN\" keep --data data --json 3>&1 >log 2>&1"));
    let keeper = start();

    let player = join(&link);
    (0..20).for_each(|number| build(&player, number));
    leave(player);
    assert_eq!(place.json(&["info", "data"])["voxels"], 20);
    assert_eq!(start().end(None).status.code(), Some(7));
    assert!(keeper.end(Some("TERM")).status.success());
    drop(unread);
}

#[test]
fn a_frozen_keeper_holds_a_writer_up_only_for_its_patience() {
    let place = Place::new();
    let (_server, link, _) = place.room();
    let keeper = place.keep(&["--data", "data"]);
    let player = join_with(&link, Duration::ZERO);
    keeper.signal("STOP");
    let mut number = 0;
    let mut pour = || {
        number += 1;
        block_on(player.place(&noise(), WorldPos::new(16 * number, 200, 0), drop)).unwrap();
    };
    let is_backlogged = || player.with(|me, _| me.peer.is_backlogged());
    assert!((0..1000).map(|_| pour()).any(|()| is_backlogged()));
    pour();
    assert!(is_backlogged(), "it waited until the connection was given up");

    keeper.signal("CONT");
    leave(player);
    assert_eq!(place.json(&["info", "data"])["voxels"], 4096 * number);
}

/// Voxels that do not compress.
fn noise() -> Model {
    let voxels = (0..4096).map(|n| {
        let colour = u32::from_le_bytes(node::random()) >> 8;
        (WorldPos::new(n % 16, n / 16 % 16, n / 256), Voxel::new(Kind::Matte, colour))
    });
    Model::from_voxels(voxels).unwrap()
}

/// Pours in noise until the keeper gives up. Gives what it promised.
fn overfill(keeper: Running, link: &str) -> (u64, Output) {
    let player = join(link);
    build(&player, 0);
    keeper.until("saved", "voxels", 1);
    let pour = |number: u64| {
        let at = WorldPos::new(16 * number as i32, 200, 0);
        if player.undelivered() < 4 {
            block_on(player.place(&noise(), at, drop)).unwrap();
        }
    };
    let output = while_busy(&player, pour, || keeper.end(None));
    (most_saved(&output).max(1), output)
}

#[test]
fn a_limit_on_file_size_is_a_clear_error_and_loses_nothing_saved() {
    let place = Place::new();
    let (_server, link, _) = place.room();
    let keeper = place.shell("ulimit -f 4096; exec \"$CAIRN\" keep --data data --json");
    let (promised, output) = overfill(Running::start(keeper), &link);
    assert_fails(&output, 8, "\"data\": the disk is full");
    let kept = place.json(&["export", "data", "--out", "a.cairn"]);
    assert!(kept["voxels"].as_u64() >= Some(promised), "{kept} of {promised}");
}

#[test]
#[ignore = "mounts a tmpfs; ./dev test runs it"]
fn a_full_disk_is_a_clear_error_and_loses_nothing_saved() {
    let place = Place::new();
    let (_server, link, _) = place.room();
    fs::create_dir(place.path("small")).unwrap();
    let script = r#"
        mount -t tmpfs -o size=2m none small
        cp -R data small
        "$CAIRN" keep --data small/data --json || code=$?
        cp -R small/data rescued
        exit $code"#;
    let keeper = place.program("unshare", &["--mount", "sh", "-ec", script]);
    let (promised, output) = overfill(Running::start(keeper), &link);
    assert_fails(&output, 8, "No space left on device");
    let keeper = Running::start(place.cairn(&["keep", "--data", "rescued", "--json"]));
    assert!(keeper.next("saved")["voxels"].as_u64() >= Some(promised));
}

#[test]
fn a_view_link_backs_up_everything_and_serves_what_is_signed_but_cannot_vouch_for_the_world() {
    let place = Place::new();
    let (_server, edit, view) = place.room();
    let keeper = place.keep(&["--data", "data"]);
    let player = join(&edit);
    (0..1500).for_each(|number| build(&player, number));
    block_on(player.within(PATIENCE).delivered()).unwrap();
    keeper.end(Some("TERM"));
    let back_up = |folder| {
        let backup = place.keep(&[&view, "--data", folder]);
        while backup.until("saved", "voxels", 1500)["historyMissing"] != 0 {}
        backup.end(Some("TERM"));
        let file = format!("{folder}.cairn");
        assert_eq!(place.json(&["export", folder, "--out", &file])["voxels"], 1500);
        place.json(&["info", &file])["operations"].as_u64().unwrap()
    };
    assert_eq!(back_up("whole"), 1500);
    player.with(|me, now| {
        me.peer.set_budgets(Budgets { history: Keeping::Latest(10_000), ..Budgets::default() });
        while me.work(Now { unix_ms: now.unix_ms + 2 * HISTORY_KEPT_MS, ..now }) {}
    });
    assert!(back_up("folded") < 1500);
    leave(player);

    let newcomer = ["export", &edit, "--out", "served.cairn", "--patience", "8"];
    let backup = place.keep(&["--data", "whole"]);
    fs::write(place.path("served.cairn"), "an older backup").unwrap();
    let all = place.json(&newcomer);
    assert_eq!([&all["voxels"], &all["file"]], [&json!(1500), &json!("served.partial.cairn")]);
    fs::remove_file(place.path("served.partial.cairn")).unwrap();
    backup.end(Some("TERM"));
    let _backup = place.keep(&["--data", "folded"]);
    place.fails(&["export", &edit, "--out", "a.vox", "--patience", "8"], 4, "only viewers");
    let part = place.json(&newcomer);
    assert_eq!(part["file"], "served.partial.cairn");
    assert!((1..1500).contains(&part["voxels"].as_u64().unwrap()), "{part}");
}
