//! The bot lines of format version 1 must work for ever. See `docs/contributors/formats.md`.

use std::collections::BTreeSet;

use cairn_world::{Bounds, WorldPos};
use serde_json::{Map, Value, json};
use tokio::io::AsyncWriteExt;

use crate::pipes::Script;
use crate::support::*;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures/v1");

/// What each `"$name"` of the transcript stands for.
struct Names(Map<String, Value>);

impl Names {
    fn fill(&self, line: &str) -> String {
        let fill = |line: String, (name, value): (&String, &Value)| {
            line.replace(&format!("\"{name}\""), &value.to_string())
        };
        self.0.iter().fold(line.into(), fill) + "\n"
    }

    /// Whether `got` has all of `old`, by the rules at the top of the transcript.
    fn matches(&mut self, old: &Value, got: &Value, may_grow: bool) -> bool {
        match (old, got) {
            (Value::Object(old), Value::Object(got)) => old.iter().all(|(field, old)| {
                got.get(field).is_some_and(|got| self.matches(old, got, may_grow))
            }),
            (Value::Array(old), Value::Array(got)) => {
                (got.len() == old.len() || (may_grow && got.len() > old.len()))
                    && old.iter().zip(got).all(|(old, got)| self.matches(old, got, may_grow))
            }
            (Value::String(any), _) if any == "<number>" => got.is_number(),
            (Value::String(any), _) if any == "<text>" => got.is_string(),
            (Value::String(name), Value::String(_)) if name.starts_with('$') => {
                self.0.entry(name).or_insert(got.clone()) == got
            }
            _ => old == got,
        }
    }
}

#[tokio::test]
async fn old_lines_get_the_old_replies() {
    let (room, folder) = (Room::start().await, tempfile::tempdir().unwrap());
    let plot = Bounds::point(WorldPos::new(500, 0, 0));
    room.host.with(|peer, now| peer.claim(plot, now)).unwrap();
    let key = folder.path().join("key");
    std::fs::write(&key, [&[1], &[7; 32][..]].concat()).unwrap();
    let flags = ["--name", "Mason", "--colour", "e07b39", "--key-file", key.to_str().unwrap()];
    let mut bot = Script::start(&room.link, &flags);
    // The host's avatar may come after its world. These lines are not the transcript's.
    let mut lines_before = 1;
    soon(async {
        while bot.call("status", json!({})).await["peers"] == json!([]) {
            lines_before += 1;
        }
    })
    .await;

    let mut names = Names(Map::from_iter([
        ("$link".into(), room.link.as_str().into()),
        ("$view".into(), room.address.link.to_view().unwrap().to_url(&room.address.page).into()),
        ("$file".into(), format!("{FIXTURES}/world.cairn").into()),
        ("$other_file".into(), format!("{FIXTURES}/links.txt").into()),
    ]));
    let transcript = std::fs::read_to_string(format!("{FIXTURES}/bot.txt")).unwrap();
    let (mut request, mut used, mut listed) = ("", BTreeSet::new(), BTreeSet::new());
    for line in transcript.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if let Some(text) = line.strip_prefix("> ") {
            request = text;
            bot.input.write_all(names.fill(text).as_bytes()).await.unwrap();
            continue;
        }
        let old: Value = serde_json::from_str(line.strip_prefix("< ").unwrap()).unwrap();
        let mut got = bot.read().await;
        if let Some(number) = got["line"].as_u64() {
            got["line"] = (number - lines_before).into();
        }
        let op =
            old.get("ok").map(|_| serde_json::from_str::<Value>(request).unwrap()["op"].take());
        let is_help = op == Some("help".into());
        assert!(names.matches(&old, &got, is_help), "{request}\nwas {old}\n is {got}");
        used.extend(op.map(|op| op.as_str().unwrap().to_owned()));
        if is_help {
            listed.extend(old["ok"].as_object().unwrap().keys().cloned());
        }
    }
    assert_eq!(used, listed);
    assert!(bot.finish().await.unwrap_err().contains("status: 2: "));
}
