//! The acts of one who is not let in are tried, within bounds.

use super::outcast::{FRIEND, OUTCAST, OWNER, assign, room, say, signed};
use crate::identity::pass::Ticket;
use crate::limits::{ACTS_A_MESSAGE, TRIAL_BYTES_MAX};
use crate::members::act::{Act, Deed, Terms};
use crate::members::gate::Word;
use crate::support::Room;
use crate::wire::message::Message;
use crate::{Exclusion, Grant, Order, Player, Role, Wanted, encode};

fn plead(room: &mut Room, acts: &[Act]) {
    for some in acts.chunks(ACTS_A_MESSAGE) {
        say(room, OUTCAST, &Message::Gate(Word::Acts(some.to_vec())));
        room.run(5000);
    }
}

/// The outcast brings an act of the owner's that lets it back in.
fn plead_pardon(room: &mut Room) {
    let last = room.peer(OWNER).roll().acts().last().unwrap().clone();
    let deed = assign(room.peer(OUTCAST).player(), Some(Role::Builder));
    plead(room, &[signed(room, OWNER, &[&last], deed)]);
}

/// Whether an act that lets the outcast back in is still heard after so many bytes of padded ones.
fn is_heard_after(bytes: usize) -> bool {
    let (mut room, before) = room(Role::Builder);
    let (key, outcast) = (before.author, room.peer(OUTCAST).player());
    let grant = Grant::Role(Role::Builder);
    let padded = |salt| {
        let terms = Terms { key, salt, grant, is_once: false, name: String::new() };
        signed(&room, OUTCAST, &[&before; 1000], Deed::Invite(terms))
    };
    let count = bytes / encode(&padded(0)).len();
    let padding: Vec<Act> = (0..count as u64).map(padded).collect();
    plead(&mut room, &padding);
    plead_pardon(&mut room);
    !room.peer(OWNER).roll().has_removed(outcast)
}

#[test]
fn a_trial_holds_only_so_many_bytes() {
    assert!(is_heard_after(TRIAL_BYTES_MAX * 9 / 10));
    assert!(!is_heard_after(TRIAL_BYTES_MAX * 11 / 10));
}

#[test]
fn a_trial_follows_acts_that_the_roll_gains_meanwhile() {
    let (mut room, before) = room(Role::Builder);
    let (key, outcast) = (before.author, room.peer(OUTCAST).player());
    let grant = Grant::Role(Role::Builder);
    let terms = Terms { key, salt: 1, grant, is_once: false, name: String::new() };
    let backdated = signed(&room, OUTCAST, &[&before], Deed::Invite(terms));
    plead(&mut room, std::slice::from_ref(&backdated));
    let friend = room.peer(FRIEND).player();
    room.govern(OWNER, Order::Assign(friend, None)).unwrap();
    let version = room.peer(OWNER).roll().version();

    // This rests on an act that came after the trial began.
    plead_pardon(&mut room);
    assert_eq!(room.peer(OWNER).roll().role_of(outcast), Some(Role::Builder));
    assert!(room.peer(OWNER).roll().acts().skip(version).any(|it| *it == backdated));
}

#[test]
fn one_whom_no_part_of_the_roll_would_convince_is_not_shown_all_of_it() {
    let (mut room, _) = room(Role::Builder);
    let [ada, bo] = [FRIEND, 7].map(|tab| Player::new([tab as u8; 32]).id());
    let mark = room.link.verifier().mark();
    let made_up = Ticket::of(&Player::new([9; 32]), mark, 1, Grant::Role(Role::Builder));
    let stranger = room.add_by(&room.link.with_ticket(made_up));
    let removed = room.peer(stranger).player();
    let by_owner_or_ada = [
        (OWNER, assign(ada, Some(Role::Admin))),
        (OWNER, assign(bo, Some(Role::Admin))),
        (FRIEND, assign(bo, None)),
        (FRIEND, assign(removed, None)),
    ];
    let acts = by_owner_or_ada.map(|(tab, deed)| {
        let last = room.peer(OWNER).roll().acts().last().unwrap().clone();
        let act = signed(&room, tab, &[&last], deed);
        assert!(room.peer(OWNER).holdings.keep_act(&act));
        act
    });
    let up_to_removal = room.peer(OWNER).roll().version();
    room.link_from(OWNER, Wanted::Shared { is_view: true }).unwrap();
    assert!(room.peer(OWNER).roll().version() > up_to_removal);
    room.connect(OWNER, stranger);
    room.run_until(|room| room.peer(stranger).role() == Err(Exclusion::Removed));

    // Bo's answer would void the stranger's removal, but their pass would still be unknown.
    let answer = Message::Gate(Word::Acts(vec![signed(&room, 7, &[&acts[1]], assign(ada, None))]));
    say(&mut room, stranger, &answer);
    room.run(5000);
    assert_eq!(room.peer(stranger).roll().version(), up_to_removal);
}
