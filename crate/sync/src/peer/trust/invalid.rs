//! Well-signed nonsense, from an editor.

use cairn_world::{Bounds, COORDINATE_MAX, Edit, WorldPos};

use super::{ALTERED, FRIEND, HONEST, room, say};
use crate::limits::{BODY_BYTES_MAX, MESSAGE_BYTES_MAX};
use crate::replica::vector::Branch;
use crate::support::{Access, BLUE, RED, in_region};
use crate::wire::message::{Message, Part};
use crate::wire::operation::Body;
use crate::{Notice, Stream, encode};

fn fill(to: i32) -> Vec<u8> {
    let bounds = Bounds::new(WorldPos::default(), WorldPos::new(to, to, to));
    encode(&Body::Voxels(Edit::Fill(bounds, BLUE)))
}

/// 64 MiB of zeros, in 64 KB.
fn bomb() -> Vec<u8> {
    miniz_oxide::deflate::compress_to_vec(&vec![0; 64 << 20], 6)
}

#[test]
fn an_invalid_operation_uses_up_its_seq_and_does_nothing() {
    let mut room = room(Access::Edit);
    let outside = Edit::set(WorldPos::new(COORDINATE_MAX + 1, 0, 0), BLUE);
    let unknown_kind = [&fill(0)[..8], &encode(&0x7700_0000_u32)].concat();
    let invalid = [
        (b"nonsense".to_vec(), 2),
        (encode(&Body::Voxels(outside)), 2),
        (fill(COORDINATE_MAX), 2),
        (fill(0), 0),
        (unknown_kind, 2),
        ([&[0, 1], &encode(&bomb())[..]].concat(), 2),
        (encode(&Body::Document(vec![0xff, 0xff, 0xff, 0xff, 0x0f])), 2),
    ];
    let (digest, now) = (room.status(HONEST).digest, room.now(ALTERED));
    let operations =
        invalid.map(|(body, time)| room.peer(ALTERED).signed_operation(&body, time, now));
    let (source, count) = (operations[0].id().source, operations.len() as u64);
    room.run_until(|room| room.peer(FRIEND).seq_reached(source) == count);
    assert_eq!([HONEST, FRIEND].map(|tab| room.status(tab).digest), [digest; 2]);

    room.set(ALTERED, in_region(1), BLUE);
    room.settle(&[HONEST, FRIEND, ALTERED]);
    let reloaded = room.load(FRIEND);
    assert_eq!(reloaded.seq_reached(source), count + 1);
    assert_eq!([0, 1].map(|region| reloaded.world().get(in_region(region))), [RED, BLUE]);
}

#[test]
fn what_is_past_a_size_limit_is_refused() {
    for attempt in 0..4 {
        let mut room = room(Access::Edit);
        let (digest, now) = (room.status(HONEST).digest, room.now(ALTERED));
        let peer = room.peer(ALTERED);
        let message = match attempt {
            0 => Message::Operation(peer.signed_operation(&vec![0; BODY_BYTES_MAX + 1], 2, now)),
            1 => peer.signed_part(Part::Page { regions_sent: 1, bytes: bomb() }),
            2 => peer.signed_part(Part::Document(encode(&vec![(1_u8, 0_u8); 100_000]))),
            _ => {
                Message::Compare(vec![(Branch::root(Stream::World), [0; 8]); MESSAGE_BYTES_MAX / 8])
            }
        };
        say(&mut room, &message);
        room.run(3000);
        assert_eq!(room.status(HONEST).notices, [Notice::Refused], "attempt {attempt}");
        let logged = room.peer(HONEST).log().operations().count();
        assert_eq!((room.status(HONEST).digest, logged), (digest, 1), "attempt {attempt}");
    }
}
