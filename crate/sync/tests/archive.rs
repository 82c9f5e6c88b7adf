//! `.cairn` files keep a world and its history whole, and give away nothing of its room.

use std::collections::BTreeMap;
use std::io::Write;

use cairn_sync::{
    Archive, Export, FileError, Import, Link, Now, Peer, PeerId, Player, UnknownFormat, Via,
};
use cairn_world::{Bounds, Edit, Ground, GroundKind, Kind, Voxel, WorldPos};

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
    let shortfall = Export::write_all(peer, |_| Ok(Vec::new()), |it| file.write_all(&it)).unwrap();
    assert_eq!(shortfall, None);
    file
}

/// A few bytes at a time.
fn import(file: &[u8], secret: [u8; 16]) -> (Link, Peer) {
    let (mut import, mut records) = (Import::new(Some(secret), NOW), BTreeMap::new());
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

#[test]
fn a_new_room_has_the_same_world_and_can_prove_its_history_to_a_joiner() {
    let mut old = builder();
    assert_eq!(read(&export(&mut old)).unwrap().name().as_deref(), Some("Old Wall"));
    let (link, importer) = import(&export(&mut old), [2; 16]);
    assert_eq!(link.ground(), GROUND);
    assert_ne!(link.room(), Link::new(SECRET, GROUND).room());

    let mut peers = [importer, peer(3, &link)];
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
    let keep = |block| {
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
