use cairn_world::{Stamp, WriterId};

use super::*;
use crate::limits::MESSAGE_BYTES_MAX;
use crate::support::Random;

fn write(client: u64, map: Map, key: u64, value: Vec<u8>) -> Vec<u8> {
    update::write(Stamp::new(client, WriterId(7)), map, key, value)
}

fn merged(documents: impl IntoIterator<Item = Document>) -> Document {
    let mut all = Document::new();
    for part in documents.into_iter().flat_map(|document| document.encode()) {
        assert!(part.len() < MESSAGE_BYTES_MAX - 1024);
        all.merge(&Updates::decode(&part).unwrap());
    }
    all
}

#[test]
fn an_older_copy_does_not_bring_back_what_was_deleted() {
    let mut document = Document::new();
    for (time, value) in [(1, vec![1]), (2, vec![]), (1, vec![1])] {
        document.apply(time, &write(time, Map::Places, 5, value));
    }
    assert_eq!(document.get(Map::Places, 5), Some(Entry { key: 5, time: 2, value: &[] }));
}

#[test]
fn updates_that_would_harm_yrs_or_bloat_peers_do_nothing() {
    let start = [&[1, 1, 7, 0, 0x28, 1, 4][..], b"chat", &[1, b'0', 1]].concat();
    let four_billion = [0xff, 0xff, 0xff, 0xff, 0x0f];
    let mut document = Document::new();
    for update in [
        [&start[..], &[117, 1].repeat(200_000), &[126, 0]].concat(),
        four_billion.to_vec(),
        [&start[..], &[117], &four_billion].concat(),
        [&start[..], &[116], &four_billion].concat(),
        [&start[..], &[119, 1, 0xff, 0]].concat(),
        vec![1, 1, 7, 0, 0xa8, 7, 0, 1, 119, 1, b'x', 1, 7, 1, 0, 1],
        [&start[..7], b"cart", &start[11..], &[116, 1, 0xff, 0]].concat(),
        write(1, Map::Chat, 0, vec![b'x'; 2000]),
    ] {
        document.apply(1, &update);
        assert_eq!(document.digest(), 0);
    }
    document.apply(1, &[&start[..], &[116, 1, 0xff, 0]].concat());
    assert_ne!(document.digest(), 0);
}

#[test]
fn any_order_and_grouping_gives_the_same_document() {
    let mut random = Random(1);
    for _ in 0..20 {
        // Few clients, keys and times, so that all three collide, as only an altered editor's would.
        let mut updates: Vec<_> = (0..3 * CHAT_LINES_KEPT)
            .map(|number| {
                let (client, id) = (random.within(0..500), random.within(0..400));
                let value = encode(&number);
                (random.within(0..50), write(client, Map::Chat, id, value))
            })
            .collect();
        let mut ours = Document::new();
        updates.iter().for_each(|(time, update)| ours.apply(*time, update));

        let mut parts = [(); 3].map(|()| Document::new());
        while !updates.is_empty() {
            let (time, update) = updates.swap_remove(random.below(updates.len()));
            parts[random.below(3)].apply(time, &update);
        }
        let theirs = merged(parts);
        assert_eq!((ours.digest(), ours.encode()), (theirs.digest(), theirs.encode()));
        assert!(ours.entries(Map::Chat).eq(theirs.entries(Map::Chat)));
        assert!(ours.entries(Map::Chat).count() > 100);
    }
}

#[test]
fn a_document_of_any_size_travels_whole_in_parts_that_fit_a_message() {
    let mut document = Document::new();
    for map in Map::ALL {
        for key in (0..5000).map(|number| u64::MAX - number) {
            let write = |bytes| write(key, map, key, vec![0; bytes]);
            let overhead = write(200).len() - 200;
            document.apply(key, &write(map.update_bytes_max() - overhead));
        }
    }
    let digest = document.digest();
    let copy = merged([document]);
    assert_eq!(copy.digest(), digest);
    let counts = Map::ALL.map(|map| copy.entries(map).count());
    assert_eq!(counts, [1, 5000, CHAT_LINES_KEPT, 5000, 5000, 5000, 5000, 1, 5000]);
}
