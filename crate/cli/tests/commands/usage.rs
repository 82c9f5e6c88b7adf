//! Help, completions, and mistakes on the command line.

use std::fs;

use cairn_sync::Link;
use cairn_world::Ground;
use serde_json::Value;

use crate::support::{Place, assert_fails, beam};

const GUIDE: &str = include_str!("../../../../docs/hosts/commands.md");

#[test]
fn every_command_has_examples_and_completions_and_is_in_the_guide() {
    let place = Place::new();
    let (overview, completions) = (place.ok(&["--help"]), place.ok(&["completions", "bash"]));
    let section = |title| overview.split(title).nth(1).unwrap().split("\n\n").next().unwrap();
    let firsts = |title| section(title).lines().filter_map(|line| line.split_whitespace().next());
    assert_eq!((firsts("Commands:").count(), firsts("Exit codes:").count()), (10, 10));

    for command in firsts("Commands:").filter(|&command| command != "help") {
        let help = place.ok(&[command, "--help"]);
        assert!(help.contains("Examples:"), "{help}");
        assert!(GUIDE.contains(&format!("`cairn {command}")), "{command}");
        let flags = help.lines().filter_map(|line| line.split_whitespace().next());
        for flag in flags.filter(|word| word.starts_with("--")) {
            let has_own_guide = ["serve", "bot"].contains(&command);
            assert!(completions.contains(flag), "{flag}");
            assert!(has_own_guide || GUIDE.contains(&format!("`{flag}")), "{command} {flag}");
        }
    }
    for code in firsts("Exit codes:") {
        assert!(GUIDE.contains(&format!("\n| {code} |")), "{code}");
    }
}

#[test]
fn a_mistake_is_named_and_the_secret_is_not() {
    let place = Place::new();
    fs::write(place.path("beam.vox"), beam()).unwrap();
    let link = Link::new([7; 16], Ground::VOID);
    let [edit, view] =
        [&link, &link.to_view().unwrap()].map(|link| link.to_url("http://127.0.0.1:1/"));
    let cases: [(&[&str], _, _); 13] = [
        (&[&edit], 2, "unrecognized subcommand"),
        (&["import", "beam.vox", &edit], 2, "unexpected argument"),
        (&["import", "beam.vox"], 2, "no link was given"),
        (&["import", "beam.vox", "--into", &edit[..edit.len() - 9]], 2, "cut off"),
        (&["import", "beam.vox", "--into", &edit, "--at", "1,2"], 2, "three whole numbers"),
        (&["import", "beam.vox", "--into", &edit, "--at", "1048575,0,0"], 5, "out of range"),
        (&["import", "beam.vox", "--into", &view], 5, "view link"),
        (&["import", "beam.vox", "--link-file", &edit, "--json"], 1, "No such file"),
        (&["export", &edit, "--link-file", "link", "--out", "a.vox"], 2, "not both"),
        (&["info", &edit], 1, "No such file"),
        (&["info", "\u{1b}[2J"], 1, r"\u{1b}[2J"),
        (&["new", "--server", &edit, "--data", "data"], 2, "the app's address"),
        (&["keep", "--data", "data"], 2, "holds no link"),
    ];
    for (words, code, cause) in cases {
        place.fails(words, code, cause);
    }
    assert!(!place.path("data").exists());

    let mut export = place.cairn(&["export", "--out", "a.vox", "--json"]);
    let output = export.env("CAIRN_LINK", &edit[..edit.len() - 9]).output().unwrap();
    assert_fails(&output, 2, "CAIRN_LINK: ");
    assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()["code"], 2);
}
