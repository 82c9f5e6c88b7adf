//! `.cairn` files keep a world and its history whole, and give away nothing of its room.

use std::collections::BTreeMap;
use std::io::Write;

use cairn_sync::{
    Archive, Change, Chunk, Export, FileError, Founding, Import, Link, Map, Now, Peer, PeerId,
    Player, SharedCopy, UnknownFormat, Via,
};
use cairn_world::{Bounds, Edit, Ground, GroundKind, Kind, Stamp, Voxel, World, WorldPos};

const NOW: Now = Now { ms: 0, unix_ms: 1_800_000_000_000 };
const SECRET: [u8; 16] = *b"the old room key";
const GROUND: Ground = Ground { kind: GroundKind::Meadow, seed: 77 };

fn peer(id: u8, link: &Link) -> Peer {
    Peer::new(PeerId(id.into()), link, &Player::new([id; 32]), [id; 32])
}

fn builder() -> Peer {
    let mut peer = peer(1, &Link::new(SECRET, GROUND));
    peer.declare_complete();
    let wall = Bounds::new(WorldPos::new(-5, 40, 0), WorldPos::new(44, 49, 0));
    peer.edit(Edit::fill(wall, Voxel::new(Kind::Glass, 0x123456)).unwrap(), NOW).unwrap();
    peer.edit(vec![Edit::set(WorldPos::new(0, -3, 0), Voxel::AIR)], NOW).unwrap();
    peer.rename("Old Wall", NOW).unwrap();
    peer
}

fn read(bytes: &[u8]) -> Result<Archive, FileError> {
    Import::whole(bytes, NOW)
}

fn export(peer: &mut Peer) -> Vec<u8> {
    let mut file = Vec::new();
    let shortfall =
        Export::write_all(peer, |_| Ok(Vec::new()), |it, _| file.write_all(&it)).unwrap();
    assert_eq!(shortfall, None);
    file
}

/// A few bytes at a time.
fn import(file: &[u8], secret: [u8; 16]) -> (Link, Peer) {
    let (mut import, mut records) = (
        Import::new(Some(Founding { founder: Player::new([2; 32]), secret }), NOW),
        BTreeMap::new(),
    );
    for part in file.chunks(7) {
        import.push(part).unwrap();
        while import.work().unwrap() {}
        records.extend(import.take_records().put);
    }
    let link = import.link().unwrap().clone();
    import.finish().unwrap();
    let mut peer = peer(2, &link);
    records.iter().for_each(|(key, bytes)| peer.load(*key, bytes).unwrap());
    (link, peer)
}

/// The importer and a newcomer with this link, once they have talked for a while.
fn joined(importer: Peer, link: &Link) -> ([Peer; 2], Now) {
    let mut peers = [importer, peer(3, link)];
    peers[0].handle_connected(PeerId(3), Via::Tab, NOW);
    peers[1].handle_connected(PeerId(2), Via::Tab, NOW);
    let mut now = NOW;
    for us in (0..400).map(|turn| turn % 2) {
        now.ms += 50;
        while peers[us].work(now) {}
        peers[us].handle_tick(now);
        while let Some(transmit) = peers[us].poll_transmit(now) {
            let from = peers[us].id();
            peers[1 - us].handle_frame(from, transmit.frame);
        }
    }
    (peers, now)
}

#[test]
fn a_new_room_has_the_same_world_and_can_prove_its_history_to_a_joiner() {
    let mut old = builder();
    assert_eq!(read(&export(&mut old)).unwrap().name().as_deref(), Some("Old Wall"));
    let (link, importer) = import(&export(&mut old), [2; 16]);
    assert_eq!(link.ground(), GROUND);
    assert_ne!(link.room(), Link::new(SECRET, GROUND).room());

    let (mut peers, now) = joined(importer, &link);
    for peer in &mut peers {
        let status = peer.status(now);
        assert_eq!((status.digest, status.voxels), (old.status(NOW).digest, 500));
        assert!(status.is_synced && status.notices.is_empty() && status.history_missing == 0);
        assert_eq!(read(&export(peer)).unwrap().operations(), 3);
    }
}

#[test]
fn the_file_is_the_same_whatever_room_it_came_from() {
    let file = export(&mut builder());
    assert_eq!(export(&mut import(&file, [2; 16]).1), export(&mut import(&file, [3; 16]).1));
    assert!(!file.windows(SECRET.len()).any(|window| window == SECRET));
}

#[test]
fn every_cut_and_every_changed_byte_is_refused_with_its_cause() {
    let file = export(&mut builder());
    assert_eq!(read(&[]).err(), Some(FileError::Empty));
    assert_eq!(read(b"\x89PNG\r\n\x1a\n").err(), Some(FileError::NotCairn));
    for length in 1..file.len() {
        assert_eq!(read(&file[..length]).err(), Some(FileError::CutOff), "{length} bytes");
    }
    for index in 0..file.len() {
        let mut changed = file.clone();
        changed[index] ^= 0x10;
        let error = read(&changed).err().unwrap();
        match index {
            0..8 => assert_eq!(error, FileError::NotCairn),
            8 => assert_eq!(error, UnknownFormat::Newer(18).into()),
            9 => assert_eq!(error, UnknownFormat::Draft(changed[9]).into()),
            10..14 => assert!(matches!(error, FileError::CutOff | FileError::Damaged(_))),
            _ => assert_eq!(error, FileError::Damaged("it does not match its checksum")),
        }
    }
}

#[test]
fn a_changed_operation_is_refused_even_under_a_good_checksum() {
    let mut file = export(&mut builder());
    file.truncate(file.len() - 16);
    *file.iter_mut().nth_back(1).unwrap() ^= 1;
    file.extend(&blake3::hash(&file[10..]).as_bytes()[..16]);
    let refusal = FileError::Damaged("its history is not signed by those who made it");
    assert_eq!(read(&file).err(), Some(refusal));
}

#[test]
fn a_file_of_many_blocks_is_refused_without_any_one_of_them() {
    let (mut peer, mut blocks) = (builder(), Vec::new());
    (0..6000)
        .for_each(|x| peer.edit(vec![Edit::set(WorldPos::new(x, 0, 0), Voxel::AIR)], NOW).unwrap());
    let keep = |block, _| {
        blocks.push(block);
        Ok::<_, ()>(())
    };
    Export::write_all(&mut peer, |_| Ok(Vec::new()), keep).unwrap();
    assert!(blocks.len() > 2 && blocks.iter().all(|block| block.len() < 300_000));
    assert_eq!(read(&blocks.concat()).unwrap().operations(), 6003);
    for gone in 0..blocks.len() {
        assert!(read(&[blocks[..gone].concat(), blocks[gone + 1..].concat()].concat()).is_err());
    }
}

fn share(world: &World) -> Vec<Vec<u8>> {
    let mut blocks = Vec::new();
    let keep = |block, _| {
        blocks.push(block);
        Ok::<_, ()>(())
    };
    SharedCopy::write_all(world, Vec::new(), keep).unwrap();
    blocks
}

/// Ends with the voxels of [`builder`], as another player in another room, a day earlier.
fn talkative_builder() -> Peer {
    let now = Now { unix_ms: NOW.unix_ms - 86_400_000, ..NOW };
    let (mut peer, red) = (peer(9, &Link::new([9; 16], GROUND)), Voxel::new(Kind::Matte, 0xff0000));
    peer.declare_complete();
    for (from, to, voxel) in [
        ([-5, 40, 0], [44, 70, 9], red),
        ([900, 60, 0], [909, 69, 9], red),
        ([-9, 33, -9], [999, 70, 9], Voxel::AIR),
        ([0, -9, 0], [70, -3, 3], Voxel::AIR),
        ([0, -9, 0], [70, -3, 3], Voxel::GROUND),
        ([0, -3, 0], [0, -3, 0], Voxel::AIR),
        ([-5, 40, 0], [9, 49, 0], Voxel::new(Kind::Glass, 0x123456)),
        ([10, 40, 0], [44, 49, 0], Voxel::new(Kind::Glass, 0x123456)),
    ] {
        let [from, to] = [from, to].map(|[x, y, z]| WorldPos::new(x, y, z));
        peer.edit(Edit::fill(Bounds::new(from, to), voxel).unwrap(), now).unwrap();
    }
    for map in [Map::About, Map::Players, Map::Chat, Map::Places, Map::Claims] {
        let value = format!("private {map:?}").into_bytes();
        peer.set(Change { map, key: 0, value, after: None }, now).unwrap();
    }
    peer
}

#[test]
fn a_copy_to_share_depends_on_the_present_voxels_and_on_nothing_else() {
    let mut peer = talkative_builder();
    let (backup, copy) = (export(&mut peer), share(peer.world()).concat());
    assert_eq!(copy, share(builder().world()).concat());

    let has = |file: &[u8], part: &[u8]| file.windows(part.len()).any(|window| window == part);
    let writer = peer.writer().unwrap().0.to_le_bytes();
    for part in [&b"private Players"[..], b"private Chat", b"private Claims", &writer] {
        assert!(has(&backup, part) && !has(&copy, part), "{part:?}");
    }
    let archive = read(&copy).unwrap();
    assert_eq!((archive.name(), archive.operations()), (None, 0));
    let world = archive.world();
    let places = world.regions().flat_map(|region| region.bounds().voxels());
    let cells: Vec<_> = places.filter_map(|at| Some((at, world.cell(at)?))).collect();
    assert_eq!(cells.len(), 501, "the wall, and the one hole");
    for (at, cell) in cells {
        assert_eq!(cell.voxel, peer.world().get(at));
        assert_eq!(cell.origin, Stamp { time: 1, ..Stamp::NEVER });
    }
}

#[test]
fn a_copy_opens_as_a_room_whose_history_is_whole_and_a_viewer_can_make_one() {
    let copy = share(talkative_builder().world()).concat();
    let (_, mut importer) = import(&copy, [2; 16]);
    let view = importer.link(cairn_sync::Wanted::Shared { is_view: true }, NOW).unwrap();
    let (mut peers, now) = joined(importer, &view);
    for peer in &mut peers {
        let status = peer.status(now);
        assert_eq!((status.voxels, status.history_missing, status.name), (500, 0, None));
        assert!(status.is_synced && status.notices.is_empty());
        assert_eq!(peer.document().entries(Map::Chat).count(), 0);
        assert_eq!(share(peer.world()).concat(), copy);
        assert_eq!(read(&export(peer)).unwrap().into_world().built(), 500);
    }
}

#[test]
fn a_large_copy_comes_in_blocks_and_one_of_half_a_world_says_so() {
    let (mut world, mut noise) = (World::new(Ground::VOID), blake3::Hasher::new().finalize_xof());
    let colourful = |at| {
        let mut rgb = [0; 4];
        noise.fill(&mut rgb);
        (at, Voxel::new(Kind::Matte, u32::from_le_bytes(rgb)))
    };
    let writes = Bounds::new(WorldPos::default(), WorldPos::new(191, 31, 31)).voxels();
    for edit in Edit::writes(writes.map(colourful).collect()).unwrap() {
        world.apply(Stamp { time: 1, ..Stamp::NEVER }, &edit);
    }
    let blocks = share(&world);
    assert!(blocks.len() > 2 && blocks.iter().all(|block| block.len() < 500_000));
    assert_eq!(read(&blocks.concat()).unwrap().into_world().digest(), world.digest());
    assert_eq!(read(&blocks[..blocks.len() - 1].concat()).err(), Some(FileError::CutOff));

    let (world, mut partial) =
        (World::new(GROUND), SharedCopy::new(&World::new(GROUND), Vec::new(), false));
    assert!(matches!(partial.next_chunk(&world), Chunk::Bytes(_)));
    assert!(matches!(partial.next_chunk(&world), Chunk::Done(Some(it)) if it.is_world_partial));
}
