//! Valid inputs, from which fuzzing starts.

use cairn_world::physics::Look;
use cairn_world::{
    Bounds, COORDINATE_MAX, Edit, Ground, Kind, RegionPos, Stamp, Voxel, World, WorldPos, WriterId,
};
use miniz_oxide::inflate::decompress_to_vec;

use super::pair::{NOW, link, peer, player};
use crate::connection::channel::{Lane, Sender};
use crate::connection::session::FrameBody;
use crate::crowd::trees::{Lead, Pace};
use crate::identity::certificate::Certificate;
use crate::identity::keys::Purpose;
use crate::members::act::Act;
use crate::members::gate::Word;
use crate::presence::badge::{Bearer, Persona};
use crate::presence::feed::{Entrance, Sighting};
use crate::replica::frontier::{Disc, Frontier};
use crate::replica::vector::Branch;
use crate::replica::{Coverage, Replica};
use crate::replication::inventory::Inventory;
use crate::store::record::Record;
use crate::wire::message::{
    Confirmation, Differences, Heartbeat, Inquiry, Message, Part, SnapshotEnd, SnapshotRequest,
    Statement,
};
use crate::wire::operation::Body;
use crate::{
    Change, Export, Link, Map, Operation, Order, Peer, PeerId, PlayerId, Presence, Role, Rules,
    Section, Stream, Wanted, encode,
};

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

/// Enough of it to be deflated.
fn noise() -> Vec<Edit> {
    let colour = |n: i32| Voxel::new(Kind::Matte, n as u32);
    Edit::writes((0..96).map(|n| (WorldPos::new(n % 8, 0, n / 8), colour(n))).collect())
        .expect("they are in range")
}

fn page() -> Vec<u8> {
    page_of(edits())
}

fn world_of(edits: Vec<Edit>) -> World {
    let mut world = World::new(Ground::VOID);
    for (time, edit) in (1..).zip(edits) {
        world.apply(Stamp::new(time, WriterId(time)), &edit);
    }
    world
}

fn page_of(edits: Vec<Edit>) -> Vec<u8> {
    let world = world_of(edits);
    world.next_page(&mut world.regions().collect()).expect("it has voxels").encode()
}

fn in_each_form(modelled: Vec<u8>, deflated: Vec<u8>) -> Vec<Vec<u8>> {
    vec![modelled, decompress_to_vec(&deflated).expect("noise is deflated"), deflated]
}

/// It has set an entry of each map, and deleted one.
fn author() -> Peer {
    let mut author = peer(2);
    let entries = Map::ALL.into_iter().map(|map| (map, encode(&"É")));
    for (map, value) in entries.chain([(Map::Places, Vec::new())]) {
        let change = Change { map, key: 0, value, after: Some((1, 2)) };
        author.set(change, NOW).expect("it is short");
    }
    author
}

fn document() -> Vec<u8> {
    author().document().encode().remove(0)
}

/// Each after a byte for its time.
fn updates() -> Vec<Vec<u8>> {
    let timed = |operation: &Operation| match operation.body()? {
        Body::Document(update) => Some([&[operation.stamp().time as u8], &update[..]].concat()),
        _ => None,
    };
    author().log().operations().filter_map(timed).collect()
}

fn operations() -> Vec<Operation> {
    let mut author = peer(2);
    let name = Body::Document(updates()[0][1..].to_vec());
    let bodies = edits().into_iter().map(Body::Voxels).chain([name]);
    bodies.map(|body| author.signed_operation(&encode(&body), 5, NOW)).collect()
}

/// One of each kind that an owner can make alone.
fn acts() -> Vec<Act> {
    let mut owner = peer(2);
    let invitation = Wanted::Invitation { role: Role::Admin, name: "É".into(), is_once: true };
    for wanted in [invitation, Wanted::Device] {
        owner.link(wanted, NOW).expect("an owner may");
    }
    let first = owner.roll().invitations()[0].id;
    for order in [Order::Close(first), Order::SignOutOthers, Order::Rules(Rules::default())] {
        owner.govern(order, NOW).expect("an owner may");
    }
    owner.roll().acts().cloned().collect()
}

fn coverage() -> Coverage {
    Coverage { vector: [(operations()[0].id().source, 2)].into_iter().collect(), is_complete: true }
}

fn all_messages() -> Vec<Vec<u8>> {
    let mut replica = Replica::new(Ground::VOID);
    let (summary, history) = (replica.summary(), replica.history_mark());
    let (secret, mark) = (player(2).key().clone(), link().verifier().mark());
    let certificate = Box::new(Certificate::issue(&secret, &player(2), &link()));
    let (key, signature) = (secret.public(), secret.sign(Purpose::Page, mark, &()));
    let ranges = || coverage().vector.ranges().collect();
    let (near, have) = (
        Some(WorldPos::default()),
        Inventory::of(&mut world_of(edits()), RegionPos::default(), None),
    );
    let (root, neighbours) = (Branch::root(Stream::World), vec![PeerId(3)]);
    let sources = vec![operations()[0].id().source];
    let statement = Statement {
        asker: PeerId(1),
        store: PeerId(2),
        key,
        keeper: Some(certificate.clone()),
        holds: ranges(),
    };
    let (sender, persona) = (peer(2), Some(Persona::of(&presence())));
    let (writer, sighting) = (sender.run_id(), Some(sighting()));
    let badge = sender.signed_badge(Bearer { peer: PeerId(2), serial: 9, persona });
    let request =
        SnapshotRequest { nonce: [0; 16], is_of_history: false, near, have, can_wait: true };
    let messages = [
        Message::Leads(vec![(writer, Lead::Follows(Pace::Near)), (WriterId(3), Lead::Offers(2))]),
        Message::Entrance(Box::new(Entrance { badge, certificate: None, sighting })),
        Message::Busy,
        Message::Certificate(*certificate.clone()),
        Message::Gate(Word::Introduce { certificate, signature, heads: Vec::new(), acts: 1 }),
        Message::Gate(Word::Acts(acts())),
        Message::Gate(Word::Welcome(true)),
        Message::Gate(Word::Stored(1)),
        Message::Gate(Word::Has(acts().iter().map(|act| act.id()).collect())),
        Message::Heartbeat(Heartbeat {
            summary,
            history,
            neighbours,
            strength: 2,
            has_store: true,
            unix_s: 1,
        }),
        Message::Compare(root.children().map(|branch| (branch, [0; 8])).collect()),
        Message::Differences(Differences {
            entries: coverage().vector,
            deeper: vec![root],
            summary,
        }),
        Message::WantOperations { ranges: ranges(), takes_snapshots: true },
        Message::WantHistory(ranges()),
        Message::HistoryDone(coverage().vector),
        Message::WantSnapshot(request),
        Message::SnapshotStart { regions: 2, from: RegionPos::default() },
        Message::Differing(vec![RegionPos::default()]),
        Message::WantTurn(RegionPos::default()),
        Message::SnapshotTurn(RegionPos::default()),
        Message::SnapshotPart { part: Part::Document(document()), signature },
        Message::SnapshotPart { part: Part::Page { regions_sent: 2, bytes: page() }, signature },
        Message::SnapshotPart { part: Part::Vector(coverage().vector), signature },
        Message::SnapshotEnd(SnapshotEnd { coverage: coverage(), seqs: vec![3], signature }),
        Message::Done,
        Message::Sketch(vec![1, 2, 3].into()),
        Message::WantConfirmation(Inquiry { asker: PeerId(2), number: 1, sources, along: None }),
        Message::Confirmation(Confirmation { statement, by_store: signature }),
    ];
    let operations = operations().into_iter().map(Message::Operation);
    messages.into_iter().chain(operations).map(|message| encode(&message)).collect()
}

fn presence() -> Presence {
    Presence {
        player: PlayerId(2),
        since_unix_ms: 0,
        name: "Ada".into(),
        colour: 0,
        feet: [0.5; 3],
        look: Look::default(),
        is_arriving: false,
        is_following: false,
        pointing: Default::default(),
    }
}

fn sighting() -> Sighting {
    Sighting::new(peer(2).run_id(), 1, &presence())
}

pub(super) fn frames() -> Vec<Vec<u8>> {
    let mut bodies = vec![FrameBody::Hello(vec![9; 32]), FrameBody::Sightings(vec![sighting()])];
    let mut sender = Sender::default();
    for (expected, message) in (0..).zip(all_messages()) {
        sender.queue(Lane::Live, &message);
        bodies.push(FrameBody::Data { expected, segment: sender.poll_segment(false, 0) });
    }
    apart_and_together(bodies.iter().map(encode).collect())
}

pub(super) fn messages() -> Vec<Vec<u8>> {
    apart_and_together(all_messages())
}

pub(super) fn pages() -> Vec<Vec<u8>> {
    in_each_form(page(), page_of([edits(), noise()].concat()))
}

pub(super) fn writes() -> Vec<Vec<u8>> {
    let [(_, modelled), (_, deflated)]: [(u8, Vec<u8>); 2] = [edits(), noise()].map(|edits| {
        postcard::from_bytes(&encode(&edits[0])).expect("writes are bytes after their variant")
    });
    in_each_form(modelled, deflated)
}

pub(super) fn links() -> Vec<Vec<u8>> {
    let open = Link::new([7; 16], Ground::VOID);
    let view = open.to_view().map(|it| it.with_signal(Some("wss://example.org/".into())));
    let forms = |link: Link| {
        [link.to_url("/").into_bytes(), encode(&(1 + u8::from(link.is_owned()), link))]
    };
    [link(), open].into_iter().chain(view).flat_map(forms).collect()
}

pub(super) fn records() -> Vec<Vec<u8>> {
    let pieces = [Record::Page(page()), Record::Document(document()), Record::Coverage(coverage())];
    let (mut world, mut frontier) = (world_of(edits()), Frontier::default());
    frontier.add(Disc { centre: RegionPos::default(), reach: 2 });
    let first = world.regions().next();
    let region = first.and_then(|at| world.coded(at)).map(Record::region);
    let pieces = pieces.into_iter().chain(region).chain([Record::Frontier(frontier)]);
    let records = pieces.chain(operations().into_iter().map(Record::Operation));
    let records = records.chain(acts().into_iter().map(Record::Act));
    let stored = records.map(|record| record.store(Section::State).1);
    apart_and_together(
        stored.flat_map(|bytes| [0, 1].map(|flags| [&[flags], &bytes[..]].concat())).collect(),
    )
}

pub(super) fn documents() -> Vec<Vec<u8>> {
    vec![joined(updates()), document()]
}

pub(super) fn files() -> Vec<Vec<u8>> {
    let (mut author, mut file) = (author(), Vec::new());
    author.edit(edits(), NOW).expect("they are valid");
    let write = |block, _| {
        file.extend(block);
        Ok::<_, ()>(())
    };
    Export::write_all(&mut author, |_| Ok(Vec::new()), write).expect("nothing fails");
    let items = file[14..file.len() - 16].to_vec();
    // The ground, and then lists and coverages with nothing in them.
    let empty_of_version_1 = [&encode(&Ground::VOID)[..], &[0; 10]].concat();
    vec![file, items, empty_of_version_1]
}
