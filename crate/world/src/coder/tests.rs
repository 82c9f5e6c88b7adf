use proptest::prelude::*;

use super::*;
use crate::{COORDINATE_MAX, Kind, Page, Stamp, Voxel, WriterId, Writes};

fn cell(time: u64, rgb: u32) -> Cell {
    let stamp = Stamp::new(time, WriterId(7));
    Cell { stamp, voxel: Voxel::new(Kind::Matte, rgb), origin: stamp }
}

/// Whatever it holds, as a peer that checks nothing would write it.
fn unchecked(mut contents: Modelled) -> Vec<u8> {
    let mut range = Range::writer(vec![FIRST_BYTE]);
    _ = contents.code(&mut range, usize::MAX);
    range.finish()
}

fn as_writes(bytes: &[u8]) -> Result<Writes, Error> {
    serde_bytes::ByteBuf::from(bytes).try_into()
}

fn in_a_line(count: i32, filling: impl Fn(i32) -> Filling) -> Vec<(QuadrantPos, Filling)> {
    (0..count).map(|z| (QuadrantPos::new(0, 0, z), filling(z))).collect()
}

fn any_contents() -> impl Strategy<Value = Modelled> {
    let stamp = || (any::<u64>(), 0..3_u64).prop_map(|(time, id)| Stamp::new(time, WriterId(!id)));
    let cell =
        (stamp(), proptest::option::of(stamp()), any::<u32>()).prop_map(|(stamp, origin, rgb)| {
            Cell { stamp, voxel: Voxel::new(Kind::Glass, rgb), origin: origin.unwrap_or(stamp) }
        });
    let at = [-2..2, -2..2, -2..2].prop_map(|[x, y, z]| QuadrantPos::new(x, y, z));
    let runs = proptest::collection::vec((0..LEN, any::<u16>()), 0..60);
    let quadrants = proptest::collection::btree_map(at, runs, 0..20);
    (proptest::collection::vec(cell, 1..40), quadrants).prop_map(|(cells, quadrants)| {
        let filling = |runs: Vec<(usize, u16)>| {
            let mut slots = [1; LEN];
            for (from, slot) in runs {
                slots[from..LEN.min(from + usize::from(slot) % 70)]
                    .fill(slot % (cells.len() as u16 + 1));
            }
            slots[0] = 1;
            Filling::new(slots)
        };
        let quadrants = quadrants.into_iter().map(|(at, runs)| (at, filling(runs))).collect();
        Modelled { cells, quadrants }
    })
}

proptest! {
    #[test]
    fn what_is_encoded_is_decoded(contents in any_contents()) {
        let bytes = contents.clone().encode().unwrap();
        prop_assert_eq!(Modelled::decode(&bytes, 64), Ok(Some(contents)));
    }

    #[test]
    fn what_is_damaged_is_refused_or_valid(contents in any_contents(), at: usize, flip in 1..=255_u8) {
        let mut bytes = contents.encode().unwrap();
        let at = 1 + at % (bytes.len() - 1);
        bytes[at] ^= flip;
        for bytes in [&bytes[..], &bytes[..at]] {
            if let Ok(Some(other)) = Modelled::decode(bytes, 64) {
                prop_assert_eq!(Modelled::decode(&unchecked(other.clone()), 64), Ok(Some(other)));
            }
            _ = (Page::decode(bytes), as_writes(bytes));
        }
    }
}

#[test]
fn each_thing_that_is_not_valid_is_named() {
    let whole = |slot| move |_| Filling::Uniform(slot);
    let refusal = |cells: &[Cell], quadrants| {
        Page::decode(&unchecked(Modelled { cells: cells.to_vec(), quadrants }))
            .unwrap_err()
            .to_string()
    };
    let one = [cell(1, 1)];
    let edge = QuadrantPos::new(COORDINATE_MAX / 8, 0, 0);
    let two = Filling::new(std::array::from_fn(|at| at as u16 % 4));
    let from_the_future = Cell { origin: Stamp::LAST, ..one[0] };
    let many: Vec<_> = (0..=cells::CELLS_MAX as u32).map(|rgb| cell(1, rgb / 2)).collect();
    for (refusal, cause) in [
        (refusal(&one, in_a_line(65, whole(1))), "too many quadrants"),
        (refusal(&one, in_a_line(1, whole(0))), "is empty"),
        (refusal(&one, in_a_line(1, whole(2))), "past the table"),
        (refusal(&[one[0], cell(1, 2)], in_a_line(1, |_| two.clone())), "past the table"),
        (refusal(&one, [in_a_line(1, whole(1)), in_a_line(1, whole(1))].concat()), "out of order"),
        (refusal(&one, vec![(edge, Filling::Uniform(1))]), "1048577"),
        (
            refusal(&one, vec![(QuadrantPos::new(i32::MAX, 0, 0), Filling::Uniform(1))]),
            "17179869176",
        ),
        (refusal(&[cell(0, 1)], in_a_line(1, whole(1))), "before its time"),
        (refusal(&[from_the_future], in_a_line(1, whole(1))), "before its time"),
        (refusal(&many, Vec::new()), "too long"),
    ] {
        assert!(refusal.contains(cause), "{refusal:?} does not say {cause:?}");
    }

    let bytes =
        |count| unchecked(Modelled { cells: one.to_vec(), quadrants: in_a_line(count, whole(1)) });
    assert_eq!(as_writes(&bytes(64)).unwrap().as_slice().len(), 64 * LEN);
    assert_eq!(as_writes(&bytes(65)), Err(Error::Malformed("an edit has too many writes")));
    assert!(Page::decode(&[bytes(1), vec![0]].concat()).is_err());
}

#[test]
fn the_format_document_has_the_priors() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/contributors/formats.md");
    let document = std::fs::read_to_string(path).unwrap().replace('\n', "");
    assert!(document.contains(str::from_utf8(places::PRIORS).unwrap()));
}

#[test]
fn work_past_the_limit_is_neither_written_nor_read() {
    let noise = |z| {
        let hash = |at: usize| xxhash_rust::xxh3::xxh3_64_with_seed(&at.to_le_bytes(), z as u64);
        Filling::new(std::array::from_fn(|at| (hash(at) % 200) as u16))
    };
    let cells = (0..200).map(|rgb| cell(1, rgb)).collect();
    let contents = Modelled { cells, quadrants: in_a_line(64, noise) };
    assert_eq!(contents.clone().encode(), None);
    let refusal = Modelled::decode(&unchecked(contents), 64);
    assert_eq!(refusal, Err(Error::Malformed("it takes too long to decode")));
}
