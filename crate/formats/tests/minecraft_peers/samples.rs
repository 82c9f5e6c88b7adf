//! Real schematics, where a checkout has them beside it.

use std::collections::BTreeMap;

use cairn_formats::minecraft;
use cairn_world::Model;
use serde_json::Value;

use crate::files::{names, read};
use crate::peers::{checkout, current, json, seen};

/// The states that say how a block stands.
const POSE: [&str; 10] =
    ["facing", "axis", "half", "type", "rotation", "face", "hinge", "open", "hanging", "part"];

/// Each file's name, bytes and known figures.
fn samples() -> impl Iterator<Item = (String, Vec<u8>, Value)> {
    let folder = checkout().join("../shared/builds");
    let Value::Object(expected) = json(&folder.join("expected.json")) else { panic!("no list") };
    assert!(!expected.is_empty());
    expected.into_iter().map(move |(name, figures)| {
        let bytes = std::fs::read(folder.join(&name)).unwrap();
        (name, bytes, figures)
    })
}

fn texts(model: &Model) -> BTreeMap<[i32; 3], &str> {
    model.texts().map(|(at, text)| (at.to_array(), text)).collect()
}

#[test]
#[ignore = "needs real files in ../shared/builds"]
fn each_gives_its_count_with_no_stand_in_and_survives_a_schem_file() {
    for (name, bytes, figures) in samples() {
        let first = read(&bytes).unwrap();
        assert_eq!(first.model.len(), figures["blocks"], "{name}");
        assert!(!first.notes.concat().contains("Stand-ins"), "{name}: {:?}", first.notes);

        let again = read(&minecraft::write(&first.model).unwrap().bytes).unwrap();
        assert!(names(&again.model) == names(&first.model), "{name}");
        assert_eq!(texts(&again.model), texts(&first.model), "{name}");
    }
}

/// With `--nocapture` it prints the table in docs/players/minecraft.md.
#[test]
#[ignore = "needs real files in ../shared/builds, and the packages in tests/minecraft"]
fn another_reader_finds_the_same_blocks_before_and_after() {
    for (name, bytes, figures) in samples() {
        // It reads neither of these formats, nor the largest file.
        let format = figures["format"].as_str().unwrap();
        if matches!(format, "sponge v3" | "mcstructure") || name.contains("large_schematic") {
            continue;
        }
        let before = seen(&name, &bytes);
        let after = seen(&name, &minecraft::write(&read(&bytes).unwrap().model).unwrap().bytes);
        after.assert_legal();
        assert!(before.blocks.keys().eq(after.blocks.keys()), "{name}");

        let (mut posed, mut exact, mut changed) = (0, 0, BTreeMap::<_, u32>::new());
        for ((old_name, old), (new_name, new)) in before.blocks.values().zip(after.blocks.values())
        {
            let mut keys: Vec<_> =
                old.keys().filter(|&it| old.get(it) != new.get(it)).map(String::as_str).collect();
            if current(old_name) != current(new_name) {
                keys = vec![old_name];
            } else {
                posed += usize::from(!keys.iter().any(|it| POSE.contains(it)));
            }
            exact += usize::from(keys.is_empty());
            keys.into_iter().for_each(|key| {
                *changed
                    .entry(format!("{}.{key}", old_name.rsplit('_').next().unwrap()))
                    .or_default() += 1
            });
        }
        let [posed, exact] =
            [posed, exact].map(|it| 100.0 * it as f64 / before.blocks.len() as f64);
        println!("{name}: name and pose {posed:.2}%, every state {exact:.2}%, changed {changed:?}");
        assert!(posed >= 95.0, "{name}");
    }
}
