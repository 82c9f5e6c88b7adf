//! A sign's text goes wherever its voxel goes, and a door stays its builder's.

use cairn_room::commands::{Answer, Command};
use cairn_room::{EditError, TimeOfDay, signs};
use cairn_sync::{Import, Map, SharedCopy};
use cairn_world::{Axis, Block, Material, Shape, Voxel, WorldPos};

use crate::support::{self, Room};

const AT: WorldPos = WorldPos::new(2, 50, 0);

fn put_up(room: &mut Room, at: WorldPos) {
    let voxel = Block::new(Material::Planks, Shape::Sign).voxel();
    room.act(0, Command::Set { at, voxel }).unwrap();
}

fn write(room: &mut Room, tab: usize, text: &str) -> Result<Answer, EditError> {
    room.act(tab, Command::SetSign { at: AT, text: text.into() })
}

fn read(room: &mut Room, tab: usize, at: WorldPos) -> Option<String> {
    let Ok(Answer::Sign(text)) = room.act(tab, Command::Sign { at }) else { panic!() };
    text
}

fn with_sign() -> Room {
    let mut room = Room::of_editors(2);
    room.connect(0, 1);
    put_up(&mut room, AT);
    write(&mut room, 0, " Mill \r\n→ 水車\n\n").unwrap();
    room.settle(&[0, 1]);
    room
}

#[test]
fn a_text_reaches_a_friend_and_comes_back_by_undo_and_revert() {
    let mut room = with_sign();
    let text = Some("Mill\n→ 水車".to_owned());
    assert_eq!(read(&mut room, 1, AT), text);
    write(&mut room, 0, "Inn").unwrap();
    room.act(0, support::UNDO).unwrap();
    assert_eq!(read(&mut room, 0, AT), text);

    room.settle(&[0, 1]);
    write(&mut room, 1, "Graffiti").unwrap();
    room.settle(&[0, 1]);
    let vandal = room.peer(1).player();
    assert_eq!(room.write(0, |me, now| me.revert(vandal, 0, now)), Ok(1));
    room.settle(&[0, 1]);
    assert_eq!(read(&mut room, 1, AT), text);

    room.act(0, Command::Set { at: AT, voxel: Voxel::AIR }).unwrap();
    assert_eq!((read(&mut room, 0, AT), write(&mut room, 0, "x")), (None, Err(EditError::NoSign)));
    put_up(&mut room, AT);
    assert_eq!(read(&mut room, 0, AT), Some(String::new()));
}

#[test]
fn the_longest_text_is_kept_and_a_longer_one_or_one_in_a_claim_is_refused() {
    let (mut room, longest) = (with_sign(), "🪨".repeat(120));
    write(&mut room, 0, &longest).unwrap();
    assert_eq!(write(&mut room, 0, "a\nb\nc\nd\ne"), Err(EditError::SignTooLong(5, 9)));
    assert_eq!(write(&mut room, 0, &"a".repeat(121)), Err(EditError::SignTooLong(1, 121)));
    room.act(0, Command::Claim { from: AT, to: AT }).unwrap();
    room.settle(&[0, 1]);
    assert!(matches!(write(&mut room, 1, "Mine"), Err(EditError::Claimed(_))));
    assert_eq!(read(&mut room, 1, AT), Some(longest));
}

#[test]
fn a_text_is_pasted_turned_mirrored_and_stacked_with_its_sign() {
    let (mut room, blank) = (with_sign(), WorldPos::new(0, 50, 0));
    put_up(&mut room, blank);
    room.act(0, Command::Stack { from: blank, to: AT, axis: Axis::Y.into(), count: -2, air: None })
        .unwrap();
    room.act(0, Command::Copy { from: blank, to: AT, ground: None }).unwrap();
    room.act(0, Command::Rotate { axis: None, quarters: None }).unwrap();
    room.act(0, Command::Mirror { axis: Some(Axis::X), coordinate: Some(0) }).unwrap();
    room.act(0, Command::Paste { at: WorldPos::new(9, 60, 0), air: None }).unwrap();
    let places = [(2, 48, 0), (0, 48, 0), (9, 60, 2), (9, 60, 0), (-9, 60, 2)];
    let is_lettered =
        places.map(|(x, y, z)| !read(&mut room, 0, WorldPos::new(x, y, z)).unwrap().is_empty());
    assert_eq!(is_lettered, [true, false, true, false, true]);
}

#[test]
fn a_copy_to_share_has_the_time_of_day_and_what_signs_say_now_and_nothing_earlier() {
    let mut room = with_sign();
    write(&mut room, 0, "Inn").unwrap();
    room.act(1, Command::SetTime { hour: TimeOfDay(1260) }).unwrap();
    room.settle(&[0, 1]);
    let (peer, mut bytes) = (room.peer(0), Vec::new());
    let entries = signs::of_the_build(peer.document(), peer.world());
    SharedCopy::write_all(peer.world(), entries, |block, _| {
        std::io::Write::write_all(&mut bytes, &block)
    })
    .unwrap();
    let copy = Import::whole(&bytes, room.now(0)).unwrap();
    assert_eq!(signs::text_at(copy.document(), copy.world(), AT).as_deref(), Some("Inn"));
    assert_eq!(copy.document().entries(Map::Signs).count(), 1);
    assert_eq!(TimeOfDay::of(copy.document()).hour(), 21.0);
}

#[test]
fn an_earlier_text_is_restored_and_one_that_was_covered_apart_is_told_of() {
    let mut room = with_sign();
    write(&mut room, 0, "Inn").unwrap();
    room.write(0, |me, now| me.restore(cairn_world::Bounds::point(AT), 2, now)).unwrap();
    assert_eq!(read(&mut room, 0, AT).unwrap(), "Mill\n→ 水車");

    room.settle(&[0, 1]);
    room.network.island = [0].into();
    write(&mut room, 0, "Ours").unwrap();
    room.run(1000);
    write(&mut room, 1, "Theirs").unwrap();
    room.network.island.clear();
    room.run(20_000);
    let friend = room.peer(1).player();
    assert_eq!(room.write(0, |me, now| me.bring_back(friend, now)), Ok(1));
    assert_eq!(read(&mut room, 0, AT).unwrap(), "Ours");
}

#[test]
fn a_door_that_a_friend_has_opened_is_still_undone() {
    let (mut room, voxel) = (with_sign(), Block::new(Material::Planks, Shape::Trapdoor).voxel());
    let at = WorldPos::new(9, 50, 0);
    room.act(0, Command::Set { at, voxel }).unwrap();
    room.settle(&[0, 1]);
    assert_eq!(room.act(1, Command::Toggle { at }), Ok(Answer::Flag(true)));
    assert_eq!(room.act(1, Command::Toggle { at: AT }), Ok(Answer::Flag(false)));
    room.settle(&[0, 1]);
    assert!(room.get(0, at).block().unwrap().pose.is_open);
    room.act(0, support::UNDO).unwrap();
    room.settle(&[0, 1]);
    assert_eq!(room.get(1, at), Voxel::AIR);
}
