//! What other users of the machine can read of a command that was given a link.
#![cfg(target_os = "linux")]

use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use crate::support::{Place, Running, beam, until};

/// Waits for the link to leave the arguments, and finds it in no file that others can open.
fn assert_hidden(process: &Running, link: &str, arguments: &str) {
    let (folder, secret) = (format!("/proc/{}", process.id()), link.split_once('#').unwrap().1);
    let read = |name: &str| {
        String::from_utf8_lossy(&fs::read(format!("{folder}/{name}")).unwrap()).replace('\0', " ")
    };
    until(|| read("cmdline").ends_with(&format!("/cairn {arguments} ")));
    assert_eq!(read("comm"), "cairn\n");
    for name in ["cmdline", "environ", "stat", "status"] {
        let mode = fs::metadata(format!("{folder}/{name}")).unwrap().permissions().mode();
        assert!(mode & 0o044 == 0 || !read(name).contains(secret), "{name}");
    }
}

#[test]
fn a_keeper_and_a_bot_hide_it_and_keep_their_input_signals_and_exit_codes() {
    let place = Place::new();
    let (_server, link, _) = place.room();
    let keeper = place.keep(&[&link, "--data", "data"]);
    assert_hidden(&keeper, &link, "keep --json (link) --data data");

    let (input, mut typed) = std::io::pipe().unwrap();
    writeln!(typed, r#"{{"op":"set","at":[0,99,0],"voxel":33488896}}"#).unwrap();
    let mut bot = place.cairn(&["bot", "--name", "Mason", &link]);
    bot.stdin(Stdio::from(input));
    let bot = Running::start(bot);
    assert!(bot.line().contains("\"ok\""));
    assert_hidden(&bot, &link, "bot --name Mason (link)");
    writeln!(typed, "nonsense").unwrap();
    drop(typed);
    assert_eq!(bot.end(None).status.code(), Some(2));

    keeper.until("saved", "voxels", 1);
    assert!(keeper.end(Some("TERM")).status.success());
}

#[test]
fn so_do_import_and_export() {
    let place = Place::new();
    let (_server, link, _) = place.room();
    fs::write(place.path("beam.vox"), beam()).unwrap();
    let into = format!("--into={link}");
    for (words, shown) in [
        (["import", "beam.vox", &into, "--patience=600"], "import beam.vox (link) --patience=600"),
        (
            ["export", &link, "--out=a.vox", "--patience=600"],
            "export (link) --out=a.vox --patience=600",
        ),
    ] {
        // The room is empty, so it waits.
        assert_hidden(&Running::start(place.cairn(&words)), &link, shown);
    }
}
