//! What owners and admins can do about a griefer.

use cairn_room::commands::{Answer, Command};
use cairn_room::{Board, ChatLine, EditError, NamedPlace, views};
use cairn_sync::{Change, Map, MemberError, Order, Role, Rules, Wanted};
use cairn_world::{Bounds, Edit, Voxel, WorldPos};

use crate::support::{Access, BLUE, RED, Room, fill};

const OWNER: usize = 0;
const GRIEFER: usize = 1;
const FRIEND: usize = 2;
const ALL: [usize; 3] = [OWNER, GRIEFER, FRIEND];

fn castle() -> Bounds {
    Bounds::new(WorldPos::new(0, 40, 0), WorldPos::new(9, 49, 9))
}

fn place(name: &str) -> NamedPlace {
    NamedPlace { name: name.into(), feet: [0.5; 3], look: Default::default() }
}

/// The griefer has cleared the castle, claimed its ground, and meddled with all else.
fn griefed() -> Room {
    let mut room = Room::owned(0);
    for tab in [GRIEFER, FRIEND] {
        room.add(Access::Edit);
        room.connect(OWNER, tab);
    }
    room.act(OWNER, fill(castle(), RED)).unwrap();
    room.rename(OWNER, "Castle");
    room.write(OWNER, |me, now| me.save_place(place("Gate"), now)).unwrap();
    room.settle(&ALL);
    room.act(GRIEFER, fill(castle(), Voxel::AIR)).unwrap();
    room.rename(GRIEFER, "Rude");
    room.write(GRIEFER, |me, now| {
        me.claim(castle(), now)?;
        me.delete_place("Gate", now)?;
        me.save_place(place("Rude"), now)
    })
    .unwrap();
    room.settle(&ALL);
    room
}

#[test]
fn a_removal_and_a_clean_up_leave_the_room_as_it_was() {
    let mut room = griefed();
    let player = room.peer(GRIEFER).player();
    let refusal = Err(EditError::Member(MemberError::Needs(Role::Admin)));
    assert_eq!(room.act(FRIEND, Command::RemoveMember { player }), refusal);
    assert_eq!(room.act(FRIEND, Command::CleanUp { player }), refusal);

    room.act(OWNER, Command::RemoveMember { player }).unwrap();
    let Ok(Answer::Reverted(outcome)) = room.act(OWNER, Command::CleanUp { player }) else {
        panic!()
    };
    assert_eq!((outcome.voxels, outcome.claimed), (1000, 0));
    room.settle(&[OWNER, FRIEND]);
    assert_eq!(room.status(FRIEND).name.as_deref(), Some("Castle"));
    let me = room.me(FRIEND);
    assert_eq!((me.places(), me.claims()), (vec![place("Gate")], vec![]));
    assert_eq!(me.world().get(castle().min()), RED);
    let roles: Vec<_> = views::Member::all(me).iter().map(|it| (it.role, it.online)).collect();
    assert_eq!(roles, [(Role::Owner, true), (Role::Builder, true)]);
    assert_eq!(views::Removed::all(me).len(), 1);
}

#[test]
fn an_admin_reverts_through_a_claim_and_releases_it_where_a_builder_cannot() {
    let mut room = griefed();
    let (player, claim) = (room.peer(GRIEFER).player(), room.me(OWNER).claims()[0].id);
    assert_eq!(room.write(FRIEND, |me, now| me.revert(player, 0, now)), Ok(0));
    assert!(room.act(FRIEND, Command::ReleaseClaim { claim }).is_err());

    let friend = room.peer(FRIEND).player();
    room.act(OWNER, Command::SetRole { player: friend, role: Role::Admin }).unwrap();
    room.run(500);
    assert!(room.act(FRIEND, fill(castle(), BLUE)).is_err(), "building there is still the owner's");
    assert_eq!(room.write(FRIEND, |me, now| me.revert(player, 0, now)), Ok(1000));
    room.settle(&ALL);
    assert_eq!(room.me(GRIEFER).watch().trespasses(), []);
    room.act(FRIEND, Command::ReleaseClaim { claim }).unwrap();
}

#[test]
fn a_line_of_chat_is_shown_as_whoever_signed_it() {
    let mut room = griefed();
    let [owner, griefer] = [OWNER, GRIEFER].map(|tab| room.peer(tab).player());
    let forged = ChatLine { id: 1, player: owner, unix_ms: 0, text: "I resign".into() };
    let value = postcard::to_stdvec(&forged).unwrap();
    let change = Change { map: Map::Chat, key: 1, value, after: None };
    room.write(GRIEFER, |me, now| me.peer.set(change, now)).unwrap();
    let newcomer = room.add(Access::Edit);
    room.connect(OWNER, newcomer);
    room.settle(&[OWNER, GRIEFER, FRIEND, newcomer]);

    assert_eq!(room.me(OWNER).poll_chat().map(|line| line.player), Some(griefer));
    for tab in [FRIEND, newcomer] {
        let now = room.now(tab);
        assert_eq!(room.me(tab).chat(9, now), [ChatLine { player: griefer, ..forged.clone() }]);
    }
}

#[test]
fn a_second_device_goes_by_its_players_name_also_after_a_move() {
    let mut room = griefed();
    room.write(OWNER, |me, now| me.set_player_name("Ada", 1, now));
    let link = room.link_from(OWNER, Wanted::Device).unwrap();
    let (phone, at) = (room.add_by(&link), WorldPos::new(0, 90, 0));
    room.connect(OWNER, phone);
    room.settle(&[OWNER, phone]);
    room.write(phone, |me, now| me.set_usual_name("Phone", 2, now));
    room.edit(phone, vec![Edit::set(at, BLUE)]);
    room.settle(&[OWNER, phone]);

    let mut new = crate::moving::moved(&mut room, OWNER);
    let me = new.me(1);
    assert_eq!(views::Blame::at(at, me.world(), me).built.unwrap().name.unwrap(), "Ada");
}

#[test]
fn the_board_reaches_members_who_come_later_and_viewers_who_are_allowed() {
    let mut room = griefed();
    let read = |room: &mut Room, tab: usize| {
        let mut board = Board::new(Default::default());
        room.me(tab).posts(0).into_iter().for_each(|post| board.add(post));
        while board.work() {}
        board.text()
    };
    room.write(FRIEND, |me, now| {
        let draft = Board::new(me.peer.writer()?).write("No lava", now)?;
        me.post(draft.unwrap(), now)
    })
    .unwrap();
    room.settle(&ALL);
    let link = room.link_from(OWNER, Wanted::Shared { is_view: true }).unwrap();
    let (newcomer, viewer) = (room.add(Access::Edit), room.add_by(&link));
    [newcomer, viewer].into_iter().for_each(|tab| room.connect(OWNER, tab));
    room.run(5000);
    room.open(newcomer);
    assert_eq!([newcomer, viewer].map(|tab| read(&mut room, tab)), ["No lava", ""]);
    room.govern(OWNER, Order::Rules(Rules { read: true, ..Rules::default() })).unwrap();
    room.run_until(|room| read(room, viewer) == "No lava");
}

#[test]
fn a_player_who_becomes_a_device_brings_their_claim_and_leaves_their_name() {
    let mut room = griefed();
    let (at, friend) = (WorldPos::new(500, 90, 0), room.peer(FRIEND).player());
    room.write(FRIEND, |me, now| me.set_player_name("Ada", 1, now));
    room.write(FRIEND, |me, now| me.claim(cairn_world::Bounds::point(at), now)).unwrap();
    room.settle(&ALL);
    room.write(OWNER, |me, now| me.set_player_name("Ada", 2, now));
    let link = room.link_from(OWNER, Wanted::Device).unwrap();
    room.open_by(FRIEND, &link);
    room.run(3000);
    let (owner, me) = (room.peer(OWNER).player(), room.me(FRIEND));
    assert_eq!((me.claims()[0].owner, me.claims()[0].bounds.min()), (owner, at));
    assert_eq!((me.player_name(owner).unwrap().name, me.player_name(friend)), ("Ada".into(), None));

    for (tab, voxel) in [(FRIEND, RED), (OWNER, BLUE)] {
        room.write(tab, |me, now| me.edit(vec![Edit::set(at, voxel)], now)).unwrap();
        room.settle(&ALL);
        assert_eq!(room.get(GRIEFER, at), voxel);
    }
    assert_eq!([OWNER, FRIEND].map(|tab| room.me(tab).watch().trespasses().len()), [0, 0]);
}
