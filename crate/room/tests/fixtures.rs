//! What format version 1 wrote must open whole, for ever. If one of these fails, change the code,
//! and neither the fixture nor the value. See `docs/contributors/formats.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD as BASE64;
use cairn_room::history::{self, Deed, Replay};
use cairn_room::{Attention, NamedPlace, Participant};
use cairn_sync::{
    Entropy, Export, Founding, Import, Key, Link, Notice, Now, OpenError, Peer, PeerId, Player,
    PlayerId, Sealer, Section, Via,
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

fn open(link: &Link, store: &Store, number: u8) -> Participant {
    let mut peer = Peer::new(PeerId(number.into()), link, &Player::new([number; 32]), [number; 32]);
    store.iter().for_each(|(&key, bytes)| peer.load(key, bytes).unwrap());
    Participant::new(peer, Attention::Building)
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
        let blame = history::blame(peer, peer.world(), at(place));
        let who = |deed: Option<Deed>| deed.map(|deed| deed.player.unwrap());
        let found = peer.world().cell(at(place)).unwrap().voxel.bits();
        let expected = (voxel, Some(builder), restorer);
        assert_eq!((found, who(blame.built), who(blame.restored)), expected, "{place:?}");
    }
    assert!(peer.world().get(at([1, -5, 0])).is_opaque(), "it is back to the ground");
}

fn assert_history(peer: &Peer) {
    assert_eq!(peer.history_checkpoint().clone().built(), 331);
    let kinds = history::edits(peer).map(|past| match past.edit {
        Edit::Fill(..) => "fill",
        Edit::Writes(_) => "writes",
        Edit::RestoreFill(..) => "restore fill",
        Edit::RestoreWrites(_) => "restore writes",
    });
    let expected = ["fill", "writes", "restore fill", "restore writes", "fill", "fill"];
    assert_eq!(kinds.collect::<Vec<_>>(), expected);
    assert!(history::edits(peer).all(|past| past.unix_ms == 1_790_000_000_000));
    let mut replay = Replay::new(peer);
    while !replay.work(peer, Stamp::new(u64::MAX, WriterId(0))) {}
    assert_eq!(replay.world().fork().digest(), peer.world().clone().digest());
}

fn assert_document(me: &mut Participant) {
    let name = |player| me.player_name(player).map(|it| (it.name, it.colour)).unwrap();
    assert_eq!([ADA, BO].map(name), [("Ada".into(), 0xe07a5f), ("Bø".into(), 0x3d6fb4)]);
    let chat: Vec<_> = me.chat(9, NOW).into_iter().map(|line| (line.player, line.text)).collect();
    assert_eq!(
        chat,
        [(BO, "Sorry about the wall.".into()), (ADA, "Leave it: it’s a door.".into())]
    );
    let look = Look { yaw: 0.5, pitch: -0.25 };
    assert_eq!(me.places(), [NamedPlace { name: "Quay".into(), feet: [4.5, 43.0, 0.5], look }]);
    let claims: Vec<_> = me.claims().into_iter().map(|c| (c.bounds, c.owner, c.guests)).collect();
    assert_eq!(claims, [(Bounds::new(at([0, 40, -2]), at([9, 45, 2])), ADA, vec![BO])]);
}

fn assert_whole(me: &mut Participant) {
    assert_voxels(&me.peer);
    assert_history(&me.peer);
    assert_document(me);
    while me.work(NOW) {}
    assert!(me.watch().covered().is_empty() && me.watch().trespasses().is_empty());
    let status = me.status(NOW);
    assert_eq!((status.name.as_deref(), status.voxels), (Some("Old Harbour ⚓"), 330));
    assert_eq!((status.is_complete, status.damaged_records, status.history_missing), (true, 0, 0));
    assert_eq!((status.digest, status.notices), (DIGEST, vec![]));
}

/// Writes the next batch, if there is one.
fn save(me: &mut Participant, store: &mut Store, now: Now) -> bool {
    while me.work(now) {}
    let Some(batch) = me.peer.poll_batch(now) else { return false };
    store.extend(batch.put);
    store.retain(|key, _| !batch.delete.contains(key));
    me.peer.handle_saved();
    true
}

/// It is whole, and stays so under a new edit, and after each step of its migration.
fn assert_lives_on(mut me: Participant, link: &Link, mut store: Store) {
    assert_whole(&mut me);
    // Over a voxel of the fixture, whose time is a count.
    let (place, green) = (at([3, 50, 3]), Voxel::new(Kind::Matte, 0x00ff00));
    me.edit(vec![Edit::set(place, green)], NOW).unwrap();
    assert_eq!(me.world().cell(place).unwrap().stamp.time, NOW.unix_ms);
    let later = Now { ms: 60_000, ..NOW };
    assert!(save(&mut me, &mut store, later));
    loop {
        let mut again = open(link, &store, 8);
        assert_voxels(&again.peer);
        assert_document(&mut again);
        assert_eq!(again.world().get(place), green);
        assert_eq!(again.status(later).digest, me.status(later).digest);
        let mut file = Vec::new();
        Export::write_all(&mut again.peer, |_| Ok(Vec::new()), |it, _| file.write_all(&it))
            .unwrap();
        let archive = Import::whole(&file, NOW).expect("it opens");
        assert_eq!(archive.operations(), 16);
        if !save(&mut me, &mut store, later) {
            break;
        }
    }
    let is_unmigrated = |key: &Key| key.section == Section::History && key.hash[0] == 1;
    assert!(!store.keys().any(is_unmigrated));
    assert_pages_become_regions(me, link, store);
}

/// A checkpoint does that. Wherever a crash falls, the store has all that was called saved.
fn assert_pages_become_regions(mut me: Participant, link: &Link, mut store: Store) {
    let count = |store: &Store, kind| {
        store.keys().filter(|key| key.section == Section::State && key.hash[0] == kind).count()
    };
    let (page, region, mut now) = (2, 7, Now { ms: 60_000, ..NOW });
    for lot in 0..6 {
        for x in 0..100 {
            me.edit(vec![Edit::set(at([x, 200, lot]), Voxel::new(Kind::Matte, 1))], now).unwrap();
        }
        now.ms += 60_000;
        while save(&mut me, &mut store, now) {
            let mut again = open(link, &store, 8);
            assert_voxels(&again.peer);
            assert_eq!(again.status(now).digest, me.status(now).digest);
        }
    }
    assert_eq!((count(&store, page), count(&store, region)), (0, me.world().regions().len()));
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
    assert_eq!(link(0).to_view(), Some(link(1)));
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
    assert_eq!(postcard::to_stdvec(&GroundKind::Highlands).unwrap(), [3]);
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

    let mut me = open(&link(0), &store, 7);
    assert_eq!(me.world().get(at([5, 43, 0])), Voxel::AIR);
    me.peer.recover(&fixture("receipt.bin"), NOW);
    assert_lives_on(me, &link(0), store);
}

/// Beside the records, its certificate would be known already, and go unread.
#[test]
fn a_receipt_stands_alone() {
    let mut me = open(&link(0), &Store::new(), 7);
    me.peer.recover(&fixture("receipt.bin"), NOW);
    assert_eq!(me.world().get(at([5, 43, 0])).bits(), 0x03ff_c866);
    assert_eq!(
        history::blame(&me.peer, me.world(), at([5, 43, 0])).built.unwrap().player,
        Some(ADA)
    );
}

#[test]
fn a_file_opens_in_parts_of_any_size() {
    for size in [1, 1000, usize::MAX] {
        let (mut import, mut store) = (
            Import::new(Some(Founding { founder: Player::new([7; 32]), secret: [5; 16] }), NOW),
            Store::new(),
        );
        for part in fixture("world.cairn").chunks(size) {
            import.push(part).unwrap();
            while import.work().unwrap() {}
            store.extend(import.take_records().put);
        }
        let link = import.link().unwrap().clone();
        import.finish().unwrap();
        assert_eq!(link.ground(), Ground { kind: GroundKind::Meadow, seed: 2026 });
        assert_lives_on(open(&link, &store, 7), &link, store);
    }
}

#[test]
fn every_cut_and_every_changed_byte_of_a_file_is_refused() {
    let file = fixture("world.cairn");
    for index in (0..file.len()).step_by(7) {
        let mut changed = file.clone();
        changed[index] ^= 0x10;
        assert!(
            Import::whole(&changed, NOW).is_err() && Import::whole(&file[..index], NOW).is_err()
        );
    }
}

#[test]
fn its_frames_change_nothing_and_say_who_must_update() {
    let (mut me, ada) = (open(&link(0), &Store::new(), 3), PeerId(1));
    me.peer.handle_connected(ada, Via::Relay, NOW);
    for line in lines("frames.txt") {
        me.peer.handle_frame(ada, BASE64.decode(line.split_once(' ').unwrap().1).unwrap());
        while me.work(NOW) {}
    }
    let status = me.status(NOW);
    assert_eq!((status.digest, &status.notices[..]), (0, &[Notice::OtherVersion(1)][..]));
    assert!(status.notices[0].to_string().contains("an older Cairn"));
}

#[test]
fn its_signal_is_known_for_what_it_is() {
    let route = [1_u128, 2].map(u128::to_be_bytes).concat();
    let sealer = Sealer::new(&link(1), &mut Entropy::new([0; 32]));
    assert_eq!(sealer.open(&route, &fixture("signal.bin")), Err(OpenError::Version(1)));
}
