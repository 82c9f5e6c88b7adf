//! Every way in for bytes from outside, as functions that must not panic on any input.
//!
//! Each gets past the seals, checksums, signatures and deflating that would stop a fuzzer at the
//! door, since whoever has an edit link can do the same.

mod pair;
mod samples;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use cairn_world::{Edit, Ground, Page, Stamp, World, WriterId, decode_exactly};
use miniz_oxide::deflate::compress_to_vec;

use self::pair::{NOW, Pair, peer};
use crate::identity::link::checksum;
use crate::members::act::Act;
use crate::members::gate::Word;
use crate::replica::document::{Updates, naming};
use crate::store::record::{self, Record};
use crate::wire::message::Message;
use crate::wire::operation::Header;
use crate::{Budgets, Document, Export, Import, Keeping, Key, Link, Map, Section, Seen, encode};

/// A way in.
pub struct Target {
    /// Its name in `fuzz/`.
    pub name: &'static str,
    /// Takes one input.
    pub run: fn(&[u8]),
    /// Valid inputs to start from.
    pub samples: fn() -> Vec<Vec<u8>>,
}

/// All of them.
pub const TARGETS: [Target; 8] = [
    Target { name: "frames", run: frames, samples: samples::frames },
    Target { name: "messages", run: messages, samples: samples::messages },
    Target { name: "page", run: page, samples: samples::pages },
    Target { name: "writes", run: writes, samples: samples::writes },
    Target { name: "link", run: link, samples: samples::links },
    Target { name: "records", run: records, samples: samples::records },
    Target { name: "document", run: document, samples: samples::documents },
    Target { name: "file", run: file, samples: samples::files },
];

/// Splits an input into several, each of which starts with its length.
fn items(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (length, rest) = postcard::take_from_bytes::<usize>(bytes).ok()?;
        let item;
        (item, bytes) = rest.split_at(length.min(rest.len()));
        Some(item)
    })
    .take(32)
}

/// The bodies of frames, from a connected editor.
pub fn frames(bytes: &[u8]) {
    let mut pair = Pair::new();
    for body in items(bytes) {
        let frame = pair.altered.frame_around(pair.honest.id(), body);
        pair.honest.handle_frame(pair.altered.id(), frame);
    }
    pair.finish();
}

/// Messages from an editor, which signs their operations, acts and parts.
pub fn messages(bytes: &[u8]) {
    let mut pair = Pair::new();
    for message in items(bytes) {
        let signed = match decode_exactly(message) {
            Ok(Message::SnapshotPart { part, .. }) => encode(&pair.altered.signed_part(part)),
            Ok(Message::Operation(operation)) => {
                let (_, _, body): (Header, Option<Seen>, &[u8]) =
                    postcard::from_bytes(&message[1..]).expect("it has been decoded once");
                let operation = pair.altered.signed_operation(body, operation.stamp().time, NOW);
                encode(&Message::Operation(operation))
            }
            Ok(Message::Gate(Word::Acts(acts))) => {
                let (by, room) = (pair::player(2), pair::link().verifier().mark());
                let sign = |it: Act| Act::sign(it.depth, it.parents, it.deed, &by, room);
                encode(&Message::Gate(Word::Acts(acts.into_iter().map(sign).collect())))
            }
            _ => message.to_vec(),
        };
        pair.altered.send_unchecked(pair.honest.id(), &signed);
    }
    pair.finish();
}

/// A page in either form, or one still to be deflated. One that decodes must come out of a world as it went in.
pub fn page(bytes: &[u8]) {
    for page in [bytes, &compress_to_vec(bytes, 0)].into_iter().flat_map(Page::decode) {
        let mut world = World::new(Ground::VOID);
        world.merge(&page);
        assert!(!world.merge(&page), "merging is idempotent");
        assert_survives_paging(world);
    }
}

/// The same for explicit writes.
pub fn writes(bytes: &[u8]) {
    for packed in [bytes, &compress_to_vec(bytes, 0)] {
        let Ok(writes) = decode_exactly(&encode(&packed)) else { continue };
        let edit = Edit::Writes(writes);
        assert_eq!(decode_exactly(&encode(&edit)).as_ref(), Ok(&edit));
        let mut world = World::new(Ground::VOID);
        world.apply(Stamp::new(1, WriterId(1)), &edit);
        assert_survives_paging(world);
    }
}

fn assert_survives_paging(mut world: World) {
    let (mut copy, mut regions) = (World::new(Ground::VOID), world.regions().collect());
    while let Some(page) = world.next_page(&mut regions) {
        copy.merge(&Page::decode(&page.encode()).expect("our own pages decode"));
    }
    assert_eq!((copy.digest(), copy.built()), (world.digest(), world.built()));
}

/// A URL, or what a link's key holds before its checksum.
pub fn link(bytes: &[u8]) {
    let key = URL_SAFE_NO_PAD.encode([bytes, &checksum(bytes)].concat());
    for url in [String::from_utf8_lossy(bytes).into_owned(), format!("#{key}")] {
        if let Ok(Some(link)) = Link::from_url(&url) {
            assert!(link.to_view().is_none_or(|view| view.room() == link.room()));
            assert_eq!(Link::from_url(&link.to_url("")), Ok(Some(link)));
        }
    }
}

/// Stored records, each after a byte that gives its section and whether its checksum is right.
/// They are tried as receipts too.
pub fn records(bytes: &[u8]) {
    let (mut loaded, mut is_newer) = (peer(1), false);
    let mut records: Vec<_> = items(bytes).filter_map(<[u8]>::split_first).collect();
    records.sort_by_key(|&(flags, _)| flags & 1);
    for (flags, record) in records {
        let section = [Section::State, Section::History][usize::from(flags & 1)];
        let mut hash = record::hash(record);
        hash[15] ^= flags & 2;
        is_newer |= loaded.load(Key { section, hash }, record).is_err();
        loaded.recover(record, NOW);
    }
    // Folds, and checkpoints.
    loaded.set_budgets(Budgets { history: Keeping::Latest(0), ..Budgets::default() });
    loaded.handle_store_wiped();
    loaded.handle_store_full(NOW);
    while loaded.work(NOW) {}
    let batch = loaded.poll_batch(NOW);
    assert_eq!(batch.is_none(), is_newer, "a wiped store is written again, unless it was newer");
    let put = batch.unwrap_or_default().put;
    assert!(put.iter().all(|(key, bytes)| matches!(Record::load(*key, bytes), Ok(Some(_)))));
    assert!(loaded.log().operations().filter_map(|it| it.edit()).all(|it| it.validate().is_ok()));
    loaded.status(NOW);
    Export::write_all(&mut loaded, |_| Ok::<_, ()>(Vec::new()), |_, _| Ok(()))
        .expect("nothing fails");
}

/// A file, or the items of one block of a `.cairn` file, or the body of one of format version 1.
pub fn file(bytes: &[u8]) {
    let block = [&(bytes.len() as u32).to_le_bytes(), bytes].concat();
    let sum = blake3::hash(&block);
    let head = [crate::FORMAT_VERSION, crate::FORMAT_DRAFT];
    let new = [crate::files::MAGIC, &head[..], &block, &sum.as_bytes()[..16]].concat();
    let old = [crate::files::MAGIC, &[1][..], &(bytes.len() as u64).to_le_bytes(), bytes].concat();
    for file in [bytes, &new, &[&old[..], blake3::hash(&old).as_bytes()].concat()] {
        Import::whole(file, NOW).ok();
    }
}

/// yrs updates, each after a byte for its time, or a whole document.
pub fn document(bytes: &[u8]) {
    let read = |document: &Document| {
        let entries = Map::ALL.into_iter().flat_map(|map| document.entries(map));
        let entries: Vec<_> = entries.map(|it| (it.key, it.time, it.value)).collect();
        encode(&(document.digest(), document.name(), entries))
    };
    let (mut ours, mut theirs) = (Document::new(), Document::new());
    let updates: Vec<_> = items(bytes).filter_map(<[u8]>::split_first).collect();
    updates.iter().for_each(|&(&time, update)| ours.apply(time.into(), update));
    updates.iter().rev().for_each(|&(&time, update)| theirs.apply(time.into(), update));
    assert_eq!(read(&ours), read(&theirs));

    ours.apply(256, &naming("Ours"));
    for part in ours.encode() {
        theirs.merge(&Updates::decode(&part).expect("our own document decodes"));
    }
    assert_eq!([ours.name(), theirs.name()], [(); 2].map(|()| Some("Ours".into())));

    if let Some(whole) = Updates::decode(bytes) {
        ours.merge(&whole);
        theirs.merge(&whole);
        assert_eq!(read(&ours), read(&theirs));
    }
}

#[cfg(test)]
mod tests {
    use super::TARGETS;
    use crate::support::Random;

    /// Values at which lengths and counts go wrong.
    const EDGES: [&[u8]; 5] =
        [&[0], &[0x7f], &[0xff, 0xff, 3], &[0xff, 0xff, 0xff, 0xff, 0x0f], &[0xff; 9]];

    fn mutate(bytes: &mut Vec<u8>, random: &mut Random) {
        let at = random.below(bytes.len().max(1));
        // Most of the structure is near the start.
        let at = if random.percent(50) { at % 64 } else { at };
        let end = (at + 1).min(bytes.len());
        match random.below(8) {
            0 => bytes.truncate(at),
            1 => drop(bytes.drain(at..end)),
            2 => bytes.extend_from_within(..),
            3 => drop(bytes.splice(at..end, random.pick(&EDGES).iter().copied())),
            4 => bytes[at..end].fill(random.number() as u8),
            _ => bytes[at..end].iter_mut().for_each(|byte| *byte ^= 1 << random.below(8)),
        }
    }

    #[test]
    fn no_target_panics_on_its_samples_or_their_mutations() {
        for target in TARGETS {
            let samples = (target.samples)();
            samples.iter().for_each(|sample| (target.run)(sample));
            for seed in 0..600 {
                let mut random = Random(seed);
                let mut bytes = samples[random.below(samples.len())].clone();
                (0..random.within(1..4)).for_each(|_| mutate(&mut bytes, &mut random));
                let outcome = std::panic::catch_unwind(|| (target.run)(&bytes));
                assert!(outcome.is_ok(), "{} with seed {seed}: {bytes:?}", target.name);
            }
        }
    }
}
