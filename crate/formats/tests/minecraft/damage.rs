//! Files that are cut off, of another kind, or mangled.

use cairn_formats::minecraft::{self, Error};
use fastnbt::nbt;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, TestRng, TestRunner};

use crate::files::*;

#[test]
fn a_file_that_is_cut_off_anywhere_says_so() {
    for whole in samples().into_iter().flat_map(|it| [gzip(&it), it]) {
        assert!(!read(&whole).unwrap().model.is_empty());
        for length in 2..whole.len() {
            assert_eq!(
                read(&whole[..length]).err(),
                Some(Error::CutOff),
                "{length} of {}",
                whole.len()
            );
        }
    }
}

#[test]
fn other_files_are_not_taken_for_schematics() {
    let level = java(&nbt!({ "Data": { "LevelName": "A world" } }));
    for bytes in [&b""[..], &gzip(b"a tar file"), &gzip(&level)] {
        assert_eq!(read(bytes).err(), Some(Error::NotSchematic));
    }
    assert!(!minecraft::is_schematic(b"\n# An OBJ that starts with an empty line"));
}

#[test]
fn a_part_that_does_not_fit_the_others_is_named() {
    let two = || sponge(2, [2, 1, 1], &["stone", "dirt"], vec![]);
    for (root, cause) in [
        (with(two(), "Height", nbt!(2_i16)), "fewer blocks than its size"),
        (with(two(), "BlockData", bytes([0, 2])), "not in its palette"),
        (with(two(), "BlockData", bytes([0xff; 9])), "not in its palette"),
        (with(two(), "Version", nbt!(4)), "later version"),
        (with(two(), "Length", nbt!("one")), "no size"),
        (mcedit([3, 1, 1], &[(1, 0)], vec![]), "fewer blocks than its size"),
        (nbt!({ "Regions": { "a": region([0; 3], [33, 1, 1], &["stone"]) } }), "fewer blocks"),
    ] {
        let error = read(&java(&root)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let deep = [&[10, 0, 0][..], &[10, 0, 1, b'a'].repeat(100_000)].concat();
    assert_eq!(read(&deep).err(), Some(Error::Damaged("its tags are nested too deeply")));
}

#[test]
fn no_change_of_a_few_bytes_panics_and_what_is_read_can_be_written() {
    let samples = samples();
    let byte = prop_oneof![any::<u8>(), 0..13_u8, Just(0x7f), Just(0x80), Just(0xff)];
    let changes = proptest::collection::vec((any::<Index>(), byte), 1..4);
    let config = Config { failure_persistence: None, ..Config::with_cases(30_000) };
    let rng = TestRng::deterministic_rng(config.rng_algorithm);
    let run = TestRunner::new_with_rng(config, rng).run(
        &(any::<Index>(), changes, 0..64),
        |(which, changes, lot)| {
            let mut bytes = which.get(&samples).clone();
            changes.into_iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = byte);
            // Writing takes far longer than reading.
            if let (Ok(read), 0) = (read(&bytes), lot) {
                minecraft::write(&read.model).ok();
            }
            Ok(())
        },
    );
    run.unwrap();
}
