//! What format version 1 wrote must open whole, for ever. If one of these fails, change the code,
//! and neither the fixture nor the value. See `docs/formats.md`.

use std::collections::{BTreeMap, BTreeSet};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD as BASE64;
use cairn_sync::{
    Deed, Entropy, File, Key, Link, NamedPlace, Now, Peer, PeerId, Player, PlayerId, Replay,
    Sealer, Section, Via,
};
use cairn_world::physics::Look;
use cairn_world::{
    Bounds, Edit, Ground, GroundKind, Kind, Stamp, Voxel, World, WorldPos, WriterId,
};
use xxhash_rust::xxh3::xxh3_64;

const NOW: Now = Now { ms: 0, unix_ms: 1_790_000_000_000 };
const ROOM: &str = "98bb906f9a951ceca42e484be5ce08d1";
const DIGEST: u128 = 0xa3bd_c1ab_fdda_eefc_4ff5_2c82_1710_dc6d;
const ADA: PlayerId = PlayerId(0xdd7e_c08c_41f6_5900);
const BO: PlayerId = PlayerId(0x9fe1_3af0_bd57_30d4);

type Store = BTreeMap<Key, Vec<u8>>;

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../../tests/fixtures/v1/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn lines(name: &str) -> Vec<String> {
    String::from_utf8(fixture(name)).unwrap().lines().map(String::from).collect()
}

fn link(line: usize) -> Link {
    Link::from_url(&lines("links.txt")[line]).unwrap().unwrap()
}

fn at([x, y, z]: [i32; 3]) -> WorldPos {
    WorldPos::new(x, y, z)
}

fn open(link: &Link, store: &Store, number: u8) -> Peer {
    let mut peer = Peer::new(PeerId(number.into()), link, &Player::new([number; 32]), [number; 32]);
    store.iter().for_each(|(&key, bytes)| peer.load(key, bytes).unwrap());
    peer
}

fn assert_voxels(peer: &Peer) {
    for (place, voxel, builder, restorer) in [
        ([9, 42, 0], 0x01c8_553d, ADA, None),
        ([0, 41, 0], 0x01c8_553d, ADA, Some(BO)),
        ([1, 42, 0], 0x01c8_553d, ADA, Some(BO)),
        ([1, 41, 0], 0, BO, None),
        ([0, -5, 0], 0, BO, None),
        ([1, -5, 0], 0xff00_0000, BO, None),
        ([19, 50, 14], 0x0100_012b, BO, None),
        ([-70, 60, -33], 0x02a8_dcf5, BO, None),
        ([9, 43, 0], 0x03ff_c866, BO, None),
        ([8, 43, 0], 0x02a8_dcf5, ADA, None),
        ([5, 43, 0], 0x03ff_c866, ADA, None),
    ] {
        let blame = peer.blame(peer.world(), at(place));
        let who = |deed: Option<Deed>| deed.map(|deed| deed.player.unwrap());
        let found = peer.world().cell(at(place)).unwrap().voxel.bits();
        let expected = (voxel, Some(builder), restorer);
        assert_eq!((found, who(blame.built), who(blame.restored)), expected, "{place:?}");
    }
    assert!(peer.world().get(at([1, -5, 0])).is_opaque(), "it is back to the ground");
}

fn assert_history(peer: &Peer) {
    assert_eq!(peer.history_checkpoint().clone().built(), 331);
    let kinds = peer.history().map(|past| match past.edit {
        Edit::Fill(..) => "fill",
        Edit::Writes(_) => "writes",
        Edit::RestoreFill(..) => "restore fill",
        Edit::RestoreWrites(_) => "restore writes",
    });
    let expected = ["fill", "writes", "restore fill", "restore writes", "fill", "fill"];
    assert_eq!(kinds.collect::<Vec<_>>(), expected);
    assert!(peer.history().all(|past| past.unix_ms == 1_790_000_000_000));
    let mut replay = Replay::new(peer, None);
    while !replay.work(peer, Stamp::new(u64::MAX, WriterId(0))) {}
    assert_eq!(replay.into_world().digest(), peer.world().clone().digest());
}

fn assert_document(peer: &Peer) {
    let name = |player| peer.player_name(player).map(|it| (it.name, it.colour)).unwrap();
    assert_eq!([ADA, BO].map(name), [("Ada".into(), 0xe07a5f), ("Bø".into(), 0x3d6fb4)]);
    let chat: Vec<_> = peer.chat().into_iter().map(|line| (line.player, line.text)).collect();
    assert_eq!(
        chat,
        [(BO, "Sorry about the wall.".into()), (ADA, "Leave it: it’s a door.".into())]
    );
    let look = Look { yaw: 0.5, pitch: -0.25 };
    assert_eq!(peer.places(), [NamedPlace { name: "Quay".into(), feet: [4.5, 43.0, 0.5], look }]);
    let claims: Vec<_> = peer.claims().into_iter().map(|c| (c.bounds, c.owner, c.guests)).collect();
    assert_eq!(claims, [(Bounds::new(at([0, 40, -2]), at([9, 45, 2])), ADA, vec![BO])]);
}

fn assert_whole(peer: &mut Peer) {
    assert_voxels(peer);
    assert_history(peer);
    assert_document(peer);
    let status = peer.status(NOW);
    assert_eq!((status.name.as_deref(), status.voxels), (Some("Old Harbour ⚓"), 330));
    assert_eq!((status.is_complete, status.damaged_records, status.history_missing), (true, 0, 0));
    assert_eq!((status.digest, status.notices), (DIGEST, vec![]));
}

/// It is whole, and stays so under a new edit that is saved beside the old records.
fn assert_lives_on(mut peer: Peer, link: &Link, mut store: Store) {
    assert_whole(&mut peer);
    // Over a voxel of the fixture, so the clock must have been read too.
    let (place, green) = (at([3, 50, 3]), Voxel::new(Kind::Matte, 0x00ff00));
    peer.edit(vec![Edit::set(place, green)], NOW).unwrap();
    let later = Now { ms: 60_000, ..NOW };
    while peer.work(later) {}
    let batch = peer.poll_batch(later).unwrap();
    store.extend(batch.put);
    store.retain(|key, _| !batch.delete.contains(key));

    let mut again = open(link, &store, 8);
    assert_voxels(&again);
    assert_document(&again);
    assert_eq!(again.world().get(place), green);
    assert_eq!(again.status(later).digest, peer.status(later).digest);
    assert!(File::read(&again.export(), NOW).is_ok());
}

#[test]
fn links_lead_to_their_room() {
    let server = Some("wss://signal.example/signal/");
    let expected = [(true, None), (false, None), (true, server), (false, server)];
    for (line, access) in expected.into_iter().enumerate() {
        let link = link(line);
        assert_eq!((link.can_edit(), link.signal()), access);
        assert_eq!(link.room().to_string(), ROOM);
        assert_eq!(link.ground(), Ground { kind: GroundKind::Meadow, seed: 2026 });
    }
    assert_eq!(link(0).to_view(), link(1));
}

/// Ground is never stored, so it is a part of every stored world.
#[test]
fn the_ground_stays_where_it_was() {
    let hash = |kind| {
        let (world, mut bytes) = (World::new(Ground { kind, seed: 2026 }), Vec::new());
        for [x, z] in [[-96, -96], [1_048_000, -1_048_000]] {
            let mut voxels = Vec::new();
            world.read(Bounds::new(at([x, -8, z]), at([x + 191, 33, z + 191])), &mut voxels);
            bytes.extend(voxels.iter().flat_map(|voxel| voxel.bits().to_le_bytes()));
        }
        xxh3_64(&bytes)
    };
    let kinds = [GroundKind::Meadow, GroundKind::Flat, GroundKind::Void];
    assert_eq!(
        kinds.map(hash),
        [0x79c6_1616_99ef_65f6, 0x39c2_0eef_a18b_70a6, 0xc9ca_24a4_e3d4_6adb]
    );
    assert_eq!(postcard::to_stdvec(&kinds).unwrap(), [0, 1, 2], "as links and files name them");
}

#[test]
fn records_and_a_receipt_load() {
    let record = |line: &String| {
        let (key, bytes) = line.split_once(' ').unwrap();
        let [stored, bytes] = [key, bytes].map(|text| BASE64.decode(text).unwrap());
        let section = [Section::State, Section::History][usize::from(stored[16])];
        let key = Key { section, hash: stored[17..].try_into().unwrap() };
        assert_eq!(key.in_room(link(0).room()), stored);
        (key, bytes)
    };
    let store: Store = lines("records.txt").iter().map(record).collect();
    let kinds: BTreeSet<_> = store.keys().map(|key| (key.section as u8, key.hash[0])).collect();
    assert_eq!(kinds.len(), 9, "each kind in each section, but for certificates in the state");

    let mut peer = open(&link(0), &store, 7);
    assert_eq!(peer.world().get(at([5, 43, 0])), Voxel::AIR);
    peer.recover(&fixture("receipt.bin"), NOW);
    assert_lives_on(peer, &link(0), store);
}

/// Beside the records, its certificate would be known already, and go unread.
#[test]
fn a_receipt_stands_alone() {
    let mut peer = open(&link(0), &Store::new(), 7);
    peer.recover(&fixture("receipt.bin"), NOW);
    assert_eq!(peer.world().get(at([5, 43, 0])).bits(), 0x03ff_c866);
    assert_eq!(peer.blame(peer.world(), at([5, 43, 0])).built.unwrap().player, Some(ADA));
}

#[test]
fn a_file_opens() {
    let Ok(File::World(archive)) = File::read(&fixture("world.cairn"), NOW) else {
        panic!("it does not open as a world");
    };
    let (link, batch) = archive.into_room([5; 16]);
    assert_eq!(link.ground(), Ground { kind: GroundKind::Meadow, seed: 2026 });
    let store = batch.put.into_iter().collect();
    assert_lives_on(open(&link, &store, 7), &link, store);
}

/// The frames answer what a peer with this seed asked, at these times. A change in how it draws
/// its session and nonces, or in when it asks, needs another way to replay them.
#[test]
fn a_newcomer_joins_by_recorded_frames() {
    let frame = |line: &String| {
        let (ms, frame) = line.split_once(' ').unwrap();
        (ms.parse::<u64>().unwrap(), BASE64.decode(frame).unwrap())
    };
    let frames: Vec<_> = lines("frames.txt").iter().map(frame).collect();
    let (first_ms, last_ms) = (frames[0].0, frames[frames.len() - 1].0);
    let (mut peer, ada) = (open(&link(0), &Store::new(), 3), PeerId(1));
    peer.handle_connected(ada, Via::Relay, Now { ms: first_ms, ..NOW });
    for now in (first_ms..=last_ms).step_by(50).map(|ms| Now { ms, ..NOW }) {
        for (_, frame) in frames.iter().filter(|(ms, _)| *ms == now.ms) {
            peer.handle_frame(ada, frame.clone());
        }
        while peer.work(now) {}
        peer.handle_tick(now);
        while peer.poll_transmit(now).is_some() {}
    }

    assert!(peer.status(Now { ms: last_ms, ..NOW }).is_synced);
    let (_, name, presence) = peer.others().next().unwrap();
    assert_eq!((&name[..], presence.player, presence.feet), ("Ada", ADA, [4.5, 43.0, 0.5]));
    assert_eq!(presence.pointing.target, Some(at([5, 42, 0])));
    peer.handle_disconnected(ada);
    assert_lives_on(peer, &link(0), Store::new());
}

#[test]
fn a_view_link_opens_a_sealed_signal() {
    let route = [1_u128, 2].map(u128::to_be_bytes).concat();
    let sealer = Sealer::new(&link(1), &mut Entropy::new([0; 32]));
    let hello_of_peer_1 = vec![0, 1, 0, 0, 0, 0, 0, 0, 0, 0];
    assert_eq!(sealer.open(&route, &fixture("signal.bin")), Ok(hello_of_peer_1));
}
