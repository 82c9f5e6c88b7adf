//! `cairn info` and `cairn export`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use cairn_world::{Kind, Model, Voxel, WorldPos, vox};
use serde_json::{Value, json};

fn folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::remove_dir_all(&folder).ok();
    fs::create_dir_all(&folder).unwrap();
    folder
}

fn cairn(folder: &Path, words: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_cairn")).args(words).current_dir(folder).output().unwrap()
}

fn figures(folder: &Path, file: &str) -> Value {
    let info: Value =
        serde_json::from_slice(&cairn(folder, &["info", file, "--json"]).stdout).unwrap();
    json!({ "voxels": info["voxels"], "size": info["size"], "colours": info["colours"] })
}

/// Gives the same figures as it is, as a `.cairn` file, and as a `.vox` file made from that.
fn assert_round_trip(folder: &Path, file: &str, expected: &Value) {
    for (from, to) in [(file, "world.CAIRN"), ("world.CAIRN", "back.vox")] {
        assert_eq!(&figures(folder, from), expected, "{file} as {from}");
        assert!(cairn(folder, &["export", from, "--out", to]).status.success(), "{file} to {to}");
    }
    assert_eq!(&figures(folder, "back.vox"), expected, "{file}");
}

fn beam() -> Vec<u8> {
    let voxels =
        (0..300).map(|x| (WorldPos::new(x, x % 2, 0), Voxel::new(Kind::Matte, x as u32 % 5)));
    vox::write(&Model::from_voxels(voxels).unwrap()).unwrap().bytes
}

#[test]
fn a_file_is_told_by_its_content_and_converts_both_ways() {
    let folder = folder("both-ways");
    fs::write(folder.join("beam.txt"), beam()).unwrap();
    assert_round_trip(
        &folder,
        "beam.txt",
        &json!({ "voxels": 300, "size": [300, 2, 1], "colours": 5 }),
    );
    let text = String::from_utf8(cairn(&folder, &["info", "world.CAIRN"]).stdout).unwrap();
    assert!(text.contains("Kind     .cairn") && text.contains("300 × 2 × 1"), "{text}");
}

#[test]
fn real_files_give_their_figures_where_they_are_at_hand() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/vox");
    let Ok(expected) = fs::read(samples.join("expected.json")) else { return };
    let (folder, expected): (_, Value) =
        (folder("real"), serde_json::from_slice(&expected).unwrap());
    for (name, expected) in expected.as_object().unwrap() {
        assert_round_trip(&folder, samples.join(name).to_str().unwrap(), expected);
    }
}

#[test]
fn a_bad_file_is_named_with_its_cause_and_nothing_is_written() {
    let folder = folder("bad");
    let cases = [
        ("empty.vox", Vec::new(), "out.vox", "\"empty.vox\": the file is empty"),
        ("cut.vox", beam()[..99].to_vec(), "out.vox", "cut off"),
        ("notes.cairn", b"hello".to_vec(), "out.vox", "neither a Cairn world"),
        ("beam.vox", beam(), "out.obj", "must end in .cairn or .vox"),
        ("beam.vox", beam(), "missing/out.vox", "\"missing/out.vox\": "),
    ];
    for (name, bytes, out, cause) in cases {
        fs::write(folder.join(name), bytes).unwrap();
        let output = cairn(&folder, &["export", name, "--out", out]);
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(1) && message.contains(cause), "{message}");
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 4);
}
