//! `.cairn` files keep a world and its history whole, and give away nothing of its room.

use cairn_sync::{
    Archive, EditError, File, FileError, Link, NamedPlace, Now, Peer, PeerId, Player, Via,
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
    let wall = Bounds::new(WorldPos::new(-5, 40, 0), WorldPos::new(44, 49, 0));
    peer.edit(Edit::fill(wall, Voxel::new(Kind::Glass, 0x123456)).unwrap(), NOW).unwrap();
    peer.edit(vec![Edit::set(WorldPos::new(0, -3, 0), Voxel::AIR)], NOW).unwrap();
    peer.rename("Old Wall", NOW).unwrap();
    peer
}

fn read(bytes: &[u8]) -> Result<Archive, FileError> {
    File::read(bytes, NOW).map(|file| match file {
        File::World(archive) => *archive,
        File::Model(_) => panic!("a world was read as a model"),
    })
}

fn import(file: &[u8], secret: [u8; 16]) -> (Link, Peer) {
    let (link, batch) = read(file).unwrap().into_room(secret);
    let mut peer = peer(2, &link);
    batch.put.iter().for_each(|(key, bytes)| peer.load(*key, bytes).unwrap());
    (link, peer)
}

#[test]
fn chat_places_claims_and_names_move_with_the_world() {
    let mut old = builder();
    old.set_player_name("Åsa", 0x3d9bf0, NOW);
    old.say("Welcome 🏡", NOW).unwrap();
    let gate = NamedPlace { name: "Gate".into(), feet: [0.5; 3], look: Default::default() };
    old.save_place(gate.clone(), NOW).unwrap();
    old.claim(Bounds::point(WorldPos::new(0, 40, 0)), NOW).unwrap();

    let (_, mut new) = import(&old.export(), [2; 16]);
    assert_eq!((new.chat(), new.places(), new.claims()), (old.chat(), vec![gate], old.claims()));
    let edit = vec![Edit::set(WorldPos::new(0, 40, 0), Voxel::AIR)];
    assert_eq!(new.edit(edit, NOW), Err(EditError::Claimed("Åsa".into())));
}

#[test]
fn a_new_room_has_the_same_world_and_can_prove_its_history_to_a_joiner() {
    let mut old = builder();
    assert_eq!(read(&old.export()).unwrap().name().as_deref(), Some("Old Wall"));
    let (link, importer) = import(&old.export(), [2; 16]);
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
        assert_eq!(read(&peer.export()).unwrap().operations(), 3);
    }
}

#[test]
fn the_file_is_the_same_whatever_room_it_came_from() {
    let file = builder().export();
    assert_eq!(import(&file, [2; 16]).1.export(), import(&file, [3; 16]).1.export());
    assert!(!file.windows(SECRET.len()).any(|window| window == SECRET));
}

#[test]
fn every_cut_and_every_changed_byte_is_refused_with_its_cause() {
    let file = builder().export();
    assert_eq!(read(&[]).err(), Some(FileError::Empty));
    assert_eq!(read(b"\x89PNG\r\n\x1a\n").err(), Some(FileError::UnknownKind));
    for length in 1..file.len() {
        assert_eq!(read(&file[..length]).err(), Some(FileError::CutOff), "{length} bytes");
    }
    for index in 0..file.len() {
        let mut changed = file.clone();
        changed[index] ^= 0x10;
        let error = read(&changed).err().unwrap();
        match index {
            0..8 => assert_eq!(error, FileError::UnknownKind),
            8 => assert_eq!(error, FileError::Newer(17)),
            9..17 => assert!(matches!(error, FileError::CutOff | FileError::Damaged(_))),
            _ => assert_eq!(error, FileError::Damaged("it does not match its checksum")),
        }
    }
    assert_eq!(File::check_size(1 << 30), Err(FileError::TooLarge(1 << 30)));
}

#[test]
fn a_changed_operation_is_refused_even_under_a_good_checksum() {
    let mut file = builder().export();
    file.truncate(file.len() - 32);
    *file.last_mut().unwrap() ^= 1;
    file.extend(blake3::hash(&file).as_bytes());
    let refusal = FileError::Damaged("its history is not signed by those who made it");
    assert_eq!(read(&file).err(), Some(refusal));
}
