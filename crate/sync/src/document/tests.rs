use cairn_world::physics::Look;
use cairn_world::{Bounds, COORDINATE_MAX, WorldPos, WriterId};

use super::*;
use crate::PlayerId;
use crate::limits::{
    CHAT_CHARS_MAX, CHAT_LINES_MAX, CLAIM_GUESTS_MAX, MESSAGE_BYTES_MAX, NAME_CHARS_MAX,
};
use crate::support::Random;

fn stamp(time: u64) -> Stamp {
    Stamp::new(time, WriterId(7))
}

fn line(id: u64, text: &str) -> ChatLine {
    ChatLine { id, player: PlayerId(1), unix_ms: u64::MAX, text: text.into() }
}

fn assert_is_kept<T: Entry>(entry: &T) {
    let mut document = Document::new();
    document.apply(1, &setting(entry, stamp(1)));
    assert_eq!(document.get::<T>(entry.key()).map(|kept| encode(&kept)), Some(encode(entry)));
    document.apply(2, &deleting(entry, stamp(2)));
    document.apply(1, &setting(entry, stamp(1)));
    assert_eq!(document.all::<T>().count(), 0);
}

#[test]
fn the_largest_entry_of_each_kind_is_kept_until_it_is_deleted() {
    let (name, player) = ("🪨".repeat(NAME_CHARS_MAX), PlayerId(u64::MAX));
    assert_is_kept(&WorldName(name.clone()));
    assert_is_kept(&line(u64::MAX, &"🌲".repeat(CHAT_CHARS_MAX)));
    assert_is_kept(&NamedPlace { name: name.clone(), feet: [0.5; 3], look: Look::default() });
    let name = PlayerName { name, colour: 0xff_ffff };
    assert_is_kept(&Signing { player, name, unix_ms: u64::MAX });
    assert_is_kept(&Claim {
        id: ClaimId(u64::MAX),
        bounds: Bounds::point(WorldPos::new(COORDINATE_MAX, COORDINATE_MAX, COORDINATE_MAX)),
        owner: player,
        guests: vec![player; CLAIM_GUESTS_MAX],
        settled: (u64::MAX, u64::MAX),
        pardons: vec![(player, u64::MAX); CLAIM_GUESTS_MAX],
        room: [0; 4],
    });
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
        update::write(1, "another map", 0, vec![1]),
        update::write(1, "chat", 0, vec![b'x'; 2000]),
    ] {
        document.apply(1, &update);
        assert_eq!(document.digest(), 0);
    }
    document.apply(1, &[&start[..], &[116, 1, 0xff, 0]].concat());
    assert_ne!(document.digest(), 0);
    assert_eq!(document.all::<ChatLine>().count(), 0);
}

#[test]
fn entries_that_make_no_sense_are_cleaned_or_left_out() {
    let mut document = Document::new();
    let place = NamedPlace { name: "Void".into(), feet: [f64::NAN; 3], look: Look::default() };
    let everything =
        Bounds::new(WorldPos::new(i32::MIN, 0, 0), WorldPos::new(i32::MAX, i32::MAX, 9));
    let claim = Claim {
        id: ClaimId(1),
        bounds: everything,
        owner: PlayerId(1),
        guests: Vec::new(),
        settled: (0, 0),
        pardons: Vec::new(),
        room: [0; 4],
    };
    document.apply(1, &setting(&place, stamp(1)));
    document.apply(1, &setting(&claim, stamp(1)));
    document.apply(1, &setting(&line(1, "a\n\u{202e}b\0"), stamp(1)));
    assert_eq!((document.all::<NamedPlace>().count(), document.all::<Claim>().count()), (0, 0));
    assert_eq!(document.get(1), Some(line(1, "a b")));
}

#[test]
fn any_order_and_grouping_gives_the_same_document() {
    let mut random = Random(1);
    for _ in 0..20 {
        // Few clients, keys and times, so that all three collide, as only an altered editor's would.
        let mut updates: Vec<_> = (0..3 * CHAT_LINES_MAX)
            .map(|number| {
                let (client, id) = (random.within(0..500) << 11, random.within(0..400));
                let value = encode(&line(id, &number.to_string()));
                (random.within(0..50), update::write(client, "chat", id, value))
            })
            .collect();
        let mut ours = Document::new();
        updates.iter().for_each(|(time, update)| ours.apply(*time, update));

        let mut parts = [(); 3].map(|()| Document::new());
        while !updates.is_empty() {
            let (time, update) = updates.swap_remove(random.below(updates.len()));
            parts[random.below(3)].apply(time, &update);
        }
        let mut theirs = Document::new();
        for part in parts {
            theirs.merge(&Updates::decode(&part.encode()).unwrap());
        }
        assert_eq!((ours.digest(), ours.encode()), (theirs.digest(), theirs.encode()));
        assert!(ours.all::<ChatLine>().eq(theirs.all()) && ours.all::<ChatLine>().count() > 100);
    }
}

#[test]
fn the_fullest_document_fits_a_message() {
    let mut document = Document::new();
    for shape in SHAPES {
        for key in (0..shape.keys_max as u64 + 50).map(|number| u64::MAX - number) {
            let write = |bytes| update::write(key << 11, shape.map, key, vec![0; bytes]);
            let overhead = write(200).len() - 200;
            document.apply(key, &write(shape.update_bytes_max - overhead));
        }
    }
    let bytes = document.encode();
    assert!((800_000..MESSAGE_BYTES_MAX - 1024).contains(&bytes.len()), "{}", bytes.len());
    assert!(Updates::decode(&bytes).is_some());
}
