//! One who has been removed still has every key that they ever had.

use cairn_world::Edit;

use crate::connection::channel::Lane;
use crate::identity::certificate::Vouch;
use crate::identity::pass::Ticket;
use crate::members::act::{Act, Assignment, Deed, Terms};
use crate::members::gate::Word;
use crate::support::{Access, BLUE, RED, Room, in_region};
use crate::wire::message::{Message, SnapshotRequest};
use crate::wire::operation::Body;
use crate::{Admission, Exclusion, Grant, Link, Order, Player, PlayerId, Role, Wanted, encode};

pub const OWNER: usize = 0;
pub const FRIEND: usize = 1;
pub const OUTCAST: usize = 2;

/// The outcast had this role. With the last act that it had then.
pub fn room(role: Role) -> (Room, Act) {
    let mut room = Room::owned(0);
    for tab in [FRIEND, OUTCAST] {
        room.add(Access::Edit);
        room.connect(OWNER, tab);
        room.run_until(|room| room.peer(OWNER).roll().members().count() == tab + 1);
    }
    let outcast = room.peer(OUTCAST).player();
    room.govern(OWNER, Order::Assign(outcast, Some(role))).unwrap();
    room.set(OUTCAST, in_region(0), RED);
    room.settle(&[OWNER, FRIEND, OUTCAST]);
    let last = room.peer(OUTCAST).roll().acts().last().unwrap().clone();
    room.govern(OWNER, Order::Assign(outcast, None)).unwrap();
    room.run_until(|room| room.peer(OUTCAST).role() == Err(Exclusion::Removed));
    (room, last)
}

pub fn say(room: &mut Room, from: usize, message: &Message) {
    let owner = room.tabs[OWNER].id;
    room.peer(from).connections.send(owner, Lane::Live, message);
}

pub fn assign(player: PlayerId, role: Option<Role>) -> Deed {
    Deed::Assign(Assignment { player, role, closes: Vec::new(), operations: 0 })
}

pub fn signed(room: &Room, tab: usize, parents: &[&Act], deed: Deed) -> Act {
    let (ids, mark) = (parents.iter().map(|it| it.id()).collect(), room.link.verifier().mark());
    Act::sign(parents[0].depth + 1, ids, deed, &Player::new([tab as u8; 32]), mark)
}

/// Its certificate, and its next operation.
fn graffiti(room: &mut Room) -> [Message; 2] {
    let (body, now) = (encode(&Body::Voxels(Edit::set(in_region(0), BLUE))), room.now(OUTCAST));
    let outcast = room.peer(OUTCAST);
    let operation = outcast.signed_operation(&body, now.unix_ms, now);
    [Message::Certificate(outcast.identity.certificate().clone()), Message::Operation(operation)]
}

fn viewer(room: &mut Room) -> usize {
    let link = room.link_from(OWNER, Wanted::Shared { is_view: true }).unwrap();
    let viewer = room.add_by(&link);
    room.connect(OWNER, viewer);
    room.settle(&[OWNER, viewer]);
    viewer
}

#[test]
fn it_can_neither_write_nor_read_by_acting_as_if_it_were_in() {
    let (mut room, _) = room(Role::Builder);
    let request = SnapshotRequest {
        can_wait: false,
        nonce: [0; 16],
        is_of_history: false,
        near: None,
        have: Default::default(),
    };
    let acts = room.peer(OUTCAST).roll().version();
    room.link_from(OWNER, Wanted::Shared { is_view: false }).unwrap();
    room.build(OWNER, 1..9);
    room.network.traffic.clear();
    say(&mut room, OUTCAST, &Message::Gate(Word::Welcome(true)));
    graffiti(&mut room).iter().for_each(|message| say(&mut room, OUTCAST, message));
    say(&mut room, OUTCAST, &Message::WantSnapshot(request));
    room.run(30_000);

    assert_eq!(room.get(OWNER, in_region(0)), RED);
    assert!(room.network.bytes_to(OUTCAST) < 1000, "{:?}", room.network.traffic);
    assert_eq!(room.peer(OUTCAST).roll().version(), acts);
    assert_eq!(room.tabs[OWNER].admissions[&room.tabs[OUTCAST].id], Admission::Refused);
}

#[test]
fn nor_by_handing_in_its_own_edits_as_a_viewer() {
    let (mut room, _) = room(Role::Builder);
    let viewer = viewer(&mut room);
    graffiti(&mut room).iter().for_each(|message| say(&mut room, viewer, message));
    room.run(5000);
    assert_eq!(room.get(OWNER, in_region(0)), RED);
}

/// It invites a puppet, lets that in, and has it remove the friend: all from before the removal.
fn backdated(room: &mut Room, last: &Act) -> (Link, Vec<Act>) {
    let (outcast, puppet) = (Player::new([OUTCAST as u8; 32]), Player::new([3; 32]));
    let (mark, grant) = (room.link.verifier().mark(), Grant::Role(Role::Admin));
    let ticket = Ticket::of(&outcast, mark, 1, grant);
    let terms =
        Terms { key: ticket.invitation(), salt: 1, grant, is_once: false, name: "x".into() };
    let device = puppet.key().public();
    let deeds = [
        (Deed::Invite(terms), &outcast),
        (Deed::Join { device, pass: ticket.pass(device, false, mark) }, &puppet),
        (assign(room.peer(FRIEND).player(), None), &puppet),
    ];
    let mut acts = vec![last.clone()];
    for (deed, by) in deeds {
        let parent = &acts[acts.len() - 1];
        acts.push(Act::sign(parent.depth + 1, vec![parent.id()], deed, by, mark));
    }
    (room.link.with_ticket(ticket), acts)
}

#[test]
fn nor_by_acts_that_it_dates_before_its_removal() {
    let (mut room, last) = room(Role::Admin);
    let (link, acts) = backdated(&mut room, &last);
    let (puppet, version) = (room.add_by(&link), room.peer(OWNER).roll().version());
    say(&mut room, OUTCAST, &Message::Gate(Word::Acts(acts.clone())));
    room.run(1000);
    assert_eq!(room.peer(OWNER).roll().version(), version, "an outsider cannot fill the roll");

    // From one who is let in they are kept, as they would be from a member who had not heard.
    let viewer = viewer(&mut room);
    say(&mut room, viewer, &Message::Gate(Word::Acts(acts)));
    room.run_until(|room| room.peer(FRIEND).roll().version() == version + 4);
    room.connect(FRIEND, puppet);
    room.run_until(|room| room.peer(puppet).role().is_err());
    assert_eq!(room.peer(FRIEND).role(), Ok(Role::Builder));
    assert_eq!(room.status(puppet).voxels, 0);
}

#[test]
fn a_former_owner_cannot_date_a_removal_before_the_handover() {
    let (mut room, last) = room(Role::Builder);
    let heir = room.peer(FRIEND).player();
    room.govern(OWNER, Order::Assign(heir, Some(Role::Owner))).unwrap();
    let act = signed(&room, OWNER, &[&last], assign(heir, None));
    assert!(room.peer(OWNER).holdings.keep_act(&act));
    room.run_until(|room| room.peer(FRIEND).roll().version() == room.peer(OWNER).roll().version());
    let roles = [OWNER, FRIEND].map(|tab| room.peer(tab).role());
    assert_eq!(roles, [Ok(Role::Admin), Ok(Role::Owner)]);
}

#[test]
fn a_builder_cannot_sign_what_only_an_admin_may() {
    let (mut room, _) = room(Role::Builder);
    let last = room.peer(OWNER).roll().acts().last().unwrap().clone();
    let (friend, mark) = (Player::new([FRIEND as u8; 32]), room.link.verifier().mark());
    let (key, owner) = (friend.key().public(), room.peer(OWNER).player());
    let invite =
        |grant| Deed::Invite(Terms { key, salt: 1, grant, is_once: false, name: "".into() });
    let deeds = [
        assign(owner, None),
        assign(friend.id(), Some(Role::Admin)),
        assign(room.peer(OUTCAST).player(), Some(Role::Builder)),
        invite(Grant::Role(Role::Admin)),
        invite(Grant::Device(owner)),
        Deed::Close(room.peer(OWNER).roll().acts().next().unwrap().id()),
        Deed::SignOut { devices: vec![owner], closes: vec![] },
        Deed::Rules(crate::Rules { read: true, chat: true, direct: true }),
    ];
    let sign = |deed| Act::sign(last.depth + 1, vec![last.id()], deed, &friend, mark);
    for act in deeds.map(sign) {
        assert!(!room.peer(OWNER).holdings.keep_act(&act), "{:?}", act.deed);
    }
    assert!(room.peer(OWNER).holdings.keep_act(&sign(invite(Grant::Role(Role::Builder)))));
}

#[test]
fn a_newcomer_does_not_let_in_one_whose_roll_ends_before_its_link() {
    let (mut room, _) = room(Role::Builder);
    // The friend stands for an outcast who keeps quiet about the removal.
    room.disconnect(OWNER, FRIEND);
    let friend = room.peer(FRIEND).player();
    room.govern(OWNER, Order::Assign(friend, None)).unwrap();
    let link = room.link_from(OWNER, Wanted::Shared { is_view: false }).unwrap();
    let newcomer = room.add_by(&link);
    room.connect(FRIEND, newcomer);
    room.run(2000);
    let (to, acts) = (room.tabs[newcomer].id, room.peer(FRIEND).roll().acts().cloned().collect());
    for word in [Word::Acts(acts), Word::Welcome(true)] {
        room.peer(FRIEND).connections.send(to, Lane::Live, &Message::Gate(word));
    }
    room.run(2000);
    assert_eq!(room.tabs[newcomer].admissions[&room.tabs[FRIEND].id], Admission::Refused);
}

#[test]
fn a_closed_recovery_file_cannot_sign_the_owner_out_from_before_its_end() {
    let (mut room, _) = room(Role::Builder);
    let (link, owner) =
        (room.link_from(OWNER, Wanted::Recovery).unwrap(), room.peer(OWNER).player());
    let last = room.peer(OWNER).roll().acts().last().unwrap().clone();
    room.govern(OWNER, Order::SignOutOthers).unwrap();

    let (thief, mark) = (Player::new([9; 32]), room.link.verifier().mark());
    let device = thief.key().public();
    let join = Deed::Join { device, pass: link.ticket().unwrap().pass(device, false, mark) };
    let join = Act::sign(last.depth + 1, vec![last.id()], join, &thief, mark);
    let deed = Deed::SignOut { devices: vec![owner], closes: Vec::new() };
    let sign_out = Act::sign(join.depth + 1, vec![join.id()], deed, &thief, mark);
    assert!([join, sign_out].iter().all(|act| room.peer(OWNER).holdings.keep_act(act)));
    room.run(1000);
    assert_eq!(room.peer(OWNER).role(), Ok(Role::Owner));
}

#[test]
fn a_public_link_adds_nothing_to_the_roll() {
    let (mut room, _) = room(Role::Builder);
    let viewer = viewer(&mut room);
    let (device, mark) = (Player::new([viewer as u8; 32]), room.link.verifier().mark());
    let pass = *room.peer(viewer).identity.certificate().pass().unwrap();
    let last = room.peer(OWNER).roll().acts().last().unwrap().clone();
    let join = Deed::Join { device: device.key().public(), pass };
    let act = Act::sign(last.depth + 1, vec![last.id()], join, &device, mark);
    assert!(act.is_sound(mark) && !room.peer(OWNER).holdings.keep_act(&act));
}

#[test]
fn a_builder_cannot_certify_anothers_writer_as_its_own() {
    let (mut room, _) = room(Role::Builder);
    let (writer, verifier) = (room.peer(OWNER).identity.public_key(), room.link.verifier());
    let mut forged = room.peer(FRIEND).identity.certificate().clone();
    assert!(forged.is_signed(verifier));
    forged.vouch = Vouch::new(writer, &Player::new([FRIEND as u8; 32]), verifier.mark());
    assert!(forged.vouch.is_signed() && !forged.is_signed(verifier));
}
