//! Valid inputs, from which fuzzing starts.

use cairn_world::physics::Look;
use cairn_world::{
    Bounds, COORDINATE_MAX, Edit, Ground, Kind, RegionPos, Stamp, Voxel, World, WorldPos, WriterId,
};
use miniz_oxide::inflate::decompress_to_vec;

use super::pair::{NOW, link, peer};
use crate::channel::{Lane, Sender};
use crate::connection::{FrameBody, Sighting};
use crate::document::Document;
use crate::keys::{Purpose, SecretKey};
use crate::log::Range;
use crate::message::{Message, Part, SnapshotRequest};
use crate::operation::Body;
use crate::record::{Record, Section};
use crate::replica::{Coverage, Replica};
use crate::{Event, NamedPlace, PeerId, PlayerId, Presence, encode};

fn joined(items: impl IntoIterator<Item = Vec<u8>>) -> Vec<u8> {
    items.into_iter().flat_map(|item| encode(&item)).collect()
}

/// Each by itself, and all in one input.
fn apart_and_together(items: Vec<Vec<u8>>) -> Vec<Vec<u8>> {
    let together = joined(items.clone());
    items.into_iter().map(|item| joined([item])).chain([together]).collect()
}

fn edits() -> Vec<Edit> {
    let glass = Voxel::new(Kind::Glass, 0x88ccff);
    let at = |x| WorldPos::new(x, 1, -1);
    let writes = vec![(at(0), glass), (at(1), Voxel::GROUND), (at(COORDINATE_MAX), Voxel::AIR)];
    let mut edits = Edit::writes(writes).expect("they are in range");
    edits.push(Edit::Fill(Bounds::new(at(2), at(5)), glass));
    edits
}

fn page() -> Vec<u8> {
    let mut world = World::new(Ground::VOID);
    for (time, edit) in (1..).zip(edits()) {
        world.apply(Stamp::new(time, WriterId(time)), &edit);
    }
    world.next_page(&mut world.regions().collect()).expect("it has voxels").encode()
}

fn deflated_and_not(deflated: Vec<u8>) -> Vec<Vec<u8>> {
    vec![decompress_to_vec(&deflated).expect("we deflated it"), deflated]
}

/// An entry of each kind and a deletion, each update after its time.
fn named() -> (Document, Vec<Vec<u8>>) {
    let (mut author, bounds) = (peer(2), Bounds::point(WorldPos::new(9, 9, 9)));
    let place =
        |name: &str| NamedPlace { name: name.into(), feet: [0.5; 3], look: Look::default() };
    author.set_player_name("Åsa", 0x3d9bf0, NOW);
    let written = [
        author.rename("É", NOW),
        author.say("Hi 👋", NOW),
        author.save_place(place("Well"), NOW),
        author.save_place(place("Gate"), NOW),
        author.delete_place("Gate", NOW),
        author.claim(bounds, NOW).and_then(|id| author.set_guest(id, PlayerId(3), true, NOW)),
    ];
    assert!(written.iter().all(Result::is_ok));
    let (mut document, mut timed) = (Document::new(), Vec::new());
    while let Some(Event::Authored(receipt)) = author.poll_event() {
        let (_, operation) = crate::receipt::read(&receipt).expect("it is our own");
        if let Some(Body::Document(update)) = operation.body() {
            document.apply(operation.header.stamp.time, &update);
            timed.push([&[operation.header.stamp.time as u8], &update[..]].concat());
        }
    }
    (document, timed)
}

fn operations() -> Vec<crate::operation::Operation> {
    let mut author = peer(2);
    let name = Body::Document(named().1[0][1..].to_vec());
    let bodies = edits().into_iter().map(Body::Voxels).chain([name]);
    bodies.map(|body| author.signed_operation(&encode(&body), 5, NOW)).collect()
}

fn coverage() -> Coverage {
    let mut coverage = Coverage { clock: 5, is_complete: true, ..Coverage::default() };
    coverage.vector.raise(operations()[0].writer(), 2);
    coverage
}

fn all_messages() -> Vec<Vec<u8>> {
    let mut replica = Replica::new(Ground::VOID);
    let (summary, history) = (replica.summary(), replica.history_mark());
    let key = SecretKey::new([0; 32]);
    let signature = key.sign(Purpose::Page, &());
    let ranges = || Range::all_of(&coverage().vector).collect();
    let (near, have) = (Some(WorldPos::default()), vec![(RegionPos::default(), [0; 8])]);
    let messages = [
        Message::Introduce {
            writer: key.public(),
            clock: 1,
            by_room: signature,
            by_writer: signature,
        },
        Message::Heartbeat {
            summary,
            history,
            neighbours: vec![PeerId(3)],
            confirmed: 2,
            store: crate::message::StoreState::Level,
        },
        Message::Compare(vec![[0; 8]; 2]),
        Message::Differences { entries: coverage().vector, summary },
        Message::WantOperations(ranges()),
        Message::WantHistory(ranges()),
        Message::HistoryDone(coverage().vector),
        Message::WantSnapshot(SnapshotRequest { nonce: [0; 16], is_of_history: false, near, have }),
        Message::SnapshotStart { regions: 2 },
        Message::SnapshotPart { part: Part::Document(named().0.encode()), signature },
        Message::SnapshotPart { part: Part::Page { regions_sent: 2, bytes: page() }, signature },
        Message::SnapshotEnd { coverage: coverage(), seqs: vec![3], signature },
        Message::Done,
    ];
    let operations = operations().into_iter().map(Message::Operation);
    messages.into_iter().chain(operations).map(|message| encode(&message)).collect()
}

pub(super) fn frames() -> Vec<Vec<u8>> {
    let presence = Presence {
        player: PlayerId(2),
        since_unix_ms: 0,
        name: "Ada".into(),
        colour: 0,
        feet: [0.5; 3],
        look: Look::default(),
        is_arriving: false,
        pointing: Default::default(),
    };
    let mut bodies = vec![
        FrameBody::Hello,
        FrameBody::Sighting(Sighting { peer: PeerId(2), number: 1, presence }),
    ];
    let mut sender = Sender::default();
    for (expected, message) in (0..).zip(all_messages()) {
        sender.queue(Lane::Live, &message);
        bodies.push(FrameBody::Data { expected, segment: sender.poll_segment(0) });
    }
    apart_and_together(bodies.iter().map(encode).collect())
}

pub(super) fn messages() -> Vec<Vec<u8>> {
    apart_and_together(all_messages())
}

pub(super) fn pages() -> Vec<Vec<u8>> {
    deflated_and_not(page())
}

pub(super) fn writes() -> Vec<Vec<u8>> {
    let (_variant, deflated): (u8, Vec<u8>) =
        postcard::from_bytes(&encode(&edits()[0])).expect("writes are bytes after their variant");
    deflated_and_not(deflated)
}

pub(super) fn links() -> Vec<Vec<u8>> {
    let links = [link(), link().to_view().with_signal(Some("wss://example.org/".into()))];
    links.iter().flat_map(|link| [link.to_url("/").into_bytes(), encode(&(1_u8, link))]).collect()
}

pub(super) fn records() -> Vec<Vec<u8>> {
    let pieces =
        [Record::Page(page()), Record::Document(named().0.encode()), Record::Coverage(coverage())];
    let records = pieces.into_iter().chain(operations().into_iter().map(Record::Operation));
    let stored = records.map(|record| record.store(Section::State).1);
    apart_and_together(
        stored.flat_map(|bytes| [0, 1].map(|flags| [&[flags], &bytes[..]].concat())).collect(),
    )
}

pub(super) fn documents() -> Vec<Vec<u8>> {
    let (document, updates) = named();
    vec![joined(updates), document.encode()]
}
