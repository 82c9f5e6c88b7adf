//! Real schematics give their known counts, where a checkout has them beside it.

use std::path::Path;

use cairn_formats::minecraft;
use serde_json::{Map, Value};

#[test]
#[ignore = "needs real files in ../shared/builds; ./dev test runs it if they are there"]
fn every_sample_gives_its_count_with_no_stand_in() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/builds");
    let listing = std::fs::read(folder.join("expected.json")).unwrap();
    let expected: Map<String, Value> = serde_json::from_slice(&listing).unwrap();
    assert!(!expected.is_empty());
    for (name, expected) in expected {
        let read =
            minecraft::read(&std::fs::read(folder.join(&name)).unwrap(), &mut |_| {}).unwrap();
        assert_eq!(read.model.len(), expected["blocks"], "{name}");
        assert!(!read.notes.concat().contains("Stand-ins"), "{name}: {:?}", read.notes);
        let again =
            minecraft::read(&minecraft::write(&read.model).unwrap().bytes, &mut |_| {}).unwrap();
        assert_eq!(again.model.len(), read.model.len());
    }
}
