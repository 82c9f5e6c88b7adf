//! The way to the packages in `tests/minecraft`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

/// A block's name and states.
pub type State = (String, BTreeMap<String, String>);

pub fn checkout() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

pub fn json(path: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

/// One of minecraft-data's tables, such as `blocks`, for a release of `pc` or `bedrock`.
pub fn data(edition: &str, release: &str, table: &str) -> Value {
    let root = checkout().join("tests/minecraft/node_modules/minecraft-data/minecraft-data/data");
    let paths = json(&root.join("dataPaths.json"));
    let common = format!("{edition}/common");
    let folder = paths[edition][release][table].as_str().unwrap_or(&common);
    json(&root.join(folder).join(format!("{table}.json")))
}

/// Each block of a release of Java Edition, with the values of each of its states.
pub fn legal(release: &str) -> BTreeMap<String, BTreeMap<String, Vec<String>>> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let state = |it: &Value| {
        let flags = vec!["true".into(), "false".into()];
        (
            text(&it["name"]),
            it["values"].as_array().map_or(flags, |all| all.iter().map(text).collect()),
        )
    };
    let block = |it: &Value| {
        (text(&it["name"]), it["states"].as_array().unwrap().iter().map(state).collect())
    };
    data("pc", release, "blocks").as_array().unwrap().iter().map(block).collect()
}

pub fn state(text: &str) -> State {
    let text = text.trim_start_matches("minecraft:").trim_end_matches(']');
    let (name, pairs) = text.split_once('[').unwrap_or((text, ""));
    let pairs = pairs.split(',').filter_map(|it| it.split_once('='));
    (name.into(), pairs.map(|(key, value)| (key.into(), value.into())).collect())
}

/// Those that have been renamed, by today's names.
pub fn current(name: &str) -> &str {
    match name {
        "grass" => "short_grass",
        "grass_path" => "dirt_path",
        "chain" => "iron_chain",
        "sign" => "oak_sign",
        "wall_sign" => "oak_wall_sign",
        _ => name,
    }
}

/// What the other reader makes of a file.
pub struct Seen {
    pub release: String,
    /// From the lowest corner of what is built.
    pub blocks: BTreeMap<[i64; 3], State>,
    pub signs: Value,
}

/// `name` tells the file from those of other tests.
pub fn seen(name: &str, bytes: &[u8]) -> Seen {
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name.replace('/', "-"));
    std::fs::write(&file, bytes).unwrap();
    let script = checkout().join("tests/minecraft/read.js");
    let output = Command::new("node").arg(script).arg(&file).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let told: Value = serde_json::from_slice(&output.stdout).unwrap();
    let all: Vec<(i64, i64, i64, String)> = serde_json::from_value(told["blocks"].clone()).unwrap();
    let [x, y, z] =
        all.iter().fold([i64::MAX; 3], |[x, y, z], it| [x.min(it.0), y.min(it.1), z.min(it.2)]);
    let blocks = all.iter().map(|it| ([it.0 - x, it.1 - y, it.2 - z], state(&it.3))).collect();
    Seen {
        release: told["version"].as_str().unwrap_or_default().into(),
        blocks,
        signs: told["signs"].clone(),
    }
}

impl Seen {
    /// Every block exists in the file's release, and has each of its states there, with a legal value.
    pub fn assert_legal(&self) {
        let legal = legal(&self.release);
        for (name, states) in self.blocks.values() {
            let theirs =
                legal.get(name).unwrap_or_else(|| panic!("{} has no {name}", self.release));
            assert!(states.keys().eq(theirs.keys()), "{name} {states:?} in {}", self.release);
            assert!(
                states.iter().all(|(key, value)| theirs[key].contains(value)),
                "{name} {states:?}"
            );
        }
    }
}
